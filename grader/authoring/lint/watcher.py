"""A pytest plugin that watches the rehearsal for what reading the checks cannot show."""

import gc
import inspect
import pickle
import random
import re
import warnings
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from types import FunctionType, GeneratorType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np
import pytest

from grader.authoring.lint.source import CheckSource
from grader.authoring.lint.verdicts import RETURNS
from grader.authoring.lint.writes import SHARED
from grader.checking.cases import MARKERS
from grader.course.layout import Course

_MARKS = ("parametrize", *MARKERS, "skip", "skipif", "usefixtures")


class StateWatcher:
    def __init__(self, course: Course, source: CheckSource, caches: set[str]) -> None:
        self.course, self.caches = course, caches
        self.problems: list[str] = []
        self._modules = {Path(name).stem for name in source.trees}
        self._source = source.source
        self._fixtures: dict[str, object] = {}  # the values of those that are wider than a case
        self._before: dict[str, object] = {}

    def check_marks(self, item: pytest.Function) -> None:
        for mark in item.iter_markers():
            hushes = mark.name == "filterwarnings" and all(str(a).startswith("ignore") for a in mark.args)
            if mark.name not in _MARKS and not hushes:
                advice = (
                    "Points belong to the task, as in @task(points=4). To make a check count more, "
                    "use @pytest.mark.weight(2)."
                    if re.search("point|weight|score", mark.name)
                    else f"It knows {', '.join(_MARKS)}."
                )
                self._report(
                    item, f"has the mark `{mark.name}`, which fairmark ignores. {advice}", rf"\.{mark.name}\b"
                )

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Function) -> Generator[None, Any, Any]:
        # What the last case left is what this one finds, so only new names need a look.
        shared = self._shared(item)
        self._before |= self._snapshot({n: v for n, v in shared.items() if n not in self._before})
        result = yield
        after = self._snapshot(self._shared(item))
        for name, contents in after.items():
            if self._before.get(name, contents) != contents:
                name = name.partition(" ")[0]
                self._report(item, f"changes `{name}`, {SHARED}", rf"\b{name}\b", in_body=True)
        self._before = {name: contents for name, contents in after.items() if " parameter" not in name}
        return result

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, fixturedef: pytest.FixtureDef[Any]) -> Generator[None, Any, Any]:
        value = yield
        if fixturedef.scope != "function":
            made = {f"{fixturedef.argname} fixture": value}
            self._fixtures |= made
            self._before |= self._snapshot(made)
        return value

    @pytest.hookimpl(wrapper=True)
    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> Generator[None, Any, Any]:
        with warnings.catch_warnings(record=True) as heard:
            warnings.simplefilter("always", pytest.PytestReturnNotNoneWarning)
            result = yield
        if any(warning.category is pytest.PytestReturnNotNoneWarning for warning in heard):
            self._report(pyfuncitem, RETURNS, r"^\s*return\b", in_body=True)
        return result

    def _report(self, item: pytest.Function, problem: str, pattern: str, in_body: bool = False) -> None:
        """Name the first line of the check that matches `pattern`, or else the check's own line."""
        code = inspect.unwrap(item.function).__code__
        lines, first = Path(code.co_filename).read_text("utf-8", "replace").split("\n"), code.co_firstlineno
        lines = self._source.lines if self.course.relative(code.co_filename) == self._source.name else lines
        own = sorted({line for _, _, line in code.co_lines() if line and line > first})
        numbers = own if in_body else [*range(first, min(own, default=first)), *range(1, len(lines) + 1)]
        line = next((number for number in numbers if re.search(pattern, lines[number - 1])), first)
        self.problems.append(
            f"{self.course.relative(code.co_filename)}:{line}: {item.originalname} {problem}"
        )

    def _shared(self, item: pytest.Function) -> dict[str, object]:
        """Return all that a later case can see too, as "name place" -> value."""
        given = getattr(getattr(item, "callspec", None), "params", {})
        shared = {f"{name} parameter": value for name, value in given.items()} | self._fixtures
        spaces = [vars(item.module)]
        for space in spaces:  # grows by the helpers that it imports from
            for name, value in space.items():
                if not name.startswith(("__", "pytestmark")):
                    shared[f"{name} {id(space)}"] = value
                    if not self._is_own(value):
                        continue
                    inner = getattr(value, "__wrapped__", value)  # of a fixture or a cached function
                    home = (
                        vars(value) if isinstance(value, ModuleType) else getattr(inner, "__globals__", None)
                    )
                    if home and not any(home is known for known in spaces):
                        spaces.append(home)
        return shared

    def _snapshot(self, shared: dict[str, object]) -> dict[str, object]:
        """Describe each value. A cache may grow, so each of its entries is described by itself."""
        entries: dict[str, object] = {}
        for label, value in shared.items():
            if label.partition(" ")[0] in self.caches and (value is None or isinstance(value, dict)):
                entries |= {f"{label} {key!r}": kept for key, kept in (value or {}).items()}
            elif isinstance(value, type) and self._is_own(value):
                members = {f"{name} {label}": member for name, member in self._parts(value)}
                entries |= members | {label: [*members]}
            elif hasattr(type(value), "cache_info"):
                held = (part for part in gc.get_referents(value) if part is not vars(value))
                kept = (inner for part in held for inner in (part.values() if type(part) is dict else [part]))
                entries |= {f"{label} {id(inner)}": inner for inner in kept}
            else:
                entries[label] = value
        return {label: self._contents(value, ()) for label, value in entries.items()}

    def _contents(self, value: Any, above: tuple[int, ...]) -> object:
        if value is None or isinstance(value, str | bytes | int | float | np.generic):
            return repr(value)
        if isinstance(value, np.ndarray) and value.dtype != object:
            return value.shape, hash(value.tobytes())
        if isinstance(
            value, np.random.Generator | np.random.RandomState | random.Random | Iterator
        ) and not isinstance(value, GeneratorType):
            with suppress(Exception):  # some iterators, such as an open file, cannot be pickled
                return repr(value) if type(value).__name__ == "count" else pickle.dumps(value)
        inside = (*above, id(value))
        return [] if id(value) in above else [self._contents(part, inside) for part in self._parts(value)]

    def _parts(self, value: Any) -> list[Any]:
        """Return what a value holds. A library's own objects, which may count their uses, stay closed."""
        if isinstance(value, dict):
            return [*value, *value.values()]
        if isinstance(value, list | tuple | set | deque | bytearray):
            return list(value)
        if isinstance(value, np.ndarray):
            return [repr(value.tolist())]
        if isinstance(value, GeneratorType):
            return [value.gi_frame and (value.gi_frame.f_lasti, dict(value.gi_frame.f_locals))]
        if type(value).__name__ in ("DataFrame", "Series"):
            columns = [column for _, column in value.items()] if value.ndim == 2 else [value]
            return [part.to_numpy() for part in (*value.axes, *columns)]
        if isinstance(value, ModuleType) or "_pytest" in type(value).__module__:
            return []
        if not (self._is_own(value) or isinstance(value, SimpleNamespace)):
            return []
        parts = [
            (name, part)
            for name, part in getattr(value, "__dict__", {}).items()
            if not name.startswith(("__", "pytestmark"))
            and name not in self.caches
            and not isinstance(getattr(type(value), name, None), cached_property)
        ]
        if isinstance(value, FunctionType):
            has_defaults = value.__defaults__ or value.__kwdefaults__
            named = inspect.signature(value).parameters.items() if has_defaults else ()
            parts += [(name, parameter.default) for name, parameter in named if name not in self.caches]
            parts += zip(
                value.__code__.co_freevars, map(gc.get_referents, value.__closure__ or ()), strict=True
            )
        return parts

    def _is_own(self, value: object) -> bool:
        module = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
        return str(module).rpartition(".")[2] in self._modules
