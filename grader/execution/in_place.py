"""Repeats the changes that were made to a value on its copy in another process.

Each side numbers the parts of its own copy by where they lie. A change gives a part's number and what it now
holds, so a part stays the same object, and other names for it see the change.
"""

import random
import sys
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from operator import is_
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from grader.execution import wire
from grader.files.disk import digest

PART = -2  # the slot of a `Live` that names a part
_SCALARS = frozenset({type(None), bool, int, float, str, bytes, np.float64, np.int64})
_CLOSED = {*sys.stdlib_module_names, "grader", "pytest", "_pytest", "numpy", "pandas"}


def is_random(value: Any) -> bool:
    return issubclass(type(value), np.random.Generator | np.random.RandomState | random.Random)


class Parts:
    def __init__(self, data: Any, objects: Iterable[Any] = ()) -> None:
        """Look into containers; within `objects`, also into attributes and a function's variables."""
        self.data = data
        self.parts: dict[int, Any] = {}
        self._numbers: dict[int, int] = {}  # by id
        self._opened: dict[int, bool] = {}
        for root, opens in ((tuple(objects), True), (data, False)):
            waiting = [(int(opens), root)]
            for number, part in waiting:  # grows as it goes
                self.parts[number] = part
                if self._numbers.setdefault(id(part), number) == number:
                    self._opened[number] = opens
                    held = _contents(part, opens)
                    pairs = (
                        held.items() if type(held) is dict else enumerate(held) if type(held) is list else ()
                    )
                    waiting += [
                        (int(digest(ascii((number, place)))[:12], 16), item)
                        for place, item in pairs
                        if type(item) not in _SCALARS
                    ]
        self._before: dict[int, Any] = {}

    def watch(self) -> "Parts":
        self._before = {n: _frozen(_contents(self.parts[n], opens)) for n, opens in self._opened.items()}
        return self

    @property
    def can_change(self) -> bool:
        return any(
            held is not None and not isinstance(self.parts[n], tuple) for n, held in self._before.items()
        )

    def changes(self) -> dict[int, Any]:
        """Return what each part holds, if that has changed since `watch`."""
        changes = {}
        for number, before in self._before.items():
            held = _contents(self.parts[number], self._opened[number])
            if not _is_same(before, _frozen(held)):
                if type(held) is dict:
                    held = {place: self._named(item) for place, item in held.items()}
                changes[number] = [*map(self._named, held)] if type(held) is list else held
        return changes

    def _named(self, item: Any) -> Any:
        return wire.Live(PART, self._numbers[id(item)]) if id(item) in self._numbers else item

    def apply(self, changes: dict[int, Any], undo: list[tuple[Any, Any]] | None = None) -> None:
        """Make the changes. The judge gives `undo`, in which is noted what `put` must put back."""
        for number, held in changes.items():
            part: Any = self.parts.get(number)
            old = _contents(part, self._opened.get(number, False))
            if old is not None and type(old) is type(held):
                if undo is not None:
                    undo.append((part, part.copy() if old is part else old))
                    held = _moved_on(part) if is_random(part) else held
                put(part, held)


def _contents(part: Any, opens: bool) -> Any:
    """Return what a part holds itself, or None if it is closed."""
    kind = type(part)  # a handle's `__class__` is that of its object
    if issubclass(kind, list | tuple | deque):
        return list(part)
    if issubclass(kind, dict | set):
        return dict(part) if issubclass(kind, dict) else set(part)
    if kind is np.ndarray or _is_table(part):
        return part
    if is_random(part):
        state = getattr(part, "getstate", None) or getattr(part, "get_state", None)
        return (state() if state else part.bit_generator.state,)
    if opens and kind is FunctionType and "<" in part.__qualname__:
        return {name: cell.cell_contents for name, cell in _cells(part).items()}
    is_open = opens and kind.__module__.partition(".")[0] not in _CLOSED and hasattr(part, "__dict__")
    return dict(vars(part)) if is_open and not issubclass(kind, type | ModuleType) else None


def put(part: Any, held: Any) -> None:
    """Make a part hold this, where it can."""
    with suppress(ValueError, TypeError, KeyError, IndexError, OverflowError):
        if isinstance(part, list | deque | dict | set):
            part.clear()
            if isinstance(part, dict):
                for key, item in held.items():
                    part[key] = item
            else:
                (part.update if isinstance(part, set) else part.extend)(held)
        elif isinstance(part, np.ndarray):
            if part.shape != held.shape and part.size == held.size:
                part.resize(held.shape, refcheck=False)
            part[...] = held
        elif _is_table(part):
            type(part).__init__(part, held)
        elif isinstance(part, np.random.Generator):
            part.bit_generator.state = held[0]
        elif is_random(part):
            (getattr(part, "setstate", None) or part.set_state)(held[0])
        elif isinstance(part, FunctionType):
            for name, cell in _cells(part).items():
                cell.cell_contents = held[name]
        elif not isinstance(part, tuple):
            # An attribute must not hide a method that the check goes on to call.
            own = {name: item for name, item in held.items() if not callable(getattr(type(part), name, 0))}
            vars(part).clear()
            vars(part).update(own)


def _moved_on(generator: Any) -> Any:
    """Return a new state. One that a student's code chose would let it steer the check's later inputs."""
    seed = int(generator.random() * 2**32)
    if isinstance(generator, np.random.Generator):
        return _contents(np.random.Generator(type(generator.bit_generator)(seed)), False)
    return _contents(type(generator)(seed), False)


def _cells(function: FunctionType) -> dict[str, Any]:
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    return {name: cell for name, cell in cells if not repr(cell).endswith("empty>")}


def _is_table(part: Any) -> bool:
    kind = type(part)
    is_pandas = kind.__module__.startswith("pandas") and kind.__name__ in ("DataFrame", "Series")
    return is_pandas or wire.is_sparse(part)


def _frozen(held: Any) -> Any:
    if type(held) is dict:
        return [*held, *held.values()]
    if type(held) is np.ndarray:
        return held.shape, held.tobytes()
    return held if held is None or type(held) in (list, set) else wire.fingerprint(held)


def _is_same(old: Any, new: Any) -> bool:
    return len(old) == len(new) and all(map(is_, old, new)) if type(old) is list else bool(old == new)
