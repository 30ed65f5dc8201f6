"""Runs the tasks that lost points again, in fresh runners, and keeps whichever run does better.

First the student's own code gets another chance: as it stood at the task's own cells, or with a prerequisite
that they answered in another file. Then comes follow-through: the reference stands in for each wrong
prerequisite, so that one mistake costs once.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing
from typing import NamedTuple

from grader.checking.task_run import TaskRun
from grader.execution.programs import Program, StudentProgram
from grader.grading.evaluate import Attempt, Attempts, called
from grader.grading.points import points
from grader.grading.stand_in import StandIn
from grader.grading.topic import Topic


class Rerun(NamedTuple):
    """How to load a file again. Tasks with equal reruns share a runner."""

    program: StudentProgram
    until: str  # stop after this task's own cells; "" runs the whole file
    stand_ins: tuple[str, ...]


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
        return [rerun for rerun in _reruns(attempt, elsewhere(attempt)) if rerun.until or rerun.stand_ins]

    for rerun, group in _groups(attempts, reruns):
        with ExitStack() as stack:
            runs = _run(topic, group, load(rerun, stack), time_scale * (2 if rerun.stand_ins else 1), True)
        for attempt, run in zip(group, runs, strict=True):
            if _is_better(run, attempt.run):
                attempt.run, attempt.ran_again = run, True


def follow_through(topic: Topic, attempts: Attempts, wanted: list[str], time_scale: float) -> None:
    def is_sound(name: str, file: str) -> bool:
        other = attempts.get(name)
        return bool(other and other.candidate.file == file and not other.ran_again and other.run.is_exact())

    def reruns(attempt: Attempt) -> list[Rerun]:
        own = attempt.candidate
        suspects = tuple(name for name in called(topic, own) if not is_sound(name, own.file))
        return _reruns(attempt, suspects) if suspects and own.task.name in wanted else []

    for rerun, group in _groups(attempts, reruns):
        program, stand_in = loaded(topic, rerun, dict.fromkeys(rerun.stand_ins, topic.stand_in), time_scale)
        with closing(program):
            # Each call out of the runner costs the student time that their own function would not.
            runs = _run(topic, group, program, 2 * time_scale, False)
        if stand_in.left_objects:
            topic.stand_in.close()
        for attempt, run in zip(group, runs, strict=True):
            if _is_better(run, attempt.followed or attempt.run):
                attempt.followed, attempt.stand_ins = run, list(rerun.stand_ins)


def _reruns(attempt: Attempt, stand_ins: tuple[str, ...]) -> list[Rerun]:
    own = attempt.candidate
    if not isinstance(own.program, StudentProgram):
        return []  # code that is alive in a notebook cannot be loaded again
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
        rerun.until, [topic.spec.task(name).bare() for name in answering], stand_in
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
