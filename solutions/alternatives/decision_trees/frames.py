"""A model-written further solution, with pandas and whole-array operations; the last of a tie wins."""

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier


def shares(labels):
    return pd.Series(labels).value_counts(normalize=True)


def gini(labels):
    return np.float32(1 - shares(labels).pow(2).sum() if len(labels) else 0)


def entropy(labels):
    p = shares(labels)
    return -(p * np.log2(p)).sum()


def classification_error(labels):
    return 1 - shares(labels).max() if len(labels) else 0


def weighted(measure, groups):
    return np.average([measure(group) for group in groups], weights=[len(group) for group in groups])


def weighted_gini(groups):
    return weighted(gini, groups)


def gini_gain(parent, groups):
    return gini(parent) - weighted_gini(groups)


def information_gain(parent, groups):
    return entropy(parent) - weighted(entropy, groups)


def gain_ratio(parent, groups):
    split_information = entropy(np.repeat(np.arange(len(groups)), [len(group) for group in groups]))
    return information_gain(parent, groups) / split_information if split_information else 0.0


def candidate_thresholds(values):
    return pd.Series(values).drop_duplicates().sort_values().rolling(2).mean().dropna()


def scan(values, columns):
    """Each candidate, from the highest down, with its summed variance of `columns` and its smaller side."""
    distinct = np.unique(values)[::-1]
    thresholds = (distinct[1:] + distinct[:-1]) / 2
    left = np.asarray(values) < thresholds[:, None]
    explained = sum(((side @ columns) ** 2).sum(axis=1) / side.sum(axis=1) for side in (left, ~left))
    errors = ((columns**2).sum() - explained) / len(columns)
    return thresholds, errors, np.minimum(left.sum(axis=1), (~left).sum(axis=1))


def indicators(labels):
    return (np.asarray(labels)[:, None] == np.unique(labels)).astype(float)


def best_threshold(values, labels):
    thresholds, errors, _ = scan(values, indicators(labels))
    return np.array([thresholds[errors.argmin()], errors.min()])


def best_split(table, labels):
    offers = []
    for name, column in table.loc[:, table.nunique() > 1].items():
        if pd.api.types.is_numeric_dtype(column):
            offers.append([name, *best_threshold(column, labels)])
        else:
            offers.append([name, None, best_threshold(column.eq("yes").astype(int), labels)[1]])
    return min(reversed(offers), key=lambda offer: offer[2])


def predict_tree(tree, X):
    if "label" in tree:
        return np.full(len(X), tree["label"])
    goes_left = X[:, tree["feature"]] < tree["threshold"]
    return np.where(goes_left, predict_tree(tree["left"], X), predict_tree(tree["right"], X))


def grow_tree(X, labels, max_depth, min_samples_split, min_samples_leaf, min_impurity_decrease):
    def grow(rows, y, depth):
        leaf = {"label": pd.Series(y).mode().iloc[-1]}
        columns = indicators(y)
        if columns.shape[1] == 1 or depth == max_depth or len(y) < min_samples_split:
            return leaf
        offers = [
            (error, j, threshold)
            for j in np.arange(rows.shape[1])[::-1]
            for threshold, error, smaller in zip(*scan(rows[:, j], columns), strict=True)
            if smaller >= min_samples_leaf
        ]
        if not offers:
            return leaf
        error, j, threshold = min(offers, key=lambda offer: offer[0])
        if len(y) / len(X) * (columns.var(axis=0).sum() - error) + 1e-12 < min_impurity_decrease:
            return leaf
        left = rows[:, j] < threshold
        return {
            "right": grow(rows[~left], y[~left], depth + 1),
            "left": grow(rows[left], y[left], depth + 1),
            "threshold": threshold,
            "feature": j,
        }

    return grow(X, np.array(labels), 0)


def regression_split(values, targets):
    thresholds, errors, _ = scan(values, np.array(targets, dtype=float)[:, None])
    return pd.Series({"threshold": thresholds[errors.argmin()], "error": errors.min()})


def grow_regression_tree(X, targets, max_depth):
    y, table = np.array(targets), pd.DataFrame(X)
    if max_depth == 0 or np.ptp(y) == 0 or len(table.drop_duplicates()) == 1:
        return {"label": y.mean()}
    best = table.loc[:, table.nunique() > 1].apply(
        lambda column: pd.Series(list(regression_split(column, y)))
    )
    j = best.loc[1][::-1].idxmin()
    left = X[:, j] < best.loc[0, j]
    sides = {
        side: grow_regression_tree(X[rows], y[rows], max_depth - 1)
        for side, rows in [("left", left), ("right", ~left)]
    }
    return {"feature": j, "threshold": best.loc[0, j], **sides}


def pruned_tree(X_train, y_train, X_val, y_val, alphas):
    trees = [DecisionTreeClassifier(ccp_alpha=a, random_state=0).fit(X_train, y_train) for a in alphas]
    return max(trees, key=lambda tree: (tree.score(X_val, y_val), tree.ccp_alpha))


deep_tree = "B"
patient_number = "D"
outside_the_range = "A"
