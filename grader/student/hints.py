"""Hands out a task's hints one at a time."""

import msgspec

from grader.course.layout import Course
from grader.files.disk import write_atomically
from grader.model.results import TaskResult


class _Shown(msgspec.Struct):
    format: int = 1
    counts: dict[str, int] = {}


def next_hint(course: Course, task: TaskResult) -> int:
    """Return the number, from 1, of the hint to show now."""
    file = course.state / "hints.json"
    try:
        shown = msgspec.json.decode(file.read_bytes(), type=_Shown)
    except (OSError, ValueError):
        shown = _Shown()
    number = shown.counts[task.id] = shown.counts.get(task.id, 0) + 1
    write_atomically(file, msgspec.json.encode(shown))
    return number
