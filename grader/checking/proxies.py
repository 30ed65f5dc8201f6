"""What a check holds in place of the student's function, and of the objects that it returns."""

import pickle
import random
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Literal

import numpy as np

from grader.checking import sending
from grader.checking.case_run import CaseFailed, CaseRun, as_exception
from grader.checking.closeness import Tolerance
from grader.checking.compare import difference
from grader.checking.surroundings import Surroundings
from grader.execution import wire
from grader.execution.in_place import PART, Parts, is_random
from grader.execution.protocol import BORROWED, SENT, Action, Request
from grader.execution.remote import Remote
from grader.model.declaration import is_from_scratch
from grader.model.errors import CourseError, unknown
from grader.model.kinds import CLASS, kind
from grader.model.pictures import Picture
from grader.model.topic import TaskSpec

Mode = Literal["answer", "compare", "reference"]
_CONTAINERS = [f"builtins.{name}" for name in ("dict", "list", "tuple", "set", "frozenset", "str")]


@dataclass(frozen=True, eq=False, repr=False)
class Proxy:
    """A task, or a method of a handle."""

    _run: CaseRun
    _task: TaskSpec
    _around: Surroundings
    _owner: "Handle | None" = None
    _member: str = ""
    _tolerance: Tolerance | None = None

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """Return the student's answer as plain data, with a handle for each live object in it."""
        return self._ask("answer", (args, kwargs))

    def matches_reference(self, *args: Any, **kwargs: Any) -> None:
        """Fail the case unless the student's answer is the reference's."""
        self._ask("compare", (args, kwargs))

    def reference(self, *args: Any, **kwargs: Any) -> Any:
        """Return the reference's answer."""
        return self._ask("reference", (args, kwargs))

    def within(self, *, rel: float = 0.0, abs: float = 0.0) -> "Proxy":
        """Return a proxy that compares with the tolerance `abs + rel * |expected|`."""
        return replace(self, _tolerance=(float(rel), float(abs)))

    def expect(self, got: Any, expected: Any, message: str = "") -> None:
        """Fail the case unless `got` matches `expected`, as `matches_reference` would judge it."""
        got, expected = _data(got), _data(expected)
        if found := difference(got, expected, self._tolerance):
            raise CaseFailed(f"{message} {found}".strip(), values=(got, expected))

    def fails_as(self, mistake: str) -> None:
        """Fail the case, and name this known mistake."""
        known = {known.id: known.message for known in self._task.mistakes}
        if mistake not in known:
            raise CourseError(unknown(f"mistake of `{self._task.name}` called", mistake, known))
        raise CaseFailed(known[mistake], mistake=mistake)

    def show(self, *pictures: Picture) -> None:
        """Add charts to the feedback, from a test marked `picture`."""
        self._run.pictures.extend(pictures)

    def __getattr__(self, name: str) -> Any:
        """Read an attribute of a class task, such as a class method."""
        if name.startswith("_") or self._owner is not None or self._member or kind(self._task) is not CLASS:
            raise AttributeError(f"`{self!r}` has no `{name}`" if name[0] != "_" else name)
        return replace(self, _member=name)._ask("answer", None, "look")

    @property
    def __name__(self) -> str:
        return repr(self)

    @property
    def __doc__(self) -> Any:  # type: ignore[override]
        return replace(self, _member="__doc__")._ask("answer", None, "look") if not self._member else None

    def __instancecheck__(self, value: Any) -> bool:
        return _is_handle(value) and value._use("isinstance", self) is True

    def __repr__(self) -> str:
        return self._member or self._task.name

    def _ask(self, mode: Mode, arguments: tuple[Any, Any] | None, action: Action = "") -> Any:
        run, owner, around = self._run, self._owner, self._around
        if owner is not None and owner._of_reference:
            mode = "reference"
        if owner is None and not kind(self._task).is_called:
            arguments = None  # it is read, not called
        if action != "change":
            _return_changes(around)
        objects: list[Any] = []
        try:
            encoded, packed = self._encoded(arguments, mode, objects) if arguments else (None, b"")
            files = around.files(mode, encoded or b"")
        except wire.WireError as error:
            raise CourseError(f"an argument cannot be sent to the student's code: {error}.") from None
        target = (owner._live.slot, owner._live.index) if owner is not None else None
        plain = run.plain and mode != "compare"
        request = Request(
            *(self._task.name, len(run.calls), encoded, target, self._member, mode, self._tolerance),
            *(
                action,
                packed,
                files,
                plain,
                around.listens,
                b"" if action == "look" else self._new_generators(),
            ),
        )
        answer = run.look(request) if action == "look" else run.perform(request)
        if answer is None:
            return self  # a method
        around.receive(request, answer.reply)
        if mode == "compare":
            return None
        if answer.reply.changes and mode == "answer":
            generators = filter(is_random, objects)
            parts = Parts(arguments, objects) if plain else Parts((), generators)
            parts.apply(self._decoded(answer.reply.changes, request, parts), around.undo)
        if answer.reply.fault:
            raise as_exception(answer.reply)
        value = self._decoded(answer.reply.value, request)
        if action in ("look", "set"):  # the check may go on to change it, as in `model.W[0] += h`
            parts = Parts(arguments[0][0] if arguments else value).watch()
            original = Handle(self, wire.Live(request.slot, BORROWED), mode == "reference")
            around.borrowed.extend([(original, parts)] if parts.can_change else [])
        return value

    def _new_generators(self) -> bytes:
        """After `np.random.seed(1)` in the check of a question, the student's code draws from that seed."""
        run = self._run
        if not run.generators or self._owner is None or run.generators == (states := generator_states()):
            return b""
        run.generators = states
        return states

    def _encoded(self, arguments: Any, mode: Mode, objects: list[Any]) -> tuple[bytes, bytes]:
        """Return the arguments as data, and the pickle of those `objects` in them that are no data."""

        def place(handle: Handle) -> wire.Live:
            if handle._of_reference and mode != "reference":
                raise wire.WireError(
                    "it is an object of the reference; pass its data, or the student's object"
                )
            return wire.Live(handle._live.slot, handle._live.index)

        def send(value: Any) -> wire.Live:
            objects.append(value)
            return wire.Live(SENT, len(objects) - 1, sending.label(value))

        def swap(value: Any) -> Any:
            if _is_handle(value):
                return place(value)
            if isinstance(value, tuple) and (handle := getattr(value, "_fairmark_handle", None)) is not None:
                is_there = mode == "reference" or not handle._of_reference
                return wire.Extended(place(handle), tuple(value)) if is_there else tuple(value)
            if isinstance(value, tuple) and hasattr(value, "_fields"):
                return wire.Extended(send(value), tuple(value))
            # A from-scratch task has no SciPy.
            return value.toarray() if wire.is_sparse(value) and is_from_scratch(self._task.forbid) else value

        def name(value: Any) -> Any:
            if not issubclass(type(value), Proxy | Handle):
                return None
            handle, member = (value, "") if _is_handle(value) else (value._owner, value._member)
            if handle is None:
                return "task", value._task.name, member
            return "object", (place(handle).slot, place(handle).index), member

        folder = self._around.folder
        encoded = wire.encode(arguments, send, swap=swap, folder=folder)
        tasks = (task.name for task in self._around.topic.tasks)
        return encoded, sending.pack(objects, name, {*tasks}, folder) if objects else b""

    def _decoded(self, data: bytes, request: Request, parts: Parts | None = None) -> Any:
        """Decode afresh, so that a check may change its copy."""
        origin = replace(self, _owner=None, _member="", _tolerance=None) if self._member else self

        def resolve(live: wire.Live) -> Any:
            if live.slot == PART:
                return parts.parts.get(live.index) if parts else None
            trusted = self._run.may_give_objects(request)
            return _handle_class(live.kind, live.classes)(
                origin, replace(live, slot=request.slot), request.mode == "reference", trusted
            )

        return wire.decode(data, resolve, self._around.folder, _extended)


