"""Binning

Binning is also called discretization. A bin (a, b] holds the values above a, up
to and including b. The first bin also holds the minimum. Bins are numbered from
0. Results have the order of the input. Any library is allowed.
"""

import numpy as np

from grader import choice, task, within

IMPORTS = ["import numpy as np"]

_LEFT_CLOSED = (
    "A value exactly on an edge went to the bin above. Bins are (a, b]: it belongs to the bin below."
)
_EXTRA_BIN = (
    "The maximum is in an extra bin. A value on an edge belongs to the bin that ends there, so the "
    "maximum is in bin k - 1."
)
_NO_MINIMUM = "The minimum is outside the first bin. The first bin also includes its lower edge."
_FROM_ONE = "Your bins are numbered from 1. Number them 0 to k - 1."
_TOO_FEW_EDGES = (
    "You made k - 1 bins. For k bins you need k + 1 edges, including the minimum and the maximum."
)
_SORTED = "Your results are in the order of the sorted values. Keep each result at the position of its value."


def _width_edges(values, k):
    return np.linspace(values.min(), values.max(), k + 1)


def _quantile_edges(values, k):
    return np.quantile(values, np.linspace(0, 1, k + 1))


def _bin_numbers(values, edges):
    return np.searchsorted(edges[1:-1], values)


@task(
    points=2,
    hints=[
        "Compute the k + 1 edges first, and print them.",
        "A value's bin number is the count of inner edges that lie strictly below it.",
        "Try the minimum, the maximum and a value on an inner edge by hand.",
    ],
)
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
    return _bin_numbers(values, _width_edges(values, k))


@equal_width_bins.mistake(_LEFT_CLOSED, id="left_closed")
def width_left_closed(values, k):
    return np.digitize(values, _width_edges(values, k)[1:-1])


@equal_width_bins.mistake(_EXTRA_BIN, id="maximum_in_extra_bin")
def width_extra_bin(values, k):
    return np.digitize(values, _width_edges(values, k)) - 1


@width_extra_bin.variant
def width_extra_bin_from_one(values, k):
    return np.digitize(values, _width_edges(values, k))


@equal_width_bins.mistake(_NO_MINIMUM, id="minimum_left_out")
def width_no_minimum(values, k):
    return np.digitize(values, _width_edges(values, k), right=True) - 1


@width_no_minimum.variant
def width_minimum_nan(values, k):
    return np.where(values == values.min(), np.nan, equal_width_bins(values, k))


@equal_width_bins.mistake(_FROM_ONE, id="numbered_from_one")
def width_from_one(values, k):
    return equal_width_bins(values, k) + 1


@equal_width_bins.mistake(_SORTED, id="sorted_values")
def width_sorted(values, k):
    return equal_width_bins(np.sort(values), k)


@equal_width_bins.mistake(_TOO_FEW_EDGES, id="too_few_edges")
def width_too_few_edges(values, k):
    return equal_width_bins(values, k - 1)


@equal_width_bins.mistake(
    "Your edges are quantiles, which give bins of equal count. Equal width depends on the minimum and "
    "the maximum alone."
)
def equal_frequency_instead(values, k):
    return equal_frequency_bins(values, k)


@equal_width_bins.mistake("Your bins are measured from 0. They must start at the smallest value.")
def measured_from_zero(values, k):
    return np.clip(np.ceil(values / (np.ptp(values) / k)) - 1, 0, k - 1)


@measured_from_zero.variant
def width_from_maximum(values, k):
    return np.clip(np.ceil(values / (values.max() / k)) - 1, 0, k - 1)


@measured_from_zero.variant
def span_includes_zero(values, k):
    return equal_width_bins(np.append(values, 0), k)[:-1]


