"""Runs the chosen statements of one file, each under its own limit, and notes what went wrong."""

import builtins
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from pathlib import PurePosixPath
from types import CodeType
from typing import Any, NamedTuple

from grader.execution.loader import parsing
from grader.execution.loader.definitions import progress
from grader.execution.loader.plan import Plan
from grader.execution.loader.protection import Protection
from grader.execution.loader.statements import Statement, analyse
from grader.execution.protocol import Running
from grader.execution.runner import errors, output, timer
from grader.files.notebooks import Cell
from grader.model import limits
from grader.model.results import Note, Place

_SECONDS_WHEN_LATE = 0.25  # for each statement, once the whole file's time is used up


@dataclass
class Context:
    """What the files of one submission share while they load."""

    announce: Callable[[Running], None]
    is_local: Callable[[str], bool]
    stopped: dict[str, str]
    definitions_only: bool
    stand_in: Callable[[dict[str, Any]], None] = lambda _: None  # puts the stand-ins into a file's globals
    statement_seconds: float = limits.STATEMENT_SECONDS
    seconds_used: float = 0.0
    sources: errors.Listings = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    words: set[str] = field(default_factory=set)
    late_imports: list[str] = field(default_factory=list)  # own files that functions import when called
    step: Running | None = None


class LoadError(NamedTuple):
    cause: str
    note: Note


