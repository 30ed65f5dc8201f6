"""Compiles each top-level statement of a file, and finds which global names it binds, changes and reads."""

import __future__

import ast
import inspect
import re
import symtable
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from types import CodeType
from typing import Literal

from grader.execution.loader.definitions import Completion, DefinitionNode, progress
from grader.execution.loader.parsing import Piece, syntax_message
from grader.files.notebooks import Cell
from grader.model.results import Place

_FUNCTION = re.compile(r"\b(?:lambda|def|class)\b")
_CHECK = re.compile(r"""(?:(?:grader\.)?check|grader\.question)\(\s*+["']?(\w++)""")
_FUTURE_FLAGS = __future__.annotations.compiler_flag
_COMPILERS_OWN = {".format", "__classdict__", "__conditional_annotations__"}  # names that Python 3.14 adds


@dataclass(eq=False)
class Statement:
    piece: Piece
    place: Place
    cell: Cell  # in a module, the paragraph
    position: int
    shows_value: bool  # it ends a notebook's cell
    kind: Literal["definition", "import", "constant", "other", "broken"] = "broken"
    code: CodeType | None = None
    binds: set[str] = field(default_factory=set)  # "*" for a star import
    reads: set[str] = field(default_factory=set)  # at once, or when its functions are called
    rebinds: set[str] = field(default_factory=set)  # through `global`, when its functions are called
    imports: list[str] = field(default_factory=list)

    @property
    def node(self) -> ast.stmt:
        return self.piece.node

    @property
    def first_line(self) -> str:
        return self.piece.text.partition("\n")[0].strip()[:120]

    @property
    def checked(self) -> str:
        """The task that this asks `check` to try, or ""."""
        return found[1] if (found := _CHECK.match(self.piece.text)) else ""

    @cached_property
    def progress(self) -> Completion:
        return progress(self.node)

    @property
    def is_stub(self) -> bool:
        return self.progress == "stub"

    @cached_property
    def words(self) -> set[str]:
        """Every name that it mentions: also attributes, modules, and words in strings."""
        texts = [*self.imports, *(_texts(self.code) if self.code else ())]
        return self.reads.union(re.findall(r"\w+", " ".join(texts)))

    @cached_property
    def evaluates(self) -> set[str]:
        """The globals that it reads, also through a query or a formula in a string."""
        phrases = [text for text in (_texts(self.code) if self.code else ()) if not text.isidentifier()]
        return self.reads.union(re.findall(r"\w+", " ".join(phrases)))

    @cached_property
    def updates(self) -> set[str]:
        """The globals that it plainly changes in place, as in `table[0] = 1` or `table.update(a=1)`."""
        if self.kind != "other":
            return set()
        targets = [
            node.value if isinstance(node, ast.Expr) else node
            for node in ast.walk(self.node)
            if isinstance(node, ast.Attribute | ast.Subscript)
            and not isinstance(node.ctx, ast.Load)
            or isinstance(node, ast.Expr)
            and isinstance(node.value, ast.Call)
            and isinstance(node.value.func, ast.Attribute)
        ]
        return set(map(_root, targets)) & self.reads

    @property
    def is_inert(self) -> bool:
        """Tell whether running it runs no other code, as with a plain `def`."""
        if not isinstance(self.node, ast.FunctionDef):
            return self.kind == "constant"
        defaults = [*self.node.args.defaults, *filter(None, self.node.args.kw_defaults)]
        return not self.node.decorator_list and all(isinstance(default, ast.Constant) for default in defaults)

    @property
    def holds_function(self) -> bool:
        """Tell whether some of its code may run later, when a task is called."""
        return self.kind == "definition" or self.kind == "other" and bool(_FUNCTION.search(self.piece.text))

    def starts_afresh(self, name: str) -> bool:
        """Tell whether it gives `name` a value that owes nothing to the one before."""
        if isinstance(self.node, ast.For) and name in re.findall(r"\w+", ast.unparse(self.node.target)):
            return True
        return name in self.binds - self.reads

    def compiled(self, filename: str, flags: int) -> CodeType:
        tree: ast.Module | ast.Expression = ast.Module([self.node], [])
        if self.shows_value and isinstance(self.node, ast.Expr):
            tree = ast.Expression(self.node.value)
        mode = "exec" if isinstance(tree, ast.Module) else "eval"
        code: CodeType = compile(
            tree, filename, mode, flags | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True
        )
        return code


