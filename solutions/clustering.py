"""Clustering

Group rows that have no labels, by k-means and by single linkage. `X` is a 2-D
NumPy array of floats or integers, with a row for each point. It is never empty.
Distances are Euclidean, and no answer depends on a tie between two of them.
"""

import numpy as np
import pandas as pd

from grader import choice, partition, task, within

IMPORTS = ["import matplotlib.pyplot as plt", "import numpy as np", "import pandas as pd"]


def _distances(A, B):
    return np.linalg.norm(A[:, None] - B, axis=-1)


def _manhattan(A, B):
    return np.abs(A[:, None] - B).sum(axis=-1)


@task(
    points=2,
    scratch=True,
    hints=[
        "Make a table of distances with a row for each point and a column for each centroid.",
        "You need the position of the smallest distance, not the distance.",
    ],
)
def assign_clusters(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Return the index of the nearest centroid for each row of `X`.

    `centroids` has a row for each cluster. Distances are Euclidean. The result
    is 1-D, and the first centroid has index 0.

    Example: X = [[0, 0], [9, 8], [1, 2]] and centroids = [[10, 10], [1, 1]]
    give [1, 0, 1].
    """
    return _distances(X, centroids).argmin(axis=1)


@assign_clusters.mistake("Each row goes to its farthest centroid. The nearest has the smallest distance.")
def farthest(X, centroids):
    return _distances(X, centroids).argmax(axis=1)


@assign_clusters.mistake(
    "This is the nearest row for each centroid. Search the other axis: every row needs one centroid."
)
def nearest_row(X, centroids):
    return _distances(X, centroids).argmin(axis=0)


@assign_clusters.mistake(
    "These are the nearest centroids by Manhattan distance. Euclidean distance squares each difference "
    "before adding, and takes any root last."
)
def manhattan(X, centroids):
    return _manhattan(X, centroids).argmin(axis=1)


@assign_clusters.mistake(
    "You add the differences before you square them, so positive and negative ones cancel. Square each first."
)
def summed_first(X, centroids):
    return np.abs((X[:, None] - centroids).sum(axis=2)).argmin(axis=1)


@assign_clusters.mistake(
    "Clusters are numbered from 1. A label is a row index of `centroids`, and starts at 0."
)
def numbered_from_one(X, centroids):
    return assign_clusters(X, centroids) + 1


@assign_clusters.mistake("Only the first two columns count in your distance. `X` may have any number.")
def two_columns(X, centroids):
    return assign_clusters(X[:, :2], centroids[:, :2])


@assign_clusters.mistake("These are the smallest distances. Return the index of the nearest centroid.")
def distances_returned(X, centroids):
    return _distances(X, centroids).min(axis=1)


@distances_returned.variant
def squared_distances_returned(X, centroids):
    return distances_returned(X, centroids) ** 2


@task(
    points=2,
    scratch=True,
    unchanged=True,
    hints=["Select the rows of one cluster with a Boolean mask.", "Average each column separately."],
)
def update_centroids(X: np.ndarray, labels: np.ndarray, k: int) -> np.ndarray:
    """Return a new float array whose row `j` is the mean of cluster `j`.

    `labels` is an integer array with the cluster of each row, from 0 to k - 1.
    No cluster is empty. The result has `k` rows and the columns of `X`.

    Example: X = [[0, 0], [9, 8], [1, 2]], labels = [1, 0, 1] and k = 2 give
    [[9, 8], [0.5, 1]].
    """
    return np.array([X[labels == j].mean(axis=0) for j in range(k)])


@update_centroids.mistake(
    "The means lose their decimals when `X` holds integers. An array made like `X` holds integers "
    "too. Make it one of floats."
)
def integer_centroids(X, labels, k):
    return update_centroids(X, labels, k).astype(X.dtype)


@integer_centroids.variant
def always_integer(X, labels, k):
    return update_centroids(X, labels, k).astype(int)


@update_centroids.mistake("Each cluster is averaged into one number. A centroid has a mean for every column.")
def one_mean(X, labels, k):
    return np.array([X[labels == j].mean() for j in range(k)])


@one_mean.variant
def one_mean_repeated(X, labels, k):
    return np.repeat(one_mean(X, labels, k)[:, None], X.shape[1], axis=1)


@update_centroids.mistake("A cluster's sum has to be divided by the number of rows in that cluster.")
def wrong_count(X, labels, k):
    return np.array([X[labels == j].sum(axis=0) for j in range(k)])


@wrong_count.variant
def count_of_all_rows(X, labels, k):
    return wrong_count(X, labels, k) / len(X)


@update_centroids.mistake(
    "These are medians. The point with the least squared distance to a cluster is its mean."
)
def medians(X, labels, k):
    return np.array([np.median(X[labels == j], axis=0) for j in range(k)])


@update_centroids.mistake(
    "The centroids come in the order in which their labels first appear. Row j must belong to cluster j."
)
def order_of_appearance(X, labels, k):
    return update_centroids(X, labels, k)[list(dict.fromkeys(labels))]


@task(
    points=2,
    scratch=True,
    hints=[
        "`centroids[labels]` gives each row's own centroid, in the order of the rows.",
        "A squared Euclidean distance needs no square root.",
    ],
)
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
    """
    return float(np.sum((X - centroids[labels]) ** 2))


@kmeans_loss.mistake("The distances are added without being squared. The loss adds squared distances.")
def unsquared(X, labels, centroids):
    return np.linalg.norm(X - centroids[labels], axis=1).sum()


@kmeans_loss.mistake("The distances are added first and the total is squared. Square each one, then add.")
def total_squared(X, labels, centroids):
    return unsquared(X, labels, centroids) ** 2


@total_squared.variant
def cluster_totals_squared(X, labels, centroids):
    return sum(total_squared(X[labels == j], labels[labels == j], centroids) for j in set(labels))


@unsquared.variant
def root_of_total(X, labels, centroids):
    return np.linalg.norm(X - centroids[labels])


@kmeans_loss.mistake("This is an average. The loss here is the sum over all the rows.")
def averaged(X, labels, centroids):
    return kmeans_loss(X, labels, centroids) / len(X)


@averaged.variant
def averaged_cells(X, labels, centroids):
    return kmeans_loss(X, labels, centroids) / X.size


@kmeans_loss.mistake("You use each row's nearest centroid. Use the centroid that `labels` gives it.")
def labels_ignored(X, labels, centroids):
    return kmeans_loss(X, assign_clusters(X, centroids), centroids)


@kmeans_loss.mistake("You use the mean of each cluster. Use the centroids that you are given.")
def centroids_ignored(X, labels, centroids):
    return sum(np.sum((X[labels == j] - X[labels == j].mean(axis=0)) ** 2) for j in set(labels))


@kmeans_loss.mistake("You add the distances to all centroids. For each row, use only its own centroid.")
def all_centroids(X, labels, centroids):
    return np.sum(_distances(X, centroids) ** 2)


@kmeans_loss.mistake("A row's differences are added before they are squared, so they can cancel.")
def squared_last(X, labels, centroids):
    return np.sum((X - centroids[labels]).sum(axis=1) ** 2)


@task(
    points=1,
    scratch=True,
    uses=["kmeans_loss"],
    hints=["Every row counts once, whatever the size of its cluster and however many columns it has."],
)
def mean_kmeans_loss(
    X: np.ndarray,
    labels: np.ndarray,
    centroids: np.ndarray,
) -> float:
    """Return the mean squared distance from a row to its centroid.

    The arguments are the same as for `kmeans_loss`.

    Example: X = [[0, 0], [9, 8]], labels = [1, 0] and centroids =
    [[10, 10], [1, 1]] give (2 + 5) / 2 = 3.5.
    """
    return kmeans_loss(X, labels, centroids) / len(X)


@mean_kmeans_loss.mistake("You divide by the number of cells in the table. Divide by the number of rows.")
def per_cell(X, labels, centroids):
    return kmeans_loss(X, labels, centroids) / X.size


@mean_kmeans_loss.mistake("The sum is divided by the number of clusters. Divide by the number of rows.")
def per_cluster(X, labels, centroids):
    return kmeans_loss(X, labels, centroids) / len(centroids)


@mean_kmeans_loss.mistake(
    "Each cluster is averaged on its own, so a row of a small cluster counts for more. "
    "Average over all the rows."
)
def cluster_means(X, labels, centroids):
    squared = np.sum((X - centroids[labels]) ** 2, axis=1)
    return np.mean([squared[labels == j].mean() for j in set(labels)])


@cluster_means.variant
def cluster_means_added(X, labels, centroids):
    return cluster_means(X, labels, centroids) * len(set(labels))


@mean_kmeans_loss.mistake("This is the mean distance. Square each distance before averaging.")
def mean_distance(X, labels, centroids):
    return unsquared(X, labels, centroids) / len(X)


@mean_kmeans_loss.mistake("This is the square of the mean distance. Square each distance, then average.")
def mean_squared_last(X, labels, centroids):
    return mean_distance(X, labels, centroids) ** 2


@mean_kmeans_loss.mistake("You use each row's nearest centroid. Use the centroid that `labels` gives it.")
def mean_to_nearest(X, labels, centroids):
    return labels_ignored(X, labels, centroids) / len(X)


@task(
    points=3,
    scratch=True,
    uses=["assign_clusters", "update_centroids", "kmeans_loss"],
    unchanged=True,
    seconds=30,
    hints=[
        "Call your two functions in a loop: first assign, then update.",
        "Keep the previous labels, and stop only when a new assignment equals them in every row.",
    ],
)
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
    """
    labels, previous = assign_clusters(X, centroids), None
    while not np.array_equal(labels, previous):
        centroids = update_centroids(X, labels, len(centroids))
        labels, previous = assign_clusters(X, centroids), labels
    return labels, centroids


def _rounds(X, centroids, count, assign=assign_clusters, update=update_centroids):
    for _ in range(count):
        labels = assign(X, centroids)
        centroids = update(X, labels, len(centroids))
    return labels, centroids


@kmeans.mistake(
    "The loop ends after one round. If you compare old and new values, check that they are two arrays: "
    "after `old = new`, a change made in place shows in both."
)
def one_round(X, centroids):
    return _rounds(X, centroids, 1)


@one_round.variant
def one_round_relabelled(X, centroids):
    moved = _rounds(X, centroids, 1)[1]
    return assign_clusters(X, moved), moved


@kmeans.mistake(
    "The loop stops after a fixed number of rounds, while rows are still changing cluster. "
    "Let the assignments decide when to stop."
)
def fixed_rounds(X, centroids):
    return _rounds(X, centroids, 10)


@fixed_rounds.variant
def five_rounds(X, centroids):
    return _rounds(X, centroids, 5)


@fixed_rounds.variant
def twenty_rounds(X, centroids):
    return _rounds(X, centroids, 20)


@fixed_rounds.variant
def fifty_rounds(X, centroids):
    return _rounds(X, centroids, 50)


@fixed_rounds.variant
def hundred_rounds(X, centroids):
    return _at_most(X, centroids, 100)


@fixed_rounds.variant
def three_hundred_rounds(X, centroids):
    return _at_most(X, centroids, 300)


def _at_most(X, centroids, count, update=update_centroids):
    labels = None
    for _ in range(count):
        labels, previous = assign_clusters(X, centroids), labels
        if np.array_equal(labels, previous):
            break
        centroids = update(X, labels, len(centroids))
    return labels, centroids


@kmeans.mistake(
    "The centroids lose their decimals when they start as integers. A copy of an integer array can "
    "hold only integers. Make it one of floats."
)
def integer_start(X, centroids):
    return _at_most(X, centroids, 400, update=lambda *step: update_centroids(*step).astype(centroids.dtype))


@kmeans.mistake("The run starts from the first rows of `X`. Start from the centroids that you are given.")
def start_ignored(X, centroids):
    return kmeans(X, X[: len(centroids)])


@kmeans.mistake("The labels are right, but you return the starting centroids. Return the final ones.")
def start_returned(X, centroids):
    return kmeans(X, centroids)[0], centroids


@kmeans.mistake("The values are right, but the pair is reversed: the labels come first.")
def centroids_first(X, centroids):
    return kmeans(X, centroids)[::-1]


def _roughly(inertias):
    return [within(inertia, rel=0.25) for inertia in inertias]


@task(
    points=2,
    uses=["kmeans", "kmeans_loss"],
    compare=_roughly,
    seconds=30,
    hints=[
        "A fitted sklearn.cluster.KMeans keeps its loss in `inertia_`, and `n_init` sets "
        "the number of starts.",
        "range() stops before its second argument.",
    ],
)
def elbow_inertias(X: np.ndarray) -> list[float]:
    """Return the ten k-means inertias of `X`, for k = 1, 2, ..., 10.

    The inertia is the sum of the squared distances from the rows to their final
    centroids. For each k, keep the lowest of at least 10 random starts. Do not
    scale `X`. You may use any library. Starts differ, so a value within 25% of
    the expected one is right.

    Example: for k = 1, the only centroid is the mean of all rows.
    """
    return [_best_kmeans(X, k).inertia_ for k in range(1, 11)]


def _best_kmeans(X, k):
    from sklearn.cluster import KMeans

    return KMeans(k, n_init=10, random_state=0).fit(X)


@elbow_inertias.mistake("There are nine values, for k = 1 to 9. A range stops before its upper end.")
def stops_at_nine(X):
    return elbow_inertias(X)[:-1]


@elbow_inertias.mistake("The values start at k = 2. The first belongs to k = 1: all the rows in one cluster.")
def starts_at_two(X):
    return [_best_kmeans(X, k).inertia_ for k in range(2, 12)]


@starts_at_two.variant
def two_to_ten(X):
    return elbow_inertias(X)[1:]


@elbow_inertias.mistake(
    "These are mean distances, sometimes called distortions. The inertia is the sum of the squared distances."
)
def distortions(X):
    return [_best_kmeans(X, k).transform(X).min(axis=1).mean() for k in range(1, 11)]


@elbow_inertias.mistake("These are means over the rows. The inertia is the sum of the squared distances.")
def mean_inertias(X):
    return [inertia / len(X) for inertia in elbow_inertias(X)]


@elbow_inertias.mistake("These are the inertias of standardized columns. This task uses `X` as it is.")
def standardized(X):
    return elbow_inertias((X - X.mean(axis=0)) / X.std(axis=0))


@task(
    points=1,
    plot=True,
    seconds=20,
    hints=[
        "If you give a plot only y values, x starts at 0. Give it the values of k too.",
        "Both axes need a label.",
    ],
)
def plot_elbow(inertias: list[float]) -> None:
    """Draw the elbow plot, with k on the x axis and the inertia on the y axis.

    `inertias` is a list of any length. Its first value belongs to k = 1. Show
    every value, as a line, markers or bars. Label each axis with what it shows.
    Use Matplotlib, directly or through another library.
    """
    _draw_elbow(range(1, len(inertias) + 1), inertias)


def _draw_elbow(x, y, x_label="Number of clusters, k", y_label="Inertia"):
    import matplotlib.pyplot as plt

    _, axes = plt.subplots()
    axes.plot(x, y, marker="o")
    axes.set(xlabel=x_label, ylabel=y_label)


@plot_elbow.mistake(
    "Your curve starts at k = 0, so the elbow is at the wrong k. The first inertia is for k = 1."
)
def starts_at_zero(inertias):
    _draw_elbow(range(len(inertias)), inertias)


@plot_elbow.mistake("The axes are swapped. Put k on the x axis, and the inertia on the y axis.")
def axes_swapped(inertias):
    _draw_elbow(inertias, range(1, len(inertias) + 1))


@plot_elbow.mistake("The curve is right, but an axis has no label, so a reader cannot tell what it shows.")
def unlabelled(inertias):
    _draw_elbow(range(1, len(inertias) + 1), inertias, "", "")


@plot_elbow.mistake(
    "The curve is right, but the axis labels are swapped. The x axis shows k, and the y axis the inertia."
)
def labels_swapped(inertias):
    _draw_elbow(range(1, len(inertias) + 1), inertias, "Inertia", "Number of clusters, k")


@task(
    points=2,
    unchanged=True,
    hints=[
        "`table.groupby(labels)` groups the rows by an array of labels.",
        "A grouped table has the methods `mean` and `size`.",
    ],
)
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
    groups = table.groupby(labels)
    return groups.mean().assign(size=groups.size())


@describe_clusters.mistake("These are medians. Describe each cluster by its means, as k-means does.")
def described_by_medians(table, labels):
    return table.groupby(labels).median().assign(size=table.groupby(labels).size())


@describe_clusters.mistake(
    'The column "size" is missing. It tells the reader how many rows each cluster has.'
)
def size_missing(table, labels):
    return table.groupby(labels).mean()


@describe_clusters.mistake("Your sizes are shares of the table. Give the number of rows in each cluster.")
def size_as_share(table, labels):
    return describe_clusters(table, labels).assign(size=table.groupby(labels).size() / len(table))


@describe_clusters.mistake("These are sums. Divide each by the number of rows in its cluster.")
def described_by_sums(table, labels):
    return table.groupby(labels).sum().assign(size=table.groupby(labels).size())


@task(
    points=3,
    scratch=True,
    compare=partition,
    seconds=10,
    hints=[
        "Start with every row in a cluster of its own, and merge until k are left.",
        "Find the closest two rows that are in different clusters. Merge those two clusters completely.",
    ],
)
def single_linkage(X: np.ndarray, k: int) -> np.ndarray:
    """Return a cluster label for each row, for `k` single-linkage clusters.

    Each row starts as its own cluster. Merge the two closest clusters until `k`
    are left. The distance between two clusters is the Euclidean distance
    between their closest two rows. Two rows can be equal. `k` is from 1 to the
    number of rows. You may number the clusters in any way.

    Example: X = [[0], [10], [1], [3]] and k = 2 give [0, 1, 0, 0], or
    [1, 0, 1, 1].
    """
    return _link(_distances(X, X), k)


def _link(distances, k):
    labels = np.arange(len(distances))
    for _ in range(len(distances) - k):
        apart = np.where(labels[:, None] == labels, np.inf, distances)
        first, second = np.unravel_index(apart.argmin(), apart.shape)
        labels[labels == labels[second]] = labels[first]
    return labels


def _other_linkage(X, k, gap):
    from itertools import combinations

    clusters = [[row] for row in range(len(X))]
    while len(clusters) > k:
        first, second = min(combinations(clusters, 2), key=lambda pair: gap(X[pair[0]], X[pair[1]]))
        clusters.remove(second)
        first += second
    return [next(j for j, rows in enumerate(clusters) if row in rows) for row in range(len(X))]


@single_linkage.mistake(
    "You compare clusters by their farthest rows, their average distance or their centres. Single "
    "linkage uses only their closest two rows."
)
def other_linkage(X, k):
    return _other_linkage(X, k, lambda A, B: _distances(A, B).max())


@other_linkage.variant
def average_linkage(X, k):
    return _other_linkage(X, k, lambda A, B: _distances(A, B).mean())


@other_linkage.variant
def centroid_linkage(X, k):
    return _other_linkage(X, k, lambda A, B: np.linalg.norm(A.mean(axis=0) - B.mean(axis=0)))


@single_linkage.mistake(
    "The merging stops one step early or late. From n rows, k clusters take n - k merges."
)
def off_by_one(X, k):
    return single_linkage(X, k + 1)


@off_by_one.variant
def one_merge_more(X, k):
    return single_linkage(X, max(k - 1, 1))


@single_linkage.mistake(
    "A close pair counts as a merge even when both rows are already in one cluster, so too many clusters "
    "are left. Skip such pairs."
)
def counts_inner_pairs(X, k):
    labels = np.arange(len(X))
    pairs = np.transpose(np.triu_indices(len(X), 1))
    for first, second in pairs[_distances(X, X)[tuple(pairs.T)].argsort()][: len(X) - k]:
        labels[labels == labels[second]] = labels[first]
    return labels


@single_linkage.mistake("Your merge moves only one row of the closest pair. Move all rows of its cluster.")
def companions_left_behind(X, k):
    labels = np.arange(len(X))
    pairs = np.transpose(np.triu_indices(len(X), 1))
    for first, second in pairs[_distances(X, X)[tuple(pairs.T)].argsort()]:
        if len(set(labels)) > k:
            labels[second] = labels[first]
    return labels


@single_linkage.mistake(
    "You do not merge equal rows first. To stop a row from pairing with itself, skip the diagonal of "
    "the distance table. Do not skip every 0."
)
def zero_distances_masked(X, k):
    distances = _distances(X, X)
    return _link(np.where(distances == 0, distances.max() + 1, distances), k)


@single_linkage.mistake("These are the clusters under Manhattan distance. Use the Euclidean distance.")
def manhattan_linkage(X, k):
    return _link(_manhattan(X, X), k)


@single_linkage.mistake(
    "You compute distances twice: you cluster the rows of the distance table as if they were points."
)
def distances_of_distances(X, k):
    return single_linkage(_distances(X, X), k)


@task(
    points=2,
    plot=True,
    seconds=20,
    hints=[
        "scipy.cluster.hierarchy has `linkage` to make the merges and `dendrogram` to draw them.",
        "A dendrogram changes the order of its leaves. Pass the names as `labels`; do not set the ticks "
        "afterwards.",
    ],
)
def plot_dendrogram(X: np.ndarray, names: list[str]) -> None:
    """Draw the single-linkage dendrogram of the rows of `X`.

    `names` holds a name for each row, and each leaf must show its name. The
    height of a merge is the Euclidean distance between the closest two rows of
    its clusters. Do not scale `X`. The tree may point in any direction. Use
    Matplotlib, directly or through a library such as SciPy.
    """
    _draw_tree(X, names)


def _draw_tree(X, names, method="single"):
    import matplotlib.pyplot as plt
    from scipy.cluster.hierarchy import dendrogram, linkage

    _, axes = plt.subplots()
    dendrogram(linkage(X, method), labels=names, ax=axes)
    return axes


@plot_dendrogram.mistake(
    "The first merge is right, but later ones are too high: this is another linkage, such as Ward's or "
    "complete. Single linkage merges at the distance of the closest two rows."
)
def not_single(X, names):
    _draw_tree(X, names, "ward")


@plot_dendrogram.mistake(
    "A square table of distances was clustered as if its rows were points. "
    "Give `linkage` the points themselves."
)
def distances_as_points(X, names):
    _draw_tree(_distances(X, X), names)


@plot_dendrogram.mistake("The leaves show row numbers. Label them with `names`.")
def row_numbers(X, names):
    _draw_tree(X, None)


@plot_dendrogram.mistake(
    "The names are in their original order, but the tree has changed the order of its leaves. So the "
    "names are under the wrong branches."
)
def names_in_row_order(X, names):
    _draw_tree(X, None).set_xticklabels(names)


# In a table of wines, proline has a standard deviation of 315. Each other
# column has less than 15. You run k-means without scaling. What do the clusters
# mainly show?
choice(
    "unscaled_wines",
    {
        "The grape varieties, because k-means finds the true classes.": (
            "k-means never sees the classes. It finds rows that are close, and here the units decide what"
            " is close."
        ),
        "All columns equally, because each is used once in a distance.": (
            "Each column is used once, but its differences are squared as they are. Those of proline are "
            "far larger."
        ),
        "The most useful column, because k-means learns a weight for each.": (
            "k-means learns no weights. Proline matters most only because its numbers are large."
        ),
        "Low, medium and high proline, and little else.": True,
    },
    hints=["Which column adds the most to a squared distance?"],
)

# The inertias for k = 1 to 6 are 900, 480, 170, 150, 135 and 124. What is the
# best conclusion?
choice(
    "choosing_k",
    {
        "Use k = 6, because it has the lowest inertia of all.": (
            "The best inertia always falls as k grows, down to 0 when every row is alone. The lowest "
            "value does not show the best k."
        ),
        "Try k = 3, and inspect whether its clusters make sense.": True,
        "Use k = 2, because the largest decrease ends at that value.": (
            "The third cluster still lowers the inertia by 310. The elbow is where the decreases become "
            "small."
        ),
        "The elbow proves that the data has exactly three real groups.": (
            "An elbow is only a hint. k-means returns clusters for any data, so you must still inspect them."
        ),
    },
    hints=["Compute how much each further cluster lowers the inertia."],
)

# A truncated dendrogram has a leaf with the label "(18)". What does this leaf
# stand for?
choice(
    "truncated_leaf",
    {
        "A cluster of 18 rows, whose own merges are hidden.": True,
        "The single row that has the number 18 in the table.": (
            "A single row has its number without brackets. A number in brackets is a count of rows."
        ),
        "A cluster that was merged at a distance of 18.": (
            "Distances are the heights on the other axis. The label of a leaf does not give a distance."
        ),
        "18 outliers, which were removed before the clustering.": (
            "Truncating changes only the picture. All rows are still in the clustering."
        ),
    },
    hints=["A truncated dendrogram shows only the last merges. What happened to the earlier ones?"],
)
