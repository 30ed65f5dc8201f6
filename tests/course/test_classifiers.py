"""The references against scikit-learn, and the margin of each model task's threshold."""

from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB, GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC, SVR
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.multiclass import type_of_target

from grader import load_dataset
from grader.course.layout import Course
from grader.grading.judge import Judge
from grader.model.settings import Settings
from grader.model.submission import Submission
from solutions import classifiers as topic

ROOT = Path(__file__).parents[2]
with pytest.MonkeyPatch.context() as patch:
    patch.syspath_prepend(ROOT / "exercises" / "checks")
    hidden = import_module("solutions.checks.test_classifiers")
helpers = hidden.helpers


def scores(models, draw, score=helpers.hits, seeds=20):
    """Return every model's held-out score on the data that `draw` makes under each seed."""
    splits = [helpers.split(*draw(np.random.default_rng(seed))) for seed in range(seeds)]
    return [
        score(y_test, model.fit(X, y).predict(X_test)) for X, y, X_test, y_test in splits for model in models
    ]


def scaled(*models):
    return [make_pipeline(scaler(), model) for model in models for scaler in (StandardScaler, MinMaxScaler)]


def stretched(draw):
    def wider(rng):
        X, y = draw(rng)
        return X * hidden.stretch(rng), y

    return wider


def test_worked_examples():
    model = topic.fit_gaussian_nb(np.array([[1], [3], [4], [6], [8]]), np.array(list("bbaaa")))
    assert model[0].tolist() == ["a", "b"]
    assert np.concatenate(model[1:], axis=None) == pytest.approx([0.6, 0.4, 6, 2, 8 / 3, 1])
    assert topic.predict_gaussian_nb(*model, np.array([[3], [4]])).tolist() == ["b", "a"]
    assert topic.majority_vote(np.array([[0, 1, 2, 2], [0, 2, 2, 1], [1, 1, 0, 1]])) == [0, 1, 2, 1]


@pytest.mark.parametrize(
    "y",
    [
        [3, 7, 3],
        [1, -1],
        ["a", "b", "c"],
        [[1, 1], [0, 1]],
        [[1, 0], [0, 0], [0, 1]],
        [[1, 0], [0, 1]],
        np.eye(3),
    ],
)
def test_target_kind_agrees_with_scikit_learn(y):
    assert topic.target_kind(np.array(y)) == type_of_target(y).removesuffix("-indicator")


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer"])
def test_naive_bayes_agrees_with_scikit_learn(name):
    X, y = helpers.real_data(name)
    library, ours = GaussianNB(var_smoothing=0).fit(X, y), topic.fit_gaussian_nb(X, y)
    for got, expected in zip(ours, ("classes_", "class_prior_", "theta_", "var_"), strict=True):
        assert got == pytest.approx(getattr(library, expected))
    rows = np.vstack([X, 50 * X])
    assert topic.predict_gaussian_nb(*ours, rows).tolist() == library.predict(rows).tolist()


@pytest.mark.parametrize(
    ("draw", "seeds"), [(hidden.corners, 20), (lambda _: helpers.rings(helpers.spread_evenly(240)), 1)]
)
def test_svm_margin(draw, seeds):
    sensible = scaled(SVC(), SVC(C=10, gamma=1), SVC(kernel="poly", degree=2, coef0=1))
    assert min(scores(sensible, stretched(draw), seeds=seeds)) >= helpers.SUPPORT_VECTOR_HITS + 0.05
    poor = [DummyClassifier(), SVC(kernel="linear")]
    assert max(scores(poor, draw, seeds=seeds)) <= helpers.SUPPORT_VECTOR_HITS - 0.1


def test_svr_margin():
    sensible = scaled(SVR(), SVR(C=10, epsilon=0.2))
    assert min(scores(sensible, stretched(hidden.noisy_wave))) >= helpers.SUPPORT_VECTOR_HITS + 0.05
    poor = [DummyRegressor(), SVR(kernel="linear")]
    assert max(scores(poor, hidden.noisy_wave)) <= helpers.SUPPORT_VECTOR_HITS - 0.1


@pytest.mark.parametrize(
    ("draw", "seeds"), [(hidden.weak_features, 10), (lambda _: helpers.real_data("wine"), 1)]
)
def test_forest_margin(draw, seeds):
    sensible = [RandomForestClassifier(50, max_depth=depth, random_state=1) for depth in (None, 3)]
    assert min(scores(sensible, draw, seeds=seeds)) >= helpers.FOREST_ACCURACY + 0.07
    assert max(scores([DummyClassifier()], draw, seeds=seeds)) <= 0.45


@pytest.mark.parametrize("column", range(3))
def test_multilabel_margin(column):
    def drawn(rng):
        X, Y = hidden.isolates(rng, 4)
        return X, Y[:, column]

    table = load_dataset("synthetic_resistance").to_numpy()
    sensible = [
        LogisticRegression(),
        DecisionTreeClassifier(random_state=1),
        BernoulliNB(),
        KNeighborsClassifier(),
    ]
    for draw, seeds in [(drawn, 15), (lambda _: (table[:, :6], table[:, 6 + column]), 1)]:
        assert min(scores(sensible, draw, seeds=seeds)) >= helpers.LABEL_ACCURACY + 0.1
        assert max(scores([DummyClassifier()], draw, seeds=seeds)) <= helpers.LABEL_ACCURACY - 0.1


