"""The files that an LMS takes back: its own sheet filled in, and a zip of feedback."""

import re
import zipfile
from collections.abc import Container, Iterable
from dataclasses import dataclass
from pathlib import Path

from grader.classroom.gradebook.marks import Marks
from grader.classroom.gradebook.roster import Roster, moodle_grade_column, squeezed
from grader.classroom.gradebook.sheet import number
from grader.classroom.gradebook.students import Student
from grader.model.errors import InputError

_MARK_HEADINGS = {
    "Canvas": re.compile(r"(?P<title>.*?)\s*\(\d+\)"),
    "Blackboard": re.compile(r"(?P<title>.*?)\s*(\[[^\d\]]*(?P<max>\d[\d.,]*)[^\]]*\])?\s*\|\s*\d+"),
    "Brightspace": re.compile(r"(?P<title>.*?) Points Grade\s*(<.*?MaxPoints:(?P<max>[\d.,]+).*)?", re.I),
}
_EXCUSED = {"ex", "na", "exempt", "excused"}


@dataclass
class Column:
    index: int
    title: str
    written_maximum: str

    @property
    def maximum(self) -> float | None:
        return number(self.written_maximum)


def choose_column(roster: Roster, wanted: str | None) -> Column | None:
    """Find the sheet's column for this assignment. A plain roster has none."""
    columns = _mark_columns(roster)
    if not (columns or wanted):
        return None
    if wanted and roster.kind != "Moodle":
        exact = [c for c in columns if roster.headings[c.index].casefold() == wanted.strip().casefold()]
        chosen = exact or [column for column in columns if squeezed(column.title) == squeezed(wanted)]
    else:
        chosen = columns
    if len(chosen) == 1:
        if chosen[0].written_maximum and chosen[0].maximum is None:
            raise InputError(
                f"{roster.sheet.path} gives {chosen[0].title!r} the maximum {chosen[0].written_maximum!r}; "
                "write it as a number with two decimals."
            )
        return chosen[0]
    if not columns:
        raise InputError(f"{roster.sheet.path} has no LMS assignment columns, so --column does not apply.")
    titles = [column.title for column in columns]
    names = [c.title if titles.count(c.title) == 1 else roster.headings[c.index] for c in columns]
    raise InputError(
        f"Say which column of {roster.sheet.path} takes the marks, with --column and one of: "
        f"{', '.join(map(repr, names))}."
    )


def _mark_columns(roster: Roster) -> list[Column]:
    headings = roster.headings
    if roster.kind == "Moodle":
        index = moodle_grade_column(headings)
        assert index is not None
        keys = [squeezed(heading) for heading in headings]
        maximum_at = keys.index("maximumgrade") if "maximumgrade" in keys else index + 1
        return [Column(index, headings[index], roster.cell(roster.members[0].row, maximum_at))]
    if roster.kind not in _MARK_HEADINGS:
        return []
    possible = [
        row for row, cells in enumerate(roster.sheet.rows) if "pointspossible" in map(squeezed, cells)
    ]
    columns = []
    for index, heading in enumerate(headings):
        found = _MARK_HEADINGS[roster.kind].fullmatch(heading)
        if found and not (roster.kind == "Blackboard" and found["title"] in ("Total", "Weighted Total")):
            maximum = roster.cell(possible[0], index) if possible else found.groupdict().get("max")
            columns.append(Column(index, found["title"], maximum or ""))
    return columns


def fill_sheet(
    roster: Roster,
    column: Column,
    everyone: Iterable[tuple[Student, Marks]],
    zero_for_nothing: bool,
    warnings: list[str],
    awaited: Container[str] = (),
) -> bytes:
    """Return the sheet with the marks in it, scaled to the LMS's maximum where the sheet gives one."""
    cells: dict[tuple[int, int], float] = {}
    left: dict[str, list[str]] = {}
    scaled_from = None
    for student, marks in everyone:
        for member in student.rows:
            if squeezed(roster.cell(member.row, column.index)) in _EXCUSED:
                left.setdefault("are excused there", []).append(student.id)
            elif marks.score is None:
                left.setdefault("could not be graded", []).append(student.id)
            elif student.id in awaited:
                left.setdefault("may still hand in, with an extension", []).append(student.id)
            elif not (marks.handed_in or marks.adjustment or zero_for_nothing):
                left.setdefault("handed in nothing", []).append(student.id)
            else:
                mark = marks.score
                if column.maximum and marks.max_score and column.maximum != marks.max_score:
                    mark, scaled_from = mark * column.maximum / marks.max_score, marks.max_score
                if roster.kind == "Moodle" and column.maximum and round(mark, 2) > column.maximum:
                    mark = column.maximum
                    warnings.append(f"{student.id} is capped at Moodle's maximum, {mark:g}.")
                cells[member.row, column.index] = round(mark + 1e-9, 2)  # so that a half rounds up
    if not column.maximum:
        warnings.append(f"The {roster.kind} sheet gives no maximum, so its marks are not scaled.")
    if scaled_from:
        warnings.append(
            f"Marks in the LMS's sheet are scaled from {scaled_from:g} points to its {column.maximum:g}."
        )
    for reason, ids in left.items():
        warnings.append(f"The {roster.kind} sheet is left as it was for those who {reason}: {some(ids)}.")
    return roster.sheet.filled(cells)


def write_feedback_zip(file: Path, pages: Iterable[tuple[str, Path]]) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, page in pages:
            archive.writestr(name, page.read_bytes())


def some(names: list[str]) -> str:
    return ", ".join(names[:8]) + (f" and {len(names) - 8} more" if len(names) > 8 else "")
