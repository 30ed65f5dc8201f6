"""Answers a runner's calls to another task, from the reference or from another file of the student's."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from msgspec.structs import replace

from grader.checking.values import is_sequence, items_of, numeric
from grader.execution import wire
from grader.execution.launch.session import Allowance
from grader.execution.programs import Program
from grader.execution.protocol import Call, Reply, Request
from grader.execution.remote import OPERATORS
from grader.model import limits
from grader.model.topic import TopicSpec

_MOST_CALLS = 200_000
_DECORATORS = ("mistake", "expects", "variant")


class StandIn:
    def __init__(self, topic: TopicSpec, programs: Mapping[str, Program], seconds: float) -> None:
        """`programs` says who answers each task. No other task can be asked."""
        self.topic, self.programs = topic, programs
        self.allowance = Allowance(seconds, limits.IDLE_SECONDS)
        self.calls = 0
        self.left_objects = False  # they could be changed, so their runner must serve no one else

    def __call__(self, request: Request, objects: bytes) -> Reply:
        """`objects` is the judge's own pickle of the check's arguments, which the student may pass on."""
        self.calls += 1
        if request.task not in self.programs or self.calls > _MOST_CALLS or not _is_public(request):
            return Reply(fault="raised", exception="AttributeError")
        reply = Reply(fault="raised")
        for arguments in _readings(request, len(self.topic.task(request.task).parameters)):
            if self.allowance.seconds <= 0.001:
                break
            # Made afresh: the student's runner chooses nothing else.
            action = request.action if request.action in ("set", "operate") else "stand in"
            asked = Request(request.task, self.calls, arguments, request.target, request.member)
            asked = replace(asked, action=action, objects=objects)
            reply = self.programs[request.task].call(Call(asked, 0, self.allowance.seconds), self.allowance)
            if not reply.fault:
                self.left_objects |= wire.has_objects(reply.value)
                return Reply(reply.value, changes=reply.changes)
        return Reply(fault="raised", exception=reply.exception)  # the rest would quote the reference


def _is_public(request: Request) -> bool:
    """Private attributes lead from an object to all the code around it."""
    if request.action == "operate":
        return bool(request.target) and request.member in OPERATORS
    if not request.member:
        return True
    is_plain = not request.member.startswith("_") and request.member not in _DECORATORS
    return bool(request.target) and is_plain


def _readings(request: Request, count: int) -> Iterator[bytes | None]:
    """The student's own version may have taken other containers, or more parameters, than the reference."""
    yield request.arguments
    if request.target or request.arguments is None:
        return
    try:
        args = wire.decode(request.arguments)[0][:count]
        yield wire.encode(([_as_array(value) for value in args], {}))
        yield wire.encode(([_as_list(value) for value in args], {}))
    except Exception:  # the student chose these bytes
        return


def _as_list(value: Any) -> Any:
    return [_as_list(item) for item in items_of(value)] if is_sequence(value) else value


def _as_array(value: Any) -> Any:
    return np.asarray(value) if is_sequence(value) and numeric(value) is not None else value
