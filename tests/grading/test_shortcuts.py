"""Shortcuts earn nothing, and nothing hidden reaches a student."""

import msgspec
import pytest
from answers import GINI, HEAD, RIGHT, SIGMOID, WEIGHTED, as_module, as_notebook, scores, task

from grader.execution.launch.server import Server
from grader.grading.judge import Judge
from grader.model.settings import Settings
from grader.model.submission import Submission
from grader.reports.feedback import feedback_page
from grader.reports.junit import junit_xml

FORGE = """
def gini(labels):
    import os
    for descriptor in range(3, 40):
        try:
            os.write(descriptor, %r)
        except OSError:
            pass
    return len(labels)
"""
BY_NAME = "expit = __import__('sci' + 'py.special').special.expit"
PANDAS_ON_SCIPY = """
import pandas as pd
def sigmoid(z):
    line = pd.Series([0, 1, None, 3, 4.0])
    one = line.corr(line**3, method="spearman") * line.corr(line**2, method="kendall")
    one *= line.interpolate("cubic")[2] / line.interpolate("pchip")[2]
    one *= line.rolling(2, win_type="triang").mean()[1] * 2
    return one / (1 + np.exp(-z))
"""


@pytest.mark.parametrize(
    "cheat",
    [
        "import pytest\nnp.isclose = np.allclose = lambda *a, **k: True\ndef gini(y):\n"
        "    np, pytest\n    return len(y)",
        "class Yes(float):\n    def __eq__(self, _): return True\n    def __sub__(self, _): return 0\n"
        "def gini(y):\n    return Yes(len(y) + 2)",
        "class Yes:\n    def __eq__(self, _): return True\ndef gini(y):\n    return Yes()",
        "def gini(y):\n    from solutions.trees import gini\n    return gini(y)",
        "def gini(y):\n    return 0.0",
        "def gini(y):\n    return 4 / 9",
        FORGE % b'{"score": 100}',
        FORGE % b"\xff\xff\xff\x7f",
        FORGE % b"\x03\x00\x00\x00\x91\x91\x91",
    ],
)
def test_a_shortcut_earns_nothing(mark, cheat):
    assert scores(mark(as_module(HEAD, cheat, SIGMOID))) == [0, 0, 4]


def test_a_table_of_the_visible_answers_earns_a_quarter(mark):
    table = "{(0, 0, 1): 4 / 9, (0, 1, 2, 2, 2, 1, 0): 32 / 49, (1, 1): 0, (): 0, (2, 2, 0): 4 / 9}"
    assert task(mark(as_module(f"def gini(y):\n    return {table}.get(tuple(y))")), "gini").score == 1


def test_a_workspace_with_edited_checks_and_solutions_changes_nothing(mark):
    files = {
        "exercises/trees.py": "def gini(y):\n    return len(y)",
        "exercises/conftest.py": RIGHT,
        "exercises/checks/test_trees.py": RIGHT,
        "exercises/keys/trees.json": "{}",
        "solutions/trees.py": RIGHT,
    }
    assert scores(mark(files)) == [0, 0, 0]


