"""Visible checks for decision_trees."""

import numpy as np
import pandas as pd
import pytest

from grader import lines, load_dataset

FILM = load_dataset("example_film")
AGES = FILM["age"].tolist()
LOVES = FILM["loves_film"].tolist()


def node(*counts):
    """Return the labels of a node with these counts of the classes 0, 1, ..."""
    return [label for label, count in enumerate(counts) for _ in range(count)]


def film_groups(condition):
    return [FILM["loves_film"][condition].tolist(), FILM["loves_film"][~condition].tolist()]


WORKED_NODES = [node(7, 5), node(5, 1), node(2, 4), node(0, 6)]
OTHER_NODES = [LOVES, ["cat", "dog", "dog", "fish", "dog", "cat", "dog"], [7, 3, 7, 5, 9, 7]]
BY_POPCORN = film_groups(FILM["popcorn"] == "yes")
BY_SODA = film_groups(FILM["soda"] == "yes")
FILM_SPLITS = [BY_POPCORN, BY_SODA, film_groups(FILM["age"] < 15)]
OTHER_SPLITS = [[node(3, 1), node(0, 2, 1), node(1, 0, 4)], [node(3, 1), node(1, 3)]]
EMPTY_GROUPS = [[node(4, 1), [], node(1, 2)], [node(2, 3), []]]


def parent_of(groups):
    return sorted(label for group in groups for label in group)


@pytest.mark.parametrize("labels", WORKED_NODES)
def test_gini_worked(gini, labels):
    """Gini of the nodes 7/5, 5/1, 2/4 and 0/6"""
    gini.matches_reference(labels)


@pytest.mark.parametrize("labels", OTHER_NODES)
def test_gini_any_node(gini, labels):
    """Takes any labels and any number of classes"""
    gini.matches_reference(labels)


@pytest.mark.parametrize("labels", WORKED_NODES)
def test_entropy_worked(entropy, labels):
    """Entropy of the nodes 7/5, 5/1, 2/4 and 0/6"""
    entropy.matches_reference(labels)


@pytest.mark.parametrize("labels", OTHER_NODES)
def test_entropy_any_node(entropy, labels):
    """Takes any labels and any number of classes"""
    entropy.matches_reference(labels)


@pytest.mark.parametrize("labels", WORKED_NODES)
def test_error_worked(classification_error, labels):
    """Error of the nodes 7/5, 5/1, 2/4 and 0/6"""
    classification_error.matches_reference(labels)


@pytest.mark.parametrize("labels", OTHER_NODES)
def test_error_any_node(classification_error, labels):
    """Takes any labels and any number of classes"""
    classification_error.matches_reference(labels)


@pytest.mark.parametrize("groups", [*FILM_SPLITS, [node(5, 1), node(2, 4)]])
def test_weighted_gini_worked(weighted_gini, groups):
    """Scores the film table's splits, and the children 5/1 and 2/4"""
    weighted_gini.matches_reference(groups)


@pytest.mark.parametrize("groups", OTHER_SPLITS)
def test_weighted_gini_any_groups(weighted_gini, groups):
    """Takes any number of groups"""
    weighted_gini.matches_reference(groups)


@pytest.mark.parametrize("parent, groups", [(node(7, 5), [node(5, 1), node(2, 4)]), (LOVES, BY_SODA)])
def test_gini_gain_worked(gini_gain, parent, groups):
    """Gain from 7/5 to 5/1 and 2/4, and of the split on soda"""
    gini_gain.matches_reference(parent, groups)


@pytest.mark.parametrize("groups", OTHER_SPLITS)
def test_gini_gain_any_groups(gini_gain, groups):
    """Takes any number of groups"""
    gini_gain.matches_reference(parent_of(groups), groups)


@pytest.mark.parametrize("groups", FILM_SPLITS)
def test_information_gain_worked(information_gain, groups):
    """Scores the film table's splits"""
    information_gain.matches_reference(LOVES, groups)


@pytest.mark.parametrize("groups", OTHER_SPLITS)
def test_information_gain_any_groups(information_gain, groups):
    """Takes any number of groups"""
    information_gain.matches_reference(parent_of(groups), groups)


@pytest.mark.parametrize("groups", FILM_SPLITS)
def test_gain_ratio_worked(gain_ratio, groups):
    """Scores the film table's splits"""
    gain_ratio.matches_reference(LOVES, groups)


@pytest.mark.parametrize("groups", OTHER_SPLITS)
def test_gain_ratio_any_groups(gain_ratio, groups):
    """Takes any number of groups"""
    gain_ratio.matches_reference(parent_of(groups), groups)


