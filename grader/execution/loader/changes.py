"""Notices when code below a task's own cells may have changed its answers."""

import pickle
import zlib
from typing import Any

from grader.execution.loader.module import Module, is_tool
from grader.execution.loader.statements import Statement


class Snapshot:
    """The globals that decide a task's answers, as they stand at the `end` of its own cells."""

    def __init__(self, module: Module, task: str, end: Statement) -> None:
        self.module, self.task, self.end = module, task, end
        self.is_function = task in module.context.functions
        functions = module.dependencies.functions.get(task, []) if self.is_function else []
        self.globals = set().union(*map(module.dependencies.used_by, functions)) - {task}
        self.fingerprints = self.take()

    def take(self) -> dict[str, object]:
        taken: dict[str, object] = {}
        namespace, steps = self.module.namespace, self.module.context.steps
        pairs = (
            (name, fingerprint(namespace[name])) for name in {self.task, *self.globals} & namespace.keys()
        )
        steps.run(f"looking at {self.task}", steps.order.statement_seconds, lambda: taken.update(pairs))
        return taken

    def is_outdated(self, restored: set[str]) -> bool:
        """`restored` are the names for which plain Python would have used a later value."""
        module = self.module
        below = [s for s in module.statements[self.end.position + 1 :] if s in module.ran]
        acting = [s for s in below if s.kind == "other"]
        imports = (name for s in module.dependencies.behind([self.task])[0] for name in s.imports)
        # No fingerprint covers a global that is first set below, or the inside of a class or a helper.
        return bool(
            self.globals & restored
            or any(
                module.is_cut_off(s)
                for s in module.ran
                if s.kind in ("other", "constant") and s.binds | s.updates
            )
            or any(sum(name in s.binds and not s.is_stub for s in below) > 1 for name in self.globals)
            or any(callable(module.namespace.get(name)) for s in acting for name in s.updates & self.globals)
            or (acting and self.is_function and any(map(module.context.imports.is_local, imports)))
            or (below and not self.fingerprints.items() <= self.take().items())
        )


def fingerprint(value: Any) -> object:
    """Return something that stays equal while `value` stays as it is."""
    if is_tool(value):
        return id(value)
    checksum = _Checksum()
    try:
        pickle.dump(value, checksum, protocol=5)
    except Exception:
        return object()  # it cannot be looked into, so it may have changed
    return checksum.value


class _Checksum:
    value = 0

    def write(self, data: Any) -> None:
        self.value = zlib.crc32(data.raw() if isinstance(data, pickle.PickleBuffer) else data, self.value)
