"""Logistic regression

`X` has a row for each sample and a column for each feature. Vectors and
matrices are NumPy arrays of floats or integers, and are never empty. Logarithms
are natural.
"""

import math

import numpy as np

from grader import choice, task

IMPORTS = ["import matplotlib.pyplot as plt", "import numpy as np"]


@task(
    scratch=True,
    hints=[
        "`np.exp` works on a whole array, and overflows to infinity where `math.exp` raises an error.",
        "One divided by infinity is 0, but infinity divided by infinity is NaN.",
    ],
)
def sigmoid(z: np.ndarray) -> np.ndarray:
    """Return 1 / (1 + e^-z) for each element of an array.

    `z` is a vector or a matrix. Return floats in the same shape. Large values
    must work too: -1000 gives 0 and 1000 gives 1. An overflow warning is fine.

    Example: [-2, 0, 2] gives [0.1192, 0.5, 0.8808].
    """
    return np.exp(-np.logaddexp(0, -z))


@sigmoid.mistake("Your curve falls as z grows: check the sign in the exponent. A large z must give nearly 1.")
def exponent_sign(z):
    return sigmoid(-z)


@sigmoid.mistake(
    "Your formula is right, but it overflows for a very large or very negative z. Avoid dividing infinity "
    "by infinity, and note that `math.exp` raises an error where `np.exp` only warns."
)
def overflow(z):
    return np.exp(z) / (1 + np.exp(z))


@overflow.variant
def overflow_in_math(z):
    return np.reshape([1 / (1 + math.exp(-value)) for value in z.flat], z.shape)


@sigmoid.mistake("You divide by 1 only. Put brackets around the whole sum in the denominator.")
def denominator_unbracketed(z):
    return 1 / 1 + np.exp(-z)


@sigmoid.mistake("Your denominator subtracts the exponential. It must add it, to stay above 1.")
def minus_in_denominator(z):
    return 1 / (1 - np.exp(-z))


@sigmoid.mistake(
    "For integer input your results are cut to whole numbers. An array made like `z` has the type of `z`; "
    "make it one of floats."
)
def integer_result(z):
    return sigmoid(z).astype(z.dtype)


@sigmoid.mistake("You return the predicted class. The sigmoid is the probability, before any threshold.")
def thresholded(z):
    return (z >= 0).astype(float)


@thresholded.variant
def thresholded_strictly(z):
    return (z > 0).astype(float)


@task(
    points=2,
    scratch=True,
    hints=[
        "The loss of a row is -ln of the probability that the model gave to its actual class.",
        "Clip `p` at both ends before you take any logarithm.",
    ],
)
def log_loss(y: np.ndarray, p: np.ndarray) -> float:
    """Return the mean binary cross-entropy of predicted probabilities.

    `y` holds 0 and 1. `p` holds each row's probability of class 1, which can be
    exactly 0 or 1. First clip `p` to [1e-15, 1 - 1e-15]. Then return the mean
    of -(y * ln(p) + (1 - y) * ln(1 - p)).

    Example: y = [1, 0] and p = [0.8, 0.4] give (0.2231 + 0.5108) / 2 = 0.3670.
    """
    return _cross_entropy(y, np.clip(p, 1e-15, 1 - 1e-15))


def _cross_entropy(y, p):
    return float(-np.mean(y * np.log(p) + (1 - y) * np.log(1 - p)))


@log_loss.mistake("This is the total loss. Take the mean, so that it does not grow with the number of rows.")
def loss_summed(y, p):
    return log_loss(y, p) * len(y)


@log_loss.mistake("You divide by the number of rows twice. A mean has already done so.")
def loss_averaged_twice(y, p):
    return log_loss(y, p) / len(y)


@log_loss.mistake("Your logarithm has base 2 or 10. Log loss uses the natural logarithm.")
def other_base(y, p):
    return log_loss(y, p) / np.log(2)


@other_base.variant
def base_ten(y, p):
    return log_loss(y, p) / np.log(10)


@log_loss.mistake(
    "A probability of exactly 0 or 1 reaches your logarithm. Clip `p` at both ends first, and use the "
    "clipped values in both terms."
)
def no_clipping(y, p):
    return _cross_entropy(y, p)


@no_clipping.variant
def clipped_below_only(y, p):
    return _cross_entropy(y, np.maximum(p, 1e-15))


