import classifiers_helpers as helpers
import numpy as np
import pytest

from grader import load_dataset


@pytest.mark.parametrize(
    "y", [[0, 1, 1, 0], [3, 7, 3], ["spam", "ham", "ham"], [2, 0, 1, 1], ["cat", "dog", "owl"]]
)
def test_kind_vectors(target_kind, y):
    """One label for each row"""
    target_kind.matches_reference(np.array(y))


@pytest.mark.parametrize("y", [[[1, 1], [0, 1]], [[1, 0], [0, 0], [0, 1]], [1, 0, 0]])
def test_kind_tables(target_kind, y):
    """A table of 0 and 1 is not the same as a vector of 0 and 1"""
    target_kind.matches_reference(np.array(y))


def test_fit_worked_example(fit_gaussian_nb):
    """The worked example: one feature, two classes"""
    fit_gaussian_nb.matches_reference(np.array([[1], [3], [4], [6], [8]]), np.array(list("bbaaa")))


def test_fit_wine(fit_gaussian_nb):
    """Three features of three kinds of wine"""
    X, y = helpers.real_data("wine")
    fit_gaussian_nb.matches_reference(X[::-9, :3], y[::-9])


def test_predict_worked_example(predict_gaussian_nb):
    """The worked example: one feature, two classes"""
    model = (["a", "b"], [0.6, 0.4], [[6.0], [2.0]], [[8 / 3], [1.0]])
    predict_gaussian_nb.matches_reference(*map(np.array, model), np.array([[3.0], [4.0]]))


@pytest.mark.parametrize(
    ("priors", "variances"),
    [([0.9, 0.1], [[4.0, 1.0], [4.0, 1.0]]), ([0.5, 0.5], [[1.0, 0.5], [9.0, 4.0]])],
    ids=["a rare class", "a wide class"],
)
def test_predict_priors_and_widths(predict_gaussian_nb, priors, variances):
    """Priors and variances move the boundary"""
    X = np.column_stack([np.arange(-4, 7, 0.75), np.full(15, 0.25)])
    model = ([0, 1], priors, [[0.0, 0.0], [4.0, 1.0]], variances)
    predict_gaussian_nb.matches_reference(*map(np.array, model), X)


def test_predict_far_rows(predict_gaussian_nb):
    """Rows far from every class"""
    model = ([2, 5, 7], [0.3, 0.3, 0.4], [[0.0], [-3.0], [3.0]], [[1.0], [1.0], [1.0]])
    predict_gaussian_nb.matches_reference(*map(np.array, model), np.array([[-90.0], [0.5], [120.0]]))


@pytest.mark.parametrize(
    "predictions",
    [
        [[0, 1, 2, 2], [0, 2, 2, 1], [1, 1, 0, 1]],
        [[1, 0, 1, 0], [1, 0, 0, 1], [0, 0, 1, 1]],
        [[0, 9], [0, 9], [4, 1], [7, 2], [9, 5]],
    ],
)
def test_vote_integers(majority_vote, predictions):
    """The worked example, and other integer labels"""
    majority_vote.matches_reference(np.array(predictions))


def test_vote_strings(majority_vote):
    """String labels, with a tie"""
    majority_vote.matches_reference(np.array([["cat", "owl"], ["dog", "cat"], ["cat", "dog"]]))


def test_svm_rings(train_kernel_svm):
    """A ring around a disc, also with one column 100 times as wide"""
    X, y = helpers.rings(helpers.spread_evenly(240))
    helpers.check_support_vectors(train_kernel_svm, "SVC", X, y, [1, 100])


def test_svr_wave(train_svr):
    """A wave and a bend, also with one column 100 times as wide"""
    X = helpers.spread_evenly(240)
    y = helpers.wave(X) + 0.1 * np.cos(np.arange(240) ** 2)
    helpers.check_support_vectors(train_svr, "SVR", X, y, [1, 100])


def test_forest_wine(train_random_forest):
    """Three kinds of wine"""
    helpers.check_forest(train_random_forest, *helpers.real_data("wine"))


def test_multilabel_resistance(predict_multilabel):
    """Resistance to three drugs, from six genes"""
    table = load_dataset("synthetic_resistance").to_numpy()
    helpers.check_multilabel(predict_multilabel, table[:, :6], table[:, 6:])


def test_choice_beats_baseline(choose_classifier):
    """Your model beats the baseline on your data set"""
    helpers.check_choice(choose_classifier)
