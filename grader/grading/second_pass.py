"""Runs the tasks that lost points again, in fresh runners, and keeps whichever run does better.

First the student's own code gets another chance: as it stood at the task's own cells, or with a prerequisite
that they answered in another file. Then comes follow-through: the reference stands in for each wrong
prerequisite, so that one mistake costs once.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing
from functools import cache
from typing import NamedTuple

from grader.checking.task_run import TaskRun
from grader.execution.programs import Program, StudentProgram
from grader.grading.evaluate import Attempt, Attempts, called
from grader.grading.extract import Candidate
from grader.grading.points import points
from grader.grading.stand_in import StandIn
from grader.grading.topic import Topic
from grader.model.kinds import kind


class Rerun(NamedTuple):
    """How to load a file again. Tasks with equal reruns share a runner."""

    program: StudentProgram
    until: str  # stop after this task's own cells; "" runs the whole file
    stand_ins: tuple[str, ...]
    at_end: bool = False  # read the answers that have a place at the end of the file instead


def retry_own_code(topic: Topic, attempts: Attempts, time_scale: float) -> None:
    def elsewhere(attempt: Attempt) -> tuple[str, ...]:
        own, beside = attempt.candidate, topic.checked_with(attempt.candidate.task.name)
        used = {name: attempts[name].candidate for name in called(topic, own) if name in attempts}
        return tuple(
            name
            for name, other in used.items()
            if other.file != own.file or name in beside and other.program is not own.program
        )

    def load(rerun: Rerun, stack: ExitStack, above: tuple[str, ...] = ()) -> StudentProgram:
        """Each stand-in gets a runner of its own, and may need stand-ins in turn."""
        others = {
            name: load(other, stack, (*above, name))
            for name in rerun.stand_ins
            if name not in above
            for other in _reruns(attempts[name], elsewhere(attempts[name]))[:1]
        }
        return stack.enter_context(closing(loaded(topic, rerun, others, time_scale)[0]))

    def reruns(attempt: Attempt) -> list[Rerun]:
        found = _reruns(attempt, elsewhere(attempt))
        return [rerun for rerun in found if rerun.until or rerun.stand_ins or rerun.at_end]

    for rerun, group in _groups(attempts, reruns):
        with ExitStack() as stack:
            runs = _run(topic, group, load(rerun, stack), time_scale * (2 if rerun.stand_ins else 1), True)
        for attempt, run in zip(group, runs, strict=True):
            if _is_better(run, attempt.run):
                attempt.run, attempt.ran_again = run, True


def follow_through(topic: Topic, attempts: Attempts, wanted: list[str], time_scale: float) -> None:
    @cache
    def is_sound(name: str, file: str) -> bool:
        other = attempts.get(name)
        return bool(other and other.candidate.file == file and not other.ran_again and other.run.is_exact())

    @cache
    def unsound(own: Candidate) -> list[str]:
        return [name for name in called(topic, own) if not is_sound(name, own.file)]

    def suspects(attempt: Attempt) -> list[str]:
        return [name for name in unsound(attempt.candidate) if name not in cleared]

    def reruns(attempt: Attempt) -> list[Rerun]:
        stand_ins = tuple(name for name in suspects(attempt) if name not in in_doubt)
        found = _reruns(attempt, stand_ins) if stand_ins and attempt.candidate.task.name in wanted else []
        new = [rerun for rerun in found if (rerun, attempt) not in tried]
        tried.update((rerun, attempt) for rerun in new)
        return new

    # A value may be wrong only because of one above it. The reference does not stand in for it until that is
    # settled, so a chain of values with one mistake needs one more load, and not one for each value.
    cleared: set[str] = set()
    tried: set[tuple[Rerun, Attempt]] = set()
    placed = (name for name, a in attempts.items() if kind(a.candidate.task).has_place(a.candidate.task))
    in_doubt = {name for name in placed if suspects(attempts[name]) and name in wanted}
    in_doubt -= {name for name in in_doubt if attempts[name].run.is_perfect()}
    while True:
        _follow(topic, _groups(attempts, reruns), time_scale)
        settled = {name for name in in_doubt if in_doubt.isdisjoint(suspects(attempts[name]))}
        if not in_doubt:
            return
        cleared.update(name for name in settled if _is_cleared(attempts[name]))
        in_doubt -= settled or in_doubt


def _is_cleared(attempt: Attempt) -> bool:
    """Tell whether it is right, at its own place, once the reference stands in above it."""
    if attempt.candidate.task.file:
        return False  # code that reads the file does not show what the file was made from
    return bool(attempt.followed and attempt.followed.is_exact() and not attempt.followed_at_end)


def _follow(topic: Topic, groups: Iterator[tuple[Rerun, list[Attempt]]], time_scale: float) -> None:
    for rerun, group in groups:
        program, stand_in = loaded(topic, rerun, dict.fromkeys(rerun.stand_ins, topic.stand_in), time_scale)
        program.order.draws = False
        with closing(program):
            # Each call out of the runner costs the student time that their own function would not.
            runs = _run(topic, group, program, 2 * time_scale, False)
        if stand_in.left_objects:
            topic.stand_in.close()
        for attempt, run in zip(group, runs, strict=True):
            if _is_better(run, attempt.followed or attempt.run):
                attempt.followed, attempt.stand_ins = run, list(rerun.stand_ins)
                attempt.followed_at_end = rerun.at_end


def _reruns(attempt: Attempt, stand_ins: tuple[str, ...]) -> list[Rerun]:
    own = attempt.candidate
    if not isinstance(own.program, StudentProgram):
        return []  # code that is alive in a notebook cannot be loaded again
    if own.extracted.broken_rule:
        return []
    if kind(own.task).has_place(own.task):
        return [Rerun(own.program, "", stand_ins, late) for late in {False, own.extracted.changed_below}]
    ends = [own.task.name, ""] if own.extracted.changed_below else [""]
    return [Rerun(own.program, until, stand_ins) for until in ends]


def _groups(
    attempts: Attempts, reruns: Callable[[Attempt], list[Rerun]]
) -> Iterator[tuple[Rerun, list[Attempt]]]:
    """Yield each rerun with those of its tasks that still have points to win when its turn comes."""

    def is_open(attempt: Attempt) -> bool:
        return not (attempt.followed or attempt.run).is_perfect()

    groups = defaultdict(list)
    for attempt in filter(is_open, attempts.values()):
        for rerun in reruns(attempt):
            groups[rerun].append(attempt)
    for rerun, group in groups.items():
        if still_open := list(filter(is_open, group)):
            yield rerun, still_open


def loaded(
    topic: Topic, rerun: Rerun, answering: Mapping[str, Program], time_scale: float
) -> tuple[StudentProgram, StandIn]:
    seconds = 2 * (
        time_scale * sum(task.seconds for task in rerun.program.order.tasks) + topic.top_level_seconds
    )
    stand_in = StandIn(topic.spec, answering, seconds)
    return rerun.program.again(
        rerun.until, [topic.spec.task(name).bare() for name in answering], stand_in, rerun.at_end
    ), stand_in


def _run(topic: Topic, group: list[Attempt], program: Program, scale: float, draws: bool) -> list[TaskRun]:
    tasks = [attempt.candidate.task for attempt in group]
    runs = [TaskRun(topic.suite, task, program.call, task.seconds * scale, draws=draws) for task in tasks]
    for hidden in (False, True):
        for run in runs:
            run.run(hidden=hidden)
    return runs


def _is_better(new: TaskRun, old: TaskRun) -> bool:
    """With equal points, the run that breaks less often says more about the task's own mistake."""
    if (gain := points(new) - points(old)) or not old.cases:
        return gain >= 0
    new_faults, old_faults = (sum(bool(call.answer.reply.fault) for call in r.calls()) for r in (new, old))
    return new_faults <= old_faults
