"""Association rules

Find the items that shoppers buy together. `transactions` is a list of baskets,
and is never empty. A basket is a list of strings, and can repeat an item.
"""

from collections import Counter
from itertools import combinations, permutations

from grader import choice, task, unordered

IMPORTS = ["from itertools import combinations"]


def _count(transactions, items):
    return sum(map(set(items).issubset, transactions))


def _ratio(numerator, denominator):
    return numerator / denominator if denominator else 0.0


@task(
    points=2,
    scratch=True,
    hints=["Count the baskets for which `items` is a subset of `set(basket)`."],
)
def support(transactions: list[list[str]], items: set[str]) -> float:
    """Return the share of baskets that hold all of `items`.

    `transactions` is a list of baskets, and `items` is a set. Each basket is a
    list of strings. It counts once, even if it repeats an item or is empty.

    Example: [["tea", "jam"], ["tea", "tea"], ["jam"], ["egg"]] and {"tea"} give
    0.5.
    """
    return _count(transactions, items) / len(transactions)


@support.mistake("This is the number of baskets. Support is their share of all the baskets.")
def count_for_share(transactions, items):
    return _count(transactions, items)


@support.mistake("Baskets with only some of the items are counted. A basket must hold all of them.")
def any_item(transactions, items):
    return sum(not items.isdisjoint(basket) for basket in transactions) / len(transactions)


@any_item.variant
def each_item_counted(transactions, items):
    return sum(support(transactions, {item}) for item in items)


@support.mistake(
    "You miss a basket that also holds other items. Test whether `items` is a subset of the basket."
)
def extra_items_refused(transactions, items):
    return sum(set(basket) == items for basket in transactions) / len(transactions)


@extra_items_refused.variant
def subset_backwards(transactions, items):
    return sum(set(basket) <= items for basket in transactions) / len(transactions)


@support.mistake("A basket that holds exactly these items is missed. For sets, `<` excludes equality.")
def proper_subset(transactions, items):
    return sum(items < set(basket) for basket in transactions) / len(transactions)


@support.mistake("Repeats within a basket change your count. A basket either holds an item or does not.")
def repeats_counted(transactions, items):
    return sum(min(map(basket.count, items)) for basket in transactions) / len(transactions)


@repeats_counted.variant
def matches_counted(transactions, items):
    return sum(sum(map(basket.count, items)) == len(items) for basket in transactions) / len(transactions)


@repeats_counted.variant
def enough_matches_counted(transactions, items):
    return sum(sum(map(basket.count, items)) >= len(items) for basket in transactions) / len(transactions)


@support.mistake("The count is divided by a number of items. Divide it by the number of baskets.")
def divided_by_items(transactions, items):
    return _count(transactions, items) / sum(map(len, transactions))


@support.mistake("An item is found inside a longer name. Compare whole items, not pieces of text.")
def part_of_name(transactions, items):
    return sum(all(item in " ".join(basket) for item in items) for basket in transactions) / len(transactions)


@support.mistake("Empty baskets are left out of the total. Every basket counts.")
def empty_baskets_dropped(transactions, items):
    return _count(transactions, items) / sum(map(bool, transactions))


@divided_by_items.variant
def divided_by_distinct_items(transactions, items):
    return _count(transactions, items) / len(set().union(*transactions))


@task(
    points=2,
    scratch=True,
    uses=["support"],
    hints=["The baskets that hold both sides are those that hold the union of the two sets."],
)
def confidence(
    transactions: list[list[str]],
    antecedent: set[str],
    consequent: set[str],
) -> float:
    """Return the confidence of the rule antecedent => consequent.

    That is support(both sides together) / support(antecedent). If no basket
    holds the antecedent, return 0. The two sides are sets with no common item.

    Example: [["tea", "jam"], ["tea"], ["egg"]], {"tea"} and {"jam"} give 0.5.
    """
    return _ratio(support(transactions, {*antecedent, *consequent}), support(transactions, antecedent))


