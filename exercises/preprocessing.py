"""Preprocessing

In a 2-D array, rows are records and columns are features. Arrays hold floats or integers, and no NaN.
"""

import numpy as np
import pandas as pd


def clean_records(table: pd.DataFrame, today: str) -> pd.DataFrame:
    """Return a new DataFrame of people's records, repaired and without duplicate rows.

    `table` has the columns id, occupation (text), salary (a number or NaN), birthday and age. Birthdays
    and `today` are text such as "2024-06-15"; no birthday is missing, after `today` or on 29 February.

    1. An occupation that is missing, empty or only spaces becomes "unknown". No other starts or ends
       with a space.
    2. A negative salary becomes NaN. A salary of 0 is valid.
    3. The birthday is trusted: age becomes the number of years completed on `today`. A year is completed
       on the birthday itself.
    4. After these repairs, drop each row that equals an earlier row in every column (NaN equals NaN).

    Nothing else changes: birthdays stay text, and the rows that remain keep their order and their index
    labels, which are distinct.

    Example: on "2024-06-15", the row (7, " ", -10, "1990-06-16", 43) becomes
    (7, "unknown", NaN, "1990-06-16", 33).
    """
    raise NotImplementedError


def iqr_outliers(values: np.ndarray, k: float) -> np.ndarray:
    """Return a Boolean mask that is True for the outliers by the IQR rule.

    `values` is a 1-D array of floats or integers, in any order, and k is 0 or more. Q1 and Q3 are the
    quartiles by linear interpolation (NumPy's default), and IQR = Q3 - Q1. An outlier lies strictly
    outside [Q1 - k * IQR, Q3 + k * IQR]: a value on a fence is not one. The mask has one entry for each
    value, in the order of `values`.

    Example: [4, 30, 2, 6, 5] with k = 1 has the fences 2 and 8, and gives
    [False, True, False, False, False].

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def moving_average(values: np.ndarray, window: int) -> np.ndarray:
    """Return a new array that smooths a series by a centred moving average.

    `values` is a 1-D array of floats or integers. `window` is odd and at least 1, and may exceed the
    length. Entry i of the result is the mean of the values at positions i - window // 2 to
    i + window // 2, both included. Positions beyond either end are left out, so fewer values are averaged
    there. The result holds floats, and is as long as `values`.

    Example: [2, 4, 9, 2, 5] with window 3 gives [3, 5, 5, 5.3333, 3.5].

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def integrate_sources(clinic: pd.DataFrame, lab: pd.DataFrame) -> pd.DataFrame:
    """Return a new DataFrame that combines a clinic's and a lab's records of patients.

    `clinic` has the columns patient_id, age and weight_kg. `lab` has id, weight_lb and glucose.
    patient_id and id are the same integer key, which occurs at most once in each table. Rows come in any
    order and with any index, and other cells may be NaN.

    The result has the columns patient_id, age, weight_kg and glucose, and one row for each patient in
    either table, sorted by patient_id and indexed 0, 1, 2, ... weight_kg is the clinic's weight if it has
    one, and otherwise the lab's, converted (1 lb = 0.45359237 kg). What neither table knows is NaN.

    Example: the clinic's (3, 50, NaN) and the lab's (3, 200, 95) become (3, 50, 90.7185, 95).
    """
    raise NotImplementedError


def min_max_scale(X: np.ndarray) -> np.ndarray:
    """Return a new array with each column mapped to [0, 1].

    `X` is a 2-D array of floats or integers. Each value x becomes (x - min) / (max - min), with the
    minimum and maximum of its own column. A constant column becomes 0. The result holds floats.

    Example: [[1, 7], [2, 7], [5, 7]] gives [[0, 0], [0.25, 0], [1, 0]].

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def standardize(train: np.ndarray, test: np.ndarray) -> np.ndarray:
    """Return a new array: `test` scaled by the column means and standard deviations of `train`.

    Both are 2-D arrays of floats or integers, with the same columns. Each value x of `test` becomes
    (x - mean) / deviation, with the mean and the population standard deviation (divisor n) of that column
    of `train`. A column that is constant in `train` is only centred: x - mean. The result holds floats.

    Example: train [[1, 7], [5, 7]] and test [[4, 10]] give [[0.5, 3]].

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def one_hot(values: list[str], categories: list[str]) -> np.ndarray:
    """Return a matrix of 0s and 1s with a row for each value and a column for each category.

    Both are non-empty lists of strings, and the categories are distinct. Cell (i, j) is 1 if values[i]
    equals categories[j] exactly, and otherwise 0. So the columns follow the order of `categories`, a
    category that never occurs has a column of 0s, and a value that is no category has a row of 0s.

    Example: ["tea", "milk", "soda"] with the categories ["tea", "coffee", "milk"] gives
    [[1, 0, 0], [0, 0, 1], [0, 0, 0]].

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def pca(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Return `(scores, shares)` of the first k principal components.

    `X` is a 2-D array of floats or integers, with more rows than columns and at least two columns; k is
    from 1 to the number of columns. Centre each column, but do not scale it. The components are the unit
    eigenvectors of the covariance matrix, by falling eigenvalue; no two eigenvalues are equal.

    `scores` has the shape (len(X), k): column j holds the centred rows projected on component j, with
    either sign. `shares` has k entries: each component's eigenvalue over the sum of all eigenvalues.

    Example: [[7, 5], [3, 5], [5, 6], [5, 4]] with k = 1 gives ([[2], [-2], [0], [0]], [0.8]).

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def sample_rows(X: np.ndarray, n: int, replace: bool, seed: int) -> np.ndarray:
    """Return a new 2-D array of n rows of X, drawn at random.

    `X` is a 2-D array, and n is at least 1. Rows are drawn whole, each as likely as any other, and may
    come in any order. If `replace` is False, no row is drawn twice, and n is at most len(X). If it is
    True, each draw is from all the rows, and n may exceed len(X). Any generator will do, provided that
    the same `seed` (0 or more) gives the same result, and another seed gives other draws. Equal rows of X
    count separately.

    Example: 2 rows of [[1, 2], [3, 4], [5, 6]] may be [[5, 6], [1, 2]]; with replacement also
    [[3, 4], [3, 4]].
    """
    raise NotImplementedError
