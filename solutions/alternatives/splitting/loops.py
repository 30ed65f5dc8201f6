"""A model-written further solution, in plain Python loops."""

import math
import random


def train_val_test_split(n, val, test, seed):
    rows = list(range(n))
    random.Random(seed).shuffle(rows)
    val_rows = [rows.pop() for _ in range(int(n * val))]
    test_rows = [rows.pop() for _ in range(math.ceil(n * test))]
    return rows, val_rows, test_rows


def stratified_split(labels, test, seed):
    generator = random.Random(seed)
    classes = {}
    for row, label in enumerate(labels):
        classes.setdefault(label, []).append(row)
    chosen = []
    for rows in classes.values():
        chosen += generator.sample(rows, int(len(rows) * test))
    return [row for row in range(len(labels)) if row not in chosen], chosen


def k_fold_indices(n, k, seed):
    rows = random.Random(seed).sample(range(n), n)
    rounds = []
    for start in range(k):
        fold = rows[start::k]
        rounds.append(([row for row in range(n) if row not in fold], fold))
    return rounds


def fold_accuracies(values, labels, rounds):
    scores = []
    for train, val in rounds:
        threshold = 0
        for label in (0, 1):
            members = [values[row] for row in train if labels[row] == label]
            threshold += sum(members) / len(members) / 2
        right = [row for row in val if labels[row] == (1 if values[row] > threshold else 0)]
        scores.append(len(right) / len(val))
    return scores


why_scores_differ = "B"
split_for_forecast = "D"
best_of_thirty = "A"
