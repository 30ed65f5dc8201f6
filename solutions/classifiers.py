"""More classifiers

Kinds of target, naive Bayes, voting, support-vector machines, random forests and multi-label models.
Feature tables are 2-D NumPy arrays, of floats or of integers, with one row for each example.
A trained model is judged by what it predicts for rows that it has not seen.
"""

from collections import Counter
from typing import Any

import numpy as np

from grader import any_of, task

IMPORTS = ["import numpy as np"]


@task(
    points=1,
    scratch=True,
    hints=["Look at the number of dimensions first.", "In a table, count the ones in each row."],
)
def target_kind(y: np.ndarray) -> str:
    """Return "binary", "multiclass" or "multilabel" for a target.

    A 1-D `y` holds integers or strings, with at least two distinct labels: it is "binary" with exactly two,
    whatever they are, and "multiclass" with more.

    A 2-D `y` holds 0 and 1, has two or more columns, one for each label, and has a 1 in every column.
    If every row has exactly one 1, it is just a one-hot spelling of a 1-D target: "binary" with two columns,
    "multiclass" with more. If any row has none or several, it is "multilabel".

    Example: [3, 7, 3] is "binary", [[1, 0], [0, 1]] is "binary", and [[1, 1], [0, 1]] is "multilabel".
    """
    if y.ndim == 2 and (y.sum(axis=1) != 1).any():
        return "multilabel"
    return "binary" if len(np.unique(y, axis=0)) == 2 else "multiclass"


@target_kind.mistake(
    "Every table is called multi-label. "
    "With exactly one 1 in each row, each example still has a single class."
)
def every_table_multilabel(y):
    return "multilabel" if y.ndim == 2 else target_kind(y)


@target_kind.mistake(
    "Only the labels 0 and 1 are taken as binary. Any two distinct labels make a binary target."
)
def only_zero_and_one(y):
    if y.ndim == 2:
        return target_kind(y)
    return "binary" if set(y.tolist()) <= {0, 1} else "multiclass"


@target_kind.mistake(
    "A row without any label is overlooked. In a single-label target every row has exactly one class."
)
def empty_rows_overlooked(y):
    if y.ndim == 2 and y.sum(axis=1).max() == 1:
        return "binary" if y.shape[1] == 2 else "multiclass"
    return target_kind(y)


@target_kind.mistake(
    "The classes of a one-hot table are counted from its cells, which are always 0 or 1. "
    "Each column is a class."
)
def cells_counted(y):
    return "binary" if y.ndim == 2 and target_kind(y) == "multiclass" else target_kind(y)


