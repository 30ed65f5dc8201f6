"""Weights, credit by the case, and tasks that are a bonus or carry no points."""

import msgspec
import pytest
from courses import make_course, submission
from hypothesis import given
from hypothesis import strategies as st

from grader.classroom.gradebook.policy import Policy
from grader.classroom.gradebook.student_policy import StudentPolicy, task_points
from grader.classroom.stages.score import apply_policy
from grader.grading.judge import Judge
from grader.model.results import Check, TaskResult, rounded
from grader.model.settings import Settings
from grader.platforms.classroom50.results import UNITS_PER_POINT, scores
from grader.platforms.gradescope.results import _tests

FILES = {
    "solutions/sums.py": '''
        """Sums"""
        from grader import task

        @task(points=4)
        def mean(xs):
            """Return the mean, or 0 of nothing."""
            return sum(xs) / len(xs) if xs else 0

        @task(points=2, bonus=True)
        def double(x):
            """Double it."""
            return 2 * x

        @task(points=0)
        def half(x):
            """Halve it."""
            return x / 2
    ''',
    "exercises/checks/test_sums.py": """
        import pytest

        @pytest.mark.weight(3)
        def test_mean(mean):
            mean.matches_reference([1, 2])

        def test_empty(mean):
            mean.matches_reference([])

        def test_double(double):
            double.matches_reference(3)

        def test_half(half):
            half.matches_reference(3)
    """,
    "solutions/checks/test_sums.py": """
        import pytest

        @pytest.mark.per_case
        @pytest.mark.parametrize("size", range(7))
        def test_any(mean, rng, size):
            mean.matches_reference(rng.normal(size=size).tolist())
    """,
}
WORK = "def mean(xs): return sum(xs) / len(xs)\ndef double(x): return x + x\ndef half(x): return x"


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    with Judge(make_course(tmp_path_factory.mktemp("points"), FILES), Settings(hidden=True)) as judge:
        yield judge


@pytest.fixture(scope="module")
def graded(judge):
    return judge.grade(submission({"sums.py": WORK}), ["sums"])


def test_weights_and_cases_share_the_points(graded):
    mean = graded.result.tasks[0]
    assert [(check.score, check.max_score) for check in mean.checks] == [(0.75, 0.75), (0, 0.25)]
    assert msgspec.to_builtins(mean.hidden_checks) == [
        {"title": "Any", "status": "error", "score": 2.57, "max_score": 3, "weight": 3}
    ]
    assert mean.score == 3.32


def test_a_bonus_counts_in_the_score_alone(graded):
    result = graded.result
    assert (result.score, result.max_score) == (5.32, 4)
    assert [(task.status, task.score) for task in result.tasks[1:]] == [("passed", 2), ("failed", 0)]
    assert [(test["score"], test["max_score"]) for test in _tests(result.tasks[1])] == [(2, 0)]
    uploaded = scores(result)
    assert uploaded["score"] == uploaded["max-score"] == 4 * UNITS_PER_POINT
    assert all(test["score"] <= test["max-score"] for test in uploaded["tests"])


def test_a_policy_scales_them_exactly(judge, graded):
    points = task_points(Policy(points={"sums": 400}), [judge.topic("sums").spec])
    assert points == {"sums.mean": 400, "sums.double": 200}
    result = apply_policy(graded, StudentPolicy(points)).result
    assert ([task.score for task in result.tasks], result.max_score) == ([332.14, 200, 0], 400)


@pytest.mark.parametrize(
    ("mark", "told"),
    [("points(2)", "pytest.mark.weight"), ("weight", "one number"), ("weight(-1)", "one number")],
)
def test_a_wrong_mark_is_refused(tmp_path, mark, told):
    checks = FILES["exercises/checks/test_sums.py"].replace("weight(3)", mark)
    with pytest.raises(AssertionError, match=told):
        make_course(tmp_path, FILES | {"exercises/checks/test_sums.py": checks})


@given(st.lists(st.tuples(st.integers(1, 9), st.integers(0, 7)), min_size=1), st.integers(0, 50))
def test_the_figures_add_up(checks, points):
    records = [
        Check("", "passed" if n == 7 else "failed", 0, weight, 7, part=n / 7 % 1) for weight, n in checks
    ]
    task = TaskResult("a.b", "", "failed", 0, 1, checks=records).out_of(points)
    exact = points * sum(weight * n / 7 for weight, n in checks) / sum(weight for weight, _ in checks)
    assert task.score == rounded(exact) == rounded(sum(check.score for check in task.checks))
    assert rounded(sum(check.max_score for check in task.checks)) == points
