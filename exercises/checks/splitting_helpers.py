"""What makes a split right. No particular shuffle is expected, so the checks test properties."""

from collections import Counter
from math import sqrt

import numpy as np

# A fair shuffle strays this many standard deviations less than once in a hundred million tries.
DEVIATIONS = 6.5


def indices(part):
    """Return one part as a sorted list of ints."""
    rows = np.asarray(list(part) if isinstance(part, set | frozenset) else part)
    assert rows.ndim == 1 and rows.dtype.kind in "iufO", "Each part must be a flat sequence of row indices."
    assert all(row == int(row) for row in rows.tolist()), "Row indices must be whole numbers."
    return sorted(map(int, rows.tolist()))


def parts_of(answer, names):
    message = f"Expected {len(names)} parts: ({', '.join(names)})."
    assert isinstance(answer, list | tuple | np.ndarray) and len(answer) == len(names), message
    return [indices(part) for part in answer]


def joined(parts):
    return sorted(row for part in parts for row in part)


def pooled(answer):
    """Count the items of all the parts, or return None unless `answer` is a sequence of flat parts."""
    try:
        return Counter(item for part in answer for item in part)
    except TypeError:
        return None


def assert_every_row_once(parts, n):
    counts = Counter(joined(parts))
    for row, count in counts.items():
        assert 0 <= row < n, f"{row} is no row index: {n} rows are numbered 0 to {n - 1}."
        assert count == 1, f"Row {row} appears {count} times."
    assert len(counts) == n, f"{n - len(counts)} of the {n} rows are in no part."


def near(count, wanted, rows=1):
    return abs(count - wanted) <= rows + 1e-9


def assert_scattered(task, part, n):
    """Fail unless `part`, a hundred or more of range(n), lies as a random draw would."""
    share = len(part) / n
    # A draw centres on the middle row, and a chosen row's neighbour is chosen as often as any other.
    off_centre = abs(np.mean(part) - (n - 1) / 2) / sqrt((n + 1) * (n - len(part)) / 12 / len(part))
    gaps = np.diff(part)
    clumping = abs(np.sum(gaps == 1) - share * (len(part) - 1)) / (sqrt(n) * share * (1 - share))
    if off_centre > DEVIATIONS or clumping > DEVIATIONS or len(set(gaps)) < 3:
        task.fails_as("not_shuffled")


def assert_seeded(task, draw, seed, other):
    """Fail unless the parts that `draw(seed)` returns depend on the seed, and on nothing else."""
    first, different, again = draw(seed), draw(other), draw(seed)
    if first != again:
        task.fails_as("not_seeded")
    if any(part in different for part in first):
        task.fails_as("seed_ignored")


def three_parts(split, n, val, test, seed):
    """Return the parts of a three-way split, having checked that they hold every row once."""
    parts = parts_of(split(n, val, test, seed), ["train", "val", "test"])
    if len(set(joined(parts))) < len(joined(parts)):
        split.fails_as("overlap")
    if n - 3 <= len(joined(parts)) < n:
        split.fails_as("rows_lost")
    assert_every_row_once(parts, n)
    return parts


def check_sizes(split, n, val, test, seed):
    _, got_val, got_test = map(len, three_parts(split, n, val, test, seed))
    if near(got_val, n * val) and near(got_test, n * test):
        return

    def sized(val_share, test_share):
        return near(got_val, n * val_share, 2) and near(got_test, n * test_share, 2)

    held_out = val + test
    if not sized(val, test):
        if sized(test, val):
            split.fails_as("swapped")
        if (
            sized(val * (1 - test), test)
            or sized(val, test * (1 - val))
            or sized(held_out * (1 - test), held_out * test)
        ):
            split.fails_as("fraction_of_remainder")
        if sized(held_out / 2, held_out / 2):
            split.fails_as("held_out_halved")
    raise AssertionError(
        f"Of {n} rows, expected {n * val:g} for validation and {n * test:g} for testing, "
        f"each within one row, but got {got_val} and {got_test}."
    )


