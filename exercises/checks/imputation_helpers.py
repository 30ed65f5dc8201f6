"""What the visible and the hidden checks of imputation both ask."""

import numpy as np
import pandas as pd


def draws(task, values, seed):
    """Return what the student's random imputation puts into the gaps, once it is known to be allowed."""
    gaps = np.isnan(values)
    answer = task(values, seed)
    assert answer is not None, "Return the new array."
    filled = np.asarray(answer, dtype=float)
    assert filled.shape == values.shape, "The result must have one value for each value of the input."
    if np.isnan(filled[gaps]).any():
        task.fails_as("gaps_drawn")
    assert np.allclose(filled[~gaps], values[~gaps], atol=1e-4), "An observed value has changed."
    known = np.isclose(filled[gaps, None], values[~gaps], atol=1e-4).any(axis=1)
    if not known.all():
        task.fails_as("invented_values")
    return filled[gaps]


def check_own_draws(task, values, seed):
    """`values` has 30 or more gaps, and at least as many observed values, all distinct and few more."""
    distinct = len(set(draws(task, values, seed)))
    if distinct == 1:
        task.fails_as("one_draw")
    if distinct == np.isnan(values).sum():
        task.fails_as("without_replacement")
    assert distinct > 8, "The draws come from only a few of the observed values."


def check_shares(task, values, seed):
    """`values` has several hundred gaps, and one observed value that is far more common than the others."""
    drawn = draws(task, values, seed)
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    shares = np.isclose(drawn[:, None], distinct, atol=1e-4).mean(axis=0)
    if len(set(drawn)) == 1:
        task.fails_as("one_draw")
    if np.abs(shares - 1 / len(distinct)).max() < 0.12:
        task.fails_as("distinct_values_drawn")
    assert shares.min() > 0, "One of the observed values is never drawn."
    assert np.abs(shares - counts / counts.sum()).max() < 0.12, "Every observed cell must be equally likely."


def check_seeds(task, values, seed):
    first, again, other = (draws(task, values, each) for each in (seed, seed, seed + 1))
    if not np.array_equal(first, again):
        task.fails_as("seed_unused")
    if len(set(first)) == 1:
        task.fails_as("one_draw")
    if np.array_equal(first, other):
        task.fails_as("fixed_seed")


def check_labels(task, table, *arguments):
    """The answer is the reference's, as a DataFrame with the labels of `table`."""
    answer = task(table, *arguments)
    assert isinstance(answer, pd.DataFrame), "Return a DataFrame, with the index and the columns of `table`."
    task.expect(answer, task.reference(table, *arguments))
    assert list(answer.columns) == list(table.columns), "The columns must keep their names and their order."
    assert list(answer.index) == list(table.index), "The rows must keep their index labels and their order."


def drawn_copies(task, values, m, seed):
    """Return what each of the student's copies has in the gaps, once it is known to be allowed."""
    gaps, answer = np.isnan(values), task(values, m, seed)
    assert answer is not None, "Return the copies."
    copies, shape = np.asarray(answer, dtype=float), (m, len(values))
    assert copies.shape == shape, f"Each copy is one row, so the shape must be {shape}, not {copies.shape}."
    assert np.allclose(copies[:, ~gaps], values[~gaps], atol=1e-4), "An observed value has changed."
    known = np.isclose(copies[:, gaps, None], values[~gaps], atol=1e-4).any(axis=2)
    assert known.all(), "Every gap must hold one of the observed values."
    return copies[:, gaps]


def check_copies_differ(task, values, seed):
    """`values` has about ten observed values, evenly spread, and at least three times as many gaps."""
    drawn, seen = drawn_copies(task, values, 800, seed), values[~np.isnan(values)]
    if not np.ptp(drawn, axis=0).any():
        task.fails_as("equal_copies")
    if not np.ptp(drawn, axis=1).any():
        task.fails_as("one_draw")
    # The mean of a copy's draws varies with its pool, and with the draws from that pool.
    expected = seen.var() * (1 / len(seen) + (1 - 1 / len(seen)) / drawn.shape[1])
    ratio = drawn.mean(axis=1).var() / expected  # its standard error is 0.05
    if ratio < 0.65:
        task.fails_as("no_new_pool")
    assert ratio < 1.4, "Your copies differ too much. A pool must have as many values as are observed."
    assert abs(drawn.mean() - seen.mean()) < 0.1 * seen.std(), "Every observed cell must be equally likely."


def check_copy_seeds(task, values, m, seed):
    first, again, other = (drawn_copies(task, values, m, each) for each in (seed, seed, seed + 1))
    assert np.array_equal(first, again), "The same seed gave different draws. Make the generator from `seed`."
    if np.array_equal(first, other):
        task.fails_as("fixed_seed")
