import numpy as np
import pandas as pd
import pytest

from grader import load_dataset
from solutions import binning


@pytest.mark.parametrize("k", [1, 2, 3, 5, 8])
def test_references_agree_with_pandas(k):
    values = np.random.default_rng(k).lognormal(size=48)
    bins = binning.equal_width_bins(values, k)
    assert bins.tolist() == pd.cut(values, k, labels=False).tolist()
    assert binning.equal_frequency_bins(values, k).tolist() == pd.qcut(values, k, labels=False).tolist()
    midpoints = [interval.mid for interval in pd.qcut(values, k)]
    assert binning.replace_by_midpoint(values, k) == pytest.approx(midpoints, abs=0.002)
    means = pd.Series(values).groupby(bins).transform("mean")
    assert binning.replace_by_bin_mean(values, bins) == pytest.approx(means.to_numpy())


def test_a_value_on_an_edge_goes_to_the_bin_below():
    assert binning.equal_width_bins(np.array([5, 1, 13, 6, 9]), 3).tolist() == [0, 0, 2, 1, 1]
    assert binning.equal_frequency_bins(np.array([40, 1, 3, 2, 8]), 2).tolist() == [1, 0, 0, 0, 1]


def test_worked_example():
    values = load_dataset("example_bins")["value"].to_numpy()
    bins = binning.equal_frequency_bins(values, 3)
    assert np.bincount(values).tolist() == [0, 32, 24, 23, 24, 8, 7, 5, 0, 0, 1]
    assert np.bincount(bins).tolist() == [56, 47, 21]
    assert np.unique(binning.replace_by_midpoint(values, 3)).tolist() == [1.5, 3, 7]
    assert binning.replace_by_bin_mean(values, bins).max() == pytest.approx(6.05, abs=0.005)


def test_the_tumour_figures_that_the_questions_quote():
    area, target = load_dataset("breast_cancer")[["mean area", "target"]].to_numpy().T
    assert np.bincount(binning.equal_width_bins(area, 4)).tolist() == [413, 130, 22, 4]
    assert binning.rate_by_bin(area, 1 - target, 4).round(2).tolist() == [0.02, 0.10, 0.42, 0.96]
