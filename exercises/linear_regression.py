"""Linear regression

Fit a straight line or a plane by least squares, measure how well it fits, and use it to fill a column.
Vectors and matrices arrive as non-empty NumPy arrays, of floats or of integers.
"""

import numpy as np
import pandas as pd


def mean_squared_error(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    """Return the mean of the squared residuals.

    `y_true` and `y_pred` are 1-D arrays of the same length, at least 1.

    Example: true values [3, 5] and predictions [4, 2] give (1 + 9) / 2 = 5.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def r_squared(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    """Return the coefficient of determination, 1 - SSres / SStot.

    SSres is the sum of the squared residuals. SStot is the sum of the squared differences between
    `y_true` and its mean. Both arguments are 1-D arrays of the same length, and `y_true` is not constant.
    The predictions may come from any model, so the result may be negative.

    Example: true values [1, 2, 3] and predictions [1, 2, 4] give 1 - 1 / 2 = 0.5.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def fit_least_squares(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
    """Return `(coefficients, intercept)` of the least-squares fit.

    `X` is 2-D, with one row for each value of the 1-D array `y` and one or more columns. `coefficients` is
    1-D, with one number for each column, so that `X @ coefficients + intercept` has the smallest possible
    sum of squared residuals. `X` has full rank, even with a column of ones added. `np.linalg` is allowed.

    Example: X = [[1], [2], [3], [4]] and y = [3, 4, 8, 9] give ([2.2], 0.5).

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def fill_blood_pressure(known: pd.DataFrame, patients: pd.DataFrame) -> pd.DataFrame:
    """Return a new table: `patients` with its missing blood pressures predicted from `known`.

    Both tables have a float column "blood_pressure" and the same one or more numeric predictor columns,
    but the columns may come in another order. `known` has no gaps. In `patients`, some or all of the blood
    pressures are NaN, and nothing else is.

    Fit least squares with an intercept on the rows of `known` alone, from all the other columns, and put its
    predictions, unrounded, in the gaps. Keep the measured blood pressures, the other columns and the row
    index of `patients`. Any library is allowed.

    Example: if `known` follows blood_pressure = 60 + 0.5 * age, a gap at age 40 becomes 80.
    """
    raise NotImplementedError
