"""k-nearest neighbours

Tables have a row for each sample and a column for each feature. They are non-empty NumPy arrays, of floats
or of integers. Distances are Euclidean, on the features as given: do not scale them. No two training rows
are equally far from a row to be classified.
"""

from statistics import multimode

import numpy as np

from grader import any_of, task

IMPORTS = ["import numpy as np"]

_KS = range(1, 20)
_ODD_KS = _KS[::2]


@task(
    points=2,
    scratch=True,
    hints=[
        "For one pair of rows: subtract, square each difference, add up, take the root.",
        "Two loops will do. With broadcasting, aim for differences of shape (len(A), len(B), features).",
    ],
)
def euclidean_distances(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """Return the distance from every row of `A` to every row of `B`.

    `A` and `B` are 2-D arrays, of floats or of integers, with the same number of columns. The result has
    shape (len(A), len(B)), and cell [i, j] is the Euclidean distance from `A[i]` to `B[j]`. Equal rows are
    at distance 0.

    Example: A = [[0, 0]] and B = [[3, 4], [1, 1]] give [[5.0, 1.4142]].
    """
    return np.linalg.norm(A[:, None] - B, axis=2)


@euclidean_distances.mistake("These are squared distances. Take the root of each sum.")
def no_root(A, B):
    return euclidean_distances(A, B) ** 2


@euclidean_distances.mistake(
    "You add the differences before squaring, so a positive one cancels a negative one. Square each first."
)
def summed_before_squaring(A, B):
    return np.abs((A[:, None] - B).sum(axis=2))


@euclidean_distances.mistake(
    "This is the Manhattan distance, the sum of the absolute differences. "
    "The Euclidean distance takes one root, after the squares are added."
)
def manhattan(A, B):
    return np.abs(A[:, None] - B).sum(axis=2)


@euclidean_distances.mistake("You average the squared differences over the features. Add them up.")
def mean_of_squares(A, B):
    return euclidean_distances(A, B) / np.sqrt(A.shape[1])


@euclidean_distances.mistake("Only the first two features count in your distance. There can be any number.")
def two_features_only(A, B):
    return euclidean_distances(A[:, [0, 1]], B[:, [0, 1]])


@euclidean_distances.mistake(
    "Your distances are cut to whole numbers. They are stored in an integer array; make it one of floats."
)
def integer_result(A, B):
    return euclidean_distances(A, B).astype(A.dtype)


@integer_result.variant
def always_integers(A, B):
    return euclidean_distances(A, B).astype(int)


@euclidean_distances.mistake(
    "You pair each row of `A` only with the same row of `B`. Every row must meet every row, in a matrix."
)
def row_by_row(A, B):
    return np.linalg.norm(A - B, axis=1)


@euclidean_distances.mistake(
    "The distances are right, but a single row loses its axis. The result is always a matrix."
)
def axis_dropped(A, B):
    return euclidean_distances(A, B).squeeze()


@euclidean_distances.mistake(
    "Equal rows come out as NaN. Rounding can leave a² - 2ab + b² just below zero, which has no root."
)
def root_of_negative(A, B):
    return np.sqrt((A**2).sum(axis=1)[:, None] + (B**2).sum(axis=1) - 2 * A @ B.T)


def _neighbours(distances, y_train):
    """Return the training labels from nearest to farthest, in a row for each row of distances."""
    return y_train[distances.argsort()]


def _vote(neighbours, tie=min):
    return np.array([tie(multimode(votes)) for votes in neighbours.tolist()])


def _first(tied):
    """Break a tie as `Counter.most_common` does. `min` breaks it as `argmax` and scikit-learn do."""
    return tied[0]


@task(
    points=3,
    scratch=True,
    uses=["euclidean_distances"],
    hints=[
        "`np.argsort` gives the positions of a row's distances, from the smallest up.",
        "Count how often each label occurs among the neighbours. Do not add or average labels.",
    ],
)
def knn_predict(X_train: np.ndarray, y_train: np.ndarray, X_test: np.ndarray, k: int) -> np.ndarray:
    """Return, for each test row, the most common label among its `k` nearest training rows.

    `y_train` holds integer labels: any number of classes, with any values, negative ones too. `k` is from 1
    to `len(X_train)`. Distances are Euclidean, on the features as given, and do not tie. Each neighbour has
    one vote; if labels tie for the most votes, any of them is right.

    Example: X_train = [[0], [3], [4]], y_train = [7, 2, 2] and X_test = [[1]] give [7] for k = 1 and [2]
    for k = 3.
    """
    return _vote(_neighbours(euclidean_distances(X_test, X_train), y_train)[:, :k])


@knn_predict.expects
def tied_labels(X_train, y_train, X_test, k):
    neighbours = _neighbours(euclidean_distances(X_test, X_train), y_train)
    return [any_of(multimode(votes)) for votes in neighbours[:, :k].tolist()]


@knn_predict.mistake(
    "You vote by adding or averaging the labels, which only works for 0 and 1. Labels are names: count "
    "how often each occurs."
)
def labels_added(X_train, y_train, X_test, k):
    votes = _neighbours(euclidean_distances(X_test, X_train), y_train)[:, :k]
    return (votes.mean(axis=1) > 0.5).astype(int)


@labels_added.variant
def labels_added_ties_up(X_train, y_train, X_test, k):
    votes = _neighbours(euclidean_distances(X_test, X_train), y_train)[:, :k]
    return (votes.mean(axis=1) >= 0.5).astype(int)


@labels_added.variant
def labels_averaged(X_train, y_train, X_test, k):
    return _neighbours(euclidean_distances(X_test, X_train), y_train)[:, :k].mean(axis=1).round()


@labels_added.variant
def labels_averaged_unrounded(X_train, y_train, X_test, k):
    return _neighbours(euclidean_distances(X_test, X_train), y_train)[:, :k].mean(axis=1)


@knn_predict.mistake(
    "You take the median of the labels, which only works for two classes. Count how often each occurs."
)
def median_label(X_train, y_train, X_test, k):
    return np.sort(_neighbours(euclidean_distances(X_test, X_train), y_train)[:, :k])[:, k // 2]


@median_label.variant
def median_between_labels(X_train, y_train, X_test, k):
    return np.median(_neighbours(euclidean_distances(X_test, X_train), y_train)[:, :k], axis=1)


@knn_predict.mistake(
    "The highest label among the neighbours wins, however few votes it has. `max` of a table of counts "
    "compares its labels; compare the counts."
)
def highest_label(X_train, y_train, X_test, k):
    return _neighbours(euclidean_distances(X_test, X_train), y_train)[:, :k].max(axis=1)


@knn_predict.mistake(
    "The lowest label among the neighbours wins, however few votes it has. Rank the labels by their counts."
)
def lowest_label(X_train, y_train, X_test, k):
    return _neighbours(euclidean_distances(X_test, X_train), y_train)[:, :k].min(axis=1)


@knn_predict.mistake("Nearer neighbours count for more in your vote. Here each of the `k` has one vote.")
def weighted_by_distance(X_train, y_train, X_test, k):
    distances, classes = euclidean_distances(X_test, X_train), np.unique(y_train)
    weights = (distances.argsort().argsort() < k) / (distances + 1e-9)
    return classes[(weights @ (y_train[:, None] == classes)).argmax(axis=1)]


@knn_predict.mistake("You scale the features, which changes who is nearest. Use them as they are given.")
def features_scaled(X_train, y_train, X_test, k):
    spread = X_train.std(axis=0) + 1e-9
    return knn_predict(X_train / spread, y_train, X_test / spread, k)


@knn_predict.mistake("The farthest rows are voting. The neighbours are those with the smallest distances.")
def farthest(X_train, y_train, X_test, k):
    return _vote(_neighbours(euclidean_distances(X_test, X_train), y_train)[:, -k:])


@farthest.variant
def farthest_ties_to_first(X_train, y_train, X_test, k):
    return _vote(_neighbours(-euclidean_distances(X_test, X_train), y_train)[:, :k], _first)


@knn_predict.mistake("Only the nearest row decides, whatever `k` is. All `k` neighbours have a vote.")
def nearest_only(X_train, y_train, X_test, k):
    return knn_predict(X_train, y_train, X_test, 1)


@knn_predict.mistake(
    "You skip the nearest row. That is for finding a training row's own neighbours; a test row's nearest "
    "neighbour votes like the others."
)
def nearest_skipped(X_train, y_train, X_test, k):
    return _vote(_neighbours(euclidean_distances(X_test, X_train), y_train)[:, 1 : k + 1])


@nearest_skipped.variant
def nearest_skipped_ties_to_first(X_train, y_train, X_test, k):
    return _vote(_neighbours(euclidean_distances(X_test, X_train), y_train)[:, 1 : k + 1], _first)


@knn_predict.mistake("One neighbour too many is voting. Exactly `k` rows should.")
def one_too_many(X_train, y_train, X_test, k):
    return knn_predict(X_train, y_train, X_test, k + 1)


@one_too_many.variant
def one_too_many_ties_to_first(X_train, y_train, X_test, k):
    return _vote(_neighbours(euclidean_distances(X_test, X_train), y_train)[:, : k + 1], _first)


@knn_predict.mistake(
    "Your neighbours are the nearest by absolute differences (Manhattan distance). Use Euclidean distance."
)
def manhattan_neighbours(X_train, y_train, X_test, k):
    return _vote(_neighbours(manhattan(X_test, X_train), y_train)[:, :k])


@manhattan_neighbours.variant
def manhattan_neighbours_ties_to_first(X_train, y_train, X_test, k):
    return _vote(_neighbours(manhattan(X_test, X_train), y_train)[:, :k], _first)


@knn_predict.mistake(
    "Your distance adds the differences before squaring, so they cancel and far rows look near. "
    "Square each first."
)
def differences_cancel(X_train, y_train, X_test, k):
    return _vote(_neighbours(summed_before_squaring(X_test, X_train), y_train)[:, :k])


@differences_cancel.variant
def differences_cancel_ties_to_first(X_train, y_train, X_test, k):
    return _vote(_neighbours(summed_before_squaring(X_test, X_train), y_train)[:, :k], _first)


@knn_predict.mistake("Only the first two features decide who is nearest. There can be any number.")
def neighbours_by_two_features(X_train, y_train, X_test, k):
    return knn_predict(X_train[:, :2], y_train, X_test[:, :2], k)


@neighbours_by_two_features.variant
def two_features_ties_to_first(X_train, y_train, X_test, k):
    return _vote(_neighbours(euclidean_distances(X_test[:, :2], X_train[:, :2]), y_train)[:, :k], _first)


@knn_predict.mistake(
    "Your code fails when `k` is the number of training rows. `np.argpartition` takes a position, "
    "and positions start at 0."
)
def fails_on_all_rows(X_train, y_train, X_test, k):
    return _vote(y_train[np.argpartition(euclidean_distances(X_test, X_train), k)[:, :k]])


@knn_predict.mistake(
    "Your code fails on negative labels: `np.bincount` only counts from 0. Labels can be any integers."
)
def negative_labels(X_train, y_train, X_test, k):
    neighbours = _neighbours(euclidean_distances(X_test, X_train), y_train)
    return [np.bincount(votes).argmax() for votes in neighbours[:, :k]]


@knn_predict.mistake("You return the winner's position among the classes. Return the label itself.")
def position_for_label(X_train, y_train, X_test, k):
    return np.searchsorted(np.unique(y_train), knn_predict(X_train, y_train, X_test, k))


@position_for_label.variant
def position_among_votes(X_train, y_train, X_test, k):
    neighbours = _neighbours(euclidean_distances(X_test, X_train), y_train)
    return [np.unique(votes, return_counts=True)[1].argmax() for votes in neighbours[:, :k]]


def _rates(y, predicted):
    right = predicted == y
    return right.mean(), right[y == 1].mean(), right[y == 0].mean()


def _scores(X_train, y_train, X, y, tie=min):
    neighbours = _neighbours(euclidean_distances(X, X_train), y_train)
    return np.array([_rates(y, _vote(neighbours[:, :k], tie)) for k in _KS])


@task(
    points=2,
    seconds=20,
    uses=["knn_predict"],
    hints=[
        "For each k, predict the validation rows once and work out all three scores from that.",
        "Sensitivity looks only at the rows that are actually 1, and specificity at the actual 0s.",
    ],
)
def scores_by_k(X_train: np.ndarray, y_train: np.ndarray, X_val: np.ndarray, y_val: np.ndarray) -> np.ndarray:
    """Return the validation accuracy, sensitivity and specificity for k = 1 to 19.

    The result has shape (19, 3): a row for each k, from k = 1, and the three scores in that order, as
    shares from 0 to 1. Each validation row is classified by its k nearest training rows, by Euclidean
    distance on the features as given; a tied vote may go either way. You may use scikit-learn.

    Labels are 0 and 1, and 1 is positive. Sensitivity is the share of actual 1s that are predicted 1, and
    specificity the share of actual 0s that are predicted 0. `y_val` holds both classes, and there are at
    least 19 training rows.
    """
    return _scores(X_train, y_train, X_val, y_val)


@scores_by_k.expects
def tied_votes(X_train, y_train, X_val, y_val):
    neighbours = _neighbours(euclidean_distances(X_val, X_train), y_train)
    ones, zeros = np.sum(y_val == 1), np.sum(y_val == 0)

    def possible_hits(k, label):
        support = np.sum(neighbours[y_val == label, :k] == label, axis=1)
        return range(np.sum(support > k / 2), np.sum(support >= k / 2) + 1)

    return [
        any_of(
            [(tp + tn) / len(y_val), tp / ones, tn / zeros]
            for tp in possible_hits(k, 1)
            for tn in possible_hits(k, 0)
        )
        for k in _KS
    ]


@scores_by_k.mistake(
    "Sensitivity and specificity have changed places. Class 1 is positive, and sensitivity is its share "
    "of right predictions."
)
def rates_swapped(X_train, y_train, X_val, y_val):
    return _scores(X_train, y_train, X_val, y_val)[:, [0, 2, 1]]


@rates_swapped.variant
def rates_swapped_ties_to_first(X_train, y_train, X_val, y_val):
    return _scores(X_train, y_train, X_val, y_val, tie=_first)[:, [0, 2, 1]]


@scores_by_k.mistake(
    "You score the training rows, where each row is its own nearest neighbour. Score the validation rows."
)
def scored_on_training_rows(X_train, y_train, X_val, y_val):
    return _scores(X_train, y_train, X_train, y_train)


@scored_on_training_rows.variant
def training_rows_ties_to_first(X_train, y_train, X_val, y_val):
    return _scores(X_train, y_train, X_train, y_train, tie=_first)


@scores_by_k.mistake(
    "The validation rows are among your neighbours, so each finds itself. Only the training rows may vote."
)
def validation_rows_vote(X_train, y_train, X_val, y_val):
    return _scores(np.r_[X_train, X_val], np.r_[y_train, y_val], X_val, y_val)


@validation_rows_vote.variant
def fitted_on_validation_rows(X_train, y_train, X_val, y_val):
    return _scores(X_val, y_val, X_val, y_val)


@scores_by_k.mistake("Every k gets the same scores. Pass the loop's k on to the classifier.")
def k_ignored(X_train, y_train, X_val, y_val):
    return _scores(X_train, y_train, X_val, y_val)[[4] * len(_KS)]


@k_ignored.variant
def always_three_neighbours(X_train, y_train, X_val, y_val):
    return _scores(X_train, y_train, X_val, y_val)[[2] * len(_KS)]


@scores_by_k.mistake("You stop at k = 18. A `range` ends just before its second argument.")
def stops_at_18(X_train, y_train, X_val, y_val):
    return _scores(X_train, y_train, X_val, y_val)[:-1]


@stops_at_18.variant
def stops_at_18_ties_to_first(X_train, y_train, X_val, y_val):
    return _scores(X_train, y_train, X_val, y_val, tie=_first)[:-1]


def _predictive_values(X_train, y_train, X_val, y_val, tie):
    neighbours = _neighbours(euclidean_distances(X_val, X_train), y_train)
    rows = []
    for predicted in (_vote(neighbours[:, :k], tie) for k in _KS):
        right = predicted == y_val
        shares = [right[predicted == label].sum() / max(np.sum(predicted == label), 1) for label in (1, 0)]
        rows.append([right.mean(), *shares])
    return rows


@scores_by_k.mistake(
    "You divide by the predicted classes, or have swapped truth and prediction. Sensitivity and specificity "
    "are shares of the actual classes."
)
def shares_of_predictions(X_train, y_train, X_val, y_val):
    return _predictive_values(X_train, y_train, X_val, y_val, min)


@shares_of_predictions.variant
def shares_of_predictions_ties_to_first(X_train, y_train, X_val, y_val):
    return _predictive_values(X_train, y_train, X_val, y_val, _first)


@shares_of_predictions.variant
def precision_for_sensitivity(X_train, y_train, X_val, y_val):
    parts = X_train, y_train, X_val, y_val
    return np.where([False, True, False], shares_of_predictions(*parts), _scores(*parts))


@shares_of_predictions.variant
def specificity_of_predicted_zeros(X_train, y_train, X_val, y_val):
    parts = X_train, y_train, X_val, y_val
    return np.where([False, False, True], shares_of_predictions(*parts), _scores(*parts))


def _accuracies(X_train, y_train, X, y, ks=_ODD_KS):
    return np.array([_tested(X_train, y_train, X, y, k)[1] for k in ks])


def _tested(X_train, y_train, X_test, y_test, k):
    return k, float(np.mean(knn_predict(X_train, y_train, X_test, k) == y_test))


@task(
    points=2,
    seconds=20,
    uses=["knn_predict", "scores_by_k"],
    hints=[
        "Settle k before you touch the test rows. They are used once.",
        "The position of the best score in your list is not yet its k.",
    ],
)
def best_k(
    X_train: np.ndarray,
    y_train: np.ndarray,
    X_val: np.ndarray,
    y_val: np.ndarray,
    X_test: np.ndarray,
    y_test: np.ndarray,
) -> tuple[int, float]:
    """Choose k on the validation rows, and return `(k, its accuracy on the test rows)`.

    Labels are 0 and 1. Try the odd values k = 1, 3, ..., 19, so that no vote ties, and take the one with
    the highest validation accuracy; of equally good ones, the smallest. Accuracy is a share from 0 to 1.
    `y_val` holds both classes.

    Neighbours always come from the training rows alone, of which there are at least 19, by Euclidean
    distance on the features as given. You may use scikit-learn.
    """
    k = _ODD_KS[_accuracies(X_train, y_train, X_val, y_val).argmax()]
    return _tested(X_train, y_train, X_test, y_test, k)


@best_k.mistake(
    "You choose k on the test rows. That leaks them: the score of the luckiest k flatters the model. "
    "Choose on the validation rows."
)
def chosen_on_test_rows(X_train, y_train, X_val, y_val, X_test, y_test):
    return best_k(X_train, y_train, X_test, y_test, X_test, y_test)


@best_k.mistake(
    "You always end up with k = 1. That happens when k is chosen on the training rows, where each row is "
    "its own nearest neighbour. Choose on the validation rows."
)
def chosen_on_training_rows(X_train, y_train, X_val, y_val, X_test, y_test):
    return best_k(X_train, y_train, X_train, y_train, X_test, y_test)


@best_k.mistake(
    "You report the validation accuracy, which choosing k has flattered. Score that k on the test rows."
)
def validation_score_reported(X_train, y_train, X_val, y_val, X_test, y_test):
    return best_k(X_train, y_train, X_val, y_val, X_val, y_val)


@best_k.mistake(
    "Your k is right, but the validation rows vote on the test rows. Here neighbours come from the "
    "training rows alone."
)
def refitted_with_validation_rows(X_train, y_train, X_val, y_val, X_test, y_test):
    k, _ = best_k(X_train, y_train, X_val, y_val, X_test, y_test)
    return _tested(np.r_[X_train, X_val], np.r_[y_train, y_val], X_test, y_test, k)


@best_k.mistake("Your k is right, but the test accuracy is that of k = 19, the last one tried.")
def last_model_scored(X_train, y_train, X_val, y_val, X_test, y_test):
    k, _ = best_k(X_train, y_train, X_val, y_val, X_test, y_test)
    return k, _tested(X_train, y_train, X_test, y_test, _ODD_KS[-1])[1]


@best_k.mistake("You stop as soon as the accuracy falls. It can rise again, so try every odd k.")
def stops_at_first_fall(X_train, y_train, X_val, y_val, X_test, y_test):
    scores = _accuracies(X_train, y_train, X_val, y_val)
    tried = np.argmax(np.diff(scores, append=-1) < 0) + 1
    return _tested(X_train, y_train, X_test, y_test, _ODD_KS[scores[:tried].argmax()])


@best_k.mistake("Of equally good values you take the largest k. The task asks for the smallest.")
def largest_of_tied(X_train, y_train, X_val, y_val, X_test, y_test):
    k = _ODD_KS[::-1][_accuracies(X_train, y_train, X_val, y_val)[::-1].argmax()]
    return _tested(X_train, y_train, X_test, y_test, k)


@best_k.mistake(
    "You choose k by sensitivity and specificity. Choose by plain accuracy on the validation rows."
)
def chosen_by_balanced_accuracy(X_train, y_train, X_val, y_val, X_test, y_test):
    k = _ODD_KS[_scores(X_train, y_train, X_val, y_val)[::2, 1:].mean(axis=1).argmax()]
    return _tested(X_train, y_train, X_test, y_test, k)


@best_k.mistake("You take the best score's position in your list as k. Look up which k stands there.")
def position_for_k(X_train, y_train, X_val, y_val, X_test, y_test):
    k = int(_accuracies(X_train, y_train, X_val, y_val).argmax()) + 1
    return _tested(X_train, y_train, X_test, y_test, k)


@best_k.mistake("You try even values of k too. Keep to the odd ones, whose votes cannot tie.")
def even_k_tried(X_train, y_train, X_val, y_val, X_test, y_test):
    k = _KS[_accuracies(X_train, y_train, X_val, y_val, _KS).argmax()]
    return _tested(X_train, y_train, X_test, y_test, k)


@best_k.mistake("You never try k = 19. A `range` ends just before its second argument.")
def stops_at_17(X_train, y_train, X_val, y_val, X_test, y_test):
    k = _ODD_KS[_accuracies(X_train, y_train, X_val, y_val)[:-1].argmax()]
    return _tested(X_train, y_train, X_test, y_test, k)


@best_k.mistake("You try values of k above 19. The search ends there.")
def goes_past_19(X_train, y_train, X_val, y_val, X_test, y_test):
    ks = [*_ODD_KS, 21]
    return _tested(
        X_train, y_train, X_test, y_test, ks[_accuracies(X_train, y_train, X_val, y_val, ks).argmax()]
    )
