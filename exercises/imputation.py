"""Imputation

A gap is a NaN. Every other cell is observed. In a 2-D array, rows are records
and columns are features. No task changes its arguments or an observed value.
"""

import numpy as np
import pandas as pd
from typing import Any


def impute_univariate(values: np.ndarray, strategy: str) -> np.ndarray:
    """Return a new array with each NaN replaced by the mean, median or mode.

    `values` is a 1-D array with at least one observed value, and maybe no NaN.
    `strategy` is "mean", "median" or "mode". Compute it from the observed
    values. The median of an even number of values is the mean of the middle
    two. If several values are the most frequent, the mode is the smallest.

    Example: [85, NaN, 90, 75, NaN] with "mean" gives
    [85, 83.3333, 90, 75, 83.3333].

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def impute_constant(table: pd.DataFrame, fills: dict[str, Any]) -> pd.DataFrame:
    """Return a new DataFrame with the gaps of some columns filled by constants.

    `fills` maps names of columns of `table` to the constant for that column: a
    number for a numeric column, a string for a text column. Other columns keep
    their gaps. The result has the index and the columns of `table`.

    Example: with fills {"city": "unknown"}, a gap in `city` becomes "unknown"
    and one in `age` stays.
    """
    raise NotImplementedError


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
    raise NotImplementedError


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

    Using sklearn.impute.IterativeImputer earns nothing.
    """
    raise NotImplementedError


def mice(X: np.ndarray, n_iter: int) -> np.ndarray:
    """Return a new array with the gaps of X imputed by `n_iter` rounds of MICE.

    `X` is a 2-D array with two or more columns, and NaN for gaps. Some or all
    columns may have no gap. First fill each gap with the mean of its column.
    Then run exactly `n_iter` rounds as in `mice_step`, each on the result of
    the round before. `n_iter` may be 0.

    Example: the lesson's three gaps hold 29, 7, 134 after 0 rounds, and
    34.8732, 0.9172, 80.7386 after 2 rounds.

    Using sklearn.impute.IterativeImputer earns nothing.
    """
    raise NotImplementedError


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

    Using sklearn.impute.IterativeImputer earns nothing.
    """
    raise NotImplementedError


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
    raise NotImplementedError


def impute_table(table: pd.DataFrame, max_iter: int) -> pd.DataFrame:
    """Return a new DataFrame with its gaps filled by `IterativeImputer`.

    All columns of `table` are numeric, and each has observed values. Pass
    `max_iter` to scikit-learn's imputer, and keep its other default settings.
    The result has the same index and columns as `table`.

    Example: with max_iter = 1, the missing age in the lesson's table becomes
    33.5211.
    """
    raise NotImplementedError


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
    raise NotImplementedError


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
    raise NotImplementedError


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
    raise NotImplementedError


# You hide 20% of one column in the tumour table. For the radius, MICE lowers
# the mean absolute error from 2.59 to 0.16. For the texture, it lowers the
# error only from 3.46 to 3.25. Why is the gain so different?

# Answer to when_mice_helps
# Give the letter of the right option in quotes, in the form "X".
#   A. MICE needs more rounds for the texture.
#   B. Texture has larger numbers, so it should be standardized first.
#   C. The other columns say little about the texture.
#   D. MICE works only for the first column of a table.
when_mice_helps = ...
# End of answer

# Half of a column is missing, completely at random. You fill the gaps with the
# mean. Then you compute a 95% confidence interval for the mean, as if all
# values were measured. What is wrong with this interval?

# Answer to after_mean_imputation
# Give the letter of the right option in quotes, in the form "X".
#   A. Nothing, because the mean of the column has not changed.
#   B. It is too narrow, so it misses the true mean too often.
#   C. It is too wide, because the guesses add noise to the column.
#   D. Its centre is too low, because the gaps count as zeros.
after_mean_imputation = ...
# End of answer

# A device cannot measure very large tumours, so exactly these have no radius.
# You have no other column. You use multiple imputation from the observed radii
# to estimate the mean radius. What happens?

# Answer to gaps_with_a_reason
# Give the letter of the right option in quotes, in the form "X".
#   A. The estimate is right, if you draw enough copies.
#   B. The estimate is too low, but Rubin's rules widen the interval enough.
#   C. It would be right if you dropped the rows with gaps instead.
#   D. The estimate is too low, and the interval does not show it.
gaps_with_a_reason = ...
# End of answer
