import numpy as np
import pandas as pd
import preprocessing_helpers as helpers
import pytest

NAN = np.nan


def people(rng, n, **columns):
    """Records that need no repair on 2021-09-10, but for the columns given."""
    years = rng.integers(1950, 2000, n)
    sound = {
        "id": rng.permutation(n) + 300,
        "occupation": rng.choice(["cook", "bus driver", "Pilot"], n).tolist(),
        "salary": rng.integers(20, 90, n) * 1000,
        "birthday": [f"{year}-0{rng.integers(1, 8)}-{rng.integers(10, 29)}" for year in years],
        "age": 2021 - years,
    }
    return pd.DataFrame(sound | columns, index=rng.permutation(n) * 2 + 10)


@pytest.mark.parametrize("salary", [[-1, 0, 1, -52000, 300, 70000], [-0.5, 0, NAN, 0.5, -900, 41000.5]])
def test_clean_cells(clean_records, rng, salary):
    """Repairs blank occupations and negative salaries, and nothing else"""
    table = people(
        rng, 6, occupation=["", "   ", None, "bus driver", " ", "Cook"], salary=rng.permutation(salary)
    )
    clean_records.matches_reference(table, "2021-09-10")


@pytest.mark.parametrize("today", ["2021-09-10", "2032-03-01", "2019-12-31"])
def test_clean_ages(clean_records, rng, today):
    """Takes ages from the birthdays, on any day"""
    days = [today[5:]] * 4 + ["09-09", "09-11", "10-01", "08-30", "01-01", "02-28", "03-02", "12-30"]
    years = rng.integers(1950, 2000) + np.arange(len(days))
    table = people(rng, len(days), birthday=[f"{year}-{day}" for year, day in zip(years, days, strict=True)])
    clean_records.matches_reference(table, today)


@pytest.mark.parametrize("changes", [{"age": 3}, {"salary": -7}])
def test_clean_duplicates(clean_records, rng, changes):
    """Keeps the first of equal rows"""
    table = people(rng, 5, salary=[-3, 20000, 31000, 45000, 52000])
    first, second, third = (table.iloc[[row]] for row in range(3))
    later = [second, first.assign(**changes), third.assign(id=999), third.assign(salary=1), second]
    table = pd.concat([table, *later]).iloc[[0, 1, 5, 2, 6, 7, 3, 8, 9, 4]].set_axis(rng.permutation(10) + 50)
    clean_records.matches_reference(table, "2021-09-10")


def around_fences(rng, n, k):
    """Integers with one value on each fence and one just beyond. Quartiles and fences are whole numbers."""
    values = 16 * (np.cumsum(rng.permutation(n) + 1) - 40)
    q1, q3 = np.quantile(values, [0.25, 0.75])
    low, high = q1 - k * (q3 - q1), q3 + k * (q3 - q1)
    values[[0, 1, -2, -1]] = low - 1, low, high, high + 1
    return rng.permutation(values)


@pytest.mark.parametrize(("n", "k"), [(20, 1.5), (25, 3), (18, 0.5), (31, 1)])
def test_outliers_both_sides(iqr_outliers, rng, n, k):
    """Flags outliers on both sides, for any k"""
    values = np.array([*rng.normal(0, 1, n), -2.6, 2.9, -3.7, 4.1, -30, 70]) * 3 + rng.integers(-50, 50)
    iqr_outliers.matches_reference(rng.permutation(values), k)


@pytest.mark.parametrize(
    ("n", "k", "unit"),
    [
        (13, 1.5, 1),
        (14, 1.5, 1 / 64),
        (15, 2, 1),
        (16, 1, 1 / 16),
        (18, 3, 1),
        (20, 1.5, 1),
        (17, 1.5, 2**-17),
    ],
)
def test_outliers_at_fences(iqr_outliers, rng, n, k, unit):
    """A value on a fence is no outlier, but one just outside it is"""
    iqr_outliers.matches_reference(around_fences(rng, n, k) * unit, k)


@pytest.mark.parametrize(
    ("values", "k"),
    [
        ([4, 4, 4, 4, 4, 4, 4, 5, 1], 1.5),
        ([1, 2, 3, 4, 5, 6, 7, 8, 9], 0),
        ([2, 2, 2], 1.5),
        ([6], 1.5),
        ([1, 2, 2, 2, 2, 3, 3, 3, 9, 9], 1.5),
    ],
)
def test_outliers_narrow(iqr_outliers, rng, values, k):
    """Handles repeated values, an IQR of 0 and a k of 0"""
    iqr_outliers.matches_reference(rng.permutation(values) + rng.integers(10, 40), k)


@pytest.mark.parametrize(("n", "window"), [(12, 3), (15, 5), (20, 9), (6, 1)])
def test_average_windows(moving_average, rng, n, window):
    """Smooths with any odd window"""
    moving_average.matches_reference(rng.normal(5, 10, n), window)


