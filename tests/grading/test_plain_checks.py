"""Checks pass functions and files, and use the student's objects, as any Python test would."""

import pickle
import subprocess
import sys
from textwrap import dedent

import msgspec
import numpy as np
import pytest
from courses import make_course, submission

from grader.checking.oracle import RecordedOracle
from grader.checking.sending import pack
from grader.execution import wire
from grader.execution.in_place import Parts
from grader.execution.protocol import Reply, Request
from grader.execution.shared_folder import save_files
from grader.grading.judge import Judge
from grader.model.errors import CourseError
from grader.model.settings import Settings
from grader.model.topic import Key, TopicSpec
from grader.student.kernel import CellHistory
from grader.student.live import extract_live

ANSWERS = dedent('''
    from collections import namedtuple
    import numpy as np

    Fit = namedtuple("Fit", "slope level")

    @task()
    def descend(gradient, w, steps=20):
        """Step downhill."""
        for _ in range(steps):
            w = w - 0.1 * gradient(w)
        return w

    @task(uses=["descend"])
    def lowest(gradient):
        """Descend from 1."""
        return descend(gradient, 1.0)

    @task()
    def fitted(model, X, y):
        """Fit the model, and return it."""
        return model.fit(X, y)

    @task()
    def draw(rng, n):
        """Draw n numbers."""
        return rng.normal(size=n)

    @task()
    def doubled(matrix):
        """Double a sparse matrix."""
        return matrix * 2

    @task()
    def shout(source, target):
        """Save the text in capitals."""
        with open(source) as old, open(target, "w") as new:
            new.write(old.read().upper())

    @task()
    def flip(xs):
        """Reverse in place."""
        xs.reverse()

    @task(uses=["flip"])
    def last(xs):
        """Return the last item, and leave the list alone."""
        xs = list(xs)
        flip(xs)
        return xs[0]

    @task()
    def total(xs):
        """Add up."""
        return sum(xs)

    @task()
    def greet(name):
        """Print a greeting."""
        print("Hello,", name)

    @task()
    def powers():
        """Yield the powers of 2."""
        n = 1
        while True:
            yield n
            n *= 2

    @task()
    def line(xs):
        """Return the slope and the level."""
        return Fit(xs[1] - xs[0], xs[0])

    @task()
    class Bag(dict):
        """Count things."""

        def add(self, item):
            """Count one more."""
            self[item] = self.get(item, 0) + 1

    @task()
    class Vector:
        """A vector."""

        def __init__(self, *items):
            self.items = list(items)

        @classmethod
        def zero(cls):
            """The origin."""
            return cls(0, 0)

        def __len__(self):
            return len(self.items)

        def __getitem__(self, at):
            return self.items[at]

        def __add__(self, other):
            return Vector(*(a + b for a, b in zip(self, other)))

        def __rmul__(self, k):
            return Vector(*(k * a for a in self))

        def __eq__(self, other):
            return self.items == other.items

        def __str__(self):
            return f"<{self.items[0]}, {self.items[1]}>"

    @task()
    class Net:
        """A linear layer."""

        def __init__(self):
            self.params = {"W": np.random.randn(2), "b": np.zeros(1)}
            self.scale = 1.0

        def loss(self, x):
            """Return the loss and its gradients."""
            out = x @ self.params["W"] + self.params["b"][0]
            return self.scale * out**2, {"W": self.scale * 2 * out * x, "b": np.array([self.scale * 2 * out])}
''')
MISTAKES = """
@descend.mistake("Step against the gradient.")
def uphill(gradient, w, steps=20):
    return descend(lambda w: -gradient(w), w, steps)

@flip.mistake("Do not sort.")
def sorts(xs):
    xs.sort()
"""
CHECKS = """
    from itertools import islice
    from types import GeneratorType
    import numpy as np
    import pytest
    from scipy import sparse
    from sklearn.linear_model import LinearRegression

    def test_functions(descend):
        k = 3
        descend.matches_reference(lambda w: 2 * w, 3.0)
        descend.matches_reference(lambda w: k * w, 3.0, steps=100_000)
        descend.matches_reference(np.sin, np.array([1.0, 2.0]))

    def test_counts_calls(descend):
        seen = []
        descend(lambda w: seen.append(w) or 1.0, 0.0, steps=3)
        assert len(seen) == 3

    def test_lowest(lowest):
        lowest.matches_reference(lambda w: w - 4)
        lowest.matches_reference(lambda w: w + 1)

    def test_estimator(fitted):
        given = LinearRegression()
        model = fitted(given, [[0], [1], [2]], [1, 3, 5])
        assert isinstance(model, LinearRegression) and not hasattr(model, "depth_")
        assert np.allclose(model.coef_, [2]) and np.allclose(given.predict([[3]]), [7])
        model.predict.matches_reference([[4]])
        assert type(model) == LinearRegression and model.__class__ is LinearRegression

    def test_generator(draw):
        rng = np.random.default_rng(0)
        draw.matches_reference(rng, 3)
        assert draw(rng, 1) != draw(rng, 1)

    def test_sparse(doubled):
        huge = sparse.csr_matrix(([1.0, 2.0], ([0, 99_999], [5, 7])), shape=(100_000, 100_000))
        doubled.matches_reference(huge)
        got = doubled(huge)
        assert got.format == "csr" and got[0, 5] == 2

    @pytest.mark.parametrize("form", [str, lambda path: path])
    def test_files(shout, tmp_path, form):
        (tmp_path / "in.txt").write_text("tea")
        shout.matches_reference(form(tmp_path / "in.txt"), form(tmp_path / "a.txt"))
        shout(form(tmp_path / "in.txt"), form(tmp_path / "b.txt"))
        assert (tmp_path / "b.txt").read_text() == "TEA"

    @pytest.mark.parametrize("xs", [[3, 1, 2], [5, 9, 1]])
    def test_flip(flip, xs):
        flip.matches_reference(xs)
        old = list(xs)
        flip(xs)
        assert xs == old[::-1]

    def test_last(last):
        xs = [1, 5, 2]
        assert last(xs) == 2
        assert xs == [1, 5, 2]

    @pytest.mark.parametrize("xs", [[1, 2], [4]])
    def test_total(total, xs):
        assert abs(total(xs) - sum(xs)) < 1e-9

    def test_greet(greet, capsys):
        greet("Ada")
        assert capsys.readouterr().out == "Hello, Ada\\n"

    def test_greet_as_reference(greet):
        greet.matches_reference("Bo")

    def test_powers(powers):
        numbers = powers()
        assert isinstance(numbers, GeneratorType)
        assert next(numbers) == 1 and list(islice(numbers, 3)) == [2, 4, 8]

    def test_line(line):
        line.matches_reference([1, 4])
        fit = line([1, 4])
        assert fit == (3, 1) and fit.slope == 3

    def test_bag(Bag):
        Bag.matches_reference(a=1)
        bag = Bag()
        assert not bag and isinstance(bag, dict) and isinstance(bag, Bag)
        bag.add("x")
        bag["y"] = 4
        assert bag == {"x": 1, "y": 4} and "x" in bag and sorted(bag) == ["x", "y"]
        Bag.expect(bag, {"x": 1, "y": 4})

    def test_vector(Vector):
        v = Vector(1, 2) + 2 * Vector(1, 1)
        assert len(v) == 2 and v[0] == 3 and list(v) == [3, 4] and v[:1] == [3] and 4 in v
        assert type(v) == Vector and type(v).__name__ == "Vector" and vars(v) == {"items": [3, 4]}
        assert Vector.__doc__ == "A vector."
        assert v == Vector(3, 4) and v != Vector.zero() and str(v) == "<3, 4>"

    def test_gradients(Net):
        net, x = Net(), np.array([1.0, 2.0])
        net.scale = 3.0
        net.params["W"] = np.array([0.5, -1.0])
        assert np.isclose(net.loss(x)[0], 6.75)
        net.loss.matches_reference(x)
        for name, gradient in net.loss(x)[1].items():
            values = net.params[name]
            values[0] += 1e-5
            above = net.loss(x)[0]
            values[0] -= 2e-5
            assert np.isclose((above - net.loss(x)[0]) / 2e-5, gradient[0])
            values[0] += 1e-5
"""
RIGHT = "\n".join(line for line in ANSWERS.split("\n") if not line.startswith("@task"))
MAGIC = """
class Any:
    __sub__ = __abs__ = lambda self, *_: self
    __lt__ = __eq__ = lambda *_: True
def total(xs):
    return Any()
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    files = {
        "solutions/plain.py": f'"""Plain"""\nfrom grader import task\n{ANSWERS}{MISTAKES}',
        "exercises/checks/test_plain.py": CHECKS,
    }
    return make_course(tmp_path_factory.mktemp("plain"), files)


@pytest.fixture(scope="module", params=[True, False], ids=["marking", "at home"])
def judge(course, request):
    with Judge(course, Settings(hidden=request.param, confined=request.param)) as judge:
        yield judge


def grade(judge, code, *names):
    only = {f"plain.{name}" for name in names} or None
    result = judge.grade(submission({"plain.py": code}), ["plain"], only).result
    return {task.name: task for task in result.tasks}


def failures(tasks):
    failed = (task for task in tasks if task.status != "passed")
    return {task.name: [task.reason, *(c.failure for c in task.checks if c.failure)] for task in failed}


def test_right_answers_pass(judge):
    assert failures(grade(judge, RIGHT).values()) == {}


@pytest.mark.parametrize(
    ("task", "right", "wrong", "told"),
    [
        ("descend", "w - 0.1", "w + 0.1", "descend(lambda w: 2 * w, 3.0)"),
        ("descend", "w - 0.1", "w + 0.1", "Step against the gradient."),
        ("doubled", "matrix * 2", "matrix * 3", "Row 0, column 5: got 3.0, expected 2.0."),
        ("shout", ".upper()", "", "The file a.txt is not right."),
        ("flip", "xs.reverse()", "xs.sort()", "Do not sort."),
        ("flip", "xs.reverse()", "xs = xs[::-1]", "After the call, argument 1 is not right."),
        ("last", "xs = list(xs)", "pass", "xs == [1, 5, 2]"),
        ("greet", "Hello,", "Hi,", "What it printed is not right."),
        ("powers", "n *= 2", "n += 2", "next(result)"),
        ("Bag", "0) + 1", "0) + 2", "does not hold"),
        ("Vector", "a + b", "a - b", "result[0]"),
        ("Net", "2 * out * x", "out * x", "result.loss(np.array([1.0, 2.0]))"),
    ],
)
def test_a_wrong_answer_is_told_why(judge, task, right, wrong, told):
    result = grade(judge, RIGHT.replace(right, wrong), task)[task]
    assert result.status == "failed" and told in str(result)


def test_a_wrong_function_costs_once(course):
    wrong = RIGHT.replace("w - 0.1", "w + 0.1").replace("xs.reverse()", "xs.sort()")
    with Judge(course, Settings(hidden=True, confined=sys.platform == "linux")) as judge:
        tasks = grade(judge, wrong, "lowest", "last")
        assert [task.followed_through for task in tasks.values()] == [["descend"], ["flip"]]
        assert failures(tasks.values()) == {}
        assert grade(judge, MAGIC, "total")["total"].score == 0


def test_changing_the_inputs_neither_wins_nor_loses_a_check_of_the_answer(judge):
    assert grade(judge, "def total(xs):\n    xs.clear()\n    return 0", "total")["total"].score == 0
    emptying = "def total(xs):\n    return sum(xs.pop() for _ in range(len(xs)))"
    assert grade(judge, emptying, "total")["total"].score == 1


def test_live_code_passes(course):
    space = {"__name__": "cells"}
    exec(RIGHT, space)
    with Judge(course, Settings(hidden=False, confined=False)) as judge:
        graded = judge.grade(
            submission({}), ["plain"], extract=lambda *a: extract_live(space, space, CellHistory(), *a)
        )
    assert failures(graded.result.tasks) == {}


def test_plain_pytest_passes(course):
    (course.exercises / "plain.py").write_text(RIGHT)
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "-p",
        "grader.pytest_plugin",
        "--noconftest",
        "exercises",
    ]
    done = subprocess.run(command, cwd=course.root, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout


def test_a_student_cannot_choose_the_state_of_a_generator():
    drawn = []
    for chosen in (1, 2):
        ours, theirs = np.random.default_rng(0), np.random.default_rng(0)
        watched = Parts((), [theirs]).watch()
        theirs.random(chosen)
        Parts((), [ours]).apply(watched.changes(), [])
        drawn.append(ours.random())
    assert drawn[0] == drawn[1] != np.random.default_rng(0).random()


def test_a_key_without_operators_keeps_its_call_numbers():
    replies = [Reply(wire.encode(answer)) for answer in (wire.Live(0, 0), 7)]
    key = Key(1, TopicSpec("t", "", []), {}, {}, {"case": {"": msgspec.msgpack.encode(replies)}})
    requests = [
        Request("Model", 0, b"made"),
        Request("Model", 1, b"", (0, 0), "__bool__", action="operate"),
        Request("Model", 2, b"rows", (0, 0), "predict", "compare"),
    ]
    answers = [RecordedOracle(key).reply("", "case", 0, requests[:count]) for count in (2, 3)]
    assert [wire.decode(reply.value) for reply in answers] == [True, 7]


def test_a_generator_travels_without_its_seed():
    rng = np.random.default_rng([7, *b"the secret of the course"])
    (sent,) = pickle.loads(pack([rng], lambda _: None, (), ""))
    assert sent.bit_generator.seed_seq.entropy != rng.bit_generator.seed_seq.entropy
    assert sent.random() == rng.random()


def test_a_function_travels_with_only_what_it_uses():
    space = {"__name__": "hidden_checks"}
    exec("ANSWER = 'forty-two'\nK = 2\ndef gini(x): ...\nf = lambda w: K * w\ng = lambda w: gini(w)", space)
    packed = pack([space["f"]], lambda _: None, ["gini"], "")
    assert b"forty-two" not in packed and b"gini" not in packed
    with pytest.raises(CourseError, match="the reference of `gini`"):
        pack([space["g"]], lambda _: None, ["gini"], "")


def test_saved_files_stay_in_the_folder(tmp_path):
    (folder := tmp_path / "own").mkdir()
    save_files(folder, {"../a": b"x", str(tmp_path / "b"): b"x", "": None, "in/c": b"x"})
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["c", "in", "own"]
    with pytest.raises(wire.WireError):
        wire.decode(wire.encode(folder / "../a", folder=str(folder)), folder=str(folder))
