"""Splitting data

Set rows aside at random, so that a model is judged on data that it has not learnt from.
Every task returns row indices, counted from 0, as lists or arrays of ints.
"""

import itertools

import numpy as np

from grader import task

IMPORTS = ["import numpy as np"]

_SWAPPED = "The parts are in the wrong order. Check which size comes out in which place."
_NOT_SHUFFLED = (
    "Which part a row lands in depends on its position. Tables are often sorted, "
    "so shuffle all the rows before you cut them."
)
_NOT_SEEDED = "The same seed gave two different splits. Every random draw must come from `seed`."
_SEED_IGNORED = "Another seed picked the same rows. Let the `seed` argument drive the draw."
_OVERLAP = "Some rows appear twice. Shuffle once and cut into pieces, so that no row can be drawn again."


def _shuffled(rows, seed):
    return np.random.default_rng(seed).permutation(rows)


_calls = itertools.count()


def _any_seed():
    """Return another seed on each call. Counting, unlike real chance, keeps the answer key reproducible."""
    return next(_calls)


def _cut(rows, val, test):
    """Return (train, val, test), given the numbers of validation and test rows."""
    return rows[val + test :], rows[:val], rows[val : val + test]


@task(
    points=3,
    hints=[
        "`np.random.default_rng(seed)` makes a generator whose `permutation` shuffles the row indices.",
        "Work out both sizes from `n`, then cut the one shuffled array into three pieces.",
    ],
)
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
    return _cut(_shuffled(n, seed), round(n * val), round(n * test))


@train_val_test_split.mistake(
    "The validation part has the test part's size, and the other way round. "
    "Check which piece is which, above all after two chained splits."
)
def swapped(n, val, test, seed):
    return train_val_test_split(n, test, val, seed)


@train_val_test_split.mistake(
    "One fraction is taken of the rows left after the first cut. Both are fractions of all `n` rows."
)
def fraction_of_remainder(n, val, test, seed):
    return train_val_test_split(n, val * (1 - test), test, seed)


@fraction_of_remainder.variant
def fraction_of_rows_left_by_val(n, val, test, seed):
    return train_val_test_split(n, val, test * (1 - val), seed)


@fraction_of_remainder.variant
def fraction_of_held_out_rows(n, val, test, seed):
    return train_val_test_split(n, (val + test) * (1 - test), (val + test) * test, seed)


@train_val_test_split.mistake(
    "The held-out rows are cut in half. `val` and `test` each set their own part's size."
)
def held_out_halved(n, val, test, seed):
    return train_val_test_split(n, (val + test) / 2, (val + test) / 2, seed)


@train_val_test_split.mistake(
    "A few rows are in no part. Round two of the sizes, and give the third part all the rest."
)
def rows_lost(n, val, test, seed):
    return _cut(
        _shuffled(n, seed)[: int(n * val) + int(n * test) + int(n * (1 - val - test))],
        int(n * val),
        int(n * test),
    )


@train_val_test_split.mistake(_NOT_SHUFFLED)
def not_shuffled(n, val, test, seed):
    return _cut(np.arange(n), round(n * val), round(n * test))


@train_val_test_split.mistake(_OVERLAP)
def overlap(n, val, test, seed):
    return _cut(np.random.default_rng(seed).integers(n, size=n), round(n * val), round(n * test))


@train_val_test_split.mistake(_NOT_SEEDED)
def not_seeded(n, val, test, seed):
    return train_val_test_split(n, val, test, _any_seed())


@train_val_test_split.mistake(_SEED_IGNORED)
def seed_ignored(n, val, test, seed):
    return train_val_test_split(n, val, test, 42)


def _by_class(labels):
    return [np.flatnonzero(labels == label) for label in np.unique(labels)]


def _take(classes, test):
    """Return (train, test), with the first rows of each class in the test part."""
    held_out = np.concatenate([rows[: round(len(rows) * test)] for rows in classes])
    return np.setdiff1d(np.concatenate(classes), held_out), held_out


