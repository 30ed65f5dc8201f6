"""A model-written further solution, with pandas and library calls."""

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.multioutput import MultiOutputClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MinMaxScaler, RobustScaler
from sklearn.svm import SVC, SVR


def target_kind(y):
    table = pd.get_dummies(y) if y.ndim == 1 else pd.DataFrame(y)
    if table.sum(axis=1).ne(1).any():
        return "multilabel"
    return "multiclass" if table.shape[1] > 2 else "binary"


def fit_gaussian_nb(X, y):
    groups = pd.DataFrame(X).groupby(y)
    return groups.size().index, groups.size() / len(y), groups.mean(), groups.var(ddof=0)


def predict_gaussian_nb(classes, priors, means, variances, X):
    costs = (np.square(X[:, None] - means) / variances + np.log(variances)).sum(axis=2) - 2 * np.log(priors)
    return pd.DataFrame(costs, columns=classes).idxmin(axis=1)


def majority_vote(predictions):
    return pd.DataFrame(predictions).apply(lambda votes: votes.mode().iloc[-1])


def train_kernel_svm(X_train, y_train):
    pipeline = Pipeline([("scale", MinMaxScaler()), ("model", SVC())])
    return GridSearchCV(pipeline, {"model__C": [1, 10]}, cv=3).fit(X_train, y_train)


def train_svr(X_train, y_train):
    pipeline = Pipeline([("scale", RobustScaler()), ("model", SVR(C=5))])
    return GridSearchCV(pipeline, {"model__gamma": [1, 4]}, cv=3).fit(X_train, y_train)


def train_random_forest(X_train, y_train):
    forest = RandomForestClassifier(criterion="entropy", random_state=2)
    return Pipeline([("scale", MinMaxScaler()), ("model", forest)]).fit(X_train, y_train)


def predict_multilabel(X_train, Y_train, X_test):
    model = MultiOutputClassifier(LogisticRegression()).fit(X_train, Y_train)
    return pd.DataFrame(model.predict(X_test)).astype(bool)


def choose_classifier():
    return ["breast_cancer", Pipeline([("scale", RobustScaler()), ("model", GaussianNB())])]


vote_gains_little = "A"
naive_assumption = "C"
beats_baseline = "B"
