"""Hidden checks for association_rules.

Baskets are written as patterns, with a letter for each item. Names, order and a few baskets are drawn.
"""

import pytest

# Some names lie inside others, or differ only in case, so that matching on text fails.
NAMES = ["tea", "Tea", "teapot", "green tea", "ham", "jam, plum", "rice", "ice", "oil"]

# No basket holds "z", and none holds both "e" and "f".
SIXTEEN = [*["abc", "ab"] * 2, "abcd", "abd", "ac", "ace", "a", "bcd", "bde", "cd", "de", "cf", "df", "f"]
PLAIN = [*SIXTEEN, "bf"]
REPEATING = ["aab", "abb", "aabbc", "aaa", "abcc", "bbd", "cc", "acd", "ccdd", "abcd", "bd", "e"]
LOOKALIKES = [
    ["teapot", "ham", "ice"],
    ["Tea", "ham"],
    ["tea", "tea"],
    ["green tea"],
    ["ham", "tea", "ice"],
    ["tea", "ham", "rice"],
    ["ham", "ice"],
    ["tea", "ice", "ham", "oil"],
    ["tea"],
]


class Shop:
    """Gives the letters of a pattern their item names."""

    def __init__(self, rng):
        self.rng = rng
        self.names = dict(zip("abcdefghz", rng.permutation(NAMES).tolist(), strict=True))

    def items(self, letters):
        return {self.names[letter] for letter in letters}

    def baskets(self, patterns):
        return [
            [self.names[letter] for letter in self.rng.permutation(list(pattern))]
            for pattern in self.rng.permutation(patterns)
        ]

    def question(self, patterns, *itemsets):
        """Return the baskets, with a few drawn ones added, followed by the itemsets."""
        extra = self.rng.choice(patterns, size=self.rng.integers(2, 7)).tolist()
        return self.baskets(patterns + extra), *map(self.items, itemsets)


@pytest.mark.parametrize("items", ["a", "bd", "abc", "abcd"])
def test_support_sizes(support, rng, items):
    """Itemsets of one to four items"""
    support.matches_reference(*Shop(rng).question(PLAIN, items))


@pytest.mark.parametrize("items", ["a", "ab", "cd"])
def test_support_repeated_items(support, rng, items):
    """Baskets that repeat an item"""
    support.matches_reference(*Shop(rng).question(REPEATING, items))


@pytest.mark.parametrize(
    "patterns, items",
    [(PLAIN, "az"), (PLAIN, "ef"), (PLAIN, "z"), (["ab", "abc"], "ab"), (["ab", "", "b"], "b")],
)
def test_support_extremes(support, rng, patterns, items):
    """Items in no basket and in every basket, and an empty basket"""
    support.matches_reference(*Shop(rng).question(patterns, items))


def test_support_whole_names(support):
    """An item matches by its whole name"""
    support.matches_reference(LOOKALIKES, {"tea"})


RULES = [("a", "d"), ("ab", "c"), ("d", "bc"), ("ab", "cd")]
REPEATING_RULES = [("a", "b"), ("c", "ad"), ("bc", "a")]
ZERO_RULES = [("z", "a"), ("a", "z"), ("ef", "a"), ("a", "ef"), ("e", "f"), ("e", "d")]


@pytest.mark.parametrize("rule", RULES)
def test_confidence_sides(confidence, rng, rule):
    """One or several items on either side"""
    confidence.matches_reference(*Shop(rng).question(PLAIN, *rule))


@pytest.mark.parametrize("rule", REPEATING_RULES)
def test_confidence_repeated_items(confidence, rng, rule):
    """Baskets that repeat an item"""
    confidence.matches_reference(*Shop(rng).question(REPEATING, *rule))


@pytest.mark.weight(0.25)
@pytest.mark.parametrize("rule", ZERO_RULES)
def test_confidence_rare_sides(confidence, rng, rule):
    """Sides that are rare or in no basket"""
    confidence.matches_reference(*Shop(rng).question(PLAIN, *rule))


def test_confidence_whole_names(confidence):
    """An item matches by its whole name"""
    confidence.matches_reference(LOOKALIKES, {"tea"}, {"ham", "ice"})


@pytest.mark.parametrize("rule", RULES)
def test_lift_sides(lift, rng, rule):
    """One or several items on either side"""
    lift.matches_reference(*Shop(rng).question(PLAIN, *rule))


@pytest.mark.parametrize("rule", REPEATING_RULES)
def test_lift_repeated_items(lift, rng, rule):
    """Baskets that repeat an item"""
    lift.matches_reference(*Shop(rng).question(REPEATING, *rule))


