"""Runners that start as new interpreters, as on Windows and macOS, and the grader's faults in a runner."""

import pytest
from answers import GINI, HEAD, RIGHT, SIGMOID, WEIGHTED, as_module, scores, task

from grader.execution.launch.server import Server
from grader.grading.judge import Judge
from grader.model import limits
from grader.model.errors import FairmarkError
from grader.model.settings import Settings
from grader.model.submission import Submission


@pytest.fixture
def grade(small_course, tmp_path, monkeypatch):
    """Grade `code` in runners that find `libraries` first."""

    def grade(code, libraries, portable=True):
        for name, text in libraries.items():
            (tmp_path / f"{name}.py").write_text(text)
        monkeypatch.setenv("PYTHONPATH", str(tmp_path))
        server = Server([small_course.datasets], portable=portable)
        with Judge(small_course, Settings(hidden=False), server) as judge:
            return judge.grade(Submission("ada", {"trees.py": code.encode()}), ["trees"])

    return grade


@pytest.mark.parametrize("slowness", ["time.sleep(seconds + 1)", "while time.thread_time() < end: pass"])
def test_a_slow_import_during_a_call_costs_nothing(grade, small_course, slowness):
    seconds = small_course.key("trees").topic.task("sigmoid").seconds + 1
    lazy = SIGMOID.replace("    return", "    __import__('slow' + 'ly')\n    return")
    library = f"import time\nseconds = {seconds}\nend = time.thread_time() + seconds\n{slowness}"
    assert scores(grade(HEAD + GINI + WEIGHTED + lazy, {"slowly": library})) == [4, 4, 4]


def test_a_slow_start_costs_nothing(grade, monkeypatch):
    monkeypatch.setattr(limits, "IDLE_SECONDS", 0.5)
    monkeypatch.setattr(limits, "LOAD_SECONDS", 0.5)
    assert scores(grade(RIGHT, {"sitecustomize": "import time; time.sleep(1.5)"})) == [4, 4, 4]


def test_a_runner_has_a_home_before_its_libraries_load(grade):
    needs_home = "import os; assert os.path.isdir(os.environ['USERPROFILE']); os.environ['SEEN'] = '1'"
    code = RIGHT.replace("def sigmoid(z):", "def sigmoid(z):\n    import os; os.environ['SEEN']")
    assert scores(grade(code, {"sitecustomize": needs_home})) == [4, 4, 4]


@pytest.mark.parametrize("portable", [True, False])
def test_a_fault_while_reading_the_file_is_the_graders(grade, portable):
    with pytest.raises(FairmarkError, match=r"not at fault.*RuntimeError: no home.*parso.py, line 1"):
        grade(RIGHT + "def broken(:\n", {"parso": "raise RuntimeError('no home')"}, portable)


def test_a_fault_at_the_start_is_the_graders(grade):
    with pytest.raises(FairmarkError, match="ImportError: DLL load failed"):
        grade(RIGHT, {"numpy": "raise ImportError('DLL load failed')"})


def test_confined_code_cannot_turn_a_wrong_answer_into_the_graders_fault(mark):
    spoils = "import sys; sys.modules['grader.execution.serve'].DataFiles.take_notes = None"
    graded = mark(as_module(HEAD, GINI, WEIGHTED, f"def sigmoid(z):\n    {spoils}"))
    assert scores(graded) == [4, 4, 0]
    assert task(graded, "sigmoid").status == "error"


def test_assigning_to_a_seed_function_costs_nothing(mark):
    assert scores(mark(as_module(RIGHT, "import random\nrandom.seed = np.random.seed = 42"))) == [4, 4, 4]
