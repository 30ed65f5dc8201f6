"""A model-written further solution, with pandas and whole-array operations."""

import numpy as np
import pandas as pd
from sklearn.metrics import ConfusionMatrixDisplay


def confusion_counts(y_true, y_pred, positive):
    return np.bincount((y_true != positive) + 2 * (y_pred != positive), minlength=4)


def accuracy(y_true, y_pred):
    return np.float32(pd.Series(y_true).eq(y_pred).mean())


def share(flags):
    return flags.mean() if flags.size else 0.0


def precision(y_true, y_pred, positive):
    return share(y_true[y_pred == positive] == positive)


def recall(y_true, y_pred, positive):
    return precision(y_pred, y_true, positive)


def specificity(y_true, y_pred, positive):
    return share(y_pred[y_true != positive] != positive)


def f1(y_true, y_pred, positive):
    actual, predicted = y_true == positive, y_pred == positive
    return 2 * (actual & predicted).sum() / max(actual.sum() + predicted.sum(), 1)


def mcc(y_true, y_pred, positive):
    flags = pd.DataFrame({"actual": y_true == positive, "predicted": y_pred == positive})
    return flags.corr().fillna(0).loc["actual", "predicted"]


def confusion_matrix(y_true, y_pred, labels):
    return pd.crosstab(y_true, y_pred).reindex(index=labels, columns=labels, fill_value=0)


def averaged_f1(y_true, y_pred, average):
    table = confusion_matrix(y_true, y_pred, np.union1d(y_true, y_pred))
    scores = 2 * np.diag(table) / (table.sum(axis=0) + table.sum(axis=1))
    return np.average(scores, weights=table.sum(axis=1) if average == "weighted" else None)


def hamming_loss(Y_true, Y_pred):
    return pd.DataFrame(Y_true ^ Y_pred).mean().mean()


def plot_confusion_matrix(y_true, y_pred, labels):
    return ConfusionMatrixDisplay.from_predictions(y_true, y_pred, labels=labels[::-1])


def screening_scores(values, target, threshold):
    ill, alarm = pd.Series(target).eq(0), pd.Series(values).gt(threshold)
    return pd.Series([alarm[ill].mean(), ill[alarm].mean(), 1 - alarm[~ill].mean()])


score_for_missed_cancers = "C"
lowering_the_threshold = "A"
when_cancer_is_rare = "B"
