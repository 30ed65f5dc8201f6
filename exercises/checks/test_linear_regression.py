import numpy as np
import pandas as pd
import pytest

from grader import lines, load_dataset

HOURS = np.array([[1.0], [2.0], [3.0], [4.0]])
SCORES = np.array([3.0, 4.0, 8.0, 9.0])
FITTED = np.array([2.7, 4.9, 7.1, 9.3])


def test_mse_worked_example(mean_squared_error):
    """The worked example: four scores and their fitted line"""
    mean_squared_error.matches_reference(SCORES, FITTED)


@pytest.mark.parametrize(
    ("y_true", "y_pred"),
    [([3, 5], [4, 2]), ([10, -2, 7], [6, 1, 2]), ([1.5, 2.0, 8.0, 4.0, 0.5], [2.0, 5.0, 7.0, 6.5, 0.0])],
)
def test_mse_both_directions(mean_squared_error, y_true, y_pred):
    """Predictions that are too high and too low"""
    mean_squared_error.matches_reference(np.array(y_true), np.array(y_pred))


def test_r_squared_worked_example(r_squared):
    """The worked example: four scores and their fitted line"""
    r_squared.matches_reference(SCORES, FITTED)


@pytest.mark.parametrize(
    ("y_true", "y_pred"),
    [([1, 2, 3], [1, 2, 4]), ([12.0, 15.0, 9.0, 20.0, 14.0], [11.0, 12.5, 10.0, 16.0, 14.0])],
)
def test_r_squared_other_models(r_squared, y_true, y_pred):
    """Predictions that do not come from a least-squares fit"""
    r_squared.matches_reference(np.array(y_true), np.array(y_pred))


@pytest.mark.parametrize("y_pred", [[9.0, 9.0, 5.0, 4.0], [8.0, 10.0, 13.0, 12.0]])
def test_r_squared_negative(r_squared, y_pred):
    """A model that does worse than guessing the mean"""
    r_squared.matches_reference(SCORES, np.array(y_pred))


def test_fit_worked_example(fit_least_squares):
    """The worked example: a line through four points"""
    fit_least_squares.matches_reference(HOURS, SCORES)


@pytest.mark.parametrize(
    ("X", "y"),
    [
        ([[1, 2], [2, 1], [3, 5], [4, 4], [6, 7]], [7, 10, 9, 14, 16]),
        ([[0.5, 3, 1], [1, 1, 4], [2, 4, 2], [3.5, 2, 6], [4, 6, 3], [5, 5, 8]], [2, -1, 6.5, 1, 11, 4]),
    ],
)
def test_fit_several_columns(fit_least_squares, X, y):
    """Several correlated columns"""
    fit_least_squares.matches_reference(np.array(X), np.array(y))


@pytest.mark.picture
def test_fit_picture(fit_least_squares):
    coefficients, intercept = fit_least_squares(HOURS, SCORES)
    yours = HOURS @ np.ravel(coefficients) + intercept
    curves = {"data": SCORES, "your line": yours, "least squares": FITTED}
    fit_least_squares.show(lines("The worked example", HOURS[:, 0], curves, x_label="hours", y_label="score"))


def test_fill_small_table(fill_blood_pressure):
    """Two predictors that come in another order, and one measured value to keep"""
    known = pd.DataFrame(
        {"age": [20, 30, 40, 60], "bmi": [22.0, 30.0, 24.0, 28.0], "blood_pressure": [62.0, 75.0, 74.0, 88.0]}
    )
    patients = pd.DataFrame(
        {"blood_pressure": [np.nan, 95.0, np.nan], "bmi": [25.0, 31.0, 20.0], "age": [50, 44, 26]}
    )
    fill_blood_pressure.matches_reference(known, patients)


@pytest.mark.parametrize("gaps", [slice(None), slice(None, None, 2)], ids=["all missing", "half missing"])
def test_fill_patient_records(fill_blood_pressure, gaps):
    """Patient records whose row labels do not start at 0"""
    table = load_dataset("synthetic_patients")[["glucose", "blood_pressure", "bmi", "age"]].dropna()
    table = table[(table > 0).all(axis=1) & (table["bmi"] < 100)].astype({"blood_pressure": float})
    patients = table.iloc[40:46][["age", "bmi", "glucose", "blood_pressure"]].copy()
    patients.loc[patients.index[gaps], "blood_pressure"] = np.nan
    fill_blood_pressure.matches_reference(table.iloc[:40], patients)


def test_held_out_small(held_out_r_squared):
    """A line through two points, tested on two other points"""
    held_out_r_squared.matches_reference(*map(np.array, ([[0], [1]], [0, 2], [[2], [3]], [4, 8])))


@pytest.mark.parametrize("step", [2, 9])
def test_held_out_wines(held_out_r_squared, step):
    """Predicts the alcohol of wines, from many training rows and from few"""
    wine = load_dataset("wine")
    X, y = wine.drop(columns=["alcohol", "target"]).to_numpy(), wine["alcohol"].to_numpy()
    train = np.arange(len(y)) % step == 0
    held_out_r_squared.matches_reference(X[train], y[train], X[~train], y[~train])
