import numpy as np
import pytest

from grader import lines


@pytest.mark.parametrize("labels", [[0, 0, 1], [0, 1, 2, 2, 2, 1, 0], [1, 1], [], [2, 2, 0]])
def test_small_nodes(gini, labels):
    """Small nodes"""
    gini.matches_reference(labels)


@pytest.mark.parametrize("groups", [[[0, 0, 1], [1]], [[0, 1], [1, 1, 1, 0, 2]]])
def test_two_groups(weighted_gini, groups):
    """Two groups"""
    weighted_gini.matches_reference(groups)


@pytest.mark.picture
def test_picture(weighted_gini):
    weighted_gini.show(lines(str(weighted_gini([[0, 1]])), [], {}))


def test_values(sigmoid):
    """Some values"""
    sigmoid.matches_reference(np.array([-1.0, 0.0, 2.0]))


def test_range(sigmoid):
    """Stays between 0 and 1"""
    low, high = sigmoid(np.array([-5.0, 5.0]))
    assert 0 < low < high < 1, "The values must rise from 0 to 1."
