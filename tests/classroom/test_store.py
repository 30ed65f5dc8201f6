"""What an output folder keeps from run to run: work, marks, options and edits."""

import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import msgspec
import pytest
from classroom.samples import RIGHT, SHOUT, SQUARES, edit, run, scores, table, write, write_course

from grader import InputError, grade_batch, publish, read_batch
from grader.classroom.stages.topics import choose_topics
from grader.classroom.store.database import Store
from grader.model.marks import Mark

SHEET = "Username,Name,HW Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator\n" + "".join(
    f"{id},{name},{cell},#\n"
    for id, name, cell in [("ada", "Ada Łukas", ""), ("bo", "Bo", ""), ("cy", "Cy", ""), ("di", "Di", "EX")]
)
CLASS = {"ada/sums.py": RIGHT, "ada/words.py": SHOUT, "bo/sums.py": SQUARES, "bo/words.py": SHOUT}


def again(submissions="in", out="out", **options):
    return grade_batch(submissions, out, jobs=1, sandbox=False, **options)


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    root = write_course(tmp_path_factory.mktemp("course"))
    write(root, {"sheet.csv": SHEET, "policy.toml": 'nothing_handed_in = "zero"\n'})
    write(root / "in", CLASS)
    (root / "out").mkdir(mode=0o755)
    write(root / "out", {"my notes.txt": ""})
    again(root / "in", root / "out", course=root, roster=root / "sheet.csv", policy=root / "policy.toml")
    return root


@pytest.fixture
def course(first_run, tmp_path, monkeypatch):
    root = shutil.copytree(first_run, tmp_path / "course")
    monkeypatch.chdir(root)
    return root


def uploaded(batch):
    return [row.split(",")[2] for row in batch.uploads[0].read_text("utf-8").splitlines()[1:]]


def give(student, task, points):
    """Mark a student's present response, as a person does."""
    with closing(Store(Path("out/state/store.sqlite"))) as store:
        seen = [mark.response for mark in store.marks(student) if mark.task == task][-1]
        store.add_mark(student, Mark(task, points, "Kim", seen))


def test_the_folder_is_closed_and_its_table_suits_excel(first_run):
    grades = table(first_run / "out/grades.csv")
    assert [row["status"] for row in grades.values()] == ["graded", "graded", "nothing handed in", "excused"]
    assert (grades["di"]["score"], grades["ada"]["name"]) == ("", "Ada Łukas")
    assert (first_run / "out/grades.csv").read_bytes().startswith(b"\xef\xbb\xbfstudent,")
    assert sys.platform == "win32" or (first_run / "out").stat().st_mode & 0o077 == 0


def test_publishing_needs_neither_the_course_nor_the_download(course):
    for folder in ("in", "solutions", "exercises", "out/details"):
        shutil.rmtree(folder)
    late = (
        'time_zone = "UTC"\ndeadline = 2020-01-01\n[late]\npercent_per_day = 12.25\n'
        "[submitted]\nbo = 2020-01-02\n"
        '[[adjustments]]\nstudent = "bo"\npoints = 0.625\ncomment = "Neat"\n'
    )
    write(course, {"policy.toml": late})
    batch = publish("out")
    bo = table(course / "out/grades.csv")["bo"]
    assert [bo[column] for column in ("late_penalty", "manual_adjustment", "score")] == [
        "-0.74",
        "0.63",
        "5.89",
    ]
    assert uploaded(batch)[1] == "5.89" and "shout" in (course / "out/details/bo.html").read_text("utf-8")
    assert [(m.name, m.why) for m in batch.moves] == [("Bo", "policy changed (late penalty, adjustment)")]


def test_a_persons_mark_outranks_the_checks_until_the_answer_changes(course):
    give("bo", "sums.double", 3)
    assert [(move.after, move.why) for move in publish("out").moves] == [(9, "marked by a person")]
    assert scores(again(regrade=True))["bo"] == 9
    edit(course / "in/bo/sums.py", "x**2", "x**3")
    assert (
        scores(again())["bo"] == 6
        and "since a person marked" in table(course / "out/grades.csv")["bo"]["notes"]
    )
    edit(course / "in/bo/sums.py", "x**3", "x**2")
    assert scores(again())["bo"] == 9


def test_another_process_can_mark_while_a_batch_runs(course):
    script = """
import sys
from pathlib import Path
from grader.classroom.store.database import Store
from grader.model.marks import Mark
store = Store(Path("out/state/store.sqlite"))
store.add_mark("bo", Mark("sums.double", float(sys.argv[1]), "Kim", store.marks("bo")[0].response))
"""
    again(
        regrade=True,
        progress=lambda _, done, total: subprocess.check_call([sys.executable, "-c", script, str(done)]),
    )
    assert scores(publish("out"))["bo"] == 8
    with closing(sqlite3.connect("out/state/store.sqlite")) as database:
        assert database.execute("PRAGMA journal_mode").fetchone() == ("delete",)
        assert database.execute("SELECT count(*) FROM files").fetchone() == (3,)


