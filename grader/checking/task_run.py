"""One task's checks, run on one student's code within the task's time. It is made of `CaseRun`s."""

from collections.abc import Callable
from dataclasses import dataclass, field

from grader.checking.case_run import Answer, CallRun, CaseRun
from grader.checking.cases import Case, CheckFunction
from grader.checking.oracle import call_seed
from grader.checking.suite import Suite
from grader.execution.launch.session import Allowance
from grader.execution.protocol import Call, Reply, Request
from grader.model import limits
from grader.model.pictures import Image, Picture
from grader.model.topic import TaskSpec

_PNG = b"\x89PNG\r\n\x1a\n"
_KEPT_BYTES = 4 * limits.REPLY_BYTES  # of one task's replies, beyond twice the reference's


@dataclass
class TaskRun:
    suite: Suite
    task: TaskSpec
    ask: Callable[[Call, Allowance], Reply]
    seconds: float
    quick: bool = False  # stop at the first failing case
    draws: bool = True  # someone will see its pictures
    cases: dict[CheckFunction, list[CaseRun]] = field(default_factory=dict)
    pictures: list[Picture] = field(default_factory=list)
    stopped: Reply | None = None  # a fault that would recur on every case, so that it is paid for once

    def __post_init__(self) -> None:
        self.allowance = Allowance(self.seconds, limits.IDLE_SECONDS)
        self.checks = self.suite.checks_of(self.task.name)
        scripts = (self.suite.scripts[case] for check in self.checks for case in check.cases)
        self.bytes_left = _KEPT_BYTES + 2 * sum(script.size for script in scripts)

    def run(self, *, hidden: bool) -> None:
        """Run the visible checks, or the hidden ones."""
        for check in (check for check in self.checks if check.hidden == hidden):
            runs = self.cases[check] = []
            for case in check.cases:
                if self.stopped or self.quick and self.failed():
                    break
                runs.append(self._run_case(case))
        if self.draws and not hidden and not self.stopped and self.failed():
            for function in self.suite.functions(self.task.name):
                for case in function.cases if function.is_picture and not function.hidden else ():
                    self.pictures += self._run_case(case).pictures
            self.stopped = None  # a picture earns nothing, so it costs nothing

    def _run_case(self, case: Case) -> CaseRun:
        def ask(request: Request) -> Reply:
            if self.stopped:
                return self.stopped
            picture = self.task.plot and self.draws and not (case.hidden or self.pictures)
            seconds = self.allowance.seconds
            call = Call(request, call_seed(case.seed, request), seconds, picture=picture)
            reply = self.ask(call, self.allowance) if seconds > 0.001 else Reply(fault="timeout")
            self.bytes_left -= (size := reply.size)
            if size and self.bytes_left < 0:
                reply = Reply(fault="unsendable", message="your answers together are over the size limit")
            if picture and reply.png.startswith(_PNG):
                self.pictures.append(Image("Your figure", reply.png))
            reply.png = b""
            if reply.fault not in ("", "raised", "unsendable"):
                self.stopped = reply
            return reply

        return self.suite.run(case, ask)

    @property
    def stopped_by(self) -> str:
        return self.stopped.fault if self.stopped else ""

    def passed(self, check: CheckFunction) -> bool:
        runs = self.cases.get(check, [])
        return len(runs) == len(check.cases) and not any(run.error for run in runs)

    def passes_so_far(self) -> bool:
        return bool(self.cases) and all(map(self.passed, self.cases))

    def is_perfect(self) -> bool:
        return all(map(self.passed, self.checks))

    def is_exact(self) -> bool:
        """Tell whether the answers are right, and not rounded either."""
        return self.is_perfect() and not any(
            call.answer.differs_from(call.expected, call.request.tolerance or (1e-9, 1e-9))
            for call in self.calls()
            if call.expected
        )

    def case_runs(self) -> list[CaseRun]:
        return [run for runs in self.cases.values() for run in runs]

    def failed(self) -> list[CaseRun]:
        return [run for run in self.case_runs() if run.error]

    def calls(self) -> list[CallRun]:
        return [call for run in self.case_runs() for call in run.own_calls]

    def scripted_calls(self) -> list[tuple[Case, CallRun, Answer]]:
        """Return the calls that the reference was asked too, each with the reference's answer."""
        return [
            (run.case, call, right)
            for run in self.case_runs()
            for call in run.own_calls
            if (right := self.suite.scripts[run.case].answer_to(call.request))
        ]
