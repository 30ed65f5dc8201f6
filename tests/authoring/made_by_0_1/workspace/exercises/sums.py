"""Sums"""

import math

import numpy as np


def squares(values: list[float]) -> float:
    """Return the sum of the squares of the values.

    Write this yourself, with the standard library, NumPy and pandas: handing it to
    scikit-learn, SciPy or a similar library earns nothing.
    """
    raise NotImplementedError


# The total of the column mm in the table days.
rain = ...
