import os
import shutil
import subprocess
import sys

import pytest
from installs import environment

from grader.authoring.scaffold import new_course

RIGHT = """
import numpy as np
from grader import load_dataset

def median(values):
    return float(np.median(values))

class MeanRegressor:
    def fit(self, X, y):
        self.level = sum(y) / len(y)
        return self

    def predict(self, X):
        return np.array([self.level] * len(X))

plants = load_dataset("example_plants")
sunny_height = plants.loc[plants.light == "sun", "height_cm"].mean()
"""


@pytest.fixture(scope="session")
def grade():
    def run(*arguments, cwd, status=0, python=sys.executable):
        command = [python, "-P", "-m", "grader", *map(str, arguments)]
        done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
        assert done.returncode == status, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done.stdout + done.stderr

    return run


@pytest.fixture(scope="session")
def starter(tmp_path_factory, grade):
    """The starter course's module, worth 5 points, and a workspace released from it."""
    folder = tmp_path_factory.mktemp("starter")
    new_course(folder / "course", ["first_steps"])
    grade("build", cwd=folder / "course")
    grade("release", folder / "workspace", cwd=folder / "course")
    return folder


@pytest.fixture
def course(starter, tmp_path):
    return shutil.copytree(starter / "course", tmp_path / "course")


@pytest.fixture
def workspace(starter, tmp_path):
    return shutil.copytree(starter / "workspace", tmp_path / "workspace")


@pytest.fixture(scope="session")
def topic(starter):
    return next((starter / "course/exercises/keys").glob("*.json")).stem


@pytest.fixture(scope="session")
def answers():
    """A right answer, and one that passes the visible checks but loses 0.75 points on a hidden one."""
    return {
        "right": RIGHT,
        "nearly": RIGHT.replace("def fit(self, X, y):\n", f"def fit(self, X, y):\n{_ONCE}"),
    }


_ONCE = "        if hasattr(self, 'level'):\n            return self\n"


@pytest.fixture(scope="session")
def ci_machine(tmp_path_factory):
    """Variables of a machine with Python and pip but no fairmark. Its pip needs no network."""
    python = environment(tmp_path_factory.mktemp("machine"), None, pip=True)
    return {
        "PATH": os.pathsep.join([str(python.parent), os.environ["PATH"]]),
        "HOME": os.environ["HOME"],
        **dict.fromkeys(["PIP_NO_INDEX", "PIP_NO_DEPS", "PIP_IGNORE_INSTALLED"], "1"),
    }
