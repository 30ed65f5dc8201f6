"""The checks that students can run. A check's docstring is the title that they read."""

from numbers import Real

import numpy as np
import pytest


@pytest.mark.parametrize("values", [[4, 1, 3, 9], [7, 9, 2], [5]])
def test_short_lists(median, values):
    """Finds the median of a short list"""
    median.matches_reference(values)


def test_predicts_the_mean(MeanRegressor):
    """Predicts the mean target for each row"""
    model = MeanRegressor()
    model.fit(np.array([[1.0], [2.0], [3.0]]), np.array([10.0, 20.0, 60.0]))
    model.predict.matches_reference(np.array([[0.0], [7.0]]))


# Comparing a value with the reference here would show students the answer, so that check is hidden.
def test_height_is_plausible(sunny_height):
    """Is a plausible height"""
    height = sunny_height()
    assert isinstance(height, Real), "This should be a single number."
    assert 16 <= height <= 44, "A mean lies between the smallest and the largest height."