def test_late_work_alone_replaces_no_mark(course):
    write(course / "late", {"cy/sums.py": RIGHT})
    for batch in (again("late"), publish("out")):
        assert scores(batch) == {"cy": 6, "ada": 10, "bo": 6, "di": None}
        assert uploaded(batch) == ["10.00", "6.00", "6.00", "EX"]
    edit(course / "solutions/words.py", "points=4", "points=5")
    assert scores(again("late"))["ada"] == 11


def test_late_work_in_a_plain_folder_joins_a_canvas_class(course):
    sheet = 'Student,ID,SIS Login ID,Section,HW (7)\n"King, Ada",11,ak,A,\n"Poe, Cy",13,cp,A,\n'
    write(course, {"canvas.csv": sheet, "lms/kingada_11_901_sums.py": RIGHT, "late/cp/sums.py": SQUARES})
    again("lms", "week", roster="canvas.csv", policy="policy.toml")
    batch = again("late", "week")
    assert scores(batch) == {"cp": 2, "11": 6}
    assert [file.name for file in batch.uploads] == ["canvas-grades.csv", "canvas-feedback.zip"]


def test_a_missing_library_heads_the_summary_and_installing_it_mends_the_mark(course, tmp_path):
    write(
        course,
        {"in/ada/words.py": "import capitals\ndef shout(text):\n    return capitals.shout(text)\n"},
    )
    printed = run("in", "--out", "out", "--no-sandbox").stdout
    assert "capitals" in printed.splitlines()[0] and "Ada Łukas" in printed.splitlines()[1]
    assert "imports" in (course / "out/index.html").read_text("utf-8")
    site = write(tmp_path / "site-packages", {"capitals.py": SHOUT})
    printed = run("in", "--out", "out", "--no-sandbox", env=os.environ | {"PYTHONPATH": str(site)}).stdout
    assert "ada Ada Łukas: 6 -> 10 (libraries changed): words.shout 0 -> 4" in printed


def test_handing_in_one_file_again_costs_no_other_topic(course):
    shutil.rmtree("in/bo")
    for number, answer in enumerate((RIGHT, RIGHT + "# again\n")):
        write(course, {"in/bo/sums.py": answer})
        assert scores(again())["bo"] == 10
        assert "no work on words" in table(course / "out/grades.csv")["bo"]["notes"]
        assert (course / "out/earlier/bo" / ["", "2"][number] / "feedback.html").exists()
    write(course, {"in/bo/words.py": SHOUT.replace("upper", "lower")})
    assert scores(again())["bo"] == 6


@pytest.mark.parametrize("file", ["grades.csv", "upload/brightspace-grades.csv", "students/bo/feedback.html"])
def test_an_edit_by_hand_is_kept_and_told(course, file):
    edited = (course / "out" / file).read_bytes() + b"my own words"
    write(course / "out", {file: edited})
    write(course, {"policy.toml": "[points]\nsums = 3\n"})
    [note] = [warning for warning in again().warnings if "by hand" in warning]
    assert f"earlier/edited/{file}" in note and (course / "out/earlier/edited" / file).read_bytes() == edited
    assert not any("by hand" in warning for warning in again().warnings)


def test_options_are_remembered_from_the_first_moment(course):
    def stop(*_):
        raise KeyboardInterrupt

    write(course, {"half.toml": "[points]\nsums = 3\n"})
    with pytest.raises(KeyboardInterrupt):
        again(out="new", policy="half.toml", topics="sums", progress=stop)
    with pytest.raises(InputError, match="to the end"):
        publish("new")
    assert scores(again(out="new")) == {"ada": 3, "bo": 1}


@pytest.mark.parametrize(
    ("started", "chosen"),
    [
        ("a a ab", "a"),
        ("a a b", "a"),
        ("ab ab a", "ab"),
        ("ab", "ab"),
        ("ab ab " + "a " * 18, "a"),
        ("a ab", None),
        ("a a ab ab", None),
        ("a b c", None),
    ],
)
def test_the_class_decides_the_topics_or_the_instructor_is_asked(started, chosen):
    students = [set(own) for own in started.split()]
    if chosen:
        assert choose_topics(list("abc"), students, [])[0] == list(chosen)
    else:
        with pytest.raises(InputError, match="--topics a"):
            choose_topics(list("abc"), students, [])


