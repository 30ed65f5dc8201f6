"""Tells the stub that was handed out from an answer."""

import ast
from typing import Literal

from grader.files.stubs import is_stub

DefinitionNode = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
Completion = Literal["stub", "unreachable", "real"]


def progress(node: ast.stmt) -> Completion:
    """Tell an untouched definition from an answer, and from an answer below the stub's `raise`."""
    if isinstance(node, ast.Assign | ast.AnnAssign):
        values = node.value.elts if isinstance(node.value, ast.Tuple) else [node.value]
        return "stub" if values and all(getattr(each, "value", None) is ... for each in values) else "real"
    if not isinstance(node, ast.FunctionDef | ast.ClassDef):
        return "real"
    body = node.body[ast.get_docstring(node, clean=False) is not None :]
    methods = [part for part in body if not isinstance(part, ast.AnnAssign)]
    if isinstance(node, ast.ClassDef) and node.decorator_list and methods and methods != body:
        # The stub of a dataclass has its fields.
        return (
            "stub"
            if all(isinstance(m, ast.FunctionDef) and progress(m) == "stub" for m in methods)
            else "real"
        )
    first = body[0] if body else ast.Pass()
    if not isinstance(first, ast.Raise | ast.Pass | ast.Expr | ast.FunctionDef):
        return "real"
    text = ast.unparse(node)
    if is_stub(text, text.index(f"{'class' if isinstance(node, ast.ClassDef) else 'def'} {node.name}")):
        return "stub"
    return "unreachable" if ast.unparse(first).startswith("raise NotImplementedError") else "real"


def unreachable_reason(name: str) -> str:
    return (
        f"The stub's `raise NotImplementedError` is still above your answer to `{name}`, "
        "so your code never runs. Delete that line."
    )