class Handle(Remote):
    """An object that lives in the runner, such as a fitted model."""

    __slots__ = ("_has_operators", "_live", "_methods", "_of_reference", "_origin")
    _origin: Proxy
    _live: wire.Live
    _of_reference: bool
    _has_operators: bool
    _methods: dict[str, Proxy]

    def __init__(
        self, origin: Proxy, live: wire.Live, of_reference: bool, has_operators: bool = True
    ) -> None:
        for name, value in zip(
            Handle.__slots__, (has_operators, live, {}, of_reference, origin), strict=True
        ):
            object.__setattr__(self, name, value)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name not in ("__dict__", "__name__") or self._origin._around.is_over:
            raise AttributeError(name)
        if name in self._methods:
            return self._methods[name]
        found = self._member(name)._ask("answer", None, "look")
        if type(found) is Proxy:
            self._methods[name] = found
        return found

    def __setattr__(self, name: str, value: Any) -> None:
        self._methods.pop(name, None)
        self._member(name)._ask("answer", ((value,), {}), "set")

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._member("")(*args, **kwargs)

    def matches_reference(self, *args: Any, **kwargs: Any) -> None:
        self._member("").matches_reference(*args, **kwargs)

    def __instancecheck__(self, value: Any) -> bool:
        return _is_handle(value) and value._use("isinstance", self) is True

    def attribute(self, name: str) -> Any:
        """Return a copy of an attribute, whatever its name."""
        return self._member(name)._ask("answer", None)

    def is_a(self, *names: str) -> bool:
        """Tell whether the object is an instance of one of these classes, such as "sklearn.svm.SVC"."""
        return any(name in self._live.classes for name in names)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """Make `isinstance` see the object's classes. The names are untrusted, so nothing is imported."""
        bases: list[type] = []
        for path, _, name in (dotted.rpartition(".") for dotted in self._live.classes):
            found = getattr(sys.modules.get(path), "__dict__", {}).get(name)
            if isinstance(found, type) and not any(found in base.__mro__ for base in bases):
                bases.append(found)
        name = type(self).__name__
        if not bases or len(bases) == 1 and bases[0].__name__ == name:
            return bases[0] if bases else type(self)
        return type(name, tuple(bases), {})

    def _member(self, name: str) -> Proxy:
        return replace(self._origin, _owner=self, _member=name, _tolerance=None)

    def _use(self, name: str, *args: Any) -> Any:
        return self._member(name)._ask("answer", (args, {}), "operate")

    def _operate(self, name: str, /, *args: Any) -> Any:
        run = self._origin._run
        if name in ("__eq__", "__ne__") and self.is_a(*_CONTAINERS):
            return (_data(self) == _data(args[0])) == (name == "__eq__")
        # Where the reference gives a number, an object that is equal to everything must not pass for one.
        is_harmless = name in ("__len__", "__getitem__")
        is_allowed = (
            name in ("__iter__", "__next__") or self._has_operators and (is_harmless or run.may_operate(name))
        )
        if is_allowed and not self._origin._around.is_over:
            return self._use(name, *args)
        if name in ("__str__", "__repr__", "__format__"):
            return f"<{self._live.kind}>"
        if name in _WITHOUT_OPERATORS:
            return _WITHOUT_OPERATORS[name](self, *args)
        raise TypeError(f"a {self._live.kind} cannot be used here")