@no_clipping.variant
def clipped_above_only(y, p):
    return _cross_entropy(y, np.minimum(p, 1 - 1e-15))


@no_clipping.variant
def unclipped_by_class(y, p):
    return -np.mean(np.log(np.where(y == 1, p, 1 - p)))


@log_loss.mistake(
    "You clip at a different limit than 1e-15. This limit decides the loss when a probability is "
    "completely wrong."
)
def other_bound(y, p):
    return _cross_entropy(y, np.clip(p, 1e-7, 1 - 1e-7))


@other_bound.variant
def bound_of_eight_places(y, p):
    return _cross_entropy(y, np.clip(p, 1e-8, 1 - 1e-8))


@other_bound.variant
def bound_of_nine_places(y, p):
    return _cross_entropy(y, np.clip(p, 1e-9, 1 - 1e-9))


@other_bound.variant
def bound_of_ten_places(y, p):
    return _cross_entropy(y, np.clip(p, 1e-10, 1 - 1e-10))


@other_bound.variant
def bound_of_twelve_places(y, p):
    return _cross_entropy(y, np.clip(p, 1e-12, 1 - 1e-12))


@other_bound.variant
def bound_of_machine_precision(y, p):
    return _cross_entropy(y, np.clip(p, 2.0**-52, 1 - 2.0**-52))


@log_loss.mistake("Only the rows of class 1 add to your loss. A row of class 0 adds -ln(1 - p).")
def positives_only(y, p):
    return -np.mean(y * np.log(np.clip(p, 1e-15, 1)))


@log_loss.mistake(
    "Your two terms are swapped, so good predictions get the highest loss. `p` is the probability of class 1."
)
def classes_swapped(y, p):
    return log_loss(1 - y, p)


@log_loss.mistake(
    "Every label is paired with every probability. A column of shape (n, 1) and a flat vector broadcast "
    "to an n-by-n table; keep both flat.",
    id="column_broadcast",
)
def loss_broadcast(y, p):
    return log_loss(y[:, None], p)


@task(
    points=3,
    scratch=True,
    unchanged=True,
    uses=["sigmoid"],
    hints=[
        "Start with each row's error: its predicted probability minus its label.",
        "Both gradients are means over the rows, and both use the errors from before the step.",
        "`w -= ...` changes the caller's array. Build a new one.",
    ],
)
def gradient_step(
    X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float, rate: float
) -> tuple[np.ndarray, float]:
    """Return the new `(w, b)` after one step of gradient descent.

    `X` has shape (n, d), `y` holds n labels (0 or 1), and `w` holds d weights.
    All three can hold integers. The probabilities are sigmoid(X @ w + b).
    Compute both gradients of the mean log loss at the given `w` and `b`, with
    no penalty. Subtract `rate` times each gradient. Do not change the
    arguments.

    Example: X = [[1], [3]], y = [0, 1], w = [0], b = 0 and rate = 0.1 give
    ([0.05], 0.0).
    """
    return _descend(X, sigmoid(X @ w + b) - y, w, b, rate)


def _descend(X, errors, w, b, rate):
    return w - rate * (X.T @ errors) / len(X), float(b - rate * errors.mean())


@gradient_step.mistake(
    "A gradient is summed over the rows. The loss is a mean, so the gradients of both `w` and `b` are too."
)
def gradient_summed(X, y, w, b, rate):
    return gradient_step(X, y, w, b, rate * len(X))


@gradient_summed.variant
def weights_summed(X, y, w, b, rate):
    return gradient_summed(X, y, w, b, rate)[0], gradient_step(X, y, w, b, rate)[1]


@gradient_summed.variant
def bias_summed(X, y, w, b, rate):
    return gradient_step(X, y, w, b, rate)[0], gradient_summed(X, y, w, b, rate)[1]


@gradient_step.mistake("You divide a gradient by the number of rows twice. A mean has already done so.")
def gradient_averaged_twice(X, y, w, b, rate):
    return gradient_step(X, y, w, b, rate / len(X))


@gradient_averaged_twice.variant
def bias_averaged_twice(X, y, w, b, rate):
    return gradient_step(X, y, w, b, rate)[0], gradient_step(X, y, w, b, rate / len(X))[1]


@gradient_step.mistake(
    "Your step raises the loss. If the error is probability minus label, subtract the gradient."
)
def uphill(X, y, w, b, rate):
    return gradient_step(X, y, w, b, -rate)


