"""A model-written further solution, on a pandas table of baskets by items."""

import numpy as np
import pandas as pd


def basket_table(transactions):
    return pd.DataFrame([dict.fromkeys(basket, 1) for basket in transactions]).notna()


def holds(transactions, items):
    return basket_table(transactions).reindex(columns=list(items), fill_value=False).all(axis=1)


def support(transactions, items):
    return np.float32(holds(transactions, items).mean())


def confidence(transactions, antecedent, consequent):
    return np.nan_to_num(holds(transactions, consequent)[holds(transactions, antecedent)].mean())


def lift(transactions, antecedent, consequent):
    left, right = holds(transactions, antecedent), holds(transactions, consequent)
    return np.nan_to_num((left & right).mean() / (left.mean() * right.mean()))


def interpret_lift(value, tolerance):
    names = np.array(["independent", "positive", "negative"])
    return names[int(np.sign(value - 1) * (abs(value - 1) > tolerance))]


def apriori(transactions, min_support):
    masks = {}
    for item, column in basket_table(transactions).items():
        grown = {items | {item}: mask & column.to_numpy() for items, mask in masks.items()}
        grown[frozenset([item])] = column.to_numpy()
        masks |= {items: mask for items, mask in grown.items() if mask.mean() >= min_support}
    return pd.Series(
        [mask.mean() for mask in masks.values()], index=pd.Index(list(masks), dtype=object), dtype=float
    )


def find_rules(transactions, min_support, min_confidence):
    shares = apriori(transactions, min_support).to_dict()
    rules = pd.DataFrame(
        [
            (
                left,
                both - left,
                shares[both] / shares[left],
                shares[both] / shares[left] / shares[both - left],
            )
            for left in shares
            for both in shares
            if left < both
        ],
        columns=["antecedent", "consequent", "confidence", "lift"],
    )
    return rules[rules["confidence"] >= min_confidence].sort_values("lift", ascending=False)


popular_consequent = "C"
low_lift = "B"
radius_and_area = "D"
