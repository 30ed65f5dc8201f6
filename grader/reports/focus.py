"""What a student should look at first, and which failures are one and the same."""

from collections.abc import Hashable, Iterable

from msgspec import Struct

from grader.model.results import Check, Failure, Place, Result, Status, TaskResult, maximum_of, total

WRONG: tuple[Status, ...] = ("failed", "error", "timeout")


class Progress(Struct):
    """How far some tasks have come."""

    tasks: list[TaskResult]

    @property
    def passed(self) -> int:
        return sum(task.status == "passed" for task in self.tasks)

    @property
    def wrong(self) -> int:
        return sum(task.status in WRONG and not task.by_person for task in self.tasks)

    @property
    def unmarked(self) -> int:
        return sum(task.status == "unmarked" for task in self.tasks)

    @property
    def not_graded(self) -> int:
        return sum(task.status == "not_graded" for task in self.tasks)

    @property
    def started(self) -> bool:
        return any(task.status != "missing" for task in self.tasks)

    @property
    def score(self) -> float | None:
        return total(task.score for task in self.tasks)

    @property
    def max_score(self) -> float:
        return maximum_of(self.tasks)


def by_topic(result: Result) -> dict[str, Progress]:
    topics: dict[str, Progress] = {}
    for task in result.tasks:
        topics.setdefault(task.topic, Progress([])).tasks.append(task)
    return topics


def first_to_fix(result: Result) -> TaskResult | None:
    """Return a root cause if anything is wrong, else the next task to start, else None."""
    wrong = [task for task in result.tasks if task.status in WRONG and not task.by_person]
    missing = [task for task in result.tasks if task.status == "missing"]
    roots = [task for task in wrong if not task.fix_first]
    awaited = {f"{task.topic}.{name.rpartition('.')[2]}" for task in wrong for name in task.fix_first}
    begun = {name for name, topic in by_topic(result).items() if topic.started}
    ranked = [
        *roots,
        *(task for task in missing if task.id in awaited),
        *wrong,
        *(task for task in missing if task.topic in begun),
        *missing,
    ]
    return ranked[0] if ranked else None


def failing_check(checks: Iterable[Check]) -> Check | None:
    return next((check for check in checks if check.failure), None)


def further_example(task: TaskResult) -> Failure | None:
    """Return the task's small failing call, unless a check shows it already."""
    return None if any(check.failure == task.example for check in task.checks) else task.example


def place_to_look(task: TaskResult) -> Place | None:
    """Return the line of the slip, or the line that raised, or else the task's first line."""
    if task.suspect:
        return task.suspect.place
    check = failing_check(task.checks)
    if check and check.failure and check.failure.trace:
        return check.failure.trace[-1].place
    return task.code.place if task.code else None


def failure_cause(failure: Failure) -> Hashable:
    """Return a key that is equal for failures that would tell the student the same thing."""
    if failure.trace:
        return failure.summary, failure.trace[-1].place
    return failure.summary, *(shown and shown.text for shown in (failure.got, failure.expected))


def by_cause(result: Result) -> list[list[TaskResult]]:
    """Group the wrong tasks that one broken line or file stops. The first to fix leads the first group."""
    first = first_to_fix(result)
    groups: dict[Hashable, list[TaskResult]] = {}
    for task in sorted(result.tasks, key=lambda task: task is not first):
        if task.status in WRONG:
            groups.setdefault(_task_cause(task), []).append(task)
    return list(groups.values())


def echoes(causes: list[list[TaskResult]]) -> dict[str, str]:
    """Map each task whose cause is told under another task to that task."""
    return {task.id: first.id for first, *others in causes for task in others}


def _task_cause(task: TaskResult) -> Hashable:
    check = failing_check(task.checks)
    if check and check.failure and check.failure.trace:
        return failure_cause(check.failure)
    # Two functions can break one rule, and each needs its own mending; a reason without code is the file's.
    return (task.topic, task.reason) if task.reason and not task.code else task.id
