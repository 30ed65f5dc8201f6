"""Imputation

A gap is a NaN. Every other cell is observed. In a 2-D array, rows are records
and columns are features. No task changes its arguments or an observed value.
"""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from grader import choice, task

IMPORTS = ["import numpy as np", "import pandas as pd"]

_NO_ITERATIVE_IMPUTER = ["sklearn.impute.IterativeImputer"]
_SEED_FIXED = "Different seeds give the same draws. Make the generator from the `seed` argument."
_INDEX_LOST = (
    "The rows lost their index labels, so the result no longer matches the rows of the original table."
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
        "NaN is not equal to anything, not even to NaN. Find it with np.isnan.",
        "Select the observed values first, and compute the statistic only from them.",
        "np.unique can return the distinct values in ascending order, with their counts.",
    ],
)
def impute_univariate(values: np.ndarray, strategy: str) -> np.ndarray:
    """Return a new array with each NaN replaced by the mean, median or mode.

    `values` is a 1-D array with at least one observed value, and maybe no NaN.
    `strategy` is "mean", "median" or "mode". Compute it from the observed
    values. The median of an even number of values is the mean of the middle
    two. If several values are the most frequent, the mode is the smallest.

    Example: [85, NaN, 90, 75, NaN] with "mean" gives
    [85, 83.3333, 90, 75, 83.3333].
    """
    statistic = {"mean": np.mean, "median": np.median, "mode": _smallest_mode}[strategy]
    return _fill(values, statistic(_observed(values)))


def _except_for(wrong_strategy, statistic, values, strategy):
    if strategy == wrong_strategy:
        return _fill(values, statistic(_observed(values)))
    return impute_univariate(values, strategy)


@impute_univariate.mistake(
    "The gaps are still NaN. Find them with np.isnan, because `== np.nan` is never True. Leave them "
    "out of the statistic, because arithmetic with NaN gives NaN."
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


@impute_univariate.mistake("You took the middle of the unsorted values. Sort them first.")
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
    "You counted NaN too, and it was the most frequent value. Count only the observed values."
)
def nan_as_mode(values, strategy):
    return _except_for("mode", lambda seen: _smallest_mode(values), values, strategy)


@impute_univariate.mistake("The gaps get the mean, whatever `strategy` asks for.")
def strategy_ignored(values, strategy):
    return impute_univariate(values, "mean")


@impute_univariate.mistake("The gaps hold how often the mode occurs. Fill them with the value itself.")
def count_as_mode(values, strategy):
    return _except_for("mode", lambda seen: max(Counter(seen).values()), values, strategy)


@impute_univariate.mistake(
    "You return only the value for the gaps. Return the whole array, with that value in its gaps."
)
def fill_returned(values, strategy):
    return impute_univariate(np.append(values, np.nan), strategy)[-1]


@impute_univariate.mistake("The value in the gaps lost its decimals. Do not convert it to an integer.")
def whole_fill(values, strategy):
    return _fill(values, np.trunc(impute_univariate(values, strategy)))


@task(
    points=1,
    unchanged=True,
    hints=["DataFrame.fillna returns a new table; it can take a different value for each column."],
)
def impute_constant(table: pd.DataFrame, fills: dict[str, Any]) -> pd.DataFrame:
    """Return a new DataFrame with the gaps of some columns filled by constants.

    `fills` maps names of columns of `table` to the constant for that column: a
    number for a numeric column, a string for a text column. Other columns keep
    their gaps. The result has the index and the columns of `table`.

    Example: with fills {"city": "unknown"}, a gap in `city` becomes "unknown"
    and one in `age` stays.
    """
    return table.fillna(fills)


@impute_constant.mistake(
    "Nothing was filled. `fillna` returns its result, which you must keep; and in pandas 3, "
    "`table[name].fillna(..., inplace=True)` fills only a temporary copy of the column."
)
def fill_discarded(table, fills):
    return table.copy()


@impute_constant.mistake(
    "Only one of the columns in `fills` was filled. Fill all of them in the same copy of the table."
)
def last_column_only(table, fills):
    return table.fillna(dict(list(fills.items())[-1:]))


@last_column_only.variant
def first_column_only(table, fills):
    return table.fillna(dict(list(fills.items())[:1]))


