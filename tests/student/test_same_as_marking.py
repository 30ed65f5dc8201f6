"""`grade` at home applies the rules of marking, and says what the work leans on."""

import json

import pytest
from answers import GINI
from student.commands import run, write

from grader.authoring.release import release
from grader.execution.launch.server import can_confine


@pytest.fixture
def workspace(small_course, tmp_path):
    release(small_course, tmp_path / "work", ["trees"])
    return tmp_path / "work"


def check(workspace, line, head="", **variables):
    write(workspace, head + GINI.replace("    n =", f"    {line}\n    n ="))
    run(workspace, "trees.gini", "--json", "out.json", **variables)
    result = json.loads((workspace / "out.json").read_bytes())
    return result["tasks"][0]["status"], " ".join(note["message"] for note in result["notes"])


@pytest.mark.skipif(not can_confine(), reason="needs Landlock")
def test_what_marking_refuses_is_refused_at_home(workspace, tmp_path):
    (tmp_path / "mine.txt").write_text("x")
    status, notes = check(workspace, f"open({str(tmp_path / 'mine.txt')!r})")
    assert status == "error" and "mine.txt`. Marking has only" in notes
    status, notes = check(workspace, "subprocess.run(['true'])", "import subprocess")
    assert status == "error" and "another program" in notes


def test_without_confinement_the_student_is_warned(workspace, tmp_path):
    (tmp_path / "mine.txt").write_text("x")
    status, notes = check(workspace, f"open({str(tmp_path / 'mine.txt')!r})", FAIRMARK_PORTABLE="1")
    assert status == "passed" and "At marking it has no network" in notes


def test_files_of_ones_own_must_be_handed_in(workspace):
    (workspace / "exercises/mine.txt").write_text("x")
    (workspace / "exercises/unused.txt").write_text("x")
    (workspace / "exercises/tools.py").write_text("A = 1")
    write(workspace, "import tools\n" + GINI.replace("    n =", "    open('mine.txt'), tools.A\n    n ="))
    status, output = run(workspace, "trees.gini")
    assert status == 0 and "unused" not in output
    assert output.count("Hand it in too") == 2


def test_a_library_that_the_course_does_not_list_is_named(workspace):
    assert check(workspace, "pass", "import hypothesis, yaml, numpy") == ("passed", "")
    status, notes = check(workspace, "hypothesis.given, yaml.dump", "import hypothesis, yaml")
    assert status == "passed" and "`hypothesis`, which is not one" in notes and "yaml" not in notes
    (workspace / "exercises/requirements.txt").write_text("Hypothesis>=6  # for tests\n")
    assert check(workspace, "hypothesis.given", "import hypothesis") == ("passed", "")
