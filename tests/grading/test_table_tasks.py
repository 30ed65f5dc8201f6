"""Row order, small numbers and other libraries' answers, from an author's files to the mark."""

import pytest

from grader.authoring.build import build
from grader.course.layout import Course
from grader.grading.judge import Judge
from grader.model.settings import Settings
from grader.model.submission import Submission

REFERENCE = '''
from grader import task, unordered

@task
def by_day(table):
    """Return the rows sorted by their index."""
    return table.sort_index()

@task
def totals(table):
    """Return the total sold in each shop."""
    return table.groupby("shop")[["sold"]].sum()

@task(compare=unordered)
def busy(table):
    """Return the rows that sold more than 1."""
    return table[table["sold"] > 1]

@task
def chances(table):
    """Return 0.001 to the power of each number sold."""
    return 0.001 ** table["sold"].to_numpy()

@task
def tree(table):
    """Return a decision tree."""
    from sklearn.tree import DecisionTreeClassifier
    return DecisionTreeClassifier()
'''
CHECKS = """
import pandas as pd
from sklearn.tree import DecisionTreeClassifier
TABLE = pd.DataFrame({"shop": list("bab"), "sold": [2, 1, 3]}, index=[7, 9, 8])

def test_tree(tree):
    assert isinstance(tree(TABLE), DecisionTreeClassifier), "Return a tree."
""" + "".join(
    f"def test_{name}({name}):\n    {name}.matches_reference(TABLE)\n"
    for name in ("by_day", "totals", "busy", "chances")
)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("tables")
    files = {
        "solutions/shops.py": REFERENCE,
        "solutions/seed.txt": "1",
        "solutions/checks/test_shops.py": CHECKS,
        "exercises/checks/test_shops.py": CHECKS,
    }
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    assert not [outcome for outcome in build(Course(root)) if outcome.is_problem]
    return Course(root)


@pytest.fixture(scope="module", params=["batch", "workspace"])
def judge(course, request):
    with Judge(course, Settings(hidden=request.param == "batch", confined=request.param == "batch")) as judge:
        yield judge


@pytest.mark.parametrize(
    ("task", "answer", "status"),
    [
        ("by_day", "table.loc[sorted(table.index)]", "passed"),
        ("by_day", "table", "failed"),
        ("totals", "table.groupby('shop', sort=False).sum()", "passed"),
        ("totals", "table.groupby('shop').sum().style", "passed"),
        ("busy", "table.query('sold > 1')[::-1].reset_index(drop=True)", "passed"),
        ("busy", "table", "failed"),
        ("chances", "[1e-6, 1e-3, 1e-9]", "passed"),
        ("chances", "[0, 1e-3, 0]", "failed"),
        ("tree", "type('Mine', (DecisionTreeClassifier,), {})()", "passed"),
        ("tree", "type('DecisionTreeClassifier', (), {})()", "failed"),
    ],
)
def test_verdict(judge, task, answer, status):
    code = f"from sklearn.tree import DecisionTreeClassifier\ndef {task}(table):\n    return {answer}\n"
    submission = Submission("ada", {"shops.py": code.encode()})
    (result,) = judge.grade(submission, ["shops"], only={f"shops.{task}"}).result.tasks
    assert result.status == status
