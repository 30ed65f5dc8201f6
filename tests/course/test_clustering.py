from pathlib import Path

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from grader import load_dataset
from grader.course.layout import Course
from grader.grading.judge import Judge
from grader.model.settings import Settings
from grader.model.submission import Submission
from solutions import clustering as topic

PLOTS = """
import matplotlib.pyplot as plt, numpy as np, pandas as pd
from scipy.cluster.hierarchy import dendrogram, linkage
from scipy.spatial.distance import pdist, squareform

def plot_elbow(v):
    k = np.arange(1, len(v) + 1)
    plt.xlabel("k"); plt.ylabel("loss")
    {0}

def plot_dendrogram(X, names):
    Z = linkage(X)
    tree = dendrogram(Z, labels=names, no_plot=True)
    links = list(zip(tree["icoord"], tree["dcoord"]))
    leaves = range(5, 10 * len(X), 10), tree["ivl"]
    {0}
"""
RIGHT_ELBOWS = {
    "line": "plt.plot(k, v, 'bx-'); plt.axvline(4); plt.show()",
    "scatter": "plt.scatter(k, v, c=v); plt.annotate('elbow', (4, v[3])); return plt.gcf()",
    "bars": "plt.bar(k, v); plt.close()",
    "long-labels": "plt.plot(k, v); plt.xlabel('Clusters'); plt.ylabel('Within-cluster sum of squares')",
    "k-in-both-labels": "plt.plot(k, v); plt.ylabel('Result for k clusters')",
    "other-language": "plt.plot(k, v); plt.xlabel('Anzahl'); plt.ylabel('k-means-Streuung')",
    "stems": "plt.stem(k, v)",
    "categories": "plt.plot([str(n) for n in k], v)",
    "named-categories": "plt.bar([f'k = {n}' for n in k], v)",
    "relabelled-ticks": "plt.plot(v); plt.xticks(k - 1, k)",
    "logarithmic": "plt.semilogy(k, v); plt.plot(4, v[3], 'ro')",
    "pandas": "return pd.Series(v, index=k).plot(marker='o', xlabel='k')",
    "pandas-bars": "pd.Series(v, index=k).plot.bar(xlabel='k')",
}
WRONG_ELBOWS = {
    "from-zero": ("plt.plot(v)", "starts_at_zero"),
    "swapped": ("plt.scatter(v, k)", "axes_swapped"),
    "labels-swapped": ("plt.plot(k, v); plt.xlabel('Inertia'); plt.ylabel('k')", "labels_swapped"),
    "k-on-y": ("plt.plot(k, v); plt.xlabel('J'); plt.ylabel('Number of clusters')", "labels_swapped"),
    "loss-on-x": ("plt.plot(k, v); plt.xlabel('WCSS'); plt.ylabel('groups')", "labels_swapped"),
    "one-label": ("plt.plot(k, v); plt.ylabel('')", "unlabelled"),
    "always-ten": ("plt.plot(range(1, 11), v[:10])", None),
    "sorted": ("plt.plot(k, sorted(v, reverse=True))", None),
    "empty": ("plt.show()", None),
}
RIGHT_TREES = {
    "scipy": "dendrogram(Z, labels=names); plt.axhline(4); plt.show()",
    "sideways": "return dendrogram(Z, labels=names, orientation='left')",
    "hanging": "dendrogram(Z, labels=names, orientation='bottom', distance_sort='descending')",
    "condensed": "dendrogram(linkage(pdist(X)), labels=np.array(names), orientation='right')",
    "cut-line": "dendrogram(Z, labels=names); plt.hlines(4, 0, 50)",
    "beside-scatter": "plt.subplot(122); dendrogram(Z, labels=names); "
    "plt.subplot(121); plt.scatter(*X.T[:2])",
    "lines": "[plt.plot(x, y) for x, y in links]; plt.xticks(*leaves)",
    "pieces": "[(plt.vlines(x[1:3], y[::3], y[1]), plt.hlines(y[1], *x[1:3])) for x, y in links]; "
    "[plt.text(at, 0, name) for at, name in zip(*leaves)]",
}
WRONG_TREES = {
    "complete": ("dendrogram(linkage(X, 'complete'), labels=names)", "not_single"),
    "average": ("dendrogram(linkage(X, 'average'), labels=names, orientation='left')", "not_single"),
    "square": ("dendrogram(linkage(squareform(pdist(X))), labels=names)", "distances_as_points"),
    "unnamed": ("dendrogram(Z)", "row_numbers"),
    "renamed": ("dendrogram(Z); plt.xticks(leaves[0], names)", "names_in_row_order"),
    "manhattan": ("dendrogram(linkage(X, metric='cityblock'), labels=names)", None),
    "squared": ("dendrogram(linkage(X, metric='sqeuclidean'), labels=names)", None),
    "truncated": ("dendrogram(Z, 3, 'lastp', labels=names)", None),
}


