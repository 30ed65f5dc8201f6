"""Builds pandas values from decoded parts. pandas is imported only when one arrives."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np

from grader.execution.wire import sparse
from grader.execution.wire.common import NO_INDEX, PANDAS_DTYPE, TIME_ZONE, WireError


def _pd() -> Any:
    return import_module("pandas")


def _checked(part: Any, *kinds: type) -> Any:
    if not isinstance(part, kinds):
        raise WireError("it is not well-formed data")
    return part


def _cells(column: Any) -> Any:
    return _checked(column, np.ndarray, _pd().api.extensions.ExtensionArray)


def _series(name: Any, index: Any, column: Any) -> Any:
    # The dtype is passed, or pandas would infer a new one for objects.
    return _pd().Series(_cells(column), _checked(index, _pd().Index), column.dtype, name, copy=False)


def _frame(index: Any, columns: Any, cells: Any) -> Any:
    pd = _pd()
    index, columns = _checked(index, pd.Index), _checked(columns, pd.Index)
    if isinstance(cells, np.ndarray):
        return pd.DataFrame(cells, index, columns, copy=False)
    rows = pd.RangeIndex(len(index))
    typed = [_series(None, rows, c) if _cells(c).dtype == object else c for c in _checked(cells, list)]
    frame = pd.DataFrame(dict(enumerate(typed)), rows)
    frame.index, frame.columns = index, columns
    return frame


def _columns(names: Any, cells: Any) -> Any:
    pd = _pd()
    frame = _frame(pd.RangeIndex(len(cells[0]) if cells else 0), pd.Index(_checked(names, list)), cells)
    frame.attrs[NO_INDEX] = True
    return frame


def _extension(name: Any, items: Any) -> Any:
    objects = np.fromiter(_checked(items, list), object, len(items))
    if name is None:
        return objects
    if not PANDAS_DTYPE.fullmatch(name):
        raise WireError("it is not well-formed data")
    column = _pd().Series(objects, dtype=name)
    return column.to_numpy() if isinstance(column.dtype, np.dtype) else column.array


def _timestamp(moment: Any, zone: Any) -> Any:
    stamp = _pd().Timestamp(_checked(moment, np.datetime64))
    if zone is not None and not TIME_ZONE.fullmatch(zone):
        raise WireError("it is not well-formed data")
    return stamp.tz_localize("UTC").tz_convert(zone) if zone else stamp


def _multi_index(levels: Any) -> Any:
    return _pd().MultiIndex.from_arrays([_checked(level, _pd().Index) for level in levels])


# Tag -> how many parts follow it, and what builds the value from them.
BUILDERS: dict[str, tuple[int, Callable[..., Any]]] = {
    "frame": (3, _frame),
    "columns": (2, _columns),
    "series": (3, _series),
    "index": (
        2,
        lambda name, column: _pd().Index(_cells(column), column.dtype, name=name, tupleize_cols=False),
    ),
    "range index": (4, lambda name, start, stop, step: _pd().RangeIndex(start, stop, step, name=name)),
    "multi index": (1, _multi_index),
    "categorical": (
        3,
        lambda codes, names, ordered: _pd().Categorical.from_codes(_cells(codes), names, ordered),
    ),
    "extension": (2, _extension),
    "interval": (3, lambda left, right, closed: _pd().Interval(left, right, closed)),
    "timestamp": (2, _timestamp),
    "duration": (1, lambda span: _pd().Timedelta(_checked(span, np.timedelta64))),
    "period": (
        2,
        lambda ordinal, freq: _pd().Period(ordinal=_checked(ordinal, int), freq=_checked(freq, str)),
    ),
    "sparse": (5, sparse.build),
    "NA": (0, lambda: _pd().NA),
    "NaT": (0, lambda: _pd().NaT),
}


def cost(tag: str, parts: list[Any]) -> int:
    """Return what building the value counts against the item limit; a table is far slower than a number."""
    if tag == "sparse":
        return sparse.cost(parts[0], parts[2])
    if tag == "range index":
        return 100 + len(range(*parts[1:])) // 2
    if tag in ("frame", "columns"):
        return 400 + (100 * len(parts[-1]) if isinstance(parts[-1], list) else 0)
    return 5 if tag in ("interval", "timestamp", "duration", "period", "NA", "NaT") else 200
