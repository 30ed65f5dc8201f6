"""A model-written further solution, in plain Python loops."""

import math
import statistics

from sklearn.ensemble import RandomForestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR
from sklearn.tree import DecisionTreeClassifier


def target_kind(y):
    rows = y.tolist()
    if not isinstance(rows[0], list):
        return "binary" if len(set(rows)) == 2 else "multiclass"
    for row in rows:
        if sum(row) != 1:
            return "multilabel"
    return "binary" if len(rows[0]) == 2 else "multiclass"


def fit_gaussian_nb(X, y):
    members = {}
    for row, label in zip(X.tolist(), y.tolist(), strict=True):
        members.setdefault(label, []).append(row)
    classes, priors, means, variances = sorted(members), [], [], []
    for label in classes:
        columns = list(zip(*members[label], strict=True))
        priors.append(len(members[label]) / len(y))
        means.append([statistics.mean(column) for column in columns])
        variances.append([statistics.pvariance(column) for column in columns])
    return classes, priors, means, variances


def predict_gaussian_nb(classes, priors, means, variances, X):
    predictions = []
    for row in X:
        scores = []
        for c in range(len(classes)):
            score = math.log(priors[c])
            for value, mean, variance in zip(row, means[c], variances[c], strict=True):
                score -= math.log(2 * math.pi * variance) / 2 + (value - mean) ** 2 / (2 * variance)
            scores.append(score)
        predictions.append(classes[scores.index(max(scores))])
    return predictions


def majority_vote(predictions):
    winners = []
    for votes in zip(*predictions.tolist(), strict=True):
        winners.append(max(votes, key=votes.count))
    return winners


def train_kernel_svm(X_train, y_train):
    return make_pipeline(StandardScaler(), SVC()).fit(X_train, y_train)


def train_svr(X_train, y_train):
    return make_pipeline(StandardScaler(), SVR(C=10)).fit(X_train, y_train)


def train_random_forest(X_train, y_train):
    return RandomForestClassifier(n_estimators=50, random_state=1).fit(X_train, y_train)


def predict_multilabel(X_train, Y_train, X_test):
    rows = [[] for _ in X_test]
    for column in Y_train.T:
        tree = DecisionTreeClassifier(random_state=1).fit(X_train, column)
        for row, label in zip(rows, tree.predict(X_test), strict=True):
            row.append(int(label))
    return rows


def choose_classifier():
    return "iris", KNeighborsClassifier()


vote_gains_little = "A"
naive_assumption = "C"
beats_baseline = "B"
