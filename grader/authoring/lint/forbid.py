"""Refuses an entry of `forbid` that names nothing, or something that a runner cannot watch."""

import builtins
import inspect
import pkgutil
import sys
import warnings
from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from importlib import import_module
from types import MethodDescriptorType, ModuleType
from typing import Any

from grader.authoring.reference import Reference
from grader.execution.runner.forbidden import full_name, is_compiled
from grader.model.declaration import SCRATCH_LIBRARIES
from grader.model.topic import TopicSpec

_WITH_LITERALS = (bool, bytes, complex, dict, float, int, list, set, slice, str, tuple)
_USUAL_ALIASES = {"np": "numpy", "pd": "pandas", "plt": "matplotlib.pyplot", "scikit-learn": "sklearn"}


def unenforceable(reference: Reference, topic: TopicSpec) -> Iterator[str]:
    for task in topic.tasks:
        for rule in task.forbid:
            with warnings.catch_warnings(action="ignore"):
                problem = "" if rule in SCRATCH_LIBRARIES else _problem(rule)
            if problem:
                line = reference.tasks[task.name].line
                yield f"{reference.file}:{line}: {task.name} cannot forbid {rule!r}: {problem}"


def _problem(rule: str) -> str:
    first, *rest = full_name(rule).split(".")
    if first in _USUAL_ALIASES:
        return f"write the full name, {'.'.join([_USUAL_ALIASES[first], *rest])!r}."
    holder, found = None, _module(first)
    if found is None:
        advice = "Write the full dotted name, as in 'numpy.median', and install its library."
        known = [*vars(builtins), *sys.stdlib_module_names, *SCRATCH_LIBRARIES, *_USUAL_ALIASES.values()]
        return f"no module or built-in is called {first!r}. {_suggestion(first, known)}{advice}"
    for name in rest:
        holder, found = found, _member(found, name)
        if found is None:
            return f"there is no {name!r} in it. {_suggestion(name, dir(holder))}Correct the name."
    if isinstance(found, ModuleType):
        return "name single built-ins, such as 'sorted'." if found is builtins else ""
    if any(found is kind for kind in _WITH_LITERALS):
        return "Python makes these without a call. Name the methods, such as 'list.sort'."
    if not callable(found) or rest[-1].startswith("__"):
        return "only modules, classes, functions and ordinary methods can be forbidden. Name one of those."
    if isinstance(holder, ModuleType):
        return ""
    if isinstance(holder, type) and (
        not is_compiled(holder) or isinstance(inspect.getattr_static(holder, rest[-1]), MethodDescriptorType)
    ):
        return ""
    return "calls of this method cannot be seen. Forbid what it belongs to, or check the result instead."


def _module(name: str) -> Any:
    with suppress(Exception):
        return import_module(name)
    return None


def _member(holder: Any, name: str) -> Any:
    if not isinstance(holder, ModuleType):
        return getattr(holder, name, None)
    with suppress(AttributeError, ImportError):
        return getattr(holder, name)
    if (module := _module(f"{holder.__name__}.{name}")) or not holder.__name__.startswith("sklearn."):
        return module
    for switch in pkgutil.iter_modules(_module("sklearn.experimental").__path__):
        _module(f"sklearn.experimental.{switch.name}")
    return getattr(holder, name, None)


def _suggestion(name: str, known: list[str]) -> str:
    return "".join(f"Did you mean {near!r}? " for near in get_close_matches(name, known, n=1))
