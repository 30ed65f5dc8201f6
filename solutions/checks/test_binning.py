import numpy as np
import pytest


def between_edges(rng, k, low, width):
    """Values from `low` to `low + k * width`, crowded at the low end, with none on an inner edge."""
    bins = (rng.random(20) ** 2 * k).astype(int)
    inside = bins + rng.integers(1, 16, 20) / 16
    return rng.permutation(low + width * np.array([0, k, *inside]))


def distinct(rng, n):
    """Skewed values without ties. Unless k is a power of two, n - 1 must have no factor in common with it."""
    return rng.permutation(np.cumsum(rng.integers(1, 9, n) * np.arange(1, n + 1)) / 8 - 20)


def tied(rng, k):
    """Whole numbers with ties across the quantiles. k is a power of two, so edges are exact."""
    levels = np.cumsum(rng.integers(1, 6, k + 2) * np.arange(1, k + 3)) - 9
    return rng.permutation(np.repeat(levels, [2, *[6] * (k - 1), 3, 1 + rng.integers(2)]))


@pytest.mark.parametrize(
    ("k", "low", "width"),
    [(2, 10, 7), (5, -40, 2.5), (12, 300, 16), (3, 0.25, 0.125), (1, 3, 4), (32, 0.25, 1 / 512)],
)
def test_width_any_span(equal_width_bins, rng, k, low, width):
    """Handles any span and any number of bins"""
    equal_width_bins.matches_reference(between_edges(rng, k, low, width), k)


@pytest.mark.parametrize(("k", "low", "width"), [(4, 3, 2), (3, -6, 1.5), (8, 100, 0.5), (4, 0, 2**-12)])
def test_width_at_edges(equal_width_bins, rng, k, low, width):
    """Places values on an edge, and just beside it"""
    inner = np.arange(1, k)
    steps = np.array([0, 0, k, k, *inner, *(inner + 1 / 256), *(inner - 1 / 256)])
    equal_width_bins.matches_reference(rng.permutation(low + width * steps), k)


@pytest.mark.parametrize(("k", "span", "low"), [(4, 10, 7), (6, 9, -20), (8, 4, 1)])
def test_width_integers(equal_width_bins, rng, k, span, low):
    """Handles integers, repeated values and empty bins"""
    values = low + np.array([*range(span + 1), *rng.integers(span // 2, size=6)])
    equal_width_bins.matches_reference(rng.permutation(values), k)


@pytest.mark.parametrize(("n", "k"), [(20, 2), (23, 3), (24, 5), (18, 7), (30, 12), (6, 1)])
def test_frequency_skewed(equal_frequency_bins, rng, n, k):
    """Handles skewed values and any number of bins"""
    equal_frequency_bins.matches_reference(distinct(rng, n), k)


@pytest.mark.parametrize(("n", "k"), [(11, 2), (17, 4), (25, 8)])
def test_frequency_at_edges(equal_frequency_bins, rng, n, k):
    """Places values that lie on an edge"""
    equal_frequency_bins.matches_reference(distinct(rng, n), k)
    # On a small scale, rounded edges would move values.
    equal_frequency_bins.matches_reference(distinct(rng, n) / 2**16, k)


@pytest.mark.parametrize("k", [2, 4, 8])
def test_frequency_ties(equal_frequency_bins, rng, k):
    """Keeps equal values together"""
    equal_frequency_bins.matches_reference(tied(rng, k), k)


@pytest.mark.parametrize(
    ("values", "k"), [([0, 1, 3, 3, 3, 7, 8, 9, 12, 20], 4), ([0, 2, 2, 2, 6, 7, 9, 14], 4), ([0, 5, 6], 4)]
)
def test_frequency_empty_bin(equal_frequency_bins, rng, values, k):
    """Keeps the numbering when bins are uneven or empty"""
    equal_frequency_bins.matches_reference(rng.permutation(values) - rng.integers(30, 50), k)


@pytest.mark.parametrize(("n", "k"), [(14, 2), (20, 3), (23, 5), (5, 1)])
def test_midpoint_skewed(replace_by_midpoint, rng, n, k):
    """Handles skewed values and any number of bins"""
    replace_by_midpoint.matches_reference(distinct(rng, n), k)


@pytest.mark.parametrize("k", [2, 4, 8])
def test_midpoint_ties(replace_by_midpoint, rng, k):
    """Handles integers and values on an edge"""
    replace_by_midpoint.matches_reference(tied(rng, k), k)


@pytest.mark.parametrize("values", [[0, 2, 2, 2, 6, 7, 9, 14], [0, 5, 6]])
@pytest.mark.weight(0.25)
def test_midpoint_empty_bin(replace_by_midpoint, rng, values):
    """Handles an empty bin"""
    replace_by_midpoint.matches_reference(rng.permutation(values) + rng.integers(10, 50), 4)


@pytest.mark.parametrize("sizes", [[5, 3], [4, 1, 7, 3], [6], [3] * 12])
def test_mean_any_sizes(replace_by_bin_mean, rng, sizes):
    """Handles bins of any size"""
    bins = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    replace_by_bin_mean.matches_reference(4 * (bins + rng.random(len(bins))) - 5, bins)


def integers_in_bins(rng, numbers):
    bins = np.repeat(numbers, 5)
    values = 10 * bins + np.tile([0, 0, 1, 3, 7], len(numbers)) + rng.integers(-15, 15)
    order = rng.permutation(len(bins))
    return values[order], bins[order]


def test_mean_integers(replace_by_bin_mean, rng):
    """Handles integers and repeated values"""
    replace_by_bin_mean.matches_reference(*integers_in_bins(rng, [0, 1, 2]))


@pytest.mark.weight(0.25)
@pytest.mark.parametrize("numbers", [[0, 3], [1, 2, 6]])
def test_mean_empty_bins(replace_by_bin_mean, rng, numbers):
    """Handles empty bins"""
    replace_by_bin_mean.matches_reference(*integers_in_bins(rng, numbers))


@pytest.mark.parametrize(("n", "k"), [(41, 3), (58, 5), (75, 7)])
def test_rate_skewed(rate_by_bin, rng, n, k):
    """Handles skewed values and any number of bins"""
    rate_by_bin.matches_reference(distinct(rng, n), rng.permutation(n) % 3 // 2, k)


@pytest.mark.parametrize("k", [2, 4])
def test_rate_ties(rate_by_bin, rng, k):
    """Handles bins of different sizes, and a last bin without any 1"""
    values = rng.permutation(np.repeat(np.arange(9) ** 2, [3, 4, 9, 2, 8, 1, 7, 3, 4]))
    rate_by_bin.matches_reference(values, rng.permutation(len(values)) % 2 * (values < 40), k)