@pytest.mark.parametrize(("n", "window"), [(5, 5), (4, 7), (3, 11), (1, 3)])
def test_average_short(moving_average, rng, n, window):
    """Handles a series no longer than the window"""
    moving_average.matches_reference(rng.normal(5, 10, n), window)


@pytest.mark.parametrize("window", [3, 7])
def test_average_integers(moving_average, rng, window):
    """Handles integers, zeros among them"""
    moving_average.matches_reference(rng.permutation([0, 0, *rng.integers(-20, 40, 12)]), window)


def sources(rng, shared, clinic_only, lab_only):
    """Two tables in no order. Of the shared patients, one has no weight in each table, and one in neither."""
    ids = rng.permutation(np.arange(90, 120))
    clinic_ids, lab_ids = ids[: shared + clinic_only], [*ids[:shared], *ids[-1 : -1 - lab_only : -1]]
    n, m = len(clinic_ids), len(lab_ids)
    clinic = pd.DataFrame(
        {"patient_id": clinic_ids, "age": rng.uniform(20, 80, n).round(), "weight_kg": rng.uniform(50, 99, n)}
    )
    lab = pd.DataFrame(
        {"id": lab_ids, "weight_lb": rng.uniform(110, 220, m), "glucose": rng.uniform(70, 160, m)}
    )
    clinic.loc[[0, 1], "weight_kg"] = NAN
    clinic.loc[3, "age"] = NAN
    lab.loc[[1, 2], "weight_lb"] = NAN
    lab.loc[2, "glucose"] = NAN
    return clinic.iloc[rng.permutation(n)], lab.iloc[rng.permutation(m)]


@pytest.mark.parametrize("sizes", [(5, 0, 0), (4, 2, 3)])
def test_integrate_weights(integrate_sources, rng, sizes):
    """Takes each weight from the right source, in kilograms"""
    integrate_sources.matches_reference(*sources(rng, *sizes))


@pytest.mark.parametrize("sizes", [(4, 3, 2), (0, 4, 4)])
def test_integrate_everyone(integrate_sources, rng, sizes):
    """Has one row for each patient of either source, in order"""
    helpers.check_table(integrate_sources, *sources(rng, *sizes))


def features(rng, rows, columns):
    """Columns with different centres and spreads; the second spans less than 1, the third is negative."""
    spread, centre = np.array([12, 0.2, 3, 400, 1]), np.array([40, 0.5, -30, 2000, 0])
    steps = np.column_stack([rng.permutation(np.linspace(-1, 1, rows)) for _ in range(columns)])
    return (steps + rng.uniform(-0.3, 0.3, (rows, columns))) * spread[:columns] + centre[:columns]


def with_constant(X, column, constant):
    X[:, column] = constant
    return X


@pytest.mark.parametrize("shape", [(9, 3), (4, 4), (7, 1), (3, 5)])
def test_scale_any_shape(min_max_scale, rng, shape):
    """Scales each column by itself, in tables of any shape"""
    min_max_scale.matches_reference(features(rng, *shape))


def test_scale_small_spans(min_max_scale, rng):
    """A column with a small span is not constant"""
    min_max_scale.matches_reference(features(rng, 6, 2) / 1000)


@pytest.mark.parametrize(("rows", "column", "constant"), [(6, 0, 2.5), (5, 2, -4), (4, 1, 0), (1, 0, 3)])
@pytest.mark.weight(0.25)
def test_scale_constant(min_max_scale, rng, rows, column, constant):
    """Turns a constant column into zeros"""
    min_max_scale.matches_reference(with_constant(features(rng, rows, 3), column, constant))


@pytest.mark.parametrize("low", [-60, 5])
def test_scale_integers(min_max_scale, rng, low):
    """Handles integers"""
    min_max_scale.matches_reference(low + rng.permutation(40)[:18].reshape(6, 3))


@pytest.mark.parametrize(
    ("rows", "test_rows", "columns"), [(9, 4, 3), (4, 4, 4), (7, 3, 1), (6, 1, 2), (3, 8, 5)]
)
def test_standardize_any_shape(standardize, rng, rows, test_rows, columns):
    """Scales by the training rows alone, in tables of any shape"""
    standardize.matches_reference(features(rng, rows, columns), features(rng, test_rows, columns) * 1.5)


@pytest.mark.parametrize(("rows", "column", "constant"), [(6, 0, 2.5), (8, 2, -4), (4, 1, 0), (1, 0, 3)])
@pytest.mark.weight(0.25)
def test_standardize_constant(standardize, rng, rows, column, constant):
    """Only centres a column that is constant in the training rows"""
    test = with_constant(features(rng, 3, 3), column - 1, 7)
    standardize.matches_reference(with_constant(features(rng, rows, 3), column, constant), test)


