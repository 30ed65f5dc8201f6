import numpy as np
import pytest


@pytest.mark.parametrize(("rows_a", "rows_b", "columns"), [(3, 5, 2), (6, 2, 7), (4, 4, 4)])
def test_distances_pairs(euclidean_distances, rng, rows_a, rows_b, columns):
    """Measures every pair of rows, with any number of features"""
    euclidean_distances.matches_reference(
        rng.normal(0, 3, (rows_a, columns)), rng.normal(1, 3, (rows_b, columns))
    )


@pytest.mark.parametrize(("rows_a", "rows_b", "columns"), [(1, 4, 3), (4, 1, 3), (1, 1, 5), (3, 4, 1)])
def test_distances_shapes(euclidean_distances, rng, rows_a, rows_b, columns):
    """Returns a matrix even for one row or one feature"""
    euclidean_distances.matches_reference(
        rng.normal(0, 3, (rows_a, columns)), rng.normal(1, 3, (rows_b, columns))
    )


@pytest.mark.parametrize("kinds", [(int, int), (int, float), (float, int)])
def test_distances_integers(euclidean_distances, rng, kinds):
    """Handles integer tables"""
    euclidean_distances.matches_reference(*(rng.uniform(-300, 300, (4, 3)).astype(kind) for kind in kinds))


def test_distances_equal_rows(euclidean_distances, rng):
    """Equal rows are at distance 0"""
    # Enough rows that the expansion a² - 2ab + b², unless clipped, takes the root of a negative somewhere.
    A = rng.normal(2, 3, (30, 7))
    euclidean_distances.matches_reference(A, rng.permutation(A))


def squared_distances(A, B):
    return ((A[:, None] - B) ** 2).sum(axis=2)


def untied(rng, X_train, rows):
    """Draw rows like the training rows, keeping those whose distances to them clearly differ."""
    X = rng.uniform(X_train.min(axis=0), X_train.max(axis=0), (20 * rows, X_train.shape[1]))
    X = X.astype(X_train.dtype)
    distances = np.sort(np.sqrt(squared_distances(X, X_train)))
    return X[np.diff(distances).min(axis=1, initial=1) > 1e-3][:rows]


def scattered(rng, labels, rows=21, columns=3, tests=16, kind=float):
    """Draw (X_train, y_train, X_test). Labels fall at random, so any other choice of neighbours shows."""
    X_train = (rng.uniform(-100, 100, (rows, columns)) * np.linspace(1, 3, columns)).astype(kind)
    return X_train, rng.permutation(np.resize(labels, rows)), untied(rng, X_train, tests)


@pytest.mark.parametrize(("k", "columns"), [(1, 4), (3, 2), (5, 5), (9, 3)])
def test_predict_two_classes(knn_predict, rng, k, columns):
    """The k nearest rows vote, by Euclidean distance"""
    knn_predict.matches_reference(*scattered(rng, [0, 1], columns=columns, tests=24), k)


@pytest.mark.parametrize(
    ("labels", "k"),
    [([3, 8], 3), ([-1, 1], 5), ([0, 1, 2], 7), ([5, 40, 12, 7], 4), ([1, 2], 2), (range(6), 2)],
)
def test_predict_any_labels(knn_predict, rng, labels, k):
    """Handles any labels, many classes and tied votes"""
    knn_predict.matches_reference(*scattered(rng, labels, tests=24), k)


@pytest.mark.parametrize(
    ("options", "k"),
    [
        ({"rows": 7}, 7),
        ({"rows": 1, "columns": 2}, 1),
        ({"columns": 1, "rows": 9}, 3),
        ({"tests": 1}, 3),
        ({"kind": int}, 3),
    ],
)
def test_predict_extremes(knn_predict, rng, options, k):
    """Handles k equal to the row count, one row, one feature and integer tables"""
    X_train, y_train, X_test = scattered(rng, [1, 0], **options)
    knn_predict.matches_reference(X_train, y_train, X_train + 0.5 if len(X_train) == 1 else X_test, k)


@pytest.mark.parametrize("k", [1, 3])
def test_predict_seen_rows(knn_predict, rng, k):
    """A training row at distance 0 has one vote, like any other"""
    X_train, y_train, _ = scattered(rng, [0, 1])
    knn_predict.matches_reference(X_train, y_train, X_train[::-1], k)