def test_worked_examples():
    X = np.array([[0], [2], [3], [10]])
    labels, centroids = topic.kmeans(X, np.array([[0], [3]]))
    assert labels.tolist() == [0, 0, 0, 1]
    assert centroids.ravel() == pytest.approx([5 / 3, 10])
    assert topic.kmeans_loss(X, labels, centroids) == pytest.approx(4.6667, abs=1e-4)
    assert topic.mean_kmeans_loss(X, labels, centroids) == pytest.approx(1.1667, abs=1e-4)
    towns = np.array([[0, 0], [12, 5], [3, 4], [12, 7], [3, 5]])
    assert linkage(towns)[:, 2].tolist() == [1, 2, 5, 9]
    assert adjusted_rand_score(topic.single_linkage(towns, 2), [0, 1, 0, 1, 0]) == 1


@pytest.mark.parametrize("k", range(1, 7))
def test_references_agree_with_scikit_learn_and_scipy(k):
    X = np.random.default_rng(k).normal(size=(50, 3))
    model = KMeans(k, init=X[:k], n_init=1, tol=0).fit(X)
    labels, centroids = topic.kmeans(X, X[:k])
    assert labels.tolist() == model.labels_.tolist()
    assert centroids == pytest.approx(model.cluster_centers_)
    assert topic.kmeans_loss(X, labels, centroids) == pytest.approx(model.inertia_)
    assert adjusted_rand_score(topic.single_linkage(X, k), fcluster(linkage(X), k, "maxclust")) == 1


@pytest.mark.parametrize("seed", range(4))
def test_any_ten_starts_stay_well_within_the_inertia_tolerance(seed):
    customers = load_dataset("synthetic_customers").drop(columns="customer").to_numpy()
    cloud = np.random.default_rng(seed).normal(50, [14, 20, 16, 25, 30], (80, 5))
    for X in (customers, cloud):
        others = [
            KMeans(k, init="random", n_init=10, random_state=seed).fit(X).inertia_ for k in range(1, 11)
        ]
        assert others == pytest.approx(topic.elbow_inertias(X), rel=0.15)


@pytest.fixture(scope="module")
def verdict():
    with Judge(Course(Path(__file__).parents[2]), Settings(hidden=True, confined=False)) as judge:

        def grade(task, drawing):
            submission = Submission("x", {"clustering.py": PLOTS.format(drawing).encode()})
            (result,) = judge.grade(submission, ["clustering"], only={f"clustering.{task}"}).result.tasks
            return result.status, result.mistake and result.mistake.id

        yield grade


@pytest.mark.parametrize("drawing", RIGHT_ELBOWS.values(), ids=RIGHT_ELBOWS)
def test_right_elbow_passes(verdict, drawing):
    assert verdict("plot_elbow", drawing) == ("passed", None)


@pytest.mark.parametrize(("drawing", "mistake"), WRONG_ELBOWS.values(), ids=WRONG_ELBOWS)
def test_wrong_elbow_fails(verdict, drawing, mistake):
    assert verdict("plot_elbow", drawing) == ("failed", mistake)


@pytest.mark.parametrize("drawing", RIGHT_TREES.values(), ids=RIGHT_TREES)
def test_right_dendrogram_passes(verdict, drawing):
    assert verdict("plot_dendrogram", drawing) == ("passed", None)


@pytest.mark.parametrize(("drawing", "mistake"), WRONG_TREES.values(), ids=WRONG_TREES)
def test_wrong_dendrogram_fails(verdict, drawing, mistake):
    assert verdict("plot_dendrogram", drawing) == ("failed", mistake)
