"""k-nearest neighbours

Tables have a row for each sample and a column for each feature. They are NumPy
arrays of floats or integers, and are never empty. Distances are Euclidean. Do
not scale the features. No two training rows are equally far from a new row.
"""

from statistics import multimode

import numpy as np

from grader import any_of, choice, task

IMPORTS = ["import numpy as np"]

_KS = range(1, 20)
_ODD_KS = _KS[::2]


@task(
    points=2,
    scratch=True,
    hints=[
        "For one pair of rows: subtract them, square each difference, add the squares, and take the "
        "square root.",
        "Two loops are enough. With broadcasting, the differences have the shape (len(A), len(B), features).",
    ],
)
def euclidean_distances(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """Return the distance from every row of `A` to every row of `B`.

    `A` and `B` are 2-D arrays of floats or integers, with the same columns. The
    result has shape (len(A), len(B)). Cell [i, j] is the Euclidean distance
    from `A[i]` to `B[j]`. Equal rows have distance 0.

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


@euclidean_distances.mistake(
    "Your distance uses only the first two features. There can be any number of features."
)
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
    "You compare each row of `A` with only one row of `B`. Compare it with every row of `B`."
)
def row_by_row(A, B):
    return np.linalg.norm(A - B, axis=1)


@euclidean_distances.mistake(
    "The distances are right, but for a single row your result is not 2-D. Always return a matrix."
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
def knn_predict(
    X_train: np.ndarray,
    y_train: np.ndarray,
    X_test: np.ndarray,
    k: int,
) -> np.ndarray:
    """Return the most common label among each test row's `k` nearest rows.

    The neighbours are training rows, by Euclidean distance. Do not scale the
    features. Labels can be any integers, also negative ones. `k` is from 1 to
    `len(X_train)`. Each neighbour has one vote. In a tie, any winner is right.

    Example: X_train = [[0], [3], [4]], y_train = [7, 2, 2] and X_test = [[1]]
    give [7] for k = 1, and [2] for k = 3.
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
    "The highest label among the neighbours wins, even with few votes. `max` of a dict compares its "
    "keys. Compare the counts."
)
def highest_label(X_train, y_train, X_test, k):
    return _neighbours(euclidean_distances(X_test, X_train), y_train)[:, :k].max(axis=1)


@knn_predict.mistake(
    "The lowest label among the neighbours wins, even with few votes. Compare the counts of the labels."
)
def lowest_label(X_train, y_train, X_test, k):
    return _neighbours(euclidean_distances(X_test, X_train), y_train)[:, :k].min(axis=1)


@knn_predict.mistake("Nearer neighbours count for more in your vote. Here each of the `k` has one vote.")
def weighted_by_distance(X_train, y_train, X_test, k):
    distances, classes = euclidean_distances(X_test, X_train), np.unique(y_train)
    weights = (distances.argsort().argsort() < k) / (distances + 1e-9)
    return classes[(weights @ (y_train[:, None] == classes)).argmax(axis=1)]


@knn_predict.mistake("You scale the features, which changes the nearest rows. Use the features as they are.")
def features_scaled(X_train, y_train, X_test, k):
    spread = X_train.std(axis=0) + 1e-9
    return knn_predict(X_train / spread, y_train, X_test / spread, k)


@knn_predict.mistake("You use the farthest rows. The neighbours are the rows with the smallest distances.")
def farthest(X_train, y_train, X_test, k):
    return _vote(_neighbours(euclidean_distances(X_test, X_train), y_train)[:, -k:])


@farthest.variant
def farthest_ties_to_first(X_train, y_train, X_test, k):
    return _vote(_neighbours(-euclidean_distances(X_test, X_train), y_train)[:, :k], _first)


@knn_predict.mistake("Only the nearest row decides, whatever `k` is. All `k` neighbours have a vote.")
def nearest_only(X_train, y_train, X_test, k):
    return knn_predict(X_train, y_train, X_test, 1)


@knn_predict.mistake(
    "You skip the nearest row. A test row is not in the training table, so its nearest neighbour votes too."
)
def nearest_skipped(X_train, y_train, X_test, k):
    return _vote(_neighbours(euclidean_distances(X_test, X_train), y_train)[:, 1 : k + 1])


@nearest_skipped.variant
def nearest_skipped_ties_to_first(X_train, y_train, X_test, k):
    return _vote(_neighbours(euclidean_distances(X_test, X_train), y_train)[:, 1 : k + 1], _first)


@knn_predict.mistake("You use k + 1 neighbours. Use exactly `k`.")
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


