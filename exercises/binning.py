"""Binning

Binning is also called discretization. A bin (a, b] holds the values above a, up
to and including b. The first bin also holds the minimum. Bins are numbered from
0. Results have the order of the input. Any library is allowed.
"""

import numpy as np


def equal_width_bins(values: np.ndarray, k: int) -> np.ndarray:
    """Return each value's bin number among k bins of equal width.

    `values` is a 1-D array of floats or integers, not sorted and not all equal.
    k is at least 1. Cut the range from the minimum to the maximum into k equal
    parts, and number them 0 to k - 1.

    A value on an edge belongs to the bin below, but the minimum is in bin 0. A
    bin may be empty. The result is in the order of `values`.

    Example: [5, 1, 13, 6, 9] with k = 3 has the edges 1, 5, 9, 13 and gives
    [0, 0, 2, 1, 1].
    """
    raise NotImplementedError


def equal_frequency_bins(values: np.ndarray, k: int) -> np.ndarray:
    """Return each value's bin number among k bins with edges at the quantiles.

    `values` is a 1-D array of floats or integers, not sorted. k is at least 1.
    The edges are the quantiles 0, 1/k, ..., 1, as `np.quantile` computes them.
    No two edges are equal. Number the bins 0 to k - 1.

    A value on an edge belongs to the bin below, but the minimum is in bin 0.
    Equal values share a bin, so sizes may differ and a bin may be empty. The
    result is in the order of `values`.

    Example: [40, 1, 3, 2, 8] with k = 2 has the edges 1, 3, 40 and gives
    [1, 0, 0, 0, 1].
    """
    raise NotImplementedError


def replace_by_midpoint(values: np.ndarray, k: int) -> np.ndarray:
    """Return a new array with each value replaced by the midpoint of its bin.

    `values` is a 1-D array of floats or integers. The bins are those of
    `equal_frequency_bins(values, k)`. The midpoint of the bin from a to b is
    (a + b) / 2. The result holds floats, in the order of `values`.

    An error of up to 0.002 is accepted, so you may use the rounded intervals of
    `pandas.qcut`.

    Example: [40, 1, 3, 2, 8] with k = 2 has the edges 1, 3, 40 and gives
    [21.5, 2, 2, 2, 21.5].
    """
    raise NotImplementedError


def replace_by_bin_mean(values: np.ndarray, bins: np.ndarray) -> np.ndarray:
    """Return a new array with each value replaced by the mean of its bin.

    `values` is a 1-D array of floats or integers. `bins` has the bin number of
    each value, 0 or more. Some bins may be empty. The result holds floats, in
    the order of `values`.

    Example: values [4, 30, 1, 20, 1] and bins [0, 2, 0, 2, 0] give
    [2, 25, 2, 25, 2].
    """
    raise NotImplementedError


def rate_by_bin(values: np.ndarray, outcome: np.ndarray, k: int) -> np.ndarray:
    """Return the share of rows with the outcome 1 in each of k bins.

    `values` and `outcome` are 1-D arrays with one entry for each row. An
    outcome is 0 or 1. The bins are those of `equal_frequency_bins(values, k)`,
    and none is empty. The result has k shares, and starts with bin 0.

    Example: values [40, 1, 3, 2, 8], outcome [1, 0, 1, 0, 1] and k = 2 give
    [0.3333, 1].
    """
    raise NotImplementedError


# Four bins of equal width on the tumours' area hold 413, 130, 22 and 4 tumours.
# Why are the sizes so different?

# Answer to why_bins_are_uneven
# Give the letter of the right option in quotes, in the form "X".
#   A. Many tumours have exactly the same area, and must share a bin.
#   B. The table has more benign tumours than malignant ones.
#   C. A few very large areas make the range, and so every bin, very wide.
#   D. The areas were not scaled to the range from 0 to 1 first.
why_bins_are_uneven = ...
# End of answer

# With four bins of equal frequency, 42% of the tumours in the third bin are
# malignant. What does this tell you?

# Answer to reading_a_rate
# Give the letter of the right option in quotes, in the form "X".
#   A. 42% of all the malignant tumours are in the third bin.
#   B. It is the average risk over all areas in that bin.
#   C. The risk is 42% for every area in that bin, small or large.
reading_a_rate = ...
# End of answer

# You trained a model on four equal-frequency bins of area. Now 20 new tumours
# arrive. Which edges should you use for them?

# Answer to edges_for_new_rows
# Give the letter of the right option in quotes, in the form "X".
#   A. The edges that you found in the training rows, without any change.
#   B. The quantiles of the 20 new tumours, so that each bin gets five.
#   C. The quantiles of the old and the new tumours together.
edges_for_new_rows = ...
# End of answer