@gradient_step.mistake(
    "Your errors come from the raw scores, as in linear regression. Turn the scores into probabilities first."
)
def no_sigmoid(X, y, w, b, rate):
    return _descend(X, X @ w + b - y, w, b, rate)


@gradient_step.mistake("Your errors come from predicted classes. Use the probabilities, with no threshold.")
def hard_predictions(X, y, w, b, rate):
    return _descend(X, (X @ w + b >= 0) * 1.0 - y, w, b, rate)


@gradient_step.mistake(
    "You multiply the errors by the sigmoid's slope, p(1 - p). In the gradient of the log loss that factor "
    "cancels."
)
def slope_kept(X, y, w, b, rate):
    p = sigmoid(X @ w + b)
    return _descend(X, (p - y) * p * (1 - p), w, b, rate)


@gradient_step.mistake("The bias is missing from your scores. Add it before the sigmoid.")
def bias_left_out(X, y, w, b, rate):
    return _descend(X, sigmoid(X @ w) - y, w, b, rate)


@gradient_step.mistake("You add the bias after the sigmoid. It is part of the score, so it goes inside.")
def bias_outside(X, y, w, b, rate):
    return _descend(X, sigmoid(X @ w) + b - y, w, b, rate)


@gradient_step.mistake(
    "Integer weights come back cut to whole numbers. A copy of `w` keeps its type; make it one of floats."
)
def integer_weights(X, y, w, b, rate):
    new_w, new_b = gradient_step(X, y, w, b, rate)
    return new_w.astype(w.dtype), new_b


@gradient_step.mistake("The bias does not change. It takes a step too: its gradient is the mean error.")
def bias_not_updated(X, y, w, b, rate):
    return gradient_step(X, y, w, b, rate)[0], b


@gradient_step.mistake(
    "You compute the step of the bias from the new weights. Compute both gradients before you change "
    "anything."
)
def updated_in_turn(X, y, w, b, rate):
    new_w, _ = gradient_step(X, y, w, b, rate)
    return new_w, gradient_step(X, y, new_w, b, rate)[1]


@gradient_step.mistake(
    "Your errors form an n-by-n table, so the weights come back as a matrix. A column of shape (n, 1) "
    "broadcasts against a flat vector; keep both flat.",
    id="column_broadcast",
)
def step_broadcast(X, y, w, b, rate):
    return _descend(X, sigmoid(X @ w + b)[:, None] - y, w[:, None], b, rate)


@step_broadcast.variant
def labels_as_column(X, y, w, b, rate):
    return _descend(X, sigmoid(X @ w + b) - y[:, None], w[:, None], b, rate)


@task(
    points=2,
    scratch=True,
    seconds=15,
    uses=["gradient_step", "log_loss"],
    hints=[
        "Put the loss of the starting weights in a list. After each step, append the new loss.",
        "Stop when the last two losses in the list differ by less than `tolerance`.",
    ],
)
def fit_logistic(
    X: np.ndarray,
    y: np.ndarray,
    rate: float,
    tolerance: float,
) -> tuple[np.ndarray, float, list[float]]:
    """Run gradient descent to the end, and return `(w, b, losses)`.

    Start with all weights and the bias at 0. Take steps of size `rate`. Stop
    after the first step that lowers the log loss by less than `tolerance`.
    `losses` lists the log loss at the start, and after each step.

    Example: X = [[1], [3]], y = [0, 1], rate = 0.1 and tolerance = 0.5 give
    ([0.05], 0.0, [0.6931, 0.6697]).
    """
    w, b = np.zeros(X.shape[1]), 0.0
    losses = [log_loss(y, sigmoid(X @ w))]
    while True:
        w, b = gradient_step(X, y, w, b, rate)
        losses.append(log_loss(y, sigmoid(X @ w + b)))
        if losses[-2] - losses[-1] < tolerance:
            return w, b, losses


def _steps(X, y, rate, count):
    w, b, losses = np.zeros(X.shape[1]), 0.0, [np.log(2)]
    for _ in range(count):
        w, b = gradient_step(X, y, w, b, rate)
        losses.append(log_loss(y, sigmoid(X @ w + b)))
    return w, b, losses


@fit_logistic.mistake("Your list lacks the first loss. Start it with the loss before any step.")
def first_loss_missing(X, y, rate, tolerance):
    w, b, losses = fit_logistic(X, y, rate, tolerance)
    return w, b, losses[1:]


