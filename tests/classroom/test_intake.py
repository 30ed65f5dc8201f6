from datetime import UTC, datetime

import pytest
from classroom.samples import write, zipped
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.classroom.output.names import folder_names
from grader.intake.downloads.download import open_download
from grader.intake.times import written_time
from grader.model.errors import InputError

TOPICS = ["sums", "decision_trees"]


@pytest.fixture(params=["folder", "zip", "zip with a wrapper"])
def download(request, tmp_path):
    def make(files):
        if request.param == "folder":
            return open_download(write(tmp_path / "in", files), TOPICS, set())
        if "wrapper" in request.param:
            files = {f"week 3/{name}": text for name, text in files.items()} | {"__MACOSX/._week 3": "x"}
        return open_download(zipped(tmp_path / "in.zip", files), TOPICS, set())

    return make


def contents(download):
    return {
        handin.student: {name: text.decode() for name, text in download.submission(handin).files.items()}
        for handin in download.handins
    }


def test_canvas(download):
    found = download(
        {
            "lovelaceada_4410_90217_sums-1.py": "a",
            "lovelaceada_4410_90218_2026_notes.ipynb": "b",
            "lovelaceada_LATE_4411_90300_sums.py": "c",
            "team_1_4412_90301_sums.py": "d",
            "müllerzoë_4413_text.html": "e",
            "rubric.pdf": "",
        }
    )
    assert found.layout == "Canvas"
    assert contents(found) == {
        "4410": {"sums.py": "a", "2026_notes.ipynb": "b"},
        "4411": {"sums.py": "c"},
        "4412": {"sums.py": "d"},
        "4413": {"text.html": "e"},
    }
    assert [handin.marked_late for handin in found.handins] == [False, True, False, False]
    assert found.handins[2].feedback_path == "team1_4412_90301_feedback.py"
    assert len(found.unmatched) == 1 and found.unmatched[0].endswith("rubric.pdf: matches no student")


def test_canvas_anonymous(download):
    found = download({"anon_Ab3xZ_901_sums.py": "a", "LATE_anon_77Qrs_902_sums.py": "b"})
    assert contents(found) == {"Ab3xZ": {"sums.py": "a"}, "77Qrs": {"sums.py": "b"}}


def test_dated_file_names_are_not_canvas(download):
    found = download({"ada_2026_10_hw.py": "a", "bo_2026_10_hw.py": "b"})
    assert (found.layout, len(found.handins)) == ("plain", 2)


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_moodle_keeps_namesakes_apart(download, joint):
    found = download(
        {
            f"Ada King_318_assignsubmission_file{joint}sums.py": "a",
            f"Ada King_318_assignsubmission_file{joint}my_helper.py": "h",
            f"Ada King_319_assignsubmission_file{joint}sums.py": "b",
        }
    )
    assert contents(found) == {"318": {"sums.py": "a", "my_helper.py": "h"}, "319": {"sums.py": "b"}}
    assert found.handins[0].feedback_path == "Ada King_318_assignsubmission_file_/feedback.html"


def test_blackboard_takes_the_latest_attempt_and_the_original_names(download):
    stem = "HW_2 attempt_a_king_attempt_2026-10-05-21-14-09"
    receipt = (
        "Name: Ada King (a_king)\r\nComments:\r\nName: Bo (bo)\r\nFiles:\r\n"
        f"\tOriginal filename: sums (1).py\r\n\tFilename: {stem}_sums20(1).py\r\n"
    )
    found = download(
        {
            "HW_2 attempt_a_king_attempt_2026-10-04-09-00-00_sums (1).py": "old",
            f"{stem}_sums20(1).py": "new",
            f"{stem}.txt": receipt,
            "HW_2 attempt_bo_attempt_2026-10-05-08-00-00_my_attempt_sums.py": "b",
        }
    )
    assert contents(found)["a_king"]["sums (1).py"] == "new"
    assert contents(found)["bo"] == {"my_attempt_sums.py": "b"}
    assert (found.handins[0].name, found.handins[0].time) == ("Ada King", datetime(2026, 10, 5, 21, 14, 9))
    assert len(found.unmatched) == 1 and "earlier attempt" in found.unmatched[0]


