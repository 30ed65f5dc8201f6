"""Clustering

Group rows that have no labels, by k-means and by single linkage. `X` is a 2-D
NumPy array of floats or integers, with a row for each point. It is never empty.
Distances are Euclidean, and no answer depends on a tie between two of them.
"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd


def assign_clusters(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Return the index of the nearest centroid for each row of `X`.

    `centroids` has a row for each cluster. Distances are Euclidean. The result
    is 1-D, and the first centroid has index 0.

    Example: X = [[0, 0], [9, 8], [1, 2]] and centroids = [[10, 10], [1, 1]]
    give [1, 0, 1].

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def update_centroids(X: np.ndarray, labels: np.ndarray, k: int) -> np.ndarray:
    """Return a new float array whose row `j` is the mean of cluster `j`.

    `labels` is an integer array with the cluster of each row, from 0 to k - 1.
    No cluster is empty. The result has `k` rows and the columns of `X`.

    Example: X = [[0, 0], [9, 8], [1, 2]], labels = [1, 0, 1] and k = 2 give
    [[9, 8], [0.5, 1]].

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def kmeans_loss(
    X: np.ndarray,
    labels: np.ndarray,
    centroids: np.ndarray,
) -> float:
    """Return the sum of the squared distances from the rows to their centroids.

    Row `i` belongs to `centroids[labels[i]]`. Use that centroid, even if
    another is nearer, or if it is not the mean of its cluster.

    Example: X = [[0, 0], [9, 8]], labels = [1, 0] and centroids =
    [[10, 10], [1, 1]] give 2 + 5 = 7.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def mean_kmeans_loss(
    X: np.ndarray,
    labels: np.ndarray,
    centroids: np.ndarray,
) -> float:
    """Return the mean squared distance from a row to its centroid.

    The arguments are the same as for `kmeans_loss`.

    Example: X = [[0, 0], [9, 8]], labels = [1, 0] and centroids =
    [[10, 10], [1, 1]] give (2 + 5) / 2 = 3.5.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def kmeans(
    X: np.ndarray,
    centroids: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Run k-means from `centroids`, and return new arrays `(labels,
    centroids)`.

    Assign each row to its nearest centroid. Move each centroid to the mean of
    its rows. Repeat until no label changes, even if that takes very many
    rounds. Cluster `j` is the one that started at `centroids[j]`. No cluster
    becomes empty. Both arguments can hold integers.

    Example: X = [[0], [2], [3], [10]] and centroids = [[0], [3]] give
    ([0, 0, 0, 1], [[1.6667], [10]]).

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def elbow_inertias(X: np.ndarray) -> list[float]:
    """Return the ten k-means inertias of `X`, for k = 1, 2, ..., 10.

    The inertia is the sum of the squared distances from the rows to their final
    centroids. For each k, keep the lowest of at least 10 random starts. Do not
    scale `X`. You may use any library. Starts differ, so a value within 25% of
    the expected one is right.

    Example: for k = 1, the only centroid is the mean of all rows.
    """
    raise NotImplementedError


def plot_elbow(inertias: list[float]) -> None:
    """Draw the elbow plot, with k on the x axis and the inertia on the y axis.

    `inertias` is a list of any length. Its first value belongs to k = 1. Show
    every value, as a line, markers or bars. Label each axis with what it shows.
    Use Matplotlib, directly or through another library.
    """
    raise NotImplementedError


def describe_clusters(table: pd.DataFrame, labels: np.ndarray) -> pd.DataFrame:
    """Return a new table with the column means and the size of each cluster.

    `labels` is an integer array with the cluster of each row of `table`. The
    result has a row for each cluster, with the cluster's label as its index. It
    has the columns of `table`, and then the column "size": the number of rows.

    Example: a column "age" of 20, 30, 70 and the labels [1, 1, 0] give

            age  size
        0  70.0     1
        1  25.0     2
    """
    raise NotImplementedError


def single_linkage(X: np.ndarray, k: int) -> np.ndarray:
    """Return a cluster label for each row, for `k` single-linkage clusters.

    Each row starts as its own cluster. Merge the two closest clusters until `k`
    are left. The distance between two clusters is the Euclidean distance
    between their closest two rows. Two rows can be equal. `k` is from 1 to the
    number of rows. You may number the clusters in any way.

    Example: X = [[0], [10], [1], [3]] and k = 2 give [0, 1, 0, 0], or
    [1, 0, 1, 1].

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


def plot_dendrogram(X: np.ndarray, names: list[str]) -> None:
    """Draw the single-linkage dendrogram of the rows of `X`.

    `names` holds a name for each row, and each leaf must show its name. The
    height of a merge is the Euclidean distance between the closest two rows of
    its clusters. Do not scale `X`. The tree may point in any direction. Use
    Matplotlib, directly or through a library such as SciPy.
    """
    raise NotImplementedError


# In a table of wines, proline has a standard deviation of 315. Each other
# column has less than 15. You run k-means without scaling. What do the clusters
# mainly show?

# Answer to unscaled_wines
# Give the letter of the right option in quotes, in the form "X".
#   A. The grape varieties, because k-means finds the true classes.
#   B. All columns equally, because each is used once in a distance.
#   C. The most useful column, because k-means learns a weight for each.
#   D. Low, medium and high proline, and little else.
unscaled_wines = ...
# End of answer

# The inertias for k = 1 to 6 are 900, 480, 170, 150, 135 and 124. What is the
# best conclusion?

# Answer to choosing_k
# Give the letter of the right option in quotes, in the form "X".
#   A. Use k = 6, because it has the lowest inertia of all.
#   B. Try k = 3, and inspect whether its clusters make sense.
#   C. Use k = 2, because the largest decrease ends at that value.
#   D. The elbow proves that the data has exactly three real groups.
choosing_k = ...
# End of answer

# A truncated dendrogram has a leaf with the label "(18)". What does this leaf
# stand for?

# Answer to truncated_leaf
# Give the letter of the right option in quotes, in the form "X".
#   A. A cluster of 18 rows, whose own merges are hidden.
#   B. The single row that has the number 18 in the table.
#   C. A cluster that was merged at a distance of 18.
#   D. 18 outliers, which were removed before the clustering.
truncated_leaf = ...
# End of answer
