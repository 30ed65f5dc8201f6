"""A check is one pytest function, and a case is one set of its parameters."""

import math
import zlib
from collections import Counter
from dataclasses import dataclass, field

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
    weight: float = 1.0  # against the task's other visible, or other hidden, checks
    per_case: bool = False  # each case earns its part, so the check is not all or nothing
    says: dict[str, str] = field(default_factory=dict)  # "passed" or "failed" -> the author's message


MARKERS = {
    "picture": "draws feedback for a task that failed, and earns nothing",
    "weight": "how much this check counts beside the task's others",
    "per_case": "each case that passes earns its part of the check's points",
    "says": "what a student is told when this check has passed, or failed",
}


def weight_of(item: pytest.Function) -> float | None:
    """Return None if the mark is not one number, or is on a single case."""
    mark = item.get_closest_marker("weight")
    if not mark:
        return 1.0
    if len(mark.args) != 1 or mark.kwargs or mark in getattr(getattr(item, "callspec", None), "marks", ()):
        return None
    weight = mark.args[0]
    return float(weight) if type(weight) in (int, float) and 0 <= weight < math.inf else None


def case_of(item: pytest.Function, counts: Counter[str], secret: str | None) -> Case:
    """Name a case by its place among its function's cases; pytest's own ids vary with its version."""
    function = f"{'visible' if secret is None else 'hidden'}/{item.function.__qualname__}"
    case_id = f"{function}/{counts[function]}"
    counts[function] += 1
    return Case(item, case_id, secret is not None, zlib.crc32(f"{secret or ''}/{case_id}".encode()))
