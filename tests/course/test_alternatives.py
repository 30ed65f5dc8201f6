"""Right solutions in other styles get full marks, confined in a batch and against the key at home."""

from pathlib import Path

import pytest

from grader.course.layout import Course
from grader.grading.judge import Judge
from grader.model.settings import Settings
from grader.model.submission import Submission

COURSE = Course(Path(__file__).resolve().parents[2])


@pytest.fixture(scope="module", params=["batch", "workspace"])
def judge(request):
    with Judge(COURSE, Settings(hidden=request.param == "batch", confined=request.param == "batch")) as judge:
        yield judge


@pytest.mark.parametrize("topic", COURSE.topics)
def test_full_marks(judge, topic):
    assert len(COURSE.alternatives(topic)) >= 2
    for file in COURSE.alternatives(topic):
        result = judge.grade(Submission(file.stem, {f"{topic}.py": file.read_bytes()}), [topic]).result
        done = ("passed", "unmarked")  # a person marks a written answer
        assert [task.id for task in result.tasks if task.status not in done or task.followed_through] == []
