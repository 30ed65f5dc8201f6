"""Decision trees

Measure how mixed a node is, find the best split, and repeat to grow a tree.
Labels are a list of ints or of strings, from any number of classes.
"""

import numpy as np
import pandas as pd


def gini(labels: list[int] | list[str]) -> float:
    """Return the Gini impurity of a node.

    That is 1 - sum(p**2), where p is each class's share of `labels`. There can
    be any number of classes. An empty node has impurity 0.

    Example: gini(["yes", "no", "no", "no"]) is 0.375.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def entropy(labels: list[int] | list[str]) -> float:
    """Return the entropy of a node, in bits.

    That is -sum(p * log2(p)), where p is each class's share of `labels`. There
    can be any number of classes. An empty node has entropy 0.

    Example: entropy([1, 1, 2, 2, 2, 2]) is about 0.9183.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def classification_error(labels: list[int] | list[str]) -> float:
    """Return the classification error of a node.

    That is 1 - max(p), where p is each class's share of `labels`. There can be
    any number of classes. An empty node has error 0.

    Example: classification_error([1, 1, 2, 2, 2, 2]) is about 0.3333.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def weighted_gini(groups: list[list[int]] | list[list[str]]) -> float:
    """Return the Gini impurity of a split, with each group weighted by size.

    `groups` holds one list of labels for each child. There can be any number of
    groups, and some can be empty. A group's weight is its share of all labels.

    Example: [["no", "no"], ["yes", "yes", "yes", "no"]] gives
    2/6 * 0 + 4/6 * 0.375 = 0.25.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def gini_gain(
    parent: list[int] | list[str],
    groups: list[list[int]] | list[list[str]],
) -> float:
    """Return how much a split lowers the Gini impurity.

    That is the Gini of `parent` minus the weighted Gini of `groups`. `groups`
    divides the labels of `parent` into any number of lists. Some can be empty.

    Example: gini_gain([0, 0, 1, 1], [[0], [0, 1, 1]]) is 0.5 - 0.3333 = 0.1667.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def information_gain(
    parent: list[int] | list[str],
    groups: list[list[int]] | list[list[str]],
) -> float:
    """Return how much a split lowers the entropy, in bits.

    That is the entropy of `parent` minus the entropy of `groups`, with each
    group weighted by its share of the rows. `groups` divides the labels of
    `parent` into any number of lists. Some can be empty.

    Example: [0, 0, 1, 1] and [[0], [0, 1, 1]] give 1 - 3/4 * 0.9183 = 0.3113.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def gain_ratio(
    parent: list[int] | list[str],
    groups: list[list[int]] | list[list[str]],
) -> float:
    """Return the information gain of a split divided by its split information.

    The split information is -sum(w * log2(w)), where w is each group's share of
    the rows. Skip empty groups. If only one group has rows, return 0.

    Example: [0, 0, 1, 1] and [[0], [0, 1, 1]] give 0.3113 / 0.8113 = 0.3837.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def candidate_thresholds(values: list[float]) -> list[float]:
    """Return the thresholds to try on a numeric column, from low to high.

    Each is the midpoint of two neighbouring distinct values. `values` is not
    sorted, and can have repeats. If all values are equal, return an empty list.

    Example: candidate_thresholds([4, 1, 4, 2]) is [1.5, 3.0].

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def best_threshold(
    values: list[float],
    labels: list[int] | list[str],
) -> tuple[float, float]:
    """Return the best threshold for a numeric column, and its weighted Gini.

    Each candidate threshold divides the rows into those with
    `value < threshold` and the others. The best has the lowest weighted Gini.
    In a tie, any of the best is right. `values` is not sorted, and has at least
    two different numbers. `labels[i]` is the class of the row with `values[i]`.

    Example: [3, 1, 8, 6] and ["no", "no", "yes", "yes"] give (4.5, 0.0).

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def best_split(
    table: pd.DataFrame,
    labels: list[int] | list[str],
) -> tuple[str, float | None, float]:
    """Return the best split of a table: (column, threshold, weighted Gini).

    Split a numeric column at its best threshold. Split a "yes"/"no" column by
    its answers, with the threshold None. In a tie, any of the best is right.

    Example: the film table gives about ("soda", None, 0.2143).

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def predict_tree(tree: dict, X: np.ndarray) -> list[int] | list[str]:
    """Return the label that a tree gives to each row of the 2-D array `X`.

    A tree is a dict. It is either a leaf or a split:

        {"label": label}
        {"feature": j, "threshold": t, "left": tree, "right": tree}

    A row goes left if `row[j] < t`, and right otherwise.

    Example: the rows [2], [5] and [9] get ["a", "b", "b"] from the tree
    {"feature": 0, "threshold": 5,
     "left": {"label": "a"}, "right": {"label": "b"}}.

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
    """Grow a classification tree, in the form that `predict_tree` reads.

    Each node takes the split with the lowest weighted Gini, among those that
    leave at least `min_samples_leaf` of its rows on each side. In a tie, any
    choice is right. A node is a leaf, with its most common label, if:

    - it is pure, or it has no such split;
    - its depth is `max_depth` (the root has depth 0);
    - it has fewer than `min_samples_split` rows;
    - (its Gini gain) * (its share of all rows) < `min_impurity_decrease`.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def regression_split(
    values: list[float],
    targets: list[float],
) -> tuple[float, float]:
    """Return the best threshold for predicting a number, and its error.

    Each candidate threshold divides the rows into those with
    `value < threshold` and the others. Each side predicts the mean of its own
    targets. The best has the lowest mean squared error over all rows. In a tie,
    any of the best is right. `values` is not sorted, and has at least two
    different numbers.

    Example: regression_split([1, 2, 3, 4], [10, 12, 20, 26]) is (2.5, 5.0).

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def grow_regression_tree(
    X: np.ndarray,
    targets: list[float],
    max_depth: int,
) -> dict:
    """Grow a regression tree, in the form that `predict_tree` reads.

    Each node takes the split with the lowest mean squared error, over all
    columns. In a tie, any of the best is right. A node is a leaf if its depth
    is `max_depth` (the root has depth 0), if all its targets are equal, or if
    all its rows are equal. The "label" of a leaf is the mean of its targets.

    Example: X = [[1], [2], [3], [4]], [10, 12, 20, 26] and max_depth = 1 give
    {"feature": 0, "threshold": 2.5,
     "left": {"label": 11.0}, "right": {"label": 23.0}}.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def pruned_tree(
    X_train: np.ndarray,
    y_train: np.ndarray,
    X_val: np.ndarray,
    y_val: np.ndarray,
    alphas: list[float],
) -> object:
    """Return a scikit-learn tree whose pruning was chosen on validation rows.

    For each alpha, fit
    `DecisionTreeClassifier(ccp_alpha=alpha, random_state=0)` on the training
    rows. Return the tree with the highest validation accuracy, and do not fit
    it again. In a tie, take the largest alpha, which gives the simplest tree.
    `alphas` is not sorted.

    Example: if the alphas 0, 0.01, 0.05 and 0.3 have the validation accuracies
    0.8, 0.9, 0.9 and 0.5, return the tree fitted with 0.05.
    """
    raise NotImplementedError