@task(
    points=3,
    hints=[
        "`np.flatnonzero(labels == label)` gives the row indices of one class.",
        "Shuffle and cut each class's indices by itself, then join the pieces.",
    ],
)
def stratified_split(labels: np.ndarray, test: float, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Divide the rows at random so that each class keeps its share, and return (train, test) indices.

    `labels` is a 1-D array of ints or of strings: the class of each row, in any order, with at least
    five rows in each class. Each row index is in exactly one part, in any order within it. The test
    part gets the fraction `test` of every class, met within one row for each class. The same `seed`
    gives the same split, and another seed another split. Any library is allowed.

    Example: with 90 rows of class 0, 10 of class 1 and `test` 0.2, the test part has 18 and 2 of them.
    """
    generator = np.random.default_rng(seed)
    return _take([generator.permutation(rows) for rows in _by_class(labels)], test)


@stratified_split.mistake(
    "The test part has the right size, but not the right share of each class. Split each class by itself."
)
def not_stratified(labels, test, seed):
    return _take([_shuffled(len(labels), seed)], test)


@stratified_split.mistake(_SWAPPED, id="swapped")
def stratified_swapped(labels, test, seed):
    return stratified_split(labels, test, seed)[::-1]


@stratified_split.mistake(
    "These are positions within each class, so they repeat. Return positions in the whole of `labels`."
)
def positions_within_class(labels, test, seed):
    pieces = [_take([_shuffled(len(rows), seed)], test) for rows in _by_class(labels)]
    return tuple(np.concatenate(part) for part in zip(*pieces, strict=True))


@stratified_split.mistake("These are the rows' labels. Return the rows' positions in `labels`.")
def labels_for_indices(labels, test, seed):
    return tuple(labels[part] for part in stratified_split(labels, test, seed))


@stratified_split.mistake(_NOT_SHUFFLED, id="not_shuffled")
def stratified_in_order(labels, test, seed):
    return _take(_by_class(labels), test)


@stratified_split.mistake(_NOT_SEEDED, id="not_seeded")
def stratified_not_seeded(labels, test, seed):
    return stratified_split(labels, test, _any_seed())


@stratified_split.mistake(_SEED_IGNORED, id="seed_ignored")
def stratified_seed_ignored(labels, test, seed):
    return stratified_split(labels, test, 42)


def _rounds(n, folds):
    return [(np.setdiff1d(np.arange(n), fold), fold) for fold in folds]


@task(
    points=3,
    hints=[
        "Shuffle once. `np.array_split` cuts an array into pieces whose sizes differ by one at most.",
        "Each piece is the validation part of one pair, and all the other rows are its training part.",
    ],
)
def k_fold_indices(n: int, k: int, seed: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """Return the `k` rounds of cross-validation on `n` rows, as a list of (train, val) row indices.

    Divide range(n) at random into `k` folds whose sizes differ by one row at most. Each fold is the
    `val` part of one pair, and that pair's `train` part is every other row. The order of the pairs and
    the order within a part are free, and `k` is between 2 and `n`. The same `seed` gives the same
    folds, and another seed other folds (unless `k` is `n`). Any library is allowed.

    Example: k_fold_indices(10, 3, 0) has three pairs, with 4, 3 and 3 validation rows.
    """
    return _rounds(n, np.array_split(_shuffled(n, seed), k))


@k_fold_indices.mistake(
    "When `k` does not divide `n`, the rows left over are never validated. Spread them out."
)
def remainder_dropped(n, k, seed):
    return _rounds(n, np.split(_shuffled(n, seed)[: n // k * k], k))


@k_fold_indices.mistake("One fold makes up for all the rounding. Fold sizes may differ by one row at most.")
def uneven_last_fold(n, k, seed):
    return _rounds(n, np.split(_shuffled(n, seed), np.arange(1, k) * (n // k)))


@k_fold_indices.mistake("Some rows are validated in several rounds. Shuffle once, before cutting the folds.")
def reshuffled(n, k, seed):
    return [k_fold_indices(n, k, seed + number)[number] for number in range(k)]


@k_fold_indices.mistake(
    "A round trains on its own validation rows. Leave that fold out of its training part."
)
def trains_on_every_row(n, k, seed):
    return [(np.arange(n), val) for _, val in k_fold_indices(n, k, seed)]


@k_fold_indices.mistake("These are the folds alone. Return a (train, val) pair for each of them.")
def folds_alone(n, k, seed):
    return [val for _, val in k_fold_indices(n, k, seed)]


@k_fold_indices.mistake(_SWAPPED, id="swapped")
def folds_swapped(n, k, seed):
    return [(val, train) for train, val in k_fold_indices(n, k, seed)]


@k_fold_indices.mistake(_NOT_SHUFFLED, id="not_shuffled")
def folds_in_order(n, k, seed):
    return _rounds(n, np.array_split(np.arange(n), k))


@k_fold_indices.mistake(_NOT_SEEDED, id="not_seeded")
def folds_not_seeded(n, k, seed):
    return k_fold_indices(n, k, _any_seed())


@k_fold_indices.mistake(_SEED_IGNORED, id="seed_ignored")
def folds_seed_ignored(n, k, seed):
    return k_fold_indices(n, k, 42)