@knn_predict.mistake(
    "You use only the first two features to find the nearest rows. There can be any number of features."
)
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
        "For each k, predict the validation rows once. Compute all three scores from these predictions.",
        "Sensitivity looks only at the rows that are actually 1, and specificity at the actual 0s.",
    ],
)
def scores_by_k(
    X_train: np.ndarray,
    y_train: np.ndarray,
    X_val: np.ndarray,
    y_val: np.ndarray,
) -> np.ndarray:
    """Return validation accuracy, sensitivity and specificity for k = 1 to 19.

    The result has shape (19, 3): a row for each k, with the three scores in
    that order, each from 0 to 1. Classify each validation row by its k nearest
    training rows. Do not scale the features. In a tied vote, either label is
    right. You may use scikit-learn.

    Labels are 0 and 1. Sensitivity is the share of actual 1s that are predicted
    as 1. Specificity is the share of actual 0s that are predicted as 0.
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
    "Sensitivity and specificity are swapped. Sensitivity is the share of the actual 1s that you "
    "predict right."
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
        "Choose k without the test rows. Use them only once, at the end.",
        "The position of the best score in your list is not its k. Position 2 belongs to k = 5.",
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
    """Choose k on the validation rows, and return `(k, test accuracy)`.

    Labels are 0 and 1. Try k = 1, 3, 5, ..., 19, and take the k with the
    highest validation accuracy. In a tie, take the smallest k. Then compute its
    accuracy on the test rows, from 0 to 1.

    The neighbours are always training rows. Do not scale the features. You may
    use scikit-learn.
    """
    k = _ODD_KS[_accuracies(X_train, y_train, X_val, y_val).argmax()]
    return _tested(X_train, y_train, X_test, y_test, k)


@best_k.mistake(
    "You choose k on the test rows, so the test score is too high. Choose k on the validation rows."
)
def chosen_on_test_rows(X_train, y_train, X_val, y_val, X_test, y_test):
    return best_k(X_train, y_train, X_test, y_test, X_test, y_test)


@best_k.mistake(
    "You always choose k = 1. That happens if you choose on the training rows, where each row is its "
    "own nearest neighbour. Choose on the validation rows."
)
def chosen_on_training_rows(X_train, y_train, X_val, y_val, X_test, y_test):
    return best_k(X_train, y_train, X_train, y_train, X_test, y_test)


@best_k.mistake(
    "You report the validation accuracy. It is too high, because you used it to choose k. Score that "
    "k on the test rows."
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


@best_k.mistake(
    "You stop as soon as the accuracy falls. It can rise again, so try all of k = 1, 3, 5, ..., 19."
)
def stops_at_first_fall(X_train, y_train, X_val, y_val, X_test, y_test):
    scores = _accuracies(X_train, y_train, X_val, y_val)
    tried = np.argmax(np.diff(scores, append=-1) < 0) + 1
    return _tested(X_train, y_train, X_test, y_test, _ODD_KS[scores[:tried].argmax()])


@best_k.mistake("In a tie you take the largest k. Take the smallest.")
def largest_of_tied(X_train, y_train, X_val, y_val, X_test, y_test):
    k = _ODD_KS[::-1][_accuracies(X_train, y_train, X_val, y_val)[::-1].argmax()]
    return _tested(X_train, y_train, X_test, y_test, k)


@best_k.mistake(
    "You choose k by sensitivity and specificity. Choose by plain accuracy on the validation rows."
)
def chosen_by_balanced_accuracy(X_train, y_train, X_val, y_val, X_test, y_test):
    k = _ODD_KS[_scores(X_train, y_train, X_val, y_val)[::2, 1:].mean(axis=1).argmax()]
    return _tested(X_train, y_train, X_test, y_test, k)


@best_k.mistake(
    "You use the position of the best score in your list as k. Find which k belongs to that position."
)
def position_for_k(X_train, y_train, X_val, y_val, X_test, y_test):
    k = int(_accuracies(X_train, y_train, X_val, y_val).argmax()) + 1
    return _tested(X_train, y_train, X_test, y_test, k)


@best_k.mistake("You also try even values of k, whose votes can tie. Try only k = 1, 3, 5, ..., 19.")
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


# In a table of tumours, the area has a standard deviation of about 350, and the
# smoothness about 0.014. After you standardize the columns, k-nearest
# neighbours is more accurate. Why?
choice(
    "why_scaling_helps",
    {
        "Scaling removes the outliers, which were voting for the wrong class.": (
            "Standardizing only shifts and stretches each column. An outlier is still an outlier afterwards."
        ),
        "Before, the area decided the neighbours almost alone.": True,
        "Scaling gives each column the normal distribution that kNN needs.": (
            "Standardizing does not change the shape of a distribution, and kNN does not assume any shape."
        ),
        "Scaling gives more weight to the columns that predict best.": (
            "The scaler never sees the labels. It gives every column the same spread, useful or not."
        ),
    },
    hints=["Write down the squared distance between two tumours. Which term is the largest?"],
)

# Your `knn_predict` computes every distance. The training table becomes 10
# times longer, and k stays the same. What happens to the time that it needs for
# one new row?
choice(
    "cost_of_knn",
    {
        "It stays the same, because only k neighbours vote.": (
            "Only k rows vote, but to find them you compute the distance to every training row."
        ),
        "It stays the same, because only training gets slower.": (
            "That is true for logistic regression. kNN only stores the table, and does all its work when "
            "it predicts."
        ),
        "It becomes about 100 times longer.": (
            "That would be the distances between all pairs of training rows. One new row needs only one "
            "distance to each."
        ),
        "It becomes about 10 times longer.": True,
    },
    hints=["How many distances does it compute for one new row?"],
)

# A student reports an accuracy of 1.00 for k = 1, measured on the training
# rows. No two rows are equal. What does this tell you about new rows?
choice(
    "perfect_score",
    {
        "The classes are well separated, so new rows will be easy.": (
            "The score would be 1.00 for random labels too. It says nothing about the classes."
        ),
        "k = 1 is the best choice, because no other k can score more.": (
            "On the training rows k = 1 always wins. Compare values of k on validation rows."
        ),
        "Nothing: each row is its own nearest neighbour.": True,
        "The model overfits, so it is sure to do badly on new rows.": (
            "It may do badly or well. k = 1 always scores 1.00 here, so you need validation rows to find out."
        ),
    },
    hints=["Which training row is nearest to a training row?"],
)
