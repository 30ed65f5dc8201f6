"""Linear regression

Fit a straight line or a plane by least squares, measure how well it fits, and use it to fill a column.
Vectors and matrices arrive as non-empty NumPy arrays, of floats or of integers.
"""

import numpy as np
import pandas as pd

from grader import task

IMPORTS = ["import numpy as np", "import pandas as pd"]


@task(
    points=1,
    scratch=True,
    hints=["A residual is a true value less its prediction.", "Square each residual first, then average."],
)
def mean_squared_error(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    """Return the mean of the squared residuals.

    `y_true` and `y_pred` are 1-D arrays of the same length, at least 1.

    Example: true values [3, 5] and predictions [4, 2] give (1 + 9) / 2 = 5.
    """
    return float(np.mean((y_true - y_pred) ** 2))


@mean_squared_error.mistake(
    "This is half the mean squared error. Some books halve the cost to tidy its gradient; "
    "the metric has no such factor."
)
def halved(y_true, y_pred):
    return mean_squared_error(y_true, y_pred) / 2


@mean_squared_error.mistake(
    "This is the sum of the squared residuals, which grows with the number of rows. "
    "The task asks for their mean."
)
def summed(y_true, y_pred):
    return np.sum((y_true - y_pred) ** 2)


@mean_squared_error.mistake("This is the root of the mean squared error (RMSE). Leave it in squared units.")
def rooted(y_true, y_pred):
    return np.sqrt(mean_squared_error(y_true, y_pred))


@mean_squared_error.mistake("This is the mean absolute error. Squaring makes a large miss count for more.")
def absolute_error(y_true, y_pred):
    return np.mean(np.abs(y_true - y_pred))


@mean_squared_error.mistake(
    "The residuals are added up before they are squared, so misses in opposite directions cancel. "
    "Square each one first."
)
def squared_last(y_true, y_pred):
    return np.mean(y_true - y_pred) ** 2


@squared_last.variant
def sum_squared_last(y_true, y_pred):
    return np.sum(y_true - y_pred) ** 2 / len(y_true)


@mean_squared_error.mistake(
    "The sum is divided by less than the number of rows, as in an estimate of variance. This is a plain mean."
)
def degrees_of_freedom(y_true, y_pred):
    return summed(y_true, y_pred) / (len(y_true) - 1)


@task(
    points=2,
    scratch=True,
    uses=["mean_squared_error"],
    hints=[
        "Compare two sums of squares: the model's misses, and the misses of always guessing the mean.",
        "The mean in SStot is that of the true values.",
    ],
)
def r_squared(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    """Return the coefficient of determination, 1 - SSres / SStot.

    SSres is the sum of the squared residuals. SStot is the sum of the squared differences between
    `y_true` and its mean. Both arguments are 1-D arrays of the same length, and `y_true` is not constant.
    The predictions may come from any model, so the result may be negative.

    Example: true values [1, 2, 3] and predictions [1, 2, 4] give 1 - 1 / 2 = 0.5.
    """
    return float(1 - mean_squared_error(y_true, y_pred) / np.var(y_true))


@r_squared.mistake(
    "Truth and predictions have changed places. SStot measures the spread of the true values, "
    "whatever the model says."
)
def swapped(y_true, y_pred):
    return r_squared(y_pred, y_true)


@r_squared.mistake(
    "This is the spread of the predictions as a share of the spread of the truth. It equals R² only for a "
    "least-squares fit on its own training rows. Start from the residuals."
)
def explained_share(y_true, y_pred):
    return np.mean((y_pred - y_true.mean()) ** 2) / np.var(y_true)


@explained_share.variant
def variance_ratio(y_true, y_pred):
    return np.var(y_pred) / np.var(y_true)


@r_squared.mistake(
    "This is the squared correlation. It stays high when every prediction is shifted or stretched, "
    "whereas R² counts those misses."
)
def squared_correlation(y_true, y_pred):
    return np.corrcoef(y_true, y_pred)[0, 1] ** 2


@r_squared.mistake(
    "Your result is never negative. In spite of its name, R² is below 0 for a model that does worse "
    "than always guessing the mean."
)
def never_negative(y_true, y_pred):
    return max(0.0, r_squared(y_true, y_pred))


@never_negative.variant
def absolute_score(y_true, y_pred):
    return abs(r_squared(y_true, y_pred))


@r_squared.mistake(
    "SStot is measured from the wrong centre. The baseline guesses the mean of the true values."
)
def wrong_centre(y_true, y_pred):
    return 1 - mean_squared_error(y_true, y_pred) / np.mean((y_true - y_pred.mean()) ** 2)


@wrong_centre.variant
def no_centre(y_true, y_pred):
    return 1 - mean_squared_error(y_true, y_pred) / np.mean(y_true**2)


@r_squared.mistake(
    "The two sums of squares are divided by different counts. Use two sums, or two means over the same n."
)
def mixed_counts(y_true, y_pred):
    return 1 - mean_squared_error(y_true, y_pred) / np.var(y_true, ddof=1)


@mixed_counts.variant
def mean_over_sum(y_true, y_pred):
    return 1 - mean_squared_error(y_true, y_pred) / (np.var(y_true) * len(y_true))


@r_squared.mistake(
    "The residuals are measured from their own mean, which forgives predictions that are all too high "
    "or too low. SSres squares the residuals as they are."
)
def centred_residuals(y_true, y_pred):
    return 1 - np.var(y_true - y_pred) / np.var(y_true)


@task(
    points=3,
    scratch=True,
    hints=[
        "The intercept is the coefficient of an extra column that holds only ones.",
        "Solve for all the coefficients together: np.linalg has solvers for this.",
    ],
)
def fit_least_squares(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
    """Return `(coefficients, intercept)` of the least-squares fit.

    `X` is 2-D, with one row for each value of the 1-D array `y` and one or more columns. `coefficients` is
    1-D, with one number for each column, so that `X @ coefficients + intercept` has the smallest possible
    sum of squared residuals. `X` has full rank, even with a column of ones added. `np.linalg` is allowed.

    Example: X = [[1], [2], [3], [4]] and y = [3, 4, 8, 9] give ([2.2], 0.5).
    """
    centre = X.mean(axis=0)
    coefficients = np.linalg.pinv(X - centre) @ y
    return coefficients, float(y.mean() - centre @ coefficients)


@fit_least_squares.mistake(
    "The slopes are those of a fit forced through the origin. "
    "The intercept has to be fitted together with them."
)
def no_intercept(X, y):
    return np.linalg.pinv(X) @ y, 0.0


@no_intercept.variant
def intercept_added_later(X, y):
    coefficients = np.linalg.pinv(X) @ y
    return coefficients, np.mean(y - X @ coefficients)


@fit_least_squares.mistake(
    "Each column is fitted on its own. Columns that rise together then get credit for the same effect twice: "
    "solve for all the coefficients at once."
)
def one_column_at_a_time(X, y):
    centred = X - X.mean(axis=0)
    coefficients = centred.T @ y / np.sum(centred**2, axis=0)
    return coefficients, y.mean() - X.mean(axis=0) @ coefficients


@fit_least_squares.mistake(
    "The intercept is read from the wrong end of the solution. It sits where your column of ones sits."
)
def wrong_end(X, y):
    coefficients, intercept = fit_least_squares(X, y)
    return np.append(intercept, coefficients[:-1]), coefficients[-1]


@wrong_end.variant
def other_wrong_end(X, y):
    coefficients, intercept = fit_least_squares(X, y)
    return np.append(coefficients[1:], intercept), coefficients[0]


@fit_least_squares.mistake(
    "The slopes are right, but the intercept is the mean of y. That is the prediction at the mean of X; "
    "the intercept is the prediction where X is 0."
)
def mean_as_intercept(X, y):
    return fit_least_squares(X, y)[0], y.mean()


@fit_least_squares.mistake("The numbers are right, but the pair is reversed: the coefficients come first.")
def intercept_first(X, y):
    return fit_least_squares(X, y)[::-1]


@fit_least_squares.mistake(
    "The intercept is still among the coefficients. They should hold one number for each column of `X`."
)
def intercept_among_coefficients(X, y):
    coefficients, intercept = fit_least_squares(X, y)
    return np.append(intercept, coefficients), intercept


@intercept_among_coefficients.variant
def intercept_after_coefficients(X, y):
    coefficients, intercept = fit_least_squares(X, y)
    return np.append(coefficients, intercept), intercept


@task(
    points=3,
    uses=["fit_least_squares"],
    unchanged=True,
    hints=[
        "Make one list of predictor names, and use it to select from both tables.",
        "Work on a copy, and write only to the rows whose blood pressure is missing.",
    ],
)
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
    predictors = known.columns.drop("blood_pressure")
    return _filled(patients, _predictions(known, known[predictors], patients[predictors]))


def _predictions(known, train, rows):
    coefficients, intercept = fit_least_squares(train.to_numpy(), known["blood_pressure"].to_numpy())
    return rows.to_numpy() @ coefficients + intercept


def _filled(patients, predicted):
    measured = patients["blood_pressure"]
    return patients.assign(blood_pressure=np.where(measured.isna(), predicted, measured))


@fill_blood_pressure.mistake(
    "The predictors are matched by position, so a coefficient meets the wrong column when the tables differ "
    "in order. Select them by name, in one order, from both."
)
def matched_by_position(known, patients):
    train, rows = (table.drop(columns="blood_pressure") for table in (known, patients))
    return _filled(patients, _predictions(known, train, rows))


@fill_blood_pressure.mistake(
    "Measured blood pressures are replaced too. "
    "A measurement is better than a prediction: fill only the gaps."
)
def measurements_overwritten(known, patients):
    return fill_blood_pressure(known, patients.assign(blood_pressure=np.nan))


@fill_blood_pressure.mistake(
    "Every gap gets the same average. The regression gives each patient a value from their own predictors."
)
def filled_with_mean(known, patients):
    return _filled(patients, known["blood_pressure"].mean())


@filled_with_mean.variant
def filled_with_own_mean(known, patients):
    return _filled(patients, patients["blood_pressure"].mean())


@fill_blood_pressure.mistake("The measured rows of `patients` take part in the fit. Fit on `known` alone.")
def tables_pooled(known, patients):
    return fill_blood_pressure(pd.concat([known, patients.dropna()]), patients)


@fill_blood_pressure.mistake("Only the rows with a gap come back. Return every row of `patients`.")
def gap_rows_only(known, patients):
    return fill_blood_pressure(known, patients)[patients["blood_pressure"].isna()]


@fill_blood_pressure.mistake("The model has no intercept, so it is forced through the origin.")
def through_origin(known, patients):
    predictors = known.columns.drop("blood_pressure")
    coefficients, _ = no_intercept(known[predictors].to_numpy(), known["blood_pressure"].to_numpy())
    return _filled(patients, patients[predictors].to_numpy() @ coefficients)


@fill_blood_pressure.mistake(
    "The predictions are lined up with the row labels 0, 1, 2, ..., but this table has other labels. "
    "pandas aligns a Series by label, not by position."
)
def misaligned_index(known, patients):
    predicted = pd.Series(measurements_overwritten(known, patients)["blood_pressure"].to_numpy())
    return patients.assign(blood_pressure=patients["blood_pressure"].fillna(predicted))


@fill_blood_pressure.mistake(
    "The gaps are still there. Either the predictions are NaN, or they went to a temporary copy of a column "
    "or of some rows: assign to the table itself, in one step."
)
def gaps_left(known, patients):
    return patients.copy()


@fill_blood_pressure.mistake(
    "The values are right, but the rows are renumbered. Keep the index of `patients`: it says who is who."
)
def index_reset(known, patients):
    return fill_blood_pressure(known, patients).reset_index(drop=True)
