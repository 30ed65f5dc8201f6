"""Looks into an argument as rows, columns and cells, whichever container holds them."""

from typing import Any

import numpy as np

from grader.checking.values import is_pandas, is_sequence, items_of
from grader.execution.wire import is_sparse

Arguments = dict[str, Any]  # by parameter


def is_collection(value: Any) -> bool:
    return is_sequence(value) or isinstance(value, set | frozenset | dict)


def rows_of(value: Any) -> list[Any]:
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    return list(value.values()) if isinstance(value, dict) else items_of(value)


def cells_of(value: Any) -> list[Any]:
    if is_sparse(value):
        return cells_of(value.tocoo().data)
    if isinstance(value, np.ndarray) and value.dtype.kind in "biufU":
        return list(value.ravel().tolist())
    return [cell for row in rows_of(value) for cell in cells_of(row)] if is_collection(value) else [value]


def columns_of(value: Any) -> dict[Any, list[Any]]:
    """Return the columns of a DataFrame, a matrix, or a list of records. Anything else has none."""
    if is_pandas(value, "DataFrame"):
        return {name: column.tolist() for name, column in value.items()}
    if isinstance(value, np.ndarray):
        return dict(enumerate(value.T.tolist())) if value.ndim == 2 else {}
    if not isinstance(value, list | tuple) or not value:
        return {}
    if all(type(row) is dict and row.keys() == value[0].keys() for row in value):
        return {key: [row[key] for row in value] for key in value[0]}
    if all(type(row) in (list, tuple) and len(row) == len(value[0]) for row in value):
        is_baskets = type(value[0]) is list and all(isinstance(cell, str) for row in value for cell in row)
        return {} if is_baskets else dict(enumerate(map(list, zip(*value, strict=True))))
    return {}


def has_fields(table: Any) -> bool:
    """Tell whether each column means something of its own, as in a record but not in a matrix."""
    if isinstance(table, np.ndarray):
        return False
    return is_pandas(table, "DataFrame") or type(table[0]) is not list or len(set(map(type, table[0]))) > 1


def size_of(arguments: Arguments) -> int:
    """Count what a student has to read: cells, and the letters of a long text."""
    cells = [cell for value in arguments.values() for cell in cells_of(value)]
    return sum(1 + len(cell) // 8 if isinstance(cell, str) else 1 for cell in cells)


def is_regrouping(groups: Any, whole: Any) -> bool:
    """Tell whether `groups` share out the items of `whole`, as the children of a node do."""
    if not is_collection(groups) or not is_collection(whole) or len(cells := cells_of(groups)) != len(whole):
        return False
    return all(map(is_collection, rows_of(groups))) and sorted(map(repr, cells)) == sorted(
        map(repr, rows_of(whole))
    )
