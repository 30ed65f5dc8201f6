"""Pairs hand-ins with the roster's rows. Where two pairings are possible, neither is made."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime

from grader.classroom.gradebook.roster import Member, Roster, squeezed
from grader.intake.downloads.handin import Handin, Layout
from grader.intake.times import written_time
from grader.model.errors import InputError


@dataclass
class Student:
    id: str
    name: str
    handin: Handin | None
    rows: list[Member] = field(default_factory=list)  # several for a team, or for a repeated row
    attention: list[str] = field(default_factory=list)
    group: str = ""  # in the policy
    uploader: str = ""  # the other member of that group who handed in its work
    is_team: bool = False  # a Moodle team, whose members are the rows

    @property
    def extension(self) -> datetime | None:
        """The student's own deadline in Moodle, without a zone. A team has the latest of its members'."""
        times = []
        for member in (member for member in self.rows if re.search(r"\d", member.extension)):
            if (time := written_time(member.extension)) is None:
                raise InputError(
                    f"Row {member.row + 1} of the roster has an extension until {member.extension!r}, which "
                    "cannot be read; give it under [extensions] in the policy."
                )
            times.append(time)
        return max(times, default=None)

    @property
    def roster_id(self) -> str:
        return " ".join(dict.fromkeys(id for member in self.rows for id in member.ids[:1]))

    @property
    def known_as(self) -> list[str]:
        """Every id and name by which a policy may refer to this student."""
        aliases = self.handin.aliases if self.handin else []
        names = [self.name, *(member.name for member in self.rows)]
        spoken = [" ".join(reversed(name.split(", ", 1))) for name in names]  # Canvas writes "King, Ada"
        return [*names, *spoken, *aliases, *(id for member in self.rows for id in member.ids)]


def list_students(
    handins: list[Handin], layout: Layout, roster: Roster | None, same_student: dict[str, str]
) -> list[Student]:
    """Return everyone who handed in, then everyone on the roster who did not."""
    students = [Student(h.student, h.name, h, attention=list(h.attention)) for h in handins]
    if roster is None:
        return students
    people: dict[str, list[Member]] = defaultdict(list)
    for member in roster.members:
        people[member.ids[0].casefold() if member.ids else f"row {member.row}"].append(member)
    free = list(people.values())
    for student in students:
        if wanted := same_student.get(student.id):
            found = [rows for rows in free if wanted.casefold() in map(str.casefold, rows[0].ids)]
            if len(found) != 1:
                raise InputError(f"[same_student] names {wanted!r}, which is not one id on the roster.")
            student.rows = found[0]
            free.remove(found[0])
        elif layout == "Moodle" and (team := _team(student, free)):
            student.rows, student.is_team = [member for rows in team for member in rows], True
            free = [rows for rows in free if rows not in team]
    names = {squeezed(handin.name) for handin in handins}  # blind marking gives everyone the same name
    anonymous = names == {"participant"} or (len(names) == 1 and len(handins) > 2)
    # Where Moodle's download is by team, its numbers are not the participants' numbers.
    by_team = roster.kind == "Moodle" and any(student.is_team for student in students)
    for rule in [] if by_team else _rules(layout, roster.kind, anonymous):
        free = _pair(rule, [student for student in students if not student.rows], free)

    if not any(student.rows for student in students):
        raise InputError(
            f"No student in the download (such as {students[0].id!r}) is in {roster.sheet.path}; "
            "give this assignment's sheet, with its id and name columns."
        )
    for student in students:
        if not student.rows:
            student.attention.append("Matches no one row of the roster; [same_student] can name the row.")
        elif len({member.name for member in student.rows}) == 1:
            student.name = student.rows[0].name or student.name
        if any(member.draft for member in student.rows):
            student.attention.append("Moodle lists this as a draft that was not submitted. It was graded.")
    taken = {student.id for student in students}
    for rows in free:
        id = rows[0].ids[0] if rows[0].ids else rows[0].name
        id = f"{id} (row {rows[0].row + 1})" if id in taken else id
        taken.add(id)
        students.append(Student(id, rows[0].name, None, rows))
    return students


@dataclass
class _Rule:
    of_handin: Callable[[Handin], Iterable[str]]
    of_member: Callable[[Member], Iterable[str]]
    names_must_agree: bool = False


def _rules(layout: Layout, kind: Layout, anonymous: bool) -> list[_Rule]:
    """Return the ways to recognise a student, the surest first."""
    if layout == kind and layout in ("Canvas", "Moodle", "Blackboard"):
        # Moodle numbers the students anew for each assignment, so another week's sheet has the same ids.
        return [_Rule(lambda h: [h.student], lambda m: m.ids[:1], layout == "Moodle" and not anonymous)]
    # An LMS's internal number, or one that a student typed, may equal an id on the roster by chance.
    by_chance = layout not in ("plain", "Blackboard")
    return [
        _Rule(lambda h: [id for id in (h.student, *h.aliases) if "@" in id], lambda m: m.ids),
        _Rule(lambda h: [h.student], lambda m: m.ids, by_chance),
        _Rule(lambda h: [_loosely(h.student)], lambda m: map(_loosely, m.ids), by_chance),
        # Of a repository's possible logins, longer ones are tried first.
        *(_Rule(_alias(place), lambda m: map(_loosely, m.ids)) for place in range(8)),
        _Rule(lambda h: [squeezed(h.name or h.student)], lambda m: _name_orders(m.name)),
        _Rule(
            lambda h: re.findall(r"[\w.@-]+", h.name.casefold()) if layout == "Brightspace" else [],
            lambda m: m.ids,
            names_must_agree=True,
        ),
    ]


def _alias(place: int) -> Callable[[Handin], Iterable[str]]:
    return lambda handin: map(_loosely, handin.aliases[place : place + 1])


def _pair(rule: _Rule, students: list[Student], free: list[list[Member]]) -> list[list[Member]]:
    """Make the pairs that are unique in both directions, and return the people left."""
    index: dict[str, set[int]] = defaultdict(set)
    for place, rows in enumerate(free):
        for key in filter(None, rule.of_member(rows[0])):
            index[key.casefold()].add(place)
    candidates = []
    for student in students:
        assert student.handin
        places = {place for key in rule.of_handin(student.handin) for place in index.get(key.casefold(), ())}
        if rule.names_must_agree:
            places = {place for place in places if names_agree(student.name, free[place][0].name)}
        candidates.append(places)
    claims = Counter(place for places in candidates for place in places)
    paired = set()
    for student, places in zip(students, candidates, strict=True):
        if len(places) == 1 and claims[place := min(places)] == 1:
            student.rows = free[place]
            paired.add(place)
    return [rows for place, rows in enumerate(free) if place not in paired]


def _loosely(id: str) -> str:
    """Drop what a spreadsheet or a habit adds or loses: leading zeros, and an e-mail address's domain."""
    local = id.partition("@")[0]
    return local.lstrip("0") if local.isdigit() else local


def _name_orders(name: str) -> set[str]:
    """Spell a name from each of its words round, which covers "family name first"."""
    words = [squeezed(word) for word in re.split(r"[\s,]+", name)]
    return {"".join(words[start:] + words[:start]) for start in range(len(words))}


def names_agree(in_download: str, on_roster: str) -> bool:
    """Allow for a middle name, a team's prefix or an added number, but not for another person."""
    words = [word for word in map(squeezed, re.split(r"[\s,_-]+", on_roster)) if word]
    shared = sum(word in squeezed(in_download) for word in words)
    return not in_download or shared >= min(2, len(words))


def _team(student: Student, people: list[list[Member]]) -> list[list[Member]]:
    """Return the members of the team that a Moodle hand-in is named after."""
    name = squeezed(student.name)
    if not name or any(rows[0].ids[:1] == [student.id] and squeezed(rows[0].name) == name for rows in people):
        return []  # one participant, who may share a name with a marker
    return [rows for rows in people if name in map(squeezed, rows[0].teams)]
