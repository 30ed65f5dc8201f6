"""Classification metrics

`y_true` holds the actual label of each row and `y_pred` the predicted one. They are non-empty NumPy
arrays of one length, both of integers or both of strings.

Where a task takes `positive`, there are at most two labels. `positive` may be either of them, and need
not occur in the arrays. TP, FP, FN and TN count the true positives, false positives, false negatives and
true negatives. A zero denominator gives 0.
"""

import numpy as np

from grader import task

IMPORTS = ["import matplotlib.pyplot as plt", "import numpy as np"]

_IGNORES_POSITIVE = (
    "Your code takes the label 1 as positive, whatever `positive` says. "
    "The positive label can be 0, another number or a string."
)
_ZERO_DENOMINATOR = (
    "Your answer goes wrong when a denominator is zero. Look at it before dividing: the result is then 0."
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
        "The second word is the prediction: a false positive was predicted positive, wrongly.",
    ],
)
def confusion_counts(
    y_true: np.ndarray, y_pred: np.ndarray, positive: int | str
) -> tuple[int, int, int, int]:
    """Return the four counts `(tp, fp, fn, tn)` of a two-class prediction.

    tp: actually positive, predicted positive.    fp: actually negative, predicted positive.
    fn: actually positive, predicted negative.    tn: actually negative, predicted negative.

    The arrays hold at most two labels, integers or strings. `positive` may be either label, and need not
    occur; the other label is negative.

    Example: actual [1, 1, 1, 0, 0, 0], predicted [1, 0, 0, 0, 0, 0] and positive 1 give (1, 0, 2, 3).
    """
    actual, predicted = y_true == positive, y_pred == positive
    cells = actual & predicted, ~actual & predicted, actual & ~predicted, ~actual & ~predicted
    return tuple(int(cell.sum()) for cell in cells)


@confusion_counts.mistake(
    "False positives and false negatives have changed places. "
    "A false positive is predicted positive and is actually negative."
)
def errors_swapped(y_true, y_pred, positive):
    return confusion_counts(y_pred, y_true, positive)


@confusion_counts.mistake(
    "Your counts come as (tn, fp, fn, tp), the order in which scikit-learn's matrix unravels. "
    "This task starts with the true positives."
)
def negatives_first(y_true, y_pred, positive):
    tp, fp, fn, tn = confusion_counts(y_true, y_pred, positive)
    return tn, fp, fn, tp


