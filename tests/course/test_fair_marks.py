"""A mark follows what matters: a missing guard costs little, and missed cancers cost much."""

from pathlib import Path

import pytest

from grader.course.layout import Course
from grader.grading.judge import Judge
from grader.model.settings import Settings
from grader.model.submission import Submission

COURSE = Course(Path(__file__).parents[2])
WITHOUT_GUARD = """
right_answer = {name}
def {name}(*arguments):
    if {is_empty}:
        raise ZeroDivisionError
    return right_answer(*arguments)
"""
EMPTY = {
    **{f"decision_trees.{name}": "not arguments[0]" for name in ["gini", "entropy", "classification_error"]},
    **{
        f"decision_trees.{name}": "not all(arguments[-1])"
        for name in ["weighted_gini", "gini_gain", "information_gain", "gain_ratio"]
    },
    "association_rules.confidence": "not support(*arguments[:2])",
    "association_rules.lift": "not all(support(arguments[0], side) for side in arguments[1:])",
}
MISSES_CANCERS = """
import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

class Careless(LinearDiscriminantAnalysis):
    def predict(self, X):
        labels = super().predict(X)
        labels[np.flatnonzero(labels == 0)[31:]] = 1
        return labels

def train_cancer_classifier(X, y):
    return Careless().fit(X, y)
"""


@pytest.fixture(scope="module")
def grade():
    with Judge(COURSE, Settings(hidden=True, confined=False)) as judge:

        def grade(task, code):
            topic = task.split(".")[0]
            submission = Submission("x", {f"{topic}.py": code.encode()})
            return judge.grade(submission, [topic], only={task}).result.tasks[0]

        yield grade


@pytest.mark.parametrize("task", EMPTY)
def test_a_missing_guard_costs_about_a_tenth(grade, task):
    topic, name = task.split(".")
    right = (COURSE.solutions / "alternatives" / topic / "loops.py").read_text("utf-8")
    result = grade(task, right + WITHOUT_GUARD.format(name=name, is_empty=EMPTY[task]))
    assert 0.88 < result.score / result.max_score < 1


def test_a_good_benign_f1_does_not_excuse_missed_cancers(grade):
    result = grade("logistic_regression.train_cancer_classifier", MISSES_CANCERS)
    assert (result.score, result.mistake.id) == (0, "misses_cancers")