_INTERSECTION = (
    "You take the intersection of the two sides, which is empty. Take their union: a basket must hold"
    " the items of both."
)
_NEVER_BOUGHT = "When no basket holds a side, the denominator is 0. The result must then be 0."


@confidence.mistake("This is the confidence of the reversed rule. Divide by the antecedent's support.")
def rule_reversed(transactions, antecedent, consequent):
    return confidence(transactions, consequent, antecedent)


@confidence.mistake("This is the rule's support. Confidence looks only at baskets with the antecedent.")
def support_for_confidence(transactions, antecedent, consequent):
    return support(transactions, antecedent | consequent)


@confidence.mistake("The numerator must count the baskets that hold both sides, not the consequent alone.")
def consequent_alone(transactions, antecedent, consequent):
    return _ratio(support(transactions, consequent), support(transactions, antecedent))


@confidence.mistake(
    "You divide in the wrong order. Divide the support of both sides by the support of the antecedent."
)
def upside_down(transactions, antecedent, consequent):
    return _ratio(support(transactions, antecedent), support(transactions, antecedent | consequent))


@confidence.mistake(
    "This is just the consequent's support. Count the baskets that hold both sides: "
    "their share is not the product of the two supports."
)
def independence_assumed(transactions, antecedent, consequent):
    return support(transactions, consequent) if support(transactions, antecedent) else 0.0


@confidence.mistake("You use the smaller of the two supports. Count the baskets that hold both sides.")
def smaller_support(transactions, antecedent, consequent):
    return min(consequent_alone(transactions, antecedent, consequent), 1)


@confidence.mistake(_INTERSECTION, id="sides_intersected")
def confidence_of_intersection(transactions, antecedent, consequent):
    return _ratio(1, support(transactions, antecedent))


@confidence.mistake("This is the lift. Confidence is divided by the antecedent's support alone.")
def lift_for_confidence(transactions, antecedent, consequent):
    return lift(transactions, antecedent, consequent)


@confidence.mistake(_NEVER_BOUGHT, id="divides_by_zero")
def confidence_unguarded(transactions, antecedent, consequent):
    return support(transactions, antecedent | consequent) / support(transactions, antecedent)


@task(
    points=2,
    scratch=True,
    uses=["confidence"],
    hints=["You need three supports. The denominator is a product, so it needs brackets, and may be 0."],
)
def lift(
    transactions: list[list[str]],
    antecedent: set[str],
    consequent: set[str],
) -> float:
    """Return the lift of the rule antecedent => consequent.

    That is support(both sides together), divided by the product of the supports
    of the two sides. If that product is 0, return 0.

    Example: [["tea", "jam"], ["tea"], ["egg"]], {"tea"} and {"jam"} give 1.5.
    """
    return _ratio(confidence(transactions, antecedent, consequent), support(transactions, consequent))


@lift.mistake("`a / b * c` multiplies by c. Lift divides by the whole product, so put that in brackets.")
def product_not_bracketed(transactions, antecedent, consequent):
    return confidence(transactions, antecedent, consequent) * support(transactions, consequent)


@lift.mistake("The denominator has only one side's support. Lift divides by the product of both.")
def one_side_only(transactions, antecedent, consequent):
    return confidence(transactions, antecedent, consequent)


@one_side_only.variant
def other_side_only(transactions, antecedent, consequent):
    return confidence(transactions, consequent, antecedent)


@one_side_only.variant
def antecedent_twice(transactions, antecedent, consequent):
    return _ratio(confidence(transactions, antecedent, consequent), support(transactions, antecedent))


@lift.mistake(
    "You use counts of baskets. Lift needs supports, so divide each count by the number of baskets."
)
def counts_for_supports(transactions, antecedent, consequent):
    return lift(transactions, antecedent, consequent) / len(transactions)


@lift.mistake("You add the two supports in the denominator. Multiply them.")
def supports_added(transactions, antecedent, consequent):
    either = support(transactions, antecedent) + support(transactions, consequent)
    return _ratio(support(transactions, antecedent | consequent), either)


@lift.mistake("Confidence is already divided by the antecedent's support. Here that happens twice.")
def confidence_over_product(transactions, antecedent, consequent):
    return _ratio(lift(transactions, antecedent, consequent), support(transactions, antecedent))


