"""Imputation

A gap is a NaN; every other cell is observed. In a 2-D array, rows are records and columns are features.
No task changes its arguments or an observed value.
"""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from grader import task

IMPORTS = ["import numpy as np", "import pandas as pd"]

_NO_ITERATIVE_IMPUTER = ["sklearn.impute.IterativeImputer"]
_INDEX_LOST = (
    "The rows lost their index labels, so the result no longer lines up with the table it came from."
)


def _observed(values):
    return values[~np.isnan(values)]


def _fill(values, fill):
    return np.where(np.isnan(values), fill, values)


def _smallest_mode(values):
    distinct, counts = np.unique(values, return_counts=True)
    return distinct[counts.argmax()]


@task(
    points=3,
    scratch=True,
    unchanged=True,
    hints=[
        "NaN equals nothing, not even itself. np.isnan finds it.",
        "Take the observed values out first, and compute the statistic from them alone.",
        "np.unique can return the distinct values in ascending order, with their counts.",
    ],
)
def impute_univariate(values: np.ndarray, strategy: str) -> np.ndarray:
    """Return a new array with each NaN replaced by the mean, median or mode of the observed values.

    `values` is a 1-D array with at least one observed value; it may have no NaN. `strategy` is "mean",
    "median" or "mode". The median of an even number of values is the mean of the middle two. Of tied
    modes, take the smallest.

    Example: [85, NaN, 90, 75, NaN] with "mean" gives [85, 83.3333, 90, 75, 83.3333].
    """
    statistic = {"mean": np.mean, "median": np.median, "mode": _smallest_mode}[strategy]
    return _fill(values, statistic(_observed(values)))


def _except_for(wrong_strategy, statistic, values, strategy):
    if strategy == wrong_strategy:
        return _fill(values, statistic(_observed(values)))
    return impute_univariate(values, strategy)


@impute_univariate.mistake(
    "The gaps are still NaN. Find them with np.isnan, since NaN equals nothing, and leave them out of the "
    "statistic, since arithmetic with NaN gives NaN."
)
def gaps_remain(values, strategy):
    return values.copy()


@gaps_remain.variant
def statistic_of_nan(values, strategy):
    return impute_univariate(values, strategy) if strategy == "mode" else values.copy()


@impute_univariate.mistake(
    "The gaps were counted as zeros. The statistic is that of the observed values alone."
)
def gaps_as_zeros(values, strategy):
    return _except_for("mean", lambda seen: seen.sum() / len(values), values, strategy)


@gaps_as_zeros.variant
def zeros_in_every_statistic(values, strategy):
    return _fill(values, impute_univariate(np.append(_fill(values, 0), np.nan), strategy)[-1])


@impute_univariate.mistake(
    "Zeros were left out of the statistic. A 0 is an observed value; only NaN is a gap."
)
def zeros_left_out(values, strategy):
    return _fill(values, impute_univariate(np.append(values[values != 0], np.nan), strategy)[-1])


