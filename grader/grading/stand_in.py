"""Answers a student's calls to a prerequisite with the reference, from a limited runner of its own."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.checking.values import is_sequence, items_of, numeric
from grader.execution import wire
from grader.execution.launch.session import Allowance
from grader.execution.programs import ReferenceProgram
from grader.execution.protocol import AskStandIn, Call, Reply, Request
from grader.model import limits

_MOST_CALLS = 200_000


class StandIn:
    def __init__(self, program: ReferenceProgram, allowed: dict[str, int], seconds: float) -> None:
        """`allowed` gives each prerequisite's number of parameters."""
        self.program, self.allowed = program, allowed
        self.allowance = Allowance(seconds, limits.IDLE_SECONDS)
        self.calls = 0

    def __call__(self, question: AskStandIn) -> Reply:
        self.calls += 1
        if question.task in self.allowed and self.calls < _MOST_CALLS:
            for arguments in _readings(question.arguments, self.allowed[question.task]):
                if self.allowance.seconds <= 0.001:
                    break
                call = Call(Request(question.task, 0, arguments), 0, self.allowance.seconds)
                reply = self.program.call(call, self.allowance)
                if not reply.fault:
                    return Reply(reply.value)
        return Reply(fault="raised")  # and no more: the rest of a reply would quote the reference


def _readings(arguments: bytes, count: int) -> Iterator[bytes]:
    """The student's own version may have taken other containers, or more parameters, than the reference."""
    yield arguments
    try:
        args = wire.decode(arguments)[0][:count]
        yield wire.encode(([_as_array(value) for value in args], {}))
        yield wire.encode(([_as_list(value) for value in args], {}))
    except Exception:  # the student chose these bytes
        return


def _as_list(value: Any) -> Any:
    return [_as_list(item) for item in items_of(value)] if is_sequence(value) else value


def _as_array(value: Any) -> Any:
    return np.asarray(value) if is_sequence(value) and numeric(value) is not None else value
