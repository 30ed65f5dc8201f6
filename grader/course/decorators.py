"""Reads fairmark's decorators in a reference, without running it."""

import ast

_ROLES = ("task", "value", "mistake", "variant", "expects")


def decorator_role(decorator: ast.expr, module: ast.Module) -> tuple[str, str]:
    """Return which of fairmark's decorators this is, if any, and the name that it hangs on."""
    dotted = ast.unparse(decorator.func if isinstance(decorator, ast.Call) else decorator)
    owner, _, last = dotted.rpartition(".")
    imports = (node for node in module.body if isinstance(node, ast.ImportFrom))
    role = next((alias.name for node in imports for alias in node.names if alias.asname == last), last)
    return (role if role in _ROLES else ""), owner


def is_task(node: ast.stmt, module: ast.Module) -> bool:
    decorators = getattr(node, "decorator_list", [])
    return any(decorator_role(decorator, module)[0] in ("task", "value") for decorator in decorators)
