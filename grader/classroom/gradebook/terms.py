"""What the policy means for each student, and what that does to their marks."""

import math
import re
from datetime import UTC, datetime
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from grader.classroom.gradebook.directory import Directory
from grader.classroom.gradebook.policy import Policy
from grader.classroom.gradebook.students import Student
from grader.intake.times import written_time
from grader.model.errors import InputError, unknown
from grader.model.graded import Graded
from grader.model.results import Adjustment, Check, HiddenCheck, Note, TaskResult, total
from grader.model.topic import TopicSpec

Scored = TypeVar("Scored", Check, HiddenCheck, TaskResult)


class StudentPolicy(Struct, omit_defaults=True):
    points: dict[str, float] = {}  # task id -> its new points; 0 drops it
    late_percent: float = 0
    late_comment: str = ""
    adjustments: list[Adjustment] = []
    attention: list[str] = []
    awaited: bool = False  # has handed in nothing, and has an extension that has not run out


def task_points(policy: Policy, specs: list[TopicSpec]) -> dict[str, float]:
    """Return the points of each task that the policy changes. A topic's points are shared in proportion."""
    tasks = {f"{spec.name}.{task.name}": task.points for spec in specs for task in spec.tasks}
    points: dict[str, float] = {}
    for name, wanted in sorted(policy.points.items(), key=lambda item: item[0] in tasks):
        named = {id: old for id, old in tasks.items() if name in (id, id.partition(".")[0])}
        if not named:
            raise InputError(f"{policy.path}: {unknown('task', name, tasks)}")
        if wanted and name not in tasks:
            named = {id: old for id, old in named.items() if policy.points.get(id) != 0}
        if wanted and not sum(named.values()):
            raise InputError(
                f"{policy.path}: {name} carries no points in the course, so it cannot be scaled."
            )
        shares = {id: wanted and round(wanted * old / sum(named.values()), 4) for id, old in named.items()}
        largest = max(shares, key=shares.__getitem__)
        shares[largest] = round(shares[largest] + wanted - sum(shares.values()), 4)  # so that they add up
        points |= shares
    return points


def terms_of(
    students: list[Student], policy: Policy, points: dict[str, float], has_roster: bool, warnings: list[str]
) -> dict[str, StudentPolicy]:
    terms = {student.id: StudentPolicy(points, attention=list(student.attention)) for student in students}
    directory = Directory(students, policy)
    for adjustment in policy.adjustments:
        student_id = directory.find(str(adjustment.student))
        terms[student_id].adjustments.append(Adjustment(adjustment.points, adjustment.comment))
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
        return terms

    untimed = 0
    by_id = {student.id: student for student in students}
    for student in students:
        own = terms[student.id]
        if student.handin is None:
            own.awaited = student.id in extensions and extensions[student.id] > datetime.now(UTC)
            continue
        if time := submitted.get(student.id) or _handed_in_at(by_id.get(student.uploader, student), policy):
            _charge(own, policy, time, extensions.get(student.id, policy.deadline))
            continue
        untimed += student.handin.marked_late is not False
        if student.handin.marked_late:
            own.attention.append("The LMS marks this late but gives no time, so no penalty was applied.")
    if untimed:
        warnings.append(
            f"No late penalty could be worked out for {untimed} of the students, because the download has no "
            "trustworthy time for them. Give their times under [submitted] in the policy."
        )
    return terms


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
    if time is None or time.tzinfo:
        return time
    if policy.download_zone is None:
        raise InputError(
            f"The LMS gives times without a zone; check that {student.id!r} handed in at {time:%d %b %H:%M} "
            f'your time, then add download_time_zone = "{policy.zone or "UTC"}" at the top of {policy.path}.'
        )
    return time.replace(tzinfo=policy.download_zone)


def _charge(terms: StudentPolicy, policy: Policy, time: datetime, due: datetime) -> None:
    # Subtracting the times themselves would ignore a change of the clocks.
    minutes = int((time.timestamp() - due.timestamp()) // 60)
    late = policy.late
    if minutes <= late.grace_minutes:
        return
    percent = late.percent_per_day * math.ceil(minutes / 1440) + late.percent_per_hour * math.ceil(
        minutes / 60
    )
    terms.late_percent = min(percent, late.max_percent)
    spans = {"d": minutes // 1440, "h": minutes % 1440 // 60, "min": minutes % 60}
    lateness = " ".join(f"{count} {unit}" for unit, count in spans.items() if count)
    said = f"Handed in {lateness} after the deadline of {due:%Y-%m-%d %H:%M %Z}"
    if terms.late_percent:
        terms.late_comment = f"{said}: {terms.late_percent:g}% off."
    else:
        terms.attention.append(f"{said}; the policy sets no penalty.")


def apply_terms(graded: Graded, terms: StudentPolicy) -> Graded:
    """Reweight, then take the late penalty, then add the manual adjustments. A total stops at 0."""
    tasks, hidden, notes = [], {}, list(graded.result.notes)
    for task in graded.result.tasks:
        if terms.points.get(task.id) == 0:
            notes.append(Note(f"Your instructor has dropped {task.id}; it does not count."))
            continue
        factor = terms.points[task.id] / task.max_score if task.id in terms.points else 1
        scaled = _scaled(task, factor)
        scaled.checks = [_scaled(check, factor) for check in task.checks]
        scaled.hidden_checks = [_scaled(check, factor) for check in task.hidden_checks]
        tasks.append(scaled)
        if task.id in graded.hidden:
            hidden[task.id] = [_scaled(check, factor) for check in graded.hidden[task.id]]
    earned = total(task.score for task in tasks)
    penalty = round((earned or 0) * terms.late_percent / 100, 4)
    adjustments = [Adjustment(0 - penalty, terms.late_comment)] * bool(terms.late_percent) + terms.adjustments
    score = total([earned, *(adjustment.points for adjustment in adjustments)])
    result = replace(
        graded.result,
        tasks=tasks,
        notes=notes,
        adjustments=adjustments,
        score=None if score is None else max(0.0, score),
        max_score=total(task.max_score for task in tasks) or 0.0,
    )
    behaviours = {id: digest for id, digest in graded.behaviours.items() if terms.points.get(id) != 0}
    return Graded(result, hidden, behaviours, [*terms.attention, *graded.attention], graded.files)


def _scaled(item: Scored, factor: float) -> Scored:
    score = None if item.score is None else round(item.score * factor, 4)
    return replace(item, score=score, max_score=round(item.max_score * factor, 4))
