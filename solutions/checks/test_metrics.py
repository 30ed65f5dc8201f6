import numpy as np
import pytest
from metrics_helpers import check_axis_labels, check_cells, outcomes, rows_for

# Distinct primes, so that no two ratios or products of the counts agree by chance.
PRIMES = [2, 3, 5, 7, 11, 13, 17]

zero_and_one = pytest.mark.parametrize("labels", [(1, 0), (0, 1)])
other_labels = pytest.mark.parametrize(
    "labels", [(2, 1), (-1, 1), (3, 700), ("sick", "not sick"), ("no", "yes")]
)
empty_cells = pytest.mark.parametrize(
    ("filled", "labels"),
    [
        ((0, 0, 1, 1), (1, 0)),
        ((0, 1, 0, 1), (0, 1)),
        ((1, 0, 1, 0), (1, 0)),
        ((1, 1, 0, 0), ("yes", "no")),
        ((0, 0, 0, 1), (1, 0)),
        ((1, 0, 0, 0), (0, 1)),
        ((0, 1, 1, 0), (1, 0)),
        ((1, 0, 0, 1), (1, 0)),
    ],
)


def shuffled(rng, y_true, y_pred):
    order = rng.permutation(len(y_true))
    return y_true[order], y_pred[order]


def two_classes(rng, labels, filled=(1, 1, 1, 1)):
    """Draw (y_true, y_pred, positive); `filled` says which of tp, fp, fn and tn are above 0."""
    y_true, y_pred, positive = outcomes(*rng.choice(PRIMES, 4, replace=False) * filled, *labels)
    return *shuffled(rng, y_true, y_pred), positive


def uneven_counts(rng, classes):
    """Draw a confusion matrix whose row totals differ from each other and from the column totals."""
    while True:
        counts = rng.integers(1, 6, (classes, classes)) + np.diag(rng.integers(0, 9, classes))
        if len({*counts.sum(axis=0), *counts.sum(axis=1)}) == 2 * classes:
            return counts


def many_classes(rng, labels, never_actual=(), never_predicted=()):
    """Draw (y_true, y_pred), leaving out the labels at the given positions."""
    counts = uneven_counts(rng, len(labels))
    counts[list(never_actual), :] = 0
    counts[:, list(never_predicted)] = 0
    return shuffled(rng, *rows_for(counts, labels))


@zero_and_one
def test_counts_either_positive(confusion_counts, rng, labels):
    """Either of 0 and 1 can be the positive label"""
    confusion_counts.matches_reference(*two_classes(rng, labels))


@other_labels
def test_counts_other_labels(confusion_counts, rng, labels):
    """Labels can be other integers, or strings"""
    confusion_counts.matches_reference(*two_classes(rng, labels))


@empty_cells
@pytest.mark.weight(0.25)
def test_counts_empty_cells(confusion_counts, rng, filled, labels):
    """Counts 0 for an outcome that never occurs"""
    confusion_counts.matches_reference(*two_classes(rng, labels, filled))


@pytest.mark.parametrize("labels", [[0, 1], [-1, 1], ["no", "yes"]])
def test_accuracy_two_classes(accuracy, rng, labels):
    """Handles two classes of unequal size"""
    accuracy.matches_reference(*many_classes(rng, labels))


@pytest.mark.parametrize("labels", [[0, 1, 2], [10, 3, -4, 7, 0], ["oak", "oak apple", "ash", "elm"]])
def test_accuracy_many_classes(accuracy, rng, labels):
    """Handles any number of classes"""
    accuracy.matches_reference(*many_classes(rng, labels))


@pytest.mark.parametrize("counts", [[[1, 0], [0, 0]], [[0, 3], [2, 0]], [[4, 3], [0, 0]], [[0, 2], [0, 5]]])
def test_accuracy_extremes(accuracy, counts):
    """Handles one row, one class, and an all-wrong prediction"""
    accuracy.matches_reference(*rows_for(counts, [4, 9]))


@zero_and_one
def test_precision_either_positive(precision, rng, labels):
    """Either of 0 and 1 can be the positive label"""
    precision.matches_reference(*two_classes(rng, labels))


@other_labels
def test_precision_other_labels(precision, rng, labels):
    """Labels can be other integers, or strings"""
    precision.matches_reference(*two_classes(rng, labels))


