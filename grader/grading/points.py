"""What a run of a task's checks is worth."""

from grader.checking.cases import CheckFunction
from grader.checking.task_run import TaskRun
from grader.checking.values import canonical


def points(run: TaskRun) -> float:
    if run.stopped_by == "forbidden" or is_constant(run):
        return 0.0
    return sum(weight for check, weight in weights(run).items() if run.passed(check))


def weights(run: TaskRun) -> dict[CheckFunction, float]:
    hidden = sum(check.hidden for check in run.checks)
    visible = len(run.checks) - hidden
    share = run.task.visible_share if hidden and visible else float(not hidden)
    return {c: run.task.points * ((1 - share) / hidden if c.hidden else share / visible) for c in run.checks}


def is_constant(run: TaskRun) -> bool:
    """Tell whether the student gives one answer to every case, where the reference does not."""
    if not run.failed() or run.quick or run.task.plot:
        return False
    pairs = [
        (call.answer, right)
        for _, call, right in run.scripted_calls()
        if not call.answer.reply.fault and not call.request.target and call.request.task == run.task.name
    ]
    if len(pairs) < 2 or len({len(ours.reply.value) // 64 for ours, _ in pairs}) > 2:
        return False
    first = canonical(pairs[0][0].value)
    if first == "None" and not any(map(run.passed, run.checks)):
        return False  # a missing `return` has a better explanation
    is_same = all(canonical(ours.value) == first for ours, _ in pairs[1:])
    return is_same and len({canonical(theirs.value) for _, theirs in pairs}) > 1
