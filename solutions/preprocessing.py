"""Preprocessing

In a 2-D array, rows are records and columns are features. Arrays hold floats or
integers, and no NaN.
"""

import numpy as np
import pandas as pd

from grader import choice, ignore_index, task, up_to_sign

IMPORTS = ["import matplotlib.pyplot as plt", "import numpy as np", "import pandas as pd"]

_KG_PER_POUND = 0.45359237
_INTEGER_RESULT = "The results lost their decimals. A copy of an integer array can hold only whole numbers."


@task(
    points=4,
    unchanged=True,
    compare=ignore_index,
    seconds=10,
    hints=[
        "Start from table.copy(), and make one repair at a time.",
        "`isna` finds a missing occupation. `str.strip` turns one that is only spaces into an empty one.",
        "Subtract the years. Then subtract 1 more if this year's birthday comes after `today`.",
    ],
)
def clean_records(table: pd.DataFrame, today: str) -> pd.DataFrame:
    """Return a repaired copy of a table of people.

    The columns are id, occupation, salary, birthday and age. Dates are text
    such as "2024-06-15". Make these changes, and no others:

    1. An occupation that is missing, empty or only spaces becomes "unknown".
    2. A negative salary becomes NaN.
    3. age becomes the age in whole years on `today`, found from the birthday.
    4. Last, drop each row that repeats an earlier row in every column.

    Example: on "2024-06-15", the row (7, " ", -10, "1990-06-16", 43) becomes
    (7, "unknown", NaN, "1990-06-16", 33).
    """
    return _repaired(table, today).drop_duplicates()


