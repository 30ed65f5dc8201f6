"""Marks, follow-through, diagnosis, and tasks that are classes or values."""

import shutil

import msgspec
import pytest
from answers import GINI, HEAD, RIGHT, SIGMOID, STUB, WEIGHTED, as_module, scores, task

from grader.course.layout import Course
from grader.grading.judge import Judge
from grader.model.settings import Settings
from grader.model.submission import Submission

TWO_CLASSES = GINI.replace("set(labels)", "(0, 1)")


@pytest.mark.parametrize(
    "gini",
    [
        TWO_CLASSES,
        STUB,
        "",
        GINI.replace("return 1 -", "return 100 -"),
        "def gini(y):\n    from sklearn.metrics import accuracy_score\n    return accuracy_score(y, y)",
    ],
)
def test_one_mistake_costs_once(mark, gini):
    weighted = task(mark(as_module(gini, WEIGHTED)), "weighted_gini")
    assert (weighted.status, weighted.score, weighted.followed_through) == ("passed", 4, ["gini"])


@pytest.mark.parametrize(
    "weighted",
    [
        WEIGHTED.replace("(groups):", "(groups, impurity=gini):").replace("gini(g)", "impurity(g)"),
        WEIGHTED.replace("gini(g)", "gini(labels=g)"),
        WEIGHTED.replace("gini(g)", "gini(np.array(g))"),
        WEIGHTED.replace("gini(g)", "helper(g)") + "def helper(g):\n    return gini(g)",
    ],
)
def test_the_stand_in_reaches_every_kind_of_call(mark, weighted):
    assert task(mark(as_module(HEAD, TWO_CLASSES, weighted)), "weighted_gini").score == 4


def test_a_task_keeps_its_own_mistake_under_follow_through(mark):
    unweighted = "def weighted_gini(groups):\n    return sum(map(gini, groups)) / len(groups)"
    graded = mark(as_module(TWO_CLASSES, unweighted))
    assert [result.mistake and result.mistake.id for result in graded.result.tasks[:2]] == [
        "two_classes",
        "unweighted",
    ]


def test_two_functions_that_only_call_each_other_earn_nothing(mark):
    circle = "def gini(y):\n    return weighted_gini([y])\ndef weighted_gini(g):\n    return gini(g[0])"
    assert scores(mark(as_module(circle))) == [0, 0, 0]


def test_a_workspace_says_what_to_fix_first(small_course):
    with Judge(small_course, Settings(hidden=False)) as judge:
        result = judge.grade(
            Submission("ada", {"trees.py": (TWO_CLASSES + WEIGHTED).encode()}), ["trees"]
        ).result
    gini, weighted, _ = result.tasks
    assert (gini.mistake.id, weighted.fix_first, weighted.mistake) == ("two_classes", ["gini"], None)
    assert result.practice and result.hidden_checks_left_out == 4


def changed(expression):
    return GINI.replace("def gini", "def right") + f"def gini(y):\n    x = right(y)\n    {expression}"


@pytest.mark.parametrize(
    ("gini", "mistake"),
    [
        (TWO_CLASSES, "two_classes"),
        (TWO_CLASSES.replace(" if n else 0.0", " + 0 / n"), "two_classes"),
        (changed("return x + 0 / len(y)"), "empty_node"),
        (changed("return x if y else float('nan')"), "empty_node"),
        (changed("return -x"), "sign"),
        (changed("return 100 * x"), "percent"),
        (changed("return 1 - x if y else 0"), "one_minus"),
        (changed("return x / 2"), "factor"),
        (changed("return round(x, 2)"), "rounding"),
        (changed("print(x)"), "printed"),
        (changed("return x ** 2"), None),
        (changed("return x if y else 1"), "constant"),
        (changed("return x if y else undefined"), "name"),
        (changed("return 1 / 0"), "zero_division_error"),
    ],
)
def test_a_mistake_is_named_only_when_it_was_made(mark, gini, mistake):
    result = task(mark(as_module(gini)), "gini")
    assert result.status != "passed"
    assert (result.mistake and result.mistake.id) == mistake


@pytest.mark.parametrize("expression", ["round(x, 4)", "np.float32(x)", "x + 1e-9", "np.array(x)"])
def test_a_right_value_passes_in_any_form(mark, expression):
    assert task(mark(as_module(HEAD, changed(f"return {expression}"))), "gini").score == 4


def test_a_changed_argument_fails(mark):
    sigmoid = task(
        mark(as_module(HEAD, "def sigmoid(z):\n    z *= -1\n    return 1 / (1 + np.exp(z))")), "sigmoid"
    )
    assert (sigmoid.score, sigmoid.mistake.id) == (0, "changed_argument")
    assert "changed `z`" in sigmoid.checks[0].failure.summary


