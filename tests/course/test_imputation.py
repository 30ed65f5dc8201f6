import numpy as np
import pandas as pd
import pytest
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer, SimpleImputer
from sklearn.linear_model import LinearRegression

from grader import load_dataset
from solutions import imputation

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def guesses(filled):
    return np.asarray(filled)[[5, 0, 1], [0, 1, 2]]


@pytest.mark.parametrize(
    ("ours", "theirs"), [("mean", "mean"), ("median", "median"), ("mode", "most_frequent")]
)
def test_univariate_agrees_with_simple_imputer(ours, theirs):
    X = load_dataset("synthetic_patients").to_numpy()
    filled = np.column_stack([imputation.impute_univariate(column, ours) for column in X.T])
    assert filled == pytest.approx(SimpleImputer(strategy=theirs).fit_transform(X))


@pytest.mark.parametrize("n_iter", [0, 1, 4])
def test_mice_agrees_with_iterative_imputer(n_iter):
    X = load_dataset("synthetic_patients").to_numpy()
    imputer = IterativeImputer(LinearRegression(), max_iter=n_iter, tol=0, imputation_order="roman")
    assert imputation.mice(X, n_iter) == pytest.approx(imputer.fit_transform(X))


@pytest.mark.parametrize(
    ("n_iter", "expected"),
    [
        (0, [29, 7, 134]),
        (1, [36.253165, 1.853863, 72.774810]),
        (2, [34.873230, 0.917247, 80.738578]),
        (10, [35, 1, 80]),
    ],
)
def test_mice_worked_example(n_iter, expected):
    X = load_dataset("example_mice").to_numpy()
    assert guesses(imputation.mice(X, n_iter)) == pytest.approx(expected, abs=1e-5)


def test_classic_mistakes_on_the_worked_example():
    X = load_dataset("example_mice").to_numpy()
    assert guesses(imputation.mice_stale(X, 1)) == pytest.approx([36.2532, -2.3593, 35], abs=1e-4)
    assert guesses(imputation.mice_trained_on_guesses(X, 1)) == pytest.approx(
        [31.5695, 4.4324, 92.9968], abs=1e-4
    )


def test_stopping_on_the_worked_example():
    X = load_dataset("example_mice").to_numpy()
    changes = np.abs(np.diff([imputation.mice(X, n) for n in range(4)], axis=0)).max(axis=(1, 2))
    assert changes == pytest.approx([61.2, 7.96, 0.75], rel=0.01)
    filled, rounds = imputation.mice_until_stable(X, 1, 20)
    assert rounds == 3
    assert filled == pytest.approx(imputation.mice(X, 3))
    assert imputation.mice_until_stable(X, 1, 2)[1] == 2


def test_other_worked_examples():
    scores = np.array([85, np.nan, 90, 75, np.nan])
    assert imputation.impute_univariate(scores, "mean")[1] == pytest.approx(83.3333, abs=1e-4)
    assert guesses(imputation.impute_table(load_dataset("example_mice"), 1))[0] == pytest.approx(
        33.5211, abs=1e-3
    )
    assert imputation.pool_imputations(np.array([[2, 4, 3], [2, 4, 9]])) == pytest.approx(
        (4, 2.3094), abs=1e-4
    )


def test_pooling_equal_copies_gives_the_usual_standard_error():
    column = pd.Series([3.0, 8, 1, 9, 4])
    assert imputation.pool_imputations(np.tile(column, (3, 1))) == pytest.approx(
        (column.mean(), column.sem())
    )


def test_random_imputation_keeps_the_spread_that_the_mean_loses():
    insulin = load_dataset("synthetic_patients")["insulin"].to_numpy()
    spreads = [imputation.impute_random_sample(insulin, seed).std() for seed in range(20)]
    assert np.mean(spreads) == pytest.approx(np.nanstd(insulin), rel=0.02)
    assert imputation.impute_univariate(insulin, "mean").std() < 0.95 * np.nanstd(insulin)


def test_only_a_new_pool_for_each_copy_gives_intervals_that_cover_95_percent():
    rng, covered = np.random.default_rng(0), []
    for seed in range(1000):
        values = np.append(rng.normal(size=50), [np.nan] * 50)
        same_pool = np.where(np.isnan(values), rng.choice(values[:50], (20, 100)), values)
        copies = same_pool, imputation.draw_imputations(values, 20, seed)
        covered.append([abs(mean) < 1.96 * error for mean, error in map(imputation.pool_imputations, copies)])
    assert np.mean(covered, axis=0) == pytest.approx([0.90, 0.945], abs=0.02)


def test_the_errors_that_the_question_quotes():
    X = load_dataset("breast_cancer")[["mean radius", "mean perimeter", "mean area", "mean texture"]]
    errors = []
    for column in (0, 3):
        hidden = np.zeros(X.shape, dtype=bool)
        hidden[::5, column] = True
        errors += [imputation.imputation_error(X.to_numpy(), hidden, n_iter) for n_iter in (0, 3)]
    assert errors == pytest.approx([2.59, 0.16, 3.46, 3.25], abs=0.005)
