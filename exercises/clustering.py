"""Clustering

Group rows that have no labels, by k-means and by single linkage.
`X` is a non-empty 2-D NumPy array, of floats or of integers, with one row for each point.
Distances are Euclidean, and no answer depends on a tie between two of them.
"""

import matplotlib.pyplot as plt
import numpy as np


def assign_clusters(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Return the index of the nearest centroid for each row of `X`.

    `centroids` has one row for each cluster and the columns of `X`. Distances are Euclidean and do not tie.
    The result is 1-D, and the first centroid has index 0.

    Example: X = [[0, 0], [9, 8], [1, 2]] and centroids = [[10, 10], [1, 1]] give [1, 0, 1].

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def update_centroids(X: np.ndarray, labels: np.ndarray, k: int) -> np.ndarray:
    """Return a new float array whose row `j` is the mean of cluster `j`.

    `labels` is an integer array with the cluster, 0 to k - 1, of each row of `X`. No cluster is empty.
    The result has `k` rows and the columns of `X`.

    Example: X = [[0, 0], [9, 8], [1, 2]], labels = [1, 0, 1] and k = 2 give [[9, 8], [0.5, 1]].

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def kmeans_loss(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> float:
    """Return the sum of the squared distances from the rows of `X` to their assigned centroids.

    `labels` is an integer array, and row `i` is assigned to `centroids[labels[i]]`. Take both as given:
    that centroid need not be the nearest one, nor the mean of its cluster.

    Example: X = [[0, 0], [9, 8]], labels = [1, 0] and centroids = [[10, 10], [1, 1]] give 2 + 5 = 7.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def mean_kmeans_loss(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> float:
    """Return the mean, over the rows of `X`, of the squared distance to the assigned centroid.

    `labels` is an integer array, and row `i` is assigned to `centroids[labels[i]]`. Take both as given:
    that centroid need not be the nearest one, nor the mean of its cluster.

    Example: X = [[0, 0], [9, 8]], labels = [1, 0] and centroids = [[10, 10], [1, 1]] give (2 + 5) / 2 = 3.5.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def kmeans(X: np.ndarray, centroids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Run k-means from the given centroids, and return new arrays `(labels, centroids)`.

    Assign each row to its nearest centroid, move each centroid to the mean of its rows, and repeat until the
    assignments stop changing, however many rounds that takes. Cluster `j` is the one that started at
    `centroids[j]`. There may be just one. No cluster ever becomes empty, and distances do not tie.
    Either argument may hold integers.

    Example: X = [[0], [2], [3], [10]] and centroids = [[0], [3]] give ([0, 0, 0, 1], [[1.6667], [10]]).

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def elbow_inertias(X: np.ndarray) -> list[float]:
    """Return the ten k-means inertias of `X`, for k = 1, 2, ..., 10.

    The inertia is the sum of the squared distances from the rows to their centroids, once k-means has
    converged. For each k, keep the lowest of at least 10 random starts. Use `X` as it is, without scaling;
    it has at least 50 rows. Any library is allowed. Starts differ, so each value may be 25% off.

    Example: the first value is the sum of the squared distances to the mean of all the rows.
    """
    raise NotImplementedError


def plot_elbow(inertias: list[float]) -> None:
    """Draw the elbow plot: k along the x axis and the inertia up the y axis.

    `inertias` is a list of any length, whose first value belongs to k = 1. Show every value, as a line,
    markers or bars, and label both axes. Draw with Matplotlib, directly or through any library.
    What you return does not matter.
    """
    raise NotImplementedError


def single_linkage(X: np.ndarray, k: int) -> np.ndarray:
    """Return a cluster label for each row of `X`, once single linkage has left `k` clusters.

    Every row starts as its own cluster, and the two closest clusters merge again and again. The distance
    between two clusters is the Euclidean distance between their closest two rows. Two rows may be equal,
    but no tie decides the answer. `k` is from 1 to the number of rows. Number the clusters in any way.

    Example: X = [[0], [10], [1], [3]] and k = 2 give [0, 1, 0, 0], or [1, 0, 1, 1].

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def plot_dendrogram(X: np.ndarray, names: list[str]) -> None:
    """Draw the single-linkage dendrogram of the rows of `X`.

    `names` holds a distinct name for each row, and each leaf must show its name. Each merge is a bracket
    whose height is the Euclidean distance between the closest two rows of the clusters that it joins.
    Use `X` as it is, without scaling. The tree may point in any direction.
    Draw with Matplotlib, directly or through any library, such as SciPy. What you return does not matter.
    """
    raise NotImplementedError
