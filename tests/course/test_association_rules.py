"""The association-rule references against the worked example and mlxtend."""

import pandas as pd
import pytest
from mlxtend import frequent_patterns

from grader import load_dataset
from solutions import association_rules as rules


def baskets(name):
    return load_dataset(name).groupby("basket")["item"].agg(list).tolist()


def test_worked_rule():
    example, sides = baskets("example_baskets"), ({"Milk", "Bread"}, {"Eggs"})
    assert rules.support(example, {"Milk", "Bread", "Eggs"}) == pytest.approx(0.3)
    assert rules.confidence(example, *sides) == pytest.approx(0.6)
    assert rules.lift(example, *sides) == pytest.approx(1.5)
    assert sorted(map(len, rules.apriori(example, 0.25))) == [1] * 5 + [2] * 4 + [3]


def test_a_zero_denominator_gives_zero():
    assert rules.confidence([["tea"]], {"jam"}, {"tea"}) == rules.lift([["tea"]], {"tea"}, {"jam"}) == 0


@pytest.mark.parametrize("name, min_support", [("example_baskets", 0.05), ("synthetic_baskets", 0.031)])
def test_itemsets_and_rules_agree_with_mlxtend(name, min_support):
    purchases = load_dataset(name)
    holds = pd.crosstab(purchases["basket"], purchases["item"]) > 0
    itemsets = frequent_patterns.apriori(holds, min_support, use_colnames=True)
    strong = frequent_patterns.association_rules(itemsets, num_itemsets=len(holds), min_threshold=0.4321)
    transactions = baskets(name)

    assert rules.apriori(transactions, min_support) == pytest.approx(
        dict(zip(itemsets["itemsets"], itemsets["support"], strict=True))
    )
    found = {rule[:2]: rule[2:] for rule in rules.find_rules(transactions, min_support, 0.4321)}
    assert len(found) == len(strong) > 10
    for rule in strong.itertuples():
        sides, expected = (rule.antecedents, rule.consequents), pytest.approx((rule.confidence, rule.lift))
        assert found[sides] == expected
        assert (rules.confidence(transactions, *sides), rules.lift(transactions, *sides)) == expected


@pytest.mark.parametrize(
    "antecedent, consequent, reading",
    [("Pasta", "Sauce", "positive"), ("Coffee", "Tea", "negative"), ("Bread", "Milk", "independent")],
)
def test_the_synthetic_baskets_show_their_planted_habits(antecedent, consequent, reading):
    lift = rules.lift(baskets("synthetic_baskets"), {antecedent}, {consequent})
    assert rules.interpret_lift(lift, 0.1) == reading
