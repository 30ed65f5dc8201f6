"""Who is in the class, from an LMS's own sheet or a plain one."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from grader.classroom.gradebook import worksheet
from grader.classroom.gradebook.sheet import Rows, Sheet, read_sheet
from grader.intake.downloads.handin import Layout
from grader.model.errors import InputError

# Headings are compared in lower case, without spaces or punctuation.
_ID = re.compile(
    r"(sis|student|user|github|gitlab|orgdefined|canvas|matriculation|matric|candidate|net|uni|login)*"
    r"(id|sid|uid|identifier|idnumber|number|no|nr|username|login|handle|user|github)|matrikel(nummer|nr)|matricule|matricula"
)
_EMAIL = re.compile(r"(student|adresse)?e?mail(address|adresse)?")
_NAME = re.compile(r"(student|full|display)?name|student")
_GIVEN = re.compile(r"(first|given|fore)names?|first|vorname|prenom|nombre|voornaam")
_FAMILY = re.compile(r"(last|family|sur)name|last|nachname|nom|apellidos?|achternaam")
_TIME = re.compile(r"submitted(at|on)?|submission(time|date)|lastmodifiedsubmission")
_GROUP = re.compile("group")
_KNOWN = (_ID, _EMAIL, _NAME, _GIVEN, _FAMILY, _TIME)
_MAIN_ID = {"Canvas": "id", "Blackboard": "username"}  # the one in the names of downloaded files
_NO_ONE = ("", "total", "totals", "sum", "average", "mean", "pointspossible")


@dataclass
class Member:
    row: int  # counted from 0
    ids: list[str]  # the sheet's main id first
    name: str
    teams: list[str] = field(default_factory=list)  # the cells that may name their Moodle team
    submitted: str = ""  # times are as the sheet writes them
    extension: str = ""
    draft: bool = False


@dataclass
class Roster:
    sheet: Sheet
    kind: Layout
    header_row: int
    members: list[Member]

    @property
    def headings(self) -> list[str]:
        return [heading.strip() for heading in self.sheet.rows[self.header_row]]

    def cell(self, row: int, column: int) -> str:
        cells = self.sheet.rows[row]
        return cells[column].strip() if column < len(cells) else ""


@cache  # matching a class compares the same few names many times
def squeezed(text: str) -> str:
    """Reduce text to its letters and digits, in lower case and without accents.

    The marks of scripts such as Hindi and Thai stay: they are vowels, and tell one name from another.
    """
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(c for c in letters if c.isalnum() or (c > "\u08ff" and unicodedata.category(c)[0] == "M"))


def read_roster(path: Path) -> Roster:
    sheet = read_sheet(path, lambda rows: _header(rows)[0])
    known, header_row = _header(sheet.rows)
    if not known:
        raise InputError(f"{path} has no heading that names students; add one such as id, username or email.")
    roster = Roster(sheet, _kind(sheet.rows[header_row]), header_row, [])
    keys = [squeezed(heading) for heading in roster.headings]

    def columns(pattern: re.Pattern[str]) -> list[int]:
        return [column for column, key in enumerate(keys) if pattern.fullmatch(key)]

    id_columns, name_columns = columns(_ID), columns(_GIVEN)[:1] + columns(_FAMILY)[:1]
    name_columns = name_columns if len(name_columns) == 2 else columns(_NAME)[:1] or name_columns
    if len(id_columns) > 1:  # "No." beside a real id only counts the rows
        id_columns = [column for column in id_columns if keys[column] not in ("no", "nr", "number")]
    id_columns += columns(_EMAIL)
    if "student" in keys and keys.index("student") not in name_columns:
        id_columns.insert(0, keys.index("student"))
    if roster.kind == "Moodle":
        first = keys.index("identifier" if "identifier" in keys else next(filter(None, keys)))
        id_columns = [first, *(column for column in id_columns if column != first)]
        if not name_columns and "identifier" not in keys:  # in another language, the name comes second
            name_columns = [first + 1] if worksheet.status_column(roster.headings) != first + 1 else []
    elif main := _MAIN_ID.get(roster.kind):
        id_columns.sort(key=lambda column: keys[column] != main)

    for row in range(header_row + 1, len(sheet.rows)):
        if [squeezed(cell) for cell in sheet.rows[row]] == keys:
            continue
        ids = [_id(roster.cell(row, column)) for column in id_columns]
        names = [roster.cell(row, column) for column in name_columns]
        name = " ".join(" ".join(names).split())
        if roster.kind == "Moodle":
            ids[0] = "".join(re.findall(r"\d+", ids[0])[-1:])
        ids = [id for id in ids if id]
        _check_row(roster, row, ids, names)
        if _is_student(roster, ids, name):
            team, time = ([roster.cell(row, at) for at in columns(p)[:1]] for p in (_GROUP, _TIME))
            roster.members.append(Member(row, ids, name, team, "".join(time)))
    if roster.kind == "Moodle":
        _read_worksheet(roster, {*id_columns, *name_columns})
    _check_members(roster)
    return roster


def _read_worksheet(roster: Roster, naming: set[int]) -> None:
    """Add what Moodle says about each submission. Team and status stand between the name and the grade."""
    headings = roster.headings
    between = [column for column in range(worksheet.grade_column(headings) or 0) if column not in naming]
    status, time = worksheet.status_column(headings), worksheet.submitted_column(headings)
    between += [status] if status is not None and status not in between else []
    # Moodle lists due dates where some students have one of their own.
    due = [column for column in between if squeezed(headings[column]) == "duedate"]
    dates = Counter(roster.cell(member.row, column) for member in roster.members for column in due)
    for member in roster.members:
        cells = [roster.cell(member.row, column) for column in between]
        own = [date for date in cells if date in dates and dates[date] < max(dates.values())]
        member.teams = member.teams or cells
        member.extension = next(filter(None, [*map(worksheet.extension_in, cells), *own]), "")
        member.draft = status is not None and worksheet.is_draft(roster.cell(member.row, status))
        if time is not None:
            member.submitted = roster.cell(member.row, time)


def _header(rows: Rows) -> tuple[int, int]:
    """Return how many headings are known in the likeliest header row, and that row."""

    def known(row: list[str]) -> int:
        count = sum(any(pattern.fullmatch(squeezed(cell)) for pattern in _KNOWN) for cell in row)
        return count + 3 * (worksheet.grade_column(row) is not None)

    counts = [known(row) for row in rows[:30]] or [0]
    return max(counts), counts.index(max(counts))


def _kind(headings: list[str]) -> Layout:
    keys = {squeezed(heading) for heading in headings}
    if "endoflineindicator" in keys:
        return "Brightspace"
    if worksheet.grade_column(headings) is not None:
        return "Moodle"
    if "username" in keys and any(re.search(r"\|\s*\d+\s*$", heading) for heading in headings):
        return "Blackboard"
    has_assignment = any(re.search(r"\(\d+\)\s*$", heading) for heading in headings)
    return "Canvas" if {"id", "section"} <= keys and (has_assignment or "sisloginid" in keys) else "plain"


def _id(cell: str) -> str:
    """Undo what an LMS or a spreadsheet does to an id: #0042, '0042, ="0042", 42.0."""
    bare = re.sub(r'^="(.*)"$', r"\1", cell).lstrip("#'")
    return unicodedata.normalize("NFC", re.sub(r"^(\d+)[.,]0+$", r"\1", bare))


