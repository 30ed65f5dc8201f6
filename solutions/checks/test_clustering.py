import numpy as np
import pandas as pd
import pytest
from clustering_helpers import check_dendrogram, check_elbow
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cdist, pdist


def points(rng, rows, columns, kind=float):
    return rng.uniform(-40, 40, (rows, columns)).astype(kind)


def clear_winners(X, centroids, margin=0.01):
    """Whether each row is plainly nearer to one centroid than to the next."""
    return (np.diff(np.sort(cdist(X, centroids))[:, :2]) > margin).all()


def assignable(rng, rows, columns, k, kind=float, centroid_kind=float):
    while True:
        X, centroids = points(rng, rows, columns, kind), points(rng, k, columns, centroid_kind)
        if clear_winners(X, centroids):
            return X, centroids


@pytest.mark.parametrize(("rows", "columns", "k"), [(40, 2, 5), (40, 5, 3), (30, 3, 12), (9, 1, 3)])
def test_assign_floats(assign_clusters, rng, rows, columns, k):
    """One to five columns, and up to twelve centroids"""
    assign_clusters.matches_reference(*assignable(rng, rows, columns, k))


@pytest.mark.parametrize("centroid_kind", [int, float])
def test_assign_integers(assign_clusters, rng, centroid_kind):
    """Integer points, and centroids that lie close together"""
    while True:
        X, centroids = rng.integers(-4, 5, (30, 3)), rng.uniform(-4, 4, (3, 3))
        if centroid_kind is int:
            # Squared distances to centroids of unlike parity cannot tie.
            centroids = np.array([[2, -1, 1], [-1, 2, 0]]) * rng.choice([-1, 1], 3)
        if clear_winners(X, centroids):
            break
    assign_clusters.matches_reference(X, centroids)
    # The fractions decide where the middle row goes.
    shift = rng.integers(0, 20)
    assign_clusters.matches_reference(np.array([[0], [2], [5]]) + shift, np.array([[2.8], [1.9]]) + shift)


@pytest.mark.parametrize(
    ("rows", "columns", "k", "scale"),
    [(1, 3, 4, 1), (5, 2, 1, 1), (4, 4, 4, 1), (25, 4, 4, 1000), (25, 2, 4, 1e-5)],
)
def test_assign_shapes(assign_clusters, rng, rows, columns, k, scale):
    """One row, one centroid, square tables, and long and short distances"""
    X, centroids = assignable(rng, rows, columns, k)
    assign_clusters.matches_reference(X * scale, centroids * scale)


