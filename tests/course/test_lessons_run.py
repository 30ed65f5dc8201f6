"""Every lesson runs on a real kernel with its stubs untouched, and renders to HTML."""

from pathlib import Path

import nbclient
import nbformat
import pytest
from nbconvert import HTMLExporter

from grader.course.layout import Course

COURSE = Course(Path(__file__).resolve().parents[2])


@pytest.mark.parametrize("topic", COURSE.topics)
def test_lesson(topic):
    lesson = nbformat.read(COURSE.notebook(topic), 4)
    nbformat.validate(lesson)
    nbclient.execute(lesson, cwd=str(COURSE.exercises), timeout=300)
    checks = [cell for cell in lesson.cells if cell.cell_type == "code" and cell.source.startswith("check(")]
    assert len(checks) == len(COURSE.key(topic).topic.tasks)
    assert all("not started" in cell.outputs[0].data["text/html"] for cell in checks)
    assert "not started" in HTMLExporter().from_notebook_node(lesson)[0]