@equal_width_bins.mistake("The width was rounded down to a whole number. Divide with /, not with //.")
def whole_width(values, k):
    return _bin_numbers(values, values.min() + np.ptp(values) // k * np.arange(k + 1))


@task(
    points=2,
    hints=[
        "Only the edges differ from equal-width binning.",
        "np.quantile takes shares from 0 to 1; np.percentile takes 0 to 100.",
        "Compare values with edges. Cutting the sorted list into equal pieces would separate equal values.",
    ],
)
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
    return _bin_numbers(values, _quantile_edges(values, k))


@equal_frequency_bins.mistake(_LEFT_CLOSED, id="left_closed")
def frequency_left_closed(values, k):
    return np.digitize(values, _quantile_edges(values, k)[1:-1])


@equal_frequency_bins.mistake(_EXTRA_BIN, id="maximum_in_extra_bin")
def frequency_extra_bin(values, k):
    return np.digitize(values, _quantile_edges(values, k)) - 1


@frequency_extra_bin.variant
def frequency_extra_bin_from_one(values, k):
    return np.digitize(values, _quantile_edges(values, k))


@equal_frequency_bins.mistake(_NO_MINIMUM, id="minimum_left_out")
def frequency_no_minimum(values, k):
    return np.digitize(values, _quantile_edges(values, k), right=True) - 1


@frequency_no_minimum.variant
def frequency_minimum_nan(values, k):
    return np.where(values == values.min(), np.nan, equal_frequency_bins(values, k))


@equal_frequency_bins.mistake(_FROM_ONE, id="numbered_from_one")
def frequency_from_one(values, k):
    return equal_frequency_bins(values, k) + 1


@equal_frequency_bins.mistake(_SORTED, id="sorted_values")
def frequency_sorted(values, k):
    return equal_frequency_bins(np.sort(values), k)


@equal_frequency_bins.mistake("All your edges lie in the lowest 1%. np.percentile counts from 0 to 100.")
def percentile_scale(values, k):
    return _bin_numbers(values, np.percentile(values, np.linspace(0, 1, k + 1)))


@equal_frequency_bins.mistake(_TOO_FEW_EDGES, id="too_few_edges")
def frequency_too_few_edges(values, k):
    return equal_frequency_bins(values, k - 1)


@equal_frequency_bins.mistake(
    "Your edges are evenly spaced, which gives bins of equal width. For equal frequency they are quantiles."
)
def equal_width_instead(values, k):
    return equal_width_bins(values, k)


@equal_frequency_bins.mistake(
    "You put the values into bins by their sorted position, which can separate equal values. Find the "
    "quantile edges, then compare each value with them."
)
def cut_by_rank(values, k):
    return _ranks(values) * k // len(values)


@cut_by_rank.variant
def cut_into_pieces(values, k):
    sizes = [len(piece) for piece in np.array_split(values, k)]
    return np.repeat(np.arange(k), sizes)[_ranks(values)]


@cut_by_rank.variant
def cut_at_fixed_size(values, k):
    return np.minimum(_ranks(values) // (len(values) // k), k - 1)


@cut_by_rank.variant
def quantiles_of_ranks(values, k):
    return equal_frequency_bins(_ranks(values), k)


@cut_by_rank.variant
def cut_with_ties_in_any_order(values, k):
    return cut_into_pieces(np.argsort(np.argsort(values)), k)


def _ranks(values):
    return np.argsort(np.argsort(values, kind="stable"))


@equal_frequency_bins.mistake(
    "You removed repeated values before you found the quantiles. Use all the values."
)
def distinct_values_only(values, k):
    return _bin_numbers(values, _quantile_edges(np.unique(values), k))


@task(
    points=2,
    uses=["equal_frequency_bins"],
    unchanged=True,
    # The intervals of pandas.qcut are rounded to three places, and the lowest is widened by 0.001.
    compare=lambda midpoints: within(midpoints, rel=1e-4, abs=0.002),
    hints=["k + 1 edges give k midpoints.", "An array of bin numbers can index an array of midpoints."],
)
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
    return _midpoints(_quantile_edges(values, k))[equal_frequency_bins(values, k)]


def _midpoints(edges):
    return (edges[:-1] + edges[1:]) / 2


@replace_by_midpoint.mistake("These are the midpoints of equal-width bins. The edges here are quantiles.")
def equal_width_midpoints(values, k):
    return _midpoints(_width_edges(values, k))[equal_width_bins(values, k)]


@replace_by_midpoint.mistake(
    "You summarised the values inside each bin. A midpoint comes from the bin's two edges alone."
)
def middle_of_members(values, k):
    return _per_bin(values, equal_frequency_bins(values, k), _mid_range)


@middle_of_members.variant
def mean_of_members(values, k):
    return _per_bin(values, equal_frequency_bins(values, k), np.mean)


@middle_of_members.variant
def median_of_members(values, k):
    return _per_bin(values, equal_frequency_bins(values, k), np.median)


def _per_bin(values, bins, summary):
    return np.array([summary(values[bins == number]) for number in bins])


def _mid_range(members):
    return (members.min() + members.max()) / 2


@replace_by_midpoint.mistake(
    "This is half of each bin's width. The midpoint lies that far above the lower edge."
)
def half_width(values, k):
    return (np.diff(_quantile_edges(values, k)) / 2)[equal_frequency_bins(values, k)]


@replace_by_midpoint.mistake("You returned one midpoint for each bin. Return one for each value.")
def midpoint_per_bin(values, k):
    return _midpoints(_quantile_edges(values, k))


@replace_by_midpoint.mistake(_LEFT_CLOSED, id="left_closed")
def midpoint_left_closed(values, k):
    return _midpoints(_quantile_edges(values, k))[frequency_left_closed(values, k)]


@replace_by_midpoint.mistake(_NO_MINIMUM, id="minimum_left_out")
def midpoint_no_minimum(values, k):
    return _midpoints(_quantile_edges(values, k))[frequency_no_minimum(values, k)]


@replace_by_midpoint.mistake(
    "The midpoints lost their decimals. A copy of an integer array can hold only whole numbers.",
    id="integer_result",
)
def integer_midpoints(values, k):
    return replace_by_midpoint(values, k).astype(values.dtype)


@task(
    points=2,
    unchanged=True,
    hints=[
        "`bins == b` marks the values of bin b.",
        "Start from an array of floats. An integer array drops the decimals of the means.",
    ],
)
def replace_by_bin_mean(values: np.ndarray, bins: np.ndarray) -> np.ndarray:
    """Return a new array with each value replaced by the mean of its bin.

    `values` is a 1-D array of floats or integers. `bins` has the bin number of
    each value, 0 or more. Some bins may be empty. The result holds floats, in
    the order of `values`.

    Example: values [4, 30, 1, 20, 1] and bins [0, 2, 0, 2, 0] give
    [2, 25, 2, 25, 2].
    """
    return np.array([values[bins == number].mean() for number in bins])


@replace_by_bin_mean.mistake("This is each bin's median, not its mean.")
def bin_median(values, bins):
    return _per_bin(values, bins, np.median)


@replace_by_bin_mean.mistake(
    "This is halfway between a bin's smallest and largest value. The mean uses them all."
)
def bin_mid_range(values, bins):
    return _per_bin(values, bins, _mid_range)


@replace_by_bin_mean.mistake(
    "You returned one mean for each bin. Return one for each value: that of its bin."
)
def one_per_bin(values, bins):
    return np.array([values[bins == number].mean() for number in np.unique(bins)])


@replace_by_bin_mean.mistake(
    "The means lost their decimals. A copy of an integer array can hold only whole numbers.",
    id="integer_result",
)
def integer_means(values, bins):
    return replace_by_bin_mean(values, bins).astype(values.dtype)


@replace_by_bin_mean.mistake(_SORTED)
def sorted_by_bin(values, bins):
    return replace_by_bin_mean(values, bins)[np.argsort(bins)]


@replace_by_bin_mean.mistake(
    "Your function fails when a bin is empty. For example, the bin numbers may be 0 and 2, without 1."
)
def empty_bin(values, bins):
    return one_per_bin(values, bins)[bins]


@task(
    points=2,
    uses=["equal_frequency_bins"],
    hints=[
        "Call your `equal_frequency_bins` on `values`. Then use the bin numbers to select from `outcome`.",
        "The mean of 0s and 1s is the share of 1s.",
    ],
)
def rate_by_bin(values: np.ndarray, outcome: np.ndarray, k: int) -> np.ndarray:
    """Return the share of rows with the outcome 1 in each of k bins.

    `values` and `outcome` are 1-D arrays with one entry for each row. An
    outcome is 0 or 1. The bins are those of `equal_frequency_bins(values, k)`,
    and none is empty. The result has k shares, and starts with bin 0.

    Example: values [40, 1, 3, 2, 8], outcome [1, 0, 1, 0, 1] and k = 2 give
    [0.3333, 1].
    """
    return _rates(equal_frequency_bins(values, k), outcome)


def _rates(bins, outcome):
    return np.bincount(bins, weights=outcome) / np.bincount(bins)


@rate_by_bin.mistake("These are the numbers of 1s. Divide each by the number of rows in its bin.")
def counts_of_ones(values, outcome, k):
    return np.bincount(equal_frequency_bins(values, k), weights=outcome)


@rate_by_bin.mistake("You divide by a total of the whole table. Divide by the number of rows in each bin.")
def share_of_table(values, outcome, k):
    return counts_of_ones(values, outcome, k) / len(values)


@share_of_table.variant
def share_of_all_ones(values, outcome, k):
    return counts_of_ones(values, outcome, k) / outcome.sum()


@rate_by_bin.mistake("Your bins have equal width. This task uses bins of equal frequency.")
def rates_of_equal_width(values, outcome, k):
    return _rates(equal_width_bins(values, k), outcome)


@rate_by_bin.mistake("These are the means of `values`. The bins come from `values`, but average `outcome`.")
def values_averaged(values, outcome, k):
    return rate_by_bin(values, values, k)


@rate_by_bin.mistake("You returned one share for each row. Return one for each bin.")
def one_per_row(values, outcome, k):
    return replace_by_bin_mean(outcome, equal_frequency_bins(values, k))


# Four bins of equal width on the tumours' area hold 413, 130, 22 and 4 tumours.
# Why are the sizes so different?
choice(
    "why_bins_are_uneven",
    {
        "Many tumours have exactly the same area, and must share a bin.": (
            "Equal values explain uneven bins of equal frequency. Here the edges depend only on the "
            "minimum and the maximum, and few areas are equal."
        ),
        "The table has more benign tumours than malignant ones.": (
            "The edges never use the classes, and uneven classes need not give uneven bins. Look at how "
            "the areas are spread between their minimum and maximum."
        ),
        "A few very large areas make the range, and so every bin, very wide.": True,
        "The areas were not scaled to the range from 0 to 1 first.": (
            "Min-max scaling moves the edges together with the values. Every tumour would stay in the "
            "same bin."
        ),
    },
    hints=["Look at a histogram of the areas. Which two values decide the edges?"],
)


# With four bins of equal frequency, 42% of the tumours in the third bin are
# malignant. What does this tell you?
choice(
    "reading_a_rate",
    {
        "42% of all the malignant tumours are in the third bin.": (
            "That share would divide by all malignant tumours. Your function divides by the tumours in "
            "the bin."
        ),
        "It is the average risk over all areas in that bin.": True,
        "The risk is 42% for every area in that bin, small or large.": (
            "A bin hides the differences inside it. The risk is lower near its lower edge and higher near "
            "its upper edge."
        ),
    },
    hints=["What did you divide by in `rate_by_bin`? And what does a bin hide?"],
)


# You trained a model on four equal-frequency bins of area. Now 20 new tumours
# arrive. Which edges should you use for them?
choice(
    "edges_for_new_rows",
    {
        "The edges that you found in the training rows, without any change.": True,
        "The quantiles of the 20 new tumours, so that each bin gets five.": (
            "Then bin 3 would mean other areas than the model learnt. Even among 20 small tumours, five "
            "would be called very large."
        ),
        "The quantiles of the old and the new tumours together.": (
            "The edges would move, but the model learnt the old ones. If the new rows are test rows, this "
            "also leaks them."
        ),
    },
    hints=["The model has learnt what bin 3 means. Must that meaning stay the same?"],
)
