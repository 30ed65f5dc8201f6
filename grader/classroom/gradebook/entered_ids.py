"""Notices work that asks for the data of an id that is not its student's own."""

from collections import defaultdict

from grader.classroom.gradebook.students import Student
from grader.intake.student_id import plain_id


def flag_entered_ids(students: list[Student], entered: dict[str, list[str]]) -> None:
    """`entered` holds the ids in each student's work. Marks stay as they are: an id may be just mistyped."""
    known: dict[str, set[str]] = defaultdict(set)  # a group may use any member's id
    for student in students:
        names = [student.id, *student.known_as]
        known[student.uploader or student.id].update(
            plain_id(part) for name in names for part in (name, name.partition("@")[0])
        )
    holders: dict[str, list[str]] = defaultdict(list)
    for student_id, own in known.items():
        for id in own.union(map(plain_id, entered.get(student_id, ()))):
            holders[id].append(student_id)
    # The download may not show the kind of id that students were asked for.
    matches = [plain_id(id) in known[who] for who, ids in entered.items() for id in ids]
    are_comparable = 2 * sum(matches) > len(matches)
    for student in students:
        for id in (id for id in entered.get(student.id, ()) if plain_id(id) not in known[student.id]):
            said = f"The work was marked on the data of the id {id!r}"
            if others := [who for who in holders[plain_id(id)] if who != student.id]:
                student.attention.append(f"{said}, which {' and '.join(others[:5])} also has or entered.")
            elif are_comparable:
                student.attention.append(f"{said}, which is not this student's. It may be mistyped.")
