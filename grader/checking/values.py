"""Sees through containers: what kind of thing an answer is, whatever holds it."""

import sys
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from grader.execution.wire import is_sparse
from grader.model.matchers import Matcher

NUMBERS = (int, float, np.integer, np.floating, np.bool_, Decimal, Fraction)
_COMMON_NUMBERS = frozenset({int, float, bool, np.float64, np.int64})
_COMMON_SCALARS = _COMMON_NUMBERS | {str}


def is_pandas(value: Any, *kinds: str) -> bool:
    if not type(value).__module__.startswith("pandas"):
        return False
    return isinstance(value, tuple(getattr(sys.modules["pandas"], kind) for kind in kinds))


def is_missing(value: Any) -> bool:
    if isinstance(value, float | np.floating):
        return bool(value != value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def is_sequence(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return type(value) not in _COMMON_SCALARS and (
        isinstance(value, list | tuple)
        or is_pandas(value, "Series", "DataFrame", "Index")
        or _is_column(value)
    )


def _is_column(value: Any) -> bool:
    is_theirs = type(value).__module__.startswith("pandas")
    return is_theirs and isinstance(value, sys.modules["pandas"].api.extensions.ExtensionArray)


def items_of(sequence: Any) -> list[Any]:
    if is_pandas(sequence, "DataFrame"):
        sequence = sequence.to_numpy(object)
    if isinstance(sequence, np.ndarray) and sequence.dtype.kind not in "mM":
        return list(sequence.tolist())
    return list(sequence)


def as_float(number: Any) -> float:
    try:
        return float(number)
    except OverflowError:
        return np.inf if number > 0 else -np.inf
    except (ValueError, TypeError):  # NumPy counts a timedelta among its integers
        return np.nan


def numeric(value: Any) -> Any:
    """Return `value` as an array of numbers if it is a number or a regular block of them, or else None."""
    if isinstance(value, np.ndarray):
        if value.dtype.kind != "O":
            return value if value.dtype.kind in "biuf" else None
        cells = value
    elif isinstance(value, NUMBERS):
        return np.array(as_float(value))
    elif isinstance(value, list | tuple):
        if value and not isinstance(value[0], NUMBERS) and not is_sequence(value[0]):
            return None
        try:
            cells = np.array(value, dtype=object)
        except ValueError:
            return None
    elif is_sequence(value):
        return numeric(np.asarray(value))
    else:
        return None
    flat = cells.ravel().tolist()
    if not _COMMON_NUMBERS.issuperset(map(type, flat)) and not all(
        isinstance(cell, NUMBERS) or type(cell).__name__ == "NAType" for cell in flat
    ):
        return None
    try:
        return np.array(flat, dtype=float).reshape(cells.shape)
    except (TypeError, OverflowError, ValueError):
        return np.array([np.nan if is_missing(cell) else as_float(cell) for cell in flat]).reshape(
            cells.shape
        )


def example_of(expected: Any) -> Any:
    """Return one answer that `expected` accepts, with no matcher left in it."""
    if isinstance(expected, Matcher):
        return example_of(
            expected.value[0] if expected.rule == "any_of" and expected.value else expected.value
        )
    if type(expected) in (list, tuple):
        return type(expected)(map(example_of, expected))
    return {key: example_of(item) for key, item in expected.items()} if type(expected) is dict else expected


def canonical(value: Any) -> Any:
    """Return a hashable form that is the same for equal answers in different containers."""
    try:
        return _canonical(value)
    except Exception:  # pandas holds times that it cannot print
        return type(value).__name__


def _canonical(value: Any) -> Any:
    if isinstance(value, str | np.timedelta64):
        return str(value)
    if isinstance(value, NUMBERS):
        number = as_float(value)
        return round(number, 6 if abs(number) > 1e-4 else 10) + 0.0 if number == number else "nan"
    if isinstance(value, np.ndarray) and not value.ndim:
        return canonical(value.item())
    if is_sparse(value):
        return value.shape, canonical([*value.tocoo().coords, value.tocoo().data])
    if isinstance(value, dict):
        return tuple(sorted(((canonical(key), canonical(item)) for key, item in value.items()), key=repr))
    if isinstance(value, set | frozenset):
        return tuple(sorted(map(canonical, value), key=repr))
    return tuple(map(canonical, items_of(value))) if is_sequence(value) else repr(value)


def kind_of(value: Any) -> str:
    """Name the kind of a value, with its article."""
    if value is None:
        return "None"
    if isinstance(value, bool | np.bool_):
        return "True or False"
    if isinstance(value, NUMBERS):
        return "a number"
    if isinstance(value, str):
        return "text"
    name = "array" if isinstance(value, np.ndarray) else getattr(value, "kind", None) or type(value).__name__
    return f"{'an' if str(name)[:1].lower() in 'aeiou' else 'a'} {name}"