@pytest.mark.parametrize("joint", ["/", " - "])
def test_brightspace_reads_an_unpadded_hour(download, joint):
    found = download(
        {
            f"7012-5530 - Ada King-Noel - Oct 5, 2026 105 PM{joint}sums.py": "13:05",
            f"7012-5530 - Ada King-Noel - Oct 5, 2026 105 PM{joint}more.py": "13:05",
            f"7012-5530 - Ada King-Noel - Oct 5, 2026 900 PM{joint}sums.py": "21:00",
            "index.html": "",
        }
    )
    assert contents(found) == {"7012": {"sums.py": "21:00"}}
    assert "earlier attempt has code files" in found.handins[0].attention[0]
    assert not any("index.html" in line for line in found.unmatched)


def test_attempts_in_an_unknown_order_are_refused(download):
    with pytest.raises(InputError, match="do not say which is later"):
        download({f"7012-5530 - Ada - {day} mai 2026 1305/sums.py": "" for day in (5, 6)})


def test_gradescope_gives_each_member_of_a_group_the_work(download):
    metadata = """
submission_501:
  :submitters:
  - {":name": Ada King, ":sid": '0042', ":email": ada@example.org}
  - {":name": Bo Lind, ":email": bo@example.org}
  :created_at: 2026-10-05 21:14:09.123456000 Z
  :results: !ruby/hash:Results {}
submission_502:
  :submitters:
  - :name: Cy Poe
"""
    files = {"submission_501/sums.py": "a", "submission_502/sums.py": "c", "submission_9/sums.py": "?"}
    found = download({"submission_metadata.yml": metadata} | files)
    assert contents(found) == {
        "0042": {"sums.py": "a"},
        "bo@example.org": {"sums.py": "a"},
        "Cy Poe (submission_502)": {"sums.py": "c"},
    }
    assert found.handins[0].time == datetime(2026, 10, 5, 21, 14, 9, 123456, UTC)
    assert len(found.unmatched) == 1 and "submission_9" in found.unmatched[0]


def test_a_file_per_student(download):
    found = download(
        {"ada_sums.py": "a", "Decision-Trees-ada.ipynb": "t", "bo.py": "b", "cy.pdf": "c", "list.csv": ""}
    )
    assert contents(found) == {
        "ada": {"sums.py": "a", "decision_trees.ipynb": "t"},
        "bo": {"bo.py": "b"},
        "cy": {"cy.pdf": "c"},
    }
    assert len(found.unmatched) == 1 and "list.csv" in found.unmatched[0]


def test_repositories(download):
    found = download(
        {
            f"ds-hw-{login}/{name}": login
            for login in ("ada-k", "bo")
            for name in (".git/HEAD", "exercises/sums.py")
        }
    )
    assert contents(found) == {
        "ds-hw-ada-k": {"exercises/sums.py": "ada-k"},
        "ds-hw-bo": {"exercises/sums.py": "bo"},
    }
    assert found.handins[0].aliases == ["hw-ada-k", "ada-k"]


@pytest.mark.parametrize("inside", ["sums.py", "Sums (1).py", "exercises/sums.py", "hw3.py"])
def test_a_class_of_one_is_not_a_wrapper(download, inside):
    assert contents(download({f"ada/{inside}": "a"})) == {"ada": {inside: "a"}}


def test_a_folder_of_named_files_is_a_wrapper(download):
    assert list(contents(download({"hw/ada_sums.py": "a", "hw/bo_sums.py": "b"}))) == ["ada", "bo"]


WORK = "def mean(x): ...\ndef median(x): ...\n"


@pytest.mark.parametrize(
    ("files", "students"),
    [
        (["ada/sums.py", "decision_trees/sums.py"], ["ada", "decision_trees"]),
        (["ada.py", "bo.py"], ["ada", "bo"]),
        ([f"submission_{n}.py" for n in range(5)], [f"submission_{n}" for n in range(5)]),
        (["ada.py", "bo.py", "cy.py", "sums.py"], ["ada", "bo", "cy"]),
        (["001_sums.py", "002_sums.py"], ["001", "002"]),
        (["ada/hw.py", "bo/week3.py", "cy/report.pdf"], ["ada", "bo", "cy"]),
        (["ada/sums.py", "bo/sums.py", "cy/sums.py", "sums.py"], ["ada", "bo", "cy"]),
    ],
)
def test_a_class_in_one_folder_is_not_one_student(download, files, students):
    assert list(contents(download({f"hw3/{name}": WORK for name in files}))) == students


