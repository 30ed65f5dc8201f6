"""A check is one pytest function, and a case is one set of its parameters."""

import zlib
from collections import Counter
from dataclasses import dataclass

import pytest


@dataclass(eq=False)
class Case:
    item: pytest.Function
    id: str  # the same on every machine: "visible/test_name/3"
    hidden: bool
    seed: int
    is_public: bool = False  # its `rng` does not depend on the course's secret

    @property
    def label(self) -> str:
        return str(getattr(getattr(self.item, "callspec", None), "id", ""))


@dataclass(eq=False)
class CheckFunction:
    task: str
    title: str
    hidden: bool
    is_picture: bool
    others: list[str]  # the further tasks that it takes
    cases: list[Case]


def case_of(item: pytest.Function, counts: Counter[str], secret: str | None) -> Case:
    """Name a case by its place among its function's cases; pytest's own ids vary with its version."""
    function = f"{'visible' if secret is None else 'hidden'}/{item.function.__qualname__}"
    case_id = f"{function}/{counts[function]}"
    counts[function] += 1
    return Case(item, case_id, secret is not None, zlib.crc32(f"{secret or ''}/{case_id}".encode()))
