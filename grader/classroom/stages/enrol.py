"""Who is in the class, whose work each of them is graded on, and what the policy means for them."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from grader.classroom.gradebook.directory import Directory
from grader.classroom.gradebook.entered_ids import flag_entered_ids
from grader.classroom.gradebook.groups import share_work
from grader.classroom.gradebook.student_policy import StudentPolicy, student_policies, task_points
from grader.classroom.gradebook.students import Student, list_students
from grader.classroom.gradebook.uploads import some
from grader.classroom.inputs import Rules
from grader.classroom.store.records import Work
from grader.intake.downloads.handin import Layout
from grader.model.errors import InputError
from grader.model.topic import TopicSpec


@dataclass
class Enrolment:
    students: list[Student]
    works: dict[str, Work]  # of those who handed in themselves
    points: dict[str, float]  # of the tasks that the policy changes
    policies: dict[str, StudentPolicy]
    warnings: list[str]

    @property
    def owners(self) -> list[str]:
        """Everyone but those who are graded on the work of another member of their group."""
        return [student.id for student in self.students if not student.uploader]

    @cached_property
    def lms(self) -> Layout:
        """The LMS that takes feedback back, also where late work came in a plain folder."""
        return next((work.layout for work in self.works.values() if work.layout != "plain"), "plain")

    def work_of(self, student: Student) -> Work | None:
        return self.works.get(student.uploader or student.id)

    def refuse_empty(self, specs: list[TopicSpec]) -> None:
        left = (
            self.points.get(f"{spec.name}.{task.name}", task.points) for spec in specs for task in spec.tasks
        )
        if self.points and not any(left):
            raise InputError("The policy drops every task that is graded, so no mark is left.")


def enrol(works: dict[str, Work], layout: Layout, specs: list[TopicSpec], rules: Rules) -> Enrolment:
    roster, policy, warnings = rules.roster, rules.policy, []
    handins = [work.handin for work in works.values() if work.in_download]
    students = _with_earlier_work(list_students(handins, layout, roster, policy.same_student), works, rules)
    own = {student.id: works[student.id] for student in students if student.handin}
    if roster and (strangers := [student.id for student in students if not student.rows]):
        warnings.append(f"Graded, but not matched to a row of the roster: {some(strangers)}.")
    if earlier := [id for id, work in own.items() if not work.in_download]:
        warnings.append(
            f"Not in this download, so the work that they handed in earlier is kept: {some(earlier)}."
        )
    share_work(students, policy, bool(roster))
    if entered := {id: work.entered_ids for id, work in own.items() if work.entered_ids}:
        flag_entered_ids(students, entered)
    points = task_points(policy, specs)
    policies = student_policies(students, policy, points, bool(roster), warnings)
    return Enrolment(students, own, points, policies, warnings)


def _with_earlier_work(students: list[Student], works: dict[str, Work], rules: Rules) -> list[Student]:
    """Someone on the roster who is not in this download, but was in an earlier one, has not earned a zero."""
    absent = {member.row for student in students if not student.handin for member in student.rows}
    gone = [work for work in works.values() if absent and not work.in_download]
    found = []
    for layout in dict.fromkeys(work.layout for work in gone):
        handins = [work.handin for work in gone if work.layout == layout]
        with suppress(InputError):  # none of them is on the roster
            for student in list_students(handins, layout, rules.roster, rules.policy.same_student):
                if student.handin and student.rows and absent.issuperset(m.row for m in student.rows):
                    found.append(student)
                    absent -= {member.row for member in student.rows}
    if not found:
        return students
    students = (
        [s for s in students if s.handin]
        + found
        + [s for s in students if not s.handin and s.rows[0].row in absent]
    )
    # A group has one submission, and the latest download's replaces what another member handed in before.
    directory, replaced = Directory(students, rules.policy), set()
    for listed in rules.policy.groups.values():
        members = set(map(directory.find, listed))
        holders = [student.id for student in students if student.handin and student.id in members]
        replaced |= {id for id in holders[1:] if not works[id].in_download}
    return [replace(student, handin=None) if student.id in replaced else student for student in students]
