"""The decision-tree references against the worked examples, SciPy and scikit-learn."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import mutual_info_score
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from grader import load_dataset
from solutions import decision_trees as trees
from solutions.checks import test_decision_trees as hidden

FILM = load_dataset("example_film")
LOVES = FILM.pop("loves_film")


def figure(expected):
    return pytest.approx(expected, abs=5e-5)


def groups_by(condition):
    return [LOVES[condition].tolist(), LOVES[~condition].tolist()]


def test_worked_nodes():
    parent, left, right = [0] * 7 + [1] * 5, [0] * 5 + [1], [0] * 2 + [1] * 4
    assert [trees.gini(node) for node in (parent, left, right)] == figure([0.4861, 0.2778, 0.4444])
    assert trees.weighted_gini([left, right]) == figure(0.3611)
    assert trees.gini_gain(parent, [left, right]) == figure(0.125)
    assert (trees.classification_error(right), trees.entropy(right)) == figure((1 / 3, 0.9183))


@pytest.mark.parametrize("labels", [[], [1] * 6])
def test_empty_and_pure_nodes_have_no_impurity(labels):
    assert trees.gini(labels) == trees.entropy(labels) == trees.classification_error(labels) == 0


def test_worked_film_tree():
    by_soda = groups_by(FILM["soda"] == "yes")
    thresholds = trees.candidate_thresholds(FILM["age"].tolist())
    assert thresholds == [9.5, 15, 26.5, 36.5, 44, 66.5]
    assert [trees.weighted_gini(groups_by(FILM["age"] < t)) for t in thresholds] == figure(
        [0.4286, 0.3429, 0.4762, 0.4762, 0.3429, 0.4286]
    )
    assert trees.weighted_gini(groups_by(FILM["popcorn"] == "yes")) == figure(0.4048)
    assert trees.best_split(FILM, LOVES.tolist()) == ("soda", None, figure(0.2143))
    assert trees.information_gain(LOVES.tolist(), by_soda) == figure(0.5216)
    assert trees.gain_ratio(LOVES.tolist(), by_soda) == figure(0.5295)
    assert [t for t, _ in trees.tied_thresholds(FILM["age"].tolist(), LOVES.tolist()).value] == [15, 44]


@pytest.mark.parametrize("seed", range(5))
def test_entropies_agree_with_scipy_and_scikit_learn(seed):
    labels, sides = np.random.default_rng(seed).integers(4, size=(2, 40))
    parent, groups = labels.tolist(), [labels[sides == side].tolist() for side in range(5)]
    gain = mutual_info_score(labels, sides) / np.log(2)
    assert trees.entropy(parent) == pytest.approx(stats.entropy(np.bincount(labels), base=2))
    assert trees.information_gain(parent, groups) == pytest.approx(gain)
    assert trees.gain_ratio(parent, groups) == pytest.approx(gain / stats.entropy(np.bincount(sides), base=2))


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    "right_answers, model",
    [(trees.tied_thresholds, DecisionTreeClassifier), (trees.tied_regression_splits, DecisionTreeRegressor)],
)
def test_best_splits_agree_with_scikit_learn(right_answers, model, seed):
    values, targets = np.random.default_rng(seed).integers(6, size=(2, 30))
    stump = model(max_depth=1).fit(values[:, None], targets).tree_
    answer = stump.threshold[0], np.average(stump.impurity[1:], weights=stump.n_node_samples[1:])
    assert pytest.approx(answer) in right_answers(values.tolist(), targets.tolist()).value


def as_dicts(model, node=0):
    tree = model.tree_
    if tree.children_left[node] < 0:
        return {"label": model.classes_[tree.value[node].argmax()]}
    return {
        "feature": tree.feature[node],
        "threshold": tree.threshold[node],
        "left": as_dicts(model, tree.children_left[node]),
        "right": as_dicts(model, tree.children_right[node]),
    }


def admits(expected, tree):
    if hasattr(expected, "rule"):
        return any(admits(option, tree) for option in expected.value)
    if isinstance(expected, dict):
        return expected.keys() == tree.keys() and all(admits(expected[key], tree[key]) for key in tree)
    return expected == tree


@pytest.mark.parametrize("rules", [(2, 2, 1, 0.0), (30, 2, 1, 0.0), (4, 9, 3, 0.00013), (6, 2, 1, 0.0413)])
def test_scikit_learn_grows_an_accepted_tree_however_it_breaks_ties(rules):
    names = ["max_depth", "min_samples_split", "min_samples_leaf", "min_impurity_decrease"]
    for seed in range(15):
        X, labels = hidden.sample(np.random.default_rng(seed), ["a", "b", "c"])
        model = DecisionTreeClassifier(random_state=seed, **dict(zip(names, rules, strict=True))).fit(
            X, labels
        )
        accepted = trees.tied_trees(X, labels, *rules)
        assert admits(accepted, as_dicts(model))
        assert admits(accepted, trees.grow_tree(X, labels, *rules))
        assert trees.predict_tree(as_dicts(model), X) == model.predict(X).tolist()


@pytest.mark.parametrize("max_depth", [1, 2, 4])
def test_a_regression_tree_predicts_as_scikit_learn_does(max_depth):
    rng = np.random.default_rng(max_depth)
    X, y = rng.normal(size=(40, 3)), rng.normal(size=40)
    expected = DecisionTreeRegressor(max_depth=max_depth).fit(X, y).predict(X)
    assert trees.predict_tree(trees.grow_regression_tree(X, y.tolist(), max_depth), X) == pytest.approx(
        expected
    )


@pytest.mark.parametrize(
    "rows, labels, leaf",
    [([[0, 0], [0, 1], [1, 0], [1, 1]], "abba", "a"), ([[0], [1], [2], [3], [4], [5]], "aaabaa", "a")],
    ids=["no gain", "both sides predict the same"],
)
def test_a_split_that_changes_nothing_may_be_made_or_not(rows, labels, leaf):
    arguments = np.array(rows), list(labels), 1, 2, 1, 0.0
    assert "feature" in trees.grow_tree(*arguments)
    for tree in (trees.grow_tree(*arguments), {"label": leaf}):
        assert admits(trees.tied_trees(*arguments), tree)


def pruning_predictions(monkeypatch, random_state):
    """Run the hidden pruning checks on trees with this `random_state`, and return what they predict."""
    predictions = []

    def fit(X, y, alpha):
        return DecisionTreeClassifier(ccp_alpha=alpha, random_state=random_state).fit(X, y)

    def train(*arguments):
        model = trees.pruned_tree(*arguments)
        recorder = SimpleNamespace(matches_reference=lambda X: predictions.append(model.predict(X).tolist()))
        return SimpleNamespace(predict=recorder, is_a=lambda name: True)

    monkeypatch.setattr(trees, "_fit", fit)
    for check in (hidden.test_pruning_follows_validation, hidden.test_pruning_takes_simplest):
        for case in check.pytestmark[0].args[1]:
            check(train, np.random.default_rng(0), *(case if isinstance(case, tuple) else [case]))
    return predictions


def test_pruning_verdicts_hang_on_no_seed_and_fail_a_majority_guess(monkeypatch):
    expected = pruning_predictions(monkeypatch, 0)
    assert all(pruning_predictions(monkeypatch, seed) == expected for seed in range(1, 12))
    # Only the case that calls for a single leaf can be met by one constant guess.
    assert [len(set(labels)) for labels in expected] == [3, 3, 1, 2, 2]
