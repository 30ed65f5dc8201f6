import numpy as np
import pandas as pd
import pytest

from grader import load_dataset

sizes = pytest.mark.parametrize("n", range(20, 60, 5))


@sizes
def test_gini(gini, rng, n):
    gini.matches_reference(rng.integers(4, size=n).tolist())


@sizes
def test_entropy(entropy, rng, n):
    entropy.matches_reference(rng.integers(4, size=n).tolist())


@sizes
def test_best_split(best_split, rng, n):
    best_split.matches_reference(rng.integers(99, size=n).tolist(), rng.integers(3, size=n).tolist())


@sizes
def test_rule_metrics(rule_metrics, rng, n):
    rule_metrics.matches_reference(rng.choice(list("abcde"), (n, 3)).tolist(), ["a"], ["b"])


@sizes
def test_confusion_counts(confusion_counts, rng, n):
    confusion_counts.matches_reference(*rng.integers(2, size=(2, n)))


@sizes
def test_f1(f1, rng, n):
    f1.matches_reference(*rng.integers(2, size=(2, n)))


@pytest.mark.parametrize("n", [30, 45, 60])
def test_mice_round(mice_round, rng, n):
    gaps = np.arange(3 * n).reshape(n, 3) % 7 == 0
    mice_round.matches_reference(pd.DataFrame(rng.normal(size=(n, 3)), columns=list("abc")).mask(gaps))


def test_diagnose(diagnose, rng):
    table = rng.permutation(load_dataset("breast_cancer").to_numpy())
    diagnose.matches_reference(table[:455, :-1], table[:455, -1], table[455:, :-1])
