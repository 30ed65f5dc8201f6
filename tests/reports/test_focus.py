import pytest
from reports.samples import crash, result_of, task, wrong_gini

from grader.reports import wording
from grader.reports.focus import by_cause, first_to_fix


@pytest.mark.parametrize(
    ("tasks", "first"),
    [
        ([task("a"), task("b", "not_graded")], None),
        ([task("a", "missing"), task("b", "timeout")], "b"),
        ([task("a", "failed", fix_first=["b"]), task("b", "failed")], "b"),
        ([task("a", "missing"), task("b", "missing"), task("c", "error", fix_first=["b"])], "b"),
        ([task("a", "failed", fix_first=["elsewhere"])], "a"),
        ([task("a", "missing", "early"), task("b"), task("c", "missing")], "c"),
    ],
)
def test_first_to_fix(tasks, first):
    found = first_to_fix(result_of(*tasks))
    assert (found and found.name) == first


def test_tasks_that_one_line_stops_are_one_cause():
    groups = by_cause(result_of(crash("a"), wrong_gini(), crash("b")))
    assert [[task.name for task in group] for group in groups] == [["a", "b"], ["gini"]]


def test_percentages_keep_their_ends_for_none_and_all():
    assert [wording.percent(part, 2000) for part in (0, 1, 1000, 1999, 2000)] == [0, 1, 50, 99, 100]
    assert wording.percent(0, 0) == 0
