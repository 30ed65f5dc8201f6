"""Decision trees

Measure how mixed a node is, find the best split, and repeat to grow a tree.
Labels are a list of ints or of strings, from any number of classes.
"""

from collections import Counter
from itertools import pairwise
from math import inf, log, log2
from statistics import fmean, mode, multimode

import numpy as np
import pandas as pd

from grader import any_of, choice, task

IMPORTS = ["import numpy as np", "import pandas as pd"]

# Scores closer than this differ by rounding alone.
_TIE = 1e-9

_EMPTY_NODE = "An empty node has impurity 0. Test for it before you use the formula."
_FIXED_LABELS = (
    "Your code looks for particular labels, such as 0 and 1. Count whichever labels the node holds."
)


def _shares(labels):
    return [count / len(labels) for count in Counter(labels).values()]


def _weighted(impurity, groups):
    return sum(len(group) * impurity(group) for group in groups) / sum(map(len, groups))


def _averaged(impurity, groups):
    return fmean(map(impurity, groups))


def _added(impurity, groups):
    return sum(map(impurity, groups))


def _filled(groups):
    return [group for group in groups if len(group)]


def _refuse_empty(groups):
    """Fail as code does that divides by the size of an empty group."""
    if not all(map(len, groups)):
        raise ZeroDivisionError("division by zero")
    return groups


def _binary_shares(labels):
    """Return the shares as code sees them that takes the first row's class against all the rest."""
    return _shares([label == labels[0] for label in labels])


@task(
    points=2,
    scratch=True,
    hints=[
        "Count how often each distinct label occurs, and divide each count by the number of labels.",
        "Square each share, add the squares, and subtract the sum from 1. Test for the empty node first.",
    ],
)
def gini(labels: list[int] | list[str]) -> float:
    """Return the Gini impurity of a node.

    That is 1 - sum(p**2), where p is each class's share of `labels`. There can
    be any number of classes. An empty node has impurity 0.

    Example: gini(["yes", "no", "no", "no"]) is 0.375.
    """
    return sum(share * (1 - share) for share in _shares(labels))


@gini.mistake(
    "This is the chance that two random rows have the same class. Gini is the chance that they differ."
)
def purity(labels):
    return sum(share**2 for share in _shares(labels))


@purity.variant
def purity_of_empty_is_one(labels):
    return 1 - gini(labels)


@gini.mistake(
    "Your formula works for two classes only. A node can have any number of classes, and each adds a term.",
    id="two_classes_only",
)
def gini_of_two_classes(labels):
    return sum(share * (1 - share) for share in _binary_shares(labels))


@gini_of_two_classes.variant
def gini_of_lowest_against_rest(labels):
    return gini([label == min(labels) for label in labels])


@gini_of_two_classes.variant
def gini_of_highest_against_rest(labels):
    return gini([label == max(labels) for label in labels])


@gini_of_two_classes.variant
def gini_of_commonest_against_rest(labels):
    return 2 * classification_error(labels) * (1 - classification_error(labels))


@gini_of_two_classes.variant
def gini_of_first_two_classes(labels):
    return 1 - sum(share**2 for share in _shares(sorted(labels))[:2]) if labels else 0.0


@gini_of_two_classes.variant
def product_of_first_two_shares(labels):
    first, second, *_ = [*_shares(sorted(labels)), 0, 0]
    return 2 * first * second


@gini.mistake(_FIXED_LABELS, id="fixed_labels")
def gini_of_zeros_and_ones(labels):
    return 1 - (labels.count(0) ** 2 + labels.count(1) ** 2) / len(labels) ** 2 if labels else 0.0


@gini_of_zeros_and_ones.variant
def gini_of_ones_against_rest(labels):
    return gini([label == 1 for label in labels])


@gini_of_zeros_and_ones.variant
def gini_of_mean_label(labels):
    return 2 * fmean(labels) * (1 - fmean(labels)) if labels else 0.0


@gini.mistake("You square the counts, not the shares. First divide each count by the number of rows.")
def counts_squared(labels):
    return 1 - sum(count**2 for count in Counter(labels).values()) if labels else 0.0


@counts_squared.variant
def counts_squared_then_divided(labels):
    return 1 - sum(count**2 for count in Counter(labels).values()) / len(labels) if labels else 0.0


@gini.mistake(
    "Every mixed node gets the same result. Shares always add up to 1, so square each before adding."
)
def shares_not_squared(labels):
    return 1 - sum(_shares(labels)) if labels else 0.0


@shares_not_squared.variant
def shares_doubled(labels):
    return 1 - sum(share * 2 for share in _shares(labels)) if labels else 0.0


@gini.mistake(
    "You subtract each squared share from 1. Add the squares first, and then subtract their sum from 1."
)
def one_per_class(labels):
    return sum(1 - share**2 for share in _shares(labels))


@gini.mistake("You divide the counts by the number of classes. Divide them by the number of rows.")
def divided_by_classes(labels):
    return 1 - sum((count / len(set(labels))) ** 2 for count in Counter(labels).values()) if labels else 0.0


@gini.mistake("The sum has one term for each row. It needs one term for each distinct class.")
def term_per_row(labels):
    return 1 - sum((labels.count(label) / len(labels)) ** 2 for label in labels) if labels else 0.0


@gini.mistake(_EMPTY_NODE, id="empty_node")
def gini_of_empty_is_one(labels):
    return gini(labels) if labels else 1.0


@gini_of_empty_is_one.variant
def gini_of_empty_fails(labels):
    return gini(*_refuse_empty([labels]))


@task(
    points=2,
    scratch=True,
    hints=[
        "Start from the same class shares as for Gini.",
        "The logarithm has base 2, and only classes that occur in the node get a term.",
    ],
)
def entropy(labels: list[int] | list[str]) -> float:
    """Return the entropy of a node, in bits.

    That is -sum(p * log2(p)), where p is each class's share of `labels`. There
    can be any number of classes. An empty node has entropy 0.

    Example: entropy([1, 1, 2, 2, 2, 2]) is about 0.9183.
    """
    return sum(-share * log2(share) for share in _shares(labels))


def _entropy_in_base(base):
    return lambda labels: entropy(labels) / log2(base)


_nats = _entropy_in_base(np.e)


@entropy.mistake("The logarithm has the wrong base. Entropy in bits needs base 2; a plain `log` has base e.")
def wrong_base(labels):
    return _nats(labels)


@wrong_base.variant
def base_ten(labels):
    return _entropy_in_base(10)(labels)


@entropy.mistake("The minus sign is missing. Logarithms of shares are negative, and entropy never is.")
def no_minus(labels):
    return -entropy(labels)


@entropy.mistake("Each class's logarithm must be weighted by that class's share, exactly once.")
def logs_not_weighted(labels):
    return sum(-log2(share) for share in _shares(labels))


@logs_not_weighted.variant
def weighted_once_per_row(labels):
    return sum(-share * log2(share) * share * len(labels) for share in _shares(labels))


@entropy.mistake("You use counts, not shares. First divide each count by the number of rows.")
def counts_for_shares(labels):
    return sum(-count * log2(count) for count in Counter(labels).values())


