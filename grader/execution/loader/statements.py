"""Compiles each top-level statement, and finds which global names it binds and reads."""

import __future__

import ast
import re
import symtable
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from inspect import CO_COROUTINE
from types import CodeType
from typing import Literal

from grader.execution.loader.parsing import Piece, syntax_message
from grader.model.results import Place

DefinitionNode = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_FUNCTION = re.compile(r"\b(?:lambda|def|class)\b")
# Annotations are not evaluated, so an import that only they need can be left out.
_FLAGS = __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT


@dataclass(eq=False)
class Statement:
    piece: Piece
    place: Place
    kind: Literal["definition", "import", "constant", "other", "broken"] = "broken"
    code: CodeType | None = None
    binds: set[str] = field(default_factory=set)
    reads: set[str] = field(default_factory=set)  # at once, or when its functions are called
    rebinds: set[str] = field(default_factory=set)  # through `global`, when its functions are called
    words: set[str] = field(default_factory=set)  # global, attribute and module names
    imports: list[str] = field(default_factory=list)

    @cached_property
    def stored_on(self) -> set[str]:
        """The globals that it updates, or on which it sets an attribute or item, as in `np.float = float`."""
        roots = set()
        for node in self.walk():
            if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
                while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
                    node = node.func if isinstance(node, ast.Call) else node.value
                roots.add(getattr(node, "id", ""))
            elif isinstance(node, ast.AugAssign):
                roots.add(getattr(node.target, "id", ""))
        return roots & (self.reads | self.binds)

    @property
    def node(self) -> ast.stmt:
        return self.piece.node

    @property
    def is_inert(self) -> bool:
        """Tell whether running it runs no other code, as with a plain `def`."""
        if self.kind != "definition" or not isinstance(self.node, ast.FunctionDef):
            return self.kind == "constant"
        defaults = [*self.node.args.defaults, *filter(None, self.node.args.kw_defaults)]
        return not self.node.decorator_list and all(isinstance(default, ast.Constant) for default in defaults)

    def imports_own(self, is_local: Callable[[str], bool]) -> bool:
        """Tell whether this imports from one of the student's own files."""
        return self.kind != "definition" and any(is_local(name.partition(".")[0]) for name in self.imports)

    def walk(self) -> Iterator[ast.AST]:
        return ast.walk(self.node)

    @property
    def holds_function(self) -> bool:
        """Tell whether some of its code may run later, when a task is called."""
        return self.kind == "definition" or self.kind == "other" and bool(_FUNCTION.search(self.piece.text))

    def redirect_calls(self, name: str, other: str) -> None:
        """Have it call `other` wherever it calls `name`."""
        assert self.code
        for node in self.walk():
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == name:
                node.func.id = other
        self.code = _code(self.node, self.code.co_filename)
        self.reads.add(other)


def analyse(piece: Piece, place: Place, filename: str) -> Statement:
    statement = Statement(piece, place)
    if not piece.error:
        try:
            _compile(statement, filename)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            piece.error = syntax_message(error)
            piece.error_line = getattr(error, "lineno", None) or piece.first_line
    if piece.error:
        return Statement(piece, place, binds={piece.name} - {""})
    return statement


def _code(node: ast.stmt, filename: str) -> CodeType:
    code: CodeType = compile(ast.Module([node], []), filename, "exec", _FLAGS, dont_inherit=True)
    return code


def _compile(statement: Statement, filename: str) -> None:
    piece = statement.piece
    statement.code = _code(piece.node, filename)
    statement.words = set(_words(statement.code))
    statement.kind = _kind(piece.node)
    text = ast.unparse(piece.node) if piece.in_main_guard else piece.text
    if statement.code.co_flags & CO_COROUTINE:
        text = re.sub(r"\b(?:await|async)\b ?", "", text)
    table = symtable.symtable(f"from __future__ import annotations as __flag\n{text}\n", filename, "exec")
    for symbol in table.get_symbols():
        if symbol.is_assigned() or symbol.is_imported():
            statement.binds.add(symbol.get_name())
        if symbol.is_referenced():
            statement.reads.add(symbol.get_name())
    statement.binds.discard("__flag")
    _read_scopes(table, statement)
    if "import" in piece.text:
        for node in statement.walk():
            if isinstance(node, ast.Import):
                statement.imports += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                statement.imports += [f"{node.module or ''}.{alias.name}".strip(".") for alias in node.names]
        statement.words.update(part for name in statement.imports for part in name.split("."))


def _read_scopes(table: symtable.SymbolTable, statement: Statement) -> None:
    for scope in table.get_children():
        # A class body reads a global even where it also binds that name.
        names = scope.get_globals() if isinstance(scope, symtable.Function) else scope.get_identifiers()
        statement.reads.update(names)
        if "global" in statement.piece.text or ":=" in statement.piece.text:
            statement.rebinds.update(name for name in names if scope.lookup(name).is_declared_global())
        _read_scopes(scope, statement)


def _words(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _words(constant)


def _kind(node: ast.stmt) -> Literal["definition", "import", "constant", "other"]:
    if isinstance(node, DefinitionNode):
        return "definition"
    if isinstance(node, ast.Import | ast.ImportFrom):
        return "import"
    return "constant" if _is_constant(node) else "other"


def _is_constant(node: ast.stmt) -> bool:
    """Tell whether this is a bare string, or gives plain names a value that can never change."""
    if isinstance(node, ast.Assign | ast.AnnAssign):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        if not all(isinstance(target, ast.Name) for target in targets):
            return False
    elif not isinstance(node, ast.Expr):
        return False
    value = node.value.operand if isinstance(node.value, ast.UnaryOp) else node.value
    return value is None or isinstance(value, ast.Constant)
