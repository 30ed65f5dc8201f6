"""What students really hand in, as modules and as notebooks."""

import io
import json
import zipfile

import pytest
from answers import (
    GINI,
    HEAD,
    RIGHT,
    SIGMOID,
    STUB,
    WEIGHTED,
    as_module,
    as_notebook,
    notebook,
    notes,
    scores,
    task,
)

from grader.intake.archive import submission_of
from grader.model import limits

FULL = [4, 4, 4]
either = pytest.mark.parametrize("saved", [as_module, as_notebook])

HARMLESS = [
    "import pandas as pd\ndf = pd.read_csv('C:/Users/me/data.csv')\nprint(df.head())",
    "from google.colab import drive\ndrive.mount('/content/drive')",
    "import sys\npath = sys.argv[1]",
    "import not_installed_anywhere as sns\nsns.set()",
    "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()",
    "open('out.txt', 'w').write('hello')",
    "name = input('Name? ')",
    "while True:\n    try:\n        n = int(input())\n        break\n    except:\n        pass",
    "import sys\nsys.exit(1)",
    "exit()",
    "import os\nos._exit(0)",
    "while True:\n    pass",
    "print 'hello'",
    "%matplotlib inline",
    "!pip install seaborn",
    "! pip install seaborn",
    "pip install seaborn",
    "files = !ls",
    "np.mean?",
    "try:\n    import seaborn\nexcept ImportError:\n    !pip install seaborn",
    "import sys, warnings\nwarnings.warn('x')\nprint('x', file=sys.stderr)",
    "t = f = results = 3\nnp.random.seed(0)",
    "tp = fp = 1\ngini = tp / (tp + fp)",
    "gini = gini([0, 1])",
    "for gini in range(3):\n    print(gini)",
    "from math import sqrt as gini",
    "from scipy.special import expit\nassert np.allclose(expit(np.zeros(1)), 0.5)",
    "if __name__ == '__main__':\n    print(gini([1]))",
    'text = """never closed',
    "x = (1,",
    STUB,
    "# Zoë’s notes: π ≈ 3\nπ = 3",
]


@either
@pytest.mark.parametrize("extra", HARMLESS)
def test_other_code_costs_nothing(mark, saved, extra, monkeypatch):
    monkeypatch.setattr(limits, "LOAD_SECONDS", 0.5)
    assert scores(mark(saved(HEAD, GINI, extra, WEIGHTED, SIGMOID))) == FULL


NEEDS_POWER = GINI.replace("** 2", "** SETTINGS['power']")
SET_UP = [
    "SETTINGS = {}\nfor key in ['power']:\n    SETTINGS[key] = 2",
    "SETTINGS = {'power': 1}\nSETTINGS.update(power=2)",
    "SETTINGS = {}\nalias = SETTINGS\nalias['power'] = 2",
    "def start():\n    global SETTINGS\n    SETTINGS = {'power': 2}\nstart()",
    "SETTINGS = {}\ndef put(key):\n    SETTINGS[key] = 2\ndef start():\n    put('power')\nstart()",
    "SETTINGS = {}\ndef put(table):\n    table['power'] = 2\nput(SETTINGS)",
    "SETTINGS = {}\ndef known(f):\n    SETTINGS[f.__name__] = f()\n@known\ndef power():\n    return 2",
    "class Box:\n    def __getitem__(self, key):\n        return self.n\nSETTINGS = Box()\nBox.n = 2",
    "globals()['SETTINGS'] = {'power': 2}",
    "import json\njson.dump({'power': 2}, open('s.json', 'w'))\nSETTINGS = json.load(open('s.json'))",
    "from dataclasses import dataclass\n@dataclass\nclass S:\n    n: int = 2\nSETTINGS = {'power': S().n}",
    "try:\n    from nowhere import SETTINGS\nexcept ImportError:\n    SETTINGS = {'power': 2}",
]