@counts_for_shares.variant
def logs_weighted_by_counts(labels):
    return entropy(labels) * len(labels)


@entropy.mistake(
    "Your formula works for two classes only. Each class adds a term in base 2, so entropy can be "
    "more than 1 bit.",
    id="two_classes_only",
)
def entropy_of_two_classes(labels):
    return sum(-share * log2(share) for share in _binary_shares(labels))


@entropy_of_two_classes.variant
def entropy_of_lowest_against_rest(labels):
    return entropy([label == min(labels) for label in labels])


@entropy_of_two_classes.variant
def base_is_class_count(labels):
    return _entropy_in_base(max(2, len(set(labels))))(labels)


@entropy_of_two_classes.variant
def entropy_of_first_two_classes(labels):
    return sum(-share * log2(share) for share in _shares(sorted(labels))[:2])


@entropy.mistake(_FIXED_LABELS, id="fixed_labels")
def entropy_of_zeros_and_ones(labels):
    shares = [labels.count(label) / len(labels) for label in (0, 1) if label in labels]
    return sum(-share * log2(share) for share in shares)


@entropy_of_zeros_and_ones.variant
def entropy_of_ones_against_rest(labels):
    return entropy([label == 1 for label in labels])


@entropy_of_zeros_and_ones.variant
def entropy_of_ones_unguarded(labels):
    share = labels.count(1) / len(labels) if labels else None
    return -share * log2(share) - (1 - share) * log2(1 - share) if labels else 0.0


@entropy.mistake(_EMPTY_NODE, id="empty_node")
def entropy_of_empty_fails(labels):
    return entropy(*_refuse_empty([labels]))


@entropy.mistake("A class that does not occur has share 0, which has no logarithm. Leave its term out.")
def log_of_zero(labels):
    if len(set(labels)) == 1:
        return log(0)
    return entropy(labels)


@log_of_zero.variant
def log_of_empty_bin(labels):
    counts = np.bincount(labels) if labels and isinstance(labels[0], int) and min(labels) >= 0 else [1]
    return entropy(labels) if all(counts) else np.nan


@task(
    scratch=True,
    hints=["A leaf predicts its most common class. What share of its rows does it get wrong?"],
)
def classification_error(labels: list[int] | list[str]) -> float:
    """Return the classification error of a node.

    That is 1 - max(p), where p is each class's share of `labels`. There can be
    any number of classes. An empty node has error 0.

    Example: classification_error([1, 1, 2, 2, 2, 2]) is about 0.3333.
    """
    return 1 - max(_shares(labels), default=1)


@classification_error.mistake("This is the share that the node gets right. The error is the rest.")
def share_right(labels):
    return max(_shares(labels), default=0)


@classification_error.mistake(
    "This is the share of the rarest class. The error counts all rows that are not in the most common class."
)
def rarest_share(labels):
    return min(_shares(labels), default=0)


@rarest_share.variant
def rarest_share_unless_pure(labels):
    return min(_shares(labels)) if len(set(labels)) > 1 else 0.0


@classification_error.mistake(
    "The node predicts its most common class, so subtract the largest share from 1."
)
def predicts_rarest(labels):
    return 1 - min(_shares(labels), default=1)


@classification_error.mistake("This counts rows. The error is a share of the node, between 0 and 1.")
def rows_wrong(labels):
    return classification_error(labels) * len(labels)


@rows_wrong.variant
def one_less_largest_count(labels):
    return 1 - max(Counter(labels).values(), default=1)


@classification_error.mistake(_FIXED_LABELS, id="fixed_labels")
def error_of_zeros_and_ones(labels):
    return 1 - max(labels.count(0), labels.count(1)) / len(labels) if labels else 0.0


@classification_error.mistake("This uses the share of the highest label. You need the highest count.")
def highest_label(labels):
    return 1 - labels.count(max(labels)) / len(labels) if labels else 0.0


@classification_error.mistake("An empty node has no largest share. Its error is 0.", id="empty_node")
def error_of_empty_fails(labels):
    return 1 - max(_shares(labels))


@error_of_empty_fails.variant
def error_of_empty_is_one(labels):
    return 1 - max(_shares(labels), default=0)


@task(
    points=2,
    scratch=True,
    uses=["gini"],
    hints=["Each group's Gini counts in proportion to the group's share of all the rows."],
)
def weighted_gini(groups: list[list[int]] | list[list[str]]) -> float:
    """Return the Gini impurity of a split, with each group weighted by size.

    `groups` holds one list of labels for each child. There can be any number of
    groups, and some can be empty. A group's weight is its share of all labels.

    Example: [["no", "no"], ["yes", "yes", "yes", "no"]] gives
    2/6 * 0 + 4/6 * 0.375 = 0.25.
    """
    return _weighted(gini, groups)


_NOT_WEIGHTED = "The groups count equally here. Weight each by its share of the rows: big groups matter more."
_NOT_DIVIDED = "The groups are weighted by their sizes, but the sum is not divided by the number of rows."
_TWO_GROUPS = "Your code expects exactly two groups. A split may have any number of them."
_EMPTY_GROUP = "Your code fails on an empty group. Such a group has weight 0 and adds nothing."


@weighted_gini.mistake(_NOT_WEIGHTED, id="not_weighted")
def gini_averaged(groups):
    return _averaged(gini, groups)


@gini_averaged.variant
def gini_averaged_over_filled(groups):
    return _averaged(gini, _filled(groups))


@gini_averaged.variant
def gini_added(groups):
    return _added(gini, groups)


@weighted_gini.mistake(_NOT_DIVIDED, id="not_divided")
def gini_times_sizes(groups):
    return sum(len(group) * gini(group) for group in groups)


@gini_times_sizes.variant
def gini_divided_by_group_count(groups):
    return gini_times_sizes(groups) / len(groups)


@weighted_gini.mistake("The weights already add up to 1. Do not divide by the number of groups as well.")
def divided_twice(groups):
    return weighted_gini(groups) / len(groups)


@weighted_gini.mistake("This is the Gini of all the rows together, before the split. Measure each group.")
def groups_pooled(groups):
    return gini([label for group in groups for label in group])


@weighted_gini.mistake(_TWO_GROUPS, id="two_groups_only")
def gini_of_first_two(groups):
    return weighted_gini([groups[0], groups[1]])


@gini_of_first_two.variant
def first_two_over_all_rows(groups):
    return gini_times_sizes(groups[:2]) / sum(map(len, groups))


@gini_of_first_two.variant
def gini_of_left_and_right(groups):
    left, right = groups
    return weighted_gini([left, right])


@weighted_gini.mistake(_EMPTY_GROUP, id="empty_group")
def gini_of_empty_group_fails(groups):
    return weighted_gini(_refuse_empty(groups))


@task(
    scratch=True,
    uses=["weighted_gini"],
    hints=["Gain is the impurity before the split minus the impurity after it."],
)
def gini_gain(
    parent: list[int] | list[str],
    groups: list[list[int]] | list[list[str]],
) -> float:
    """Return how much a split lowers the Gini impurity.

    That is the Gini of `parent` minus the weighted Gini of `groups`. `groups`
    divides the labels of `parent` into any number of lists. Some can be empty.

    Example: gini_gain([0, 0, 1, 1], [[0], [0, 1, 1]]) is 0.5 - 0.3333 = 0.1667.
    """
    return gini(parent) - weighted_gini(groups)


