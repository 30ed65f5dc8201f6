"""Preprocessing

In a 2-D array, rows are records and columns are features. Arrays hold floats or integers, and no NaN.
"""

import numpy as np
import pandas as pd

from grader import task, up_to_sign

IMPORTS = ["import numpy as np", "import pandas as pd"]

_KG_PER_POUND = 0.45359237
_INTEGER_RESULT = "The results lost their fractions. A copy of an integer array can hold only whole numbers."


@task(
    points=4,
    unchanged=True,
    seconds=10,
    hints=[
        "Start from table.copy(), and make one repair at a time.",
        "A blank occupation is either missing (`isna`) or empty once stripped (`str.strip`).",
        "Subtract the years, then take 1 off where (month, day) of the birthday is still to come.",
    ],
)
def clean_records(table: pd.DataFrame, today: str) -> pd.DataFrame:
    """Return a new DataFrame of people's records, repaired and without duplicate rows.

    `table` has the columns id, occupation (text), salary (a number or NaN), birthday and age. Birthdays
    and `today` are text such as "2024-06-15"; no birthday is missing, after `today` or on 29 February.

    1. An occupation that is missing, empty or only spaces becomes "unknown". No other starts or ends
       with a space.
    2. A negative salary becomes NaN. A salary of 0 is valid.
    3. The birthday is trusted: age becomes the number of years completed on `today`. A year is completed
       on the birthday itself.
    4. After these repairs, drop each row that equals an earlier row in every column (NaN equals NaN).

    Nothing else changes: birthdays stay text, and the rows that remain keep their order and their index
    labels, which are distinct.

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
    "People whose birthday is still to come this year are one year too old. Compare month and day too."
)
def years_subtracted(table, today):
    return _cleaned_but(table, today, age=[int(today[:4]) - int(born[:4]) for born in table["birthday"]])


@clean_records.mistake(
    "Some ages are off by one on or near the birthday. A year is completed on the birthday itself, and "
    "years differ in length: compare month and day rather than dividing days."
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


@clean_records.mistake(
    "The rows were numbered anew. Keep their index labels, so that each can be traced back."
)
def index_reset(table, today):
    return clean_records(table, today).reset_index(drop=True)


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

    `values` is a 1-D array of floats or integers, in any order, and k is 0 or more. Q1 and Q3 are the
    quartiles by linear interpolation (NumPy's default), and IQR = Q3 - Q1. An outlier lies strictly
    outside [Q1 - k * IQR, Q3 + k * IQR]: a value on a fence is not one. The mask has one entry for each
    value, in the order of `values`.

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
    "Nothing is ever flagged. An outlier lies below one fence or above the other, never both at once."
)
def nothing_flagged(values, k):
    return np.zeros(len(values), dtype=bool)


@iqr_outliers.mistake("The mask follows the sorted values. Sort only to find the quartiles.")
def sorted_mask(values, k):
    return iqr_outliers(np.sort(values), k)


@iqr_outliers.mistake("A value exactly on a fence was flagged. Outliers lie strictly outside the fences.")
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
    "Your quartiles follow another convention. Interpolate linearly, at the positions 0.25 (n - 1) and "
    "0.75 (n - 1) of the sorted values."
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
        "The window reaches window // 2 places to each side.",
        "A slice may run past the end, but a negative start counts from the end.",
    ],
)
def moving_average(values: np.ndarray, window: int) -> np.ndarray:
    """Return a new array that smooths a series by a centred moving average.

    `values` is a 1-D array of floats or integers. `window` is odd and at least 1, and may exceed the
    length. Entry i of the result is the mean of the values at positions i - window // 2 to
    i + window // 2, both included. Positions beyond either end are left out, so fewer values are averaged
    there. The result holds floats, and is as long as `values`.

    Example: [2, 4, 9, 2, 5] with window 3 gives [3, 5, 5, 5.3333, 3.5].
    """
    reach = window // 2
    return np.array([values[max(i - reach, 0) : i + reach + 1].mean() for i in range(len(values))])


@moving_average.mistake(
    "Your window ends at each position, so the curve lags behind. It must be centred there."
)
def trailing_window(values, window):
    return np.array([values[max(i - window + 1, 0) : i + 1].mean() for i in range(len(values))])


@moving_average.mistake(
    "Near the ends you averaged in values that are not there, such as zeros or repeats. Use only the "
    "values that exist, and divide by their number."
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
    "Your window reaches `window` places to each side. That is its whole width, centre included."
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


@moving_average.mistake("The window lacks its last value. A slice stops before its upper end.")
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
    """Return a new DataFrame that combines a clinic's and a lab's records of patients.

    `clinic` has the columns patient_id, age and weight_kg. `lab` has id, weight_lb and glucose.
    patient_id and id are the same integer key, which occurs at most once in each table. Rows come in any
    order and with any index, and other cells may be NaN.

    The result has the columns patient_id, age, weight_kg and glucose, and one row for each patient in
    either table, sorted by patient_id and indexed 0, 1, 2, ... weight_kg is the clinic's weight if it has
    one, and otherwise the lab's, converted (1 lb = 0.45359237 kg). What neither table knows is NaN.

    Example: the clinic's (3, 50, NaN) and the lab's (3, 200, 95) become (3, 50, 90.7185, 95).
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
    "Patients whom only one source knows are missing. Keep everyone: that is an outer join."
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


