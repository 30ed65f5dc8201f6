import numpy as np
import pytest

from grader import load_dataset


def worked_example():
    return load_dataset("example_bins")["value"].to_numpy()


@pytest.mark.parametrize(
    ("values", "k"), [([5, 1, 13, 6, 9], 3), ([2.5, -4.0, 0.0, 4.0, -2.0, 2.0, -1.5], 4)]
)
def test_width_edges(equal_width_bins, values, k):
    """A value on an edge goes to the bin below, and the minimum to bin 0"""
    equal_width_bins.matches_reference(np.array(values), k)


@pytest.mark.parametrize(("values", "k"), [([21, 23, 60, 22, 30, 20, 25], 4), ([20, 10, 12, 17, 15, 13], 4)])
def test_width_uneven(equal_width_bins, values, k):
    """Bins may be empty, and their width may be a fraction"""
    equal_width_bins.matches_reference(np.array(values), k)


def test_frequency_worked_example(equal_frequency_bins):
    """The 124 values of the lesson fall into bins of 56, 47 and 21"""
    equal_frequency_bins.matches_reference(worked_example(), 3)


@pytest.mark.parametrize(
    ("values", "k"),
    [([40, 1, 3, 2, 8], 2), ([0.5, 9.0, -2.0, 30.0, 1.5, 4.0, -1.0, 2.5], 3), ([2, 9, 1, 2, 2, 7, 2, 30], 2)],
)
def test_frequency_small(equal_frequency_bins, values, k):
    """Edges are quantiles, and equal values share a bin"""
    equal_frequency_bins.matches_reference(np.array(values), k)


def test_midpoint_worked_example(replace_by_midpoint):
    """The 124 values of the lesson become 1.5, 3 and 7"""
    replace_by_midpoint.matches_reference(worked_example(), 3)


@pytest.mark.parametrize(("values", "k"), [([40, 1, 3, 2, 8], 2), ([0.5, 9.0, -2.0, 30.0, 1.5, 4.0, 2.5], 4)])
def test_midpoint_small(replace_by_midpoint, values, k):
    """A midpoint lies halfway between the bin's edges"""
    replace_by_midpoint.matches_reference(np.array(values), k)


def test_mean_in_place_of_each_value(replace_by_bin_mean):
    """Each value becomes the mean of its bin, in the original order"""
    replace_by_bin_mean.matches_reference(
        np.array([9.0, 1.0, 20.0, 2.0, 10.0, 6.0]), np.array([1, 0, 1, 0, 1, 0])
    )


@pytest.mark.parametrize(
    ("values", "bins"), [([4, 30, 1, 20, 1], [0, 2, 0, 2, 0]), ([8, 1, 2, 9, 2, 15], [1, 0, 0, 1, 0, 1])]
)
def test_mean_of_integers(replace_by_bin_mean, values, bins):
    """Means of integers keep their fractions, and a bin may be empty"""
    replace_by_bin_mean.matches_reference(np.array(values), np.array(bins))
