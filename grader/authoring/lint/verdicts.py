"""Checks whose verdict pytest never hears, so that a wrong answer passes them."""

import ast
from collections.abc import Iterator

from grader.authoring.lint.source import CheckSource, Function, called, is_check, own_nodes, scopes

_TESTS = "all allclose any array_equal array_equiv bool equals isclose isinstance issubset".split()
_ALWAYS_TRUE = ast.Tuple | ast.List | ast.GeneratorExp | ast.ListComp | ast.Lambda | ast.JoinedStr
RETURNS = "returns its verdict, which pytest ignores; use `assert`."


def lost_verdicts(source: CheckSource) -> Iterator[str]:
    yield from _shadowed_checks(source)
    tests = set(_TESTS)
    for _, helper in source.functions:
        nodes = list(own_nodes(helper))
        asserts = any(isinstance(n, ast.Assert | ast.Raise) or "assert" in called(n) for n in nodes)
        if not asserts and any(isinstance(n, ast.Return) and _is_verdict(n.value, tests) for n in nodes):
            tests.add(helper.name)
    for file, function in source.running():
        for line, problem in _problems(function, tests):
            yield f"{file}:{line}: {function.name} {problem}"


def _problems(function: Function, tests: set[str]) -> Iterator[tuple[int, str]]:
    if isinstance(function, ast.AsyncFunctionDef):
        yield function.lineno, "is async, so it would never run; remove `async`."
    for node in own_nodes(function) if is_check(function) else ():
        if isinstance(node, ast.Yield | ast.YieldFrom):
            yield node.lineno, "yields, so it would never run; use `assert`, or parametrize it."
        elif isinstance(node, ast.Return) and node.value and ast.unparse(node.value) != "None":
            is_unknown = isinstance(node.value, ast.Call) and not _is_verdict(node.value, tests)
            yield from [] if is_unknown else [(node.lineno, RETURNS)]  # the rehearsal shows what that gives
    # There a comparison may be written for the error that it raises.
    guards = (
        n for n in ast.walk(function) if isinstance(n, ast.With) and "raises" in ast.unparse(n.items[0])
    )
    guarded = {statement for guard in guards for statement in guard.body}
    for node in ast.walk(function):
        if isinstance(node, ast.Expr) and node not in guarded and _is_verdict(node.value, tests):
            yield node.lineno, "works out a verdict and drops it; put `assert` in front."
        elif isinstance(node, ast.Expr | ast.Assert) and _is_uncalled(node):
            yield node.lineno, "names `matches_reference` without calling it; add the brackets."
        elif isinstance(node, ast.Assert) and _is_always_true(node.test):
            yield node.lineno, 'asserts something that is always true; write `assert test, "message"`.'
        elif isinstance(node, ast.Try) and _swallows_asserts(node):
            yield node.lineno, "catches the failure of its own `assert`; remove the `try`."


def _is_verdict(node: ast.expr | None, tests: set[str]) -> bool:
    match node:
        case ast.Compare() | ast.UnaryOp(op=ast.Not()):
            return True
        case ast.Tuple(elts=[inner, *_]) | ast.BoolOp(values=[*_, inner]) | ast.ListComp(elt=inner):
            return _is_verdict(inner, tests)
    return node is not None and called(node) in tests


def _is_uncalled(node: ast.Expr | ast.Assert) -> bool:
    return getattr(node.value if isinstance(node, ast.Expr) else node.test, "attr", "") == "matches_reference"


def _is_always_true(test: ast.expr) -> bool:
    match test:
        case ast.BoolOp(op=ast.Or()):
            return any(map(_is_always_true, test.values))
        case ast.ListComp():  # with a filter, it asks whether there is any such item
            return not any(loop.ifs for loop in test.generators)
    return (
        isinstance(test, _ALWAYS_TRUE)
        or isinstance(test, ast.Constant)
        and bool(test.value)
        and test.value is not True
    )


def _swallows_asserts(node: ast.Try) -> bool:
    return any(isinstance(statement, ast.Assert) for statement in node.body) and any(
        (not handler.type or ast.unparse(handler.type) in ("AssertionError", "Exception", "BaseException"))
        and all(isinstance(s, ast.Pass) or called(getattr(s, "value", s)) == "print" for s in handler.body)
        for handler in node.handlers
    )


def _shadowed_checks(source: CheckSource) -> Iterator[str]:
    for file, tree in source.trees.items():
        for scope in scopes(tree):
            first: dict[str, int] = {}
            for node in (node for node in scope if isinstance(node, Function) and is_check(node)):
                if (line := first.setdefault(node.name, node.lineno)) != node.lineno:
                    problem = f"replaces the check of that name on line {line}; rename one."
                    yield f"{file}:{node.lineno}: {node.name} {problem}"
