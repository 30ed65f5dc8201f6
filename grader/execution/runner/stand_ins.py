"""Puts questions to the judge in place of some of a student's answers, while their files load."""

import builtins
import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import partialmethod
from types import FunctionType
from typing import Any

from grader.execution import wire
from grader.execution.protocol import STAND_IN_OPERATORS, Reply, Request
from grader.model.topic import TaskSpec

_MOST_REMEMBERED = 4096
_FORWARD = (lambda *args, __stand_in__, **kwargs: __stand_in__(*args, **kwargs)).__code__


class StandIns:
    def __init__(self, tasks: list[TaskSpec], ask: Callable[[Request], Reply]) -> None:
        self._tasks, self._ask = tasks, ask
        self._made: dict[int, Any] = {}  # by id, which holding the object keeps unique
        self._remembered: dict[Request, bytes] = {}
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
        if task.kind == "class":
            return self._classes[task.name]
        return self._function(task.name, own) if task.kind == "function" else self.answer(task.name, None)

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

    def answer(self, task: str, arguments: Any, target: wire.Live | None = None, member: str = "") -> Any:
        handles: list[wire.Live] = [target] if target else []

        def sent(value: Any) -> wire.Live:
            if not isinstance(value, _Remote):
                raise wire.WireError(f"a {type(value).__name__} cannot be passed to `{task}` here")
            handles.append(value._live)
            return value._live

        def received(live: wire.Live) -> _Remote:
            handles.append(live)
            remote: _Remote = object.__new__(self._classes[task])
            remote._live = live
            return remote

        encoded = None if arguments is None else wire.encode(arguments, sent)
        request = Request(task, 0, encoded, (target.slot, target.index) if target else None, member)
        reply = Reply(self._remembered[request]) if request in self._remembered else self._ask(request)
        if reply.fault:
            raise getattr(builtins, reply.exception, ValueError)(f"`{task}` failed on these arguments")
        value = wire.decode(reply.value, received)
        if not handles and len(self._remembered) < _MOST_REMEMBERED:
            self._remembered[request] = reply.value
        return value


class _Remote:
    """An object that lives in the runner of the stand-in. Each class task has a subclass of its own."""

    _home: tuple[StandIns, str]
    _live: wire.Live

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        stand_ins, task = self._home
        self._live = stand_ins.answer(task, (args, kwargs))._live

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        stand_ins, task = self._home
        return stand_ins.answer(task, None, self._live, name)

    def __bool__(self) -> bool:
        try:
            return bool(self._operate("__len__"))
        except AttributeError:
            return True

    def _operate(self, name: str, /, *args: Any, **kwargs: Any) -> Any:
        stand_ins, task = self._home
        answer = stand_ins.answer(task, (args, kwargs), self._live, name)
        return iter(answer) if name == "__iter__" else answer


for _name in STAND_IN_OPERATORS:
    setattr(_Remote, _name, partialmethod(_Remote._operate, _name))
