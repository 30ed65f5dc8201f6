"""k-nearest neighbours

Tables have a row for each sample and a column for each feature. They are NumPy
arrays of floats or integers, and are never empty. Distances are Euclidean. Do
not scale the features. No two training rows are equally far from a new row.
"""

import numpy as np


def euclidean_distances(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """Return the distance from every row of `A` to every row of `B`.

    `A` and `B` are 2-D arrays of floats or integers, with the same columns. The
    result has shape (len(A), len(B)). Cell [i, j] is the Euclidean distance
    from `A[i]` to `B[j]`. Equal rows have distance 0.

    Example: A = [[0, 0]] and B = [[3, 4], [1, 1]] give [[5.0, 1.4142]].

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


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

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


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
    raise NotImplementedError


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
    raise NotImplementedError


# In a table of tumours, the area has a standard deviation of about 350, and the
# smoothness about 0.014. After you standardize the columns, k-nearest
# neighbours is more accurate. Why?

# Answer to why_scaling_helps
# Give the letter of the right option in quotes, in the form "X".
#   A. Scaling removes the outliers, which were voting for the wrong class.
#   B. Before, the area decided the neighbours almost alone.
#   C. Scaling gives each column the normal distribution that kNN needs.
#   D. Scaling gives more weight to the columns that predict best.
why_scaling_helps = ...
# End of answer

# Your `knn_predict` computes every distance. The training table becomes 10
# times longer, and k stays the same. What happens to the time that it needs for
# one new row?

# Answer to cost_of_knn
# Give the letter of the right option in quotes, in the form "X".
#   A. It stays the same, because only k neighbours vote.
#   B. It stays the same, because only training gets slower.
#   C. It becomes about 100 times longer.
#   D. It becomes about 10 times longer.
cost_of_knn = ...
# End of answer

# A student reports an accuracy of 1.00 for k = 1, measured on the training
# rows. No two rows are equal. What does this tell you about new rows?

# Answer to perfect_score
# Give the letter of the right option in quotes, in the form "X".
#   A. The classes are well separated, so new rows will be easy.
#   B. k = 1 is the best choice, because no other k can score more.
#   C. Nothing: each row is its own nearest neighbour.
#   D. The model overfits, so it is sure to do badly on new rows.
perfect_score = ...
# End of answer
