"""Classification metrics

`y_true` holds the actual label of each row, and `y_pred` the predicted label.
They are non-empty NumPy arrays of the same length, both of integers or both of
strings.

TP, FP, FN and TN are the numbers of true positives, false positives, false
negatives and true negatives. If a denominator is zero, the result is 0.
"""

import numpy as np

from grader import choice, task

IMPORTS = ["import matplotlib.pyplot as plt", "import numpy as np"]

_IGNORES_POSITIVE = (
    "Your code always takes the label 1 as positive. Use the argument `positive`, which can be 0, "
    "another number or a string."
)
_ZERO_DENOMINATOR = (
    "Your function fails when a denominator is zero. Test for that before you divide, and return 0."
)
_UNBRACKETED = "Only TP is in your denominator. The whole sum needs brackets."
_NEGATIVE_IS_ZERO = (
    "Your code expects the labels to be 0 and 1 when it looks for negatives. "
    "A row is negative whenever its label is not `positive`."
)


def _ratio(part, whole):
    return part / whole if whole else 0.0


def _rows_within(labels, y_true, y_pred):
    """Keep the rows that code with hard-wired labels would count."""
    kept = [
        actual in labels and predicted in labels for actual, predicted in zip(y_true, y_pred, strict=True)
    ]
    return y_true[kept], y_pred[kept]


@task(
    points=2,
    scratch=True,
    hints=[
        "Ask two yes/no questions of each row: is it actually positive, and was it predicted positive?",
        "The second word is the prediction: a false positive is a wrong prediction of positive.",
    ],
)
def confusion_counts(
    y_true: np.ndarray, y_pred: np.ndarray, positive: int | str
) -> tuple[int, int, int, int]:
    """Return the four counts `(tp, fp, fn, tn)` of a two-class prediction.

    - tp: actually positive, predicted positive
    - fp: actually negative, predicted positive
    - fn: actually positive, predicted negative
    - tn: actually negative, predicted negative

    There are at most two labels, integers or strings. `positive` may be either
    label, and may be missing from the arrays. The other label is negative.

    Example: actual [1, 1, 1, 0, 0, 0], predicted [1, 0, 0, 0, 0, 0] and
    positive 1 give (1, 0, 2, 3).
    """
    actual, predicted = y_true == positive, y_pred == positive
    cells = actual & predicted, ~actual & predicted, actual & ~predicted, ~actual & ~predicted
    return tuple(int(cell.sum()) for cell in cells)


@confusion_counts.mistake(
    "False positives and false negatives are swapped. A false positive is predicted positive but is "
    "actually negative."
)
def errors_swapped(y_true, y_pred, positive):
    return confusion_counts(y_pred, y_true, positive)


@confusion_counts.mistake(
    "Your counts are in the order (tn, fp, fn, tp), as from scikit-learn's matrix with `ravel()`. "
    "This task asks for (tp, fp, fn, tn)."
)
def negatives_first(y_true, y_pred, positive):
    tp, fp, fn, tn = confusion_counts(y_true, y_pred, positive)
    return tn, fp, fn, tp


@confusion_counts.mistake(
    "Your counts are in the order (tp, tn, fp, fn). This task asks for (tp, fp, fn, tn)."
)
def hits_first(y_true, y_pred, positive):
    tp, fp, fn, tn = confusion_counts(y_true, y_pred, positive)
    return tp, tn, fp, fn


@confusion_counts.mistake(
    "Your counts are those of the other class. The rows labelled `positive` are the positives."
)
def other_class_counted(y_true, y_pred, positive):
    return confusion_counts(y_true, y_pred, positive)[::-1]


@confusion_counts.mistake(_IGNORES_POSITIVE, id="ignores_positive")
def counts_of_one(y_true, y_pred, positive):
    return confusion_counts(y_true, y_pred, 1)


@counts_of_one.variant
def counts_of_one_and_zero(y_true, y_pred, positive):
    return confusion_counts(*_rows_within([0, 1], y_true, y_pred), 1)


@confusion_counts.mistake(_NEGATIVE_IS_ZERO, id="negative_is_zero")
def counts_against_zero(y_true, y_pred, positive):
    return confusion_counts(*_rows_within([0, 1, positive], y_true, y_pred), positive)


