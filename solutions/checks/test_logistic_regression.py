import numpy as np
import pytest
from logistic_regression_helpers import cancer_split, check_classifier, check_labels, check_points

# Fixed splits: on a drawn one, a sound decision tree misses 0.90 now and then by the luck of the draw.
SPLITS = {"benign-is-1": (102, 1), "benign-is-0": (123, 0)}


@pytest.mark.parametrize("shape", [(12,), (1,), (4, 3), (5, 1)])
def test_sigmoid_shapes(sigmoid, rng, shape):
    """Works on each element, and keeps the shape"""
    sigmoid.matches_reference(rng.choice([-1, 1], shape) * rng.uniform(0.2, 4, shape))


@pytest.mark.parametrize("z", [range(-9, 10), range(1, 5), range(-4, 0)])
def test_sigmoid_integers(sigmoid, rng, z):
    """Gives fractions for integer scores"""
    sigmoid.matches_reference(rng.permutation(z))


@pytest.mark.parametrize("extremes", [[1000, 750, 40], [-1000, -750, -40], [-1000, 1000, 0]])
def test_sigmoid_extremes(sigmoid, rng, extremes):
    """Stays finite and right far from zero"""
    sigmoid.matches_reference(rng.permutation([*extremes, *rng.uniform(-3, 3, 3)]))


def forecasts(rng, rows):
    return rng.permutation(np.arange(rows) % 3 == 0).astype(int), rng.uniform(0.02, 0.98, rows)


@pytest.mark.parametrize(("rows", "kind"), [(5, int), (14, float), (31, int)])
def test_loss_mean(log_loss, rng, rows, kind):
    """Is the mean loss, for any number of rows"""
    y, p = forecasts(rng, rows)
    log_loss.matches_reference(y.astype(kind), p)


@pytest.mark.parametrize(
    ("y", "p"),
    [
        ([1], [0.3]),
        ([0, 0, 0], [0.2, 0.9, 0.4]),
        ([1, 0, 1, 0], [1, 0, 0.6, 0.3]),
        ([1, 0], [1e-11, 1 - 2**-20]),
    ],
)
def test_loss_extremes(log_loss, y, p):
    """Handles one row, one class, probabilities of 0 and 1, and tiny probabilities"""
    log_loss.matches_reference(np.array(y), np.array(p, float))


@pytest.mark.parametrize(
    ("y", "p"),
    [([1, 0], [0, 0.4]), ([0, 1, 1], [1, 0.7, 0.2]), ([1, 1], [1e-30, 0.5]), ([1, 0, 0, 1], [0, 1, 0, 1])],
)
def test_loss_clip(log_loss, y, p):
    """Clips a completely wrong probability, at both ends"""
    log_loss.within(rel=0.01).matches_reference(np.array(y), np.array(p, float))


def problem(rng, rows, columns):
    """Draw (X, y, w, b, rate) whose bias is well off, so that its gradient is far from zero."""
    y, _ = forecasts(rng, rows)
    X, w = rng.normal(0.5, 1.5, (rows, columns)), rng.uniform(-0.8, 0.8, columns)
    return X, y, w, float(rng.uniform(0.8, 1.6)), float(rng.uniform(0.3, 0.8))


@pytest.mark.parametrize("shape", [(8, 3), (40, 2), (4, 6)])
def test_step_tables(gradient_step, rng, shape):
    """Moves the weights and the bias against their mean gradients"""
    gradient_step.matches_reference(*problem(rng, *shape))


@pytest.mark.parametrize("shape", [(1, 3), (7, 1), (4, 4)])
def test_step_shapes(gradient_step, rng, shape):
    """Handles one row, one feature and a square table"""
    gradient_step.matches_reference(*problem(rng, *shape))


@pytest.mark.parametrize(
    ("X", "y", "w", "b"),
    [
        ([[1, -2], [3, 1], [-1, 2], [0, 4], [2, 2]], [1, 0, 0, 1, 0], [1, -1], -0.5),
        ([[0.5, 1.5], [-2.0, 1.0], [1.0, -1.0]], [0.0, 0.0, 0.0], [0, 0], 0.0),
        ([[500.0, 1.0], [-450.0, 2.0], [0.5, -1.0]], [0, 1, 1], [2.0, 0.5], -1.0),
    ],
)
def test_step_extremes(gradient_step, X, y, w, b):
    """Handles integer arrays, a single class and huge scores"""
    gradient_step.matches_reference(np.array(X), np.array(y), np.array(w), b, 0.25)


def descent(rng, rows, columns, rate, steps):
    """Draw (X, y, rate, tolerance), with a tolerance halfway between two decreases of the loss."""
    X, y = rng.normal(0.3, 1, (rows, columns)), forecasts(rng, rows)[0]
    X[:, 0] += y
    design, weights, losses = np.c_[X, np.ones(rows)], np.zeros(columns + 1), []
    for _ in range(steps + 1):
        losses.append(np.logaddexp(0, (1 - 2 * y) * (design @ weights)).mean())
        weights -= rate * design.T @ (1 / (1 + np.exp(-design @ weights)) - y) / rows
    return X, y, rate, float(losses[-3] - losses[-1]) / 2


@pytest.mark.parametrize("case", [(12, 1, 0.5, 6), (20, 3, 0.3, 15), (5, 6, 0.2, 3)])
def test_fit_tables(fit_logistic, rng, case):
    """Stops at the right step, for any table"""
    fit_logistic.matches_reference(*descent(rng, *case))


def test_fit_many_steps(fit_logistic, rng):
    """Goes on for as many steps as it needs"""
    fit_logistic.matches_reference(*descent(rng, 9, 2, 0.04, 130))


def test_fit_one_step(fit_logistic, rng):
    """Stops after one step if the tolerance is large"""
    fit_logistic.matches_reference(*descent(rng, 9, 2, 0.5, 2)[:3], 0.9)


def unpublished(split, benign):
    """Return a split whose measurements are all a little off, and whose benign class is called `benign`."""
    X_train, y_train, X_test, y_test = cancer_split(split)
    noise = np.random.RandomState(split)
    X_train, X_test = (X * noise.uniform(0.995, 1.005, X.shape) for X in (X_train, X_test))
    return X_train, (y_train == benign).astype(int), X_test, (y_test == benign).astype(int)


@pytest.mark.parametrize(("split", "benign"), SPLITS.values(), ids=SPLITS)
def test_classifier_learns(train_cancer_classifier, split, benign):
    """Learns from the given rows and labels to find 80% of the cancers"""
    check_classifier(train_cancer_classifier, *unpublished(split, benign), benign)


def cloud(rng, classes):
    y = rng.permutation(np.repeat(classes, [9, 5, 7][: len(classes)]))
    return rng.normal([-3, 40], [2, 9], (len(y), 2)), y


def test_scatter_points(scatter_by_class, rng):
    """Every row is in its place, in the look of its class"""
    X, y = cloud(rng, [0, 1])
    check_points(scatter_by_class, scatter_by_class(X, y, ["width", "height"]), X, y)


def test_scatter_whole(scatter_by_class, rng):
    """Any classes are told apart and named, on labelled axes"""
    (X, y), names = cloud(rng, [4, 1, 7]), ["temperature", "humidity"]
    figure = scatter_by_class(X, y, names)
    check_points(scatter_by_class, figure, X, y)
    check_labels(scatter_by_class, figure, X, y, names)
