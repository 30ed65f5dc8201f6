"""Models"""

from grader import load_dataset, task, value


@task(points=4)
class Mean:
    """Predict the mean of what was fitted."""

    def fit(self, values):
        """Learn `mean_`, and return self. Raise ValueError if there are no values."""
        if not values:
            raise ValueError("no values")
        self.mean_ = sum(values) / len(values)
        return self

    def predict(self, count):
        """Return the mean `count` times."""
        return [self.mean_] * count


@value(points=4)
def total():
    """The sum of column y of the data set `pairs`."""
    return load_dataset("pairs")["y"].sum()
