"""Loads a student's file with its helpers."""

import sys
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from pathlib import Path, PurePosixPath
from types import ModuleType

from grader.execution.loader import own_cells, shortcuts
from grader.execution.loader.answers import Answers
from grader.execution.loader.changes import Snapshot
from grader.execution.loader.imports import Imports
from grader.execution.loader.module import Context, Module
from grader.execution.loader.own_code import is_given
from grader.execution.loader.parsing import parse
from grader.execution.loader.places import Places
from grader.execution.loader.repairs import repair
from grader.execution.loader.statements import Statement, analyse
from grader.execution.loader.steps import Steps
from grader.execution.protocol import Loaded, LoadStudent, Reply, Running
from grader.execution.runner.executor import seed_generators
from grader.execution.runner.stand_ins import StandIns
from grader.files.notebooks import Cell, Unreadable, read_cells
from grader.model.kinds import kind
from grader.model.results import Place


class LoadedFile:
    def __init__(
        self,
        order: LoadStudent,
        announce: Callable[[Running], None],
        folder: Path,
        stand_ins: StandIns,
    ) -> None:
        self.order, self.folder = order, folder
        self.imports = Imports(folder, self.run_helper)
        self.wanted = {task.name for task in order.tasks}
        values = {task.name for task in order.tasks if not kind(task).is_called}.union(order.values)
        functions = self.wanted.union(order.others) - values
        values.update(*(kind(task).variables(task) for task in order.placed))
        self.context = Context(Steps(order, announce), self.imports, functions, values, stand_ins.install)
        self.sources = self.context.sources
        self.helpers: list[Module] = []
        self.changed_below: set[str] = set()
        self.is_partial = False

        path = folder / PurePosixPath(order.file).name
        # A notebook runs as a script, and so must a module whose results are its top-level values.
        self.is_script = bool(values) or any(cell.number for cell in order.cells)
        module = ModuleType("__main__" if self.is_script else path.stem)
        module.__file__ = str(path)
        sys.modules["__main__"] = module  # where pickle looks for the student's classes
        if path.suffix == ".py" or not self.imports.is_local(path.stem):
            sys.modules.setdefault(path.stem, module)
        self.main = Module(self.context, module, order.file, order.cells)
        self.namespace = self.main.namespace
        for task in (task for task in order.tasks if task.given and kind(task).is_called):
            for statement in self.main.statements:
                if task.name in statement.binds and is_given(statement, task):
                    statement.progress = "stub"  # a skeleton, as it was handed out
        self.places = Places(order, self.main, folder, lambda task: stand_ins.answer(task, None))

    def run(self) -> None:
        order, main = self.order, self.main
        self.imports.install()
        seed_generators(0)
        tasks = self.context.functions | self.context.values
        ends = {
            task.name: own_cells.last_statement(task, main.statements, tasks - {task.name})
            for task in order.tasks
            if not kind(task).has_place(task)
        }
        chosen = (s for s in self.choose(ends.get(order.until)) if not (order.until and main.is_cut_off(s)))
        with self.places.recorder.recording(order.tasks):
            snapshots = [
                Snapshot(main, name, statement)
                for statement in main.run(self.places.around(chosen))
                for name, end in ends.items()
                if end is statement and not order.until
            ]
        variables = {name for task in order.tasks for name in kind(task).variables(task)}
        wanted = {order.until} if order.until else variables
        restored = repair(main, wanted, self.context.functions & (wanted if order.until else tasks))
        self.changed_below = {snapshot.task for snapshot in snapshots if snapshot.is_outdated(restored)}
        self.places.finish()
        self.changed_below |= self.places.changed_below
        self.import_for_functions()

    def choose(self, end: Statement | None) -> list[Statement]:
        """Return the statements to run. The others may still supply a name that is missing."""
        main, order = self.main, self.order
        chosen = [s for s in main.statements if self.is_script or not s.piece.in_main_guard]
        chosen = [s for s in chosen if not s.cell.text.startswith("%%timeit")]  # Jupyter keeps nothing of it
        if end:
            # The load of the whole file has tried the student's own function in place of such an import.
            is_from_scratch = any(task.forbid for task in order.tasks if task.name == order.until)
            shared = set() if is_from_scratch else self.context.functions - {order.until}
            chosen = [
                s for s in chosen if s.position <= end.position or s.kind == "import" and s.binds & shared
            ]
        # A value may hang on anything before it, even on how many random numbers were drawn.
        if not self.wanted & self.context.values:
            idle = shortcuts.idle_examples(main.dependencies, self.wanted)
            chosen = whole = [s for s in chosen if s not in idle]
            if order.quick:
                chosen = shortcuts.for_quick_load(
                    main.dependencies, self.wanted, whole, self.imports.is_local
                )
                self.is_partial = chosen != whole
        return chosen

    def run_helper(self, module: ModuleType, path: Path) -> None:
        """Run another of the student's files, as forgivingly as the main one."""
        try:
            cells = read_cells(path.name, path.read_bytes())
        except Unreadable:
            cells = []
        relative = path.relative_to(self.folder).as_posix() if path.is_relative_to(self.folder) else path.name
        module.__file__ = str(path)
        helper = Module(self.context, module, str(PurePosixPath(self.order.file).parent / relative), cells)
        self.helpers.append(helper)
        list(helper.run([s for s in helper.statements if not s.piece.in_main_guard]))
        repair(helper, helper.namespace.keys() | self.wanted, self.context.functions)

    def import_for_functions(self) -> None:
        """Import what the answers import when they are called, now that it costs no task its time."""
        needed = self.main.dependencies.behind(self.wanted)[0]
        names = [
            name for s in self.main.statements if s in needed and s.kind == "definition" for name in s.imports
        ]
        for name in names:  # which grows as helpers load
            known = len(self.helpers)
            if self.imports.is_local(name):
                parent, _, last = name.rpartition(".")
                with suppress(Exception):
                    self.imports.import_(parent or name, names=[last])
            else:
                self.context.steps.import_ahead(name)
            names += [
                name for helper in self.helpers[known:] for s in helper.statements for name in s.imports
            ]
        self.context.steps.announce = lambda _: None  # from here on the judge expects only replies


def load_program(
    order: LoadStudent,
    announce: Callable[[Running], None],
    folder: Path | None = None,
    stand_ins: StandIns | None = None,
) -> tuple[LoadedFile, Loaded]:
    preloaded = len(sys.modules)
    program = LoadedFile(order, announce, folder or Path.cwd(), stand_ins or StandIns([], lambda _: Reply()))
    program.run()
    text = "\n".join(cell.text for cell in order.cells if cell.is_code)
    answers = Answers(program.main, program.helpers, text, program.places)
    tasks = {task.name: answers.of(task) for task in order.tasks}
    for name in program.changed_below:
        tasks[name].changed_below = True
    added = islice(reversed(sys.modules), max(len(sys.modules) - preloaded, 0))
    return program, Loaded(
        tasks=tasks,
        notes=(answers.failure_notes() + answers.notes + program.context.notes)[:50],
        stopped=program.context.steps.stopped,
        helpers=[helper.file for helper in program.helpers],
        libraries=[name for name in added if name.isascii() and "._" not in name],
        partial=program.is_partial,
    )


def rehearse() -> None:
    """Read a small file, so that the first student's is read at full speed."""
    for piece in parse("import numpy as np\nT = {}\nT[0] = np.e\ndef f(x):\n    return [T[y] for y in x]\n"):
        analyse(Statement(piece, Place(""), Cell(""), 0, False), "", None)
