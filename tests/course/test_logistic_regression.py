import runpy
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import expit
from sklearn import metrics
from sklearn.datasets import load_breast_cancer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from solutions import logistic_regression as topic

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

SENSIBLE_MODELS = {
    "unscaled logistic": [LogisticRegression()],
    "scaled logistic": [make_pipeline(StandardScaler(), LogisticRegression(C=C)) for C in (0.01, 1, 100)],
    "descent": [make_pipeline(StandardScaler(), SGDClassifier(random_state=seed)) for seed in range(20)],
    "tree": [DecisionTreeClassifier(max_depth=d, random_state=seed) for d in (3, None) for seed in range(15)],
    "forest": [RandomForestClassifier(10, random_state=seed) for seed in range(5)],
    "neighbours": [KNeighborsClassifier(k) for k in (1, 5, 15)],
    "support vectors": [SVC(), make_pipeline(StandardScaler(), SVC())],
    "gaussian": [GaussianNB(), LinearDiscriminantAnalysis()],
}


@pytest.fixture(scope="module")
def splits():
    """Every (X_train, y_train, X_test, y_test, benign label) that a check uses, the visible one first."""
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(ROOT / "exercises/checks")
        checks = runpy.run_path(str(ROOT / "solutions/checks/test_logistic_regression.py"))
    hidden = [(*checks["unpublished"](split, benign), benign) for split, benign in checks["SPLITS"].values()]
    return [(*checks["cancer_split"](42), 1), *hidden]


def test_sigmoid_agrees_with_scipy():
    z = np.array([[-1000, -30, -2], [0, 3, 1000]])
    assert topic.sigmoid(z) == pytest.approx(expit(z))


@pytest.mark.parametrize("seed", range(3))
def test_loss_agrees_with_scikit_learn_and_a_step_follows_its_slope(seed):
    rng = np.random.default_rng(seed)
    X, y, start = rng.normal(size=(12, 3)), np.arange(12) % 2, rng.normal(size=4)

    def loss(parameters, measure=metrics.log_loss):
        return measure(y, expit(X @ parameters[:-1] + parameters[-1]))

    assert loss(start, topic.log_loss) == pytest.approx(loss(start))
    w, b = topic.gradient_step(X, y, start[:-1], start[-1], 0.3)
    assert [*w, b] == pytest.approx(start - 0.3 * approx_fprime(start, loss), abs=1e-6)


def test_worked_examples():
    assert round(topic.log_loss(np.array([1, 0, 1]), np.array([0.9, 0.2, 0.4])), 4) == 0.4149
    assert round(topic.log_loss(np.array([1, 0]), np.array([0, 1])), 2) == 34.54
    X, y = np.array([[1, 2], [2, 0], [0, 1]]), np.array([1, 0, 1])
    w, b = topic.gradient_step(X, y, np.zeros(2), 0.0, 0.6)
    assert [*w, b] == pytest.approx([-0.1, 0.3, 0.1])
    assert round(topic.log_loss(y, topic.sigmoid(X @ w + b)), 4) == 0.5316


def test_visible_split_is_the_worked_example(splits):
    X_train, X_test, y_train, y_test = train_test_split(
        *load_breast_cancer(return_X_y=True), test_size=0.2, random_state=42
    )
    assert all(map(np.array_equal, splits[0], [X_train, y_train, X_test, y_test]))
    # The solver stops short on unscaled rows, so a few predictions move between library versions.
    predicted = LogisticRegression().fit(X_train, y_train).predict(X_test)
    scores = [metrics.accuracy_score, metrics.f1_score, metrics.matthews_corrcoef]
    assert [score(y_test, predicted) for score in scores] == pytest.approx([0.956, 0.966, 0.907], abs=0.04)


@pytest.mark.parametrize("family", SENSIBLE_MODELS)
def test_sensible_models_clear_the_threshold_by_a_margin(splits, family):
    scores = [
        metrics.f1_score(y_test, model.fit(X_train, y_train).predict(X_test), pos_label=benign)
        for model in SENSIBLE_MODELS[family]
        for X_train, y_train, X_test, y_test, benign in splits
    ]
    assert min(scores) >= 0.90 + 0.025


@pytest.mark.parametrize("family", SENSIBLE_MODELS)
def test_sensible_models_find_enough_cancers(splits, family):
    for model in SENSIBLE_MODELS[family]:
        for X_train, y_train, X_test, y_test, benign in splits:
            predicted = model.fit(X_train, y_train).predict(X_test)
            assert metrics.recall_score(y_test, predicted, pos_label=1 - benign) >= 0.80


def test_descent_ends_where_scikit_learn_does_without_its_penalty():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(40, 2)), rng.integers(2, size=40)
    w, b, _ = topic.fit_logistic(X, y, 1.0, 1e-12)
    model = LogisticRegression(C=1e9).fit(X, y)
    assert [*w, b] == pytest.approx([*model.coef_[0], *model.intercept_], abs=1e-3)
    assert topic.fit_logistic(np.array([[1], [3]]), np.array([0, 1]), 0.1, 0.5)[2] == pytest.approx(
        [0.6931, 0.6697], abs=5e-5
    )


def test_a_majority_guess_misses_the_threshold_by_a_margin(splits):
    for *_, y_test, benign in splits:
        assert metrics.f1_score(y_test, np.full_like(y_test, benign), pos_label=benign) < 0.90 - 0.1
