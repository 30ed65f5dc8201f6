"""Logistic regression

`X` has a row for each sample and a column for each feature. Vectors and matrices are non-empty NumPy
arrays, of floats or of integers. Logarithms are natural.
"""

import math

import numpy as np

from grader import task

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

    `z` is a vector or a matrix, of floats or of integers; the result is floats of the same shape. It must
    be finite for large values too: -1000 gives 0 and 1000 gives 1. An overflow warning costs nothing.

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


@sigmoid.mistake("Only the 1 is in your denominator. The whole sum needs brackets.")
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
        "Each row costs minus the log of the probability given to its actual class.",
        "Clip `p` at both ends before you take any logarithm.",
    ],
)
def log_loss(y: np.ndarray, p: np.ndarray) -> float:
    """Return the mean binary cross-entropy of predicted probabilities.

    `y` is a vector of 0 and 1, and `p` holds floats from 0 to 1 inclusive: each row's chance of class 1.
    Clip `p` to [1e-15, 1 - 1e-15], then return the mean of -(y * ln(p) + (1 - y) * ln(1 - p)). At a
    confident miss, such as p = 0 where y = 1, the clip decides the loss, and an answer within 1% passes.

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


@log_loss.mistake("You clip at another bound than 1e-15. The bound sets the price of a confident miss.")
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


@log_loss.mistake(
    "Only the rows of class 1 add to your loss. A row of class 0 costs too, by the probability given to 0."
)
def positives_only(y, p):
    return -np.mean(y * np.log(np.clip(p, 1e-15, 1)))


@log_loss.mistake(
    "Your two terms are swapped, so good predictions cost the most. `p` is the probability of class 1."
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
        "Start with each row's error: its predicted probability less its label.",
        "Both gradients are means over the rows, and both use the errors from before the step.",
        "`w -= ...` changes the caller's array. Build a new one.",
    ],
)
def gradient_step(
    X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float, rate: float
) -> tuple[np.ndarray, float]:
    """Return the new `(w, b)` after one step of gradient descent on the mean log loss.

    `X` has shape (n, d), `y` holds n labels, 0 or 1, and `w` holds d weights; any of them may be integers.
    A row's probability is the sigmoid of its dot product with `w`, plus the bias `b` inside the sigmoid.
    Take both gradients over all rows at the given `w` and `b`, with no penalty term, and move against them
    by `rate` times their size. Do not change the arguments.

    Example: X = [[1], [3]], y = [0, 1], w = [0], b = 0 and rate = 0.1 give ([0.05], 0.0).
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
    "Your step goes uphill. With the error as probability less label, the gradient is subtracted."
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


@gradient_step.mistake("The bias comes back unchanged. It takes a step too, by the mean error.")
def bias_not_updated(X, y, w, b, rate):
    return gradient_step(X, y, w, b, rate)[0], b


@gradient_step.mistake(
    "You work out the bias's step from the new weights. Both gradients are taken before anything moves."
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
    points=3,
    seconds=30,
    uses=["gradient_step"],
    hints=[
        "The features differ in size by a factor of 100,000. Scaling them lets the solver converge.",
        "`predict` receives unscaled rows, so return the scaler and the model as one: see `make_pipeline`.",
    ],
)
def train_cancer_classifier(X_train: np.ndarray, y_train: np.ndarray) -> object:
    """Return a fitted classifier for the Wisconsin breast-cancer measurements.

    `X_train` holds 80% of the rows, with the 30 unscaled features; `y_train` is 1 for benign and 0 for
    malignant. Use any model and any library. The object you return must have a method `predict(X)` that
    takes unscaled rows and gives a label, 0 or 1, for each. On the held-out 20%, the F1 of the benign
    class must be at least 0.90.

    Learn from the arguments alone: checks also use measurements and labellings that differ from the
    published table's.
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
    """Draw two features against each other, with the classes told apart.

    `X` has two columns and `names` holds their names. `y` gives each row's class; there are two or three
    classes, which can be any integers. Draw one Matplotlib plot, in any way you like. It must have:

    - a point for each row, the first column on the x-axis and the second on the y-axis, with no lines
      between the points;
    - one colour or marker for each class, different from the other classes';
    - a legend with each class's number in that class's entry (such as "1" or "class 1"), or a colour bar;
    - each column's name in the label of its axis.

    You need not return anything.
    """
    _draw_classes(X, y, names).legend()


def _draw_classes(X, y, names, style="o"):
    import matplotlib.pyplot as plt

    _, axes = plt.subplots()
    for label in np.unique(y):
        axes.plot(*X[y == label].T, style, label=f"class {label}")
    axes.set(xlabel=names[0], ylabel=names[1])
    return axes


@scatter_by_class.mistake("Your features have changed places. The first column goes on the x-axis.")
def features_swapped(X, y, names):
    scatter_by_class(X[:, ::-1], y, names)


@scatter_by_class.mistake("Your axis labels have changed places. The first name goes on the x-axis.")
def names_swapped(X, y, names):
    scatter_by_class(X, y, names[::-1])


@scatter_by_class.mistake(
    "Your points are joined by lines. The rows have no order, so draw markers only: `plot` joins them "
    "unless it is told not to."
)
def points_joined(X, y, names):
    _draw_classes(X, y, names, "o-").legend()


@scatter_by_class.mistake("All your points look alike. Give each class a colour or a marker of its own.")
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
