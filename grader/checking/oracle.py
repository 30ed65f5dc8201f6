"""Where the reference's and the mistakes' answers come from: a live runner, or the recorded key."""

from functools import cache
from typing import Protocol

import msgspec

from grader.checking.forms import form_of
from grader.execution import wire
from grader.execution.launch.session import Allowance
from grader.execution.programs import ReferenceProgram
from grader.execution.protocol import Call, Reply, Request
from grader.model import limits
from grader.model.errors import CourseError
from grader.model.kinds import kind
from grader.model.topic import Key, MarkingGuide, TaskSpec, TopicSpec

_OF_ANY_OBJECT = {"__bool__": True, "__eq__": False, "__ne__": True, "__hash__": 0} | dict.fromkeys(
    ("__str__", "__repr__", "__format__"), "<object>"
)

_RECORDED = "value accepted fault exception changed purpose changes after in_place saved".split()


class Oracle(Protocol):
    def knows(self, case: str) -> bool: ...

    def is_plain(self, case: str) -> bool | None:
        """Return how a case was run when it was recorded, or None if that is still to be found."""

    def reply(self, solution: str, case: str, seed: int, requests: list[Request]) -> Reply:
        """Answer the last of a case's requests as the reference (""), or as "mistake/form"."""

    def form(self, task: TaskSpec) -> str:
        """Return the type and shape of the reference's value."""

    def guide(self, task: TaskSpec) -> MarkingGuide: ...


def call_seed(case_seed: int, request: Request) -> int:
    return (case_seed + 7919 * request.slot) % 2**32


def recordable(request: Request, reply: Reply) -> Reply:
    """Leave out messages, traces and stray prints, which would quote the solutions."""
    is_read = request.listens or reply.in_place and not request.target
    fields = [*_RECORDED, *(("printed", "printed_errors") if is_read else ())]
    return Reply(**{name: getattr(reply, name) for name in fields})


class LiveOracle:
    def __init__(self, program: ReferenceProgram, topic: TopicSpec, guides: dict[str, MarkingGuide]) -> None:
        self.program, self.topic, self.guides = program, topic, guides
        self.forms: dict[str, str] = {}
        self.last: tuple[str, str, list[Request]] = ("", "", [])

    def knows(self, case: str) -> bool:
        return True

    def is_plain(self, case: str) -> None:
        return None

    def reply(self, solution: str, case: str, seed: int, requests: list[Request]) -> Reply:
        # A request may use objects that earlier ones left in the runner, so those must have just been made.
        follows_on = self.last == (solution, case, requests[:-1])
        owner, _, form = solution.partition(":")
        for request in requests[-1:] if follows_on else requests:
            task = self.topic.task(request.task)
            # How long a value takes the reference decides how long it may take a student.
            seconds = max(task.seconds, 0 if kind(task).is_called else limits.REFERENCE_SECONDS)
            wrong = form if request.task == owner and request.mode != "reference" else ""
            call = Call(request, call_seed(seed, request), seconds, wrong)
            reply = self.program.call(call, Allowance(seconds, limits.IDLE_SECONDS))
        found_method = request.action == "look" and not (reply.purpose or reply.fault)
        self.last = (solution, case, requests[:-1] if found_method else requests)
        return reply

    def form(self, task: TaskSpec) -> str:
        if task.name not in self.forms:
            reply = self.reply("", "", 0, [Request(task.name, 0, None)])
            self.forms[task.name] = "" if reply.fault else form_of(task, wire.decode(reply.value))
        return self.forms[task.name]

    def guide(self, task: TaskSpec) -> MarkingGuide:
        return self.guides[task.name]


class RecordedOracle:
    def __init__(self, key: Key) -> None:
        self.key = key

    def knows(self, case: str) -> bool:
        return case in self.key.answers

    def is_plain(self, case: str) -> bool:
        return case in self.key.plain

    def reply(self, solution: str, case: str, seed: int, requests: list[Request]) -> Reply:
        recorded = self.key.answers.get(case, {})
        # A mistake that answers as the reference does is not recorded.
        replies = _replies(recorded.get(solution) or recorded.get(""))
        used = 0
        for request in requests:
            # Looking up a method is never recorded, and the keys of version 0.1 hold no operators.
            is_recorded = (
                not request.action or used < len(replies) and replies[used].purpose == request.purpose
            )
            used += is_recorded
        if not is_recorded:
            return Reply(wire.encode(_OF_ANY_OBJECT.get(request.member, wire.Live(0, 0))))
        if used > len(replies):
            raise CourseError("the answer key has no answer for this call; the course needs `grade build`.")
        return msgspec.structs.replace(replies[used - 1])

    def form(self, task: TaskSpec) -> str:
        return self.key.forms[task.name]

    def guide(self, task: TaskSpec) -> MarkingGuide:
        return self.key.guides[task.name]


@cache
def _replies(encoded: bytes | None) -> list[Reply]:
    return msgspec.msgpack.decode(encoded, type=list[Reply]) if encoded else []
