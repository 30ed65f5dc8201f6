"""One mistake costs once, for every form of value."""

import pytest
from courses import make_course, submission

from grader.grading.judge import Judge
from grader.model.settings import Settings

ON_FUNCTIONS = '''
    """A line."""
    from grader import task, value

    @value
    def slope():
        """The rise over the run, from (1, 3) to (5, 11)."""
        return 8 / 4

    @value(points=2)
    def intercept():
        """Where it meets the axis."""
        return 3 - slope()

    @value(points=3, uses="intercept")
    def at_ten():
        """Its height at 10."""
        return 21.0
'''
IN_PLACE = '''
    """A model."""
    import numpy as np
    import pandas as pd
    from sklearn.linear_model import LinearRegression

    from grader import file, task, value, visible

    x = np.arange(8.0)[:, None]

    @task
    def square(values):
        """Square each value."""
        return values**2

    @visible
    def test_square(square):
        square.matches_reference(np.array([1.0, 3.0]))

    y = square(x[:, 0])  # SOLUTION
    value("y")

    pd.DataFrame({"y": y}).to_csv("y.csv", index=False)  # SOLUTION
    file("y.csv", name="saved")

    model = LinearRegression().fit(x, pd.read_csv("y.csv")["y"])  # SOLUTION
    value("model")

    @visible
    def test_model(model):
        model().predict.matches_reference(np.array([[2.0]]))

    score = model.score(x, y)  # SOLUTION
    value("score")
'''
ANSWERS = {
    "square": "def square(values):\n    return values * values",
    "y": "y = square(x.ravel())",
    "saved": 'pd.Series(y, name="y").to_csv("y.csv", index=False)',
    "model": 'model = LinearRegression().fit(x, pd.read_csv("y.csv").y)',
    "score": "score = model.score(x, y)",
}


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    files = {"solutions/line.py": ON_FUNCTIONS, "solutions/fit.py": IN_PLACE}
    with Judge(make_course(tmp_path_factory.mktemp("values"), files), Settings(hidden=True)) as judge:
        yield judge


def failed(judge, topic, code):
    tasks = judge.grade(submission({f"{topic}.py": code}), [topic]).result.tasks
    return [task.name for task in tasks if task.status != "passed"]


@pytest.mark.parametrize(
    ("code", "wrong"),
    [
        ("slope = 2\nintercept = 3 - slope\nat_ten = intercept + 10 * slope", []),
        ("slope = 4 / 8\nintercept = 3 - slope\nat_ten = intercept + 10 * slope", ["slope"]),
        ("slope = 4 / 8\nintercept = 2.5\nat_ten = intercept + 10 * slope", ["slope", "intercept"]),
        # A later answer never stands in for the sake of an earlier one.
        ("intercept = 0\nslope = 3 - intercept\nat_ten = 21", ["slope", "intercept"]),
    ],
)
def test_values_that_are_declared_on_functions(judge, code, wrong):
    assert failed(judge, "line", code) == wrong


@pytest.mark.parametrize(
    "mistake",
    [
        {},
        {"square": "def square(values):\n    return values**3"},
        {"y": "y = x.ravel()"},
        {"saved": 'pd.Series(-y, name="y").to_csv("y.csv", index=False)'},
        {"model": "model = LinearRegression(fit_intercept=False).fit(x, y)"},
    ],
)
def test_a_function_a_file_and_a_model_stand_in(judge, mistake):
    start = "import numpy as np, pandas as pd\nfrom sklearn.linear_model import LinearRegression\n"
    parts = [f"# Answer to {name}\n{code}\n# End of answer" for name, code in (ANSWERS | mistake).items()]
    assert failed(judge, "fit", "\n".join([start, "x = np.arange(8.0)[:, None]", *parts])) == list(mistake)
