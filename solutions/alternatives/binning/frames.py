"""A model-written further solution, with pandas."""

import pandas as pd


def equal_width_bins(values, k):
    return pd.cut(pd.Series(values), k).cat.codes


def equal_frequency_bins(values, k):
    return pd.qcut(values, k, labels=range(k))


def replace_by_midpoint(values, k):
    return pd.IntervalIndex(pd.qcut(values, k)).mid


def replace_by_bin_mean(values, bins):
    return pd.Series(values).groupby(bins).transform("mean")


def rate_by_bin(values, outcome, k):
    return pd.Series(outcome).groupby(pd.qcut(values, k), observed=True).mean()


why_bins_are_uneven = "C"
reading_a_rate = "B"
edges_for_new_rows = "A"