@lift.mistake(_INTERSECTION, id="sides_intersected")
def lift_of_intersection(transactions, antecedent, consequent):
    return _ratio(1, support(transactions, antecedent) * support(transactions, consequent))


@lift.mistake(_NEVER_BOUGHT, id="divides_by_zero")
def lift_unguarded(transactions, antecedent, consequent):
    return confidence_unguarded(transactions, antecedent, consequent) / support(transactions, consequent)


@lift_unguarded.variant
def consequent_unguarded(transactions, antecedent, consequent):
    return confidence(transactions, antecedent, consequent) / support(transactions, consequent)


@lift_unguarded.variant
def antecedent_unguarded(transactions, antecedent, consequent):
    return consequent_unguarded(transactions, consequent, antecedent)


@task(scratch=True, hints=["Independent sides have a lift of 1. First test whether the value is close to 1."])
def interpret_lift(value: float, tolerance: float) -> str:
    """Return "positive", "negative" or "independent" for a lift.

    It is "independent" if `value` differs from 1 by at most `tolerance`.
    Otherwise it is "positive" above 1, and "negative" below 1.

    Example: with a tolerance of 0.1, 1.5 is "positive" and 0.95 is
    "independent".
    """
    if value > 1 + tolerance:
        return "positive"
    return "negative" if value < 1 - tolerance else "independent"


@interpret_lift.mistake("The lift is compared with 0. It is a ratio, so its neutral value is 1.")
def compared_with_zero(value, tolerance):
    return interpret_lift(value + 1, tolerance)


@interpret_lift.mistake(
    '"Positive" and "negative" are swapped. Above 1, the sides occur together more often than by chance.'
)
def readings_swapped(value, tolerance):
    return interpret_lift(2 - value, tolerance)


@interpret_lift.mistake("A lift within `tolerance` of 1, on either side, must count as independent.")
def tolerance_ignored(value, tolerance):
    return interpret_lift(value, 0)


@tolerance_ignored.variant
def tolerance_below_only(value, tolerance):
    return "positive" if value > 1 else interpret_lift(value, tolerance)


@interpret_lift.mistake("A lift exactly `tolerance` away from 1 still counts as independent.")
def edge_excluded(value, tolerance):
    if abs(value - 1) < tolerance:
        return "independent"
    return "positive" if value > 1 else "negative"


@edge_excluded.variant
def upper_edge_excluded(value, tolerance):
    return (edge_excluded if value > 1 else interpret_lift)(value, tolerance)


@edge_excluded.variant
def lower_edge_excluded(value, tolerance):
    return (edge_excluded if value < 1 else interpret_lift)(value, tolerance)


@interpret_lift.mistake(
    'You never return "negative". Use the absolute difference from 1 when you test for independence.'
)
def signed_distance(value, tolerance):
    return interpret_lift(max(value, 1), tolerance)


@task(
    points=4,
    scratch=True,
    uses=["support"],
    seconds=15,
    hints=[
        "Start with the single items, and keep the frequent ones.",
        "Build the next size's candidates from the frequent sets you just kept. Stop when none is frequent.",
        '`frozenset(["tea"])` is a set of one item; `frozenset("tea")` is a set of three letters.',
    ],
)
def apriori(
    transactions: list[list[str]],
    min_support: float,
) -> dict[frozenset[str], float]:
    """Return every frequent itemset with its support, as {frozenset: support}.

    An itemset is frequent if its support is at least `min_support`, which is
    above 0. Include itemsets of every size, but not the empty set. A basket
    counts once, even if it repeats an item.

    Example: [["tea", "jam"], ["tea", "jam"], ["tea"], ["egg"]] and 0.5 give
    {frozenset({"tea"}): 0.75, frozenset({"jam"}): 0.5,
     frozenset({"tea", "jam"}): 0.5}.
    """
    items = dict.fromkeys(item for basket in transactions for item in basket)
    frequent = {}
    level = [frozenset()]
    for _ in items:
        candidates = dict.fromkeys(known | {item} for known in level for item in items if item not in known)
        supports = {itemset: support(transactions, itemset) for itemset in candidates}
        level = {itemset: share for itemset, share in supports.items() if share >= min_support}
        frequent.update(level)
    return frequent


