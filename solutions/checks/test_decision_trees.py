"""Hidden checks for decision_trees."""

import numpy as np
import pandas as pd
import pytest

WORDS = ["oak", "Oak", "oak tree", "elm", "ash", "fir", "yew"]
NUMBERS = [-1, 40, 2, 1000, 0, 7, -12]


def shuffled(rng, items):
    return [items[index] for index in rng.permutation(len(items))]


def node(rng, classes):
    """Return shuffled labels in which no two classes are equally common."""
    counts = rng.permutation(np.arange(2, 14))
    return shuffled(rng, [label for label, count in zip(classes, counts, strict=False) for _ in range(count)])


def split(rng, classes, sizes):
    """Return a parent and groups of these sizes. Each group leans towards one class, so there is a gain."""
    groups = []
    for number, size in enumerate(sizes):
        leaning = [classes[number % len(classes)]] * (size - size // 3)
        groups.append(shuffled(rng, leaning + [*shuffled(rng, classes) * size][: size // 3]))
    return shuffled(rng, [label for group in groups for label in group]), groups


TWO_CLASSES = [[0, 1], [1, 2], ["no", "yes"]]
MANY_CLASSES = [[0, 1, 2], NUMBERS[:4], WORDS]
EDGE_NODES = [["elm"], [3] * 9, [5, 6, 7, 8, 9], [0] * 199 + [1]]


@pytest.mark.parametrize("classes", TWO_CLASSES)
def test_gini_two_classes(gini, rng, classes):
    """Two classes, whatever they are called"""
    gini.matches_reference(node(rng, classes))


@pytest.mark.parametrize("classes", MANY_CLASSES)
def test_gini_many_classes(gini, rng, classes):
    """Three or more classes"""
    gini.matches_reference(node(rng, classes))


@pytest.mark.parametrize("labels", EDGE_NODES)
def test_gini_extremes(gini, labels):
    """Pure, nearly pure and fully mixed nodes"""
    gini.matches_reference(labels)


@pytest.mark.parametrize("classes", TWO_CLASSES)
def test_entropy_two_classes(entropy, rng, classes):
    """Two classes, whatever they are called"""
    entropy.matches_reference(node(rng, classes))


@pytest.mark.parametrize("classes", MANY_CLASSES)
def test_entropy_many_classes(entropy, rng, classes):
    """Three or more classes"""
    entropy.matches_reference(node(rng, classes))


@pytest.mark.parametrize("labels", EDGE_NODES)
def test_entropy_extremes(entropy, labels):
    """Pure, nearly pure and fully mixed nodes"""
    entropy.matches_reference(labels)


@pytest.mark.parametrize("classes", TWO_CLASSES)
def test_error_two_classes(classification_error, rng, classes):
    """Two classes, whatever they are called"""
    classification_error.matches_reference(node(rng, classes))


@pytest.mark.parametrize("classes", MANY_CLASSES)
def test_error_many_classes(classification_error, rng, classes):
    """Three or more classes"""
    classification_error.matches_reference(node(rng, classes))


@pytest.mark.parametrize("labels", EDGE_NODES)
def test_error_extremes(classification_error, labels):
    """Pure, nearly pure and fully mixed nodes"""
    classification_error.matches_reference(labels)


@pytest.mark.weight(0.25)
def test_gini_empty(gini, rng):
    """An empty node, after a full one"""
    gini.matches_reference(node(rng, WORDS[:2]))
    gini.matches_reference([])


@pytest.mark.weight(0.25)
def test_entropy_empty(entropy, rng):
    """An empty node, after a full one"""
    entropy.matches_reference(node(rng, WORDS[:2]))
    entropy.matches_reference([])


@pytest.mark.weight(0.25)
def test_error_empty(classification_error, rng):
    """An empty node, after a full one"""
    classification_error.matches_reference(node(rng, WORDS[:2]))
    classification_error.matches_reference([])


TWO_GROUPS = [([0, 1], [6, 17]), (["no", "yes"], [13, 1]), (NUMBERS[:3], [9, 9])]
MANY_GROUPS = [([1, 2], [7, 3, 12]), (WORDS[:4], [9, 4, 1, 14, 9]), (NUMBERS[:3], [1, 1, 1, 1])]
UNUSUAL_GROUPS = [
    (WORDS[:3], [0, 11, 6]),
    ([0, 1, 2], [8, 0, 0, 15, 0]),
    (NUMBERS[:3], [10]),
    (WORDS[:3], [0, 12]),
    (["elm"], [3, 5]),
]


@pytest.mark.parametrize("classes, sizes", TWO_GROUPS)
def test_weighted_gini_two_groups(weighted_gini, rng, classes, sizes):
    """Two groups of any size"""
    weighted_gini.matches_reference(split(rng, classes, sizes)[1])


@pytest.mark.parametrize("classes, sizes", MANY_GROUPS)
def test_weighted_gini_many_groups(weighted_gini, rng, classes, sizes):
    """Three or more groups"""
    weighted_gini.matches_reference(split(rng, classes, sizes)[1])


@pytest.mark.weight(0.2)
@pytest.mark.parametrize("classes, sizes", UNUSUAL_GROUPS)
def test_weighted_gini_unusual_groups(weighted_gini, rng, classes, sizes):
    """Empty groups, a single group and a single class"""
    weighted_gini.matches_reference(split(rng, classes, sizes)[1])


@pytest.mark.parametrize("classes, sizes", TWO_GROUPS + MANY_GROUPS[:2])
def test_gini_gain_groups(gini_gain, rng, classes, sizes):
    """Two or more groups of any size"""
    gini_gain.matches_reference(*split(rng, classes, sizes))


@pytest.mark.weight(0.1)
@pytest.mark.parametrize("classes, sizes", UNUSUAL_GROUPS)
def test_gini_gain_unusual_groups(gini_gain, rng, classes, sizes):
    """Empty groups, a single group and a single class"""
    gini_gain.matches_reference(*split(rng, classes, sizes))


@pytest.mark.parametrize("classes, sizes", TWO_GROUPS)
def test_information_gain_two_groups(information_gain, rng, classes, sizes):
    """Two groups of any size"""
    information_gain.matches_reference(*split(rng, classes, sizes))


@pytest.mark.parametrize("classes, sizes", MANY_GROUPS)
def test_information_gain_many_groups(information_gain, rng, classes, sizes):
    """Three or more groups"""
    information_gain.matches_reference(*split(rng, classes, sizes))


@pytest.mark.weight(0.2)
@pytest.mark.parametrize("classes, sizes", UNUSUAL_GROUPS)
def test_information_gain_unusual_groups(information_gain, rng, classes, sizes):
    """Empty groups, a single group and a single class"""
    information_gain.matches_reference(*split(rng, classes, sizes))


@pytest.mark.parametrize("classes, sizes", TWO_GROUPS)
def test_gain_ratio_two_groups(gain_ratio, rng, classes, sizes):
    """Two groups of any size"""
    gain_ratio.matches_reference(*split(rng, classes, sizes))


@pytest.mark.parametrize("classes, sizes", MANY_GROUPS)
def test_gain_ratio_many_groups(gain_ratio, rng, classes, sizes):
    """Three or more groups"""
    gain_ratio.matches_reference(*split(rng, classes, sizes))


@pytest.mark.weight(0.2)
@pytest.mark.parametrize("classes, sizes", UNUSUAL_GROUPS)
def test_gain_ratio_unusual_groups(gain_ratio, rng, classes, sizes):
    """Empty groups, a single group and a single class"""
    gain_ratio.matches_reference(*split(rng, classes, sizes))


def distinct(rng, count, step):
    """Return unsorted multiples of `step`, negative and positive, no two of them equal."""
    return (rng.choice(np.arange(-60, 61), size=count, replace=False) * step).tolist()


@pytest.mark.parametrize("count, step", [(9, 1), (14, 0.25), (8, 1 / 512)])
def test_candidates_distinct(candidate_thresholds, rng, count, step):
    """Unsorted whole, fractional and negative values"""
    candidate_thresholds.matches_reference(distinct(rng, count, step))


@pytest.mark.parametrize("count, step", [(6, 1), (5, 0.5), (2, 1), (1, 0.5)])
def test_candidates_repeated(candidate_thresholds, rng, count, step):
    """Repeated values"""
    candidate_thresholds.matches_reference(shuffled(rng, distinct(rng, count, step) * 3))


@pytest.mark.parametrize("values", [[8], [11, 10], [3, 0, -3, 100, 20], [1, -1, 2]])
def test_candidates_short(candidate_thresholds, values):
    """Very short columns, and values around zero"""
    candidate_thresholds.matches_reference(values)


def noisy_labels(rng, values, classes):
    """Return labels that mostly follow the order of `values`, in bands of unequal width."""
    ranks = np.argsort(np.argsort(values, kind="stable")) / len(values)
    bands = (ranks**1.5 * len(classes)).astype(int)
    bands[rng.choice(len(values), size=len(values) // 5, replace=False)] += 1
    return [classes[band % len(classes)] for band in bands]


@pytest.mark.parametrize("classes, step", [([0, 1], 1), (["no", "yes"], 0.25), (WORDS[:5], 1 / 64)])
def test_best_threshold_distinct(best_threshold, rng, classes, step):
    """Unsorted values, with two or more classes"""
    values = distinct(rng, 19, step)
    best_threshold.matches_reference(values, noisy_labels(rng, values, classes))


# Entropy, classification error and unweighted Gini each prefer another cut of this row of labels.
CONTESTED = "baacbbacbb"


def test_best_threshold_by_gini(best_threshold, rng):
    """The weighted Gini decides, where other measures would choose otherwise"""
    rows = shuffled(rng, list(zip(sorted(distinct(rng, len(CONTESTED), 1)), CONTESTED, strict=True)))
    best_threshold.matches_reference(*map(list, zip(*rows, strict=True)))


@pytest.mark.parametrize("classes, step", [([1, 2], 0.5), (NUMBERS[:3], 1), (WORDS[:3], 1)])
def test_best_threshold_repeated(best_threshold, rng, classes, step):
    """Rows that share a value stay on one side"""
    values = shuffled(rng, distinct(rng, 5, step) * 4)
    best_threshold.matches_reference(values, noisy_labels(rng, values, classes))


@pytest.mark.parametrize(
    "values, labels",
    [
        ([4, 9, 1, 6, 7], [1, 1, 0, 1, 1]),
        ([4, 9, 1, 6, 7], [1, 0, 1, 1, 1]),
        ([1, -3, 5, -1, 8, 9], ["b", "a", "b", "a", "b", "a"]),
        ([2, 5, 2, 5], [0, 0, 1, 1]),
        ([3, 1, 2], ["a", "a", "a"]),
        ([7, 2], [5, 6]),
        ([1, 1, 1, 2, 2, 2, 2], [0, 0, 1, 1, 1, 1, 1]),
    ],
)
def test_best_threshold_edges(best_threshold, values, labels):
    """The best candidate may be the first, the last or zero, and may gain nothing"""
    best_threshold.matches_reference(values, labels)


@pytest.mark.parametrize("direction", [1, -1])
def test_best_threshold_close_call(best_threshold, rng, direction):
    """Two thresholds whose Gini differs only in the fifth decimal do not tie"""
    values = direction * np.arange(30) + rng.integers(-20, 20)
    best_threshold.matches_reference(values.tolist(), list(map(int, "001001100001000000011110010000")))


def survey(rng):
    """Return a table of both kinds of column, whose row labels are not 0, 1, 2, ..."""
    rows = 16
    return pd.DataFrame(
        {
            "member": shuffled(rng, ["yes"] * 6 + ["no"] * 10),
            "visits": shuffled(rng, [0, 1, 3, 8] * 4),
            "balance": distinct(rng, rows, 0.25),
            "student": shuffled(rng, ["yes"] * 11 + ["no"] * 5),
            "children": shuffled(rng, [0] * 9 + [1] * 7),
        },
        index=rng.permutation(rows) + 3,
    )


def labels_from(rng, column, classes):
    """Return labels that follow `column`, but for one row of a class of its own."""
    low = column == "no" if column.isin(["yes", "no"]).all() else column <= column.quantile(0.4)
    labels = [classes[is_low] for is_low in low.tolist()]
    labels[rng.integers(len(labels))] = classes[2]
    return labels


@pytest.mark.parametrize("column, classes", [("member", WORDS), ("student", NUMBERS)])
def test_best_split_yes_no(best_split, rng, column, classes):
    """A yes/no column wins"""
    table = survey(rng)
    best_split.matches_reference(table, labels_from(rng, table[column], classes))


@pytest.mark.parametrize(
    "column, classes", [("visits", WORDS), ("balance", NUMBERS), ("children", [0, 1, 2])]
)
def test_best_split_numeric(best_split, rng, column, classes):
    """A numeric column wins"""
    table = survey(rng)
    best_split.matches_reference(table, labels_from(rng, table[column], classes))


@pytest.mark.parametrize(
    "columns, labels",
    [
        ({"a": ["no", "yes", "no", "yes"], "b": [2, 5, 2, 5]}, [0, 0, 1, 1]),
        ({"a": [1, -1, 4, -2, 6]}, ["x", "y", "x", "y", "z"]),
        ({"a": [1, 2, 3, 4, 5], "b": ["no", "yes", "no", "yes", "yes"]}, [1, 0, 1, 0, 0]),
    ],
)
def test_best_split_edges(best_split, columns, labels):
    """A single column, and splits that gain nothing or everything"""
    best_split.matches_reference(pd.DataFrame(columns), labels)


def box_tree(rng, depth, classes, low=(-8, -8, -8), high=(8, 8, 8)):
    """Return a tree over three columns, with whole thresholds, in which every leaf can be reached."""
    if depth == 0:
        return {"label": classes[rng.integers(len(classes))]}
    feature = depth % 3
    threshold = (low[feature] + high[feature]) // 2
    below, above = list(high), list(low)
    below[feature] = above[feature] = threshold
    return {
        "feature": feature,
        "threshold": float(threshold),
        "left": box_tree(rng, depth - 1, classes, low, below),
        "right": box_tree(rng, max(depth - 2, 0), classes, above, high),
    }


@pytest.mark.parametrize("depth, classes", [(4, WORDS), (7, NUMBERS)])
def test_predict_deep(predict_tree, rng, depth, classes):
    """Follows deep, uneven trees"""
    predict_tree.matches_reference(box_tree(rng, depth, classes), rng.integers(-8, 8, (30, 3)) + 0.25)


@pytest.mark.parametrize("depth, classes", [(3, NUMBERS), (5, WORDS)])
def test_predict_on_thresholds(predict_tree, rng, depth, classes):
    """Whole numbers, some of them equal to a threshold"""
    predict_tree.matches_reference(box_tree(rng, depth, classes), rng.integers(-2, 2, (24, 3)) * 4)


STUMP = {"feature": 0, "threshold": 0.0, "left": {"label": 1}, "right": {"label": 0}}


@pytest.mark.parametrize(
    "tree, rows", [({"label": "elm"}, [[1, 2], [3, 4]]), (STUMP, [[-0.5], [0.0], [2.0]]), (STUMP, [[3, -1]])]
)
def test_predict_small(predict_tree, tree, rows):
    """A single leaf, a single column and a single row"""
    predict_tree.matches_reference(tree, np.array(rows))


def test_predict_long_branch(predict_tree, rng):
    """Follows a branch to its leaf, however long it is"""
    tree = {"label": 0}
    for step in range(1, 25):
        tree = {"feature": 0, "threshold": step - 0.5, "left": tree, "right": {"label": step}}
    predict_tree.matches_reference(tree, rng.permutation(25).reshape(-1, 1).astype(float))


def sample(rng, classes, rows=18, columns=2):
    """Return rows without repeated values, whose noisy labels depend on the first and the last column."""
    X = np.array([distinct(rng, rows, 0.25) for _ in range(columns)]).T
    return X, noisy_labels(rng, X[:, 0] + 0.6 * X[:, -1], classes)


# Rules are (max_depth, min_samples_split, min_samples_leaf, min_impurity_decrease). Where a best split may
# gain nothing, the last is above 0; it is never a value that a drawn node can gain exactly.
@pytest.mark.parametrize(
    "classes, columns, max_depth", [(WORDS[:3], 3, 1), (NUMBERS[:3], 2, 2), ([0, 1], 1, 30)]
)
def test_grow_depth(grow_tree, rng, classes, columns, max_depth):
    """Grows until the nodes are pure or the depth is reached"""
    grow_tree.matches_reference(*sample(rng, classes, columns=columns), max_depth, 2, 1, 0.0)


@pytest.mark.parametrize("rules", [(4, 9, 1, 0.0), (4, 2, 4, 0.00013), (3, 10, 3, 0.00013)], ids=str)
def test_grow_sizes(grow_tree, rng, rules):
    """Follows min_samples_split and min_samples_leaf"""
    grow_tree.matches_reference(*sample(rng, WORDS[:3]), *rules)


def line(labels):
    return np.arange(len(labels)).reshape(-1, 1) * 3 - 7, list(labels)


@pytest.mark.parametrize(
    "labels, rules",
    [
        ("aaaaaaaabbbcbbbbcc", (5, 2, 1, 0.0613)),
        ("xxxxyxxxxxyyyyyyyzzzy", (6, 2, 1, 0.0513)),
        ("aaabaaaabba", (5, 2, 1, 0.2013)),
        ("accccbaaaabcc", (5, 2, 1, 0.0913)),
        ("aaaabbcc", (5, 2, 1, 0.24)),
        ("aaaabbcc", (5, 2, 1, 0.3125)),
    ],
)
def test_grow_decrease(grow_tree, labels, rules):
    """Follows min_impurity_decrease, scaled by the node's share of the rows"""
    grow_tree.matches_reference(*line(labels), *rules)


@pytest.mark.parametrize(
    "X, labels, rules",
    [
        (*line("abbbbac"), (0, 2, 1, 0.0)),
        (*line("aaaaabbcc"), (4, 4, 2, 0.0)),
        (*line("aaaaabbcc"), (4, 5, 1, 0.0)),
        (*line("baaaaaa"), (4, 2, 2, 0.001)),
        (*line("aabb"), (4, 5, 1, 0.0)),
        (*line("aaabbccddee"), (1, 2, 1, 0.0)),
        (*line(CONTESTED), (1, 2, 1, 0.0)),
        (np.array([[5, 2], [5, 2], [5, 2], [5, 9], [5, 9]]), [3, 0, 0, 3, 3], (6, 2, 1, 0.0)),
        (np.array([[1.5, 2.0]]), [4], (3, 2, 1, 0.0)),
    ],
)
def test_grow_edges(grow_tree, X, labels, rules):
    """Nodes of exactly the smallest size, and equal rows"""
    grow_tree.matches_reference(X, labels, *rules)


def nodes(tree, X, labels, depth=0):
    """Yield every node of a tree, with the labels that reach it and its depth."""
    yield tree, labels.tolist(), depth
    if "label" not in tree:
        left = X[:, int(tree["feature"])] < tree["threshold"]
        yield from nodes(tree["left"], X[left], labels[left], depth + 1)
        yield from nodes(tree["right"], X[~left], labels[~left], depth + 1)


@pytest.mark.parametrize("rules", [(3, 2, 1, 0.0), (20, 12, 1, 0.0), (20, 2, 3, 0.00013)], ids=str)
def test_grow_stops(grow_tree, rules):
    """Splits no node that should be a leaf, and labels each leaf by its majority"""
    # A broken rule is named from the tree itself, because ties make wrong trees differ from each other.
    X, labels = line("baaaaaaabcbbbbabccccacb")
    max_depth, min_samples_split, min_samples_leaf, _ = rules
    found = list(nodes(grow_tree(X, labels, *rules), X, np.array(labels)))
    excess = max(depth for *_, depth in found) - max_depth
    if excess > 0 and all(reached for _, reached, _ in found):
        stops_in_time = any(
            "label" in tree and depth == max_depth and len(set(reached)) > 1 for tree, reached, depth in found
        )
        grow_tree.fails_as("depth_not_passed_down" if excess > 1 or stops_in_time else "depth_off_by_one")
    for tree, reached, _ in found:
        if 0 < len(reached) < min_samples_leaf:
            grow_tree.fails_as("small_leaf")
        if "label" not in tree and len(set(reached)) == 1:
            grow_tree.fails_as("pure_node_split")
        if "label" not in tree and 0 < len(reached) < min_samples_split:
            grow_tree.fails_as("small_node_split")
        if (
            "label" in tree
            and reached
            and 0 < reached.count(tree["label"]) < max(map(reached.count, reached))
        ):
            grow_tree.fails_as("leaf_not_commonest")
    grow_tree.matches_reference(X, labels, *rules)


def stepped_targets(rng, values):
    """Return whole numbers that jump a third of the way along `values`."""
    return (rng.integers(-6, 7, len(values)) + 9 * (np.array(values) > np.quantile(values, 0.3))).tolist()


@pytest.mark.parametrize("count, step, scale", [(12, 1, 1), (17, 0.25, 0.5), (9, 1, 250)])
def test_regression_distinct(regression_split, rng, count, step, scale):
    """Unsorted values, with small and large targets"""
    values = distinct(rng, count, step)
    regression_split.matches_reference(values, [target * scale for target in stepped_targets(rng, values)])


@pytest.mark.parametrize("count", [2, 5])
def test_regression_repeated(regression_split, rng, count):
    """Rows that share a value stay on one side"""
    values = shuffled(rng, distinct(rng, count, 0.5) * 4)
    regression_split.matches_reference(values, stepped_targets(rng, values))


@pytest.mark.parametrize(
    "values, targets",
    [
        ([4, 9, 1, 6], [2, 3, 30, 5]),
        ([4, 9, 1, 6], [2, -30, 3, 5]),
        ([7, 2], [1.5, 4.0]),
        ([1, -1, 1, -1], [3, 3, 8, 8]),
        ([3, 1, 2], [5, 5, 5]),
        ([6, 2, 4, 1, 7, 3, 5], [4, 3, 8, 1, 5, 7, 2]),  # unweighted or absolute errors prefer other cuts
    ],
)
def test_regression_edges(regression_split, values, targets):
    """A side may hold one row, and the best split may gain nothing"""
    regression_split.matches_reference(values, targets)


@pytest.mark.parametrize("columns, max_depth", [(1, 3), (2, 2), (3, 1)])
def test_regression_tree_depths(grow_regression_tree, rng, columns, max_depth):
    """One to three columns, and one to three levels"""
    X = np.array([distinct(rng, 16, 0.25) for _ in range(columns)]).T
    grow_regression_tree.matches_reference(X, stepped_targets(rng, X[:, -1]), max_depth)


@pytest.mark.parametrize("targets", [[4, 4, 4, 9, 9, 20], [1.5, -2, 8, 3, 30, 11]])
def test_regression_tree_stops(grow_regression_tree, rng, targets):
    """Stops when the targets of a node are equal"""
    X = np.sort(distinct(rng, len(targets), 1)).reshape(-1, 1)
    grow_regression_tree.matches_reference(X, targets, 9)


def test_regression_tree_repeated(grow_regression_tree, rng):
    """Columns whose values repeat"""
    X = rng.permutation([[a, b] for a in (0, 1) for b in range(5)])
    grow_regression_tree.matches_reference(X, (50 * X[:, 0] + X[:, 1] ** 3).tolist(), 2)


# Each letter is the class of one cell of a 3 by 3 grid. All rows lie on the cells, and the numbers of
# training rows are such that no two splits tie, so the trees do not depend on `random_state`.
CELLS = np.array([[row, column] for row in range(3) for column in range(3)])
TRAINING = "aab" + "aaa" + "bcc"
TRAINING_ROWS = [13, 11, 2, 12, 15, 9, 8, 10, 14]


def check_pruning(pruned_tree, rng, validation, validation_rows, alphas):
    classes = dict(zip("abc", rng.permutation(9).tolist(), strict=False))
    cells = CELLS * rng.integers(2, 9, size=2) + rng.integers(-9, 9, size=2)

    def rows(letters, counts):
        chosen = rng.permutation(np.repeat(np.arange(9), counts))
        return cells[chosen].astype(float), np.array([classes[letters[cell]] for cell in chosen])

    model = pruned_tree(*rows(TRAINING, TRAINING_ROWS), *rows(validation, validation_rows), alphas)
    model.predict.matches_reference(cells + 0.25)
    assert model.is_a("sklearn.tree.DecisionTreeClassifier"), "Return the DecisionTreeClassifier itself."


@pytest.mark.parametrize(
    "validation, rows, alphas",
    [
        ("aaa" + "aac" + "bcc", [2, 2, 3, 2, 2, 30, 2, 2, 2], [0.0, 0.06, 0.2, 0.9]),
        ("aab" + "aaa" + "bcc", [2, 2, 1, 2, 2, 2, 2, 2, 2], [0.2, 0.0, 0.9, 0.06]),
        ("aab" + "aaa" + "aaa", [2, 2, 1, 2, 2, 2, 3, 3, 3], [0.0, 0.06, 0.9, 0.2]),
    ],
)
def test_pruning_follows_validation(pruned_tree, rng, validation, rows, alphas):
    """Prunes as much or as little as the validation rows call for"""
    check_pruning(pruned_tree, rng, validation, rows, alphas)


@pytest.mark.parametrize("alphas", [[0.0, 0.2, 0.06, 0.9], [0.9, 0.06, 0.2, 0.001]])
def test_pruning_takes_simplest(pruned_tree, rng, alphas):
    """Takes the largest of tied alphas, in whatever order they come"""
    check_pruning(pruned_tree, rng, "aaa" + "baa" + "bcc", [2, 2, 0, 25, 2, 2, 0, 3, 3], alphas)


def test_pruning_by_given_alphas(pruned_tree, rng):
    """Tries the given alphas alone, and puts no other limit on the tree"""
    # Ten stripes need more than three levels. The last is noise, but no given alpha prunes just that.
    stripes = np.arange(10)
    places = np.sort(distinct(rng, 10, 1)).astype(float).reshape(-1, 1)
    rows = np.repeat(stripes, [5] * 9 + [1])
    model = pruned_tree(places[rows], rows % 2, places, np.minimum(stripes, 8) % 2, [0.9, 0.0])
    model.predict.matches_reference(places)
