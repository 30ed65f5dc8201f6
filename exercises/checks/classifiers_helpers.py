"""Data for the model tasks, and the judging of a model by its predictions on held-out rows."""

import numpy as np

from grader import load_dataset

SUPPORT_VECTOR_HITS = 0.9
FOREST_ACCURACY = 0.85
FOREST_TREES = 50
LABEL_ACCURACY = 0.8
LEAD_OVER_BASELINE = 0.1
DATA_SETS = ("iris", "wine", "breast_cancer", "digits")


def spread_evenly(rows):
    """Return fixed points that cover the square from -1 to 1 without clumps."""
    return np.outer(np.arange(1, rows + 1), [0.7548776662, 0.5698402910]) % 1 * 2 - 1


def rings(square):
    """Bend points of that square into a disc, class 1, and a ring around it."""
    inner = square[:, 0] < 0
    radius, angle = np.where(inner, 0.6, 1.0) + 0.5 * square[:, 0], np.pi * square[:, 1]
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)]), inner.astype(int)


def wave(square, phase=0.0):
    return np.sin(3 * square[:, 0] + phase) + 2 * square[:, 1] ** 2


def split(X, y):
    """Return X_train, y_train, X_test, y_test, with every third row held out."""
    held_out = np.arange(len(X)) % 3 == 0
    return X[~held_out], y[~held_out], X[held_out], y[held_out]


def real_data(name):
    table = load_dataset(name)
    return table.drop(columns="target").to_numpy(dtype=float), table["target"].to_numpy()


def hits(y, predicted):
    """Return the share of predictions within 0.5 of the truth: for class numbers, those that are right."""
    return np.isclose(predicted, y, rtol=0, atol=0.5).mean()


def _is_model(answer):
    return hasattr(answer, "attribute")


def _steps(model):
    """Return the models that a row passes through, out of any pipelines and searches. The last predicts."""
    if model.is_a("sklearn.pipeline.Pipeline"):
        steps = [step for _, step in model.attribute("steps") if _is_model(step)]
        return [inner for step in steps for inner in _steps(step)]
    if model.is_a("sklearn.model_selection._search.BaseSearchCV"):
        return _steps(model.attribute("best_estimator_"))
    if model.is_a("sklearn.compose.TransformedTargetRegressor"):
        return _steps(model.attribute("regressor_"))
    return [model]


def _uses_logistic(part):
    """Search a model, and the models among its parameters."""
    if isinstance(part, list | tuple | dict):
        return any(map(_uses_logistic, part.values() if isinstance(part, dict) else part))
    if not _is_model(part) or not part.is_a("sklearn.base.BaseEstimator"):
        return False
    settings = part.get_params(deep=False)
    return (
        part.is_a("sklearn.linear_model.LogisticRegression", "sklearn.linear_model.LogisticRegressionCV")
        or (part.is_a("sklearn.linear_model.SGDClassifier") and part.attribute("loss") == "log_loss")
        or (part.is_a("sklearn.ensemble.StackingClassifier") and part.attribute("final_estimator") is None)
        or _uses_logistic(settings)
    )


def _train(train, X, y):
    model = train(X, y)
    assert model is not None, "Return the fitted model."
    if not _is_model(model):
        train.fails_as("not_a_model")
    return model


def _predict(model, X):
    predicted = np.ravel(model.predict(X))
    assert len(predicted) == len(X), "`predict` should give one value for each row."
    return predicted


def check_support_vectors(train, kind, X, y, stretch):
    """Train on X, whose columns share a scale, and again with its columns multiplied by `stretch`."""
    needed = SUPPORT_VECTOR_HITS
    for scale in (1, stretch):
        X_train, y_train, X_test, y_test = split(X * scale, y)
        model = _train(train, X_train, y_train)
        *before, last = _steps(model)
        if last.is_a("sklearn.svm.LinearSVC", "sklearn.svm.LinearSVR") and len(before) < 2:
            train.fails_as("linear_kernel")
        assert last.is_a(f"sklearn.svm.{kind}"), (
            f"The model should be an {kind}, alone or inside a pipeline or a search."
        )
        reached = hits(y_test, _predict(model, X_test))
        if reached < needed and last.attribute("kernel") == "linear":
            train.fails_as("linear_kernel")
        if reached < needed and not before:
            first_vector = np.asarray(last.attribute("support_vectors_"))[0]
            if not np.isclose(X_train, first_vector).all(axis=1).any():
                train.fails_as("scaled_outside")
            if scale is stretch:
                train.fails_as("unscaled")
        assert reached >= needed, (
            f"The model hits {reached:.0%} of the held-out rows, and needs {needed:.0%}."
        )


