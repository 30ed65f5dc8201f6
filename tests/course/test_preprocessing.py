import numpy as np
import pandas as pd
import pytest
from matplotlib.cbook import boxplot_stats
from sklearn.decomposition import PCA
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler

from grader import load_dataset
from solutions import preprocessing


@pytest.fixture(scope="module")
def wine():
    return load_dataset("wine").assign(constant=2.5).to_numpy()


def test_scalers_agree_with_scikit_learn(wine):
    train, test = wine[::2], wine[1::2] + 1
    assert preprocessing.min_max_scale(wine) == pytest.approx(MinMaxScaler().fit_transform(wine))
    assert preprocessing.standardize(train, test) == pytest.approx(
        StandardScaler().fit(train).transform(test)
    )


@pytest.mark.parametrize("k", [1, 1.5, 3])
def test_outliers_are_the_fliers_of_a_box_plot(k):
    values = load_dataset("synthetic_patients")["bmi"].dropna().to_numpy()
    fliers = boxplot_stats(values, whis=k)[0]["fliers"]
    assert sorted(values[preprocessing.iqr_outliers(values, k)]) == sorted(fliers)


@pytest.mark.parametrize("window", [1, 3, 9, 401])
def test_moving_average_agrees_with_pandas(wine, window):
    expected = pd.Series(wine[:, 0]).rolling(window, center=True, min_periods=1).mean()
    assert preprocessing.moving_average(wine[:, 0], window) == pytest.approx(expected.to_numpy())


def test_one_hot_agrees_with_scikit_learn():
    values, categories = ["tea", "milk", "soda", "tea"], ["tea", "coffee", "milk"]
    encoder = OneHotEncoder(categories=[categories], handle_unknown="ignore", sparse_output=False)
    expected = encoder.fit_transform([[value] for value in values])
    assert preprocessing.one_hot(values, categories).tolist() == expected.tolist()


def test_pca_agrees_with_scikit_learn(wine):
    model = PCA(3, svd_solver="full")
    expected = model.fit_transform(wine)
    scores, shares = preprocessing.pca(wine, 3)
    assert scores * np.sign(scores[0] * expected[0]) == pytest.approx(expected)
    assert shares == pytest.approx(model.explained_variance_ratio_)


def test_cleaning_repairs_each_fault_of_the_records():
    table = load_dataset("synthetic_records")
    clean = preprocessing.clean_records(table, "2024-06-15")
    assert list(clean.index) == list(range(36))
    assert (clean["occupation"] == "unknown").sum() == 4
    assert clean["salary"].isna().sum() == 3
    assert (clean["age"] != table["age"][:36]).sum() == 3


@pytest.mark.parametrize(("birthday", "age"), [("1990-06-15", 34), ("1990-06-16", 33), ("2023-12-31", 0)])
def test_a_year_is_completed_on_the_birthday(birthday, age):
    table = pd.DataFrame([{"id": 1, "occupation": "cook", "salary": 0, "birthday": birthday, "age": 99}])
    assert preprocessing.clean_records(table, "2024-06-15")["age"].tolist() == [age]


def test_integration_worked_example():
    clinic = pd.DataFrame({"patient_id": [3, 1, 4], "age": [50, 34, 61], "weight_kg": [np.nan, 70, 82]})
    lab = pd.DataFrame({"id": [1, 2, 3], "weight_lb": [160, 130, 200], "glucose": [101, 88, 95]})
    expected = np.array([[1, 34, 70, 101], [2, np.nan, 58.967, 88], [3, 50, 90.718, 95], [4, 61, 82, np.nan]])
    np.testing.assert_allclose(preprocessing.integrate_sources(clinic, lab), expected, atol=1e-3)


def test_sampling_repeats_rows_only_with_replacement(wine):
    assert len(np.unique(preprocessing.sample_rows(wine, 100, False, 0), axis=0)) == 100
    assert len(np.unique(preprocessing.sample_rows(wine, 100, True, 0), axis=0)) < 100


def test_the_figures_that_the_questions_quote(wine):
    X = wine[:, :13]
    assert preprocessing.pca(X, 1)[1].round(3).tolist() == [0.998]
    assert preprocessing.pca(preprocessing.standardize(X, X), 2)[1].round(2).tolist() == [0.36, 0.19]
    area, target = load_dataset("breast_cancer")[["mean area", "target"]].to_numpy().T
    assert target[preprocessing.iqr_outliers(area, 1.5)].tolist() == [0] * 25
