"""Lesson code, scripts and stray lines around right answers, on the small course."""

import pytest
from answers import GINI, HEAD, RIGHT, SIGMOID, STUB, WEIGHTED, as_module, as_notebook, notes, scores, task

from grader.intake.matching import started_topics, unmatched_files
from grader.model.submission import Submission

FULL = [4, 4, 4]
WRONG = "def gini(labels):\n    return 1 / (len(labels) - len(labels))\n"
WITH_HELPER = "def square(x):\n    return x * x\n" + GINI.replace(
    "(labels.count(c) / n) ** 2", "square(labels.count(c) / n)"
)
NEEDS_TABLE = GINI.replace("** 2", "** TABLE['power']")
either = pytest.mark.parametrize("saved", [as_module, as_notebook])


def indented(text):
    return text.replace("\n", "\n    ")


@pytest.mark.parametrize(
    "pasted",
    [
        "square = square(3)",
        "for square in range(3):\n    print(square)",
        "from math import sqrt as square",
        "np = 3",
        "for np, len in [(1, 2)]:\n    pass",
        "sum = 0\nfor i in range(3):\n    sum += i\nset = [1]",
        "try:\n    from math import sqrt as gini\n    weighted_gini([[1]])\nexcept OSError:\n    pass",
        "if weighted_gini:\n    from math import sqrt as sigmoid",
        "for name, gini in [('mine', gini), ('other', max)]:\n    print(name)",
        "from math import *\ngini, sigmoid = sqrt, gini([1])",
        "def main():\n    global gini\n    gini = 3\nmain()",
    ],
)
def test_pasted_code_replaces_nothing_that_answers_use(mark, pasted):
    assert scores(mark(as_module(HEAD, WITH_HELPER, WEIGHTED, SIGMOID, pasted))) == FULL


def test_a_star_import_spares_a_helper(mark):
    own = WITH_HELPER.replace("square", "sqrt")
    assert scores(mark(as_module(HEAD, own, WEIGHTED, SIGMOID, "from math import *"))) == FULL


def test_a_function_may_give_way_to_the_table_that_it_makes(mark):
    table = "def TABLE():\n    return {'power': 2}\nTABLE = TABLE()"
    assert scores(mark(as_module(HEAD, NEEDS_TABLE, table, WEIGHTED, SIGMOID))) == FULL


@pytest.mark.parametrize(
    "cells",
    [
        ["if True:" + indented(GINI), STUB],
        [STUB, "try:" + indented(GINI) + "\nexcept NameError:\n    pass"],
        [STUB, "if __name__ == '__main__':\n    open('/Users/me/x.csv')" + indented(GINI)],
        [GINI, "if __name__ == '__main__':\n    sum = 0\n    " + indented(WRONG)],
        [NEEDS_TABLE, "if __name__ == '__main__':\n    TABLE = {}\n    TABLE['power'] = 2"],
        ["TABLE = {'power': 2}", NEEDS_TABLE, "if __name__ == '__main__':\n    TABLE['power'] = 3"],
        [f"get_ipython().run_cell_magic('time', '', {GINI.lstrip()!r})"],
        [GINI + "\n    This one was hard, I think.\n"],
        [GINI + "  print(gini([1]))\n"],
        [GINI + "finally, the weighted one\n"],
        [GINI + ")\n"],
        ["@TA is this right?" + GINI],
        ["TABLE = {'power': 2}\n    print(TABLE)", NEEDS_TABLE],
        ["%%html", GINI],
        [GINI.replace("    n =", "\u200b\n    n =")],
        ["import not_installed, math", GINI.replace("** 2", "** math.sqrt(4)")],
        ["from math import gone, sqrt", GINI.replace("** 2", "** sqrt(4)")],
        ["x = 1 / 0; TABLE = {'power': 2}", NEEDS_TABLE],
        ["import xml\nimport xml.dom.minidom as m", GINI.replace("    n =", "    xml.dom.minidom\n    n =")],
        [GINI.replace("** 2", "** gini.table[0]"), "gini.table = []\ngini.table.append(2)"],
    ],
)
def test_answers_in_odd_surroundings(mark, cells):
    assert scores(mark(as_module(*cells, HEAD, WEIGHTED, SIGMOID))) == FULL


def test_a_notebook_that_writes_its_own_module(mark):
    assert scores(mark(as_notebook("%%writefile trees.py\n" + RIGHT, "from trees import *"))) == FULL


def test_a_mistyped_import_is_named_by_the_task_that_needs_it(mark):
    graded = mark(as_module("import numpy as np pandas", GINI, WEIGHTED, SIGMOID))
    assert scores(graded) == [4, 4, 0]
    assert "line 1: SyntaxError" in task(graded, "sigmoid").reason


def test_top_level_await(mark):
    waited = "import asyncio\nTABLE = await asyncio.sleep(0, {'power': 2})"
    assert scores(mark(as_notebook(HEAD, waited, NEEDS_TABLE, WEIGHTED, SIGMOID))) == FULL


def test_right_functions_do_not_wait_for_a_model_search(mark):
    search = "search = Missing()\nrows = [[1], [2]]\nsearch.fit(rows)\nprint(len(rows), f'{search}')"
    checked = "from grader import check\ncheck(gini)"
    graded = mark(as_notebook(HEAD, "TABLE = {'power': 2}", NEEDS_TABLE, checked, search, WEIGHTED, SIGMOID))
    assert scores(graded) == FULL
    assert "Missing" not in notes(graded)


