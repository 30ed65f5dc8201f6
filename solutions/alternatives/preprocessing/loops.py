"""A model-written further solution, in plain Python loops."""

import math
import random
import statistics

import numpy as np
import pandas as pd


def clean_records(table, today):
    rows, labels, seen = [], [], set()
    for label, row in zip(table.index, table.to_dict("records"), strict=True):
        if not isinstance(row["occupation"], str) or not row["occupation"].strip():
            row["occupation"] = "unknown"
        if row["salary"] < 0:
            row["salary"] = math.nan
        row["age"] = int(today[:4]) - int(row["birthday"][:4]) - (today[5:] < row["birthday"][5:])
        if repr(row) not in seen:
            seen.add(repr(row))
            rows.append(row)
            labels.append(label)
    return pd.DataFrame(rows, index=labels)


def quantile(values, share):
    ordered, position = sorted(values), share * (len(values) - 1)
    below, above = ordered[math.floor(position)], ordered[math.ceil(position)]
    return below + position % 1 * (above - below)


def iqr_outliers(values, k):
    first, third = quantile(values, 0.25), quantile(values, 0.75)
    return [not first - k * (third - first) <= value <= third + k * (third - first) for value in values]


def moving_average(values, window):
    reach = window // 2
    return [statistics.fmean(values[max(0, i - reach) : i + reach + 1]) for i in range(len(values))]


def integrate_sources(clinic, lab):
    visits = {row["patient_id"]: row for row in clinic.to_dict("records")}
    tests = {row["id"]: row for row in lab.to_dict("records")}
    rows = []
    for patient in sorted(visits.keys() | tests.keys()):
        visit, test = visits.get(patient, {}), tests.get(patient, {})
        weight = visit.get("weight_kg", math.nan)
        if math.isnan(weight):
            weight = test.get("weight_lb", math.nan) * 0.45359237
        rows.append([patient, visit.get("age", math.nan), weight, test.get("glucose", math.nan)])
    return pd.DataFrame(rows, columns=["patient_id", "age", "weight_kg", "glucose"])


def min_max_scale(X):
    columns = []
    for column in X.T.tolist():
        low, high = min(column), max(column)
        columns.append([(value - low) / (high - low) if high > low else 0.0 for value in column])
    return list(zip(*columns, strict=True))


def standardize(train, test):
    rows = test.tolist()
    for j, column in enumerate(train.T.tolist()):
        mean, deviation = statistics.mean(column), statistics.pstdev(column) or 1
        for row in rows:
            row[j] = (row[j] - mean) / deviation
    return rows


def one_hot(values, categories):
    return [[int(value == category) for category in categories] for value in values]


def pca(X, k):
    columns = X.T.tolist()
    covariance = [[statistics.covariance(a, b) for b in columns] for a in columns]
    eigenvalues, vectors = np.linalg.eigh(covariance)
    best = sorted(range(len(columns)), key=lambda j: -eigenvalues[j])[:k]
    centre = [statistics.mean(column) for column in columns]
    scores = [[sum((row - centre) * vectors[:, j]) for j in best] for row in X]
    return scores, [eigenvalues[j] / sum(eigenvalues) for j in best]


def sample_rows(X, n, replace, seed):
    chance = random.Random(seed)
    return chance.choices(X.tolist(), k=n) if replace else chance.sample(X.tolist(), n)


def plot_pca_scores(X, labels):
    import matplotlib.pyplot as plt

    scores, shares = pca(np.array(standardize(X, X)), 2)
    for kind in sorted(set(labels)):
        rows = [row for row, label in zip(scores, labels, strict=True) if label == kind]
        plt.plot([row[0] for row in rows], [-row[1] for row in rows], "o", label=f"class {kind}")
    plt.xlabel(f"component 1 ({shares[0]:.0%})")
    plt.ylabel(f"component 2 ({shares[1]:.0%})")
    plt.legend()
    plt.show()


why_one_component = "B"
what_scores_show = "D"
outlying_tumours = "A"
