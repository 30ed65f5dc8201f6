"""Logistic regression

`X` has a row for each sample and a column for each feature. Vectors and
matrices are NumPy arrays of floats or integers, and are never empty. Logarithms
are natural.
"""

import matplotlib.pyplot as plt
import numpy as np


def sigmoid(z: np.ndarray) -> np.ndarray:
    """Return 1 / (1 + e^-z) for each element of an array.

    `z` is a vector or a matrix. Return floats in the same shape. Large values
    must work too: -1000 gives 0 and 1000 gives 1. An overflow warning is fine.

    Example: [-2, 0, 2] gives [0.1192, 0.5, 0.8808].

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def log_loss(y: np.ndarray, p: np.ndarray) -> float:
    """Return the mean binary cross-entropy of predicted probabilities.

    `y` holds 0 and 1. `p` holds each row's probability of class 1, which can be
    exactly 0 or 1. First clip `p` to [1e-15, 1 - 1e-15]. Then return the mean
    of -(y * ln(p) + (1 - y) * ln(1 - p)).

    Example: y = [1, 0] and p = [0.8, 0.4] give (0.2231 + 0.5108) / 2 = 0.3670.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def gradient_step(
    X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float, rate: float
) -> tuple[np.ndarray, float]:
    """Return the new `(w, b)` after one step of gradient descent.

    `X` has shape (n, d), `y` holds n labels (0 or 1), and `w` holds d weights.
    All three can hold integers. The probabilities are sigmoid(X @ w + b).
    Compute both gradients of the mean log loss at the given `w` and `b`, with
    no penalty. Subtract `rate` times each gradient. Do not change the
    arguments.

    Example: X = [[1], [3]], y = [0, 1], w = [0], b = 0 and rate = 0.1 give
    ([0.05], 0.0).

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def fit_logistic(
    X: np.ndarray,
    y: np.ndarray,
    rate: float,
    tolerance: float,
) -> tuple[np.ndarray, float, list[float]]:
    """Run gradient descent to the end, and return `(w, b, losses)`.

    Start with all weights and the bias at 0. Take steps of size `rate`. Stop
    after the first step that lowers the log loss by less than `tolerance`.
    `losses` lists the log loss at the start, and after each step.

    Example: X = [[1], [3]], y = [0, 1], rate = 0.1 and tolerance = 0.5 give
    ([0.05], 0.0, [0.6931, 0.6697]).

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def train_cancer_classifier(X_train: np.ndarray, y_train: np.ndarray) -> object:
    """Return a fitted classifier that finds malignant tumours.

    `X_train` holds 80% of the Wisconsin breast-cancer rows, with 30 unscaled
    features. In `y_train`, 0 is malignant and 1 is benign. Use any model and
    any library. Its method `predict(X)` must take unscaled rows, and give 0 or
    1 for each. On the other 20% of the rows, it needs:

    - a recall of at least 0.80 for the malignant class;
    - an F1 of at least 0.90 for the benign class, which limits false alarms.

    Learn from the arguments only. The checks also use changed rows and labels.
    """
    raise NotImplementedError


def scatter_by_class(X: np.ndarray, y: np.ndarray, names: list[str]) -> None:
    """Draw a scatter plot of two features, and show each row's class.

    `X` has two columns, and `names` holds their names. `y` holds two or three
    classes, which can be any integers. Draw one Matplotlib plot that has:

    - a point for each row, with the first column on the x axis, and no lines;
    - a different colour or marker for each class;
    - a legend that gives each class's number (such as "class 1"), or a colour
      bar;
    - each column's name in the label of its axis.
    """
    raise NotImplementedError


# On the same rows, gradient descent on the log loss ends at the weights 5.3 and
# 1.1. scikit-learn's default `LogisticRegression()` gives 3.7 and 0.9. Why are
# its weights smaller?

# Answer to smaller_weights
# Give the letter of the right option in quotes, in the form "X".
#   A. It stops early, before it has reached the minimum.
#   B. It finds a different local minimum of the log loss.
#   C. It adds an L2 penalty on the weights to the loss.
#   D. It scales the features before it fits the model.
smaller_weights = ...
# End of answer

# A model calls a tumour malignant when its probability of being malignant is at
# least 0.5. You lower this threshold to 0.1. What happens?

# Answer to lower_threshold
# Give the letter of the right option in quotes, in the form "X".
#   A. It misses fewer cancers, but gives more false alarms.
#   B. It misses fewer cancers, and gives fewer false alarms too.
#   C. It misses more cancers, but gives fewer false alarms.
#   D. Its log loss falls, because it now finds more cancers.
lower_threshold = ...
# End of answer

# Of 114 tumours, 71 are benign and 43 are malignant. A model gets all 71 benign
# tumours right, but it also calls 15 malignant tumours benign. Its F1 for the
# benign class is 0.90. Which number shows best how many cancers it finds?

# Answer to benign_score
# Give the letter of the right option in quotes, in the form "X".
#   A. The accuracy: 99 / 114 = 0.87.
#   B. The recall for malignant: 28 / 43 = 0.65.
#   C. The precision for malignant: 28 / 28 = 1.00.
#   D. The recall for benign: 71 / 71 = 1.00.
benign_score = ...
# End of answer
