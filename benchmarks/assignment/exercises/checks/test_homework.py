import numpy as np
import pandas as pd

from grader import load_dataset

LABELS = [0, 0, 1, 1, 2, 2, 2]
PAIR = np.array([1, 1, 1, 0, 0, 1]), np.array([1, 0, 0, 1, 0, 1])
CANCER = load_dataset("breast_cancer").to_numpy()


def test_gini(gini):
    gini.matches_reference(LABELS)


def test_entropy(entropy):
    entropy.matches_reference(LABELS)


def test_best_split(best_split):
    best_split.matches_reference([7, 12, 18, 35, 38, 50, 83], LABELS)


def test_rule_metrics(rule_metrics):
    rule_metrics.matches_reference([["a", "b"], ["a"], ["b", "c"], ["a", "b"]], ["a"], ["b"])


def test_confusion_counts(confusion_counts):
    confusion_counts.matches_reference(*PAIR)


def test_f1(f1):
    f1.matches_reference(*PAIR)


def test_mice_round(mice_round):
    mice_round.matches_reference(pd.DataFrame({"a": [1, None, 3, 4, 7], "b": [2, 5, None, 9, 11]}))


def test_diagnose(diagnose):
    diagnose.matches_reference(CANCER[:455, :-1], CANCER[:455, -1], CANCER[455:, :-1])
