"""Answers to the small course, and ways to look at their results."""

import json

HEAD = "import numpy as np\n"
GINI = """
def gini(labels):
    n = len(labels)
    return 1 - sum((labels.count(c) / n) ** 2 for c in set(labels)) if n else 0.0
"""
WEIGHTED = """
def weighted_gini(groups):
    return sum(len(g) * gini(g) for g in groups) / sum(len(g) for g in groups)
"""
SIGMOID = """
def sigmoid(z):
    return 1 / (1 + np.exp(-z))
"""
RIGHT = HEAD + GINI + WEIGHTED + SIGMOID
STUB = '\ndef gini(labels):\n    """Return the Gini impurity."""\n    raise NotImplementedError\n'


def notebook(*cells):
    """Return a notebook without ids or metadata; a cell that starts with "md:" is Markdown."""
    saved = [
        {"cell_type": "markdown" if text.startswith("md:") else "code", "source": text.splitlines(True)}
        for text in cells
    ]
    return json.dumps({"cells": saved, "nbformat": 4})


def as_module(*cells):
    return {"trees.py": "\n".join(cells)}


def as_notebook(*cells):
    return {"trees.ipynb": notebook(*cells)}


def task(graded, name):
    return next(result for result in graded.result.tasks if result.name == name)


def scores(graded):
    return [result.score for result in graded.result.tasks]


def notes(graded):
    return "\n".join(f"{note.place}: {note.message}" for note in graded.result.notes)
