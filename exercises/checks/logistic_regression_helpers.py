"""How a cancer classifier and a scatter plot are judged."""

import re

import numpy as np

from grader import load_dataset

REQUIRED_RECALL = 0.80  # of the malignant class
REQUIRED_F1 = 0.90  # of the benign class
HELD_OUT = 114


def cancer_split(seed):
    """Return (X_train, y_train, X_test, y_test), as scikit-learn holds out 20% with this `random_state`."""
    table = load_dataset("breast_cancer")
    X, y = table.drop(columns="target").to_numpy(), table["target"].to_numpy()
    # RandomState's stream is frozen, so these are the same rows on every NumPy version.
    test, train = np.split(np.random.RandomState(seed).permutation(len(y)), [HELD_OUT])
    return X[train], y[train], X[test], y[test]


def overlap(actual, predicted):
    """Return the F1 of two Boolean masks, the first of which is not empty."""
    return 2 * np.sum(actual & predicted) / (actual.sum() + predicted.sum())


def check_classifier(task, X_train, y_train, X_test, y_test, benign=1):
    model = task(X_train, y_train)
    assert model is not None, "Your function returned nothing. Return the fitted model."
    if isinstance(model, np.ndarray | list | tuple | dict | float):
        task.fails_as("not_a_model")
    predicted = np.ravel(model.predict(X_test))
    assert len(predicted) == len(y_test), (
        f"`predict` should give one label for each of {len(y_test)} rows, but gave {len(predicted)} values."
    )
    if not np.isin(predicted, [0, 1]).all():
        task.fails_as("not_labels")
    if not 0.05 < np.mean(predicted == 1) < 0.95:
        task.fails_as("one_class")
    if np.mean(predicted == y_test) < 0.15:
        task.fails_as("not_the_given_labels")
    if np.mean(predicted[y_test != benign] != benign) < REQUIRED_RECALL:
        task.fails_as("misses_cancers")
    score = overlap(y_test == benign, predicted == benign)
    assert score >= REQUIRED_F1, (
        f"The F1 of the benign class on the held-out rows is {score:.3f}. It must reach {REQUIRED_F1:.2f}."
    )


def check_points(task, figure, X, y):
    """Check that a figure shows every row in the look of its class."""
    assert len(figure.panels) <= 1, f"Draw all classes in one plot, not in {len(figure.panels)}."
    drawn = [series for panel in figure.panels for series in panel.series]
    if any(series.joined and len(series.points) > 1 and _shown(series, X).any() for series in drawn):
        task.fails_as("points_joined")

    # A row's look is every style drawn at its place, so one class may be painted over all the points.
    shown = [(series.style, _shown(series, X)) for series in drawn]
    looks = [frozenset(style for style, rows in shown if rows[row]) for row in range(len(X))]
    looks_by_class = [{looks[row] for row in np.flatnonzero(y == label)} for label in np.unique(y)]
    if not all(looks):
        if sum(_shown(series, X[:, ::-1]).sum() for series in drawn) >= len(X):
            task.fails_as("features_swapped")
        if any(looks) and all(len(found) == 1 for found in looks_by_class):
            task.fails_as("class_missing")
        raise AssertionError(f"The plot shows {sum(map(bool, looks))} of the {len(X)} rows in their places.")
    if len(set(looks)) == 1:
        task.fails_as("one_colour")
    assert all(len(found) == 1 for found in looks_by_class), "The points of one class should all look alike."
    assert len(set(looks)) == len(looks_by_class), "Two classes have the same colour and marker."


def check_labels(task, figure, X, y, names):
    panel = figure.panels[0]
    if names[1].lower() in panel.x_label.lower() and names[0].lower() in panel.y_label.lower():
        task.fails_as("names_swapped")
    for axis, label, name in [("x", panel.x_label, names[0]), ("y", panel.y_label, names[1])]:
        assert name.lower() in label.lower(), f'The {axis}-axis label should say "{name}", not "{label}".'
    if figure.has_colorbar:
        return
    if not panel.legend:
        task.fails_as("no_legend")
    assert len(panel.legend) >= len(set(y)), "The legend needs an entry of its own for each class."
    for label in np.unique(y):
        assert any(label in _numbers(entry) for entry in panel.legend), f"The legend lacks class {label}."
    for series in panel.series:
        classes, named = set(y[_shown(series, X)]), _numbers(series.label)
        if series.label in panel.legend and classes and named:
            assert classes & named, f'The points called "{series.label}" belong to another class.'
    for entry, color in zip(panel.legend, panel.legend_colors, strict=False):
        alike = [series for series in panel.series if color and series.color == color]
        classes, named = {label for series in alike for label in y[_shown(series, X)]}, _numbers(entry)
        if classes and named & set(y):
            assert classes & named, f'The legend shows "{entry}" in the colour of another class.'


def _shown(series, X):
    """Tell for each row of X whether the series has a point there."""
    points = np.asarray(series.points, dtype=float).reshape(-1, 2)
    return np.isclose(X[:, None], points).all(axis=2).any(axis=1)


def _numbers(text):
    return {float(number) for number in re.findall(r"\d+(?:\.\d+)?", text)}
