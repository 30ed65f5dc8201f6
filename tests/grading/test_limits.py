"""A runaway function loses its own task, once, and nothing else."""

import itertools
import os
import signal

import psutil
import pytest
from answers import GINI, HEAD, RIGHT, SIGMOID, WEIGHTED, as_module, scores, task
from courses import submission

from grader.execution.programs import Program, ReferenceProgram, StudentProgram
from grader.grading.judge import Judge
from grader.model import limits
from grader.model.errors import FairmarkError
from grader.model.settings import Settings
from grader.model.submission import Submission

RUNAWAYS = {
    "loop": ("while True: pass", "timeout", "time limit"),
    "swallowing loop": (
        "while True:\n        try:\n            while True: pass\n        except: pass",
        "timeout",
        "time limit",
    ),
    "loop in C": ("sum(range(10**13))", "timeout", "time limit"),
    "recursion": ("return gini(labels)", "error", "RecursionError"),
    "crash": ("import ctypes; ctypes.string_at(0)", "error", "crashed"),
    "exit": ("import os; os._exit(0)", "error", "crashed"),
    "kills itself": ("import os; os.kill(os.getpid(), 9)", "error", "crashed"),
    "sys.exit": ("raise SystemExit", "error", "SystemExit"),
    "flood": ("while True: print('x' * 10**5)", "error", "printed more"),
    "huge answer": ("return np.zeros(2_000_000)", "error", "limit of 8 MB"),
    "endless answer": ("import itertools; return itertools.count()", "error", "limit of 1,000,000"),
    "circular answer": ("a = []; a.append(a); return a", "error", "nested"),
}


def with_gini(body):
    return as_module(HEAD, f"def gini(labels):\n    {body}\n", WEIGHTED, SIGMOID)


def explanation(result):
    return result.reason + "".join(check.failure.summary for check in result.checks if check.failure)


@pytest.fixture(params=["forked", "portable"])
def judge(request, small_course, small_judge, monkeypatch):
    if request.param == "forked":
        yield small_judge
        return
    monkeypatch.setenv("FAIRMARK_PORTABLE", "1")
    with Judge(small_course, Settings(hidden=True)) as portable:
        assert portable.server.portable
        yield portable


@pytest.mark.parametrize("name", RUNAWAYS)
def test_only_that_task_is_lost(judge, name):
    body, status, words = RUNAWAYS[name]
    files = {file: text.encode() for file, text in with_gini(body).items()}
    graded = judge.grade(Submission("ada", files), ["trees"])
    assert scores(graded) == [0, 4, 4]
    if name != "endless answer":  # which limit it meets first depends on the machine
        assert task(graded, "gini").status == status
        assert words in explanation(task(graded, "gini"))


def test_a_loop_is_paid_for_once(mark):
    graded = mark(with_gini("while True: pass"))
    checks = task(graded, "gini").checks + graded.hidden["trees.gini"]
    assert [bool(check.failure) for check in checks] == [True, False, False]
    assert checks[0].failure.trace[-1].text == "while True: pass"


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return np.ones(2**28)", "memory limit"),
        ("import time; time.sleep(1000)", "slept"),
        ("n = 0\n    while True: n += 1; open(f'f{n}', 'w').close()", "files"),
        ("n = 0\n    while True: n += 1; open(f'f{n}', 'wb').write(bytes(10**7))", "wrote more"),
    ],
)
def test_other_limits_are_named(mark, monkeypatch, body, words):
    monkeypatch.setattr(limits, "IDLE_SECONDS", 0.5)
    monkeypatch.setattr(limits, "SCRATCH_FILES", 200)
    graded = mark(as_module(RIGHT, f"def sigmoid(z):\n    {body}"))
    assert scores(graded) == [4, 4, 0]
    assert words in task(graded, "sigmoid").reason


def test_memory_is_limited_on_the_portable_path(small_course, monkeypatch):
    monkeypatch.setenv("FAIRMARK_PORTABLE", "1")
    hog = RIGHT + "def sigmoid(z):\n    kept = np.ones(10**8)\n    while True: pass"
    with Judge(small_course, Settings(hidden=True, memory_bytes=50 * limits.MB)) as judge:
        graded = judge.grade(Submission("ada", {"trees.py": hog.encode()}), ["trees"])
    assert scores(graded) == [4, 4, 0]
    assert "memory limit" in task(graded, "sigmoid").reason


def killing(monkeypatch, is_due):
    """Kill a runner just before each call for which `is_due(program, call)` holds."""
    if not hasattr(signal, "SIGKILL"):
        pytest.skip("Windows does not tell a kill from an exit")
    make_call = Program.call

    def call(program, order, *args, **kwargs):
        if program.session and program.session.alive and is_due(program, order):
            os.kill(program.session.process.pid, signal.SIGKILL)
        return make_call(program, order, *args, **kwargs)

    monkeypatch.setattr(Program, "call", call)


@pytest.mark.parametrize("victim", [StudentProgram, ReferenceProgram])
def test_a_kill_from_outside_costs_nothing(small_course, monkeypatch, victim):
    calls = itertools.count()
    killing(monkeypatch, lambda program, _: isinstance(program, victim) and next(calls) == 3)
    with Judge(small_course, Settings(hidden=True)) as judge:
        graded = judge.grade(Submission("ada", {"trees.py": RIGHT.encode()}), ["trees"])
        assert judge.server.killed == 1
    assert (scores(graded), graded.attention) == ([4, 4, 4], [])


def test_kills_that_strike_at_random_give_no_mark(small_course, monkeypatch):
    targets, struck = itertools.cycle(["sigmoid", "weighted_gini"]), {}

    def is_due(program, call):
        if isinstance(program, StudentProgram) and program not in struck:
            struck[program] = next(targets)
        return struck.get(program) == call.request.task

    killing(monkeypatch, is_due)
    with (
        Judge(small_course, Settings(hidden=True)) as judge,
        pytest.raises(FairmarkError, match="out of memory"),
    ):
        judge.grade(Submission("ada", {"trees.py": RIGHT.encode()}), ["trees"])


def test_a_judge_for_one_submission_keeps_no_runner_of_a_finished_topic(small_course):
    def processes_left(keeps_runners):
        before = len(psutil.Process().children(recursive=True))
        with Judge(small_course, Settings(hidden=True, keeps_runners=keeps_runners)) as judge:
            result = judge.grade(submission({"trees.py": GINI}), ["trees"]).result
            return result.score, len(psutil.Process().children(recursive=True)) - before

    (score, kept), (same_score, left) = processes_left(True), processes_left(False)
    assert score == same_score > 0
    assert left < kept
