"""What the visible and the hidden checks of preprocessing both ask."""

import numpy as np
import pandas as pd


def drawn_rows(task, X, n, replace, seed):
    """Return the positions in X, whose rows are distinct, of the rows in the student's sample."""
    answer = task(X, n, replace, seed)
    assert answer is not None, "Return the sampled rows."
    sample = np.asarray(answer, dtype=float)
    shape = (n, X.shape[1])
    if sample.shape == (n,) and X.shape[1] > 1 and np.isin(sample, range(len(X))).all():
        task.fails_as("row_numbers")
    assert sample.shape == shape, f"The sample must have the shape {shape}, not {sample.shape}."
    same = np.isclose(sample[:, None], X, atol=1e-4).all(axis=2)
    assert same.any(axis=1).all(), "The sample holds a row that is not in X. Draw whole rows."
    rows = same.argmax(axis=1).tolist()
    if not replace and len(set(rows)) < n:
        task.fails_as("always_replaced")
    return rows


def check_spread(task, X, n, replace, seed):
    """X has 80 or more rows, and n is half of them or, with replacement, all."""
    rows = drawn_rows(task, X, n, replace, seed)
    if rows == list(range(n)) or (not replace and max(rows) < n):
        task.fails_as("first_rows")
    if replace and len(set(rows)) == n:
        task.fails_as("never_replaced")
    steps = set(np.diff(sorted(set(rows))))
    assert len(steps) > 1 and np.ptp(rows) > 0.6 * len(X), "The rows must be drawn at random from all of X."


def check_seeds(task, X, n, replace, seed):
    first, again, other = (drawn_rows(task, X, n, replace, each) for each in (seed, seed, seed + 1))
    if first != again:
        task.fails_as("seed_unused")
    if sorted(first) == list(range(n)):
        task.fails_as("first_rows")
    if sorted(first) == sorted(other):
        task.fails_as("fixed_seed")


def check_table(task, *arguments):
    """The answer is the reference's, as a DataFrame with the same row labels in the same order."""
    answer, expected = task(*arguments), task.reference(*arguments)
    assert isinstance(answer, pd.DataFrame), "Return a DataFrame."
    task.expect(answer, expected)
    assert set(answer.columns) == set(expected.columns), f"The columns must be {', '.join(expected.columns)}."
    assert list(answer.index) == list(expected.index), "The rows are in the wrong order, or wrongly indexed."


def check_scores(task, X, labels, scores, unscaled_scores):
    """The plot shows `scores`, each component with either sign, coloured by class and on labelled axes."""
    panels = [panel for panel in task(X, labels).panels if panel.series]
    assert len(panels) == 1, "Draw one scatter plot with all the rows."
    (panel,) = panels
    drawn = [series for series in panel.series if len(series.points)]
    assert not any(series.joined and len(series.points) > 1 for series in drawn), "Draw points, not lines."
    looks = _looks(drawn, scores)
    if not looks:
        if _looks(drawn, unscaled_scores):
            task.fails_as("not_standardized")
        if _looks(drawn, np.fliplr(scores)):
            task.fails_as("components_swapped")
        raise AssertionError("The plot should have one point for each row, at the row's first two scores.")
    if len(set(looks)) == 1:
        task.fails_as("one_colour")
    pairs = set(zip(looks, labels, strict=True))
    assert len(pairs) == len(set(looks)) == len(set(labels)), "Each class should have one colour of its own."
    assert panel.x_label.strip() and panel.y_label.strip(), "Label both axes."


def _looks(drawn, scores):
    """Return the styles drawn at each row's place, or None unless the points are these scores."""
    points = np.vstack([np.empty((0, 2)), *(series.points for series in drawn)])
    styles = [series.style for series in drawn for _ in series.points]
    # Dividing by the sample deviation shrinks every score alike, and gives the same picture.
    for factor in (1, (1 - 1 / len(scores)) ** 0.5):
        for signs in [(1, 1), (1, -1), (-1, 1), (-1, -1)]:
            hits = np.isclose(factor * np.asarray(scores)[:, None] * signs, points, atol=2e-4).all(axis=2)
            if hits.any(axis=1).all():
                return [frozenset(styles[point] for point in np.flatnonzero(row)) for row in hits]
    return None
