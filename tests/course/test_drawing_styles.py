"""The plot tasks of metrics and logistic_regression judge what is shown, however it was drawn."""

from pathlib import Path

import pytest

from grader.course.layout import Course
from grader.grading.judge import Judge
from grader.model.settings import Settings
from grader.model.submission import Submission

MATRIX = """
import matplotlib.pyplot as plt, numpy as np, pandas as pd
from sklearn.metrics import ConfusionMatrixDisplay, confusion_matrix as count

def dress(ax, counts, labels, shift=0.0, ticks=None):
    places = np.arange(len(labels)) + (shift if ticks is None else ticks)
    ax.set_xticks(places, labels, rotation=45)
    ax.set_yticks(places, labels)
    ax.set(xlabel="PREDICTED class", ylabel="Actual", title="Confusion")
    for (i, j), n in np.ndenumerate(counts):
        ax.annotate(f"{n}", (j + shift, i + shift), ha="center")

def plot_confusion_matrix(y_true, y_pred, labels):
    counts = count(y_true, y_pred, labels=labels)
    """
RIGHT_MATRICES = {
    "imshow": "plt.imshow(counts); plt.colorbar(); dress(plt.gca(), counts, labels); plt.show()",
    "imshow-upwards": "plt.imshow(counts, origin='lower'); dress(plt.gca(), counts, labels)",
    "captioned": "plt.imshow(counts); dress(plt.gca(), counts, labels); plt.text(0, -0.7, 'Accuracy 0.6')",
    "zeros-blank": "plt.imshow(counts); dress(plt.gca(), counts, labels); "
    "[text.remove() for text in list(plt.gca().texts) if text.get_text() == '0']",
    "matshow": "plt.matshow(counts); dress(plt.gca(), counts, labels); return plt.gcf()",
    "pcolormesh": "plt.pcolormesh(counts); dress(plt.gca(), counts, labels, 0.5); plt.close()",
    "pcolormesh-downwards": "plt.pcolormesh(counts); ax = plt.gca(); dress(ax, counts, labels, 0.5); "
    "ax.invert_yaxis(); return ax",
    "pcolormesh-edge-ticks": "plt.pcolormesh(counts); dress(plt.gca(), counts, labels, 0.5, ticks=0)",
    "display": "plt.figure(); return ConfusionMatrixDisplay(counts, display_labels=labels).plot()",
    "display-sorted": "ConfusionMatrixDisplay.from_predictions(y_true, y_pred, labels=sorted(labels))",
}
WRONG_MATRICES = {
    "transposed": ("plt.pcolormesh(counts.T); dress(plt.gca(), counts.T, labels, 0.5)", "drawn_transposed"),
    "no-ticks": ("plt.imshow(counts)", "classes_unnamed"),
    "mirrored": ("plt.matshow(counts); dress(plt.gca(), counts.T, labels)", "numbers_mirrored"),
    "shares": ("plt.imshow(counts / counts.sum()); dress(plt.gca(), counts, labels)", "drawn_normalized"),
}

SCATTER = """
import matplotlib.pyplot as plt, numpy as np, pandas as pd

def scatter_by_class(X, y, names):
    fig, ax = plt.subplots()
    ax.set(xlabel=names[0], ylabel=names[1])
    classes = np.unique(y)
    """
RIGHT_SCATTERS = {
    "cleared": "[ax.scatter(*X[y == c].T, label=c) for c in classes]; ax.legend(); plt.clf()",
    "scatter-per-class": "[ax.scatter(*X[y == c].T, label=c, alpha=0.5) for c in classes]; ax.legend()",
    "markers-only": "[ax.plot(*X[y == c].T, 'k' + m, label=f'y = {c}') for c, m in zip(classes, 'ox^')]; "
    "fig.legend(); plt.show()",
    "zero-width": "[ax.plot(*X[y == c].T, marker='o', lw=0, label=str(c)) for c in classes]; ax.legend()",
    "hollow": "[ax.plot(*X[y == c].T, 'ko', mfc=f, label=str(c)) for c, f in zip(classes, 'wkr')]; "
    "ax.legend()",
    "colour-bar": "fig.colorbar(ax.scatter(*X.T, c=y)); return fig",
    "legend-elements": "ax.legend(*ax.scatter(*X.T, c=y, cmap='brg').legend_elements(), title='Class')",
    "colour-list": "ax.scatter(*X.T, c=[f'C{c}' for c in y]); "
    "ax.legend(handles=[plt.Line2D([], [], marker='o', color=f'C{c}', label=str(c)) for c in classes])",
    "point-by-point": "[ax.plot(*row, marker='o', color=f'C{c}') for row, c in zip(X, y)]; "
    "[ax.plot([], [], 'o', color=f'C{c}', label=str(c)) for c in classes]; ax.legend()",
    "pandas": "pd.DataFrame(X, columns=names).assign(y=y).plot.scatter(*names, c='y', cmap='viridis', ax=ax)",
}
WRONG_SCATTERS = {
    "one-colour": ("ax.scatter(*X.T)", "one_colour"),
    "lines": ("[ax.plot(*X[y == c].T, label=str(c)) for c in classes]; ax.legend()", "points_joined"),
    "all-rows-each-time": ("[ax.scatter(*X.T, label=c) for c in classes]; ax.legend()", "one_colour"),
    "all-other-rows": ("[ax.scatter(*X[y != c].T, label=c) for c in classes]; ax.legend()", None),
    "one-entry": ("ax.scatter(*X.T, c=y, label=str(classes)); ax.legend()", None),
    "legend-reversed": ("[ax.scatter(*X[y == c].T) for c in classes]; ax.legend(classes[::-1])", None),
    "misnamed": (
        "[ax.scatter(*X[y == c].T, label=n) for c, n in zip(classes, classes[::-1])]; ax.legend()",
        None,
    ),
}


@pytest.fixture(scope="module")
def verdict():
    with Judge(Course(Path(__file__).parents[2]), Settings(hidden=True, confined=False)) as judge:

        def grade(task, source):
            topic = task.partition(".")[0]
            graded = judge.grade(Submission("x", {f"{topic}.py": source.encode()}), [topic], only={task})
            (result,) = graded.result.tasks
            return result.status, result.mistake and result.mistake.id

        yield grade


@pytest.mark.parametrize("drawing", RIGHT_MATRICES.values(), ids=RIGHT_MATRICES)
def test_right_matrix_passes(verdict, drawing):
    assert verdict("metrics.plot_confusion_matrix", MATRIX + drawing) == ("passed", None)


@pytest.mark.parametrize(("drawing", "mistake"), WRONG_MATRICES.values(), ids=WRONG_MATRICES)
def test_wrong_matrix_fails(verdict, drawing, mistake):
    assert verdict("metrics.plot_confusion_matrix", MATRIX + drawing) == ("failed", mistake)


@pytest.mark.parametrize("drawing", RIGHT_SCATTERS.values(), ids=RIGHT_SCATTERS)
def test_right_scatter_passes(verdict, drawing):
    assert verdict("logistic_regression.scatter_by_class", SCATTER + drawing) == ("passed", None)


@pytest.mark.parametrize(("drawing", "mistake"), WRONG_SCATTERS.values(), ids=WRONG_SCATTERS)
def test_wrong_scatter_fails(verdict, drawing, mistake):
    assert verdict("logistic_regression.scatter_by_class", SCATTER + drawing) == ("failed", mistake)
