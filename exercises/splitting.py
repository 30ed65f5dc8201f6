"""Splitting data

Keep some rows apart, so that you can test a model on data that it has not seen.
A split is given as row indices, counted from 0, in lists or arrays of ints.
"""

import numpy as np


def train_val_test_split(
    n: int, val: float, test: float, seed: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Split `n` rows at random, and return the indices as (train, val, test).

    Each index of range(n) is in exactly one part, in any order. `val` and
    `test` are positive fractions of all `n` rows, and each size may be one row
    too large or too small. The other rows are for training. `n` is at least 50.

    The same `seed` gives the same split, and a different seed gives a different
    split. Any library is allowed.

    Example: train_val_test_split(1000, 0.08, 0.2, 0) has parts of 720, 80 and
    200 rows.
    """
    raise NotImplementedError


def stratified_split(
    labels: np.ndarray,
    test: float,
    seed: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Split each class at random, and return the indices as (train, test).

    `labels` is a 1-D array with the class of each row, as ints or strings. Each
    class has at least five rows. Each row index is in exactly one part, in any
    order. The test part gets the fraction `test` of every class; one row more
    or fewer in a class is fine.

    The same `seed` gives the same split, and a different seed gives a different
    split. Any library is allowed.

    Example: with 90 rows of class 0, 10 rows of class 1 and test = 0.2, the
    test part has 18 and 2 of them.
    """
    raise NotImplementedError


def k_fold_indices(
    n: int,
    k: int,
    seed: int,
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Return `k` rounds of cross-validation, as a list of (train, val) indices.

    Divide range(n) at random into `k` folds, whose sizes differ by at most one
    row. Each fold is the `val` part of one round. All other rows are the
    `train` part of that round. Rounds and indices may be in any order. `k` is
    from 2 to `n`.

    The same `seed` gives the same folds, and a different seed gives different
    folds (unless `k` is `n`). Any library is allowed.

    Example: k_fold_indices(10, 3, 0) has three rounds, with 4, 3 and 3
    validation rows.
    """
    raise NotImplementedError


def fold_accuracies(
    values: np.ndarray,
    labels: np.ndarray,
    rounds: list,
) -> list[float]:
    """Cross-validate a simple rule, and return its accuracy in each round.

    `values` has one measurement for each row, and `labels` has its class
    (0 or 1). `rounds` is a list of (train, val) index arrays, as from
    `k_fold_indices`. In each round:

    1. Find the mean value of each class in the training rows. The threshold is
       halfway between the two means.
    2. Predict 1 for the validation rows above the threshold, else 0.
    3. The accuracy is the share of these predictions that are right.

    Example: values [1, 7, 2, 5], labels [0, 1, 0, 0] and the one round
    ([0, 1], [2, 3]) have the threshold 4, and give [0.5].
    """
    raise NotImplementedError


# In five-fold cross-validation on the tumours, the radius rule gets a different
# accuracy in each round. The best round is several points above the worst. What
# should you report?

# Answer to why_scores_differ
# Give the letter of the right option in quotes, in the form "X".
#   A. The best accuracy, because it shows what the rule can do.
#   B. The mean of the five accuracies, and how much they differ.
#   C. Nothing yet: different scores show that the folds are wrong.
#   D. The accuracy on all 569 rows, with a threshold learnt from all of them.
why_scores_differ = ...
# End of answer

# A hospital has one row for each day of the last three years. It wants to
# predict the number of patients on each day of next month. Which rows should be
# the test rows?

# Answer to split_for_forecast
# Give the letter of the right option in quotes, in the form "X".
#   A. A random 20% of the days, because the table is sorted by date.
#   B. The same share of days from every month, as in a stratified split.
#   C. The first months, because the model should learn from the newest data.
#   D. The last months, with all earlier days for training.
split_for_forecast = ...
# End of answer

# You try the rule on each of the 30 measurements, and keep the one with the
# best accuracy on the test rows. What is true of that accuracy?

# Answer to best_of_thirty
# Give the letter of the right option in quotes, in the form "X".
#   A. It is probably higher than the accuracy on new tumours.
#   B. It is fair, because no threshold was learnt from the test rows.
#   C. It is fair, if the split was random and stratified.
best_of_thirty = ...
# End of answer
