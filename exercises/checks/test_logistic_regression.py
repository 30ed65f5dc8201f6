import numpy as np
import pytest
from logistic_regression_helpers import cancer_split, check_classifier, check_labels, check_points

from grader import lines, load_dataset


def test_sigmoid_worked_example(sigmoid):
    """The lesson's scores become probabilities"""
    sigmoid.matches_reference(np.array([-2.0, 0.0, 0.5, 2.0]))


@pytest.mark.parametrize(
    "z", [[-1000.0, 1.0, 1000.0], [[-1, 0, 1], [2, 3, 4]]], ids=["huge", "integer-matrix"]
)
def test_sigmoid_conventions(sigmoid, z):
    """Handles huge scores, integers and matrices"""
    sigmoid.matches_reference(np.array(z))


@pytest.mark.picture
def test_sigmoid_picture(sigmoid):
    """Your curve beside the expected one"""
    z = np.arange(-12, 13) / 2
    curves = {"Yours": sigmoid(z), "Expected": sigmoid.reference(z)}
    sigmoid.show(lines("The sigmoid", z, curves, x_label="Score z", y_label="Probability"))


@pytest.mark.parametrize(
    ("y", "p"),
    [([1, 0, 1], [0.9, 0.2, 0.4]), ([0, 0, 1, 0], [0.1, 0.7, 0.6, 0.3])],
    ids=["lesson", "four-rows"],
)
def test_loss_worked_example(log_loss, y, p):
    """Averages the loss of each row"""
    log_loss.matches_reference(np.array(y), np.array(p))


@pytest.mark.parametrize("y", [[1, 1, 1], [0, 1, 0]], ids=["misses-a-one", "misses-a-zero"])
def test_loss_confident_miss(log_loss, y):
    """A completely wrong probability gives a large but finite loss"""
    log_loss.within(rel=0.01).matches_reference(np.array(y), np.array([0.0, 0.5, 1.0]))


POINTS = np.array([[1.0, 2.0], [2.0, 0.0], [0.0, 1.0]])
CLASSES = np.array([1, 0, 1])


def test_step_worked_example(gradient_step):
    """The lesson's first step, from zero"""
    gradient_step.matches_reference(POINTS, CLASSES, np.zeros(2), 0.0, 0.6)


@pytest.mark.parametrize("w", [[0.5, -1.5], [2, -1]], ids=["floats", "integers"])
def test_step_from_elsewhere(gradient_step, w):
    """Steps from any weights and bias"""
    gradient_step.matches_reference(POINTS, CLASSES, np.array(w), 0.75, 0.5)


@pytest.mark.parametrize("tolerance", [0.11, 0.05])
def test_fit_worked_example(fit_logistic, tolerance):
    """Continues the lesson's steps until the loss falls slowly"""
    fit_logistic.matches_reference(POINTS, CLASSES, 0.6, tolerance)


def test_fit_overlapping_classes(fit_logistic):
    """Comes close to the minimum when the classes overlap"""
    X, y = np.array([[-2], [-1], [0], [1], [2], [3]]), np.array([0, 1, 0, 1, 1, 1])
    fit_logistic.matches_reference(X, y, 1.0, 0.0005)


def test_classifier_worked_example(train_cancer_classifier):
    """Finds 80% of the held-out cancers, with few false alarms"""
    check_classifier(train_cancer_classifier, *cancer_split(42))


def test_scatter_iris(scatter_by_class):
    """Three kinds of iris are drawn, told apart and labelled"""
    names = ["petal length (cm)", "sepal width (cm)"]
    flowers = load_dataset("iris").drop_duplicates(names).iloc[::3]
    X, y = flowers[names].to_numpy(), flowers["target"].to_numpy()
    figure = scatter_by_class(X, y, names)
    check_points(scatter_by_class, figure, X, y)
    check_labels(scatter_by_class, figure, X, y, names)
