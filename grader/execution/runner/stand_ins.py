"""Puts questions to the judge in place of some of a student's answers, while their files load."""

import builtins
import inspect
from collections.abc import Callable
from contextlib import suppress
from types import FunctionType
from typing import Any

from grader.execution import wire
from grader.execution.in_place import PART, Parts
from grader.execution.protocol import SENT, Action, Reply, Request
from grader.execution.remote import Remote
from grader.model.kinds import CLASS, FUNCTION, kind
from grader.model.topic import TaskSpec

_MOST_REMEMBERED = 4096
_FORWARD = (lambda *args, __stand_in__, **kwargs: __stand_in__(*args, **kwargs)).__code__


class StandIns:
    def __init__(self, tasks: list[TaskSpec], ask: Callable[[Request], Reply]) -> None:
        self._tasks, self._ask = [task for task in tasks if not kind(task).has_place(task)], ask
        self._made: dict[int, Any] = {}  # by id, which holding the object keeps unique
        self._remembered: dict[Request, Reply] = {}
        self.sent: list[Any] = []  # what the running check has passed that is no data
        self._classes = {
            task.name: type(task.name, (_Remote,), {"_home": (self, task.name)}) for task in tasks
        }

    def install(self, namespace: dict[str, Any]) -> None:
        """Replace whatever the last statement has left under these tasks' names."""
        for task in self._tasks:
            own = namespace.get(task.name, ...)
            if id(own) not in self._made:
                with suppress(ValueError):  # a value that the judge could not give
                    made = namespace[task.name] = self._stand_in(task, own)
                    self._made[id(made)] = made

    def _stand_in(self, task: TaskSpec, own: Any) -> Any:
        if kind(task) is CLASS:
            return self._classes[task.name]
        return self._function(task.name, own) if kind(task) is FUNCTION else self.answer(task.name, None)

    def _function(self, task: str, own: Any) -> Callable[..., Any]:
        own = inspect.unwrap(own) if callable(own) else own
        signature = inspect.signature(own) if isinstance(own, FunctionType) else None

        def stand_in(*args: Any, **kwargs: Any) -> Any:
            if signature and (kwargs or len(args) < len(signature.parameters)):
                # The student's parameters may have names and defaults of their own.
                bound = signature.bind(*args, **kwargs)
                bound.apply_defaults()
                args, kwargs = bound.args, {}
            return self.answer(task, (args, kwargs))

        if isinstance(own, FunctionType) and not own.__closure__:
            # The student's function may be in use under another name too.
            own.__code__, own.__kwdefaults__ = _FORWARD, {"__stand_in__": stand_in}
        return stand_in

    def answer(
        self,
        task: str,
        arguments: Any,
        target: wire.Live | None = None,
        member: str = "",
        action: Action = "",
    ) -> Any:
        handles: list[wire.Live] = [target] if target else []
        parts: dict[int, Any] = {}

        def sent(value: Any) -> wire.Live:
            places = [wire.Live(SENT, at) for at, own in enumerate(self.sent) if own is value]
            if not (places or isinstance(value, _Remote)):
                raise wire.WireError(f"a {type(value).__name__} cannot be passed to `{task}` here")
            handles.append(places[0] if places else value._live)
            return handles[-1]

        def received(live: wire.Live) -> Any:
            if live.slot == PART:
                return parts.get(live.index)
            handles.append(live)
            remote: _Remote = object.__new__(self._classes[task])
            remote._live = wire.Live(live.slot, live.index)
            return remote

        encoded = None if arguments is None else wire.encode(arguments, sent)
        place = (target.slot, target.index) if target else None
        request = Request(task, 0, encoded, place, member, action=action)
        reply = self._remembered.get(request) or self._ask(request)
        if reply.fault:
            raise getattr(builtins, reply.exception, ValueError)(f"`{task}` failed on these arguments")
        if reply.changes:
            own = Parts(arguments, self.sent)
            parts = own.parts
            own.apply(wire.decode(reply.changes, received))
        value = wire.decode(reply.value, received)
        if not handles and len(self._remembered) < _MOST_REMEMBERED:
            self._remembered[request] = reply
        return value


class _Remote(Remote):
    """An object that lives in the runner of the stand-in. Each class task has a subclass of its own."""

    _home: tuple[StandIns, str]
    _live: wire.Live

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        stand_ins, task = self._home
        self._live = stand_ins.answer(task, (args, kwargs))._live

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self._ask(None, name)

    def __setattr__(self, name: str, value: Any) -> None:
        # A student's subclass keeps attributes of its own, which need not be data.
        if name.startswith("_") or _Remote not in type(self).__bases__:
            vars(self)[name] = value
        else:
            self._ask(((value,), {}), name, "set")

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._ask((args, kwargs), "")

    def _operate(self, name: str, /, *args: Any) -> Any:
        return self._ask((args, {}), name, "operate")

    def _ask(self, arguments: Any, member: str, action: Action = "") -> Any:
        stand_ins, task = self._home
        return stand_ins.answer(task, arguments, self._live, member, action)
