"""Association rules

Find the items that shoppers buy together. `transactions` is a list of baskets,
and is never empty. A basket is a list of strings, and can repeat an item.
"""

from itertools import combinations


def support(transactions: list[list[str]], items: set[str]) -> float:
    """Return the share of baskets that hold all of `items`.

    `transactions` is a list of baskets, and `items` is a set. Each basket is a
    list of strings. It counts once, even if it repeats an item or is empty.

    Example: [["tea", "jam"], ["tea", "tea"], ["jam"], ["egg"]] and {"tea"} give
    0.5.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def confidence(
    transactions: list[list[str]],
    antecedent: set[str],
    consequent: set[str],
) -> float:
    """Return the confidence of the rule antecedent => consequent.

    That is support(both sides together) / support(antecedent). If no basket
    holds the antecedent, return 0. The two sides are sets with no common item.

    Example: [["tea", "jam"], ["tea"], ["egg"]], {"tea"} and {"jam"} give 0.5.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def lift(
    transactions: list[list[str]],
    antecedent: set[str],
    consequent: set[str],
) -> float:
    """Return the lift of the rule antecedent => consequent.

    That is support(both sides together), divided by the product of the supports
    of the two sides. If that product is 0, return 0.

    Example: [["tea", "jam"], ["tea"], ["egg"]], {"tea"} and {"jam"} give 1.5.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def interpret_lift(value: float, tolerance: float) -> str:
    """Return "positive", "negative" or "independent" for a lift.

    It is "independent" if `value` differs from 1 by at most `tolerance`.
    Otherwise it is "positive" above 1, and "negative" below 1.

    Example: with a tolerance of 0.1, 1.5 is "positive" and 0.95 is
    "independent".

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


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

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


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

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


# In a shop, the rule {Bread} => {Bag} has a confidence of 0.90. Bags are in 90%
# of all baskets. What does the rule tell you?

# Answer to popular_consequent
# Give the letter of the right option in quotes, in the form "X".
#   A. Bread makes a bag much more likely, since 0.90 is high.
#   B. 90% of the baskets with a bag also hold bread.
#   C. Bread says nothing about bags: the lift is 1.
#   D. 90% of all baskets hold both bread and a bag.
popular_consequent = ...
# End of answer

# The rule {Coffee} => {Tea} has a lift of 0.4. What does this show?

# Answer to low_lift
# Give the letter of the right option in quotes, in the form "X".
#   A. Shoppers replace tea by coffee, so they would switch if tea sold out.
#   B. The two share a basket less often than if they were independent.
#   C. 40% of the baskets that hold coffee also hold tea.
#   D. The two have a weak positive link, because the lift is above 0.
low_lift = ...
# End of answer

# Among real tumours, the rule {high radius} => {high area} has a confidence of
# 0.99 and a lift of 2.0. "High" means above the median. How should you judge
# this rule?

# Answer to radius_and_area
# Give the letter of the right option in quotes, in the form "X".
#   A. It is a discovery, because both of its scores are so high.
#   B. It is chance, because real data never gives such high scores.
#   C. It is weak, because a lift of 2.0 is not far above 1.
#   D. It is true, but it only repeats what we already know.
radius_and_area = ...
# End of answer
