"""The top-level names that a statement of a source reads and writes."""

import ast
import symtable
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache


def bound_names(text: str) -> list[str]:
    symbols = symtable.symtable(text, "<statement>", "exec").get_symbols()
    return [symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported()]


def read_names(text: str) -> set[str]:
    def of(table: symtable.SymbolTable) -> Iterator[str]:
        yield from (s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced())
        for child in table.get_children():
            yield from of(child)

    return set(of(symtable.symtable(text, "<statement>", "exec")))


@lru_cache(4096)
def reads(node: ast.stmt) -> set[str]:
    updated = {_root(node.target)} if isinstance(node, ast.AugAssign) else set()
    return read_names(ast.unparse(node)) | updated


@lru_cache(4096)
def binds(node: ast.stmt) -> set[str]:
    return set(bound_names(ast.unparse(node)))


@lru_cache(4096)
def writes(node: ast.stmt) -> set[str]:
    """Return what it binds or may change, as `table["a"] = 1` and `model.fit(X)` do."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return {node.name}
    parts = list(ast.walk(node))
    targets = [
        p for p in parts if isinstance(p, ast.Subscript | ast.Attribute) and type(p.ctx) is not ast.Load
    ]
    called = [p.value.func for p in parts if isinstance(p, ast.Expr) and isinstance(p.value, ast.Call)]
    changed = {_root(part) for part in (*targets, *called) if not isinstance(part, ast.Name)}
    return binds(node) | changed - {""}


@lru_cache(4096)
def parameters(node: ast.stmt) -> set[str]:
    """Return those of every function in it."""
    return {part.arg for part in ast.walk(node) if isinstance(part, ast.arg)}


def needed_by(wanted: Sequence[ast.stmt], body: Sequence[ast.stmt]) -> list[ast.stmt]:
    """Return `wanted`, and the statements of `body` that make what they read, in the source's order."""
    imported = {
        name for node in body if isinstance(node, ast.Import | ast.ImportFrom) for name in binds(node)
    }
    makers: dict[str, list[ast.stmt]] = defaultdict(list)
    for node in body:
        for name in binds(node) | writes(node) - imported:
            makers[name].append(node)
    found, seen = list(wanted), set(wanted)
    for node in found:  # grows as it goes
        for name in reads(node):
            above = [other for other in makers[name] if other.lineno < node.lineno]
            # A function may call one that is defined below it.
            is_function = isinstance(node, ast.FunctionDef | ast.ClassDef)
            is_late = is_function and not any(name in binds(other) for other in above)
            found += (new := [other for other in (makers[name] if is_late else above) if other not in seen])
            seen.update(new)
    return sorted(found, key=lambda node: (node.lineno, node.col_offset))


def lines_of(node: ast.stmt) -> range:
    """Return the numbers of a statement's lines, with those of its decorators."""
    first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
    return range(first, (node.end_lineno or first) + 1)


def _root(node: ast.expr) -> str:
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
