"""More classifiers

Kinds of target, naive Bayes, voting, support-vector machines, random forests
and multi-label models. Feature tables are 2-D NumPy arrays of floats or
integers, with a row for each example. The checks test a model on new rows.
"""

import numpy as np
from typing import Any


def target_kind(y: np.ndarray) -> str:
    """Return "binary", "multiclass" or "multilabel" for a target.

    A 1-D `y` is "binary" if it has two distinct labels, and "multiclass" if it
    has more. A 2-D `y`, with a column for each label, is "multilabel".

    Example: [3, 7, 3] is "binary", and [[1, 1], [0, 1]] is "multilabel".

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def fit_gaussian_nb(
    X: np.ndarray,
    y: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Fit Gaussian naive Bayes: return `(classes, priors, means, variances)`.

    `classes` holds the distinct labels of `y` (integers or strings), sorted.
    `priors` holds their shares of the rows. `means` and `variances` have a row
    for each class and a column for each feature. For a variance, divide by n.

    Example: X = [[1], [3], [4], [6], [8]] and y = ["b", "b", "a", "a", "a"]
    give (["a", "b"], [0.6, 0.4], [[6], [2]], [[2.6667], [1]]).

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def predict_gaussian_nb(
    classes: np.ndarray,
    priors: np.ndarray,
    means: np.ndarray,
    variances: np.ndarray,
    X: np.ndarray,
) -> np.ndarray:
    """Return the most probable class of each row, by Gaussian naive Bayes.

    The first four arguments are as `fit_gaussian_nb` returns them. Choose the
    class with the highest product of its prior and the normal densities of all
    features. Use logarithms, because a density can be too small for a float.

    Example: classes ["a", "b"], priors [0.6, 0.4], means [[6], [2]], variances
    [[2.6667], [1]] and X = [[3], [4]] give ["b", "a"].

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def majority_vote(predictions: np.ndarray) -> list[Any]:
    """Return the label that most models predict, for each example.

    `predictions` has a row for each model and a column for each example. Labels
    are any integers or strings. The label with the most votes wins, even with
    less than half of them. In a tie, any winner is right.

    Example: [[0, 1, 2, 2], [0, 2, 2, 1], [1, 1, 0, 1]] gives [0, 1, 2, 1].

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def train_kernel_svm(X_train: np.ndarray, y_train: np.ndarray) -> Any:
    """Return a fitted SVM for two classes that no straight line separates.

    Return a scikit-learn `SVC`, alone or inside a pipeline or a search.
    `X_train` has two columns, which can have very different scales. `y_train`
    holds 0 and 1, in a pattern such as a ring around a disc. On unscaled new
    rows, `predict` must reach an accuracy of 0.9.
    """
    raise NotImplementedError


def train_svr(X_train: np.ndarray, y_train: np.ndarray) -> Any:
    """Return a fitted support-vector regressor for a smooth, curved relation.

    Return a scikit-learn `SVR`, alone or inside a pipeline or a search.
    `X_train` has two columns, which can have very different scales. `y_train`
    has a standard deviation of about 1. On unscaled new rows, 90% of the
    predictions must be within 0.5 of the actual value.
    """
    raise NotImplementedError


def train_random_forest(X_train: np.ndarray, y_train: np.ndarray) -> Any:
    """Return a fitted random forest that classifies rows.

    Return a scikit-learn `RandomForestClassifier` with at least 50 trees, alone
    or inside a pipeline or a search. `y_train` holds integer labels of two or
    more classes. On new rows, `predict` must reach an accuracy of 0.85.
    """
    raise NotImplementedError


def predict_multilabel(
    X_train: np.ndarray,
    Y_train: np.ndarray,
    X_test: np.ndarray,
) -> np.ndarray:
    """Predict several labels at once, with one binary classifier for each.

    `X_train` and `X_test` hold 0 and 1, such as the genes of bacteria.
    `Y_train` holds 0 and 1, with a column for each label, such as the drugs
    that they resist. Return a table of 0 and 1, with a row for each row of
    `X_test` and a column for each label. Each column must reach an accuracy of
    0.8. You may use any classifier from any library.
    """
    raise NotImplementedError


def choose_classifier() -> tuple[str, Any]:
    """Return `(name, model)`: a data set of your choice, and a classifier.

    `name` is "iris", "wine", "breast_cancer" or "digits". `model` is a
    scikit-learn classifier or pipeline that uses no logistic regression. You
    need not fit it. The checks fit it on up to 300 rows, as NumPy arrays of all
    features, and may give the classes other numbers. On new rows, its accuracy
    must be at least 0.1 above that of always guessing the most common class.
    """
    raise NotImplementedError


# Naive Bayes, an SVM and a forest each get 35 to 45 of 284 tumours wrong. About
# 25 of these tumours are wrong in all three models. Their majority vote is no
# better than the best single model. Why?

# Answer to vote_gains_little
# Give the letter of the right option in quotes, in the form "X".
#   A. The models make mostly the same errors.
#   B. A vote can never be better than its best model.
#   C. A vote works only with models of the same kind.
#   D. The vote needs the mean of the labels, not a count.
vote_gains_little = ...
# End of answer

# The radius and the area of a tumour give almost the same information. You give
# both to naive Bayes. What does it do with them?

# Answer to naive_assumption
# Give the letter of the right option in quotes, in the form "X".
#   A. It learns their correlation, and counts the information once.
#   B. It uses only the area, which has the larger numbers.
#   C. It counts the information twice, and becomes too sure.
#   D. It cannot be fitted, because its assumption is false.
naive_assumption = ...
# End of answer

# One model has an accuracy of 0.95 on a table where 95% of the rows are in one
# class. Another has 0.80 on a table with ten classes of equal size. Which has
# shown that it learnt something?

# Answer to beats_baseline
# Give the letter of the right option in quotes, in the form "X".
#   A. Only the first, because its accuracy is much higher.
#   B. Only the second, because it beats its baseline.
#   C. Both, because both are far above an accuracy of 0.5.
#   D. Neither, because accuracy needs exactly two classes.
beats_baseline = ...
# End of answer
