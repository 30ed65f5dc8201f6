"""Placeholders for the libraries that a runner for from-scratch tasks has not loaded and cannot read.

Importing one always works. Using one in a task ends the task. Where pandas needs SciPy, or a task needs a
value that top-level code computes with a library, the judge has another runner make the call: see lender.py.
"""

import builtins
import sys
from collections.abc import Callable
from functools import cache, partialmethod
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from grader.execution import wire
from grader.execution.protocol import Reply, UseLibrary
from grader.execution.runner.errors import Withheld
from grader.execution.runner.forbidden import Guard
from grader.model.declaration import SCRATCH_LIBRARIES

_LEANS_ON_SCIPY = ("pandas.core.missing", "pandas.core.nanops", "pandas.core.window", "pandas.plotting")
_INHERITED = "__call__ fit fit_predict fit_transform get_params predict predict_proba score transform".split()
_OPERATORS = "array float getitem int iter len next add sub mul truediv matmul radd rsub rmul rmatmul".split()


class WithheldLibraries(MetaPathFinder, Loader):
    def __init__(self, guard: Guard, ask: Callable[[UseLibrary], Reply], is_needed: Callable[[], bool]):
        """`is_needed` tells whether a task may depend on what top-level code computes."""
        self.guard, self.ask, self.is_needed = guard, ask, cache(is_needed)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if _library(name) in SCRATCH_LIBRARIES else None

    def create_module(self, spec: ModuleSpec) -> Any:
        return Placeholder(self, spec.name)

    def exec_module(self, module: ModuleType) -> None:
        pass

    def call(self, called: "Placeholder", args: Any, kwargs: Any, caller: str) -> Any:
        if self.guard.is_armed and not caller.startswith(_LEANS_ON_SCIPY):
            self.guard.trip(called._library)
        if not self.guard.is_armed:
            Withheld.has_mattered = True
            if not self.is_needed():
                raise Withheld(f"{called._library} is not loaded for tasks that are written from scratch")
        return self.borrow(called, wire.encode((args, kwargs), self.reference, (Placeholder,)))

    def borrow(self, wanted: "Placeholder", arguments: bytes | None = None) -> Any:
        reply = self.ask(UseLibrary(wanted._name, arguments, wanted._target))
        if reply.fault:
            raise getattr(builtins, reply.exception, Withheld)(reply.message)
        value = wire.decode(reply.value, lambda live: Placeholder(self, "", live.index, wanted._library))
        return _Bunch(value) if type(value) is dict else value

    def reference(self, argument: Any) -> wire.Live:
        if not isinstance(argument, Placeholder):
            raise Withheld(f"a {type(argument).__name__} cannot be passed to a library that is not loaded")
        return wire.Live(0, (self.borrow(argument) if argument._name else argument)._target or 0)


class Placeholder:
    """Stands for a dotted name in a library, or in the object numbered `target` that the lender keeps."""

    def __init__(self, libraries: WithheldLibraries, name: str, target: int | None = None, library: str = ""):
        self._libraries, self._name, self._target = libraries, name, target
        self._library = library or _library(name)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") and name not in ("__all__", "__version__"):
            raise AttributeError(name)
        member = self._member(name)
        if name.endswith(("Error", "Warning")):
            return _exception(name)
        if name == "issparse":  # pandas asks this of any data
            return lambda _: False
        is_plain = name.startswith("__") or self._name == "scipy.constants"
        if is_plain or self._target is not None and not self._libraries.guard.is_armed:
            return self._libraries.borrow(member)
        return member

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("_"):  # importing `scipy.constants.pi` must not turn it into a module
            super().__setattr__(name, value)

    def _member(self, name: str) -> "Placeholder":
        return Placeholder(self._libraries, f"{self._name}.{name}".strip("."), self._target, self._library)

    def _use(self, member: str, /, *args: Any, **kwargs: Any) -> Any:
        caller = str(sys._getframe(1).f_globals.get("__name__"))
        return self._libraries.call(self._member(member), args, kwargs, caller)

    __call__ = partialmethod(_use, "")

    def __mro_entries__(self, _: Any) -> tuple[type]:
        """Inheriting from a library's class is free. Leaving the work to it is not."""

        def start(_: Any, *args: Any, **kwargs: Any) -> None:
            if args or kwargs:
                self(*args, **kwargs)

        methods = {name: self._member(name) for name in _INHERITED}
        return (type(self._name.rpartition(".")[2], (), {**methods, "__init__": start}),)

    def __instancecheck__(self, _: Any) -> bool:
        return False

    def __bool__(self) -> bool:
        return True

    def __or__(self, _: Any) -> "Placeholder":
        return self  # in an annotation

    __ror__ = __or__


for _operator in _OPERATORS:
    setattr(Placeholder, f"__{_operator}__", partialmethod(Placeholder._use, f"__{_operator}__"))


class _Bunch(dict[str, Any]):
    """As scikit-learn returns its data sets."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]


@cache
def _exception(name: str) -> type:
    return type(name, (UserWarning if name.endswith("Warning") else ValueError,), {})


def is_withheld(module: str) -> bool:
    """Tell whether importing this module gives a placeholder, which takes no time."""
    return _library(module) in SCRATCH_LIBRARIES and any(type(f) is WithheldLibraries for f in sys.meta_path)


def _library(name: str) -> str:
    return name.partition(".")[0]
