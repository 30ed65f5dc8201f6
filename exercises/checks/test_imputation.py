import imputation_helpers as helpers
import numpy as np
import pandas as pd
import pytest

from grader import lines, load_dataset

NAN = np.nan
# The first column is complete, and the second has more gaps than the third.
MEASUREMENTS = np.array(
    [
        [1, 12, 30],
        [2, NAN, 41],
        [3, 11, NAN],
        [4, 19, 38],
        [5, NAN, NAN],
        [6, 17, 55],
        [7, 26, 49],
        [8, NAN, 70],
        [9, 24, 61],
        [10, 33, 80],
    ]
)


def worked_example():
    return load_dataset("example_mice").to_numpy()


def test_mean(impute_univariate):
    """Fills the lesson's scores with their mean, 83.3333"""
    impute_univariate.matches_reference(np.array([85, NAN, 90, 75, NAN]), "mean")


@pytest.mark.parametrize("values", [[7, NAN, 40, 1, 2], [9.5, 1, NAN, 3.5]])
def test_median(impute_univariate, values):
    """Finds the median of four values and of three"""
    impute_univariate.matches_reference(np.array(values), "median")


@pytest.mark.parametrize("values", [[5, 2, NAN, 5, 2, 1], [NAN, 2.5, NAN, 1, 2.5, NAN]])
def test_mode(impute_univariate, values):
    """Takes the most frequent observed value, and the smallest of a tie"""
    impute_univariate.matches_reference(np.array(values), "mode")


def visitors():
    columns = {"city": ["Oslo", None, "Lima"], "age": [NAN, 31, 45], "visits": [2, NAN, NAN]}
    return pd.DataFrame(columns, index=[30, 10, 20])


@pytest.mark.parametrize("fills", [{"city": "unknown"}, {"city": "unknown", "visits": 0}])
def test_constant(impute_constant, fills):
    """Fills the named columns and no others"""
    impute_constant.matches_reference(visitors(), fills)


def test_constant_labels(impute_constant):
    """Returns a DataFrame with the same labels"""
    helpers.check_labels(impute_constant, visitors(), {"age": -1})


def test_random_draws(impute_random_sample):
    """Each gap gets its own draw from the observed values, with replacement"""
    helpers.check_own_draws(impute_random_sample, np.array([*range(0, 300, 10), *[NAN] * 30]), 1)


def test_random_shares(impute_random_sample):
    """Common values are drawn more often"""
    helpers.check_shares(impute_random_sample, np.array([1, *[5] * 8, 9, *[NAN] * 600]), 2)


def test_random_seeds(impute_random_sample):
    """The seed decides the draws"""
    helpers.check_seeds(impute_random_sample, np.array([*range(20), *[NAN] * 15]), 0)


def test_step_worked_example(mice_step):
    """Round 1 of the lesson's table gives 36.2532, 1.8539 and 72.7748"""
    missing = np.isnan(worked_example())
    mice_step.matches_reference(np.where(missing, [29, 7, 134], worked_example()), missing)


@pytest.mark.parametrize("dtype", [float, int])
def test_step_several_gaps(mice_step, dtype):
    """Handles several gaps in a row, and integers"""
    missing = np.isnan(MEASUREMENTS[:, 1:])
    mice_step.matches_reference(np.where(missing, 25, MEASUREMENTS[:, 1:]).astype(dtype), missing)


@pytest.mark.weight(0.25)
def test_step_complete_column(mice_step):
    """Handles a column without gaps"""
    missing = np.isnan(MEASUREMENTS)
    mice_step.matches_reference(np.where(missing, 25, MEASUREMENTS), missing)


@pytest.mark.parametrize("n_iter", [0, 1, 2])
def test_mice_worked_example(mice, n_iter):
    """Follows the lesson's table from the means through two rounds"""
    mice.matches_reference(worked_example(), n_iter)


def test_mice_limit(mice):
    """The lesson's gaps approach 35, 1 and 80"""
    # The columns become collinear as the guesses settle, and right solvers then differ a little.
    mice.within(rel=0, abs=0.05).matches_reference(worked_example(), 3)


@pytest.mark.weight(0.25)
@pytest.mark.parametrize("n_iter", [0, 3])
def test_mice_several_gaps(mice, n_iter):
    """Handles a complete column and several gaps in a row"""
    mice.matches_reference(MEASUREMENTS, n_iter)


