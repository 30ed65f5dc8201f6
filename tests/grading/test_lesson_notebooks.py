"""The bundled metrics topic, whose tasks share their names with scikit-learn's functions."""

import json
import sys
from pathlib import Path

import pytest
from answers import notes, task

from grader.course.layout import Course
from grader.grading.judge import Judge
from grader.model.settings import Settings
from grader.model.submission import Submission

COURSE = Course(Path(__file__).parents[2])
RIGHT = (COURSE.solutions / "alternatives/metrics/loops.py").read_text("utf-8")
STUB = COURSE.stub("metrics").read_text("utf-8")
IMPORT = "from sklearn.metrics import ConfusionMatrixDisplay, confusion_matrix\n"
PLOT = """
def plot_confusion_matrix(y_true, y_pred, labels):
    counts = confusion_matrix(y_true, y_pred, labels=labels, normalize=None)
    ConfusionMatrixDisplay(counts, display_labels=labels).plot()
    plt.title("Confusion matrix")
"""


@pytest.fixture(scope="module")
def grade():
    with Judge(COURSE, Settings(hidden=True, confined=sys.platform == "linux")) as judge:
        only = {"metrics.confusion_matrix", "metrics.plot_confusion_matrix"}
        yield lambda name, text: judge.grade(Submission("ada", {name: text.encode()}), ["metrics"], only)


@pytest.mark.parametrize(
    ("text", "status"),
    [(RIGHT + IMPORT + PLOT, "passed"), (STUB + IMPORT + PLOT, "missing"), (IMPORT + STUB + PLOT, "missing")],
    ids=["answered", "stub above", "stub below"],
)
def test_a_plot_may_use_the_library_s_function_of_a_task_s_name(grade, text, status):
    graded = grade("metrics.py", text)
    assert task(graded, "confusion_matrix").status == status
    assert task(graded, "plot_confusion_matrix").status == "passed"


def test_a_lesson_s_own_cells_run_without_a_complaint(grade):
    lesson = json.loads(COURSE.notebook("metrics").read_text("utf-8"))
    wrong = "def confusion_matrix(y_true, y_pred):\n    return 0"
    lesson["cells"] += [{"cell_type": "code", "source": text} for text in (wrong, "1 / 0")]
    told = notes(grade("metrics.ipynb", json.dumps(lesson)))
    assert "ZeroDivisionError" in told and "check(" not in told
