"""Whole batches, with real workers."""

import json
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest
from classroom.samples import (
    HIDDEN_VALUE,
    RIGHT,
    SHOUT,
    SQUARES,
    edit,
    run,
    scores,
    table,
    write,
    write_course,
    zipped,
)
from nbclient import NotebookClient

from grader import InputError, grade_batch, read_batch
from grader.classroom.output.dependencies import TopicDependencies
from grader.course.layout import Course

CONFINED = sys.platform == "linux"
CLASS = {
    "ada/sums.py": RIGHT,
    "ada/words.py": SHOUT,
    "bo/sums.py": SQUARES,
    "bo/holiday.png": "",
    "=1+1/words.py": SHOUT,
    "cy/.keep": "",
    "unzip_all.py": "print('not a student')\n",
}
SCORES = {"=1+1": 4, "ada": 10, "bo": 2, "cy": 0}


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    root = write_course(tmp_path_factory.mktemp("course"))
    write(root / "in", CLASS)
    finished = run("in", "--out", "out", *([] if CONFINED else ["--no-sandbox"]), cwd=root)
    assert finished.returncode == 0, finished.stderr
    return root, finished.stdout


@pytest.fixture
def course(first_run, tmp_path, monkeypatch):
    """A copy of the course after its first batch, as the current folder."""
    root = shutil.copytree(first_run[0], tmp_path / "course")
    monkeypatch.chdir(root)
    return root


def again(submissions="in", **options):
    return grade_batch(submissions, "out", jobs=1, sandbox=CONFINED, **options)


def stamps(folder):
    return {
        file: file.stat().st_mtime_ns for file in folder.rglob("*") if file.is_file() and file.name != "lock"
    }


def test_the_fixed_output(first_run):
    root, printed = first_run
    out = root / "out"
    grades = table(out / "grades.csv")
    assert {student: row["score"] for student, row in grades.items()} == {
        "'=1+1": "4",
        "ada": "10",
        "bo": "2",
        "cy": "0",
    }
    assert list(grades["bo"])[:3] == ["student", "score", "max_score"]
    assert [grades["bo"][column] for column in ("max_score", "sums.double", "sums.negate")] == [
        "10",
        "0",
        "2",
    ]
    result = json.loads((out / "students/bo/results.json").read_text("utf-8"))
    assert (result["format"], result["student"], result["tasks"][0]["mistake"]["id"]) == (1, "bo", "squared")
    assert [task["status"] for task in result["tasks"]] == ["failed", "passed", "missing"]
    assert sorted(file.name for file in (out / "students/bo").iterdir()) == ["feedback.html", "results.json"]
    assert not any(HIDDEN_VALUE in file.read_text("utf-8") for file in out.glob("students/*/*"))
    assert HIDDEN_VALUE in (out / "details/bo.html").read_text("utf-8")
    for said in (printed, (out / "index.html").read_text("utf-8")):
        assert "unzip_all.py: matches no student" in said and "holiday.png: matches no topic" in said
    assert "Topics: sums, words" in printed and grades["cy"]["notes"] == "The submission is empty."
    assert sys.platform == "win32" or out.stat().st_mode & 0o077 == 0


def test_data_frames(first_run):
    batch = read_batch(first_run[0] / "out")
    assert batch.grades.set_index("student").score.to_dict() == SCORES
    assert batch.tasks.dropna(subset="mistake")[["student", "task"]].values.tolist() == [
        ["bo", "sums.double"]
    ]
    assert batch.result("ada").score == 10
    with pytest.raises(InputError, match="no finished batch"):
        read_batch(first_run[0] / "in")