@fit_logistic.mistake(
    "You leave out the last step, which lowers the loss only a little. Keep that step and its loss."
)
def last_step_missing(X, y, rate, tolerance):
    return _steps(X, y, rate, len(fit_logistic(X, y, rate, tolerance)[2]) - 2)


@last_step_missing.variant
def last_loss_missing(X, y, rate, tolerance):
    w, b, losses = fit_logistic(X, y, rate, tolerance)
    return w, b, losses[:-1]


@fit_logistic.mistake(
    "You stop after the first step. The decrease is the old loss minus the new loss. Check the order."
)
def one_step(X, y, rate, tolerance):
    return _steps(X, y, rate, 1)


@fit_logistic.mistake(
    "You take a fixed number of steps. Stop when a step lowers the loss by less than `tolerance`."
)
def fixed_steps(X, y, rate, tolerance):
    return _steps(X, y, rate, 100)


@task(
    points=3,
    seconds=30,
    uses=["gradient_step", "fit_logistic"],
    hints=[
        "Some features are 100,000 times larger than others. Scale them, so that training can converge.",
        "`predict` receives unscaled rows, so return the scaler and the model as one: see `make_pipeline`.",
    ],
)
def train_cancer_classifier(X_train: np.ndarray, y_train: np.ndarray) -> object:
    """Return a fitted classifier that finds malignant tumours.

    `X_train` holds 80% of the Wisconsin breast-cancer rows, with 30 unscaled
    features. In `y_train`, 0 is malignant and 1 is benign. Use any model and
    any library. Its method `predict(X)` must take unscaled rows, and give 0 or
    1 for each. On the other 20% of the rows, it needs:

    - a recall of at least 0.80 for the malignant class;
    - an F1 of at least 0.90 for the benign class, which limits false alarms.

    Learn from the arguments only. The checks also use changed rows and labels.
    """
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    return make_pipeline(StandardScaler(), LogisticRegression()).fit(X_train, y_train)


@train_cancer_classifier.mistake(
    "Your model gives every row the same class, or nearly so. If you scaled the training rows, remember "
    "that `predict` receives unscaled ones: the scaler must be inside the object that you return."
)
def one_class(X_train, y_train):
    return train_cancer_classifier(X_train, y_train)[-1]


@one_class.variant
def majority_guess(X_train, y_train):
    from sklearn.dummy import DummyClassifier

    return DummyClassifier().fit(X_train, y_train)


@train_cancer_classifier.mistake(
    "You return data, such as predictions, a score or a tuple. Return the fitted model itself, so that it "
    "can be asked about new rows."
)
def not_a_model(X_train, y_train):
    return train_cancer_classifier(X_train, y_train).predict(X_train)


@train_cancer_classifier.mistake(
    "Your `predict` gives scores or probabilities. It must give labels, 0 or 1, as a classifier's does."
)
def not_labels(X_train, y_train):
    from sklearn.linear_model import LinearRegression

    return LinearRegression().fit(X_train, y_train)


@train_cancer_classifier.mistake(
    "Your model predicts the opposite of the labels it was given. Fit it to `X_train` and `y_train` as they "
    "are: do not recode the labels, or load the table yourself."
)
def not_the_given_labels(X_train, y_train):
    return train_cancer_classifier(X_train, 1 - y_train)


@not_the_given_labels.variant
def table_reloaded(X_train, y_train):
    from sklearn.datasets import load_breast_cancer

    return train_cancer_classifier(*load_breast_cancer(return_X_y=True))


@train_cancer_classifier.mistake(
    "Your model calls too many malignant tumours benign. It must find at least 80% of them. "
    "Scale the features, and do not give the benign class extra weight."
)
def misses_cancers(X_train, y_train):
    model = train_cancer_classifier(X_train, y_train)
    model[-1].intercept_ += 6 if y_train.mean() > 0.5 else -6
    return model


@task(
    points=2,
    plot=True,
    seconds=20,
    hints=[
        "Loop over the distinct values of `y`, and draw the rows of each with a `label`.",
        "The labels only show once you call `legend`.",
    ],
)
def scatter_by_class(X: np.ndarray, y: np.ndarray, names: list[str]) -> None:
    """Draw a scatter plot of two features, and show each row's class.

    `X` has two columns, and `names` holds their names. `y` holds two or three
    classes, which can be any integers. Draw one Matplotlib plot that has:

    - a point for each row, with the first column on the x axis, and no lines;
    - a different colour or marker for each class;
    - a legend that gives each class's number (such as "class 1"), or a colour
      bar;
    - each column's name in the label of its axis.
    """
    _draw_classes(X, y, names).legend()


