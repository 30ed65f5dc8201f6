"""One rounding rule, views that add up as shown, and tasks that wait for a person."""

import io
import re
from decimal import ROUND_HALF_UP, Decimal
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reports.samples import result_of, task
from rich.console import Console

from grader.model.results import Adjustment, Check, HiddenCheck, TaskResult, rounded, shares
from grader.platforms.classroom50.results import scores
from grader.platforms.gradescope.results import results
from grader.reports import wording
from grader.reports.feedback import feedback_page
from grader.reports.github import annotations, step_summary
from grader.reports.junit import junit_xml
from grader.reports.terminal import print_result

seeded = settings(derandomize=True, deadline=None, max_examples=60)
VERDICTS = st.lists(st.booleans(), min_size=1, max_size=7)
POINTS = st.sampled_from([0.125, 1 / 3, 0.5, 1, 2.5, 7, 22.625, 100])
SHARE = st.sampled_from([0.25, 0.3, 1 / 3])


def checked(visible, hidden, points, share=0.25, id="trees.gini"):
    def outcome(passed, weight):
        return "A check", "passed" if passed else "failed", 0.0, weight

    checks = [Check(*outcome(passed, points * share / len(visible)), 1) for passed in visible]
    secret = [HiddenCheck(*outcome(passed, points * (1 - share) / len(hidden))) for passed in hidden]
    status = "passed" if all(visible + hidden) else "failed"
    return TaskResult(id, "", status, 0.0, points, checks=checks, hidden_checks=secret).out_of(points)


def added(figures):
    """Add figures as a reader would: from their text."""
    return sum(Decimal(str(figure).replace("−", "-")) for figure in figures)


def terminal(result):
    console = Console(file=io.StringIO(), width=110)
    print_result(result, console)
    return console.file.getvalue()


@seeded
@given(st.integers(-1_000_000, 1_000_000), st.sampled_from([0, 1e-11, -1e-11]))
def test_a_half_rounds_up_whatever_the_float_noise(thousandths, noise):
    exact = Decimal(thousandths).scaleb(-3).quantize(Decimal("0.01"), ROUND_HALF_UP)
    assert rounded(thousandths / 1000 + noise) == float(exact)


def test_known_figures():
    assert [wording.points(x) for x in (22.625, 1.005, -2.645, -0.001)] == ["22.63", "1.01", "-2.65", "0"]
    assert shares(1, [1, 1, 1]) == [0.33, 0.34, 0.33]
    assert checked([True, True, False], [], 1, share=1).out_of(100).score == 66.67


@seeded
@given(VERDICTS, VERDICTS, POINTS, POINTS, SHARE)
def test_checks_add_up_to_a_mark_that_is_rounded_once(visible, hidden, points, new_points, share):
    marked = checked(visible, hidden, points, share).out_of(new_points)
    checks = marked.checks + marked.hidden_checks
    assert added(c.score for c in checks) == added([marked.score])
    assert added(c.max_score for c in checks) == added([marked.max_score]) == added([rounded(new_points)])
    assert all(c.score == (c.max_score if c.status == "passed" else 0) and c.max_score >= 0 for c in checks)
    exact = new_points * (share * sum(visible) / len(visible) + (1 - share) * sum(hidden) / len(hidden))
    assert marked.score == pytest.approx(exact, abs=0.0151)
    assert marked.out_of(new_points) == marked
    perfect = checked([True] * len(visible), [True] * len(hidden), points, share).out_of(new_points)
    assert perfect.score == perfect.max_score
    # Gradescope shows the visible checks before the deadline.
    assert checked(visible, [True] * len(hidden), points, share).out_of(new_points).checks == marked.checks


@seeded
@given(
    st.lists(st.tuples(VERDICTS, VERDICTS, POINTS), min_size=2, max_size=20),
    st.sampled_from([10, 12.5, 20, 100]),
    st.lists(st.sampled_from([1.5, -0.125, -500]), max_size=2),
)
def test_every_view_adds_up_as_shown(outcomes, late_percent, others):
    tasks = [checked(*outcome, id=f"topic{n % 2}.task{n}") for n, outcome in enumerate(outcomes)]
    result = result_of(*tasks).adjusted(late_percent, "Late", [Adjustment(x, "Other") for x in others])
    subtotal, total = added(t.score for t in tasks), added([result.score])

    page = feedback_page(result)
    *steps, last = re.findall(r"<li><b>(.*?)</b>", page)
    assert added(steps) == added([last]) == total >= 0
    assert added(steps[:1]) == added(re.findall(r'</h2> <span class="soft">(\S+) /', page)) == subtotal

    text = terminal(result)
    assert added(re.findall(r"(?m)^topic\d.* ([\d.]+)/", text)) == subtotal
    assert added(re.findall(r"(?m)^ *([-+]?[\d.]+)  [A-Z]", text)) == total

    summary = step_summary(result)
    assert added(re.findall(r"All of .*\*\*(\S+) /", summary)) == subtotal
    assert added(re.findall(r"\| \| ([-+]?[\d.]+) \|", summary)) == total

    junit = ElementTree.fromstring(junit_xml(result))
    for path in ("testsuite", "testsuite/testcase"):
        assert added(p.get("value") for p in junit.findall(f"{path}/properties/*[@name='score']")) == subtotal
    gradescope = results({t.id: t.max_score for t in tasks}, {t.id: t for t in tasks}, [], 0)
    assert added(test["score"] for test in gradescope["tests"]) == subtotal
    assert scores(result)["score"] == subtotal * 100


def test_a_task_that_waits_for_a_person_is_no_fault():
    essay = task("essay", "unmarked")
    result = result_of(task("gini"), essay).adjusted(10, "Late", [])
    assert (result.score, result.exit_status) == (None, 0)
    for view in (feedback_page(result), terminal(result), step_summary(result), *annotations(result)):
        assert "will be marked by a person" in view and "2 of 2 points" in view
        assert "not graded" not in view.lower()
    junit = ElementTree.fromstring(junit_xml(result))
    assert [junit.get(name) for name in ("failures", "errors", "skipped")] == ["0", "0", "1"]
    [test] = results({essay.id: 2}, {essay.id: essay}, [], 0)["tests"]
    assert "score" not in test and "A person marks this task." in test["output"]
    assert (scores(result)["score"], scores(result)["max-score"]) == (200, 200)
    assert result_of(essay, task("gini", "not_graded")).exit_status == 3
