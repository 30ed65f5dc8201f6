"""The cases as the other tools see them: arguments and expected values, read from a pickle.

This file is copied next to the pickle, and needs nothing of fairmark.
"""

import copy
import pickle
import signal
from pathlib import Path
from typing import Any

import numpy as np

# "topic.task" -> its cases, each a list of calls: (owner's call number, member, arguments, expected)
CASES = pickle.loads(Path(__file__).with_name("cases.pickle").read_bytes())
ENDLESS: set[Any] = set()


def run(function: Any, case: list[tuple[Any, ...]]) -> None:
    results: list[Any] = []
    for owner, member, arguments, expected in case:
        subject = function if owner is None else results[owner]
        subject = getattr(subject, member) if member else subject
        args, kwargs = copy.deepcopy(arguments or ((), {}))
        results.append(subject(*args, **kwargs) if arguments else subject)
        assert expected is None or agrees(results[-1], expected)


def run_limited(function: Any, case: list[tuple[Any, ...]]) -> None:
    """Give up on an endless function once, as fairmark does; left alone, it would hang these tools."""

    def give_up(*_: object) -> None:
        ENDLESS.add(function)
        raise TimeoutError

    assert function not in ENDLESS
    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(6)
    try:
        run(function, case)
    finally:
        signal.alarm(0)


def agrees(got: Any, expected: Any) -> bool:
    if isinstance(expected, dict):
        return got.keys() == expected.keys() and all(agrees(got[key], expected[key]) for key in expected)
    if isinstance(expected, tuple):
        return len(got) == len(expected) and all(map(agrees, got, expected))
    if hasattr(expected, "columns") and getattr(got, "shape", None) == expected.shape:
        return all(name in got and agrees(got[name], expected[name]) for name in expected)
    if hasattr(expected, "iloc") and expected.ndim == 1 and expected.dtype.kind not in "iuf":
        return np.array_equal(got, expected)
    try:
        return np.shape(got) == np.shape(expected) and np.allclose(got, expected, 1e-4, 1e-4, equal_nan=True)
    except (TypeError, ValueError):
        return str(got) == str(expected)
