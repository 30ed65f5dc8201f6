"""Packs what a check passes that is no plain data, such as a function or an estimator.

It goes to the runner whole, so a training loop calls it at full speed. A function takes along only the names
that it uses. Pickles go this way alone: the judge never reads one.
"""

import io
import random
import sys
from collections.abc import Callable, Container
from pathlib import PurePath
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from grader.execution import wire
from grader.model.errors import CourseError


def pack(objects: list[Any], name: Callable[[Any], Any], tasks: Container[str], folder: str) -> bytes:
    """`name` says how the runner finds something that it already has, or returns None."""
    import cloudpickle

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def persistent_id(self, value: Any) -> Any:
            if folder and issubclass(type(value), str | PurePath) and str(value).startswith(folder):
                return "data", wire.encode(value, folder=folder)
            _refuse_secret(value, tasks)
            return name(value)

        def reducer_override(self, value: Any) -> Any:
            if isinstance(value, np.random.SeedSequence):
                # That of `rng` holds the course's seed. A generator's state is sent apart from it.
                return np.random.SeedSequence, (random.Random(value.pool.tobytes()).getrandbits(128),)
            return super().reducer_override(value)

    packed = io.BytesIO()
    try:
        Pickler(packed).dump(objects)
    except CourseError:
        raise
    except Exception as error:  # any object may refuse in its own way
        raise CourseError(f"an argument cannot be sent to the student's code: {error}.") from None
    return packed.getvalue()


def _refuse_secret(value: Any, tasks: Container[str]) -> None:
    problem = ""
    if type(value) is ModuleType and sys.modules.get(value.__name__) is not value:
        problem = f"all of `{value.__name__}`. Write `from {value.__name__} import name`"
    elif type(value) is FunctionType or issubclass(type(value), type):
        is_own = value.__module__ not in sys.modules
        if "__task__" in vars(value) or is_own and value.__qualname__ in tasks:
            problem = f"the reference of `{value.__name__}`. Pass the check's parameter of that name"
        elif is_own and value.__name__.startswith("test") and "." in value.__qualname__.split(">.")[-1]:
            problem = f"the check `{value.__name__}`. Do not use `self` in a function that you pass"
    if problem:
        raise CourseError(f"an argument would give the student's code {problem}.")


def label(value: Any) -> str:
    """Name an argument as feedback shows it."""
    if type(value) is FunctionType and value.__name__ == "<lambda>":
        return _lambda_text(value)
    if callable(value) and isinstance(name := getattr(value, "__name__", None), str):
        return f"np.{name}" if getattr(np, name, None) is value else name
    text = " ".join(repr(value).split())
    return text if " at 0x" not in text and len(text) <= 100 else f"<{type(value).__name__}>"


def _lambda_text(function: FunctionType) -> str:
    import linecache

    code = function.__code__
    spans = [span for span in code.co_positions() if span[3] and span[0] == span[1] == code.co_firstlineno]
    line = linecache.getline(code.co_filename, code.co_firstlineno).encode()
    body = line[min((s[2] or 0 for s in spans), default=0) : max((s[3] or 0 for s in spans), default=0)]
    return (
        f"lambda {', '.join(code.co_varnames[: code.co_argcount])}: {body.decode(errors='replace') or '...'}"
    )