class _HandleClass(type):
    """Lets `type(model)` have the name of the object's class, and equal that class."""

    _classes: tuple[str, ...]

    def __eq__(cls, other: Any) -> bool:
        if type(other) is Proxy:
            return cls.__name__ == other.__name__
        is_listed = isinstance(other, type) and f"{other.__module__}.{other.__name__}" in cls._classes
        return cls is other or is_listed and other.__name__ == cls.__name__

    def __repr__(cls) -> str:
        return f"<class '{cls.__name__}'>"

    __hash__ = type.__hash__


@lru_cache(maxsize=256)
def _handle_class(name: str, classes: tuple[str, ...]) -> Any:
    members = {"__slots__": (), "__module__": __name__, "_classes": classes}
    return _HandleClass(name if name.isidentifier() else "Handle", (Handle,), members)


def generator_states() -> bytes:
    return pickle.dumps([random.getstate(), np.random.get_state()])


def _is_handle(value: Any) -> bool:
    return issubclass(type(value), Handle)


_WITHOUT_OPERATORS: dict[str, Callable[..., Any]] = {
    "__eq__": lambda own, other: own is other,
    "__ne__": lambda own, other: own is not other,
    "__bool__": lambda own: True,
    "__hash__": id,
}


def _data(value: Any) -> Any:
    """Return what a handle's object now holds, if it is a container or an iterator."""
    if not _is_handle(value):
        return value
    data = value._use("data")
    return value._live if _is_handle(data) else data


def _extended(handle: Any, data: Any) -> Any:
    """Give a dict, list or tuple the further attributes of its class, such as a namedtuple's fields."""

    def further(_: Any, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(handle, name)

    base = type(data)
    members = {
        "_fairmark_handle": handle,
        "__getattr__": further,
        "__missing__": lambda _, key: handle[key],
        "__reduce__": lambda own: (base, (base(own),)),
    }
    return type(base.__name__, (base,), members)(data)


def _return_changes(around: Surroundings) -> None:
    """Change the runner's objects as the check has changed its copies of their attributes."""
    for at, (original, parts) in enumerate(list(around.borrowed)):
        if changes := parts.changes():
            around.borrowed[at] = original, Parts(parts.data).watch()
            original._member("")._ask("answer", ((changes,), {}), "change")