@pytest.mark.weight(0.25)
@pytest.mark.parametrize("labels", [[], [1, 2]])
def test_gini_empty(gini, labels):
    """Takes an empty node, and a very small one"""
    gini.matches_reference(labels)


@pytest.mark.weight(0.25)
@pytest.mark.parametrize("labels", [[], [1, 2]])
def test_entropy_empty(entropy, labels):
    """Takes an empty node, and a very small one"""
    entropy.matches_reference(labels)


@pytest.mark.weight(0.25)
@pytest.mark.parametrize("labels", [[], [1, 2]])
def test_error_empty(classification_error, labels):
    """Takes an empty node, and a very small one"""
    classification_error.matches_reference(labels)


@pytest.mark.weight(0.25)
@pytest.mark.parametrize("groups", EMPTY_GROUPS)
def test_weighted_gini_empty(weighted_gini, groups):
    """Takes empty groups"""
    weighted_gini.matches_reference(groups)


@pytest.mark.weight(0.25)
@pytest.mark.parametrize("groups", EMPTY_GROUPS)
def test_gini_gain_empty(gini_gain, groups):
    """Takes empty groups"""
    gini_gain.matches_reference(parent_of(groups), groups)


@pytest.mark.weight(0.25)
@pytest.mark.parametrize("groups", EMPTY_GROUPS)
def test_information_gain_empty(information_gain, groups):
    """Takes empty groups"""
    information_gain.matches_reference(parent_of(groups), groups)


@pytest.mark.weight(0.25)
@pytest.mark.parametrize("groups", EMPTY_GROUPS)
def test_gain_ratio_empty(gain_ratio, groups):
    """Takes empty groups"""
    gain_ratio.matches_reference(parent_of(groups), groups)


def test_candidates_worked(candidate_thresholds):
    """Finds the six thresholds for age"""
    candidate_thresholds.matches_reference(AGES)


@pytest.mark.parametrize("values", [[4, 1, 4, 2], [2.5, -1.0, 40.0, 2.5, -6.5], [3, 3, 3]])
def test_candidates_unsorted(candidate_thresholds, values):
    """Takes unsorted and repeated values"""
    candidate_thresholds.matches_reference(values)


UNSORTED_COLUMNS = [
    ([5, 1, 8, 3, 9, 2, 6, 12, 11], ["b", "a", "b", "a", "a", "a", "b", "b", "b"]),
    ([2.5, 0.5, 2.5, 4.0, 0.5, 7.0, 4.0, 9.0], [1, 0, 0, 1, 0, 2, 1, 1]),
]


def test_best_threshold_worked(best_threshold):
    """Finds one of the two best thresholds for age"""
    best_threshold.matches_reference(AGES, LOVES)


@pytest.mark.parametrize("values, labels", UNSORTED_COLUMNS)
def test_best_threshold_unsorted(best_threshold, values, labels):
    """Takes unsorted and repeated values"""
    best_threshold.matches_reference(values, labels)


@pytest.mark.picture
def test_impurity_by_threshold(best_threshold, candidate_thresholds, weighted_gini):
    """Impurity by threshold"""
    values, labels = UNSORTED_COLUMNS[0]
    thresholds = candidate_thresholds.reference(values)
    column, classes = np.array(values), np.array(labels)
    impurities = [
        weighted_gini.reference([classes[column < t].tolist(), classes[column >= t].tolist()])
        for t in thresholds
    ]
    chosen, impurity = best_threshold(values, labels)
    best_threshold.show(
        lines(
            f"Values {values}, labels {''.join(labels)}: the best threshold is the lowest point",
            thresholds,
            {
                "each candidate": impurities,
                f"your answer, at threshold {chosen:g}": [impurity] * len(thresholds),
            },
            x_label="threshold",
            y_label="weighted Gini",
        )
    )


@pytest.mark.parametrize("columns", [["popcorn", "soda", "age"], ["popcorn", "age"], ["soda", "popcorn"]])
def test_best_split_worked(best_split, columns):
    """Finds the root of the film tree, also with a column left out"""
    best_split.matches_reference(FILM[columns], LOVES)


def test_best_split_of_part(best_split):
    """Splits the viewers who drink soda"""
    drinkers = FILM[FILM["soda"] == "yes"]
    table = drinkers[["age", "popcorn"]]
    best_split.matches_reference(table, drinkers["loves_film"].tolist())


# Columns: popcorn and soda as 0 or 1, then age.
FILM_ROWS = pd.concat([FILM[["popcorn", "soda"]] == "yes", FILM["age"]], axis=1).to_numpy(dtype=float)
FILM_TREE = {
    "feature": 1,
    "threshold": 0.5,
    "left": {"label": "no"},
    "right": {"feature": 2, "threshold": 12.5, "left": {"label": "no"}, "right": {"label": "yes"}},
}