@pytest.mark.parametrize(
    "files",
    [
        {"hw.py": WORK, "helper.py": "def load(): ..."},
        {"hw.py": WORK, "hw_backup.py": WORK},
        {"hw3.py": WORK, "attempt2.py": WORK},
        {"Untitled.py": WORK, "my solution.py": WORK, "tuesday.py": WORK},
        {"sums_old.py": WORK, "sums_new.py": WORK},
        {"sums_1.py": WORK, "sums_2.py": WORK},
        {"sums.py": WORK, "old/sums.py": WORK, "older/sums.py": WORK},
        {"src/sums.py": WORK},
        {"src/sums.py": WORK, "data/a.csv": ""},
        {"sums/sums.py": WORK, "decision_trees/hw.py": "def gini(): ..."},
    ],
)
def test_one_student_is_not_a_class(download, files):
    assert contents(download({f"ada/{name}": text for name, text in files.items()})) == {"ada": files}


def test_sections_are_not_students_and_drafts_are_not_sections(download):
    with pytest.raises(InputError, match="each seem to hold several students"):
        download({f"{who}/sums.py": WORK for who in ("A/ada", "A/bo", "B/cy", "B/di")})
    drafts = {f"{who}/{draft}/sums.py": WORK for who in "AB" for draft in ("draft", "final")}
    assert list(contents(download(drafts))) == ["A", "B"]


@pytest.mark.parametrize(
    "files",
    [
        ["A/a_1_90_sums.py", "A/b_2_91_sums.py", "B/c_3_92_sums.py", "B/d_4_93_sums.py"],
        ["sums/ada.py", "sums/bo.py", "decision_trees/ada.py"],
    ],
)
def test_two_downloads_or_two_topics_are_not_two_students(download, files):
    with pytest.raises(InputError, match="each seem to hold several students"):
        download(dict.fromkeys(files, WORK))


def test_students_may_be_called_after_topics(download):
    assert list(contents(download({f"{id}/sums.py": WORK for id in TOPICS}))) == sorted(TOPICS)


def test_zips_in_a_folder_may_be_a_class_or_a_student(tmp_path):
    def students(**zips):
        (folder := tmp_path / "".join(zips)).mkdir()
        for name, files in zips.items():
            zipped(folder / f"{name}.zip", dict.fromkeys(files, WORK))
        return list(contents(open_download(folder, TOPICS, set())))

    assert students(everyone=["ada/sums.py", "bo/sums.py"]) == ["ada", "bo"]
    assert students(ada=["hw/sums.py"]) == ["ada"]
    assert students(bo=["sums.py", "old/sums.py", "older/sums.py"]) == ["bo"]
    with pytest.raises(InputError, match="each seem to hold several students"):
        students(A=["a_1_90_sums.py", "b_2_91_sums.py"], B=["c_3_92_sums.py", "d_4_93_sums.py"])


def test_versions_of_a_file_are_by_one_student(download):
    found = download({"cy_sums.py": "0", "cy_sums_v2.py": "2", "cy_sums_v10.py": "10", "cy_report.pdf": ""})
    assert [handin.student for handin in found.handins if not handin.loose] == ["cy"]
    assert contents(found)["cy"] == {"sums.py": "10", "cy_sums_v2.py": "2", "cy_sums.py": "0"}


def test_canvas_gives_no_copy_an_advantage_and_no_group_a_number(download):
    found = download({"7_4410_90217_sums-1.py": "a", "7_4410_90218_sums-2.py": "b"})
    assert contents(found) == {"4410": {"sums-1.py": "a", "sums-2.py": "b"}}
    assert found.handins[0].feedback_path == "group7_4410_90217_feedback.py"


def test_a_moodle_name_may_start_with_a_dot(download):
    name = ". Ravi_318_assignsubmission_file_sums.py"
    assert contents(download({name: "a", f"._{name}": "litter"})) == {"318": {"sums.py": "a"}}


