"""What the visible and the hidden checks of preprocessing both ask."""

import numpy as np
import pandas as pd


def drawn_rows(task, X, n, replace, seed):
    """Return the positions in X, whose rows are distinct, of the rows in the student's sample."""
    answer = task(X, n, replace, seed)
    assert answer is not None, "Return the sampled rows."
    sample = np.asarray(answer, dtype=float)
    shape = (n, X.shape[1])
    if sample.shape == (n,) and X.shape[1] > 1 and np.isin(sample, range(len(X))).all():
        task.fails_as("row_numbers")
    assert sample.shape == shape, f"The sample must have the shape {shape}, not {sample.shape}."
    same = np.isclose(sample[:, None], X, atol=1e-4).all(axis=2)
    assert same.any(axis=1).all(), "The sample holds a row that is not in X. Draw whole rows."
    rows = same.argmax(axis=1).tolist()
    if not replace and len(set(rows)) < n:
        task.fails_as("always_replaced")
    return rows


def check_spread(task, X, n, replace, seed):
    """X has 80 or more rows, and n is half of them or, with replacement, all."""
    rows = drawn_rows(task, X, n, replace, seed)
    if rows == list(range(n)) or (not replace and max(rows) < n):
        task.fails_as("first_rows")
    if replace and len(set(rows)) == n:
        task.fails_as("never_replaced")
    steps = set(np.diff(sorted(set(rows))))
    assert len(steps) > 1 and np.ptp(rows) > 0.6 * len(X), "The rows must be drawn at random from all of X."


def check_seeds(task, X, n, replace, seed):
    first, again, other = (drawn_rows(task, X, n, replace, each) for each in (seed, seed, seed + 1))
    if first != again:
        task.fails_as("seed_unused")
    if sorted(first) == list(range(n)):
        task.fails_as("first_rows")
    if sorted(first) == sorted(other):
        task.fails_as("fixed_seed")


def check_table(task, *arguments):
    """The answer is the reference's, as a DataFrame with the same row labels in the same order."""
    answer, expected = task(*arguments), task.reference(*arguments)
    assert isinstance(answer, pd.DataFrame), "Return a DataFrame."
    task.expect(answer, expected)
    assert set(answer.columns) == set(expected.columns), f"The columns must be {', '.join(expected.columns)}."
    assert list(answer.index) == list(expected.index), "The rows are in the wrong order, or wrongly indexed."