def test_an_exception_shows_only_the_students_lines(mark):
    graded = mark(
        as_module(HEAD, "def sigmoid(z):\n    return helper(z)\ndef helper(z):\n    return np.stack([z, 1])")
    )
    failure = task(graded, "sigmoid").checks[0].failure
    assert [line.text for line in failure.trace] == ["return helper(z)", "return np.stack([z, 1])"]
    assert failure.summary.startswith("ValueError")


def test_an_exception_in_a_check_is_the_students_failure_in_plain_words(mark):
    sigmoid = task(mark(as_module("def sigmoid(z):\n    z + 1")), "sigmoid")
    assert sigmoid.status == "failed"
    assert "returned nothing" in sigmoid.checks[1].failure.summary


def test_a_second_run_gives_the_same_record(mark):
    noisy = as_module(
        HEAD, "def sigmoid(z):\n    return np.random.rand(len(z))\ndef gini(y):\n    return hash(str(y))"
    )
    assert msgspec.json.encode(mark(noisy).result) == msgspec.json.encode(mark(noisy).result)


def test_alike_failures_share_a_behaviour(mark):
    first, second, other = (
        mark(as_module(HEAD, changed(f"return {e}"))).behaviours["trees.gini"]
        for e in ("x ** 2", "np.float64(x * x)", "x ** 3")
    )
    assert first == second != other


def test_a_faulty_check_is_not_graded_rather_than_zero(small_course, tmp_path):
    course = Course(shutil.copytree(small_course.root, tmp_path / "course"))
    with course.hidden_checks("trees").open("a") as checks:
        checks.write("\ndef test_faulty(sigmoid):\n    assert sigmoid(0.0) == 7, 'MARKER_FAULT'\n")
    with Judge(course, Settings(hidden=True)) as judge:
        graded = judge.grade(Submission("ada", {"trees.py": RIGHT.encode()}), ["trees"])
    assert (scores(graded), graded.result.score, graded.result.exit_status) == ([4, 4, None], None, 3)
    assert b"MARKER" not in msgspec.json.encode(graded.result)
    assert graded.attention[0].startswith("solutions/checks/test_trees.py:")


MEAN = """
class Mean:
    def fit(self, values):
        if not values:
            raise ValueError
        self.mean_ = sum(values) / len(values)
        return self
    def predict(self, count):
        return (self.mean_,) * count
"""
TOTAL = "from grader import load_dataset\ntotal = 0\nfor y in load_dataset('pairs').y:\n    total += y\n"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (MEAN + TOTAL, [4, 4]),
        (MEAN + "input()\n" + TOTAL + "raise SystemExit", [4, 4]),
        (MEAN.replace("raise ValueError", "return self") + "total = 8", [3.5, 1]),
        (MEAN.replace("self.mean_ = ", "self.mean_ = getattr(self, 'mean_', 0) + ") + "total = ...", [1, 0]),
    ],
)
def test_classes_and_values(mark, code, expected):
    assert scores(mark({"models.py": code}, "models")) == expected


def test_one_student_cannot_change_the_next(mark):
    mark(as_module(HEAD, "def sigmoid(z):\n    np.exp = None\n    open('left.py', 'w').close()"))
    clean = SIGMOID.replace("return", "assert not __import__('os').path.exists('left.py')\n    return")
    assert task(mark(as_module(HEAD, clean)), "sigmoid").score == 4


MEAN = """
class Mean:
    def fit(self, values):
        FITS.append(values)
        if not values:
            raise ValueError("no values")
        self.mean_ = sum(values) / len(values) + {shift}
        return self

    def predict(self, count):
        return [self.mean_] * count
FITS = []
"""


@pytest.mark.parametrize(
    ("shift", "status"),
    [("0", "passed"), ("1e-9", "passed"), ("1e-9 + FITS.count(values) - 1", "passed"), ("1", "failed")],
)
def test_a_check_that_looks_at_answers_asks_each_once(mark, shift, status):
    """Whether or not an answer is the reference's to the last bit, the check makes the same calls."""
    assert task(mark({"models.py": MEAN.format(shift=shift)}, "models"), "Mean").status == status


PERCENT = GINI.replace("return 1 -", "return 100 - 100 *")


@pytest.mark.parametrize(
    ("weighted", "followed"),
    [
        (WEIGHTED.replace("    return", "    while gini([0, 1]) > 1: pass\n    return"), ["gini"]),
        # Slow, and right only with the student's own helper.
        (
            "import time\nSEEN = []\ndef weighted_gini(groups):\n"
            "    until = time.process_time() + (0 if SEEN else 0.5)\n"
            "    while time.process_time() < until: pass\n"
            "    SEEN.append(groups)\n"
            "    return sum(len(g) * gini(g) for g in groups) / sum(map(len, groups)) / 100",
            [],
        ),
    ],
    ids=["endless", "slow"],
)
def test_a_task_that_runs_long_on_a_wrong_helper_keeps_its_marks(mark, weighted, followed):
    result = task(mark(as_module(PERCENT, weighted), time_scale=20), "weighted_gini")
    assert (result.score, result.followed_through) == (4, followed)
