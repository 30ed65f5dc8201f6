import json
import shutil
import zipfile

import pytest

from grader.authoring.build import build
from grader.authoring.release import release
from grader.authoring.scaffold import add_topic
from grader.course.handout import MANIFEST, handout
from grader.course.layout import Course
from grader.model.errors import InputError
from grader.student.workspace import read_release, start, update

TOPIC = "first_steps"


def contents(folder):
    return {
        file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()
    }


@pytest.fixture
def workspace(starter, tmp_path):
    release(starter, tmp_path / "workspace", [TOPIC])
    return Course(tmp_path / "workspace")


def test_a_release_holds_the_chosen_topics_and_no_more(starter, tmp_path):
    add_topic(starter, "next_week")
    add_topic(starter, "deleted")[0].unlink()
    for junk in (
        "exercises/.ipynb_checkpoints/a.ipynb",
        "datasets/generators/a.py",
        "solutions/datasets/secret.csv",
    ):
        (starter.root / junk).parent.mkdir()
        (starter.root / junk).write_text("private")
    release(starter, tmp_path / "week1.zip", [TOPIC])
    assert {name.removeprefix("week1/") for name in zipfile.ZipFile(tmp_path / "week1.zip").namelist()} == {
        ".gitignore",
        "README.md",
        "datasets/example_plants.csv",
        "exercises/checks/test_first_steps.py",
        "exercises/conftest.py",
        "exercises/course.toml",
        "exercises/first_steps.ipynb",
        "exercises/first_steps.py",
        "exercises/keys/first_steps.json",
        "exercises/release.json",
    }


def test_a_student_can_work_in_a_release(starter, workspace, grade_in):
    assert grade_in(workspace.root).returncode == 1
    shutil.copyfile(starter.alternatives(TOPIC)[0], workspace.stub(TOPIC))
    done = grade_in(workspace.root)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(
    ("source", "copy", "message"),
    [
        ("solutions/alternatives/first_steps/another_way.py", "exercises/first_steps.py", "edited by hand"),
        ("solutions/first_steps.py", "exercises/old.txt", "is a copy of solutions/first_steps.py"),
        ("solutions/checks/test_first_steps.py", "exercises/checks/more.py", "is a copy of solutions/checks"),
        ("exercises/first_steps.ipynb", "exercises/first_steps-Copy1.ipynb", "defines median"),
        ("solutions/checks/test_first_steps.py", "exercises/checks/test_first_steps.py", "out of date"),
    ],
)
def test_a_release_refuses_solutions_and_stale_files(starter, tmp_path, source, copy, message):
    shutil.copyfile(starter.root / source, starter.root / copy)
    with pytest.raises(InputError, match=message):
        release(starter, tmp_path / "out", [TOPIC])
    assert not (tmp_path / "out").exists()


def test_a_lesson_that_gives_the_code_away_is_refused(starter, tmp_path, edit):
    code = "plants = load_dataset('example_plants')\nplants[plants['light']=='sun']['height_cm'].mean()"
    edit(starter.lesson(TOPIC), 'load_dataset("example_plants")', code)
    list(build(starter))
    with pytest.raises(InputError, match="first_steps.ipynb holds the code of first_steps.sunny_height"):
        release(starter, tmp_path / "out", [TOPIC])


def test_a_release_replaces_only_an_untouched_release(starter, workspace, tmp_path):
    (workspace.root / "README.md").write_text("Due on Friday.")
    for _ in range(2):
        release(starter, workspace.root, [TOPIC])
    assert (workspace.root / "README.md").read_text() == "Due on Friday."
    workspace.stub(TOPIC).write_text("my work")
    (tmp_path / "photos.zip").write_text("photos")
    before = contents(tmp_path)
    for target in (
        workspace.root,
        tmp_path / "photos.zip",
        tmp_path,
        starter.root,
        starter.exercises / "out",
    ):
        with pytest.raises(InputError):
            release(starter, target, [TOPIC])
    assert contents(tmp_path).items() >= {(k, v) for k, v in before.items() if "__pycache__" not in k}
    assert workspace.stub(TOPIC).read_text() == "my work"