@empty_cells
@pytest.mark.weight(0.25)
def test_precision_empty_cells(precision, rng, filled, labels):
    """Handles a missing class, a zero denominator, and a perfect or all-wrong prediction"""
    precision.matches_reference(*two_classes(rng, labels, filled))


@zero_and_one
def test_recall_either_positive(recall, rng, labels):
    """Either of 0 and 1 can be the positive label"""
    recall.matches_reference(*two_classes(rng, labels))


@other_labels
def test_recall_other_labels(recall, rng, labels):
    """Labels can be other integers, or strings"""
    recall.matches_reference(*two_classes(rng, labels))


@empty_cells
@pytest.mark.weight(0.25)
def test_recall_empty_cells(recall, rng, filled, labels):
    """Handles a missing class, a zero denominator, and a perfect or all-wrong prediction"""
    recall.matches_reference(*two_classes(rng, labels, filled))


@zero_and_one
def test_specificity_either_positive(specificity, rng, labels):
    """Either of 0 and 1 can be the positive label"""
    specificity.matches_reference(*two_classes(rng, labels))


@other_labels
def test_specificity_other_labels(specificity, rng, labels):
    """Labels can be other integers, or strings"""
    specificity.matches_reference(*two_classes(rng, labels))


@empty_cells
@pytest.mark.weight(0.25)
def test_specificity_empty_cells(specificity, rng, filled, labels):
    """Handles a missing class, a zero denominator, and a perfect or all-wrong prediction"""
    specificity.matches_reference(*two_classes(rng, labels, filled))


@zero_and_one
def test_f1_either_positive(f1, rng, labels):
    """Either of 0 and 1 can be the positive label"""
    f1.matches_reference(*two_classes(rng, labels))


@other_labels
def test_f1_other_labels(f1, rng, labels):
    """Labels can be other integers, or strings"""
    f1.matches_reference(*two_classes(rng, labels))


@empty_cells
@pytest.mark.weight(0.25)
def test_f1_empty_cells(f1, rng, filled, labels):
    """Handles a missing class, a zero denominator, and a perfect or all-wrong prediction"""
    f1.matches_reference(*two_classes(rng, labels, filled))


@zero_and_one
def test_mcc_either_positive(mcc, rng, labels):
    """Either of 0 and 1 can be the positive label"""
    mcc.matches_reference(*two_classes(rng, labels))


@other_labels
def test_mcc_other_labels(mcc, rng, labels):
    """Labels can be other integers, or strings"""
    mcc.matches_reference(*two_classes(rng, labels))


@empty_cells
@pytest.mark.weight(0.25)
def test_mcc_empty_cells(mcc, rng, filled, labels):
    """Handles a missing class, a zero denominator, and a perfect or all-wrong prediction"""
    mcc.matches_reference(*two_classes(rng, labels, filled))


@pytest.mark.parametrize("labels", [[0, 1], [0, 1, 2, 3], ["ash", "elm", "oak"]])
def test_matrix_counts(confusion_matrix, rng, labels):
    """Counts each pair of actual and predicted class"""
    confusion_matrix.matches_reference(*many_classes(rng, labels), labels)


@pytest.mark.parametrize("labels", [[1, 0], [1, 2, 0], [10, -1, 2, 7], ["low", "lower", "high"]])
def test_matrix_order(confusion_matrix, rng, labels):
    """Keeps the order of `labels`"""
    confusion_matrix.matches_reference(*many_classes(rng, labels), labels)


@pytest.mark.parametrize(
    ("labels", "never_actual", "never_predicted"),
    [([0, 1, 2, 3], [1], [1]), (["c", "a", "b"], [0], [1]), ([0, 1, 2], [2], []), ([5, 8], [0], [0])],
)
def test_matrix_absent_labels(confusion_matrix, rng, labels, never_actual, never_predicted):
    """Keeps a row and a column for a label that does not occur"""
    confusion_matrix.matches_reference(*many_classes(rng, labels, never_actual, never_predicted), labels)


def test_matrix_extremes(confusion_matrix, rng):
    """Handles a single label, and counts in the hundreds"""
    confusion_matrix.matches_reference(*rows_for([[rng.integers(260, 300)]], [3]), [3])


@pytest.mark.parametrize("labels", [[0, 1], [7, -2, 30, 4], ["oak", "ash", "oak apple"]])
def test_averaged_macro(averaged_f1, rng, labels):
    """The macro average counts every class the same"""
    averaged_f1.matches_reference(*many_classes(rng, labels), "macro")


