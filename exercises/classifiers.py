"""More classifiers

Kinds of target, naive Bayes, voting, support-vector machines, random forests and multi-label models.
Feature tables are 2-D NumPy arrays, of floats or of integers, with one row for each example.
A trained model is judged by what it predicts for rows that it has not seen.
"""

from typing import Any

import numpy as np


def target_kind(y: np.ndarray) -> str:
    """Return "binary", "multiclass" or "multilabel" for a target.

    A 1-D `y` holds integers or strings, with at least two distinct labels: it is "binary" with exactly two,
    whatever they are, and "multiclass" with more.

    A 2-D `y` holds 0 and 1, has two or more columns, one for each label, and has a 1 in every column.
    If every row has exactly one 1, it is just a one-hot spelling of a 1-D target: "binary" with two columns,
    "multiclass" with more. If any row has none or several, it is "multilabel".

    Example: [3, 7, 3] is "binary", [[1, 0], [0, 1]] is "binary", and [[1, 1], [0, 1]] is "multilabel".

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def fit_gaussian_nb(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Return `(classes, priors, means, variances)`, the parameters of Gaussian naive Bayes.

    `y` is 1-D and holds integers or strings. `classes` lists its distinct labels, sorted, and `priors`
    their shares of the rows. `means` and `variances` have a row for each class, in that order, and a column
    for each column of `X`. Variances are population variances (divide by n), and none is 0.

    Example: X = [[1], [3], [4], [6], [8]] and y = ["b", "b", "a", "a", "a"] give
    (["a", "b"], [0.6, 0.4], [[6], [2]], [[2.6667], [1]]).

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def predict_gaussian_nb(
    classes: np.ndarray, priors: np.ndarray, means: np.ndarray, variances: np.ndarray, X: np.ndarray
) -> np.ndarray:
    """Return the most probable class of each row of `X` under Gaussian naive Bayes.

    `classes` holds integers or strings. Class `classes[c]` has the prior `priors[c]`, and its feature `j` is
    normal with mean `means[c, j]` and variance `variances[c, j]`. Priors and variances are positive.
    Choose the class with the highest product of its prior and the densities of all the features; there are
    no ties. A row may lie so far from every class that its densities underflow to 0, so work with logarithms.

    Example: classes ["a", "b"], priors [0.6, 0.4], means [[6], [2]], variances [[2.6667], [1]] and
    X = [[3], [4]] give ["b", "a"].

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def majority_vote(predictions: np.ndarray) -> list[Any]:
    """Return the label that most models predict, for each example.

    `predictions` is 2-D, with a row for each model and a column for each example. Labels are any integers or
    strings, in any number of classes. The label with the most votes wins, even with under half of them.
    Of tied labels, any is right.

    Example: [[0, 1, 2, 2], [0, 2, 2, 1], [1, 1, 0, 1]] gives [0, 1, 2, 1].

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def train_kernel_svm(X_train: np.ndarray, y_train: np.ndarray) -> Any:
    """Return a fitted support-vector classifier for two classes that no line separates.

    Return a scikit-learn `SVC`, alone or inside a pipeline or a search. `X_train` has two columns, which may
    be on very different scales, and `y_train` holds 0 and 1. The classes lie in a pattern such as a ring
    around a disc, or opposite corners. Given raw held-out rows, `predict` must reach an accuracy of 0.9.
    """
    raise NotImplementedError


def train_svr(X_train: np.ndarray, y_train: np.ndarray) -> Any:
    """Return a fitted support-vector regressor for a smooth, curved relation.

    Return a scikit-learn `SVR`, alone or inside a pipeline or a search. `X_train` has two columns, which may
    be on very different scales. `y_train` is a noisy wave in one column plus a bend in the other, with a
    standard deviation of about 1. Given raw held-out rows, 90% of the values from `predict` must be
    within 0.5 of the truth.
    """
    raise NotImplementedError


def train_random_forest(X_train: np.ndarray, y_train: np.ndarray) -> Any:
    """Return a fitted random forest that classifies rows.

    Return a scikit-learn `RandomForestClassifier`, alone or inside a pipeline or a search. `y_train` holds
    integer labels of two or more classes. The data may have many features that each say little, so use at
    least 50 trees. On held-out rows, `predict` must reach an accuracy of 0.85.
    """
    raise NotImplementedError


def predict_multilabel(X_train: np.ndarray, Y_train: np.ndarray, X_test: np.ndarray) -> np.ndarray:
    """Predict several labels at once, with one binary classifier for each.

    `X_train` and `X_test` hold 0 and 1, such as the genes that a bacterium carries. `Y_train` holds 0 and 1,
    with a column for each of two or more labels, such as the drugs that it resists; both values occur in
    every column. Return a table of 0 and 1 with a row for each row of `X_test` and the columns of `Y_train`.
    A row may have no label, or several. Each column must reach an accuracy of 0.8.
    Any classifier from any library is allowed.
    """
    raise NotImplementedError


def choose_classifier() -> tuple[str, Any]:
    """Return `(name, model)`: a data set of your choice, and a classifier for it.

    `name` is "iris", "wine", "breast_cancer" or "digits"; explore them with `grader.load_dataset(name)`.
    `model` is a scikit-learn classifier or pipeline that uses no logistic regression. It need not be fitted:
    the checks call its `fit` on up to 300 rows of that data set, as NumPy arrays of all the features, with
    the classes perhaps renumbered. On held-out rows, the accuracy of its `predict` must be at least 0.1 above
    that of always guessing the most frequent class.
    """
    raise NotImplementedError