def test_an_update_takes_the_fix_and_keeps_the_work(starter, workspace, tmp_path, edit):
    edit(workspace.stub(TOPIC), "sunny_height = ...", "sunny_height = 33")
    edit(workspace.visible_checks(TOPIC), "import pytest", "import pytest  # my note")
    work = workspace.stub(TOPIC).read_bytes()
    edit(starter.visible_checks(TOPIC), "[5]]", "[5], [8, 6]]")
    edit(starter.reference(TOPIC), "the middle value", "the central value")
    add_topic(starter, "next_week")
    list(build(starter))
    release(starter, tmp_path / "fix.zip", [TOPIC])
    release(starter, tmp_path / "week2", ["next_week"])

    assert len(update(workspace, tmp_path / "fix.zip").notes) == 2
    update(workspace, tmp_path / "week2")

    assert workspace.stub(TOPIC).read_bytes() == work
    assert "central" in workspace.notebook(TOPIC).read_text("utf-8")
    assert "central" in (workspace.root / "updates/new-first_steps.py").read_text("utf-8")
    assert b"my note" in (workspace.state / "replaced/1/exercises/checks/test_first_steps.py").read_bytes()
    assert [workspace.key(topic) for topic in workspace.topics] == [starter.key(t) for t in starter.topics]
    again = update(workspace, tmp_path / "fix.zip")
    assert again.notes == []
    assert workspace.stub(TOPIC).read_bytes() == work


def test_a_release_is_read_however_it_was_packed(workspace, tmp_path):
    with zipfile.ZipFile(tmp_path / "packed.zip", "w") as archive:
        for name, content in contents(workspace.root).items():
            if name != ".gitignore":
                archive.writestr(
                    f"Downloads/week 1/{name}".replace("/", "\\"), content.replace(b"\n", b"\r\n")
                )
    assert read_release(tmp_path / "packed.zip").manifest == read_release(workspace.root).manifest


@pytest.mark.parametrize(
    "name", ["../outside.py", "exercises/../../outside.py", ".git/config", "exercises/C:x"]
)
def test_an_update_writes_nothing_outside_the_course_folders(workspace, tmp_path, name):
    source = shutil.copytree(workspace.root, tmp_path / "source")
    manifest = json.loads((source / MANIFEST).read_bytes())
    manifest["files"][name] = "0"
    (source / MANIFEST).write_text(json.dumps(manifest))
    with pytest.raises(InputError, match="no part of a workspace"):
        update(workspace, source)


def test_unusable_sources_change_nothing(starter, workspace, tmp_path):
    friend = Course(shutil.copytree(workspace.root, tmp_path / "friend"))
    friend.stub(TOPIC).write_text("their work")
    (tmp_path / "cut.zip").write_bytes(b"PK\x03\x04")
    before = contents(workspace.root)
    for source, message in [
        (None, "Name the folder or zip"),
        (workspace.root, "holds this workspace"),
        (workspace.root.parent, "holds this workspace"),
        (friend.root, "was changed in"),
        (tmp_path / "cut.zip", "cannot be read as a zip"),
        (tmp_path / "absent", "There is no folder or zip"),
        (starter.root, "was not made by `grade release`"),
    ]:
        with pytest.raises(InputError, match=message):
            update(workspace, source)
    assert contents(workspace.root) == before


def test_start_brings_back_missing_files_and_overwrites_none(starter, tmp_path):
    given, made = handout(starter, [TOPIC], "bundled"), Course(tmp_path / "mine")
    start(made.root, given)
    made.stub(TOPIC).write_text("my work")
    made.notebook(TOPIC).unlink()
    assert start(made.root, given).written == ["exercises/first_steps.ipynb"]
    assert made.stub(TOPIC).read_text() == "my work"
    with pytest.raises(InputError, match="is a course"):
        start(starter.root, given)


@pytest.mark.parametrize("inner", ["workspace", "exercises"])
def test_start_makes_no_workspace_inside_another(starter, workspace, inner):
    before = contents(workspace.root)
    with pytest.raises(InputError, match="is inside the workspace"):
        start(workspace.root / inner, handout(starter, [TOPIC], "bundled"))
    assert contents(workspace.root) == before


def test_start_prints_a_cd_that_can_be_pasted(tmp_path, grade_in):
    assert 'cd "Ada\'s(1)"' in grade_in(tmp_path, "start", "Ada's(1)").stdout
    assert "Next:\n  open " in grade_in(tmp_path / "Ada's(1)", "start", ".").stdout


def test_start_and_update_from_the_bundled_course(tmp_path, grade_in):
    assert grade_in(tmp_path, "start", "mine").returncode == 0
    made = Course(tmp_path / "mine")
    assert not made.solutions.exists()
    assert not (made.datasets / "generators").exists()
    topic = made.topics[0]
    made.stub(topic).write_text("my work")
    made.visible_checks(topic).unlink()
    done = grade_in(made.exercises, "update")
    assert f"Updated exercises/checks/test_{topic}.py" in done.stdout
    assert made.stub(topic).read_text() == "my work"


def test_the_key_does_not_hold_the_answer_to_a_value_task(workspace):
    cases = workspace.key(TOPIC).answers
    assert "visible/test_short_lists/0" in cases
    assert not any("height" in case for case in cases)
