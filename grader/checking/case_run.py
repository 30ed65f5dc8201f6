"""One case of one check, run on one solution. A `CaseRun` is made of `CallRun`s."""

import builtins
import linecache
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from grader.checking.cases import Case
from grader.checking.closeness import Tolerance
from grader.checking.compare import agrees, difference
from grader.execution import wire
from grader.execution.protocol import Reply, Request
from grader.model.errors import CourseError
from grader.model.pictures import Picture
from grader.model.results import Status


@dataclass
class Answer:
    """A reply, decoded only if needed: equal bytes settle most comparisons."""

    reply: Reply

    @cached_property
    def _decoded(self) -> Any:
        try:
            return None if self.reply.fault else wire.decode(self.reply.value)
        except wire.WireError as error:
            return error

    @property
    def value(self) -> Any:
        return None if isinstance(self._decoded, wire.WireError) else self._decoded

    @cached_property
    def accepted(self) -> Any:
        """What another answer must match in order to count as this one."""
        return wire.decode(self.reply.accepted) if self.reply.accepted else self.value

    def verified(self) -> "Answer":
        """Return this answer, or a fault if its bytes are not a value."""
        if isinstance(self._decoded, wire.WireError):
            return Answer(Reply(fault="unsendable", message=str(self._decoded)))
        return self

    def differs_from(self, expected: "Answer", tolerance: Tolerance | None) -> bool:
        return self.reply.value != expected.reply.value and not agrees(
            self.value, expected.accepted, tolerance
        )


@dataclass(eq=False)
class CallRun:
    request: Request
    answer: Answer
    expected: Answer | None = None
    differs: bool = False

    @property
    def is_wrong(self) -> bool:
        return bool(self.answer.reply.fault or self.answer.reply.changed or self.differs)


class CaseFailed(BaseException):
    """Ends a case. It is no Exception, so that a check's own `except` cannot hide it."""

    def __init__(
        self, summary: str = "", *, mistake: str = "", values: tuple[Any, Any] | None = None
    ) -> None:
        super().__init__(summary)
        self.summary, self.mistake, self.values = summary, mistake, values


class StudentRaised(Exception):
    """The student's code raised. A check may expect that, with `pytest.raises`."""

    def __init__(self, message: str) -> None:
        Exception.__init__(self, message)

    def __str__(self) -> str:
        return str(self.args[0])


@dataclass
class CaseRun:
    """`student` answers the calls. Without one, this is the rehearsal, in which the reference does."""

    case: Case
    student: Callable[[Request], Reply] | None
    reference: Callable[[list[Request]], Answer]  # answers the last of the case's requests so far
    calls: list[CallRun] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    error: BaseException | None = None  # what the check raised
    _answered: list[CallRun] = field(default_factory=list)  # in a replay that stopped; not asked twice

    @property
    def own_calls(self) -> list[CallRun]:
        """The calls that the student's code was asked to answer."""
        return [call for call in self.calls if call.request.mode != "reference"]

    @property
    def fault(self) -> Reply | None:
        """The reply that ended the case, if the student's code did not come back with an answer."""
        last = [call.answer.reply for call in self.own_calls[-1:]]
        ended_by_it = isinstance(self.error, CaseFailed | StudentRaised)
        return last[0] if last and last[0].fault and ended_by_it else None

    @property
    def status(self) -> Status:
        if self.error is None:
            return "passed"
        if (reply := self.fault) is None or reply.fault == "forbidden":
            return "failed"
        return "timeout" if reply.fault == "timeout" else "error"

    def complaint(self) -> str:
        """Return the message of the check's failed assertion, or else the assertion itself."""
        assert self.error
        # If the judge runs inside another pytest, that one appends its own account of the assertion.
        if message := f"\n{self.error}".partition("\nassert ")[0].strip():
            return message[:600]
        frame, line = list(traceback.walk_tb(self.error.__traceback__))[-1]
        claim = linecache.getline(frame.f_code.co_filename, line).strip().removeprefix("assert ")
        return f"This does not hold: {claim}"

    def replay(self, script: list[CallRun]) -> bool:
        """Make a script's calls for as long as its check would see just what it saw of the reference."""
        assert self.student
        for scripted in script:
            if scripted.request.mode != "answer":
                self.perform(scripted.request)
                continue
            reply = self.student(scripted.request)
            self.calls.append(CallRun(scripted.request, Answer(reply)))
            if _seen(reply) != _seen(scripted.answer.reply):
                self._answered, self.calls = self.calls, []
                return False
        return True

    def perform(self, request: Request) -> Answer:
        expected = None
        if self.student is None or request.mode != "answer":
            expected = self.reference([*(call.request for call in self.calls), request])
        answer = self._ask(request) if self.student and request.mode != "reference" else expected
        assert answer is not None
        if request.mode != "compare" or expected and answer.reply.value != expected.reply.value:
            answer = answer.verified()
        call = CallRun(request, answer, expected)
        self.calls.append(call)

        if request.mode == "compare" and expected and not answer.reply.fault:
            if expected.reply.fault:
                raise CaseFailed("An earlier answer of yours cannot be used in the next call.")
            if self.student is None:
                _require_comparable(expected, request.tolerance)
            call.differs = answer.differs_from(expected, request.tolerance)
        if answer.reply.fault == "raised" and request.mode == "answer":
            raise _as_exception(answer.reply)
        if call.is_wrong:
            raise CaseFailed
        return answer

    def _ask(self, request: Request) -> Answer:
        assert self.student
        if request.slot < len(self._answered) and self._answered[request.slot].request == request:
            return self._answered[request.slot].answer
        self._answered = []
        return Answer(self.student(request))


def _seen(reply: Reply) -> tuple[object, ...]:
    return reply.value, reply.fault, reply.exception, reply.message, reply.changed


def _require_comparable(expected: Answer, tolerance: Tolerance | None) -> None:
    objects: list[wire.Live] = []
    wire.decode(expected.reply.value, objects.append)
    for live in objects:
        is_drawing = live.kind in ("Figure", "Axes")
        advice = "set plot=True" if is_drawing else "call its methods and compare what they return"
        raise CourseError(f"a {live.kind} is not plain data; {advice}.")
    if expected.reply.accepted and (found := difference(expected.value, expected.accepted, tolerance)):
        raise CourseError(f"the reference's own answer is not among those that it expects. {found}")


def _as_exception(reply: Reply) -> Exception:
    kind = getattr(builtins, reply.exception, None)
    plain = isinstance(kind, type) and issubclass(kind, Exception) and kind not in (Exception, ExceptionGroup)
    bases = (StudentRaised, kind) if plain and isinstance(kind, type) else (StudentRaised,)
    error: Exception = type("StudentRaised", bases, {})(reply.message)
    return error
