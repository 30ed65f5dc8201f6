"""Turns an attempt into marks, and into the two records: the student's and the instructor's."""

from grader.checking.plugin import CheckFunction
from grader.checking.task_run import Attempt
from grader.checking.values import canonical
from grader.execution.protocol import Extracted
from grader.feedback import failures
from grader.model.results import Check, HiddenCheck, Status, TaskResult
from grader.model.topic import TaskSpec, TopicSpec


def ungraded(
    topic: TopicSpec, task: TaskSpec, status: Status, reason: str, definition: Extracted | None = None
) -> TaskResult:
    """Return the result of a task whose checks were not run."""
    score = None if status == "not_graded" else 0.0
    code = definition.code if definition else None
    task_id = f"{topic.name}.{task.name}"
    return TaskResult(
        task_id, task.summary, status, score, task.points, None, reason, hints=task.hints, code=code
    )


def weights(attempt: Attempt) -> dict[CheckFunction, float]:
    hidden = sum(check.hidden for check in attempt.checks)
    visible = len(attempt.checks) - hidden
    share = attempt.task.visible_share if hidden and visible else float(not hidden)
    points = attempt.task.points
    return {c: points * ((1 - share) / hidden if c.hidden else share / visible) for c in attempt.checks}


def forfeit(attempt: Attempt) -> str:
    """Return why the task earns nothing whatever its checks say, or ""."""
    if attempt.stopped and attempt.stopped.fault == "forbidden":
        return attempt.stop_reason()
    if not attempt.failed() or attempt.quick or attempt.task.plot:
        return ""
    calls = [
        (step.answer, right)
        for _, step, right in attempt.scripted_steps()
        if not step.answer.reply.fault and not step.request.target
    ]
    if len(calls) < 2 or len({len(ours.reply.value) // 64 for ours, _ in calls}) > 2:
        return ""
    first = canonical(calls[0][0].value)
    if first == "None" and not any(map(attempt.passed, attempt.checks)):
        return ""  # a missing `return` has a better explanation
    if all(canonical(ours.value) == first for ours, _ in calls[1:]):
        # It is no fault where the reference, too, gives one answer.
        varies = len({canonical(theirs.value) for _, theirs in calls}) > 1
        return (
            f"`{attempt.task.name}` gives the same answer to every case, so it earns nothing."
            if varies
            else ""
        )
    return ""


def points(attempt: Attempt) -> float:
    return (
        0.0 if forfeit(attempt) else sum(w for check, w in weights(attempt).items() if attempt.passed(check))
    )


def marked(attempt: Attempt, definition: Extracted) -> tuple[TaskResult, list[Check]]:
    """Return the student's record of a task, and its hidden checks in full."""
    topic, lost = attempt.suite.topic, forfeit(attempt)
    stopped: Status = "timeout" if attempt.stopped and attempt.stopped.fault == "timeout" else "error"
    visible: list[Check] = []
    hidden: list[Check] = []
    for check, weight in weights(attempt).items():
        failed = next((outcome for outcome in attempt.outcomes.get(check, ()) if outcome.error), None)
        status: Status = (
            "passed" if attempt.passed(check) else failures.status_of(failed) if failed else stopped
        )
        status = "failed" if lost and not failed else status
        failure = failures.describe(failed, topic) if failed and not attempt.quick else None
        record = Check(check.title, status, 0.0, round(weight, 4), len(check.cases), failure)
        record.score = record.max_score if status == "passed" else 0.0
        (hidden if check.hidden else visible).append(record)

    statuses = [check.status for check in visible + hidden if check.status != "passed"]
    overall: Status = "failed" if lost else stopped if attempt.stopped else next(iter(statuses), "passed")
    result = ungraded(topic, attempt.task, overall, "", definition)
    result.score = round(points(attempt), 4) if statuses else attempt.task.points
    result.checks, result.pictures = visible, attempt.pictures
    result.hidden_checks = [HiddenCheck(c.title, c.status, c.score, c.max_score) for c in hidden]
    if statuses:
        raised = "error" in statuses
        result.reason = (
            (definition.reason if raised else "") or lost or attempt.stop_reason() or definition.reason
        )
    return result, hidden
