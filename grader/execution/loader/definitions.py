"""Tells the stub that was handed out from an answer."""

import ast
from typing import Literal

DefinitionNode = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
Completion = Literal["stub", "unreachable", "real"]


def progress(node: ast.stmt) -> Completion:
    """Tell an untouched definition from an answer, and from an answer below the stub's `raise`."""
    if isinstance(node, ast.Assign | ast.AnnAssign):
        values = node.value.elts if isinstance(node.value, ast.Tuple) else [node.value]
        return "stub" if values and all(getattr(each, "value", None) is ... for each in values) else "real"
    if not isinstance(node, DefinitionNode):
        return "real"
    body = [line for line in node.body if not _does_nothing(line)]
    if isinstance(node, ast.ClassDef):
        return "stub" if not node.bases and all(progress(line) == "stub" for line in body) else "real"
    if all(map(_is_placeholder, body)):
        return "stub"
    return "unreachable" if _is_placeholder(body[0]) else "real"


def unreachable_reason(name: str) -> str:
    return (
        f"The stub's `raise NotImplementedError` is still above your answer to `{name}`, "
        "so your code never runs. Delete that line."
    )


def _does_nothing(line: ast.stmt) -> bool:
    return isinstance(line, ast.Pass) or isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant)


def _is_placeholder(line: ast.stmt) -> bool:
    raised = line.exc if isinstance(line, ast.Raise) else None
    return getattr(raised.func if isinstance(raised, ast.Call) else raised, "id", "") == "NotImplementedError"