def check_random(split, n, val, test, seed, other):
    def draw(seed):
        parts = three_parts(split, n, val, test, seed)
        assert all(parts), "A part is empty."
        for part in parts:
            assert_scattered(split, part, n)
        return parts

    assert_seeded(split, draw, seed, other)


def two_parts(split, labels, test, seed):
    """Return the parts of a stratified split, having checked that they hold every row once."""
    answer = split(labels, test, seed)
    if pooled(answer) == Counter(labels.tolist()):
        split.fails_as("labels_for_indices")
    parts = parts_of(answer, ["train", "test"])
    sizes = Counter(labels.tolist()).values()
    if len(sizes) > 1 and joined(parts) == joined(map(range, sizes)):
        split.fails_as("positions_within_class")
    assert_every_row_once(parts, len(labels))
    return parts


def check_shares(split, labels, test, seed):
    _, held_out = two_parts(split, labels, test, seed)
    sizes, got = Counter(labels.tolist()), Counter(labels[held_out].tolist())
    for label, size in sizes.items():
        if near(got[label], size * test):
            continue
        if all(near(got[other], sizes[other] * (1 - test)) for other in sizes):
            split.fails_as("swapped")
        if near(len(held_out), len(labels) * test):
            split.fails_as("not_stratified")
        raise AssertionError(
            f"Class {label!r} has {size} rows, so the test part needs {size * test:g} of them, "
            f"within one row, but it has {got[label]}."
        )


def check_random_in_classes(split, labels, test, seed, other):
    def draw(seed):
        _, held_out = two_parts(split, labels, test, seed)
        chosen = np.isin(np.arange(len(labels)), held_out)
        parts = []
        for label in np.unique(labels):
            in_class = chosen[labels == label]
            assert 0 < in_class.sum() < len(in_class), f"Class {label} is missing from one of the parts."
            parts.append(np.flatnonzero(in_class).tolist())
            assert_scattered(split, parts[-1], len(in_class))
        return parts

    assert_seeded(split, draw, seed, other)


def folds_of(k_fold, n, k, seed):
    """Return the validation parts, having checked that each round trains on all the other rows."""
    answer = k_fold(n, k, seed)
    message = f"Expected a list of {k} (train, val) pairs."
    assert isinstance(answer, list | tuple | np.ndarray) and len(answer) == k, message
    if pooled(answer) == Counter(range(n)):
        k_fold.fails_as("folds_alone")
    pairs = [parts_of(pair, ["train", "val"]) for pair in answer]
    trains, folds = zip(*pairs, strict=True)
    validated = joined(folds)
    if k > 2 and joined(trains) == list(range(n)):
        k_fold.fails_as("swapped")
    if all(train == list(range(n)) for train in trains):
        k_fold.fails_as("trains_on_every_row")
    if n % k and len(set(validated)) == len(validated) == n - n % k:
        k_fold.fails_as("remainder_dropped")
    for pair in pairs:
        assert_every_row_once(pair, n)
    if len(set(validated)) < len(validated) and all(near(len(fold), n / k) for fold in folds):
        k_fold.fails_as("reshuffled")
    assert validated == list(range(n)), "Every row must be in the validation part of exactly one pair."
    return list(folds)


def check_folds(k_fold, n, k, seed):
    sizes = sorted(map(len, folds_of(k_fold, n, k, seed)))
    if sizes[-1] - sizes[0] > 1 and (len(set(sizes[1:])) == 1 or len(set(sizes[:-1])) == 1):
        k_fold.fails_as("uneven_last_fold")
    assert sizes[-1] - sizes[0] <= 1, f"Fold sizes may differ by one row at most, but they are {sizes}."


def check_random_folds(k_fold, n, k, seed, other):
    def draw(seed):
        folds = sorted(folds_of(k_fold, n, k, seed))
        assert all(folds), "A fold is empty."
        for fold in folds:
            assert_scattered(k_fold, fold, n)
        return folds

    assert_seeded(k_fold, draw, seed, other)
