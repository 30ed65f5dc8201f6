"""A file earns what it would earn if Python, or Jupyter, ran it from top to bottom."""

import json
import pickle
from contextlib import closing

import pytest
from answers import GINI, HEAD, SIGMOID, WEIGHTED, as_module, notebook, notes, scores, task
from courses import make_course, submission

from grader.execution.programs import StudentProgram
from grader.execution.protocol import LoadStudent
from grader.files.disk import digest
from grader.files.notebooks import read_cells
from grader.grading.judge import Judge
from grader.model import limits
from grader.model.settings import Settings
from grader.model.submission import Submission

FULL = [4, 4, 4]
NEEDS_E = GINI.replace("** 2", "** E")
FRAME = "import pandas as pd\nframe = pd.DataFrame({'a': [2, 7, 0]})\n"


def total(mark, *cells, files=None, saved="ipynb"):
    """Return the mark, out of 4, for the value `total`, which should be 7."""
    text = notebook(*cells) if saved == "ipynb" else "\n\n".join(cells)
    return task(mark({f"models.{saved}": text, **(files or {})}, "models"), "total").score


@pytest.mark.parametrize(
    ("set_up", "helpers"),
    [
        ("np.random.seed(3)\nE = np.random.randint(1000) - 872", {}),
        ("import h\nfrom h import setup\nsetup(2)\nE = h.e", {"h": "def setup(n):\n    global e\n    e = n"}),
        ("from h import C, e\nC['e'] = 2\nE = e()", {"h": "C = {}\ndef e():\n    return C['e']"}),
        ("from h import E", {"h": "from g import table\nE = table[1]", "g": "b = 2\ntable = [1, b]"}),
        (FRAME + "pd.Series.two = 2\nE = frame['a'].two", {}),
        (FRAME + "LIM = 1 - 2 + 2\nE = len(frame.query('a > @LIM'))", {}),
        ("import builtins\nbuiltins.E = 2", {}),
        (
            "from dataclasses import KW_ONLY, dataclass, fields\nfrom typing import ClassVar\n"
            "@dataclass\nclass S:\n    n: ClassVar[list] = []\n    a: int\n    _: KW_ONLY\n    b: int\n"
            "E = len(fields(S))",
            {},
        ),
        ("def f(x: int): pass\nE = f.__annotations__['x']('2')", {}),
        ("import pickle\nclass M:\n    e = 2\nE = pickle.loads(pickle.dumps(M())).e", {}),
        ("import inspect\ndef f():\n    pass\nE = inspect.getsource(f).count('\\n')", {}),
        ("try:\n    from h import E\nexcept ImportError:\n    E = 2", {"h": "import not_installed\nE = 3"}),
        ("def two(x: NotImported):\n    return 2\nE = two(0)", {}),
        ("E = later()\ndef later():\n    return TWO\nTWO = 1 + 1", {}),
        ("rows = [] + first\nrows.append(1)\nE = len(rows)\nfirst = [0]", {}),
    ],
)
@pytest.mark.parametrize("saved", ["py", "ipynb"])
def test_set_up_runs_as_written(mark, set_up, helpers, saved):
    cells = [HEAD, set_up, NEEDS_E, WEIGHTED, SIGMOID]
    files = {f"{name}.py": text for name, text in helpers.items()}
    files[f"trees.{saved}"] = notebook(*cells) if saved == "ipynb" else "\n".join(cells)
    assert scores(mark(files)) == FULL


def test_future_annotations_hold_for_the_whole_file(mark):
    postponed = "from __future__ import annotations\ndef f(x: int): pass\nE = len(f.__annotations__['x']) - 1"
    assert scores(mark(as_module(postponed, HEAD, NEEDS_E, WEIGHTED, SIGMOID))) == FULL


def test_a_definition_may_build_on_the_one_that_it_replaces(mark):
    wrapper = "def gini(labels, old=gini):\n    return old(labels)"
    assert scores(mark(as_module(HEAD, GINI, wrapper, WEIGHTED, SIGMOID))) == FULL


def test_a_declared_encoding(mark):
    text = "# -*- coding: cp1252 -*-\ntotal = ord('€') - 8357"
    assert task(mark({"models.py": text.encode("cp1252")}, "models"), "total").score == 4


