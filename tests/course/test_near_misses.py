"""Answers that are right on ordinary inputs, but not on all that their docstring covers, lose marks."""

from pathlib import Path

import pytest

from grader.course.layout import Course
from grader.grading.judge import Judge
from grader.model.settings import Settings
from grader.model.submission import Submission

HELPERS = """
import numpy as np
def apart(A, B):
    return np.linalg.norm(A[:, None] - B, axis=2)
def outside(v, a, b, k):
    return (v < round(a - k * (b - a), 4)) | (v > round(b + k * (b - a), 4))
def leaf(tree, row, levels=20):
    if "label" in tree or not levels:
        return tree.get("label")
    return leaf(tree["left" if row[tree["feature"]] < tree["threshold"] else "right"], row, levels - 1)
"""
NEAR_MISSES = {
    "binning.equal_width_bins": "v, k: np.searchsorted(np.linspace(min(v), max(v), k + 1).round(4)[1:-1], v)",
    "binning.equal_frequency_bins": "v, k: np.searchsorted(np.quantile(v, np.arange(1, k) / k).round(4), v)",
    "preprocessing.iqr_outliers": "v, k: outside(v, *np.quantile(v, [0.25, 0.75]), k)",
    "preprocessing.min_max_scale": "X: (X - X.min(0)) / np.where(np.ptp(X, 0) < 1e-3, np.inf, np.ptp(X, 0))",
    "clustering.assign_clusters": "X, centroids: apart(X, centroids).round(4).argmin(axis=1)",
    "knn.knn_predict": "X, y, T, k: [max(v := list(y[d.argsort(kind='stable')[:k]]), key=v.count) "
    "for d in apart(T, X).round(4)]",
    "decision_trees.predict_tree": "tree, X: [leaf(tree, row) for row in X]",
}


@pytest.fixture(scope="module")
def judge():
    with Judge(Course(Path(__file__).parents[2]), Settings(hidden=True, confined=False)) as judge:
        yield judge


@pytest.mark.parametrize("task", NEAR_MISSES)
def test_a_near_miss_earns_some_marks_but_not_all(judge, task):
    topic, name = task.split(".")
    code = f"{HELPERS}\n{name} = lambda {NEAR_MISSES[task]}"
    (result,) = judge.grade(
        Submission("x", {f"{topic}.py": code.encode()}), [topic], only={task}
    ).result.tasks
    assert result.max_score / 2 < result.score < result.max_score