def _sized(frequent, keep):
    return {itemset: share for itemset, share in frequent.items() if keep(len(itemset))}


@apriori.mistake("The values are numbers of baskets. Each must be a share of all the baskets.")
def counts_as_values(transactions, min_support):
    return {itemset: _count(transactions, itemset) for itemset in apriori(transactions, min_support)}


@apriori.mistake("An itemset whose support equals `min_support` is left out. It is frequent too.")
def strictly_above(transactions, min_support):
    return {
        itemset: share for itemset, share in apriori(transactions, min_support).items() if share > min_support
    }


@apriori.mistake(
    "You keep itemsets just below `min_support`. This happens if you round it to a whole number of "
    "baskets. Compare the shares."
)
def minimum_rounded(transactions, min_support):
    return apriori(transactions, max(int(min_support * len(transactions)), 1) / len(transactions))


@minimum_rounded.variant
def minimum_rounded_to_nearest(transactions, min_support):
    return apriori(transactions, max(round(min_support * len(transactions)), 1) / len(transactions))


@apriori.mistake("Supports are rounded before they are compared with `min_support`. Compare them unrounded.")
def supports_rounded(transactions, min_support):
    return _kept_when_rounded(transactions, min_support, 2)


@supports_rounded.variant
def supports_to_three_places(transactions, min_support):
    return _kept_when_rounded(transactions, min_support, 3)


@supports_rounded.variant
def supports_to_four_places(transactions, min_support):
    return _kept_when_rounded(transactions, min_support, 4)


def _kept_when_rounded(transactions, min_support, places):
    shares = {
        itemset: round(share, places) for itemset, share in apriori(transactions, min_support / 2).items()
    }
    return {itemset: share for itemset, share in shares.items() if share >= min_support}


@apriori.mistake("An item that is repeated in a basket is counted twice. Each basket counts once at most.")
def repeated_item(transactions, min_support):
    counts = Counter(frozenset([item]) for basket in transactions for item in basket)
    shares = {itemset: count / len(transactions) for itemset, count in counts.items()}
    singles = {itemset: share for itemset, share in shares.items() if share >= min_support}
    return apriori(transactions, min_support) | singles


def _counted_in_baskets(transactions, min_support, keep):
    choices = (
        choice
        for basket in transactions
        for size in range(len(basket))
        for choice in combinations(basket, size + 1)
    )
    counts = Counter(frozenset(choice) for choice in choices if keep(choice))
    shares = {itemset: count / len(transactions) for itemset, count in counts.items()}
    return {itemset: share for itemset, share in shares.items() if share >= min_support}


@repeated_item.variant
def every_choice_counted(transactions, min_support):
    return _counted_in_baskets(transactions, min_support, len)


@repeated_item.variant
def every_distinct_choice_counted(transactions, min_support):
    return _counted_in_baskets(transactions, min_support, lambda choice: len(set(choice)) == len(choice))


@apriori.mistake("Every itemset that occurs at all is kept. Compare shares with `min_support`, not counts.")
def minimum_as_count(transactions, min_support):
    return apriori(transactions, 1 / len(transactions))


@apriori.mistake("The empty set is among your itemsets. Start from single items.")
def empty_set_included(transactions, min_support):
    return {frozenset(): 1.0} | apriori(transactions, min_support)


@apriori.mistake("The larger itemsets are missing. Keep growing the sets until no candidate is frequent.")
def stops_early(transactions, min_support):
    return _sized(apriori(transactions, min_support), lambda size: size <= 2)


@stops_early.variant
def stops_at_triples(transactions, min_support):
    return _sized(apriori(transactions, min_support), lambda size: size <= 3)


@stops_early.variant
def stops_at_single_items(transactions, min_support):
    return _sized(apriori(transactions, min_support), lambda size: size == 1)


