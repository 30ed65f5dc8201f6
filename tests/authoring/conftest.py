import shutil
import subprocess
import sys

import pytest

from grader.authoring.build import build
from grader.authoring.reference import Reference
from grader.authoring.scaffold import new_course
from grader.course.layout import Course


@pytest.fixture(scope="session")
def built_starter(tmp_path_factory):
    course = new_course(tmp_path_factory.mktemp("starter"), ["first_steps"])
    assert [outcome.message for outcome in build(course) if outcome.is_problem] == []
    return course


@pytest.fixture
def starter(built_starter, tmp_path):
    """A built starter course that the test may change."""
    return Course(shutil.copytree(built_starter.root, tmp_path / "my course"))


@pytest.fixture
def reference_of(tmp_path):
    def read(source):
        course = Course(tmp_path)
        course.solutions.mkdir(exist_ok=True)
        course.reference("topic").write_text(source, encoding="utf-8")
        return Reference(course, "topic")

    return read


@pytest.fixture(scope="session")
def grade_in():
    def run(folder, *arguments):
        command = [sys.executable, "-m", "grader", *map(str, arguments)]
        return subprocess.run(
            command,
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            check=False,
        )

    return run


@pytest.fixture(scope="session")
def edit():
    def replace(file, old, new):
        text = file.read_text("utf-8")
        assert old in text
        file.write_text(text.replace(old, new), encoding="utf-8")

    return replace