def check_forest(train, X, y):
    X_train, y_train, X_test, y_test = split(X, y)
    model = _train(train, X_train, y_train)
    last = _steps(model)[-1]
    if last.is_a("sklearn.ensemble.RandomForestRegressor"):
        train.fails_as("regression_forest")
    if last.is_a("sklearn.tree.DecisionTreeClassifier"):
        train.fails_as("too_few_trees")
    assert last.is_a("sklearn.ensemble.RandomForestClassifier"), (
        "The model should be a RandomForestClassifier."
    )
    if last.attribute("n_estimators") < FOREST_TREES:
        train.fails_as("too_few_trees")
    reached = hits(y_test, _predict(model, X_test))
    assert reached >= FOREST_ACCURACY, f"The held-out accuracy is {reached:.2f}, and needs {FOREST_ACCURACY}."


def check_multilabel(predict, X, Y):
    X_train, Y_train, X_test, Y_test = split(X, Y)
    predicted = np.asarray(predict(X_train, Y_train, X_test), dtype=float)
    if predicted.shape == Y_test.T.shape:
        predict.fails_as("labels_in_rows")
    assert predicted.shape == Y_test.shape, f"The table should have the shape {Y_test.shape}."
    if ((predicted > 0) & (predicted < 1)).any() and predicted.min() >= 0 and predicted.max() <= 1:
        predict.fails_as("probabilities")
    assert np.isin(predicted, [0, 1]).all(), "The table should hold only 0 and 1."
    if np.ptp(predicted, axis=0).any():
        if (predicted.sum(axis=1) == 1).all():
            predict.fails_as("one_label_per_row")
        if (predicted == predicted[:, :1]).all():
            predict.fails_as("one_model_reused")
    for column, reached in enumerate(np.mean(predicted == Y_test, axis=0)):
        assert reached >= LABEL_ACCURACY, (
            f"Column {column} has accuracy {reached:.2f}, and needs {LABEL_ACCURACY}."
        )


def sample_by_class(X, y):
    """Keep up to 450 rows, sorted by class so that `split` holds out a third of each class."""
    rows = np.argsort(y[:450], kind="stable")
    return X[rows], y[rows]


def lead_over_baseline(y, predicted):
    return hits(y, predicted) - np.bincount(y).max() / len(y)


def check_choice(choose, rearrange=lambda X, y: (X, y)):
    answer = choose()
    assert isinstance(answer, tuple | list) and len(answer) == 2, "Return a pair: (name, model)."
    name, model = answer
    assert isinstance(name, str) and name in DATA_SETS, f"The name should be one of {', '.join(DATA_SETS)}."
    assert _is_model(model), "The second item should be a model with `fit` and `predict`."
    if model.is_a("builtins.type"):
        choose.fails_as("class_not_instance")
    assert model.is_a("sklearn.base.BaseEstimator"), (
        "The model should be a scikit-learn classifier or pipeline."
    )
    if _uses_logistic(model):
        choose.fails_as("logistic")
    X_train, y_train, X_test, y_test = split(*sample_by_class(*rearrange(*real_data(name))))
    mixed = np.random.default_rng(0).permutation(len(y_train))
    model.fit(X_train[mixed], y_train[mixed])
    predicted = _predict(model, X_test)
    if len(set(predicted)) == 1:
        choose.fails_as("constant_prediction")
    if predicted.dtype.kind == "f" and (predicted % 1).any():
        choose.fails_as("regressor")
    lead = lead_over_baseline(y_test, predicted)
    assert lead >= LEAD_OVER_BASELINE, (
        f"The lead over the baseline is {lead:.2f}, and needs {LEAD_OVER_BASELINE}."
    )