@stops_early.variant
def stops_at_four_items(transactions, min_support):
    return _sized(apriori(transactions, min_support), lambda size: size <= 4)


@stops_early.variant
def last_level_dropped(transactions, min_support):
    frequent = apriori(transactions, min_support)
    return _sized(frequent, lambda size: size < max(map(len, frequent)))


@apriori.mistake("The smaller itemsets are missing. Return the frequent sets of every size, from 1 up.")
def small_sets_dropped(transactions, min_support):
    return _sized(apriori(transactions, min_support), lambda size: size > 1)


@small_sets_dropped.variant
def last_level_only(transactions, min_support):
    frequent = apriori(transactions, min_support)
    return _sized(frequent, lambda size: size == max(map(len, frequent)))


@small_sets_dropped.variant
def maximal_sets_only(transactions, min_support):
    frequent = apriori(transactions, min_support)
    return {
        itemset: share
        for itemset, share in frequent.items()
        if not any(itemset < other for other in frequent)
    }


@task(
    points=4,
    scratch=True,
    uses=["apriori", "lift"],
    compare=unordered,
    seconds=20,
    hints=[
        "Every rule comes from one frequent itemset, divided into two non-empty parts.",
        "`combinations(itemset, size)` gives the antecedents of one size. The consequent is the rest.",
    ],
)
def find_rules(
    transactions: list[list[str]], min_support: float, min_confidence: float
) -> list[tuple[frozenset[str], frozenset[str], float, float]]:
    """Return a list of strong rules: (antecedent, consequent, confidence,
    lift).

    The two sides are frozensets of one or more items, with no common item. A
    rule is strong if both sides together have a support of at least
    `min_support`, and its confidence is at least `min_confidence`. List every
    strong rule once, in any order.

    Example: [["tea", "jam"], ["tea", "jam"], ["tea"], ["egg"]], 0.5 and 0.75
    give [(frozenset({"jam"}), frozenset({"tea"}), 1.0, 1.3333)].
    """
    rules = []
    frequent = apriori(transactions, min_support)
    for itemset in frequent:
        for antecedent in frequent:
            if antecedent < itemset:
                consequent = itemset - antecedent
                strength = frequent[itemset] / frequent[antecedent]
                if strength >= min_confidence:
                    rules.append((antecedent, consequent, strength, strength / frequent[consequent]))
    return rules


@find_rules.mistake("Rules with several items on a side are missing. Try every way to divide an itemset.")
def single_item_sides(transactions, *limits):
    return [rule for rule in find_rules(transactions, *limits) if len(rule[0]) == len(rule[1]) == 1]


@single_item_sides.variant
def single_item_consequents(transactions, *limits):
    return [rule for rule in find_rules(transactions, *limits) if len(rule[1]) == 1]


@single_item_sides.variant
def single_item_antecedents(transactions, *limits):
    return [rule for rule in find_rules(transactions, *limits) if len(rule[0]) == 1]


@find_rules.mistake("A rule whose confidence equals `min_confidence` is left out. It is strong too.")
def confidence_strictly_above(transactions, min_support, min_confidence):
    return [
        rule for rule in find_rules(transactions, min_support, min_confidence) if rule[2] > min_confidence
    ]


@find_rules.mistake(
    "Confidences are rounded before they are compared with the limit. Compare them unrounded."
)
def confidences_rounded(transactions, min_support, min_confidence):
    return [rule for rule in find_rules(transactions, min_support, 0) if round(rule[2], 4) >= min_confidence]


@find_rules.mistake("Rules below `min_confidence` are kept. Test each rule's confidence against it.")
def weak_rules_kept(transactions, min_support, min_confidence):
    return find_rules(transactions, min_support, 0)


@weak_rules_kept.variant
def lift_tested_instead(transactions, min_support, min_confidence):
    return [rule for rule in find_rules(transactions, min_support, 0) if rule[3] >= min_confidence]


@find_rules.mistake("Each confidence belongs to the reversed rule. Divide by the antecedent's support.")
def sides_swapped(transactions, *limits):
    return [
        (consequent, antecedent, *rest) for antecedent, consequent, *rest in find_rules(transactions, *limits)
    ]


