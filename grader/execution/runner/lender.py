"""Makes library calls for a runner that lacks the libraries. The judge decides which calls reach it."""

import pkgutil
from functools import reduce
from types import ModuleType
from typing import Any

from grader.execution import wire
from grader.execution.protocol import Reply, UseLibrary
from grader.execution.runner import errors


class Lender:
    def __init__(self) -> None:
        self.kept: list[Any] = []

    def run(self, use: UseLibrary) -> Reply:
        try:
            value = self.find(use)
            if use.arguments is not None:
                args, kwargs = wire.decode(use.arguments, lambda live: self.kept[live.index])
                value = value(*args, **kwargs)
            if isinstance(value, tuple) and type(value) is not tuple:  # as data, it would lose its fields
                return Reply(wire.encode(object(), lambda _: self.keep(value)))
            # The borrower has no SciPy to hold a sparse matrix.
            return Reply(
                wire.encode(value, self.keep, swap=lambda v: self.keep(v) if wire.is_sparse(v) else v)
            )
        except Exception as error:
            kind = "" if isinstance(error, ImportError) else errors.builtin_class(error)
            return Reply(fault="raised", message=str(error)[:600], exception=kind)

    def find(self, use: UseLibrary) -> Any:
        if use.target is not None:
            return reduce(getattr, filter(None, use.name.split(".")), self.kept[use.target])
        owner, _, last = use.name.rpartition(".")
        if last == "__all__":  # for `import *`
            module: ModuleType = pkgutil.resolve_name(owner)
            return getattr(module, last, [name for name in vars(module) if not name.startswith("_")])
        return pkgutil.resolve_name(use.name)

    def keep(self, live: Any) -> wire.Live:
        self.kept.append(live)
        return wire.Live(0, len(self.kept) - 1)
