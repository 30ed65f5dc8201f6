"""What a run of a task's checks is worth."""

from typing import Any

from grader.checking.cases import CheckFunction
from grader.checking.task_run import TaskRun
from grader.checking.values import canonical
from grader.execution import wire
from grader.model.kinds import kind


def points(run: TaskRun) -> float:
    if run.stopped_by == "forbidden" or is_constant(run):
        return 0.0
    return sum(weight * part_earned(run, check) for check, weight in weights(run).items())


def part_earned(run: TaskRun, check: CheckFunction) -> float:
    parts = [getattr(case.error, "part", 0.0) if case.error else 1.0 for case in run.cases.get(check, ())]
    if check.per_case or len(check.cases) == 1:
        return sum(parts) / len(check.cases)
    return float(run.passed(check))


def weights(run: TaskRun) -> dict[CheckFunction, float]:
    """A task without points is weighed as one point, so that its runs can still be told apart."""
    own = {check: check.weight if any(c.weight for c in run.checks) else 1.0 for check in run.checks}
    if run.task.all_or_nothing:
        # The first check that fails takes all the points. A visible one's share tells nothing of the others.
        deciding = sorted(
            run.checks, key=lambda check: (run.passed(check), check.hidden != run.passed(check))
        )
        own = {check: float(check is deciding[0]) for check in run.checks}
    hidden, visible = (sum(own[c] for c in run.checks if c.hidden == side) for side in (True, False))
    share = run.task.visible_share if hidden and visible else float(not hidden)
    share = visible / (visible + hidden) if run.task.question else share
    each = {True: (1 - share) / (hidden or 1), False: share / (visible or 1)}
    return {check: (run.task.points or 1) * each[check.hidden] * own[check] for check in run.checks}


def is_constant(run: TaskRun) -> bool:
    """Tell whether the student gives one answer to every case, where the reference does not."""
    if not run.failed() or run.quick or run.task.plot or not kind(run.task).is_called:
        return False
    pairs = [
        (call.answer, right)
        for _, call, right in run.scripted_calls()
        if not call.answer.reply.fault and not call.request.target and call.request.task == run.task.name
    ]
    if len(pairs) < 2 or len({len(ours.reply.value) // 64 for ours, _ in pairs}) > 2:
        return False
    if wire.has_objects(pairs[0][0].reply.value) or _may_come_from_one_table(run, pairs[0][0].value):
        return False
    first = canonical(pairs[0][0].value)
    if first == "None" and not any(map(run.passed, run.checks)):
        return False  # a missing `return` has a better explanation
    is_same = all(canonical(ours.value) == first for ours, _ in pairs[1:])
    return is_same and len({canonical(theirs.value) for _, theirs in pairs}) > 1


def _may_come_from_one_table(run: TaskRun, answer: Any) -> bool:
    """Where every case passes the same table, one answer of that shape need not be a fixed one."""
    if len(shape := getattr(answer, "shape", ())) == 0:
        return False
    requests = [call.request for call in run.calls() if call.request.task == run.task.name]
    given = (wire.decode(request.arguments, lambda _: None) for request in requests if request.arguments)
    tables = [
        {canonical(value) for value in (*args, *kwargs.values()) if getattr(value, "shape", None) == shape}
        for args, kwargs in given
    ]
    return bool(tables and set.intersection(*tables))
