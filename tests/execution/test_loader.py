"""Properties of the loader, tried in real runners."""

from answers import GINI, HEAD, SIGMOID, WEIGHTED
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