@either
@pytest.mark.parametrize("set_up", SET_UP)
def test_set_up_that_a_function_needs_runs(mark, saved, set_up):
    assert scores(mark(saved(HEAD, NEEDS_POWER, set_up, WEIGHTED, SIGMOID))) == FULL


@pytest.mark.parametrize(
    "obstacle",
    [
        "SETTINGS['x'] = 1 / 0",
        "SETTINGS['x'] = input()",
        "import os\nSETTINGS['x'] = os._exit(0)",
        "import ctypes\nSETTINGS['x'] = ctypes.string_at(0)",
        "while True:\n    SETTINGS['x'] = 1",
        "while True:\n    try:\n        SETTINGS['x'] = input()\n    except:\n        pass",
    ],
)
def test_set_up_runs_after_a_failed_or_endless_statement(mark, obstacle, monkeypatch):
    monkeypatch.setattr(limits, "LOAD_SECONDS", 0.5)
    monkeypatch.setattr(limits, "STATEMENT_SECONDS", 0.5)
    graded = mark(
        as_module(HEAD, "SETTINGS = {}", obstacle, "SETTINGS['power'] = 2", NEEDS_POWER, WEIGHTED, SIGMOID)
    )
    assert scores(graded) == FULL
    assert "was skipped" in notes(graded)


@pytest.mark.parametrize(
    ("saved", "place"), [(as_module, "trees.py, line 3"), (as_notebook, "cell 2, line 1")]
)
def test_a_task_that_needs_a_failed_line_names_it(mark, saved, place):
    graded = mark(saved(HEAD, "SETTINGS = open('/Users/me/x.csv')", NEEDS_POWER, WEIGHTED, SIGMOID))
    assert scores(graded) == [0, 4, 4]
    assert place in task(graded, "gini").reason and "FileNotFoundError" in task(graded, "gini").reason


@either
@pytest.mark.parametrize(
    ("broken", "line"),
    [
        ("def gini(labels)\n    return 0", "def gini(labels)"),
        ("def gini(labels):\n    print 'x'\n    return 0", "print 'x'"),
        ("def gini(labels):\n        n = 1\n\treturn n", "return n"),
        ("def gini(labels):\n    return max((1, 2)", "return max((1, 2)"),
        ('def gini(labels):\n    """Open.\n    return 0', '"""Open.'),
        ("def gini(labels):\n    n = 1\n  return n", "return n"),
        ("def gini(labels):\n    break", "break"),
        ("def gini(labels):", "def gini(labels):"),
    ],
)
def test_a_syntax_error_loses_only_its_function(mark, saved, broken, line):
    graded = mark(saved(HEAD, broken, WEIGHTED, SIGMOID))
    assert scores(graded) == [0, 4, 4]
    assert task(graded, "gini").status == "error"
    assert line in task(graded, "gini").reason


def test_an_unclosed_docstring_spares_later_functions_that_have_one(mark):
    documented = SIGMOID.replace(":\n", ':\n    """Squash."""\n')
    assert scores(mark(as_module(HEAD, 'def gini(labels):\n    """Open.\n', WEIGHTED, documented))) == [
        0,
        4,
        4,
    ]


def test_cell_magics(mark):
    graded = mark(
        as_notebook("%%html\n<b>def gini(x): 1</b>", HEAD, "%%time" + GINI, "%%capture\n" + WEIGHTED, SIGMOID)
    )
    assert scores(graded) == FULL
    assert "cell 1, line 1" in notes(graded)


def test_colab_download_with_a_timed_cell(mark):
    timed = "# Commented out IPython magic to ensure Python compatibility.\n# %%time\n"
    timed += "".join(f"# {line}\n" for line in GINI.strip().split("\n"))
    assert scores(mark(as_module("!pip install x", HEAD, timed, WEIGHTED, SIGMOID))) == FULL


def test_a_helper_written_by_a_cell(mark):
    assert (
        scores(
            mark(as_notebook("%%writefile mine.py" + GINI, HEAD, "from mine import gini", WEIGHTED, SIGMOID))
        )
        == FULL
    )


