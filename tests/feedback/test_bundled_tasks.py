"""Wrong answers to the bundled course, of the kinds that real homework has."""

from pathlib import Path

import pytest

from grader.course.layout import Course
from grader.grading.judge import Judge
from grader.model.settings import Settings
from grader.reports.text import headline
from tests.courses import submission

COURSE = Course(Path(__file__).parents[2])
HEAD = "import math\nimport numpy as np\n"
SCATTER = """
import matplotlib.pyplot as plt
def scatter_by_class(X, y, names):
    for label in {}:
        plt.scatter(*X[y == label].T, label=str(label))
        plt.xlabel(names[0]); plt.ylabel(names[1]); plt.legend(){}
"""


@pytest.fixture(scope="module")
def judges():
    with Judge(COURSE, Settings(hidden=True)) as marking, Judge(COURSE, Settings(hidden=False)) as home:
        yield {True: marking, False: home}


@pytest.fixture
def answer(judges):
    def answer(task, code, hidden=True):
        topic = task.partition(".")[0]
        return judges[hidden].grade(submission({f"{topic}.py": HEAD + code}), [topic], {task}).result.tasks[0]

    return answer


@pytest.mark.parametrize(
    ("task", "code", "mistake"),
    [
        (
            "association_rules.support",
            "def support(t, items):\n    return round(100 * sum(items <= set(b) for b in t) / len(t), 1)",
            "percent",
        ),
        (
            "logistic_regression.log_loss",
            "def log_loss(y, p):\n    p = np.clip(p, 1e-9, 1 - 1e-9)\n"
            "    return -np.sum(y * np.log(p) + (1 - y) * np.log(1 - p))",
            "loss_summed",
        ),
        (
            "preprocessing.standardize",
            "def standardize(train, test):\n    return (test - test.mean(axis=0)) / test.std(axis=0)",
            "fitted_on_test",
        ),
        (
            "preprocessing.standardize",
            "def standardize(train, test):\n    return (test - test.mean(axis=0)) / test.std(axis=0, ddof=1)",
            "fitted_on_test",
        ),
        (
            "logistic_regression.sigmoid",
            "def sigmoid(z):\n    return np.array([1 / (1 + math.exp(-v)) for v in z])",
            "overflow",
        ),
    ],
)
def test_a_known_mistake_is_named_under_a_second_slip(answer, task, code, mistake):
    assert answer(task, code).mistake.id == mistake


def test_show_inside_a_loop_is_no_missing_class(answer):
    result = answer("logistic_regression.scatter_by_class", SCATTER.format("np.unique(y)", "; plt.show()"))
    assert result.mistake.id == "several_figures"
    assert "drew 3 figures" in result.checks[0].failure.summary


def test_a_cause_from_a_hidden_figure_says_so(answer):
    code = SCATTER.format("(0, 1, 2)", "")
    result = answer("logistic_regression.scatter_by_class", code)
    assert result.mistake.message.startswith("On a hidden input: A whole class is missing")


def test_one_table_filled_in_one_way_is_no_constant_answer(answer):
    result = answer(
        "imputation.impute_constant", "def impute_constant(t, fills):\n    return t.fillna(0)", False
    )
    assert not result.reason and "same answer" not in headline(result)
    failure = result.checks[0].failure
    row, column = failure.got.table.marked[0]
    assert f"{failure.got.table.columns[column]}', row {failure.got.table.index[row]}" in failure.summary


def test_itemsets_are_shown_as_python_in_one_order_with_the_difference_marked(answer):
    code = "def apriori(t, least):\n    return {frozenset([i]): 1.0 for b in t for i in b}"
    failure = answer("association_rules.apriori", code, False).checks[0].failure
    assert failure.got.table.index == failure.expected.table.index and failure.got.table.marked
    assert failure.got.text.startswith("{frozenset({'")


def test_a_table_inside_a_tuple_is_shown(answer):
    code = "def mice_until_stable(X, tol, most):\n    return np.nan_to_num(X), 3"
    failure = answer("imputation.mice_until_stable", code, False).checks[0].failure
    assert failure.got.table.marked and "item 1 of 2" in failure.got.table.caption
