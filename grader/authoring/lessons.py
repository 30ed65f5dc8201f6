"""A topic's notebook: the Markdown lesson with each task's stub and check cell in their places."""

import ast
import re
from collections import Counter
from collections.abc import Iterator

import nbformat
from nbformat import v4

from grader.authoring.imports import import_block
from grader.authoring.stubs import Stub, join_blocks
from grader.course.layout import Course
from grader.execution.loader.parsing import parse
from grader.files.disk import digest
from grader.model.errors import CourseError, unknown
from grader.model.topic import TopicSpec

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
PIECE = re.compile(
    r"^(?P<fence>`{3,}|~{3,})[ \t]*(?P<language>[^\n`]*)\n(?P<code>.*?)^(?P=fence)[ \t]*$"
    r"|^[ \t]*<!--\s*task:\s*(?P<task>\S+?)\s*-->[ \t]*$",
    re.MULTILINE | re.DOTALL,
)
LessonCell = tuple[str, str, str]  # kind, id (empty to derive one from the text), source


def notebook(course: Course, spec: TopicSpec, stub: Stub) -> str:
    file = course.lesson(spec.name)
    try:
        lesson = file.read_text("utf-8-sig") if file.exists() else _plain_lesson(spec, stub)
    except UnicodeDecodeError:
        raise CourseError(f"{course.relative(file)}:1: save this file as UTF-8.") from None
    cells = [_first_cell(spec, stub), *_cells(lesson, course.relative(file), spec, stub)]
    made = v4.new_notebook(metadata={"kernelspec": KERNEL, "language_info": {"name": "python"}})
    made.nbformat_minor = 5
    seen: Counter[str] = Counter()
    for kind, name, source in cells:
        name = name if re.fullmatch(r"[\w-]{1,60}", name, re.ASCII) else digest(source)[:8]
        seen[name] += 1
        cell = v4.new_code_cell(source) if kind == "code" else v4.new_markdown_cell(source)
        cell.id = name if seen[name] == 1 else f"{name}-{seen[name]}"
        made.cells.append(cell)
    return f"{nbformat.writes(made)}\n"


def _first_cell(spec: TopicSpec, stub: Stub) -> LessonCell:
    ours = ast.ImportFrom("grader", [ast.alias("check"), ast.alias("load_dataset")], 0)
    blocks = [import_block([*stub.imports, ours]), f'TOPIC = "{spec.name}"', *stub.shared]
    return "code", "setup", join_blocks(blocks)


def _plain_lesson(spec: TopicSpec, stub: Stub) -> str:
    introduction = (ast.get_docstring(stub.reference.snippet.tree) or "").partition("\n")[2]
    tasks = "".join(f"\n## `{task.name}`\n\n<!-- task: {task.name} -->\n" for task in spec.tasks)
    advice = "Write each answer in its cell, then run the check below it."
    return "\n\n".join(filter(None, [f"# {spec.title}", introduction.strip(), advice])) + f"\n{tasks}"


def _cells(lesson: str, file: str, spec: TopicSpec, stub: Stub) -> Iterator[LessonCell]:
    def error(position: int, message: str, lines_below: int = 0) -> CourseError:
        return CourseError(f"{file}:{lesson.count(chr(10), 0, position) + 1 + lines_below}: {message}")

    placed: set[str] = set()
    done = 0
    for piece in PIECE.finditer(lesson):
        name = piece["task"]
        if not name and piece["language"].strip().lower() != "python":
            continue
        yield from _prose(lesson[done : piece.start()])
        done = piece.end()
        if not name:
            for task in spec.tasks:
                if re.search(
                    rf"^((def|class) {task.name}\b|{task.name} *=(?!=))", piece["code"], re.MULTILINE
                ):
                    raise error(piece.start(), f"this code defines {task.name}, which is the student's task.")
            for broken in (part for part in parse(piece["code"]) if part.error):
                raise error(piece.start(), broken.error, broken.error_line)
            yield "code", "", piece["code"].strip("\n")
            continue
        if name not in stub.tasks:
            raise error(piece.start(), unknown("task", name, stub.tasks))
        if name in placed:
            raise error(piece.start(), f"the task {name} is placed twice; remove one marker.")
        placed.add(name)
        yield "code", f"task-{name}", stub.tasks[name]
        yield (
            "code",
            f"check-{name}",
            f'check("{name}")' if spec.task(name).kind == "value" else f"check({name})",
        )
    yield from _prose(lesson[done:])
    for name in stub.tasks:
        if name not in placed:
            raise error(len(lesson.rstrip()), f"the lesson lacks a task; add the line <!-- task: {name} -->")


def _prose(text: str) -> list[LessonCell]:
    return [("markdown", "", text.strip("\n"))] if text.strip() else []