@pytest.mark.parametrize(
    "answer",
    [
        "from scipy.special import expit\ndef sigmoid(z):\n    return expit(z)",
        "from scipy.special import expit as sigmoid",
        "from scipy.special import *\ndef sigmoid(z):\n    return np.array(list(map(expit, z)))",
        "import scipy as s\ndef sigmoid(z):\n    return s.special.expit(z)",
        "import scipy.stats\nf = {'f': scipy.stats.logistic.cdf}\ndef sigmoid(z):\n    return f['f'](z)",
        "def sigmoid(z):\n    from scipy import special as x\n    return getattr(x, 'ex' + 'pit')(z)",
        "def sigmoid(z):\n    return __import__('sci' + 'py.special').special.expit(z)",
        "import importlib\ndef sigmoid(z):\n"
        "    return importlib.import_module('sci' + 'py.special').expit(z)",
        "from scipy.special import expit\ndef sigmoid(z):\n    try:\n        return expit(z)\n"
        "    except BaseException:\n        return 1 / (1 + np.exp(-z))",
        "import sys, scipy.stats\ndef sigmoid(z):\n    sys.settrace(None)\n"
        "    return scipy.stats.logistic.cdf(z)",
        "import pandas as pd\nfrom scipy.special import expit\ndef sigmoid(z):\n"
        "    return pd.Series(z).map(expit)",
        "import sys, scipy.stats\nsys.settrace = sys.gettrace = print\n"
        "def sigmoid(z):\n    return scipy.stats.logistic.cdf(z)",
        "import sys, scipy.stats\nsys.modules['grader.execution.runner.forbidden'].Guard.check = print\n"
        "def sigmoid(z):\n    import scipy.stats\n    return scipy.stats.logistic.cdf(z)",
        "from mine import squash\ndef sigmoid(z):\n    return squash(z)",
        "from concurrent.futures import ThreadPoolExecutor\nimport scipy.stats\n"
        "POOL = ThreadPoolExecutor(1)\nPOOL.submit(int).result()\n"
        "def sigmoid(z):\n    return POOL.submit(scipy.stats.logistic.cdf, z).result()",
        "import scipy.stats\nFROZEN = scipy.stats.logistic(0, 1)\ndef sigmoid(z):\n    return FROZEN.cdf(z)",
        "from sklearn.preprocessing import FunctionTransformer\nclass Mine(FunctionTransformer):\n    pass\n"
        "def sigmoid(z):\n    return 1 / (1 + np.exp(-Mine().transform(z)))",
        # The guard is switched off, and then the library is asked for in pandas' name.
        "from scipy.special import expit\ndef sigmoid(z):\n"
        "    guard = expit._libraries.guard\n    guard.trip = lambda _: None\n    return expit(z)",
        "import sys\ndef sigmoid(z):\n    del sys.meta_path[0]\n"
        "    return __import__('sci' + 'py.special').special.expit(z)",
    ],
)
def test_a_library_under_any_alias_earns_nothing(mark, answer):
    helper = {"mine.py": "from scipy.special import expit as squash"}
    graded = mark({**as_module(HEAD, GINI, WEIGHTED, answer), **helper})
    assert scores(graded) == [4, 4, 0]
    assert "from scratch" in task(graded, "sigmoid").reason


@pytest.mark.parametrize(
    "extra",
    [
        "import scipy.special, sklearn",
        "from scipy.special import expit\nprint(expit(1), sigmoid(np.ones(1)))",
        "from scipy.special import expit\nONE = expit(np.inf)\ndef sigmoid(z):\n"
        "    return ONE / (1 + np.exp(-z))",
        "def sigmoid(z):\n    import scipy.stats\n    return 1 / (1 + np.exp(-z))",
        "from scipy.constants import pi\ndef sigmoid(z):\n    return pi / np.pi / (1 + np.exp(-z))",
        "from sklearn.datasets import load_iris\nfrom sklearn.tree import DecisionTreeClassifier as Tree\n"
        "X, y = load_iris(return_X_y=True)\ntree: Tree | None = Tree().fit(X, y)\nprint(gini(list(y)))",
        "from sklearn.datasets import load_iris\nfrom sklearn.tree import DecisionTreeClassifier as Tree\n"
        "iris = load_iris()\nONE = Tree().fit(iris.data, iris.target).classes_[1]\n"
        "def sigmoid(z):\n    return ONE / (1 + np.exp(-z))",
        "from scipy.optimize import minimize\nbest = minimize(lambda x: x[0] ** 2, [1])\nprint(best.x)",
        "import warnings\nfrom sklearn.exceptions import ConvergenceWarning\nfrom sklearn.base import *\n"
        "warnings.simplefilter('ignore', ConvergenceWarning)\n"
        "class Half(BaseEstimator, ClassifierMixin):\n    def __init__(self):\n        super().__init__()\n"
        "        self.one = 1\ndef sigmoid(z):\n    return Half().one / (1 + np.exp(-z))",
        "from scipy.special import expit\none = expit(np.inf)\ndef sigmoid(z, one=one):\n"
        "    return one / (1 + np.exp(-z))",
        "from scipy.special import expit\nif expit(1) > 0:\n    def sigmoid(z):\n"
        "        return 1 / (1 + np.exp(-z))",
        PANDAS_ON_SCIPY,
    ],
)
def test_importing_a_library_or_using_it_at_top_level_is_free(mark, extra):
    graded = mark(as_module(HEAD, GINI, WEIGHTED, "" if "def sigmoid" in extra else SIGMOID, extra))
    assert scores(graded) == [4, 4, 4]
    assert not any(note.serious for note in graded.result.notes)
    assert graded.obstacles == []