@pytest.mark.weight(0.25)
@pytest.mark.parametrize("rule", ZERO_RULES)
def test_lift_rare_sides(lift, rng, rule):
    """Sides that are rare or in no basket"""
    lift.matches_reference(*Shop(rng).question(PLAIN, *rule))


def test_lift_whole_names(lift):
    """An item matches by its whole name"""
    lift.matches_reference(LOOKALIKES, {"tea"}, {"ham", "ice"})


@pytest.mark.parametrize(
    "value, tolerance", [(7.5, 0.05), (0.0, 0.05), (0.8, 0.15), (1.2, 0.15), (0.97, 0.05)]
)
def test_interpret_clear(interpret_lift, value, tolerance):
    """Lifts from 0 to far above 1"""
    interpret_lift.matches_reference(value, tolerance)


@pytest.mark.parametrize(
    "value, tolerance",
    [
        (1.5, 0.5),
        (0.5, 0.5),
        (1.3, 0.5),
        (1.625, 0.5),
        (1.0, 0.0),
        (1.002, 0.0),
        (0.998, 0.0),
        (1.25004, 0.25),
    ],
)
def test_interpret_close(interpret_lift, value, tolerance):
    """Lifts on and near the edge of the tolerance, which may be 0"""
    interpret_lift.matches_reference(value, tolerance)


# With 8 or 16 baskets every share is exact in binary, so a limit may be met exactly.
EIGHT = ["abc", "abc", "abc", "ab", "ad", "cd", "bd", "d"]
DEEP = ["abcdef", "abcdef", "abcdefg", "abcde", "abcd", "abg", "cg", "fg", "g"]


@pytest.mark.parametrize(
    "patterns, min_support", [(PLAIN, 0.13), (PLAIN, 0.28), (REPEATING, 0.2), (REPEATING, 0.53)]
)
def test_apriori_ordinary(apriori, rng, patterns, min_support):
    """Minimums that fall between two counts, and baskets that repeat an item"""
    apriori.matches_reference(Shop(rng).baskets(patterns), min_support)


@pytest.mark.parametrize(
    "patterns, min_support",
    # Rounding lifts 3/17 = 0.176471 over the fourth limit, and drops 5/17 = 0.294118 under the fifth.
    [(SIXTEEN, 0.125), (EIGHT, 0.375), (["ab", "abc", "abd"], 1.0), (PLAIN, 0.17649), (PLAIN, 0.29411)],
)
def test_apriori_boundary(apriori, rng, patterns, min_support):
    """A support equal to the minimum is frequent, and one just below it is not"""
    apriori.matches_reference(Shop(rng).baskets(patterns), min_support)


@pytest.mark.parametrize(
    "patterns, min_support", [(DEEP, 0.3), (["abcc"], 0.5), (PLAIN, 0.9), (["a", "b", "a"], 0.01)]
)
def test_apriori_extremes(apriori, rng, patterns, min_support):
    """Large itemsets, a single basket, single items only, and nothing frequent"""
    apriori.matches_reference(Shop(rng).baskets(patterns), min_support)


def test_apriori_whole_names(apriori):
    """An item matches by its whole name"""
    apriori.matches_reference(LOOKALIKES, 0.2)


@pytest.mark.parametrize(
    "patterns, limits", [(PLAIN, (0.13, 0.47)), (PLAIN, (0.2, 0.61)), (REPEATING, (0.2, 0.58))]
)
def test_rules_ordinary(find_rules, rng, patterns, limits):
    """Rules with their confidence and lift, also where baskets repeat an item"""
    find_rules.matches_reference(Shop(rng).baskets(patterns), *limits)


@pytest.mark.parametrize(
    "patterns, limits",
    [
        (EIGHT, (0.375, 0.75)),
        (EIGHT, (0.25, 1.0)),
        (SIXTEEN, (0.25, 0.5)),
        (PLAIN, (0.17649, 0.3)),
        (EIGHT, (0.1, 0.33332)),
        (["ab", "ab", "a", "c"], (0.25, 0.66669)),
    ],
)
def test_rules_boundary(find_rules, rng, patterns, limits):
    """A rule that meets a limit exactly is strong, and one just below it is not"""
    find_rules.matches_reference(Shop(rng).baskets(patterns), *limits)


@pytest.mark.parametrize(
    "patterns, limits",
    [
        (["abcd", "abcd", "abcd", "abc", "ab", "a", "e"], (0.4, 0.7)),
        (PLAIN, (0.2, 0.95)),
        (PLAIN, (0.9, 0.1)),
    ],
)
def test_rules_extremes(find_rules, rng, patterns, limits):
    """Several items on both sides, and no rule at all"""
    find_rules.matches_reference(Shop(rng).baskets(patterns), *limits)
