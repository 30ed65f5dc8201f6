"""One course with a flaw of every kind is audited once; each test looks for one finding."""

import pytest

from grader.authoring.audit.run import audit_course
from grader.authoring.build import build
from grader.authoring.scaffold import add_topic
from grader.course.layout import Course

FILES = {
    "solutions/flawed.py": '''"""Flawed"""
import random
from grader import task, value

def _half(x):
    return x / 2 if x < 1000 else 0

@task()
def half(x):
    """Return half of x."""
    return _half(x)

@half.mistake("Rounded down.")
def floored(x):
    return x // 2

@half.mistake("Rounded towards zero.")
def truncated(x):
    return int(x / 2)

@task()
def count_down(n):
    """Return the numbers from n down to 1."""
    found = []
    while n > 0:
        found.append(n)
        n -= 1
    return found

@task()
def sign(x):
    """Return the sign of x."""
    return 1 if x > 0 else -1

@sign.mistake("The wrong way round.")
def flipped(x):
    return -sign(x)

@sign.mistake("Twice too large.")
def doubled(x):
    return 2 * sign(x)

@value()
def secret():
    """The answer."""
    return 4242

@task
def quarter(x):
    """Return a quarter of x."""
    return half(half(x))

@quarter.mistake("Halved once.")
def mistyped(x):
    return hlaf(x)
''',
    "exercises/checks/test_flawed.py": '''import pytest

@pytest.mark.parametrize("x", [3, 4])
def test_half(half, x):
    """Halves"""
    half.matches_reference(x)

@pytest.mark.parametrize("n", [2, 3])
def test_count_down(count_down, n):
    """Counts down"""
    count_down.matches_reference(n)

def test_sign(sign):
    """Is a sign"""
    assert sign(-3) in (1, -1, 0), "That is no sign."

def test_quarter(quarter):
    quarter.matches_reference(12)

def test_secret(secret):
    """Is right"""
    secret.matches_reference()
''',
    "solutions/checks/test_flawed.py": '''import pytest

def test_same_again(half):
    """Halves again"""
    half.matches_reference(3)

@pytest.mark.parametrize("n", [4, 5])
def test_count_down(count_down, n):
    """Counts down from anywhere"""
    assert type(count_down(n)) is list, "Not a list."
    count_down.matches_reference(n)

def test_secret(secret):
    """Is right"""
    secret.matches_reference()
''',
    "solutions/alternatives/flawed/tuples.py": "def count_down(n):\n    return tuple(range(n, 0, -1))\n",
    "solutions/alternatives/flawed/typo.py": "def halve(x):\n    return x / 2\n",
    "solutions/equivalent/flawed.toml": """
[[mutant]]
function = "_half"
before = "return x / 2 if x < 1000 else 0"
after = "return x / 2 if x < 1001 else 0"
reason = "Never that large."

[[mutant]]
function = "_half"
before = "return x / 2 if x < 1000 else 0"
after = "return x * 2 if x < 1000 else 0"
reason = "Untrue."

[[mutant]]
function = "half"
before = "return gone"
after = "pass"
reason = "Out of date."
""",
    "exercises/checks/flawed_helpers.py": "def count_down(n):\n    return list(range(n, 0, -1))\n",
}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("flawed"))
    for name, text in FILES.items():
        (course.root / name).parent.mkdir(parents=True, exist_ok=True)
        (course.root / name).write_text(text, encoding="utf-8")
    assert [outcome.message for outcome in build(course) if outcome.is_problem] == []
    [found] = audit_course(course, ["flawed"], jobs=1)
    return found


@pytest.mark.parametrize(
    "expected",
    [
        "flawed.py:6: this mutant of _half keeps full marks",
        "+    return x / 2 if x <= 1000 else 0",
        'after = "return x / 2 if x <= 1000 else 0"',
        "`return x * 2 if x < 1000 else 0` in _half is listed as equivalent, but loses marks",
        "half has no mutant that turns `return gone`",
        "a table of the visible answers earns 1 of 1 for half",
        "a table of the visible answers earns 1 of 1 for sign",
        "the mistake flipped gets full marks",
        "the mistake doubled is caught but not named",
        "tuples.py: count_down loses marks.",
        "typo.py answers no task",
        "flawed_helpers.py defines count_down",
        "gives away the value of secret",
        "quarter calls half, so one mistake would cost twice",
        "the mistake mistyped raises an error in every case",
    ],
)
def test_a_flaw_is_found(report, expected):
    assert expected in "\n".join(map(str, report.findings))


def test_a_failure_under_every_seed_is_one_finding(report):
    assert sum("tuples.py" in finding.claim for finding in report.findings) == 1


def test_twin_mistakes_are_found(report):
    assert any(
        "the mistake floored is" in f.claim or "the mistake truncated is" in f.claim for f in report.findings
    )


def test_caught_looping_and_equivalent_mutants_are_no_findings(report):
    assert report.equivalent == 1
    assert not any(
        "1001" in finding.evidence or "mutant of count_down" in finding.claim for finding in report.findings
    )


def test_the_starter_course_has_no_finding(starter, grade_in):
    done = grade_in(starter.root, "audit")
    assert done.returncode == 0, done.stdout
    assert "first_steps: tasks 3, other right answers 3, wrong answers 6" in done.stdout


def test_a_topic_with_private_data_and_shared_code(starter, edit):
    add_topic(starter, "exam")
    (starter.solutions / "datasets").mkdir()
    (starter.solutions / "datasets/marks.csv").write_text("mark\n55\n71\n90\n")
    (starter.solutions / "_order.py").write_text("def above(a, b):\n    return a > b\n")
    edit(starter.reference("exam"), "from grader", "from _order import above\nfrom grader")
    edit(starter.reference("exam"), "sum(value > limit", "sum(above(value, limit)")
    edit(starter.hidden_checks("exam"), "import pytest", "import pytest\nfrom grader import load_dataset")
    edit(starter.hidden_checks("exam"), "(values, v", '(values + load_dataset("marks")["mark"].tolist(), v')
    list(build(starter, ["exam"]))
    [report] = audit_course(starter, ["exam"], jobs=1)
    assert (report.findings, report.mistakes, report.mutants) == ([], 1, 1)


def test_a_stale_key_and_a_lucky_seed_are_findings(starter, edit):
    lucky = f"""
def test_lucky(median, rng):
    '''Holds under one seed'''
    assert median([1]) == 1 and open({str(starter.root / "draw.txt")!r}, "a+").write(f"{{rng.random()}}\\n")
    assert len(set(open({str(starter.root / "draw.txt")!r}))) == 1, "Another draw."
"""
    edit(starter.hidden_checks("first_steps"), "import pytest\n", f"import pytest\n{lucky}")
    [report] = audit_course(starter, ["first_steps"], jobs=1)
    text = "\n".join(map(str, report.findings))
    assert "exercises/keys/first_steps.json is out of date" in text
    assert "Under the seed 'audit-1'" in text


def test_a_dataclass_has_no_false_findings(starter, grade_in):
    starter.reference("boxes").write_text(
        '''from dataclasses import dataclass
from grader import task, visible

@task
@dataclass
class Box:
    """A box."""
    side: float

    def area(self):
        return self.side**2

@visible
def test_small(Box):
    Box(3).area.matches_reference()

def test_large(Box):
    Box(70).area.matches_reference()
''',
        encoding="utf-8",
    )
    assert grade_in(starter.root, "build", "boxes").returncode == 0
    assert "No findings." in grade_in(starter.root, "audit", "boxes", "--jobs", "1").stdout
