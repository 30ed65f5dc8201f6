"""Read an elbow plot or a dendrogram from what its figure shows, however it was drawn."""

import re
from itertools import pairwise

import numpy as np


def _close(a, b):
    return np.isclose(a, b, rtol=1e-3, atol=1e-3)


def _panels(figure):
    assert figure is not None, "Nothing was drawn."
    return figure.panels


def _read_off(position, ticks):
    """Return the number that a reader takes from the axis: bars and categories sit at 0, 1, 2, ..."""
    labels = [
        re.fullmatch(r"(?:k\s*=\s*)?(\d+)", text, re.I) for at, text in ticks if abs(at - position) < 1e-6
    ]
    return int(labels[0][1]) if labels and labels[0] else position


def _shows(panel, points):
    drawn = [point for series in panel.series for point in series.points]
    drawn += [point for path in panel.paths for point in path]
    drawn += [(x + width / 2, y + height) for x, y, width, height in panel.bars]
    seen = np.array([(_read_off(x, panel.x_ticks), y) for x, y in drawn], dtype=float).reshape(-1, 2)
    return all(_close(seen, point).all(axis=1).any() for point in points)


def _named(label):
    """Return "inertia" or "k" if an axis label clearly names one of them, and otherwise None."""
    if re.search(
        r"inertia|loss|cost|error|squar|distortion|distance|variance|\b(sse|ssd|wc?ss)\b", label, re.I
    ):
        return "inertia"
    if re.search(
        r"\bk\b(?!.?means)|(number|no\.?|#) of|n(um)?.clusters|^\W*clusters\W*$|cluster count", label, re.I
    ):
        return "k"
    return None


def _labels_swapped(panel):
    x, y = _named(panel.x_label), _named(panel.y_label)
    return x != y and (x == "inertia" or y == "k")


def check_elbow(plot_elbow, inertias):
    panels = _panels(plot_elbow(inertias))
    wanted = list(enumerate(inertias, start=1))
    right = [panel for panel in panels if _shows(panel, wanted)]
    if not right:
        if any(_shows(panel, enumerate(inertias)) for panel in panels):
            plot_elbow.fails_as("starts_at_zero")
        if any(_shows(panel, [(inertia, k) for k, inertia in wanted]) for panel in panels):
            plot_elbow.fails_as("axes_swapped")
    assert right, f"The figure should show each inertia above its k, from 1 to {len(inertias)}."
    if not any(panel.x_label.strip() and panel.y_label.strip() for panel in right):
        plot_elbow.fails_as("unlabelled")
    if all(map(_labels_swapped, right)):
        plot_elbow.fails_as("labels_swapped")


def _brackets(panel, across):
    """Return (height, left, right) of each crossbar with a stem at both ends, lowest first.

    `across` is the axis, 0 or 1, along which the leaves stand.
    """
    curves = [*panel.paths, *(series.points for series in panel.series if series.joined)]
    bars, stem_tops = {}, set()
    for curve in curves:
        for (x1, y1), (x2, y2) in pairwise(np.round(curve, 6)[:, [across, 1 - across]]):
            if y1 == y2:
                bars.setdefault(y1, []).extend([x1, x2])
            elif x1 == x2:
                stem_tops.add((x1, max(y1, y2)))
    return [(y, min(x), max(x)) for y, x in sorted(bars.items()) if {(min(x), y), (max(x), y)} <= stem_tops]


def _leaves(panel, across, names):
    """Return (position, name) of the leaves, whether ticks or free text name them."""
    ticks = (panel.x_ticks, panel.y_ticks)[across]
    for labels in (ticks, [(text[across], text[2]) for text in panel.texts]):
        leaves = sorted((at, text.strip()) for at, text in labels if text.strip() in names)
        if sorted(name for _, name in leaves) == sorted(names):
            return leaves
    return []


def _merged_groups(brackets, leaves):
    group_of = {name: {name} for _, name in leaves}
    for _, *ends in brackets:
        # A stem rises from somewhere above its own cluster, so the nearest leaf belongs to that cluster.
        nearest = [min((abs(at - end), name) for at, name in leaves)[1] for end in ends]
        group = group_of[nearest[0]] | group_of[nearest[1]]
        group_of.update(dict.fromkeys(group, group))
        yield group


def _first_merge_of_distance_rows(X):
    from scipy.spatial.distance import pdist, squareform

    return pdist(squareform(pdist(X))).min()


def check_dendrogram(plot_dendrogram, X, names, heights, groups):
    """Compare with the `heights` of the merges and the `groups` of names they make, lowest first."""
    panels = _panels(plot_dendrogram(X, names))
    views = [(panel, across, _brackets(panel, across)) for panel in panels for across in (0, 1)]
    trees = [view for view in views if len(view[2]) == len(heights)]
    assert trees, f"A dendrogram of {len(X)} rows has {len(heights)} brackets, one for each merge."
    panel, across, brackets = trees[-1]

    drawn = np.array([height for height, _, _ in brackets])
    if not _close(drawn, heights).all():
        # Every linkage merges two single rows at their distance; only merges of larger clusters differ.
        pairs = np.array([height for height, group in zip(heights, groups, strict=True) if len(group) == 2])
        if _close(drawn, pairs[:, None]).any(axis=1).all() and drawn[-1] > heights[-1]:
            plot_dendrogram.fails_as("not_single")
        if _close(drawn[0], _first_merge_of_distance_rows(X)):
            plot_dendrogram.fails_as("distances_as_points")
    plot_dendrogram.expect(drawn, np.array(heights), "The merges are drawn at other heights.")

    leaves = _leaves(panel, across, names)
    if not leaves and _leaves(panel, across, [str(row) for row in range(len(X))]):
        plot_dendrogram.fails_as("row_numbers")
    assert leaves, "Each leaf should show its name."
    right = list(_merged_groups(brackets, leaves)) == groups
    if not right and [name for _, name in leaves] == names:
        plot_dendrogram.fails_as("names_in_row_order")
    assert right, "The heights are right, but the names are under the wrong branches."
