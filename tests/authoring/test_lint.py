"""Checks that the reference passes, but that would give wrong marks. `# here` marks the line to be named."""

import json
import re
import textwrap

import pytest

from grader.authoring.build import build
from grader.course.layout import Course

REFERENCE = 'from grader import task\n@task\ndef double(x):\n    "Return twice x."\n    return 2 * x\n'
IMPORTS = "import functools, itertools, os, random, types\nimport numpy as np, pandas as pd, pytest\n"
HELPERS = """
LOG, TABLE, _MEMO = [], {1: 2}, {}
def square(n):
    if n not in _MEMO:
        _MEMO[n] = n * n
    return _MEMO[n]
def push(items, x):
    items += [x]
"""


def case(above, *body, takes=""):
    """Return a file with one check, which ends in an ordinary comparison."""
    lines = "".join(f"    {line}\n" for line in (*body, "double.matches_reference(1)"))
    return f"{textwrap.dedent(above)}\ndef test_it(double, {takes}):\n{lines}"


SLIPS = {
    "returns its verdict": [
        case("", "return double(1) == 2  # here"),
        case("", "if double(1) != 2:", "    return False  # here"),
        case("", "return np.allclose(double(1), 2)  # here"),
        case("import operator", "return operator.eq(double(1), 2)  # here"),
    ],
    "would never run": [
        case("", "yield double(1) == 2  # here"),
        "async def test_it(double):  # here\n    assert double(1) == 2\n",
    ],
    "drops it": [
        case("", "double(1) == 2  # here"),
        case("", "double(1) == 2, 'Twice.'  # here"),
        case("", "np.isclose(double(1), 2)  # here"),
        case("def right(x):\n    return x == 2", "right(double(1))  # here"),
    ],
    "always true": [
        case("", "assert (double(1) == 2, 'Twice.')  # here"),
        case("", "assert (double(n) == 2 * n for n in (1, 2))  # here"),
        case("", "assert double(1) == 2 or 3  # here"),
    ],
    "without calling": [case("", "double.matches_reference  # here")],
    "its own `assert`": [
        case("", "try:  # here", "    assert double(1) == 2", "except Exception:", "    pass")
    ],
    "fairmark ignores": [
        case("@pytest.mark.points(4)  # here"),
        case("@pytest.mark.xfail  # here"),
        case("pytestmark = pytest.mark.timeout(3)  # here"),
        case("@pytest.mark.parametrize('n', [pytest.param(1, marks=pytest.mark.hidden)])  # here", takes="n"),
    ],
    "global generator": [case("np.random.seed(0)", "double.matches_reference(np.random.rand())  # here")],
    "outlives the case": [
        case("SEEN = []", "SEEN.append(double(1))  # here"),
        case("SEEN = []", "if double(1) != 2:", "    SEEN.append(1)  # here"),
        case("N = 0", "global N", "N += 1  # here"),
        case("C = {}", "if 'a' not in C:", "    C['a'] = double(1)  # here"),
        case("C = {}", "C.setdefault(1, double(1))  # here"),
        case("C = None", "global C", "got = double(1)", "if C is None:", "    C = got  # here"),
        case("class Box:\n    last = 0", "Box.last = double(1)  # here"),
        case("", "pytest.last = double(1)  # here"),
        case("", "os.environ['LAST'] = str(double(1))  # here"),
        case("def note(x, seen=[]):\n    seen.append(x)  # here", "note(double(1))"),
        case("import t_helpers", "t_helpers.LOG.append(double(1))  # here"),
        case("from t_helpers import LOG, push", "push(LOG, double(1))  # here"),
        case("SEEN = []", "alias = SEEN  # here", "alias.append(double(1))"),
        case("RNG = np.random.default_rng(0)", "double.matches_reference(RNG.normal())  # here"),
        case("IDS = itertools.count()", "double.matches_reference(next(IDS))  # here"),
        case("IDS = (n for n in range(9))", "double.matches_reference(next(IDS))  # here"),
        case("T = pd.DataFrame({'a': [1, None]})", "T.dropna(inplace=True)  # here"),
        case("@pytest.mark.parametrize('xs', [[1]])", "xs.append(double(1))  # here", takes="xs"),
        case(
            "@pytest.fixture(scope='module')\ndef log():\n    return []", "log.append(1)  # here", takes="log"
        ),
        case(
            "@pytest.fixture(scope='session')\ndef log():\n    return {}", "log[1] = 1  # here", takes="log"
        ),
        case("@functools.cache\ndef log():\n    return []", "log().append(double(1))  # here"),
        "class TestIt:\n    seen = []\n    def test_it(self, double):\n"
        "        self.seen.append(double(1))  # here\n",
    ],
}
FINE = """
from t_helpers import TABLE, square
from sklearn.neighbors import KNeighborsClassifier
FRAME = pd.DataFrame({"a": [1.0, None], "b": ["x", "y"]})
MODEL = KNeighborsClassifier(1).fit([[0], [1]], [0, 1])
CASES, LOADED, _TABLE = [], {}, None
def add(case):
    CASES.append(case)
add(1)
@functools.cache
def table(n):
    return list(range(n))
def loaded(name):
    try:
        return LOADED[name]
    except KeyError:
        LOADED[name] = [len(name)]
        return LOADED[name]
def lazy():
    global _TABLE
    if _TABLE is None:
        _TABLE = np.arange(3)
    return _TABLE
@pytest.fixture(scope="session")
def frame():
    return FRAME.copy()
@pytest.fixture
def fresh():
    return []
@pytest.mark.filterwarnings("ignore")
@pytest.mark.skipif(False, reason="never")
@pytest.mark.parametrize("n", [1, 2, 3])
def test_it(double, n, frame, fresh):
    own = list(CASES)
    own.append(double(n))
    fresh.append(np.append(lazy(), 1))
    FRAME.add(FRAME), frame.groupby("b").sum(), MODEL.predict([[n]]), frame.values
    with pytest.raises(TypeError):
        double(1) < "a"
    return double.matches_reference(square(n) + TABLE[1] + len(table(n)) + loaded("a" * n)[0])
"""


