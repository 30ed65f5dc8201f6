"""Looking for solutions in the files that students are about to receive."""

import ast
import json
import re
from collections.abc import Iterator
from contextlib import suppress

from grader.authoring.reference import Definition, Reference
from grader.authoring.snippets import docstring_node
from grader.course.handout import Handout
from grader.course.layout import Course
from grader.files.disk import digest
from grader.model.errors import CourseError

# A body counts as given away when this much of it is found; a very short one could be there by chance.
COPIED_SHARE = 0.8
SHORTEST_BODY = 30


def leaks(course: Course, handout: Handout) -> Iterator[tuple[str, str]]:
    """Yield each file of `handout` that holds something from solutions/, with the rest of a sentence."""
    references = []
    for topic in course.topics:
        with suppress(CourseError):  # a topic that is half written must not hold back the others
            references.append(Reference(course, topic))
    bodies = {
        (reference.topic, task): _body_lines(definition)
        for reference in references
        for task, definition in reference.tasks.items()
    }
    generated = {f"exercises/{topic}{suffix}" for topic in course.topics for suffix in (".py", ".ipynb")}
    secrets = _secret_files(course)
    for name, content in handout.files.items():
        if secret := secrets.get(digest(content)):
            yield name, f"is a copy of {secret}; remove it from {name.partition('/')[0]}/."
            continue
        if name.endswith((".csv", ".json")):
            continue
        text = _text(name, content)
        squeezed = _squeezed(text)
        for (topic, task), lines in bodies.items():
            size = sum(map(len, lines))
            if size >= SHORTEST_BODY and sum(len(x) for x in lines if x in squeezed) >= COPIED_SHARE * size:
                yield name, f"holds the code of {topic}.{task}; remove it, or put it another way."
                break
            if name not in generated and re.search(rf"^(def|class) {task}\b", text, re.MULTILINE):
                yield (
                    name,
                    f"defines {task}, which is a task of {topic}; move the file, or rename {task} there.",
                )
                break


def _secret_files(course: Course) -> dict[str, str]:
    """Return the digests of files whose copies must not ship: references, hidden checks, private data."""
    patterns = ("*.py", "checks/test_*.py", "datasets/**/*", "alternatives/*/*.py", "seed.txt")
    files = (file for pattern in patterns for file in course.solutions.glob(pattern) if file.is_file())
    return {digest(file.read_bytes()): course.relative(file) for file in files if file.stat().st_size}


def _text(name: str, content: bytes) -> str:
    if name.endswith(".ipynb"):
        with suppress(KeyError, TypeError, ValueError):
            return "\n".join("".join(cell["source"]) for cell in json.loads(content)["cells"])
    return content.decode("utf-8-sig", errors="replace")


def _body_lines(definition: Definition) -> list[str]:
    """Return the lines that a student has to write: all but headers, docstrings, imports and comments."""
    numbers: set[int] = set()
    for node in ast.walk(definition.node):
        for statement in node.body if isinstance(node, ast.FunctionDef) else []:
            if statement is not docstring_node(node) and not isinstance(
                statement, ast.Import | ast.ImportFrom
            ):
                numbers.update(range(statement.lineno, (statement.end_lineno or 0) + 1))
    lines = (definition.snippet.lines[number - 1].partition("#")[0] for number in sorted(numbers))
    return [_squeezed(line.strip().removeprefix("return ")) for line in lines]


def _squeezed(text: str) -> str:
    return "".join(text.split()).replace("'", '"')
