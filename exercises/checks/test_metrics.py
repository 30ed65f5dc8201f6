import numpy as np
import pytest
from metrics_helpers import check_axis_labels, check_cells, outcomes, rows_for

from grader import heatmap

# Feedback shows the first case that fails, so that one can be counted by hand.
TEN_TUMOURS = outcomes(tp=4, fp=2, fn=1, tn=3)
# The lesson's tumour classifier, with class 1 (benign) as positive and then class 0.
TUMOURS = [outcomes(tp=70, fp=4, fn=1, tn=39), outcomes(tp=39, fp=1, fn=4, tn=70, positive=0, negative=1)]
OTHER_LABELS = [
    outcomes(tp=1, fp=3, fn=2, tn=4, positive="spam", negative="ham"),
    outcomes(tp=3, fp=1, fn=2, tn=5, positive=1, negative=-1),
]
# One side of the matrix is empty in each.
ONE_SIDED = [
    outcomes(tp=0, fp=0, fn=2, tn=3),
    outcomes(tp=0, fp=1, fn=0, tn=3),
    outcomes(tp=3, fp=0, fn=1, tn=0),
]
worked_example = pytest.mark.parametrize(
    "case", [TEN_TUMOURS, *TUMOURS], ids=["ten-tumours", "benign", "malignant"]
)
conventions = pytest.mark.parametrize(
    "case",
    OTHER_LABELS + ONE_SIDED,
    ids=["strings", "minus-one", "none-predicted-positive", "no-positives", "no-negatives"],
)

ANIMALS = ["dog", "cat", "fox"]
SIGHTINGS = [[5, 1, 0], [2, 3, 1], [0, 2, 1]]
# Class 2 is predicted but never occurs.
ONLY_PREDICTED = rows_for([[2, 0, 1], [0, 1, 0], [0, 0, 0]], [0, 1, 2])


def matrix_picture(title, counts, labels):
    return heatmap(title, counts, labels, labels, row_label="Actual", column_label="Predicted")


@worked_example
def test_counts_worked_example(confusion_counts, case):
    """The tumour example, with either class as positive"""
    confusion_counts.matches_reference(*case)


@conventions
def test_counts_conventions(confusion_counts, case):
    """Takes any labels, and a class may be missing"""
    confusion_counts.matches_reference(*case)


@pytest.mark.picture
def test_counts_picture(confusion_counts):
    """Your counts beside the expected ones"""
    for title, count in [("Your counts", confusion_counts), ("Expected", confusion_counts.reference)]:
        tp, fp, fn, tn = count(*TEN_TUMOURS)
        confusion_counts.show(matrix_picture(title, [[tp, fn], [fp, tn]], ["positive", "negative"]))


def test_accuracy_worked_example(accuracy):
    """The tumour example"""
    accuracy.matches_reference(*TEN_TUMOURS[:2])
    accuracy.matches_reference(*TUMOURS[0][:2])


@pytest.mark.parametrize("labels", [ANIMALS, [0, 1, 2]], ids=["strings", "integers"])
def test_accuracy_three_classes(accuracy, labels):
    """Handles three classes"""
    accuracy.matches_reference(*rows_for(SIGHTINGS, labels))


@worked_example
def test_precision_worked_example(precision, case):
    """The tumour example, with either class as positive"""
    precision.matches_reference(*case)


@conventions
def test_precision_conventions(precision, case):
    """Takes any labels, and gives 0 for a zero denominator"""
    precision.matches_reference(*case)


@worked_example
def test_recall_worked_example(recall, case):
    """The tumour example, with either class as positive"""
    recall.matches_reference(*case)


@conventions
def test_recall_conventions(recall, case):
    """Takes any labels, and gives 0 for a zero denominator"""
    recall.matches_reference(*case)


@worked_example
def test_specificity_worked_example(specificity, case):
    """The tumour example, with either class as positive"""
    specificity.matches_reference(*case)


@conventions
def test_specificity_conventions(specificity, case):
    """Takes any labels, and gives 0 for a zero denominator"""
    specificity.matches_reference(*case)


@worked_example
def test_f1_worked_example(f1, case):
    """The tumour example, with either class as positive"""
    f1.matches_reference(*case)


@conventions
def test_f1_conventions(f1, case):
    """Takes any labels, and gives 0 for a zero denominator"""
    f1.matches_reference(*case)


@worked_example
def test_mcc_worked_example(mcc, case):
    """The tumour example, with either class as positive"""
    mcc.matches_reference(*case)


@conventions
def test_mcc_conventions(mcc, case):
    """Takes any labels, and gives 0 for a zero denominator"""
    mcc.matches_reference(*case)


@pytest.mark.parametrize(
    ("counts", "labels"), [([[39, 4], [1, 70]], [0, 1]), (SIGHTINGS, ANIMALS)], ids=["tumours", "animals"]
)
def test_matrix_worked_examples(confusion_matrix, counts, labels):
    """Rows are actual and columns predicted"""
    confusion_matrix.matches_reference(*rows_for(counts, labels), labels)


@pytest.mark.parametrize("labels", [[2, 0, 1], [0, 1, 5, 2]], ids=["unsorted", "one-absent"])
def test_matrix_follows_labels(confusion_matrix, labels):
    """Follows `labels`, also where one never occurs"""
    confusion_matrix.matches_reference(*rows_for(SIGHTINGS, [0, 1, 2]), labels)


@pytest.mark.picture
def test_matrix_picture(confusion_matrix):
    """Your matrix beside the expected one"""
    for title, count in [("Your matrix", confusion_matrix), ("Expected", confusion_matrix.reference)]:
        confusion_matrix.show(matrix_picture(title, count(*rows_for(SIGHTINGS, ANIMALS), ANIMALS), ANIMALS))


@pytest.mark.parametrize("average", ["macro", "weighted"])
def test_averaged_worked_example(averaged_f1, average):
    """The animal example, averaged both ways"""
    averaged_f1.matches_reference(*rows_for(SIGHTINGS, ANIMALS), average)


@pytest.mark.parametrize("average", ["macro", "weighted"])
def test_averaged_only_predicted(averaged_f1, average):
    """A label that is only predicted is a class too"""
    averaged_f1.matches_reference(*ONLY_PREDICTED, average)


def test_hamming_worked_example(hamming_loss):
    """The film example"""
    actual = np.array([[1, 0, 1], [0, 1, 0], [1, 1, 0], [0, 0, 1]])
    predicted = np.array([[1, 1, 0], [0, 1, 0], [0, 0, 0], [0, 0, 0]])
    hamming_loss.matches_reference(actual, predicted)


def test_hamming_partly_right(hamming_loss):
    """A row can be partly right"""
    actual = np.array([[1, 0, 0, 0, 1], [0, 0, 0, 0, 0]])
    predicted = np.array([[1, 1, 1, 1, 0], [0, 0, 0, 0, 0]])
    hamming_loss.matches_reference(actual, predicted)


def test_plot_worked_example(plot_confusion_matrix):
    """The animal example is shaded, numbered and labelled"""
    figure = plot_confusion_matrix(*rows_for(SIGHTINGS, ANIMALS), ANIMALS)
    panel = check_cells(plot_confusion_matrix, figure, SIGHTINGS, ANIMALS)
    check_axis_labels(plot_confusion_matrix, panel)


@pytest.mark.picture
def test_plot_picture(plot_confusion_matrix):
    """The expected matrix"""
    plot_confusion_matrix.show(matrix_picture("Expected", SIGHTINGS, ANIMALS))
