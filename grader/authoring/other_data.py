"""Keeps a topic's other data: versions of its tables on which a typed-in answer is wrong.

What was drawn is stored, since a new version of a library may draw other numbers from the same seed.
"""

import shutil
from collections import Counter
from pathlib import Path

import msgspec

from grader.authoring.drawing import Drawing
from grader.course.outline import Outline
from grader.files.disk import write_atomically
from grader.grading.computed import exposes
from grader.grading.judge import Judge
from grader.grading.topic import Topic
from grader.model.errors import CourseError
from grader.model.topic import DRAWS_FORMAT, Draws

_MOST_DRAWS = 16
_CHANCES = 2  # versions for each task


def store_other_data(judge: Judge, name: str, outline: Outline) -> None:
    """Keep the stored versions that still serve, and draw more until every computed task has its own."""
    course, topic = judge.course, judge.topic(name)
    computed = [task.name for task in topic.spec.tasks if task.computed]
    drawing = Drawing(course, outline)
    if course.draws(name).recipe != drawing.recipe:
        shutil.rmtree(course.drawn(name), ignore_errors=True)
    if not drawing.tables:
        return
    write_atomically(
        course.draws_file(name), msgspec.json.encode(Draws(DRAWS_FORMAT, drawing.recipe)) + b"\n"
    )
    stored, fault = course.other_data(name), ""
    chances: Counter[str] = Counter()
    fresh = (course.drawn(name) / str(number) for number in range(_MOST_DRAWS))
    for folder in [*stored, *(folder for folder in fresh if folder not in stored)]:
        lacking = [
            task for task in computed if chances[task] < (_CHANCES if folder in stored or not stored else 1)
        ]
        served = []
        if lacking:
            for table, content in (
                {} if folder in stored else drawing.draw("other", int(folder.name))
            ).items():
                write_atomically(folder / table, content)
            try:
                served = _served(judge, topic, folder, computed)
            except CourseError as error:
                fault = str(error)
        if set(served) & set(lacking):
            chances.update(served)
        else:
            shutil.rmtree(folder, ignore_errors=True)
    for task in (task for task in computed if not chances[task]):
        cause = f"The reference fails on the other data: {fault}" if fault and not chances else _ADVICE
        message = f"`{task}` is marked as computed, but no other data shows a typed-in answer. {cause}"
        raise outline.source.error(topic.lines[task], message)


_ADVICE = (
    "Its right answer stays the same, or its checks hold fixed numbers. "
    "Give `other_data` a function that changes it, compare with the reference, or remove computed=True."
)


def _served(judge: Judge, topic: Topic, folder: Path, computed: list[str]) -> list[str]:
    other = Topic(judge.course.on(folder), topic.name, judge.settings, judge.server)
    try:
        return [task for task in computed if exposes(other, topic, task)]
    finally:
        other.close()
