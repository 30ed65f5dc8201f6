"""Plain pytest's checks of the student whose folder is named by $STUDENT."""

import os
import sys
from importlib import import_module

import cases
import pytest

sys.path.insert(0, os.environ["STUDENT"])


@pytest.mark.parametrize(
    ("task", "n"), [(task, n) for task in cases.CASES for n in range(len(cases.CASES[task]))]
)
def test_case(task: str, n: int) -> None:
    topic, _, name = task.partition(".")
    cases.run_limited(getattr(import_module(topic), name), cases.CASES[task][n])
