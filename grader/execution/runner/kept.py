"""Decides which parts of an answer travel as data, and keeps the others for later requests."""

import math
from collections import deque
from collections.abc import Iterator, Mapping
from typing import Any

from grader.execution import wire
from grader.execution.protocol import BORROWED, Request
from grader.model import limits

_MOST_EXTENDED = 2000
_MOST_CELLS = 200_000
_MOST_NUMBERS = 400_000  # in a table of nothing else, which travels as raw bytes


def _stays(part: Any) -> bool:
    """Tell whether a check is better served by the object itself: it would lose its methods, or is huge."""
    if type(part).__name__ == "DataFrame" and type(part).__module__.startswith("pandas"):
        is_packed = all(dtype.kind in "biufmM" and not hasattr(dtype, "na_value") for dtype in part.dtypes)
        return bool(part.size > (_MOST_NUMBERS if is_packed else _MOST_CELLS))
    if type(part).__module__.startswith(("pandas", "numpy")) or isinstance(part, dict):
        return False
    return isinstance(part, Mapping | deque) or hasattr(type(part), "__array__")


class Kept(dict[int, Any]):
    """The live objects of one reply, by index."""

    def __init__(self, slot: int, classes: tuple[type, ...], is_exact: bool = False) -> None:
        """`classes` are those of the class tasks. With `is_exact`, no object is converted to other data."""
        self.slot, self.classes, self.is_exact = slot, classes, is_exact
        self.objects = self.extended = 0

    def encoded(self, value: Any, request: Request, folder: str) -> bytes:
        is_data = request.mode == "compare" or request.purpose == "operate data"
        is_lazy = request.plain or request.purpose in ("operate __iter__", "operate __reversed__")
        is_dense = not (
            request.plain or request.action or request.arguments and b"sparse" in request.arguments
        )

        def swap(part: Any) -> Any:
            if isinstance(part, self.classes) or is_lazy and isinstance(part, Iterator):
                return self.keep(part)
            if self.is_exact and _stays(part):
                return self.keep(part)
            if is_dense and wire.is_sparse(part) and math.prod(part.shape) * 8 <= limits.REPLY_BYTES:
                return part.toarray()
            return self.extend(part) if request.plain or request.action in ("look", "operate") else part

        data = wire.encode(value, self.keep, self.classes, swap=None if is_data else swap, folder=folder)
        if len(data) > limits.REPLY_BYTES:
            raise wire.WireError(f"it is over the limit of {limits.REPLY_BYTES // limits.MB} MB")
        return data

    def keep(self, live: Any) -> wire.Live:
        self[self.objects] = live
        self.objects += 1
        return wire.Live(self.slot, self.objects - 1, type(live).__name__, tuple(wire.class_names(live)))

    def extend(self, part: Any) -> Any:
        """These are numbered apart: the reference may return a tuple where a student returns a namedtuple."""
        base = next((base for base in (dict, list, tuple) if isinstance(part, base)), None)
        if base is None or self.extended >= _MOST_EXTENDED:
            return part
        self.extended += 1
        self[index := BORROWED - self.extended] = part
        return wire.Extended(wire.Live(self.slot, index), base(part))
