import runpy
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import recall_score
from sklearn.neighbors import KNeighborsClassifier

from solutions import knn

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.filterwarnings("ignore:Unknown pytest.mark.picture")


@pytest.fixture(scope="module")
def visible():
    return runpy.run_path(str(ROOT / "exercises/checks/test_knn.py"))


def study(seed, classes=2):
    rng = np.random.default_rng(seed)
    return [part for rows in (30, 15, 15) for part in (rng.normal(size=(rows, 3)), np.arange(rows) % classes)]


@pytest.mark.parametrize("k", [1, 4, 7, 30])
def test_distances_and_votes_agree_with_the_libraries(k):
    X_train, y_train, X_test, *_ = study(k, classes=3)
    assert knn.euclidean_distances(X_test, X_train) == pytest.approx(cdist(X_test, X_train))
    expected = KNeighborsClassifier(k).fit(X_train, y_train).predict(X_test)
    assert np.array_equal(knn.knn_predict(X_train, y_train, X_test, k), expected)


@pytest.mark.parametrize("seed", range(2))
def test_scores_and_choice_agree_with_scikit_learn(seed):
    X_train, y_train, X_val, y_val, X_test, y_test = parts = study(seed)
    models = {k: KNeighborsClassifier(k).fit(X_train, y_train) for k in range(1, 20)}
    expected = [
        [model.score(X_val, y_val), *recall_score(y_val, model.predict(X_val), labels=[1, 0], average=None)]
        for model in models.values()
    ]
    assert knn.scores_by_k(*parts[:4]) == pytest.approx(np.array(expected))
    best = max(range(1, 20, 2), key=lambda k: expected[k - 1][0])
    assert knn.best_k(*parts) == (best, pytest.approx(models[best].score(X_test, y_test)))


def test_every_way_of_breaking_tied_votes_is_accepted():
    X_train, y_train, X_val, y_val, *_ = study(0)
    accepted = knn.tied_votes(X_train, y_train, X_val, y_val)
    ties_to_zero = knn.scores_by_k(X_train, y_train, X_val, y_val)
    ties_to_one = knn.scores_by_k(X_train, 1 - y_train, X_val, 1 - y_val)[:, [0, 2, 1]]
    assert not np.allclose(ties_to_zero, ties_to_one)
    for scores in (ties_to_zero, ties_to_one):
        assert all(row.tolist() in options.value for row, options in zip(scores, accepted, strict=True))
    assert all(len(options.value) == 1 for options in accepted[::2])


def test_worked_example(visible):
    points, classes, origin = visible["POINTS"], visible["CLASSES"], visible["ORIGIN"]
    assert knn.euclidean_distances(origin, points).round(4).tolist() == [[1, 2, 2.8284, 3, 5]]
    assert [knn.knn_predict(points, classes, origin, k)[0] for k in (1, 3, 5)] == [1, 0, 1]


def test_no_visible_distances_tie(visible):
    pairs = [(visible["ELSEWHERE"], visible["POINTS"])]
    for X_train, _, X_val, _, X_test, _ in map(visible["tumour_parts"], visible["SAMPLES"]):
        pairs += [(X_val, X_train), (X_test, X_train)]
    assert min(np.diff(np.sort(cdist(*pair))).min() for pair in pairs) > 5e-5
