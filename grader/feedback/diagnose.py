"""Names a mistake only where the student's answers are that mistake's. Wrong advice is worse than none."""

import hashlib
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from grader.checking.case_run import Answer, CallRun, CaseFailed
from grader.checking.cases import Case
from grader.checking.closeness import close
from grader.checking.suite import wrong_solutions
from grader.checking.task_run import TaskRun
from grader.checking.values import canonical, is_sequence, numeric
from grader.feedback.relations import relation
from grader.model.kinds import kind
from grader.model.results import Mistake

ComparedCalls = list[tuple[Case, CallRun]]

_SEVERAL_FIGURES = Mistake(
    "several_figures",
    "Your function draws several figures, and only the last one is checked. `plt.show()` and `plt.figure()` "
    "each start a new figure, so keep them out of your loops.",
)
_TELLING = ("OverflowError", "ZeroDivisionError")  # exceptions that have few possible causes
_AGREEMENT = 0.75
_BREAKS = ("raised", "timeout")


def diagnose(run: TaskRun) -> Mistake | None:
    failed = run.failed()
    shown = [each for each in failed if not each.case.hidden]
    if any(call.answer.reply.figures > 1 for each in shown for call in each.own_calls):
        return _SEVERAL_FIGURES
    compared = [(case, call) for case, call, _ in run.scripted_calls() if call.expected]
    messages = {mistake.id: mistake.message for mistake in run.task.mistakes}

    def named(mistake: str, is_visible: bool, more: str = "") -> Mistake:
        """A failure or a figure stands below the message, which must not seem to speak of it."""
        has_inputs = kind(run.task).is_called
        opening = "On a hidden input: " if has_inputs and not is_visible and (shown or run.pictures) else ""
        return Mistake(mistake, f"{opening}{messages[mistake]}{more}")

    def best(fit: Callable[[TaskRun, ComparedCalls, str], float], more: str = "") -> Mistake | None:
        solutions = wrong_solutions(run.task) if any(call.is_wrong for _, call in compared) else {}
        fits = {solution: fit(run, compared, solution) for solution in solutions}
        top = [solution for solution, value in fits.items() if value and value == max(fits.values())]
        if len({solutions[solution] for solution in top}) != 1:
            return None
        is_visible = any(
            call.is_wrong and run.suite.wrong_calls(case, top[0])[call.request.slot].is_wrong
            for case, call in compared
            if not case.hidden
        )
        return named(solutions[top[0]], is_visible, more)

    if found := best(_fit):
        return found
    for cases in (shown, failed):
        blamed = Counter(each.error.mistake for each in cases if isinstance(each.error, CaseFailed))
        for mistake, _ in blamed.most_common():
            if mistake in messages:
                return named(mistake, cases is shown)
    for error in (each.error for each in failed if run.task.options):
        if isinstance(error, CaseFailed) and error.mistake:  # the reply to a wrong option
            return Mistake(error.mistake, error.summary)
    if run.task.plot:
        return None
    return relation(run.calls()) or best(_fit_with_second_slip, " Something else is wrong as well.")


def _breaks(answer: Answer, expected: Answer) -> bool:
    """Dividing by zero raises in plain Python and gives NaN in NumPy: both are the same mistake."""
    if answer.reply.fault:
        return answer.reply.fault in _BREAKS
    ours, theirs = numeric(answer.value), numeric(expected.value)
    if ours is None or theirs is None:
        return False
    return bool(np.isfinite(theirs).all() and not np.isfinite(ours).all())


def _fit(run: TaskRun, compared: ComparedCalls, solution: str) -> float:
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


def _fit_with_second_slip(run: TaskRun, compared: ComparedCalls, solution: str) -> float:
    """Count the cases in which a wrong solution shows through another slip, or return 0 if they are too few.

    Wherever that solution is wrong, the student must be wrong too.
    """
    alike: set[bytes] = set()
    matches = differing = broken = unbroken = 0
    for case, call in compared:
        assert call.expected
        mistaken, student = run.suite.wrong_calls(case, solution)[call.request.slot], call.answer
        is_telling = student.reply.exception in _TELLING
        if mistaken.is_wrong and not call.is_wrong:
            return 0.0
        if mistaken.is_wrong and _breaks(mistaken.answer, call.expected):
            broken += is_telling and mistaken.answer.reply.exception in ("", student.reply.exception)
            unbroken += not student.reply.fault
            continue
        unbroken += is_telling
        if mistaken.differs and not student.reply.fault:
            differing += 1
            ours, theirs, right = (numeric(each.value) for each in (student, mistaken.answer, call.expected))
            if _resembles(ours, theirs) and not _resembles(ours, right):
                matches += 1
                if (theirs % 1).any():  # whole numbers often agree by chance
                    alike.add(mistaken.answer.reply.value)
    if len(alike) >= 3 and matches >= differing / 2:
        return matches
    return broken if not unbroken and not differing else 0.0


def _resembles(ours: Any, theirs: Any) -> bool:
    """Tell whether numbers agree but for rounding, a few undefined cells, or a factor near 1."""
    if ours is None or theirs is None or ours.shape != theirs.shape:
        return False
    defined = np.isfinite(ours) & np.isfinite(theirs)
    if defined.sum() <= ours.size / 2:
        return False
    ours, theirs = ours[defined].astype(float), theirs[defined].astype(float)
    guesses = [
        theirs,
        *(theirs.round(places) for places in (1, 2, 3) if np.abs(theirs).max() > 10.0**-places),
    ]
    if (
        len(np.unique(np.abs(theirs).round(8))) > 3
        and 0.7 < (factor := ours @ theirs / (theirs @ theirs)) < 1.3
    ):
        guesses.append(factor * theirs)
    return any(close(ours, guess).all() for guess in guesses)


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
