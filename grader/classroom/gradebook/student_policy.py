"""What the policy means for each student."""

import math
import re
from datetime import UTC, datetime

from msgspec import Struct

from grader.classroom.gradebook.directory import Directory
from grader.classroom.gradebook.policy import Policy
from grader.classroom.gradebook.students import Student
from grader.intake.times import written_time
from grader.model.errors import InputError, unknown
from grader.model.results import Adjustment, rounded, shares
from grader.model.topic import TopicSpec


class StudentPolicy(Struct, omit_defaults=True):
    points: dict[str, float] = {}  # task id -> its new points; 0 drops it
    lateness: str = ""  # such as "1 d 2 h"
    late_percent: float = 0
    late_comment: str = ""
    adjustments: list[Adjustment] = []
    attention: list[str] = []
    awaited: bool = False  # has handed in nothing, and has an extension that has not run out


def task_points(policy: Policy, specs: list[TopicSpec]) -> dict[str, float]:
    """Return the points of each task that the policy changes. A topic's points are shared in proportion."""
    tasks = {f"{spec.name}.{task.name}": task.points for spec in specs for task in spec.tasks}
    bonus = {f"{spec.name}.{task.name}" for spec in specs for task in spec.tasks if task.bonus}
    points: dict[str, float] = {}
    for name, wanted in sorted(policy.points.items(), key=lambda item: item[0] in tasks):
        named = {id: old for id, old in tasks.items() if name in (id, id.partition(".")[0])}
        if not named:
            raise InputError(f"{policy.path}: {unknown('task', name, tasks)}")
        if not wanted or name in tasks:
            points |= dict.fromkeys(named, rounded(wanted))
            continue
        # 0 would drop a task, so those without points stay as they are.
        named = {id: old for id, old in named.items() if old and policy.points.get(id) != 0}
        required = {id: old for id, old in named.items() if id not in bonus} or named
        if not required:
            raise InputError(
                f"{policy.path}: {name} carries no points in the course, so it cannot be scaled."
            )
        points |= {id: rounded(old * wanted / sum(required.values())) for id, old in named.items()}
        points |= dict(zip(required, shares(wanted, list(required.values())), strict=True))
    return points


def student_policies(
    students: list[Student], policy: Policy, points: dict[str, float], has_roster: bool, warnings: list[str]
) -> dict[str, StudentPolicy]:
    policies = {student.id: StudentPolicy(points, attention=list(student.attention)) for student in students}
    directory = Directory(students, policy)
    for adjustment in policy.adjustments:
        student_id = directory.find(str(adjustment.student))
        policies[student_id].adjustments.append(Adjustment(adjustment.points, adjustment.comment))
    for who in policy.extensions:
        if not has_roster and not directory.knows(who):  # with an extension, they may be yet to hand in
            warnings.append(f"The policy extends the deadline of {who!r}, who is not in this download.")
    extensions = directory.times(
        {w: t for w, t in policy.extensions.items() if has_roster or directory.knows(w)}
    )
    submitted = directory.times(policy.submitted)
    paired = {student.id for student in students if student.handin and student.rows}
    if unused := [who for who in policy.same_student if who not in paired]:
        warnings.append(
            f"[same_student] needs a roster and an id from the download, so ignores: {', '.join(unused)}."
        )
    if policy.deadline is None:
        return policies

    untimed = 0
    by_id = {student.id: student for student in students}
    for student in students:
        own = policies[student.id]
        due = extensions.get(student.id) or due_for(by_id.get(student.uploader, student), policy)
        if student.handin is None:
            own.awaited = due != policy.deadline and due > datetime.now(UTC)
            continue
        if time := submitted.get(student.id) or _handed_in_at(by_id.get(student.uploader, student), policy):
            _charge(own, policy, time, due)
            continue
        untimed += student.handin.marked_late is not False
        if student.handin.marked_late:
            own.attention.append("The LMS marks this late but gives no time, so no penalty was applied.")
    if untimed:
        warnings.append(
            f"No late penalty could be worked out for {untimed} of the students, because the download has no "
            "trustworthy time for them. Give their times under [submitted] in the policy."
        )
    return policies


def _handed_in_at(student: Student, policy: Policy) -> datetime | None:
    assert student.handin
    time = student.handin.time
    if time is None and (listed := [row for row in student.rows if re.search(r"\d", row.submitted)]):
        time = written_time(listed[0].submitted)
        if time is None:
            raise InputError(
                f"Row {listed[0].row + 1} of the roster has the time {listed[0].submitted!r}; "
                "write it as year-month-day, like 2026-10-05 23:59."
            )
    return time and _with_zone(time, f"{student.id!r} handed in at", policy)


def due_for(student: Student, policy: Policy) -> datetime:
    """Return the deadline, or the later one that the LMS's sheet gives this student."""
    assert policy.deadline
    extension = student.extension
    if extension is None:
        return policy.deadline
    return max(policy.deadline, _with_zone(extension, f"the extension of {student.id!r} ends at", policy))


def _with_zone(time: datetime, what: str, policy: Policy) -> datetime:
    if time.tzinfo:
        return time
    if policy.download_zone is None:
        raise InputError(
            f"The LMS gives times without a zone; check that {what} {time:%d %b %H:%M} "
            f'your time, then add download_time_zone = "{policy.zone or "UTC"}" at the top of {policy.path}.'
        )
    return time.replace(tzinfo=policy.download_zone)


def _charge(own: StudentPolicy, policy: Policy, time: datetime, due: datetime) -> None:
    # Subtracting the times themselves would ignore a change of the clocks.
    minutes = int((time.timestamp() - due.timestamp()) // 60)
    late = policy.late
    if minutes <= late.grace_minutes:
        return
    percent = late.percent_per_day * math.ceil(minutes / 1440) + late.percent_per_hour * math.ceil(
        minutes / 60
    )
    own.late_percent = min(percent, late.max_percent)
    spans = {"d": minutes // 1440, "h": minutes % 1440 // 60, "min": minutes % 60}
    own.lateness = " ".join(f"{count} {unit}" for unit, count in spans.items() if count)
    said = f"Handed in {own.lateness} after the deadline of {due:%Y-%m-%d %H:%M %Z}"
    if own.late_percent:
        own.late_comment = f"{said}: {own.late_percent:g}% off."
    else:
        own.attention.append(f"{said}; the policy sets no penalty.")
