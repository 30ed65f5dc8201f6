import nbformat
import pytest

from grader.authoring.declare import SCRATCH_LIBRARIES
from grader.authoring.lessons import notebook
from grader.authoring.stubs import Stub
from grader.course.layout import Course
from grader.model.errors import CourseError
from grader.model.topic import TaskSpec, TopicSpec

REFERENCE = '''"""Größen"""

import functools
import heapq
from collections.abc import Sequence, Iterable
from typing import TYPE_CHECKING

import grader

if TYPE_CHECKING:
    import pandas as pd

IMPORTS = ["import numpy as np", "import math"]
Row = Sequence[float]
SECRET = 41


@grader.task(scratch=True)
@functools.cache
def größte(row: Row, names: dict[str, int] = {"a": 1}) -> "pd.Series":  # use a heap
    # Secret plan.
    """Return the largest."""
    return heapq.nlargest(SECRET, row)


@grader.task()
class Scaler:
    """Scale things."""

    factor = SECRET

    def __init__(self, copy: bool = True):
        self.copy = copy

    @property
    def size(self) -> int:
        """How many."""
        return self._count()

    def _count(self):
        return SECRET


@grader.value()
def best_k():
    """The best k.

    An integer.
    """
    return SECRET
'''
STUB = '''"""Größen"""

import numpy as np
import math
from collections.abc import Sequence
import pandas as pd

Row = Sequence[float]


def größte(row: Row, names: dict[str, int] = {"a": 1}) -> "pd.Series":
    """Return the largest.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing. Using heapq earns nothing.
    """
    raise NotImplementedError


class Scaler:
    """Scale things."""

    def __init__(self, copy: bool = True):
        raise NotImplementedError

    @property
    def size(self) -> int:
        """How many."""
        raise NotImplementedError


# The best k.
#
# An integer.
best_k = ...
'''
SPEC = TopicSpec(
    "topic",
    "Sizes",
    [
        TaskSpec("größte", "", 1, forbid=[*SCRATCH_LIBRARIES, "heapq"]),
        TaskSpec("Scaler", "", 1, "class"),
        TaskSpec("best_k", "", 1, "value"),
    ],
)
MARKERS = "<!-- task: größte -->\n<!-- task: Scaler -->\n<!--task:best_k-->\n"


@pytest.mark.parametrize("saved", [REFERENCE, "\ufeff" + REFERENCE.replace("\n", "\r\n")])
def test_a_stub_holds_the_interface_and_nothing_else(reference_of, saved):
    assert Stub(reference_of(saved), SPEC).module() == STUB


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Row = Sequence[float]", "def Row(): return 1", r"topic.py:14: a task's signature names Row"),
        ('"import math"', '"x = 1"', r"topic.py:13: IMPORTS must list import lines"),
        ('    """Scale things."""\n', "", r"topic.py:27: Scaler needs a docstring"),
        ("SECRET = 41", "SECRET = = 41", r"topic.py:15: invalid syntax"),
    ],
)
def test_an_authors_error_has_its_line(reference_of, old, new, message):
    with pytest.raises(CourseError, match=message):
        Stub(reference_of(REFERENCE.replace(old, new)), SPEC)


@pytest.fixture
def notebook_of(reference_of, tmp_path):
    def make(lesson):
        stub, course = Stub(reference_of(REFERENCE), SPEC), Course(tmp_path)
        if lesson is not None:
            course.lesson("topic").parent.mkdir(exist_ok=True)
            course.lesson("topic").write_text(lesson, encoding="utf-8")
        made = nbformat.reads(notebook(course, SPEC, stub), 4)
        nbformat.validate(made)
        return made.cells

    return make


def test_a_lesson_becomes_cells(notebook_of):
    quoted = "```text\n<!-- task: Scaler -->\n```"
    cells = notebook_of(f"# Sizes\n\n{quoted}\n\n```python\n1\n```\n```python\n1\n```\n{MARKERS}\nThe end.\n")
    assert 'from grader import check, load_dataset\n\nTOPIC = "topic"' in cells[0].source
    assert [cell.cell_type[0] for cell in cells] == list("cmccccccccm")
    assert cells[1].source == f"# Sizes\n\n{quoted}"
    assert [cell.source for cell in cells[5:10:2]] == ["check(größte)", "check(Scaler)", 'check("best_k")']
    assert len({cell.id for cell in cells}) == len(cells)


def test_cells_keep_their_ids_when_the_lesson_grows(notebook_of):
    before = {cell.id for cell in notebook_of(f"Old.\n{MARKERS}")}
    assert before < {cell.id for cell in notebook_of(f"New.\n```python\n1\n```\nOld.\n{MARKERS}")}


def test_a_topic_without_a_lesson_gets_every_task(notebook_of):
    cells = notebook_of(None)
    assert cells[1].source.startswith("# Sizes\n")
    assert sum(cell.source.startswith("check(") for cell in cells) == 3


@pytest.mark.parametrize(
    ("lesson", "message"),
    [
        (f"{MARKERS}<!-- task: best -->", "topic.md:4: There is no task 'best'; did you mean 'best_k'"),
        (f"{MARKERS}\n<!-- task: Scaler -->", "topic.md:5: the task Scaler is placed twice"),
        ("# Sizes\n<!-- task: größte -->\n", "topic.md:2: .* <!-- task: Scaler -->"),
        (f"\n```python\nbest_k = 3\n```\n{MARKERS}", "topic.md:2: this code defines best_k"),
    ],
)
def test_a_lessons_error_has_its_line(notebook_of, lesson, message):
    with pytest.raises(CourseError, match=message):
        notebook_of(lesson)
