"""No answer, however odd, breaks the judge, earns marks, or spoils a report."""

from pathlib import Path

import msgspec
import pytest

from grader.course.layout import Course
from grader.grading.judge import Judge
from grader.model.kinds import kind
from grader.model.settings import Settings
from grader.model.submission import Submission
from grader.reports.feedback import revealed_page

COURSE = Course(Path(__file__).resolve().parents[2])
ODD = """
import datetime, decimal, fractions, itertools, sys
import numpy as np, pandas as pd
from grader import any_of, within
Figure = sys.modules["grader.model.figure"].Figure
def odd():
    return [
        None, 10**5000, -1e308, 2j, b"\\xff", "\\ud800<b>", (), [[7], [7, 8]], {None: [()]}, {7.5, "a"},
        object(), len, np.array(None), np.empty((0, 3)), np.full((2, 2, 2), 7), np.array(["2020"], "M8[Y]"),
        np.array([b"x"]), np.array([7j]), [np.ones((2, 2)), np.ones((2, 3))], np.zeros(2, [("a", "i4")]),
        decimal.Decimal("sNaN"), fractions.Fraction(10**400, 3), datetime.time(1), pd.NA, [pd.NaT, pd.NA],
        pd.DataFrame(), pd.Interval(7, 8), pd.DataFrame([[7, 8]], columns=["a", "a"]), pd.Series([[7], {8}],
        index=[(1, 2), None]), pd.Index([]), pd.MultiIndex.from_tuples([(7, 8)]), any_of([]), within(7,
        abs=1e99), Figure(1, 2, 3), [10**5000, 7.5],
        np.timedelta64(7, "D"), pd.Timestamp(np.datetime64(2**60, "s"), tz="UTC"),
    ]
answers = itertools.cycle(odd()[START:] + odd()[:START])
"""


@pytest.fixture(scope="module")
def judge():
    with Judge(COURSE, Settings(hidden=True)) as judge:
        yield judge


@pytest.mark.parametrize("topic", ["association_rules", "preprocessing", "splitting"])
def test_odd_answers(judge, topic, starts=(0, 12, 25, 35)):
    functions = [
        f"def {task.name}(*_):\n    return next(answers)\n"
        if kind(task).is_called
        else f"{task.name} = odd()[START + 1]\n"
        for task in judge.topic(topic).spec.tasks
    ]
    for start in starts:
        code = f"START = {start}\n{ODD}{''.join(functions)}"
        graded = judge.grade(Submission("ada", {f"{topic}.py": code.encode()}), [topic])
        assert graded.result.score == 0
        assert [(task.name, task.reason) for task in graded.result.tasks if not task.checks] == []
        assert msgspec.json.encode(graded) and revealed_page(graded).encode()