@task(
    scratch=True,
    hints=["Compare the two arrays row by row. No class is special here, and there may be many."],
)
def accuracy(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    """Return the share of rows whose predicted label equals the actual one.

    The result lies between 0 and 1. Labels are integers or strings, of any
    number of classes.

    Example: actual ["a", "b", "c", "c"] and predicted ["a", "c", "c", "c"] give
    0.75.
    """
    return float(np.mean(y_true == y_pred))


@accuracy.mistake("This is the number of right predictions. Accuracy is their share of all rows.")
def count_of_hits(y_true, y_pred):
    return int(np.sum(y_true == y_pred))


@accuracy.mistake(
    "Your code works for only two labels. There may be many classes, and a prediction is right when "
    "it equals the actual label."
)
def two_classes_only(y_true, y_pred):
    actual, predicted = _rows_within([0, 1], y_true, y_pred)
    return np.sum(actual == predicted) / len(y_true)


@two_classes_only.variant
def two_classes_of_their_own_total(y_true, y_pred):
    actual, predicted = _rows_within([0, 1], y_true, y_pred)
    return _ratio(np.sum(actual == predicted), len(actual))


@two_classes_only.variant
def one_against_the_rest(y_true, y_pred):
    return accuracy(y_true == 1, y_pred == 1)


@two_classes_only.variant
def first_label_against_the_rest(y_true, y_pred):
    return accuracy(y_true == y_true[0], y_pred == y_true[0])


@accuracy.mistake(
    "This is balanced accuracy, which gives every class the same weight. Plain accuracy gives every "
    "row the same weight."
)
def balanced(y_true, y_pred):
    return np.mean([np.mean(y_pred[y_true == label] == label) for label in np.unique(y_true)])


@task(
    scratch=True,
    uses=["confusion_counts"],
    hints=["Look only at the rows predicted positive.", "What if no row is predicted positive?"],
)
def precision(
    y_true: np.ndarray,
    y_pred: np.ndarray,
    positive: int | str,
) -> float:
    """Return the share of predicted positives that are actually positive.

    That is TP / (TP + FP), or 0 if no row is predicted positive.

    There are at most two labels, integers or strings. `positive` may be either
    label, and may be missing from the arrays.

    Example: actual [1, 1, 1, 0, 0], predicted [1, 0, 0, 1, 0] and positive 1
    give 0.5.
    """
    tp, fp, _, _ = confusion_counts(y_true, y_pred, positive)
    return _ratio(tp, tp + fp)


@precision.mistake(
    "This is recall: you divide by the actual positives, or have swapped truth and prediction. "
    "Precision is a share of the rows predicted positive."
)
def recall_instead(y_true, y_pred, positive):
    return precision(y_pred, y_true, positive)


@precision.mistake(
    "This is the precision of the negative class. Check which label you treat as positive, and which "
    "of your counts is TP.",
    id="other_class",
)
def precision_of_negatives(y_true, y_pred, positive):
    return precision(y_true == positive, y_pred == positive, False)


@precision_of_negatives.variant
def precision_unpacked_backwards(y_true, y_pred, positive):
    _, fp, _, tn = confusion_counts(y_true, y_pred, positive)
    return _ratio(tn, tn + fp)


@precision.mistake(
    "You divide by all rows. Precision is a share of the rows predicted positive.", id="all_rows"
)
def precision_of_all_rows(y_true, y_pred, positive):
    return confusion_counts(y_true, y_pred, positive)[0] / len(y_true)


@precision.mistake(_UNBRACKETED, id="denominator_unbracketed")
def precision_unbracketed(y_true, y_pred, positive):
    tp, fp, _, _ = confusion_counts(y_true, y_pred, positive)
    return 1 + fp if tp else 0.0


@precision.mistake(_IGNORES_POSITIVE, id="ignores_positive")
def precision_of_one(y_true, y_pred, positive):
    return precision(y_true, y_pred, 1)


@precision_of_one.variant
def precision_of_one_and_zero(y_true, y_pred, positive):
    return precision(*_rows_within([0, 1], y_true, y_pred), 1)


@precision.mistake(_ZERO_DENOMINATOR, id="zero_denominator")
def precision_unguarded(y_true, y_pred, positive):
    tp, fp, _, _ = confusion_counts(y_true, y_pred, positive)
    return tp / (tp + fp)


@precision_unguarded.variant
def precision_one_when_empty(y_true, y_pred, positive):
    return precision(y_true, y_pred, positive) if positive in y_pred else 1.0


@precision_unguarded.variant
def precision_guarded_by_truth(y_true, y_pred, positive):
    return precision_unguarded(y_true, y_pred, positive) if positive in y_true else 0.0


@task(
    scratch=True,
    uses=["confusion_counts"],
    hints=["Look only at the rows that are actually positive.", "What if there are none?"],
)
def recall(
    y_true: np.ndarray,
    y_pred: np.ndarray,
    positive: int | str,
) -> float:
    """Return the share of actual positives that are predicted positive.

    That is TP / (TP + FN), or 0 if no row is actually positive. Recall is also
    called sensitivity.

    There are at most two labels, integers or strings. `positive` may be either
    label, and may be missing from the arrays.

    Example: actual [1, 1, 1, 0, 0], predicted [1, 0, 0, 1, 0] and positive 1
    give 0.3333.
    """
    tp, _, fn, _ = confusion_counts(y_true, y_pred, positive)
    return _ratio(tp, tp + fn)


@recall.mistake(
    "This is precision: you divide by the predicted positives, or have swapped truth and prediction. "
    "Recall is a share of the rows that are actually positive."
)
def precision_instead(y_true, y_pred, positive):
    return recall(y_pred, y_true, positive)


@recall.mistake(
    "This is a rate of the negative class. Check which label you treat as positive, and which of your "
    "counts is TP.",
    id="other_class",
)
def recall_of_negatives(y_true, y_pred, positive):
    return recall(y_true == positive, y_pred == positive, False)


@recall_of_negatives.variant
def recall_unpacked_backwards(y_true, y_pred, positive):
    _, _, fn, tn = confusion_counts(y_true, y_pred, positive)
    return _ratio(tn, tn + fn)


@recall.mistake(
    "You divide by all rows. Recall is a share of the rows that are actually positive.", id="all_rows"
)
def recall_of_all_rows(y_true, y_pred, positive):
    return confusion_counts(y_true, y_pred, positive)[0] / len(y_true)


@recall.mistake(_UNBRACKETED, id="denominator_unbracketed")
def recall_unbracketed(y_true, y_pred, positive):
    return precision_unbracketed(y_pred, y_true, positive)


@recall.mistake("You divide by TP + TN, the rows that are predicted right. The actual positives are TP + FN.")
def over_right_predictions(y_true, y_pred, positive):
    tp, _, _, tn = confusion_counts(y_true, y_pred, positive)
    return _ratio(tp, tp + tn)


@recall.mistake(_IGNORES_POSITIVE, id="ignores_positive")
def recall_of_one(y_true, y_pred, positive):
    return recall(y_true, y_pred, 1)


@recall_of_one.variant
def recall_of_one_and_zero(y_true, y_pred, positive):
    return recall(*_rows_within([0, 1], y_true, y_pred), 1)


@recall.mistake(_ZERO_DENOMINATOR, id="zero_denominator")
def recall_unguarded(y_true, y_pred, positive):
    tp, _, fn, _ = confusion_counts(y_true, y_pred, positive)
    return tp / (tp + fn)


@recall_unguarded.variant
def recall_one_when_empty(y_true, y_pred, positive):
    return recall(y_true, y_pred, positive) if positive in y_true else 1.0


@recall_unguarded.variant
def recall_guarded_by_prediction(y_true, y_pred, positive):
    return recall_unguarded(y_true, y_pred, positive) if positive in y_pred else 0.0


@task(
    scratch=True,
    uses=["confusion_counts", "recall"],
    hints=[
        "Look only at the rows that are actually negative.",
        "A negative row that the model gets wrong is a false positive.",
    ],
)
def specificity(
    y_true: np.ndarray,
    y_pred: np.ndarray,
    positive: int | str,
) -> float:
    """Return the share of actual negatives that are predicted negative.

    That is TN / (TN + FP), or 0 if no row is actually negative.

    There are at most two labels, integers or strings. `positive` may be either
    label, and may be missing from the arrays.

    Example: actual [1, 1, 1, 0, 0], predicted [1, 0, 0, 1, 0] and positive 1
    give 0.5.
    """
    _, fp, _, tn = confusion_counts(y_true, y_pred, positive)
    return _ratio(tn, tn + fp)


@specificity.mistake(
    "You divide by the predicted negatives, or have swapped truth and prediction. The actual negatives "
    "are the true negatives and the false positives."
)
def predicted_negatives(y_true, y_pred, positive):
    return specificity(y_pred, y_true, positive)


@specificity.mistake(
    "This is recall, a share of the actual positives. Specificity asks the same of the negatives."
)
def sensitivity_instead(y_true, y_pred, positive):
    return recall(y_true, y_pred, positive)


@specificity.mistake(
    "This is the false-positive rate, the share of negatives that the model gets wrong. "
    "Specificity is the share that it gets right."
)
def false_positive_rate(y_true, y_pred, positive):
    _, fp, _, tn = confusion_counts(y_true, y_pred, positive)
    return _ratio(fp, tn + fp)


@specificity.mistake(_IGNORES_POSITIVE, id="ignores_positive")
def specificity_of_one(y_true, y_pred, positive):
    return specificity(y_true, y_pred, 1)


@specificity_of_one.variant
def specificity_of_one_and_zero(y_true, y_pred, positive):
    return specificity(*_rows_within([0, 1], y_true, y_pred), 1)


@specificity.mistake(_NEGATIVE_IS_ZERO, id="negative_is_zero")
def specificity_against_zero(y_true, y_pred, positive):
    return specificity(*_rows_within([0, 1, positive], y_true, y_pred), positive)


@specificity.mistake(_ZERO_DENOMINATOR, id="zero_denominator")
def specificity_unguarded(y_true, y_pred, positive):
    _, fp, _, tn = confusion_counts(y_true, y_pred, positive)
    return tn / (tn + fp)


@specificity_unguarded.variant
def specificity_one_when_empty(y_true, y_pred, positive):
    return specificity(y_true, y_pred, positive) if np.any(y_true != positive) else 1.0


@task(
    scratch=True,
    uses=["confusion_counts", "precision", "recall"],
    hints=[
        "Use your `precision` and your `recall`.",
        "A perfect prediction must score 1. Precision and recall can both be 0.",
    ],
)
def f1(y_true: np.ndarray, y_pred: np.ndarray, positive: int | str) -> float:
    """Return the F1 score, the harmonic mean of precision and recall.

    With precision P and recall R, that is 2PR / (P + R). It is 0 if there is no
    true positive.

    There are at most two labels, integers or strings. `positive` may be either
    label, and may be missing from the arrays.

    Example: actual [1, 1, 1, 0, 0], predicted [1, 0, 0, 1, 0] and positive 1
    give 0.4.
    """
    tp, fp, fn, _ = confusion_counts(y_true, y_pred, positive)
    return _ratio(2 * tp, 2 * tp + fp + fn)


@f1.mistake("The factor 2 of the harmonic mean is missing, so a perfect prediction scores only 0.5.")
def without_the_two(y_true, y_pred, positive):
    return f1(y_true, y_pred, positive) / 2


@f1.mistake(
    "This is the ordinary mean of precision and recall. F1 is their harmonic mean, which stays low "
    "unless both are high."
)
def arithmetic_mean(y_true, y_pred, positive):
    return (precision(y_true, y_pred, positive) + recall(y_true, y_pred, positive)) / 2


@f1.mistake("This is the geometric mean of precision and recall. F1 is their harmonic mean.")
def geometric_mean(y_true, y_pred, positive):
    return (precision(y_true, y_pred, positive) * recall(y_true, y_pred, positive)) ** 0.5


@f1.mistake("In counts, F1 is 2TP / (2TP + FP + FN). One of your factors of 2 is missing, or both are.")
def true_positives_once(y_true, y_pred, positive):
    tp, fp, fn, _ = confusion_counts(y_true, y_pred, positive)
    return _ratio(tp, tp + fp + fn)


@true_positives_once.variant
def true_positives_once_below(y_true, y_pred, positive):
    return 2 * true_positives_once(y_true, y_pred, positive)


@f1.mistake(
    "This is the F1 of the negative class. Check which label you treat as positive, and which of your "
    "counts is TP.",
    id="other_class",
)
def f1_of_negatives(y_true, y_pred, positive):
    return f1(y_true == positive, y_pred == positive, False)


@f1.mistake(_IGNORES_POSITIVE, id="ignores_positive")
def f1_of_one(y_true, y_pred, positive):
    return f1(y_true, y_pred, 1)


@f1_of_one.variant
def f1_of_one_and_zero(y_true, y_pred, positive):
    return f1(*_rows_within([0, 1], y_true, y_pred), 1)


@f1.mistake(_ZERO_DENOMINATOR, id="zero_denominator")
def f1_unguarded(y_true, y_pred, positive):
    p, r = precision(y_true, y_pred, positive), recall(y_true, y_pred, positive)
    return 2 * p * r / (p + r)


@f1_unguarded.variant
def f1_of_counts_unguarded(y_true, y_pred, positive):
    tp, fp, fn, _ = confusion_counts(y_true, y_pred, positive)
    return 2 * tp / (2 * tp + fp + fn)


@f1_unguarded.variant
def f1_with_only_its_ingredients_guarded(y_true, y_pred, positive):
    return f1_unguarded(y_true, y_pred, positive) if positive in y_true and positive in y_pred else 0.0


@task(
    points=2,
    scratch=True,
    uses=["confusion_counts"],
    hints=[
        "The four sums under the root are the row and column totals of the confusion matrix.",
        "A prediction that is always wrong scores -1. One that always gives the same label scores 0.",
    ],
)
def mcc(y_true: np.ndarray, y_pred: np.ndarray, positive: int | str) -> float:
    """Return the Matthews correlation coefficient, from -1 to 1.

    That is (TP*TN - FP*FN) / sqrt((TP+FP) * (TP+FN) * (TN+FP) * (TN+FN)), or 0
    if the denominator is 0.

    There are at most two labels, integers or strings. `positive` may be either
    label, and may be missing from the arrays.

    Example: actual [1, 1, 1, 0, 0], predicted [1, 0, 0, 1, 0] and positive 1
    give -0.1667.
    """
    tp, fp, fn, tn = confusion_counts(y_true, y_pred, positive)
    return _ratio(tp * tn - fp * fn, ((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)) ** 0.5)


@mcc.mistake("The square root of the denominator is missing, so even a perfect prediction scores below 1.")
def no_root(y_true, y_pred, positive):
    tp, fp, fn, tn = confusion_counts(y_true, y_pred, positive)
    return _ratio(tp * tn - fp * fn, (tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))


@mcc.mistake("Your numerator adds FP * FN. Subtract it, because errors must lower the score.")
def errors_added(y_true, y_pred, positive):
    tp, fp, fn, tn = confusion_counts(y_true, y_pred, positive)
    return _ratio(tp * tn + fp * fn, ((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)) ** 0.5)


@mcc.mistake("You add the four totals under the root. Multiply them.")
def totals_added(y_true, y_pred, positive):
    tp, fp, fn, tn = confusion_counts(y_true, y_pred, positive)
    return (tp * tn - fp * fn) / (2 * len(y_true)) ** 0.5


@mcc.mistake("Only the second product is divided by the root. The whole difference needs brackets.")
def numerator_unbracketed(y_true, y_pred, positive):
    tp, fp, fn, tn = confusion_counts(y_true, y_pred, positive)
    root = ((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)) ** 0.5
    return tp * tn - fp * fn / root if root else 0.0


@mcc.mistake("Your score is never negative. MCC is below 0 when the prediction is worse than chance.")
def never_negative(y_true, y_pred, positive):
    return abs(mcc(y_true, y_pred, positive))


@never_negative.variant
def cut_at_zero(y_true, y_pred, positive):
    return max(mcc(y_true, y_pred, positive), 0.0)


@mcc.mistake(_IGNORES_POSITIVE, id="ignores_positive")
def mcc_of_one(y_true, y_pred, positive):
    return mcc(y_true, y_pred, 1)


@mcc_of_one.variant
def mcc_of_one_and_zero(y_true, y_pred, positive):
    return mcc(*_rows_within([0, 1], y_true, y_pred), 1)


@mcc.mistake(_ZERO_DENOMINATOR, id="zero_denominator")
def mcc_unguarded(y_true, y_pred, positive):
    tp, fp, fn, tn = confusion_counts(y_true, y_pred, positive)
    return (tp * tn - fp * fn) / ((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)) ** 0.5


@mcc_unguarded.variant
def mcc_with_only_positives_guarded(y_true, y_pred, positive):
    return mcc_unguarded(y_true, y_pred, positive) if positive in y_true and positive in y_pred else 0.0


@task(
    points=2,
    scratch=True,
    hints=[
        "Each row of the data adds 1 to exactly one cell.",
        "A label's row and column are given by its position in `labels`, not by its value.",
    ],
)
def confusion_matrix(
    y_true: np.ndarray,
    y_pred: np.ndarray,
    labels: list[int] | list[str],
) -> np.ndarray:
    """Return the counts, with actual classes in rows and predicted in columns.

    Cell [i, j] counts the rows whose actual label is `labels[i]` and whose
    predicted label is `labels[j]`. `labels` is a list of integers or strings,
    in any order. It has every label in the data. It may also have other labels,
    whose rows and columns are all 0.

    Example: actual ["b", "b", "a"], predicted ["b", "a", "a"] and labels
    ["b", "a"] give [[1, 1], [0, 1]].
    """
    return np.array([[np.sum((y_true == row) & (y_pred == column)) for column in labels] for row in labels])


@confusion_matrix.mistake(
    "Your rows are the predicted classes and your columns the actual ones. Each row should count one "
    "actual class, and so add up to its size in `y_true`."
)
def predicted_in_rows(y_true, y_pred, labels):
    return confusion_matrix(y_pred, y_true, labels)


@confusion_matrix.mistake("Your classes are in sorted order. Rows and columns follow the order of `labels`.")
def labels_sorted(y_true, y_pred, labels):
    return confusion_matrix(y_true, y_pred, sorted(labels))


@confusion_matrix.mistake(
    "You take the classes from the data. Every entry of `labels` gets a row and a column, in that order, "
    "even if it never occurs."
)
def labels_from_data(y_true, y_pred, labels):
    return confusion_matrix(y_true, y_pred, np.union1d(y_true, y_pred))


@labels_from_data.variant
def labels_from_truth(y_true, y_pred, labels):
    return confusion_matrix(y_true, y_pred, np.unique(y_true))


@labels_from_data.variant
def absent_labels_dropped(y_true, y_pred, labels):
    return confusion_matrix(y_true, y_pred, [label for label in labels if label in {*y_true, *y_pred}])


@confusion_matrix.mistake(
    "You use the labels themselves as row and column numbers. Look up each label's position in `labels`."
)
def labels_as_indices(y_true, y_pred, labels):
    counts = np.zeros((len(labels), len(labels)), dtype=int)
    np.add.at(counts, (y_true, y_pred), 1)
    return counts


@confusion_matrix.mistake(
    "None of your cells is above 1. Perhaps you set a cell with `=` and do not add to it. Or you use "
    "`+=` with arrays of indices, which counts a repeated index only once."
)
def counted_once(y_true, y_pred, labels):
    return confusion_matrix(y_true, y_pred, labels).clip(max=1)


@confusion_matrix.mistake(
    "All your rows are the same. Multiplying a list of lists repeats one row object. Make a new list "
    "for each row."
)
def shared_rows(y_true, y_pred, labels):
    return [confusion_matrix(y_true, y_pred, labels).sum(axis=0)] * len(labels)


@confusion_matrix.mistake("Your cells are shares. The matrix holds plain counts of rows.")
def normalized(y_true, y_pred, labels):
    counts = confusion_matrix(y_true, y_pred, labels)
    return counts / counts.sum(axis=1, keepdims=True).clip(min=1)


@normalized.variant
def normalized_by_total(y_true, y_pred, labels):
    return confusion_matrix(y_true, y_pred, labels) / len(y_true)


@task(
    points=3,
    scratch=True,
    uses=["f1", "confusion_matrix"],
    hints=[
        "Find one F1 for each class first, with that class as positive and all others as negative.",
        "A label that occurs only in `y_pred` is a class too. What are its F1 and its weight?",
    ],
)
def averaged_f1(y_true: np.ndarray, y_pred: np.ndarray, average: str) -> float:
    """Return the macro or weighted average of the F1 scores of all classes.

    The classes are the labels, integers or strings, that occur in either array.
    For the F1 of a class, take that class as positive and all others as
    negative. It is 0 if the class has no true positive.

    If `average` is "macro", return the plain mean. If it is "weighted", weight
    each class by its count in `y_true`.

    Example: for actual ["a", "a", "a", "b"] and predicted ["a", "a", "c", "b"],
    the classes score 0.8, 1 and 0. "macro" gives 0.6, and "weighted" 0.85.
    """
    classes = np.union1d(y_true, y_pred)
    weights = [np.sum(y_true == label) for label in classes] if average == "weighted" else None
    return float(np.average([f1(y_true, y_pred, label) for label in classes], weights=weights))


def _class_average(score, y_true, y_pred, average, classes):
    weights = [np.sum(y_true == label) for label in classes] if average == "weighted" else None
    return np.average([score(y_true, y_pred, label) for label in classes], weights=weights)


@averaged_f1.mistake(
    "You add up the counts of all classes first. That is the micro average, which equals accuracy "
    "here. Find each class's F1 first, then average those."
)
def pooled_counts(y_true, y_pred, average):
    return accuracy(y_true, y_pred)


@pooled_counts.variant
def pooled_as_macro(y_true, y_pred, average):
    return accuracy(y_true, y_pred) if average == "macro" else averaged_f1(y_true, y_pred, average)


@averaged_f1.mistake(
    "You average precision and recall over the classes and then take one F1. "
    "Take each class's F1 first, and average last."
)
def f1_of_averages(y_true, y_pred, average):
    classes = np.union1d(y_true, y_pred)
    p, r = (_class_average(score, y_true, y_pred, average, classes) for score in (precision, recall))
    return _ratio(2 * p * r, p + r)


@f1_of_averages.variant
def f1_of_macro_averages(y_true, y_pred, average):
    return (f1_of_averages if average == "macro" else averaged_f1)(y_true, y_pred, average)


@averaged_f1.mistake(
    "You take the classes from `y_true` alone. A label that is only predicted is a class too, "
    "and its F1 of 0 lowers the macro average."
)
def classes_from_truth(y_true, y_pred, average):
    return _class_average(f1, y_true, y_pred, average, np.unique(y_true))


@averaged_f1.mistake(
    "You take the classes from `y_pred` alone. A class that is never predicted scores 0, and still counts."
)
def classes_from_prediction(y_true, y_pred, average):
    classes = np.unique(y_pred) if average == "macro" else np.union1d(y_true, y_pred)
    return _class_average(f1, y_true, y_pred, average, classes)


@classes_from_prediction.variant
def weights_of_predicted_classes(y_true, y_pred, average):
    return _class_average(f1, y_true, y_pred, average, np.unique(y_pred))


@averaged_f1.mistake("You weight by how often a class is predicted. Its weight is its count in `y_true`.")
def weighted_by_prediction(y_true, y_pred, average):
    return averaged_f1(y_pred, y_true, average)


@averaged_f1.mistake('Every class counts the same even for "weighted", where a larger class must count more.')
def always_macro(y_true, y_pred, average):
    return averaged_f1(y_true, y_pred, "macro")


@averaged_f1.mistake('You weight the classes by size even for "macro", where each counts the same.')
def always_weighted(y_true, y_pred, average):
    return averaged_f1(y_true, y_pred, "weighted")


@averaged_f1.mistake(
    "Your weighted average is divided by the number of classes. Divide by the sum of the weights alone."
)
def weighted_over_classes(y_true, y_pred, average):
    classes = len(np.union1d(y_true, y_pred)) if average == "weighted" else 1
    return averaged_f1(y_true, y_pred, average) / classes


@weighted_over_classes.variant
def counts_over_classes(y_true, y_pred, average):
    return weighted_over_classes(y_true, y_pred, average) * (len(y_true) if average == "weighted" else 1)


@averaged_f1.mistake(
    "Your function fails when a class has no true positive. Such a class scores 0, and is still part "
    "of the average.",
    id="zero_denominator",
)
def averaged_unguarded(y_true, y_pred, average):
    return _class_average(f1_unguarded, y_true, y_pred, average, np.union1d(y_true, y_pred))


@averaged_unguarded.variant
def zero_scores_skipped(y_true, y_pred, average):
    classes = np.unique(y_true[y_true == y_pred])
    return _class_average(f1, y_true, y_pred, average, classes) if len(classes) else 0.0


@averaged_unguarded.variant
def zero_scores_skipped_in_macro(y_true, y_pred, average):
    return (zero_scores_skipped if average == "macro" else averaged_f1)(y_true, y_pred, average)


@task(
    scratch=True,
    hints=["Every cell is one yes/no decision. How many decisions are there, and how many are wrong?"],
)
def hamming_loss(Y_true: np.ndarray, Y_pred: np.ndarray) -> float:
    """Return the share of wrong cells in a multi-label prediction.

    Both arguments are 2-D arrays of 0 and 1, with the same shape. Each row is a
    sample and each column is a label. A 1 means that the sample has the label.
    A missed label and an extra label are both wrong.

    Example: actual [[1, 0, 1], [0, 1, 0]] and predicted [[1, 1, 0], [0, 1, 0]]
    give 2/6 = 0.3333.
    """
    return float(np.mean(Y_true != Y_pred))


@hamming_loss.mistake(
    "You count whole rows as right or wrong. Hamming loss counts each cell, so a row can be partly right."
)
def whole_rows(Y_true, Y_pred):
    return np.mean(np.any(Y_true != Y_pred, axis=1))


@whole_rows.variant
def exact_matches(Y_true, Y_pred):
    return np.mean(np.all(Y_true == Y_pred, axis=1))


@hamming_loss.mistake("You do not divide by the number of cells, which is the rows times the columns.")
def not_per_cell(Y_true, Y_pred):
    return np.sum(Y_true != Y_pred) / len(Y_true)


@not_per_cell.variant
def per_label(Y_true, Y_pred):
    return np.sum(Y_true != Y_pred) / Y_true.shape[1]


@not_per_cell.variant
def wrong_cells(Y_true, Y_pred):
    return np.sum(Y_true != Y_pred)


@hamming_loss.mistake("You count one kind of error. A missed label and an extra label are both wrong.")
def one_kind_of_error(Y_true, Y_pred):
    return np.mean(Y_true > Y_pred)


@one_kind_of_error.variant
def extra_labels_only(Y_true, Y_pred):
    return np.mean(Y_true < Y_pred)


@hamming_loss.mistake("Your differences keep their sign, so a missed label cancels an extra one.")
def errors_cancel(Y_true, Y_pred):
    return np.mean(Y_true - Y_pred)


@errors_cancel.variant
def errors_cancel_before_abs(Y_true, Y_pred):
    return abs(np.mean(Y_true - Y_pred))


def _draw_counts(counts, names):
    from sklearn.metrics import ConfusionMatrixDisplay

    return ConfusionMatrixDisplay(counts, display_labels=names).plot().ax_


@task(
    points=2,
    plot=True,
    seconds=20,
    uses=["confusion_matrix"],
    hints=[
        "scikit-learn's ConfusionMatrixDisplay draws all of this, if you tell it the labels.",
        "By hand: `imshow` shades the cells, `set_xticks` and `set_yticks` name them, and `text` takes "
        "x (the column) before y (the row).",
    ],
)
def plot_confusion_matrix(
    y_true: np.ndarray,
    y_pred: np.ndarray,
    labels: list[int] | list[str],
) -> None:
    """Draw the counts of the confusion matrix as a heat map.

    Rows are the actual classes, and columns are the predicted classes. Name
    them with `labels`, the list of the classes, and write the counts in the
    cells. Label the axes "actual" and "predicted". Any library is allowed.
    """
    _draw_counts(confusion_matrix(y_true, y_pred, labels), labels)


@plot_confusion_matrix.mistake(
    "Your rows show the predicted classes and your columns the actual ones. Swap them."
)
def drawn_transposed(y_true, y_pred, labels):
    plot_confusion_matrix(y_pred, y_true, labels)


@plot_confusion_matrix.mistake("Your cells are shaded by shares. Shade them by the plain counts of rows.")
def drawn_normalized(y_true, y_pred, labels):
    _draw_counts(normalized(y_true, y_pred, labels), labels)


@plot_confusion_matrix.mistake(
    "The ticks do not name the classes. Give each row and each column one tick, with its label as the text."
)
def classes_unnamed(y_true, y_pred, labels):
    _draw_counts(confusion_matrix(y_true, y_pred, labels), None)


@plot_confusion_matrix.mistake(
    "The counts and the ticks have the classes in different orders, so the cells have the wrong "
    "names. Use the order of `labels` for both."
)
def ticks_out_of_step(y_true, y_pred, labels):
    _draw_counts(confusion_matrix(y_true, y_pred, sorted(labels)), labels)


@plot_confusion_matrix.mistake(
    "The colours are right, but the numbers have row and column swapped. `text` takes x and then y, "
    "so the column comes first."
)
def numbers_mirrored(y_true, y_pred, labels):
    for text in _draw_counts(confusion_matrix(y_true, y_pred, labels), labels).texts:
        text.set_position(text.get_position()[::-1])


@plot_confusion_matrix.mistake(
    "The axis labels are swapped. The columns go along the x-axis, and they are the predicted classes."
)
def axis_labels_swapped(y_true, y_pred, labels):
    _draw_counts(confusion_matrix(y_true, y_pred, labels), labels).set(xlabel="Actual", ylabel="Predicted")


@task(
    points=2,
    uses=["precision", "recall", "specificity"],
    hints=[
        "Make the predictions first. `np.where(condition, a, b)` gives a where it is True, and b elsewhere.",
        "Call your three functions with the positive label 0, because 0 means malignant in this table.",
    ],
)
def screening_scores(
    values: np.ndarray,
    target: np.ndarray,
    threshold: float,
) -> tuple[float, float, float]:
    """Return (recall, precision, specificity) of a simple test for cancer.

    `values` has one measurement for each tumour. `target` is 0 for a malignant
    tumour and 1 for a benign one. The test predicts malignant if the value is
    above `threshold`, and benign otherwise. Malignant is the positive class.

    Example: values [9, 6, 5, 4, 2], target [0, 1, 0, 0, 1] and threshold 5 give
    (0.3333, 0.5, 0.5).
    """
    return _three_scores(target, np.where(values > threshold, 0, 1), 0)


def _three_scores(*arguments):
    return recall(*arguments), precision(*arguments), specificity(*arguments)


@screening_scores.mistake(
    "These scores take benign as positive. You are looking for cancer, and malignant has the label 0."
)
def benign_as_positive(values, target, threshold):
    return _three_scores(target, np.where(values > threshold, 0, 1), 1)


@screening_scores.mistake(
    "You predict 1 above the threshold, but 1 means benign in this table. Predict 0 for a large value."
)
def large_called_benign(values, target, threshold):
    return _three_scores(target, values > threshold, 0)


@large_called_benign.variant
def one_taken_for_malignant(values, target, threshold):
    return _three_scores(target, values > threshold, 1)


@screening_scores.mistake("A value equal to the threshold is not above it. Predict benign for that value.")
def threshold_included(values, target, threshold):
    return _three_scores(target, np.where(values >= threshold, 0, 1), 0)


# A hospital wants to miss as few cancers as possible. In its table, 0 means
# malignant and 1 means benign. Which score should it watch most closely?
choice(
    "score_for_missed_cancers",
    {
        "Accuracy, because it counts every kind of mistake.": (
            "Accuracy treats a missed cancer like a false alarm. Calling every tumour in this table "
            "benign is 63% accurate, and finds no cancer."
        ),
        "Recall with 1 as positive, which is scikit-learn's default.": (
            "That is the share of benign tumours that are found. It is 100% for a test that calls every "
            "tumour benign."
        ),
        "Recall with 0 as positive, which is not the default.": True,
        "Precision with 0 as positive.": (
            "Precision looks only at the tumours that the test calls malignant. It can be 100% while most "
            "cancers are missed."
        ),
    },
    hints=[
        "A missed cancer is actually malignant, but predicted benign. Which score divides by all "
        "actual cancers?"
    ],
)


# The test calls a tumour malignant if its radius is above 15. It finds 161 of
# 212 cancers, with 12 false alarms. You lower the threshold to 12. What
# happens?
choice(
    "lowering_the_threshold",
    {
        "Recall rises, and specificity and precision both fall.": True,
        "Recall and precision both rise, because more cancers are found.": (
            "More benign tumours are called malignant too. False alarms rise from 12 to 192, so precision "
            "falls."
        ),
        "Recall falls, because the test makes more mistakes.": (
            "The new mistakes are false alarms, and recall does not count those. Every cancer that was "
            "found before is still found."
        ),
        "Only precision changes, because the number of cancers is the same.": (
            "The denominator of recall stays 212, but its numerator rises: the test now finds 206 of them."
        ),
    },
    hints=["More tumours are now called malignant. Some of them are cancers, and some are not."],
)


# With the threshold 15, the test has recall 0.76, specificity 0.97 and
# precision 0.93. In this table, 37% of the tumours are malignant. Suppose that
# only 1% are malignant in another clinic, and that each kind of tumour looks
# the same as here. Which score changes most?
choice(
    "when_cancer_is_rare",
    {
        "None: the three scores belong to the test, not to the patients.": (
            "That is true of recall and specificity. But precision compares true alarms with false ones, "
            "and that depends on how common cancer is."
        ),
        "Precision, because most of the alarms are now false.": True,
        "Recall, because there are fewer cancers to find.": (
            "Recall is a share of the cancers. The test still finds 76% of them, however few there are."
        ),
        "Specificity, because there are more false alarms.": (
            "There are more false alarms only because there are more benign tumours. The share of them "
            "that is predicted right stays 0.97."
        ),
    },
    hints=[
        "Take 10,000 tumours, of which 100 are malignant. Compute TP and FP from the recall and the "
        "specificity."
    ],
)
