"""What student code finds when it imports, or asks for input: its own files, and a notebook's built-ins."""

import builtins
import importlib
import os
import sys
from collections.abc import Callable
from functools import partial
from importlib.abc import Loader
from importlib.machinery import FileFinder, ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from grader.execution.runner import timer


class _Nothing:
    """Stands for IPython, so that its commands do nothing."""

    def __getattr__(self, _: str) -> "_Nothing":
        return self

    def __call__(self, *_: Any, **__: Any) -> "_Nothing":
        return self


class Imports:
    def __init__(self, folder: Path, run_file: Callable[[ModuleType, Path], None]) -> None:
        self.folders = [folder, folder.parent]
        self.run_file = run_file
        self.questions = 0
        self.local = {
            entry.name.removesuffix(".py")
            for place in self.folders
            for entry in os.scandir(place)
            if entry.name.endswith(".py") or entry.is_dir()
        }
        own_builtins, own_grader = ModuleType("builtins"), ModuleType("grader")
        self.replaced = {"builtins": own_builtins, "grader": own_grader}
        self.builtins = vars(own_builtins)
        self.builtins.update(
            vars(builtins),
            __import__=self.import_,
            input=self.input,
            exit=sys.exit,
            quit=sys.exit,
            get_ipython=_Nothing(),
            display=lambda *values, **_: print(*values),
            Out={},
        )
        # A lesson's `check(gini)` would start the grader inside the grader, which also chooses the data.
        vars(own_grader).update(
            check=lambda *_, **__: None,
            my_data=lambda *_, **__: None,
            __getattr__=partial(getattr, sys.modules["grader"]),
        )

    def install(self) -> None:
        imports = self

        class ForgivingLoader(Loader):
            def __init__(self, name: str, path: str) -> None:
                self.path = Path(path)

            def exec_module(self, module: ModuleType) -> None:
                imports.run_file(module, self.path)

        def finder(path: str) -> FileFinder:
            if not Path(path).absolute().is_relative_to(self.folders[1]) or "site-packages" in path:
                raise ImportError
            return FileFinder(path, (ForgivingLoader, [".py"]))

        sys.path_hooks.insert(0, finder)
        # Last, so that libraries never import a student's `random.py` in place of the real one.
        for folder in map(str, self.folders):
            sys.path.append(folder)
            sys.path_importer_cache.pop(folder, None)

    def is_local(self, name: str) -> bool:
        return name.partition(".")[0] in self.local

    def import_(self, name: str, scope: Any = None, _: Any = None, names: Any = (), level: int = 0) -> Any:
        if name.startswith("grader.") and name != "grader.asserts" and not level:
            raise ImportError("an answer may import from `grader`, but not from its inner parts")
        if level and not (scope or {}).get("__package__"):
            if not name:  # from . import metrics
                package = ModuleType("exercises")
                vars(package).update({each: self.import_(each) for each in names})
                return package
            level = 0
        if not level and (own := self.replaced.get(name) or name in self.local and self.shadow(name)):
            return own
        return builtins.__import__(name, scope, None, names, level)

    def shadow(self, name: str) -> ModuleType | None:
        """Return the student's file that is named like a library; what it lacks comes from the library."""
        file = self.folders[0] / f"{name}.py"
        if name not in self.replaced and file.is_file() and _is_library(name, self.folders):
            module = self.replaced[name] = ModuleType(name)
            vars(module)["__getattr__"] = lambda wanted: getattr(importlib.import_module(name), wanted)
            self.run_file(module, file)
        return self.replaced.get(name)

    def input(self, prompt: object = "") -> str:
        self.questions += 1
        if self.questions > 1000 and timer.start(0):
            os._exit(timer.GAVE_UP)  # a retry loop that swallows the error
        return refuse_input()


def refuse_input(prompt: object = "", /) -> str:
    raise EOFError("input() has no keyboard to read while your code is graded")


def _is_library(name: str, own: list[Path]) -> bool:
    elsewhere = [entry for entry in sys.path if Path(entry) not in own]
    spec: ModuleSpec | None = PathFinder.find_spec(name, elsewhere)
    return name in sys.stdlib_module_names or bool(spec and spec.origin)
