"""Answers with pandas, and with other parts of scikit-learn than the reference uses."""

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    KFold,
    StratifiedKFold,
    TimeSeriesSplit,
    cross_val_predict,
    cross_validate,
    train_test_split,
)
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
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

fold_recalls = cross_validate(model, X_train, y_train, cv=folds, scoring=["recall"])["test_recall"]
by_depth = GridSearchCV(tree, {"max_depth": depths}, cv=folds, return_train_score=True).fit(X_train, y_train)
results = pd.DataFrame(by_depth.cv_results_)
train_curve, val_curve = results["mean_train_score"], results["mean_test_score"]

# Answer to depth_plot
pd.DataFrame({"training": list(train_curve), "validation": list(val_curve)}, index=depths).plot()
# End of answer

weight_sizes = [
    abs(clone(model).set_params(logisticregression__C=C).fit(X_train, y_train)[-1].coef_[0]).sum()
    for C in (0.001, 0.1, 1)
]


def auc(labels, scores):
    ranks = pd.Series(scores).rank()[labels == 1]
    return (ranks.mean() - (len(ranks) + 1) / 2) / (len(labels) - len(ranks))


def cheapest_threshold(labels, scores, thresholds, miss_cost):
    alarms = pd.DataFrame({limit: scores >= limit for limit in thresholds})
    return ((~alarms[labels == 1]).sum() * miss_cost + alarms[labels == 0].sum()).idxmin()


threshold = cheapest_threshold(y_train.to_numpy(), chances, [0.02, 0.1, 0.3, 0.5, 0.7], 10)
_, test_alarms, test_misses, _ = confusion_matrix(
    y_test, model.predict_proba(X_test)[:, 1] >= threshold
).ravel()
coefficients = pd.Series(model[-1].coef_.ravel(), index=model.feature_names_in_).sort_values()

selecting = make_pipeline(SelectKBest(k=20), LogisticRegression())
honest_accuracy = (cross_val_predict(selecting, noise, coin, cv=folds) == coin).mean()
by_row = (cross_val_predict(neighbours, body, returned, cv=folds) == returned).mean()
patient_rounds = list(GroupKFold(3).split(visits, groups=visits.patient))
by_patient = cross_validate(neighbours, body, returned, cv=patient_rounds)["test_score"].mean()
mixed_error, forecast_error = (
    abs(
        cross_validate(forecaster, days, arrivals, cv=cv, scoring="neg_mean_absolute_error")["test_score"]
    ).mean()
    for cv in (mixed_days, later_days)
)

columns = make_column_transformer(
    (OneHotEncoder(handle_unknown="ignore", sparse_output=False), categories),
    (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), numbers),
)
grid = {"kneighborsclassifier__n_neighbors": [3, 75, 300]}
search = GridSearchCV(
    make_pipeline(columns, KNeighborsClassifier()), grid, scoring="roc_auc", cv=patient_rounds
)
search.fit(visits[numbers + categories], returned)
grid_aucs = pd.DataFrame(search.cv_results_)["mean_test_score"]
best_neighbours = search.best_estimator_[-1].n_neighbors

deepest_tree = "C"
against_overfitting = "B"
auc_meaning = "D"
correlated_features = "A"
future_column = "C"
study_review = "Use a pipeline, split by patient and time, choose with folds, and report the recall."
