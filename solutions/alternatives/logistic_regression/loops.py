"""A model-written further solution, in plain Python loops."""

import math

import matplotlib.pyplot as plt
import numpy as np


def squash(z):
    return 1 / (1 + math.exp(-z)) if z >= 0 else math.exp(z) / (1 + math.exp(z))


def sigmoid(z):
    return [sigmoid(item) if np.ndim(item) else squash(item) for item in z]


def log_loss(y, p):
    total = 0
    for label, probability in zip(y, p, strict=True):
        clipped = min(max(probability, 1e-15), 1 - 1e-15)
        total -= math.log(clipped if label == 1 else 1 - clipped)
    return total / len(y)


def gradient_step(X, y, w, b, rate):
    new_w, new_b = [float(weight) for weight in w], b
    for row, label in zip(X, y, strict=True):
        error = squash(sum(row[j] * w[j] for j in range(len(w))) + b) - label
        for j in range(len(w)):
            new_w[j] -= rate * error * row[j] / len(X)
        new_b -= rate * error / len(X)
    return new_w, new_b


def fit_logistic(X, y, rate, tolerance):
    w, b, losses = [0.0] * len(X[0]), 0.0, []
    while True:
        losses.append(log_loss(y, [squash(np.dot(row, w) + b) for row in X]))
        if len(losses) > 1 and abs(losses[-1] - losses[-2]) < tolerance:
            return w, b, losses
        w, b = gradient_step(X, y, w, b, rate)


class Classifier:
    def __init__(self, X, y):
        self.mean, self.spread = X.mean(axis=0), X.std(axis=0)
        self.w, self.b = [0.0] * X.shape[1], 0.0
        rows = ((X - self.mean) / self.spread).tolist()
        for _ in range(20):
            self.w, self.b = gradient_step(rows, y.tolist(), self.w, self.b, 0.5)

    def predict(self, X):
        return [int(np.dot((row - self.mean) / self.spread, self.w) + self.b > 0) for row in X]


def train_cancer_classifier(X_train, y_train):
    return Classifier(X_train, y_train)


def scatter_by_class(X, y, names):
    for label, marker in zip(sorted(set(y)), "os^", strict=False):
        rows = [i for i in range(len(y)) if y[i] == label]
        plt.plot([X[i][0] for i in rows], [X[i][1] for i in rows], "k" + marker, label=f"class {label}")
    plt.xlabel(names[0])
    plt.ylabel(names[1])
    plt.legend()
    plt.show()


smaller_weights = "C"
lower_threshold = "A"
benign_score = "B"
