"""Puts the rules of a runner's tasks in force, before any student code runs."""

import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from grader.execution.protocol import LoadStudent, Reply, UseLibrary
from grader.execution.runner.computed_globals import reads_computed_globals
from grader.execution.runner.forbidden import Guard
from grader.execution.runner.withheld import WithheldLibraries
from grader.model.declaration import SCRATCH_LIBRARIES, is_from_scratch


def enforce(order: LoadStudent, scratch: str, ask: Callable[[UseLibrary], Reply]) -> Guard:
    """All of `order.tasks` forbid the same things. The student's files lie in `scratch`."""
    forbid = order.tasks[0].forbid
    withheld = SCRATCH_LIBRARIES if is_from_scratch(forbid) else ()
    named = [rule for rule in forbid if rule.partition(".")[0] not in withheld]
    guard = Guard(named, lambda file: file.startswith(scratch)).__enter__()
    if withheld:
        sys.meta_path.insert(0, WithheldLibraries(guard, ask, partial(_needs_top_level, order, scratch)))
        sys.addaudithook(_refusing_files(guard))
    return guard


def _needs_top_level(order: LoadStudent, scratch: str) -> bool:
    helpers = [path.read_text("utf-8", "replace") for path in Path(scratch).rglob("*.py")]
    texts = [cell.text for cell in order.cells]
    return reads_computed_globals([*texts, *helpers], [task.name for task in order.tasks])


def _refusing_files(guard: Guard) -> Callable[[str, Any], None]:
    """Return an audit hook, which cannot be removed, for systems whose kernel does not hide the libraries."""
    real_path, decode, trip = os.path.realpath, os.fsdecode, guard.trip
    folders = [Path(entry, name) for entry in sys.path for name in SCRATCH_LIBRARIES]
    closed = tuple((real_path(folder) + os.sep, folder.name) for folder in filter(os.path.isdir, folders))

    def hook(event: str, details: Any) -> None:
        if event in ("open", "import") and isinstance(path := details[event == "import"], str | bytes | Path):
            path = real_path(decode(path))
            for folder, library in closed:
                if path.startswith(folder):
                    if guard.is_armed:
                        trip(library)
                    raise PermissionError(f"{library} is not loaded for tasks that are written from scratch")

    return hook