@pytest.mark.parametrize(("damage", "cause"), [("newer", "newer fairmark"), ("cut", "is damaged")])
def test_a_store_that_cannot_be_used_is_left_alone(course, damage, cause):
    file = course / "out/state/store.sqlite"
    if damage == "newer":
        with closing(sqlite3.connect(file)) as database:
            database.execute("PRAGMA user_version = 99")
    else:
        file.write_bytes(file.read_bytes()[:5000])
    before = file.read_bytes()
    finished = run("in", "--out", "out")
    assert (finished.returncode, file.read_bytes()) == (2, before) and cause in finished.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
def test_a_folder_that_all_users_share_is_not_closed(course):
    shared = write(course / "shared", {})
    shared.chmod(0o1777)
    with pytest.raises(InputError, match="shared by all users"):
        again(out=shared)
    assert shared.stat().st_mode & 0o777 == 0o777


@pytest.fixture
def format_1(tmp_path, monkeypatch):
    """Two runs of the first release, between which Bo mended an answer. Ada is late; Bo has an adjustment."""
    root = write_course(tmp_path / "course")
    shutil.copytree(Path(__file__).with_name("format_1"), root, dirs_exist_ok=True)
    write(root / "in", {"ada/sums.py": RIGHT, "bo/sums.py": RIGHT, "bo/words.py": SHOUT})
    monkeypatch.chdir(root)
    return root


def test_a_folder_of_format_1_opens_whole(format_1):
    marks, history = {"ada": 5.4, "bo": 7.5, "cy": 0, "di": 0}, table(format_1 / "out/changes.csv")
    old = read_batch("out")
    assert (scores(old), old.topics, old.result("ada").score) == (marks, ["sums"], 5.4)
    assert old.grades.late_penalty.tolist() == [-0.6, 0, 0, 0] and not Path("out/state/store.sqlite").exists()
    new = again()
    assert (scores(new), new.topics, uploaded(new)) == (
        marks | {"di": None},
        ["sums"],
        ["9.00", "12.50", "", "EX"],
    )
    assert table(format_1 / "out/changes.csv")["bo"].items() >= history["bo"].items()
    assert [move.student for move in new.moves] == ["di"] and not Path("out/earlier").exists()


def test_a_folder_of_format_1_keeps_its_marks_and_edits_through_late_work(format_1):
    edit(format_1 / "out/grades.csv", "5.4", "5.5")
    write(format_1 / "late", {"cy/sums.py": SQUARES})
    assert scores(again("late")) == {"cy": 2, "ada": 5.4, "bo": 7.5, "di": None}
    assert "5.5" in (format_1 / "out/earlier/edited/grades.csv").read_text("utf-8")


@pytest.mark.parametrize("seed", range(2))
def test_a_cached_run_says_what_a_regrade_says(tmp_path, monkeypatch, seed):
    chance, root = random.Random(seed), write_course(tmp_path)
    monkeypatch.chdir(root)
    reads = "def negate(x):\n    return -x * len(open('datasets/factor.txt').read())\n"
    answers = {
        "sums.py": [RIGHT, SQUARES, RIGHT + reads, RIGHT.replace("x + x", "2 * x if x < 99 else 0"), "def ("],
        "words.py": [SHOUT, SHOUT.replace("text.upper()", "text[:4].upper()"), "import absent\n" + SHOUT],
    }
    check = "def test_more({0}):\n    for value in {1}:\n        {0}.matches_reference(value)\n"
    versions = {
        "datasets/factor.txt": ["1", "22"],
        "solutions/checks/poem.md": ["a bb", "longer words"],
        "solutions/checks/test_sums.py": [check.format("double", values) for values in ([1, 2], [7, 500])],
        "solutions/checks/test_words.py": [
            "from pathlib import Path\n"
            + check.format("shout", 'Path(__file__).with_name("poem.md").read_text().split()')
        ],
        "policy.toml": ["", "[points]\nsums = 7", 'drop = "sums.negate"'],
    }
    versions |= {f"in/s{number}/{name}": texts for number in range(3) for name, texts in answers.items()}
    write(root, {file: chance.choice(texts) for file, texts in versions.items()})
    again(topics="sums,words", policy="policy.toml")
    files = chance.sample(list(versions), len(versions))
    for edited in (files[start::4] for start in range(4)):
        for file in edited:
            others = [text for text in versions[file] if text != (root / file).read_text()]
            write(root, {file: chance.choice(others or versions[file])})
        cached = again()
        results = [msgspec.json.encode(cached.result(student)) for student in scores(cached)]
        fresh = again(regrade=True)
        assert (fresh.graded, fresh.moves, fresh.marks, fresh.exit_status) == (3, [], cached.marks, 0)
        assert [msgspec.json.encode(fresh.result(student)) for student in scores(fresh)] == results
