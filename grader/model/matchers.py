"""Expected values that admit more than one answer. They nest, in containers and in each other."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

_ANY_ORDER = re.compile(r"(any|no particular) (row )?order|order (of \w+ (\w+ )?)?(does not|doesn't) matter")
_ORDER = re.compile(
    r"\b(sort|(re)?order|rank|(re)?arrang|ascend|descend|increasing|decreasing|alphabetic|chronolog|revers|shuffl)"
    r"|\b(first|last|top)\b"
    r"|\b(\w+est|most|least|high|low|a) to (the )?(\w+est|most|least|high|low|z)\b"
)


@dataclass(frozen=True)
class Matcher:
    rule: str
    value: Any
    options: tuple[float, ...] = ()


def any_of(answers: Iterable[Any]) -> Matcher:
    """Accept any one of `answers`."""
    return Matcher("any_of", list(answers))


def unordered(items: Iterable[Any] | Matcher) -> Matcher:
    """Accept the same items, as often each, in any order. The items of a table are its rows."""
    if isinstance(items, Matcher):  # as in unordered(ignore_index(table))
        return replace(items, value=unordered(items.value))
    return Matcher("unordered", items if hasattr(items, "columns") else list(items))


def in_order(value: Any) -> Matcher:
    """Accept the labelled rows of a DataFrame or Series only in this order."""
    return Matcher("in_order", value)


def speaks_of_order(docstring: str) -> bool:
    """Tell whether a task's words may ask for an order. In doubt they do: unsorted rows must not pass."""
    return bool(_ORDER.search(_ANY_ORDER.sub("", " ".join(docstring.lower().split()))))


def ignore_index(value: Any) -> Matcher:
    """Accept the rows of a DataFrame or Series under any labels, in this order."""
    return Matcher("ignore_index", value)


def partition(labels: Iterable[Any]) -> Matcher:
    """Accept labels that group the rows in the same way, whatever the groups are called."""
    return Matcher("partition", list(labels))


def up_to_sign(values: Any, axis: int = 0) -> Matcher:
    """Accept a vector or its negative; of a matrix, each column (`axis=0`) or row (`axis=1`) may flip."""
    return Matcher("up_to_sign", values, (axis,))


def within(value: Any, *, rel: float = 0.0, abs: float = 0.0) -> Matcher:
    """Accept numbers within `abs + rel * |value|`, in place of the default tolerance."""
    return Matcher("within", value, (rel, abs))