@pytest.mark.parametrize("train_type", [int, float])
def test_standardize_integers(standardize, rng, train_type):
    """Handles integers"""
    values = rng.permutation(60)[:30].reshape(10, 3) - 20
    standardize.matches_reference(values[:6].astype(train_type), values[6:])


@pytest.mark.parametrize(
    "categories",
    [["north", "east", "south", "west"], ["yes", "no"], ["red", "dark red", "Red", "re"], ["2", "10", "1"]],
)
def test_one_hot_order(one_hot, rng, categories):
    """Follows the order of the categories, and matches them exactly"""
    one_hot.matches_reference(rng.permutation(categories * 2).tolist(), categories)


@pytest.mark.parametrize(
    ("values", "categories"),
    [
        (["ash", "oak", "elm", "oak"], ["oak", "fir", "ash"]),
        (["fir"], ["oak", "fir", "ash"]),
        (["oak", "Oak", "yew", "oaks"], ["oak"]),
        (["yew", "elm"], ["oak", "ash"]),
    ],
)
@pytest.mark.weight(0.25)
def test_one_hot_unknown(one_hot, rng, values, categories):
    """Gives zeros for unused categories and unknown values"""
    one_hot.matches_reference(rng.permutation(values).tolist(), categories)


def cloud(rng, rows, columns):
    """Points off the origin, turned at random, whose spread halves from one component to the next."""
    noise = rng.normal(size=(rows, columns))
    scores = np.linalg.qr(noise - noise.mean(axis=0))[0] * 200 / 2.0 ** np.arange(columns)
    return scores @ np.linalg.qr(rng.normal(size=(columns, columns)))[0] + rng.uniform(10, 50, columns)


@pytest.mark.parametrize(("rows", "columns", "k"), [(12, 3, 2), (9, 2, 1), (15, 5, 3), (10, 4, 1)])
def test_pca_reduces(pca, rng, rows, columns, k):
    """Keeps the components of most variance, with their shares of the total"""
    pca.matches_reference(cloud(rng, rows, columns), k)


@pytest.mark.parametrize("columns", [3, 5, 6])
def test_pca_all_components(pca, rng, columns):
    """Orders all the components"""
    pca.matches_reference(cloud(rng, 10, columns), columns)


@pytest.mark.parametrize("k", [1, 2])
def test_pca_integers(pca, rng, k):
    """Handles integers"""
    pca.matches_reference(cloud(rng, 11, 3).astype(int), k)


def distinct_rows(rng, rows, columns):
    return rng.permutation(rows * columns).reshape(rows, columns) / 4 - 5


def test_sample_without_replacement(sample_rows, rng):
    """Without replacement, any set of distinct rows can be drawn"""
    helpers.check_spread(sample_rows, distinct_rows(rng, 90, 3), 45, False, 5)
    X = distinct_rows(rng, 8, 1)
    helpers.drawn_rows(sample_rows, X, 8, False, 3)
    helpers.drawn_rows(sample_rows, X, 1, False, 3)
    samples = {frozenset(helpers.drawn_rows(sample_rows, X, 4, False, seed)) for seed in range(24)}
    if len(samples) == 1:
        sample_rows.fails_as("fixed_seed")
    assert len(set().union(*samples)) == len(X), "One of the rows is never drawn."
    assert len(samples) > 8, "Only a few of the possible samples are ever drawn."
    repeated = X[[0, 1, 0, 2, 0]]
    everything = np.ravel(sample_rows(repeated, 5, False, 1))
    sample_rows.expect(np.sort(everything), np.sort(repeated.ravel()), "Equal rows count separately.")


def test_sample_with_replacement(sample_rows, rng):
    """With replacement, every row is equally likely at every draw"""
    helpers.check_spread(sample_rows, distinct_rows(rng, 80, 2), 80, True, 9)
    counts = np.bincount(helpers.drawn_rows(sample_rows, distinct_rows(rng, 5, 2), 500, True, 2), minlength=5)
    assert np.abs(counts - 100).max() < 50, "Some rows are drawn far more often than others."


@pytest.mark.parametrize(("replace", "seed"), [(False, 0), (True, 0), (True, 17)])
def test_sample_seeds(sample_rows, rng, replace, seed):
    """The same seed repeats the sample, and another changes it"""
    helpers.check_seeds(sample_rows, distinct_rows(rng, 60, 2), 25, replace, seed)


@pytest.mark.parametrize(("classes", "columns"), [([0, 1], 3), ([2, 5, 7, 8], 5)])
def test_scores_any_classes(plot_pca_scores, standardize, pca, rng, classes, columns):
    """Draws any table, with any classes"""
    X = cloud(rng, 60, columns) * 4.0 ** np.arange(columns)
    scaled, unscaled = (pca.reference(table, 2)[0] for table in (standardize.reference(X, X), X))
    labels = rng.permutation(np.resize(classes, len(X)))
    helpers.check_scores(plot_pca_scores, X, labels, scaled, unscaled)
