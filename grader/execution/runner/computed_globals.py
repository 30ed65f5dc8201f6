"""Tells whether tasks rely on what top-level code computes. If not, its library calls need not be made."""

import ast
import builtins
import symtable
from collections.abc import Iterable, Sequence


def reads_computed_globals(texts: Iterable[str], tasks: Sequence[str]) -> bool:
    """Tell whether the tasks may read a global that comes of a call. In doubt, they may."""
    lines = ([line for line in text.split("\n") if not line.startswith(("%", "!"))] for text in texts)
    try:
        return _reads_computed([node for kept in lines for node in ast.parse("\n".join(kept)).body], tasks)
    except (SyntaxError, ValueError, RecursionError):
        return True


def _reads_computed(statements: list[ast.stmt], tasks: Sequence[str]) -> bool:
    reads: dict[str, set[str]] = {}
    computed, fixed = set(), set(vars(builtins))
    for statement in statements:
        nodes = list(ast.walk(statement))
        names = {node.id for node in nodes if isinstance(node, ast.Name)}
        stored = {node.id for node in nodes if isinstance(node, ast.Name) and type(node.ctx) is ast.Store}
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            if any(isinstance(node, ast.Global) for node in nodes):
                return True
            reads.setdefault(statement.name, set()).update(_global_names(statement))
            fixed.add(statement.name)
        elif isinstance(statement, ast.Import | ast.ImportFrom):
            for alias in statement.names:
                fixed.add(bound := alias.asname or alias.name.partition(".")[0])
                reads.setdefault(bound, set()).add(alias.name)
        elif any(isinstance(node, ast.Call) for node in nodes):
            defined = {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
            computed |= stored | defined | names - fixed
        else:
            for name in stored:
                reads.setdefault(name, set()).update(names)
    reached, waiting = set(), list(tasks)
    while waiting:
        reached.add(name := waiting.pop())
        waiting += reads.get(name, set()) - reached
    return not reached.isdisjoint(computed)


def _global_names(definition: ast.stmt) -> set[str]:
    """Return the globals that it may read, in its own file or, as attributes, in another."""
    names = {node.attr for node in ast.walk(definition) if isinstance(node, ast.Attribute)}
    names.update(node.name for node in ast.walk(definition) if isinstance(node, ast.alias))
    scopes = [symtable.symtable(ast.unparse(definition), "", "exec")]
    for scope in scopes:
        scopes += scope.get_children()
        is_class = scope.get_type() == "class"  # where `K = K` reads a global
        names.update(symbol.get_name() for symbol in scope.get_symbols() if is_class or symbol.is_global())
    return names