@pytest.mark.picture
def test_mice_by_round(mice):
    """The guesses by round"""
    table, rounds = load_dataset("example_mice"), range(6)
    X = table.to_numpy()
    yours = np.array([np.asarray(mice(X, n), dtype=float) for n in rounds])
    expected = np.array([mice.reference(X, n) for n in rounds])
    for column, row in np.argwhere(np.isnan(X).T):
        name = table.columns[column]
        series = {"yours": yours[:, row, column], "expected": expected[:, row, column]}
        mice.show(lines(f"The missing {name}, by round", rounds, series, x_label="round", y_label=name))


@pytest.mark.parametrize("tol", [100, 10, 1])
def test_stable_worked_example(mice_until_stable, tol):
    """Stops after the first round whose largest change is below the tolerance"""
    mice_until_stable.matches_reference(worked_example(), tol, 20)


@pytest.mark.parametrize(("sign", "tol", "max_iter"), [(1, 0.05, 20), (-1, 0.05, 20), (1, 0.001, 2)])
def test_stable_limits(mice_until_stable, sign, tol, max_iter):
    """Counts changes in both directions, and stops at max_iter"""
    mice_until_stable.matches_reference(sign * MEASUREMENTS, tol, max_iter)


def test_table_worked_example(impute_table):
    """One round on the lesson's table gives the age 33.5211"""
    impute_table.within(rel=1e-3, abs=1e-3).matches_reference(load_dataset("example_mice"), 1)


def test_table_labels(impute_table):
    """Returns a DataFrame with the same labels"""
    table = pd.DataFrame(MEASUREMENTS, index=range(110, 100, -1), columns=["week", "height", "weight"])
    helpers.check_labels(impute_table, table, 1)


def test_pool_worked_example(pool_imputations):
    """Pools the lesson's two imputations into 4 with an error of 2.3094"""
    pool_imputations.matches_reference(np.array([[2, 4, 3], [2, 4, 9]]))


@pytest.mark.parametrize(
    "completed", [[[85, 75, 90, 75, 90], [85, 90, 90, 75, 90], [85, 75, 90, 75, 75]], [[1.5, 4, 8]] * 4]
)
def test_pool_both_variances(pool_imputations, completed):
    """Adds the variance within the imputations to that between them"""
    pool_imputations.matches_reference(np.array(completed))


def test_binary_small(mice_binary_step):
    """Replaces a wrong guess by the predicted class"""
    filled = np.array([[1.0, 0], [2, 0], [8, 1], [9, 1], [7, 0]])
    mice_binary_step.matches_reference(filled, np.arange(10).reshape(5, 2) == 9, 1)


def test_binary_far_values(mice_binary_step):
    """Learns from the observed rows only, keeps them, and is not misled by very large values"""
    cigarettes = [0, 0, 1, 2, 6, 7, 8, 9, 10, 11, 12, 13, 14, 60, 80, *[0] * 6, 15]
    cough = [0, 0, 0, 0, 1, 1, 1, 0, 1, 1, 1, 1, 1, 1, 1, *[1] * 6, 0]
    missing = np.zeros((22, 2), dtype=bool)
    missing[15:, 0] = True
    mice_binary_step.matches_reference(np.column_stack([cough, cigarettes]).astype(float), missing, 0)


def test_copies_seeds(draw_imputations):
    """Returns m copies with observed values in the gaps, as the seed decides"""
    helpers.check_copy_seeds(draw_imputations, np.array([*range(20), *[NAN] * 15]), 3, 0)


def test_copies_differ(draw_imputations):
    """The copies differ as much as new pools make them differ"""
    helpers.check_copies_differ(draw_imputations, np.array([*range(10), *[NAN] * 40]), 1)


@pytest.mark.parametrize("n_iter", [0, 1])
def test_error_small(imputation_error, n_iter):
    """One hidden cell in a table that follows a line"""
    X = np.array([[1.0, 2], [2, 4], [3, 6], [4, 8]])
    imputation_error.matches_reference(X, X == 8, n_iter)


@pytest.mark.parametrize("n_iter", [0, 2])
def test_error_tumours(imputation_error, n_iter):
    """Hides every fifth radius of 60 tumours"""
    X = load_dataset("breast_cancer")[["mean radius", "mean perimeter", "mean texture"]].to_numpy()[:60]
    imputation_error.matches_reference(X, np.arange(X.size).reshape(X.shape) % 15 == 0, n_iter)
