"""Label arrays made to order, and the reading of a drawn confusion matrix."""

import re
from itertools import permutations

import numpy as np


def rows_for(counts, labels):
    """Return (y_true, y_pred) in which labels[i] is predicted as labels[j] counts[i][j] times."""
    pairs = [(labels[i], labels[j]) for (i, j), count in np.ndenumerate(counts) for _ in range(count)]
    return tuple(np.array(column) for column in zip(*pairs, strict=True))


def outcomes(tp, fp, fn, tn, positive=1, negative=0):
    """Return the arguments (y_true, y_pred, positive) that have these four counts."""
    return *rows_for([[tn, fp], [fn, tp]], [negative, positive]), positive


def check_cells(task, figure, counts, labels):
    """Check that a figure shows `counts`, reading it by its ticks as a person would. Return its panel."""
    panels = [panel for panel in figure.panels if panel.grids]
    assert len(panels) == 1, f"The figure should show one heat map, but shows {len(panels)}."
    panel, counts = panels[0], np.array(counts)
    grid = np.asarray(panel.grids[-1], dtype=float)
    assert grid.shape == counts.shape, (
        f"The heat map should have a row and a column for each of the {len(labels)} labels, "
        f"but its shape is {grid.shape}."
    )

    names = [str(label) for label in labels]
    rows, columns = _places(panel.y_ticks), _places(panel.x_ticks)
    if not sorted(rows) == sorted(columns) == sorted(names):
        task.fails_as("classes_unnamed")
    shaded = grid[np.ix_(*([list(axis).index(name) for name in names] for axis in (rows, columns)))]
    if not np.array_equal(shaded, counts):
        if np.array_equal(shaded, counts.T):
            task.fails_as("drawn_transposed")
        totals = (counts.sum(axis=axis, keepdims=True).clip(min=1) for axis in (0, 1, None))
        if any(np.allclose(np.nan_to_num(shaded), counts / total, atol=0.01) for total in totals):
            task.fails_as("drawn_normalized")
        orders = list(permutations(range(len(labels))))
        if any(np.array_equal(shaded[np.ix_(down, across)], counts) for down in orders for across in orders):
            task.fails_as("ticks_out_of_step")
    task.expect(shaded, counts, "The cells are not shaded by their counts.")

    # A cell may hold other numbers beside its count, such as a percentage.
    written = {
        (names.index(_nearest(rows, y)), names.index(_nearest(columns, x)), float(number))
        for x, y, text in panel.texts
        for number in re.findall(r"\d+(?:\.\d+)?(?:e\+\d+)?", text)
    }
    cells = [(place, count) for place, count in np.ndenumerate(counts) if count]
    if not all((i, j, count) in written for (i, j), count in cells):
        if all((j, i, count) in written for (i, j), count in cells):
            task.fails_as("numbers_mirrored")
        raise AssertionError("Each cell should have its count written in it.")
    return panel


def check_axis_labels(task, panel):
    def says(x_label, y_label):
        return "predict" in x_label.lower() and re.search("actual|true|truth", y_label.lower())

    if not says(panel.x_label, panel.y_label):
        if says(panel.y_label, panel.x_label):
            task.fails_as("axis_labels_swapped")
        raise AssertionError('The x-axis label should say "predicted", and the y-axis label "actual".')


def _places(ticks):
    return {text.strip(): position for position, text in ticks if text.strip()}


def _nearest(places, position):
    # The nudge settles a tie when ticks stand on the cells' edges, as pcolormesh numbers them.
    return min(places, key=lambda name: abs(places[name] + 1e-6 - position))
