"""Runs one task's checks on one student's code, within the task's time."""

from collections.abc import Callable
from dataclasses import dataclass, field

from grader.checking.case_run import Answer, Step
from grader.checking.oracle import call_seed
from grader.checking.plugin import Case, CheckFunction
from grader.checking.suite import Outcome, Suite
from grader.execution.launch.session import Allowance
from grader.execution.protocol import Call, Reply, Request
from grader.feedback import failures
from grader.model import limits
from grader.model.pictures import Image, Picture
from grader.model.topic import TaskSpec

Caller = Callable[[Call, Allowance], Reply]
_PNG = b"\x89PNG\r\n\x1a\n"
_KEPT_BYTES = 4 * limits.REPLY_BYTES  # of one task's replies; bounds the judge's memory
_BRIEF_SECONDS, _BRIEF_FACTOR = 0.25, 20  # times the reference's own


@dataclass
class Attempt:
    suite: Suite
    task: TaskSpec
    caller: Caller
    seconds: float
    stand_ins: list[str] = field(default_factory=list)
    quick: bool = False
    outcomes: dict[CheckFunction, list[Outcome]] = field(default_factory=dict)
    pictures: list[Picture] = field(default_factory=list)
    stopped: Reply | None = None  # a fault that would recur on every case, so that it is paid for once

    def __post_init__(self) -> None:
        self.allowance = Allowance(self.seconds, limits.IDLE_SECONDS)
        self.functions = self.suite.functions(self.task.name)
        self.checks = [function for function in self.functions if not function.is_picture]
        self.bytes_left = _KEPT_BYTES

    def run(self, *, hidden: bool) -> None:
        """Run the visible or the hidden checks, unless they have run already."""
        due = [check for check in self.checks if check.hidden == hidden and check not in self.outcomes]
        for check in due:
            outcomes = self.outcomes[check] = []
            for case in check.cases:
                if self.stopped or self.quick and self.failed():
                    break
                outcomes.append(self.run_case(case))
        if due and not hidden and not self.quick and not self.stopped and self.failed():
            for case in (
                case for function in self.functions if function.is_picture for case in function.cases
            ):
                self.pictures += [] if case.hidden else self.run_case(case).trial.pictures
            self.stopped = None  # a picture earns nothing, so it costs nothing

    def run_if_quick(self) -> bool:
        """Run the visible checks, unless they take far longer than the reference. Then nothing is kept."""
        cases = [case for check in self.functions if not check.hidden for case in check.cases]
        brief = min(self.seconds, _BRIEF_SECONDS + _BRIEF_FACTOR * self.suite.reference_seconds(cases))
        self.allowance.seconds = brief
        self.run(hidden=False)
        if brief < self.seconds and self.stopped and self.stopped.fault == "timeout":
            self.outcomes, self.pictures, self.stopped = {}, [], None
            self.__post_init__()
            return False
        self.allowance.seconds += self.seconds - brief
        return True

    def run_case(self, case: Case) -> Outcome:
        def ask(request: Request) -> Reply:
            if self.stopped:
                return self.stopped
            picture = self.task.plot and not (case.hidden or self.quick or self.pictures)
            seconds = self.allowance.seconds
            call = Call(request, call_seed(case.seed, request), seconds, "", self.stand_ins, picture)
            reply = self.caller(call, self.allowance) if seconds > 0.001 else Reply(fault="timeout")
            self.bytes_left -= len(reply.value)
            if reply.value and self.bytes_left < 0:
                reply = Reply(fault="unsendable", message="your answers together are over the size limit")
            if picture and reply.png.startswith(_PNG):
                self.pictures.append(Image("Your figure", reply.png))
            reply.png = b""
            if reply.fault not in ("", "raised", "unsendable"):
                self.stopped = reply
            return reply

        return self.suite.run(case, ask)

    def passed(self, check: CheckFunction) -> bool:
        outcomes = self.outcomes.get(check, [])
        return len(outcomes) == len(check.cases) and not any(outcome.error for outcome in outcomes)

    def is_perfect(self) -> bool:
        return all(map(self.passed, self.checks))

    def passes_visible(self) -> bool:
        return all(self.passed(check) for check in self.checks if not check.hidden)

    def failed(self) -> list[Outcome]:
        return [outcome for outcomes in self.outcomes.values() for outcome in outcomes if outcome.error]

    def steps(self) -> list[tuple[Outcome, Step]]:
        """Return each call that the student's code was asked to answer."""
        return [
            (outcome, step)
            for outcomes in self.outcomes.values()
            for outcome in outcomes
            for step in outcome.trial.steps
            if step.request.mode != "reference"
        ]

    def scripted_steps(self) -> list[tuple[Outcome, Step, Answer]]:
        """Return the calls that the reference was asked too, each with the reference's answer."""
        return [
            (outcome, step, right)
            for outcome, step in self.steps()
            if (right := self.suite.scripts[outcome.case].answer_to(step.request))
        ]

    def is_exact(self) -> bool:
        """Tell whether the answers are right, and not rounded either."""
        return self.is_perfect() and not any(
            step.answer.differs_from(step.expected, step.request.tolerance or (1e-9, 1e-9))
            for _, step in self.steps()
            if step.expected
        )

    def stop_reason(self) -> str:
        return failures.stop_reason(self.stopped, self.task) if self.stopped else ""
