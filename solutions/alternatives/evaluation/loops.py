"""Answers that loop over the folds themselves."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, mean_absolute_error, recall_score, roc_auc_score
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    StratifiedKFold,
    TimeSeriesSplit,
    cross_val_predict,
    train_test_split,
)
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from grader import load_dataset

tumours = load_dataset("breast_cancer")
X = tumours.filter(like="mean")
y = 1 - tumours["target"]
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.25, stratify=y, random_state=2)
folds = StratifiedKFold(5, shuffle=True, random_state=0)
model = make_pipeline(StandardScaler(), LogisticRegression()).fit(X_train, y_train)
tree = DecisionTreeClassifier(random_state=0)
depths = [1, 2, 3, 4, 6, 10]
chances = cross_val_predict(model, X_train, y_train, cv=folds, method="predict_proba")[:, 1]
noise = np.random.RandomState(0).normal(size=(100, 1000))
coin = np.arange(100) % 2
visits = load_dataset("synthetic_visits")
returned = visits["returned"]
body = visits[["age", "height", "weight"]]
neighbours = make_pipeline(StandardScaler(), KNeighborsClassifier(3))
days = np.arange(200).reshape(-1, 1)
arrivals = np.random.RandomState(1).poisson(40 + days[:, 0])
forecaster = DecisionTreeRegressor(max_depth=4, random_state=0)
mixed_days, later_days = KFold(4, shuffle=True, random_state=0), TimeSeriesSplit(4)
numbers, categories = ["age", "height", "weight", "glucose"], ["ward", "lives_alone"]


def over_folds(estimator, features, labels, cv, score=accuracy_score, groups=None, on_training=False):
    features, labels, found = np.asarray(features), np.asarray(labels), []
    for train, other in cv.split(features, labels, groups):
        fitted = clone(estimator).fit(features[train], labels[train])
        rows = train if on_training else other
        found.append(score(labels[rows], fitted.predict(features[rows])))
    return found


fold_recalls = over_folds(model, X_train, y_train, folds, recall_score)
train_curve, val_curve = [], []
for depth in depths:
    limited = DecisionTreeClassifier(max_depth=depth, random_state=0)
    train_curve.append(np.mean(over_folds(limited, X_train, y_train, folds, on_training=True)))
    val_curve.append(np.mean(over_folds(limited, X_train, y_train, folds)))

# Answer to depth_plot
figure, axes = plt.subplots()
axes.plot(depths, val_curve, "--")
axes.plot(depths, train_curve)
axes.legend(["validation", "training"])
plt.show()
# End of answer

weight_sizes = []
for C in (0.001, 0.1, 1):
    exact = make_pipeline(StandardScaler(), LogisticRegression(C=C, tol=1e-8, max_iter=1000))
    weight_sizes.append(sum(abs(weight) for weight in exact.fit(X_train, y_train)[-1].coef_[0]))


def auc(labels, scores):
    credit = []
    for label, score in zip(labels, scores, strict=True):
        for other_label, other in zip(labels, scores, strict=True):
            if label > other_label:
                credit.append(1 if score > other else 0.5 if score == other else 0)
    return sum(credit) / len(credit)


def cheapest_threshold(labels, scores, thresholds, miss_cost):
    best, lowest = None, float("inf")
    for limit in thresholds:
        cost = 0
        for label, score in zip(labels, scores, strict=True):
            if (score >= limit) != label:
                cost += miss_cost if label else 1
        if cost <= lowest:
            best, lowest = limit, cost
    return best


threshold = cheapest_threshold(y_train.to_numpy(), chances, [0.02, 0.1, 0.3, 0.5, 0.7], 10)
outcomes = [
    (label, row[1] >= threshold) for label, row in zip(y_test, model.predict_proba(X_test), strict=True)
]
test_misses, test_alarms = outcomes.count((1, False)), outcomes.count((0, True))
coefficients = dict(zip(X.columns, model[-1].coef_[0], strict=True))

honest_accuracy = np.mean(
    over_folds(make_pipeline(SelectKBest(k=20), LogisticRegression()), noise, coin, folds)
)
by_row = np.mean(over_folds(neighbours, body, returned, folds))
by_patient = np.mean(over_folds(neighbours, body, returned, GroupKFold(3), groups=visits["patient"]))
mixed_error = np.mean(over_folds(forecaster, days, arrivals, mixed_days, mean_absolute_error))
forecast_error = np.mean(over_folds(forecaster, days, arrivals, later_days, mean_absolute_error))

aucs = {3: [], 75: [], 300: []}
for train, other in GroupKFold(3).split(visits, groups=visits["patient"]):
    filled = visits[numbers].fillna(visits[numbers].iloc[train].median())
    scaled = (filled - filled.iloc[train].mean()) / filled.iloc[train].std(ddof=0)
    table = scaled.join(pd.get_dummies(visits[categories])).to_numpy(float)
    for k, found in aucs.items():
        voters = KNeighborsClassifier(k).fit(table[train], returned[train])
        found.append(roc_auc_score(returned[other], voters.predict_proba(table[other])[:, 1]))
grid_aucs = [np.mean(found) for found in aucs.values()]
best_neighbours = list(aucs)[np.argmax(grid_aucs)]

deepest_tree = "C"
against_overfitting = "B"
auc_meaning = "D"
correlated_features = "A"
future_column = "C"
study_review = "Use a pipeline, split by patient and time, choose with folds, and report the recall."
