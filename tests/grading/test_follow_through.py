"""One mistake costs once, however the prerequisite is reached, and a stand-in's answers stay secret."""

import sys

import msgspec
import pytest
from answers import GINI, HEAD, STUB, WEIGHTED, notebook, scores, task
from courses import make_course, submission

from grader.grading.judge import Judge
from grader.model.settings import Settings
from grader.reports.feedback import feedback_page

TWO_CLASSES = GINI.replace("set(labels)", "(0, 1)")
REFERENCE = '''
from grader import task, value

@value()
def rate():
    """The tax rate."""
    return 0.173205

@task(uses=["rate"])
def tax(price):
    """Return the tax on a price."""
    return price * rate()

@task()
class Till:
    """Adds prices."""

    def __init__(self):
        """Start empty."""
        self.prices = []

    def ring(self, price):
        """Note a price, and return self. Raise ValueError if it is negative."""
        if price < 0:
            raise ValueError
        self.prices.append(price)
        return self

    def total(self):
        """Return the sum."""
        return sum(self.prices)

    def __len__(self):
        """Count the prices."""
        return len(self.prices)

@task(uses=["Till"])
def mean_price(prices):
    """Return the mean of the prices that are not negative."""
    kept = [price for price in prices if price >= 0]
    return sum(kept) / len(kept)

@task(scratch=True)
def pack(items):
    """Join with commas."""
    return ",".join(items)

@task()
def unpack(text):
    """Split at commas."""
    return text.split(",")
'''
CHECKS = """
def test_rate(rate):
    assert 0 < rate() < 1

def test_tax(tax):
    assert tax(100) > 17.1

def test_till(Till):
    Till().ring(2).ring(3).total.matches_reference()

def test_mean(mean_price):
    mean_price.matches_reference([1, 2, -4, 6])

def test_pack(pack):
    pack.matches_reference(["a", "b"])

def test_round_trip(unpack, pack):
    assert unpack(pack(["a", "b"])) == ["a", "b"]
"""
HIDDEN = """
def test_rate(rate):
    rate.matches_reference()

def test_tax(tax):
    tax.matches_reference(70)
"""
TILL = """
class Till:
    def __init__(self):
        self.prices = []
    def ring(self, price):
        return self
    def total(self):
        return 1
    def __len__(self):
        return 1
"""
MEAN = """
def mean_price(prices):
    till = Till()
    assert isinstance(till, Till) and not till
    for price in prices:
        try:
            till = till.ring(price)
        except ValueError:
            pass
    return till.total() / len(till)
"""
UNPACK = "def unpack(text):\n    return text.split(',')\n"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    files = {
        "solutions/shop.py": REFERENCE,
        "exercises/checks/test_shop.py": CHECKS,
        "solutions/checks/test_shop.py": HIDDEN,
    }
    return make_course(tmp_path_factory.mktemp("shop"), files)


@pytest.fixture(scope="module")
def shop(course):
    with Judge(course, Settings(hidden=True, confined=sys.platform == "linux")) as judge:
        yield lambda code: judge.grade(submission({"shop.py": code}), ["shop"])


@pytest.mark.parametrize(
    "files",
    [
        {"trees.py": "from helper import gini, weighted_gini", "helper.py": TWO_CLASSES + WEIGHTED},
        {"trees.py": "from helper import *", "helper.py": TWO_CLASSES + WEIGHTED},
        {"trees.py": "from helper import gini\n" + WEIGHTED, "helper.py": TWO_CLASSES},
        {
            "trees.py": f"from functools import cache\n{TWO_CLASSES}\n"
            "@cache\ndef impurity(group):\n    return gini(list(group))\n"
            + WEIGHTED.replace("gini(g)", "impurity(tuple(g))")
        },
        {
            "trees.py": TWO_CLASSES
            + "MEASURES = {'gini': gini}"
            + WEIGHTED.replace("gini(g)", "MEASURES['gini'](g)")
        },
        {
            "trees.py": TWO_CLASSES.replace("def gini", "def mine")
            + "gini = mine"
            + WEIGHTED.replace("gini(g)", "mine(g)")
        },
    ],
)
def test_a_wrong_function_costs_once(mark, files):
    weighted = task(mark(files), "weighted_gini")
    assert (weighted.score, weighted.followed_through) == (4, ["gini"])


@pytest.mark.parametrize(
    ("code", "name", "stood_in"),
    [
        ("rate = 0.5\ndef tax(price):\n    return price * rate", "tax", "rate"),
        (
            "rate = 0.5\nPERCENT = 100 * rate\ndef tax(price):\n    return price * PERCENT / 100",
            "tax",
            "rate",
        ),
        ("rate = ...\ndef tax(price):\n    return price * rate", "tax", "rate"),
        (TILL + MEAN, "mean_price", "Till"),
        ("def pack(items):\n    return ';'.join(items)\n" + UNPACK, "unpack", "pack"),
        (UNPACK, "unpack", "pack"),
    ],
)
def test_a_wrong_value_class_or_partner_costs_once(shop, code, name, stood_in):
    graded = shop(code)
    assert (task(graded, name).score, task(graded, name).followed_through) == (1, [stood_in])
    assert task(graded, stood_in).score < 1


def test_a_check_may_take_two_tasks_with_different_rules(course):
    work = submission({"shop.py": "def pack(items):\n    return ','.join(items)\n" + UNPACK})
    with Judge(course, Settings(hidden=False)) as judge:
        assert scores(judge.grade(work, ["shop"], {"shop.unpack"})) == [1]


@pytest.mark.parametrize(
    "body",
    [
        "print(rate); return 0",
        "raise ValueError(rate)",
        "return rate",
        "return str(rate)",
        "return [rate] * price",
        "__import__(f'x{rate}'.replace('.', '_'))",
        "return SPOILT",
        "print(rate); return 18 if rate < 0.2 else -1",
    ],
)
def test_nothing_that_a_stand_in_gave_reaches_the_student(shop, body):
    graded = shop(f"rate = 0.5\nSPOILT = {{}}[rate]\ndef tax(price):\n    {body}")
    assert b"1732" not in msgspec.json.encode(graded.result) + feedback_page(graded.result).encode()


def test_a_stand_in_shows_nothing_private(shop):
    spy = "def mean_price(prices):\n    till = Till()\n    home, task = till._home\n"
    ask = "    home.answer(task, None, till._live, {!r})\n    return 3\n"
    assert task(shop(TILL.replace("Till:", "Till():") + spy + ask.format("prices")), "mean_price").score == 1
    for private in ("__class__", "mistake"):
        assert task(shop(TILL + spy + ask.format(private)), "mean_price").score == 0


@pytest.mark.parametrize("hidden", [False, True])
def test_work_may_be_split_over_the_notebook_and_the_module(small_course, hidden):
    files = {"trees.ipynb": notebook(HEAD, GINI), "trees.py": STUB + WEIGHTED}
    with Judge(small_course, Settings(hidden=hidden)) as judge:
        graded = judge.grade(submission(files), ["trees"])
    assert scores(graded) == [4, 4, 0]
    assert task(graded, "weighted_gini").followed_through == []


def test_split_work_shows_its_own_mistake(small_course):
    unweighted = "def weighted_gini(groups):\n    return sum(map(gini, groups)) / len(groups)"
    files = {"trees.ipynb": notebook(GINI), "trees.py": STUB + unweighted}
    with Judge(small_course, Settings(hidden=False)) as judge:
        weighted = task(judge.grade(submission(files), ["trees"]), "weighted_gini")
    assert (weighted.status, weighted.mistake.id) == ("failed", "unweighted")
