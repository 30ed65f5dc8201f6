import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.linear_model import LinearRegression

from grader import load_dataset
from solutions import linear_regression as topic


def test_worked_example():
    hours, scores = np.array([[1], [2], [3], [4]]), np.array([3, 4, 8, 9])
    coefficients, intercept = topic.fit_least_squares(hours, scores)
    fitted = hours @ coefficients + intercept
    assert (*coefficients, intercept) == pytest.approx((2.2, 0.5))
    assert topic.mean_squared_error(scores, fitted) == pytest.approx(0.45)
    assert topic.r_squared(scores, fitted) == pytest.approx(0.9308, abs=1e-4)


@pytest.mark.parametrize("columns", range(1, 6))
def test_fit_and_metrics_agree_with_scikit_learn(columns):
    rng = np.random.default_rng(columns)
    X, y, guesses = rng.integers(-50, 200, (25, columns)), rng.normal(9, 4, 25), rng.normal(7, 3, 25)
    model = LinearRegression().fit(X, y)
    coefficients, intercept = topic.fit_least_squares(X, y)
    assert (*coefficients, intercept) == pytest.approx((*model.coef_, model.intercept_))
    assert topic.r_squared(y, guesses) == pytest.approx(metrics.r2_score(y, guesses))
    assert topic.mean_squared_error(y, guesses) == pytest.approx(metrics.mean_squared_error(y, guesses))


def test_filling_matches_columns_by_name_and_keeps_the_rest():
    known = pd.DataFrame({"age": [20, 30, 40, 60], "bmi": [22, 30, 24, 28]})
    known["blood_pressure"] = 40 + 0.5 * known["age"] + known["bmi"]
    patients = pd.DataFrame({"bmi": [25, 31], "blood_pressure": [np.nan, 70], "age": [50, 44]}, index=[8, 3])
    filled = topic.fill_blood_pressure(known, patients)
    pd.testing.assert_frame_equal(filled, patients.assign(blood_pressure=[90.0, 70.0]))
    assert patients["blood_pressure"].isna().sum() == 1


def test_five_impossible_rows_halve_r_squared():
    table = load_dataset("synthetic_patients")[["glucose", "bmi", "age", "blood_pressure"]][:200].dropna()
    clean = table[(table != 0).all(axis=1) & (table["bmi"] < 100)]
    tables = [(rows[:, :3], rows[:, 3]) for rows in (table.to_numpy(), clean.to_numpy())]
    assert (len(table), len(clean)) == (181, 176)
    assert [round(topic.held_out_r_squared(*rows, *rows)[0], 2) for rows in tables] == [0.29, 0.59]


def test_twenty_wines_are_overfitted():
    wine = load_dataset("wine").sample(frac=1, random_state=0)
    X, y = wine.drop(columns=["alcohol", "target"]).to_numpy(), wine["alcohol"].to_numpy()
    scores = topic.held_out_r_squared(X[:20], y[:20], X[120:], y[120:])
    assert scores == pytest.approx((0.96, -0.13), abs=0.005)
