"""An answer that lacks only the guard for an empty or constant input keeps most of its marks."""

from pathlib import Path

import pytest

from grader.course.layout import Course
from grader.grading.judge import Judge
from grader.model.settings import Settings
from grader.model.submission import Submission

HELPERS = """
import numpy as np
def one_round(filled, missing):
    table = filled.astype(float)
    for j, gaps in enumerate(missing.T):
        if not gaps.any():
            raise ValueError("Found array with 0 sample(s)")
        A = np.column_stack([np.delete(table, j, axis=1), np.ones(len(table))])
        table[gaps, j] = A[gaps] @ np.linalg.lstsq(A[~gaps], table[~gaps, j])[0]
    return table
"""
UNGUARDED = {
    "metrics.precision": "t, p, label: np.mean(t[p == label] == label)",
    "metrics.recall": "t, p, label: np.mean(p[t == label] == label)",
    "metrics.specificity": "t, p, label: np.mean(p[t != label] != label)",
    "metrics.mcc": "t, p, label: np.corrcoef(t == label, p == label)[0, 1]",
    "preprocessing.min_max_scale": "X: (X - X.min(0)) / np.ptp(X, 0)",
    "preprocessing.standardize": "train, test: (test - train.mean(0)) / train.std(0)",
    "binning.replace_by_bin_mean": "v, bins: np.array([v[bins == b].mean() for b in np.unique(bins)])[bins]",
    "imputation.mice_step": "filled, missing: one_round(filled, missing)",
}


@pytest.fixture(scope="module")
def judge():
    with Judge(Course(Path(__file__).parents[2]), Settings(hidden=True, confined=False)) as judge:
        yield judge


@pytest.mark.parametrize("task", UNGUARDED)
def test_a_missing_guard_costs_a_little(judge, task):
    topic, name = task.split(".")
    code = f"{HELPERS}\n{name} = lambda {UNGUARDED[task]}"
    (result,) = judge.grade(Submission("x", {f"{topic}.py": code.encode()}), [topic], {task}).result.tasks
    assert 0.85 <= result.score / result.max_score < 1
