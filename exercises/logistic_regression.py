"""Logistic regression

`X` has a row for each sample and a column for each feature. Vectors and matrices are non-empty NumPy
arrays, of floats or of integers. Logarithms are natural.
"""

import matplotlib.pyplot as plt
import numpy as np


def sigmoid(z: np.ndarray) -> np.ndarray:
    """Return 1 / (1 + e^-z) for each element of an array.

    `z` is a vector or a matrix, of floats or of integers; the result is floats of the same shape. It must
    be finite for large values too: -1000 gives 0 and 1000 gives 1. An overflow warning costs nothing.

    Example: [-2, 0, 2] gives [0.1192, 0.5, 0.8808].

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def log_loss(y: np.ndarray, p: np.ndarray) -> float:
    """Return the mean binary cross-entropy of predicted probabilities.

    `y` is a vector of 0 and 1, and `p` holds floats from 0 to 1 inclusive: each row's chance of class 1.
    Clip `p` to [1e-15, 1 - 1e-15], then return the mean of -(y * ln(p) + (1 - y) * ln(1 - p)). At a
    confident miss, such as p = 0 where y = 1, the clip decides the loss, and an answer within 1% passes.

    Example: y = [1, 0] and p = [0.8, 0.4] give (0.2231 + 0.5108) / 2 = 0.3670.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def gradient_step(
    X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float, rate: float
) -> tuple[np.ndarray, float]:
    """Return the new `(w, b)` after one step of gradient descent on the mean log loss.

    `X` has shape (n, d), `y` holds n labels, 0 or 1, and `w` holds d weights; any of them may be integers.
    A row's probability is the sigmoid of its dot product with `w`, plus the bias `b` inside the sigmoid.
    Take both gradients over all rows at the given `w` and `b`, with no penalty term, and move against them
    by `rate` times their size. Do not change the arguments.

    Example: X = [[1], [3]], y = [0, 1], w = [0], b = 0 and rate = 0.1 give ([0.05], 0.0).

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def train_cancer_classifier(X_train: np.ndarray, y_train: np.ndarray) -> object:
    """Return a fitted classifier for the Wisconsin breast-cancer measurements.

    `X_train` holds 80% of the rows, with the 30 unscaled features; `y_train` is 1 for benign and 0 for
    malignant. Use any model and any library. The object you return must have a method `predict(X)` that
    takes unscaled rows and gives a label, 0 or 1, for each. On the held-out 20%, the F1 of the benign
    class must be at least 0.90.

    Learn from the arguments alone: checks also use measurements and labellings that differ from the
    published table's.
    """
    raise NotImplementedError


def scatter_by_class(X: np.ndarray, y: np.ndarray, names: list[str]) -> None:
    """Draw two features against each other, with the classes told apart.

    `X` has two columns and `names` holds their names. `y` gives each row's class; there are two or three
    classes, which can be any integers. Draw one Matplotlib plot, in any way you like. It must have:

    - a point for each row, the first column on the x-axis and the second on the y-axis, with no lines
      between the points;
    - one colour or marker for each class, different from the other classes';
    - a legend with each class's number in that class's entry (such as "1" or "class 1"), or a colour bar;
    - each column's name in the label of its axis.

    You need not return anything.
    """
    raise NotImplementedError
