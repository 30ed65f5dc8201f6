"""Properties of the loader, tried in real runners."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from answers import GINI, HEAD, SIGMOID, WEIGHTED, as_module, as_notebook, task
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.model.submission import Submission

PIECES = [
    "(",
    ")",
    "[",
    "'",
    '"""',
    ":",
    "\\",
    "\t",
    "\n",
    "    ",
    "def ",
    "x",
    "if ",
    "@",
    "%",
    "!",
    "\0",
    "é",
    "=",
]
junk = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


def marks(judge, text):
    graded = judge.grade(Submission("ada", {"trees.py": text.encode()}), ["trees"], quick=True)
    return {task.name: task.score for task in graded.result.tasks}


@settings(max_examples=60)
@given(junk, st.permutations([HEAD, GINI, SIGMOID, None]))
def test_a_broken_function_never_costs_another(small_judge, junk, parts):
    broken = f"def other():\n    x = {junk} + 1\n"
    found = marks(small_judge, "\n".join(part or broken for part in parts))
    assert (found["gini"], found["sigmoid"]) == (4, 4)


@settings(max_examples=40)
@given(st.integers(0, len(WEIGHTED)))
def test_a_file_cut_short_keeps_what_came_before(small_judge, length):
    assert marks(small_judge, GINI + WEIGHTED[:length])["gini"] == 4


# Each line changes or reads the state, in a way that names alone may not show.
LINES = [
    "a = a * 3 + 1",
    "b = [a, len(b)]",
    "c = b",
    "c.append(a)",
    "bump()",
    "def bump(old=bump):\n    old()\n    old()",
    "random.seed(a)",
    "a += random.randrange(9)",
    "random.random()",
    "helper.set_up(a)",
    "TABLE['n'] += 1",
    "globals()['a'] += 2",
    "a += eval('len(b)')",
    "exec('b = b + [5]')",
    "Box.size = a",
    "math.extra = a",
    "open('n.txt', 'w').write(str(a))",
    "a += int(open('n.txt').read())",
    "for a in range(a % 5):\n    b.append(a)",
    "try:\n    a = 9 // (a % 2)\nexcept ZeroDivisionError:\n    b.clear()",
    "a += pickle.loads(pickle.dumps(Box())).size",
    "max = len",
    "a += max([*b, 0])",
    "from math import floor as len\nfrom builtins import len",
]
OPENING = """
import math, pickle, random
import helper
from helper import TABLE
a, b, c, math.extra = 1, [], [], 0
random.seed(0)
open('n.txt', 'w').write('1')
class Box:
    size = 0
def bump():
    global a
    a += 1
def state():
    return [a, b, c, Box.size, math.extra, helper.read(), open('n.txt').read()]
"""
HELPER = "TABLE = {'n': 0}\nk = 0\ndef set_up(n):\n    global k\n    k = n\ndef read():\n    return k, TABLE"


@settings(max_examples=30)
@given(st.lists(st.sampled_from(LINES), min_size=3, max_size=12), st.sampled_from([as_module, as_notebook]))
def test_a_program_reaches_the_state_that_python_reaches(small_judge, lines, saved):
    with TemporaryDirectory() as folder:
        Path(folder, "helper.py").write_text(HELPER)
        script = "\n".join([OPENING, *lines, "print(state())"])
        state = subprocess.check_output([sys.executable, "-ESc", script], cwd=folder, text=True).strip()
    answer = GINI.replace("    n =", f"    assert str(state()) == {state!r}\n    n =")
    files = {**saved(OPENING, *lines, answer), "helper.py": HELPER}
    graded = small_judge.grade(
        Submission("ada", {name: text.encode() for name, text in files.items()}), ["trees"]
    )
    assert task(graded, "gini").score == 4
