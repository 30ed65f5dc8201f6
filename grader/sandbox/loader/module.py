"""Runs the chosen statements of one file, each under its own limit, and notes what went wrong."""

import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from grader.records import limits
from grader.records.notebooks import Cell
from grader.records.results import Note, Place
from grader.sandbox.loader import definitions, parsing
from grader.sandbox.loader.plan import Plan
from grader.sandbox.loader.statements import Statement, analyse
from grader.sandbox.protocol import Running
from grader.sandbox.runner import errors, output, timer

_SECONDS_WHEN_LATE = 0.25  # for each statement, once the whole file's time is used up


@dataclass
class Context:
    """What the files of one submission share while they load."""

    announce: Callable[[Running], None]
    is_local: Callable[[str], bool]
    stopped: dict[str, str]
    definitions_only: bool
    statement_seconds: float = limits.STATEMENT_SECONDS
    seconds_used: float = 0.0
    sources: errors.Sources = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    words: set[str] = field(default_factory=set)
    libraries: list[str] = field(default_factory=list)
    step: Running | None = None


class Module:
    def __init__(
        self, context: Context, file: str, path: str, cells: list[Cell], tasks: Iterable[str]
    ) -> None:
        self.context, self.file = context, file
        self.statements: list[Statement] = []
        self.failures: dict[Statement, str] = {}
        for cell in cells:
            if cell.is_code:
                self.read(cell, f"{path}, cell {cell.number}" if cell.number else path)
        self.answers: dict[str, Statement] = {}
        self.barred: dict[Statement, list[str]] = {}
        for name in tasks:
            answer, barred = definitions.settle(name, self.statements, context.is_local, context.notes)
            if answer:
                self.answers[name] = answer
            for statement in barred:
                self.barred.setdefault(statement, []).append(name)
        self.plan = Plan(self.statements, context.is_local)

    def read(self, cell: Cell, filename: str) -> None:
        lines = cell.text.split("\n")
        self.context.sources[filename] = (Place(self.file, cell=cell.number), lines)
        parsed = parsing.parse(cell.text)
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
                self.failures[statement] = f"{place}: {piece.error}, in `{shown}`"
                self.context.notes.append(Note(f"Skipped: {piece.error}, in `{shown}`", place, serious=True))

    def run(self, namespace: dict[str, Any], wanted: Iterable[str] | None) -> None:
        """Run what the `wanted` names need, or with None everything."""
        chosen = set(self.statements) if wanted is None else self.plan.needed(wanted)
        own: dict[str, Any] = {}  # task -> the student's function, once it is defined
        for statement in self.statements:
            if statement not in chosen or statement.code is None:
                continue
            self.context.words |= statement.words
            self.import_libraries(statement)
            self.execute(statement, namespace)
            self.protect(statement, namespace, own)
        unused = [
            s for s in self.statements if s.kind == "other" and s not in chosen and not _is_lesson_cell(s)
        ]
        if unused:
            places = "; ".join(str(s.place).removeprefix(f"{self.file}, ") for s in unused[:8])
            more = f"; and {len(unused) - 8} more" if len(unused) > 8 else ""
            self.context.notes.append(
                Note(f"Not run, as no task needs it: {places}{more}.", Place(self.file))
            )

    def protect(self, statement: Statement, namespace: dict[str, Any], own: dict[str, Any]) -> None:
        for name, function in own.items():
            now = namespace.get(name)
            if now is function:
                continue
            if name in self.barred.get(statement, ()):
                namespace[name] = function
            elif (
                not callable(now)
                or "*" in statement.words
                and not statement.imports_own(self.context.is_local)
            ):
                namespace[name] = function
                self.context.notes.append(definitions.kept_note(name, statement))
            else:
                own[name] = now
        for name in statement.binds:
            if self.answers.get(name) is statement and name in namespace:
                own[name] = namespace[name]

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
                        if module not in sys.modules:
                            import_module(module)
                            self.context.libraries.append(module)

            self.step(name, limits.IMPORT_SECONDS, load)

    def execute(self, statement: Statement, namespace: dict[str, Any]) -> None:
        context, code = self.context, statement.code
        assert code is not None
        key = str(statement.place)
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
            cause = self.step(key, seconds, lambda: exec(code, namespace), quiet=statement.is_inert)
            if statement.kind != "import":
                context.seconds_used = used + time.process_time() - started
        if cause:
            line = statement.piece.text.partition("\n")[0].strip()[:120]
            self.failures[statement] = f"{statement.place}: `{line}` failed ({cause})"
            context.notes.append(Note(f"`{line}` was skipped: {cause}", statement.place, serious=True))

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


def _is_lesson_cell(statement: Statement) -> bool:
    return statement.piece.text.startswith("check(")
