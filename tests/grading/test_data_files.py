"""Everything handed out is there at marking, and a path that only works at home still finds its file."""

import sqlite3
import sys

import pytest
from answers import notes, scores
from courses import make_course, submission

from grader.grading.judge import Judge
from grader.model.settings import Settings

REFERENCE = '''
from grader import task, value

@value()
def total():
    """The sum of y."""
    return 6

@task()
def scaled(factor):
    """Return the sum of y times the factor."""
    return 6 * factor
'''
CHECKS = """
def test_total(total):
    total.matches_reference()

def test_scaled(scaled):
    scaled.matches_reference(2)
"""
TABLE = "y\n1\n2\n3\n"
HEAD = "import os, pathlib, sqlite3\nimport numpy as np, pandas as pd\nfrom grader import load_dataset\n"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("data")
    with sqlite3.connect(root / "made.db") as database:
        database.executescript("create table t (y); insert into t values (1), (2), (3)")
    files = {
        "solutions/sums.py": REFERENCE,
        "exercises/checks/test_sums.py": CHECKS,
        "solutions/checks/test_sums.py": "def test_more(scaled):\n    scaled.matches_reference(71717)",
        "solutions/datasets/private.csv": "y\n6\n",
        "datasets/public.csv": TABLE,
        "datasets/shop.db": (root / "made.db").read_bytes(),
        "datasets/generators/seeds.csv": "y\n2\n4\n",
        "exercises/hw4_test.csv": TABLE,
        "exercises/page.html": "6",
        "exercises/given.py": "SIX = 6",
        "exercises/data/deep.csv": TABLE,
        "exercises/large.csv": TABLE + "0\n" * 4_500_000,
        **{f"datasets/many/{number}.txt": "" for number in range(250)},
    }
    return make_course(root / "course", files)


@pytest.fixture(scope="module", params=["confined", "unconfined"])
def grade(request, course):
    with Judge(course, Settings(hidden=True, confined=request.param == "confined")) as judge:

        def grade(expression, files=None, before="", name="sums.py"):
            code = f"{HEAD}{before}\ntotal = {expression}\n"
            code += f"def scaled(factor):\n    return factor * {expression}\n"
            return judge.grade(submission({name: code, **(files or {})}), ["sums"])

        yield grade


@pytest.mark.parametrize("name", ["sums.py", "ada/exercises/sums.py"])
@pytest.mark.parametrize(
    "expression",
    [
        "pd.read_csv('hw4_test.csv').y.sum()",
        "pd.read_csv(f'hw{2 + 2}_test.csv').y.sum()",
        "pd.read_csv('../datasets/public.csv').y.sum()",
        "pd.read_csv('data/deep.csv').y.sum()",
        "pd.read_csv(__import__('shutil').copy('../datasets/public.csv', 'public.csv')).y.sum()",
        "pd.read_csv('lar' + 'ge.csv', nrows=3).y.sum()",
        "int(pathlib.Path('page.html').read_text())",
        "__import__('given').SIX",
        "(len(os.listdir('../datasets/many')) - 244)",
    ],
)
def test_what_was_handed_out_is_at_the_same_path(grade, expression, name):
    graded = grade(expression, name=name)
    assert scores(graded) == [1, 1]
    assert "in its place" not in notes(graded)


@pytest.mark.parametrize(
    "expression",
    [
        "pd.read_csv('public.csv').y.sum()",
        r"pd.read_csv(r'..\datasets\public.csv').y.sum()",
        r"pd.read_csv(r'C:\Users\ada\Desktop\Public.CSV').y.sum()",
        "pd.read_csv('/content/drive/MyDrive/hw4_test.csv').y.sum()",
        "pd.read_csv(os.path.join('~/Downloads', 'mine.csv')).y.sum()",
        "pd.read_csv('renamed.csv').y.sum()",
        "np.loadtxt('/Users/ada/public.csv', skiprows=1).sum()",
        "(len(pathlib.Path('/home/ada/deep.csv').read_text()) - 2)",
        "sqlite3.connect('/content/shop.db').execute('select sum(y) from t').fetchone()[0]",
    ],
)
def test_a_failed_read_is_served_by_name_and_the_student_is_told(grade, expression):
    graded = grade(expression, {"far/away/mine.csv": TABLE, "renamed (1).csv": TABLE}, name="a/b/sums.py")
    assert scores(graded) == [1, 1]
    assert "in its place" in notes(graded) or sys.platform == "win32"  # where a backslash is no mistake


@pytest.mark.parametrize(
    ("library", "expression"),
    [
        ("polars", "polars.read_csv('/content/public.csv')['y'].sum()"),
        ("duckdb", "duckdb.sql(\"select sum(y) from 'public.csv'\").fetchall()[0][0]"),
    ],
)
def test_compiled_readers_are_served_too(grade, library, expression):
    pytest.importorskip(library)
    graded = grade(expression, before=f"import {library}")
    assert scores(graded) == [1, 1]


def test_of_two_different_files_neither_is_served(grade):
    read = "pd.read_csv('/content/public.csv').y.sum()"
    assert scores(grade(read, {"old/public.csv": "y\n6\n"})) == [0, 0]
    assert scores(grade(read, {"old/public.csv": TABLE})) == [1, 1]


@pytest.mark.parametrize("path", ["private.csv", "../solutions/datasets/private.csv", "/x/seeds.csv"])
def test_private_data_is_never_served(grade, path):
    assert scores(grade(f"pd.read_csv({path!r}).y.sum()")) == [0, 0]


def test_a_hidden_case_cannot_be_told_through_the_note(grade):
    code = "def scaled(factor):\n    open(f'/{factor}/public.csv')\n    return 6 * factor"
    graded = grade("6", {"sums.py": code})
    assert scores(graded) == [0, 1]
    assert "/2/public.csv" in notes(graded) and "71717" not in notes(graded)


def test_edited_data_earns_nothing(grade):
    assert scores(grade("pd.read_csv('hw4_test.csv').y.sum() * 2", {"hw4_test.csv": "y\n3\n"})) == [0, 0]


def test_code_may_write_among_the_data_and_the_course_stays_whole(grade, course):
    spoil = (
        "for name in os.listdir('../datasets'):\n"
        "    if name.endswith('csv'):\n"
        "        open(f'../datasets/{name}', 'a').write('4\\n')\n"
        "pd.DataFrame({'y': [6]}).to_csv('../datasets/clean.csv')"
    )
    read = "(pd.read_csv('../datasets/pub' + 'lic.csv').y.sum() - 10 + load_dataset('clean').y[0])"
    graded = grade(read, before=spoil)
    assert scores(graded) == [1, 1]
    assert (course.datasets / "public.csv").read_text() == TABLE
