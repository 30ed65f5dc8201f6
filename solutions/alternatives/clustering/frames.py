"""A model-written further solution, with pandas and library calls."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.cluster import hierarchy
from sklearn.cluster import KMeans


def assign_clusters(X, centroids):
    return pd.DataFrame(np.square(centroids).sum(axis=1) - 2 * X @ np.transpose(centroids)).idxmin(axis=1)


def update_centroids(X, labels, k):
    return pd.DataFrame(X).groupby(labels).mean()


def kmeans_loss(X, labels, centroids):
    return pd.DataFrame(X - centroids[labels]).pow(2).sum().sum()


def mean_kmeans_loss(X, labels, centroids):
    return np.float32(pd.DataFrame(X - centroids[labels]).pow(2).sum(axis=1).mean())


def kmeans(X, centroids):
    while True:
        labels = assign_clusters(X, centroids)
        moved = np.asarray(update_centroids(X, labels, len(centroids)))
        if np.array_equal(moved, centroids):
            return [labels, pd.DataFrame(moved)]
        centroids = moved


def elbow_inertias(X):
    return pd.Series({k: KMeans(k, n_init=10, random_state=3).fit(X).inertia_ for k in range(1, 11)})


def plot_elbow(inertias):
    series = pd.Series(inertias, index=range(1, len(inertias) + 1))
    return series.plot.bar(xlabel="Number of clusters", ylabel="Within-cluster sum of squares")


def describe_clusters(table, labels):
    summary = table.assign(cluster=labels).pivot_table(index="cluster", aggfunc="mean")[table.columns]
    summary["size"] = pd.Series(labels).value_counts()
    return summary


def single_linkage(X, k):
    """Cut the longest edges of the minimum spanning tree."""
    distances = np.linalg.norm(X[:, None] - X[None], axis=2)
    reach = pd.Series(distances[0]).drop(0)
    joins = {0: np.inf}
    while len(reach):
        row = reach.idxmin()
        joins[row] = reach.pop(row)
        reach = np.minimum(reach, distances[row, reach.index])
    return pd.Series(joins).rank(ascending=False).le(k).cumsum().sort_index()


def plot_dendrogram(X, names):
    figure, axes = plt.subplots()
    hierarchy.dendrogram(hierarchy.single(X), labels=names, orientation="left", ax=axes)
    return figure


unscaled_wines = "D"
choosing_k = "B"
truncated_leaf = "A"