def _is_student(roster: Roster, ids: list[str], name: str) -> bool:
    """Tell students from a total, a row of further headings, and Canvas's test student."""
    if roster.kind != "plain" and not ids:
        return False
    if roster.kind == "Canvas" and squeezed(name) in ("studenttest", "teststudent"):
        return False
    return any(squeezed(text) not in _NO_ONE for text in (*ids, name))


def _check_row(roster: Roster, row: int, ids: list[str], names: list[str]) -> None:
    where = f"{roster.sheet.path}, row {row + 1}"
    cells = roster.sheet.rows[row]
    if any(cell.strip() for cell in cells[len(roster.headings) :]):
        raise InputError(
            f"{where}, has more cells than the heading row; put quotes around text with a comma."
        )
    delimiter = roster.sheet.delimiter
    if delimiter and any("\n" in text and delimiter in text for text in (*ids, *names)):
        raise InputError(f"{where}, runs on into the next lines; look for a quote that is not closed.")
    for id in ids:
        if re.fullmatch(r"\d[.,]\d+E\+\d+", id, re.I):
            raise InputError(
                f"{where}, has the id {id}, which a spreadsheet rounded; export the sheet again."
            )


def _check_members(roster: Roster) -> None:
    """Refuse an empty roster and one id for two people. A row that is merely repeated is harmless."""
    if not roster.members:
        raise InputError(f"{roster.sheet.path} lists no students below its headings.")
    seen: dict[str, Member] = {}
    for member in (member for member in roster.members if member.ids):
        first = seen.setdefault(member.ids[0].casefold(), member)
        if squeezed(first.name) != squeezed(member.name):
            raise InputError(
                f"{roster.sheet.path} gives the id {member.ids[0]!r} to two people, "
                f"in rows {first.row + 1} and {member.row + 1}; correct one."
            )
