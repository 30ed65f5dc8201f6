"""A topic's checks, rehearsed once on the reference and then run on any number of students."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import pytest

from grader.checking.case_run import Answer, CallRun, CaseFailed, CaseRun, StudentRaised
from grader.checking.cases import Case, CheckFunction
from grader.checking.oracle import Oracle
from grader.checking.plugin import Checks
from grader.checking.reading import needs_originals
from grader.course.layout import Course
from grader.execution.protocol import Reply, Request
from grader.model.errors import CourseError
from grader.model.topic import TaskSpec, TopicSpec

_MOST_CALLS = 2500  # in the check of a question; each one is a message to another process
_SKIPS = (pytest.skip.Exception, pytest.xfail.Exception)


@dataclass
class Script:
    """What a case asked of the reference, and what it answered."""

    calls: list[CallRun]
    requests: list[Request]
    replayable: bool
    plain: bool
    mistakes: dict[str, list[CallRun]] = field(default_factory=dict)  # how each wrong solution answers

    @cached_property
    def size(self) -> int:
        return sum(call.answer.reply.size for call in self.calls)

    def answer_to(self, request: Request) -> Answer | None:
        """Return the reference's answer, if it was asked just this."""
        asked = self.requests[request.slot : request.slot + 1] == [request]
        return self.calls[request.slot].answer if asked else None


def wrong_solutions(task: TaskSpec) -> dict[str, str]:
    """Return each wrong solution's name, as an oracle knows it, with the id of its mistake."""
    return {f"{task.name}:{m.id}/{form}": m.id for m in task.mistakes for form in range(m.forms)}


class Suite:
    def __init__(self, course: Course, topic: TopicSpec, oracle: Oracle, seed: str | None) -> None:
        self.topic, self.oracle = topic, oracle
        # A check with fixed numbers, such as the count of rows, says nothing about the secret data.
        self.skips_failing = course.is_on_other_data
        self.checks = Checks(course, topic, oracle, seed)
        self.scripts: dict[Case, Script] = {}
        self.rehearsed: dict[str, list[CheckFunction] | CourseError] = {}

    def functions(self, task: str) -> list[CheckFunction]:
        """Return a task's checks, or raise CourseError if any of them fails on the reference."""
        if task not in self.rehearsed:
            try:
                own = [function for function in self.checks.functions if function.task == task]
                for function in own:
                    function.cases = [case for case in function.cases if self.rehearse(case)]
                self.rehearsed[task] = [function for function in own if function.cases]
            except CourseError as error:
                self.rehearsed[task] = error
        found = self.rehearsed[task]
        if isinstance(found, CourseError):
            raise CourseError(str(found))
        return found

    def checks_of(self, task: str) -> list[CheckFunction]:
        """Return those that earn points."""
        return [function for function in self.functions(task) if not function.is_picture]

    def rehearse(self, case: Case) -> bool:
        """Run a case on the reference. Return False if it asks to be skipped."""
        is_question = bool(self.checks.question_of(case.item))
        plain = is_question or self.oracle.is_plain(case.id)
        if not self.oracle.knows(case.id):
            self.scripts[case] = Script([], [], replayable=False, plain=bool(plain))
            return True
        tasks = tuple(task.name for task in self.topic.tasks)
        run = self._rehearsal(case, needs_originals(case.item.function, tasks) if plain is None else plain)
        if run.error and plain is None and not run.plain and not isinstance(run.error, _SKIPS):
            run = self._rehearsal(case, True)
        error = run.error
        if isinstance(error, _SKIPS) or error and self.skips_failing:
            return False
        if isinstance(error, CaseFailed | StudentRaised | AssertionError):
            fault = CourseError(f"{case.item.name} fails on the reference{_cause(run)}")
            error = fault.with_traceback(error.__traceback__)
        if error:
            raise CourseError(self.checks.located(error, *self.checks.origin(case)))
        requests = [call.request for call in run.calls]
        is_picture = case.item.get_closest_marker("picture")
        if not (is_picture or is_question) and all(request.mode == "reference" for request in requests):
            raise CourseError(f"{self.checks.place(case)}: {case.item.name} never calls its task.")
        # A replay would not notice that a method is missing, unless it is called.
        uncalled = run.methods - {(request.target, request.member) for request in requests}
        self.scripts[case] = Script(run.calls, requests, not (is_picture or uncalled), run.plain)
        return True

    def _rehearsal(self, case: Case, plain: bool) -> CaseRun:
        most = _MOST_CALLS if self.checks.question_of(case.item) else math.inf

        def reference(asked: list[Request]) -> Answer:
            if len(asked) > most:
                raise CaseFailed(f"It makes over {most} calls. Make them with grader.inside(...).")
            return Answer(self.oracle.reply("", case.id, case.seed, asked))

        run = CaseRun(case, None, reference, plain)
        run.error = self.checks.run(run)
        return run

    def run(self, case: Case, student: Callable[[Request], Reply]) -> CaseRun:
        script = self.scripts[case]

        def reference(requests: list[Request]) -> Answer:
            if requests == script.requests[: len(requests)]:
                return script.calls[len(requests) - 1].answer
            return Answer(self.oracle.reply("", case.id, case.seed, requests))

        run = CaseRun(case, student, reference, script.plain, script.calls or None)
        try:
            # The check passed on the reference's answers, so pytest is needed only for others.
            if not (script.replayable and run.replay(script.calls)):
                error = self.checks.run(run)
                run.error = None if not script.requests and isinstance(error, _SKIPS) else error
        except CaseFailed as failed:
            run.error = failed.with_traceback(None)
        return run

    def wrong_calls(self, case: Case, solution: str) -> list[CallRun]:
        """Return how a wrong solution answers the requests that the reference was asked."""
        script = self.scripts[case]
        if solution not in script.mistakes:
            calls = []
            for count, right in enumerate(script.calls, 1):
                answer = Answer(self.oracle.reply(solution, case.id, case.seed, script.requests[:count]))
                differs = not answer.reply.fault and answer.differs_from(
                    right.answer, right.request.tolerance
                )
                calls.append(CallRun(right.request, answer, right.answer, differs))
            script.mistakes[solution] = calls
        return script.mistakes[solution]


def _cause(rehearsal: CaseRun) -> str:
    """Finish the sentence that says that a check fails on the reference."""
    last = rehearsal.calls[-1].answer.reply if rehearsal.calls else Reply()
    if last.fault and not isinstance(rehearsal.error, AssertionError):
        where = f" at {last.trace[-1].place}" if last.trace else ""
        return f"{where}. {last.message or f'It went past its limit: {last.fault}.'}"
    return f". {'It changes its argument.' if last.changed else rehearsal.complaint()}"