@task(
    points=2,
    scratch=True,
    hints=["np.unique returns the classes in sorted order.", "Work on the rows of one class at a time."],
)
def fit_gaussian_nb(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Return `(classes, priors, means, variances)`, the parameters of Gaussian naive Bayes.

    `y` is 1-D and holds integers or strings. `classes` lists its distinct labels, sorted, and `priors`
    their shares of the rows. `means` and `variances` have a row for each class, in that order, and a column
    for each column of `X`. Variances are population variances (divide by n), and none is 0.

    Example: X = [[1], [3], [4], [6], [8]] and y = ["b", "b", "a", "a", "a"] give
    (["a", "b"], [0.6, 0.4], [[6], [2]], [[2.6667], [1]]).
    """
    classes, counts = np.unique(y, return_counts=True)
    means = np.array([X[y == label].mean(axis=0) for label in classes])
    variances = np.array([X[y == label].var(axis=0) for label in classes])
    return classes, counts / len(y), means, variances


@fit_gaussian_nb.mistake(
    "These are sample variances, divided by n - 1, as pandas gives by default. Divide by the class's n."
)
def sample_variance(X, y):
    classes, priors, means, variances = fit_gaussian_nb(X, y)
    counts = priors[:, None] * len(y)
    return classes, priors, means, variances * counts / (counts - 1)


@fit_gaussian_nb.mistake("These are standard deviations. The variance is their square.")
def deviations(X, y):
    *others, variances = fit_gaussian_nb(X, y)
    return *others, np.sqrt(variances)


@fit_gaussian_nb.mistake(
    "A prior is a class's share of the training rows: neither a count nor an equal share."
)
def priors_not_shares(X, y):
    classes, priors, *others = fit_gaussian_nb(X, y)
    return classes, priors * len(y), *others


@priors_not_shares.variant
def equal_priors(X, y):
    classes, _, *others = fit_gaussian_nb(X, y)
    return classes, np.full(len(classes), 1 / len(classes)), *others


@fit_gaussian_nb.mistake(
    "The variances are taken over all the rows. Each class has its own, from its own rows."
)
def overall_variance(X, y):
    classes, priors, means, _ = fit_gaussian_nb(X, y)
    return classes, priors, means, np.tile(X.var(axis=0), (len(classes), 1))


@fit_gaussian_nb.mistake("The classes come in the order in which they first appear. Sort them.")
def unsorted_classes(X, y):
    parameters = fit_gaussian_nb(X, y)
    order = np.searchsorted(parameters[0], list(dict.fromkeys(y)))
    return tuple(parameter[order] for parameter in parameters)


@task(
    points=3,
    scratch=True,
    hints=[
        "Give each class a score: the log of its prior plus the log density of every feature.",
        "Write the log of the density as a formula. Calling exp first and log afterwards underflows.",
    ],
)
def predict_gaussian_nb(
    classes: np.ndarray, priors: np.ndarray, means: np.ndarray, variances: np.ndarray, X: np.ndarray
) -> np.ndarray:
    """Return the most probable class of each row of `X` under Gaussian naive Bayes.

    `classes` holds integers or strings. Class `classes[c]` has the prior `priors[c]`, and its feature `j` is
    normal with mean `means[c, j]` and variance `variances[c, j]`. Priors and variances are positive.
    Choose the class with the highest product of its prior and the densities of all the features; there are
    no ties. A row may lie so far from every class that its densities underflow to 0, so work with logarithms.

    Example: classes ["a", "b"], priors [0.6, 0.4], means [[6], [2]], variances [[2.6667], [1]] and
    X = [[3], [4]] give ["b", "a"].
    """
    return classes[(np.log(priors) + _log_densities(means, variances, X).sum(axis=2)).argmax(axis=1)]


def _log_densities(means, variances, X):
    """Indexed by row, class and feature. The constant that all classes share is left out."""
    return -(np.log(variances) + (X[:, None] - means) ** 2 / variances) / 2


@predict_gaussian_nb.mistake(
    "The priors have too little say: they are left out, or added to the log densities without their own log."
)
def priors_ignored(classes, priors, means, variances, X):
    return predict_gaussian_nb(classes, np.ones(len(classes)), means, variances, X)


@priors_ignored.variant
def priors_not_logged(classes, priors, means, variances, X):
    return predict_gaussian_nb(classes, np.exp(priors), means, variances, X)


@predict_gaussian_nb.mistake(
    "The factor in front of the exponential is missing. It differs between classes: a wide bell is a low one."
)
def no_normaliser(classes, priors, means, variances, X):
    return predict_gaussian_nb(classes, priors * np.sqrt(variances).prod(axis=1), means, variances, X)


@predict_gaussian_nb.mistake("The variances are used as standard deviations, and so squared once too often.")
def variance_as_deviation(classes, priors, means, variances, X):
    return predict_gaussian_nb(classes, priors, means, variances**2, X)


@predict_gaussian_nb.mistake(
    "Rows far from every class get the wrong one, because their densities underflow to 0. "
    "Add log densities, without ever calling exp."
)
def underflow(classes, priors, means, variances, X):
    return classes[(priors * np.exp(_log_densities(means, variances, X)).prod(axis=2)).argmax(axis=1)]


@underflow.variant
def underflow_padded(classes, priors, means, variances, X):
    densities = np.exp(_log_densities(means, variances, X)) / np.sqrt(2 * np.pi)
    return classes[(np.log(priors) + np.log(densities + 1e-300).sum(axis=2)).argmax(axis=1)]


@predict_gaussian_nb.mistake(
    "A 2 is missing or misplaced. The exponent is (x - mean)² over twice the variance."
)
def no_half(classes, priors, means, variances, X):
    return predict_gaussian_nb(classes, priors, means, variances / 2, X)


@no_half.variant
def no_half_at_all(classes, priors, means, variances, X):
    return classes[(np.log(priors) + 2 * _log_densities(means, variances, X).sum(axis=2)).argmax(axis=1)]


@predict_gaussian_nb.mistake("These are positions in `classes`. Return the labels at those positions.")
def positions(classes, priors, means, variances, X):
    return predict_gaussian_nb(np.arange(len(classes)), priors, means, variances, X)


@task(
    points=2,
    scratch=True,
    hints=["One column holds all the votes on one example.", "Count labels; do not do arithmetic on them."],
)
def majority_vote(predictions: np.ndarray) -> list[Any]:
    """Return the label that most models predict, for each example.

    `predictions` is 2-D, with a row for each model and a column for each example. Labels are any integers or
    strings, in any number of classes. The label with the most votes wins, even with under half of them.
    Of tied labels, any is right.

    Example: [[0, 1, 2, 2], [0, 2, 2, 1], [1, 1, 0, 1]] gives [0, 1, 2, 1].
    """
    return [Counter(votes).most_common(1)[0][0] for votes in predictions.T.tolist()]


@majority_vote.expects
def _any_winner(predictions):
    from statistics import multimode

    return [any_of(multimode(votes)) for votes in predictions.T.tolist()]


@majority_vote.mistake(
    "This is each model's most frequent label. The vote runs down a column: all the models, one example."
)
def votes_along_rows(predictions):
    return majority_vote(predictions.T)


@majority_vote.mistake(
    "This is the mean or the median of the labels. That works for 0 and 1 only: "
    "votes for 0 and 2 are not votes for 1."
)
def labels_averaged(predictions):
    return predictions.mean(axis=0).round().astype(int)


@labels_averaged.variant
def labels_thresholded(predictions):
    return (predictions.mean(axis=0) > 0.5).astype(int)


@labels_averaged.variant
def middle_label(predictions):
    return np.median(predictions, axis=0).astype(int)


@labels_averaged.variant
def middle_vote(predictions):
    return np.sort(predictions, axis=0)[len(predictions) // 2]


@majority_vote.mistake("The largest label wins here. It should be the label with the largest count.")
def largest_label(predictions):
    return [max(votes) for votes in predictions.T.tolist()]


@majority_vote.mistake("This is the winner's position among the distinct votes. Return the label itself.")
def position_of_winner(predictions):
    return [np.unique(votes, return_counts=True)[1].argmax() for votes in predictions.T]


def _scaled(model):
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    return make_pipeline(StandardScaler(), model)


def _svm(name, **settings):
    from sklearn import svm

    return getattr(svm, name)(**settings)


_NOT_A_MODEL = (
    "This returns predictions or a score. Return the fitted model, so that it can be given new rows."
)
_UNSCALED = (
    "The model works while the columns share a scale, and fails when they do not. "
    "A kernel measures distances, "
    "so put a scaler inside the model, where it also applies to new rows."
)
_SCALED_OUTSIDE = (
    "The model was fitted on transformed rows, but new rows reach it raw. "
    "Join the scaler and the model in a pipeline, and return that."
)


def _standardized(X):
    return (X - X.mean(axis=0)) / X.std(axis=0)


@task(
    points=2,
    seconds=30,
    hints=[
        "The RBF kernel can bend around a cluster.",
        "sklearn.pipeline.make_pipeline joins a scaler and a model into one model.",
    ],
)
def train_kernel_svm(X_train: np.ndarray, y_train: np.ndarray) -> Any:
    """Return a fitted support-vector classifier for two classes that no line separates.

    Return a scikit-learn `SVC`, alone or inside a pipeline or a search. `X_train` has two columns, which may
    be on very different scales, and `y_train` holds 0 and 1. The classes lie in a pattern such as a ring
    around a disc, or opposite corners. Given raw held-out rows, `predict` must reach an accuracy of 0.9.
    """
    return _scaled(_svm("SVC")).fit(X_train, y_train)


@train_kernel_svm.mistake("A linear kernel draws a straight boundary, and no line separates these classes.")
def linear_kernel(X_train, y_train):
    return _scaled(_svm("SVC", kernel="linear")).fit(X_train, y_train)


@train_kernel_svm.mistake(_UNSCALED, id="unscaled")
def unscaled_classifier(X_train, y_train):
    return _svm("SVC").fit(X_train, y_train)


@train_kernel_svm.mistake(_SCALED_OUTSIDE, id="scaled_outside")
def classifier_without_its_scaler(X_train, y_train):
    return _svm("SVC").fit(_standardized(X_train), y_train)


@train_kernel_svm.mistake(_NOT_A_MODEL, id="not_a_model")
def svm_predictions(X_train, y_train):
    return train_kernel_svm(X_train, y_train).predict(X_train)


@task(
    points=2,
    seconds=30,
    hints=["SVR takes the same kernels as SVC.", "Scale the features inside a pipeline."],
)
def train_svr(X_train: np.ndarray, y_train: np.ndarray) -> Any:
    """Return a fitted support-vector regressor for a smooth, curved relation.

    Return a scikit-learn `SVR`, alone or inside a pipeline or a search. `X_train` has two columns, which may
    be on very different scales. `y_train` is a noisy wave in one column plus a bend in the other, with a
    standard deviation of about 1. Given raw held-out rows, 90% of the values from `predict` must be
    within 0.5 of the truth.
    """
    return _scaled(_svm("SVR")).fit(X_train, y_train)


@train_svr.mistake("A linear kernel fits a flat plane, which cannot follow a curve.", id="linear_kernel")
def linear_regressor(X_train, y_train):
    return _scaled(_svm("SVR", kernel="linear")).fit(X_train, y_train)


@train_svr.mistake(_UNSCALED, id="unscaled")
def unscaled_regressor(X_train, y_train):
    return _svm("SVR").fit(X_train, y_train)


@train_svr.mistake(_SCALED_OUTSIDE, id="scaled_outside")
def regressor_without_its_scaler(X_train, y_train):
    return _svm("SVR").fit(_standardized(X_train), y_train)


@train_svr.mistake(_NOT_A_MODEL, id="not_a_model")
def svr_predictions(X_train, y_train):
    return train_svr(X_train, y_train).predict(X_train)


@task(
    points=2,
    seconds=40,
    hints=["The forests are in sklearn.ensemble.", "One tree overfits; the vote of many does not."],
)
def train_random_forest(X_train: np.ndarray, y_train: np.ndarray) -> Any:
    """Return a fitted random forest that classifies rows.

    Return a scikit-learn `RandomForestClassifier`, alone or inside a pipeline or a search. `y_train` holds
    integer labels of two or more classes. The data may have many features that each say little, so use at
    least 50 trees. On held-out rows, `predict` must reach an accuracy of 0.85.
    """
    return _forest("Classifier", 50).fit(X_train, y_train)


def _forest(kind, trees):
    from sklearn import ensemble

    return getattr(ensemble, f"RandomForest{kind}")(trees, random_state=0)


@train_random_forest.mistake(
    "This is one tree, or just a few. "
    "A forest is accurate because the errors of many different trees cancel: "
    "use at least 50."
)
def too_few_trees(X_train, y_train):
    return _forest("Classifier", 3).fit(X_train, y_train)


@train_random_forest.mistake(
    "This forest is a regressor: it averages the labels as numbers. Use the classifier."
)
def regression_forest(X_train, y_train):
    return _forest("Regressor", 5).fit(X_train, y_train)


@train_random_forest.mistake(_NOT_A_MODEL, id="not_a_model")
def forest_predictions(X_train, y_train):
    return too_few_trees(X_train, y_train).predict(X_train)


@task(
    points=3,
    seconds=40,
    hints=[
        "Each column of Y_train is an ordinary binary target.",
        "Make a new model for each column, and put their predictions side by side.",
    ],
)
def predict_multilabel(X_train: np.ndarray, Y_train: np.ndarray, X_test: np.ndarray) -> np.ndarray:
    """Predict several labels at once, with one binary classifier for each.

    `X_train` and `X_test` hold 0 and 1, such as the genes that a bacterium carries. `Y_train` holds 0 and 1,
    with a column for each of two or more labels, such as the drugs that it resists; both values occur in
    every column. Return a table of 0 and 1 with a row for each row of `X_test` and the columns of `Y_train`.
    A row may have no label, or several. Each column must reach an accuracy of 0.8.
    Any classifier from any library is allowed.
    """
    return np.column_stack([_tree().fit(X_train, column).predict(X_test) for column in Y_train.T])


def _tree():
    from sklearn.tree import DecisionTreeClassifier

    return DecisionTreeClassifier(random_state=0)


def _chances(X_train, Y_train, X_test):
    return np.column_stack([_tree().fit(X_train, column).predict_proba(X_test)[:, 1] for column in Y_train.T])


@predict_multilabel.mistake(
    "Every row gets exactly one label, as in a multi-class problem. Here each label is its own yes or no."
)
def one_label_per_row(X_train, Y_train, X_test):
    return np.eye(Y_train.shape[1], dtype=int)[_chances(X_train, Y_train, X_test).argmax(axis=1)]


@predict_multilabel.mistake(
    "All the columns are the same. `fit` overwrites a model, so a list that holds one model several times "
    "remembers only the last label. Make a new model for each."
)
def one_model_reused(X_train, Y_train, X_test):
    return predict_multilabel(X_train, Y_train[:, [-1] * Y_train.shape[1]], X_test)


@predict_multilabel.mistake("These are probabilities. Return decisions, 0 or 1.")
def probabilities(X_train, Y_train, X_test):
    return _chances(X_train, Y_train, X_test)


@predict_multilabel.mistake("There is a row for each label. Each model's predictions should form a column.")
def labels_in_rows(X_train, Y_train, X_test):
    return predict_multilabel(X_train, Y_train, X_test).T


@task(
    points=2,
    seconds=60,
    hints=[
        "Compare a few models by cross-validation before you choose.",
        "Return the model itself, with brackets: `SomeClassifier()`.",
    ],
)
def choose_classifier() -> tuple[str, Any]:
    """Return `(name, model)`: a data set of your choice, and a classifier for it.

    `name` is "iris", "wine", "breast_cancer" or "digits"; explore them with `grader.load_dataset(name)`.
    `model` is a scikit-learn classifier or pipeline that uses no logistic regression. It need not be fitted:
    the checks call its `fit` on up to 300 rows of that data set, as NumPy arrays of all the features, with
    the classes perhaps renumbered. On held-out rows, the accuracy of its `predict` must be at least 0.1 above
    that of always guessing the most frequent class.
    """
    from sklearn.naive_bayes import GaussianNB

    return "wine", GaussianNB()


@choose_classifier.mistake(
    "This uses logistic regression, the one classifier that the task leaves out. "
    "It is also behind a log loss, and the default last step of a stack."
)
def logistic():
    from sklearn.linear_model import LogisticRegression

    return "wine", _scaled(LogisticRegression())


@choose_classifier.mistake(
    "The model predicts one class for every row, so it is the baseline. Check its settings, "
    "and whether it needs scaled features."
)
def constant_prediction():
    return "wine", _svm("SVC", gamma=100)


@choose_classifier.mistake(
    "This model is a regressor: it predicts numbers between the classes. Use a classifier."
)
def regressor():
    return "wine", _scaled(_svm("SVR"))


@choose_classifier.mistake("This is the class of a model. Call it, with brackets, to make one.")
def class_not_instance():
    return "wine", type(_tree())