def test_a_model_that_was_pickled_at_home(mark):
    saved = b"c__main__\nModel\n" + pickle.EMPTY_TUPLE + pickle.REDUCE + pickle.STOP
    code = "import pickle\nclass Model:\n    n = 7\ntotal = pickle.load(open('model.pkl', 'rb')).n"
    assert total(mark, code, files={"model.pkl": saved}) == 4


@pytest.mark.parametrize(
    "cells",
    [
        ["np.random.seed(3)\ntotal = np.random.randint(1000) - 867", HEAD],
        ["total = %time 7"],
        ["%time total = sum(\n    [3, 4])"],
        ["for n in [7]:\n    %time total = n\n    !echo it's done"],
        ["%%time\nfiles = !ls\ntotal = 7 + len(files)"],
        ["%%capture out\n%matplotlib inline\ntotal = 7"],
        ["%matplotlib inline\ntotal = len('''\n!a\n%b\n''')"],
        ["!pip install a \\\n    b c\ntotal = (17\n% 10)"],
        ["import asyncio\nlater = asyncio.sleep(0.01, 7)", "total, = await asyncio.gather(later)"],
        ["3 + 4", "total = _"],
        ["3", "print(1)", "4", "total = _ + __"],
        ["x = 1", "7", "8", "total = Out[2]"],
        ["for _ in [7]: pass", "1", "total = _"],
        ["%cd data", "total = int(open('n.txt').read())"],
        ["cd data", "total = int(open('n.txt').read())"],
        ["%env N=7\nimport os\ntotal = int(os.environ['N'])"],
        [">>> total = 0\n>>> for n in [3, 4]:\n...     total += n\n...\n>>> total\n7"],
        ["In [1]: def seven():\n   ...:     return 7\n\nIn [2]: total = seven()"],
        ["  n = 7\n  total = n"],
        ["n = 7", "%%timeit\nn = 0", "total = n"],
        ["7", "8;", "from grader import check\ncheck('other')", "total = _"],
        ["!mkdir -p out/a\nopen('out/a/n', 'w').write('7')", "total = int(open('out/a/n').read())"],
        ["kept = []\nwhile True:\n    kept.append(bytes(10**7))", "total = len(bytes(10**8)) // 10**8 + 6"],
        ["n = 1; other = total = 7"],
        ["for total in [7]: pass"],
        ["n = 7\nprint(typo)\nn = 0", "total = n"],
        ["n = 7", "n = 0\nprint n", "total = n"],
        ["n = 0\nfrom google.colab import drive\ndrive.mount()\nn = 7", "total = n", "total = 0"],
        ["import asyncio\nlater = asyncio.create_task(asyncio.sleep(0, 7))", "total = await later"],
        ["here = %pwd", "total = int(open(here + '/data/n.txt').read())"],
        ["len?\ntotal = 7"],
        ["total = get_ipython().run_line_magic('time', '7')"],
        ["total = 7\ntotal = ..."],
        ["total = 7", "total = ...  # your answer"],
        ["total = ...", "total = a + b", "b = a + 1", "a = 3"],
        ["import matplotlib.pyplot as plt\nplt.plot([1])", "total = 7 + len(plt.gca().lines)"],
    ],
)
def test_notebooks_as_they_are_used(mark, cells):
    assert total(mark, *cells, files={"data/n.txt": "7"}) == 4


def test_out_follows_the_saved_counts(mark):
    saved = json.loads(notebook("7", "total = Out[12]"))
    saved["cells"][0]["execution_count"] = 12
    assert task(mark({"models.ipynb": json.dumps(saved)}, "models"), "total").score == 4


@pytest.mark.parametrize("saved", ["py", "ipynb"])
@pytest.mark.parametrize(
    "cells",
    [
        ["from grader import check", "total = 1", "total = 7", "check('total')", "total = 0"],
        ["total = 7", "for total in range(3):\n    print(total)"],
        ["total = 3", "total += 4", "total = 0\nfor n in range(3):\n    total += n"],
        ["total = None", "for n in [7]:\n    total = n", "total = 'done'"],
        [HEAD, "total = np.array(7)", "print(total)", "total[...] = 0"],
        [HEAD, "total = np.array(7)", "other = total\nother += 1"],
        ["total = 7", "del total"],
    ],
)
def test_a_value_is_judged_as_it_stood_at_its_own_cells(mark, cells, saved):
    assert total(mark, *cells, saved=saved) == 4