@confusion_counts.mistake("Your counts come as (tp, tn, fp, fn). This task asks for (tp, fp, fn, tn).")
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

    The result lies between 0 and 1. Labels are integers or strings, of any number of classes.

    Example: actual ["a", "b", "c", "c"] and predicted ["a", "c", "c", "c"] give 0.75.
    """
    return float(np.mean(y_true == y_pred))


@accuracy.mistake("This is the number of right predictions. Accuracy is their share of all rows.")
def count_of_hits(y_true, y_pred):
    return int(np.sum(y_true == y_pred))


@accuracy.mistake(
    "Your code only tells two labels apart. A prediction is right when it equals the actual label, "
    "whatever that is and however many classes there are."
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
    "This is balanced accuracy, in which every class counts the same. In plain accuracy every row does."
)
def balanced(y_true, y_pred):
    return np.mean([np.mean(y_pred[y_true == label] == label) for label in np.unique(y_true)])


@task(
    scratch=True,
    uses=["confusion_counts"],
    hints=["Look only at the rows predicted positive.", "What if no row is predicted positive?"],
)
def precision(y_true: np.ndarray, y_pred: np.ndarray, positive: int | str) -> float:
    """Return the share of predicted positives that are actually positive.

    That is TP / (TP + FP), or 0 if no row is predicted positive. The arrays hold at most two labels,
    integers or strings; `positive` may be either, and need not occur.

    Example: actual [1, 1, 1, 0, 0], predicted [1, 0, 0, 1, 0] and positive 1 give 0.5.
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
def recall(y_true: np.ndarray, y_pred: np.ndarray, positive: int | str) -> float:
    """Return the share of actual positives that are predicted positive.

    That is TP / (TP + FN), also called sensitivity, or 0 if no row is actually positive. The arrays hold
    at most two labels, integers or strings; `positive` may be either, and need not occur.

    Example: actual [1, 1, 1, 0, 0], predicted [1, 0, 0, 1, 0] and positive 1 give 0.3333.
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


@recall.mistake(
    "You divide by TP + TN, the rows predicted right. The actual positives are TP and those missed, FN."
)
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
def specificity(y_true: np.ndarray, y_pred: np.ndarray, positive: int | str) -> float:
    """Return the share of actual negatives that are predicted negative.

    That is TN / (TN + FP), or 0 if no row is actually negative. The arrays hold at most two labels,
    integers or strings; `positive` may be either, and need not occur.

    Example: actual [1, 1, 1, 0, 0], predicted [1, 0, 0, 1, 0] and positive 1 give 0.5.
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
        "You have already written both ingredients.",
        "A perfect prediction must score 1. Precision and recall can both be 0.",
    ],
)
def f1(y_true: np.ndarray, y_pred: np.ndarray, positive: int | str) -> float:
    """Return the F1 score, the harmonic mean of precision and recall.

    With precision P and recall R that is 2PR / (P + R), or 0 if there is no true positive. The arrays hold
    at most two labels, integers or strings; `positive` may be either, and need not occur.

    Example: actual [1, 1, 1, 0, 0], predicted [1, 0, 0, 1, 0] and positive 1 give 0.4.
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


@f1.mistake("Written with counts, F1 has the true positives twice, both above and below the line.")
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
        "A prediction that is always wrong scores -1, and one that never varies scores 0.",
    ],
)
def mcc(y_true: np.ndarray, y_pred: np.ndarray, positive: int | str) -> float:
    """Return the Matthews correlation coefficient, from -1 to 1.

    That is (TP*TN - FP*FN) / sqrt((TP + FP) * (TP + FN) * (TN + FP) * (TN + FN)), or 0 if the denominator
    is 0. The arrays hold at most two labels, integers or strings; `positive` may be either, and need not
    occur.

    Example: actual [1, 1, 1, 0, 0], predicted [1, 0, 0, 1, 0] and positive 1 give -0.1667.
    """
    tp, fp, fn, tn = confusion_counts(y_true, y_pred, positive)
    return _ratio(tp * tn - fp * fn, ((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)) ** 0.5)


@mcc.mistake("The square root of the denominator is missing, so even a perfect prediction scores below 1.")
def no_root(y_true, y_pred, positive):
    tp, fp, fn, tn = confusion_counts(y_true, y_pred, positive)
    return _ratio(tp * tn - fp * fn, (tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))


@mcc.mistake("Your numerator adds the product of the errors. Errors must lower the score.")
def errors_added(y_true, y_pred, positive):
    tp, fp, fn, tn = confusion_counts(y_true, y_pred, positive)
    return _ratio(tp * tn + fp * fn, ((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)) ** 0.5)


@mcc.mistake("The four totals under the root are multiplied, not added.")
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
def confusion_matrix(y_true: np.ndarray, y_pred: np.ndarray, labels: list[int] | list[str]) -> np.ndarray:
    """Return the table of counts, with actual classes in rows and predicted classes in columns.

    Cell [i, j] counts the rows whose actual label is `labels[i]` and whose predicted label is `labels[j]`.
    `labels` is a list of integers or strings, in any order. It holds every label in the data, and may hold
    others, whose rows and columns are all 0.

    Example: actual ["b", "b", "a"], predicted ["b", "a", "a"] and labels ["b", "a"] give [[1, 1], [0, 1]].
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
    "No cell of yours goes above 1. Either a cell is set where it should be increased, or `+=` is applied "
    "to arrays of indices, which counts a repeated index only once."
)
def counted_once(y_true, y_pred, labels):
    return confusion_matrix(y_true, y_pred, labels).clip(max=1)


@confusion_matrix.mistake(
    "All your rows are the same. Multiplying a list of lists repeats one row object; make each row anew."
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
        "A label that is only ever predicted is a class too. What are its F1 and its weight?",
    ],
)
def averaged_f1(y_true: np.ndarray, y_pred: np.ndarray, average: str) -> float:
    """Return the macro or weighted average of the F1 scores of all classes.

    The classes are the labels, integers or strings, that occur in either array. A class's F1 takes it as
    positive and all others as negative, and is 0 if it has no true positive. `average` is "macro", for
    the plain mean, or "weighted", for the mean weighted by each class's count in `y_true`.

    Example: for actual ["a", "a", "a", "b"] and predicted ["a", "a", "c", "b"] the classes score 0.8, 1
    and 0, so "macro" gives 0.6 and "weighted" gives 0.85.
    """
    classes = np.union1d(y_true, y_pred)
    weights = [np.sum(y_true == label) for label in classes] if average == "weighted" else None
    return float(np.average([f1(y_true, y_pred, label) for label in classes], weights=weights))