@impute_constant.mistake("The columns that are not in `fills` are missing. Return them too, with their gaps.")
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
    """Return a new array with each NaN replaced by a random observed value.

    `values` is a 1-D array with at least one observed value, and maybe no NaN.
    Each gap gets its own draw, with replacement. Every observed cell has the
    same chance, so a value that occurs twice is drawn twice as often.

    The same `seed` (0 or more) gives the same result, and a different seed
    gives different draws.

    Example: [1, NaN, 5, NaN] may give [1, 5, 5, 1] or [1, 5, 5, 5], but never
    holds a 3.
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
    "No value is ever drawn twice. Draw with replacement, because there may be more gaps than values."
)
def without_replacement(values, seed):
    result, gaps = values.copy(), np.isnan(values)
    result[gaps] = np.random.default_rng(seed).choice(values[~gaps], gaps.sum(), replace=False)
    return result


@impute_random_sample.mistake(_SEED_FIXED)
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
        "Take the features from the copy that you are updating, not from `filled`.",
    ],
)
def mice_step(filled: np.ndarray, missing: np.ndarray) -> np.ndarray:
    """Return a new array of floats after one round of MICE.

    `filled` is a 2-D array of floats or integers, with two or more columns and
    no NaN. `missing` has the same shape, and is True where a cell holds only a
    guess. Go from left to right. For each column that has missing cells:

    1. Fit least squares with an intercept on the rows where this column is
       observed. The features are all other columns, with their newest values.
    2. Replace the column's missing cells by the predictions.

    Every fit has full rank. You may use `LinearRegression`.

    Example: the lesson's guesses 29, 7 and 134 become 36.2532, 1.8539 and
    72.7748.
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
_NO_INTERCEPT = "Your regression has no intercept. With np.linalg.lstsq, add a column of ones."
_COMPLETE_ROWS = (
    "You trained only on rows without any gap. Use every row where this column is observed; guesses in the "
    "other columns count as values."
)
_ORDER = "You update the columns in a different order. Go from left to right."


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
    "The guesses did not change. Perhaps the column is one of its own features. Or the predictions go "
    "into a temporary copy, as in `a[rows][:, j] = ...`."
)
def guesses_unmoved(filled, missing):
    return filled.copy()


@mice_step.mistake("You reset the guesses to the column means. Start from the guesses that are in `filled`.")
def guesses_reset(filled, missing):
    return mice(np.where(missing, np.nan, filled), 1)


@mice_step.mistake(
    "Your function fails on a column without missing cells, because there is nothing to predict. "
    "Skip such a column."
)
def complete_column(filled, missing):
    if not missing.any(axis=0).all():
        raise ValueError("Found array with 0 sample(s)")
    return mice_step(filled, missing)


@mice_step.mistake("You use the mask in the opposite way. It is True for the cells to predict.")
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
    "The predictions lost their decimals. A copy of an integer array can hold only whole numbers."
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

    `X` is a 2-D array with two or more columns, and NaN for gaps. Some or all
    columns may have no gap. First fill each gap with the mean of its column.
    Then run exactly `n_iter` rounds as in `mice_step`, each on the result of
    the round before. `n_iter` may be 0.

    Example: the lesson's three gaps hold 29, 7, 134 after 0 rounds, and
    34.8732, 0.9172, 80.7386 after 2 rounds.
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
    "The gaps still hold the column means, so the rounds had no effect. Record the mask before you "
    "fill the gaps, keep each round's result, and do not use a column to predict itself."
)
def means_only(X, n_iter):
    return mice(X, 0)


@mice.mistake(
    "Your result is always that of one round. Start each round from the result of the round before."
)
def one_round_only(X, n_iter):
    return mice(X, min(n_iter, 1))


