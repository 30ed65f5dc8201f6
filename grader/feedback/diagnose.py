"""Names a mistake only where the student's answers are that mistake's. Wrong advice is worse than none."""

import hashlib
from collections import Counter

import numpy as np

from grader.checking.case_run import Answer, CallRun, CaseFailed
from grader.checking.cases import Case
from grader.checking.suite import wrong_solutions
from grader.checking.task_run import TaskRun
from grader.checking.values import canonical, is_sequence, numeric
from grader.feedback.relations import relation
from grader.model.results import Mistake

_AGREEMENT = 0.75
_BREAKS = ("raised", "timeout")


def diagnose(run: TaskRun) -> Mistake | None:
    compared = [(case, call) for case, call, _ in run.scripted_calls() if call.expected]
    messages = {mistake.id: mistake.message for mistake in run.task.mistakes}
    blamed = Counter(
        o.error.mistake for o in run.failed() if isinstance(o.error, CaseFailed) and o.error.mistake
    )
    fits: dict[str, float] = {}
    if any(call.is_wrong for _, call in compared):
        for solution, mistake in wrong_solutions(run.task).items():
            fits[mistake] = max(fits.get(mistake, 0.0), _fit(run, compared, solution))
    best = [mistake for mistake, fit in fits.items() if fit and fit == max(fits.values())]
    if len(best) == 1:
        return Mistake(best[0], messages[best[0]])
    for mistake, _ in blamed.most_common(1):
        if mistake in messages:
            return Mistake(mistake, messages[mistake])
    return None if run.task.plot else relation(run.calls())


def _breaks(answer: Answer, expected: Answer) -> bool:
    """Dividing by zero raises in plain Python and gives NaN in NumPy: both are the same mistake."""
    if answer.reply.fault:
        return answer.reply.fault in _BREAKS
    ours, theirs = numeric(answer.value), numeric(expected.value)
    if ours is None or theirs is None:
        return False
    return bool(np.isfinite(theirs).all() and not np.isfinite(ours).all())


def _fit(run: TaskRun, compared: list[tuple[Case, CallRun]], solution: str) -> float:
    """Return how well a wrong solution accounts for the answers, or 0 if not well enough to name it."""
    by_value = by_breaking = contradicted = unexplained = crashes = 0
    wrong = sum(call.is_wrong for _, call in compared)
    for case, call in compared:
        if contradicted > wrong * (1 - _AGREEMENT) / _AGREEMENT or unexplained > wrong / 2:
            return 0.0  # the remaining cases cannot make up for these
        assert call.expected
        tolerance, student = call.request.tolerance, call.answer
        mistaken = run.suite.wrong_calls(case, solution)[call.request.slot]
        theirs = mistaken.answer
        if not call.is_wrong:
            contradicted += mistaken.is_wrong
        elif not mistaken.is_wrong:
            crashes += bool(student.reply.fault)
            unexplained += not student.reply.fault
        elif _breaks(theirs, call.expected) and (
            theirs.reply.fault or student.reply.fault or not is_sequence(theirs.value)
        ):
            alike = _breaks(student, call.expected) and _same_kind_of_break(student, theirs)
            by_breaking += alike
            contradicted += not alike
        elif student.reply.fault:
            crashes += 1
        elif theirs.reply.fault or student.differs_from(theirs, tolerance):
            contradicted += 1
            unexplained += 1
        else:
            by_value += 1

    explained = by_value + by_breaking
    if by_value:
        # A guard for an edge case, or the lack of one, need not be the same as in the author's version.
        exact = not contradicted and explained >= unexplained + (crashes if by_value < 2 else 0)
        named = (
            exact or by_value >= 2 and explained >= _AGREEMENT * (explained + max(contradicted, unexplained))
        )
    else:
        # Any code can crash, so only crashing on just the same cases, and on no others, says why.
        named = bool(by_breaking) and wrong < len(compared) and not (contradicted or unexplained or crashes)
    return explained / (explained + contradicted + unexplained + crashes) if named else 0.0


def _same_kind_of_break(student: Answer, theirs: Answer) -> bool:
    slips = ("NameError", "UnboundLocalError", "ImportError", "ModuleNotFoundError", "NotImplementedError")
    if "timeout" in (student.reply.fault, theirs.reply.fault):
        return student.reply.fault == theirs.reply.fault
    return student.reply.exception == theirs.reply.exception or student.reply.exception not in slips


def behaviour(run: TaskRun) -> str:
    """Return a digest that is the same for students whose code fails in just the same way."""
    seen = []
    for failed in run.failed():
        call = failed.own_calls[-1] if failed.own_calls else None
        if fault := failed.fault:
            what: object = (fault.fault, fault.exception)
        elif call and call.differs:
            what = canonical(call.answer.value) if len(call.answer.reply.value) < 100_000 else "large"
        else:
            what = str(failed.error).partition("\n")[0]
        seen.append((failed.case.id, what))
    return hashlib.sha256(ascii(seen).encode()).hexdigest()[:12]
