"""Evaluate: runs the checks on each answer as it stands, and picks one where several files have one."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from graphlib import TopologicalSorter

from grader.checking.task_run import TaskRun
from grader.grading.extract import Candidate, Extraction
from grader.grading.points import points
from grader.grading.topic import Topic
from grader.model.kinds import kind

_LEAST_SECONDS = 2.0


@dataclass(eq=False)
class Attempt:
    """A student's answer to one task, and the runs of its checks."""

    candidate: Candidate
    run: TaskRun  # on the student's own code; every detail that they are shown comes from this one
    ran_again: bool = False  # and did better, so in the file as it stands the answer is not right
    followed: TaskRun | None = None  # with the reference in place of the tasks in `stand_ins`
    stand_ins: list[str] = field(default_factory=list)
    followed_at_end: bool = False  # that run read the answer at the end of the file
    is_typed: bool = False  # it had to be computed, and does not hold on other data


Attempts = dict[str, Attempt]  # by task


def called(topic: Topic, candidate: Candidate) -> list[str]:
    """Return the prerequisites that this answer, or a check of it, really uses."""
    task = candidate.task.name
    used = {*candidate.extracted.calls, *topic.checked_with(task)}
    return [name for name in topic.prerequisites(task) if name in used]


def failing(topic: Topic, candidate: Candidate, attempts: Attempts) -> list[str]:
    """Return the prerequisites that it uses and that have not passed their checks so far."""
    return [n for n in called(topic, candidate) if n not in attempts or not attempts[n].run.passes_so_far()]


def run_visible(
    topic: Topic,
    candidates: list[Candidate],
    confirmed: Attempts,
    *,
    quick: bool,
    time_scale: float,
    draws: bool,
) -> Attempts:
    """Run the visible checks on every candidate, and return the best attempt at each task.

    An answer that is among the `confirmed` ones has full marks already, and is not run again.
    """
    needs = {task.name: [*task.uses, *topic.above(task.name)] for task in topic.spec.tasks}
    order = list(TopologicalSorter(needs).static_order())
    files: dict[str, Attempts] = {candidate.file: {} for candidate in candidates}
    for candidate in sorted(candidates, key=lambda candidate: order.index(candidate.task.name)):
        task, attempts = candidate.task, files[candidate.file]
        if topic.fault(task.name):
            continue
        if task.name in confirmed and confirmed[task.name].candidate.file == candidate.file:
            attempts[task.name] = Attempt(candidate, confirmed[task.name].run)
            continue
        seconds = task.seconds * time_scale
        if not quick and set(failing(topic, candidate, attempts)) & set(topic.spec.prerequisites(task.name)):
            # A wrong prerequisite can keep a right loop from ending. The audit leaves this much room.
            seconds = min(seconds, max(seconds / 5, _LEAST_SECONDS))
        run = TaskRun(topic.suite, task, candidate.program.call, seconds, quick, draws)
        attempts[task.name] = attempt = Attempt(candidate, run)
        if _can_run(topic, attempt, attempts):
            run.run(hidden=False)
    best = _best(list(files.values()))
    return {name: best[name] for name in order if name in best}


def run_hidden(topic: Topic, attempts: Attempts) -> Iterator[str]:
    """Run the hidden checks, and yield each task when done. No visible case may follow in these runners."""
    for name, attempt in attempts.items():
        if topic.settings.hidden and attempt.run.cases and _can_run(topic, attempt, attempts):
            if not attempt.run.is_perfect():
                attempt.run.run(hidden=True)
            yield name


def full_marks(topic: Topic, extraction: Extraction, time_scale: float) -> Attempts:
    """Return the attempts that are perfect. The others are given up at their first failure."""
    tried = run_visible(topic, extraction.candidates, {}, quick=True, time_scale=time_scale / 5, draws=True)
    passing = {name: attempt for name, attempt in tried.items() if attempt.run.passes_so_far()}
    list(run_hidden(topic, passing))
    return {name: attempt for name, attempt in passing.items() if attempt.run.is_perfect()}


def _can_run(topic: Topic, attempt: Attempt, attempts: Attempts) -> bool:
    """A task that calls an endless function is left to follow-through, or it would pay the limit again."""
    used = (attempts[name].run for name in called(topic, attempt.candidate) if name in attempts)
    is_endless = any(run.stopped_by == "timeout" for run in used) and not attempt.run.quick
    extracted = attempt.candidate.extracted
    is_computed = kind(attempt.candidate.task).has_place(attempt.candidate.task)
    return extracted.state == "ready" and not extracted.broken_rule and (is_computed or not is_endless)


def _best(files: list[Attempts]) -> Attempts:
    """Each task comes from the file that does best on it; of equals, from the one that does best in all."""
    rivals: dict[str, list[Attempt]] = defaultdict(list)
    if len(files) > 1:
        files.sort(key=lambda attempts: -sum(points(attempt.run) for attempt in attempts.values()))
    for attempts in files:
        for name, attempt in attempts.items():
            if not attempt.candidate.is_stray or any(map(attempt.run.passed, attempt.run.cases)):
                rivals[name].append(attempt)
    return {name: max(own, key=_merit) if own[1:] else own[0] for name, own in rivals.items()}


def _merit(attempt: Attempt) -> tuple[float, bool, bool, bool]:
    run, own = attempt.run, attempt.candidate
    return points(run), run.passes_so_far(), not own.is_stray, own.extracted.state == "ready"
