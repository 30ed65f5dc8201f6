"""What a check of a `question` holds: the student's names. And what it can say about output and credit."""

import io
import random
import re
import sys
import textwrap
from collections.abc import Iterator
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from grader.checking.case_run import CaseFailed
from grader.checking.proxies import Handle, Proxy
from grader.execution.protocol import DELETE, RUN


def fixture(task: Proxy) -> Any:
    """Return what a check gets for a task."""
    return StudentNames(task) if task._task.question else task


class StudentNames:
    """`q1.total` is the student's `total`, as it stood at the question `q1`."""

    def __init__(self, task: Proxy) -> None:
        vars(self).update(_fairmark_task=task, _fairmark_handle=None, _fairmark_read={})

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        # A table is fetched once, unless a call may have changed it since.
        if type(known := self._fairmark_read.get(name, (0, None))[1]) is Proxy:
            return known
        calls = reversed(self._fairmark_task._run.calls)
        moment = next((call.request.slot for call in calls if call.request.arguments is not None), -1)
        if self._fairmark_read.get(name, (None,))[0] != moment:
            self._fairmark_read[name] = moment, _handle(self)._member(name)._ask("answer", None, "look")
        return self._fairmark_read[name][1]

    def __setattr__(self, name: str, value: Any) -> None:
        self._fairmark_read.clear()
        setattr(_handle(self), name, value)

    def __delattr__(self, name: str) -> None:
        self._fairmark_read.clear()
        _handle(self)._member(DELETE)(name)

    def __reduce__(self) -> Any:
        raise TypeError("a function that you pass cannot use the question's names")


def _handle(names: StudentNames) -> Handle:
    if names._fairmark_handle is None:
        vars(names)["_fairmark_handle"] = names._fairmark_task()
    handle: Handle = names._fairmark_handle
    return handle


def inside(question: StudentNames) -> Proxy:
    """Return a function that runs code in the student's interpreter, and returns its last line's value.

    Such a check is weaker: the student's code can read it, and can change what it calls.
    """
    return _Inside(**vars(_handle(question)._member(RUN)))


class _Inside(Proxy):
    def __call__(self, code: str) -> Any:
        try:
            return super().__call__(textwrap.dedent(code))
        except AssertionError as error:  # the check has failed, not the student's code
            raise AssertionError(str(error).removeprefix("AssertionError: ")) from None


def shown(value: Any) -> str:
    """Return the text that a notebook shows for a value, in the same way under every version of NumPy."""
    return "" if value is None else plain_output(repr(value))


def plain_output(text: str) -> str:
    text = re.sub(r"\bnp\.(True|False)_", r"\1", text)
    text = re.sub(r"\bnp\.(?:u?int\d+|float\d+|str_)\(([^()]*)\)", r"\1", text)
    return "\n".join(line.rstrip() for line in text.split("\n") if line.strip())


@contextmanager
def prints(expected: str) -> Iterator[None]:
    """Fail the case unless the block prints this text. Empty lines and spaces at line ends do not count."""
    with redirect_stdout(io.StringIO()) as printed:
        yield
    if (got := plain_output(printed.getvalue())) != plain_output(expected):
        raise CaseFailed("The output is not the expected one.", values=(got, plain_output(expected)))


def credit(earned: Any, out_of: float) -> None:
    """End the case with a part of its points. Anything but a number from 0 up earns them all."""
    if isinstance(earned, Real) and not isinstance(earned, bool) and 0 <= float(earned) < out_of:
        raise CaseFailed(f"This earns {float(earned):g} of {out_of:g} points.", part=float(earned) / out_of)


@contextmanager
def as_in_notebook(folders: list[Path], seed: int) -> Iterator[None]:
    """Run a check in the first folder, with the modules of all, and let it leave nothing behind."""
    states, earlier, paths = (random.getstate(), np.random.get_state()), set(sys.modules), list(sys.path)
    random.seed(seed)
    np.random.seed(seed)
    sys.path += map(str, folders)
    try:
        with chdir(folders[0]), redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            yield
    finally:
        sys.path[:] = paths
        random.setstate(states[0])
        np.random.set_state(states[1])
        for name in set(sys.modules) - earlier:
            origin = Path(getattr(sys.modules[name], "__dict__", {}).get("__file__") or "")
            if any(map(origin.is_relative_to, folders)):
                del sys.modules[name]
