"""Expected values that admit more than one answer. They nest, in containers and in each other."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Matcher:
    rule: str
    value: Any
    options: tuple[float, ...] = ()


def any_of(answers: Iterable[Any]) -> Matcher:
    """Accept any one of `answers`."""
    return Matcher("any_of", list(answers))


def unordered(items: Iterable[Any]) -> Matcher:
    """Accept the same items, as often each, in any order."""
    return Matcher("unordered", list(items))


def partition(labels: Iterable[Any]) -> Matcher:
    """Accept labels that group the rows in the same way, whatever the groups are called."""
    return Matcher("partition", list(labels))


def up_to_sign(values: Any, axis: int = 0) -> Matcher:
    """Accept a vector or its negative; of a matrix, each column (`axis=0`) or row (`axis=1`) may flip."""
    return Matcher("up_to_sign", values, (axis,))


def within(value: Any, *, rel: float = 0.0, abs: float = 0.0) -> Matcher:
    """Accept numbers within `abs + rel * |value|`, in place of the default tolerance."""
    return Matcher("within", value, (rel, abs))
