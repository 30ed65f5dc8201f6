"""A model-written further solution, with pandas, whole-array operations and scikit-learn."""

import numpy as np
import pandas as pd
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis


def sigmoid(z):
    return (0.5 + 0.5 * np.tanh(z / 2)).astype(np.float32)


def log_loss(y, p):
    of_the_truth = pd.Series(np.where(y == 1, p, 1 - p))
    return -np.log(of_the_truth.clip(1e-15, 1 - 1e-15)).mean()


def gradient_step(X, y, w, b, rate):
    table = pd.DataFrame(X)
    errors = sigmoid(table.dot(w) + b) - y
    return [w - rate * table.mul(errors, axis=0).mean(), b - rate * errors.mean()]


def fit_logistic(X, y, rate, tolerance):
    design, weights, losses = np.c_[X, np.ones(len(X))], np.zeros(X.shape[1] + 1), [np.log(2)]
    while len(losses) < 2 or losses[-2] - losses[-1] >= tolerance:
        weights -= rate * design.T @ (sigmoid(design @ weights) - y) / len(y)
        losses.append(np.logaddexp(0, (1 - 2 * y) * (design @ weights)).mean())
    return [weights[:-1], weights[-1], pd.Series(losses)]


def train_cancer_classifier(X_train, y_train):
    return LinearDiscriminantAnalysis().fit(X_train, y_train)


def scatter_by_class(X, y, names):
    table = pd.DataFrame(X, columns=names).assign(kind=y)
    return table.plot.scatter(x=names[0], y=names[1], c="kind", colormap="viridis")


smaller_weights = "C"
lower_threshold = "A"
benign_score = "B"
