"""What is read from a figure."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

from grader.execution.runner.figures import drawn_by


@pytest.mark.parametrize(
    ("options", "groups"),
    [
        ({"color": "red"}, {"#ff0000": [0, 1, 2, 3, 4]}),
        ({"c": ["blue", "red", "blue", "blue", "red"]}, {"#0000ff": [0, 2, 3], "#ff0000": [1, 4]}),
        ({"facecolors": "none", "edgecolors": ["red", "blue"]}, {"#ff0000": [0, 2, 4], "#0000ff": [1, 3]}),
        ({"facecolors": "none", "edgecolors": "blue"}, {"#0000ff": [0, 1, 2, 3, 4]}),
        ({"facecolors": "none", "edgecolors": "none"}, {"none": [0, 1, 2, 3, 4]}),
    ],
)
def test_scattered_points_are_grouped_by_colour(options, groups):
    plt.switch_backend("Agg")
    figure, _, _ = drawn_by(
        lambda: (plt.scatter([], []), plt.scatter(range(5), np.ones(5), **options)), False
    )
    assert {series.color: series.points[:, 0].tolist() for series in figure.panels[0].series} == groups