def _draw_classes(X, y, names, style="o"):
    import matplotlib.pyplot as plt

    _, axes = plt.subplots()
    for label in np.unique(y):
        axes.plot(*X[y == label].T, style, label=f"class {label}")
    axes.set(xlabel=names[0], ylabel=names[1])
    return axes


@scatter_by_class.mistake("Your features are swapped. The first column goes on the x axis.")
def features_swapped(X, y, names):
    scatter_by_class(X[:, ::-1], y, names)


@scatter_by_class.mistake("Your axis labels are swapped. The first name goes on the x axis.")
def names_swapped(X, y, names):
    scatter_by_class(X, y, names[::-1])


@scatter_by_class.mistake(
    "Your points are joined by lines. The rows have no order, so draw markers only: `plot` joins them "
    "unless it is told not to."
)
def points_joined(X, y, names):
    _draw_classes(X, y, names, "o-").legend()


@scatter_by_class.mistake("All your points look the same. Give each class its own colour or marker.")
def one_colour(X, y, names):
    _draw_classes(X, y, names, "bo").legend()


@scatter_by_class.mistake(
    "A whole class is missing from your plot. Take the classes from `y`: they need not be 0 and 1."
)
def class_missing(X, y, names):
    scatter_by_class(X[np.isin(y, [0, 1])], y[np.isin(y, [0, 1])], names)


@scatter_by_class.mistake("Nothing says which colour is which class. Add a legend or a colour bar.")
def no_legend(X, y, names):
    _draw_classes(X, y, names)


# On the same rows, gradient descent on the log loss ends at the weights 5.3 and
# 1.1. scikit-learn's default `LogisticRegression()` gives 3.7 and 0.9. Why are
# its weights smaller?
choice(
    "smaller_weights",
    {
        "It stops early, before it has reached the minimum.": (
            "It does converge on these scaled features. It reaches the minimum of a different loss."
        ),
        "It finds a different local minimum of the log loss.": (
            "The log loss of logistic regression is convex. It has no separate local minima."
        ),
        "It adds an L2 penalty on the weights to the loss.": True,
        "It scales the features before it fits the model.": (
            "`LogisticRegression` never scales the features. You must do that yourself, for example in a "
            "pipeline."
        ),
    },
    hints=["What does scikit-learn minimise, besides the log loss?"],
)

# A model calls a tumour malignant when its probability of being malignant is at
# least 0.5. You lower this threshold to 0.1. What happens?
choice(
    "lower_threshold",
    {
        "It misses fewer cancers, but gives more false alarms.": True,
        "It misses fewer cancers, and gives fewer false alarms too.": (
            "Every tumour that was called malignant is still called malignant. So the false alarms cannot"
            " become fewer."
        ),
        "It misses more cancers, but gives fewer false alarms.": (
            "That happens with a higher threshold. With a lower one, more tumours are called malignant."
        ),
        "Its log loss falls, because it now finds more cancers.": (
            "The log loss uses only the probabilities, and a threshold does not change them."
        ),
    },
    hints=["The probabilities stay the same. Which tumours get a different label?"],
)

# Of 114 tumours, 71 are benign and 43 are malignant. A model gets all 71 benign
# tumours right, but it also calls 15 malignant tumours benign. Its F1 for the
# benign class is 0.90. Which number shows best how many cancers it finds?
choice(
    "benign_score",
    {
        "The accuracy: 99 / 114 = 0.87.": (
            "Most rows are benign, so the accuracy is mostly about them. It hides that one cancer in "
            "three is missed."
        ),
        "The recall for malignant: 28 / 43 = 0.65.": True,
        "The precision for malignant: 28 / 28 = 1.00.": (
            "Precision looks only at the tumours that the model calls malignant. The 15 missed cancers "
            "are not among them."
        ),
        "The recall for benign: 71 / 71 = 1.00.": (
            "This uses only the benign tumours. A model that finds no cancer at all gets 1.00 too."
        ),
    },
    hints=["Start from the 43 tumours that really are malignant."],
)
