"""Reads what a student asks to have checked: topics, tasks or files."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.course.layout import Course
from grader.files.notebooks import code_suffix
from grader.intake.matching import Sources
from grader.intake.workspace import file_submission, workspace_submission
from grader.model.errors import InputError, unknown
from grader.model.submission import Submission


@dataclass
class Target:
    """A topic, or some of its tasks, in the workspace or in one file."""

    topic: str
    only: set[str] | None = None
    file: Path | None = None


def find_course(names: Sequence[str]) -> Course:
    """Return the workspace around the current folder, or else around a file that was named."""
    try:
        return Course.find(Path.cwd())
    except InputError:
        files = [Path(name) for name in names if Path(name).is_file()]
        if not files:
            raise
        return Course.find(files[0].resolve().parent)


def read_targets(course: Course, names: Sequence[str], commands: Iterable[str] = ()) -> list[Target]:
    if not course.topics:
        raise InputError(f"{course.root} has no topics.")
    merged: dict[str, Target] = {}
    for name in names or course.topics:
        for target in _read(course, name, commands):
            earlier = merged.setdefault(target.topic, target)
            if earlier.file and target.file and earlier.file != target.file:
                raise InputError(
                    f"{earlier.file} and {target.file} both answer {target.topic}; name one at a time."
                )
            earlier.only = earlier.only and target.only and earlier.only | target.only
            earlier.file = earlier.file or target.file
    return list(merged.values())


def submissions(course: Course, targets: list[Target]) -> list[Submission]:
    whole = workspace_submission(course)
    return [file_submission(course, target.file) if target.file else whole for target in targets]


def _read(course: Course, name: str, commands: Iterable[str]) -> list[Target]:
    topics = course.topics
    if name in topics:
        return [Target(name)]
    if code_suffix(name) or Path(name).is_file():
        return _file_targets(course, name)
    if Path(name).resolve() in (course.root, course.exercises):
        return [Target(topic) for topic in topics]
    topic, _, task = name.partition(".")
    searched = course.select([topic]) if task else topics
    ids = [f"{each}.{spec.name}" for each in searched for spec in course.key(each).topic.tasks]
    found = [task_id for task_id in ids if name in (task_id, task_id.partition(".")[2])]
    if not found:
        bare = [task_id.partition(".")[2] for task_id in ids]
        if task:
            raise InputError(unknown("task", name, ids))
        message = unknown("topic", name, [*topics, *commands, *bare])
        raise InputError(message if message.endswith("?") else unknown("topic", name, topics))
    return [Target(task_id.partition(".")[0], {task_id}) for task_id in found]


def _file_targets(course: Course, name: str) -> list[Target]:
    file = next((path for path in (Path(name), course.exercises / name) if path.is_file()), None)
    if file is None:
        raise InputError(f"There is no file {name}.")
    sources = Sources(file_submission(course, file), course.topics)
    topics = sources.topics_named(file.name) or [
        t for t in course.topics if sources.with_work(course.key(t).topic)
    ]
    if not topics:
        cause = sources.unreadable[0].message if sources.unreadable else "It defines no task of this course."
        raise InputError(f"{name} cannot be checked. {cause}")
    return [Target(topic, None, file) for topic in topics]
