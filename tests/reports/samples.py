"""Result records for the report tests. The students are made up."""

import json

from grader.model.graded import Graded
from grader.model.pictures import heatmap, lines
from grader.model.results import (
    Adjustment,
    Check,
    Code,
    CodeLine,
    Failure,
    HiddenCheck,
    Mistake,
    Note,
    Place,
    Result,
    Shown,
    Table,
    TaskResult,
)

FILE = "exercises/trees.py"
GINI = '''def gini(labels):
    """Return the Gini impurity of a node.

    An empty node has impurity 0.
    """
    counts = Counter(labels)  # one count for each class
    return sum((n / len(labels)) ** 2 for n in counts.values())
'''
ENTROPY = "def entropy(labels):\n    total = len(labels)\n    return -1 / total * weigh(labels, 'bits')\n"
PURITY = Mistake("purity", "This is the chance that two draws agree. Gini is the chance that they differ.")


def task(name, status="passed", topic="trees", **fields):
    score = {"passed": 2.0, "not_graded": None, "unmarked": None}.get(status, 0.0)
    if status == "passed":
        fields.setdefault("checks", [Check("Matches the worked example", "passed", 0.5, 0.5, 2)])
        fields.setdefault("hidden_checks", [HiddenCheck("Handles any number of classes", "passed", 1.5, 1.5)])
    return TaskResult(f"{topic}.{name}", f"Return the {name} of a node.", status, score, 2.0, **fields)


def failed(failure, title="Matches the worked example", status="failed"):
    return Check(title, status, 0.0, 0.5, 2, failure)


def wrong_gini(**fields):
    failure = Failure(
        "mixed", "The answer is 0.625, not 0.375.", "gini([0, 0, 0, 1])", Shown("0.625"), Shown("0.375")
    )
    usual = {
        "mistake": PURITY,
        "checks": [failed(failure), Check("An empty node is pure", "passed", 0.25, 0.25, 1)],
        "hidden_checks": [HiddenCheck("Handles any number of classes", "failed", 0.0, 1.5)],
        "hints": ["Count each class first.", "Square the `shares`, not the counts.", "Subtract from one."],
        "code": Code(Place(FILE, 10), GINI),
    }
    return task("gini", "failed", **usual | fields)


def crash(name="entropy"):
    trace = [CodeLine(Place(FILE, 22), "    return -1 / total * weigh(labels, 'bits')")]
    failure = Failure(
        "empty", "ZeroDivisionError: division by zero", f"{name}([])", trace=trace, printed="total 0\n"
    )
    checks = [
        failed(failure, "An empty node is pure", "error"),
        failed(failure, "Handles one class", "error"),
    ]
    return task(name, "error", checks=checks, code=Code(Place(FILE, 20), ENTROPY))


def wrong_table():
    def table(*filled):
        rows = [["34", filled[0]], ["51", "27.4"], [filled[1], "22.9"]]
        return Shown(
            "a table", Table(["age", "bmi"], ["0", "1", "2"], rows, [(0, 1), (2, 0)], "3 of 40 rows.")
        )

    failure = Failure(
        "gaps",
        "2 cells differ; the first is in row 0, column 'bmi'.",
        "fill(patients)",
        table("0", "0"),
        table("25.15", "42.5"),
    )
    pictures = [
        heatmap("Yours", [[50, 3], [7, 40]], "ab", "ab", row_label="true", column_label="predicted"),
        heatmap("Expected", [[50, 7], [3, 40]], "ab", "ab", row_label="true", column_label="predicted"),
        lines(
            "Value by round",
            range(5),
            {"yours": [30, 31, float("nan"), 35, 36], "expected": [30, 36, 38, 39, 39.2]},
            x_label="round",
            y_label="age",
        ),
    ]
    return task("fill", "failed", "imputation", checks=[failed(failure)], pictures=pictures)


def result_of(*tasks, notes=(), student="ada", **fields):
    result = Result.of(student, list(tasks), list(notes), "Machine learning")
    for name, value in fields.items():
        setattr(result, name, value)
    return result


def varied():
    result = result_of(
        task("counts"),
        task("best_split", "failed", fix_first=["gini"]),
        wrong_gini(),
        crash(),
        task("weighted_gini", followed_through=["gini"]),
        task("grow", "missing", reason="It is not started yet."),
        wrong_table(),
        notes=[
            Note("`input()` was skipped.", Place(FILE, 3)),
            Note("This line cannot be read.", Place(FILE, 40), True),
        ],
        name="Ada Example",
        adjustments=[Adjustment(-1.0, "One day late.")],
        score=3.0,
    )
    secret = Failure("SECRET-case", "SECRET-summary", "gini(SECRET)", Shown("0.2"), Shown("0.8"))
    hidden = {"trees.gini": [failed(secret, "Handles any number of classes")]}
    return Graded(result, hidden, attention=["The file mentions the solutions folder."], files=[FILE])


def saying(text):
    """A result with `text` in every place that a student's work can reach."""
    place = Place(text, 1)
    shown = Shown(text, Table([text], [text], [[text]], [(0, 0)], text))
    failure = Failure(text, text, text, shown, Shown(text), [CodeLine(place, text)], text)
    pictures = [heatmap(text, [[1]], [text], [text]), lines(text, [1], {text: [1]}, x_label=text)]
    fields = {"checks": [failed(failure)], "code": Code(place, text), "reason": text, "pictures": pictures}
    return result_of(
        task("gini", "failed", mistake=Mistake("factor", text), hints=[text], **fields),
        task("entropy", "error", **fields),
        notes=[Note(text, place, True), Note(text, place)],
        student=text,
        name=text,
        adjustments=[Adjustment(1, text)],
    )


def notebook(*cells, **fields):
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 2} | fields).encode()


def code_cell(source, *outputs):
    return {"cell_type": "code", "metadata": {}, "execution_count": 1, "source": source, "outputs": outputs}


def markdown_cell(source, **fields):
    return {"cell_type": "markdown", "metadata": {}, "source": source} | fields
