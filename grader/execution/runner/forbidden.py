"""Notices when a task is handed to a library that it may not use, under whatever name.

Python code is caught by a trace function, which sees each call begin. Compiled functions begin no frame, so
student code is given them in a thin wrapper. Importing a library is not using it.
"""

import sys
import threading
from collections.abc import Callable
from sys import gettrace, settrace  # taken now, before student code can replace them
from types import FrameType, FunctionType, ModuleType
from typing import Any

from grader.execution.runner import errors
from grader.model.results import CodeLine
from grader.model.topic import TaskSpec

# With any of these, code can reach a library without spelling out its name.
_INDIRECT = frozenset(
    "__import__ import_module importlib modules eval exec compile getattr globals vars __dict__ __globals__ "
    "__builtins__ __subclasses__ attrgetter pickle joblib pkgutil pydoc runpy gc inspect ctypes *".split()
)
# pandas and NumPy are allowed, also where they themselves lean on SciPy.
_OWN_BUSINESS = ("pandas.core.missing", "pandas.core.nanops", "pandas.core.window", "pandas.plotting")
_HARMLESS = ("scipy._lib", "scipy.sparse._base")
_IMMUTABLE_TYPE = 1 << 8


class Forbidden(BaseException):
    pass


class Guard:
    def __init__(self, sources: errors.Listings) -> None:
        self.sources = sources
        self.words: set[str] = set()  # every name in the student code that has run
        self.words_of: Callable[[str], set[str]] = lambda task: self.words
        self.rules: list[tuple[str, str, str]] = []  # (as the author wrote it, module, class)
        self.used = ""
        self.trace: list[CodeLine] = []
        self.importing: FrameType | None = None
        self.tracer: Any = self.on_call
        self.previous: Any = None
        self.prefixes: tuple[str, ...] = ()

    def is_needed(self, task: TaskSpec) -> bool:
        """Tracing halves the speed, so code that cannot reach the libraries goes without."""
        if not self.words.isdisjoint(_INDIRECT):
            return bool(task.forbid)
        named = self.words & {name.rpartition(".")[2] for name in task.forbid}
        return bool(named and named & self.words_of(task.name))

    def arm(self, forbid: list[str]) -> None:
        self.used, self.importing, self.rules = "", None, list(map(_rule, forbid))
        self.prefixes = tuple(module for _, module, _ in self.rules)
        self.watch(sys.modules.get("scipy.special"), forbid)
        self.previous = gettrace()
        threading.settrace(self.tracer)
        settrace(self.tracer)

    def disarm(self) -> None:
        switched_off = gettrace() is not self.tracer and "settrace" in self.words
        settrace(self.previous)
        threading.settrace(self.previous)
        if switched_off and not self.used:
            self.used, self.trace = self.rules[0][0], []
        self.rules = []

    def on_call(self, frame: FrameType, event: str, _: Any) -> Any:
        if self.importing:
            return None
        module = frame.f_globals.get("__name__")
        if type(module) is not str:
            return None
        if module.startswith(self.prefixes):
            code = frame.f_code
            if code.co_name not in ("__getattr__", "__dir__", "__del__") and not module.startswith(_HARMLESS):
                self.check(module, code.co_qualname, frame.f_back)
        elif frame.f_code.co_name == "_find_and_load" and "importlib" in module:
            self.importing, frame.f_trace_lines = frame, False
            return self.on_import_event
        return None

    def on_import_event(self, frame: FrameType, event: str, _: Any) -> Any:
        if event == "return":
            self.importing = None
        return self.on_import_event

    def check(self, module: str, name: str, caller: FrameType | None) -> None:
        for rule, library, only_class in self.rules:
            if f"{module}.".startswith(f"{library}.") and only_class in ("", name.partition(".")[0]):
                frames = list(_outwards(caller))
                if any(frame.f_code.co_filename in self.sources for frame in frames[:1]) or not any(
                    str(frame.f_globals.get("__name__")).startswith(_OWN_BUSINESS) for frame in frames
                ):
                    steps = [(frame.f_code.co_filename, frame.f_lineno) for frame in reversed(frames)]
                    self.used, self.trace = rule, errors.lines_at(steps, self.sources)
                    raise Forbidden

    def wrapped(self, found: Any) -> Any:
        """Return a wrapper if `found` is one of SciPy's compiled functions, taken before anyone watched."""
        special = getattr(sys.modules.get("scipy.special"), "__dict__", {})
        is_special = type(found).__name__ == "ufunc" and special.get(found.__name__) is found
        return _Wrapper(self, "scipy.special", found) if is_special else found

    def watch(self, module: Any, forbid: list[str]) -> None:
        """Have a forbidden module wrap the compiled callables that student code takes from it."""
        if type(module) is not ModuleType or module.__name__.partition(".")[0] not in forbid:
            return
        guard = self

        class Watched(ModuleType):
            def __getattribute__(self, name: str) -> Any:
                found = ModuleType.__getattribute__(self, name)
                if name.startswith("__") or sys._getframe(1).f_code.co_filename not in guard.sources:
                    return found
                guard.watch(found, forbid)
                return _Wrapper(guard, self.__name__, found) if _is_compiled(found) else found

        module.__class__ = Watched


class _Wrapper:
    def __init__(self, guard: Guard, module: str, compiled: Any) -> None:
        self._guard, self._module, self._compiled = guard, module, compiled

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        self._guard.check(self._module, "", sys._getframe(1))
        return self._compiled(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._compiled, name)
        wrap = callable(found) and not name.startswith("__")
        return _Wrapper(self._guard, self._module, found) if wrap else found

    def __mro_entries__(self, _: Any) -> tuple[Any]:
        return (self._compiled,)

    def __instancecheck__(self, instance: Any) -> bool:
        return isinstance(instance, self._compiled)


def _is_compiled(found: Any) -> bool:
    if isinstance(found, type):
        is_python = isinstance(getattr(found, "__init__", None), FunctionType)
        compiled = any(
            base.__flags__ & _IMMUTABLE_TYPE or "__pyx_vtable__" in vars(base) for base in found.__mro__[:-1]
        )
        return compiled and not is_python and not issubclass(found, BaseException)
    return (
        callable(found)
        and not isinstance(found, FunctionType)
        and not isinstance(type(found).__call__, FunctionType)
    )


def _rule(name: str) -> tuple[str, str, str]:
    module, _, last = name.rpartition(".")
    return (name, module, last) if module and last[:1].isupper() else (name, name, "")


def _outwards(frame: FrameType | None) -> Any:
    while frame:
        yield frame
        frame = frame.f_back
