"""More classifiers

Kinds of target, naive Bayes, voting, support-vector machines, random forests
and multi-label models. Feature tables are 2-D NumPy arrays of floats or
integers, with a row for each example. The checks test a model on new rows.
"""

from collections import Counter
from typing import Any

import numpy as np

from grader import any_of, choice, task

IMPORTS = ["import numpy as np"]


@task(
    points=1,
    scratch=True,
    hints=[
        "Look at the number of dimensions first.",
        "For a 1-D target, count its distinct labels with `np.unique`.",
    ],
)
def target_kind(y: np.ndarray) -> str:
    """Return "binary", "multiclass" or "multilabel" for a target.

    A 1-D `y` is "binary" if it has two distinct labels, and "multiclass" if it
    has more. A 2-D `y`, with a column for each label, is "multilabel".

    Example: [3, 7, 3] is "binary", and [[1, 1], [0, 1]] is "multilabel".
    """
    if y.ndim == 2:
        return "multilabel"
    return "binary" if len(np.unique(y)) == 2 else "multiclass"


@target_kind.mistake(
    "You accept only the labels 0 and 1 as binary. Any two distinct labels make a binary target."
)
def only_zero_and_one(y):
    if y.ndim == 2:
        return target_kind(y)
    return "binary" if set(y.tolist()) <= {0, 1} else "multiclass"


@target_kind.mistake("A table is multi-label even if no row has two labels. A row can also have no label.")
def empty_rows_overlooked(y):
    return target_kind(y.argmax(axis=1) if y.ndim == 2 and y.sum(axis=1).max() == 1 else y)


@target_kind.mistake(
    "You call a table binary because its cells are 0 and 1. Look at its number of dimensions first."
)
def cells_counted(y):
    return target_kind(y.ravel())


@task(
    points=2,
    scratch=True,
    hints=["np.unique returns the classes in sorted order.", "Work on the rows of one class at a time."],
)
def fit_gaussian_nb(
    X: np.ndarray,
    y: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Fit Gaussian naive Bayes: return `(classes, priors, means, variances)`.

    `classes` holds the distinct labels of `y` (integers or strings), sorted.
    `priors` holds their shares of the rows. `means` and `variances` have a row
    for each class and a column for each feature. For a variance, divide by n.

    Example: X = [[1], [3], [4], [6], [8]] and y = ["b", "b", "a", "a", "a"]
    give (["a", "b"], [0.6, 0.4], [[6], [2]], [[2.6667], [1]]).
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
    "A prior is a class's share of the training rows. It is not a count, and the classes need not "
    "have equal shares."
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
        "Write the log of the density as a formula. If you call exp first, a very small density becomes 0.",
    ],
)
def predict_gaussian_nb(
    classes: np.ndarray,
    priors: np.ndarray,
    means: np.ndarray,
    variances: np.ndarray,
    X: np.ndarray,
) -> np.ndarray:
    """Return the most probable class of each row, by Gaussian naive Bayes.

    The first four arguments are as `fit_gaussian_nb` returns them. Choose the
    class with the highest product of its prior and the normal densities of all
    features. Use logarithms, because a density can be too small for a float.

    Example: classes ["a", "b"], priors [0.6, 0.4], means [[6], [2]], variances
    [[2.6667], [1]] and X = [[3], [4]] give ["b", "a"].
    """
    return classes[(np.log(priors) + _log_densities(means, variances, X).sum(axis=2)).argmax(axis=1)]


def _log_densities(means, variances, X):
    """Indexed by row, class and feature. The constant that all classes share is left out."""
    return -(np.log(variances) + (X[:, None] - means) ** 2 / variances) / 2


@predict_gaussian_nb.mistake(
    "The priors have too little effect. Add the logarithm of each prior to its log densities."
)
def priors_ignored(classes, priors, means, variances, X):
    return predict_gaussian_nb(classes, np.ones(len(classes)), means, variances, X)


@priors_ignored.variant
def priors_not_logged(classes, priors, means, variances, X):
    return predict_gaussian_nb(classes, np.exp(priors), means, variances, X)


@predict_gaussian_nb.mistake(
    "The factor in front of the exponential is missing. It differs between classes, because a wider "
    "curve is lower."
)
def no_normaliser(classes, priors, means, variances, X):
    return predict_gaussian_nb(classes, priors * np.sqrt(variances).prod(axis=1), means, variances, X)


@predict_gaussian_nb.mistake(
    "You use the variances as standard deviations, and square them again. They are already squared."
)
def variance_as_deviation(classes, priors, means, variances, X):
    return predict_gaussian_nb(classes, priors, means, variances**2, X)


