"""Homework"""

from collections import Counter

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from grader import task


@task(scratch=True)
def gini(labels):
    """Return the Gini impurity of a list of labels."""
    return 1 - sum((n / len(labels)) ** 2 for n in Counter(labels).values())


@gini.mistake("Only the classes 0 and 1 are counted.")
def two_classes(labels):
    return 1 - sum((labels.count(c) / len(labels)) ** 2 for c in (0, 1))


@task(scratch=True)
def entropy(labels):
    """Return the entropy of a list of labels, in bits."""
    shares = np.unique(labels, return_counts=True)[1] / len(labels)
    return -(shares * np.log2(shares)).sum()


@entropy.mistake("The logarithm must have base 2.")
def natural_log(labels):
    return entropy(labels) * np.log(2)


@task(scratch=True, uses=["gini"])
def best_split(values, labels):
    """Return (threshold, weighted Gini) of the best midpoint; the lowest of tied ones."""
    found, distinct = [], sorted(set(values))
    for cut in np.add(distinct[1:], distinct[:-1]) / 2:
        sides = [
            [y for x, y in zip(values, labels, strict=True) if (x < cut) == low] for low in (True, False)
        ]
        found.append((round(sum(len(side) * gini(side) for side in sides) / len(labels), 9), cut))
    return min(found)[::-1]


@best_split.mistake("A threshold lies between two values.")
def on_a_value(values, labels):
    cut, score = best_split(values, labels)
    return min(x for x in values if x > cut), score


@task(scratch=True)
def rule_metrics(baskets, left, right):
    """Return (support, confidence, lift) of the rule left => right."""
    a, b, both = (
        np.mean([set(items) <= set(one) for one in baskets]) for items in (left, right, left + right)
    )
    return both, both / a, both / (a * b)


@task(scratch=True)
def confusion_counts(truth, guess):
    """Return (tp, fp, fn, tn), with 1 as the positive class."""
    return tuple(int(((truth == t) & (guess == g)).sum()) for t, g in ((1, 1), (0, 1), (1, 0), (0, 0)))


@confusion_counts.mistake("Truth and prediction are swapped.")
def swapped(truth, guess):
    return confusion_counts(guess, truth)


@task(scratch=True, uses=["confusion_counts"])
def f1(truth, guess):
    """Return the F1 score of class 1."""
    tp, fp, fn, _ = confusion_counts(truth, guess)
    return 2 * tp / (2 * tp + fp + fn)


@f1.mistake("The factor 2 is missing.")
def halved(truth, guess):
    return f1(truth, guess) / 2


@task(unchanged=True)
def mice_round(table):
    """Return a new DataFrame: gaps filled with column means, then one round of linear regressions."""
    filled = table.fillna(table.mean())
    for column, gaps in table.isna().items():
        others = filled.drop(columns=column).to_numpy()
        model = LinearRegression().fit(others[~gaps], filled.loc[~gaps, column])
        filled.loc[gaps, column] = model.predict(others[gaps])
    return pd.DataFrame(filled)


@mice_round.mistake("The gaps hold only the column means.")
def means_only(table):
    return table.fillna(table.mean())


@task()
def diagnose(rows, labels, new_rows):
    """Fit a default logistic regression on standardised rows, and return its labels for the new rows."""
    return make_pipeline(StandardScaler(), LogisticRegression()).fit(rows, labels).predict(new_rows)