@pytest.mark.parametrize("labels", [[0, 1, 0], [1, 0, 1]])
def test_predict_close_calls(knn_predict, rng, labels):
    """Distances that differ only slightly do not tie"""
    X_train, shift = np.array([[1.00004, 0], [0, 1.00001], [-1.00003, 0]]), rng.integers(-2, 3, 2)
    knn_predict.matches_reference(X_train + shift, np.array(labels), np.zeros((1, 2)) + shift, 1)


def study(rng, rows, *held_out, columns=2):
    """Draw training rows and further parts, as X, y, X, y, ..., whose class is a noisy function of X."""
    X_train = rng.uniform(-100, 100, (rows, columns)) * np.linspace(1, 2, columns)
    parts = []
    for X in [X_train, *(untied(rng, X_train, size) for size in held_out)]:
        ranks = (X[:, 0] + rng.normal(0, 60, len(X))).argsort().argsort()
        parts += [X, (ranks >= 0.55 * len(X)).astype(int)]
    return parts


@pytest.mark.parametrize(("rows", "columns"), [(26, 2), (24, 4)])
def test_scores_every_k(scores_by_k, rng, rows, columns):
    """Gives all three scores for every k"""
    scores_by_k.matches_reference(*study(rng, rows, 13, columns=columns))


def test_scores_few_rows(scores_by_k, rng):
    """Handles a k so large that one class wins every vote"""
    scores_by_k.matches_reference(*study(rng, 19, 11))


def test_scores_seen_rows(scores_by_k, rng):
    """A validation row may equal a training row"""
    X_train, y_train = study(rng, 20)
    scores_by_k.matches_reference(X_train, y_train, X_train[::-1], y_train[::-1])


def accuracies(X_train, y_train, X, y):
    """Return the accuracy at k = 1..21, with tied votes going to class 0."""
    ones = y_train[squared_distances(X, X_train).argsort()].cumsum(axis=1)[:, :21]
    return ((ones > np.arange(1, 22) / 2) == y[:, None]).mean(axis=0)


# Each is given the best odd values of k, and the accuracy and sensitivity by k - 1.
WINNERS = {
    # The accuracy falls before it peaks, so a search that stops early misses the best k.
    "inner": lambda best, scores, _: len(best) == 1 and 3 < best[0] < 19 and scores[2] < scores[0],
    "even-is-better": lambda best, scores, _: best[0] > 1 and scores[1:19:2].max() > scores[best[0] - 1],
    "first": lambda best, *_: best == [1],
    "last": lambda best, *_: best == [19],
    "beyond": lambda best, scores, _: scores[20] > scores[best[0] - 1],
    # A larger k of the tie finds more of the rarer class, so F1 and balanced accuracy would take it.
    "tied": lambda best, _, found: best[0] > 1 and found[best[-1] - 1] > found[best[0] - 1],
}


def contest(rng, winner):
    """Draw a study whose best odd k is of the given kind, and on which the test rows would choose another."""
    while True:
        parts = study(rng, 27, 13, 11)
        training, (X_val, y_val) = parts[:2], parts[2:4]
        validation, test = accuracies(*training, X_val, y_val), accuracies(*training, *parts[4:])
        sensitivity = accuracies(*training, X_val[y_val == 1], y_val[y_val == 1])
        best = [k for k in range(1, 20, 2) if validation[k - 1] == validation[:19:2].max()]
        if WINNERS[winner](best, validation, sensitivity) and test[best[0] - 1] < test[:19:2].max():
            return parts


@pytest.mark.parametrize("winner", ["inner", "even-is-better"])
def test_best_on_validation_rows(best_k, rng, winner):
    """Chooses an odd k on the validation rows, and scores it on the test rows"""
    best_k.matches_reference(*contest(rng, winner))


@pytest.mark.parametrize("winner", ["first", "last", "beyond", "tied"])
def test_best_extremes(best_k, rng, winner):
    """Tries both ends of the range, and takes the smallest of equals"""
    best_k.matches_reference(*contest(rng, winner))
