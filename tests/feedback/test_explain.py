"""Wrong answers to tasks whose author foresaw no mistake."""

import subprocess
import sys
from textwrap import dedent

import msgspec
import numpy as np
import pandas as pd
import pytest

from grader.grading.judge import Judge
from grader.model.settings import Settings
from tests.answers import notebook
from tests.courses import make_course, submission

REFERENCE = '''
    """Basics"""

    import numpy as np

    from grader import task


    @task(seconds=1)
    def rank(x, scores):
        """Return how many of the sorted scores are below x."""
        return sum(score < x for score in scores)


    @task()
    def oldest_first(people):
        """Return the (name, age) pairs from old to young. The ages differ."""
        return sorted(people, key=lambda person: -person[1])


    @task()
    def centre(X):
        """Return X less the mean of each column."""
        return X - X.mean(axis=0)


    @task()
    def fill(table):
        """Return the table with each gap filled by its column's mean."""
        return table.fillna(table.mean())


    @task()
    def agree(a, b):
        """Tell whether two lists of one length are equal in most places."""
        return 2 * sum(x == y for x, y in zip(a, b, strict=True)) > len(a)


    @task(uses=["rank"])
    def percentile(x, scores):
        """Return the share of the sorted scores that are below x."""
        return rank(x, scores) / len(scores)
'''
VISIBLE = """
    import numpy as np
    import pandas as pd

    def test_rank(rank):
        rank.matches_reference(50, [12, 20, 33, 47, 58, 61, 75, 90])
        rank.matches_reference(95, [3, 20, 40, 41, 77])

    def test_people(oldest_first):
        oldest_first.matches_reference([("Al", 31), ("Bo", 64), ("Cy", 8), ("Di", 45), ("Ed", 19)])

    def test_centre(centre):
        centre.matches_reference(np.sqrt(np.arange(300.0)).reshape(60, 5))

    def test_fill(fill):
        fill.matches_reference(pd.DataFrame({"a": [1, None, 4, 9, 2] * 9, "b": [2, 5, None, 1, 7] * 9}))

    def test_agree(agree):
        agree.matches_reference([1, 2, 3, 4, 5], [1, 2, 3, 0, 0])
        agree.matches_reference([1, 2, 3, 4, 5], [1, 2, 0, 0, 0])

    def test_percentile(percentile):
        percentile.matches_reference(50, [12, 20, 33, 47, 58, 61, 75, 90])
"""
HIDDEN = """
    import pytest

    @pytest.mark.parametrize("case", [(4242, [17, 4242, 4242, 5151]), (7373, []), (-5, [17, 4242])])
    def test_rank(rank, case):
        rank.matches_reference(*case)

    def test_generated(rank, rng):
        rank.matches_reference(4242, [*sorted(rng.integers(9, size=6).tolist()), 5151])

    def test_nobody(oldest_first):
        oldest_first.matches_reference([])

    def test_cube(centre, rng):
        centre.matches_reference(rng.normal(size=(4, 3, 2)))
"""
RANK = "def rank(x, scores):\n"
LOOP = RANK + "    for i, score in enumerate(scores):\n        if x {} score:\n            return i\n"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    files = {
        "solutions/basics.py": REFERENCE,
        "exercises/checks/test_basics.py": VISIBLE,
        "solutions/checks/test_basics.py": HIDDEN,
    }
    return make_course(tmp_path_factory.mktemp("basics"), files)


@pytest.fixture(scope="module")
def judge(course):
    with Judge(course, Settings(hidden=True, confined=sys.platform == "linux")) as judge:
        yield judge


def answer(judge, code, file="basics.py", **options):
    """Return the result of the last task that the code defines."""
    tasks = judge.grade(submission({file: code}), ["basics"], **options).result.tasks
    return [task for task in tasks if task.status != "missing"][-1]


def arguments(example):
    return eval(example.call, {"np": np, "pd": pd, example.call.partition("(")[0]: lambda *args: args})


@pytest.mark.parametrize(
    ("code", "slip", "line"),
    [
        (LOOP.format("<="), "missing_return", 4),
        (LOOP.format("<") + "    return len(scores)", "comparison", 3),
        (LOOP.format("<=") + "        return len(scores)", "return_in_loop", 5),
        (RANK + "    print(sum(s < x for s in scores))", "printed", 2),
        ("def oldest_first(people):\n    return people.sort(key=lambda p: -p[1])", "in_place_result", 2),
        ("def oldest_first(people):\n    return sorted(people, key=lambda p: p[1])", "order", 2),
        ("def centre(X):\n    means = X.mean()\n    return X - means", "axis", 2),
        ("def fill(table):\n    table.fillna(table.mean())\n    return table", "unchanged", 2),
        (
            RANK
            + "    for s in scores:\n        if s >= x:\n            scores.remove(s)\n"
            + "    return len(scores)",
            "changed_while_walked",
            2,
        ),
        (
            "def below(a, b):\n    return a > b\n" + RANK + "    return sum(below(s, x) for s in scores)",
            "comparison",
            2,
        ),
    ],
)
def test_one_small_edit_gives_the_line_and_the_kind_of_slip(judge, code, slip, line):
    result = answer(judge, code)
    assert (result.mistake.id, result.suspect.place.line) == (slip, line)
    assert f"line {line} makes the checks pass" in result.mistake.message


def test_the_failing_call_is_small_and_whole(judge):
    example = answer(judge, "def centre(X):\n    return X * X - 7").example
    (X,) = arguments(example)
    assert X.size <= 6 and not np.allclose(X * X - 7, X - X.mean(axis=0))


