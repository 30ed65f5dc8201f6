"""First steps

Summarise some numbers, build the simplest possible model, and read a table.
"""

from typing import Self

import numpy as np

from grader import load_dataset, task, value

IMPORTS = ["import numpy as np", "from grader import load_dataset"]


@task(points=2, unchanged=True, hints=["Sort the values first.", "An even count has two middle values."])
def median(values: list[float]) -> float:
    """Return the middle value of a non-empty list, and leave the list as it is.

    Of an even number of values, return the mean of the two middle ones: median([4, 1, 3, 9]) is 3.5.
    """
    ordered = sorted(values)
    middle = len(ordered) // 2
    if len(ordered) % 2:
        return ordered[middle]
    return (ordered[middle - 1] + ordered[middle]) / 2


@median.mistake("This is the middle of the list as given. The median is the middle of the sorted values.")
def not_sorted(values):
    return (values[(len(values) - 1) // 2] + values[len(values) // 2]) / 2


@median.mistake("An even number of values has two middle ones, and the median lies halfway between them.")
def one_middle(values):
    return sorted(values)[len(values) // 2]


@one_middle.variant
def lower_middle(values):
    return sorted(values)[(len(values) - 1) // 2]


@task(points=2, hints=["Keep what fit learns in an attribute, such as self.mean_."])
class MeanRegressor:
    """Predict the mean of the training targets, whatever the features."""

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        """Learn the mean of y, forgetting any earlier fit, and return self."""
        self.mean_ = np.mean(y)
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        """Return one prediction for each row of X."""
        return np.full(len(X), self.mean_)


@MeanRegressor.mistake("This is the mean of the features. The model should predict the mean of the targets.")
class MeanOfFeatures(MeanRegressor):
    def fit(self, X, y):
        self.mean_ = np.mean(X)
        return self


@value(points=1, hints=['load_dataset("example_plants") gives a DataFrame.', "Keep the sunny rows first."])
def sunny_height():
    """The mean height, in cm, of the plants in the table example_plants that grew in the sun.

    Leave out the plants whose height was not measured.
    """
    plants = load_dataset("example_plants")
    return plants[plants["light"] == "sun"]["height_cm"].mean()


@sunny_height.mistake("A height that was not measured has been counted as 0 cm. Leave that plant out.")
def gaps_as_zero():
    plants = load_dataset("example_plants").fillna(0)
    return plants[plants["light"] == "sun"]["height_cm"].mean()


@sunny_height.mistake("This is the mean of all the plants, not only of those in the sun.")
def all_plants():
    return load_dataset("example_plants")["height_cm"].mean()
