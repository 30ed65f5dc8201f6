"""A model-written further solution, with pandas and scikit-learn."""

import pandas as pd
from sklearn.model_selection import KFold, train_test_split


def train_val_test_split(n, val, test, seed):
    rest, test_rows = train_test_split(pd.Series(range(n)), test_size=test, random_state=seed)
    train_rows, val_rows = train_test_split(rest, test_size=round(n * val), random_state=seed)
    return [train_rows, val_rows, test_rows]


def stratified_split(labels, test, seed):
    table = pd.DataFrame({"label": labels})
    chosen = table.groupby("label").sample(frac=test, random_state=seed).index
    return table.index.difference(chosen), chosen


def k_fold_indices(n, k, seed):
    return tuple(KFold(k, shuffle=True, random_state=seed).split(range(n)))


def fold_accuracies(values, labels, rounds):
    table = pd.DataFrame({"value": values, "label": labels})
    scores = []
    for train, val in rounds:
        threshold = table.iloc[train].groupby("label")["value"].mean().mean()
        scores.append(table.iloc[val]["value"].gt(threshold).eq(table.iloc[val]["label"]).mean())
    return pd.Series(scores)


why_scores_differ = "B"
split_for_forecast = "D"
best_of_thirty = "A"
