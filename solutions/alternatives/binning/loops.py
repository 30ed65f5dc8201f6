"""A model-written further solution, in plain Python loops."""

import statistics


def bins_between(values, inner_edges):
    return [sum(value > edge for edge in inner_edges) for value in values.tolist()]


def equal_width_bins(values, k):
    low = min(values)
    width = (max(values) - low) / k
    return bins_between(values, [low + i * width for i in range(1, k)])


def quantile_edges(values, k):
    return [min(values), *statistics.quantiles(values.tolist(), n=k, method="inclusive"), max(values)]


def equal_frequency_bins(values, k):
    return bins_between(values, quantile_edges(values, k)[1:-1])


def replace_by_midpoint(values, k):
    edges = quantile_edges(values, k)
    return [(edges[number] + edges[number + 1]) / 2 for number in equal_frequency_bins(values, k)]


def replace_by_bin_mean(values, bins):
    members = {}
    for value, number in zip(values, bins, strict=True):
        members.setdefault(number, []).append(value)
    return [statistics.fmean(members[number]) for number in bins]


def rate_by_bin(values, outcome, k):
    members = [[] for _ in range(k)]
    for number, result in zip(equal_frequency_bins(values, k), outcome, strict=True):
        members[number].append(result)
    return [sum(results) / len(results) for results in members]


why_bins_are_uneven = "C"
reading_a_rate = "B"
edges_for_new_rows = "A"