_BACKWARDS = (
    "You subtract in the wrong order. Gain is the impurity before the split minus the impurity after it."
)
_CHILDREN_ONLY = (
    "This is the impurity after the split. Subtract it from the parent's impurity to get the gain."
)


@gini_gain.mistake(_NOT_WEIGHTED, id="not_weighted")
def gini_gain_averaged(parent, groups):
    return gini(parent) - _averaged(gini, groups)


@gini_gain_averaged.variant
def gini_gain_added(parent, groups):
    return gini(parent) - _added(gini, groups)


@gini_gain.mistake(_BACKWARDS, id="backwards")
def gini_gain_backwards(parent, groups):
    return -gini_gain(parent, groups)


@gini_gain.mistake(_CHILDREN_ONLY, id="children_only")
def gini_left_over(parent, groups):
    return weighted_gini(groups)


@gini_gain.mistake("This is the gain in entropy. For Gini gain, measure the parent and the groups with Gini.")
def entropy_for_gini(parent, groups):
    return information_gain(parent, groups)


@gini_gain.mistake(_TWO_GROUPS, id="two_groups_only")
def gini_gain_of_first_two(parent, groups):
    return gini(parent) - first_two_over_all_rows(groups)


@gini_gain_of_first_two.variant
def gini_gain_of_left_and_right(parent, groups):
    return gini(parent) - gini_of_left_and_right(groups)


@task(
    points=2,
    scratch=True,
    uses=["entropy"],
    hints=["It is built like Gini gain, with entropy as the measure for the parent and for every group."],
)
def information_gain(
    parent: list[int] | list[str],
    groups: list[list[int]] | list[list[str]],
) -> float:
    """Return how much a split lowers the entropy, in bits.

    That is the entropy of `parent` minus the entropy of `groups`, with each
    group weighted by its share of the rows. `groups` divides the labels of
    `parent` into any number of lists. Some can be empty.

    Example: [0, 0, 1, 1] and [[0], [0, 1, 1]] give 1 - 3/4 * 0.9183 = 0.3113.
    """
    return entropy(parent) - _weighted(entropy, groups)


@information_gain.mistake(_NOT_WEIGHTED, id="not_weighted")
def information_averaged(parent, groups):
    return entropy(parent) - _averaged(entropy, groups)


@information_averaged.variant
def information_averaged_over_filled(parent, groups):
    return entropy(parent) - _averaged(entropy, _filled(groups))


@information_averaged.variant
def information_added(parent, groups):
    return entropy(parent) - _added(entropy, groups)


@information_gain.mistake(_NOT_DIVIDED, id="not_divided")
def entropy_times_sizes(parent, groups):
    return entropy(parent) - _weighted(entropy, groups) * len(parent)


@entropy_times_sizes.variant
def entropy_divided_by_group_count(parent, groups):
    return entropy(parent) - _weighted(entropy, groups) * len(parent) / len(groups)


@information_gain.mistake(_BACKWARDS, id="backwards")
def information_backwards(parent, groups):
    return -information_gain(parent, groups)


@information_gain.mistake(_CHILDREN_ONLY, id="children_only")
def entropy_left_over(parent, groups):
    return _weighted(entropy, groups)


@information_gain.mistake("You use Gini here. Measure the parent and the groups with entropy.")
def gini_for_entropy(parent, groups):
    return gini_gain(parent, groups)


@gini_for_entropy.variant
def gini_for_the_groups(parent, groups):
    return entropy(parent) - weighted_gini(groups)


@information_gain.mistake("You use a natural logarithm somewhere. Every entropy here needs base 2.")
def natural_log(parent, groups):
    return _nats(parent) - _weighted(_nats, groups)


@natural_log.variant
def natural_log_for_the_groups(parent, groups):
    return entropy(parent) - _weighted(_nats, groups)


@information_gain.mistake(_TWO_GROUPS, id="two_groups_only")
def information_of_first_two(parent, groups):
    return entropy(parent) - sum(len(group) * entropy(group) for group in groups[:2]) / len(parent)


@information_of_first_two.variant
def information_of_left_and_right(parent, groups):
    left, right = groups
    return information_gain(parent, [left, right])


@information_gain.mistake(
    "A split with an empty group gets no gain. That group adds nothing, but the others still count."
)
def empty_group_cancels(parent, groups):
    return information_gain(parent, groups) if all(groups) else 0.0


def _split_information(groups):
    return entropy([number for number, group in enumerate(groups) for _ in group])


def _ratio(gain, divisor):
    return gain / divisor if divisor else 0.0


@task(
    points=2,
    scratch=True,
    uses=["information_gain"],
    hints=[
        "The divisor ignores the labels. Its shares are the groups' sizes over the number of rows.",
        "Leave empty groups out before you take logarithms, and see how many groups remain.",
    ],
)
def gain_ratio(
    parent: list[int] | list[str],
    groups: list[list[int]] | list[list[str]],
) -> float:
    """Return the information gain of a split divided by its split information.

    The split information is -sum(w * log2(w)), where w is each group's share of
    the rows. Skip empty groups. If only one group has rows, return 0.

    Example: [0, 0, 1, 1] and [[0], [0, 1, 1]] give 0.3113 / 0.8113 = 0.3837.
    """
    return _ratio(information_gain(parent, groups), _split_information(groups))


@gain_ratio.mistake("The divisor is an entropy of the labels. It must be the entropy of the group sizes.")
def over_label_entropy(parent, groups):
    return _ratio(information_gain(parent, groups), entropy(parent))


@over_label_entropy.variant
def over_entropy_left(parent, groups):
    return _ratio(information_gain(parent, groups), _weighted(entropy, groups))


@gain_ratio.mistake(
    "The group sizes are treated as labels, so equal sizes count as one class. "
    "The shares in the divisor are each group's size over the number of rows."
)
def sizes_as_labels(parent, groups):
    return _ratio(information_gain(parent, groups), entropy(list(map(len, groups))))


@sizes_as_labels.variant
def filled_sizes_as_labels(parent, groups):
    return sizes_as_labels(parent, _filled(groups))


@gain_ratio.mistake("The gain and the split information use different logarithms. Both need base 2.")
def mixed_bases(parent, groups):
    return gain_ratio(parent, groups) / log(2)


@mixed_bases.variant
def gain_in_nats(parent, groups):
    return gain_ratio(parent, groups) * log(2)


@gain_ratio.mistake("This is the information gain itself. Divide it by the split information.")
def plain_gain(parent, groups):
    return information_gain(parent, groups)


@gain_ratio.mistake("You divide in the wrong order. Divide the information gain by the split information.")
def upside_down(parent, groups):
    return _ratio(_split_information(groups), information_gain(parent, groups))