@impute_univariate.mistake(
    "With an even number of observed values, the median is the mean of the middle two."
)
def upper_median(values, strategy):
    return _except_for("median", lambda seen: np.sort(seen)[len(seen) // 2], values, strategy)


@upper_median.variant
def lower_median(values, strategy):
    return _except_for("median", lambda seen: np.sort(seen)[(len(seen) - 1) // 2], values, strategy)


@impute_univariate.mistake("You took the middle of the values as they come. The median needs them sorted.")
def unsorted_median(values, strategy):
    def middle(seen):
        return (seen[(len(seen) - 1) // 2] + seen[len(seen) // 2]) / 2

    return _except_for("median", middle, values, strategy)


@impute_univariate.mistake(
    "When several values are equally frequent, the mode to take is the smallest of them."
)
def tied_mode(values, strategy):
    return _except_for("mode", lambda seen: Counter(seen).most_common(1)[0][0], values, strategy)


@tied_mode.variant
def largest_mode(values, strategy):
    return _except_for("mode", lambda seen: -_smallest_mode(-seen), values, strategy)


@impute_univariate.mistake(
    "NaN itself was counted, and won as the most frequent value. Count observed values only."
)
def nan_as_mode(values, strategy):
    return _except_for("mode", lambda seen: _smallest_mode(values), values, strategy)


@impute_univariate.mistake("The gaps get the mean, whatever `strategy` asks for.")
def strategy_ignored(values, strategy):
    return impute_univariate(values, "mean")


@impute_univariate.mistake("The gaps hold how often the mode occurs. Fill them with the value itself.")
def count_as_mode(values, strategy):
    return _except_for("mode", lambda seen: max(Counter(seen).values()), values, strategy)


@impute_univariate.mistake("This is the fill alone. Return the whole array, with the fill in its gaps.")
def fill_returned(values, strategy):
    return impute_univariate(np.append(values, np.nan), strategy)[-1]


@impute_univariate.mistake("The fill was cut to a whole number. Keep its fraction.")
def whole_fill(values, strategy):
    return _fill(values, np.trunc(impute_univariate(values, strategy)))


@task(
    points=1,
    unchanged=True,
    hints=["DataFrame.fillna returns a new table; it can take a different value for each column."],
)
def impute_constant(table: pd.DataFrame, fills: dict[str, Any]) -> pd.DataFrame:
    """Return a new DataFrame with the gaps of some columns filled by constants.

    `fills` maps names of columns of `table` to the constant for that column: a number for a numeric
    column, a string for a text column. Other columns keep their gaps. The result has the index and the
    columns of `table`.

    Example: with fills {"city": "unknown"}, a gap in `city` becomes "unknown" and one in `age` stays.
    """
    return table.fillna(fills)


@impute_constant.mistake(
    "Nothing was filled. `fillna` returns its result, which you must keep; and in pandas 3, "
    "`table[name].fillna(..., inplace=True)` fills only a temporary copy of the column."
)
def fill_discarded(table, fills):
    return table.copy()


@impute_constant.mistake(
    "Only one of the columns in `fills` was filled. Each fill must build on the one before."
)
def last_column_only(table, fills):
    return table.fillna(dict(list(fills.items())[-1:]))


@last_column_only.variant
def first_column_only(table, fills):
    return table.fillna(dict(list(fills.items())[:1]))


@impute_constant.mistake("Columns that `fills` does not name are gone. Return them too, gaps and all.")
def other_columns_dropped(table, fills):
    return table[list(fills)].fillna(fills)


@impute_constant.mistake("The constant replaced the whole column. Only its gaps may change.")
def column_overwritten(table, fills):
    return table.assign(**fills)


@impute_constant.mistake(_INDEX_LOST, id="index_lost")
def constant_index_lost(table, fills):
    return table.fillna(fills).reset_index(drop=True)


@task(
    points=2,
    unchanged=True,
    hints=[
        "Make one generator from the seed: np.random.default_rng(seed).",
        "Its `choice` method can draw as many values as there are gaps.",
    ],
)
def impute_random_sample(values: np.ndarray, seed: int) -> np.ndarray:
    """Return a new array with each NaN replaced by a random draw from the observed values.

    `values` is a 1-D array with at least one observed value; it may have no NaN. Each gap gets a draw of
    its own, with replacement. Every observed cell is equally likely, so a value that occurs twice is
    drawn twice as often. Any generator will do, if the same `seed` (0 or more) gives the same
    result, and another seed gives other draws.

    Example: [1, NaN, 5, NaN] may give [1, 5, 5, 1] or [1, 5, 5, 5], but never holds a 3.
    """
    return _fill(values, np.random.default_rng(seed).choice(_observed(values), len(values)))


@impute_random_sample.mistake("Every gap got the same value. Draw once for each gap, from one generator.")
def one_draw(values, seed):
    return _fill(values, np.random.default_rng(seed).choice(_observed(values)))


@impute_random_sample.mistake(
    "Some gaps are still NaN. Draw from the observed values only, and store each draw."
)
def gaps_drawn(values, seed):
    return _fill(values, np.random.default_rng(seed).choice(values, len(values)))


@impute_random_sample.mistake(
    "Rare values are drawn as often as common ones. Draw from all observed cells, repeats included."
)
def distinct_values_drawn(values, seed):
    return _fill(values, np.random.default_rng(seed).choice(np.unique(_observed(values)), len(values)))


@impute_random_sample.mistake(
    "No value is ever drawn twice. Draw with replacement: gaps may outnumber the values."
)
def without_replacement(values, seed):
    result, gaps = values.copy(), np.isnan(values)
    result[gaps] = np.random.default_rng(seed).choice(values[~gaps], gaps.sum(), replace=False)
    return result


@impute_random_sample.mistake(
    "Different seeds give the same draws. Make the generator from the `seed` argument."
)
def fixed_seed(values, seed):
    return impute_random_sample(values, 42)


@impute_random_sample.mistake("The same seed gave different draws. Make the generator from `seed`.")
def seed_unused(values, seed):
    return impute_random_sample(values, None)


@impute_random_sample.mistake(
    "A gap holds a value that was never observed. Draw from the observed values themselves, "
    "not from a range or a distribution."
)
def invented_values(values, seed):
    seen = _observed(values)
    return _fill(values, np.random.default_rng(seed).uniform(seen.min(), seen.max(), len(values)))


def _predict(features, target, train):
    """Fit least squares with an intercept on the rows `train`, and predict every row."""
    design = np.column_stack([np.ones(len(features)), features])
    return design @ np.linalg.lstsq(design[train], target[train])[0]


@task(
    points=4,
    forbid=_NO_ITERATIVE_IMPUTER,
    unchanged=True,
    seconds=10,
    hints=[
        "Work on a copy made of floats, and skip the columns that have no missing cell.",
        "For column j, the training rows are those where missing[:, j] is False. np.delete drops a column.",
        "Take the predictors from the copy that you are updating, not from `filled`.",
    ],
)
def mice_step(filled: np.ndarray, missing: np.ndarray) -> np.ndarray:
    """Return a new array after one round of MICE.

    `filled` is a 2-D array of floats or integers, with two or more columns and no NaN. `missing` is a
    Boolean array of its shape, True where a cell holds only a guess. Go through the columns from left to
    right. For each, fit least squares with an intercept on the rows where that column is observed, with
    all other columns at their current values as predictors; then replace the column's missing cells by
    the predictions. Later columns see earlier updates. A column may have no missing cell, and every fit
    has full rank. The result holds floats. `LinearRegression` is allowed; `IterativeImputer` is not.

    Example: the lesson's guesses 29, 7 and 134 become 36.2532, 1.8539 and 72.7748.
    """
    current = filled.astype(float)
    for column, gaps in enumerate(missing.T):
        current[gaps, column] = _predict(np.delete(current, column, axis=1), current[:, column], ~gaps)[gaps]
    return current


def _faulty_round(filled, missing, *, predict=_predict, train=None, stale=False, order=None, dtype=float):
    """Run a round with one part exchanged."""
    current = filled.astype(dtype)
    for column in np.flatnonzero(missing.any(axis=0)) if order is None else order:
        gaps = missing[:, column]
        others = np.delete(filled if stale else current, column, axis=1)
        current[gaps, column] = predict(others, current[:, column], ~gaps if train is None else train)[gaps]
    return current


_STALE = (
    "Every column was predicted from the values at the start of the round. Later columns must see the "
    "updates made to earlier ones."
)
_GUESSES_TRAINED = (
    "The regression was also trained on the rows whose target is only a guess, which pulls the prediction "
    "towards that guess. Train on the rows where the column is observed."
)
_NO_INTERCEPT = "Your regression has no intercept, so it is forced through the origin."
_COMPLETE_ROWS = (
    "You trained only on rows without any gap. Use every row where this column is observed; guesses in the "
    "other columns count as values."
)
_ORDER = "The columns were visited in another order. Go from left to right: each sees the updates before it."


@mice_step.mistake(_STALE, id="stale_values")
def step_stale(filled, missing):
    return _faulty_round(filled, missing, stale=True)


@mice_step.mistake(_GUESSES_TRAINED, id="trained_on_guesses")
def step_trained_on_guesses(filled, missing):
    return _faulty_round(filled, missing, train=slice(None))


@mice_step.mistake(_NO_INTERCEPT, id="no_intercept")
def step_no_intercept(filled, missing):
    def predict(features, target, train):
        return features @ np.linalg.lstsq(features[train], target[train])[0]

    return _faulty_round(filled, missing, predict=predict)


@mice_step.mistake(_COMPLETE_ROWS, id="complete_rows_only")
def step_complete_rows(filled, missing):
    return _faulty_round(filled, missing, train=~missing.any(axis=1))


@mice_step.mistake(_ORDER, id="column_order")
def step_right_to_left(filled, missing):
    return _faulty_round(filled, missing, order=reversed(range(filled.shape[1])))


@step_right_to_left.variant
def step_fewest_gaps_first(filled, missing):
    return _faulty_round(filled, missing, order=np.argsort(missing.sum(axis=0), kind="stable"))


@mice_step.mistake(
    "The guesses did not move. That happens when a column is among its own predictors, or when the "
    "predictions go into a temporary copy, as in `a[rows][:, j] = ...`."
)
def guesses_unmoved(filled, missing):
    return filled.copy()


@mice_step.mistake(
    "The guesses in `filled` were reset to the column means. A round goes on from those it is given."
)
def guesses_reset(filled, missing):
    return mice(np.where(missing, np.nan, filled), 1)


@mice_step.mistake("The mask is read the wrong way round. It is True for the cells to predict.")
def mask_inverted(filled, missing):
    return _faulty_round(filled, ~missing)


@mice_step.mistake("Your function changed one of its arguments. Work on a copy made of floats.")
def written_in_place(filled, missing):
    filled[:] = integer_result(filled, missing)
    return filled


@written_in_place.variant
def written_back(filled, missing):
    filled[:] = mice_step(filled, missing)
    return filled


@mice_step.mistake("Observed cells were replaced by predictions too. Only the missing cells may change.")
def observed_overwritten(filled, missing):
    current = filled.astype(float)
    for column in np.flatnonzero(missing.any(axis=0)):
        others = np.delete(current, column, axis=1)
        current[:, column] = _predict(others, current[:, column], ~missing[:, column])
    return current


@mice_step.mistake(
    "The predictions lost their fractions. A copy of an integer array can hold only whole numbers."
)
def integer_result(filled, missing):
    return _faulty_round(filled, missing, dtype=filled.dtype)


@task(
    points=4,
    uses=["impute_univariate", "mice_step"],
    forbid=_NO_ITERATIVE_IMPUTER,
    unchanged=True,
    seconds=20,
    hints=[
        "Record where the NaNs are before you fill them, and use that mask in every round.",
        "np.nanmean ignores NaN, and takes an axis.",
        "Each round starts from the result of the round before.",
    ],
)
def mice(X: np.ndarray, n_iter: int) -> np.ndarray:
    """Return a new array with the gaps of X imputed by `n_iter` rounds of MICE.

    `X` is a 2-D array with two or more columns, and NaN for gaps; a column, or all of X, may have none.
    Fill each gap with the mean of its column's observed values. Then run exactly `n_iter` rounds as in
    `mice_step`, each from the result of the last, with the gaps of X as the missing cells. `n_iter` may
    be 0. Every fit has full rank. `LinearRegression` is allowed; `IterativeImputer` is not.

    Example: the lesson's three gaps hold 29, 7, 134 after 0 rounds and 34.8732, 0.9172, 80.7386 after 2.
    """
    filled = _fill(X, np.nanmean(X, axis=0))
    for _ in range(n_iter):
        filled = mice_step(filled, np.isnan(X))
    return filled


def _faulty_mice(X, n_iter, *, step=mice_step, start=None):
    """Run MICE with another round or another start."""
    filled = _fill(X, np.nanmean(X, axis=0) if start is None else start)
    for _ in range(n_iter):
        filled = step(filled, np.isnan(X))
    return filled


@mice.mistake(
    "The gaps still hold the column means, so the rounds had no effect. Record the mask before filling, "
    "keep each round's result, and leave a column out of its own predictors."
)
def means_only(X, n_iter):
    return mice(X, 0)


@mice.mistake("However many rounds are asked for, this is the result of one. Each must start from the last.")
def one_round_only(X, n_iter):
    return mice(X, min(n_iter, 1))


@mice.mistake(
    "The number of rounds is off by one. Filling in the means is not a round, and 0 rounds stop there."
)
def round_count(X, n_iter):
    return mice(X, n_iter + 1)


@round_count.variant
def one_round_short(X, n_iter):
    return mice(X, n_iter - 1)


@round_count.variant
def at_least_one_round(X, n_iter):
    return mice(X, max(n_iter, 1))


@mice.mistake(
    "The first guesses are wrong. Each gap starts at the mean of the observed values of its own column."
)
def wrong_start(X, n_iter):
    return _faulty_mice(X, n_iter, start=0)


@wrong_start.variant
def start_at_medians(X, n_iter):
    return _faulty_mice(X, n_iter, start=np.nanmedian(X, axis=0))


@wrong_start.variant
def start_at_overall_mean(X, n_iter):
    return _faulty_mice(X, n_iter, start=np.nanmean(X))


@wrong_start.variant
def start_with_gaps_as_zeros(X, n_iter):
    return _faulty_mice(X, n_iter, start=_fill(X, 0).mean(axis=0))


@mice.mistake(_STALE, id="stale_values")
def mice_stale(X, n_iter):
    return _faulty_mice(X, n_iter, step=step_stale)


@mice.mistake(_GUESSES_TRAINED, id="trained_on_guesses")
def mice_trained_on_guesses(X, n_iter):
    return _faulty_mice(X, n_iter, step=step_trained_on_guesses)


@mice.mistake(_NO_INTERCEPT, id="no_intercept")
def mice_no_intercept(X, n_iter):
    return _faulty_mice(X, n_iter, step=step_no_intercept)


@mice.mistake(_COMPLETE_ROWS, id="complete_rows_only")
def mice_complete_rows(X, n_iter):
    return _faulty_mice(X, n_iter, step=step_complete_rows)


@task(
    points=3,
    uses=["mice"],
    forbid=_NO_ITERATIVE_IMPUTER,
    unchanged=True,
    seconds=20,
    hints=[
        "Keep the table from before a round, to compare it with the one after.",
        "A guess that falls by 5 has changed as much as one that rises by 5.",
    ],
)
def mice_until_stable(X: np.ndarray, tol: float, max_iter: int) -> tuple[np.ndarray, int]:
    """Return `(new array, rounds run)` of MICE, stopped once the guesses hardly change.

    Start and go on as `mice` does. A round's change is the largest absolute difference between any cell
    before and after it; the first round is compared with the column means. Stop after the first round
    whose change is below `tol`, or after `max_iter` rounds. Return the table after that last round, and
    the number of rounds, the last one included. X has at least one gap, `tol` is positive and `max_iter`
    is at least 1. `IterativeImputer` is not allowed.

    Example: the lesson's table changes by 61.2, 7.96 and 0.75 in its first rounds, so tol = 1 runs 3.
    """
    filled, rounds, change = mice(X, 0), 0, np.inf
    while rounds < max_iter and change >= tol:
        before, filled = filled, mice_step(filled, np.isnan(X))
        change = np.abs(filled - before).max()
        rounds += 1
    return filled, rounds


def _until(measure, X, tol, max_iter):
    """Run MICE until `measure` of the gaps' signed changes is below `tol`."""
    filled, gaps = mice(X, 0), np.isnan(X)
    for rounds in range(1, max_iter + 1):
        before, filled = filled, mice_step(filled, gaps)
        if measure((filled - before)[gaps]) < tol:
            return filled, rounds
    return filled, max_iter


@mice_until_stable.mistake(
    "Only changes in one direction count in your test. Take absolute values, then the largest."
)
def signed_change(X, tol, max_iter):
    return _until(np.max, X, tol, max_iter)


@signed_change.variant
def signed_change_reversed(X, tol, max_iter):
    return _until(lambda changes: np.max(-changes), X, tol, max_iter)


@mice_until_stable.mistake("You combined the changes of all cells. The test is on the single largest change.")
def combined_change(X, tol, max_iter):
    return _until(lambda changes: np.abs(changes).mean(), X, tol, max_iter)


@combined_change.variant
def mean_over_the_table(X, tol, max_iter):
    return _until(lambda changes: np.abs(changes).sum() / X.size, X, tol, max_iter)


@combined_change.variant
def summed_change(X, tol, max_iter):
    return _until(lambda changes: np.abs(changes).sum(), X, tol, max_iter)


@mice_until_stable.mistake(
    "It always stops after one round. If the old and the new table are one and the same array, their "
    "difference is 0."
)
def compared_with_itself(X, tol, max_iter):
    return mice(X, 1), 1


@combined_change.variant
def norm_of_changes(X, tol, max_iter):
    return _until(np.linalg.norm, X, tol, max_iter)


@mice_until_stable.mistake(
    "It runs on after the guesses have settled. Compare each round with the one just before it, "
    "not with the start, and stop when the change is small."
)
def never_stops_early(X, tol, max_iter):
    return mice(X, max_iter), max_iter


@never_stops_early.variant
def compared_with_start(X, tol, max_iter):
    settled = np.abs(mice(X, 1) - mice(X, 0)).max() < tol
    return never_stops_early(X, tol, 1 if settled else max_iter)


@mice_until_stable.mistake("The table is right, but the count is one short. The last round counts too.")
def counted_from_zero(X, tol, max_iter):
    filled, rounds = mice_until_stable(X, tol, max_iter)
    return filled, rounds - 1


@mice_until_stable.mistake(
    "You returned the table from before the last round. Keep that round's result, then stop."
)
def last_round_dropped(X, tol, max_iter):
    filled, rounds = mice_until_stable(X, tol, max_iter)
    before = mice(X, rounds - 1)
    return before if np.abs(filled - before).max() < tol else filled, rounds


@task(
    points=2,
    unchanged=True,
    seconds=20,
    hints=[
        "Import `enable_iterative_imputer` from `sklearn.experimental` before `IterativeImputer`.",
        "`fit_transform` returns a bare array. Give it back both kinds of label.",
    ],
)
def impute_table(table: pd.DataFrame, max_iter: int) -> pd.DataFrame:
    """Return a new DataFrame with its gaps filled by scikit-learn's `IterativeImputer`.

    All columns of `table` are numeric, and each has observed values. Give the imputer `max_iter` (at
    least 1), and leave its other settings at their defaults, under which nothing is random. The result
    is a DataFrame with the index and the columns of `table`, in their order.

    Example: with max_iter = 1, the missing age in the lesson's table becomes 33.5211.
    """
    return _labelled(_iterative_imputer(max_iter=max_iter).fit_transform(table.to_numpy()), table)


def _iterative_imputer(**settings):
    from sklearn.experimental import enable_iterative_imputer  # noqa: F401
    from sklearn.impute import IterativeImputer

    return IterativeImputer(**settings)


def _labelled(cells, table):
    return pd.DataFrame(cells, index=table.index, columns=table.columns)


@impute_table.mistake(_INDEX_LOST, id="index_lost")
def table_index_lost(table, max_iter):
    return impute_table(table, max_iter).reset_index(drop=True)


@impute_table.mistake(
    "The column names are gone. The imputer returns a bare array; make a labelled DataFrame of it."
)
def names_lost(table, max_iter):
    return pd.DataFrame(impute_table(table, max_iter).to_numpy())


@impute_table.mistake("The imputer ran with its default of 10 rounds. Pass `max_iter` on to it.")
def max_iter_ignored(table, max_iter):
    return impute_table(table, 10)


@impute_table.mistake(
    "The gaps hold the column means. That is what `SimpleImputer` gives, or an imputer that sees one column "
    "at a time. `IterativeImputer` needs the whole table."
)
def column_means(table, max_iter):
    return table.fillna(table.mean())


@impute_table.mistake(
    "These come from plain least squares. Keep the imputer's default estimator, Bayesian ridge."
)
def least_squares_estimator(table, max_iter):
    from sklearn.linear_model import LinearRegression

    imputer = _iterative_imputer(estimator=LinearRegression(), max_iter=max_iter)
    return _labelled(imputer.fit_transform(table.to_numpy()), table)


@task(
    points=3,
    hints=[
        "First get two numbers from each row: its mean, and the variance of that mean.",
        "NumPy's `var` divides by the count unless you pass ddof=1. Both variances here need it.",
    ],
)
def pool_imputations(completed: np.ndarray) -> tuple[float, float]:
    """Return `(estimate, standard error)` of a column's mean, pooled over several imputations.

    `completed` is an array of shape (m, n), of floats or integers, with m and n at least 2. Each row is
    the same column of n values, with its gaps imputed anew. Pool by Rubin's rules:

    - the estimate is the mean of the m row means;
    - W is the mean over the rows of s**2 / n, where s**2 is the row's sample variance (divisor n - 1);
    - B is the sample variance of the row means (divisor m - 1);
    - the standard error is sqrt(W + (1 + 1/m) * B).

    Example: [[2, 4, 3], [2, 4, 9]] has the means 3 and 5, W = 7/3 and B = 2, and gives (4, 2.3094).
    """
    m, n = completed.shape
    means = completed.mean(axis=1)
    within = completed.var(axis=1, ddof=1).mean() / n
    return means.mean(), np.sqrt(within + (1 + 1 / m) * means.var(ddof=1))


def _pooled(completed, total, within_ddof=1, between_ddof=1):
    """Pool with another formula `total(W, B, m)` for the variance, or with other divisors."""
    m, n = completed.shape
    within = completed.var(axis=1, ddof=within_ddof).mean() / n
    return completed.mean(), np.sqrt(total(within, completed.mean(axis=1).var(ddof=between_ddof), m))


def _rubin(within, between, m):
    return within + (1 + 1 / m) * between


@pool_imputations.mistake(
    "This error treats the imputed values as if they had been measured. Add B, the disagreement between "
    "the imputations."
)
def within_only(completed):
    return _pooled(completed, lambda within, between, m: within)


@pool_imputations.mistake(
    "This is only the spread between the imputations. Even without gaps a mean is uncertain: add W."
)
def between_only(completed):
    return _pooled(completed, lambda within, between, m: between)


@between_only.variant
def between_only_population(completed):
    return _pooled(completed, lambda within, between, m: between, between_ddof=0)


@pool_imputations.mistake("B needs the factor 1 + 1/m, which pays for having only m imputations.")
def no_correction(completed):
    return _pooled(completed, lambda within, between, m: within + between)


@pool_imputations.mistake(
    "A variance was divided by the count. Both are sample variances: use n - 1 and m - 1."
)
def population_variance(completed):
    return _pooled(completed, _rubin, within_ddof=0, between_ddof=0)


@population_variance.variant
def population_within(completed):
    return _pooled(completed, _rubin, within_ddof=0)


@population_variance.variant
def population_between(completed):
    return _pooled(completed, _rubin, between_ddof=0)


@pool_imputations.mistake(
    "Your W is the variance of the values. The variance of their mean is n times smaller."
)
def variance_of_values(completed):
    return _pooled(completed, lambda within, between, m: _rubin(within * completed.shape[1], between, m))


@pool_imputations.mistake("Rows and columns have changed places. Each row is one imputation.")
def columns_as_imputations(completed):
    return pool_imputations(completed.T)


@pool_imputations.mistake("This is the total variance. The standard error is its square root.")
def no_square_root(completed):
    estimate, error = pool_imputations(completed)
    return estimate, error**2
