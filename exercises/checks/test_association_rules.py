"""Visible checks for association_rules."""

import pytest

# The data set example_baskets, written out so that checking this topic needs no pandas.
BASKETS = [
    ["Milk", "Bread", "Eggs"],
    ["Milk", "Bread", "Eggs", "Butter"],
    ["Milk", "Bread"],
    ["Bread", "Butter"],
    ["Milk", "Bread", "Eggs", "Milk"],
    ["Eggs", "Coffee"],
    ["Milk", "Coffee"],
    ["Bread", "Butter", "Coffee"],
    ["Milk", "Bread", "Butter"],
    ["Coffee"],
]
SMALL = [["tea", "jam"], ["tea", "jam"], ["tea"], ["egg"]]

WORKED_RULES = [({"Milk", "Bread"}, {"Eggs"}), ({"Butter"}, {"Bread"}), ({"Coffee"}, {"Milk"})]
OTHER_RULES = [({"Eggs"}, {"Milk", "Bread"}), ({"Caviar"}, {"Milk"}), ({"Milk"}, {"Caviar"})]


@pytest.mark.parametrize("items", [{"Milk", "Bread", "Eggs"}, {"Milk", "Bread"}, {"Eggs"}])
def test_support_worked(support, items):
    """Support of {Milk, Bread, Eggs} and of its parts"""
    support.matches_reference(BASKETS, items)


@pytest.mark.parametrize("items", [{"Milk"}, {"Milk", "Coffee"}, {"Milk", "Caviar"}])
def test_support_repeats(support, items):
    """Counts a basket once, and takes an item that nobody bought"""
    support.matches_reference(BASKETS, items)


@pytest.mark.parametrize("antecedent, consequent", WORKED_RULES)
def test_confidence_worked(confidence, antecedent, consequent):
    """Confidence of {Milk, Bread} => {Eggs} and of two more rules"""
    confidence.matches_reference(BASKETS, antecedent, consequent)


@pytest.mark.weight(0.2)
@pytest.mark.parametrize("antecedent, consequent", OTHER_RULES)
def test_confidence_any_rule(confidence, antecedent, consequent):
    """Takes a longer consequent, and a side that nobody bought"""
    confidence.matches_reference(BASKETS, antecedent, consequent)


@pytest.mark.parametrize("antecedent, consequent", WORKED_RULES)
def test_lift_worked(lift, antecedent, consequent):
    """Lift of {Milk, Bread} => {Eggs} and of two more rules"""
    lift.matches_reference(BASKETS, antecedent, consequent)


@pytest.mark.weight(0.2)
@pytest.mark.parametrize("antecedent, consequent", OTHER_RULES)
def test_lift_any_rule(lift, antecedent, consequent):
    """Takes a longer consequent, and a side that nobody bought"""
    lift.matches_reference(BASKETS, antecedent, consequent)


@pytest.mark.parametrize("value", [1.5, 0.4, 1.0])
def test_interpret_worked(interpret_lift, value):
    """Reads lifts above, below and at 1"""
    interpret_lift.matches_reference(value, 0.1)


@pytest.mark.parametrize("value", [1.125, 0.875, 1.25, 0.75, 0.5])
def test_interpret_tolerance(interpret_lift, value):
    """Counts a lift within the tolerance as independent, edges included"""
    interpret_lift.matches_reference(value, 0.25)


@pytest.mark.parametrize("min_support", [0.25, 0.34])
def test_apriori_worked(apriori, min_support):
    """Finds the frequent itemsets of the ten baskets"""
    apriori.matches_reference(BASKETS, min_support)


@pytest.mark.parametrize(
    "transactions, min_support", [(SMALL, 0.5), (BASKETS, 0.5), (BASKETS, 0.05), (SMALL, 1.0)]
)
def test_apriori_limits(apriori, transactions, min_support):
    """Keeps a support equal to the minimum, and finds large itemsets or none"""
    apriori.matches_reference(transactions, min_support)


@pytest.mark.parametrize("min_confidence", [0.55, 0.9])
def test_rules_worked(find_rules, min_confidence):
    """Finds the strong rules of the ten baskets"""
    find_rules.matches_reference(BASKETS, 0.25, min_confidence)


@pytest.mark.parametrize("min_support, min_confidence", [(0.5, 0.75), (0.5, 1.0), (0.75, 0.5)])
def test_rules_limits(find_rules, min_support, min_confidence):
    """Keeps a rule that meets a limit exactly, and may find none"""
    find_rules.matches_reference(SMALL, min_support, min_confidence)
