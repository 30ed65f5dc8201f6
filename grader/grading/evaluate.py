"""Marks one topic of one submission: runs the checks, and follows mistakes through."""

from collections.abc import Callable
from functools import partial
from graphlib import TopologicalSorter
from typing import TYPE_CHECKING

from grader.checking.task_run import Attempt
from grader.feedback.diagnose import behaviour, diagnose
from grader.grading import score as scoring
from grader.grading.extract import Finder, Work
from grader.grading.stand_in import StandIn
from grader.model.errors import CourseError
from grader.model.graded import Graded
from grader.model.results import TaskResult
from grader.model.topic import TaskSpec, TopicSpec

if TYPE_CHECKING:
    from grader.grading.judge import Judge

_LEAST_SECONDS = 2.0
_FAULTY = "A check of this task is faulty, so it was not graded. This is no fault of yours."


class Marking:
    def __init__(
        self, judge: "Judge", topic: TopicSpec, finder: Finder, graded: Graded, quick: bool, time_scale: float
    ) -> None:
        self.time_scale = time_scale
        self.judge, self.topic, self.finder, self.graded, self.quick = judge, topic, finder, graded, quick
        self.work: dict[str, Work] = {}
        self.faults: dict[str, str] = {}

    def run(self, wanted: list[str], on_task: Callable[[TaskResult], None] | None) -> list[TaskResult]:
        needed = set(wanted)
        if not self.quick:  # how a prerequisite fares decides the follow-through, so it is run as well
            needed.update(*map(self.topic.prerequisites, wanted))
        try:
            self.work = self.finder.find(self.topic, [t for t in self.topic.tasks if t.name in needed])
            order = TopologicalSorter({task.name: task.uses for task in self.topic.tasks}).static_order()
            found = [self.work[name] for name in order if name in self.work]
            ready = [work for work in found if work.definition.state == "ready"]
            # All visible cases come first: code that has seen a hidden input must not answer one.
            for work in ready:
                self.begin(work)
            for work in ready if self.judge.hidden else ():
                # A retry that earns full marks makes the rest of the first attempt needless.
                if work.attempt and not work.retried and not self.waits_on_stopped(work):
                    work.attempt.run(hidden=True)
                    if on_task and work.task.name in wanted:
                        on_task(self.result(work.task))
            if self.judge.hidden and not self.quick:
                self.follow_through([work for work in ready if work.task.name in wanted])
        finally:
            self.finder.close()
        results = [self.result(self.topic.task(name)) for name in wanted]
        if on_task:
            for result in results:
                on_task(result)
        return results

    def begin(self, work: Work) -> None:
        failing = [] if self.quick else self.failing(work)
        seconds = work.task.seconds * self.time_scale
        if failing:  # which can keep a right loop from ending. The audit leaves this much room.
            seconds = min(seconds, max(seconds / 5, _LEAST_SECONDS))
        try:
            suite = self.judge.suite(self.topic.name)
            work.attempt = first = Attempt(suite, work.task, work.program.call, seconds, quick=self.quick)
            if not first.checks:
                raise CourseError(f"{self.topic.name}.{work.task.name} has no checks.")
        except CourseError as error:
            work.attempt, self.faults[work.task.name] = None, str(error)
            return
        may_retry = bool(failing) and self.judge.hidden
        if not self.waits_on_stopped(work):
            if not may_retry:
                first.run(hidden=False)
            elif not first.run_if_quick():  # it gets its full time later, if the retry leaves points to win
                work.program.close()
        if may_retry and not first.passes_visible():
            # Retried now, the visible cases need no second runner.
            work.retried = self.retry(work, first, failing)
            work.retried.run(hidden=False)

    def called(self, work: Work) -> list[str]:
        return [name for name in self.topic.prerequisites(work.task.name) if name in work.definition.calls]

    def failing(self, work: Work) -> list[str]:
        """Return the prerequisites that it calls and that have not passed their checks so far."""
        return [name for name in self.called(work) if not self.passes(name)]

    def waits_on_stopped(self, work: Work) -> bool:
        """A task that calls an endless function waits for the stand-in, or it would pay the limit again."""
        attempts = (self.work[name].attempt for name in self.called(work) if name in self.work)
        endless = any(
            attempt and attempt.stopped and attempt.stopped.fault == "timeout" for attempt in attempts
        )
        return endless and not self.quick

    def suspects(self, work: Work) -> list[str]:
        """Return the prerequisites that it calls and that may be to blame: wrong, rounded or absent."""

        def is_sound(name: str) -> bool:
            other = self.work.get(name)
            return bool(
                other and other.program is work.program and other.attempt and other.attempt.is_exact()
            )

        return [name for name in self.called(work) if not is_sound(name)]

    def retry(self, work: Work, first: Attempt, suspects: list[str]) -> Attempt:
        """Return a new attempt, in which the reference stands in for the suspects."""
        allowed = {name: len(self.topic.task(name).parameters) for name in suspects}
        # Each call out of the runner costs the student time that their own function would not.
        seconds = 2 * work.task.seconds * self.time_scale
        stand_in = StandIn(self.judge.stand_in(self.topic.name), allowed, seconds)
        return Attempt(
            first.suite, work.task, partial(work.program.call, stand_in=stand_in), seconds, suspects
        )

    def follow_through(self, ready: list[Work]) -> None:
        """Judge failing tasks again with the reference in place of their suspects; keep the better mark."""
        retries = []
        for work in ready:
            first = work.attempt
            if first is None or first.is_perfect() or not (suspects := self.suspects(work)):
                continue
            second = work.retried
            if second is None or second.stand_ins != suspects:
                second = self.retry(work, first, suspects)
                passing = next((a for a in (first, work.retried) if a and a.passes_visible()), None)
                if passing:
                    second.outcomes = {
                        check: ran for check, ran in passing.outcomes.items() if not check.hidden
                    }
                    second.pictures = passing.pictures
                else:
                    work.program.close()  # it has seen hidden inputs
            retries.append((work, first, second))
        for hidden in (False, True):
            for _, _, second in retries:
                second.run(hidden=hidden)
        better = []
        for work, first, second in retries:
            if not second.is_perfect() and not self.waits_on_stopped(work):
                if not first.outcomes:
                    work.program.close()  # it has seen hidden inputs
                    first.run(hidden=False)
                first.run(hidden=True)
            before, after = scoring.points(first), scoring.points(second)
            work.followed = second.stand_ins if after > before else []
            # With equal marks, the second attempt shows the task's own mistake, if it could run.
            raised = [sum(bool(step.answer.reply.fault) for _, step in a.steps()) for a in (first, second)]
            if after > before or after == before and (raised[1] <= raised[0] or not first.outcomes):
                better.append((work, second))
        for work, second in better:
            work.attempt = second

    def result(self, task: TaskSpec) -> TaskResult:
        work = self.work.get(task.name)
        if work is None:
            absence = self.finder.absence(self.topic, task)
            return scoring.ungraded(self.topic, task, "missing", absence.reason, absence)
        if task.name in self.faults:
            fault = self.faults[task.name]
            self.graded.attention.append(fault)
            return scoring.ungraded(
                self.topic, task, "not_graded", _FAULTY if self.judge.hidden else f"{_FAULTY} {fault}"
            )
        attempt = work.attempt
        if attempt is None:
            self.graded.attention.append(f"{self.topic.name}: {work.definition.reason}")
            return scoring.ungraded(self.topic, task, "error", work.definition.reason, work.definition)
        blockers = [] if self.judge.hidden else self.failing(work)
        if not attempt.outcomes:
            result = scoring.ungraded(
                self.topic, task, "timeout", "It calls a function that does not finish.", work.definition
            )
            result.fix_first = blockers
            return result
        result, hidden = scoring.marked(attempt, work.definition)
        result.followed_through = work.followed
        self.graded.seconds[result.id] = attempt.seconds - attempt.allowance.seconds
        if hidden:
            self.graded.hidden[result.id] = hidden
        if result.status != "passed" and not self.quick:
            if attempt.stopped:
                self.graded.attention.append(f"{self.topic.name}: {attempt.stop_reason()}")
            result.fix_first = blockers
            if not blockers and not (attempt.stopped and attempt.stopped.fault == "forbidden"):
                result.mistake = diagnose(attempt)
            self.graded.behaviours[result.id] = behaviour(attempt)
        return result

    def passes(self, name: str) -> bool:
        """Tell whether a task has passed all of its checks that have run so far."""
        attempt = self.work[name].attempt if name in self.work else None
        return bool(attempt and attempt.outcomes and all(map(attempt.passed, attempt.outcomes)))
