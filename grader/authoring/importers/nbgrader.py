"""Reads an nbgrader source notebook. Each graded cell becomes one task."""

import re

from grader.authoring.importers.assignment import (
    ManualQuestion,
    OriginalAssignment,
    OriginalCell,
    OriginalTest,
    Question,
    between,
)
from grader.course.markers import YOUR_ANSWER
from grader.files.other_graders import nbgrader_role
from grader.model.errors import InputError


def _section(name: str) -> re.Pattern[str]:
    """nbgrader takes any line that holds these words for a marker.

    If a comment opens a section and no line closes it, the rest of the cell is kept from students.
    """
    begin, end = rf"[^\n]*BEGIN {name}[^\n]*\n", rf"^[^\n]*END {name}[^\n]*$"
    return re.compile(rf"(?ms)^([ \t]*)(?=#+ *BEGIN|{begin}.*?{end}){begin}(.*?)(?:{end}|\Z)")


_SOLUTION, _HIDDEN, _SCHEME = map(_section, ("SOLUTION", "HIDDEN TESTS?", "MARK SCHEME"))


def is_nbgrader(cells: list[OriginalCell]) -> bool:
    return any(nbgrader_role(cell.saved.get("metadata"))[0] for cell in cells)


def read_nbgrader(cells: list[OriginalCell]) -> OriginalAssignment:
    assignment = OriginalAssignment("nbgrader", tests_share_names=True)
    answers = [cell for cell in cells if nbgrader_role(cell.saved.get("metadata"))[0] in ("answer", "manual")]
    if not any(_SOLUTION.search(cell.text) for cell in answers) and any(
        re.search(r"(?m)# YOUR CODE HERE\s+raise NotImplementedError", cell.text) for cell in answers
    ):
        raise InputError("it is the students' version. Import the notebook in nbgrader's source/ folder.")
    roles = [nbgrader_role(cell.saved.get("metadata")) for cell in cells]
    if all(role in ("", "answer") for role, _ in roles):  # a topic needs tasks, even if they earn nothing
        roles = [(role and "manual", name) for role, name in roles]
    for cell, (role, name) in zip(cells, roles, strict=True):
        is_code, points = cell.kind == "code", _points(cell) if role in ("test", "manual", "task") else 0
        if role == "test" and is_code:
            assignment.parts.append(Question(name, points, _tests(cell, points)))
        elif role in ("task", "test"):
            scheme = "\n".join(found[2] for found in _SCHEME.finditer(cell.text))
            assignment.parts += [
                cell.with_text(_marked(_SCHEME.sub("", cell.text), is_code, False)),
                cell.with_text(between("SOLUTION", scheme), "markdown"),
                ManualQuestion(name, points),
            ]
        else:
            text = cell.text if not role or _SOLUTION.search(cell.text) else _whole(cell)
            assignment.parts.append(cell.with_text(_marked(text, is_code, role == "manual")))
            assignment.parts += [ManualQuestion(name, points, is_code, is_code and cell.draws)] * (
                role == "manual"
            )
    return assignment


def _points(cell: OriginalCell) -> float:
    try:
        return max(float(cell.saved["metadata"]["nbgrader"].get("points") or 0), 0)
    except (TypeError, ValueError):
        raise InputError(f"cell {cell.number}: its points are not a number.") from None


def _whole(cell: OriginalCell) -> str:
    """Without markers, all of an answer cell is the answer."""
    magic, text = re.findall(r"(?s)\A(%%[^\n]*\n)?(.*)", cell.text)[0]
    return str(magic) + between("SOLUTION", re.sub(r"(?m)^.*(BEGIN|END) MARK SCHEME.*$", "", text), True)


def _marked(text: str, is_code: bool, is_graded: bool) -> str:
    def solution(found: re.Match[str]) -> str:
        if is_code:
            body = found[2].removesuffix("\n") + "\n" * bool(found[2])
            return f"{found[1]}### BEGIN SOLUTION\n{body}{found[1]}### END SOLUTION"
        return (
            between("SOLUTION", found[2])
            if is_graded
            else f"{between('MARK SCHEME', found[2])}\n{YOUR_ANSWER}"
        )

    text = _SCHEME.sub(lambda found: between("MARK SCHEME", found[2], is_code), text)
    text = _HIDDEN.sub(lambda found: between("HIDDEN TESTS", found[2], is_code), text)
    return _SOLUTION.sub(solution, text)


def _tests(cell: OriginalCell, points: float) -> list[OriginalTest]:
    """The cell earns its points as a whole, so its visible part alone earns none."""
    text = _SCHEME.sub("", cell.text)
    visible, whole = _SOLUTION.sub("", _HIDDEN.sub("", text)), _SOLUTION.sub(r"\2", _HIDDEN.sub(r"\2", text))
    tests = [OriginalTest(whole, cell.number, whole != visible, points, gives_credit=True)]
    has_own = whole != visible and re.search(r"(?m)^\s*(?!#|\"{3})\S.*\w|#+ (HASHED )?AUTOTEST", visible)
    return [OriginalTest(visible, cell.number, points=0), *tests] if has_own else tests
