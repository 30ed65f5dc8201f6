"""A model-written further solution, with pandas, whole-array operations and scikit-learn."""

import numpy as np
import pandas as pd
from sklearn.neighbors import KNeighborsClassifier


def euclidean_distances(A, B):
    squares = (A**2).sum(axis=1)[:, None] + (B**2).sum(axis=1) - 2 * A @ B.T
    return pd.DataFrame(np.sqrt(np.maximum(squares, 0)))


def knn_predict(X_train, y_train, X_test, k):
    nearest = np.argpartition(euclidean_distances(X_test, X_train).to_numpy(), k - 1, axis=1)[:, :k]
    return pd.DataFrame(y_train[nearest]).mode(axis=1).max(axis=1)


def scores_by_k(X_train, y_train, X_val, y_val):
    nearest = KNeighborsClassifier(19).fit(X_train, y_train).kneighbors(X_val, return_distance=False)
    ks = np.arange(1, 20)
    predicted = 2 * y_train[nearest].cumsum(axis=1) >= ks
    right = pd.DataFrame(predicted == y_val[:, None], columns=ks)
    return pd.DataFrame(
        {
            "accuracy": right.mean(),
            "sensitivity": right[y_val == 1].mean(),
            "specificity": right[y_val == 0].mean(),
        }
    )


def best_k(X_train, y_train, X_val, y_val, X_test, y_test):
    k = scores_by_k(X_train, y_train, X_val, y_val)["accuracy"].iloc[::2].idxmax()
    return [k, KNeighborsClassifier(k).fit(X_train, y_train).score(X_test, y_test)]


why_scaling_helps = "B"
cost_of_knn = "D"
perfect_score = "C"
