"""One case of one check, run against one solution."""

import builtins
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from grader.checking.closeness import Tolerance
from grader.checking.compare import agrees, difference
from grader.execution import wire
from grader.execution.protocol import Reply, Request
from grader.model.errors import CourseError
from grader.model.pictures import Picture


@dataclass
class Answer:
    """A reply, decoded only if needed: equal bytes settle most comparisons."""

    reply: Reply
    is_wrong: bool | None = None  # remembered for a mistake's answer, which many students are held against

    @cached_property
    def value(self) -> Any:
        try:
            return None if self.reply.fault else wire.decode(self.reply.value)
        except wire.WireError as error:
            self.reply.fault, self.reply.message = "unsendable", str(error)
            return None

    @cached_property
    def accepted(self) -> Any:
        """What another answer must match in order to count as this one."""
        return wire.decode(self.reply.accepted) if self.reply.accepted else self.value

    def differs_from(self, expected: "Answer", tolerance: Tolerance | None) -> bool:
        return self.reply.value != expected.reply.value and not agrees(
            self.value, expected.accepted, tolerance
        )


@dataclass(eq=False)
class Step:
    request: Request
    answer: Answer
    expected: Answer | None = None
    differs: bool = False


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
class Trial:
    """`subject` answers for the student. Without one, this is the rehearsal, in which the reference does."""

    subject: Callable[[Request], Reply] | None
    reference: Callable[[list[Request]], Answer]  # answers the last of the case's requests so far
    steps: list[Step] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    answered: list[Step] = field(default_factory=list)  # before the case began again; not asked twice

    def follows(self, script: list[Step]) -> bool:
        """Make a script's calls for as long as its check would see just what it saw of the reference."""
        assert self.subject
        for scripted in script:
            if scripted.request.mode != "answer":
                self.perform(scripted.request)
                continue
            reply = self.subject(scripted.request)
            self.steps.append(Step(scripted.request, Answer(reply)))
            if _seen(reply) != _seen(scripted.answer.reply):
                self.answered, self.steps = self.steps, []
                return False
        return True

    def ask(self, request: Request) -> Answer:
        assert self.subject
        if request.slot < len(self.answered) and self.answered[request.slot].request == request:
            return self.answered[request.slot].answer
        self.answered = []
        return Answer(self.subject(request))

    def perform(self, request: Request) -> Answer:
        expected = None
        if self.subject is None or request.mode != "answer":
            expected = self.reference([*(step.request for step in self.steps), request])
        asks_student = self.subject is not None and request.mode != "reference"
        answer = self.ask(request) if asks_student else expected
        assert answer is not None
        step = Step(request, answer, expected)
        self.steps.append(step)

        if request.mode == "compare" and expected and not answer.reply.fault:
            if expected.reply.fault:
                raise CaseFailed("An earlier answer of yours cannot be used in the next call.")
            if self.subject is None:
                _verify(expected, request.tolerance)
            step.differs = answer.differs_from(expected, request.tolerance)
        elif request.mode != "compare":
            _ = answer.value  # decoding may find a fault
        if answer.reply.fault == "raised" and request.mode == "answer":
            raise _as_exception(answer.reply)
        if answer.reply.fault or answer.reply.changed or step.differs:
            raise CaseFailed
        return answer


def _seen(reply: Reply) -> tuple[object, ...]:
    return reply.value, reply.fault, reply.exception, reply.message, reply.changed


def _verify(expected: Answer, tolerance: Tolerance | None) -> None:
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