def test_one_id_under_two_names_is_two_students(download):
    record = "submission_{0}:\n  :submitters:\n  - :sid: '1'\n    :name: {0}\n"
    files = {"submission_A/sums.py": "a", "submission_B/sums.py": "b"}
    found = download({"submission_metadata.yml": record.format("A") + record.format("B")} | files)
    assert contents(found) == {"A (1)": {"sums.py": "a"}, "B (1)": {"sums.py": "b"}}


def test_two_students_who_typed_one_id_stay_apart(download):
    record = "submission_{0}:\n  :submitters:\n  - :sid: '1'\n    :email: {0}@example.org\n"
    files = {"submission_a/sums.py": "a", "submission_b/sums.py": "b"}
    found = download({"submission_metadata.yml": record.format("a") + record.format("b")} | files)
    assert contents(found) == {"a@example.org": {"sums.py": "a"}, "b@example.org": {"sums.py": "b"}}


def test_one_odd_name_does_not_decide_the_layout(download):
    found = download({"ada/sums.py": "a", "bo/sums.py": "b", "x_1_assignsubmission_file/sums.py": "x"})
    assert (found.layout, len(found.handins)) == ("plain", 3)


def test_a_folder_that_holds_only_the_download(tmp_path):
    zipped(tmp_path / "submissions.zip", {"ada_1_20_sums.py": "a", "bo_2_21_sums.py": "b"})
    assert list(contents(open_download(tmp_path, TOPICS, set()))) == ["1", "2"]


def test_paths_that_leave_the_zip_are_refused(tmp_path):
    file = zipped(
        tmp_path / "in.zip", {"ada/sums.py": "a", "ada/../bo/sums.py": "!", "../x.py": "!", "bo/sums.py": "b"}
    )
    found = open_download(file, TOPICS, set())
    assert contents(found) == {"ada": {"sums.py": "a"}, "bo": {"sums.py": "b"}}
    assert "outside" in found.submission(found.handins[0]).notes[0].message
    assert found.unmatched == ["..: matches no student"]


def test_unusable_downloads(tmp_path):
    whole = zipped(tmp_path / "whole.zip", {"ada/sums.py": "a" * 500}).read_bytes()
    write(
        tmp_path, {"cut.zip": whole[:200], "empty/notes.txt": "", "one/exercises/a": "", "one/datasets/a": ""}
    )
    for name, cause in {
        "cut.zip": "whole zip",
        "empty": "no submissions",
        "no": "There is no",
        "one": "one workspace",
    }.items():
        with pytest.raises(InputError, match=cause):
            open_download(tmp_path / name, TOPICS, set())


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("Oct 5, 2026 1205 AM", datetime(2026, 10, 5, 0, 5)),
        ("Monday, 5 October 2026, 9:14 PM", datetime(2026, 10, 5, 21, 14)),
        ("2026-10-05 9:00 -07:00", datetime(2026, 10, 5, 16, tzinfo=UTC)),
        ("2026-10-05", datetime(2026, 10, 5, 23, 59)),
        ("01/02/2026 10:00", None),
        ("2026-13-01", None),
    ],
)
def test_written_times(text, time):
    assert written_time(text) == time


def test_ordinary_ids_are_their_own_folders():
    ids = ["ada", "0042", "Zoë Müller", "bo@example.org"]
    assert list(folder_names(ids).values()) == ids


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.sets(st.text("aA./\\ é:\n", max_size=4) | st.sampled_from(["CON", "nul.py", "é" * 200, "ß", "SS"])))
def test_folders_are_safe_and_distinct(ids):
    names = list(folder_names(list(ids)).values())
    assert len({name.casefold() for name in names}) == len(ids)
    for name in names:
        assert not set(name) & set("/\\:\n") and name == name.strip(". ") and 0 < len(name.encode()) < 200
        assert name.partition(".")[0].upper() not in ("CON", "NUL")


def test_a_class_that_may_be_one_student_gets_a_note(download):
    found = download({"ada/monday.py": WORK, "ada/tuesday.py": WORK})
    assert len(found.warnings) == 1 and "read as another student's" in found.warnings[0]


