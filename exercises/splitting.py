"""Splitting data

Set rows aside at random, so that a model is judged on data that it has not learnt from.
Every task returns row indices, counted from 0, as lists or arrays of ints.
"""

import numpy as np


def train_val_test_split(
    n: int, val: float, test: float, seed: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Divide `n` rows at random, and return the row indices as (train, val, test).

    Each index of range(n) is in exactly one part, in any order within it. `val` and `test` are positive
    fractions of all `n` rows, each to be met within one row, and the remaining rows are for training.
    `n` is at least 50. The same `seed` gives the same split, and another seed another split.
    Any library is allowed.

    Example: train_val_test_split(1000, 0.08, 0.2, 0) has parts of 720, 80 and 200 rows.
    """
    raise NotImplementedError


def stratified_split(labels: np.ndarray, test: float, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Divide the rows at random so that each class keeps its share, and return (train, test) indices.

    `labels` is a 1-D array of ints or of strings: the class of each row, in any order, with at least
    five rows in each class. Each row index is in exactly one part, in any order within it. The test
    part gets the fraction `test` of every class, met within one row for each class. The same `seed`
    gives the same split, and another seed another split. Any library is allowed.

    Example: with 90 rows of class 0, 10 of class 1 and `test` 0.2, the test part has 18 and 2 of them.
    """
    raise NotImplementedError


def k_fold_indices(n: int, k: int, seed: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """Return the `k` rounds of cross-validation on `n` rows, as a list of (train, val) row indices.

    Divide range(n) at random into `k` folds whose sizes differ by one row at most. Each fold is the
    `val` part of one pair, and that pair's `train` part is every other row. The order of the pairs and
    the order within a part are free, and `k` is between 2 and `n`. The same `seed` gives the same
    folds, and another seed other folds (unless `k` is `n`). Any library is allowed.

    Example: k_fold_indices(10, 3, 0) has three pairs, with 4, 3 and 3 validation rows.
    """
    raise NotImplementedError
