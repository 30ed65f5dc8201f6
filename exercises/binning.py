"""Binning

A bin (a, b] holds the values above a, up to and including b. The first bin also holds its lower edge,
the minimum. Bins are numbered from 0, and results come in the order of the input. Any library may be used.
"""

import numpy as np


def equal_width_bins(values: np.ndarray, k: int) -> np.ndarray:
    """Return each value's bin number among k bins of equal width.

    `values` is a 1-D array of floats or integers, in any order and not constant; k is at least 1.
    The bins cut the span from the minimum to the maximum into k equal parts, numbered 0 to k - 1 from
    the lowest. Bins are (a, b]: a value on an edge belongs to the bin below. The first bin also includes
    the minimum. A bin may stay empty. The result is in the order of `values`.

    Example: [5, 1, 13, 6, 9] with k = 3 has the edges 1, 5, 9, 13 and gives [0, 0, 2, 1, 1].
    """
    raise NotImplementedError


def equal_frequency_bins(values: np.ndarray, k: int) -> np.ndarray:
    """Return each value's bin number among k bins with edges at the quantiles.

    `values` is a 1-D array of floats or integers, in any order; k is at least 1. The edges are the
    quantiles 0, 1/k, ..., 1 by linear interpolation (NumPy's default), and you may assume that they are
    distinct. Bins are numbered 0 to k - 1 from the lowest. They are (a, b]: a value on an edge belongs
    to the bin below. The first bin also includes the minimum. Equal values share a bin, so sizes may
    differ and a bin may stay empty. The result is in the order of `values`.

    Example: [40, 1, 3, 2, 8] with k = 2 has the edges 1, 3, 40 and gives [1, 0, 0, 0, 1].
    """
    raise NotImplementedError


def replace_by_midpoint(values: np.ndarray, k: int) -> np.ndarray:
    """Return a new array with each value replaced by the midpoint of its equal-frequency bin.

    `values` is a 1-D array of floats or integers, in any order. The bins are those of
    `equal_frequency_bins(values, k)`: (a, b] with distinct edges at the quantiles, and the minimum in the
    first. The midpoint of (a, b] is (a + b) / 2. The result holds floats, in the order of `values`.
    An error of up to 0.002 is accepted, so the rounded intervals of `pandas.qcut` will do.

    Example: [40, 1, 3, 2, 8] with k = 2 has the edges 1, 3, 40 and gives [21.5, 2, 2, 2, 21.5].
    """
    raise NotImplementedError


def replace_by_bin_mean(values: np.ndarray, bins: np.ndarray) -> np.ndarray:
    """Return a new array with each value replaced by the mean of the values in its bin.

    `values` is a 1-D array of floats or integers, in any order. `bins` is an integer array of the same
    length, with each value's bin number (0 or more). Some bin numbers may not occur. The result holds
    floats, in the order of `values`.

    Example: values [4, 30, 1, 20, 1] and bins [0, 2, 0, 2, 0] give [2, 25, 2, 25, 2].
    """
    raise NotImplementedError