@predict_gaussian_nb.mistake(
    "Rows far from every class get the wrong class, because their densities are rounded to 0. Add log"
    " densities, and never call exp."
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

    `predictions` has a row for each model and a column for each example. Labels
    are any integers or strings. The label with the most votes wins, even with
    less than half of them. In a tie, any winner is right.

    Example: [[0, 1, 2, 2], [0, 2, 2, 1], [1, 1, 0, 1]] gives [0, 1, 2, 1].
    """
    return [Counter(votes).most_common(1)[0][0] for votes in predictions.T.tolist()]


@majority_vote.expects
def _any_winner(predictions):
    from statistics import multimode

    return [any_of(multimode(votes)) for votes in predictions.T.tolist()]


@majority_vote.mistake(
    "This is each model's most common label. Count the votes in each column: all models, one example."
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
    "Your model fails when the columns have different scales, because a kernel measures distances. "
    "Put a scaler inside the model, so that new rows are scaled too."
)
_SCALED_OUTSIDE = (
    "You fit the model on scaled rows, but new rows reach it unscaled. Join the scaler and the model "
    "in a pipeline, and return that."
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
    """Return a fitted SVM for two classes that no straight line separates.

    Return a scikit-learn `SVC`, alone or inside a pipeline or a search.
    `X_train` has two columns, which can have very different scales. `y_train`
    holds 0 and 1, in a pattern such as a ring around a disc. On unscaled new
    rows, `predict` must reach an accuracy of 0.9.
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

    Return a scikit-learn `SVR`, alone or inside a pipeline or a search.
    `X_train` has two columns, which can have very different scales. `y_train`
    has a standard deviation of about 1. On unscaled new rows, 90% of the
    predictions must be within 0.5 of the actual value.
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
    hints=[
        "The forests are in sklearn.ensemble.",
        "One tree overfits. The vote of many different trees overfits much less.",
    ],
)
def train_random_forest(X_train: np.ndarray, y_train: np.ndarray) -> Any:
    """Return a fitted random forest that classifies rows.

    Return a scikit-learn `RandomForestClassifier` with at least 50 trees, alone
    or inside a pipeline or a search. `y_train` holds integer labels of two or
    more classes. On new rows, `predict` must reach an accuracy of 0.85.
    """
    return _forest("Classifier", 50).fit(X_train, y_train)


def _forest(kind, trees):
    from sklearn import ensemble

    return getattr(ensemble, f"RandomForest{kind}")(trees, random_state=0)


@train_random_forest.mistake(
    "This is one tree, or only a few. Use at least 50, so that the other trees can correct the errors"
    " of each one."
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
def predict_multilabel(
    X_train: np.ndarray,
    Y_train: np.ndarray,
    X_test: np.ndarray,
) -> np.ndarray:
    """Predict several labels at once, with one binary classifier for each.

    `X_train` and `X_test` hold 0 and 1, such as the genes of bacteria.
    `Y_train` holds 0 and 1, with a column for each label, such as the drugs
    that they resist. Return a table of 0 and 1, with a row for each row of
    `X_test` and a column for each label. Each column must reach an accuracy of
    0.8. You may use any classifier from any library.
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
    """Return `(name, model)`: a data set of your choice, and a classifier.

    `name` is "iris", "wine", "breast_cancer" or "digits". `model` is a
    scikit-learn classifier or pipeline that uses no logistic regression. You
    need not fit it. The checks fit it on up to 300 rows, as NumPy arrays of all
    features, and may give the classes other numbers. On new rows, its accuracy
    must be at least 0.1 above that of always guessing the most common class.
    """
    from sklearn.naive_bayes import GaussianNB

    return "wine", GaussianNB()


@choose_classifier.mistake(
    "This task does not allow logistic regression. `SGDClassifier` with a log loss is logistic "
    "regression too, and so is the default last step of a `StackingClassifier`."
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


# Naive Bayes, an SVM and a forest each get 35 to 45 of 284 tumours wrong. About
# 25 of these tumours are wrong in all three models. Their majority vote is no
# better than the best single model. Why?
choice(
    "vote_gains_little",
    {
        "The models make mostly the same errors.": True,
        "A vote can never be better than its best model.": (
            "It can. Three models that are right 70% of the time, with independent errors, vote right 78%"
            " of the time."
        ),
        "A vote works only with models of the same kind.": (
            "Any classifiers can vote. Different kinds often help, because their errors differ more."
        ),
        "The vote needs the mean of the labels, not a count.": (
            "Labels are names, so their mean has no meaning. For 0 and 1, the rounded mean is the same as"
            " the vote."
        ),
    },
    hints=["What does the vote say when all three models are wrong on a row?"],
)

# The radius and the area of a tumour give almost the same information. You give
# both to naive Bayes. What does it do with them?
choice(
    "naive_assumption",
    {
        "It learns their correlation, and counts the information once.": (
            "Naive Bayes stores only a mean and a variance for each feature and class. It cannot learn a "
            "correlation."
        ),
        "It uses only the area, which has the larger numbers.": (
            "That happens with distances, as in kNN. Naive Bayes divides by each feature's variance, so "
            "units do not matter."
        ),
        "It counts the information twice, and becomes too sure.": True,
        "It cannot be fitted, because its assumption is false.": (
            "It can always be fitted, and it often classifies well. But its probabilities are then too "
            "close to 0 or 1."
        ),
    },
    hints=['What does the word "naive" say about the features?'],
)

# One model has an accuracy of 0.95 on a table where 95% of the rows are in one
# class. Another has 0.80 on a table with ten classes of equal size. Which has
# shown that it learnt something?
choice(
    "beats_baseline",
    {
        "Only the first, because its accuracy is much higher.": (
            "Always guessing the large class also gives 0.95. Compare each accuracy with its own baseline."
        ),
        "Only the second, because it beats its baseline.": True,
        "Both, because both are far above an accuracy of 0.5.": (
            "The baseline is 0.5 only for two classes of equal size. Here the baselines are 0.95 and 0.10."
        ),
        "Neither, because accuracy needs exactly two classes.": (
            "Accuracy is the share of right predictions. It works for any number of classes."
        ),
    },
    hints=["For each table, what is the accuracy of always guessing the most common class?"],
)
