"""Reads what the index of a pandas table means, and pairs an answer's rows with the expected ones."""

from collections import defaultdict
from contextlib import suppress
from typing import Any

from grader.checking.values import canonical, numeric
from grader.execution.wire import NO_INDEX

_COUNTS = ("count", "proportion")  # the names that value_counts gives


def has_index(table: Any) -> bool:
    """A table from Polars or Arrow has none."""
    return NO_INDEX not in table.attrs


def has_row_numbers(table: Any) -> bool:
    """Tell whether the index only numbers the rows, rather than naming classes or groups."""
    return table.index.dtype.kind in "iu" and table.index.name is None and not _is_counts(table)


def is_renumbered(series: Any, expected: Any) -> bool:
    """Tell whether `expected` has a fresh index, where `series` kept that of the rows it came from."""
    positions, labels = list(range(len(expected))), list(series.index)
    if not has_row_numbers(expected) or list(expected.index) != positions:
        return False
    if set(labels) != set(positions) or numeric(expected) is None:
        return True
    # Both hold 0 to n - 1, which may be classes. Only a sort would have shuffled row numbers.
    may_be_sorted = expected.name is not None or _is_sorted(expected)
    is_fresh = type(expected.index).__name__ == "RangeIndex"
    return is_fresh and may_be_sorted and has_row_numbers(series) and labels != positions[::-1]


def is_sorted_by_values(table: Any) -> bool:
    """Tell whether the rows follow one of the columns, and not their labels."""
    if table.index.is_monotonic_increasing or _is_counts(table):
        return False
    return any(map(_is_sorted, [table] if table.ndim == 1 else (column for _, column in table.items())))


def positions_of(labels: list[Any], wanted: list[Any]) -> list[int] | None:
    """Return where each wanted label is, or None if the labels differ. Repeated ones keep their order."""
    if len(labels) != len(wanted):
        return None
    if all(type(label) is int for label in (*labels, *wanted)) and labels == wanted:
        return list(range(len(labels)))  # the usual case, which a long table must not pay for
    places = defaultdict(list)
    for position, label in reversed(list(enumerate(labels))):
        places[canonical(label)].append(position)
    with suppress(IndexError):
        return [places[canonical(label)].pop() for label in wanted]
    return None


def with_index_of(other: Any, table: Any) -> Any:
    """For a table without an index, make one of the columns that `other` has in its index."""
    names = list(other.index.names)
    if has_index(table) or not set(names) <= set(table.columns):
        return table
    table = table.set_index(names)
    table.attrs = {}
    return table


def _is_counts(table: Any) -> bool:
    return table.ndim == 1 and table.name in _COUNTS


def _is_sorted(column: Any) -> bool:
    with suppress(TypeError):  # cells that have no order
        column = column.dropna()
        return bool(column.is_monotonic_increasing != column.is_monotonic_decreasing)
    return False
