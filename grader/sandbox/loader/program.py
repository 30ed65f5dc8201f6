"""Loads a student's file with its helpers, and says how each task stands."""

import re
import sys
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from types import ModuleType

from grader.records.notebooks import Unreadable, read_cells
from grader.records.results import Code
from grader.records.topic import TaskSpec
from grader.sandbox.loader import definitions
from grader.sandbox.loader.imports import Imports
from grader.sandbox.loader.module import Context, Module
from grader.sandbox.protocol import Definition, Loaded, LoadStudent, Running
from grader.sandbox.runner.executor import seed_generators
from grader.sandbox.runner.forbidden import Guard

_PARSERS = ("parso", "IPython.core.inputtransformer2")


class Program:
    def __init__(self, order: LoadStudent, announce: Callable[[Running], None], folder: Path) -> None:
        self.order, self.folder = order, folder
        self.forbid = sorted({name for task in order.tasks for name in task.forbid})
        self.imports = Imports(folder, self.run_helper, lambda module: self.guard.watch(module, self.forbid))
        self.context = Context(announce, self.imports.is_local, dict(order.stopped), order.definitions_only)
        self.sources = self.context.sources
        self.guard = Guard(self.sources)
        self.guard.words = self.context.words
        self.helpers: list[Module] = []
        self.texts = [cell.text for cell in order.cells if cell.is_code]

        values = [task for task in order.tasks if task.kind == "value"]
        self.context.statement_seconds = max([self.context.statement_seconds, *(t.seconds for t in values)])
        path = folder / PurePosixPath(order.file).name
        functions = [task.name for task in order.tasks if task.kind != "value"] + order.others
        self.main = Module(self.context, order.file, str(path), order.cells, functions)
        # A notebook runs as a script, and so must a module whose results are its top-level values.
        is_script = bool(values) or any(cell.number for cell in order.cells)
        module = ModuleType("__main__" if is_script else path.stem)
        self.namespace = vars(module)
        self.namespace.update(__file__=str(path), __builtins__=self.imports.builtins)
        sys.modules.setdefault(path.stem, module)
        self.imports.install()
        seed_generators(0)
        # A value may hang on anything before it, even on how many random numbers were drawn.
        self.main.run(self.namespace, None if values else [task.name for task in order.tasks])

    def run_helper(self, module: ModuleType, path: Path) -> None:
        """Run another of the student's files, as forgivingly as the main one."""
        try:
            cells = read_cells(path.name, path.read_bytes())
        except Unreadable:
            cells = []
        inside = path.is_relative_to(self.folder)
        relative = path.relative_to(self.folder).as_posix() if inside else path.name
        file = str(PurePosixPath(self.order.file).parent / relative)
        helper = Module(self.context, file, str(path), cells, ())
        self.helpers.append(helper)
        mentioned = set(re.findall(r"\w+", "\n".join(self.texts)))
        self.texts += [cell.text for cell in cells]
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

    def definition(self, task: TaskSpec) -> Definition:
        name, main = task.name, self.main
        binders = main.plan.binders.get(name, [])
        answer = main.answers.get(name)
        found = self.namespace.get(name, ...)
        line = getattr(getattr(found, "__code__", None), "co_firstlineno", None)
        replaced = (
            answer
            and callable(found)
            and any(b.kind != "broken" for b in binders[binders.index(answer) + 1 :])
        )
        replaced = replaced and answer and line != answer.piece.first_line
        progress = definitions.progress(answer.node) if answer and not replaced else "real"
        failed = [statement for statement in binders if statement in main.failures]
        shown = failed[-1] if failed and (found is ... or progress == "stub") else None
        shown = shown or (answer if not replaced else None) or next(reversed(binders), None)
        code = Code(shown.place, shown.piece.text[:20_000]) if shown else None

        if failed and (found is ... or progress == "stub"):
            return Definition("broken", f"`{name}` could not be loaded. {main.failures[failed[-1]]}", code)
        if progress == "unreachable":
            return Definition("broken", definitions.unreachable_reason(name), code)
        if progress == "stub" or found is ... and name in self.namespace:
            return Definition("stub")
        if found is ... or task.kind != "value" and not callable(found):
            return self.absent(name)

        reached = main.plan.reach([name])
        reads = {read for statement in reached for read in statement.reads}
        calls = [
            other for other in (*(t.name for t in self.order.tasks), *self.order.others) if other in reads
        ]
        causes = []
        if main.failures or any(helper.failures for helper in self.helpers):
            needed = main.plan.needed([name])
            causes = [cause for s, cause in main.failures.items() if s in reached]
            causes += [
                cause
                for s, cause in main.failures.items()
                if s in needed and ("*" in s.words or not main.plan.changes.get(s, set()).isdisjoint(reads))
            ]
            words = {word for statement in reached for word in statement.words}
            causes += [
                c for h in self.helpers for s, c in h.failures.items() if not words.isdisjoint(s.binds)
            ]
        reason = f"`{name}` relies on code that did not run. {causes[0]}" if causes else ""
        return Definition("ready", reason, code, [other for other in calls if other != name])

    def absent(self, name: str) -> Definition:
        written = re.compile(rf"^[ \t]*+(#*+)[ \t]*+(?:def|class) {name}\b", re.MULTILINE)
        for statement in self.main.statements:
            if written.search(statement.piece.text):
                code = Code(statement.place, statement.piece.text[:20_000])
                if statement in self.main.failures:
                    return Definition(
                        "broken", f"`{name}` could not be loaded. {self.main.failures[statement]}", code
                    )
                reason = (
                    f"Your `{name}` is inside other code or a string ({statement.place}), where Python "
                    "does not define it. Start its `def` line at the left margin."
                )
                return Definition("absent", reason, code)
        if any(written.search(text) for text in self.texts):
            return Definition("absent", f"Your `{name}` is commented out, or in a cell that is not Python.")
        return Definition("absent")


def load_program(
    order: LoadStudent, announce: Callable[[Running], None], folder: Path | None = None
) -> tuple[Program, Loaded]:
    absent = [name for name in _PARSERS if name not in sys.modules]
    program = Program(order, announce, folder or Path.cwd())
    context = program.context
    return program, Loaded(
        tasks={task.name: program.definition(task) for task in order.tasks},
        notes=context.notes[:50],
        stopped=context.stopped,
        helpers=[helper.file for helper in program.helpers],
        libraries=context.libraries + [name for name in absent if name in sys.modules],
    )
