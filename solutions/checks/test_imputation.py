import imputation_helpers as helpers
import numpy as np
import pandas as pd
import pytest

NAN = np.nan


def with_gaps(rng, observed, gaps):
    """Scatter NaNs among the observed values, which keep their order."""
    return np.insert(np.asarray(observed, dtype=float), rng.integers(len(observed) + 1, size=gaps), NAN)


def correlated(rng, rows, columns):
    """A skewed, well-conditioned table whose columns differ in centre and spread."""
    shared = rng.gamma(2, 1, (rows, 1)) * rng.choice([-1, 1], columns)
    return (shared + rng.normal(size=(rows, columns))) * rng.uniform(3, 9, columns) + rng.uniform(
        -20, 60, columns
    )


def mask(rng, rows, gaps):
    """Mark `gaps[j]` cells of column j. One row has a gap in every such column; half the rows have none."""
    missing = np.zeros((rows, len(gaps)), dtype=bool)
    for column, count in enumerate(gaps):
        missing[[0, *rng.permutation(np.arange(1, rows // 2))][:count], column] = True
    return rng.permutation(missing)


def gappy(rng, rows, gaps):
    return np.where(mask(rng, rows, gaps), NAN, correlated(rng, rows, len(gaps)))


def slow_to_settle(rng):
    """Few rows show both columns, so each round moves the guesses only a little."""
    both = np.array([[-1, -0.8], [-0.4, -0.6], [0.5, 0.3], [1, 1.1]])
    alone = np.linspace(-6, 7, 14)
    gaps = np.full(len(alone), NAN)
    X = np.vstack([both, np.column_stack([alone, gaps]), np.column_stack([gaps, alone - 1])])
    return rng.permutation(X * rng.uniform(8, 12, 2) + rng.uniform(-5, 5, 2))


@pytest.mark.parametrize(("count", "gaps"), [(9, 3), (4, 7), (1, 2), (5, 0)])
def test_mean(impute_univariate, rng, count, gaps):
    """Fills with the mean, however many values are missing"""
    observed = [*rng.normal(-20, 8, count), 0] if count > 1 else rng.uniform(2, 9, 1)
    impute_univariate.matches_reference(with_gaps(rng, observed, gaps), "mean")


@pytest.mark.parametrize(
    "observed", [[30, 0, -4, 9, 2, 5], [8, -1, 40, 3, 0], [7, 1, 20, 1, 1, 4, 12, 9], [6, 1]]
)
def test_median(impute_univariate, rng, observed):
    """Fills with the median of unsorted and repeated values"""
    impute_univariate.matches_reference(with_gaps(rng, np.array(observed) * rng.uniform(1, 3), 3), "median")


@pytest.mark.parametrize(
    ("observed", "gaps"),
    [
        ([1, 9, 4, 9, 20, 9, 4], 2),
        ([-3, 5, -3, -8, 1], 4),
        ([0, 6, 0, -2, 7], 1),
        ([0.11, 0.12, 0.13, 0.13], 1),
    ],
)
def test_mode(impute_univariate, rng, observed, gaps):
    """Fills with the mode of fractions, zeros and negative values"""
    impute_univariate.matches_reference(with_gaps(rng, np.array(observed) * rng.uniform(1, 3), gaps), "mode")


@pytest.mark.parametrize(
    "observed", [[8, 3, 8, 1, 3, 16, 16], [2, -1, -7, -1, 2, -7, -9], [9, 4, 2, 16], [7, 7, 1, 1]]
)
def test_tied_modes(impute_univariate, rng, observed):
    """Takes the smallest of tied modes"""
    impute_univariate.matches_reference(with_gaps(rng, np.array(observed) + rng.integers(1, 30), 1), "mode")


def orders(rng):
    columns = {
        "size": with_gaps(rng, ([0, *rng.integers(1, 9, 4)]), 2),
        "colour": rng.permutation(np.array(["red", "blue", "red", "", "green", None, None])).tolist(),
        "price": with_gaps(rng, rng.uniform(1, 50, 4), 3),
        "count": rng.integers(5, size=7),
    }
    return pd.DataFrame(columns, index=rng.permutation(7) * 3 + 100)


@pytest.mark.parametrize(
    "fills",
    [{"price": 0}, {"colour": "none", "size": -1}, {"count": 9, "size": 2.5, "price": 0, "colour": "?"}],
)
def test_constant(impute_constant, rng, fills):
    """Fills each named column with its own constant, and changes nothing else"""
    impute_constant.matches_reference(orders(rng), fills)


@pytest.mark.parametrize("fills", [{"size": 1, "price": 3}, {}])
def test_constant_labels(impute_constant, rng, fills):
    """Keeps the index and the columns"""
    helpers.check_labels(impute_constant, orders(rng), fills)


def test_random_draws(impute_random_sample, rng):
    """Draws for each gap, with replacement, from any number of observed values"""
    helpers.check_own_draws(impute_random_sample, with_gaps(rng, rng.permutation(32) / 4 - 3, 32), 7)
    helpers.draws(impute_random_sample, np.array([NAN, -2.5, NAN]), 3)
    helpers.draws(impute_random_sample, rng.normal(size=4), 3)


@pytest.mark.parametrize("observed", [[0, *[2.5] * 9, -1, 6], [*[-4] * 10, 3, 0.5]])
def test_random_shares(impute_random_sample, rng, observed):
    """Every observed cell is equally likely"""
    helpers.check_shares(impute_random_sample, with_gaps(rng, observed, 700), int(rng.integers(1000)))


@pytest.mark.parametrize("seed", [0, 41])
def test_random_seeds(impute_random_sample, rng, seed):
    """The same seed repeats the draws, and another changes them"""
    helpers.check_seeds(impute_random_sample, with_gaps(rng, rng.permutation(25) / 2, 15), seed)


@pytest.mark.parametrize("gaps", [(4, 2), (5, 1, 3), (3, 6, 2, 4, 1)])
def test_step_any_width(mice_step, rng, gaps):
    """Updates the columns in turn, from whatever the guesses are"""
    mice_step.matches_reference(correlated(rng, 24, len(gaps)), mask(rng, 24, gaps))


@pytest.mark.parametrize("gaps", [(0, 4, 2), (3, 0, 1, 0), (0, 0, 3), (0, 0)])
@pytest.mark.weight(0.25)
def test_step_complete_columns(mice_step, rng, gaps):
    """Predicts from complete columns, and leaves them as they are"""
    mice_step.matches_reference(correlated(rng, 20, len(gaps)), mask(rng, 20, gaps))


@pytest.mark.parametrize("gaps", [(3, 2), (4, 2, 3)])
def test_step_integers(mice_step, rng, gaps):
    """Handles an array of integers"""
    mice_step.matches_reference(correlated(rng, 20, len(gaps)).astype(int), mask(rng, 20, gaps))


@pytest.mark.parametrize(("gaps", "n_iter"), [((3, 4), 0), ((2, 0, 5), 0), ((5, 2, 3), 1), ((4, 3), 1)])
def test_mice_start(mice, rng, gaps, n_iter):
    """Starts from the column means"""
    mice.matches_reference(gappy(rng, 20, gaps), n_iter)


@pytest.mark.parametrize(("gaps", "n_iter"), [((6, 5, 4), 2), ((5, 1, 6, 3), 3), ((7, 2, 5, 4, 3), 2)])
def test_mice_rounds(mice, rng, gaps, n_iter):
    """Starts each round from the result of the last"""
    X = gappy(rng, 24, gaps)
    # An observed zero is not a gap.
    X[np.flatnonzero(~np.isnan(X[:, 0]))[0], 0] = 0
    mice.matches_reference(X, n_iter)


@pytest.mark.weight(0.25)
@pytest.mark.parametrize("gaps", [(5, 0, 6, 3), (0, 0)])
def test_mice_complete_columns(mice, rng, gaps):
    """Handles columns without gaps"""
    mice.matches_reference(gappy(rng, 24, gaps), 3)


@pytest.mark.parametrize("n_iter", [4, 13, 30])
def test_mice_slow(mice, rng, n_iter):
    """Runs exactly the rounds asked for when the guesses change slowly"""
    mice.matches_reference(slow_to_settle(rng), n_iter)


@pytest.mark.parametrize(("gaps", "tol"), [((6, 5, 4), 0.1), ((5, 0, 6, 3), 0.01), ((3, 2), 1000)])
def test_stable_stops(mice_until_stable, rng, gaps, tol):
    """Stops at the first small round, and counts it"""
    mice_until_stable.matches_reference(gappy(rng, 24, gaps), tol, 25)


@pytest.mark.parametrize("sign", [1, -1])
def test_stable_largest_change(mice_until_stable, rng, sign):
    """Uses the largest change, up or down, when the guesses change slowly"""
    X = slow_to_settle(rng)
    # Without the low end, the large changes all have one sign.
    mice_until_stable.matches_reference(sign * X[np.nanmin(X, axis=1) > -20], 0.3, 60)


@pytest.mark.parametrize("max_iter", [1, 3, 12])
def test_stable_max_iter(mice_until_stable, rng, max_iter):
    """Stops after max_iter rounds"""
    mice_until_stable.matches_reference(slow_to_settle(rng), 0.001, max_iter)


def labelled(rng, X):
    names = ["weight", "age", "pulse"][: X.shape[1]]
    return pd.DataFrame(X, index=rng.permutation(len(X)) + 500, columns=names)


def test_table_values(impute_table, rng):
    """Runs the default imputer for the rounds asked for"""
    impute_table.matches_reference(labelled(rng, slow_to_settle(rng)), 3)


def test_table_labels(impute_table, rng):
    """Keeps the index and the columns, complete ones too"""
    table = labelled(rng, gappy(rng, 16, (5, 0, 3)))
    helpers.check_labels(impute_table, table.astype({"age": int}), 1)


def imputations(rng, m, n):
    completed = np.tile(rng.normal(-10, 6, n), (m, 1))
    completed[:, : n // 2] = rng.normal(-10, 6, (m, n // 2)) + 5 * rng.permutation(m)[:, None]
    return completed


@pytest.mark.parametrize(("m", "n"), [(2, 9), (5, 12), (7, 3), (4, 4), (3, 2)])
def test_pool_any_shape(pool_imputations, rng, m, n):
    """Pools any number of imputations of any length"""
    pool_imputations.matches_reference(imputations(rng, m, n))


@pytest.mark.parametrize("agree", [False, True])
def test_pool_integers(pool_imputations, rng, agree):
    """Handles integers, and imputations that agree"""
    completed = imputations(rng, 3, 8).astype(int)
    pool_imputations.matches_reference(completed[[0, 0, 0]] if agree else completed)


def yes_or_no(rng, columns, column, far):
    """Return (filled, missing). The gaps are far from the class boundary, and hold the wrong guess."""
    # Two observed rows near the boundary are exceptions, which a model would predict differently.
    observed = np.r_[np.linspace(-3, -1, 12), np.linspace(1, 3, 30), -1.5, 1.5, far]
    unknown = np.r_[np.linspace(-3, -2, 25), 3, 4]
    classes = np.r_[[0] * 12, [1] * 30, 1, 0, [1] * len(far), unknown < 0]
    features = rng.normal(0, 0.2, (len(classes), columns - 1))
    features[:, -1] = np.r_[observed, unknown] * rng.choice([-1, 1])
    missing = rng.random((len(classes), columns)) < 0.1
    missing[:, column] = np.arange(len(classes)) >= len(observed)
    order = rng.permutation(len(classes))
    return np.insert(features, column, classes, axis=1)[order], missing[order]


@pytest.mark.parametrize(("columns", "column"), [(2, 1), (4, 0), (3, 1)])
def test_binary_any_column(mice_binary_step, rng, columns, column):
    """Updates the missing cells of the given column, and no other cell"""
    mice_binary_step.matches_reference(*yes_or_no(rng, columns, column, []), column)


def test_binary_far_values(mice_binary_step, rng):
    """Is not misled by very large values"""
    mice_binary_step.matches_reference(*yes_or_no(rng, 3, 2, [70, 90]), 2)


@pytest.mark.parametrize(("m", "seed"), [(1, 0), (6, 23)])
def test_copies_seeds(draw_imputations, rng, m, seed):
    """Returns any number of copies, as the seed decides"""
    helpers.check_copy_seeds(draw_imputations, with_gaps(rng, rng.permutation(25) / 2 - 3, 15), m, seed)


@pytest.mark.weight(2)
def test_copies_differ(draw_imputations, rng):
    """Draws each copy from a new pool"""
    values = with_gaps(rng, rng.permutation([-3, -3, -3, 0, 1.5, 2, 4, 6.5]), 45)
    helpers.check_copies_differ(draw_imputations, values, int(rng.integers(1000)))


@pytest.mark.parametrize("gaps", [(0, 6), (4, 3, 5)])
def test_error_of_means(imputation_error, rng, gaps):
    """With 0 rounds, measures the error of the column means"""
    imputation_error.matches_reference(correlated(rng, 24, len(gaps)), mask(rng, 24, gaps), 0)


@pytest.mark.parametrize(("gaps", "n_iter"), [((6, 5, 4), 1), ((5, 6, 3, 4), 3)])
def test_error_of_rounds(imputation_error, rng, gaps, n_iter):
    """Measures the error after any number of rounds"""
    imputation_error.matches_reference(correlated(rng, 24, len(gaps)), mask(rng, 24, gaps), n_iter)
