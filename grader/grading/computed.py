"""Finds the values that were typed in: it marks the work again, on other data.

Nothing of that run reaches the student but its verdict, so the other data and its answers stay secret.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from grader.checking.task_run import TaskRun
from grader.execution.redirect import is_copy
from grader.execution.runner.data_files import plain_name
from grader.grading.evaluate import Attempt, Attempts
from grader.grading.points import points
from grader.grading.topic import Topic
from grader.model.errors import CourseError
from grader.model.submission import Submission

CHANCES = 2  # versions of the data that a task is tried on
AttemptAgain = Callable[[Topic, list[str], Submission], Attempts]


def find_typed(
    topic: Topic, others: Iterable[Topic], attempts: Attempts, work: Submission, attempt: AttemptAgain
) -> None:
    """Set `is_typed` on each attempt at a computed task that holds on none of the `others`.

    One version is enough, since a right answer can miss on another by chance, as where two rows tie.
    """
    earning = {name: a for name, a in attempts.items() if a.run.task.computed and points(_counted(a))}
    tried: dict[str, dict[Path | None, set[bytes]]] = {name: {} for name in earning}

    def is_new_chance(other: Topic, name: str) -> bool:
        version, own = other.course.version, tried[name]
        if version not in own and len(own) >= CHANCES or not exposes(other, topic, name):
            return False
        is_new = (right := other.answer(name).reply.value) not in own.setdefault(version, set())
        own[version].add(right)
        return is_new

    for other in others if earning else ():
        due = [name for name in earning if is_new_chance(other, name)]
        for submission in _with_tables_of(other, topic, work) if due else ():
            if not (asked := [name for name in due if name in earning]):
                break
            again = attempt(other, asked, submission)
            for name in asked:
                own, there = _counted(earning[name]), _counted(again[name]) if name in again else None
                if there and _holds(own, there):
                    earning.pop(name).is_typed = False
                elif not (there and there.is_perfect()):  # a rounded answer may fit both, which shows nothing
                    earning[name].is_typed = True
        if not earning:
            return


def exposes(other: Topic, topic: Topic, name: str) -> bool:
    """Tell whether the right answer on the data of `topic` is a wrong one on the data of `other`."""
    if (key := (topic.course.version, name)) not in other.exposed:
        other.exposed[key] = False
        with suppress(CourseError):  # checks that cannot run on this data show nothing
            other.exposed[key] = not other.tried(name, topic).is_perfect()
    return other.exposed[key]


def _counted(attempt: Attempt) -> TaskRun:
    return max(attempt.run, attempt.followed or attempt.run, key=points)


def _holds(own: TaskRun, other: TaskRun) -> bool:
    """An answer that is partly wrong may pass other checks on other data. It must only have changed."""
    ours, theirs = ({call.answer.reply.value for call in run.calls()} for run in (own, other))
    return bool(theirs - ours - {b""}) and (other.is_perfect() or not own.is_perfect())


def _with_tables_of(other: Topic, topic: Topic, work: Submission) -> Iterator[Submission]:
    """Yield the work with its copies of the tables exchanged; then with each guess at its other data files.

    Such a file may be a copy that a spreadsheet has altered, or one that the code makes if it is not there.
    """
    copies, similar = {}, {}
    for name, version in other.course.tables.items():
        known = [topic.course.given_files[name].read_bytes(), (topic.course.root / name).read_bytes()]
        for file, content in work.files.items():
            if plain_name(file) == plain_name(name) or any(is_copy(content, table) for table in known):
                copies[file] = version.read_bytes()
            elif is_copy(content.partition(b"\n")[0], known[0].partition(b"\n")[0]):
                similar[file] = version.read_bytes()
    files = work.files | copies
    yield replace(work, files=files)
    code = "".join(content.decode(errors="replace") for name, content in files.items() if _is_code(name))
    data = (name for name in files if not _is_code(name) and name not in copies)
    if named := {name for name in data if PurePosixPath(name).name in code}:
        yield replace(work, files={name: content for name, content in files.items() if name not in named})
    if named & similar.keys():
        yield replace(work, files=files | similar)


def _is_code(name: str) -> bool:
    return name.casefold().endswith((".py", ".ipynb"))
