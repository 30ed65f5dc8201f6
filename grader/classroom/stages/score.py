"""Derives a student's result from the evaluations, the marks that people gave, and the policy."""

from msgspec.structs import replace

from grader.classroom.gradebook.student_policy import StudentPolicy
from grader.classroom.store.database import Store
from grader.classroom.store.records import Work
from grader.model.graded import Graded
from grader.model.marks import BY_CHECKS, Mark, Rubric, outdated, standing
from grader.model.results import Note, Remark, Result, Status, TaskResult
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
    return apply_marks(graded, student, store), faults


def apply_marks(graded: Graded, student: str, store: Store) -> Graded:
    """A person's latest mark outranks the checks', for as long as the response is the one that they saw."""
    all_marks, tasks, attention = store.marks(student), [], list(graded.attention)
    digests = {mark.task: mark.response for mark in all_marks if mark.source == BY_CHECKS}
    for task in graded.result.tasks:
        marks, response = [mark for mark in all_marks if mark.task == task.id], digests.get(task.id, "")
        if task.status != "passed" and (comment := standing(marks, response, alike=True)):
            task = replace(task, remarks=[Remark(comment.comment)])
        if mark := standing(marks, response):
            task = _marked(task, mark, store.get(Rubric, task.id) or Rubric())
        elif outdated(marks, response):
            attention.append(f"The answer to {task.id} has changed since a person marked it.")
        tasks.append(task)
    return replace(graded, result=Result.of("", tasks, graded.result.notes), attention=attention)


def _marked(task: TaskResult, mark: Mark, rubric: Rubric) -> TaskResult:
    score, remarks = (
        rubric.score(mark, task.score, task.max_score),
        rubric.remarks(mark, task.score, task.max_score),
    )
    if score == task.score:
        return replace(task, remarks=task.remarks + remarks)
    # The checks' figures are left out, since they no longer add up to the mark.
    was_right = task.status == "passed"
    remarks = [Remark("Given by the checks", task.score)] * (task.score is not None) + remarks
    task = replace(task, score=score, by_person=True, reason="", checks=[], hidden_checks=[])
    if score < task.max_score and not was_right:
        return replace(task, status="failed", remarks=remarks + task.remarks)
    status: Status = "passed" if score == task.max_score else "failed"
    return replace(task, status=status, remarks=remarks, mistake=None, example=None, fix_first=[])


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
