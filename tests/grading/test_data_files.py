"""Everything handed out is there at marking, and a path that only works at home still finds its file."""

import io
import os
import sqlite3
import sys
import zipfile
from pathlib import Path

import pytest
from answers import notes, scores
from courses import make_course, submission

from grader.grading.judge import Judge
from grader.intake.archive import submission_of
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
HEAD = """import glob, os, pathlib, shutil, sqlite3, tempfile
import numpy as np, pandas as pd
from grader import load_dataset
"""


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
        "pd.read_csv('/content/public (1).csv').y.sum()",
        "pd.read_csv('/content/donn\xe9es.csv').y.sum()",
        "6 * os.path.exists('/Users/ada/public.csv')",
        "6 * os.path.isfile(r'C:\\data\\mine.csv')",
        "6 * (pathlib.Path.home() / 'Downloads' / 'public.csv').exists()",
        "(os.path.getsize('/content/drive/deep.csv') - 2)",
        "pd.read_csv(glob.glob('/Users/ada/public.csv')[0]).y.sum()",
        "pd.read_csv(shutil.copy2('/Users/ada/public.csv', 'copy.csv')).y.sum()",
        "(os.path.exists('/Users/ada/mine.csv') and 6 * len(os.listdir('/Users/ada/')))",
        "(os.chdir('/Users/ada/hw') or pd.read_csv('public.csv').y.sum())",
        "np.loadtxt('/Users/ada/public.csv', skiprows=1).sum()",
        "(len(pathlib.Path('/home/ada/deep.csv').read_text()) - 2)",
        "sqlite3.connect('/content/shop.db').execute('select sum(y) from t').fetchone()[0]",
    ],
)
def test_a_failed_read_is_served_by_name_and_the_student_is_told(grade, expression):
    files = dict.fromkeys(["far/away/mine.csv", "renamed (1).csv", "donne\u0301es.csv"], TABLE)
    graded = grade(expression, files, name="a/b/sums.py")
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


def test_a_compiled_reader_in_a_helper_is_served(grade):
    pytest.importorskip("polars")
    helper = {"mine.py": "import polars\nSIX = polars.read_csv('/content/public.csv')['y'].sum()"}
    assert scores(grade("SIX", helper, before="from mine import SIX")) == [1, 1]


@pytest.mark.parametrize(
    "path",
    [
        "'cleaned/public.csv'",
        "tempfile.mkdtemp() + '/public.csv'",
        "'/Users/ada/other.csv'",
        "'/Users/ada/public-2.csv'",
        "'/Users/ada/private.csv'",
        "'/Users/ada/seeds.csv'",
    ],
)
def test_a_file_that_is_missing_at_home_too_or_private_is_not_found(grade, path):
    assert scores(grade(f"(0 if os.path.exists({path}) else 6)")) == [1, 1]


@pytest.mark.parametrize("path", ["out/clean.csv", "/no/such/laptop/clean.csv", "/no/such/laptop/public.csv"])
def test_a_file_saved_to_a_folder_that_is_only_at_home_is_read_back(grade, path):
    save = f"pd.DataFrame({{'z': [6]}}).to_csv({path!r})"
    assert scores(grade(f"({save} or os.path.exists({path!r}) and pd.read_csv({path!r}).z[0])")) == [1, 1]


def test_a_file_saved_to_tmp_is_read_back(grade):
    path = f"/tmp/fairmark-test-{os.getpid()}.csv"
    save = f"pd.DataFrame({{'z': [6]}}).to_csv({path!r})"
    graded = grade(f"({save} or os.path.exists({path!r}) and pd.read_csv({path!r}).z[0])")
    Path(path).unlink(missing_ok=True)  # unconfined code has really written it
    assert scores(graded) == [1, 1]


@pytest.mark.parametrize("name", ["'mine.csv'", "'public.csv'", "[n for n in uploaded if 'mine' in n][0]"])
def test_an_upload_to_colab_is_served(grade, name):
    before = "import io\nfrom google.colab import drive, files\nuploaded = files.upload()"
    graded = grade(f"pd.read_csv(io.BytesIO(uploaded[{name}])).y.sum()", {"mine.csv": TABLE}, before)
    assert scores(graded) == [1, 1]


def test_code_that_asks_whether_it_is_on_colab_is_not(grade):
    before = "try:\n    from google.colab import files\n    N = 0\nexcept ImportError:\n    N = 6"
    assert scores(grade("N", before=before)) == [1, 1]


def test_code_may_read_a_zip_that_was_handed_in(course):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("inner.csv", TABLE)
    files = {
        "mine.zip": packed.getvalue(),
        "sums.py": f"{HEAD}total = pd.read_csv('mine.zip').y.sum()".encode(),
    }
    handed_in = submission_of("ada", [(name, len(data), data.__bytes__) for name, data in files.items()])
    with Judge(course, Settings(hidden=True)) as judge:
        assert scores(judge.grade(handed_in, ["sums"])) == [1, 0]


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
