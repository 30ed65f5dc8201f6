"""k-nearest neighbours

Tables have a row for each sample and a column for each feature. They are non-empty NumPy arrays, of floats
or of integers. Distances are Euclidean, on the features as given: do not scale them. No two training rows
are equally far from a row to be classified.
"""

import numpy as np


def euclidean_distances(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """Return the distance from every row of `A` to every row of `B`.

    `A` and `B` are 2-D arrays, of floats or of integers, with the same number of columns. The result has
    shape (len(A), len(B)), and cell [i, j] is the Euclidean distance from `A[i]` to `B[j]`. Equal rows are
    at distance 0.

    Example: A = [[0, 0]] and B = [[3, 4], [1, 1]] give [[5.0, 1.4142]].

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def knn_predict(X_train: np.ndarray, y_train: np.ndarray, X_test: np.ndarray, k: int) -> np.ndarray:
    """Return, for each test row, the most common label among its `k` nearest training rows.

    `y_train` holds integer labels: any number of classes, with any values, negative ones too. `k` is from 1
    to `len(X_train)`. Distances are Euclidean, on the features as given, and do not tie. Each neighbour has
    one vote; if labels tie for the most votes, any of them is right.

    Example: X_train = [[0], [3], [4]], y_train = [7, 2, 2] and X_test = [[1]] give [7] for k = 1 and [2]
    for k = 3.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def scores_by_k(X_train: np.ndarray, y_train: np.ndarray, X_val: np.ndarray, y_val: np.ndarray) -> np.ndarray:
    """Return the validation accuracy, sensitivity and specificity for k = 1 to 19.

    The result has shape (19, 3): a row for each k, from k = 1, and the three scores in that order, as
    shares from 0 to 1. Each validation row is classified by its k nearest training rows, by Euclidean
    distance on the features as given; a tied vote may go either way. You may use scikit-learn.

    Labels are 0 and 1, and 1 is positive. Sensitivity is the share of actual 1s that are predicted 1, and
    specificity the share of actual 0s that are predicted 0. `y_val` holds both classes, and there are at
    least 19 training rows.
    """
    raise NotImplementedError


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
    raise NotImplementedError