def test_predict_worked(predict_tree):
    """Sends the film table through its tree"""
    predict_tree.matches_reference(FILM_TREE, FILM_ROWS)


@pytest.mark.parametrize("tree", [FILM_TREE, {"label": 0}])
def test_predict_edges(predict_tree, tree):
    """Sends a value on the threshold right, and takes a tree that is one leaf"""
    predict_tree.matches_reference(tree, np.array([[0, 1, 12.5], [1, 1, 12], [1, 0, 40], [0, 0.5, 40]]))


@pytest.mark.parametrize("max_depth", [0, 1, 2])
def test_grow_worked(grow_tree, max_depth):
    """Grows the film tree to depths 0, 1 and 2"""
    grow_tree.matches_reference(FILM_ROWS, LOVES, max_depth, 2, 1, 0.0)


LINE = np.arange(11).reshape(-1, 1)
LINE_LABELS = list("abbbbbaaaba")


@pytest.mark.parametrize(
    "rules", [(1, 2, 1, 0.0), (9, 6, 1, 0.0), (9, 2, 2, 0.001), (9, 2, 1, 0.08)], ids=str
)
def test_grow_rules(grow_tree, rules):
    """Follows each of the four limits"""
    grow_tree.matches_reference(LINE, LINE_LABELS, *rules)


def test_grow_equal_rows(grow_tree):
    """Makes a leaf of rows that no threshold can divide"""
    grow_tree.matches_reference(np.array([[1]] * 5 + [[4]]), [0, 1, 1, 1, 2, 0], 5, 2, 1, 0.0)


def test_regression_worked(regression_split):
    """Splits the targets 10, 12, 20 and 26"""
    regression_split.matches_reference([1, 2, 3, 4], [10, 12, 20, 26])


@pytest.mark.parametrize(
    "values, targets",
    [
        ([6, 1, 4, 9, 2, 7, 3], [9, 2, 8, 12, 4, 7, 9]),
        ([0.5, 3.0, 0.5, 2.0, 3.0], [1.5, 6.0, -2.0, 4.5, 3.0]),
    ],
)
def test_regression_unsorted(regression_split, values, targets):
    """Takes unsorted and repeated values, and sides of unequal size"""
    regression_split.matches_reference(values, targets)


@pytest.mark.parametrize("max_depth", [0, 1, 2])
def test_regression_tree_worked(grow_regression_tree, max_depth):
    """Grows the tree of the targets 10, 12, 20 and 26"""
    grow_regression_tree.matches_reference(np.array([[1], [2], [3], [4]]), [10, 12, 20, 26], max_depth)


@pytest.mark.parametrize("max_depth", [1, 2])
def test_regression_tree_columns(grow_regression_tree, max_depth):
    """Chooses a column in each node"""
    X = np.array([[1, 0], [2, 1], [3, 0], [4, 1], [5, 0], [6, 1], [7, 1]])
    grow_regression_tree.matches_reference(X, [2, 30, 2, 31, 8, 40, 47], max_depth)


@pytest.mark.weight(0.5)
def test_regression_tree_equal_rows(grow_regression_tree):
    """Makes a leaf of rows that no threshold can divide"""
    grow_regression_tree.matches_reference(np.array([[1], [1], [4]]), [2, 6, 20], 5)


# Class 1 starts at 12. The training rows at 4 and 19 are mislabelled.
X_TRAIN = np.arange(24.0).reshape(-1, 1)
Y_TRAIN = np.array([int((x >= 12) != (x in (4, 19))) for x in range(24)])
NEW_ROWS = np.array([[1.25], [4.25], [8.25], [11.25], [12.25], [15.25], [19.25], [22.25]])


def test_pruning_removes_noise(pruned_tree):
    """Prunes away branches that only fit mislabelled rows"""
    X_val = np.array([[2.0], [4.0], [10.0], [11.0], [11.0], [11.0], [14.0], [19.0], [21.0]])
    y_val = np.array([0, 0, 0, 1, 1, 1, 1, 1, 1])
    model = pruned_tree(X_TRAIN, Y_TRAIN, X_val, y_val, [0.0, 0.1, 0.6])
    model.predict.matches_reference(NEW_ROWS)


def test_pruning_ties(pruned_tree):
    """Takes the simplest of the trees that do equally well"""
    X_val, y_val = np.array([[1.0], [9.0], [14.0], [22.0]]), np.array([0, 0, 1, 1])
    model = pruned_tree(X_TRAIN, Y_TRAIN, X_val, y_val, [0.0, 0.1, 0.001, 0.6])
    model.predict.matches_reference(NEW_ROWS)
