"""Draws and stores the versions of a topic's data: the students' variants, and the secret other data.

What was drawn is kept, since a new version of a library may draw other numbers from the same seed.
"""

import shutil
from collections import Counter
from contextlib import closing
from pathlib import Path

import msgspec

from grader.authoring.drawing import Drawing
from grader.authoring.recording import record_key
from grader.course.layout import Course
from grader.course.outline import Outline
from grader.execution import wire
from grader.files.disk import write_atomically
from grader.grading.computed import CHANCES, exposes
from grader.grading.judge import Judge
from grader.grading.topic import Topic
from grader.grading.variants import compared_tasks, stored_answer
from grader.model.errors import CourseError
from grader.model.topic import DRAWS_FORMAT, Draws

_MOST_DRAWS = 16  # of other data, and for each variant
_CHOOSY_DRAWS = 4
_STAYS = (
    "Its right answer stays the same, or its checks hold fixed numbers. "
    "Give `other_data` a function that changes it, compare with the reference, or remove computed=True."
)


def store_versions(judge: Judge, name: str, outline: Outline) -> list[str]:
    """Bring the stored versions up to date. Return what the author should know."""
    course, topic, drawing = judge.course, judge.topic(name), Drawing(judge.course, outline)
    had = len(course.variants(name))
    if is_new := course.draws(name).recipe != drawing.recipe:
        remove_versions(course, name)
    if not drawing.tables:
        return []
    _write(course.draws_file(name), draws := Draws(DRAWS_FORMAT, drawing.recipe))
    pool = [topic]
    try:
        for number in range(1, topic.spec.variants + 1):
            pool.append(_variant(judge, drawing, pool, number))
        for folder in course.variants(name)[topic.spec.variants :]:
            shutil.rmtree(folder)
        _store_other_data(judge, drawing, pool)
        tasks = compared_tasks(topic.spec) if pool[1:] else []
        draws.answers = {task: [stored_answer(each.answer(task)) for each in pool] for task in tasks}
        shared = [task for task in tasks if not any(_differ(topic, other, task) for other in pool[1:])]
    finally:
        for variant in pool[1:]:
            variant.close()
    _write(course.draws_file(name), draws)
    news = []
    if pool[1:] and (is_new or had != topic.spec.variants):
        warning = ". Students of an earlier release now get other data" * bool(had)
        news.append(f"Drew {topic.spec.variants} variants of the data of {name}{warning}")
    return news + [f"The answer to {name}.{task} is the same in all variants" for task in shared]


def remove_versions(course: Course, name: str) -> None:
    for folder in (course.drawn(name), *course.variants(name)):
        shutil.rmtree(folder, ignore_errors=True)


def _variant(judge: Judge, drawing: Drawing, pool: list[Topic], number: int) -> Topic:
    """A stored variant is never replaced, as students may be at work on it."""
    name, folder = pool[0].name, judge.course.variant(pool[0].name, number)
    assert folder
    is_stored = all((folder / table).is_file() for table in drawing.tables)
    for attempt in range(1 if is_stored else _MOST_DRAWS):
        if not is_stored:
            _fill(folder, drawing.draw(f"variant {number}", attempt))
        (folder / "key.json").unlink(missing_ok=True)
        own = Judge(judge.course.on(folder), judge.settings, judge.server)
        try:
            problem = _unfit(own.topic(name), pool)
            is_choosy = not is_stored and attempt < _CHOOSY_DRAWS
            if not (problem or is_choosy and _shares_a_figure(own.topic(name), pool)):
                _write(folder / "key.json", record_key(own, name))
                return own.topic(name)
        except CourseError as error:
            problem = f"the topic does not hold on it: {error}"
        finally:
            own.release()
    if not is_stored:
        shutil.rmtree(folder)
    advice = f" To draw it again, delete {judge.course.relative(folder)}." * is_stored
    raise drawing.error(f"variant {number} cannot be used, because {problem}{advice}")


def _unfit(variant: Topic, pool: list[Topic]) -> str:
    if variant.spec != pool[0].spec:
        return "its tasks differ. All students get one handout, so take no option or hint from the data."
    tasks = compared_tasks(variant.spec)
    for task in tasks:
        variant.answer(task)  # kept for later, while its runner is there
    for number, other in enumerate(pool):
        if not any(_differ(variant, other, task) for task in tasks):
            twin = f"variant {number}" if number else "the course's own data"
            advice = "Ask for a value that depends on the data, vary the data more, or use fewer variants."
            return f"its answers coincide with those of {twin}. {advice}"
    return ""


def _shares_a_figure(variant: Topic, pool: list[Topic]) -> bool:
    """Whole numbers often agree by chance. For a fraction that varies, another draw can do better."""
    tasks = (t for t in compared_tasks(variant.spec) if isinstance(variant.answer(t).value, float))
    fractions = [task for task in tasks if variant.answer(task).value % 1]
    return any(len({_differ(variant, other, task) for other in pool}) > 1 for task in fractions)


def _differ(one: Topic, other: Topic, task: str) -> bool:
    """Tell whether the one's right answer is wrong for the other. An object only its checks can judge."""
    ours, theirs = one.answer(task), other.answer(task)
    if wire.has_objects(ours.reply.value) or ours.differs_from(theirs, None):
        return exposes(other, one, task)
    return False


def _store_other_data(judge: Judge, drawing: Drawing, pool: list[Topic]) -> None:
    """Keep the stored versions that still serve, and draw until each computed task has its own."""
    course, name = judge.course, pool[0].name
    needs = [(topic, task.name) for topic in pool for task in topic.spec.tasks if task.computed]
    stored, fault = course.other_data(name), ""
    chances: Counter[tuple[Topic, str]] = Counter()
    fresh = (course.drawn(name) / str(number) for number in range(_MOST_DRAWS))
    for folder in [*stored, *(folder for folder in fresh if folder not in stored)]:
        enough = CHANCES if folder in stored or not stored else 1  # or each build would search again
        served = []
        if lacking := {need for need in needs if chances[need] < enough}:
            if folder not in stored:
                _fill(folder, drawing.draw("other", int(folder.name)))
            try:
                with closing(Topic(course.on(folder), name, judge.settings, judge.server)) as other:
                    served = [(topic, task) for topic, task in needs if exposes(other, topic, task)]
            except CourseError as error:
                fault = str(error)
        if lacking.intersection(served):
            chances.update(served)
        else:
            shutil.rmtree(folder, ignore_errors=True)
    for topic, task in (need for need in needs if not chances[need]):
        cause = f"The reference fails on the other data: {fault}" if fault and not chances else _STAYS
        message = f"`{task}` is marked as computed, but no other data shows a typed-in answer. {cause}"
        raise drawing.source.error(topic.lines[task], message)


def _fill(folder: Path, tables: dict[str, bytes]) -> None:
    for table, content in tables.items():
        write_atomically(folder / table, content)


def _write(file: Path, record: msgspec.Struct) -> None:
    write_atomically(file, msgspec.json.format(msgspec.json.encode(record), indent=1) + b"\n")