class Module:
    def __init__(
        self,
        context: Context,
        file: str,
        path: str,
        cells: list[Cell],
        tasks: Iterable[str],
        is_script: bool = False,
    ) -> None:
        self.context, self.file = context, file
        self.statements: list[Statement] = []
        self.failures: dict[Statement, LoadError] = {}
        self.chosen: set[Statement] = set()
        self.lesson_cells = {cell.number for cell in cells if cell.is_lesson}
        for cell in cells:
            if cell.is_code:
                self.read(cell, f"{path}, cell {cell.number}" if cell.number else path)
        self.drop_own_checks()
        self.open_main_guard(is_script)
        self.protection = Protection(self.statements, tasks, context.is_local, context.notes)
        self.plan = Plan(self.statements, context.is_local)

    def read(self, cell: Cell, filename: str) -> None:
        lines = cell.text.split("\n")
        self.context.sources[filename] = (Place(self.file, cell=cell.number), lines)
        # A cell that writes the notebook's own module holds the answers themselves.
        is_module = not cell.number or lines[0].split() == [
            "%%writefile",
            f"{PurePosixPath(self.file).stem}.py",
        ]
        parsed = parsing.parse(cell.text, is_cell=not is_module)
        for line in parsed.shell_lines:
            message = f"`{lines[line - 1].strip()[:60]}` is a notebook or shell command, and was not run."
            self.context.notes.append(Note(message, Place(self.file, line, cell.number)))
        for piece in parsed.pieces:
            if piece.text.startswith("from __future__"):
                continue
            statement = analyse(piece, Place(self.file, piece.first_line, cell.number), filename)
            self.statements.append(statement)
            if piece.error:
                place = Place(self.file, piece.error_line, cell.number)
                shown = "".join(lines[piece.error_line - 1 : piece.error_line]).strip()[:120]
                cause = f"{piece.error}, in `{shown}`"
                self.fail(statement, f"{place}: {cause}", Note(f"Skipped: {cause}", place, serious=True))

    def fail(self, statement: Statement, cause: str, note: Note) -> None:
        self.failures[statement] = LoadError(cause, note)
        self.context.notes.append(note)

    def drop_own_checks(self) -> None:
        """A lesson's `check(gini)` would start the grader inside the grader."""
        if all("grader.check" in s.imports for s in self.statements if "check" in s.binds):
            self.statements = [s for s in self.statements if s.binds or not s.piece.text.startswith("check(")]

    def open_main_guard(self, is_script: bool) -> None:
        """A module's `if __name__ == "__main__":` may supply only what the rest of the file lacks."""
        guarded = [statement for statement in self.statements if statement.piece.in_main_guard]
        if not guarded:
            return
        outside = [s for s in self.statements if not s.piece.in_main_guard and progress(s.node) != "stub"]
        supplied = set(vars(builtins)).union(*(statement.binds for statement in outside))
        for statement in guarded:
            if is_script:
                statement.piece.in_main_guard = False
            else:
                statement.binds -= supplied

    def offer_library(self, from_scratch: list[str], namespace: dict[str, Any]) -> None:
        if any(statement.imports for statement in self.protection.barred):
            bound = self.plan.reach(from_scratch)
            free = [s for s in self.statements if s.kind == "definition" and s not in bound]
            self.protection.offer_library(free, namespace)
            self.plan = Plan(self.statements, self.context.is_local)

    def run(self, namespace: dict[str, Any], wanted: Iterable[str] | None) -> None:
        """Run what the `wanted` names need, or with None everything."""
        chosen = set(self.statements) if wanted is None else self.plan.needed(wanted)
        self.chosen = chosen
        self.context.words.update(*(statement.words for statement in chosen))
        self.context.stand_in(namespace)
        for statement in self.statements:
            if statement in chosen and statement.code:
                self.import_libraries(statement)
                self.execute(statement, namespace)
                self.protection.after(statement, namespace)
                self.context.stand_in(namespace)
        if names := self.protection.contested():
            restore = partial(self.protection.restore, names, chosen, namespace)
            self.step(self.file, self.context.statement_seconds, restore, quiet=True)
        self.context.late_imports += [
            name
            for statement in self.statements
            if statement.kind == "definition" and statement in chosen
            for name in statement.imports
            if self.context.is_local(name.partition(".")[0])
        ]
        self.note_unused()

    def note_unused(self) -> None:
        unused = dict.fromkeys(
            str(s.place).removeprefix(f"{self.file}, ")
            for s in self.statements
            if s.kind == "other" and s not in self.chosen and s.place.cell not in self.lesson_cells
        )
        if places := list(unused):
            more = f"; and {len(places) - 8} more" if len(places) > 8 else ""
            message = f"Not run, as no task needs it: {'; '.join(places[:8])}{more}."
            self.context.notes.append(Note(message, Place(self.file)))

    def import_libraries(self, statement: Statement) -> None:
        """Import ahead, so that a library's start-up never counts against the student's time."""
        for name in statement.imports:
            parent, _, last = name.rpartition(".")
            if name in sys.modules or last in getattr(sys.modules.get(parent), "__dict__", ()):
                continue
            if self.context.is_local(name.partition(".")[0]) or name in self.context.stopped:
                continue

            def load(name: str = name, parent: str = parent) -> None:
                for module in filter(None, (parent, name)):
                    with suppress(Exception):
                        import_module(module)

            self.step(name, limits.IMPORT_SECONDS, load)

    def execute(self, statement: Statement, namespace: dict[str, Any]) -> None:
        context, code = self.context, statement.code
        assert code is not None
        line = statement.piece.text.partition("\n")[0].strip()[:120]
        key = f"{statement.place}: {line}"
        is_plain = statement.kind != "other"
        limit = max(limits.LOAD_SECONDS, 2 * context.statement_seconds)
        if key in context.stopped:
            cause = context.stopped[key]
        elif not is_plain and (context.definitions_only or context.seconds_used > 2 * limit):
            cause = f"the file's top-level code is over its limit of {limit:g} s"
        else:
            late = context.seconds_used > limit and not is_plain
            seconds = _SECONDS_WHEN_LATE if late else context.statement_seconds
            used, started = context.seconds_used, time.process_time()
            cause = self.step(key, seconds, lambda: _run(code, namespace), quiet=statement.is_inert)
            if statement.kind != "import":
                context.seconds_used = used + time.process_time() - started
        if cause:
            note = Note(f"`{line}` was skipped: {cause}", statement.place, serious=True)
            self.fail(statement, f"{statement.place}: `{line}` failed ({cause})", note)

    def step(self, key: str, seconds: float, action: Callable[[], None], *, quiet: bool = False) -> str:
        """Do one thing under a limit. Return why it failed, or ""."""
        context, outer = self.context, self.context.step
        context.step = Running(key, seconds)
        if not quiet:
            context.announce(context.step)
        with timer.paused():
            try:
                try:
                    timer.start(seconds)
                    action()
                finally:
                    timer.start(0)
                cause = ""
            except timer.OutOfTime:
                cause = context.stopped[key] = f"it took more than its limit of {seconds:g} s of CPU time"
            except output.OutputFlood:
                cause = context.stopped[key] = "it printed more than the limit"
            except SystemExit:
                cause = "it tried to end the program"
            except BaseException as error:
                cause = errors.describe(error)
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, output.Capture):
                stream.count = 0
        context.step = outer
        if outer and not quiet:
            context.announce(outer)
        return cause


def _run(code: CodeType, namespace: dict[str, Any]) -> None:
    # A notebook may `await` at top level. An event loop needs a socket, so it goes without one.
    if awaited := eval(code, namespace):
        for _ in awaited.__await__():
            pass
