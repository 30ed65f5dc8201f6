"""The checks of a question read large tables, and no case sees what another did to them."""

import pytest
from answers import notebook, scores
from courses import make_course, submission

from grader.grading.judge import Judge
from grader.model.settings import Settings

HEAD = "import numpy as np\nimport pandas as pd\n"
ANSWER = """
table = pd.DataFrame(np.arange(380_000.0).reshape(-1, 10))
def cleared():
    table.iloc[:, 0] = 0.0
    return len(table)
"""
CHECKS = """
import grader
grader.question("q1")

@grader.visible
def test_often(q1):
    for _ in range(15):  # 45 MB in all
        assert q1.cleared() == len(q1.table) == 38_000

def test_afresh(q1):
    assert isinstance(q1.table, pd.DataFrame) and q1.table.iloc[1, 0] == 10
"""


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    source = notebook(HEAD, "md:Make `table`.", f"### BEGIN SOLUTION{ANSWER}### END SOLUTION", CHECKS)
    course = make_course(tmp_path_factory.mktemp("tables"), {"solutions/wide.ipynb": source})
    with Judge(course, Settings(hidden=True)) as judge:
        yield judge


@pytest.mark.parametrize(("answer", "score"), [(ANSWER, 1), (ANSWER.replace("380_", "370_"), 0.5)])
def test_a_right_table_earns_its_points_however_often_it_is_read(judge, answer, score):
    work = submission({"wide.ipynb": notebook(HEAD, f"# Answer to q1{answer}")})
    assert scores(judge.grade(work, ["wide"])) == [score]