@gain_ratio.mistake("The divisor depends only on how many groups there are. It must reflect their sizes.")
def over_group_count(parent, groups):
    return _ratio(information_gain(parent, groups), log2(len(_filled(groups))))


@over_group_count.variant
def over_plain_group_count(parent, groups):
    return information_gain(parent, groups) / len(groups)


@gain_ratio.mistake("With one non-empty group the split information is 0. Return 0 instead of dividing.")
def divides_by_zero(parent, groups):
    return information_gain(parent, groups) / _split_information(groups)


@divides_by_zero.variant
def empty_groups_counted(parent, groups):
    return divides_by_zero(parent, groups) if len(groups) > 1 else 0.0


@gain_ratio.mistake(_EMPTY_GROUP, id="empty_group")
def log_of_empty_group(parent, groups):
    return gain_ratio(parent, _refuse_empty(groups))


@log_of_empty_group.variant
def log_of_empty_group_after_guard(parent, groups):
    return log_of_empty_group(parent, groups) if len(_filled(groups)) > 1 else 0.0


def _midpoints(values):
    return [(low + high) / 2 for low, high in pairwise(values)]


@task(scratch=True, hints=["Drop repeated values and sort the rest, then look at each neighbouring pair."])
def candidate_thresholds(values: list[float]) -> list[float]:
    """Return the thresholds to try on a numeric column, from low to high.

    Each is the midpoint of two neighbouring distinct values. `values` is not
    sorted, and can have repeats. If all values are equal, return an empty list.

    Example: candidate_thresholds([4, 1, 4, 2]) is [1.5, 3.0].
    """
    return _midpoints(sorted(set(values)))


@candidate_thresholds.mistake("You pair the values before you sort them. Sort them first.")
def not_sorted(values):
    return _midpoints(dict.fromkeys(values))


@not_sorted.variant
def paired_as_given(values):
    return _midpoints(values)


@not_sorted.variant
def paired_in_set_order(values):
    return _midpoints(set(values))


@not_sorted.variant
def sorted_after_pairing(values):
    return sorted(paired_in_set_order(values))


@not_sorted.variant
def sorted_too_late(values):
    return sorted(set(_midpoints(values)))


@candidate_thresholds.mistake("A repeated value is paired with itself. Keep each distinct value once.")
def repeats_kept(values):
    return _midpoints(sorted(values))


@repeats_kept.variant
def repeats_dropped_too_late(values):
    return sorted(set(repeats_kept(values)))


