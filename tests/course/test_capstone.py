"""The capstone pays for analysis: not for typed-in answers, and not for guesses."""

from pathlib import Path

import pandas as pd
import pytest

from grader.course.layout import Course
from grader.grading.judge import Judge
from grader.model.settings import Settings
from grader.model.submission import Submission

COURSE = Course(Path(__file__).resolve().parents[2])
LABELS = pd.read_csv(COURSE.solutions / "datasets/pump_labels.csv")


@pytest.fixture(scope="module")
def score():
    with Judge(COURSE, Settings(hidden=True, confined=False)) as judge:

        def of(task, files):
            work = Submission("student", {name: text.encode() for name, text in files.items()})
            return judge.grade(work, ["capstone"], {f"capstone.{task}"}).result.tasks[0].score

        yield of


@pytest.mark.parametrize(
    ("table", "points"),
    [
        (LABELS.sort_values("status"), 8),
        (LABELS.assign(status="works"), 0),
        (LABELS.replace("needs repair", "broken"), 2),
        (pd.concat([LABELS.assign(status=status) for status in LABELS["status"].unique()]), 0),
    ],
    ids=["right in another order", "baseline", "two classes", "every status for every pump"],
)
def test_predictions_are_scored_on_the_private_labels(score, table, points):
    files = {"capstone.py": "age_pattern = 'B'", "predictions.csv": table.to_csv(index=False)}
    assert score("predictions", files) == points


def test_a_typed_count_earns_nothing(score):
    raw = pd.read_csv(COURSE.datasets / "synthetic_pumps.csv")
    code = {
        "repeated_rows": "raw.duplicated().sum()",
        "empty_cells": "raw.isna().sum().sum()",
        "unknown_ages": "raw.age.eq(999).sum()",
    }
    load = "from grader import load_dataset\nraw = load_dataset('synthetic_pumps')\n"
    computed = "".join(f"{name} = {text}\n" for name, text in code.items())
    typed = "".join(f"{name} = {eval(text, {'raw': raw})}\n" for name, text in code.items())
    assert [score("faults", {"capstone.py": load + answer}) for answer in (computed, typed)] == [2, 0]