@mice.mistake(
    "You run one round too many or too few. Filling in the means is not a round: with 0 rounds, "
    "return the table with the means."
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
def mice_until_stable(
    X: np.ndarray,
    tol: float,
    max_iter: int,
) -> tuple[np.ndarray, int]:
    """Run MICE until it changes little, and return `(new array, rounds run)`.

    Start and continue as in `mice`. The change of a round is the largest
    absolute difference between a cell before and after that round. Stop after
    the first round whose change is below `tol`, or after `max_iter` rounds.
    Return the table after that round, and count that round too.

    X has at least one gap, `tol` is positive, and `max_iter` is at least 1.

    Example: the lesson's table changes by 61.2, 7.96 and 0.75 in its first
    rounds, so tol = 1 gives 3 rounds.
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
    "Your function always stops after one round. If the old and the new table are the same array, "
    "their difference is always 0."
)
def compared_with_itself(X, tol, max_iter):
    return mice(X, 1), 1


@combined_change.variant
def norm_of_changes(X, tol, max_iter):
    return _until(np.linalg.norm, X, tol, max_iter)


@mice_until_stable.mistake(
    "Your function continues after the changes have become small. Compare each round with the round "
    "just before it, not with the start."
)
def never_stops_early(X, tol, max_iter):
    return mice(X, max_iter), max_iter


@never_stops_early.variant
def compared_with_start(X, tol, max_iter):
    settled = np.abs(mice(X, 1) - mice(X, 0)).max() < tol
    return never_stops_early(X, tol, 1 if settled else max_iter)


@mice_until_stable.mistake(
    "The table is right, but the number of rounds is 1 too low. Count the last round too."
)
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
        "This is the body of your loop in `mice_step`, with `LogisticRegression` in place of least squares.",
        "`predict` returns classes, and `predict_proba` returns probabilities. You need the classes.",
    ],
)
def mice_binary_step(
    filled: np.ndarray,
    missing: np.ndarray,
    column: int,
) -> np.ndarray:
    """Return a new array after the MICE update of one column of 0s and 1s.

    `filled` and `missing` are as in `mice_step`. The column with the number
    `column` has at least one missing cell, and both 0 and 1 are observed in it.

    Fit scikit-learn's `LogisticRegression()` on the rows where this column is
    observed, with all other columns as features. Replace the column's missing
    cells by the predicted class. Change no other cell.

    Example: in [[1, 0], [2, 0], [8, 1], [9, 1], [7, 0]], only the last 0 is a
    guess. With column = 1, it becomes 1.
    """
    gaps, features, result = missing[:, column], np.delete(filled, column, axis=1), filled.copy()
    result[gaps, column] = _logistic(features[~gaps], filled[~gaps, column]).predict(features[gaps])
    return result


def _logistic(features, target):
    from sklearn.linear_model import LogisticRegression

    return LogisticRegression().fit(features, target)


def _binary_with(predict, filled, missing, column):
    """Update the column with another `predict(features, target, train)`."""
    return _faulty_round(filled, missing, predict=predict, order=[column])


@mice_binary_step.mistake(
    "You used linear regression, which can predict any number, even below 0 or above 1. "
    "Use logistic regression for a column of 0s and 1s."
)
def linear_model(filled, missing, column):
    return _binary_with(_predict, filled, missing, column)


@linear_model.variant
def linear_model_rounded(filled, missing, column):
    return _binary_with(lambda *arguments: _predict(*arguments) > 0.5, filled, missing, column)


@mice_binary_step.mistake("The gaps hold probabilities. Fill them with the predicted class, 0 or 1.")
def probabilities(filled, missing, column):
    def predict(features, target, train):
        return _logistic(features[train], target[train]).predict_proba(features)[:, 1]

    return _binary_with(predict, filled, missing, column)


@mice_binary_step.mistake(_GUESSES_TRAINED, id="trained_on_guesses")
def binary_trained_on_guesses(filled, missing, column):
    return _binary_with(lambda X, y, train: _logistic(X, y).predict(X), filled, missing, column)


@mice_binary_step.mistake("Observed cells were replaced by predictions too. Change only the missing cells.")
def binary_overwritten(filled, missing, column):
    seen, features, result = ~missing[:, column], np.delete(filled, column, axis=1), filled.copy()
    result[:, column] = _logistic(features[seen], filled[seen, column]).predict(features)
    return result


@task(
    points=2,
    unchanged=True,
    seconds=20,
    hints=[
        "Import `enable_iterative_imputer` from `sklearn.experimental` before `IterativeImputer`.",
        "`fit_transform` returns an array without labels. Make a DataFrame with the table's index and "
        "columns.",
    ],
)
def impute_table(table: pd.DataFrame, max_iter: int) -> pd.DataFrame:
    """Return a new DataFrame with its gaps filled by `IterativeImputer`.

    All columns of `table` are numeric, and each has observed values. Pass
    `max_iter` to scikit-learn's imputer, and keep its other default settings.
    The result has the same index and columns as `table`.

    Example: with max_iter = 1, the missing age in the lesson's table becomes
    33.5211.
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
    "The column names are missing. The imputer returns an array without labels, so add them with "
    "`pd.DataFrame`."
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
    unchanged=True,
    seconds=10,
    hints=[
        "Make one generator before the loop. Each copy then needs two calls of its `choice` method.",
        "The first call draws from the observed values. The second draws from the result of the first.",
    ],
)
def draw_imputations(values: np.ndarray, m: int, seed: int) -> np.ndarray:
    """Return m imputed copies of a column, as the rows of a 2-D array.

    `values` is a 1-D array with NaN for gaps, and with some observed values.
    For each copy:

    1. Draw a new pool from the observed values, with replacement. The pool has
       as many values as are observed.
    2. Fill each gap with its own draw from that pool, with replacement.

    The same `seed` (0 or more) gives the same result, and a different seed
    gives different draws.

    Example: [1, NaN, 5, NaN] with m = 2 may give [[1, 5, 5, 5], [1, 1, 5, 5]].
    """
    generator, seen = np.random.default_rng(seed), _observed(values)
    pools = generator.choice(seen, (m, len(seen)))
    return np.array([_fill(values, generator.choice(pool, len(values))) for pool in pools])


