"""A request's arguments, as they arrive in the runner."""

import io
import pickle
from collections.abc import Callable, Mapping
from typing import Any

from grader.execution import wire
from grader.execution.in_place import PART, Parts, is_random
from grader.execution.protocol import BORROWED, SENT, Request


class CallInputs:
    def __init__(
        self,
        request: Request,
        kept: Callable[[int, int], Any],
        tasks: Mapping[str, Any],
        folder: str,
        parts: Mapping[int, Any],
    ) -> None:
        self.parts = parts
        self.request, self.kept, self.tasks, self.folder = request, kept, tasks, folder
        self.objects: list[Any] = []
        if request.objects:  # only the judge makes these; it never passes on a runner's
            self.objects = _Unpickler(request.objects, self._named).load()
        self.args, self.kwargs = self.fresh()

    def fresh(self) -> Any:
        """Return a new copy of (args, kwargs)."""

        def resolve(live: wire.Live) -> Any:
            if live.slot == PART:
                return self.parts.get(live.index)
            if live.slot == SENT:
                return self.objects[live.index]
            try:
                return self.kept(live.slot, live.index)
            except KeyError:
                if live.index < BORROWED:
                    return None  # this program gave a plain tuple there
                raise

        arguments = self.request.arguments
        return wire.decode(arguments, resolve, self.folder, _original) if arguments else ((), {})

    def watched(self, everything: bool) -> Parts | None:
        """Start to watch what the check will want to see changed."""
        if everything:
            return Parts((self.args, self.kwargs), self.objects).watch()
        generators = [*filter(is_random, self.objects)]
        return Parts((), generators).watch() if generators else None

    def changed(self) -> dict[int, Any]:
        """Return the arguments that differ from what was sent, by position."""
        if wire.fingerprint((self.args, self.kwargs)) == self.request.arguments:
            return {}
        args, kwargs = self.fresh()
        pairs = enumerate(zip([*args, *kwargs.values()], [*self.args, *self.kwargs.values()], strict=True))
        return {at: new for at, (old, new) in pairs if wire.fingerprint(old) != wire.fingerprint(new)}

    def _named(self, what: str, first: Any, second: Any = "") -> Any:
        if what == "data":
            return wire.decode(first, None, self.folder)
        owner = self.tasks[first] if what == "task" else self.kept(*first)
        return getattr(owner, second) if second else owner


def _original(original: Any, data: Any) -> Any:
    return original if isinstance(original, tuple) else data


class _Unpickler(pickle.Unpickler):
    def __init__(self, data: bytes, named: Callable[..., Any]) -> None:
        super().__init__(io.BytesIO(data))
        self.named = named

    def persistent_load(self, name: Any) -> Any:
        return self.named(*name)
