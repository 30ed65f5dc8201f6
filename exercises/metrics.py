"""Classification metrics

`y_true` holds the actual label of each row and `y_pred` the predicted one. They are non-empty NumPy
arrays of one length, both of integers or both of strings.

Where a task takes `positive`, there are at most two labels. `positive` may be either of them, and need
not occur in the arrays. TP, FP, FN and TN count the true positives, false positives, false negatives and
true negatives. A zero denominator gives 0.
"""

import matplotlib.pyplot as plt
import numpy as np


def confusion_counts(
    y_true: np.ndarray, y_pred: np.ndarray, positive: int | str
) -> tuple[int, int, int, int]:
    """Return the four counts `(tp, fp, fn, tn)` of a two-class prediction.

    tp: actually positive, predicted positive.    fp: actually negative, predicted positive.
    fn: actually positive, predicted negative.    tn: actually negative, predicted negative.

    The arrays hold at most two labels, integers or strings. `positive` may be either label, and need not
    occur; the other label is negative.

    Example: actual [1, 1, 1, 0, 0, 0], predicted [1, 0, 0, 0, 0, 0] and positive 1 give (1, 0, 2, 3).

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def accuracy(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    """Return the share of rows whose predicted label equals the actual one.

    The result lies between 0 and 1. Labels are integers or strings, of any number of classes.

    Example: actual ["a", "b", "c", "c"] and predicted ["a", "c", "c", "c"] give 0.75.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def precision(y_true: np.ndarray, y_pred: np.ndarray, positive: int | str) -> float:
    """Return the share of predicted positives that are actually positive.

    That is TP / (TP + FP), or 0 if no row is predicted positive. The arrays hold at most two labels,
    integers or strings; `positive` may be either, and need not occur.

    Example: actual [1, 1, 1, 0, 0], predicted [1, 0, 0, 1, 0] and positive 1 give 0.5.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def recall(y_true: np.ndarray, y_pred: np.ndarray, positive: int | str) -> float:
    """Return the share of actual positives that are predicted positive.

    That is TP / (TP + FN), also called sensitivity, or 0 if no row is actually positive. The arrays hold
    at most two labels, integers or strings; `positive` may be either, and need not occur.

    Example: actual [1, 1, 1, 0, 0], predicted [1, 0, 0, 1, 0] and positive 1 give 0.3333.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def specificity(y_true: np.ndarray, y_pred: np.ndarray, positive: int | str) -> float:
    """Return the share of actual negatives that are predicted negative.

    That is TN / (TN + FP), or 0 if no row is actually negative. The arrays hold at most two labels,
    integers or strings; `positive` may be either, and need not occur.

    Example: actual [1, 1, 1, 0, 0], predicted [1, 0, 0, 1, 0] and positive 1 give 0.5.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def f1(y_true: np.ndarray, y_pred: np.ndarray, positive: int | str) -> float:
    """Return the F1 score, the harmonic mean of precision and recall.

    With precision P and recall R that is 2PR / (P + R), or 0 if there is no true positive. The arrays hold
    at most two labels, integers or strings; `positive` may be either, and need not occur.

    Example: actual [1, 1, 1, 0, 0], predicted [1, 0, 0, 1, 0] and positive 1 give 0.4.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def mcc(y_true: np.ndarray, y_pred: np.ndarray, positive: int | str) -> float:
    """Return the Matthews correlation coefficient, from -1 to 1.

    That is (TP*TN - FP*FN) / sqrt((TP + FP) * (TP + FN) * (TN + FP) * (TN + FN)), or 0 if the denominator
    is 0. The arrays hold at most two labels, integers or strings; `positive` may be either, and need not
    occur.

    Example: actual [1, 1, 1, 0, 0], predicted [1, 0, 0, 1, 0] and positive 1 give -0.1667.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def confusion_matrix(y_true: np.ndarray, y_pred: np.ndarray, labels: list[int] | list[str]) -> np.ndarray:
    """Return the table of counts, with actual classes in rows and predicted classes in columns.

    Cell [i, j] counts the rows whose actual label is `labels[i]` and whose predicted label is `labels[j]`.
    `labels` is a list of integers or strings, in any order. It holds every label in the data, and may hold
    others, whose rows and columns are all 0.

    Example: actual ["b", "b", "a"], predicted ["b", "a", "a"] and labels ["b", "a"] give [[1, 1], [0, 1]].

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def averaged_f1(y_true: np.ndarray, y_pred: np.ndarray, average: str) -> float:
    """Return the macro or weighted average of the F1 scores of all classes.

    The classes are the labels, integers or strings, that occur in either array. A class's F1 takes it as
    positive and all others as negative, and is 0 if it has no true positive. `average` is "macro", for
    the plain mean, or "weighted", for the mean weighted by each class's count in `y_true`.

    Example: for actual ["a", "a", "a", "b"] and predicted ["a", "a", "c", "b"] the classes score 0.8, 1
    and 0, so "macro" gives 0.6 and "weighted" gives 0.85.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def hamming_loss(Y_true: np.ndarray, Y_pred: np.ndarray) -> float:
    """Return the share of wrong cells in a multi-label prediction.

    Both arguments are 2-D integer arrays of 0 and 1, of one shape: a row for each sample, a column for
    each label, and 1 where the sample has the label. A missed label and an extra label are equally wrong.

    Example: actual [[1, 0, 1], [0, 1, 0]] and predicted [[1, 1, 0], [0, 1, 0]] give 2/6 = 0.3333.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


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
    raise NotImplementedError
