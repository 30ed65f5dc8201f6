"""Notices when student code uses something that its task forbids, under whatever name.

Student code that takes a forbidden function from its module or class is given a tripwire, which ends the task
when anyone calls it. Libraries get the real function. A profile function sees the direct calls that no
tripwire can, such as `list.sort`. The libraries of `scratch=True` are kept out instead: see withheld.py.
"""

import builtins
import inspect
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType, FunctionType, MethodDescriptorType, ModuleType
from typing import Any, NoReturn, Self

from grader.execution.runner.import_hook import for_each_module

_IMMUTABLE_TYPE = 1 << 8
_SET_PROFILE = sys.setprofile
_THREADS = ("threading", "concurrent.futures.thread", "multiprocessing.pool")  # call what they are handed
_HARMLESS = {"__getattr__", "__dir__", "__del__", "__instancecheck__", "issparse", "tolist", "item"}


class Forbidden(BaseException):
    pass


class Guard:
    def __init__(self, forbid: Iterable[str], is_own: Callable[[str], bool]) -> None:
        """`is_own` tells the student's code by the name of its file."""
        self.is_own = is_own
        self.used = ""  # the entry of `forbid` that the last call broke
        self.steps: list[tuple[str, int]] = []  # the file and line of each frame that led there
        self.is_armed = False
        self._rules = list(forbid)
        self._packages = {full_name(rule).partition(".")[0] for rule in self._rules}
        self._unresolved = {rule: full_name(rule) for rule in self._rules}
        self._modules: dict[str, str] = {}  # forbidden module -> rule
        self._functions: dict[int, str] = {}  # id of a forbidden function, or of its code -> rule
        self._methods: dict[tuple[type, str], str] = {}  # of built-in classes
        self.namespaces: list[dict[str, Any]] = []  # of the student's other files
        self._undo = ExitStack()

    def __enter__(self) -> Self:
        """Lay the tripwires, which do nothing until a task is called."""
        if self._rules:
            self._undo.callback(for_each_module(self._see))
            self._undo.callback(threading.setprofile, threading.getprofile())
            threading.setprofile(self._on_event)
        return self

    def __exit__(self, *_: object) -> None:
        self._undo.close()

    @contextmanager
    def armed(self, namespace: dict[str, Any]) -> Iterator[None]:
        self.used = ""
        with ExitStack() as undo:
            if self._rules:
                undo.callback(sys.setprofile, sys.getprofile())
            if self._modules or self._functions or self._methods:
                for names in (namespace, namespace.get("__builtins__"), *self.namespaces):
                    if isinstance(names, dict) and names is not vars(builtins):  # which libraries share
                        self._swap(names, undo)
                sys.setprofile(self._on_event)
            self.is_armed = True
            try:
                yield
            finally:
                self.is_armed = False

    def trip(self, rule: str) -> NoReturn:
        self.used, self.steps = rule, []
        frame: FrameType | None = sys._getframe()
        while frame:
            self.steps.insert(0, (frame.f_code.co_filename, frame.f_lineno))
            frame = frame.f_back
        raise Forbidden

    def is_student(self, frame: FrameType | None) -> bool:
        while frame and frame.f_code.co_filename == "<string>" and frame.f_code.co_name == "<module>":
            frame = frame.f_back  # eval() acts for its caller
        return bool(frame and self.is_own(frame.f_code.co_filename))

    def _see(self, name: str, module: Any) -> None:
        if not isinstance(module, ModuleType):
            return
        if name.partition(".")[0] not in self._packages:
            if type(module) is ModuleType and self.is_own(str(vars(module).get("__file__"))):
                self.namespaces.append(vars(module))
            return
        for rule, dotted in list(self._unresolved.items()):
            owner, _, last = dotted.rpartition(".")
            # A class is also found in the private module that defines it.
            holder = module if name.startswith(f"{owner}._") and last in vars(module) else _loaded(owner)
            found = sys.modules.get(dotted) or inspect.getattr_static(holder, last, None)
            if found is not None:
                del self._unresolved[rule]
                self._forbid(rule, found, holder, last)
        self._watch(name, module)

    def _forbid(self, rule: str, found: Any, holder: Any, name: str) -> None:
        if isinstance(found, type) and not is_compiled(found):
            made: dict[int, Any] = {}
            for method in dir(found):
                if method in ("__init__", "__call__") or not method.startswith("_"):
                    self._guard_method(rule, found, method, made)
            return
        if isinstance(holder, type) and not isinstance(found, MethodDescriptorType):
            self._guard_method(rule, holder, name, {})
            return
        if isinstance(found, ModuleType):
            self._modules[found.__name__] = rule
            self._watch(found.__name__, found)
        elif isinstance(holder, type):
            self._methods[holder, name] = rule
        else:
            self._functions[id(found)] = rule
            if code := getattr(inspect.unwrap(found), "__code__", None):
                self._functions[id(code)] = rule
            self._watch(holder.__name__, holder)
        if self.is_armed:
            sys.setprofile(self._on_event)

    def _guard_method(self, rule: str, kind: type, name: str, made: dict[int, Any]) -> None:
        """`made` collects the student's instances, which a library such as a pipeline may not use either."""
        guard, method = self, inspect.getattr_static(kind, name, None)
        if not hasattr(method, "__get__") or inspect.isdatadescriptor(method) or is_compiled(kind):
            return

        class Guarded:
            def __get__(self, instance: Any, owner: type | None = None) -> Any:
                bound = method.__get__(instance, owner)
                is_student = guard.is_student(sys._getframe(1))
                if is_student and name == "__init__" and instance is not None:
                    made[id(instance)] = instance
                return Tripwire(guard, rule, bound) if is_student or id(instance) in made else bound

        if name in vars(kind):
            self._undo.callback(setattr, kind, name, method)
        else:
            self._undo.callback(delattr, kind, name)
        setattr(kind, name, Guarded())

    def _watch(self, name: str, module: ModuleType) -> None:
        """Have a module give tripwires to student code."""
        guard, whole = self, self._rule_of_module(name)
        if not whole and self._functions.keys().isdisjoint(map(id, vars(module).values())):
            return

        class Watched(ModuleType):
            def __getattribute__(self, attribute: str) -> Any:
                found = ModuleType.__getattribute__(self, attribute)
                rule = guard._functions.get(id(found)) or whole and _is_routine(found) and whole
                wanted = rule and attribute not in _HARMLESS and guard.is_student(sys._getframe(1))
                return Tripwire(guard, str(rule), found) if wanted else found

        if type(module) is ModuleType:
            module.__class__ = Watched
            self._undo.callback(setattr, module, "__class__", ModuleType)

    def _swap(self, names: dict[str, Any], undo: ExitStack) -> None:
        """Put tripwires in place of built-ins, and of the globals that were bound without one."""
        for name, found in (vars(builtins) | names).items():
            rule = self._functions.get(id(found))
            if not rule and self._modules and name not in _HARMLESS and _is_routine(found):
                rule = self._rule_of_module(_home(found))
            if rule:
                if name in names:
                    undo.callback(names.__setitem__, name, found)
                else:
                    undo.callback(names.pop, name, None)
                names[name] = Tripwire(self, rule, found)

    def _rule_of_module(self, name: object) -> str | None:
        for module, rule in self._modules.items():
            if f"{name}.".removeprefix("_").startswith(f"{module}."):  # `_heapq` is part of `heapq`
                return rule
        return None

    def _on_event(self, frame: FrameType, event: str, called: Any) -> None:
        if event == "call":
            rule = self._functions.get(id(frame.f_code))
            rule = rule or (self._rule_of_module(frame.f_globals.get("__name__")) if self._modules else None)
            if not rule or frame.f_code.co_name in _HARMLESS or not (caller := frame.f_back):
                return
            if self.is_armed and (self.is_student(caller) or caller.f_globals.get("__name__") in _THREADS):
                self.trip(rule)
        elif event == "c_call":
            # Switching this function off counts as breaking the rule that it guards.
            rule = self._rules[0] if called is _SET_PROFILE else self._functions.get(id(called))
            for (kind, name), its_rule in self._methods.items():
                if called.__name__ == name and isinstance(called.__self__, kind):
                    rule = its_rule
            if self._modules and not rule and called.__name__ not in _HARMLESS:
                rule = self._rule_of_module(called.__module__ or type(called.__self__).__module__)
            if rule and self.is_armed and self.is_student(frame):
                self.trip(rule)


