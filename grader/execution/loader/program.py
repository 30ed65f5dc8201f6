"""Loads a student's file with its helpers."""

import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path, PurePosixPath
from types import ModuleType
from typing import Any

from grader.execution.loader.imports import Imports
from grader.execution.loader.module import Context, Module
from grader.execution.loader.standing import Standing
from grader.execution.protocol import Loaded, LoadStudent, Running
from grader.execution.runner.executor import seed_generators
from grader.execution.runner.forbidden import Guard
from grader.files.notebooks import Unreadable, read_cells


class LoadedFile:
    def __init__(
        self,
        order: LoadStudent,
        announce: Callable[[Running], None],
        folder: Path,
        stand_in: Callable[[dict[str, Any]], None],
    ) -> None:
        self.order, self.folder = order, folder
        self.forbid = sorted({name for task in order.tasks for name in task.forbid})
        self.imports = Imports(folder, self.run_helper, lambda module: self.guard.watch(module, self.forbid))
        self.context = Context(
            announce, self.imports.is_local, dict(order.stopped), order.definitions_only, stand_in
        )
        self.sources = self.context.sources
        self.guard = Guard(self.sources)
        self.guard.words = self.context.words
        self.helpers: list[Module] = []
        self.task_names = [task.name for task in order.tasks] + order.others
        self.texts = [cell.text for cell in order.cells if cell.is_code]

        values = [task for task in order.tasks if task.kind == "value"]
        self.context.statement_seconds = max([self.context.statement_seconds, *(t.seconds for t in values)])
        path = folder / PurePosixPath(order.file).name
        functions = [task.name for task in order.tasks if task.kind != "value"] + order.others
        # A notebook runs as a script, and so must a module whose results are its top-level values.
        is_script = bool(values) or any(cell.number for cell in order.cells)
        self.main = Module(self.context, order.file, str(path), order.cells, functions, is_script)
        module = ModuleType("__main__" if is_script else path.stem)
        self.namespace = vars(module)
        self.namespace.update(__file__=str(path), __builtins__=self.imports.builtins)
        if path.suffix == ".py" or not self.imports.is_local(path.stem):
            sys.modules.setdefault(path.stem, module)
        self.imports.install()
        seed_generators(0)
        self.main.offer_library([task.name for task in order.tasks if task.forbid], self.namespace)
        # A value may hang on anything before it, even on how many random numbers were drawn.
        self.main.run(self.namespace, None if values else [task.name for task in order.tasks])
        self.import_late()
        self.guard.words_of = cache(self.words_of)

    def words_of(self, task: str) -> set[str]:
        """Return every name in the code that a call of this task may run or take values from."""
        near = self.main.plan.within_reach(task, self.main.chosen)
        statements = near.union(*(helper.chosen for helper in self.helpers))
        return {word for statement in statements for word in statement.words}

    def run_helper(self, module: ModuleType, path: Path) -> None:
        """Run another of the student's files, as forgivingly as the main one."""
        try:
            cells = read_cells(path.name, path.read_bytes())
        except Unreadable:
            cells = []
        inside = path.is_relative_to(self.folder)
        relative = path.relative_to(self.folder).as_posix() if inside else path.name
        file = str(PurePosixPath(self.order.file).parent / relative)
        importers = "\n".join(self.texts)
        self.texts += [cell.text for cell in cells]
        defined = re.findall(r"(?m)^def (\w+)", "\n".join(cell.text for cell in cells))
        called = [name for name in defined if f"{name}(" in importers or name in self.task_names]
        helper = Module(self.context, file, str(path), cells, called)
        self.helpers.append(helper)
        mentioned = set(re.findall(r"\w+", importers) if "getattr" in importers else self.context.words)
        # A file that imports it later may want any of its functions and tables.
        offered = {
            name
            for statement in helper.statements
            if statement.kind in ("definition", "constant") or path.stem == "__init__" or not statement.reads
            for name in statement.binds
        }
        vars(module)["__builtins__"] = self.imports.builtins
        helper.run(
            vars(module), mentioned | offered | {name for name in helper.plan.binders if name.isupper()}
        )

    def import_late(self) -> None:
        """Load the files that functions import, now that it costs no task its time."""
        for name in self.context.late_imports:  # which grows as they load
            parent, _, last = name.rpartition(".")
            with suppress(Exception):
                self.imports.import_(parent or name, names=[last])
        self.context.announce = lambda _: None  # from here on the judge expects only replies


def load_program(
    order: LoadStudent,
    announce: Callable[[Running], None],
    folder: Path | None = None,
    stand_in: Callable[[dict[str, Any]], None] = lambda _: None,
) -> tuple[LoadedFile, Loaded]:
    preloaded = len(sys.modules)
    program = LoadedFile(order, announce, folder or Path.cwd(), stand_in)
    context = program.context
    text = "\n".join(cell.text for cell in order.cells if cell.is_code)
    standing = Standing(program.main, program.helpers, program.namespace, program.task_names, text)
    tasks = {task.name: standing.of(task) for task in order.tasks}
    added = islice(reversed(sys.modules), max(len(sys.modules) - preloaded, 0))
    return program, Loaded(
        tasks=tasks,
        notes=sorted((n for n in context.notes if n not in standing.told), key=lambda n: not n.serious)[:50],
        stopped=context.stopped,
        helpers=[helper.file for helper in program.helpers],
        libraries=[name for name in added if name.isascii() and "._" not in name],
    )
