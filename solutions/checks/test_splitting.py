"""Hidden checks for splitting.

The sizes are such that rounding up, down or to the nearest row, in one cut or in two chained ones, stays
within one row. tests/course/test_splitting.py tries these ways on them.
"""

import numpy as np
import pytest
import splitting_helpers as helpers

ROUND_SIZES = [(400, 0.125, 0.25), (200, 0.3, 0.1), (2000, 0.005, 0.15)]
AWKWARD_SIZES = [(50, 0.1, 0.2), (164, 0.25, 0.12), (175, 0.125, 0.2), (340, 0.45, 0.35), (95, 0.2, 0.6)]
ROUND_CLASSES = [
    ({0: 160, 1: 40}, 0.25),
    ({"low": 120, "mid": 80, "high": 60, "none": 40, "top": 100}, 0.3),
    ({-1: 100, 7: 60, 3: 80, 12: 120}, 0.75),
]
AWKWARD_CLASSES = [
    ({1: 143, 2: 5, 5: 31}, 0.4),
    ({"a": 37, "b": 52, "c": 19, "d": 71, "e": 23}, 0.25),
    ({4: 61}, 0.2),
]


def seed_from(rng):
    return int(rng.integers(2, 10**6))


def labels_from(rng, classes):
    return rng.permutation(np.repeat(list(classes), list(classes.values())))


@pytest.mark.parametrize("n, val, test", ROUND_SIZES)
def test_split_sizes(train_val_test_split, rng, n, val, test):
    """Every row is in one part, and the parts have the sizes asked for"""
    helpers.check_sizes(train_val_test_split, n, val, test, seed_from(rng))


@pytest.mark.parametrize("n, val, test", AWKWARD_SIZES)
def test_split_awkward_sizes(train_val_test_split, rng, n, val, test):
    """Few rows, large fractions, and sizes that need rounding"""
    helpers.check_sizes(train_val_test_split, n, val, test, seed_from(rng))


@pytest.mark.parametrize("n, val, test, from_zero", [(800, 0.25, 0.375, True), (720, 0.3, 0.2, False)])
def test_split_seeds(train_val_test_split, rng, n, val, test, from_zero):
    """Every part is a random draw, which the seed alone decides"""
    seed = seed_from(rng)
    helpers.check_random(train_val_test_split, n, val, test, 0 if from_zero else seed + 1, seed)


@pytest.mark.parametrize("classes, test", ROUND_CLASSES)
def test_stratified_shares(stratified_split, rng, classes, test):
    """Two or more classes, whatever they are called"""
    helpers.check_shares(stratified_split, labels_from(rng, classes), test, seed_from(rng))


@pytest.mark.parametrize("classes, test", AWKWARD_CLASSES)
def test_stratified_awkward_shares(stratified_split, rng, classes, test):
    """A rare class, a single class, and shares that need rounding"""
    helpers.check_shares(stratified_split, labels_from(rng, classes), test, seed_from(rng))


@pytest.mark.parametrize("from_zero", [True, False])
def test_stratified_seeds(stratified_split, rng, from_zero):
    """Each class's test rows are a random draw, which the seed alone decides"""
    labels, seed = labels_from(rng, {3: 300, 8: 360}), seed_from(rng)
    helpers.check_random_in_classes(stratified_split, labels, 0.4, 0 if from_zero else seed + 1, seed)


@pytest.mark.parametrize("n, k", [(60, 4), (14, 2), (7, 7)])
def test_folds_even(k_fold_indices, rng, n, k):
    """Folds of equal size, from two folds to one for each row"""
    helpers.check_folds(k_fold_indices, n, k, seed_from(rng))


@pytest.mark.parametrize("n, k", [(53, 5), (31, 2), (29, 10), (13, 6)])
def test_folds_uneven(k_fold_indices, rng, n, k):
    """Rows left over are spread across the folds"""
    helpers.check_folds(k_fold_indices, n, k, seed_from(rng))


@pytest.mark.parametrize("n, k, from_zero", [(420, 3, True), (480, 4, False)])
def test_folds_seeds(k_fold_indices, rng, n, k, from_zero):
    """Every fold is a random draw, which the seed alone decides"""
    seed = seed_from(rng)
    helpers.check_random_folds(k_fold_indices, n, k, 0 if from_zero else seed + 1, seed)


def measured(rng, classes):
    labels = labels_from(rng, classes)
    return rng.normal(10 + 2 * labels, 2), labels


@pytest.mark.parametrize("classes, k", [({0: 70, 1: 30}, 4), ({0: 25, 1: 58}, 3)])
def test_accuracies_folds(fold_accuracies, rng, classes, k):
    """Any number of rounds, with classes of different sizes"""
    values, labels = measured(rng, classes)
    rows = rng.permutation(len(labels))
    rounds = [(np.setdiff1d(rows, fold), fold) for fold in np.array_split(rows, k)]
    fold_accuracies.matches_reference(values, labels, rounds)


def test_accuracies_by_time(fold_accuracies, rng):
    """Learns from the training rows alone, when later rows have higher values"""
    values, labels = measured(rng, {0: 130, 1: 70})
    rounds = [(np.arange(end), np.arange(end, end + 50)) for end in (50, 100, 150)]
    fold_accuracies.matches_reference(values + np.linspace(0, 6, 200), labels, rounds)
