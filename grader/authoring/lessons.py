"""The notebook that students get, made from the source notebook or from the Markdown lesson."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import nbformat
from nbformat import v4

from grader.authoring.imports import import_block
from grader.authoring.stubs import HandoutCell, Stub, join_blocks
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


def notebook(course: Course, spec: TopicSpec, stub: Stub) -> str:
    is_notebook = stub.reference.source.is_notebook
    return as_notebook(_from_source(spec, stub) if is_notebook else _from_lesson(course, spec, stub))


def as_notebook(cells: list[HandoutCell]) -> str:
    made = v4.new_notebook(metadata={"kernelspec": KERNEL, "language_info": {"name": "python"}})
    made.nbformat_minor = 5
    makers: dict[str, Any] = {"code": v4.new_code_cell, "markdown": v4.new_markdown_cell}
    seen: Counter[str] = Counter()
    for given in cells:
        name = given.id if re.fullmatch(r"[\w-]{1,60}", given.id, re.ASCII) else digest(given.text)[:8]
        seen[name] += 1
        cell = makers.get(given.kind, v4.new_raw_cell)(given.text)
        cell.id = name if seen[name] == 1 else f"{name}-{seen[name]}"
        cell.update({"attachments": given.attachments} if given.attachments else {})
        made.cells.append(cell)
    return f"{nbformat.writes(made)}\n"


def _from_source(spec: TopicSpec, stub: Stub) -> list[HandoutCell]:
    cells = stub.cells
    first = next(position for position, cell in enumerate(cells) if cell.kind == "code" or cell.id)
    first = min(first, 1)  # below the title, and not between a question and its answer
    return [*cells[:first], _first_cell(spec, stub, ["check"]), *cells[first:]]


def _from_lesson(course: Course, spec: TopicSpec, stub: Stub) -> list[HandoutCell]:
    file = course.lesson(spec.name)
    try:
        lesson = file.read_text("utf-8-sig") if file.exists() else _plain_lesson(spec, stub)
    except UnicodeDecodeError:
        raise CourseError(f"{course.relative(file)}:1: save this file as UTF-8.") from None
    return [
        _first_cell(spec, stub, ["check", "load_dataset"]),
        *_cells(lesson, course.relative(file), spec, stub),
    ]


def _first_cell(spec: TopicSpec, stub: Stub, names: list[str]) -> HandoutCell:
    ours = ast.ImportFrom("grader", [ast.alias(name) for name in names], 0)
    blocks = [import_block([*stub.imports, ours]), f'TOPIC = "{spec.name}"', *stub.id_lines(), *stub.shared]
    return HandoutCell("code", join_blocks(blocks), "setup")


def _plain_lesson(spec: TopicSpec, stub: Stub) -> str:
    introduction = (ast.get_docstring(stub.reference.snippet.tree) or "").partition("\n")[2]
    tasks = "".join(f"\n## `{task.name}`\n\n<!-- task: {task.name} -->\n" for task in spec.tasks)
    advice = "Write each answer in its cell, then run the check below it."
    return "\n\n".join(filter(None, [f"# {spec.title}", introduction.strip(), advice])) + f"\n{tasks}"


def _cells(lesson: str, file: str, spec: TopicSpec, stub: Stub) -> Iterator[HandoutCell]:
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
            yield HandoutCell("code", piece["code"].strip("\n"))
            continue
        if name not in stub.tasks:
            raise error(piece.start(), unknown("task", name, stub.tasks))
        if name in placed:
            raise error(piece.start(), f"the task {name} is placed twice; remove one marker.")
        placed.add(name)
        yield from stub.tasks[name]
    yield from _prose(lesson[done:])
    for name in stub.tasks:
        if name not in placed:
            raise error(len(lesson.rstrip()), f"the lesson lacks a task; add the line <!-- task: {name} -->")


def _prose(text: str) -> list[HandoutCell]:
    return [HandoutCell("markdown", text.strip("\n"))] if text.strip() else []
