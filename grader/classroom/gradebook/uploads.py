"""The files that an LMS takes back: its own sheet filled in, and a zip of feedback."""

import re
from collections.abc import Container, Iterable
from dataclasses import dataclass

from grader.classroom.gradebook import worksheet
from grader.classroom.gradebook.grades import Grade
from grader.classroom.gradebook.roster import Roster, squeezed
from grader.classroom.gradebook.sheet import number
from grader.classroom.gradebook.students import Student
from grader.model.errors import InputError
from grader.model.results import rounded

_MARK_HEADINGS = {
    "Canvas": re.compile(r"(?P<title>.*?)\s*\(\d+\)"),
    "Blackboard": re.compile(r"(?P<title>.*?)\s*(\[[^\d\]]*(?P<max>\d[\d.,]*)[^\]]*\])?\s*\|\s*\d+"),
    "Brightspace": re.compile(r"(?P<title>.*?) Points Grade\s*(<.*?MaxPoints:(?P<max>[\d.,]+).*)?", re.I),
}
# Columns that the LMS works out itself. Canvas ignores any heading with these words; Blackboard says "up to".
_CALCULATED = {
    "Canvas": re.compile(r"(Current|Final) (Score|Points|Grade)|Override (Score|Grade|Status)"),
    "Blackboard": re.compile(r"^(Weighted )?Total\s*[\[|]|\[[^\]:]*:\s*[^\d\s][^\]]*\]\s*\|"),
}
_EXCUSED = {"ex", "na", "exempt", "excused"}


@dataclass
class Column:
    index: int
    title: str
    written_maximum: str
    scale: tuple[str, ...] = ()  # the words that Moodle takes in place of a number, the lowest first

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
        index = worksheet.grade_column(headings)
        assert index is not None
        keys = [squeezed(heading) for heading in headings]
        maximum_at = keys.index("maximumgrade") if "maximumgrade" in keys else index + 1
        maximum = roster.cell(roster.members[0].row, maximum_at)
        if len(words := maximum.splitlines()) > 1:
            return [Column(index, headings[index], "", tuple(word.strip() for word in words))]
        return [Column(index, headings[index], maximum)]
    if roster.kind not in _MARK_HEADINGS:
        return []
    possible = [
        row for row, cells in enumerate(roster.sheet.rows) if "pointspossible" in map(squeezed, cells)
    ]
    columns = []
    for index, heading in enumerate(headings):
        found = _MARK_HEADINGS[roster.kind].fullmatch(heading)
        if found and not (roster.kind in _CALCULATED and _CALCULATED[roster.kind].search(heading)):
            maximum = roster.cell(possible[0], index) if possible else found.groupdict().get("max") or ""
            if not re.fullmatch(r"\(\D+\)", maximum):  # "(read only)", in any language
                columns.append(Column(index, found["title"], maximum))
    return columns


def is_excused(roster: Roster, column: Column, student: Student) -> bool:
    """Say whether the sheet excuses the student, or every member of the team."""
    cells = [roster.cell(member.row, column.index) for member in student.rows]
    return bool(cells) and all(squeezed(cell) in _EXCUSED for cell in cells)


def fill_sheet(
    roster: Roster,
    column: Column,
    everyone: Iterable[tuple[Student, Grade]],
    zero_for_nothing: bool,
    warnings: list[str],
    awaited: Container[str] = (),
) -> bytes:
    """Return the sheet with the marks in it, scaled to the LMS's maximum where the sheet gives one."""
    cells: dict[tuple[int, int], float | str] = {}
    left: dict[str, list[str]] = {}
    scaled_from = None
    for student, grade in everyone:
        for member in student.rows:
            cell = roster.cell(member.row, column.index)
            if squeezed(cell) in _EXCUSED:
                left.setdefault("are excused there", []).append(student.id)
            elif grade.score is None:
                reason = "wait for a marker" if grade.status == "unmarked" else "could not be graded"
                left.setdefault(reason, []).append(student.id)
            elif student.id in awaited:
                left.setdefault("may still hand in, with an extension", []).append(student.id)
            elif not (grade.handed_in or grade.adjustment or zero_for_nothing):
                left.setdefault("handed in nothing", []).append(student.id)
            elif not grade.handed_in and cell not in ("", "-"):
                left.setdefault("have no work here, but a mark there", []).append(student.id)
            elif column.scale:
                share = grade.score / grade.max_score if grade.max_score else 0
                cells[member.row, column.index] = [w for w, low in _bands(column) if share + 1e-9 >= low][-1]
            else:
                mark = grade.score
                if column.maximum and grade.max_score and column.maximum != grade.max_score:
                    mark, scaled_from = mark * column.maximum / grade.max_score, grade.max_score
                if roster.kind == "Moodle" and column.maximum and rounded(mark) > column.maximum:
                    mark = column.maximum
                    warnings.append(f"{student.id} is capped at Moodle's maximum, {mark:g}.")
                cells[member.row, column.index] = rounded(mark)
    if column.scale:
        bands = ", ".join(f"{word!r} from {rounded(100 * low):g}%" for word, low in _bands(column))
        warnings.append(
            f"Moodle takes the words of a scale here. Check these steps before you upload: {bands}."
        )
    elif not column.maximum:
        warnings.append(f"The {roster.kind} sheet gives no maximum, so its marks are not scaled.")
    if scaled_from:
        warnings.append(
            f"Marks in the LMS's sheet are scaled from {scaled_from:g} points to its {column.maximum:g}."
        )
    for reason, ids in left.items():
        warnings.append(f"The {roster.kind} sheet is left as it was for those who {reason}: {some(ids)}.")
    return roster.sheet.filled(cells)


def _bands(column: Column) -> list[tuple[str, float]]:
    """Space a scale's words evenly from no points to all, and return the share from which each is nearest."""
    return [(word, max(0, (step - 0.5) / (len(column.scale) - 1))) for step, word in enumerate(column.scale)]


def some(names: list[str]) -> str:
    return ", ".join(names[:8]) + (f" and {len(names) - 8} more" if len(names) > 8 else "")