def analyse(statement: Statement, filename: str, above: Statement | None) -> None:
    """Fill in a statement. It inherits `from __future__ import annotations` from the one `above` it."""
    piece = statement.piece
    try:
        if not piece.error:
            flags = above.code.co_flags & _FUTURE_FLAGS if above and above.code else 0
            _analyse(statement, statement.compiled(filename, flags))
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        piece.error = syntax_message(error)
        piece.error_line = getattr(error, "lineno", None) or piece.first_line
    if piece.error:
        statement.binds = piece.names


def _analyse(statement: Statement, code: CodeType) -> None:
    piece = statement.piece
    text = ast.unparse(piece.node) if piece.in_main_guard else piece.text
    if code.co_flags & inspect.CO_COROUTINE:
        text = re.sub(r"\b(?:await|async)\b ?", "", text)
    table = symtable.symtable(text, code.co_filename, "exec")
    for symbol in table.get_symbols():
        if symbol.is_assigned() or symbol.is_imported():
            statement.binds.add(symbol.get_name())
        if symbol.is_referenced():
            statement.reads.add(symbol.get_name())
    _read_scopes(table, statement)
    statement.reads -= _COMPILERS_OWN
    statement.code, statement.kind = code, _kind(piece.node)
    if "import" in text or statement.kind == "other":
        for node in ast.walk(piece.node):
            if isinstance(node, ast.Import):
                statement.imports += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                statement.imports += [f"{node.module or ''}.{alias.name}".strip(".") for alias in node.names]
                statement.binds |= {node.names[0].name} & {"*"}
            elif isinstance(node, ast.AugAssign):
                statement.reads |= {_root(node.target)} & statement.binds


def _read_scopes(table: symtable.SymbolTable, statement: Statement) -> None:
    for scope in table.get_children():
        # A class body reads a global even where it also binds that name.
        names = scope.get_globals() if isinstance(scope, symtable.Function) else scope.get_identifiers()
        statement.reads.update(names)
        if "global" in statement.piece.text or ":=" in statement.piece.text:
            statement.rebinds.update(name for name in names if scope.lookup(name).is_declared_global())
        _read_scopes(scope, statement)


def _root(node: ast.AST) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return getattr(node, "id", "")


def _texts(code: CodeType) -> Iterator[str]:
    """Yield the names and the strings in compiled code, but no function's docstring."""
    yield from code.co_names
    # Before Python 3.14, a function's first constant is always its docstring, or None.
    flag = getattr(inspect, "CO_HAS_DOCSTRING", None)
    has_docstring = code.co_flags & flag if flag else not code.co_name.startswith("<")
    for constant in code.co_consts[1 if has_docstring else 0 :]:
        if isinstance(constant, CodeType):
            yield from _texts(constant)
        else:
            yield from (
                each
                for each in (constant if isinstance(constant, tuple) else [constant])
                if isinstance(each, str)
            )


def _kind(node: ast.stmt) -> Literal["definition", "import", "constant", "other"]:
    """A constant is a bare string, or gives a plain name a value that can never change."""
    match node:
        case ast.Import() | ast.ImportFrom():
            return "import"
        case ast.Pass() | ast.Expr(ast.Constant()) | ast.Assign([ast.Name()], ast.Constant()):
            return "constant"
    return "definition" if isinstance(node, DefinitionNode) else "other"
