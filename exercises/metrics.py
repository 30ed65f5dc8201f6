"""Classification metrics

`y_true` holds the actual label of each row, and `y_pred` the predicted label.
They are non-empty NumPy arrays of the same length, both of integers or both of
strings.

TP, FP, FN and TN are the numbers of true positives, false positives, false
negatives and true negatives. If a denominator is zero, the result is 0.
"""

import matplotlib.pyplot as plt
import numpy as np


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

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def accuracy(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    """Return the share of rows whose predicted label equals the actual one.

    The result lies between 0 and 1. Labels are integers or strings, of any
    number of classes.

    Example: actual ["a", "b", "c", "c"] and predicted ["a", "c", "c", "c"] give
    0.75.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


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

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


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

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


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

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def f1(y_true: np.ndarray, y_pred: np.ndarray, positive: int | str) -> float:
    """Return the F1 score, the harmonic mean of precision and recall.

    With precision P and recall R, that is 2PR / (P + R). It is 0 if there is no
    true positive.

    There are at most two labels, integers or strings. `positive` may be either
    label, and may be missing from the arrays.

    Example: actual [1, 1, 1, 0, 0], predicted [1, 0, 0, 1, 0] and positive 1
    give 0.4.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def mcc(y_true: np.ndarray, y_pred: np.ndarray, positive: int | str) -> float:
    """Return the Matthews correlation coefficient, from -1 to 1.

    That is (TP*TN - FP*FN) / sqrt((TP+FP) * (TP+FN) * (TN+FP) * (TN+FN)), or 0
    if the denominator is 0.

    There are at most two labels, integers or strings. `positive` may be either
    label, and may be missing from the arrays.

    Example: actual [1, 1, 1, 0, 0], predicted [1, 0, 0, 1, 0] and positive 1
    give -0.1667.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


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

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def averaged_f1(y_true: np.ndarray, y_pred: np.ndarray, average: str) -> float:
    """Return the macro or weighted average of the F1 scores of all classes.

    The classes are the labels, integers or strings, that occur in either array.
    For the F1 of a class, take that class as positive and all others as
    negative. It is 0 if the class has no true positive.

    If `average` is "macro", return the plain mean. If it is "weighted", weight
    each class by its count in `y_true`.

    Example: for actual ["a", "a", "a", "b"] and predicted ["a", "a", "c", "b"],
    the classes score 0.8, 1 and 0. "macro" gives 0.6, and "weighted" 0.85.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def hamming_loss(Y_true: np.ndarray, Y_pred: np.ndarray) -> float:
    """Return the share of wrong cells in a multi-label prediction.

    Both arguments are 2-D arrays of 0 and 1, with the same shape. Each row is a
    sample and each column is a label. A 1 means that the sample has the label.
    A missed label and an extra label are both wrong.

    Example: actual [[1, 0, 1], [0, 1, 0]] and predicted [[1, 1, 0], [0, 1, 0]]
    give 2/6 = 0.3333.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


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
    raise NotImplementedError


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
    raise NotImplementedError


# A hospital wants to miss as few cancers as possible. In its table, 0 means
# malignant and 1 means benign. Which score should it watch most closely?

# Answer to score_for_missed_cancers
# Give the letter of the right option in quotes, in the form "X".
#   A. Accuracy, because it counts every kind of mistake.
#   B. Recall with 1 as positive, which is scikit-learn's default.
#   C. Recall with 0 as positive, which is not the default.
#   D. Precision with 0 as positive.
score_for_missed_cancers = ...
# End of answer

# The test calls a tumour malignant if its radius is above 15. It finds 161 of
# 212 cancers, with 12 false alarms. You lower the threshold to 12. What
# happens?

# Answer to lowering_the_threshold
# Give the letter of the right option in quotes, in the form "X".
#   A. Recall rises, and specificity and precision both fall.
#   B. Recall and precision both rise, because more cancers are found.
#   C. Recall falls, because the test makes more mistakes.
#   D. Only precision changes, because the number of cancers is the same.
lowering_the_threshold = ...
# End of answer

# With the threshold 15, the test has recall 0.76, specificity 0.97 and
# precision 0.93. In this table, 37% of the tumours are malignant. Suppose that
# only 1% are malignant in another clinic, and that each kind of tumour looks
# the same as here. Which score changes most?

# Answer to when_cancer_is_rare
# Give the letter of the right option in quotes, in the form "X".
#   A. None: the three scores belong to the test, not to the patients.
#   B. Precision, because most of the alarms are now false.
#   C. Recall, because there are fewer cancers to find.
#   D. Specificity, because there are more false alarms.
when_cancer_is_rare = ...
# End of answer
