"""Edits that undo the usual slips of beginners, and of people who are new to NumPy and pandas."""

import ast
import builtins
import textwrap
from collections.abc import Container, Iterator
from itertools import pairwise

from grader.execution.mutation.operators import Mutation, called_name, editable, mutations, operator_spans
from grader.files.snippets import Edit, Snippet
from grader.model.slips import SLIPS

Repair = tuple[str, int, Edit]  # the kind of slip, its line, and the edit
Rewrite = tuple[str, str]  # the kind of slip, and new text for a node

_IN_PLACE = {"sort", "reverse", "append", "extend", "insert", "remove", "add", "update", "shuffle"}
_REDUCTIONS = {"sum", "mean", "std", "var", "min", "max", "median", "argmin", "argmax", "any", "all", "norm"}
_REDUCTIONS |= {f"nan{name}" for name in _REDUCTIONS}
_OPTIONS = {
    "axis=0": _REDUCTIONS | {"sort", "cumsum"},
    "axis=1": _REDUCTIONS | {"drop", "dropna", "concat", "concatenate", "apply", "idxmax", "idxmin"},
    "keepdims=True": _REDUCTIONS,
    "ddof=0": {"std", "var"},
    "ddof=1": {"std", "var"},
    "reverse=True": {"sort", "sorted"},
    "ascending=False": {"sort_values", "sort_index", "rank"},
    "dtype=float": {"array", "asarray", "zeros_like", "empty_like", "full_like"},
    "normalize=True": {"value_counts"},
    "dropna=False": {"value_counts", "groupby"},
    "drop=True": {"reset_index"},
    "how='left'": {"merge"},
}
_CONFUSED = (
    "append/extend remove/pop log/log2 log10/log2 log10/log mean/median mean/nanmean loc/iloc "
    "count/size count/sum count/nunique argmax/idxmax var/std sort/argsort keys/values isna/notna"
)
_LOSSY = {"round", "int", "str", "set", "sorted", "reversed", "astype"}
_ATTRIBUTES = {"shape", "size", "ndim", "T", "values", "columns", "index", "dtype", "dtypes", "empty"}
_LOOPS = ast.For | ast.While


