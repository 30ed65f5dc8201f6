"""Spells out Python's short forms, so that there are fewer kinds of code to read."""

import ast

_MADE, _ITEM = ast.Name("made here"), ast.Name("item here")


def plain_statement(node: ast.stmt) -> ast.stmt:
    match node:
        case ast.AnnAssign(target, _, value) if value:
            return _assign(target, value)
        case ast.AugAssign(whole, ast.Add(), ast.ListComp(item, clauses)) | ast.Expr(
            ast.Call(
                ast.Attribute(whole, "extend"),
                [ast.ListComp(item, clauses) | ast.GeneratorExp(item, clauses)],
            )
        ):
            return _loops(clauses, _method(whole, "append", item))
        case ast.AugAssign(target, operator, value):
            return _assign(target, ast.BinOp(target, operator, value))
        case ast.Delete([ast.Subscript(whole, place)]):
            return _method(whole, "pop", place)
        case ast.While(ast.Constant(True | 1), [ast.If(test, yes, no), *rest], []):
            for goes_on, stop, body in ((ast.UnaryOp(ast.Not(), test), yes, no), (test, no, yes)):
                match stop:
                    case [ast.Break()]:
                        return ast.While(goes_on, [*body, *rest], [])
                    case [ast.Return()]:
                        return ast.If(ast.Constant(True), [ast.While(goes_on, [*body, *rest], []), *stop], [])
    return node


def as_loop(node: ast.AST | None) -> list[ast.stmt]:
    """Return the body of a function that gives the value of a comprehension or the like, or else nothing."""
    match node:
        case ast.Call(ast.Name("any" | "all" as name), [ast.ListComp() | ast.GeneratorExp() as items]):
            test = items.elt if name == "any" else ast.UnaryOp(ast.Not(), items.elt)
            found, missed = (ast.Return(ast.Constant(name == each)) for each in ("any", "all"))
            return [_loops(items.generators, ast.If(test, [found], [])), missed]
        case ast.Call(ast.Name("next"), [ast.GeneratorExp() as first, *default]):
            return [_loops(first.generators, ast.Return(first.elt)), *map(ast.Return, default)]
        case ast.Call(ast.Name("map" | "filter" as name), [function, source]):
            call = ast.Call(function, [_ITEM], [])
            clause = ast.comprehension(_ITEM, source, [call] if name == "filter" else [], 0)
            return as_loop(ast.ListComp(_ITEM if name == "filter" else call, [clause]))
        case ast.ListComp(ast.Name(name), [ast.comprehension(ast.Name(target), source, [])]) if (
            name == target
        ):
            return [ast.Return(source)]
        case ast.ListComp(item, clauses) | ast.GeneratorExp(item, clauses):
            return _collect(ast.List([]), clauses, _method(_MADE, "append", item))
        case ast.SetComp(item, clauses):
            return _collect(ast.Set([]), clauses, _method(_MADE, "add", item))
        case ast.DictComp(key, item, clauses):
            return _collect(ast.Dict([], []), clauses, _assign(ast.Subscript(_MADE, key), item))
    return []


def plain_value(node: ast.AST | None) -> ast.AST | None:
    match node:
        case ast.List([ast.Starred(first), *rest]) | ast.Tuple([ast.Starred(first), *rest]):
            return ast.BinOp(first, ast.Add(), ast.List(rest))
        case ast.Call(ast.Name("itemgetter") | ast.Attribute(_, "itemgetter"), [place]):
            return ast.Lambda(
                ast.arguments([], [ast.arg(_ITEM.id)], None, [], [], None, []), ast.Subscript(_ITEM, place)
            )
    return node


def _collect(empty: ast.expr, clauses: list[ast.comprehension], step: ast.stmt) -> list[ast.stmt]:
    return [_assign(_MADE, empty), _loops(clauses, step), ast.Return(_MADE)]


def _loops(clauses: list[ast.comprehension], step: ast.stmt) -> ast.stmt:
    for clause in reversed(clauses):
        for test in reversed(clause.ifs):
            step = ast.If(test, [step], [])
        step = ast.For(clause.target, clause.iter, [step], [], lineno=0)
    return step


def _assign(target: ast.expr, value: ast.expr) -> ast.stmt:
    return ast.Assign([target], value, lineno=0)


def _method(owner: ast.expr, name: str, argument: ast.expr) -> ast.stmt:
    return ast.Expr(ast.Call(ast.Attribute(owner, name), [argument], []))