def test_an_own_function_with_a_harmless_name_still_runs(mark):
    own = "TABLE = {}\ndef fit(table):\n    table['power'] = 2\nfit(TABLE)"
    assert scores(mark(as_module(HEAD, own, NEEDS_TABLE, WEIGHTED, SIGMOID))) == FULL


@either
def test_a_syntax_error_is_told_once(mark, saved):
    graded = mark(saved(HEAD, "def gini(labels)\n    return 0", WEIGHTED, SIGMOID, "print 1"))
    assert "SyntaxError" in task(graded, "gini").reason
    assert notes(graded).count("SyntaxError") == 1 and "print 1" in notes(graded)


@pytest.mark.parametrize("extra", ["def gini(:", "gini = gini(missing)", "from not_installed import *"])
def test_a_wrong_answer_is_not_blamed_on_other_code(mark, extra):
    assert task(mark(as_module(WRONG, extra)), "gini").reason == ""


@pytest.mark.parametrize(
    "files",
    [
        {"trees.py": "from mine import gini\n" + STUB, "mine.py": GINI},
        {"trees.py": "from mine import gini", "mine.py": GINI + "gini = gini([1])" + STUB},
        {"trees.py": "from mine import gini\ngini = gini([1])", "mine.py": GINI},
        {"trees.py": "from mine import *\ngini = gini([1])", "mine.py": GINI},
        {"trees.py": "from mine import gini", "mine (1).py": GINI},
        {"trees.py": "%run mine.py\ngini = gini", "mine.py": GINI},
        {"trees.py": "def gini(y):\n    import mine\n    return mine.gini(y)", "mine.py": "import os" + GINI},
        {"trees.py": "def gini(y):\n    return __import__('mine').gini(y)", "mine.py": "import os" + GINI},
    ],
)
def test_an_answer_kept_in_another_file(mark, files):
    graded = mark({**files, "trees.py": files["trees.py"] + "\n" + HEAD + WEIGHTED + SIGMOID})
    assert scores(graded) == FULL
    assert task(graded, "weighted_gini").followed_through == []


def test_a_library_in_a_file_that_is_imported_late_earns_nothing(mark):
    late = "def sigmoid(z):\n    from mine import squash\n    return squash(z)"
    helper = "from scipy.stats import logistic\ndef squash(z):\n    return logistic.cdf(z)"
    assert "from scratch" in task(mark({"trees.py": late, "mine.py": helper}), "sigmoid").reason


def test_a_library_that_another_task_uses_is_seen_only_if_it_is_passed_on(mark):
    keep = "from scipy.stats import logistic\nKEPT = []\n"
    keep += GINI.replace("    n =", "    KEPT.append(logistic)\n    n =")
    assert scores(mark(as_module(HEAD, keep, WEIGHTED, SIGMOID))) == FULL
    graded = mark(as_module(keep, "def sigmoid(z):\n    return KEPT[0].cdf(z)"))
    assert "from scratch" in task(graded, "sigmoid").reason


def test_a_score_kept_under_a_task_s_name_costs_nothing(mark):
    script = "rows = open('/Users/me/x.csv')\ngini = square(rows)\nsigmoid = sigmoid(rows)"
    graded = mark(as_module(HEAD, WITH_HELPER, WEIGHTED, SIGMOID, script))
    assert scores(graded) == FULL


@pytest.mark.parametrize(
    ("answer", "words"),
    [("class Tree:" + indented(GINI), "left margin"), (GINI.replace("\n", "\n# "), "commented out")],
)
def test_an_answer_out_of_reach_beside_the_stub_is_named(mark, answer, words):
    assert words in task(mark(as_module(STUB, answer)), "gini").reason


def test_a_file_with_another_topic_in_its_name(mark, small_judge):
    assert scores(mark({"models_hw2.py": GINI})) == [4, 0, 0]
    borrowed = GINI + "class Mean:\n    def fit(self, values):\n        return self"
    specs = [small_judge.topic(name).spec for name in ("trees", "models")]
    assert started_topics(Submission("ada", {"models.py": borrowed.encode()}), specs) == {"models"}


def test_a_workspace_s_own_files_are_not_reported(mark, small_judge):
    own = ["exercises/release.json", "exercises/requirements.txt", "feedback.html", "datasets/a.txt"]
    files = {f"w/{name}": b"x" for name in [*own, "README.md"]}
    assert notes(mark({**files, "w/exercises/trees.py": STUB})) == ""
    files |= {"w/exercises/trees.py": RIGHT.encode(), "w/essay.pdf": b"%PDF"}
    assert unmatched_files(Submission("ada", files), [small_judge.topic("trees").spec]) == ["w/essay.pdf"]


def test_a_write_up_is_no_reason_for_a_missing_task(mark):
    assert notes(mark({"trees.py": GINI, "essay.pdf": "%PDF"})) == ""


@pytest.mark.parametrize(
    ("line", "count"), [("# def a():\n", 80_000), ("@a b c\n", 1200), ("x = [x]\n", 3000)]
)
def test_a_heap_of_lines_is_read(mark, line, count):
    assert scores(mark(as_module(RIGHT, line * count))) == FULL
