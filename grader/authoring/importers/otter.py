"""Reads an otter-grader master notebook: with raw cells around each part, or in the older format."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from grader.authoring.importers.assignment import (
    ManualQuestion,
    OriginalAssignment,
    OriginalCell,
    OriginalTest,
    Question,
    between,
)
from grader.files.other_graders import task_name
from grader.model.errors import InputError

_BOUNDARY = re.compile(r"(?i)\s*#\s*(?:(begin|end)\s+(question|prompt|solution|tests)|assignment\s+config)")
_FENCED = re.compile(r"(?ms)^[ \t]*```otter[ \t]*\n(.*?)^[ \t]*```[ \t]*$")
_OLD_HEADER = re.compile(r"(?ms)^[ \t]*```\w*\s*BEGIN (QUESTION|ASSIGNMENT)[ \t]*\n(.*?)^[ \t]*```[ \t]*$")
_OLD_TEST = re.compile(r"""(?i)\s*(#+\s*(hidden\s*)?test\b|["']{3}\s*#\s*BEGIN TEST CONFIG)""")
_TEST_CONFIG = re.compile(
    r"(?is)\A[^\n]*#\s*BEGIN\s*TEST\s*CONFIG[^\n]*\n(.*?)[^\n]*#\s*END\s*TEST\s*CONFIG[^\n]*"
)
_LABEL = re.compile(r"(?i)(\*\*|<strong>|<b>)solution:?(\*\*|</strong>|</b>):?[ \t]*")
_IGNORED_CELL = re.compile(r"(?i)\s*(##\s*ignore\s*##|#\s*ignore\s*$)")
_IGNORED_LINES = re.compile(
    r"(?ms)^[ \t]*# ?BEGIN IGNORE.*?# ?END IGNORE[ \t]*$\n?|^[^\n]*# IGNORE[ \t]*$\n?"
)


def is_otter(cells: list[OriginalCell]) -> bool:
    return any(map(_boundary, _with_boundaries(cells)))


def read_otter(cells: list[OriginalCell], folder: Path) -> OriginalAssignment:
    assignment = OriginalAssignment("otter-grader")
    settings: dict[str, Any] = {}
    opening, block, inside = None, "", list[tuple[str, OriginalCell]]()
    for cell in _with_boundaries(list(_not_ignored(cells, assignment))):
        if not (found := _boundary(cell)):
            if opening:
                inside.append((block, cell))
            else:
                assignment.parts.append(cell)
        elif not found[1]:
            settings |= _settings(cell.text, cell)
        elif found[2].lower() != "question":
            block = found[2].lower() if found[1].lower() == "begin" else ""
        elif (found[1].lower() == "begin") == bool(opening):
            raise InputError(f"cell {cell.number}: BEGIN QUESTION and END QUESTION do not come in pairs.")
        elif opening:
            _add_question(assignment, opening, inside)
            opening, block, inside = None, "", []
        else:
            opening = cell
    if opening:
        raise InputError(f"cell {opening.number}: this question has no END QUESTION.")
    if (file := folder / str(settings.get("config_file"))).is_file():
        settings = _settings(file.read_text("utf-8-sig"), cells[0]) | settings
    _apply(settings, assignment, folder)
    return assignment


def _boundary(cell: OriginalCell) -> re.Match[str] | None:
    return _BOUNDARY.match(cell.text) if cell.kind == "raw" else None


def _not_ignored(cells: list[OriginalCell], assignment: OriginalAssignment) -> Iterator[OriginalCell]:
    for cell in cells:
        if _IGNORED_CELL.match(cell.text.partition("\n")[0]):
            assignment.note(cell.number, "dropped, because it is marked as ignored.")
            continue
        if (text := _IGNORED_LINES.sub("", cell.text)) != cell.text:
            assignment.note(cell.number, "dropped the lines that are marked as ignored.")
        yield cell.with_text(text)


def _with_boundaries(cells: list[OriginalCell]) -> Iterator[OriginalCell]:
    """Yield the cells in the newer format, with every boundary as a raw cell."""
    if any(cell.kind != "code" and _OLD_HEADER.search(cell.text) for cell in cells):
        yield from _from_old_format(cells)
        return
    for cell in cells:
        pieces = _FENCED.split(cell.text) if cell.kind == "markdown" else [cell.text]
        for position, text in enumerate(pieces):
            if text.strip() or len(pieces) == 1:
                yield cell.with_text(text, "raw" if position % 2 else "")


def _from_old_format(cells: list[OriginalCell]) -> Iterator[OriginalCell]:
    """There a question is one Markdown cell, the answer is the next cell, and the tests follow."""
    headers = [n for n, cell in enumerate(cells) if cell.kind != "code" and _OLD_HEADER.search(cell.text)]
    yield from cells[: headers[0]]
    for start, stop in zip(headers, [*headers[1:], len(cells)], strict=True):
        cell, below = cells[start], cells[start + 1 : stop]
        before, word, settings, after = _OLD_HEADER.split(cell.text, 1)
        yield cell.with_text(
            f"# {'BEGIN QUESTION' if word == 'QUESTION' else 'ASSIGNMENT CONFIG'}\n{settings}", "raw"
        )
        yield cell.with_text(f"{before}{after}".strip(), "markdown")
        tests = [c for c in below if c.kind == "code" and _OLD_TEST.match(c.text)]
        answers = [c for c in below if c.kind == "markdown" and _LABEL.search(c.text)]
        last = max([c.number for c in (*below[:1], *tests, *answers)], default=0) if word == "QUESTION" else 0
        for own in (c for c in below if c.number <= last):
            is_answer = own in answers or own is below[0] and (own.kind == "code" or not answers)
            block = "TESTS" if own in tests else "SOLUTION" if is_answer else "PROMPT"
            yield own.with_text(f"# BEGIN {block}", "raw")
            yield (
                own.with_text(re.sub(r"\A\s*#+\s*[Tt][Ee][Ss][Tt]\b.*\n", "", own.text))
                if own in tests
                else own
            )
        yield from [cell.with_text("# END QUESTION", "raw")] * (word == "QUESTION")
        yield from (c for c in below if c.number > last)


def _settings(text: str, cell: OriginalCell) -> dict[str, Any]:
    try:
        settings = yaml.safe_load(text) or {}
    except yaml.YAMLError:
        settings = None
    if not isinstance(settings, dict):
        raise InputError(f"cell {cell.number}: these settings are not valid YAML.")
    return settings


def _add_question(
    assignment: OriginalAssignment, opening: OriginalCell, inside: list[tuple[str, OriginalCell]]
) -> None:
    settings = _settings(opening.text, opening)
    if "name" not in settings:
        raise InputError(f"cell {opening.number}: this question has no name.")
    name, points, is_manual = task_name(settings["name"]), settings.get("points"), settings.get("manual")
    tests = [
        _test(cell)
        for block, cell in inside
        if block == "tests" and cell.kind == "code" and cell.text.strip()
    ]
    prose = [cell for block, cell in inside if block == "solution" and cell.kind != "code"]
    code = [cell for block, cell in inside if block == "solution" and cell.kind == "code"]
    model = "\n\n".join(_LABEL.sub("", cell.text) for cell in prose)
    for block, cell in inside:
        is_placeholder = block == "prompt" and re.fullmatch(
            r"(?i)\W*_?(type|write) your answer here.*\s*", cell.text
        )
        if block != "tests" and cell not in prose and not is_placeholder:
            assignment.parts.append(cell)
    if tests:
        assignment.parts.append(
            Question(name, _share(points, tests), tests, bool(settings.get("all_or_nothing")))
        )
        name, points = f"{name}_by_hand", 0
    points = points if isinstance(points, int | float) else 1
    is_prose = bool(prose) or not code
    if is_manual and code and (not prose or any("SOLUTION" in cell.text for cell in code)):
        own = (f"{name}_code", 0) if is_prose else (name, points)
        assignment.parts.append(ManualQuestion(*own, is_code=True, draws=any(cell.draws for cell in code)))
    if is_manual and is_prose:
        assignment.parts += [
            opening.with_text(between("SOLUTION", model), "markdown"),
            ManualQuestion(name, points),
        ]
    elif prose:
        assignment.parts.append(opening.with_text(between("MARK SCHEME", model), "markdown"))
    if not (tests or is_manual):
        assignment.note(opening.number, f"{name} is no task, because it has no tests and is not manual.")


def _test(cell: OriginalCell) -> OriginalTest:
    code, first = cell.text.strip("\n"), cell.text.lstrip().partition("\n")[0]
    is_hidden = first.startswith("#") and bool(re.search(r"(?i)\bhidden\b", first))
    code = code.lstrip().partition("\n")[2] if is_hidden else code
    settings = _settings(found[1], cell) if (found := _TEST_CONFIG.match(code)) else {}
    told = {"passed": settings.get("success_message"), "failed": settings.get("failure_message")}
    return OriginalTest(
        _TEST_CONFIG.sub("", code).strip("\n"),
        cell.number,
        bool(settings.get("hidden", is_hidden)),
        settings.get("points"),
        cell.output("stream"),
        cell.output("execute_result"),
        messages={when: str(message) for when, message in told.items() if message},
    )


def _share(total: Any, tests: list[OriginalTest]) -> float:
    """Give each test its points by otter's rules, and return their sum."""
    if isinstance(total, dict):
        total = total.get("each", 1) * len(tests)
    if isinstance(total, list):
        for test, points in zip(tests, total, strict=False):
            test.points = points
        total = None
    if not all(
        isinstance(points, int | float | None) for points in (total, *(test.points for test in tests))
    ):
        raise InputError(f"cell {tests[0].cell}: the points of this question are not numbers.")
    given, others = sum(test.points or 0 for test in tests), [test for test in tests if test.points is None]
    left = float(not given) if total is None else max(total - given, 0)
    for test in others:
        test.points = left / len(others)
    return round(sum(test.points or 0 for test in tests), 6)


def _apply(settings: dict[str, Any], assignment: OriginalAssignment, folder: Path) -> None:
    generate = settings["generate"] if isinstance(settings.get("generate"), dict) else {}
    assignment.files = [*map(str, settings.get("files") or [])]
    assignment.private_files = [*map(str, settings.get("autograder_files") or generate.get("files") or [])]
    listed = settings.get("requirements") or "requirements.txt"
    if not isinstance(listed, list):
        listed = file.read_text("utf-8-sig").split("\n") if (file := folder / str(listed)).is_file() else []
    assignment.requirements = [*map(str, listed)]
    seed = settings.get("seed")
    variable = seed.get("variable") if isinstance(seed, dict) else generate.get("seed_variable")
    value = seed.get("autograder_value") if isinstance(seed, dict) else generate.get("seed", seed)
    if isinstance(value, int):
        assignment.seed = {variable: value} if variable else value
    for cell in (cell for cell in assignment.cells if cell.kind == "code"):
        # Without a seed for marking, students need that line to get the author's numbers.
        cell.text = re.sub(
            r"(?m)# ?SEED[ \t]*$", "# SOLUTION NO PROMPT" * isinstance(assignment.seed, int), cell.text
        )
        if variable and isinstance(seed, dict):
            cell.text = re.sub(
                rf"(?m)^({re.escape(variable)} *= *)\d+", rf"\g<1>{seed.get('student_value')}", cell.text
            )
    if settings.get("plugins") or generate.get("plugins"):
        assignment.notes.append("settings: dropped the plugins, because they need otter-grader.")
    for option in sorted({"points_possible", "score_threshold", "points", "threshold"} & generate.keys()):
        assignment.notes.append(f"settings: dropped `{option}`; the total is the sum of the tasks' points.")