def _repaired(table, today):
    return table.assign(
        occupation=[
            job if isinstance(job, str) and job.strip() else "unknown" for job in table["occupation"]
        ],
        salary=table["salary"].mask(table["salary"] < 0),
        # As numbers yyyymmdd, two dates differ by 10,000 for each completed year.
        age=[(_as_number(today) - _as_number(born)) // 10_000 for born in table["birthday"]],
    )


def _as_number(day):
    return int(day.replace("-", ""))


def _cleaned_but(table, today, **columns):
    """Clean the table with other values for some columns."""
    return _repaired(table, today).assign(**columns).drop_duplicates()


@clean_records.mistake(
    "People who have not had their birthday this year are one year too old. Compare month and day too."
)
def years_subtracted(table, today):
    return _cleaned_but(table, today, age=[int(today[:4]) - int(born[:4]) for born in table["birthday"]])


@clean_records.mistake(
    "Some ages are wrong by one year near the birthday. A person becomes one year older on the "
    "birthday itself. Compare month and day, and do not divide the days by 365."
)
def age_near_birthday(table, today):
    return _cleaned_but(table, today, age=_days_lived(table, today) // 365)


@age_near_birthday.variant
def average_year(table, today):
    return _cleaned_but(table, today, age=_days_lived(table, today) // 365.25)


@age_near_birthday.variant
def birthday_not_counted(table, today):
    ages = [(_as_number(today) - _as_number(born) - 1) // 10_000 for born in table["birthday"]]
    return _cleaned_but(table, today, age=ages)


def _days_lived(table, today):
    return (np.datetime64(today) - np.array(list(table["birthday"]), dtype="datetime64[D]")).astype(int)


@clean_records.mistake(
    "Some blank occupations remain. Blank covers three things: missing, empty, and only spaces."
)
def blanks_remain(table, today):
    return _cleaned_but(table, today, occupation=table["occupation"].fillna("unknown"))


@blanks_remain.variant
def spaces_remain(table, today):
    return _cleaned_but(table, today, occupation=table["occupation"].fillna("").replace("", "unknown"))


@clean_records.mistake("A negative salary was replaced by a guess. Its true value is unknown: make it NaN.")
def salary_guessed(table, today):
    return _cleaned_but(table, today, salary=table["salary"].abs())


@salary_guessed.variant
def salary_clipped(table, today):
    return _cleaned_but(table, today, salary=table["salary"].clip(lower=0))


@clean_records.mistake("A salary of 0 was removed. Only negative salaries are impossible.")
def zero_salary_removed(table, today):
    return _cleaned_but(table, today, salary=table["salary"].where(table["salary"] > 0))


@clean_records.mistake(
    "Duplicates were dropped before the repairs. Two rows may become equal only once they are repaired."
)
def duplicates_dropped_first(table, today):
    return _repaired(table.drop_duplicates(), today)


@clean_records.mistake(
    "Rows were dropped for sharing an id. A duplicate equals an earlier row in every column."
)
def duplicates_by_id(table, today):
    return _repaired(table, today).drop_duplicates("id")


@task(
    points=3,
    scratch=True,
    hints=[
        "np.percentile and np.quantile interpolate linearly by default; one takes 25, the other 0.25.",
        "There are two fences. Combine two comparisons with |, each in brackets.",
    ],
)
def iqr_outliers(values: np.ndarray, k: float) -> np.ndarray:
    """Return a Boolean mask that is True for the outliers by the IQR rule.

    `values` is a 1-D array of floats or integers, and k is 0 or more. Q1 and Q3
    are the quartiles, as `np.quantile` computes them, and IQR = Q3 - Q1. The
    fences are Q1 - k * IQR and Q3 + k * IQR. An outlier is outside the fences;
    a value exactly on a fence is not one. The mask is in the order of `values`.

    Example: [4, 30, 2, 6, 5] with k = 1 has the fences 2 and 8, and gives
    [False, True, False, False, False].
    """
    low, high = _fences(*np.quantile(values, [0.25, 0.75]), k)
    return (values < low) | (values > high)


def _fences(q1, q3, k):
    return q1 - k * (q3 - q1), q3 + k * (q3 - q1)


def _quartiles(values, method="linear"):
    return np.quantile(values, [0.25, 0.75], method=method)


def _outside(values, low, high):
    return (values < low) | (values > high)


@iqr_outliers.mistake(
    "Only one side is checked. An outlier may lie below the lower fence or above the upper one."
)
def one_fence(values, k):
    return values > _fences(*_quartiles(values), k)[1]


@one_fence.variant
def lower_fence_only(values, k):
    return values < _fences(*_quartiles(values), k)[0]


@iqr_outliers.mistake(
    "Your mask is never True. An outlier is below the lower fence or above the upper fence: use |, not &."
)
def nothing_flagged(values, k):
    return np.zeros(len(values), dtype=bool)


@iqr_outliers.mistake("Your mask is in the order of the sorted values. Keep the order of `values`.")
def sorted_mask(values, k):
    return iqr_outliers(np.sort(values), k)


@iqr_outliers.mistake(
    "You count a value exactly on a fence as an outlier. Only values outside the fences are outliers."
)
def fence_included(values, k):
    low, high = _fences(*_quartiles(values), k)
    return (values <= low) | (values >= high)


@iqr_outliers.mistake("Your fences are always 1.5 IQR from the quartiles. Use the argument k.")
def k_ignored(values, k):
    return iqr_outliers(values, 1.5)


@iqr_outliers.mistake("The mask is True for the ordinary values. It must be True for the outliers.")
def mask_inverted(values, k):
    return ~iqr_outliers(values, k)


@iqr_outliers.mistake(
    "Your fences are measured from the centre. The lower starts from Q1, the upper from Q3."
)
def fences_from_centre(values, k):
    return np.abs(values - np.median(values)) > k * np.ptp(_quartiles(values))


@fences_from_centre.variant
def fences_from_mean(values, k):
    return np.abs(values - values.mean()) > k * np.ptp(_quartiles(values))


@iqr_outliers.mistake(
    "You compute the quartiles in a different way. Interpolate linearly at the positions 0.25 (n - 1) "
    "and 0.75 (n - 1) of the sorted values, as np.quantile does."
)
def other_quartiles(values, k):
    ordered, n = np.sort(values), len(values)
    return _outside(values, *_fences(ordered[n // 4], ordered[3 * n // 4], k))


@other_quartiles.variant
def medians_of_halves(values, k):
    ordered, half = np.sort(values), max(len(values) // 2, 1)
    return _outside(values, *_fences(np.median(ordered[:half]), np.median(ordered[-half:]), k))


@other_quartiles.variant
def lower_quartiles(values, k):
    return _outside(values, *_fences(*_quartiles(values, "lower"), k))


@other_quartiles.variant
def nearest_quartiles(values, k):
    return _outside(values, *_fences(*_quartiles(values, "nearest"), k))


@other_quartiles.variant
def midpoint_quartiles(values, k):
    return _outside(values, *_fences(*_quartiles(values, "midpoint"), k))


@iqr_outliers.mistake("Your quartiles are the percentiles 0.25 and 0.75. np.percentile counts from 0 to 100.")
def percentile_scale(values, k):
    return _outside(values, *_fences(*np.percentile(values, [0.25, 0.75]), k))


@iqr_outliers.mistake(
    "You returned the outliers, or their positions. Return one True or False for every value."
)
def not_a_mask(values, k):
    return values[iqr_outliers(values, k)]


@not_a_mask.variant
def outlier_positions(values, k):
    return np.flatnonzero(iqr_outliers(values, k))


@task(
    points=2,
    scratch=True,
    unchanged=True,
    hints=[
        "The window has window // 2 values on each side of the centre.",
        "A slice may go past the end of the array. But a negative start counts from the end, so avoid that.",
    ],
)
def moving_average(values: np.ndarray, window: int) -> np.ndarray:
    """Return a new array that smooths a series by a centred moving average.

    `values` is a 1-D array of floats or integers. `window` is 1, 3, 5, ..., and
    may be larger than the length. Entry i of the result is the mean of the
    values from position i - window // 2 to i + window // 2, both included. Near
    the ends, use only the positions that exist. The result holds floats.

    Example: [2, 4, 9, 2, 5] with window 3 gives [3, 5, 5, 5.3333, 3.5].
    """
    reach = window // 2
    return np.array([values[max(i - reach, 0) : i + reach + 1].mean() for i in range(len(values))])


@moving_average.mistake(
    "Your window ends at each position, so the curve is shifted to the right. Centre the window there."
)
def trailing_window(values, window):
    return np.array([values[max(i - window + 1, 0) : i + 1].mean() for i in range(len(values))])


@moving_average.mistake(
    "Near the ends, your mean includes extra values, such as zeros or repeats. Use only the values "
    "that exist, and divide by their number."
)
def padded_ends(values, window):
    return np.convolve(np.pad(values, window // 2), np.ones(window) / window, "valid")


@padded_ends.variant
def repeated_ends(values, window):
    return np.convolve(np.pad(values, window // 2, "edge"), np.ones(window) / window, "valid")


@moving_average.mistake(
    "The ends are dropped or NaN. Where the window does not fit, average the part that does."
)
def ends_lost(values, window):
    return moving_average(values, window)[window // 2 : len(values) - window // 2]


@ends_lost.variant
def ends_nan(values, window):
    return pd.Series(values).rolling(window, center=True).mean().to_numpy()


@moving_average.mistake(
    "You take `window` values on each side. `window` is the whole width, including the centre."
)
def window_as_reach(values, window):
    return moving_average(values, 2 * window + 1)


@moving_average.mistake(
    "Later means include values that were already smoothed. Always read from the original series."
)
def smoothed_twice(values, window):
    result = values.astype(float)
    for i in range(len(result)):
        result[i] = result[max(i - window // 2, 0) : i + window // 2 + 1].mean()
    return result


@padded_ends.variant
def convolved(values, window):
    return np.convolve(values, np.ones(window) / window, "same")


@ends_lost.variant
def convolved_inside(values, window):
    return np.convolve(values, np.ones(window) / window, "valid")


@moving_average.mistake("The last value of each window is missing. A slice stops before its upper end.")
def window_short(values, window):
    return np.array([values[max(i - window // 2, 0) : i + window // 2].mean() for i in range(len(values))])


@moving_average.mistake(
    "The first windows start below 0, which a slice counts from the end. Start them at 0."
)
def negative_start(values, window):
    return np.array([values[i - window // 2 : i + window // 2 + 1].mean() for i in range(len(values))])


@moving_average.mistake(_INTEGER_RESULT, id="integer_result")
def integer_averages(values, window):
    return moving_average(values, window).astype(values.dtype)


@task(
    points=3,
    unchanged=True,
    seconds=10,
    hints=[
        "Rename the lab's key first, so that both tables call it the same.",
        "`merge` keeps only the patients found in both tables, unless you choose another `how`.",
        "`fillna` also takes a column, and fills each gap from the same row of it.",
    ],
)
def integrate_sources(clinic: pd.DataFrame, lab: pd.DataFrame) -> pd.DataFrame:
    """Return a new DataFrame that combines a clinic's and a lab's records.

    `clinic` has the columns patient_id, age and weight_kg. `lab` has id,
    weight_lb and glucose. patient_id and id are the same key, and no key
    repeats in a table. Other cells may be NaN.

    The result has the columns patient_id, age, weight_kg and glucose. It has
    one row for each patient in either table, sorted by patient_id and indexed
    0, 1, 2, ... Use the clinic's weight if there is one. Otherwise convert the
    lab's (1 lb = 0.45359237 kg). A value that neither table has is NaN.

    Example: the clinic's (3, 50, NaN) and the lab's (3, 200, 95) become
    (3, 50, 90.7185, 95).
    """
    both = _joined(clinic, lab, "outer")
    return _with_weight(both, both["weight_kg"].fillna(both["weight_lb"] * _KG_PER_POUND))


def _joined(clinic, lab, how):
    return clinic.merge(lab.rename(columns={"id": "patient_id"}), on="patient_id", how=how)


def _with_weight(both, weight):
    return both.assign(weight_kg=weight)[["patient_id", "age", "weight_kg", "glucose"]]


def _only(ids, clinic, lab):
    everyone = integrate_sources(clinic, lab)
    return everyone[everyone["patient_id"].isin(ids)].reset_index(drop=True)


@integrate_sources.mistake(
    "Patients who are in only one table are missing. Use an outer join, which keeps everyone."
)
def patients_lost(clinic, lab):
    return _only(set(clinic["patient_id"]) & set(lab["id"]), clinic, lab)


@patients_lost.variant
def clinic_patients_only(clinic, lab):
    return _only(clinic["patient_id"], clinic, lab)


@integrate_sources.mistake("The lab's weights are not in kilograms. A pound is less than half a kilogram.")
def pounds_kept(clinic, lab):
    return integrate_sources(clinic, lab.assign(weight_lb=lab["weight_lb"] / _KG_PER_POUND))


@pounds_kept.variant
def converted_backwards(clinic, lab):
    return integrate_sources(clinic, lab.assign(weight_lb=lab["weight_lb"] / _KG_PER_POUND**2))


@integrate_sources.mistake("Where both sources have a weight, you took the lab's. The clinic's comes first.")
def lab_preferred(clinic, lab):
    both = _joined(clinic, lab, "outer")
    return _with_weight(both, (both["weight_lb"] * _KG_PER_POUND).fillna(both["weight_kg"]))


@integrate_sources.mistake("You never use the lab's weights. Use them where the clinic has no weight.")
def lab_weight_unused(clinic, lab):
    both = _joined(clinic, lab, "outer")
    return _with_weight(both, both["weight_kg"])


@integrate_sources.mistake(
    "Patients who are only in the lab's table have no patient_id. Their key is in its `id` column."
)
def key_lost(clinic, lab):
    everyone = integrate_sources(clinic, lab)
    everyone["patient_id"] = everyone["patient_id"].where(everyone["patient_id"].isin(clinic["patient_id"]))
    return everyone.sort_values("patient_id", kind="stable", ignore_index=True)


def _divide(top, bottom):
    """Divide by `bottom`, or by 1 where it is 0."""
    return top / np.where(bottom == 0, 1, bottom)


@task(
    points=2,
    scratch=True,
    unchanged=True,
    hints=[
        "axis=0 gives one minimum for each column.",
        "A constant column has a range of 0. Divide it by 1 instead, and its zeros stay zeros.",
    ],
)
def min_max_scale(X: np.ndarray) -> np.ndarray:
    """Return a new array with each column normalized to the range [0, 1].

    `X` is a 2-D array of floats or integers. Each value x becomes (x - min) /
    (max - min), with the minimum and maximum of its own column. A constant
    column becomes 0. The result holds floats.

    Example: [[1, 7], [2, 7], [5, 7]] gives [[0, 0], [0.25, 0], [1, 0]].
    """
    return _divide(X - X.min(axis=0), np.ptp(X, axis=0))


@min_max_scale.mistake("You used one minimum and maximum for the whole table. Each column needs its own.")
def whole_table_range(X):
    return _divide(X - X.min(), np.ptp(X))


@min_max_scale.mistake(
    "You scaled each row. Features are columns: use axis=0 to get the minimum and maximum of each column."
)
def rows_scaled(X):
    return min_max_scale(X.T).T


@min_max_scale.mistake(
    "Brackets are missing: division comes before subtraction, so you did not divide by the range."
)
def range_not_bracketed(X):
    low, high = X.min(axis=0), X.max(axis=0)
    return np.where(high == low, 0, (X - low) / high - low)


@range_not_bracketed.variant
def range_not_bracketed_or_guarded(X):
    return (X - X.min(axis=0)) / X.max(axis=0) - X.min(axis=0)


@range_not_bracketed.variant
def top_not_bracketed(X):
    return np.where(np.ptp(X, axis=0) == 0, 0, X - _divide(X.min(axis=0), np.ptp(X, axis=0)))


@min_max_scale.mistake(
    "You divided by the maximum. Subtract the minimum, and divide by the range, max - min."
)
def divided_by_maximum(X):
    return _divide(X - X.min(axis=0), X.max(axis=0))


@divided_by_maximum.variant
def share_of_maximum(X):
    return np.where(np.ptp(X, axis=0) == 0, 0, _divide(X, X.max(axis=0)))


@divided_by_maximum.variant
def share_of_maximum_unguarded(X):
    return X / X.max(axis=0)


@min_max_scale.mistake("These are z-scores. Min-max scaling uses the minimum and the range instead.")
def z_scores(X):
    return standardize(X, X)


@min_max_scale.mistake("The minimum was not subtracted, so the columns do not start at 0.")
def minimum_not_subtracted(X):
    return np.where(np.ptp(X, axis=0) == 0, 0, _divide(X, np.ptp(X, axis=0)))


@min_max_scale.mistake(
    "A constant column must become 0. Its range is 0, so it needs a case of its own.", id="constant_column"
)
def constant_column_nan(X):
    return np.where(np.ptp(X, axis=0) == 0, np.nan, min_max_scale(X))


@constant_column_nan.variant
def constant_column_kept(X):
    return np.where(np.ptp(X, axis=0) == 0, X, min_max_scale(X))


@min_max_scale.mistake(_INTEGER_RESULT, id="integer_result")
def integer_scaled(X):
    return min_max_scale(X).astype(X.dtype)


@task(
    points=3,
    scratch=True,
    unchanged=True,
    hints=[
        "Every statistic comes from `train`; `test` is only transformed.",
        "NumPy's `std` divides by n, which is right here. The `std` of pandas divides by n - 1.",
    ],
)
def standardize(train: np.ndarray, test: np.ndarray) -> np.ndarray:
    """Return a new array: `test` scaled by the statistics of `train`.

    Both are 2-D arrays of floats or integers, with the same columns. Each value
    x of `test` becomes (x - mean) / deviation. Take the mean and the population
    standard deviation (divide by n) from that column of `train`. If the column
    is constant in `train`, only subtract the mean. The result holds floats.

    Example: train [[1, 7], [5, 7]] and test [[4, 10]] give [[0.5, 3]].
    """
    return _divide(test - train.mean(axis=0), train.std(axis=0))


@standardize.mistake(
    "You used the test rows for the mean or the deviation. Take both only from the training rows, or "
    "information leaks from the test rows."
)
def fitted_on_test(train, test):
    return standardize(test, test)


@fitted_on_test.variant
def fitted_on_both(train, test):
    return standardize(np.vstack([train, test]), test)


@fitted_on_test.variant
def deviation_of_test(train, test):
    return _divide(test - train.mean(axis=0), test.std(axis=0))


@fitted_on_test.variant
def mean_of_test(train, test):
    return _divide(test - test.mean(axis=0), train.std(axis=0))


@standardize.mistake(
    "You used the sample deviation, with divisor n - 1. Use the population deviation, with n."
)
def sample_deviation(train, test):
    return _divide(test - train.mean(axis=0), train.std(axis=0, ddof=1))


@standardize.mistake("You divided by the variance. The standard deviation is its square root.")
def divided_by_variance(train, test):
    return _divide(test - train.mean(axis=0), train.var(axis=0))


@standardize.mistake("You used one mean and deviation for the whole table. Each column needs its own.")
def whole_table_statistics(train, test):
    return _divide(test - train.mean(), train.std())


@standardize.mistake("You returned both tables. Return only the scaled `test`.")
def both_returned(train, test):
    return standardize(train, train), standardize(train, test)


@standardize.mistake("You returned the training rows, scaled. Learn from `train`, and transform `test`.")
def train_returned(train, test):
    return standardize(train, train)


@standardize.mistake(
    "If a column is constant in `train`, subtract its mean and do not divide. Its test values may "
    "differ from that constant.",
    id="constant_column",
)
def constant_column_divided(train, test):
    return (test - train.mean(axis=0)) / train.std(axis=0)


@constant_column_divided.variant
def constant_column_zeroed(train, test):
    return np.where(train.std(axis=0) == 0, 0, standardize(train, test))


@constant_column_divided.variant
def constant_column_not_centred(train, test):
    return np.where(train.std(axis=0) == 0, test, standardize(train, test))


@constant_column_divided.variant
def constant_column_epsilon(train, test):
    return (test - train.mean(axis=0)) / (train.std(axis=0) + 1e-8)


@constant_column_divided.variant
def constant_column_smaller_epsilon(train, test):
    return (test - train.mean(axis=0)) / (train.std(axis=0) + 1e-12)


@standardize.mistake(_INTEGER_RESULT, id="integer_result")
def integer_standardized(train, test):
    return standardize(train, test).astype(test.dtype)


@task(
    points=2,
    scratch=True,
    hints=[
        "The shape is (len(values), len(categories)), whichever values occur.",
        "Compare each value with each category.",
    ],
)
def one_hot(values: list[str], categories: list[str]) -> np.ndarray:
    """Return a 0/1 matrix: a row for each value, a column for each category.

    Both arguments are non-empty lists of strings, and no category repeats. Cell
    (i, j) is 1 if values[i] equals categories[j], and otherwise 0. So a value
    that is not in `categories` gets a row of 0s.

    Example: ["tea", "milk", "soda"] with the categories
    ["tea", "coffee", "milk"] gives [[1, 0, 0], [0, 0, 1], [0, 0, 0]].
    """
    return np.array([[int(value == category) for category in categories] for value in values])


@one_hot.mistake("Your columns are in alphabetical order. They must follow the order of `categories`.")
def columns_sorted(values, categories):
    return one_hot(values, sorted(categories))


@one_hot.mistake(
    "Your columns come from the values that occur. Take them from `categories`, so that training and test "
    "rows get the same columns."
)
def columns_from_values(values, categories):
    return one_hot(values, sorted(set(values)))


@columns_from_values.variant
def columns_in_order_seen(values, categories):
    return one_hot(values, list(dict.fromkeys(values)))


@one_hot.mistake("Your function fails on a value that is not in `categories`. Such a value gets a row of 0s.")
def unknown_value(values, categories):
    return np.eye(len(categories))[[categories.index(value) for value in values]]


@unknown_value.variant
def unknown_as_last(values, categories):
    return one_hot([value if value in categories else categories[-1] for value in values], categories)


@unknown_value.variant
def unknown_as_first(values, categories):
    return one_hot([value if value in categories else categories[0] for value in values], categories)


@one_hot.mistake(
    "The first category has no column. Dropping one is dummy coding; one-hot encoding keeps them all."
)
def first_column_dropped(values, categories):
    return one_hot(values, categories)[:, 1:]


@task(
    points=4,
    scratch=True,
    compare=lambda answer: (up_to_sign(answer[0]), answer[1]),
    hints=[
        "np.cov treats rows as features unless you pass rowvar=False.",
        "np.linalg.eigh returns the eigenvalues in ascending order, and the eigenvectors as columns.",
        "Project the centred data, and divide by the sum of all eigenvalues, not only of those you keep.",
    ],
)
def pca(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Return `(scores, shares)` of the first k principal components.

    `X` is a 2-D array of floats or integers, with two or more columns and more
    rows than columns. Centre each column, but do not scale it. The components
    are the unit eigenvectors of the covariance matrix, with the largest
    eigenvalue first. No two eigenvalues are equal.

    `scores` has the shape (len(X), k). Column j holds the centred rows
    projected on component j, with either sign. `shares` has k entries: each
    component's eigenvalue divided by the sum of all eigenvalues.

    Example: [[7, 5], [3, 5], [5, 6], [5, 4]] with k = 1 gives the scores
    [[2], [-2], [0], [0]] and the shares [0.8].
    """
    centred = X - X.mean(axis=0)
    _, singular, components = np.linalg.svd(centred)
    return centred @ components[:k].T, singular[:k] ** 2 / np.sum(singular**2)


def _eigen(X):
    """Return the covariance's eigenvalues, and its eigenvectors as columns, the largest first."""
    variances, vectors = np.linalg.eigh(np.cov(X, rowvar=False))
    return variances[::-1], vectors[:, ::-1]


@pca.mistake(
    "The data were not centred. Subtract the column means before you decompose and before you project."
)
def not_centred(X, k):
    return X @ _eigen(X)[1][:, :k], pca(X, k)[1]


@not_centred.variant
def never_centred(X, k):
    _, singular, components = np.linalg.svd(X)
    return X @ components[:k].T, singular[:k] ** 2 / np.sum(singular**2)


@pca.mistake("You also scaled the columns, which changes the components. Here they are only centred.")
def columns_scaled(X, k):
    return pca(standardize(X, X), k)


@pca.mistake("You kept the directions of least variance. `eigh` lists the smallest eigenvalue first.")
def smallest_first(X, k):
    scores, shares = pca(X, X.shape[1])
    return scores[:, ::-1][:, :k], shares[::-1][:k]


@pca.mistake("You took rows of the eigenvector matrix. Each eigenvector is a column of it.")
def rows_as_components(X, k):
    return (X - X.mean(axis=0)) @ _eigen(X)[1][:k].T, pca(X, k)[1]


@rows_as_components.variant
def rows_reordered(X, k):
    return (X - X.mean(axis=0)) @ _eigen(X)[1][::-1, ::-1][:k].T, pca(X, k)[1]


@pca.mistake(
    "You divide by the variance of the k components that you keep. Divide by the variance of all components."
)
def share_of_kept(X, k):
    scores, shares = pca(X, k)
    return scores, shares / shares.sum()


@pca.mistake("These are the variances of the components. Divide them by the total variance to get shares.")
def variances_returned(X, k):
    return pca(X, k)[0], _eigen(X)[0][:k]


@pca.mistake("Your shares come from the singular values. Square the singular values first.")
def singular_values_not_squared(X, k):
    singular = np.linalg.svd(X - X.mean(axis=0), compute_uv=False)
    return pca(X, k)[0], singular[:k] / singular.sum()


@task(
    points=2,
    unchanged=True,
    hints=[
        "Make one generator from the seed: np.random.default_rng(seed).",
        "Draw row numbers, then index X with them.",
    ],
)
def sample_rows(X: np.ndarray, n: int, replace: bool, seed: int) -> np.ndarray:
    """Return a new 2-D array of n rows of X, drawn at random.

    Every row has the same chance, also if it equals another row. If `replace`
    is False, no row is drawn twice, and n is from 1 to len(X). If it is True,
    each draw is from all the rows, and n may be larger.

    The same `seed` (0 or more) gives the same result, and a different seed
    gives different draws. Any library is allowed.

    Example: 2 rows of [[1, 2], [3, 4], [5, 6]] may be [[5, 6], [1, 2]]. With
    replacement, they may also be [[3, 4], [3, 4]].
    """
    return np.random.default_rng(seed).choice(X, n, replace=replace)


@sample_rows.mistake("A row was drawn twice although `replace` is False.")
def always_replaced(X, n, replace, seed):
    return sample_rows(X, n, True, seed)


@sample_rows.mistake(
    "No row is ever drawn twice, although `replace` is True. Each draw must be from all the rows."
)
def never_replaced(X, n, replace, seed):
    return sample_rows(X, n, False, seed)


@sample_rows.mistake(
    "You took the first n rows. Tables are often sorted, so these rows may not be typical. Draw at random."
)
def first_rows(X, n, replace, seed):
    return X[:n]


@sample_rows.mistake("These are row numbers. Return the rows of X that they point to.")
def row_numbers(X, n, replace, seed):
    return np.random.default_rng(seed).choice(len(X), n, replace=replace)


@sample_rows.mistake("The same seed gave different samples. Make the generator from `seed`.")
def seed_unused(X, n, replace, seed):
    return sample_rows(X, n, replace, None)


@sample_rows.mistake("Different seeds give the same sample. Make the generator from the `seed` argument.")
def fixed_seed(X, n, replace, seed):
    return sample_rows(X, n, replace, 42)


@task(
    points=2,
    plot=True,
    seconds=20,
    uses=["standardize", "pca"],
    hints=[
        "`standardize(X, X)` scales a table by its own means and deviations. Give the result to your `pca`.",
        "Call `plt.scatter` once for each class, with `scores[labels == c, 0]` and `scores[labels == c, 1]`.",
    ],
)
def plot_pca_scores(X: np.ndarray, labels: np.ndarray) -> None:
    """Draw the rows of X on their first two principal components.

    Standardize the columns of `X`, and then find the scores with `pca`. Draw
    one scatter plot, with the first component on the x-axis and the second on
    the y-axis. `labels` has the class of each row, as an integer: give each
    class its own colour. Label both axes.
    """
    _draw_scores(pca(standardize(X, X), 2)[0], labels)


def _draw_scores(scores, labels):
    import matplotlib.pyplot as plt

    first, second = scores.T
    plt.scatter(first, second, c=labels)
    plt.xlabel("first component")
    plt.ylabel("second component")


@plot_pca_scores.mistake(
    "The columns were not standardized, so the column with the largest numbers decides the first component."
)
def not_standardized(X, labels):
    _draw_scores(pca(X, 2)[0], labels)


@plot_pca_scores.mistake("The axes are swapped. The first component belongs on the x-axis.")
def components_swapped(X, labels):
    _draw_scores(pca(standardize(X, X), 2)[0][:, ::-1], labels)


@plot_pca_scores.mistake("All points have the same colour. Give each class its own colour.")
def one_colour(X, labels):
    plot_pca_scores(X, np.zeros_like(labels))


# The wine table has 13 measurements. Without scaling, the first principal
# component holds 99.8% of the variance. After standardizing, it holds 36%. Why?
choice(
    "why_one_component",
    {
        "The 13 measurements are almost perfectly correlated.": (
            "Standardizing does not change correlations. If they were almost perfect, the first share "
            "would still be near 100% afterwards."
        ),
        "One column has much larger numbers than the others.": True,
        "Standardizing removes most of the information in the table.": (
            "Standardizing loses nothing: you can multiply and add to get the table back. It gives each "
            "column the same variance."
        ),
        "One measurement is enough to predict the kind of grape.": (
            "PCA never sees the classes. A large share of the variance does not tell you how well a "
            "component predicts."
        ),
    },
    hints=[
        "Compare the columns' standard deviations: 314 for proline, and less than 15 for every other column."
    ],
)


# In the plot of the first two components, the three kinds of grape form three
# groups with little overlap. The two components hold 55% of the variance. What
# can you conclude?
choice(
    "what_scores_show",
    {
        "PCA used the classes to find the axes that separate them best.": (
            "`pca` gets only X. It looks for the largest variance, and the classes only colour the points "
            "afterwards."
        ),
        "A classifier on these two components would be right for 55% of the wines.": (
            "55% is a share of the variance, not an accuracy. The groups hardly overlap, so a classifier "
            "would do much better."
        ),
        "The two axes are the two most useful of the 13 measurements.": (
            "PCA does not select columns. Each component is a weighted sum of all 13 measurements."
        ),
        "Wines from different grapes differ in their chemical measurements.": True,
    },
    hints=["Which arguments did you give to `pca`? And which part of the table is not in the plot?"],
)


# The IQR rule marks 25 of the 569 tumours as outliers, because their area is
# very large. All 25 are malignant. You want to train a model that finds cancer.
# What should you do with them?
choice(
    "outlying_tumours",
    {
        "Check that the values are real, and then keep them in the table.": True,
        "Remove them, because values outside the fences are errors.": (
            "The rule finds unusual values, not wrong ones. You would remove 25 real cancers, which are "
            "the cases that you want to find."
        ),
        "Replace their areas by the mean area, so that no row is lost.": (
            "That replaces true measurements by false ones, and hides the clearest sign that these "
            "tumours are malignant."
        ),
        "Normalize the column to [0, 1], which removes the outliers.": (
            "Normalization moves the values and the fences together. The same 25 tumours would still be "
            "outliers."
        ),
    },
    hints=["Is a very large area impossible, like a negative salary?"],
)
