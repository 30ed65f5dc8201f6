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


def test_mean_of_integers(replace_by_bin_mean):
    """Means of integers keep their decimals"""
    replace_by_bin_mean.matches_reference(np.array([8, 1, 2, 9, 2, 15]), np.array([1, 0, 0, 1, 0, 1]))


@pytest.mark.weight(0.25)
def test_mean_empty_bin(replace_by_bin_mean):
    """A bin may be empty"""
    replace_by_bin_mean.matches_reference(np.array([4, 30, 1, 20, 1]), np.array([0, 2, 0, 2, 0]))


def test_rate_small(rate_by_bin):
    """Five rows in two bins"""
    rate_by_bin.matches_reference(np.array([40, 1, 3, 2, 8]), np.array([1, 0, 1, 0, 1]), 2)


def test_rate_tumours(rate_by_bin):
    """The share of malignant tumours in four bins of area"""
    cancer = load_dataset("breast_cancer")
    rate_by_bin.matches_reference(cancer["mean area"].to_numpy(), 1 - cancer["target"].to_numpy(), 4)
