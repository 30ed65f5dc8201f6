"""A model-written further solution, in plain Python loops."""

import math
import random

import matplotlib.pyplot as plt
import pandas as pd


def assign_clusters(X, centroids):
    labels = []
    for row in X:
        distances = [math.dist(row, centroid) for centroid in centroids]
        labels.append(distances.index(min(distances)))
    return labels


def update_centroids(X, labels, k):
    members = [[] for _ in range(k)]
    for row, label in zip(X, labels, strict=True):
        members[label].append(row)
    return [[math.fsum(column) / len(rows) for column in zip(*rows, strict=True)] for rows in members]


def kmeans_loss(X, labels, centroids):
    total = 0.0
    for row, label in zip(X, labels, strict=True):
        total += math.dist(row, centroids[label]) ** 2
    return total


def mean_kmeans_loss(X, labels, centroids):
    return kmeans_loss(X, labels, centroids) / len(X)


def kmeans(X, centroids):
    previous = None
    while True:
        labels = list(assign_clusters(X, centroids))
        if labels == previous:
            return labels, centroids
        centroids = update_centroids(X, labels, len(centroids))
        previous = labels


def inertia_from(rows, centroids):
    """Run k-means, dropping any centroid that loses all its rows."""
    previous = None
    while True:
        labels = list(assign_clusters(rows, centroids))
        if labels == previous:
            return kmeans_loss(rows, labels, centroids)
        used = sorted(set(labels))
        previous = [used.index(label) for label in labels]
        centroids = update_centroids(rows, previous, len(used))


def elbow_inertias(X):
    rows = X.tolist()
    chance = random.Random(1)
    return [min(inertia_from(rows, chance.sample(rows, k)) for _ in range(10)) for k in range(1, 11)]


def plot_elbow(inertias):
    for k, inertia in enumerate(inertias, start=1):
        plt.scatter(k, inertia)
    plt.xlabel("k")
    plt.ylabel("Inertia")
    plt.show()


def closest_clusters(X, clusters):
    pairs = []
    for j in range(len(clusters)):
        for i in range(j):
            pairs.append((min(math.dist(X[a], X[b]) for a in clusters[i] for b in clusters[j]), i, j))
    return min(pairs)


def describe_clusters(table, labels):
    rows = {}
    for label in dict.fromkeys(labels):
        members = table[labels == label]
        rows[label] = {name: sum(members[name]) / len(members) for name in table} | {"size": len(members)}
    return pd.DataFrame.from_dict(rows, orient="index")


def single_linkage(X, k):
    clusters = [[i] for i in range(len(X))]
    while len(clusters) > k:
        _, i, j = closest_clusters(X, clusters)
        clusters[i] += clusters.pop(j)
    labels = [0] * len(X)
    for number, cluster in enumerate(clusters):
        for i in cluster:
            labels[i] = number
    return labels


def plot_dendrogram(X, names):
    clusters = [[i] for i in range(len(X))]
    merges = []
    while len(clusters) > 1:
        height, i, j = closest_clusters(X, clusters)
        merges.append((clusters[i][0], clusters[j][0], height))
        clusters[i] += clusters.pop(j)
    tops = {row: (place, 0) for place, row in enumerate(clusters[0])}
    for a, b, height in merges:
        (left, left_top), (right, right_top) = tops[a], tops[b]
        plt.plot([left, left, right, right], [left_top, height, height, right_top], color="black")
        tops[a] = ((left + right) / 2, height)
    plt.xticks(range(len(X)), [names[row] for row in clusters[0]])


unscaled_wines = "D"
choosing_k = "B"
truncated_leaf = "A"