@pytest.mark.parametrize("name", ["शर्माकिरण", "ศรีสุขสมศักดิ์", "mu\u0308llerzoe\u0308", "مُحَمَّد", "می\u200cنا"])
def test_canvas_keeps_combining_marks(download, name):
    found = download({f"{name}_LATE_4410_90217_sums.py": "a", f"{name}_4411_text.html": "b"})
    assert contents(found) == {"4410": {"sums.py": "a"}, "4411": {"text.html": "b"}}


@pytest.mark.parametrize(
    ("files", "path"),
    [
        (["a.pdf", "b.py", "c.IPYNB"], "ada_4410_902_feedback.ipynb"),
        (["a.py", "b.html"], "ada_4410_901_feedback.html"),
        (["a.csv", "b.zip"], "ada_4410_901_feedback.zip"),
        (["a.pdf"], ""),
    ],
)
def test_canvas_feedback_is_attached_to_the_file_that_can_hold_it_best(download, files, path):
    found = download({f"ada_4410_90{number}_{name}": "" for number, name in enumerate(files)})
    assert found.handins[0].feedback_path == path


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
@pytest.mark.parametrize("name", ["Default group", "Standard-Gruppe"])
def test_moodles_default_group_has_no_number(download, name, joint):
    found = download(
        {
            f"{name}_assignsubmission_file{joint}sums.py": "a",
            f"Red_7_assignsubmission_file{joint}sums.py": "b",
        }
    )
    assert contents(found) == {name: {"sums.py": "a"}, "7": {"sums.py": "b"}}
    assert "in no group" in found.handins[1].attention[0] and not found.handins[1].feedback_path


def test_a_blackboard_receipt_is_neither_work_nor_a_stray(download):
    old, new = (f"HW_ada_attempt_2026-10-0{day}-09-00-00" for day in (4, 5))
    found = download({f"{old}.txt": "", f"{old}_sums.py": "old", f"{new}.txt": "", f"{new}_sums.py": "new"})
    assert contents(found) == {"ada": {"sums.py": "new"}}
    assert len(found.unmatched) == 1 and "_sums.py: an earlier attempt" in found.unmatched[0]


def test_utf8_names_in_a_zip_that_does_not_say_so(tmp_path):
    def unflagged(name, content, encoding="utf-8"):
        blank = "x" * len(name.encode(encoding))
        return (
            zipped(tmp_path / "z", {blank: content})
            .read_bytes()
            .replace(blank.encode(), name.encode(encoding))
        )

    for encoding in ("utf-8", "cp437"):
        own = unflagged("données.py", "a", encoding)
        (tmp_path / "in.zip").write_bytes(unflagged("1-2 - Zoë 王 - Oct 5, 2026 105 PM/w.zip", own))
        found = open_download(tmp_path / "in.zip", TOPICS, set())
        assert (found.handins[0].name, contents(found)) == ("Zoë 王", {"1": {"w/données.py": "a"}})


def test_only_the_environments_own_files_are_left_out(download):
    installed = [
        "pyvenv.cfg",
        "bin/activate_this.py",
        "Scripts/pip.exe",
        "lib/python3.12/os.py",
        "lib64/x.py",
    ]
    own = {"sums.py": "a", "lib/helper.py": "h", "exercises/words.py": "w"}
    files = {f"ada/{name}": text for name, text in (dict.fromkeys(installed, "") | own).items()}
    files |= {f"bo/env/{name}": "" for name in [*installed, "Lib/six.py"]} | {"bo/sums.py": "b"}
    assert contents(download(files)) == {"ada": own, "bo": {"sums.py": "b"}}


def test_the_download_says_which_strays_hold_code(download):
    files = {f"s{n}_{n}_90{n}_sums.py": "" for n in range(4)}
    found = download(files | {"rubric.pdf": "", "late/sums.py": "", "cy.ipynb": "", "scans/a.png": ""})
    assert [path.removeprefix("week 3/") for path in found.stray_code] == ["cy.ipynb", "late"]
    assert (len(found.without({"0"}).stray_code), len(found.handins)) == (3, 4)


@pytest.mark.parametrize(
    "text",
    [
        "torstai, 5 marraskuuta 2026, 21:14",
        "czwartek, 5 listopada 2026, 21:14",
        "jeudi 5 novembre 2026, 21:14",
    ],
)
def test_a_month_in_another_language(text):
    assert written_time(text) == datetime(2026, 11, 5, 21, 14)