def _copies(values, pools, generator):
    return np.array([_fill(values, generator.choice(pool, len(values))) for pool in pools])


@draw_imputations.mistake(
    "Your copies are too similar to each other, so the pooled error would be too small. Draw a new pool "
    "for each copy, with replacement, and with as many values as are observed."
)
def no_new_pool(values, m, seed):
    return _copies(values, [_observed(values)] * m, np.random.default_rng(seed))


@no_new_pool.variant
def pool_too_large(values, m, seed):
    generator = np.random.default_rng(seed)
    return _copies(values, generator.choice(_observed(values), (m, len(values))), generator)


@draw_imputations.mistake("All your copies are equal. Make the generator once, before the loop.")
def equal_copies(values, m, seed):
    return np.repeat(draw_imputations(values, 1, seed), m, axis=0)


@draw_imputations.mistake("All gaps of a copy have the same value. Draw once for each gap.", id="one_draw")
def one_draw_per_copy(values, m, seed):
    return _fill(values, np.random.default_rng(seed).choice(_observed(values), (m, 1)))


@draw_imputations.mistake(_SEED_FIXED, id="fixed_seed")
def copies_fixed_seed(values, m, seed):
    return draw_imputations(values, m, 42)


@task(
    points=3,
    hints=[
        "First get two numbers from each row: its mean, and the variance of that mean.",
        "NumPy's `var` divides by the count unless you pass ddof=1. Both variances here need it.",
    ],
)
def pool_imputations(completed: np.ndarray) -> tuple[float, float]:
    """Return `(estimate, standard error)` of a mean, from several imputations.

    `completed` has the shape (m, n), with m and n at least 2. Each row is one
    imputed copy of the same n values, as from `draw_imputations`. Combine the
    copies by Rubin's rules:

    - The estimate is the mean of the m row means.
    - W is the mean of s**2 / n over the rows, where s**2 is the row's sample
      variance (divide by n - 1).
    - B is the sample variance of the row means (divide by m - 1).
    - The standard error is sqrt(W + (1 + 1/m) * B).

    Example: [[2, 4, 3], [2, 4, 9]] has the means 3 and 5, W = 7/3 and B = 2,
    and gives (4, 2.3094).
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
    "Your standard error treats the imputed values as if they were measured. Add B, the variance "
    "between the imputations."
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


@pool_imputations.mistake(
    "Multiply B by 1 + 1/m. This factor adds the uncertainty of having only m imputations."
)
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


@pool_imputations.mistake("Rows and columns are swapped. Each row is one imputation.")
def columns_as_imputations(completed):
    return pool_imputations(completed.T)


@pool_imputations.mistake("This is the total variance. The standard error is its square root.")
def no_square_root(completed):
    estimate, error = pool_imputations(completed)
    return estimate, error**2


@task(
    points=2,
    uses=["mice"],
    unchanged=True,
    seconds=10,
    hints=[
        "`np.where(hidden, np.nan, X)` makes a copy with gaps. Give that copy to your `mice`.",
        "`filled[hidden]` and `X[hidden]` are the guesses and the true values, in the same order.",
    ],
)
def imputation_error(X: np.ndarray, hidden: np.ndarray, n_iter: int) -> float:
    """Hide some known cells, impute them, and return the mean absolute error.

    `X` is a 2-D float array without gaps. `hidden` is a Boolean array of the
    same shape, and is True for the cells to hide. Make these cells NaN in a
    copy, and impute it as `mice` does, with `n_iter` rounds. Return the mean
    absolute difference between the guesses and the true values of the hidden
    cells.

    Example: X = [[1, 2], [2, 4], [3, 6], [4, 8]] with only the 8 hidden gives 4
    after 0 rounds, and 0 after 1 round.
    """
    return float(np.abs(_errors(X, hidden, n_iter)[hidden]).mean())


def _errors(X, hidden, n_iter):
    return mice(np.where(hidden, np.nan, X), n_iter) - X


@imputation_error.mistake(
    "You average over the whole table. The other cells have no error, so average over the hidden cells only."
)
def averaged_over_table(X, hidden, n_iter):
    return np.abs(_errors(X, hidden, n_iter)).mean()


@imputation_error.mistake("Positive and negative errors cancel in your mean. Take absolute values first.")
def errors_cancel(X, hidden, n_iter):
    return _errors(X, hidden, n_iter)[hidden].mean()


@errors_cancel.variant
def absolute_value_last(X, hidden, n_iter):
    return abs(errors_cancel(X, hidden, n_iter))


@imputation_error.mistake("You square the errors. This task asks for the mean of their absolute values.")
def errors_squared(X, hidden, n_iter):
    return np.mean(_errors(X, hidden, n_iter)[hidden] ** 2)


@errors_squared.variant
def root_of_squares(X, hidden, n_iter):
    return np.sqrt(errors_squared(X, hidden, n_iter))


# You hide 20% of one column in the tumour table. For the radius, MICE lowers
# the mean absolute error from 2.59 to 0.16. For the texture, it lowers the
# error only from 3.46 to 3.25. Why is the gain so different?
choice(
    "when_mice_helps",
    {
        "MICE needs more rounds for the texture.": (
            "Only one column has gaps, so its features never change. Every later round repeats the first one."
        ),
        "Texture has larger numbers, so it should be standardized first.": (
            "Least squares gives the same predictions in any unit. Scaling would change both errors by "
            "the same factor."
        ),
        "The other columns say little about the texture.": True,
        "MICE works only for the first column of a table.": (
            "MICE treats all columns in the same way. The order matters only a little, and only when "
            "several columns have gaps."
        ),
    },
    hints=["From what does MICE compute its guess for a gap?"],
)


# Half of a column is missing, completely at random. You fill the gaps with the
# mean. Then you compute a 95% confidence interval for the mean, as if all
# values were measured. What is wrong with this interval?
choice(
    "after_mean_imputation",
    {
        "Nothing, because the mean of the column has not changed.": (
            "The centre is right, but the width is not. The filled values lower the standard deviation, "
            "and they make n look twice as large."
        ),
        "It is too narrow, so it misses the true mean too often.": True,
        "It is too wide, because the guesses add noise to the column.": (
            "All the guesses are equal to the mean, so they add no spread. The column looks less variable "
            "than it is."
        ),
        "Its centre is too low, because the gaps count as zeros.": (
            "The gaps hold the mean of the observed values, so the centre stays the same."
        ),
    },
    hints=["What happens to the standard deviation, and to n, when you add copies of the mean?"],
)


# A device cannot measure very large tumours, so exactly these have no radius.
# You have no other column. You use multiple imputation from the observed radii
# to estimate the mean radius. What happens?
choice(
    "gaps_with_a_reason",
    {
        "The estimate is right, if you draw enough copies.": (
            "More copies reduce random noise, but not bias. Every copy fills the gaps with values that "
            "are too small."
        ),
        "The estimate is too low, but Rubin's rules widen the interval enough.": (
            "Rubin's rules only see how the copies differ. All copies make the same mistake here, so the "
            "rules cannot notice it."
        ),
        "It would be right if you dropped the rows with gaps instead.": (
            "Dropping them leaves only the smaller tumours, so the mean is just as low."
        ),
        "The estimate is too low, and the interval does not show it.": True,
    },
    hints=["Which values can be drawn for the gaps? Which values really belong there?"],
)
