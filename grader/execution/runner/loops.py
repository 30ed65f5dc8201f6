"""Enforces the rule `loops=False`."""

import ast
from collections.abc import Iterable

from grader.files.disk import digest
from grader.model.topic import TaskSpec

_LOOPS = {
    ast.For: "a `for` loop",
    ast.AsyncFor: "a `for` loop",
    ast.While: "a `while` loop",
    ast.comprehension: "a comprehension",
}


def loop_in(node: ast.AST) -> str:
    return next((_LOOPS[type(part)] for part in ast.walk(node) if type(part) in _LOOPS), "")


def code_digest(node: ast.AST) -> str:
    return digest(ast.unparse(node))[:12]


def broken_rule(task: TaskSpec, statements: Iterable[ast.stmt]) -> str:
    """`statements` are the answer and the functions that it uses. Say which of them loops, if it may not."""
    for node in () if task.loops else statements:
        name = getattr(node, "name", task.name)
        if name not in task.uses and (loop := loop_in(node)) and code_digest(node) not in task.given_loops:
            where = "Your answer" if name == task.name else f"Your helper `{name}`"
            return f"{where} has {loop}. `{task.name}` is to be written without loops, so it earns nothing."
    return ""