@pytest.mark.parametrize("labels", [[0, 1], [7, -2, 30, 4], ["oak", "ash", "oak apple"]])
def test_averaged_weighted(averaged_f1, rng, labels):
    """The weighted average counts each class by its actual size"""
    averaged_f1.matches_reference(*many_classes(rng, labels), "weighted")


@pytest.mark.parametrize("average", ["macro", "weighted"])
@pytest.mark.parametrize(
    ("labels", "never_actual", "never_predicted"),
    [([0, 1, 2, 3], [0], []), (["a", "b", "longer"], [2], []), ([1, 2, 3], [], [1])],
)
@pytest.mark.weight(0.25)
def test_averaged_one_sided_classes(averaged_f1, rng, labels, never_actual, never_predicted, average):
    """Includes classes that occur in only one of the arrays"""
    averaged_f1.matches_reference(*many_classes(rng, labels, never_actual, never_predicted), average)


@pytest.mark.parametrize(
    ("counts", "average"),
    [
        ([[4, 0, 0], [0, 0, 0], [0, 0, 0]], "macro"),
        ([[0, 2, 0], [0, 0, 3], [1, 0, 0]], "weighted"),
        ([[5, 1, 2], [3, 0, 1], [1, 0, 2]], "macro"),
        ([[5, 1, 2], [3, 0, 1], [1, 0, 2]], "weighted"),
    ],
)
@pytest.mark.weight(0.25)
def test_averaged_extremes(averaged_f1, counts, average):
    """Handles a single class, and classes that are never predicted right"""
    averaged_f1.matches_reference(*rows_for(counts, [2, 4, 6]), average)


def tagged(rng, shape, missed, extra):
    """Draw (Y_true, Y_pred) with so many missed and extra labels."""
    rest = rng.integers(2, size=np.prod(shape) - missed - extra)
    actual, predicted = np.r_[[1] * missed, [0] * extra, rest], np.r_[[0] * missed, [1] * extra, rest]
    return [cells.astype(int).reshape(shape) for cells in shuffled(rng, actual, predicted)]


@pytest.mark.parametrize(("shape", "missed", "extra"), [((9, 4), 8, 3), ((3, 7), 2, 6), ((5, 5), 4, 7)])
def test_hamming_tables(hamming_loss, rng, shape, missed, extra):
    """Counts missed and extra labels in tables of any shape"""
    hamming_loss.matches_reference(*tagged(rng, shape, missed, extra))


@pytest.mark.parametrize(
    ("shape", "missed", "extra"), [((1, 6), 1, 3), ((7, 1), 2, 1), ((3, 2), 0, 0), ((2, 3), 4, 2)]
)
def test_hamming_extremes(hamming_loss, rng, shape, missed, extra):
    """Handles one sample, one label, and a perfect or all-wrong prediction"""
    hamming_loss.matches_reference(*tagged(rng, shape, missed, extra))


def test_plot_cells(plot_confusion_matrix, rng):
    """Every cell shows its count, under the right names"""
    counts, labels = uneven_counts(rng, 2), ["well", "ill"]
    figure = plot_confusion_matrix(*shuffled(rng, *rows_for(counts, labels)), labels)
    check_cells(plot_confusion_matrix, figure, counts, labels)


def test_plot_whole(plot_confusion_matrix, rng):
    """Shows any number of classes, on labelled axes"""
    counts, labels = uneven_counts(rng, 4), [7, 2, 10, 4]
    figure = plot_confusion_matrix(*shuffled(rng, *rows_for(counts, labels)), labels)
    check_axis_labels(plot_confusion_matrix, check_cells(plot_confusion_matrix, figure, counts, labels))


@pytest.mark.parametrize(("malignant", "benign", "threshold"), [(30, 71, 11.5), (47, 23, 13)])
def test_screening_any_table(screening_scores, rng, malignant, benign, threshold):
    """Scores the malignant class, whether it is rare or common"""
    target = rng.permutation(np.repeat([0, 1], [malignant, benign]))
    screening_scores.matches_reference(rng.normal(14 - 3 * target, 2.5), target, threshold)


@pytest.mark.weight(0.25)
def test_screening_on_the_threshold(screening_scores, rng):
    """Predicts benign for a value on the threshold"""
    values, target = shuffled(rng, np.arange(30) // 3, np.arange(30) % 3 // 2)
    screening_scores.matches_reference(values, target, 6)