@candidate_thresholds.mistake("The midpoints are cut to whole numbers. Halfway from 7 to 12 is 9.5.")
def whole_midpoints(values):
    return [threshold // 1 for threshold in candidate_thresholds(values)]


@whole_midpoints.variant
def truncated_midpoints(values):
    return list(map(int, candidate_thresholds(values)))


@candidate_thresholds.mistake("These are the values themselves. A threshold lies halfway between two.")
def values_themselves(values):
    return sorted(set(values))


@values_themselves.variant
def values_but_the_lowest(values):
    return sorted(set(values))[1:]


@values_themselves.variant
def values_but_the_highest(values):
    return sorted(set(values))[:-1]


@candidate_thresholds.mistake(
    "This is not the midpoint of two neighbours. Add them, and divide the sum by 2."
)
def not_halfway(values):
    return [(high - low) / 2 for low, high in pairwise(sorted(set(values)))]


@not_halfway.variant
def brackets_missing(values):
    return [low + high / 2 for low, high in pairwise(sorted(set(values)))]


@candidate_thresholds.mistake("The highest threshold is missing. Check where your loop ends.")
def last_pair_missed(values):
    return candidate_thresholds(values)[:-1]


def _sides(goes_left, labels):
    left, right = [], []
    for is_left, label in zip(goes_left, labels, strict=True):
        (left if is_left else right).append(label)
    return left, right


def _scored(values, labels, score=weighted_gini):
    """Return (threshold, score of its two sides) for each candidate threshold."""
    return [
        (threshold, score(_sides([value < threshold for value in values], labels)))
        for threshold in candidate_thresholds(values)
    ]


def _score(option):
    return option[-1]


def _lowest(options):
    return min(options, key=_score)


def _tied(options):
    return [option for option in options if _score(option) < _score(_lowest(options)) + _TIE]


@task(
    points=3,
    scratch=True,
    uses=["gini_gain", "candidate_thresholds"],
    hints=[
        "For each candidate, divide the labels into those whose value is below it and the rest.",
        "Keep each label with its own value, and remember the candidate with the lowest weighted Gini.",
    ],
)
def best_threshold(
    values: list[float],
    labels: list[int] | list[str],
) -> tuple[float, float]:
    """Return the best threshold for a numeric column, and its weighted Gini.

    Each candidate threshold divides the rows into those with
    `value < threshold` and the others. The best has the lowest weighted Gini.
    In a tie, any of the best is right. `values` is not sorted, and has at least
    two different numbers. `labels[i]` is the class of the row with `values[i]`.

    Example: [3, 1, 8, 6] and ["no", "no", "yes", "yes"] give (4.5, 0.0).
    """
    return _lowest(_scored(values, labels))


@best_threshold.expects
def tied_thresholds(values, labels):
    return any_of(_tied(_scored(values, labels)))


_HIGHEST = "This is the candidate with the highest impurity. The best split has the lowest."
_UNPAIRED = "The values were sorted and the other list was not, so the rows no longer belong together."


@best_threshold.mistake(_HIGHEST)
def highest_impurity(values, labels):
    return max(_scored(values, labels), key=_score)


@best_threshold.mistake(_NOT_WEIGHTED, id="not_weighted")
def sides_averaged(values, labels):
    return _lowest(_scored(values, labels, lambda sides: _averaged(gini, sides)))


@sides_averaged.variant
def sides_added(values, labels):
    return _lowest(_scored(values, labels, lambda sides: _added(gini, sides)))


@best_threshold.mistake(_UNPAIRED)
def labels_left_behind(values, labels):
    return best_threshold(sorted(values), labels)


@best_threshold.mistake(
    "The threshold is right, but the second number is its gain. Return its weighted Gini."
)
def gain_returned(values, labels):
    threshold, impurity = best_threshold(values, labels)
    return threshold, gini(labels) - impurity


@best_threshold.mistake("The threshold is one of the values. It must lie halfway between two neighbours.")
def value_as_threshold(values, labels):
    threshold, impurity = best_threshold(values, labels)
    return min(value for value in values if value > threshold), impurity


@value_as_threshold.variant
def lower_value_as_threshold(values, labels):
    threshold, impurity = best_threshold(values, labels)
    return max(value for value in values if value < threshold), impurity


@best_threshold.mistake("This is the last candidate that you tried. Keep the best one so far in a variable.")
def last_candidate(values, labels):
    return _scored(values, labels)[-1]


@last_candidate.variant
def last_candidate_with_best_score(values, labels):
    return candidate_thresholds(values)[-1], _score(best_threshold(values, labels))


@best_threshold.mistake("This is the first candidate tried. Return only after you have scored them all.")
def first_candidate(values, labels):
    return _scored(values, labels)[0]


@best_threshold.mistake("The lowest or the highest candidate is never tried. Check the ends of your loop.")
def end_candidate_skipped(values, labels):
    options = _scored(values, labels)
    return _lowest(options[:-1] or options)


@end_candidate_skipped.variant
def lowest_candidate_skipped(values, labels):
    options = _scored(values, labels)
    return _lowest(options[1:] or options)


@best_threshold.mistake("A threshold falls on a repeated value. Only midpoints of distinct values count.")
def threshold_on_repeat(values, labels):
    thresholds = repeats_kept(values)
    return _lowest([(t, weighted_gini(_sides([value < t for value in values], labels))) for t in thresholds])


@threshold_on_repeat.variant
def cut_between_equal_values(values, labels):
    values, labels = zip(*sorted(zip(values, labels, strict=True)), strict=True)
    cuts = enumerate(_midpoints(values), start=1)
    return _lowest([(threshold, weighted_gini([labels[:cut], labels[cut:]])) for cut, threshold in cuts])


@threshold_on_repeat.variant
def cut_between_equal_values_in_row_order(values, labels):
    order = np.argsort(values, kind="stable")
    labels = [labels[row] for row in order]
    cuts = enumerate(_midpoints(sorted(values)), start=1)
    return _lowest([(threshold, weighted_gini([labels[:cut], labels[cut:]])) for cut, threshold in cuts])


@best_threshold.mistake(
    "You return no threshold when every candidate has a high Gini. Start your search with infinity as"
    " the best score."
)
def start_too_good(values, labels):
    return _lowest([(None, 0.5), *_scored(values, labels)])


@start_too_good.variant
def must_beat_parent(values, labels):
    return _lowest([(None, gini(labels)), *_scored(values, labels)])


@start_too_good.variant
def must_equal_start(values, labels):
    return _lowest([*reversed(_scored(values, labels)), (None, 0.5)])


@best_threshold.mistake("The two numbers are swapped. The threshold comes first, then its weighted Gini.")
def pair_swapped(values, labels):
    return best_threshold(values, labels)[::-1]


def _table_splits(table, labels, score=weighted_gini):
    """Return (column, threshold, score) for each split that a table offers."""
    splits = []
    for name, column in table.items():
        if pd.api.types.is_numeric_dtype(column):
            splits += [(name, *option) for option in _scored(column.tolist(), labels, score)]
        else:
            splits.append((name, None, score(_sides(column == "yes", labels))))
    return splits


@task(
    points=3,
    scratch=True,
    uses=["best_threshold"],
    seconds=10,
    hints=[
        "`pd.api.types.is_numeric_dtype(table[name])` tells the two kinds of column apart.",
        "Find the best split of each column. Then keep the one with the lowest weighted Gini.",
    ],
)
def best_split(
    table: pd.DataFrame,
    labels: list[int] | list[str],
) -> tuple[str, float | None, float]:
    """Return the best split of a table: (column, threshold, weighted Gini).

    Split a numeric column at its best threshold. Split a "yes"/"no" column by
    its answers, with the threshold None. In a tie, any of the best is right.

    Example: the film table gives about ("soda", None, 0.2143).
    """
    return _lowest(_table_splits(table, labels))


@best_split.expects
def tied_splits(table, labels):
    return any_of(_tied(_table_splits(table, labels)))


@best_split.mistake("Only one column decides your answer. Keep the best split across all the columns.")
def one_column_only(table, labels):
    return best_split(table[[_table_splits(table, labels)[-1][0]]], labels)


@one_column_only.variant
def first_column_only(table, labels):
    return best_split(table[[_table_splits(table, labels)[0][0]]], labels)


@best_split.mistake("You never choose a yes/no column. Compare its split with those of the numeric columns.")
def numeric_columns_only(table, labels):
    return best_split(table.select_dtypes("number"), labels)


@best_split.mistake("You never choose a numeric column. Compare its best threshold with the yes/no splits.")
def yes_no_columns_only(table, labels):
    return best_split(table.select_dtypes(exclude="number"), labels)


@best_split.mistake(_HIGHEST, id="highest_impurity")
def most_impure_split(table, labels):
    return max(_table_splits(table, labels), key=_score)


@most_impure_split.variant
def most_impure_column(table, labels):
    offers = [_table_splits(table[[name]], labels) for name in table]
    return max((_lowest(splits) for splits in offers if splits), key=_score)


@best_split.mistake(_NOT_WEIGHTED, id="not_weighted")
def table_sides_averaged(table, labels):
    return _lowest(_table_splits(table, labels, lambda sides: _averaged(gini, sides)))


@table_sides_averaged.variant
def table_sides_added(table, labels):
    return _lowest(_table_splits(table, labels, lambda sides: _added(gini, sides)))


@best_split.mistake("A yes/no column has no threshold. Return None in that place when one wins.")
def threshold_for_yes_no(table, labels):
    name, threshold, impurity = best_split(table, labels)
    return name, 0.5 if threshold is None else threshold, impurity


def _left_of(value, threshold):
    return value < threshold


def _descend(tree, row, goes_left):
    while "label" not in tree:
        tree = tree["left" if goes_left(row[tree["feature"]], tree["threshold"]) else "right"]
    return tree["label"]


@task(
    points=2,
    scratch=True,
    hints=["For each row, start at the root and keep stepping to a child until the node has a label."],
)
def predict_tree(tree: dict, X: np.ndarray) -> list[int] | list[str]:
    """Return the label that a tree gives to each row of the 2-D array `X`.

    A tree is a dict. It is either a leaf or a split:

        {"label": label}
        {"feature": j, "threshold": t, "left": tree, "right": tree}

    A row goes left if `row[j] < t`, and right otherwise.

    Example: the rows [2], [5] and [9] get ["a", "b", "b"] from the tree
    {"feature": 0, "threshold": 5,
     "left": {"label": "a"}, "right": {"label": "b"}}.
    """
    return [_descend(tree, row, _left_of) for row in X]


@predict_tree.mistake("A value equal to the threshold goes right. Only smaller values go left.")
def equal_goes_left(tree, X):
    return [_descend(tree, row, np.less_equal) for row in X]


@predict_tree.mistake("Left and right are swapped. Values below the threshold go left.")
def sides_swapped(tree, X):
    return [_descend(tree, row, np.greater_equal) for row in X]


@sides_swapped.variant
def greater_goes_left(tree, X):
    return [_descend(tree, row, np.greater) for row in X]


@predict_tree.mistake("Every split looks at the first column. Each names its own, under `feature`.")
def feature_ignored(tree, X):
    return predict_tree(tree, np.broadcast_to(X[:, :1], X.shape))


@predict_tree.mistake("Every row gets the first row's label. Go back to the root for each row.")
def not_back_to_root(tree, X):
    return predict_tree(tree, X[:1]) * len(X)


def _allowed_splits(X, labels, min_samples_leaf):
    """Return (feature, threshold, weighted Gini) for each split that leaves both sides large enough."""

    def score(sides):
        return weighted_gini(sides) if min(map(len, sides)) >= min_samples_leaf else inf

    options = [
        (j, *option) for j, column in enumerate(X.T.tolist()) for option in _scored(column, labels, score)
    ]
    return [option for option in options if _score(option) != inf]


def _stopping_rules(rows, min_samples_split, min_samples_leaf, min_impurity_decrease):
    """Return a function that lists the splits which a node may make, under every rule but the depth."""

    def splits(X, labels, least=min_impurity_decrease):
        if len(labels) < min_samples_split:
            return []
        return [
            option
            for option in _allowed_splits(X, labels, min_samples_leaf)
            if len(labels) / rows * (gini(labels) - _score(option)) >= least
        ]

    return splits


def _branch(X, labels, split, grow):
    feature, threshold, _ = split
    goes_left = X[:, feature] < threshold
    left, right = _sides(goes_left, labels)
    return {
        "feature": feature,
        "threshold": threshold,
        "left": grow(X[goes_left], left),
        "right": grow(X[~goes_left], right),
    }


def _grow(X, labels, levels, splits):
    if levels and gini(labels) and (options := splits(X, labels)):
        return _branch(X, labels, _lowest(options), lambda *child: _grow(*child, levels - 1, splits))
    return {"label": max(labels, key=labels.count)}


@task(
    points=5,
    scratch=True,
    uses=["best_threshold"],
    seconds=30,
    hints=[
        "Write a helper that turns one node's rows into a tree, and calls itself for the two sides.",
        "The helper needs the node's depth, and the number of rows in the whole of `X`.",
        "Drop the splits that break `min_samples_leaf` before choosing the best. There may be none left.",
    ],
)
def grow_tree(
    X: np.ndarray,
    labels: list[int] | list[str],
    max_depth: int,
    min_samples_split: int,
    min_samples_leaf: int,
    min_impurity_decrease: float,
) -> dict:
    """Grow a classification tree, in the form that `predict_tree` reads.

    Each node takes the split with the lowest weighted Gini, among those that
    leave at least `min_samples_leaf` of its rows on each side. In a tie, any
    choice is right. A node is a leaf, with its most common label, if:

    - it is pure, or it has no such split;
    - its depth is `max_depth` (the root has depth 0);
    - it has fewer than `min_samples_split` rows;
    - (its Gini gain) * (its share of all rows) < `min_impurity_decrease`.
    """
    splits = _stopping_rules(len(X), min_samples_split, min_samples_leaf, min_impurity_decrease)
    return _grow(X, labels, max_depth, splits)


def _every_tree(X, labels, levels, splits, limit):
    if levels and gini(labels) and (options := splits(X, labels)):
        trees = [
            _branch(X, labels, split, lambda *child: _every_tree(*child, levels - 1, splits, limit))
            for split in _tied(options)
        ]
        # Two leaves with one label predict the same as a single leaf.
        trees += [leaf for tree in trees for leaf in _leaves(tree["left"]) if leaf in _leaves(tree["right"])]
        if not splits(X, labels, limit + _TIE):  # the gain equals its limit, so rounding would decide
            trees += _majority_leaves(labels)
    else:
        trees = _majority_leaves(labels)
    return any_of(trees) if len(trees) > 1 else trees[0]


def _majority_leaves(labels):
    return [{"label": label} for label in multimode(labels)]


def _leaves(accepted):
    trees = [accepted] if isinstance(accepted, dict) else accepted.value
    return [tree for tree in trees if "label" in tree]


@grow_tree.expects
def tied_trees(X, labels, max_depth, *rules):
    return _every_tree(X, labels, max_depth, _stopping_rules(len(X), *rules), rules[-1])


@grow_tree.mistake("The tree grows past `max_depth`. Each child must know that it is one level deeper.")
def depth_not_passed_down(X, labels, max_depth, *rules):
    return grow_tree(X, labels, max_depth and len(X), *rules)


@depth_not_passed_down.variant
def depth_ignored(X, labels, max_depth, *rules):
    return grow_tree(X, labels, len(X), *rules)


def _grow_lopsided(X, labels, levels, splits, steps):
    """Grow a tree whose left and right children count as `steps` levels deeper."""
    if levels and gini(labels) and (options := splits(X, labels)):
        remaining = iter([levels - step for step in steps])
        return _branch(
            X, labels, _lowest(options), lambda *child: _grow_lopsided(*child, next(remaining), splits, steps)
        )
    return {"label": mode(labels)}


@depth_not_passed_down.variant
def depth_not_passed_left(X, labels, max_depth, *rules):
    return _grow_lopsided(X, labels, max_depth, _stopping_rules(len(X), *rules), (0, 1))


@depth_not_passed_down.variant
def depth_not_passed_right(X, labels, max_depth, *rules):
    return _grow_lopsided(X, labels, max_depth, _stopping_rules(len(X), *rules), (1, 0))


@grow_tree.mistake(
    "The depth is wrong by one level. The root has depth 0, and a node at `max_depth` is a leaf."
)
def depth_off_by_one(X, labels, max_depth, *rules):
    return grow_tree(X, labels, max_depth + 1, *rules)


@depth_off_by_one.variant
def root_at_depth_one(X, labels, max_depth, *rules):
    return grow_tree(X, labels, max(max_depth - 1, 0), *rules)


@grow_tree.mistake("Only the last column is ever used. Keep the best split across all the columns.")
def last_feature_only(X, labels, *rules):
    return grow_tree(X * (np.arange(X.shape[1]) == X.shape[1] - 1), labels, *rules)


@grow_tree.mistake(
    "Your code fails on a mixed node that cannot be split, such as identical rows with different labels. "
    "Such a node is a leaf."
)
def no_split_left(X, labels, max_depth, min_samples_split, min_samples_leaf, min_impurity_decrease):
    rules = _stopping_rules(len(X), min_samples_split, min_samples_leaf, min_impurity_decrease)

    def splits(X, labels):
        if len(labels) >= min_samples_split:
            _lowest(_allowed_splits(X, labels, min_samples_leaf))
        return rules(X, labels)

    return _grow(X, labels, max_depth, splits)


@grow_tree.mistake(
    "Your node becomes a leaf when its best split makes one side too small. It should take the best "
    "split that `min_samples_leaf` allows."
)
def gives_up_on_small_side(X, labels, max_depth, min_samples_split, min_samples_leaf, min_impurity_decrease):
    rules = _stopping_rules(len(X), min_samples_split, 1, min_impurity_decrease)

    def splits(X, labels):
        options = rules(X, labels)
        return options if options and _lowest(options) in _allowed_splits(X, labels, min_samples_leaf) else []

    return _grow(X, labels, max_depth, splits)


@grow_tree.mistake(
    "Small nodes split too easily. Multiply a node's gain by its share of all rows before you compare"
    " it with `min_impurity_decrease`."
)
def decrease_not_scaled(X, labels, max_depth, *rules):
    return _grow(X, labels, max_depth, lambda X, labels: _stopping_rules(len(X), *rules)(X, labels))


@grow_tree.mistake("Your nodes split even when the gain is very small. Use `min_impurity_decrease`.")
def decrease_ignored(X, labels, *rules):
    return grow_tree(X, labels, *rules[:-1], 0.0)


@grow_tree.mistake("A node with fewer than `min_samples_split` rows is split. It must be a leaf.")
def small_node_split(X, labels, max_depth, min_samples_split, *rules):
    return grow_tree(X, labels, max_depth, 2, *rules)


@grow_tree.mistake("A split leaves fewer than `min_samples_leaf` rows on one side. Skip such splits.")
def small_leaf(X, labels, max_depth, min_samples_split, min_samples_leaf, min_impurity_decrease):
    return grow_tree(X, labels, max_depth, min_samples_split, 1, min_impurity_decrease)


def _grow_loosely(X, labels, levels, splits, leaf_label, is_mixed):
    if levels and is_mixed(labels) and (options := splits(X, labels)):
        rest = levels - 1, splits, leaf_label, is_mixed
        return _branch(X, labels, _lowest(options), lambda *child: _grow_loosely(*child, *rest))
    return {"label": leaf_label(labels)}


@grow_tree.mistake("A node whose rows all have the same label is split further. It must be a leaf.")
def pure_node_split(X, labels, max_depth, *rules):
    return _grow_loosely(X, labels, max_depth, _stopping_rules(len(X), *rules), mode, len)


@grow_tree.mistake("A leaf with mixed labels must predict its most common label.")
def leaf_not_commonest(X, labels, max_depth, *rules):
    return _grow_loosely(X, labels, max_depth, _stopping_rules(len(X), *rules), lambda leaf: leaf[0], gini)


@grow_tree.mistake(
    "Your tree stops too early. A node with exactly `min_samples_split` rows can split, and a side "
    "can have exactly `min_samples_leaf` rows."
)
def limit_excluded(X, labels, max_depth, min_samples_split, *rules):
    return grow_tree(X, labels, max_depth, min_samples_split + 1, *rules)


@limit_excluded.variant
def leaf_limit_excluded(X, labels, max_depth, min_samples_split, min_samples_leaf, min_impurity_decrease):
    return grow_tree(X, labels, max_depth, min_samples_split, min_samples_leaf + 1, min_impurity_decrease)


def _spread(targets):
    mean = fmean(targets)
    return fmean((target - mean) ** 2 for target in targets)


@task(
    points=2,
    scratch=True,
    uses=["candidate_thresholds"],
    hints=["Search as in `best_threshold`, but score each side by its variance (divide by n), not by Gini."],
)
def regression_split(
    values: list[float],
    targets: list[float],
) -> tuple[float, float]:
    """Return the best threshold for predicting a number, and its error.

    Each candidate threshold divides the rows into those with
    `value < threshold` and the others. Each side predicts the mean of its own
    targets. The best has the lowest mean squared error over all rows. In a tie,
    any of the best is right. `values` is not sorted, and has at least two
    different numbers.

    Example: regression_split([1, 2, 3, 4], [10, 12, 20, 26]) is (2.5, 5.0).
    """
    return _lowest(_scored(values, targets, _squared_error))


def _squared_error(sides):
    return _weighted(_spread, sides)


@regression_split.expects
def tied_regression_splits(values, targets):
    return any_of(_tied(_scored(values, targets, _squared_error)))


@regression_split.mistake(_NOT_WEIGHTED, id="not_weighted")
def variances_added(values, targets):
    return _lowest(_scored(values, targets, lambda sides: _added(_spread, sides)))


@variances_added.variant
def variances_averaged(values, targets):
    return _lowest(_scored(values, targets, lambda sides: _averaged(_spread, sides)))


@regression_split.mistake("This is the sum of the squared errors. Divide it by the number of rows.")
def errors_summed(values, targets):
    threshold, error = regression_split(values, targets)
    return threshold, error * len(values)


@regression_split.mistake("This uses the sample variance, which divides by n - 1, as pandas does. Use n.")
def sample_variance(values, targets):
    def variance(side):
        return _spread(side) * len(side) / max(len(side) - 1, 1)

    return _lowest(_scored(values, targets, lambda sides: _weighted(variance, sides)))


@sample_variance.variant
def sample_variance_undefined_for_one_row(values, targets):
    def variance(side):
        return np.var(side, ddof=1) if len(side) > 1 else inf

    return _lowest(_scored(values, targets, lambda sides: _weighted(variance, sides)))


@regression_split.mistake("This is the mean absolute error. Square each difference from the side's mean.")
def absolute_error(values, targets):
    def deviation(side):
        return np.abs(np.subtract(side, fmean(side))).mean()

    return _lowest(_scored(values, targets, lambda sides: _weighted(deviation, sides)))


@regression_split.mistake("The error is in the targets' own units. It must stay squared, with no root.")
def not_squared(values, targets):
    return _lowest(_scored(values, targets, lambda sides: _weighted(np.std, sides)))


@not_squared.variant
def root_of_error(values, targets):
    threshold, error = regression_split(values, targets)
    return threshold, error**0.5


@regression_split.mistake(_UNPAIRED)
def targets_left_behind(values, targets):
    return regression_split(sorted(values), targets)


def _regression_splits(X, targets):
    """Return (feature, threshold, mean squared error) for each split; none if the targets are equal."""
    columns = X.T.tolist() if len(set(targets)) > 1 else []
    return [
        (j, *option)
        for j, column in enumerate(columns)
        for option in _scored(column, targets, _squared_error)
    ]


@task(
    points=3,
    scratch=True,
    uses=["regression_split"],
    seconds=20,
    hints=[
        "Call `regression_split` on each column that has two different values. Keep the lowest error.",
        "Then call your function again for each side, with that side's rows and `max_depth - 1`.",
    ],
)
def grow_regression_tree(
    X: np.ndarray,
    targets: list[float],
    max_depth: int,
) -> dict:
    """Grow a regression tree, in the form that `predict_tree` reads.

    Each node takes the split with the lowest mean squared error, over all
    columns. In a tie, any of the best is right. A node is a leaf if its depth
    is `max_depth` (the root has depth 0), if all its targets are equal, or if
    all its rows are equal. The "label" of a leaf is the mean of its targets.

    Example: X = [[1], [2], [3], [4]], [10, 12, 20, 26] and max_depth = 1 give
    {"feature": 0, "threshold": 2.5,
     "left": {"label": 11.0}, "right": {"label": 23.0}}.
    """
    if max_depth and (options := _regression_splits(X, targets)):
        return _branch(X, targets, _lowest(options), lambda *side: grow_regression_tree(*side, max_depth - 1))
    return {"label": fmean(targets)}


@grow_regression_tree.expects
def tied_regression_trees(X, targets, max_depth):
    if not max_depth or not (options := _regression_splits(X, targets)):
        return {"label": fmean(targets)}
    trees = [
        _branch(X, targets, split, lambda *side: tied_regression_trees(*side, max_depth - 1))
        for split in _tied(options)
    ]
    return any_of(trees) if len(trees) > 1 else trees[0]


def _with_leaves(X, targets, levels, label):
    return _grow_loosely(X, targets, levels, _regression_splits, label, len)


@grow_regression_tree.mistake(
    "A leaf predicts one of its targets, or their median. It must predict their mean."
)
def leaf_not_mean(X, targets, max_depth):
    return _with_leaves(X, targets, max_depth, mode)


@leaf_not_mean.variant
def leaf_median(X, targets, max_depth):
    return _with_leaves(X, targets, max_depth, np.median)


@grow_regression_tree.mistake(
    "Every leaf predicts the mean of all rows. Use only the rows that reach the leaf."
)
def mean_of_all_rows(X, targets, max_depth):
    return _with_leaves(X, targets, max_depth, lambda _: fmean(targets))


@grow_regression_tree.mistake(
    "The tree is too deep. The root has depth 0, and a node at `max_depth` is a leaf."
)
def too_deep(X, targets, max_depth):
    return grow_regression_tree(X, targets, max_depth + 1)


@too_deep.variant
def no_depth_limit(X, targets, max_depth):
    return grow_regression_tree(X, targets, max_depth and len(X))


@grow_regression_tree.mistake(
    "Your tree uses only one column. Each node takes the best split of all columns."
)
def splits_one_column(X, targets, max_depth):
    return grow_regression_tree(X[:, :1], targets, max_depth)


def _fit(X, y, alpha):
    from sklearn.tree import DecisionTreeClassifier

    return DecisionTreeClassifier(ccp_alpha=alpha, random_state=0).fit(X, y)


def _most_accurate(X_train, y_train, X_val, y_val, alphas):
    """Return the tree that does best on the validation rows; of tied ones, the first in `alphas`."""
    trees = [_fit(X_train, y_train, alpha) for alpha in alphas]
    return max(trees, key=lambda tree: np.mean(tree.predict(X_val) == y_val))


@task(
    points=3,
    seconds=20,
    hints=[
        "Fit one tree for each alpha on the training rows, and score each on the validation rows.",
        "`alphas` can come in any order. In a tie, compare the alphas, not their positions.",
    ],
)
def pruned_tree(
    X_train: np.ndarray,
    y_train: np.ndarray,
    X_val: np.ndarray,
    y_val: np.ndarray,
    alphas: list[float],
) -> object:
    """Return a scikit-learn tree whose pruning was chosen on validation rows.

    For each alpha, fit
    `DecisionTreeClassifier(ccp_alpha=alpha, random_state=0)` on the training
    rows. Return the tree with the highest validation accuracy, and do not fit
    it again. In a tie, take the largest alpha, which gives the simplest tree.
    `alphas` is not sorted.

    Example: if the alphas 0, 0.01, 0.05 and 0.3 have the validation accuracies
    0.8, 0.9, 0.9 and 0.5, return the tree fitted with 0.05.
    """
    return _most_accurate(X_train, y_train, X_val, y_val, sorted(alphas, reverse=True))


@pruned_tree.mistake(
    "Your tree is not pruned at all. Pass each alpha as `ccp_alpha`, and compare on the validation rows: "
    "on the training rows the largest tree always wins."
)
def never_pruned(X_train, y_train, X_val, y_val, alphas):
    return pruned_tree(X_train, y_train, X_train, y_train, alphas)


@pruned_tree.mistake(
    "When trees have the same accuracy, take the one with the largest alpha. It is the simplest."
)
def tie_not_to_simplest(X_train, y_train, X_val, y_val, alphas):
    return _most_accurate(X_train, y_train, X_val, y_val, sorted(alphas))


@tie_not_to_simplest.variant
def first_of_tied(X_train, y_train, X_val, y_val, alphas):
    return _most_accurate(X_train, y_train, X_val, y_val, alphas)


@tie_not_to_simplest.variant
def last_of_tied(X_train, y_train, X_val, y_val, alphas):
    return _most_accurate(X_train, y_train, X_val, y_val, alphas[::-1])


@pruned_tree.mistake("This is the last tree that you fitted. Keep the best tree so far in a variable.")
def last_tree(X_train, y_train, X_val, y_val, alphas):
    return _fit(X_train, y_train, alphas[-1])


@last_tree.variant
def last_tree_of_sorted_alphas(X_train, y_train, X_val, y_val, alphas):
    return _fit(X_train, y_train, max(alphas))


@pruned_tree.mistake("Your tree has learnt from the validation rows. They are only for comparing trees.")
def fitted_on_validation(X_train, y_train, X_val, y_val, alphas):
    alpha = pruned_tree(X_train, y_train, X_val, y_val, alphas).ccp_alpha
    return _fit(np.vstack([X_train, X_val]), np.concatenate([y_train, y_val]), alpha)


@fitted_on_validation.variant
def fitted_on_validation_alone(X_train, y_train, X_val, y_val, alphas):
    return pruned_tree(X_val, y_val, X_val, y_val, alphas)


# On the tumours, a tree of depth 10 has an accuracy of 1.00 on its training
# rows and 0.85 on validation rows. A tree of depth 3 has 0.92 and 0.89. What
# should you conclude?
choice(
    "deep_tree",
    {
        "Depth 10 is better, because it makes no errors on its own rows.": (
            "A deep tree can always memorise its own rows. Only rows that it has not seen show how well "
            "it predicts."
        ),
        "Depth 10 has learnt noise in its training rows. Use depth 3.": True,
        "Depth 10 is still too simple. More depth will close the gap.": (
            "The tree already fits every training row, so it cannot grow further. The gap is a sign of "
            "overfitting, not of a model that is too simple."
        ),
        "The columns have different units. Scaling will close the gap.": (
            "A split only asks whether a value is below a threshold. After scaling, the same rows go left"
            " and right."
        ),
    },
    hints=["Which of the two scores comes from rows that the tree has not seen?"],
)

# A table has a different patient number in every row. A split with one group
# for each number has the highest possible information gain. Why does C4.5 use
# the gain ratio?
choice(
    "patient_number",
    {
        "It also scores the split on validation rows.": (
            "The gain ratio uses only the training rows. Its divisor comes from the sizes of the groups."
        ),
        "It gives more weight to the rarer class.": (
            "The divisor does not look at the classes. It depends only on the sizes of the groups."
        ),
        "It gives a higher score to a split with purer groups.": (
            "Information gain already does that. The groups of this split are all pure, and the split is "
            "still useless."
        ),
        "It lowers the score of a split with many groups.": True,
    },
    hints=["What happens when a new patient, with a new number, reaches this split?"],
)

# A regression tree predicts the alcohol of a wine from its colour intensity.
# Alcohol tends to rise with intensity. The highest intensity in the training
# rows is 13. What does the tree predict for an intensity of 20?
choice(
    "outside_the_range",
    {
        "The same value as for an intensity of 13.": True,
        "A higher value than for 13, as the trend continues.": (
            "A straight line would continue the trend. A tree predicts one constant in each leaf, and 20 "
            "reaches the same leaf as 13."
        ),
        "The mean alcohol of all the training rows.": (
            "Only a tree without any split predicts that. Here the row goes to a leaf, which predicts the"
            " mean of its own rows."
        ),
        "Nothing, because no leaf covers this value.": (
            "Every value is either below a threshold or not, so every row reaches a leaf."
        ),
    },
    hints=["Follow the value 20 from the root to a leaf. Then follow the value 13."],
)
