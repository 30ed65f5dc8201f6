"""Decision trees

Measure how mixed a node is, find the question that unmixes it best, and repeat to grow a tree.
Labels are a list of ints or of strings, from any number of classes.
"""

import numpy as np
import pandas as pd


def gini(labels: list[int] | list[str]) -> float:
    """Return the Gini impurity of a node.

    That is 1 - sum(p**2), where p is each class's share of `labels`. The labels are ints or strings,
    from any number of classes. An empty node has impurity 0.

    Example: gini(["yes", "no", "no", "no"]) is 0.375.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def entropy(labels: list[int] | list[str]) -> float:
    """Return the entropy of a node, in bits.

    That is -sum(p * log2(p)), where p is each class's share of `labels`. The labels are ints or
    strings, from any number of classes. An empty node has entropy 0.

    Example: entropy([1, 1, 2, 2, 2, 2]) is about 0.9183.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def classification_error(labels: list[int] | list[str]) -> float:
    """Return the classification error of a node.

    That is 1 - max(p), where p is each class's share of `labels`. The labels are ints or strings,
    from any number of classes. An empty node has error 0.

    Example: classification_error([1, 1, 2, 2, 2, 2]) is about 0.3333.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def weighted_gini(groups: list[list[int]] | list[list[str]]) -> float:
    """Return the Gini impurity of a split, with each group weighted by its size.

    `groups` holds one list of labels for each child of the split. There may be any number of groups,
    and a group may be empty, but not all of them. A group's weight is its share of all the labels.

    Example: weighted_gini([["no", "no"], ["yes", "yes", "yes", "no"]]) is 2/6 * 0 + 4/6 * 0.375 = 0.25.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def gini_gain(parent: list[int] | list[str], groups: list[list[int]] | list[list[str]]) -> float:
    """Return how much a split lowers the Gini impurity.

    That is the Gini of `parent`, as given, less the size-weighted Gini of `groups`. `parent` is a
    non-empty list of labels. `groups` holds one list of labels for each of any number of children.
    Their sizes add up to that of `parent`, and a group may be empty.

    Example: gini_gain([0, 0, 1, 1], [[0], [0, 1, 1]]) is 0.5 - 0.3333 = 0.1667.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def information_gain(parent: list[int] | list[str], groups: list[list[int]] | list[list[str]]) -> float:
    """Return how much a split lowers the entropy, in bits.

    That is the entropy of `parent` less the entropy of `groups`, each group weighted by its share of
    the rows. `parent` is a non-empty list of labels, and `groups` divides them into any number of
    lists. A group may be empty.

    Example: information_gain([0, 0, 1, 1], [[0], [0, 1, 1]]) is 1 - 3/4 * 0.9183 = 0.3113.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def gain_ratio(parent: list[int] | list[str], groups: list[list[int]] | list[list[str]]) -> float:
    """Return the information gain of a split over its split information.

    The split information is the entropy of the group sizes: -sum(w * log2(w)), where w is each
    non-empty group's share of the rows. With fewer than two non-empty groups the result is 0.
    `parent` is a non-empty list of labels, and `groups` divides them into any number of lists.
    A group may be empty.

    Example: gain_ratio([0, 0, 1, 1], [[0], [0, 1, 1]]) is 0.3113 / 0.8113 = 0.3837.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def candidate_thresholds(values: list[float]) -> list[float]:
    """Return the thresholds worth trying on a numeric column.

    These are the midpoints of neighbouring distinct values, in ascending order. `values` is an
    unsorted list of numbers that may repeat. A single distinct value gives an empty list.

    Example: candidate_thresholds([4, 1, 4, 2]) is [1.5, 3.0].

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def best_threshold(values: list[float], labels: list[int] | list[str]) -> tuple[float, float]:
    """Return the best threshold for a numeric column, and its weighted Gini.

    The candidates are the midpoints of neighbouring distinct values. Each divides the rows into those
    with `value < threshold` and the rest; the best has the lowest size-weighted Gini. If several tie,
    return any of them. `values` is an unsorted list with at least two distinct numbers, and
    `labels[i]` is the class of the row with `values[i]`.

    Example: best_threshold([3, 1, 8, 6], ["no", "no", "yes", "yes"]) is (4.5, 0.0).

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def best_split(table: pd.DataFrame, labels: list[int] | list[str]) -> tuple[str, float | None, float]:
    """Return the best split of a table, as (column name, threshold, weighted Gini).

    Each column of `table` holds either numbers or the strings "yes" and "no". `labels` is a list with
    the class of each row, in the table's row order. A yes/no column offers one split, the "yes" rows
    against the "no" rows, and its threshold is None. A numeric column offers `value < threshold` for
    each midpoint of neighbouring distinct values. A column with a single distinct value offers no
    split; at least one column has more. The best split has the lowest size-weighted Gini. If several
    tie, return any of them.

    Example: for the film table of the lesson the result is about ("soda", None, 0.2143).

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def predict_tree(tree: dict, X: np.ndarray) -> list[int] | list[str]:
    """Return the label that a tree gives to each row of the 2-D array `X`.

    A tree is a dict of one of two forms:

        {"label": label}                                              a leaf
        {"feature": j, "threshold": t, "left": tree, "right": tree}   a split

    A row goes left if `row[j] < t`, and right otherwise. The whole tree may be a single leaf.

    Example: {"feature": 0, "threshold": 5, "left": {"label": "a"}, "right": {"label": "b"}} gives
    ["a", "b", "b"] for the rows [2], [5] and [9].

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def grow_tree(
    X: np.ndarray,
    labels: list[int] | list[str],
    max_depth: int,
    min_samples_split: int,
    min_samples_leaf: int,
    min_impurity_decrease: float,
) -> dict:
    """Grow a classification tree by Gini impurity, and return it as nested dicts.

    `X` is a 2-D array of numbers, and `labels` is a list with the class of each row. A tree is a dict
    of one of two forms, with no other keys:

        {"label": label}                                              a leaf
        {"feature": j, "threshold": t, "left": tree, "right": tree}   a split

    Rows with `X[i, j] < t` go left, and the rest go right. A node's candidate thresholds for column j
    are the midpoints of neighbouring distinct values among that node's own rows. A candidate is
    allowed if each side gets at least `min_samples_leaf` rows. The node takes the allowed candidate,
    over all columns, with the lowest size-weighted Gini. It is a leaf instead if any of these holds:

    - all its rows have the same label;
    - its depth is `max_depth` (an int, 0 or more; the root has depth 0);
    - it has fewer than `min_samples_split` rows;
    - it has no allowed candidate;
    - (its rows / all rows of `X`) * (its Gini - the best weighted Gini) is less than
      `min_impurity_decrease`. Equal is enough to split, so at 0 a split that gains nothing is made.

    A leaf's label is the commonest among its rows. Of tied candidates or tied labels, any is right.
    Keep a split even if both its sides end up with the same label.

    Example: grow_tree(np.array([[1], [2], [6]]), ["a", "a", "b"], 3, 2, 1, 0.0) is
    {"feature": 0, "threshold": 4.0, "left": {"label": "a"}, "right": {"label": "b"}}.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def regression_split(values: list[float], targets: list[float]) -> tuple[float, float]:
    """Return the best threshold for predicting a number, and its mean squared error.

    The candidates are the midpoints of neighbouring distinct values. Each divides the rows into those
    with `value < threshold` and the rest, and each side predicts the mean of its own targets. The
    error is the mean, over all rows, of the squared difference between target and prediction. Return
    the candidate with the lowest error; if several tie, any of them. `values` is an unsorted list with
    at least two distinct numbers, and `targets[i]` belongs to the row with `values[i]`.

    Example: regression_split([1, 2, 3, 4], [10, 12, 20, 26]) is (2.5, 5.0).

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def pruned_tree(
    X_train: np.ndarray, y_train: np.ndarray, X_val: np.ndarray, y_val: np.ndarray, alphas: list[float]
) -> object:
    """Return a fitted scikit-learn tree whose pruning strength was chosen on validation rows.

    For each alpha in the unsorted list `alphas`, the candidate is
    `DecisionTreeClassifier(ccp_alpha=alpha, random_state=0)`, fitted on the training rows alone.
    Return the candidate with the highest accuracy on the validation rows. Of tied candidates, return
    the one with the largest alpha, which is the simplest. Do not fit it again on other rows.
    `X_train` and `X_val` are 2-D arrays of numbers; `y_train` and `y_val` are 1-D arrays of ints.

    Example: if the alphas 0, 0.01, 0.05 and 0.3 reach validation accuracies of 0.8, 0.9, 0.9 and 0.5,
    return the tree fitted with 0.05.
    """
    raise NotImplementedError
