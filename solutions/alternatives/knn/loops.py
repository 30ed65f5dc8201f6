"""A model-written further solution, in plain Python loops."""

import math
from collections import Counter


def euclidean_distances(A, B):
    return [[math.dist(a, b) for b in B.tolist()] for a in A.tolist()]


def knn_predict(X_train, y_train, X_test, k):
    predictions = []
    for distances in euclidean_distances(X_test, X_train):
        nearest = sorted(zip(distances, y_train, strict=True))[:k]
        predictions.append(Counter(label for _, label in nearest).most_common(1)[0][0])
    return predictions


def share_right(actual, predicted, classes):
    rows = [i for i in range(len(actual)) if actual[i] in classes]
    return sum(actual[i] == predicted[i] for i in rows) / len(rows)


def scores_by_k(X_train, y_train, X_val, y_val):
    scores = []
    for k in range(1, 20):
        predicted = knn_predict(X_train, y_train, X_val, k)
        scores.append(tuple(share_right(y_val, predicted, classes) for classes in ([0, 1], [1], [0])))
    return scores


def best_k(X_train, y_train, X_val, y_val, X_test, y_test):
    scores = scores_by_k(X_train, y_train, X_val, y_val)
    best = 1
    for k in range(3, 20, 2):
        if scores[k - 1][0] > scores[best - 1][0]:
            best = k
    return best, share_right(y_test, knn_predict(X_train, y_train, X_test, best), [0, 1])


why_scaling_helps = "B"
cost_of_knn = "D"
perfect_score = "C"