def repairs(snippet: Snippet, function: ast.FunctionDef, known: Container[str]) -> list[Repair]:
    """Return the edits to try, the likeliest kinds first. `known` holds the global names."""
    nodes = list(editable(function))
    names = [argument.arg for argument in ast.walk(function.args) if isinstance(argument, ast.arg)]
    stored = [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
    variables = list(dict.fromkeys([*reversed(stored), *names]))[:12]
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    # To test another variable for truth is another algorithm, not a mended slip.
    tested = {node.test for node in nodes if isinstance(node, ast.If | ast.While)}
    found = list(_endings(snippet, function, variables, names))
    edits: list[Mutation] = []
    for node in nodes:
        if isinstance(node, ast.stmt):
            found += _moves(snippet, node)
            rewrites = list(_statement(snippet, node))
        elif isinstance(node, ast.expr) and not isinstance(getattr(node, "ctx", None), ast.Del):
            rewrites = list(_expression(snippet, node, node in called))
            if node not in called and node not in tested:
                rewrites += _other_variables(node, variables, names, known)
        else:
            continue
        edits += [(kind, (snippet.span(node), text)) for kind, text in rewrites]
    edits += (edit for node in nodes for edit in _parts(snippet, node))
    edits += mutations(snippet, function)
    found += [(kind, snippet.text.count("\n", 0, edit[0][0]) + 1, edit) for kind, edit in edits]
    rank = {kind: position for position, kind in enumerate(SLIPS)}
    distinct: dict[str, Repair] = {}
    for repair in sorted(found, key=lambda repair: rank[repair[0]]):
        distinct.setdefault(snippet.edited([repair[2]]), repair)
    return [repair for text, repair in distinct.items() if text != snippet.text]


def _endings(
    snippet: Snippet, function: ast.FunctionDef, variables: list[str], parameters: list[str]
) -> Iterator[Repair]:
    """Add a `return` below the last statement that does something."""
    idle = ("pass", "return", "return None")
    body = [s for s in function.body if snippet.of(s) not in idle and snippet.of(s)[0] not in "'\""]
    if body and not isinstance(last := body[-1], ast.Return):
        end = snippet.span(last)[1]
        for value in [*variables, *(f"len({name})" for name in parameters), "0", "False", "True", "[]"]:
            text = f"\n{_margin(snippet, last)}return {value}"
            yield "missing_return", last.end_lineno or last.lineno, ((end, end), text)


def _margin(snippet: Snippet, statement: ast.stmt) -> str:
    line = snippet.lines[statement.lineno - 1]
    return line[: len(line) - len(line.lstrip())]


def _moves(snippet: Snippet, node: ast.stmt) -> Iterator[Repair]:
    """Move one statement into a block, or out of it."""

    def beside(statement: ast.stmt, neighbour: ast.stmt) -> str:
        text = textwrap.dedent(_margin(snippet, statement) + snippet.of(statement))
        return "\n" + textwrap.indent(text, _margin(snippet, neighbour))

    def emptied(statement: ast.stmt) -> str:
        (start, end), (left, right) = snippet.span(node), snippet.span(statement)
        return f"{snippet.text[start:left]}pass{snippet.text[right:end]}"

    if isinstance(node, _LOOPS | ast.If) and not snippet.of(node).startswith("elif"):
        last: ast.stmt = node
        while isinstance(last, _LOOPS | ast.If):
            last = (last.orelse or last.body)[-1]
            is_early = isinstance(last, ast.Return) and isinstance(node, _LOOPS)
            if not snippet.of(last).startswith("elif"):
                edit = snippet.span(node), emptied(last) + beside(last, node)
                yield "return_in_loop" if is_early else "indentation", last.lineno, edit
    for inner in node.body if isinstance(node, _LOOPS) else ():
        if isinstance(inner, ast.Assign):
            text = f"{snippet.of(inner)}\n{_margin(snippet, node)}{emptied(inner)}"
            yield "reset_in_loop", inner.lineno, (snippet.span(node), text)
    for above, below in pairwise(getattr(node, "body", [])):
        span = snippet.span(above)[1], snippet.span(below)[1]
        if isinstance(above, _LOOPS | ast.If) and not isinstance(below, ast.Return):
            yield "indentation", below.lineno, (span, beside(below, (above.orelse or above.body)[-1]))
        if all(isinstance(each, ast.Assign | ast.AugAssign | ast.Expr) for each in (above, below)):
            text = snippet.of(below) + beside(above, above)
            yield "statement_order", above.lineno, ((snippet.span(above)[0], span[1]), text)


def _statement(snippet: Snippet, node: ast.stmt) -> Iterator[Rewrite]:
    of, text = snippet.of, snippet.of(node)
    match node:
        case ast.Expr(ast.Call(ast.Name("print"), [*_, shown])):
            yield "printed", f"return {of(shown)}"
        case ast.Expr(ast.Compare(left, [ast.Eq()], [right])):
            yield "comparison_for_assignment", f"{of(left)} = {of(right)}"
        case ast.Expr(ast.Call() as call) if called_name(call) in _IN_PLACE:
            pass
        case ast.Expr(value):
            yield "missing_return", f"return {text}"
            owners = [n for n in ast.walk(value) if isinstance(n, ast.Name | ast.Subscript)]
            for stored in owners[:4]:
                yield "discarded_result", f"{of(stored)} = {text}"
        case ast.Break():
            yield "loop_exit", "continue"
        case ast.Continue():
            yield "loop_exit", "break"
        case ast.If(orelse=[]) if text.startswith("if"):
            yield "if_for_while", f"while{text[2:]}"
        case ast.AugAssign(target, ast.Add(), value):
            yield "item_or_list", f"{of(target)} += [{of(value)}]"
            yield "operator", f"{of(target)} = {of(value)}"
        case ast.Assign([target], value):
            yield "overwritten", f"{of(target)} += {of(value)}"
            if isinstance(value, ast.Name | ast.Attribute | ast.Call):
                yield "no_copy", f"{of(target)} = {of(value)}.copy()"
    match node:
        case ast.Assign(value=ast.Call(ast.Attribute(owner, name)) as call) | ast.Return(
            ast.Call(ast.Attribute(owner, name)) as call
        ) if name in _IN_PLACE or any(keyword.arg == "inplace" for keyword in call.keywords):
            yield "in_place_result", f"{of(call)}; {text.replace(of(call), of(owner))}"


def _expression(snippet: Snippet, node: ast.expr, is_called: bool) -> Iterator[Rewrite]:
    of, text = snippet.of, snippet.of(node)
    match node:
        case ast.Attribute(owner, name):
            if not is_called:
                yield "not_called", f"{text}()"
            for pair in (pair.split("/") for pair in _CONFUSED.split()):
                if name in pair:
                    yield "function", text.removesuffix(name) + pair[name == pair[0]]
        case ast.Subscript(ast.Attribute() as owner, index):
            yield "brackets", f"{of(owner)}({of(index)})"
        case ast.Tuple([]):
            yield "container", "[]"
        case ast.List([item]):
            yield "item_or_list", of(item)
        case ast.BoolOp(ast.Or() | ast.And() as operator, values):
            word = " or " if isinstance(operator, ast.Or) else " and "
            yield "test_order", word.join(f"({of(value)})" for value in reversed(values))
        case ast.BinOp(left, ast.BitXor(), right):
            yield "operator", f"({of(left)}) ** ({of(right)})"
        case ast.BinOp(left, ast.Add() | ast.Sub() as operator, right):
            sign = "+" if isinstance(operator, ast.Add) else "-"
            if of(right) == "1":
                yield "off_by_one", f"({of(left)})"
            if isinstance(left, ast.BinOp) and isinstance(left.op, ast.Div):
                yield "precedence", f"({of(left.left)}) / (({of(left.right)}) {sign} ({of(right)}))"
            if isinstance(right, ast.BinOp) and isinstance(right.op, ast.Div):
                yield "precedence", f"(({of(left)}) {sign} ({of(right.left)})) / ({of(right.right)})"
            if sign == "+" and isinstance(right, ast.Name | ast.Subscript):
                yield "item_or_list", f"({of(left)}) + [{of(right)}]"
            yield "operand_order", f"({of(right)}) {sign} ({of(left)})"
        case ast.BinOp(left, ast.Div(), right):
            yield "operator", f"({of(left)}) // ({of(right)})"
            yield "operand_order", f"({of(right)}) / ({of(left)})"
        case ast.BinOp(left, ast.Mult(), right):
            yield "operator", f"({of(left)}) @ ({of(right)})"
            if isinstance(left, ast.BinOp) and isinstance(left.op, ast.Div):
                yield "precedence", f"({of(left.left)}) / (({of(left.right)}) * ({of(right)}))"
        case ast.Call():
            yield from _call(snippet, node)


def _call(snippet: Snippet, call: ast.Call) -> Iterator[Rewrite]:
    name, of, text = called_name(call), snippet.of, snippet.of(call)
    given = {keyword.arg for keyword in call.keywords}
    owner = call.func.value if isinstance(call.func, ast.Attribute) else None
    for option, functions in _OPTIONS.items():
        if name in functions and option.partition("=")[0] not in given and (owner or name == "sorted"):
            opening = text[:-1].rstrip(", \n")
            kind = "axis" if option.startswith(("axis", "keepdims")) else "option"
            yield kind, f"{opening}{'' if opening.endswith('(') else ', '}{option})"
    if name in _LOSSY:
        for inner in [*call.args[:1], *filter(None, [owner])]:
            yield "extra_call", f"({of(inner)})"
    if owner and name in _ATTRIBUTES:
        yield "brackets", of(call.func)
    if len(call.args) == 1 and not given and not owner and not hasattr(builtins, name):
        yield "brackets", f"{of(call.func)}[{of(call.args[0])}]"


def _other_variables(
    node: ast.expr, variables: list[str], parameters: list[str], known: Container[str]
) -> Iterator[Rewrite]:
    if isinstance(node, ast.Name) and (node.id in variables or node.id not in known):
        is_bound = node.id in variables
        yield from (("variable" if is_bound else "name", other) for other in variables)
    elif isinstance(node, ast.Constant) and node.value is not None and not isinstance(node.value, bool):
        yield from (("fixed_value", name) for name in parameters)


def _parts(snippet: Snippet, node: ast.AST) -> Iterator[Mutation]:
    """Edit a part of a node, where only the node shows what that part is for."""
    counts: list[ast.expr | None] = []

    def rewritten(kind: str, part: ast.expr, form: str) -> Mutation:
        return kind, (snippet.span(part), form.format(snippet.of(part)))

    match node:
        case ast.For(iter=ast.Name() as walked) | ast.For(iter=ast.Call(ast.Name("enumerate"), [walked])):
            yield rewritten("changed_while_walked", walked, "list({})")
        case ast.If(test) | ast.While(test) if not isinstance(test, ast.Compare):
            yield rewritten("negation", test, "not ({})")
        case ast.Compare(ops=[ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE() | ast.Eq() | ast.Is()]):
            for _, span in operator_spans(snippet, node):
                yield from (("comparison", (span, sign)) for sign in ("<", "<=", ">", ">=", "=="))
            counts += [part for part in (node.left, *node.comparators) if "len(" in snippet.of(part)]
        case ast.Call(ast.Name("range"), arguments):
            counts += arguments
        case ast.Subscript(slice=ast.Slice(lower, upper)):
            counts += [lower, upper]
        case ast.Subscript(slice=ast.Name() | ast.Call() as index):
            counts.append(index)
        case ast.Return(ast.expr() as value):
            counts += [value] * isinstance(value, ast.Name | ast.Call)
            yield rewritten("negation", value, "-({})")
            yield rewritten("reversed", value, "({})[::-1]")
            if isinstance(value, ast.Constant | ast.Tuple):
                yield from (rewritten("returned_value", value, other) for other in ("0", "[]", "False"))
        case ast.Return():
            yield from (("returned_value", (snippet.span(node), f"return {value}")) for value in ("0", "[]"))
        case ast.keyword("axis", ast.Constant(0 | 1 as axis)):
            yield "axis", (snippet.span(node), f"axis={1 - axis}")
    for count in filter(None, counts):
        yield from (rewritten("off_by_one", count, form) for form in ("({}) + 1", "({}) - 1"))
