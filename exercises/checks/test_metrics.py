import numpy as np
import pytest
from metrics_helpers import check_axis_labels, check_cells, outcomes, rows_for

from grader import heatmap, load_dataset

# Feedback shows the first case that fails, so that one can be counted by hand.
TEN_ROWS = outcomes(tp=4, fp=2, fn=1, tn=3)
# The lesson's tumour classifier, with class 0 (malignant) as positive and then class 1.
TUMOURS = [outcomes(tp=39, fp=1, fn=4, tn=70, positive=0, negative=1), outcomes(tp=70, fp=4, fn=1, tn=39)]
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
any_positive = pytest.mark.parametrize(
    "case",
    [TEN_ROWS, *TUMOURS, *OTHER_LABELS],
    ids=["ten-rows", "malignant", "benign", "strings", "minus-one"],
)
one_sided = pytest.mark.parametrize(
    "case",
    ONE_SIDED,
    ids=["none-predicted-positive", "no-positives", "no-negatives"],
)

ANIMALS = ["dog", "cat", "fox"]
SIGHTINGS = [[5, 1, 0], [2, 3, 1], [0, 2, 1]]
# Class 2 is predicted but never occurs.
ONLY_PREDICTED = rows_for([[2, 0, 1], [0, 1, 0], [0, 0, 0]], [0, 1, 2])


def matrix_picture(title, counts, labels):
    return heatmap(title, counts, labels, labels, row_label="Actual", column_label="Predicted")


@any_positive
def test_counts_any_positive(confusion_counts, case):
    """Works for two classes, whichever label is positive"""
    confusion_counts.matches_reference(*case)


@pytest.mark.weight(0.25)
@one_sided
def test_counts_one_sided(confusion_counts, case):
    """A class may be missing"""
    confusion_counts.matches_reference(*case)


@pytest.mark.picture
def test_counts_picture(confusion_counts):
    """Your counts beside the expected ones"""
    for title, count in [("Your counts", confusion_counts), ("Expected", confusion_counts.reference)]:
        tp, fp, fn, tn = count(*TEN_ROWS)
        confusion_counts.show(matrix_picture(title, [[tp, fn], [fp, tn]], ["positive", "negative"]))


def test_accuracy_worked_example(accuracy):
    """Handles two classes"""
    accuracy.matches_reference(*TEN_ROWS[:2])
    accuracy.matches_reference(*TUMOURS[0][:2])


@pytest.mark.parametrize("labels", [ANIMALS, [0, 1, 2]], ids=["strings", "integers"])
def test_accuracy_three_classes(accuracy, labels):
    """Handles three classes"""
    accuracy.matches_reference(*rows_for(SIGHTINGS, labels))


@any_positive
def test_precision_any_positive(precision, case):
    """Works for two classes, whichever label is positive"""
    precision.matches_reference(*case)


@pytest.mark.weight(0.25)
@one_sided
def test_precision_one_sided(precision, case):
    """Gives 0 for a zero denominator"""
    precision.matches_reference(*case)


@any_positive
def test_recall_any_positive(recall, case):
    """Works for two classes, whichever label is positive"""
    recall.matches_reference(*case)


@pytest.mark.weight(0.25)
@one_sided
def test_recall_one_sided(recall, case):
    """Gives 0 for a zero denominator"""
    recall.matches_reference(*case)


@any_positive
def test_specificity_any_positive(specificity, case):
    """Works for two classes, whichever label is positive"""
    specificity.matches_reference(*case)


@pytest.mark.weight(0.25)
@one_sided
def test_specificity_one_sided(specificity, case):
    """Gives 0 for a zero denominator"""
    specificity.matches_reference(*case)


@any_positive
def test_f1_any_positive(f1, case):
    """Works for two classes, whichever label is positive"""
    f1.matches_reference(*case)


@pytest.mark.weight(0.25)
@one_sided
def test_f1_one_sided(f1, case):
    """Gives 0 for a zero denominator"""
    f1.matches_reference(*case)


@any_positive
def test_mcc_any_positive(mcc, case):
    """Works for two classes, whichever label is positive"""
    mcc.matches_reference(*case)


@pytest.mark.weight(0.25)
@one_sided
def test_mcc_one_sided(mcc, case):
    """Gives 0 for a zero denominator"""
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
@pytest.mark.weight(0.25)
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


def test_screening_small(screening_scores):
    """Five tumours, one of them exactly on the threshold"""
    screening_scores.matches_reference(np.array([9, 6, 5, 4, 2]), np.array([0, 1, 0, 0, 1]), 5)


@pytest.mark.parametrize("threshold", [12.005, 15.005])
def test_screening_tumours(screening_scores, threshold):
    """Tests 569 tumours by their radius"""
    cancer = load_dataset("breast_cancer")
    screening_scores.matches_reference(
        cancer["mean radius"].to_numpy(), cancer["target"].to_numpy(), threshold
    )
