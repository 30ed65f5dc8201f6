"""Group work that a download credits to one member only, as Canvas's does."""

from dataclasses import replace

from grader.classroom.gradebook.directory import Directory
from grader.classroom.gradebook.policy import Policy
from grader.classroom.gradebook.students import Student, names_agree
from grader.model.errors import InputError


def share_work(students: list[Student], policy: Policy, has_roster: bool) -> None:
    """Give the work of each of the policy's groups to the members who handed in nothing themselves."""
    if policy.groups and not has_roster:
        raise InputError(f"{policy.path}: [groups] needs the list of students; give it with --roster.")
    directory, by_id = Directory(students, policy), {student.id: student for student in students}
    for group, listed in policy.groups.items():
        members = [by_id[id] for id in dict.fromkeys(directory.find(who) for who in listed)]
        for member in members:
            if member.group:
                raise InputError(f"{policy.path}: {member.id!r} is in both {member.group!r} and {group!r}.")
            member.group = group
        uploads = {member.id: member.handin for member in members if member.handin}
        if len(uploads) > 1:
            raise InputError(
                f"{policy.path}: {' and '.join(map(repr, uploads))} each handed in work for {group!r}; "
                "take all but one out of the group, or out of the download."
            )
        for uploader, handin in uploads.items():
            for member in members:
                if member.id != uploader:
                    member.handin = replace(handin, student=member.id, aliases=[], feedback_path="")
                    member.uploader = uploader


def unlisted_groups(students: list[Student]) -> list[str]:
    """Return who in a Canvas download seems to stand for a group: its files bear the group's name."""
    if all(student.handin for student in students):
        return []
    return [
        student.id
        for student in students
        if student.handin and not student.group and not names_agree(student.handin.name, student.name)
    ]
