"""Sums"""

from grader import load_dataset, task, value

IMPORTS = ["import numpy as np", "import math"]


@task(points=3, scratch=True, hints=["Square first, then add."])
def squares(values: list[float]) -> float:
    """Return the sum of the squares of the values."""
    return sum(x * x for x in values)


@squares.mistake("This is the square of the sum.")
def square_of_sum(values):
    return sum(values) ** 2


@value(points=1)
def rain():
    """The total of the column mm in the table days."""
    return load_dataset("days")["mm"].sum()
