"""Trees"""

from collections import Counter

import numpy as np

from grader import task

IMPORTS = ["import numpy as np"]


@task(points=4, scratch=True, seconds=0.5, hints=["Count each class.", "Square the shares."])
def gini(labels):
    """Return the Gini impurity; 0 if there are no labels."""
    marker = "MARKER_REFERENCE"  # noqa: F841
    return 1 - sum((n / len(labels)) ** 2 for n in Counter(labels).values()) if labels else 0.0


@gini.mistake("Only two classes are counted.")
def two_classes(labels):
    return 1 - sum((labels.count(c) / len(labels)) ** 2 for c in (0, 1)) if labels else 0.0


@gini.mistake("An empty node divides by zero.")
def empty_node(labels):
    return gini(labels) + 0 / len(labels)


@task(points=4, scratch=True, seconds=0.5, uses=["gini"])
def weighted_gini(groups):
    """Return the Gini impurity of the groups, weighted by size."""
    return sum(len(group) * gini(group) for group in groups) / sum(map(len, groups))


@weighted_gini.mistake("The groups are not weighted.")
def unweighted(groups):
    return sum(map(gini, groups)) / len(groups)


@task(points=4, scratch=True, unchanged=True)
def sigmoid(z):
    """Return a new array of 1 / (1 + exp(-z))."""
    return 1 / (1 + np.exp(-z))
