"""Runs a wrong answer on further inputs, as it stands or after one small edit. Nothing here earns a point."""

from grader.checking.case_run import CallRun
from grader.checking.oracle import call_seed
from grader.checking.task_run import TaskRun
from grader.execution.launch.session import Allowance
from grader.execution.protocol import Call, Reply, Request, Slip
from grader.grading.explain.probes import Probe, judged
from grader.grading.extract import Answering
from grader.model import limits
from grader.model.slips import SLIPS

MANY_LINES = 1_000_000
_MOST_EDITS = 200
_LEAST_EDITS = 25
_CALLS_FOR_EDITS = 2**17  # of Python functions, in all
_EDIT_SECONDS = 1.0  # only for code that escapes the count of lines
_MOST_STOPS = 2


class Trial:
    def __init__(self, program: Answering, run: TaskRun) -> None:
        self.program, self.run = program, run
        self.slip: Slip | None = None  # of the edit that was tried last
        self.stops = 0  # calls that used up their time or memory

    def call(self, probe: Probe, most_lines: int, edit: int = 0) -> CallRun:
        request = probe.input.request
        seconds = (
            min(_EDIT_SECONDS, self.run.seconds) if edit and most_lines < MANY_LINES else self.run.seconds
        )
        reply = self._ask(Call(request, probe.seed, seconds, most_lines=most_lines, edit=edit))
        return judged(request, reply, probe.expected)

    def passes(self, edit: int, *, hidden: bool, most_lines: int = 0) -> bool:
        """Run the visible or the hidden cases, those that failed first."""
        failed = [run.case for run in self.run.failed()]
        cases = [case for check in self.run.checks if check.hidden == hidden for case in check.cases]
        seconds = self.run.seconds
        for case in sorted(cases, key=lambda case: case not in failed):

            def ask(request: Request, seed: int = case.seed) -> Reply:
                own = edit if request.task == self.run.task.name else 0
                return self._ask(
                    Call(request, call_seed(seed, request), seconds, most_lines=most_lines, edit=own)
                )

            if self.run.suite.run(case, ask).error:
                return False
        return True

    def repair(self, tried: dict[Probe, CallRun], calls: int) -> tuple[int, Slip] | None:
        """Find the first edit that passes every probe and every visible case. One run takes `calls`."""
        probes = sorted(tried, key=lambda probe: not tried[probe].is_wrong)
        # Without probes to sift them, every edit meets the checks, which are larger and slower.
        most, case_lines = (_MOST_EDITS, MANY_LINES) if probes else (_MOST_EDITS // 3, MANY_LINES // 10)
        for edit in range(1, 1 + min(most, max(_LEAST_EDITS, _CALLS_FOR_EDITS // calls))):
            self.slip = None
            for probe in probes:
                reply = tried[probe].answer.reply
                if self.call(probe, 2000 + 10 * reply.lines * (reply.fault != "timeout"), edit).is_wrong:
                    probes.insert(0, probes.pop(probes.index(probe)))  # it may well refute the next edit too
                    break
            else:
                if (
                    self.passes(edit, hidden=False, most_lines=case_lines)
                    and self.slip
                    and self.slip.kind in SLIPS
                ):
                    return edit, self.slip
            if not self.slip or self.stops > _MOST_STOPS:
                break
        return None

    def _ask(self, call: Call) -> Reply:
        if self.stops > _MOST_STOPS:
            return Reply(fault="crashed")
        reply = self.program.call(
            call, Allowance(call.seconds, _EDIT_SECONDS if call.edit else limits.IDLE_SECONDS)
        )
        is_counted = reply.fault == "timeout" and reply.lines and reply.seconds < call.seconds
        self.stops += reply.fault not in ("", "raised", "unsendable", "forbidden") and not is_counted
        self.slip = reply.slip or self.slip
        return reply
