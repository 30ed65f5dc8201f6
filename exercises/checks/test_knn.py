import numpy as np
import pytest

from grader import lines, load_dataset

POINTS = np.array([[1.0, 0.0], [0.0, 2.0], [2.0, 2.0], [-3.0, 0.0], [3.0, -4.0]])
CLASSES = np.array([1, 0, 0, 1, 1])
ORIGIN = np.array([[0.0, 0.0]])
ELSEWHERE = np.array([[0.0, 0.0], [-1.5, 1.5], [2.25, 0.75], [3.0, -2.5], [-0.5, 3.0], [-2.0, -3.0]])

TUMOURS = load_dataset("breast_cancer")
SAMPLES = [14, 2, 12]  # the first row of each; no distances tie in these


def tumour_parts(first):
    """Return X and y of 27 training rows, then of 14 validation rows, then of 14 test rows."""
    parts = TUMOURS[first::21], TUMOURS[first + 1 :: 42], TUMOURS[first + 2 :: 42]
    return [
        part[columns].to_numpy() for part in parts for columns in (["mean radius", "mean texture"], "target")
    ]


def test_distances_worked_example(euclidean_distances):
    """From the origin to the lesson's five points"""
    euclidean_distances.matches_reference(ORIGIN, POINTS)


def test_distances_integers(euclidean_distances):
    """Handles integer tables with three features"""
    A, B = np.array([[1, -2, 0], [4, 0, 1]]), np.array([[0, 0, 3], [1, -2, 0]])
    euclidean_distances.matches_reference(A, B)


@pytest.mark.parametrize("k", [1, 3, 5])
def test_predict_worked_example(knn_predict, k):
    """The lesson's five points vote, from one of them to all"""
    knn_predict.matches_reference(POINTS, CLASSES, ELSEWHERE, k)


@pytest.mark.parametrize("labels", [[7, 2, 2, 7, 4], [1, -1, -1, 1, 1]], ids=["three-classes", "negative"])
def test_predict_any_labels(knn_predict, labels):
    """Labels can be any integers"""
    knn_predict.matches_reference(POINTS, np.array(labels), ELSEWHERE, 3)


def test_predict_tumours(knn_predict):
    """Classifies tumours by radius and texture"""
    knn_predict.matches_reference(*tumour_parts(SAMPLES[1])[:3], 3)


@pytest.mark.parametrize("first", SAMPLES[:2])
def test_scores_tumours(scores_by_k, first):
    """Scores every k on a sample of tumours"""
    scores_by_k.matches_reference(*tumour_parts(first)[:4])


@pytest.mark.picture
def test_scores_picture(scores_by_k):
    """Your scores beside the expected ones"""
    for title, score in [("Expected (even k may differ)", scores_by_k.reference), ("Yours", scores_by_k)]:
        columns = np.asarray(score(*tumour_parts(SAMPLES[0])[:4])).T
        curves = dict(zip(["Accuracy", "Sensitivity", "Specificity"], columns, strict=True))
        scores_by_k.show(lines(title, range(1, 20), curves, x_label="k", y_label="Score"))


@pytest.mark.parametrize("first", SAMPLES)
def test_best_tumours(best_k, first):
    """Chooses k on a sample of tumours, and tests it on another"""
    best_k.matches_reference(*tumour_parts(first))
