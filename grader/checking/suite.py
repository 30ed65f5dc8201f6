"""A topic's checks, rehearsed once on the reference and then run on any number of students."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import pytest

from grader.checking.case_run import Answer, CaseFailed, Step, StudentRaised, Trial
from grader.checking.oracle import Oracle
from grader.checking.plugin import Case, CheckFunction, Checks
from grader.course.layout import Course
from grader.execution.protocol import Reply, Request
from grader.feedback import failures
from grader.model.errors import CourseError
from grader.model.topic import TaskSpec, TopicSpec

_SKIPS = (pytest.skip.Exception, pytest.xfail.Exception)


@dataclass
class Script:
    """What a case asked of the reference, and what it answered."""

    steps: list[Step]
    requests: list[Request]
    replayable: bool
    mistakes: dict[str, list[Answer]] = field(default_factory=dict)

    def answer_to(self, request: Request) -> Answer | None:
        """Return the reference's answer, if it was asked just this."""
        asked = self.requests[request.slot : request.slot + 1] == [request]
        return self.steps[request.slot].answer if asked else None


@dataclass
class Outcome:
    case: Case
    trial: Trial
    error: BaseException | None


def wrong_solutions(task: TaskSpec) -> dict[str, str]:
    """Return each wrong solution's name, as an oracle knows it, with the id of its mistake."""
    return {f"{task.name}:{m.id}/{form}": m.id for m in task.mistakes for form in range(m.forms)}


class Suite:
    def __init__(self, course: Course, topic: TopicSpec, oracle: Oracle, seed: str | None) -> None:
        self.topic, self.oracle = topic, oracle
        self.checks = Checks(course, topic, seed)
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

    def rehearse(self, case: Case) -> bool:
        """Run a case on the reference. Return False if it asks to be skipped."""
        if not self.oracle.knows(case.id):
            self.scripts[case] = Script([], [], replayable=False)
            return True
        trial = Trial(None, lambda requests: Answer(self.oracle.reply("", case.id, case.seed, requests)))
        error = self.checks.run(case, trial)
        if isinstance(error, _SKIPS):
            return False
        if isinstance(error, CaseFailed | StudentRaised | AssertionError):
            failure = failures.describe(Outcome(case, trial, error), self.topic)
            where = f" at {failure.trace[-1].place}" if failure.trace else ""
            fault = CourseError(f"{case.item.name} fails on the reference{where}. {failure.summary}")
            error = fault.with_traceback(error.__traceback__)
        if error:
            line = case.item.function.__code__.co_firstlineno
            raise CourseError(self.checks.located(error, case.item.path, line))
        requests = [step.request for step in trial.steps]
        is_picture = case.item.get_closest_marker("picture")
        if not is_picture and all(request.mode == "reference" for request in requests):
            raise CourseError(f"{self.checks.place(case)}: {case.item.name} never calls its task.")
        self.scripts[case] = Script(trial.steps, requests, replayable=not is_picture)
        return True

    def reference_seconds(self, cases: Iterable[Case]) -> float:
        return sum(step.answer.reply.seconds for case in cases for step in self.scripts[case].steps)

    def run(self, case: Case, subject: Callable[[Request], Reply]) -> Outcome:
        script = self.scripts[case]

        def reference(requests: list[Request]) -> Answer:
            if requests == script.requests[: len(requests)]:
                return script.steps[len(requests) - 1].answer
            return Answer(self.oracle.reply("", case.id, case.seed, requests))

        trial = Trial(subject, reference)
        try:
            # The check passed on the reference's answers, so pytest is needed only for others.
            if script.replayable and trial.follows(script.steps):
                return Outcome(case, trial, None)
        except CaseFailed as failed:
            return Outcome(case, trial, failed.with_traceback(None))
        error = self.checks.run(case, trial)
        skipped = not script.requests and isinstance(error, _SKIPS)
        return Outcome(case, trial, None if skipped else error)

    def wrong_answers(self, case: Case, solution: str) -> list[Answer]:
        """Return how a wrong solution answers the requests that the reference was asked."""
        script = self.scripts[case]
        if solution not in script.mistakes:
            script.mistakes[solution] = [
                Answer(self.oracle.reply(solution, case.id, case.seed, script.requests[: count + 1]))
                for count in range(len(script.requests))
            ]
        return script.mistakes[solution]
