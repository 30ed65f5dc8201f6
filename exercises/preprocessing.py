"""Preprocessing

In a 2-D array, rows are records and columns are features. Arrays hold floats or
integers, and no NaN.
"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd


def clean_records(table: pd.DataFrame, today: str) -> pd.DataFrame:
    """Return a repaired copy of a table of people.

    The columns are id, occupation, salary, birthday and age. Dates are text
    such as "2024-06-15". Make these changes, and no others:

    1. An occupation that is missing, empty or only spaces becomes "unknown".
    2. A negative salary becomes NaN.
    3. age becomes the age in whole years on `today`, found from the birthday.
    4. Last, drop each row that repeats an earlier row in every column.

    Example: on "2024-06-15", the row (7, " ", -10, "1990-06-16", 43) becomes
    (7, "unknown", NaN, "1990-06-16", 33).
    """
    raise NotImplementedError


def iqr_outliers(values: np.ndarray, k: float) -> np.ndarray:
    """Return a Boolean mask that is True for the outliers by the IQR rule.

    `values` is a 1-D array of floats or integers, and k is 0 or more. Q1 and Q3
    are the quartiles, as `np.quantile` computes them, and IQR = Q3 - Q1. The
    fences are Q1 - k * IQR and Q3 + k * IQR. An outlier is outside the fences;
    a value exactly on a fence is not one. The mask is in the order of `values`.

    Example: [4, 30, 2, 6, 5] with k = 1 has the fences 2 and 8, and gives
    [False, True, False, False, False].

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def moving_average(values: np.ndarray, window: int) -> np.ndarray:
    """Return a new array that smooths a series by a centred moving average.

    `values` is a 1-D array of floats or integers. `window` is 1, 3, 5, ..., and
    may be larger than the length. Entry i of the result is the mean of the
    values from position i - window // 2 to i + window // 2, both included. Near
    the ends, use only the positions that exist. The result holds floats.

    Example: [2, 4, 9, 2, 5] with window 3 gives [3, 5, 5, 5.3333, 3.5].

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def integrate_sources(clinic: pd.DataFrame, lab: pd.DataFrame) -> pd.DataFrame:
    """Return a new DataFrame that combines a clinic's and a lab's records.

    `clinic` has the columns patient_id, age and weight_kg. `lab` has id,
    weight_lb and glucose. patient_id and id are the same key, and no key
    repeats in a table. Other cells may be NaN.

    The result has the columns patient_id, age, weight_kg and glucose. It has
    one row for each patient in either table, sorted by patient_id and indexed
    0, 1, 2, ... Use the clinic's weight if there is one. Otherwise convert the
    lab's (1 lb = 0.45359237 kg). A value that neither table has is NaN.

    Example: the clinic's (3, 50, NaN) and the lab's (3, 200, 95) become
    (3, 50, 90.7185, 95).
    """
    raise NotImplementedError


def min_max_scale(X: np.ndarray) -> np.ndarray:
    """Return a new array with each column normalized to the range [0, 1].

    `X` is a 2-D array of floats or integers. Each value x becomes (x - min) /
    (max - min), with the minimum and maximum of its own column. A constant
    column becomes 0. The result holds floats.

    Example: [[1, 7], [2, 7], [5, 7]] gives [[0, 0], [0.25, 0], [1, 0]].

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def standardize(train: np.ndarray, test: np.ndarray) -> np.ndarray:
    """Return a new array: `test` scaled by the statistics of `train`.

    Both are 2-D arrays of floats or integers, with the same columns. Each value
    x of `test` becomes (x - mean) / deviation. Take the mean and the population
    standard deviation (divide by n) from that column of `train`. If the column
    is constant in `train`, only subtract the mean. The result holds floats.

    Example: train [[1, 7], [5, 7]] and test [[4, 10]] give [[0.5, 3]].

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def one_hot(values: list[str], categories: list[str]) -> np.ndarray:
    """Return a 0/1 matrix: a row for each value, a column for each category.

    Both arguments are non-empty lists of strings, and no category repeats. Cell
    (i, j) is 1 if values[i] equals categories[j], and otherwise 0. So a value
    that is not in `categories` gets a row of 0s.

    Example: ["tea", "milk", "soda"] with the categories
    ["tea", "coffee", "milk"] gives [[1, 0, 0], [0, 0, 1], [0, 0, 0]].

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def pca(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Return `(scores, shares)` of the first k principal components.

    `X` is a 2-D array of floats or integers, with two or more columns and more
    rows than columns. Centre each column, but do not scale it. The components
    are the unit eigenvectors of the covariance matrix, with the largest
    eigenvalue first. No two eigenvalues are equal.

    `scores` has the shape (len(X), k). Column j holds the centred rows
    projected on component j, with either sign. `shares` has k entries: each
    component's eigenvalue divided by the sum of all eigenvalues.

    Example: [[7, 5], [3, 5], [5, 6], [5, 4]] with k = 1 gives the scores
    [[2], [-2], [0], [0]] and the shares [0.8].

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def sample_rows(X: np.ndarray, n: int, replace: bool, seed: int) -> np.ndarray:
    """Return a new 2-D array of n rows of X, drawn at random.

    Every row has the same chance, also if it equals another row. If `replace`
    is False, no row is drawn twice, and n is from 1 to len(X). If it is True,
    each draw is from all the rows, and n may be larger.

    The same `seed` (0 or more) gives the same result, and a different seed
    gives different draws. Any library is allowed.

    Example: 2 rows of [[1, 2], [3, 4], [5, 6]] may be [[5, 6], [1, 2]]. With
    replacement, they may also be [[3, 4], [3, 4]].
    """
    raise NotImplementedError


def plot_pca_scores(X: np.ndarray, labels: np.ndarray) -> None:
    """Draw the rows of X on their first two principal components.

    Standardize the columns of `X`, and then find the scores with `pca`. Draw
    one scatter plot, with the first component on the x-axis and the second on
    the y-axis. `labels` has the class of each row, as an integer: give each
    class its own colour. Label both axes.
    """
    raise NotImplementedError


# The wine table has 13 measurements. Without scaling, the first principal
# component holds 99.8% of the variance. After standardizing, it holds 36%. Why?

# Answer to why_one_component
# Give the letter of the right option in quotes, in the form "X".
#   A. The 13 measurements are almost perfectly correlated.
#   B. One column has much larger numbers than the others.
#   C. Standardizing removes most of the information in the table.
#   D. One measurement is enough to predict the kind of grape.
why_one_component = ...
# End of answer

# In the plot of the first two components, the three kinds of grape form three
# groups with little overlap. The two components hold 55% of the variance. What
# can you conclude?

# Answer to what_scores_show
# Give the letter of the right option in quotes, in the form "X".
#   A. PCA used the classes to find the axes that separate them best.
#   B. A classifier on these two components would be right for 55% of the wines.
#   C. The two axes are the two most useful of the 13 measurements.
#   D. Wines from different grapes differ in their chemical measurements.
what_scores_show = ...
# End of answer

# The IQR rule marks 25 of the 569 tumours as outliers, because their area is
# very large. All 25 are malignant. You want to train a model that finds cancer.
# What should you do with them?

# Answer to outlying_tumours
# Give the letter of the right option in quotes, in the form "X".
#   A. Check that the values are real, and then keep them in the table.
#   B. Remove them, because values outside the fences are errors.
#   C. Replace their areas by the mean area, so that no row is lost.
#   D. Normalize the column to [0, 1], which removes the outliers.
outlying_tumours = ...
# End of answer
