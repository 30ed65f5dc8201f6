"""Visible checks for splitting."""

import numpy as np
import pytest
import splitting_helpers as helpers

from grader import load_dataset


@pytest.mark.parametrize("n, val, test", [(1000, 0.08, 0.2), (64, 0.25, 0.125)])
def test_split_worked(train_val_test_split, n, val, test):
    """Puts every row in one part: 1,000 rows become 720, 80 and 200"""
    helpers.check_sizes(train_val_test_split, n, val, test, 0)


def test_split_random(train_val_test_split):
    """Draws the rows at random, as the seed decides"""
    helpers.check_random(train_val_test_split, 600, 0.25, 0.25, 0, 1)


@pytest.mark.parametrize(
    "labels, test",
    [([0] * 90 + [1] * 10, 0.2), (["cat", "dog", "cat", "fish", "cat", "dog", "hen"] * 40, 0.25)],
    ids=["rare_class", "four_classes"],
)
def test_stratified_worked(stratified_split, labels, test):
    """Gives the test part its share of every class"""
    for seed in (0, 1):
        helpers.check_shares(stratified_split, np.array(labels), test, seed)


def test_stratified_random(stratified_split):
    """Draws each class's rows at random, as the seed decides"""
    helpers.check_random_in_classes(stratified_split, np.array([0, 1, 1, 0, 1] * 140), 0.375, 0, 1)


@pytest.mark.parametrize("n, k", [(10, 3), (20, 5), (23, 4)])
def test_folds_worked(k_fold_indices, n, k):
    """Validates every row once, in folds of nearly equal size"""
    helpers.check_folds(k_fold_indices, n, k, 0)


def test_folds_random(k_fold_indices):
    """Draws the folds at random, as the seed decides"""
    helpers.check_random_folds(k_fold_indices, 360, 3, 0, 1)


@pytest.mark.parametrize("values", [[1, 7, 2, 5], [1, 7, 4, 3]], ids=["example", "on-the-threshold"])
def test_accuracies_small(fold_accuracies, values):
    """One round on four rows; a value on the threshold is predicted as 0"""
    rounds = [(np.array([0, 1]), np.array([2, 3]))]
    fold_accuracies.matches_reference(np.array(values), np.array([0, 1, 0, 0]), rounds)


def test_accuracies_tumours(fold_accuracies):
    """Five rounds on the radius of 569 tumours"""
    cancer = load_dataset("breast_cancer")
    rows = np.arange(len(cancer))
    rounds = [(rows[rows % 5 != fold], rows[rows % 5 == fold]) for fold in range(5)]
    malignant = 1 - cancer["target"].to_numpy()
    fold_accuracies.matches_reference(cancer["mean radius"].to_numpy(), malignant, rounds)
