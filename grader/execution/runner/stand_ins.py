"""Puts calls to the judge in place of a student's functions, for follow-through marks."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from types import FunctionType
from typing import Any

from grader.execution import wire
from grader.execution.protocol import Reply

Ask = Callable[[str, bytes], Reply]


@contextmanager
def standing_in(namespace: dict[str, Any], tasks: list[str], ask: Ask) -> Iterator[None]:
    with ExitStack() as undo:
        for task in tasks:
            own = namespace.get(task)
            stand_in = _stand_in(task, own, ask)
            undo.callback(namespace.__setitem__, task, own)
            namespace[task] = stand_in
            if isinstance(own, FunctionType) and not own.__closure__:
                # Swapping the code also reaches copies held in tables and default arguments.
                undo.callback(setattr, own, "__code__", own.__code__)
                own.__globals__[f"__stand_in_{task}"] = stand_in
                source = f"lambda *args, **kwargs: __stand_in_{task}(*args, **kwargs)"
                own.__code__ = eval(source).__code__
        yield


def _stand_in(task: str, own: Any, ask: Ask) -> Callable[..., Any]:
    signature = inspect.signature(own) if isinstance(own, FunctionType) else None

    def stand_in(*args: Any, **kwargs: Any) -> Any:
        if signature and (kwargs or len(args) < len(signature.parameters)):
            # The student's parameters may have names and defaults of their own.
            bound = signature.bind(*args, **kwargs)
            bound.apply_defaults()
            args, kwargs = bound.args, {}
        reply = ask(task, wire.encode((args, kwargs)))
        if reply.fault:
            raise ValueError(f"`{task}` was called with arguments that its docstring does not cover")
        return wire.decode(reply.value)

    return stand_in