def labels_for(rng, rows, k):
    """Every cluster is used, the last comes first, and sizes differ."""
    return np.concatenate([np.arange(k)[::-1], rng.integers(k // 2, k, rows - k)])


@pytest.mark.parametrize(("rows", "columns", "k"), [(14, 2, 3), (20, 5, 4), (9, 1, 2)])
def test_update_floats(update_centroids, rng, rows, columns, k):
    """Clusters of unequal size, in one to five columns"""
    update_centroids.matches_reference(points(rng, rows, columns), labels_for(rng, rows, k), k)


@pytest.mark.parametrize(("rows", "columns", "k"), [(13, 3, 2), (7, 2, 1), (16, 4, 3), (3, 3, 3)])
def test_update_integers(update_centroids, rng, rows, columns, k):
    """Integer points, a single cluster and clusters of one row"""
    update_centroids.matches_reference(points(rng, rows, columns, int), labels_for(rng, rows, k), k)


def test_update_repeated_rows(update_centroids, rng):
    """Repeated rows and zeros count like any others"""
    X = np.vstack([points(rng, 4, 2), np.zeros((1, 2))])[[0, 0, 0, 1, 2, 3, 3, 4]]
    update_centroids.matches_reference(X, np.array([1, 1, 1, 1, 0, 0, 0, 0]), 2)


def assigned(rng, rows, columns, k, kind=float, centroid_kind=float):
    return points(rng, rows, columns, kind), labels_for(rng, rows, k), points(rng, k, columns, centroid_kind)


def with_unused_centroid(rng, rows):
    X, labels, centroids = assigned(rng, rows, 3, 1)
    return X, labels + 2, np.vstack([points(rng, 2, 3), centroids])


ORDINARY = [(15, 2, 3), (12, 5, 4), (7, 1, 2)]
UNUSUAL = [(9, 3, 2, int, float), (8, 2, 3, int, int), (6, 2, 1, float, int)]


@pytest.mark.parametrize("shape", ORDINARY)
def test_loss_floats(kmeans_loss, rng, shape):
    """Any labels and centroids, in one to five columns"""
    kmeans_loss.matches_reference(*assigned(rng, *shape))


@pytest.mark.parametrize("shape", UNUSUAL)
def test_loss_integers(kmeans_loss, rng, shape):
    """Integer arrays, and a single cluster"""
    kmeans_loss.matches_reference(*assigned(rng, *shape))


@pytest.mark.parametrize("rows", [1, 5])
def test_loss_unused_centroid(kmeans_loss, rng, rows):
    """Centroids to which no row is assigned"""
    kmeans_loss.matches_reference(*with_unused_centroid(rng, rows))


@pytest.mark.parametrize("shape", ORDINARY)
def test_mean_loss_floats(mean_kmeans_loss, rng, shape):
    """Any labels and centroids, in one to five columns"""
    mean_kmeans_loss.matches_reference(*assigned(rng, *shape))


@pytest.mark.parametrize("shape", UNUSUAL)
def test_mean_loss_integers(mean_kmeans_loss, rng, shape):
    """Integer arrays, and a single cluster"""
    mean_kmeans_loss.matches_reference(*assigned(rng, *shape))


def rounds_needed(X, centroids, margin):
    """Return how often the centroids move, or 0 if a cluster empties or distances nearly tie on the way."""
    history = [None]
    while clear_winners(X, centroids, margin):
        labels = cdist(X, centroids).argmin(axis=1)
        if len(set(labels)) < len(centroids):
            break
        if np.array_equal(labels, history[-1]):
            return len(history) - 1
        history.append(labels)
        centroids = np.array([X[labels == j].mean(axis=0) for j in range(len(centroids))])
    return 0


def start(rng, rows, columns, k, kind=float, centroid_kind=float, scale=1):
    while True:
        X, centroids = (
            points(rng, rows, columns, kind) * scale,
            points(rng, k, columns, centroid_kind) * scale,
        )
        if rounds_needed(X, centroids, max(0.01 * scale, 0.0005)) >= 3:
            return X, centroids


@pytest.mark.parametrize(("rows", "columns", "k", "scale"), [(24, 2, 3, 1), (24, 4, 4, 1), (20, 1, 2, 0.01)])
def test_kmeans_floats(kmeans, rng, rows, columns, k, scale):
    """Several rounds from a random start, on large and small scales"""
    kmeans.matches_reference(*start(rng, rows, columns, k, scale=scale))


def test_kmeans_small_moves(kmeans, rng):
    """Rows still change cluster while the centroids barely move, or the clusters keep their sizes"""
    X = np.array([[3], [0], [10], [2]]) * 0.004 + rng.uniform(-1, 1)
    kmeans.matches_reference(X, X[:2])
    # In the second round, two rows trade places.
    X, shift = np.array([[19, 10], [5, 12], [9, 9], [7, 5], [3, 4], [4, 9]]), points(rng, 1, 2)
    kmeans.matches_reference(X + shift, np.array([[10, 1], [2, 12]]) + shift)


@pytest.mark.parametrize("kinds", [(int, int), (int, float), (float, int)])
def test_kmeans_integers(kmeans, rng, kinds):
    """Integer points or starting centroids"""
    kmeans.matches_reference(*start(rng, 20, 3, 3, *kinds))


def creeping(rows):
    """Return places on a line at which two centroids, from the first two, trade one row in each round."""
    places, sizes = np.linspace(-40, 40, rows), np.arange(1, rows)
    for _ in range(500):
        left = np.cumsum(places)[:-1]
        borders = (left / sizes + (places.sum() - left) / sizes[::-1]) / 2
        places[2:-1] = (borders[:-2] + borders[1:-1]) / 2
        places[1] = (places[0] + places[2]) / 2
    return places


@pytest.mark.parametrize(("rows", "k"), [(120, 8), (70, 7), (322, 2)])
def test_kmeans_slow(kmeans, rng, rows, k):
    """Starts from which convergence is slow"""
    # All centroids start at one end of a line and creep along it: 52 rounds for 120 rows, and 321 for 322.
    angle = rng.uniform(0, 2 * np.pi)
    places = creeping(rows) if k == 2 else np.arange(1, rows + 1) ** 1.01
    X = np.outer(places, [np.cos(angle), np.sin(angle)]) + points(rng, 1, 2)
    kmeans.matches_reference(rng.permutation(X), rng.permutation(X[:k]))


@pytest.mark.parametrize("kind", ["one cluster", "labels settled", "all settled"])
def test_kmeans_quick(kmeans, rng, kind):
    """One cluster, and starts whose assignments never change"""
    corners = np.array([[300.0, 0.0], [0.0, 0.0], [0.0, 300.0]])
    X = points(rng, 12, 2) + np.tile(corners, (4, 1))
    starts = {
        "one cluster": corners[:1],
        "labels settled": corners,
        "all settled": X.reshape(4, 3, 2).mean(axis=0),
    }
    kmeans.matches_reference(X, starts[kind])


def test_inertias_new_table(elbow_inertias, rng):
    """A table with five columns"""
    # Without tight clusters, any ten starts come close to the lowest inertia.
    X = rng.normal(50, [14, 20, 16, 25, 30], (80, 5))
    elbow_inertias.matches_reference(X)


def test_elbow_other_length(plot_elbow, rng):
    """A list of another length, whose values do not always fall"""
    inertias = rng.uniform(2000, 4000) / np.array([1, 2, 5, 7, 6.5, 9, 10, 11, 12, 13, 14, 15])
    check_elbow(plot_elbow, inertias.tolist())


@pytest.mark.parametrize("k", [1, 2, 4])
def test_describe_tables(describe_clusters, rng, k):
    """One to four clusters"""
    table = pd.DataFrame(points(rng, 15, 3), columns=["width", "age", "price"])
    describe_clusters.matches_reference(table, labels_for(rng, 15, k))


def test_describe_any_labels(describe_clusters, rng):
    """Clusters and rows that are not numbered 0, 1, 2"""
    table = pd.DataFrame(points(rng, 12, 2, int), columns=["visits", "age"], index=rng.permutation(12) + 5)
    describe_clusters.matches_reference(table, 3 * labels_for(rng, 12, 3) + 1)


def untied(rng, rows, columns, kind=float):
    while True:
        X = (points(rng, rows, columns) * 10).astype(kind)
        if (np.diff(np.sort(pdist(X))) > 0.002).all():
            return X


@pytest.mark.parametrize(
    ("rows", "columns", "k"), [(14, 2, 4), (14, 5, 6), (12, 1, 3), (14, 3, 2), (13, 6, 5)]
)
def test_linkage_scattered(single_linkage, rng, rows, columns, k):
    """Scattered points in one to six columns"""
    single_linkage.matches_reference(untied(rng, rows, columns), k)


@pytest.mark.parametrize("k", [2, 3])
def test_linkage_long_clusters(single_linkage, rng, k):
    """Two long parallel chains, in shuffled order"""
    along = np.cumsum(rng.uniform(1, 2, (2, 7)), axis=1).ravel()
    X = np.column_stack([along, np.repeat([0, 2.8], 7) + rng.uniform(-0.2, 0.2, 14)])
    single_linkage.matches_reference(rng.permutation(X), k)


@pytest.mark.parametrize(("rows", "k"), [(12, 4), (7, 1), (6, 6), (6, 5), (1, 1)])
def test_linkage_extremes(single_linkage, rng, rows, k):
    """Integer points, with k from 1 to the number of rows"""
    single_linkage.matches_reference(untied(rng, rows, 4, int), k)


def test_linkage_diagonal(single_linkage, rng):
    """Near neighbours along a diagonal and along an axis, on a small scale"""
    X = np.array([[0, 0], [3, 3], [-5, 0], [20, 1], [21, 9]]) + rng.uniform(-0.05, 0.05, (5, 2))
    single_linkage.matches_reference(rng.permutation(X) / 10, 4)


def test_linkage_close_calls(single_linkage, rng):
    """Integer points whose distances differ by a fraction"""
    # The pairs are 5.83, 5.10 and 5.39 apart: the closest is neither the first nor the last.
    X = np.array([[0, 0], [5, 3], [40, 7], [41, 12], [11, 70], [13, 75]])
    single_linkage.matches_reference(X + rng.integers(-20, 20, 2), 5)
    # Rounded distances would tie.
    X = np.array([[0], [1.00004], [5], [6.00001], [11], [12.00003]])
    single_linkage.matches_reference(X + rng.integers(-3, 3), 5)


@pytest.mark.parametrize("k", [8, 6])
def test_linkage_equal_rows(single_linkage, rng, k):
    """Two equal rows are the closest pair"""
    X = np.vstack([untied(rng, 7, 2), [[2000, 2000]] * 2])
    single_linkage.matches_reference(rng.permutation(X), k)


def test_dendrogram_new_points(plot_dendrogram, rng):
    """Other points and names, in three columns"""
    names = ["oak", "ash", "yew", "elm", "fir", "pine", "beech", "lime"]
    while True:
        X = points(rng, len(names), 3)
        merges = linkage(X, "single")
        if np.diff(merges[:, 2]).min() > 0.5:
            break
    groups = [{name} for name in names]
    for first, second in merges[:, :2].astype(int):
        groups.append(groups[first] | groups[second])
    check_dendrogram(plot_dendrogram, X, names, merges[:, 2].tolist(), groups[len(names) :])
