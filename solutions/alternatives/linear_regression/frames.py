"""A model-written further solution, with pandas and library calls."""

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression


def mean_squared_error(y_true, y_pred):
    return np.float32(pd.Series(y_true).sub(y_pred).pow(2).mean())


def r_squared(y_true, y_pred):
    actual = pd.Series(y_true)
    return 1 - actual.sub(y_pred).pow(2).mean() / actual.var(ddof=0)


def fit_least_squares(X, y):
    features = pd.DataFrame(X)
    covariances = features.apply(pd.Series(y).cov)
    coefficients = pd.Series(np.linalg.solve(features.cov(), covariances))
    return [coefficients, y.mean() - features.mean() @ coefficients]


def fill_blood_pressure(known, patients):
    names = known.columns.difference(["blood_pressure"])
    model = LinearRegression().fit(known[names], known["blood_pressure"])
    pressures = patients["blood_pressure"]
    filled = patients.assign(blood_pressure=pressures.mask(pressures.isna(), model.predict(patients[names])))
    return filled[known.columns]


def held_out_r_squared(X_train, y_train, X_test, y_test):
    from sklearn.linear_model import LinearRegression

    model = LinearRegression().fit(X_train, y_train)
    return [model.score(X_train, y_train), model.score(X_test, y_test)]


reading_two_scores = "D"
impossible_rows = "B"
reading_a_coefficient = "C"