class Tripwire:
    def __init__(self, guard: Guard, rule: str, real: Any) -> None:
        self._guard, self._rule, self._real = guard, rule, real

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if self._guard.is_armed:
            self._guard.trip(self._rule)
        return self._real(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        found = getattr(object.__getattribute__(self, "_real"), name)
        return Tripwire(self._guard, self._rule, found) if callable(found) and name != "__class__" else found

    def __mro_entries__(self, _: Any) -> tuple[Any]:
        return (self._real,)

    def __instancecheck__(self, instance: Any) -> bool:
        return isinstance(instance, self._real)

    def __getitem__(self, key: Any) -> Any:
        return self._real[key]  # as in the annotation `deque[int]`


def is_compiled(kind: type) -> bool:
    """Tell whether a class is written in C, so that its methods cannot be replaced."""
    return bool(kind.__flags__ & _IMMUTABLE_TYPE) or "__pyx_vtable__" in vars(kind)


def _is_routine(found: Any) -> bool:
    """Tell whether it is called like a function. A Python class stays itself, for `isinstance` and bases."""
    if issubclass(type(found), type):
        is_python = isinstance(inspect.getattr_static(found, "__init__"), FunctionType)
        compiled = any(map(is_compiled, found.__mro__[:-1]))
        return compiled and not is_python and not issubclass(found, BaseException)
    return callable(found) and not isinstance(found, Tripwire)


def _home(found: Any) -> object:
    if type(found).__name__ == "ufunc" and _loaded(f"scipy.special.{found.__name__}") is found:
        return "scipy.special"  # they do not say so themselves
    return getattr(found, "__module__", None)


def full_name(rule: str) -> str:
    return f"builtins.{rule}" if hasattr(builtins, rule.partition(".")[0]) else rule


def _loaded(name: str) -> Any:
    """Return what a dotted name stands for, or None if that is not imported."""
    owner, _, last = name.rpartition(".")
    return sys.modules.get(name) or (inspect.getattr_static(_loaded(owner), last, None) if owner else None)
