"""Runs one file from top to bottom, as Python does, but goes on after a statement that fails."""

import __future__

import ast
import linecache
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from inspect import CO_COROUTINE
from pathlib import PurePosixPath
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from grader.execution.loader import parsing
from grader.execution.loader.colab import COLAB
from grader.execution.loader.definitions import DefinitionNode
from grader.execution.loader.dependencies import Dependencies
from grader.execution.loader.imports import Imports
from grader.execution.loader.statements import Statement, analyse
from grader.execution.loader.steps import StepFailure, Steps
from grader.execution.runner import errors
from grader.files.notebooks import Cell
from grader.model.results import Note, Place

_STARTS_LOOP = {"run", "run_until_complete"}


@dataclass
class Context:
    """What the files of one submission share while they load."""

    steps: Steps
    imports: Imports
    functions: set[str]  # the tasks that are functions or classes
    values: set[str]  # the other tasks
    stand_in: Callable[[dict[str, Any]], None]  # puts the stand-ins into a file's globals
    sources: errors.Listings = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    running: Statement | None = None

    @cached_property
    def event_loop(self) -> Any:
        import asyncio

        return asyncio.new_event_loop()


class Binding(NamedTuple):
    statement: Statement
    value: Any


class Module:
    def __init__(self, context: Context, module: ModuleType, file: str, cells: list[Cell]) -> None:
        self.context, self.file, self.namespace = context, file, vars(module)
        self.namespace["__builtins__"] = context.imports.builtins
        self.statements: list[Statement] = []
        self.failures: dict[Statement, StepFailure] = {}
        self.ran: set[Statement] = set()
        self.latest: dict[str, Binding] = {}
        self.tools: dict[str, list[Binding]] = defaultdict(list)  # each function or module that a name held
        for cell in cells:
            if cell.is_code:
                self.read(cell)
        self.dependencies = Dependencies(self.statements)
        self.awaits = any(s.code and s.code.co_flags & CO_COROUTINE for s in self.statements)
        self.late_imports = self.imports_below_their_use()
        context.stand_in(self.namespace)

    def read(self, cell: Cell) -> None:
        filename = self.namespace["__file__"] + (f", cell {cell.number}" if cell.number else "")
        lines = cell.text.split("\n")
        self.context.sources[filename] = (Place(self.file, cell=cell.number), lines)
        linecache.cache[filename] = (len(cell.text), None, [f"{line}\n" for line in lines], filename)
        # A cell that writes the notebook's own module holds the answers themselves.
        writes_module = lines[0].split() == ["%%writefile", f"{PurePosixPath(self.file).stem}.py"]
        pieces = parsing.parse(cell.text, is_cell=bool(cell.number) and not writes_module)
        above = next((s for s in reversed(self.statements) if s.code), None)
        for piece in pieces:
            place = Place(self.file, piece.first_line, cell.number)
            if piece.command:
                message = f"`{piece.command[:60]}` is a notebook or shell command, and was not run."
                self.context.notes.append(Note(message, place))
                continue
            if not cell.number and above and _starts_paragraph(piece, above.node):
                cell = Cell("")
            shows_value = bool(cell.number) and piece is pieces[-1] and not cell.text.rstrip().endswith(";")
            statement = Statement(piece, place, cell, len(self.statements), shows_value)
            self.statements.append(statement)
            analyse(statement, filename, above)
            above = statement if statement.code else above
            if piece.error:
                statement.place = Place(self.file, piece.error_line, cell.number)
                shown = "".join(lines[piece.error_line - 1 : piece.error_line]).strip()[:120]
                self.failures[statement] = StepFailure(f"{piece.error}, in `{shown}`")

    def imports_library(self, statement: Statement) -> bool:
        imported = statement.imports if statement.kind != "definition" else []
        return bool(imported) and not any(map(self.context.imports.is_local, imported))

    def imports_below_their_use(self) -> dict[str, Statement]:
        late, read, bound = {}, set[str](), set(self.context.imports.builtins)
        for statement in self.statements:
            if statement.kind == "import" and self.imports_library(statement):
                late.update(dict.fromkeys(statement.binds & read - bound, statement))
            read |= statement.reads
            bound |= statement.binds
        return late

    def run(self, statements: Iterable[Statement]) -> Iterator[Statement]:
        """Run these in order, and yield each when it is done."""
        cell = None
        for statement in statements:
            if statement.cell.number not in (None, cell) and (pyplot := sys.modules.get("matplotlib.pyplot")):
                with suppress(Exception):
                    pyplot.close("all")  # as Jupyter does between cells
            cell = statement.cell.number
            if statement.code and not self.is_leftover(statement):
                if self.late_imports and not statement.is_inert:
                    for name in self.dependencies.used_by(statement) & self.late_imports.keys():
                        self.execute(self.late_imports.pop(name))
                self.execute(statement)
            yield statement

    def is_leftover(self, statement: Statement) -> bool:
        """Tell whether this is a task's stub, left below an answer."""
        if not statement.binds or not statement.binds <= self.context.functions | self.context.values:
            return False
        return statement.progress != "real" and any(map(self.is_answered, statement.binds))

    def is_cut_off(self, statement: Statement) -> bool:
        """Tell whether a fault in its cell kept Jupyter from running this at home."""
        if not statement.cell.number or any(failure.may_pass_at_home for failure in self.failures.values()):
            return False
        return any(
            s.cell is statement.cell and (not s.code or failure.kind and s.position < statement.position)
            for s, failure in self.failures.items()
        )

    def is_answered(self, name: str) -> bool:
        if name in self.context.functions:
            return any(tool.statement.progress == "real" for tool in self.tools.get(name, ()))
        return self.namespace.get(name, ...) is not ...

    def execute(self, statement: Statement) -> None:
        context, code = self.context, statement.code
        assert code
        for name in statement.imports if statement.kind != "definition" else ():
            if not context.imports.is_local(name):
                context.steps.import_ahead(name)
        if statement.kind == "import" and statement.imports == ["google.colab.files"]:
            # Not inside a `try`, which asks whether this is Colab.
            context.imports.replaced["google.colab"] = COLAB
        outer, context.running = context.running, statement
        failure = self.attempt(statement, code)
        if failure and failure.kind and statement.kind == "definition":  # an annotation may be all that fails
            unevaluated = statement.compiled(code.co_filename, __future__.annotations.compiler_flag)
            failure = self.attempt(statement, unevaluated)
        context.running = outer
        self.ran.add(statement)
        self.failures.pop(statement, None)
        if failure:
            self.failures[statement] = failure
        self.record(statement)
        context.stand_in(self.namespace)
        has_fallback = outer and isinstance(outer.node, ast.Try)  # around the import of this file
        if has_fallback and failure and failure.kind and issubclass(failure.kind, ImportError):
            raise failure.kind(failure.cause)

    def attempt(self, statement: Statement, code: CodeType) -> StepFailure | None:
        async def in_event_loop() -> Any:
            value = eval(code, self.namespace)
            return await value if code.co_flags & CO_COROUTINE else value

        def action() -> None:
            # Jupyter always has a running loop, but code may want to start one of its own.
            if code.co_flags & CO_COROUTINE or self.awaits and not statement.words & _STARTS_LOOP:
                value = self.context.event_loop.run_until_complete(in_event_loop())
            else:
                value = eval(code, self.namespace)
            if statement.shows_value and value is not None:
                self.keep_output(statement.cell, value)

        if statement.kind == "constant":
            action()
            return None
        key = f"{statement.place}: {statement.first_line}"
        return self.context.steps.run_code(key, action, is_definition=statement.kind != "other")

    def keep_output(self, cell: Cell, value: Any) -> None:
        """Keep a cell's value as IPython does, under names that the student's own may hide."""
        names = self.context.imports.builtins
        names.update({"_": value, "__": names.get("_"), "___": names.get("__"), f"_{cell.count}": value})
        names["Out"][cell.count] = value

    def record(self, statement: Statement) -> None:
        tasks = self.context.functions | self.context.values
        for name in self.namespace.keys() & (
            self.namespace if "*" in statement.binds else statement.binds | tasks
        ):
            value = self.namespace[name]
            if name not in self.latest or self.latest[name].value is not value:
                self.latest[name] = Binding(statement, value)
                if is_tool(value):
                    self.tools[name].append(self.latest[name])


def is_tool(value: Any) -> bool:
    return callable(value) or isinstance(value, ModuleType)


def _starts_paragraph(piece: parsing.Piece, above: ast.stmt) -> bool:
    is_block = isinstance(piece.node, ast.For | ast.While) or isinstance(above, DefinitionNode)
    return is_block or piece.first_line > (getattr(above, "end_lineno", None) or 0) + 1
