"""Another right answer to each task. `grade audit` makes sure that it loses no point."""

import statistics

from grader import load_dataset


def median(values):
    return statistics.median(values)


class MeanRegressor:
    def fit(self, X, y):
        self.guess = sum(y) / len(y)
        return self

    def predict(self, X):
        return [self.guess for _ in X]


sunny_height = load_dataset("example_plants").groupby("light")["height_cm"].mean()["sun"]
