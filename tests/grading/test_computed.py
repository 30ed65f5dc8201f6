"""A value that is marked as computed must hold on other data."""

import io
import shutil

import msgspec
import pandas as pd
import pytest
from courses import make_course
from people import PEOPLE, SOURCE, lost, work

from grader.authoring.audit.run import audit_course
from grader.authoring.build import build
from grader.course.handout import handout
from grader.course.layout import Course
from grader.grading.judge import Judge
from grader.model.settings import Settings

TABLE = pd.read_csv(io.StringIO(PEOPLE))
CLEAN = TABLE.dropna().to_csv(index=False)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    files = {"solutions/ages.py": SOURCE, "datasets/people.csv": PEOPLE}
    return make_course(tmp_path_factory.mktemp("computed"), files)


@pytest.fixture(scope="module")
def judge(course):
    with Judge(course, Settings(hidden=True, confined=True)) as judge:
        yield judge


@pytest.mark.parametrize(
    ("load", "files"),
    [
        ('people = load_dataset("people")', {}),
        ('people = pd.read_csv("../datasets/people.csv")', {}),
        (r'people = pd.read_csv(r"C:\Users\ada\people.csv")', {}),
        ('people = pd.read_csv("COURSE/datasets/people.csv")', {}),
        ('people = pd.read_csv("data/people (1).csv")', {"data/people (1).csv": PEOPLE}),
        ('people = pd.read_csv("mine.csv")', {"mine.csv": TABLE.to_csv(index=False, lineterminator="\r\n")}),
        (
            'people = pd.DataFrame(np.genfromtxt("people.csv", delimiter=",", names=True))\n'
            'people["town"] = load_dataset("people").town',
            {},
        ),
        (
            'load_dataset("people").add_suffix("_").to_csv("people.csv")\n'
            'people = pd.read_csv("people.csv", index_col=0).rename(columns=lambda c: c[:-1])',
            {},
        ),
        (
            'if not os.path.exists("kept.json"):\n    load_dataset("people").to_json("kept.json")\n'
            'people = pd.read_json("kept.json")',
            {"kept.json": TABLE.to_json()},
        ),
    ],
)
def test_every_way_to_read_the_table_gets_the_other_data(judge, course, load, files):
    submission = work(files, load=load.replace("COURSE", str(course.root)))
    assert lost(judge.grade(submission, ["ages"])) == set()


def test_a_copy_that_was_altered_on_saving_gets_the_other_data_too(judge):
    copy = TABLE.assign(id=TABLE.id.map("{:03}".format)).to_csv(index=False)
    submission = work({"mine.csv": copy}, load='people = pd.read_csv("mine.csv")', clean="...")
    assert lost(judge.grade(submission, ["ages"])) == {"clean"}


@pytest.mark.parametrize("clean", [{}, {"clean": "..."}])
def test_a_value_may_come_from_a_cleaned_file_that_is_saved_or_handed_in(judge, clean):
    submission = work(
        {"clean.csv": CLEAN}, mean_age='mean_age = pd.read_csv("clean.csv").age.mean()', **clean
    )
    assert lost(judge.grade(submission, ["ages"])) == set()


def test_a_typed_value_earns_nothing_and_costs_once(judge, course):
    graded = judge.grade(work(mean_age=f"mean_age = {TABLE.age.mean()}"), ["ages"])
    assert lost(graded) == {"mean_age"}
    typed = graded.result.tasks[1]
    assert (typed.score, typed.mistake.id) == (0, "not_computed")
    for version in course.other_data("ages"):
        secret = pd.read_csv(version / "datasets/people.csv").age.mean()
        assert str(secret)[:5].encode() not in msgspec.json.encode(graded.result)


def test_a_wrong_value_costs_once(judge):
    assert lost(judge.grade(work(mean_age="mean_age = people.age.median()"), ["ages"])) == {"mean_age"}


@pytest.mark.parametrize(
    ("library", "mean"),
    [
        ("polars", r'polars.read_csv(r"D:\data\people.csv")["age"].mean()'),
        ("duckdb", """duckdb.sql("select avg(age) from 'people.csv'").fetchall()[0][0]"""),
        ("duckdb", """duckdb.sql("select avg(age) from '../datasets/people.csv'").fetchall()[0][0]"""),
    ],
)
def test_a_library_that_opens_files_itself_gets_the_other_data(judge, library, mean):
    pytest.importorskip(library)
    assert lost(judge.grade(work(mean_age=f"import {library}\nmean_age = {mean}"), ["ages"])) == set()


@pytest.mark.parametrize("size", ["8 * k", "40"])
def test_a_value_that_was_read_off_a_plot_is_fair(judge, size):
    submission = work(k="k = 5", youngest=f"youngest = people.age.nsmallest({size}).mean()")
    assert lost(judge.grade(submission, ["ages"])) == set()


def test_a_typed_value_after_a_fair_one_still_loses(judge):
    submission = work(k="k = 5", youngest=f"youngest = {TABLE.age.nsmallest(40).mean()}")
    assert lost(judge.grade(submission, ["ages"])) == {"youngest"}


def test_the_handout_names_the_computed_tasks_and_holds_no_other_data(course):
    files = handout(course, ["ages"], "release").files
    assert files["exercises/ages.py"].count(b"Compute this from the data") == 3
    assert b"other_data" not in files["exercises/ages.py"] + files["exercises/ages.ipynb"]
    assert [name for name in files if name.endswith(".csv")] == ["datasets/people.csv"]


def test_the_audit_passes(course):
    assert [finding for report in audit_course(course, ["ages"], 1) for finding in report.findings] == []


def test_draws_are_kept_and_their_loss_is_noticed(course, tmp_path):
    copy = Course(shutil.copytree(course.root, tmp_path / "copy"))
    stored = copy.other_data("ages")[0] / "datasets/people.csv"
    stored.write_text(earlier := "".join(PEOPLE.splitlines(keepends=True)[:51]))  # as another NumPy drew it
    assert not any(report.is_problem for report in build(copy, mode="force"))
    assert stored.read_text() == earlier
    shutil.rmtree(copy.drawn("ages"))
    assert any(report.is_problem for report in build(copy, mode="check"))
    with Judge(copy, Settings(hidden=True)) as judge:
        assert judge.grade(work(), ["ages"]).result.tasks[1].status == "not_graded"


@pytest.mark.parametrize(
    ("declaration", "message"),
    [
        ("", "needs other data"),
        ('other_data("peple.csv")', "did you mean 'people.csv'"),
        ('other_data("people", lambda table, rng: table[::-1])', "no other data shows a typed-in answer"),
        ('other_data("people", lambda table, rng: None)', "must return a DataFrame"),
        ('other_data("people", lambda table, rng: table[["id"]])', "The reference fails on the other data"),
    ],
)
def test_build_refuses_other_data_that_does_not_serve(tmp_path, declaration, message):
    source = SOURCE.replace('other_data("people.csv")', declaration)
    with pytest.raises(AssertionError, match=message):
        make_course(tmp_path, {"solutions/ages.py": source, "datasets/people.csv": PEOPLE})
