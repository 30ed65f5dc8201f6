"""Derives a student's result from the evaluations, the marks that people gave, and the policy."""

from msgspec.structs import replace

from grader.classroom.gradebook.student_policy import StudentPolicy
from grader.classroom.store.database import Store
from grader.classroom.store.records import Work
from grader.model.graded import Graded
from grader.model.marks import BY_CHECKS, Mark
from grader.model.results import Note, Result, Status, TaskResult, rounded
from grader.model.topic import TopicSpec


def unrun(spec: TopicSpec, status: Status, reason: str = "") -> Result:
    score = None if status == "not_graded" else 0.0
    tasks = [
        TaskResult(
            f"{spec.name}.{t.name}",
            t.summary,
            status,
            score,
            t.points,
            reason=reason,
            kind=t.kind,
            bonus=t.bonus,
        )
        for t in spec.tasks
    ]
    return Result.of("", tasks, [])


def marked_work(
    work: Work | None, specs: list[TopicSpec], points: dict[str, float], store: Store
) -> tuple[Graded, list[str]]:
    """Return all topics as one record, before any policy, and why any of them could not be graded."""
    if work is None:
        return Graded.joined([Graded(unrun(spec, "missing", "Nothing was handed in.")) for spec in specs]), []
    student, parts, faults = work.handin.student, [], []
    for spec in specs:
        part, failed = (store.graded(student, spec.name, complete=complete) for complete in (True, False))
        if failed and all(t.status != "not_graded" or points.get(t.id) == 0 for t in failed.result.tasks):
            part = failed  # the policy drops what could not be graded
        elif failed or not part:
            cause = " ".join(failed.attention) if failed else "No run has graded it yet."
            faults.append(f"{spec.name}: {cause or 'a check is at fault.'}")
            if part:
                part.attention.append(f"These marks are from an earlier run. This run failed on {faults[-1]}")
        parts.append(part or failed or Graded(unrun(spec, "not_graded")))
    graded = Graded.joined(parts)
    if not graded.attention and {task.status for task in graded.result.tasks} == {"missing"}:
        empty = not store.file_list(work.submission).files
        graded.attention.append(
            "The submission is empty." if empty else "No work on the graded topics was found."
        )
    if kept := ", ".join(spec.name for spec in specs if spec.name in work.kept):
        said = f"The latest submission has no work on {kept}, so the work handed in earlier was graded."
        graded.result.notes.append(Note(said))
        graded.attention.insert(0, said)
    elif work.lost_files:
        graded.attention.insert(0, f"The submission before this one also had {', '.join(work.lost_files)}.")
    return apply_marks(graded, store.marks(student)), faults


def apply_marks(graded: Graded, marks: list[Mark]) -> Graded:
    """A person's latest mark outranks the checks', for as long as the response is the one that they saw."""
    digests = {mark.task: mark.response for mark in marks if mark.source == BY_CHECKS}
    by_people = [mark for mark in marks if mark.source != BY_CHECKS]
    current = {mark.task: mark for mark in by_people if mark.response == digests.get(mark.task)}
    tasks, attention = [], list(graded.attention)
    for task in graded.result.tasks:
        mark = current.get(task.id)
        if not mark and any(earlier.task == task.id for earlier in by_people):
            attention.append(f"The answer to {task.id} has changed since a person marked it.")
        tasks.append(_marked(task, mark.points) if mark else task)
    return replace(graded, result=Result.of("", tasks, graded.result.notes), attention=attention)


def _marked(task: TaskResult, points: float | None) -> TaskResult:
    """The checks' figures are left out, since they no longer add up to the mark."""
    score = None if points is None else min(rounded(points), task.max_score)
    status: Status = "unmarked" if score is None else "passed" if score == task.max_score else "failed"
    reason = "A person gave this mark." * (score is not None)
    task = replace(task, status=status, score=score, reason=reason, checks=[], hidden_checks=[])
    return (
        task if status == "failed" else replace(task, mistake=None, example=None, suspect=None, fix_first=[])
    )


def apply_policy(graded: Graded, policy: StudentPolicy) -> Graded:
    """Drop and reweight tasks, take the late penalty, then add the adjustments."""
    result, points = graded.result, policy.points
    dropped = [task.id for task in result.tasks if points.get(task.id) == 0]
    tasks = [
        t.out_of(points[t.id], graded.hidden.get(t.id)) if t.id in points else t
        for t in result.tasks
        if t.id not in dropped
    ]
    notes = [
        Note(f"Your instructor has dropped {id}; it does not count.", by_instructor=True) for id in dropped
    ]
    result = replace(result, tasks=tasks, notes=result.notes + notes)
    return replace(
        graded,
        result=result.adjusted(policy.late_percent, policy.late_comment, policy.adjustments),
        hidden={t.id: graded.hidden[t.id] for t in tasks if t.hidden_checks and t.id in graded.hidden},
        attention=[*policy.attention, *graded.attention],
    )