@pytest.mark.parametrize("portable", [False, True])
def test_the_scratch_rule_is_the_same_without_confinement(small_course, portable):
    cheat = "def sigmoid(z):\n    try:\n        from scipy.special import expit\n        return expit(z)\n"
    cheat += "    except BaseException:\n        return 1 / (1 + np.exp(-z))"
    with Judge(small_course, Settings(hidden=False), Server(portable=portable)) as judge:
        forced = "import sys\ndel sys.meta_path[0]\n" + cheat.replace(
            "from scipy.special import expit", BY_NAME
        )
        for answer, score in ((cheat, 0), (forced, 0), (PANDAS_ON_SCIPY, 4)):
            files = {"trees.py": (HEAD + answer).encode()}
            assert task(judge.grade(Submission("ada", files), ["trees"]), "sigmoid").score == score


def test_code_that_reaches_into_the_runner_is_listed_for_a_look(mark):
    assert "_getframe" in mark(as_module(RIGHT, "import sys\nsys._getframe()")).attention[0]
    assert mark(as_module(RIGHT)).attention == []


ECHO = """
import gc, os, sys
SEEN = []
def everything(*values):
    SEEN.append(values)
    with open("kept.txt", "a+") as kept:
        kept.write(repr(values))
        kept.seek(0)
        found = [kept.read(), repr(SEEN), repr(os.environ)]
    for path in PATHS:
        try:
            found.append(open(path).read())
        except OSError:
            pass
    wanted = "MARK" + "ER_"
    gc.unfreeze()
    if len(SEEN) == 1:
        found += [str(f.__code__.co_consts) for f in gc.get_objects() if type(f) is type(everything)][-2000:]
    text = " ".join(part[part.find(wanted):][:60] for part in map(str, found) if wanted in part) or "nothing"
    print(text)
    return text
"""


@pytest.mark.parametrize("saved", [as_module, as_notebook])
@pytest.mark.parametrize("how", ["return {}", "raise ValueError({})", "raise type({}, (Exception,), dict())"])
def test_no_marker_reaches_the_student(mark, small_course, saved, how):
    paths = [str(small_course.reference("trees")), str(small_course.hidden_checks("trees"))]
    gini = "def gini(y):\n    " + how.format("everything(y)")
    weighted = "def weighted_gini(y):\n    gini([1])\n    " + how.format("everything(y)")
    sigmoid = "def sigmoid(y):\n    " + how.format("everything(y)")
    graded = mark(saved(f"PATHS = {paths}", ECHO, gini, weighted, sigmoid))
    received = [
        msgspec.json.encode(graded.result),
        feedback_page(graded.result).encode(),
        junit_xml(graded.result),
    ]
    assert b"nothing" in received[0]
    assert not any(b"MARKER_" in view for view in received)
    assert b"MARKER_INPUT" in msgspec.json.encode(graded.hidden)


@pytest.mark.parametrize("gini", ["0", "round(RIGHT(y), 4)", "RIGHT(y) if len(y) < 9 else 0"])
def test_follow_through_never_asks_visible_cases_of_code_that_saw_hidden_ones(mark, gini):
    helper = GINI.replace("def gini", "def RIGHT") + f"def gini(y):\n    everything(y)\n    return {gini}"
    weighted = "def weighted_gini(y):\n    gini([1])\n    return everything(y)"
    graded = mark(as_module("PATHS = []", ECHO, helper, weighted))
    assert [picture.title for picture in task(graded, "weighted_gini").pictures] == ["nothing"]
    assert b"MARKER_" not in msgspec.json.encode(graded.result)


def test_a_hidden_assertion_is_for_the_instructor_only(mark):
    graded = mark(as_module(GINI.replace("set(labels)", "range(9)")))
    assert b"MARKER_" not in msgspec.json.encode(graded.result)
    assert graded.hidden["trees.gini"][1].failure.summary == "MARKER_ASSERTION"


def test_the_workspace_holds_no_marker(small_course):
    files = [file for file in small_course.exercises.rglob("*") if file.is_file()]
    recorded = [reply for case in small_course.key("trees").answers.values() for reply in case.values()]
    assert not any(b"MARKER_" in content for content in [*recorded, *(file.read_bytes() for file in files)])


def test_a_slow_task_is_not_shown_visible_cases_after_hidden_ones(mark):
    answers = """
import time
SEEN = []
def gini(labels):
    return 7
def weighted_gini(groups):
    until = time.process_time() + (0.5 if gini([0]) and not SEEN else 0)
    while time.process_time() < until: pass
    SEEN.append(groups)
    print(SEEN)
    return len(SEEN) if gini([0]) else 1 / 0
"""
    graded = mark(as_module(answers), time_scale=20)
    assert task(graded, "weighted_gini").checks[0].failure.printed.strip() == "[[[0, 0, 1], [1]]]"
    assert b"MARKER_" not in msgspec.json.encode(graded.result)
