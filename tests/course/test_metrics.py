import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as library

from grader import load_dataset
from solutions import metrics

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
seeded = settings(derandomize=True, max_examples=30, deadline=None, database=None)


def predictions(labels):
    pairs = st.lists(st.tuples(st.sampled_from(labels), st.sampled_from(labels)), min_size=1, max_size=20)
    return pairs.map(lambda rows: np.array(rows).T)


def rows_for(counts, labels):
    cells = [(actual, predicted) for actual in labels for predicted in labels]
    return np.repeat(cells, np.ravel(counts), axis=0).T


@seeded
@given(predictions(["no", "yes"]), st.sampled_from(["no", "yes"]))
def test_binary_metrics_agree_with_scikit_learn(rows, positive):
    actual, predicted = rows == positive
    tn, fp, fn, tp = library.confusion_matrix(actual, predicted, labels=[False, True]).ravel()
    assert metrics.confusion_counts(*rows, positive) == (tp, fp, fn, tn)
    for ours, theirs in [
        (metrics.precision, library.precision_score(actual, predicted, zero_division=0)),
        (metrics.recall, library.recall_score(actual, predicted, zero_division=0)),
        (metrics.specificity, library.recall_score(~actual, ~predicted, zero_division=0)),
        (metrics.f1, library.f1_score(actual, predicted, zero_division=0)),
        (metrics.mcc, library.matthews_corrcoef(actual, predicted)),
    ]:
        assert ours(*rows, positive) == pytest.approx(theirs)


@seeded
@given(predictions([7, -1, 0, 3]), st.permutations([7, -1, 0, 3, 12]))
def test_multi_class_metrics_agree_with_scikit_learn(rows, labels):
    assert metrics.accuracy(*rows) == pytest.approx(library.accuracy_score(*rows))
    assert np.array_equal(
        metrics.confusion_matrix(*rows, labels), library.confusion_matrix(*rows, labels=labels)
    )
    for average in ["macro", "weighted"]:
        expected = library.f1_score(*rows, average=average, zero_division=0)
        assert metrics.averaged_f1(*rows, average) == pytest.approx(expected)


def test_hamming_loss_agrees_with_scikit_learn():
    tables = np.random.default_rng(0).integers(2, size=(2, 9, 4))
    assert metrics.hamming_loss(*tables) == pytest.approx(library.hamming_loss(*tables))


def test_tumour_example():
    rows = rows_for([[39, 4], [1, 70]], [0, 1])
    scores = [metrics.precision, metrics.recall, metrics.specificity, metrics.f1, metrics.mcc]
    assert [round(score(*rows, 0), 3) for score in scores] == [0.975, 0.907, 0.986, 0.940, 0.907]
    assert round(metrics.accuracy(*rows), 3) == 0.956


def test_animal_example():
    rows = rows_for([[5, 1, 0], [2, 3, 1], [0, 2, 1]], ["dog", "cat", "fox"])
    assert [round(metrics.averaged_f1(*rows, average), 4) for average in ["macro", "weighted"]] == [
        0.5564,
        0.5877,
    ]


def test_screening_scores_are_those_of_the_malignant_class():
    radius, target = load_dataset("breast_cancer")[["mean radius", "target"]].to_numpy().T
    assert metrics.screening_scores(radius, target, 15) == pytest.approx((161 / 212, 161 / 173, 345 / 357))
    assert metrics.screening_scores(radius, target, 12) == pytest.approx((206 / 212, 206 / 398, 165 / 357))
