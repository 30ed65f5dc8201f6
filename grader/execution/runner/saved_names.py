"""A file's names as they stood at a question, which its checks read after the whole file has run."""

import ast
import copy
import pickle
import random
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from grader.execution.protocol import DELETE, RUN, Request

_SEEDERS = (random.seed, np.random.seed)
_GLOBAL = (random.seed.__self__, np.random.rand.__self__)  # type: ignore[attr-defined]
_GENERATORS = ((random.getstate, random.setstate), (np.random.get_state, np.random.set_state))


def seed_cell(seed: int | dict[str, int] | None, namespace: dict[str, Any]) -> None:
    if isinstance(seed, dict):
        namespace.update(seed)
    elif seed is not None:
        for seeder in _SEEDERS:
            seeder(seed)


class SavedNames:
    def __init__(self, namespace: dict[str, Any], read: Iterable[str]) -> None:
        """Only the names in `read`, and what their functions use, are safe from changes in place."""
        self._namespace, self._copied = namespace, _with_globals(namespace, read)
        self._names = self._in_case = self._copy(namespace, {})
        self._states = [get() for get, _ in _GENERATORS]

    def __deepcopy__(self, _: object) -> "SavedNames":
        return self

    @contextmanager
    def restored(self, request: Request) -> Iterator[None]:
        """Put the names back for one request. Each case starts afresh."""
        if not request.target:
            self._in_case = self._copy(self._names, _lazy_copies(map(self._names.get, self._copied)))
        # Only the judge makes this pickle.
        states: Any = pickle.loads(request.generators) if request.generators else self._states
        if request.generators or not request.target:
            for (_, put), state in zip(_GENERATORS, states, strict=True):
                put(state)
        outside = self._exchange(self._in_case)
        try:
            yield
        finally:
            self._in_case = self._exchange(outside)

    def names(self) -> "Globals":
        return Globals(self._namespace)

    def _exchange(self, names: dict[str, Any]) -> dict[str, Any]:
        """Functions hold on to the namespace itself, so it is its content that changes."""
        before = dict(self._namespace)
        self._namespace.update(names)
        for name in before.keys() - names.keys():
            del self._namespace[name]
        return before

    def _copy(self, names: dict[str, Any], memo: dict[int, Any]) -> dict[str, Any]:
        """`memo` holds the copies that are made already, by the id of the original."""
        copied = dict(names)
        memo |= {id(own): own for own in _GLOBAL}  # as in `draw = np.random.rand`
        for name in self._copied:
            if not _is_drawing(names[name]):  # slow, and seldom changed
                with suppress(Exception):  # such as a generator, or a connection
                    copied[name] = copy.deepcopy(names[name], memo)
        return copied


class Globals:
    """Has a file's global names as its attributes."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        object.__setattr__(self, "_Globals__own", (namespace, {}))

    def __getattr__(self, name: str) -> Any:
        namespace, deleted = self.__own
        if name == RUN:
            return lambda code: _run(code, namespace)
        if name == DELETE:  # the check may put it back
            return lambda name: deleted.update({name: namespace.pop(name, ...)})
        if name.startswith("__"):
            raise AttributeError(name)
        if name not in namespace and name not in deleted:
            raise NameError(f"name '{name}' is not defined")
        return namespace.get(name, deleted.get(name))

    def __setattr__(self, name: str, value: Any) -> None:
        self.__own[0][name] = value


def _run(code: str, namespace: dict[str, Any]) -> Any:
    """Run code as a notebook's cell, and return the value of its last line."""
    tree = ast.parse(code)
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    try:
        exec(compile(tree, "<check>", "exec"), namespace)
        if isinstance(last, ast.Expr):
            return eval(compile(ast.Expression(last.value), "<check>", "eval"), namespace)
    except AssertionError as error:
        step = error.__traceback__
        while step and step.tb_next and step.tb_next.tb_frame.f_code.co_filename == "<check>":
            step = step.tb_next
        line = "".join(code.split("\n")[step.tb_lineno - 1 : step.tb_lineno]) if step else ""
        raise AssertionError(str(error) or line.strip()) from None
    return None


def _is_drawing(value: Any) -> bool:
    is_grid = type(value) is np.ndarray and value.size  # as `plt.subplots` returns
    return type(value.flat[0] if is_grid else value).__module__.startswith(("matplotlib", "seaborn"))


def _lazy_copies(values: Iterable[Any]) -> dict[int, Any]:
    """From version 3, pandas copies a table's data only when it is changed."""
    pd = sys.modules.get("pandas")
    tables = (pd.DataFrame, pd.Series) if pd and not pd.__version__.startswith("2.") else ()
    return {id(value): value.copy(deep=False) for value in values if type(value) in tables}


def _with_globals(namespace: dict[str, Any], read: Iterable[str]) -> list[str]:
    found = [name for name in read if name in namespace]
    for name in found:  # grows as it goes
        value = namespace[name]
        members = vars(value if isinstance(value, type) else type(value)).values()
        codes = [
            f.__code__ for f in (value, *members) if type(f) is FunctionType and f.__globals__ is namespace
        ]
        for code in codes:  # and so does this
            codes += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
            found += [used for used in code.co_names if used in namespace and used not in found]
    return found
