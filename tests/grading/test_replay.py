"""Replaying a case's script gives the same record as running its check through pytest."""

import random
from pathlib import Path

import msgspec
import pytest
from courses import submission

from grader.authoring.audit.mutants import mutants
from grader.authoring.compose import compose
from grader.authoring.reference import Reference
from grader.course.layout import Course
from grader.grading.judge import Judge
from grader.model.settings import Settings

BUNDLED = Course(Path(__file__).parents[2])


def generated(course, topic, count):
    """Yield modules that mix right answers, known mistakes and small wrong edits."""
    reference, luck = Reference(course, topic), random.Random(topic)
    edits = [mutant for definition in reference.tasks.values() for mutant in mutants(definition)]
    for _ in range(count):
        wrong = {form.task: form.definition for form in reference.wrong_forms if luck.random() < 0.08}
        edited = {mutant.definition: mutant.text for mutant in luck.sample(edits, 2)}
        yield compose(reference, reference.tasks, wrong, edited)
    yield from (file.read_text("utf-8") for file in course.alternatives(topic))


@pytest.mark.parametrize("topic", ["trees", "models", "binning", "knn", "linear_regression"])
def test_replay_agrees_with_pytest(small_course, topic):
    course = small_course if topic in small_course.topics else BUNDLED
    works = [submission({f"{topic}.py": code}) for code in generated(course, topic, 4)]
    with Judge(course, Settings(hidden=True)) as judge:

        def records():
            everyone = (judge.grade(work, [topic], explains=False) for work in works)
            return [msgspec.to_builtins((graded.result, graded.hidden)) for graded in everyone]

        replayed = records()
        for script in judge.topic(topic).suite.scripts.values():
            script.replayable = False
        assert records() == replayed
    assert any(task["status"] != "passed" for result, _ in replayed for task in result["tasks"])
