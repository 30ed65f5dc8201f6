"""Linear regression

Fit a line or a plane by least squares, measure how well it fits, and use it to
fill a column. Vectors and matrices are NumPy arrays of floats or integers, and
are never empty.
"""

import numpy as np
import pandas as pd

from grader import choice, task

IMPORTS = ["import numpy as np", "import pandas as pd"]


@task(
    points=1,
    scratch=True,
    hints=["A residual is the true value minus the prediction.", "Square each residual first, then average."],
)
def mean_squared_error(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    """Return the mean of the squared residuals.

    `y_true` and `y_pred` are 1-D arrays of the same length, at least 1.

    Example: true values [3, 5] and predictions [4, 2] give (1 + 9) / 2 = 5.
    """
    return float(np.mean((y_true - y_pred) ** 2))


@mean_squared_error.mistake(
    "This is half the mean squared error. Some books divide by 2 to get a simpler gradient, but the "
    "MSE does not."
)
def halved(y_true, y_pred):
    return mean_squared_error(y_true, y_pred) / 2


@mean_squared_error.mistake(
    "This is the sum of the squared residuals, which grows with the number of rows. "
    "The task asks for their mean."
)
def summed(y_true, y_pred):
    return np.sum((y_true - y_pred) ** 2)


@mean_squared_error.mistake("This is the square root of the mean squared error (RMSE). Do not take the root.")
def rooted(y_true, y_pred):
    return np.sqrt(mean_squared_error(y_true, y_pred))


@mean_squared_error.mistake(
    "This is the mean absolute error. Square the residuals, so that a large error counts more."
)
def absolute_error(y_true, y_pred):
    return np.mean(np.abs(y_true - y_pred))


@mean_squared_error.mistake(
    "You add the residuals before you square them, so positive and negative errors cancel. Square "
    "each one first."
)
def squared_last(y_true, y_pred):
    return np.mean(y_true - y_pred) ** 2


@squared_last.variant
def sum_squared_last(y_true, y_pred):
    return np.sum(y_true - y_pred) ** 2 / len(y_true)


@mean_squared_error.mistake("You divide by n - 1, as for a sample variance. Divide by n, the number of rows.")
def degrees_of_freedom(y_true, y_pred):
    return summed(y_true, y_pred) / (len(y_true) - 1)


@task(
    points=2,
    scratch=True,
    uses=["mean_squared_error"],
    hints=[
        "Compare two sums of squared errors: one for the model, and one for always predicting the mean.",
        "The mean in SStot is that of the true values.",
    ],
)
def r_squared(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    """Return R², the coefficient of determination: 1 - SSres / SStot.

    SSres is the sum of the squared residuals. SStot is the sum of the squared
    differences between `y_true` and its mean. Both arguments are 1-D arrays of
    the same length, and `y_true` is not constant. The result may be negative.

    Example: true values [1, 2, 3] and predictions [1, 2, 4] give 0.5.
    """
    return float(1 - mean_squared_error(y_true, y_pred) / np.var(y_true))


@r_squared.mistake("The true values and the predictions are swapped. SStot uses only the true values.")
def swapped(y_true, y_pred):
    return r_squared(y_pred, y_true)


@r_squared.mistake(
    "You divide the spread of the predictions by the spread of the true values. That equals R² only "
    "for a least-squares fit on its own training rows. Start from the residuals."
)
def explained_share(y_true, y_pred):
    return np.mean((y_pred - y_true.mean()) ** 2) / np.var(y_true)


@explained_share.variant
def variance_ratio(y_true, y_pred):
    return np.var(y_pred) / np.var(y_true)


@r_squared.mistake(
    "This is the squared correlation. It stays high even if every prediction is 10 too high, but R² "
    "must count such errors."
)
def squared_correlation(y_true, y_pred):
    return np.corrcoef(y_true, y_pred)[0, 1] ** 2


@r_squared.mistake(
    "Your result is never negative. But R² is below 0 for a model that is worse than always "
    "predicting the mean."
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
    "You subtract the mean of the residuals. That hides the error when all predictions are too high "
    "or too low. Square the residuals as they are."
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

    `X` is a 2-D array with one row for each value of `y`. `coefficients` has
    one number for each column of `X`. The fit gives the smallest possible sum
    of squared residuals for the predictions `X @ coefficients + intercept`.

    `X` has full rank, even with a column of ones added. `np.linalg` is allowed.

    Example: X = [[1], [2], [3], [4]] and y = [3, 4, 8, 9] give ([2.2], 0.5).
    """
    centre = X.mean(axis=0)
    coefficients = np.linalg.pinv(X - centre) @ y
    return coefficients, float(y.mean() - centre @ coefficients)


@fit_least_squares.mistake(
    "Your slopes belong to a model without an intercept. Fit the intercept together with the slopes."
)
def no_intercept(X, y):
    return np.linalg.pinv(X) @ y, 0.0


@no_intercept.variant
def intercept_added_later(X, y):
    coefficients = np.linalg.pinv(X) @ y
    return coefficients, np.mean(y - X @ coefficients)


@fit_least_squares.mistake(
    "You fit each column separately. Correlated columns then count the same effect twice. Solve for "
    "all the coefficients together."
)
def one_column_at_a_time(X, y):
    centred = X - X.mean(axis=0)
    coefficients = centred.T @ y / np.sum(centred**2, axis=0)
    return coefficients, y.mean() - X.mean(axis=0) @ coefficients


@fit_least_squares.mistake(
    "You take the intercept from the wrong end of the solution. It has the same position as your "
    "column of ones."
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
        "Make one list of feature names, and use it to select from both tables.",
        "Work on a copy, and write only to the rows whose blood pressure is missing.",
    ],
)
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
    predictors = known.columns.drop("blood_pressure")
    return _filled(patients, _predictions(known, known[predictors], patients[predictors]))


def _predictions(known, train, rows):
    coefficients, intercept = fit_least_squares(train.to_numpy(), known["blood_pressure"].to_numpy())
    return rows.to_numpy() @ coefficients + intercept


def _filled(patients, predicted):
    measured = patients["blood_pressure"]
    return patients.assign(blood_pressure=np.where(measured.isna(), predicted, measured))


@fill_blood_pressure.mistake(
    "You match the columns by position, but the two tables have them in a different order. Select "
    "them from both tables with one list of names."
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
    "Every gap gets the same average. The regression should predict each patient's value from that "
    "patient's features."
)
def filled_with_mean(known, patients):
    return _filled(patients, known["blood_pressure"].mean())


@filled_with_mean.variant
def filled_with_own_mean(known, patients):
    return _filled(patients, patients["blood_pressure"].mean())


@fill_blood_pressure.mistake("You also fit on the measured rows of `patients`. Fit only on `known`.")
def tables_pooled(known, patients):
    return fill_blood_pressure(pd.concat([known, patients.dropna()]), patients)


@fill_blood_pressure.mistake("You return only the rows with a gap. Return every row of `patients`.")
def gap_rows_only(known, patients):
    return fill_blood_pressure(known, patients)[patients["blood_pressure"].isna()]


@fill_blood_pressure.mistake(
    "Your model has no intercept, so it must predict 0 when all features are 0. Fit an intercept too."
)
def through_origin(known, patients):
    predictors = known.columns.drop("blood_pressure")
    coefficients, _ = no_intercept(known[predictors].to_numpy(), known["blood_pressure"].to_numpy())
    return _filled(patients, patients[predictors].to_numpy() @ coefficients)


@fill_blood_pressure.mistake(
    "Your predictions have the row labels 0, 1, 2, ..., but this table has other labels. pandas "
    "matches a Series by label, not by position."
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
    "The values are right, but the rows have new numbers. Keep the index of `patients`, which "
    "identifies each patient."
)
def index_reset(known, patients):
    return fill_blood_pressure(known, patients).reset_index(drop=True)


@task(
    points=2,
    uses=["fit_least_squares", "r_squared"],
    hints=[
        "Call your `fit_least_squares` once, on the training rows.",
        "The predictions for any table are `X @ coefficients + intercept`. Give them to your `r_squared`.",
    ],
)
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
    weights, intercept = fit_least_squares(X_train, y_train)
    return r_squared(y_train, X_train @ weights + intercept), r_squared(y_test, X_test @ weights + intercept)


@held_out_r_squared.mistake(
    "The test rows were used to fit a model, so they are not held out. Fit once, on the training rows only."
)
def fitted_on_test_rows(X_train, y_train, X_test, y_test):
    return tuple(held_out_r_squared(X, y, X, y)[0] for X, y in [(X_train, y_train), (X_test, y_test)])


@fitted_on_test_rows.variant
def fitted_on_all_rows(X_train, y_train, X_test, y_test):
    everything = np.vstack([X_train, X_test]), np.append(y_train, y_test)
    return tuple(held_out_r_squared(*everything, *rows)[1] for rows in [(X_train, y_train), (X_test, y_test)])


def _scored(score, X_train, y_train, X_test, y_test):
    weights, intercept = fit_least_squares(X_train, y_train)
    return tuple(score(y, X @ weights, intercept) for X, y in [(X_train, y_train), (X_test, y_test)])


@held_out_r_squared.mistake("Your predictions do not include the intercept. Add it to `X @ coefficients`.")
def intercept_forgotten(X_train, y_train, X_test, y_test):
    return _scored(lambda y, product, _: r_squared(y, product), X_train, y_train, X_test, y_test)


@held_out_r_squared.mistake("The arguments of `r_squared` are swapped. The true values come first.")
def arguments_swapped(X_train, y_train, X_test, y_test):
    return _scored(lambda y, product, b: r_squared(product + b, y), X_train, y_train, X_test, y_test)


# A model predicts the alcohol of a wine from 12 measurements. Fitted on 20
# wines, it has R² = 0.96 on those wines and R² = -0.13 on other wines. What
# does this show?
choice(
    "reading_two_scores",
    {
        "The code has a bug, because a square cannot be negative.": (
            "R² is only a name. It is 1 - SSres / SStot, which is negative when the model is worse than "
            "predicting the mean."
        ),
        "In the other wines, alcohol falls when the measurements rise.": (
            "R² is not a correlation, and its sign gives no direction. A negative R² means larger errors "
            "than predicting the mean."
        ),
        "The model is good, because it explains 96% of the variance.": (
            "It does so only for the wines that it was fitted on. On new wines it is worse than "
            "predicting their mean."
        ),
        "The model has fitted the noise in its 20 training wines.": True,
    },
    hints=["The model has 13 numbers to choose, and only 20 wines to fit. What does an R² of 0 mean?"],
)


# In a table of 181 patients, four rows have a measurement of 0 and one has a
# BMI of 331. Without these five rows, R² rises from 0.29 to 0.59. Why is it
# right to remove them?
choice(
    "impossible_rows",
    {
        "Any change that raises R² gives a better model.": (
            "You can usually raise R² by removing the rows that fit worst. That hides the model's errors, "
            "and does not improve it."
        ),
        "These values cannot be true measurements of a patient.": True,
        "A row outside the IQR fences should always be removed.": (
            "An unusual value can be real, and then the model should see it. These rows go because no "
            "living patient has such values."
        ),
    },
    hints=["Would you also remove a real patient whom the model predicts badly?"],
)


# In the wine model, color_intensity has the coefficient 0.16 and proline has
# 0.0012. Color intensity is between 1 and 13, and proline is between 278 and
# 1680. What can you conclude?
choice(
    "reading_a_coefficient",
    {
        "Color intensity is about 130 times as important as proline.": (
            "The size of a coefficient depends on the unit. Proline varies by hundreds of units, so it "
            "changes the prediction about as much as color intensity does."
        ),
        "Making a wine darker would raise its alcohol.": (
            "The model shows which values occur together in these wines. It does not show that one causes "
            "the other."
        ),
        "If only proline is 100 higher, the prediction is 0.12 higher.": True,
        "Proline can be left out, because its coefficient is almost 0.": (
            "The coefficient is small because proline's numbers are large. Over its whole range, it "
            "changes the prediction by more than 1."
        ),
    },
    hints=[
        "A coefficient is the change in the prediction for one unit of its feature. How large is one "
        "unit of each?"
    ],
)
