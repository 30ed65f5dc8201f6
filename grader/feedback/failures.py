"""Puts a failed case into words, with its call, what came back and what was expected."""

import linecache
import traceback
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import pytest

from grader.checking import show
from grader.checking.case_run import CaseFailed, Step, StudentRaised
from grader.checking.compare import agrees, difference
from grader.checking.values import kind_of
from grader.execution import wire
from grader.execution.protocol import Reply
from grader.model import limits
from grader.model.results import CodeLine, Failure, Shown, Status
from grader.model.topic import TaskSpec, TopicSpec

if TYPE_CHECKING:
    from grader.checking.suite import Outcome

_LIBRARIES = {"sklearn": "scikit-learn", "scipy": "SciPy"}
_MOST_REMEMBERED_BYTES = 100_000


def last_step(outcome: "Outcome") -> Step | None:
    return next((step for step in reversed(outcome.trial.steps) if step.request.mode != "reference"), None)


def fault_of(outcome: "Outcome") -> Reply | None:
    """Return the reply that ended the case, if the student's code did not come back with an answer."""
    step = last_step(outcome)
    ended_by_it = isinstance(outcome.error, CaseFailed | StudentRaised)
    return step.answer.reply if step and step.answer.reply.fault and ended_by_it else None


def status_of(outcome: "Outcome") -> Status:
    if outcome.error is None:
        return "passed"
    reply = fault_of(outcome)
    if reply is None or reply.fault == "forbidden":
        return "failed"
    return "timeout" if reply.fault == "timeout" else "error"


def stop_reason(reply: Reply, task: TaskSpec) -> str:
    """Say why a task was stopped. Nothing that the runner wrote is quoted: it may have seen hidden inputs."""
    if reply.fault == "forbidden":
        library = reply.message if reply.message in task.forbid else next(iter(task.forbid), "a library")
        if "sklearn" in task.forbid:
            return (
                f"`{task.name}` hands its work to {_LIBRARIES.get(library, library)}, so it earns nothing. "
                "This task is to be written from scratch, with the standard library, NumPy and pandas."
            )
        return f"`{task.name}` uses {library}, which this task rules out, so it earns nothing."
    if reply.fault == "timeout" and reply.message == "idle":
        return f"`{task.name}` waited or slept for more than the limit of {limits.IDLE_SECONDS:g} s."
    return {
        "timeout": f"`{task.name}` ran past its time limit of {task.seconds:g} s. Does every loop end?",
        "memory": f"`{task.name}` went past the memory limit of {limits.MEMORY_BYTES // limits.MB} MB.",
        "output": f"`{task.name}` printed more than the limit of {limits.OUTPUT_CHARACTERS:,} characters.",
        "scratch": f"`{task.name}` wrote more than the limit of {limits.SCRATCH_BYTES // limits.MB} MB "
        f"or {limits.SCRATCH_FILES:,} files.",
        "crashed": f"Python itself crashed, or was ended, while `{task.name}` ran.",
    }.get(reply.fault, "")


def describe(outcome: "Outcome", topic: TopicSpec) -> Failure:
    step, error = last_step(outcome), outcome.error
    failure = Failure(outcome.case.label, "")
    if step is None:
        failure.summary = _from_check(error, None)
        return failure
    task, reply = topic.task(step.request.task), step.answer.reply
    with suppress(Exception):  # an argument may be an earlier answer that cannot be printed
        failure.call = "\n".join(_calls(outcome.trial.steps, step, topic))
    failure.printed = reply.printed[: limits.OUTPUT_KEPT]
    if fault_of(outcome):
        failure.trace = [CodeLine(line.place, line.text[:200]) for line in reply.trace[-6:]]
        if reply.fault == "unsendable":
            failure.summary = f"Your answer cannot be checked: {reply.message[:200]}."
        else:
            failure.summary = stop_reason(reply, task) or reply.message[:600]
        failure.expected = (
            Shown(show.text(step.expected.accepted))
            if step.expected and not step.expected.reply.fault
            else None
        )
        return failure

    values = error.values if isinstance(error, CaseFailed) else None
    if step.differs and step.expected:
        values = step.answer.value, step.expected.accepted
        failure.summary = difference(*values, step.request.tolerance) or ""
        if task.kind == "value" and step.answer.value is None:
            failure.summary = f"`{task.name}` is None."
    elif reply.changed:
        names = dict(enumerate(task.parameters))
        changed = ", ".join(f"`{names.get(position, 'an argument')}`" for position in reply.changed[:5])
        failure.summary = f"Your function changed {changed}, which belongs to the caller. Work on a copy."
    else:
        failure.summary = _from_check(error, step, task)
    tolerance = step.request.tolerance

    def differs(got: Any, expected: Any) -> bool:
        is_same = type(got) is type(expected) and type(got) in (float, int, str) and got == expected
        return not is_same and not agrees((got,), (expected,), tolerance)

    try:
        if values:
            failure.got, failure.expected = show.side_by_side(*values, differs)
        elif not task.plot and not step.request.target:
            failure.got = Shown(show.text(step.answer.value))
    except Exception:  # an answer too odd to print still has its summary
        failure.got = Shown(kind_of(step.answer.value))
    return failure


def _calls(steps: list[Step], last: Step, topic: TopicSpec) -> list[str]:
    """Write the failing call, after those that made the objects which it uses."""
    asked = [step for step in steps if step.request.mode != "reference"]
    lines = []
    for step in asked[-4:] if last.request.target else [last]:
        request = step.request
        name = f"result.{request.member}".rstrip(".") if request.target else request.task
        if request.arguments is None or not request.target and topic.task(request.task).kind == "value":
            line = name
        else:
            write = _remembered_call if len(request.arguments) < _MOST_REMEMBERED_BYTES else _call
            line = write(name, request.arguments)
        lines.append(line if step is last or request.target else f"result = {line}")
    return lines


def _call(name: str, arguments: bytes) -> str:
    return show.call_text(name, *wire.decode(arguments))


_remembered_call = lru_cache(maxsize=512)(_call)  # a class fails on the same inputs again and again


def _from_check(error: BaseException | None, step: Step | None, task: TaskSpec | None = None) -> str:
    assert error is not None
    if step and task and step.answer.value is None and not isinstance(error, AssertionError | CaseFailed):
        if task.plot:
            return "Your function drew nothing."
        return "Your function returned nothing (None). Is a `return` missing?"
    if isinstance(error, CaseFailed | AssertionError | pytest.fail.Exception):
        # If the judge runs inside another pytest, that one appends its own account of the assertion.
        if message := f"\n{error}".partition("\nassert ")[0].strip():
            return message[:600]
        frame, line = list(traceback.walk_tb(error.__traceback__))[-1]
        claim = linecache.getline(frame.f_code.co_filename, line).strip().removeprefix("assert ")
        return f"This does not hold: {claim}"
    what = f" ({kind_of(step.answer.value)})" if step else ""
    return f"Your answer{what} is not of the form that the docstring describes: {str(error)[:200]}."
