import numpy as np
import pandas as pd
import pytest


def truth(rng, rows):
    """Unsorted values that are certain to be spread out."""
    return rng.permutation(np.linspace(-10, 30, rows)) + rng.normal(size=rows)


@pytest.mark.parametrize("rows", [1, 2, 9, 40])
def test_mse_floats(mean_squared_error, rng, rows):
    """Vectors of any length, with negative values"""
    y_true = truth(rng, rows)
    mean_squared_error.matches_reference(y_true, y_true + rng.uniform(3, 6, rows) * np.resize([1, -2], rows))


@pytest.mark.parametrize("kind", ["integers", "float predictions", "perfect"])
def test_mse_integers(mean_squared_error, rng, kind):
    """Integer values, and predictions that are exactly right"""
    y_true = rng.integers(-20, 90, 7)
    misses = {"integers": [3, -1, 0, 5, -2, 2, 1], "float predictions": rng.normal(1, 3, 7), "perfect": 0}
    mean_squared_error.matches_reference(y_true, y_true + misses[kind])


@pytest.mark.parametrize("rows", [2, 8, 30])
def test_r_squared_useful_models(r_squared, rng, rows):
    """Models that beat the mean, but are shifted and stretched"""
    y_true = truth(rng, rows)
    r_squared.matches_reference(y_true, 0.7 * y_true + rng.normal(6, 1.5, rows))


@pytest.mark.parametrize(("slope", "shift"), [(-0.5, 3), (1.2, 25), (0, 19)])
def test_r_squared_poor_models(r_squared, rng, slope, shift):
    """Models that do worse than the mean, one of them constant"""
    y_true = truth(rng, 12)
    r_squared.matches_reference(y_true, slope * y_true + shift)


@pytest.mark.parametrize("kind", ["integers", "float predictions", "perfect", "mean", "small"])
def test_r_squared_special_values(r_squared, rng, kind):
    """Integer values, small values, a perfect model and the mean itself"""
    y_true = truth(rng, 9).round().astype(int)
    y_true[0] += 4 - y_true.sum() % 9  # the mean is not a whole number
    near = y_true + rng.integers(1, 9, 9)
    pairs = {
        "integers": (y_true, near),
        "float predictions": (y_true, near * 0.83),
        "perfect": (y_true, y_true),
        "mean": (y_true, np.full(9, y_true.mean())),
        "small": (y_true / 200, near / 200),
    }
    r_squared.matches_reference(*pairs[kind])


def correlated(rng, rows, columns):
    """A well-conditioned matrix whose columns rise together."""
    while True:
        X = rng.normal(size=(rows, columns)) + rng.normal(size=(rows, 1))
        if np.linalg.svd(X - X.mean(axis=0), compute_uv=False).min() > 0.8:
            return 3 * X + rng.uniform(2, 6, columns)


def target(rng, X):
    slopes = rng.uniform(1, 3, X.shape[1]) * np.resize([-1, 1], X.shape[1])
    return X @ slopes + rng.uniform(20, 40) + rng.normal(0, 2, len(X))


@pytest.mark.parametrize(("rows", "columns"), [(12, 1), (15, 2), (30, 5)])
def test_fit_noisy(fit_least_squares, rng, rows, columns):
    """Noisy data with one to five columns"""
    X = correlated(rng, rows, columns)
    fit_least_squares.matches_reference(X, target(rng, X))


@pytest.mark.parametrize(("columns", "y_type"), [(1, int), (3, int), (2, float)])
def test_fit_integers(fit_least_squares, rng, columns, y_type):
    """Integer arrays, whose coefficients are not whole"""
    X = (2 * correlated(rng, 14, columns)).round().astype(int)
    fit_least_squares.matches_reference(X, -target(rng, X).astype(y_type))


@pytest.mark.parametrize("kind", ["scales", "fewest rows", "repeated rows"])
def test_fit_awkward(fit_least_squares, rng, kind):
    """Columns on different scales, repeated rows, and just enough rows"""
    X = correlated(rng, 3 if kind == "fewest rows" else 20, 2)
    if kind == "scales":
        X = X * [0.5, 20] + [0, 100]
    if kind == "repeated rows":
        X = np.vstack([X, X[:4], X[:4]])
    y = target(rng, X)
    if kind == "repeated rows":
        y[-4:] = y[:4]
    fit_least_squares.matches_reference(X, y)


def tables(rng, predictors, gaps):
    """A complete table, and six further patients with the columns reversed and `gaps` unmeasured."""
    X = correlated(rng, 26, len(predictors)) * 2 + 30
    table = pd.DataFrame(X, columns=predictors).round(1).astype({predictors[0]: int})
    pressure = 75 + (X - X.mean(axis=0)) @ rng.uniform(0.2, 0.9, len(predictors)) + rng.normal(0, 4, 26)
    table.insert(1, "blood_pressure", pressure.round())
    patients = table.iloc[20:, ::-1].reset_index(drop=True)
    patients.loc[gaps, "blood_pressure"] = np.nan
    return table.iloc[:20], patients


@pytest.mark.parametrize(
    ("predictors", "gaps"),
    [
        (["age"], [1, 4]),
        (["insulin", "age", "bmi"], [5]),
        (["age", "glucose", "waist", "bmi", "pulse"], list(range(6))),
    ],
)
def test_fill_any_predictors(fill_blood_pressure, rng, predictors, gaps):
    """One to five predictors in another order, with one gap or nothing but gaps"""
    fill_blood_pressure.matches_reference(*tables(rng, predictors, gaps))


@pytest.mark.parametrize("labels", [[4, 2, 5, 0, 3, 1], [17, 90, 31, 8, 55, 12], list("fcadbe")])
def test_fill_keeps_rows(fill_blood_pressure, rng, labels):
    """Row labels and measured values are kept"""
    known, patients = tables(rng, ["glucose", "bmi", "age"], [0, 2, 3])
    patients.index = labels
    fill_blood_pressure.matches_reference(known, patients)


def test_fill_returns_table(fill_blood_pressure, rng):
    """The result is a DataFrame with the patients' own row labels"""
    known, patients = tables(rng, ["age", "bmi"], [1, 2])
    patients.index = [9, 7, 30, 11, 2, 5]
    answer = fill_blood_pressure(known, patients)
    assert isinstance(answer, pd.DataFrame), "Return a DataFrame."
    assert list(answer.index) == list(patients.index), "Keep the row index of `patients`."
    fill_blood_pressure.expect(answer, fill_blood_pressure.reference(known, patients))


@pytest.mark.parametrize(("rows", "columns"), [(12, 1), (9, 4), (30, 3)])
def test_held_out_similar_rows(held_out_r_squared, rng, rows, columns):
    """Scores one fit on its training rows and on new rows"""
    X = correlated(rng, rows, columns)
    X = np.vstack([X, correlated(rng, 10, columns)])
    y = target(rng, X) + rng.normal(0, 3, len(X))
    held_out_r_squared.matches_reference(X[:rows], y[:rows], X[rows:], y[rows:])


def test_held_out_different_rows(held_out_r_squared, rng):
    """The test R² is negative when the test rows follow another rule"""
    X_train, X_test = correlated(rng, 15, 2), correlated(rng, 15, 2)
    held_out_r_squared.matches_reference(X_train, target(rng, X_train), X_test, 100 + target(rng, -X_test))
