"""Association rules

Find the items that shoppers buy together, and judge whether one purchase says anything about another.
`transactions` is a list of baskets. A basket is a list of strings, and may repeat an item.
"""

from itertools import combinations


def support(transactions: list[list[str]], items: set[str]) -> float:
    """Return the share of baskets that hold all of `items`.

    `transactions` is a non-empty list of baskets, each a list of strings. A basket may repeat an item
    or be empty, and still counts once. `items` is a non-empty set, and may name items that no basket holds.

    Example: support([["tea", "jam"], ["tea", "tea"], ["jam"], ["egg"]], {"tea"}) is 0.5.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def confidence(transactions: list[list[str]], antecedent: set[str], consequent: set[str]) -> float:
    """Return the confidence of the rule antecedent => consequent.

    That is support(both sides together) / support(antecedent), or 0 if no basket holds the antecedent.
    Support is the share of baskets that hold all of a set's items. `transactions` is a non-empty list
    of baskets, each a list of strings that may repeat. The sides are non-empty, disjoint sets.

    Example: confidence([["tea", "jam"], ["tea"], ["egg"]], {"tea"}, {"jam"}) is 0.5.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def lift(transactions: list[list[str]], antecedent: set[str], consequent: set[str]) -> float:
    """Return the lift of the rule antecedent => consequent.

    That is support(both sides together) / (support(antecedent) * support(consequent)), or 0 if the
    denominator is 0. Support is the share of baskets that hold all of a set's items. `transactions` is
    a non-empty list of baskets, each a list of strings that may repeat. The sides are non-empty,
    disjoint sets.

    Example: lift([["tea", "jam"], ["tea"], ["egg"]], {"tea"}, {"jam"}) is 1.5.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def interpret_lift(value: float, tolerance: float) -> str:
    """Say whether a lift shows a "positive" or a "negative" association, or "independent" sides.

    Return "independent" if `value` differs from 1 by at most `tolerance`. Otherwise return "positive"
    if it is above 1, and "negative" if it is below. Both arguments are 0 or more.

    Example: interpret_lift(1.5, 0.1) is "positive", and interpret_lift(0.95, 0.1) is "independent".

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def apriori(transactions: list[list[str]], min_support: float) -> dict[frozenset[str], float]:
    """Return every frequent itemset with its support, as {frozenset: support}.

    An itemset is frequent if the share of baskets that hold all its items is at least `min_support`,
    which is above 0. Include the non-empty itemsets of every size. `transactions` is a non-empty list
    of baskets, each a list of strings. A basket may repeat an item, and still counts once.

    Example: apriori([["tea", "jam"], ["tea", "jam"], ["tea"], ["egg"]], 0.5) is
    {frozenset({"tea"}): 0.75, frozenset({"jam"}): 0.5, frozenset({"tea", "jam"}): 0.5}.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def find_rules(
    transactions: list[list[str]], min_support: float, min_confidence: float
) -> list[tuple[frozenset[str], frozenset[str], float, float]]:
    """Return every strong rule, as a list of (antecedent, consequent, confidence, lift).

    A rule's sides are non-empty, disjoint frozensets, each of any size. It is strong if the support of
    both sides together is at least `min_support`, and its confidence is at least `min_confidence`.
    Both limits are above 0. List each rule once, in any order. `transactions` is a non-empty list of
    baskets, each a list of strings that may repeat.

    Example: find_rules([["tea", "jam"], ["tea", "jam"], ["tea"], ["egg"]], 0.5, 0.75) is about
    [(frozenset({"jam"}), frozenset({"tea"}), 1.0, 1.3333)].

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError
