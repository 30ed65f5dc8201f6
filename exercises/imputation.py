"""Imputation

A gap is a NaN; every other cell is observed. In a 2-D array, rows are records and columns are features.
No task changes its arguments or an observed value.
"""

from typing import Any

import numpy as np
import pandas as pd


def impute_univariate(values: np.ndarray, strategy: str) -> np.ndarray:
    """Return a new array with each NaN replaced by the mean, median or mode of the observed values.

    `values` is a 1-D array with at least one observed value; it may have no NaN. `strategy` is "mean",
    "median" or "mode". The median of an even number of values is the mean of the middle two. Of tied
    modes, take the smallest.

    Example: [85, NaN, 90, 75, NaN] with "mean" gives [85, 83.3333, 90, 75, 83.3333].

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def impute_constant(table: pd.DataFrame, fills: dict[str, Any]) -> pd.DataFrame:
    """Return a new DataFrame with the gaps of some columns filled by constants.

    `fills` maps names of columns of `table` to the constant for that column: a number for a numeric
    column, a string for a text column. Other columns keep their gaps. The result has the index and the
    columns of `table`.

    Example: with fills {"city": "unknown"}, a gap in `city` becomes "unknown" and one in `age` stays.
    """
    raise NotImplementedError


def impute_random_sample(values: np.ndarray, seed: int) -> np.ndarray:
    """Return a new array with each NaN replaced by a random draw from the observed values.

    `values` is a 1-D array with at least one observed value; it may have no NaN. Each gap gets a draw of
    its own, with replacement. Every observed cell is equally likely, so a value that occurs twice is
    drawn twice as often. Any generator will do, if the same `seed` (0 or more) gives the same
    result, and another seed gives other draws.

    Example: [1, NaN, 5, NaN] may give [1, 5, 5, 1] or [1, 5, 5, 5], but never holds a 3.
    """
    raise NotImplementedError


def mice_step(filled: np.ndarray, missing: np.ndarray) -> np.ndarray:
    """Return a new array after one round of MICE.

    `filled` is a 2-D array of floats or integers, with two or more columns and no NaN. `missing` is a
    Boolean array of its shape, True where a cell holds only a guess. Go through the columns from left to
    right. For each, fit least squares with an intercept on the rows where that column is observed, with
    all other columns at their current values as predictors; then replace the column's missing cells by
    the predictions. Later columns see earlier updates. A column may have no missing cell, and every fit
    has full rank. The result holds floats. `LinearRegression` is allowed; `IterativeImputer` is not.

    Example: the lesson's guesses 29, 7 and 134 become 36.2532, 1.8539 and 72.7748.

    Using sklearn.impute.IterativeImputer earns nothing.
    """
    raise NotImplementedError


def mice(X: np.ndarray, n_iter: int) -> np.ndarray:
    """Return a new array with the gaps of X imputed by `n_iter` rounds of MICE.

    `X` is a 2-D array with two or more columns, and NaN for gaps; a column, or all of X, may have none.
    Fill each gap with the mean of its column's observed values. Then run exactly `n_iter` rounds as in
    `mice_step`, each from the result of the last, with the gaps of X as the missing cells. `n_iter` may
    be 0. Every fit has full rank. `LinearRegression` is allowed; `IterativeImputer` is not.

    Example: the lesson's three gaps hold 29, 7, 134 after 0 rounds and 34.8732, 0.9172, 80.7386 after 2.

    Using sklearn.impute.IterativeImputer earns nothing.
    """
    raise NotImplementedError


def mice_until_stable(X: np.ndarray, tol: float, max_iter: int) -> tuple[np.ndarray, int]:
    """Return `(new array, rounds run)` of MICE, stopped once the guesses hardly change.

    Start and go on as `mice` does. A round's change is the largest absolute difference between any cell
    before and after it; the first round is compared with the column means. Stop after the first round
    whose change is below `tol`, or after `max_iter` rounds. Return the table after that last round, and
    the number of rounds, the last one included. X has at least one gap, `tol` is positive and `max_iter`
    is at least 1. `IterativeImputer` is not allowed.

    Example: the lesson's table changes by 61.2, 7.96 and 0.75 in its first rounds, so tol = 1 runs 3.

    Using sklearn.impute.IterativeImputer earns nothing.
    """
    raise NotImplementedError


def impute_table(table: pd.DataFrame, max_iter: int) -> pd.DataFrame:
    """Return a new DataFrame with its gaps filled by scikit-learn's `IterativeImputer`.

    All columns of `table` are numeric, and each has observed values. Give the imputer `max_iter` (at
    least 1), and leave its other settings at their defaults, under which nothing is random. The result
    is a DataFrame with the index and the columns of `table`, in their order.

    Example: with max_iter = 1, the missing age in the lesson's table becomes 33.5211.
    """
    raise NotImplementedError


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
    raise NotImplementedError