@pytest.mark.parametrize("name", helpers.DATA_SETS)
def test_open_task_margin(name):
    X, y = helpers.real_data(name)

    def draw(rng):
        return helpers.sample_by_class(*hidden.renumbered(rng, X, y))

    sensible = [
        KNeighborsClassifier(),
        SVC(),
        GaussianNB(),
        DecisionTreeClassifier(max_depth=4, random_state=1),
    ]
    assert min(scores(sensible, draw, helpers.lead_over_baseline, 12)) >= helpers.LEAD_OVER_BASELINE + 0.07
    assert max(scores([DummyClassifier()], draw, helpers.lead_over_baseline, 12)) <= 0


MODELS = """
from sklearn.ensemble import *
from sklearn.feature_selection import SelectFromModel
from sklearn.linear_model import *
from sklearn.model_selection import GridSearchCV
from sklearn.multioutput import MultiOutputClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import *
from sklearn.tree import DecisionTreeClassifier

def scaled(model):
    return make_pipeline(StandardScaler(), model)

class Forest(RandomForestClassifier): pass
class Machine(SVC): pass
class Plain(LogisticRegression): pass

def disguised(kind, name):
    return type(name, (kind,), dict(__repr__=lambda *_: name + "()", __module__="sklearn.ensemble"))()

def {}(X=None, y=None, X_test=None):
    return {}
"""


@pytest.fixture(scope="module")
def judge():
    with Judge(Course(ROOT), Settings(hidden=True, confined=False)) as judge:
        yield judge


@pytest.mark.parametrize(
    ("task", "answer", "verdict"),
    [
        (
            "train_kernel_svm",
            "GridSearchCV(scaled(SVC()), {'svc__kernel': ['linear', 'rbf']}).fit(X, y)",
            "passed",
        ),
        ("train_kernel_svm", "scaled(KNeighborsClassifier()).fit(X, y)", "failed"),
        ("train_kernel_svm", "scaled(LinearSVC()).fit(X, y)", "linear_kernel"),
        ("train_kernel_svm", "SVC().fit(StandardScaler().fit_transform(X), y)", "scaled_outside"),
        ("train_kernel_svm", "SVC(C=10).fit(X, y)", "unscaled"),
        ("train_svr", "scaled(SVR(C=10)).fit(X, y)", "passed"),
        ("train_svr", "scaled(SVR()).fit(X, y).score(X, y)", "not_a_model"),
        ("train_random_forest", "scaled(RandomForestClassifier()).fit(X, y)", "passed"),
        ("train_random_forest", "DecisionTreeClassifier().fit(X, y)", "too_few_trees"),
        ("train_random_forest", "RandomForestClassifier(49).fit(X, y)", "too_few_trees"),
        ("train_random_forest", "Forest(60).fit(X, y)", "passed"),
        ("train_random_forest", "GridSearchCV(scaled(Forest(50)), {}, cv=2).fit(X, y)", "passed"),
        ("train_random_forest", "GridSearchCV(Forest(30), {}, cv=2).fit(X, y)", "too_few_trees"),
        ("train_random_forest", "disguised(LinearSVC, 'RandomForestClassifier').fit(X, y)", "failed"),
        (
            "train_random_forest",
            "make_pipeline(SelectFromModel(Forest(50)), LinearSVC()).fit(X, y)",
            "failed",
        ),
        ("train_kernel_svm", "scaled(Machine()).fit(X, y)", "passed"),
        ("train_kernel_svm", "scaled(disguised(KNeighborsClassifier, 'SVC')).fit(X, y)", "failed"),
        ("choose_classifier", "'iris', scaled(BaggingClassifier(Plain()))", "logistic"),
        ("choose_classifier", "'iris', disguised(KNeighborsClassifier, 'LogisticRegression')", "passed"),
        ("train_random_forest", "SVC().fit(X, y)", "failed"),
        ("predict_multilabel", "MultiOutputClassifier(SVC()).fit(X, y).predict(X_test) > 0", "passed"),
        ("choose_classifier", "'digits', KNeighborsClassifier()", "passed"),
        ("choose_classifier", "['breast_cancer', scaled(LinearSVC())]", "passed"),
        ("choose_classifier", "'iris', BaggingClassifier()", "passed"),
        ("choose_classifier", "'iris', SGDClassifier('log_loss')", "logistic"),
        ("choose_classifier", "'iris', StackingClassifier([('a', SVC())])", "logistic"),
        ("choose_classifier", "'iris', StackingClassifier([('a', SVC())], SVC())", "passed"),
        (
            "train_svr",
            "make_pipeline(*[StandardScaler() for _ in range(25)], GridSearchCV(SVR(), "
            "[{'C': [1.23456789] , 'epsilon': [0.123456789]}] * 12, cv=2)).fit(X, y)",
            "passed",
        ),
        ("choose_classifier", "'iris', LinearRegression()", "regressor"),
        ("choose_classifier", "'mnist', SVC()", "failed"),
    ],
)
def test_models_are_told_apart(judge, task, answer, verdict):
    submission = Submission("x", {"classifiers.py": MODELS.format(task, answer).encode()})
    (result,) = judge.grade(submission, ["classifiers"], only={f"classifiers.{task}"}).result.tasks
    assert (result.mistake.id if result.mistake else result.status) == verdict
