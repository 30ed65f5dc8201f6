"""What a check holds in place of the student's function, and of the objects that it returns."""

import sys
from dataclasses import dataclass, replace
from typing import Any, Literal

from grader.checking.case_run import CaseFailed, CaseRun
from grader.checking.closeness import Tolerance
from grader.checking.compare import difference
from grader.execution import wire
from grader.execution.protocol import Request
from grader.model.errors import CourseError, unknown
from grader.model.pictures import Picture
from grader.model.topic import TaskSpec

Mode = Literal["answer", "compare", "reference"]


@dataclass(frozen=True)
class Proxy:
    """A task, or a method of a handle."""

    _run: CaseRun
    _task: TaskSpec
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

    def _ask(self, mode: Mode, arguments: tuple[Any, Any] | None) -> Any:
        run, owner = self._run, self._owner
        if owner and owner._of_reference:
            mode = "reference"
        if not owner and self._task.kind == "value":
            arguments = None  # a value is read, not called
        try:
            encoded = None if arguments is None else wire.encode(arguments, _live)
        except wire.WireError as error:
            raise CourseError(f"an argument cannot cross to the runner: {error}.") from None
        target = (owner._live.slot, owner._live.index) if owner else None
        request = Request(
            self._task.name, len(run.calls), encoded, target, self._member, mode, self._tolerance
        )
        answer = run.perform(request)
        if mode == "compare":
            return None
        # Decoded afresh, so that a check may change its copy.
        return wire.decode(answer.reply.value, lambda live: Handle(self, live, mode == "reference"))


class Handle:
    """An object that lives in the runner, such as a fitted model. Its attributes are its methods."""

    def __init__(self, origin: Proxy, live: wire.Live, of_reference: bool) -> None:
        self._origin, self._live, self._of_reference = origin, live, of_reference

    def __getattr__(self, name: str) -> Proxy:
        if name.startswith("_"):
            raise AttributeError(name)
        return self._member(name)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._member("")(*args, **kwargs)

    def attribute(self, name: str) -> Any:
        """Return the value of an attribute."""
        return self._member(name)._ask("answer", None)

    def is_a(self, *names: str) -> bool:
        """Tell whether the object is an instance of one of these classes, such as "sklearn.svm.SVC"."""
        return any(name in self._live.classes for name in names)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """Make `isinstance` see the object's classes. The names are untrusted, so nothing is imported."""
        bases: list[type] = []
        for path, _, name in (dotted.rpartition(".") for dotted in self._live.classes):
            kind = getattr(sys.modules.get(path), "__dict__", {}).get(name)
            if isinstance(kind, type) and not any(kind in base.__mro__ for base in bases):
                bases.append(kind)
        return type("Instance", tuple(bases), {}) if len(bases) > 1 else bases[0] if bases else Handle

    def _member(self, name: str) -> Proxy:
        return replace(self._origin, _owner=self, _member=name, _tolerance=None)

    def __repr__(self) -> str:
        return f"<{self._live.kind}>"


def _live(value: Any) -> wire.Live:
    if not isinstance(value, Handle):
        raise wire.WireError(f"a {type(value).__name__} is not plain data")
    return wire.Live(value._live.slot, value._live.index)
