"""Decides which numbers are near enough to the expected ones."""

from typing import Any

import numpy as np

Tolerance = tuple[float, float]  # (relative, absolute)

_FOUR_DECIMALS = 1e-4
_SMALL_SHARE = 0.05  # two significant digits
_NOISE = 1e-10
_SINGLE, _DOUBLE = float(np.finfo(np.float32).eps), float(np.finfo(float).eps)


def is_close(got: float, expected: float, tolerance: Tolerance | None = None) -> bool:
    """`close` for two lone numbers, which seldom need the cost of arrays."""
    relative, absolute = tolerance or (_FOUR_DECIMALS, _FOUR_DECIMALS)
    error, size = abs(got - expected), abs(expected)
    if not (error <= absolute + relative * size and size < np.inf):
        return got == expected
    return bool(tolerance or error <= _SMALL_SHARE * size or size <= _NOISE or close(got, expected))


def close(got: Any, expected: Any, tolerance: Tolerance | None = None) -> Any:
    """Return a mask of the acceptable numbers, for two arrays of one shape.

    By default a number must be right to four decimals, and a small one, such as a p-value, to 5% as well.
    """
    got, expected = np.asarray(got, float), np.asarray(expected, float)
    relative, absolute = tolerance or (_FOUR_DECIMALS, _FOUR_DECIMALS)
    with np.errstate(all="ignore"):
        error, size = np.abs(got - expected), np.abs(expected)
        near = (error <= absolute + relative * size) & np.isfinite(expected)
        if tolerance is None and (doubtful := near & (error > _SMALL_SHARE * size) & (size > _NOISE)).any():
            near &= ~doubtful | _is_noise(expected) | _is_rounded(got, expected)
    return near | (got == expected) | np.isnan(got) & np.isnan(expected)


def _is_noise(expected: Any) -> Any:
    """Mark what is 0 but for floating-point error, which grows with the numbers around it."""
    largest = np.abs(expected[np.isfinite(expected)]).max(initial=1)
    # A float32 is known by its digits, as `.item()` and `.tolist()` lose its type.
    precision = np.where(expected.astype(np.float32) == expected, _SINGLE, _DOUBLE)
    return np.abs(expected) <= 4 * precision * largest


def _is_rounded(got: Any, expected: Any) -> Any:
    """Mark what is rounded to four decimals or more, if an ordinary value shows that the answer is."""
    moved = (np.abs(expected) >= _FOUR_DECIMALS) & ~np.isclose(got, expected, _SINGLE, 0)
    marked = np.zeros(got.shape, bool)
    for decimals in range(4, 10):
        rounded = np.isclose(got, expected.round(decimals), _SINGLE, 0)
        marked |= rounded & (rounded & moved).any()
    return marked
