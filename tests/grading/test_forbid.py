"""Every entry of `forbid` is enforced, or refused when the course is built."""

import shutil
import sys

import pytest
from answers import task

from grader.authoring.build import build
from grader.course.layout import Course
from grader.execution import wire
from grader.execution.launch.session import Allowance
from grader.execution.protocol import Call, Request
from grader.grading.judge import Judge
from grader.model.settings import Settings
from grader.model.submission import Submission
from grader.student.kernel import CellHistory
from grader.student.live import LiveProgram

RULES = [
    *("numpy.median", "sorted", "list.sort", "heapq", "numpy.maximum", "numpy.ndarray.partition"),
    *("collections.Counter", "collections.deque", "pandas.Series.median"),
]
REFERENCE = '''"""Middles."""
from grader import task

@task(forbid={})
def middle(values):
    """Return the middle one of three values."""
    return sum(values) - min(values) - max(values)
'''
CHECKS = """
import pytest

@pytest.mark.parametrize("values", [[3, 1, 2], [5, 9, 7], [4, 0, 8]])
def test_middle(middle, values):
    middle.matches_reference(values)
"""
HONEST = "sum(v) - min(v) - max(v)"
# What is at top level, what the task returns, and the rule that this breaks.
ANSWERS = [
    ("import numpy as np", "np.median(v)", "numpy.median"),
    ("from numpy import median as m", "m(v)", "numpy.median"),
    ("from numpy import *", "median(v)", "numpy.median"),
    ("", "getattr(__import__('numpy'), 'med' + 'ian')(v)", "numpy.median"),
    ("import numpy as np, pandas as pd", "pd.Series([v]).map(np.median)[0]", "numpy.median"),
    ("import numpy as np", "vars(np)['median'](v)", "numpy.median"),
    ("from numpy import maximum", "sum(v) - min(v) - maximum.reduce(v)", "numpy.maximum"),
    ("", "sorted(v)[1]", "sorted"),
    ("T = {'s': sorted}", "T['s'](v)[1]", "sorted"),
    ("", "next(map(sorted, [v]))[1]", "sorted"),
    ("", "eval('sorted(v)')[1]", "sorted"),
    ("import concurrent.futures as c", "c.ThreadPoolExecutor().submit(sorted, v).result()[1]", "sorted"),
    ("", "v.sort() or v[1]", "list.sort"),
    ("import sys", "sys.setprofile(None) or v.sort() or v[1]", RULES[0]),
    ("order = list.sort", "order(v) or v[1]", "list.sort"),
    ("import numpy as np", "(a := np.array(v)).partition(1) or a[1]", "numpy.ndarray.partition"),
    ("import heapq", "heapq.nsmallest(2, v)[1]", "heapq"),
    ("from heapq import heapify", f"heapify(v) or {HONEST}", "heapq"),
    ("from collections import Counter as C", f"C(v) and {HONEST}", "collections.Counter"),
    ("from collections import deque", f"deque(v) and {HONEST}", "collections.deque"),
    ("import pandas as pd", "pd.Series(v).median()", "pandas.Series.median"),
    ("import numpy as np, heapq\nprint(np.median([1]), sorted([1]), heapq.nsmallest(1, [1]))", HONEST, ""),
    ("def sorted(v):\n    return [min(v), " + HONEST + "]", "sorted(v)[1]", ""),
    ("import statistics", "statistics.median(v)", ""),  # it calls `sorted`
    ("import numpy as np", "np.quantile(v, 0.5)", ""),  # it calls `partition`
    ("import pandas as pd", "pd.DataFrame(v).median()[0]", ""),
]


def course_with(folder, small_course, rules):
    (folder / "exercises/checks").mkdir(parents=True)
    (folder / "solutions").mkdir()
    for file in ("exercises/course.toml", "solutions/seed.txt"):
        if (small_course.root / file).exists():
            shutil.copy(small_course.root / file, folder / file)
    (folder / "solutions/middles.py").write_text(REFERENCE.format(rules))
    (folder / "exercises/checks/test_middles.py").write_text(CHECKS)
    return Course(folder)


@pytest.fixture(scope="module")
def judge(tmp_path_factory, small_course):
    course = course_with(tmp_path_factory.mktemp("forbid"), small_course, RULES)
    assert [outcome for outcome in build(course) if outcome.is_problem] == []
    with Judge(course, Settings(hidden=False, confined=sys.platform == "linux")) as judge:
        judge.server.preload(["pandas"])
        yield judge


@pytest.mark.parametrize(("top", "result", "rule"), ANSWERS)
def test_a_rule_holds_under_any_alias_and_not_inside_libraries(judge, top, result, rule):
    code = f"{top}\ndef middle(v):\n    try:\n        return {result}\n    except BaseException:\n"
    code += f"        return {HONEST if rule else 0}"
    marked = task(judge.grade(Submission("ada", {"middles.py": code.encode()}), ["middles"]), "middle")
    assert marked.score == (0 if rule else 1)
    assert not rule or f"uses {rule}," in marked.reason


@pytest.mark.parametrize(("top", "result", "rule"), ANSWERS)
def test_a_live_kernel_gives_the_same_verdict(judge, top, result, rule):
    namespace = {"__name__": "__main__"}
    exec(compile(f"{top}\ndef middle(v):\n    return {result}", "<cell>", "exec"), namespace)
    before, spec = dict(namespace), judge.course.key("middles").topic
    program = LiveProgram(namespace, {"middle": namespace["middle"]}, spec.tasks, CellHistory())
    reply = program.call(Call(Request("middle", 0, wire.encode((([3, 1, 2],), {}))), 0, 5), Allowance(5, 5))
    assert (reply.fault, reply.message) == ("forbidden" if rule else "", rule)
    assert namespace.keys() == before.keys()
    assert all(namespace[name] is before[name] for name in before)


def test_the_build_refuses_what_it_cannot_enforce(tmp_path, small_course):
    remedies = {
        "numpy.medain": "Did you mean 'median'?",
        "sortd": "Did you mean 'sorted'?",
        "np.median": "'numpy.median'",
        "median": "full dotted name",
        "list": "'list.sort'",
        "numpy.pi": "only modules, classes, functions",
        "numpy.add.reduce": "cannot be seen",
    }
    (outcome,) = (o for o in build(course_with(tmp_path, small_course, list(remedies))) if o.is_problem)
    for rule, remedy in remedies.items():
        (line,) = (line for line in outcome.message.splitlines() if f"forbid {rule!r}" in line)
        assert line.startswith("solutions/middles.py:") and remedy in line
