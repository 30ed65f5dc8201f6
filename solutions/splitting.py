"""Splitting data

Keep some rows apart, so that you can test a model on data that it has not seen.
A split is given as row indices, counted from 0, in lists or arrays of ints.
"""

import itertools

import numpy as np

from grader import choice, task

IMPORTS = ["import numpy as np"]

_SWAPPED = "The parts are in the wrong order. Check which size comes out in which place."
_NOT_SHUFFLED = (
    "The rows are not shuffled: a row's position decides its part. This task asks for a random split, "
    "so shuffle all the rows before you cut them."
)
_NOT_SEEDED = "The same seed gave two different splits. Every random draw must come from `seed`."
_SEED_IGNORED = "A different seed picked the same rows. Make the random generator from the `seed` argument."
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
        "Compute both sizes from `n`, then cut the one shuffled array into three pieces.",
    ],
)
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
    return _cut(_shuffled(n, seed), round(n * val), round(n * test))


@train_val_test_split.mistake(
    "The sizes of the validation part and the test part are swapped. Check which piece is which, "
    "especially if you split twice."
)
def swapped(n, val, test, seed):
    return train_val_test_split(n, test, val, seed)


@train_val_test_split.mistake(
    "You take one fraction from the rows that remain after the first cut. Both are fractions of all `n` rows."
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
    return _rounds(n, np.array_split(_shuffled(n, seed), k))


@k_fold_indices.mistake(
    "When `k` does not divide `n`, the remaining rows are never validated. Add one of them to each of "
    "the first folds."
)
def remainder_dropped(n, k, seed):
    return _rounds(n, np.split(_shuffled(n, seed)[: n // k * k], k))


@k_fold_indices.mistake(
    "One fold is much larger or smaller than the others. Fold sizes may differ by at most one row."
)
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


@k_fold_indices.mistake("You return only the folds. Return a (train, val) pair for each fold.")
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


@task(
    points=2,
    hints=[
        "Start each round with `values[train]` and `labels[train]`. The threshold comes from these alone.",
        "`x[y == 1].mean()` is the mean of class 1. The mean of a True/False array is the share of True.",
    ],
)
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
    return [
        _accuracy(values[val], labels[val], _halfway(values[train], labels[train])) for train, val in rounds
    ]


def _halfway(values, labels):
    return (values[labels == 0].mean() + values[labels == 1].mean()) / 2


def _accuracy(values, labels, threshold):
    return float(np.mean((values > threshold) == labels))


@fold_accuracies.mistake(
    "The validation rows helped to set the threshold. That is a leak: use only the round's training rows."
)
def threshold_from_all_rows(values, labels, rounds):
    return fold_accuracies(values, labels, [(np.arange(len(values)), val) for _, val in rounds])


@threshold_from_all_rows.variant
def threshold_from_validation_rows(values, labels, rounds):
    return fold_accuracies(values, labels, [(val, val) for _, val in rounds])


@fold_accuracies.mistake("These are the accuracies on the training rows. Score the validation rows.")
def scored_on_training_rows(values, labels, rounds):
    return fold_accuracies(values, labels, [(train, train) for train, _ in rounds])


@fold_accuracies.mistake(
    "Your threshold is the mean of all training values, which is closer to the larger class. "
    "Find the mean of each class first."
)
def overall_mean(values, labels, rounds):
    return [_accuracy(values[val], labels[val], values[train].mean()) for train, val in rounds]


@fold_accuracies.mistake("This is the mean of the accuracies. Return a list with one for each round.")
def averaged(values, labels, rounds):
    return np.mean(fold_accuracies(values, labels, rounds))


# In five-fold cross-validation on the tumours, the radius rule gets a different
# accuracy in each round. The best round is several points above the worst. What
# should you report?
choice(
    "why_scores_differ",
    {
        "The best accuracy, because it shows what the rule can do.": (
            "The best round had the easiest tumours, by chance. New tumours will not be so easy, so this "
            "number is too high."
        ),
        "The mean of the five accuracies, and how much they differ.": True,
        "Nothing yet: different scores show that the folds are wrong.": (
            "Correct folds also give different scores. With 114 rows, each extra mistake lowers the "
            "accuracy by almost one point."
        ),
        "The accuracy on all 569 rows, with a threshold learnt from all of them.": (
            "Then you test the rule on the rows that it learnt from. Such a score is usually too high."
        ),
    },
    hints=["Each fold has only about 114 tumours. What changes if you use another seed?"],
)


# A hospital has one row for each day of the last three years. It wants to
# predict the number of patients on each day of next month. Which rows should be
# the test rows?
choice(
    "split_for_forecast",
    {
        "A random 20% of the days, because the table is sorted by date.": (
            "After a shuffle, the model learns from the days just before and after each test day. In real "
            "use it cannot see the future, so the test score would be too good."
        ),
        "The same share of days from every month, as in a stratified split.": (
            "The model would still learn from days that come after the test days. That leaks the future "
            "into training."
        ),
        "The first months, because the model should learn from the newest data.": (
            "Then the model learns from the future and is tested on the past. Real use is the opposite."
        ),
        "The last months, with all earlier days for training.": True,
    },
    hints=["When the model is really used, which days can it learn from?"],
)


# You try the rule on each of the 30 measurements, and keep the one with the
# best accuracy on the test rows. What is true of that accuracy?
choice(
    "best_of_thirty",
    {
        "It is probably higher than the accuracy on new tumours.": True,
        "It is fair, because no threshold was learnt from the test rows.": (
            "Choosing a measurement is also learning. The test rows decided that choice, so they are no "
            "longer new data. Choose on validation rows."
        ),
        "It is fair, if the split was random and stratified.": (
            "A good split does not help once you choose on the test rows. The winner is partly the one "
            "that was lucky on those rows."
        ),
    },
    hints=["Thirty scores each contain some luck. Which kind of luck does the highest one probably contain?"],
)
