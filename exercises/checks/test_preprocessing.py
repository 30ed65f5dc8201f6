import numpy as np
import pandas as pd
import preprocessing_helpers as helpers
import pytest

from grader import lines, load_dataset

NAN = np.nan
NUMBERED_ROWS = np.arange(160).reshape(80, 2)
NOISY = np.array([3.0, 8, 4, 10, 7, 15, 9, 14, 6, 9, 2, 5])


def records(*rows):
    return pd.DataFrame(rows, columns=["id", "occupation", "salary", "birthday", "age"])


def test_clean_lesson_table(clean_records):
    """Cleans the lesson's table of records"""
    clean_records.matches_reference(load_dataset("synthetic_records"), "2024-06-15")


def test_clean_boundaries(clean_records):
    """Knows every kind of blank, keeps a salary of 0, and counts a year on the birthday"""
    table = records(
        (7, " ", -10, "1990-06-16", 43),
        (8, "", 0, "1990-06-15", 33),
        (9, None, 41000, "2001-06-15", 23),
        (10, "nurse", 52000, "1975-01-30", 49),
    )
    clean_records.matches_reference(table, "2024-06-15")


def test_clean_duplicates(clean_records):
    """Drops rows that are equal in every column once repaired"""
    table = records(
        (1, "baker", 30000, "1980-03-02", 44),
        (1, "baker", 30000, "1980-03-02", 14),
        (1, "driver", 30000, "1980-03-02", 44),
        (2, "baker", 30000, "1980-03-02", 44),
    )
    clean_records.matches_reference(table, "2024-06-15")


@pytest.mark.parametrize(
    ("values", "k"), [([12, -20, 10, 15, 11, 40, 13, 14], 1.5), ([5, 1, 7, 14, 6, 4, 8], 3)]
)
def test_outliers_both_sides(iqr_outliers, values, k):
    """Flags values more than k IQRs below Q1 or above Q3"""
    iqr_outliers.matches_reference(np.array(values), k)


@pytest.mark.parametrize(
    ("values", "k"),
    [([4, 30, 2, 6, 5], 1), ([8, 0, 29, 12, 4, 16, -9, 19.5], 0.5), ([0, 4, 8, 12, 16, 25.5], 1)],
)
def test_outliers_at_fences(iqr_outliers, values, k):
    """Interpolates the quartiles, and does not flag a value on a fence"""
    iqr_outliers.matches_reference(np.array(values), k)


def test_average_worked_example(moving_average):
    """Smooths the lesson's five integers, ends included"""
    moving_average.matches_reference(np.array([2, 4, 9, 2, 5]), 3)


@pytest.mark.parametrize("window", [1, 5, 15])
def test_average_windows(moving_average, window):
    """Handles narrow and wide windows"""
    moving_average.matches_reference(NOISY, window)


@pytest.mark.picture
def test_average_picture(moving_average):
    """The smoothed series"""
    series = {
        "yours": moving_average(NOISY, 5),
        "expected": moving_average.reference(NOISY, 5),
        "values": NOISY,
    }
    moving_average.show(lines("Smoothed with a window of 5", range(len(NOISY)), series, x_label="position"))


def test_integrate_worked_example(integrate_sources):
    """Keeps every patient, and prefers the clinic's weight"""
    clinic = pd.DataFrame({"patient_id": [3, 1, 4], "age": [50, 34, 61], "weight_kg": [NAN, 70, 82]})
    lab = pd.DataFrame({"id": [1, 2, 3], "weight_lb": [160, 130, 200], "glucose": [101, 88, 95]})
    integrate_sources.matches_reference(clinic, lab)


def test_integrate_labels(integrate_sources):
    """Returns a DataFrame sorted by patient and indexed from 0"""
    clinic = pd.DataFrame({"patient_id": [9, 5], "age": [28, 45], "weight_kg": [NAN, 64.5]}, index=[7, 3])
    lab = pd.DataFrame({"id": [9, 6, 5], "weight_lb": [NAN, 180, 150], "glucose": [110, NAN, 92]})
    helpers.check_table(integrate_sources, clinic, lab)


@pytest.mark.parametrize(
    "X", [[[2.0, 100], [4, 300], [10, 150]], [[-1.5, 0.25, 8], [0.5, 0.75, 2], [2.5, 0.5, 3]]]
)
def test_scale_columns(min_max_scale, X):
    """Maps each column from its own minimum and maximum to 0 and 1"""
    min_max_scale.matches_reference(np.array(X))


@pytest.mark.parametrize(
    "X", [[[1, 7], [2, 7], [5, 7]], [[3.0, 7], [4, 7], [8, 7]], [[10, 3], [20, 9], [50, 4]]]
)
@pytest.mark.weight(0.25)
def test_scale_constant_and_integers(min_max_scale, X):
    """Handles a constant column and integers"""
    min_max_scale.matches_reference(np.array(X))


def test_standardize_by_train(standardize):
    """Scales the test rows by the mean and population deviation of the training rows"""
    standardize.matches_reference(np.array([[2.0, 10], [4, 30], [9, 80]]), np.array([[5.0, 0], [12, 55]]))


@pytest.mark.parametrize(
    ("train", "test"),
    [
        ([[1, 7], [5, 7]], [[4, 10]]),
        ([[1.0, 2], [4, 2]], [[0.0, 5], [3, 2]]),
        ([[1, 2], [6, 9]], [[4, 3], [8, 1]]),
    ],
)
@pytest.mark.weight(0.25)
def test_standardize_constant_and_integers(standardize, train, test):
    """Only centres a constant column, and handles integers"""
    standardize.matches_reference(np.array(train), np.array(test))


def test_one_hot_order(one_hot):
    """Has one column for each category, in the order given"""
    one_hot.matches_reference(["medium", "small", "large", "small"], ["small", "medium", "large"])


@pytest.mark.parametrize("values", [["tea", "milk", "soda"], ["milk", "milk"]])
@pytest.mark.weight(0.25)
def test_one_hot_unknown(one_hot, values):
    """Handles unused categories and unknown values"""
    one_hot.matches_reference(values, ["tea", "coffee", "milk"])


def test_pca_worked_example(pca):
    """The first component of the lesson's four points holds 80% of the variance"""
    pca.matches_reference(np.array([[7, 5], [3, 5], [5, 6], [5, 4]]), 1)


@pytest.mark.parametrize("k", [1, 2, 4])
def test_pca_iris(pca, k):
    """Reduces the measurements of ten irises"""
    pca.matches_reference(load_dataset("iris").drop(columns="target").to_numpy()[::15], k)


@pytest.mark.parametrize(("n", "replace"), [(40, False), (80, True)])
def test_sample_at_random(sample_rows, n, replace):
    """Draws whole rows at random, repeating some only with replacement"""
    helpers.check_spread(sample_rows, NUMBERED_ROWS, n, replace, 1)


def test_sample_seeds(sample_rows):
    """The seed decides the sample"""
    helpers.check_seeds(sample_rows, NUMBERED_ROWS, 30, False, 0)


def test_scores_wines(plot_pca_scores, standardize, pca):
    """Draws every third wine on two components, coloured by the kind of grape"""
    wine = load_dataset("wine").iloc[::3]
    X, labels = wine.drop(columns="target").to_numpy(), wine["target"].to_numpy()
    scores = [pca.reference(table, 2)[0] for table in (standardize.reference(X, X), X)]
    helpers.check_scores(plot_pca_scores, X, labels, *scores)
