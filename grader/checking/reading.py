"""Tells from a check's source whether copies of arguments and answers would hide something from it.

Copies are the default: they are faster, and a student cannot change the inputs that judge their answer.
"""

import ast
import inspect
import textwrap
from collections.abc import Callable, Iterator
from functools import lru_cache
from types import FunctionType
from typing import Any

_LAZY = ("next", "islice", "takewhile", "isgenerator")


@lru_cache(maxsize=64)
def needs_originals(check: Callable[..., Any], tasks: tuple[str, ...]) -> bool:
    check = inspect.unwrap(check)
    named = [check.__globals__.get(name) for name in check.__code__.co_names]
    functions = (f for f in named if type(f) is FunctionType)
    helpers = [
        f for f in functions if f.__globals__ is check.__globals__ or f.__module__.endswith("_helpers")
    ]
    try:
        sources = [textwrap.dedent(inspect.getsource(function)) for function in (check, *helpers)]
        return any("issparse" in source or _looks_closely(ast.parse(source), tasks) for source in sources)
    except (OSError, SyntaxError):
        return True


def _looks_closely(tree: ast.AST, tasks: tuple[str, ...]) -> bool:
    nodes = list(ast.walk(tree))
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    parameters = {node.arg for node in nodes if isinstance(node, ast.arg)}
    answers = {*tasks, *(parameters & {_name(call.func) for call in calls})}
    for node in nodes * 3:  # each round follows an answer through at least one more variable
        source = getattr(node, "iter", None) or getattr(node, "value", None)
        if source and _names(source) & answers:
            for target in getattr(node, "targets", None) or filter(None, [getattr(node, "target", None)]):
                answers |= _names(target)

    for node in nodes:  # it takes only the start of an answer, which may be endless
        if isinstance(node, ast.Call) and {*map(_root, node.args)} & (answers | parameters):
            counts = _name(node.func) == "zip" and any(_root(argument) == "range" for argument in node.args)
            if counts or _name(node.func) in _LAZY:
                return True
        is_loop = isinstance(node, ast.For) and _names(node.iter) & answers
        if is_loop and any(isinstance(inner, ast.Break) for inner in ast.walk(node)):
            return True
    asked = [call for call in calls if _root(call) in answers and _name(call.func) != "expect"]
    return any(  # it asserts something of an argument alone, after the call
        not _names(claim) & answers and _root(argument) in _names(claim) and claim.lineno >= call.lineno
        for claim in _claims(nodes)
        for call in asked
        for argument in (*call.args, *(keyword.value for keyword in call.keywords))
        if not isinstance(argument, ast.Call)
    )


def _claims(nodes: list[ast.AST]) -> Iterator[ast.expr]:
    for node in nodes:
        if isinstance(node, ast.Assert):
            yield from node.test.values if isinstance(node.test, ast.BoolOp) else [node.test]
        elif isinstance(node, ast.Call) and _name(node.func).startswith(("assert", "expect")):
            yield ast.copy_location(ast.Tuple(node.args[:2]), node)


def _names(node: Any) -> set[str]:
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name)} if isinstance(node, ast.AST) else set()


def _name(function: ast.expr) -> str:
    return str(getattr(function, "id", getattr(function, "attr", "")))


def _root(node: ast.expr) -> str:
    """Return the name at the start of `a.b[0](c)`."""
    while isinstance(node, ast.Call | ast.Attribute | ast.Subscript):
        node = node.func if isinstance(node, ast.Call) else node.value
    return str(getattr(node, "id", ""))
