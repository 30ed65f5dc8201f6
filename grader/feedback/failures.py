"""Puts a failed case into words, with its call, what came back and what was expected."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import Any

import pytest

from grader.checking import show
from grader.checking.case_run import CallRun, CaseFailed, CaseRun
from grader.checking.compare import agrees, difference
from grader.checking.values import kind_of
from grader.execution import wire
from grader.execution.protocol import RUN, Reply
from grader.model import limits
from grader.model.kinds import kind
from grader.model.results import CodeLine, Failure, Shown
from grader.model.topic import TaskSpec, TopicSpec

_LIBRARIES = {"sklearn": "scikit-learn", "scipy": "SciPy"}
_MOST_REMEMBERED_BYTES = 100_000


def stop_reason(reply: Reply, task: TaskSpec, memory: int = limits.MEMORY_BYTES) -> str:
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
        "memory": f"`{task.name}` went past the memory limit of {memory // limits.MB} MB.",
        "output": f"`{task.name}` printed more than the limit of {limits.OUTPUT_CHARACTERS:,} characters.",
        "scratch": f"`{task.name}` wrote more than the limit of {limits.SCRATCH_BYTES // limits.MB} MB "
        f"or {limits.SCRATCH_FILES:,} files.",
        "crashed": f"Python itself crashed, or was ended, while `{task.name}` ran.",
    }.get(reply.fault, "")


def describe(run: CaseRun, topic: TopicSpec, memory: int = limits.MEMORY_BYTES) -> Failure:
    if not run.own_calls:
        return Failure(run.case.label, _from_check(run, None))
    if topic.task(run.own_calls[0].request.task).question:
        return _of_question(run, topic, memory)
    return _described(run.own_calls, topic, memory, run)


def _of_question(run: CaseRun, topic: TopicSpec, memory: int) -> Failure:
    """Show the assertion that failed, with the last call of the student's code that led to it."""
    failure, claim, error = _described(run.own_calls, topic, memory, run), run.claim, run.error
    calls = [c.request for c in run.own_calls if c.request.arguments is not None and not c.request.action]
    called = ""
    with suppress(Exception):  # there is no call, or an argument cannot be printed
        is_code = calls[-1].member == RUN
        arguments = calls[-1].arguments or b""
        called = (
            wire.decode(arguments)[0][0].strip()
            if is_code
            else calls[-1].member and _call(calls[-1].member, arguments)
        )
    is_subject = called and re.fullmatch(rf"{re.escape(called.partition('(')[0])}\(.*\)", claim.subject)
    failure.call = called if is_subject or not claim.subject else claim.subject
    if run.fault or not isinstance(error, AssertionError):
        if not (run.fault or isinstance(error, CaseFailed | pytest.fail.Exception)):
            failure.summary = f"The check cannot use your answer. {type(error).__name__}: {str(error)[:200]}"
        return failure
    failure.summary = (
        str(error).strip()[:600] or f"This does not hold: {claim.text}" if claim.text else run.complaint()
    )
    failure.got = None
    with suppress(Exception):  # an answer too odd to print still has its summary
        if len(claim.values) == 2:
            got, expected = claim.values[0], claim.values[1]
            failure.got, failure.expected = show.side_by_side(
                got, expected, lambda a, b: not agrees((a,), (b,), None)
            )
        elif claim.values:
            failure.got = Shown(show.text(claim.values[0]))
    return failure


def of_call(call: CallRun, topic: TopicSpec, memory: int) -> Failure:
    """Describe a wrong call that belongs to no case."""
    return _described([call], topic, memory, None)


def _described(calls: list[CallRun], topic: TopicSpec, memory: int, run: CaseRun | None) -> Failure:
    call, error = calls[-1], run.error if run else None
    failure = Failure(run.case.label if run else "", "")
    task, reply = topic.task(call.request.task), call.answer.reply
    with suppress(Exception):  # an argument may be an earlier answer that cannot be printed
        failure.call = "\n".join(_calls(calls))
    if kind(task).has_place(task) and not call.request.target:
        failure.call = ""  # nothing was called
    failure.printed = reply.printed[: limits.OUTPUT_KEPT]
    if run.fault if run else reply.fault:
        failure.trace = [CodeLine(line.place, line.text[:200]) for line in reply.trace[-6:]]
        if reply.fault == "unsendable":
            failure.summary = f"Your answer cannot be checked: {reply.message[:200]}."
        elif reply.fault == "timeout" and reply.lines:
            failure.summary = "It does not finish."
        else:
            failure.summary = stop_reason(reply, task, memory) or reply.message[:600]
        failure.expected = (
            Shown(show.text(call.expected.accepted))
            if call.expected and not call.expected.reply.fault
            else None
        )
        return failure

    values = error.values if isinstance(error, CaseFailed) else None
    if call.differs and call.expected:
        values = call.answer.value, call.expected.accepted
        failure.summary = difference(*values, call.request.tolerance) or ""
        if not kind(task).is_called and call.answer.value is None:
            failure.summary = f"`{task.name}` is None."
    elif reply.figures > 1:
        failure.summary = f"Your function drew {reply.figures} figures, and the last one fails this check."
    elif reply.changed:
        names = dict(enumerate(task.parameters))
        changed = ", ".join(f"`{names.get(position, 'an argument')}`" for position in reply.changed[:5])
        failure.summary = f"Your function changed {changed}, which belongs to the caller. Work on a copy."
    elif not run and call.wrong_effect:
        failure.summary, values = call.wrong_effect
    elif run:
        failure.summary = _from_check(run, call, task)
    tolerance = call.request.tolerance

    def differs(got: Any, expected: Any) -> bool:
        return not agrees((got,), (expected,), tolerance)

    try:
        if values:
            failure.got, failure.expected = show.side_by_side(*values, differs)
        elif not task.plot and not call.request.target:
            failure.got = Shown(show.text(call.answer.value))
    except Exception:  # an answer too odd to print still has its summary
        failure.got = Shown(kind_of(call.answer.value))
    return failure


def _calls(asked: list[CallRun]) -> list[str]:
    """Write the failing call, after those that made the objects which it uses."""
    lines, last = [], asked[-1]
    for call in asked[-4:] if last.request.target else [last]:
        request = call.request
        name = f"{'result' if request.target else request.task}.{request.member}".rstrip(".")
        if request.arguments is None:
            line = name
        elif request.action:
            line = show.action_text(request)
        else:
            write = _remembered_call if len(request.arguments) < _MOST_REMEMBERED_BYTES else _call
            line = write(name, request.arguments)
        lines.append(line if call is last or request.target else f"result = {line}")
    return lines


def _call(name: str, arguments: bytes) -> str:
    return show.call_text(name, *wire.decode(arguments))


_remembered_call = lru_cache(maxsize=512)(_call)  # a class fails on the same inputs again and again


def _from_check(run: CaseRun, call: CallRun | None, task: TaskSpec | None = None) -> str:
    error = run.error
    if call and task and call.answer.value is None and not isinstance(error, AssertionError | CaseFailed):
        if task.plot:
            return "Your function drew nothing."
        return "Your function returned nothing (None). Is a `return` missing?"
    if isinstance(error, CaseFailed | AssertionError | pytest.fail.Exception):
        return run.complaint()
    what = f" ({kind_of(call.answer.value)})" if call else ""
    return f"Your answer{what} is not of the form that the docstring describes: {str(error)[:200]}."
