"""One case of one check, run on one solution. A `CaseRun` is made of `CallRun`s."""

import builtins
import linecache
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any

from grader.checking.assertions import Claim
from grader.checking.cases import Case
from grader.checking.closeness import Tolerance
from grader.checking.compare import agrees, difference
from grader.checking.effects import wrong_effect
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
        try:
            if isinstance(self._decoded, wire.WireError):
                raise self._decoded
            if self.reply.changes and type(wire.decode(self.reply.changes)) is not dict:
                raise wire.WireError("it is not well-formed data")
        except wire.WireError as error:
            return Answer(Reply(fault="unsendable", message=str(error)))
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

    @cached_property
    def wrong_effect(self) -> tuple[str, tuple[Any, Any]] | None:
        if not self.expected or self.request.mode != "compare":
            return None
        return wrong_effect(self.request, self.answer.reply, self.expected.reply)

    @property
    def is_wrong(self) -> bool:
        return bool(self.answer.reply.fault or self.answer.reply.changed or self.differs or self.wrong_effect)


class CaseFailed(BaseException):
    """Ends a case. It is no Exception, so that a check's own `except` cannot hide it."""

    def __init__(
        self, summary: str = "", *, mistake: str = "", values: tuple[Any, Any] | None = None, part: float = 0
    ) -> None:
        super().__init__(summary)
        self.summary, self.mistake, self.values = summary, mistake, values
        self.part = part  # of the case's points, which it earns all the same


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
    plain: bool = False  # see Request.plain
    rehearsed: list[CallRun] | None = None  # how the case went on the reference, if that is known
    calls: list[CallRun] = field(default_factory=list)
    methods: set[tuple[object, str]] = field(default_factory=set)  # those looked up, with their targets
    pictures: list[Picture] = field(default_factory=list)
    error: BaseException | None = None  # what the check raised
    claim: Claim = field(default_factory=Claim)  # in the check of a question
    generators: bytes = b""  # the global random generators, as the runner last heard of them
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
            if _seen(scripted.request, reply) != _seen(scripted.request, scripted.answer.reply):
                self._answered, self.calls = self.calls, []
                return False
        return True

    def may_operate(self, name: str) -> bool:
        return self.rehearsed is None or any(call.request.member == name for call in self.rehearsed)

    def may_give_objects(self, request: Request) -> bool:
        """Return False where the reference, asked the same thing, gave only data."""
        asked = (request.task, request.member)
        alike = (c.answer.reply for c in self.rehearsed or () if (c.request.task, c.request.member) == asked)
        first = next(alike, None)
        return not first or any(wire.has_objects(r.value + r.changes) for r in chain([first], alike))

    def look(self, request: Request) -> Answer | None:
        """Read a member, or return None if it is a method. Only calling a method takes a call number."""
        if self._is_answered(request):
            return self.perform(request)
        if self.student and request.mode != "reference":
            answer = Answer(self.student(request))
        else:
            answer = self.reference([*(call.request for call in self.calls), request])
        if answer.reply.purpose or answer.reply.fault:
            self._answered = self._answered if request.mode == "reference" else []
            return self.perform(request, answer)
        self.methods.add((request.target, request.member))
        return None

    def perform(self, request: Request, answer: Answer | None = None) -> Answer:
        """Return what the check is to see. After a comparison that is the reference's, as in a replay."""
        expected = None
        if self.student is None or request.mode != "answer":
            expected = answer or self.reference([*(call.request for call in self.calls), request])
        answer = answer or (self._ask(request) if self.student and request.mode != "reference" else expected)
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
        if answer.reply.fault == "raised" and (request.mode == "answer" or request.action):
            return answer  # the check may expect that
        if answer.reply.fault or answer.reply.changed or call.differs:
            raise CaseFailed
        if call.wrong_effect:
            raise CaseFailed(call.wrong_effect[0], values=call.wrong_effect[1])
        return expected or answer

    def _is_answered(self, request: Request) -> bool:
        return request.slot < len(self._answered) and self._answered[request.slot].request == request

    def _ask(self, request: Request) -> Answer:
        assert self.student
        if self._is_answered(request):
            return self._answered[request.slot].answer
        self._answered = []
        return Answer(self.student(request))


def _seen(request: Request, reply: Reply) -> tuple[object, ...]:
    printed = request.listens and (reply.printed, reply.printed_errors)
    effects = reply.changed, reply.changes, reply.saved, printed
    return reply.value, reply.fault, reply.exception, reply.message, reply.purpose, effects


def _require_comparable(expected: Answer, tolerance: Tolerance | None) -> None:
    objects: list[wire.Live] = []
    wire.decode(expected.reply.value, objects.append)
    for live in objects:
        is_drawing = live.kind in ("Figure", "Axes")
        advice = "set plot=True" if is_drawing else "call its methods and compare what they return"
        raise CourseError(f"a {live.kind} is not plain data; {advice}.")
    if expected.reply.accepted and (found := difference(expected.value, expected.accepted, tolerance)):
        raise CourseError(f"the reference's own answer is not among those that it expects. {found}")


def as_exception(reply: Reply) -> Exception:
    kind = getattr(builtins, reply.exception, None)
    plain = isinstance(kind, type) and issubclass(kind, Exception) and kind not in (Exception, ExceptionGroup)
    bases = (StudentRaised, kind) if plain and isinstance(kind, type) else (StudentRaised,)
    error: Exception = type("StudentRaised", bases, {})(reply.message)
    return error
