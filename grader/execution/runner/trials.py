"""Calls that explain a lost mark: they are bounded by a count of lines, and may run an edited function."""

import ast
import inspect
import sys
import tokenize
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from types import CodeType, FrameType, FunctionType
from typing import Any

from grader.execution.mutation.repairs import Repair, repairs
from grader.execution.protocol import Reply, Slip
from grader.execution.runner import errors, timer
from grader.files.snippets import Snippet

_MOST_FUNCTIONS = 6
_MOST_CHARACTERS = 8000  # of one function
_MOST_BYTES = 2_000_000  # of one variable: a list that doubles fills the memory in a few lines
# An edit of code that uses one of these names could harm files.
_ACTS_OUTSIDE = {"open", "os", "shutil", "subprocess", "Path", "pathlib", "eval", "exec", "to_csv", "savefig"}


@contextmanager
def counted(most_lines: int, sources: errors.Listings, reply: Reply) -> Iterator[None]:
    """Stop the code after so many lines of its own. Unlike time, that is the same on every run."""
    lines = calls = 0
    last: list[tuple[str, int]] = []

    def on_call(frame: FrameType, *_: object) -> Any:
        nonlocal calls
        calls += 1
        return on_line if frame.f_code.co_filename in sources else None

    def on_line(frame: FrameType, event: str, _: object) -> Any:
        nonlocal lines
        lines += 1
        if event == "return":
            last[:] = [(frame.f_code.co_filename, frame.f_lineno)]
        elif lines > most_lines or not lines % 16 and any(map(_is_huge, frame.f_locals.values())):
            raise timer.OutOfTime
        return on_line

    earlier = sys.gettrace()
    sys.settrace(on_call)
    try:
        yield
    finally:
        sys.settrace(earlier)
        reply.lines, reply.calls, reply.trace = lines, calls, errors.lines_at(last, sources)


def _is_huge(value: object) -> bool:
    return type(value) in (list, tuple, str, int) and sys.getsizeof(value) > _MOST_BYTES


class Edits:
    """The edits of a function and of its helpers. Each is made in a copy of their globals."""

    def __init__(self, answer: Any, sources: errors.Listings) -> None:
        self._sources = sources
        self._texts: dict[FunctionType, Snippet] = {}
        found: list[tuple[int, FunctionType, Repair]] = []
        self._function = inspect.unwrap(answer) if callable(answer) else answer
        functions = _with_helpers(self._function, sources)
        names = {name for each in functions for name in _names(each.__code__)}
        named = {
            name: value for each in functions[:1] for name, value in each.__globals__.items() if name in names
        }
        self._data = {
            n: value for n, value in named.items() if not (callable(value) or inspect.ismodule(value))
        }
        if not names & _ACTS_OUTSIDE and sum(map(sys.getsizeof, self._data.values())) < _MOST_BYTES:
            for function in functions:
                with suppress(SyntaxError, tokenize.TokenError, RecursionError, IndexError):
                    found += [(n, function, repair) for n, repair in enumerate(self._repairs(function))]
        is_readable = bool(found) and self._function in self._texts
        self._edits = [edit[1:] for edit in sorted(found, key=lambda edit: edit[0])] if is_readable else []
        self._compiled: dict[str, CodeType] = {}

    def _repairs(self, function: FunctionType) -> list[Repair]:
        code = function.__code__
        lines = self._sources[code.co_filename][1][code.co_firstlineno - 1 :][:300]
        text = "".join(inspect.getblock([f"{line.rstrip()}\n" for line in lines]))
        snippet = Snippet(text if len(text) <= _MOST_CHARACTERS else "")
        if not isinstance(node := snippet.tree.body[0], ast.FunctionDef) or node.name != function.__name__:
            return []
        self._texts[function] = snippet
        return repairs(snippet, node, function.__globals__)

    def slip(self, number: int) -> Slip | None:
        """Say what an edit would mend. They count from 1."""
        for function, (kind, line, _) in self._edits[number - 1 : number]:
            step = function.__code__.co_filename, function.__code__.co_firstlineno + line - 1
            return Slip(kind, errors.lines_at([step], self._sources)[0])
        return None

    def edited(self, number: int) -> Any:
        changed, (_, _, edit) = self._edits[number - 1]
        namespace = self._function.__globals__ | deepcopy(self._data)  # in a notebook, the data lives on
        for function, snippet in self._texts.items():
            text = snippet.edited([edit] if function is changed else [])
            if text not in self._compiled:
                self._compiled[text] = compile(text, function.__code__.co_filename, "exec")
            exec(self._compiled[text], namespace)
        return namespace[self._function.__name__]


def _with_helpers(function: Any, sources: errors.Listings) -> list[FunctionType]:
    def is_own(value: Any) -> bool:
        is_plain = isinstance(value, FunctionType) and value.__code__.co_filename in sources
        return is_plain and value.__globals__ is function.__globals__

    found = [function] if is_own(function) else []
    for each in found:  # grows as it goes
        named = (each.__globals__.get(name) for name in dict.fromkeys(_names(each.__code__)))
        found += [value for value in named if is_own(value) and value not in found]
    return found[:_MOST_FUNCTIONS]


def _names(code: CodeType) -> list[str]:
    return [
        *code.co_names,
        *(name for inner in code.co_consts if inspect.iscode(inner) for name in _names(inner)),
    ]
