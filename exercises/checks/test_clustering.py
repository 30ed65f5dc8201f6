import numpy as np
import pandas as pd
import pytest
from clustering_helpers import check_dendrogram, check_elbow

from grader import lines, load_dataset

LINE = np.array([[0.0], [2.0], [3.0], [10.0]])
SPACE = np.array([[0, 0, 0], [9, 8, 1], [1, 2, 7], [4, -4, 2], [8, 5, 0], [3, 3, 9], [2, 0, 0]])
SPACE_LABELS = np.array([2, 0, 1, 2, 0, 1, 2])
SPACE_CENTROIDS = np.array([[6.0, 6.0, 2.5], [0.0, 1.0, 8.0], [7.0, -6.0, 1.0]])
ASSIGNED = [
    (np.array([[0.0, 0.0], [9.0, 8.0]]), np.array([1, 0]), np.array([[10.0, 10.0], [1.0, 1.0]])),
    (LINE, np.array([0, 0, 0, 1]), np.array([[5 / 3], [10.0]])),
]
TOWNS = np.array([[0, 0], [12, 5], [3, 4], [12, 7], [3, 5]])


@pytest.fixture
def customers():
    return load_dataset("synthetic_customers")[["age", "income", "spending_score"]].to_numpy()


@pytest.mark.parametrize(
    ("X", "centroids"), [([[0, 0], [9, 8], [1, 2]], [[10, 10], [1, 1]]), (LINE, [[0.0], [3.0]])]
)
def test_assign_examples(assign_clusters, X, centroids):
    """The worked examples"""
    assign_clusters.matches_reference(np.array(X), np.array(centroids))


@pytest.mark.parametrize(
    ("X", "centroids"),
    [
        ([[0, 0], [7, 1], [2, 6], [-6, 5]], [[5, 0], [3, 3], [-6, 7]]),
        ([[1, 1, 9], [4, 4, 0], [0, 1, 1], [5, 3, 8]], [[0, 0, 0], [5, 4, 9]]),
    ],
)
def test_assign_euclidean(assign_clusters, X, centroids):
    """The distance is Euclidean, over all the columns"""
    assign_clusters.matches_reference(np.array(X), np.array(centroids))


def test_update_example(update_centroids):
    """The worked example: the first move"""
    update_centroids.matches_reference(LINE, np.array([0, 1, 1, 1]), 2)


@pytest.mark.parametrize(
    ("X", "labels", "k"), [([[0, 0], [9, 8], [1, 2]], [1, 0, 1], 2), (SPACE, SPACE_LABELS, 3)]
)
def test_update_integers(update_centroids, X, labels, k):
    """Integer points, with labels in no order"""
    update_centroids.matches_reference(np.array(X), np.array(labels), k)


@pytest.mark.parametrize("arguments", ASSIGNED)
def test_loss_examples(kmeans_loss, arguments):
    """The worked examples"""
    kmeans_loss.matches_reference(*arguments)


def test_loss_as_given(kmeans_loss):
    """Labels and centroids are taken as given"""
    kmeans_loss.matches_reference(SPACE, SPACE_LABELS, SPACE_CENTROIDS)


@pytest.mark.parametrize("arguments", ASSIGNED)
def test_mean_loss_examples(mean_kmeans_loss, arguments):
    """The worked examples"""
    mean_kmeans_loss.matches_reference(*arguments)


def test_mean_loss_unequal_clusters(mean_kmeans_loss):
    """Three columns, and clusters of unequal size"""
    mean_kmeans_loss.matches_reference(SPACE, SPACE_LABELS, SPACE_CENTROIDS)


@pytest.mark.parametrize("kind", [float, int])
def test_kmeans_example(kmeans, kind):
    """The worked example, in floats and in integers"""
    kmeans.matches_reference(LINE.astype(kind), np.array([[0], [3]], dtype=kind))


def test_kmeans_many_rounds(kmeans):
    """A poor start, which takes over twenty rounds"""
    X = np.arange(1, 61).reshape(-1, 1) ** 1.1
    kmeans.matches_reference(X, X[:6])


def test_kmeans_customers(kmeans, customers):
    """Four segments among forty customers"""
    kmeans.matches_reference(customers[:40], customers[:4] + np.array([0.13, 0.29, 0.47]))


def test_inertias_customers(elbow_inertias, customers):
    """The customers' age, income and spending score"""
    elbow_inertias.matches_reference(customers)


@pytest.mark.picture
def test_inertias_picture(elbow_inertias, customers):
    curves = {"yours": elbow_inertias(customers), "expected": elbow_inertias.reference(customers)}
    elbow_inertias.show(
        lines("Inertia of the customers", range(1, 11), curves, x_label="k", y_label="inertia")
    )


def test_elbow_ten_values(plot_elbow):
    """Ten inertias above k = 1 to 10, on labelled axes"""
    check_elbow(plot_elbow, [980.0, 560.0, 310.0, 150.0, 131.0, 116.0, 104.0, 95.0, 88.0, 83.0])


def test_describe_example(describe_clusters):
    """Three ages in two clusters"""
    describe_clusters.matches_reference(pd.DataFrame({"age": [20, 30, 70]}), np.array([1, 1, 0]))


def test_describe_columns(describe_clusters):
    """Three columns, and clusters of unequal size"""
    describe_clusters.matches_reference(pd.DataFrame(SPACE, columns=["x", "y", "z"]), SPACE_LABELS)


@pytest.mark.parametrize("k", [2, 3])
def test_linkage_example(single_linkage, k):
    """The worked example: five towns"""
    single_linkage.matches_reference(TOWNS, k)


@pytest.mark.parametrize(
    ("X", "k"),
    [
        ([[0], [10], [21], [33], [46], [60], [75]], 2),
        (
            [
                [0.0, 0.0],
                [1.0, 0.1],
                [0.4, 0.7],
                [3.0, 0.0],
                [5.2, 0.3],
                [7.6, 0.1],
                [10.1, 0.4],
                [13.0, 0.0],
            ],
            2,
        ),
        ([[0, 0], [3, 3], [-5, 0], [20, 1]], 3),
    ],
)
def test_linkage_chains(single_linkage, X, k):
    """Chains stay together, by Euclidean distance"""
    single_linkage.matches_reference(np.array(X), k)


def test_dendrogram_example(plot_dendrogram):
    """The worked example: five towns"""
    groups = [set("CE"), set("BD"), set("ACE"), set("ABCDE")]
    check_dendrogram(plot_dendrogram, TOWNS, list("ABCDE"), [1, 2, 5, 9], groups)