@find_rules.mistake("Confidence and lift are swapped. The confidence comes first.")
def measures_swapped(transactions, *limits):
    return [(*rule[:2], rule[3], rule[2]) for rule in find_rules(transactions, *limits)]


@find_rules.mistake("You try each pair of sides in one direction only. A => B and B => A are two rules.")
def one_direction(transactions, *limits):
    return [rule for rule in find_rules(transactions, *limits) if min(rule[0]) < min(rule[1])]


@one_direction.variant
def cut_in_sorted_order(transactions, *limits):
    return [rule for rule in find_rules(transactions, *limits) if max(rule[0]) < min(rule[1])]


@find_rules.mistake(
    "Some rules appear several times. A different order of the items in a side is still the same rule."
)
def rules_repeated(transactions, *limits):
    return [rule for rule in find_rules(transactions, *limits) for _ in permutations(rule[0])]


@find_rules.mistake("Rules with a lift of 1 or less are left out. Only support and confidence decide.")
def filtered_by_lift(transactions, *limits):
    return [rule for rule in find_rules(transactions, *limits) if rule[3] > 1]


@find_rules.mistake(
    "The rules are right, but not their lifts. Divide confidence by the consequent's support."
)
def wrong_lift(transactions, *limits):
    rules = find_rules(transactions, *limits)
    return [(*rule[:3], product_not_bracketed(transactions, *rule[:2])) for rule in rules]


@wrong_lift.variant
def lift_over_antecedent(transactions, *limits):
    return [
        (*rule[:3], antecedent_twice(transactions, *rule[:2])) for rule in find_rules(transactions, *limits)
    ]


# In a shop, the rule {Bread} => {Bag} has a confidence of 0.90. Bags are in 90%
# of all baskets. What does the rule tell you?
choice(
    "popular_consequent",
    {
        "Bread makes a bag much more likely, since 0.90 is high.": (
            "A bag is just as likely in any basket. Compare the confidence with the support of the "
            "consequent."
        ),
        "90% of the baskets with a bag also hold bread.": (
            "That is the confidence of the opposite rule, {Bag} => {Bread}. It can be very different."
        ),
        "Bread says nothing about bags: the lift is 1.": True,
        "90% of all baskets hold both bread and a bag.": (
            "That would be the support of the rule. Confidence looks only at the baskets with bread."
        ),
    },
    hints=["Compute the lift: the confidence divided by the support of the consequent."],
)

# The rule {Coffee} => {Tea} has a lift of 0.4. What does this show?
choice(
    "low_lift",
    {
        "Shoppers replace tea by coffee, so they would switch if tea sold out.": (
            "That is one possible reason, but lift cannot show it. The two drinks may simply have "
            "different customers."
        ),
        "The two share a basket less often than if they were independent.": True,
        "40% of the baskets that hold coffee also hold tea.": (
            "That would be a confidence of 0.4. Lift is the confidence divided by the support of tea."
        ),
        "The two have a weak positive link, because the lift is above 0.": (
            "Independent items have a lift of 1, not 0. A lift below 1 is a negative association."
        ),
    },
    hints=["Lift compares two frequencies. Does it say why they differ?"],
)

# Among real tumours, the rule {high radius} => {high area} has a confidence of
# 0.99 and a lift of 2.0. "High" means above the median. How should you judge
# this rule?
choice(
    "radius_and_area",
    {
        "It is a discovery, because both of its scores are so high.": (
            "High scores show a strong link, not a new one. A round cell with a large radius must have a "
            "large area."
        ),
        "It is chance, because real data never gives such high scores.": (
            "It holds for 282 of 284 tumours, far too many for chance. Both columns measure the size."
        ),
        "It is weak, because a lift of 2.0 is not far above 1.": (
            "Half of the tumours have a high area, so the lift cannot be above about 1 / 0.5 = 2."
        ),
        "It is true, but it only repeats what we already know.": True,
    },
    hints=["How is the area of a round cell related to its radius?"],
)