@pytest.mark.parametrize("saved", ["py", "ipynb"])
def test_a_value_that_its_own_cell_spoils_is_wrong(mark, saved):
    assert total(mark, "total = 7\ntotal += 1", "print(total)", saved=saved) < 4


@pytest.mark.parametrize(
    ("above", "below"),
    [
        (["E = 2"], ["E = 3"]),
        ([], ["E = 2", "E = 3"]),
        ([HEAD, "E = np.array(2)"], ["E.fill(3)"]),
        (["E = 2\ndef tune():\n    global E\n    E = 3"], ["tune()"]),
    ],
)
def test_a_function_is_judged_as_it_stood_at_its_own_cells(mark, above, below):
    assert scores(mark({"trees.ipynb": notebook(HEAD, *above, NEEDS_E, WEIGHTED, SIGMOID, *below)})) == FULL


def work(seconds):
    return f"import time\nend = time.process_time() + {seconds}\nwhile time.process_time() < end: pass"


def test_a_statement_may_take_all_the_time_that_the_file_has(mark, monkeypatch):
    monkeypatch.setattr(limits, "STATEMENT_SECONDS", 0.1)
    assert scores(mark(as_module(HEAD, work(0.5) + "\nelse: E = 2", NEEDS_E, WEIGHTED, SIGMOID))) == FULL


def test_an_endless_loop_does_not_starve_a_later_line(mark, monkeypatch):
    monkeypatch.setattr(limits, "LOAD_SECONDS", 1)
    monkeypatch.setattr(limits, "STATEMENT_SECONDS", 1)
    endless = "E = 0\nwhile True: E = 1"
    graded = mark(as_module(HEAD, endless, work(0.4) + "\nelse: E = 2", NEEDS_E, WEIGHTED, SIGMOID))
    assert scores(graded) == FULL
    assert "time limit" in notes(graded)


@pytest.mark.parametrize(
    ("example", "power"),
    [
        ("E = 1 + 1", "E"),
        ("from math import sqrt\ndef two():\n    return sqrt(4)", "two()"),
        ("import wsgiref.util", "2 * callable(__import__('wsgiref').util.guess_scheme)"),
        ("E = 1 + 1", "globals()['E']"),
        (FRAME + "LIM = 2 - 1", "len(frame.query('a > @LIM'))"),
        ("open('e.txt', 'w').write('2')", "int(open('e.txt').read())"),
        ("np.set_printoptions(precision=2)", "np.get_printoptions()['precision']"),
    ],
)
def test_an_answer_may_rely_on_a_lesson_s_example(mark, example, power):
    saved = json.loads(notebook(HEAD, example, GINI.replace("** 2", f"** {power}"), WEIGHTED, SIGMOID))
    saved["cells"][1]["id"] = digest(example)[:8]
    assert scores(mark({"trees.ipynb": json.dumps(saved)})) == FULL


def loaded(judge, files, file, **options):
    topic = judge.topic(file.partition(".")[0])
    contents = {name: text.encode() for name, text in files.items()}
    order = LoadStudent(
        topic.spec.name, file, read_cells(file, contents[file]), topic.spec.tasks, [], **options
    )
    with closing(StudentProgram(topic.server, topic.course, Submission("ada", contents), order)) as program:
        return program.load().tasks


def test_the_time_allowed_follows_the_reference(small_judge, monkeypatch):
    monkeypatch.setattr(limits, "LOAD_SECONDS", 0.1)
    monkeypatch.setattr(limits, "STATEMENT_SECONDS", 0.1)
    files = as_module(work(0.4) + "\nelse: E = 2", NEEDS_E)
    assert "time limit" in loaded(small_judge, files, "trees.py")["gini"].reason
    assert not loaded(small_judge, files, "trees.py", reference_seconds=0.2)["gini"].reason