def problems(root, checks, mode="write"):
    course = Course(root)
    files = {
        course.seed_file: "seed",
        course.reference("t"): REFERENCE,
        course.visible_checks("t"): IMPORTS + checks,
        course.exercises / "checks/t_helpers.py": HELPERS,
    }
    for file, text in files.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    return "\n".join(outcome.message for outcome in build(course, mode=mode) if outcome.state == "error")


@pytest.mark.parametrize(
    ("message", "checks"),
    [
        pytest.param(said, text, id=f"{said} {n}")
        for said, some in SLIPS.items()
        for n, text in enumerate(some)
    ],
)
def test_a_slip_is_refused_at_its_line(tmp_path, message, checks):
    line = (IMPORTS + checks).partition("# here")[0].count("\n") + 1
    assert re.match(rf"exercises/checks/test_t.py:{line}: .*{message}", problems(tmp_path, checks))
    assert not Course(tmp_path).key_file("t").exists()


def test_tables_and_caches_are_fine(tmp_path):
    assert problems(tmp_path, FINE) == ""


def test_a_topic_that_was_built_without_these_rules_meets_them(tmp_path, monkeypatch):
    checks = case("@pytest.mark.points(4)")
    with monkeypatch.context() as patch:
        patch.setattr("grader.authoring.lint.run.lint", lambda *_: None)
        assert problems(tmp_path, checks) == ""
    ledger = tmp_path / "solutions/built/t.json"
    ledger.write_text(json.dumps({"format": 1, "files": json.loads(ledger.read_bytes())["files"]}))
    for mode in ("check", "write", "check"):
        assert "has the mark `points`" in problems(tmp_path, checks, mode)


def test_a_helper_of_the_hidden_checks_is_read_again_after_an_edit(starter, edit):
    helper = starter.solutions / "checks/private_helpers.py"
    helper.write_text("LOG = []\ndef note(x):\n    pass\n")
    edit(
        starter.hidden_checks("first_steps"),
        "import pytest",
        "import pytest\nfrom private_helpers import note",
    )
    edit(
        starter.hidden_checks("first_steps"),
        "    model = MeanRegressor()\n",
        "    note(model := MeanRegressor())\n",
    )
    assert not any(outcome.is_problem for outcome in build(starter))
    edit(helper, "pass", "LOG.append(x)")
    [problem] = [outcome.message for outcome in build(starter) if outcome.is_problem]
    assert problem.startswith("solutions/checks/private_helpers.py:3: note changes `LOG`")


@pytest.mark.parametrize("name", ["test_frist_steps.py", "test_hidden.py"])
def test_a_build_does_not_forget_misnamed_hidden_checks(starter, name):
    key = starter.key_file("first_steps").read_bytes()
    starter.hidden_checks("first_steps").rename(starter.solutions / "checks" / name)
    assert any("is never used" in outcome.message for outcome in build(starter))
    assert starter.key_file("first_steps").read_bytes() == key
