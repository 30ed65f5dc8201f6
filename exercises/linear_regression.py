"""Linear regression

Fit a line or a plane by least squares, measure how well it fits, and use it to
fill a column. Vectors and matrices are NumPy arrays of floats or integers, and
are never empty.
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
    """Return R², the coefficient of determination: 1 - SSres / SStot.

    SSres is the sum of the squared residuals. SStot is the sum of the squared
    differences between `y_true` and its mean. Both arguments are 1-D arrays of
    the same length, and `y_true` is not constant. The result may be negative.

    Example: true values [1, 2, 3] and predictions [1, 2, 4] give 0.5.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def fit_least_squares(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
    """Return `(coefficients, intercept)` of the least-squares fit.

    `X` is a 2-D array with one row for each value of `y`. `coefficients` has
    one number for each column of `X`. The fit gives the smallest possible sum
    of squared residuals for the predictions `X @ coefficients + intercept`.

    `X` has full rank, even with a column of ones added. `np.linalg` is allowed.

    Example: X = [[1], [2], [3], [4]] and y = [3, 4, 8, 9] give ([2.2], 0.5).

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def fill_blood_pressure(
    known: pd.DataFrame,
    patients: pd.DataFrame,
) -> pd.DataFrame:
    """Return a copy of `patients` with its missing blood pressures predicted.

    Both tables have the float column "blood_pressure" and the same numeric
    feature columns, but maybe in a different order. The only NaNs are blood
    pressures in `patients`.

    Fit least squares with an intercept on the rows of `known`, with all the
    feature columns. Put the predictions in the gaps, without rounding. Keep all
    other values and the row index. Any library is allowed.

    Example: if `known` follows blood_pressure = 60 + 0.5 * age, a gap at age 40
    becomes 80.
    """
    raise NotImplementedError


def held_out_r_squared(
    X_train: np.ndarray,
    y_train: np.ndarray,
    X_test: np.ndarray,
    y_test: np.ndarray,
) -> tuple[float, float]:
    """Fit on the training rows, and return (training R², test R²).

    Fit least squares with an intercept, as in `fit_least_squares`. Score this
    one model on both sets of rows, as in `r_squared`.

    Example: X_train = [[0], [1]] and y_train = [0, 2] give the line y = 2x.
    With X_test = [[2], [3]] and y_test = [4, 8], the result is (1, 0.5).
    """
    raise NotImplementedError


# A model predicts the alcohol of a wine from 12 measurements. Fitted on 20
# wines, it has R² = 0.96 on those wines and R² = -0.13 on other wines. What
# does this show?

# Answer to reading_two_scores
# Give the letter of the right option in quotes, in the form "X".
#   A. The code has a bug, because a square cannot be negative.
#   B. In the other wines, alcohol falls when the measurements rise.
#   C. The model is good, because it explains 96% of the variance.
#   D. The model has fitted the noise in its 20 training wines.
reading_two_scores = ...
# End of answer

# In a table of 181 patients, four rows have a measurement of 0 and one has a
# BMI of 331. Without these five rows, R² rises from 0.29 to 0.59. Why is it
# right to remove them?

# Answer to impossible_rows
# Give the letter of the right option in quotes, in the form "X".
#   A. Any change that raises R² gives a better model.
#   B. These values cannot be true measurements of a patient.
#   C. A row outside the IQR fences should always be removed.
impossible_rows = ...
# End of answer

# In the wine model, color_intensity has the coefficient 0.16 and proline has
# 0.0012. Color intensity is between 1 and 13, and proline is between 278 and
# 1680. What can you conclude?

# Answer to reading_a_coefficient
# Give the letter of the right option in quotes, in the form "X".
#   A. Color intensity is about 130 times as important as proline.
#   B. Making a wine darker would raise its alcohol.
#   C. If only proline is 100 higher, the prediction is 0.12 higher.
#   D. Proline can be left out, because its coefficient is almost 0.
reading_a_coefficient = ...
# End of answer