# On the tumours, a tree of depth 10 has an accuracy of 1.00 on its training
# rows and 0.85 on validation rows. A tree of depth 3 has 0.92 and 0.89. What
# should you conclude?

# Answer to deep_tree
# Give the letter of the right option in quotes, in the form "X".
#   A. Depth 10 is better, because it makes no errors on its own rows.
#   B. Depth 10 has learnt noise in its training rows. Use depth 3.
#   C. Depth 10 is still too simple. More depth will close the gap.
#   D. The columns have different units. Scaling will close the gap.
deep_tree = ...
# End of answer

# A table has a different patient number in every row. A split with one group
# for each number has the highest possible information gain. Why does C4.5 use
# the gain ratio?

# Answer to patient_number
# Give the letter of the right option in quotes, in the form "X".
#   A. It also scores the split on validation rows.
#   B. It gives more weight to the rarer class.
#   C. It gives a higher score to a split with purer groups.
#   D. It lowers the score of a split with many groups.
patient_number = ...
# End of answer

# A regression tree predicts the alcohol of a wine from its colour intensity.
# Alcohol tends to rise with intensity. The highest intensity in the training
# rows is 13. What does the tree predict for an intensity of 20?

# Answer to outside_the_range
# Give the letter of the right option in quotes, in the form "X".
#   A. The same value as for an intensity of 13.
#   B. A higher value than for 13, as the trend continues.
#   C. The mean alcohol of all the training rows.
#   D. Nothing, because no leaf covers this value.
outside_the_range = ...
# End of answer
