"""A model-written further solution, in plain Python loops."""

import math

import matplotlib.pyplot as plt
import numpy as np


def divide(top, bottom):
    return top / bottom if bottom else 0


def confusion_counts(y_true, y_pred, positive):
    tp = fp = fn = tn = 0
    for actual, predicted in zip(y_true, y_pred, strict=True):
        if actual == positive and predicted == positive:
            tp += 1
        elif predicted == positive:
            fp += 1
        elif actual == positive:
            fn += 1
        else:
            tn += 1
    return tp, fp, fn, tn


def accuracy(y_true, y_pred):
    right = 0
    for i in range(len(y_true)):
        if y_true[i] == y_pred[i]:
            right += 1
    return right / len(y_true)


def precision(y_true, y_pred, positive):
    tp, fp, _, _ = confusion_counts(y_true, y_pred, positive)
    return divide(tp, tp + fp)


def recall(y_true, y_pred, positive):
    tp, _, fn, _ = confusion_counts(y_true, y_pred, positive)
    return divide(tp, tp + fn)


def specificity(y_true, y_pred, positive):
    _, fp, _, tn = confusion_counts(y_true, y_pred, positive)
    return divide(tn, tn + fp)


def f1(y_true, y_pred, positive):
    p = precision(y_true, y_pred, positive)
    r = recall(y_true, y_pred, positive)
    return divide(2 * p * r, p + r)


def mcc(y_true, y_pred, positive):
    tp, fp, fn, tn = confusion_counts(y_true, y_pred, positive)
    return divide(tp * tn - fp * fn, math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)))


def confusion_matrix(y_true, y_pred, labels):
    counts = [[0] * len(labels) for _ in labels]
    for actual, predicted in zip(y_true, y_pred, strict=True):
        counts[labels.index(actual)][labels.index(predicted)] += 1
    return counts


def averaged_f1(y_true, y_pred, average):
    classes = set(y_true) | set(y_pred)
    total = 0
    for label in classes:
        weight = 1 / len(classes) if average == "macro" else list(y_true).count(label) / len(y_true)
        hits = [int(actual == label) for actual in y_true]
        guesses = [int(predicted == label) for predicted in y_pred]
        total += weight * f1(hits, guesses, 1)
    return total


def hamming_loss(Y_true, Y_pred):
    wrong = cells = 0
    for i in range(len(Y_true)):
        for j in range(len(Y_true[i])):
            cells += 1
            if Y_true[i][j] != Y_pred[i][j]:
                wrong += 1
    return wrong / cells


def plot_confusion_matrix(y_true, y_pred, labels):
    counts = confusion_matrix(y_true, y_pred, labels)
    plt.matshow(counts, cmap="Blues")
    for i in range(len(labels)):
        for j in range(len(labels)):
            plt.text(j, i, counts[i][j], ha="center", va="center")
    plt.xticks(range(len(labels)), labels)
    plt.yticks(range(len(labels)), labels)
    plt.xlabel("PREDICTED")
    plt.ylabel("ACTUAL")
    plt.colorbar()
    plt.show()


def screening_scores(values, target, threshold):
    predicted = np.array([0 if value > threshold else 1 for value in values])
    return [score(target, predicted, 0) for score in (recall, precision, specificity)]


score_for_missed_cancers = "C"
lowering_the_threshold = "A"
when_cancer_is_rare = "B"
