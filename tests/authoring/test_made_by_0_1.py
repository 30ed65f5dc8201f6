"""A course and its workspace, as `grade build` and `grade release` of fairmark 0.1 wrote them."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

WORK = "def squares(values):\n    return sum(v**2 for v in values)\n\n\nrain = 23\n"


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(Path(__file__).with_name("made_by_0_1"), tmp_path / "old")


@pytest.fixture
def run(grade_in):
    def run(folder, *arguments, status=0):
        done = grade_in(folder, *arguments)
        assert done.returncode == status, done.stdout
        return done.stdout

    return run


def test_the_course_needs_no_step(old, run):
    course = old / "course"
    before = {file: file.read_bytes() for file in course.rglob("*") if file.is_file()}
    assert b"grader.judge.direct" in before[course / "exercises/conftest.py"]
    (old / "class/ada").mkdir(parents=True)
    (old / "class/ada/sums.py").write_text(WORK)
    run(course, "build", "--check")
    run(course, "release", old / "workspace")
    assert "No findings" in run(course, "audit", "--jobs", "1")
    run(course, "batch", old / "class", "--out", old / "marks", "--topics", "sums")
    assert json.loads((old / "marks/students/ada/results.json").read_bytes())["score"] == 4
    assert {file: file.read_bytes() for file in before} == before
    assert run(course, "build").splitlines()[:-1] == ["Wrote exercises/conftest.py"]


def test_the_workspace_needs_no_step(old, run, edit):
    workspace = old / "workspace"

    def plain_pytest():
        return subprocess.run([sys.executable, "-m", "pytest"], cwd=workspace, capture_output=True, text=True)

    run(workspace, status=1)
    assert "Square first" in run(workspace, "hint")
    (workspace / "exercises/sums.py").write_text(WORK)
    run(workspace)
    assert "3 passed" in plain_pytest().stdout
    edit(old / "course/exercises/checks/test_sums.py", "[1, 2], ", "[1, 2], [7], ")
    run(old / "course", "build")
    run(old / "course", "release", old / "fix.zip")
    assert "You had changed" not in run(workspace, "update", old / "fix.zip")
    assert (workspace / "exercises/sums.py").read_text() == WORK
    assert "4 passed" in plain_pytest().stdout
