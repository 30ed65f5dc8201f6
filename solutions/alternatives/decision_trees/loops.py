"""A model-written further solution, in plain Python loops."""

import math
from fractions import Fraction

from sklearn.tree import DecisionTreeClassifier


def shares(labels):
    return [Fraction(labels.count(label), len(labels)) for label in set(labels)]


def exact_gini(labels):
    return sum(p * (1 - p) for p in shares(labels))


def weighted(measure, groups):
    return sum(len(group) * measure(group) for group in groups) / sum(len(group) for group in groups)


def gini(labels):
    return float(exact_gini(labels))


def entropy(labels):
    return sum(-p * math.log(p, 2) for p in shares(labels))


def classification_error(labels):
    return float(1 - max(shares(labels), default=1))


def weighted_gini(groups):
    return weighted(gini, groups)


def gini_gain(parent, groups):
    return gini(parent) - weighted_gini(groups)


def information_gain(parent, groups):
    return entropy(parent) - weighted(entropy, groups)


def gain_ratio(parent, groups):
    membership = [number for number, group in enumerate(groups) for _ in group]
    if len(set(membership)) < 2:
        return 0
    return information_gain(parent, groups) / entropy(membership)


def candidate_thresholds(values):
    distinct = sorted(set(values))
    return [(distinct[i - 1] + distinct[i]) / 2 for i in range(1, len(distinct))]


def divide(values, items, threshold):
    left, right = [], []
    for value, item in zip(values, items, strict=True):
        (left if value < threshold else right).append(item)
    return left, right


def lowest(measure, values, items):
    score, threshold = min(
        (weighted(measure, divide(values, items, t)), t) for t in candidate_thresholds(values)
    )
    return threshold, score


def best_threshold(values, labels):
    return lowest(gini, values, labels)


def best_split(table, labels):
    best = None
    for name in table:
        values = list(table[name])
        if len(set(values)) < 2:
            continue
        if isinstance(values[0], str):
            threshold, score = None, best_threshold([value == "yes" for value in values], labels)[1]
        else:
            threshold, score = best_threshold(values, labels)
        if best is None or score < best[2]:
            best = (name, threshold, score)
    return best


def predict_tree(tree, X):
    predictions = []
    for row in X:
        node = tree
        while "label" not in node:
            node = node["left"] if row[node["feature"]] < node["threshold"] else node["right"]
        predictions.append(node["label"])
    return predictions


def grow_tree(X, labels, max_depth, min_samples_split, min_samples_leaf, min_impurity_decrease):
    def grow(rows, depth):
        own = [labels[i] for i in rows]
        leaf = {"label": max(own, key=own.count)}
        if len(set(own)) == 1 or depth == max_depth or len(rows) < min_samples_split:
            return leaf
        allowed = []
        for j in range(len(X[0])):
            values = [X[i][j] for i in rows]
            for threshold in candidate_thresholds(values):
                sides = divide(values, own, threshold)
                if min(map(len, sides)) >= min_samples_leaf:
                    allowed.append((weighted(exact_gini, sides), j, threshold))
        if not allowed:
            return leaf
        score, j, threshold = min(allowed)
        if (exact_gini(own) - score) * len(rows) / len(X) < min_impurity_decrease:
            return leaf
        left, right = divide([X[i][j] for i in rows], rows, threshold)
        return {
            "feature": j,
            "threshold": threshold,
            "left": grow(left, depth + 1),
            "right": grow(right, depth + 1),
        }

    return grow(range(len(X)), 0)


def variance(targets):
    mean = sum(targets) / len(targets)
    return sum((target - mean) ** 2 for target in targets) / len(targets)


def regression_split(values, targets):
    return lowest(variance, values, targets)


def grow_regression_tree(X, targets, max_depth):
    if max_depth == 0 or len(set(targets)) == 1 or (X[0] == X).all():
        return {"label": sum(targets) / len(targets)}
    lowest, tree = float("inf"), {}
    for j in range(X.shape[1]):
        column = X[:, j].tolist()
        if len(set(column)) > 1:
            threshold, error = regression_split(column, targets)
            if error < lowest:
                lowest, tree = error, {"feature": j, "threshold": threshold}
    for side, below in [("left", True), ("right", False)]:
        rows = [i for i in range(len(X)) if (X[i, tree["feature"]] < tree["threshold"]) == below]
        tree[side] = grow_regression_tree(X[rows], [targets[i] for i in rows], max_depth - 1)
    return tree


def pruned_tree(X_train, y_train, X_val, y_val, alphas):
    best, most_right = None, -1
    for alpha in sorted(alphas):
        tree = DecisionTreeClassifier(ccp_alpha=alpha, random_state=0).fit(X_train, y_train)
        right = sum(tree.predict(X_val) == y_val)
        if right >= most_right:
            best, most_right = tree, right
    return best


deep_tree = "B"
patient_number = "D"
outside_the_range = "A"
