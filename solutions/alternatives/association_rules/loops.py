"""A model-written further solution, in plain Python loops."""

from itertools import combinations


def count(transactions, items):
    found = 0
    for basket in transactions:
        if all(item in basket for item in items):
            found += 1
    return found


def support(transactions, items):
    return count(transactions, items) / len(transactions)


def confidence(transactions, antecedent, consequent):
    if count(transactions, antecedent) == 0:
        return 0
    return count(transactions, [*antecedent, *consequent]) / count(transactions, antecedent)


def lift(transactions, antecedent, consequent):
    if count(transactions, consequent) == 0:
        return 0
    return confidence(transactions, antecedent, consequent) / support(transactions, consequent)


def interpret_lift(value, tolerance):
    if value > 1 + tolerance:
        return "positive"
    if value < 1 - tolerance:
        return "negative"
    return "independent"


def apriori(transactions, min_support):
    frequent = {}
    waiting = [([], sorted({item for basket in transactions for item in basket}))]
    while waiting:
        chosen, rest = waiting.pop()
        for i, item in enumerate(rest):
            items = [*chosen, item]
            if support(transactions, items) >= min_support:
                frequent[frozenset(items)] = support(transactions, items)
                waiting.append((items, rest[i + 1 :]))
    return frequent


def find_rules(transactions, min_support, min_confidence):
    rules = []
    for items in apriori(transactions, min_support):
        for size in range(1, len(items)):
            for chosen in combinations(items, size):
                left, right = frozenset(chosen), items.difference(chosen)
                strength = confidence(transactions, left, right)
                if strength >= min_confidence:
                    rules.append((left, right, strength, lift(transactions, left, right)))
    return rules


popular_consequent = "C"
low_lift = "B"
radius_and_area = "D"