def _class_average(score, y_true, y_pred, average, classes):
    weights = [np.sum(y_true == label) for label in classes] if average == "weighted" else None
    return np.average([score(y_true, y_pred, label) for label in classes], weights=weights)


@averaged_f1.mistake(
    "You pool the counts of all classes. That is the micro average, which here equals accuracy. "
    "Find each class's F1 first, then average those."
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
    "Your answer goes wrong when a class has no true positive. Such a class scores 0 and stays in the "
    "average.",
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

    Both arguments are 2-D integer arrays of 0 and 1, of one shape: a row for each sample, a column for
    each label, and 1 where the sample has the label. A missed label and an extra label are equally wrong.

    Example: actual [[1, 0, 1], [0, 1, 0]] and predicted [[1, 1, 0], [0, 1, 0]] give 2/6 = 0.3333.
    """
    return float(np.mean(Y_true != Y_pred))


@hamming_loss.mistake(
    "You judge whole rows, as right or wrong. Hamming loss judges each cell, so a row can be partly right."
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
def plot_confusion_matrix(y_true: np.ndarray, y_pred: np.ndarray, labels: list[int] | list[str]) -> None:
    """Draw the confusion matrix as a labelled heat map.

    `labels` is a list of integers or strings that holds every label in the data, and may hold others.
    Draw one Matplotlib heat map, with any library (`imshow`, `matshow`, `pcolormesh` and scikit-learn's
    `ConfusionMatrixDisplay` all do). It must have:

    - a row for each of `labels` as the actual class and a column for each as the predicted class,
      in any order, shaded by their plain counts;
    - each count written in its cell, zeros too;
    - one tick for each row and column, whose text is the label;
    - the word "predicted" in the x-axis label, and "actual" or "true" in the y-axis label, in any case.

    You need not return anything.
    """
    _draw_counts(confusion_matrix(y_true, y_pred, labels), labels)


@plot_confusion_matrix.mistake(
    "Your rows show the predicted classes and your columns the actual ones. It should be the other way round."
)
def drawn_transposed(y_true, y_pred, labels):
    plot_confusion_matrix(y_pred, y_true, labels)


@plot_confusion_matrix.mistake("Your cells are shaded by shares. Shade them by the plain counts of rows.")
def drawn_normalized(y_true, y_pred, labels):
    _draw_counts(normalized(y_true, y_pred, labels), labels)


@plot_confusion_matrix.mistake(
    "You take the classes from the data. Every entry of `labels` gets a row and a column, even if it never "
    "occurs."
)
def absent_label_not_drawn(y_true, y_pred, labels):
    plot_confusion_matrix(y_true, y_pred, np.union1d(y_true, y_pred))


@plot_confusion_matrix.mistake(
    "The ticks do not name the classes. Give each row and each column one tick, with its label as the text."
)
def classes_unnamed(y_true, y_pred, labels):
    _draw_counts(confusion_matrix(y_true, y_pred, labels), None)


@plot_confusion_matrix.mistake(
    "The counts are in one order of the classes and the ticks in another, so cells stand under the wrong "
    "names. Count in the same order as you name."
)
def ticks_out_of_step(y_true, y_pred, labels):
    _draw_counts(confusion_matrix(y_true, y_pred, sorted(labels)), labels)


@plot_confusion_matrix.mistake(
    "The shading is right, but the numbers are mirrored in the diagonal. Text is placed by x and then y: "
    "the column comes first."
)
def numbers_mirrored(y_true, y_pred, labels):
    for text in _draw_counts(confusion_matrix(y_true, y_pred, labels), labels).texts:
        text.set_position(text.get_position()[::-1])


@plot_confusion_matrix.mistake(
    "The axis labels have changed places. Columns run along the x-axis, and they are the predicted classes."
)
def axis_labels_swapped(y_true, y_pred, labels):
    _draw_counts(confusion_matrix(y_true, y_pred, labels), labels).set(xlabel="Actual", ylabel="Predicted")
