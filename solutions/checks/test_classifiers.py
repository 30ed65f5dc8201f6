import classifiers_helpers as helpers
import numpy as np
import pytest


def labels_from(rng, classes, rows):
    """Every class at least twice, in unequal shares, and the first class of `classes` first."""
    extra = rng.choice(classes[:2], rows - 2 * len(classes))
    return np.concatenate([classes[:1], rng.permutation(np.concatenate([classes, classes[1:], extra]))])


@pytest.mark.parametrize(
    "classes",
    [[1, 0], [1, -1], [2, 1], ["yes", "no"], [1, 0, -1], [40, 10, 30, 20], ["red", "green", "blue"]],
)
def test_kind_vectors(target_kind, rng, classes):
    """Two or more classes, under any names"""
    target_kind.matches_reference(labels_from(rng, classes, 11))


@pytest.mark.parametrize("rows", [[[1, 0, 1]], [[0, 0, 0, 0]], [[0, 0]], [[1, 1], [0, 0]], [[1, 1, 1]]])
def test_kind_tables(target_kind, rng, rows):
    """Tables in which a row has several labels, or none"""
    # A one-hot table is never asked: by its shape it is multi-label, and by its meaning it is not.
    labels = labels_from(rng, list(range(len(rows[0]))), 11)
    target_kind.matches_reference(labels)
    target_kind.matches_reference(np.array([*np.eye(len(rows[0]), dtype=int)[labels], *rows]))


@pytest.mark.parametrize(
    ("classes", "columns"), [([1, 0], 3), ([7, -1, 10, 3], 2), (["pear", "fig", "plum"], 1)]
)
def test_fit_floats(fit_gaussian_nb, rng, classes, columns):
    """Unequal classes, with integer or string labels in no order"""
    fit_gaussian_nb.matches_reference(rng.normal(2, 9, (17, columns)), labels_from(rng, classes, 17))


@pytest.mark.parametrize("classes", [[2, 1], ["z", "y", "x"], [4]])
def test_fit_integers(fit_gaussian_nb, rng, classes):
    """Integer features, and a single class"""
    X = rng.choice(np.arange(-30, 60), (13, 3), replace=False)
    fit_gaussian_nb.matches_reference(X, labels_from(rng, classes, 13))


def bayes_case(rng, classes, columns, rows, scale=1, kind=float):
    """Overlapping classes of unequal share and width, and rows that are not close to a tie."""
    priors = rng.permutation(3.0 ** np.arange(len(classes)))
    priors /= priors.sum()
    means = rng.normal(0, 1.5, (len(classes), columns)) * scale
    variances = rng.uniform(0.6, 3, means.shape) ** 2 * scale**2
    X = (rng.normal(0, 2.5, (4 * rows, columns)) * scale).astype(kind)
    scores = np.sort(
        np.log(priors) - (np.log(variances) + (X[:, None] - means) ** 2 / variances).sum(axis=2) / 2
    )
    clear = scores[:, -1] - scores[:, -2] > 0.02
    return np.array(classes), priors, means, variances, X[clear][:rows]


@pytest.mark.parametrize(
    ("classes", "columns", "scale"),
    [([0, 1], 2, 1), ([0, 1, 2], 4, 1), ([-1, 3, 8, 20], 3, 0.2), (["ash", "birch", "cedar"], 2, 5)],
)
def test_predict_overlapping(predict_gaussian_nb, rng, classes, columns, scale):
    """Overlapping classes with unequal priors and variances"""
    predict_gaussian_nb.matches_reference(*bayes_case(rng, classes, columns, 60, scale=scale))


@pytest.mark.parametrize(("columns", "rows"), [(3, 40), (1, 30), (2, 1)])
def test_predict_integers(predict_gaussian_nb, rng, columns, rows):
    """Integer features, one feature and one row"""
    *model, X = bayes_case(rng, [1, 2, 5], columns, 40, scale=3, kind=int)
    predict_gaussian_nb.matches_reference(*model, X[:rows])