@either
def test_of_two_definitions_the_last_real_one_counts(mark, saved):
    graded = mark(saved(WEIGHTED, "def gini(labels):\n    return 7", SIGMOID, GINI, STUB, HEAD))
    assert scores(graded) == FULL
    assert "defined 2 times" in notes(graded)


@pytest.mark.parametrize(
    "answer",
    [
        GINI.replace("def gini", "def mine") + "gini = mine",
        "gini = lambda y: 1 - sum((y.count(c) / len(y)) ** 2 for c in set(y)) if y else 0",
        GINI + "    raise NotImplementedError",
        GINI.replace("(labels)", "(labels, base=2)", 1),
        GINI.replace("    ", "\xa0" * 4),
    ],
)
def test_other_ways_to_answer_below_the_stub(mark, answer):
    assert scores(mark(as_module(HEAD, STUB, answer, WEIGHTED, SIGMOID))) == FULL


def test_a_replacing_import_is_noted(mark):
    graded = mark(as_module(RIGHT, "from scipy.special import expit as sigmoid"))
    assert scores(graded) == FULL
    assert "would replace your `sigmoid` with an import" in notes(graded)


def test_old_and_heavy_notebooks(mark):
    cells = [
        {"cell_type": "code", "input": [RIGHT], "outputs": [{"png": "A" * 5_000_000, "x": float("nan")}]}
    ]
    saved = json.dumps(
        {"nbformat": 3, "worksheets": [{"cells": [{"cell_type": "heading", "source": "T"}, *cells]}]}
    )
    assert scores(mark({"trees.ipynb": saved})) == FULL


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        ("md:```python" + GINI + "```", "Markdown cell"),
        (GINI.replace("    n =", "    raise NotImplementedError\n    n ="), "still above your answer"),
        (GINI.replace("def gini", "def Gini"), "defines `Gini`"),
        (STUB + GINI.replace("def gini", "def gini_impurity"), "defines `gini_impurity`"),
        ("def outer():" + GINI.replace("\n", "\n    "), "left margin"),
        (GINI.replace("\n", "\n# "), "commented out"),
    ],
)
def test_an_answer_that_python_would_not_run_is_named(mark, cell, words):
    gini = task(mark(as_notebook(HEAD, cell, SIGMOID)), "gini")
    assert gini.score == 0 and words in gini.reason


def test_a_changed_parameter_count_is_named(mark):
    gini = task(mark(as_module(GINI.replace("(labels)", "(labels, classes)", 1))), "gini")
    assert "takes (labels, classes), but the task's parameters are (labels)" in gini.checks[0].failure.summary


@pytest.mark.parametrize(
    "name",
    ["trees (1).ipynb", "Trees-2.py", "hw3_ada.py", "my work/é/trees.PY", "trees.py.txt", "Untitled.ipynb"],
)
def test_files_are_matched_by_name_or_by_what_they_define(mark, name):
    assert scores(mark({name: notebook(RIGHT) if name.endswith("ipynb") else RIGHT})) == FULL


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def unpacked(files):
    content = zipped(files)
    return submission_of("ada", [("work.zip", len(content), lambda: content)])


def test_nested_zips_and_clutter(small_judge):
    wrong = "def gini(labels):\n    return 7"
    clutter = ["__MACOSX/trees.py", ".ipynb_checkpoints/trees.py", "env/pyvenv.cfg", "env/lib/trees.py"]
    submission = unpacked({**dict.fromkeys(clutter, wrong), "inner.zip": zipped({"a/trees.py": RIGHT})})
    assert list(submission.files) == ["work/inner/a/trees.py"]
    assert scores(small_judge.grade(submission, ["trees"])) == FULL


def test_hostile_zip_entries_are_refused_by_name():
    link = zipfile.ZipInfo("link.py")
    link.external_attr = 0o120777 << 16
    deep = zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"x.py": ""})})})})
    files = {"../up.py": "", "/root.py": "", link: "elsewhere", "big.csv": bytes(limits.FILE_BYTES + 1)}
    submission = unpacked({**files, "deep.zip": deep, "bad.zip": "no zip", "trees.py": RIGHT})
    causes = " ".join(note.message for note in submission.notes)
    assert list(submission.files) == ["work/trees.py"]
    assert all(words in causes for words in ("outside", "link", "50 MB", "nested", "not a zip"))