@integrate_sources.mistake("The lab's weights are never used. They stand in wherever the clinic has none.")
def lab_weight_unused(clinic, lab):
    both = _joined(clinic, lab, "outer")
    return _with_weight(both, both["weight_kg"])


@integrate_sources.mistake(
    "Patients whom only the lab knows have no patient_id. Their key is in the lab's `id` column."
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
        "A constant column has a range of 0. Dividing it by 1 instead leaves its zeros alone.",
    ],
)
def min_max_scale(X: np.ndarray) -> np.ndarray:
    """Return a new array with each column mapped to [0, 1].

    `X` is a 2-D array of floats or integers. Each value x becomes (x - min) / (max - min), with the
    minimum and maximum of its own column. A constant column becomes 0. The result holds floats.

    Example: [[1, 7], [2, 7], [5, 7]] gives [[0, 0], [0.25, 0], [1, 0]].
    """
    return _divide(X - X.min(axis=0), np.ptp(X, axis=0))


@min_max_scale.mistake("You used one minimum and maximum for the whole table. Each column needs its own.")
def whole_table_range(X):
    return _divide(X - X.min(), np.ptp(X))


@min_max_scale.mistake(
    "You scaled each row. Features are columns: take the minimum and maximum down the rows."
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
        "NumPy's `std` divides by n, as asked here. That of pandas divides by n - 1.",
    ],
)
def standardize(train: np.ndarray, test: np.ndarray) -> np.ndarray:
    """Return a new array: `test` scaled by the column means and standard deviations of `train`.

    Both are 2-D arrays of floats or integers, with the same columns. Each value x of `test` becomes
    (x - mean) / deviation, with the mean and the population standard deviation (divisor n) of that column
    of `train`. A column that is constant in `train` is only centred: x - mean. The result holds floats.

    Example: train [[1, 7], [5, 7]] and test [[4, 10]] give [[0.5, 3]].
    """
    return _divide(test - train.mean(axis=0), train.std(axis=0))


@standardize.mistake(
    "The test rows went into the mean or the deviation. Both must come from the training rows alone, or "
    "information leaks from the test set."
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
    "A column that is constant in `train` must be only centred: subtract its mean, and divide by nothing. "
    "Its test values may differ from that constant.",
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
    """Return a matrix of 0s and 1s with a row for each value and a column for each category.

    Both are non-empty lists of strings, and the categories are distinct. Cell (i, j) is 1 if values[i]
    equals categories[j] exactly, and otherwise 0. So the columns follow the order of `categories`, a
    category that never occurs has a column of 0s, and a value that is no category has a row of 0s.

    Example: ["tea", "milk", "soda"] with the categories ["tea", "coffee", "milk"] gives
    [[1, 0, 0], [0, 0, 1], [0, 0, 0]].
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


@one_hot.mistake("It goes wrong on a value that is not among the categories. Such a value gets a row of 0s.")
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

    `X` is a 2-D array of floats or integers, with more rows than columns and at least two columns; k is
    from 1 to the number of columns. Centre each column, but do not scale it. The components are the unit
    eigenvectors of the covariance matrix, by falling eigenvalue; no two eigenvalues are equal.

    `scores` has the shape (len(X), k): column j holds the centred rows projected on component j, with
    either sign. `shares` has k entries: each component's eigenvalue over the sum of all eigenvalues.

    Example: [[7, 5], [3, 5], [5, 6], [5, 4]] with k = 1 gives ([[2], [-2], [0], [0]], [0.8]).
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


@pca.mistake("Your shares add up to 1 among the kept components. Divide by the variance of all of them.")
def share_of_kept(X, k):
    scores, shares = pca(X, k)
    return scores, shares / shares.sum()


@pca.mistake("These are the components' variances. Their shares are the variances over the total.")
def variances_returned(X, k):
    return pca(X, k)[0], _eigen(X)[0][:k]


@pca.mistake("Your shares are those of the singular values. Variance goes with their squares.")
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

    `X` is a 2-D array, and n is at least 1. Rows are drawn whole, each as likely as any other, and may
    come in any order. If `replace` is False, no row is drawn twice, and n is at most len(X). If it is
    True, each draw is from all the rows, and n may exceed len(X). Any generator will do, provided that
    the same `seed` (0 or more) gives the same result, and another seed gives other draws. Equal rows of X
    count separately.

    Example: 2 rows of [[1, 2], [3, 4], [5, 6]] may be [[5, 6], [1, 2]]; with replacement also
    [[3, 4], [3, 4]].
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
    "You took the first n rows. Tables are often sorted, so those are no fair sample of the rest."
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