def test_a_second_run_from_a_plain_script_starts_and_writes_nothing(course):
    before = stamps(course / "out")
    script = f"""
import sys
import grader
started = []
sys.addaudithook(lambda event, details: event == "subprocess.Popen" and started.append(details))
batch = grader.grade_batch("in", "out", sandbox={CONFINED})
print(batch.graded, batch.moves, started, {{"pytest", "numpy", "pandas", "jinja2"}} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "0 [] [] set()"
    assert stamps(course / "out") == before


@pytest.mark.skipif(not CONFINED, reason="the example needs confinement")
def test_the_example_of_the_python_api_in_a_notebook(course):
    write(course / "submissions", {"bo/sums.py": SQUARES})
    page = (Path(__file__).parents[2] / "docs/python-api.md").read_text("utf-8")
    cell = nbformat.v4.new_code_cell(re.findall(r"```python\n(.*?)```", page, re.S)[0])
    executed = NotebookClient(nbformat.v4.new_notebook(cells=[cell]), kernel_name="python3").execute()
    printed = "".join(output.text for output in executed.cells[0].outputs).split()
    assert printed[3:7] == ["0", "bo", "2.0", "6.0"] and "squared" in printed


def test_only_a_changed_submission_is_graded_again(course):
    before = stamps(course / "out/students/ada")
    write(course / "in", {"bo/sums.py": RIGHT})
    shutil.rmtree(course / "in/=1+1")
    batch = again(topics="sums,words")
    assert (batch.graded, stamps(course / "out/students/ada")) == (1, before)
    assert [(move.student, move.before, move.after, move.why) for move in batch.moves] == [
        ("bo", 2, 6, "submission changed"),
        ("=1+1", 4, None, "no longer in the download"),
    ]
    logged = table(course / "out/changes.csv")["bo"]
    assert (logged["tasks"], logged["details"]) == ("sums.double", "sums.double 0 -> 4")
    assert not (course / "out/students/=1+1").exists() and (course / "out/earlier/=1+1/results.json").exists()


def test_a_changed_reference_is_named_as_the_cause(course):
    edit(course / "solutions/sums.py", "points=2", "points=3")
    assert {move.student: (move.after, move.why) for move in again().moves}["bo"] == (
        3,
        "reference changed; now out of 11",
    )


@pytest.mark.parametrize(
    ("file", "changed"),
    [
        ("solutions/checks/test_sums.py", {"sums": "checks"}),
        ("exercises/checks/test_words.py", {"words": "checks"}),
        ("solutions/sums.py", {"sums": "reference"}),
        ("solutions/words.py", {"sums": "reference", "words": "reference"}),
        ("solutions/checks/helpers.py", {"words": "checks"}),
        ("solutions/checks/conftest.py", {"sums": "checks", "words": "checks"}),
        ("solutions/checks/poem.md", {"words": "data"}),
        ("solutions/datasets/sales_2020.csv", {"words": "data"}),
        ("datasets/photos/0017.png", {"words": "data"}),
        ("datasets/table.csv", {}),
        ("datasets/README.md", {}),
        ("solutions/seed.txt", {"sums": "seed", "words": "seed"}),
        ("solutions/lessons/sums.md", {}),
        ("solutions/built/sums.json", {}),
        ("exercises/sums.ipynb", {}),
    ],
)
def test_what_a_topic_depends_on(tmp_path, file, changed):
    def bases():
        return {topic: TopicDependencies(Course(tmp_path), True).of(topic) for topic in ("sums", "words")}

    write_course(tmp_path)
    edit(tmp_path / "solutions/sums.py", "from grader", "from solutions.words import shout\nfrom grader")
    edit(tmp_path / "solutions/checks/test_words.py", "import pytest", "import pytest, helpers")
    reads = 'open("poem.md"), open(f"sales_{year}.csv"), open(f"photos/{number}.png")'
    write(tmp_path, {"solutions/checks/helpers.py": reads})
    before = bases()
    write(tmp_path, {file: f"{(tmp_path / file).read_text() if (tmp_path / file).exists() else ''}# 2\n"})
    after = bases()
    assert {
        t: part.partition(":")[0] for t in after for part, _ in after[t].items() - before[t].items()
    } == changed


@pytest.mark.parametrize("installed", ["numpy-99.0.dist-info/METADATA", "copied_in.py"])
def test_an_installed_library_counts_as_a_change(tmp_path, monkeypatch, installed):
    course = Course(write_course(tmp_path / "course"))
    before = TopicDependencies(course, True).of("sums")
    monkeypatch.syspath_prepend(write(tmp_path / "site-packages", {installed: ""}))
    assert TopicDependencies(course, True).of("sums") != before


def test_data_regrades_only_those_who_read_it(course):
    reads = "from grader import load_dataset\ndef negate(x):\n    return -x * load_dataset('table').a[0]\n"
    write(course, {"in/ada/sums.py": RIGHT + reads})
    assert scores(again())["ada"] == 10
    write(course, {"datasets/table.csv": "a\n2\n"})
    batch = again()
    assert (batch.graded, [move.why for move in batch.moves]) == (1, ["data changed (datasets/table.csv)"])


def test_a_policy_runs_no_code_and_is_remembered(course):
    policy = (
        'drop = ["words"]\n[[adjustments]]\nstudent = "bo"\npoints = 1.5\ncomment = "Good <b>question</b>"\n'
    )
    write(course, {"policy.toml": policy})
    batch = again(policy="policy.toml")
    assert (batch.graded, scores(batch)) == (0, {"=1+1": 0, "ada": 6, "bo": 3.5, "cy": 0})
    assert {move.student: move.why for move in batch.moves}[
        "bo"
    ] == "policy changed (points, adjustment); now out of 6"
    assert "Good &lt;b&gt;question" in (course / "out/students/bo/feedback.html").read_text("utf-8")
    assert scores(again()) == scores(batch)
    (course / "policy.toml").unlink()
    with pytest.raises(InputError, match="--no-policy"):
        again()
    assert scores(again(policy=False)) == SCORES


def test_reveal_waits_for_the_deadline(course):
    write(
        course, {"policy.toml": 'time_zone = "UTC"\ndeadline = 2020-01-01\n[extensions]\nbo = 2999-01-01\n'}
    )
    with pytest.raises(InputError, match="2999-01-01"):
        again(reveal=True, policy="policy.toml")
    assert again(reveal=True).graded == 0
    assert HIDDEN_VALUE in (course / "out/students/bo/feedback.html").read_text("utf-8")


def test_a_faulty_check_keeps_good_marks_and_gives_no_zero(course):
    hidden = course / "solutions/checks/test_words.py"
    edit(hidden, "shout.matches_reference(value)", "assert shout(value) == undefined_name")
    write(course / "in", {"dee/words.py": SHOUT, "dee/sums.py": SQUARES})
    broken = again()
    assert (broken.exit_status, scores(broken)) == (3, SCORES | {"dee": None})
    grades = table(course / "out/grades.csv")
    assert (grades["dee"]["score"], grades["dee"]["words.shout"]) == ("", "")
    assert grades["ada"]["status"] == "earlier marks kept"
    assert "undefined_name" not in "".join(
        file.read_text("utf-8") for file in course.glob("out/students/*/*")
    )
    edit(hidden, "assert shout(value) == undefined_name", "shout.matches_reference(value)")
    mended = again()
    assert (mended.exit_status, scores(mended)) == (0, SCORES | {"dee": 6})


def test_from_a_canvas_zip_to_its_uploads(course):
    sheet = (
        "Student,ID,SIS Login ID,Section,Sums (771)\n    Points Possible,,,,6.00\n"
        '"King, Ada",11,ak,A,\n"King, Ada",12,ak2,A,\n"Poe, Cy",13,cp,A,\n'
    )
    write(course, {"sheet.csv": sheet})
    zipped(course / "in.zip", {"kingada_11_901_sums-1.py": RIGHT, "kingada_LATE_12_902_hw.py": SQUARES})
    batch = grade_batch("in.zip", "week", roster="sheet.csv", jobs=1, sandbox=CONFINED)
    filled, feedback = batch.uploads
    assert filled.read_text("utf-8") == sheet.replace("ak,A,", "ak,A,6.00").replace("ak2,A,", "ak2,A,2.00")
    with zipfile.ZipFile(feedback) as archive:
        assert archive.namelist() == ["kingada_11_901_feedback.py", "kingada_12_902_feedback.py"]
        assert b"Total: 2 of 6" in archive.read(archive.namelist()[1])
    assert table(course / "week/grades.csv")["13"]["status"] == "nothing handed in"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("nowhere --out out", "There is no folder or zip file"),
        ("in --out out --topics sumz", "did you mean 'sums'"),
        ("in --out out --roster nowhere.csv", "There is no file"),
        ("in --out out --roster out/grades.csv", "written over"),
        ("in --out in", "written over"),
        ("in --out exercises/out", "cannot go inside"),
        ("in --out mine", "would be overwritten"),
        ("in --out out --column HW", "--roster"),
    ],
)
def test_bad_input_is_one_sentence_and_loses_nothing(course, arguments, cause):
    write(course, {"mine/grades.csv": "my own"})
    before = stamps(course)
    finished = run(*arguments.split())
    assert (finished.returncode, finished.stderr.count("\n")) == (2, 1) and cause in finished.stderr
    assert stamps(course) == before


def test_no_zero_goes_to_a_student_whose_work_may_be_the_unmatched(course):
    sheet = "Username,HW Points Grade,End-of-Line Indicator\nada,,#\nbo,,#\ncy,,#\nkim,,#\n"
    write(course, {"sheet.csv": sheet, "policy.toml": 'nothing_handed_in = "zero"'})
    batch = again(roster="sheet.csv", policy="policy.toml")
    assert "kim,,#" in batch.uploads[0].read_text("utf-8")
    assert any("the work of =1+1 may be theirs" in warning for warning in batch.warnings)
    shutil.rmtree("in/=1+1")
    batch = again(topics="sums")
    assert "kim,,#" in batch.uploads[0].read_text("utf-8")
    assert any("unzip_all.py may be their work" in warning for warning in batch.warnings)
    Path("in/unzip_all.py").unlink()
    assert "kim,0.00,#" in again().uploads[0].read_text("utf-8")


def test_a_topics_points_go_whole_to_the_tasks_that_are_left(course):
    write(course, {"policy.toml": 'drop = ["sums.double"]\n[points]\nsums = 7\n[same_student]\nadda = "x"'})
    batch = again(policy="policy.toml")
    assert (batch.result("ada").score, batch.result("ada").max_score) == (11, 11)
    assert any("ignores: adda" in warning for warning in batch.warnings)


@pytest.mark.parametrize(
    ("policy", "cause"),
    [
        ('drop = ["sums", "words"]', "drops every task"),
        (
            'time_zone = "UTC"\ndeadline = 2026-10-09\n[extensions]\nbo = 2026-10-12\nBO = 2026-10-10',
            "two times",
        ),
    ],
)
def test_a_policy_without_one_meaning_changes_no_mark(course, policy, cause):
    write(course, {"policy.toml": policy})
    with pytest.raises(InputError, match=cause):
        again(policy="policy.toml")
    assert read_batch("out").grades.set_index("student").score.to_dict() == SCORES


def test_the_chosen_topics_are_remembered(course):
    chosen = scores(again(topics=["sums"]))
    assert (chosen["ada"], scores(again())) == (6, chosen)
    finished = run("in", "--out", "out", "--no-topics", *([] if CONFINED else ["--no-sandbox"]))
    assert "Topics: sums, words" in finished.stdout and scores(again()) == SCORES


@pytest.fixture
def group_work(course):
    """Grade a Canvas class in which Ada handed in for a group, and return the uploaded marks."""
    rows = ['"King, Ada",11,ak', '"Lind, Bo",12,bl', '"Poe, Cy",13,cp', '"Ng, Di",14,dn']
    sheet = "Student,ID,SIS Login ID,Section,Sums (771)\n" + "".join(f"{row},A,\n" for row in rows)
    write(course, {"sheet.csv": sheet})
    zipped(course / "in.zip", {"red_LATE_11_901_sums.py": RIGHT, "ngdi_14_902_sums.py": SQUARES})

    def grade(policy):
        rules = 'time_zone = "UTC"\ndeadline = 2020-01-01\nnothing_handed_in = "zero"\n'
        write(course, {"policy.toml": rules + policy})
        batch = grade_batch(
            "in.zip", "week", roster="sheet.csv", policy="policy.toml", jobs=1, sandbox=CONFINED
        )
        return batch, [row.rpartition(",")[2] for row in batch.uploads[0].read_text("utf-8").splitlines()[1:]]

    return grade


def test_a_canvas_group_shares_its_work_and_its_time(group_work):
    batch, cells = group_work("")
    assert cells == ["6.00", "", "", "2.00"] and any("files of 11 bear" in w for w in batch.warnings)
    policy = (
        '[groups]\nred = [11, "Bo Lind"]\n[late]\npercent_per_day = 50\n[submitted]\nak = 2020-01-02 9:00\n'
        '[[adjustments]]\nstudent = "bl"\npoints = 1\ncomment = "Talk"\n'
    )
    batch, cells = group_work(policy)
    assert cells == ["3.00", "4.00", "0.00", "2.00"] and not any("bear" in w for w in batch.warnings)
    batch, cells = group_work(policy + "[extensions]\nbl = 2020-01-03\ncp = 2999-01-01\n")
    assert (batch.graded, cells) == (0, ["6.00", "7.00", "", "2.00"])


def test_a_groups_feedback_holds_no_members_own_adjustment(group_work):
    batch, cells = group_work(
        '[groups]\nred = [11, 12]\n[[adjustments]]\nstudent = 11\npoints = -1\ncomment = "Absent"\n'
    )
    with zipfile.ZipFile(batch.uploads[1]) as archive:
        [sent] = [archive.read(name).decode() for name in archive.namelist() if name.startswith("red")]
    assert cells[:2] == ["5.00", "6.00"] and "double" in sent and "Absent" not in sent and "King" not in sent
    assert "Absent" in (batch.out / "students/11/feedback.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("groups", "cause"),
    [("a = [11, 14]", "each handed in"), ("a = [11, 12]\nb = [12, 14]", "in both"), ("a = 11", "a list")],
)
def test_groups_without_one_meaning_are_refused(group_work, groups, cause):
    with pytest.raises(InputError, match=cause):
        group_work(f"[groups]\n{groups}")