def test_the_file_with_the_work_is_graded(mark):
    graded = mark({"trees.py": STUB, "trees (1).py": RIGHT})
    assert scores(graded) == FULL
    assert "trees (1).py: This is the file graded" in notes(graded)


@pytest.mark.parametrize(
    "files",
    [
        {
            "trees.py": "from helpers import gini\n" + HEAD + WEIGHTED + SIGMOID,
            "helpers.py": "input()\n" + GINI,
        },
        {"trees.py": "from helpers import *\n" + WEIGHTED + SIGMOID, "helpers.py": HEAD + GINI + "print 1"},
        {"trees.py": RIGHT.replace("** 2", "** models.TWO") + "import models", "models.py": "TWO = 1 + 1"},
        {
            "trees.py": RIGHT.replace("** 2", "** two()") + "from lib.a import two",
            "lib/a.py": "def two(): return 2",
        },
        {"x/trees.py": RIGHT.replace("** 2", "** TWO") + "from .b import TWO", "x/b.py": "TWO = 2"},
        {"x/trees.py": RIGHT.replace("** 2", "** TWO") + "from x.b import TWO", "x/b.py": "TWO = 2"},
        {"trees.py": RIGHT.replace("** 2", "** random.TWO") + "import random", "random.py": "TWO = 2"},
        {"trees.py": RIGHT, "numpy.py": "raise SystemExit", "random.py": "1 / 0"},
        {"trees.py": RIGHT.replace("** 2", "** TWO") + "TWO = int(open('n.csv').read())", "n.csv": "2"},
        {"trees.py": RIGHT.replace("** 2", "** TWO") + "TWO = int(open('datasets/pairs.csv').read()[6])"},
    ],
)
def test_helper_files(mark, files):
    assert scores(mark(files)) == FULL


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbf" + RIGHT.encode(),
        RIGHT.replace("\n", "\r\n").encode(),
        RIGHT.replace("\n", "\r").encode(),
        ("# café\n" + RIGHT).encode("cp1252"),
        b"\xef\xbb\xbf" + notebook(RIGHT.replace("\n", "\r\n")).encode(),
        RIGHT.replace("\n\n", "\n\x0c\n").encode() + b"\x1a",
    ],
)
def test_encodings_and_line_ends(mark, content):
    assert scores(mark({"trees.py": content})) == FULL


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({}, "No file"),
        ({"trees.py": ""}, "empty"),
        ({"trees.ipynb": notebook(RIGHT)[:-40]}, "cut short"),
        ({"trees.pdf": "%PDF-1.7"}, "not graded"),
        ({"trees.ipynb": "<!DOCTYPE html><html>"}, "export"),
        ({"trees.py": RIGHT.encode("utf-16")}, "UTF-16"),
        ({"trees.py": bytes(range(256)) * 9}, "not text"),
        (
            {"trees.ipynb": "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n"},
            "Git LFS",
        ),
        ({"trees.py": "# coding: klingon\n" + RIGHT}, "encoding"),
        ({"trees.py": RIGHT + "#" * limits.CODE_BYTES}, "limit of 1 MB"),
    ],
)
def test_a_file_without_code_gets_its_cause(mark, files, words):
    graded = mark(files)
    assert [result.status for result in graded.result.tasks] == ["missing"] * 3
    assert words in notes(graded)


def test_an_untouched_workspace_earns_nothing(mark, small_course):
    for topic in small_course.topics:
        files = {
            path.name: path.read_bytes() for path in (small_course.stub(topic), small_course.notebook(topic))
        }
        graded = mark(files, topic)
        assert {(result.status, result.score, result.reason) for result in graded.result.tasks} == {
            ("missing", 0, "")
        }