@pytest.mark.parametrize("classes", [[0, 1, 2], ["a", "b", "c", "d"]])
def test_predict_far_rows(predict_gaussian_nb, rng, classes):
    """Rows whose densities underflow"""
    labels, priors, means, variances, _ = bayes_case(rng, classes, 4, 20)
    # The first class is the narrowest, so it is never the right answer far out.
    variances[0] = variances.min() / 2
    far = np.outer([-400, 400], np.eye(4)[np.ptp(variances[1:], axis=0).argmax()])
    predict_gaussian_nb.matches_reference(labels, priors, means, variances, np.vstack([far, means]))


@pytest.mark.parametrize(
    ("classes", "models"), [([0, 1], 5), ([0, 1, 2], 7), ([3, 10, 25, 40], 9), ([-1, 1], 3)]
)
def test_vote_integers(majority_vote, rng, classes, models):
    """Two to four classes, under any numbers"""
    majority_vote.matches_reference(rng.choice(classes, (models, 20)))


@pytest.mark.parametrize("models", [4, 5])
def test_vote_strings(majority_vote, rng, models):
    """String labels of different lengths, with ties"""
    predictions = rng.choice(["no", "maybe", "certainly"], (models, 16))
    # An array sized by its first label would cut off the longer ones.
    predictions[:, :2] = ["no", "certainly"]
    majority_vote.matches_reference(predictions)


@pytest.mark.parametrize("shape", [(1, 6), (5, 1), (6, 6), (2, 12)])
def test_vote_shapes(majority_vote, rng, shape):
    """One model, two models, one example and a square table"""
    majority_vote.matches_reference(rng.choice([2, 5, 9], shape))


def stretch(rng):
    return rng.permutation([0.1, rng.uniform(50, 200)])


def corners(rng):
    signs = np.tile([[1, 1], [1, -1], [-1, -1], [-1, 1]], (60, 1))
    return signs * rng.uniform(0.3, 1, signs.shape), (signs[:, 0] == signs[:, 1]).astype(int)


def test_svm_corners(train_kernel_svm, rng):
    """New points in another pattern, on equal and on unequal scales"""
    X, y = corners(rng)
    helpers.check_support_vectors(train_kernel_svm, "SVC", X, y, stretch(rng))


def noisy_wave(rng):
    X = rng.uniform(-1, 1, (300, 2))
    return X, helpers.wave(X, rng.uniform(0, 2 * np.pi)) + rng.normal(0, 0.1, len(X))


def test_svr_new_wave(train_svr, rng):
    """A new curve, on equal and on unequal scales"""
    X, y = noisy_wave(rng)
    helpers.check_support_vectors(train_svr, "SVR", X, y, stretch(rng))


def weak_features(rng):
    kinds = np.repeat(np.arange(3), 80)
    centres = np.column_stack([rng.permutation([-0.9, 0, 0.9]) for _ in range(24)])
    return rng.normal(centres[kinds]), rng.permutation([2, 5, 9])[kinds]


def test_forest_weak_features(train_random_forest, rng):
    """New data with many weak features"""
    helpers.check_forest(train_random_forest, *weak_features(rng))


def isolates(rng, drugs):
    X = (rng.random((360, 5)) < 0.3).astype(int)
    genes = rng.permutation(5)
    Y = np.column_stack([X[:, genes[drug]] | X[:, genes[drug - 1]] for drug in range(drugs)])
    return X, Y ^ (rng.random(Y.shape) < 0.02)


@pytest.mark.parametrize("drugs", [2, 4])
def test_multilabel_new_labels(predict_multilabel, rng, drugs):
    """New genes, and other numbers of labels"""
    helpers.check_multilabel(predict_multilabel, *isolates(rng, drugs))


def renumbered(rng, X, y):
    rows, count = rng.permutation(len(y)), y.max() + 1
    return X[rows], (y[rows] + rng.integers(1, count)) % count


def test_choice_renumbered(choose_classifier, rng):
    """Your model learns from another split, with the classes renumbered"""
    helpers.check_choice(choose_classifier, lambda X, y: renumbered(rng, X, y))