def test_a_hidden_failure_gets_a_new_call_and_its_condition(judge):
    result = answer(judge, LOOP.format("<") + "    return len(scores)")
    x, scores = arguments(result.example)
    assert all(check.status == "passed" for check in result.checks)
    assert x in scores and scores == sorted(scores)
    assert "except when `x` equals an item of `scores`" in result.mistake.message


def test_a_hidden_crash_is_put_in_plain_words(judge):
    result = answer(
        judge, RANK + "    scores[0] + 0\n    n = scores[0] * 0\n    return n + sum(s < x for s in scores)"
    )
    assert "except when `scores` is empty. At line 2: your code asks for a position" in result.mistake.message
    assert arguments(result.example)[1] == []


def test_a_probe_that_equals_a_hidden_case_is_not_shown(judge):
    result = answer(
        judge, "def oldest_first(people):\n    return sorted(people, key=lambda p: -p[1]) or 1 / 0"
    )
    assert "except when `people` is empty" in result.mistake.message and result.example is None


def test_a_hidden_generator_is_drawn_under_a_public_seed(course, judge):
    code = "def centre(X):\n    return X - X.mean(axis=0) if X.ndim == 2 else X"
    example = answer(judge, code).example
    assert arguments(example)[0].ndim == 3
    with Judge(course, Settings(hidden=True, seed="another")) as other:
        assert answer(other, code).example == example


def test_no_probe_holds_a_hidden_literal_or_breaks_the_contract(judge):
    def inputs(name):
        probes = judge.explainer("basics").probes(judge.topic("basics").spec.task(name))
        found = [list(probe.input.arguments.values()) for probe in probes.varied + probes.drawn]
        assert len(found) > 20
        return found

    assert all(s == sorted(s) and not {4242, 5151, 7373} & {x, *s} for x, s in inputs("rank"))
    assert all(len(a) == len(b) > 0 for a, b in inputs("agree"))
    assert all(len({age for _, age in people}) == len(people) for (people,) in inputs("oldest_first"))


def test_what_a_runner_remembers_of_hidden_inputs_is_never_shown(judge):
    code = "seen = []\n" + RANK + "    seen.append(x)\n    if x in scores:\n        print(seen)\n"
    result = answer(judge, code + "        raise KeyError(seen)\n    return sum(s < x for s in scores)")
    assert result.example.printed and b"4242" not in msgspec.json.encode(result)


def test_a_crash_that_no_public_input_repeats_gets_a_fixed_sentence(judge):
    result = answer(judge, RANK + "    return {}[x] if x == 2 * 2121 else sum(s < x for s in scores)")
    assert result.mistake.message.startswith("On a hidden input, your function stops with `KeyError`.")
    assert result.example is None and "4242" not in result.mistake.message


def test_an_edit_that_fails_a_hidden_case_is_not_offered(judge):
    result = answer(judge, RANK + "    return sum(s > x for s in scores) + (x == 2 * 2121)")
    assert result.suspect is None


def test_a_slip_is_found_beside_a_wrong_prerequisite(judge):
    code = RANK + "    return 7\ndef percentile(x, scores):\n    return rank(x, scores) * len(scores)"
    result = answer(judge, code)
    assert result.suspect.place.line == 4
    assert int(result.example.got.text) == 7 * len(arguments(result.example)[1])


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (RANK + "    while True:\n        x = abs(x)", "endless"),
        (
            "def rank(x, scores, low=[]):\n    low += [s for s in scores if s < x]\n    return len(low)",
            "keeps_state",
        ),
        ("def centre(X):\n    return X if X > 0 else X * 0", "value_error"),
        ("def agree(a, b):\n    return True", None),
        ("def agree(a, b):\n    return 2 * sum(map(int.__eq__, a, b)) <= len(a)", "one_minus"),
    ],
)
def test_other_causes(judge, code, cause):
    mistake = answer(judge, code).mistake
    assert (mistake and mistake.id) == cause
    assert not mistake or "1 minus" not in mistake.message


def test_explaining_changes_no_mark_and_is_the_same_every_time(course, judge):
    code = LOOP.format("<")
    explained = answer(judge, code)
    silent = answer(judge, code, explains=False)
    assert silent == msgspec.structs.replace(explained, mistake=None, example=None, suspect=None)
    with Judge(course, Settings(hidden=True)) as other:
        assert answer(other, code) == explained


def test_a_right_answer_starts_no_further_runner(judge, monkeypatch):
    code = LOOP.format("<=") + "    return len(scores)"
    answer(judge, code)
    started, start = [], judge.server.start
    monkeypatch.setattr(judge.server, "start", lambda *how: started.append(1) or start(*how))
    assert answer(judge, code).status == "passed" and len(started) == 1


def test_at_home_the_key_supplies_the_probes(course):
    with Judge(course, Settings(hidden=False)) as home:
        result = answer(
            home, notebook("md:Centre", "def centre(X):\n    return X - X.mean()"), "basics.ipynb"
        )
    assert "line 2 of cell 2 makes the visible checks pass" in result.mistake.message
    assert arguments(result.example)[0].size <= 6


def test_check_explains_a_live_function_and_leaves_its_globals_alone(course):
    script = """
        from grader import check
        START = [0]
        def rank(x, scores):
            counts = START.copy()
            counts.append(sum(s + 0.5 for s in scores if s < x))
            return counts[-1]
        def centre(X):
            return X - X.mean()
        check(rank)
        check(centre)
        print(START)
    """
    (course.root / "live.py").write_text(dedent(script))
    done = subprocess.run([sys.executable, "live.py"], cwd=course.root, capture_output=True, text=True)
    words = " ".join(done.stdout.split())
    assert "wrong axis" in words and "line 9" in words and words.endswith("[0]")