def test_code_that_only_looks_at_an_answer_changes_nothing(small_judge):
    files = {"models.ipynb": notebook(FRAME + "total = frame", "print(total.describe())\nframe = 3")}
    assert not loaded(small_judge, files, "models.ipynb")["total"].changed_below


def test_an_answer_in_a_helper_keeps_its_text_and_its_calls(small_judge):
    files = {"trees.py": "from mine import gini, weighted_gini", "mine.py": GINI + WEIGHTED}
    found = loaded(small_judge, files, "trees.py")["weighted_gini"]
    assert (found.code.place.file, found.code.text, found.calls) == ("mine.py", WEIGHTED.strip(), ["gini"])


def test_only_a_task_that_needs_a_missing_library_meets_an_obstacle(small_judge):
    found = loaded(small_judge, as_module("from not_installed import E", NEEDS_E, HEAD, SIGMOID), "trees.py")
    assert (len(found["gini"].obstacles), found["sigmoid"].obstacles) == (1, [])


@pytest.mark.parametrize(("other", "score"), [(SIGMOID, 4), (SIGMOID.replace("-z", "z"), 0)])
def test_a_mark_does_not_hang_on_an_unrelated_task(mark, other, score):
    """The file's last line is left out at first. For a wrong answer, it is run too."""
    graded = mark(as_module(HEAD, GINI, WEIGHTED, other, "print(undefined_name)"))
    assert scores(graded) == [4, 4, score]
    assert ("undefined_name" in notes(graded)) == (score == 0)


@pytest.mark.parametrize(
    ("above", "power"),
    [
        ("E = 2\ndef tune():\n    global E\n    E = 3\ntune()", "E"),
        ("E = [2]\ndef tune():\n    E[0] = 3\ntune()", "E[0]"),
        ("E = [2]\nother = E\nother[0] = 3", "E[0]"),
        ("E = [2]\nheld = []\nheld.append(E)\nfirst = held[0]\nfirst[0] = 3", "E[0]"),
        ("E = [3, 2]\nlast = E.pop()", "E[-1]"),
        ("powers = iter([2, 3])\nprint(next(powers))\nE = next(powers)", "E"),
        ("E = 2\nglobals()['E'] = 3", "E"),
        ("np.set_printoptions(precision=3)", "min(np.get_printoptions()['precision'] % 6, 3)"),
        ("from mine import E, tune\ntune()", "E[0]"),
    ],
)
def test_code_that_spoils_an_answer_is_never_left_out(mark, above, power):
    files = as_module(HEAD, above, GINI.replace("** 2", f"** {power}"), WEIGHTED, SIGMOID)
    helper = {"mine.py": "E = [2]\ndef tune():\n    E[0] = 3"}
    assert task(mark(files | helper), "gini").score < 2


def test_a_window_backend_costs_nothing(mark):
    choose = "import matplotlib\n    matplotlib.use('TkAgg')\n    import matplotlib.pyplot as plt"
    assert total(mark, f"def seven():\n    {choose}\n    plt.plot([1])\n    return 7", "total = seven()") == 4


def test_a_wrong_task_reloads_only_the_runner_that_it_is_in(tmp_path):
    reference = '''
        from grader import task, visible

        @task(scratch=True)
        def double(x):
            """Return twice x."""
            return 2 * x

        @task()
        def triple(x):
            """Return three times x."""
            return 3 * x

        @visible
        def test_double(double):
            double.matches_reference(5)

        @visible
        def test_triple(triple):
            triple.matches_reference(5)
    '''
    # Only the runner that has SciPy can get as far as the error.
    slow = "import scipy.special\nprint(1 // int(scipy.special.expit(-99)))"
    course = make_course(tmp_path, {"solutions/times.py": reference})
    with Judge(course, Settings(hidden=True)) as judge:
        for double, triple, marks in ((2, 3, [1, 1]), (4, 3, [0, 1]), (2, 4, [1, 0]), (4, 4, [0, 0])):
            code = f"def double(x):\n    return {double} * x\ndef triple(x):\n    return {triple} * x\n{slow}"
            graded = judge.grade(submission({"times.py": code}), ["times"])
            assert scores(graded) == marks and graded.files == ["times.py"]
            assert ("ZeroDivisionError" in notes(graded)) == (triple != 3)
