"""The mutation operators: edits that turn right code into wrong code, and now and then back again."""

import ast
import re
from collections.abc import Iterator
from itertools import pairwise

from grader.files.snippets import Edit, Snippet, Span, docstring_node

Mutation = tuple[str, Edit]  # the kind of slip that the edit makes or mends, and the edit

OPERATORS: dict[type[ast.AST], tuple[str, str]] = {
    ast.Add: (r"\+", "-"),
    ast.Sub: ("-", "+"),
    ast.Mult: (r"\*", "/"),
    ast.Div: ("/", "*"),
    ast.FloorDiv: ("//", "/"),
    ast.Mod: ("%", "//"),
    ast.Pow: (r"\*\*", "*"),
    ast.BitAnd: ("&", "|"),
    ast.BitOr: (r"\|", "&"),
    ast.And: ("and", "or"),
    ast.Or: ("or", "and"),
    ast.Lt: ("<", "<="),
    ast.LtE: ("<=", "<"),
    ast.Gt: (">", ">="),
    ast.GtE: (">=", ">"),
    ast.Eq: ("==", "!="),
    ast.NotEq: ("!=", "=="),
    ast.In: ("in", "not in"),
    ast.NotIn: (r"not\s+in", "in"),
    ast.Is: ("is", "is not"),
    ast.IsNot: (r"is\s+not", "is"),
}
_OPPOSITES = "min/max argmin/argmax idxmin/idxmax minimum/maximum any/all sum/mean floor/ceil"
METHODS = {a: b for pair in _OPPOSITES.split() for a, b in (pair.split("/"), pair.split("/")[::-1])}
METHODS |= {"median": "mean", "nanmedian": "nanmean", "nanmean": "mean", "log2": "log", "std": "var"}
FUNCTIONS = {"min": "max", "max": "min", "any": "all", "all": "any", "sorted": "list", "set": "list"}
DISPENSABLE_FUNCTIONS = {"abs", "sqrt"}
DISPENSABLE_METHODS = {"copy", "lower", "upper", "strip", "casefold", "dropna"}
DISPENSABLE_KEYWORDS = {"axis", "ddof", "dtype", "key", "reverse", "ascending", "weights", "replace"}
# Swapping these functions' arguments changes nothing, or can only crash.
SYMMETRIC = {
    "min",
    "max",
    "minimum",
    "maximum",
    "isclose",
    "allclose",
    "array_equal",
    "union1d",
    "isinstance",
}
# These arguments steer speed, luck or looks, which no contract fixes.
INCIDENTAL = {"strict", "random_state", "n_jobs", "max_iter", "n_init", "figsize", "fontsize", "rcond"}


def mutations(snippet: Snippet, root: ast.stmt) -> Iterator[Mutation]:
    for node in editable(root):
        kind = "comparison" if isinstance(node, ast.Compare) else "operator"
        for operator, span in operator_spans(snippet, node):
            yield kind, (span, OPERATORS[type(operator)][1])
        if isinstance(node, ast.expr):
            yield from ((kind, (snippet.span(node), text)) for kind, text in _replacements(snippet, node))
        if isinstance(node, ast.Call):
            yield from _call_edits(snippet, node)
        if isinstance(node, ast.stmt) and node is not root and _is_worth_dropping(node, root):
            yield (
                "extra_test" if isinstance(node, ast.If) else "extra_statement",
                (snippet.span(node), "pass"),
            )


def editable(node: ast.AST) -> Iterator[ast.AST]:
    """Yield a node and those inside it, without the ones that decide no answer."""
    if isinstance(node, ast.Raise | ast.Assert | ast.JoinedStr | ast.arg):
        return
    if isinstance(node, ast.keyword) and node.arg in INCIDENTAL:
        return
    yield node
    skipped = [docstring_node(node), getattr(node, "returns", None), getattr(node, "annotation", None)]
    for child in ast.iter_child_nodes(node):
        if child not in skipped and child not in getattr(node, "decorator_list", []):
            yield from editable(child)


def called_name(call: ast.Call) -> str:
    return call.func.attr if isinstance(call.func, ast.Attribute) else getattr(call.func, "id", "")


def operator_spans(snippet: Snippet, node: ast.AST) -> Iterator[tuple[ast.AST, Span]]:
    operators: list[ast.AST]
    operands: list[ast.expr]
    match node:
        case ast.BinOp():
            operators, operands = [node.op], [node.left, node.right]
        case ast.AugAssign():
            operators, operands = [node.op], [node.target, node.value]
        case ast.BoolOp():
            operators, operands = [node.op] * (len(node.values) - 1), node.values
        case ast.Compare():
            operators, operands = [*node.ops], [node.left, *node.comparators]
        case _:
            return
    for operator, left, right in zip(operators, operands, operands[1:], strict=False):
        if type(operator) in OPERATORS:
            pattern = OPERATORS[type(operator)][0]
            between = re.compile(rf"(?:[\s()\\]|#[^\n]*+)*({pattern})")
            if found := between.match(snippet.text, snippet.span(left)[1], snippet.span(right)[0]):
                yield operator, found.span(1)


def _replacements(snippet: Snippet, node: ast.expr) -> Iterator[tuple[str, str]]:
    match node:
        case ast.Constant(value=bool(truth)):
            yield "constant", str(not truth)
        case ast.Constant(value=int(number) | float(number)):
            # Turning 1 into 0, and 0 into 1, also swaps an axis or an index.
            yield "constant", repr(number - 1 if number == 1 else number + 1)
        case ast.UnaryOp(op=ast.Not() | ast.Invert() | ast.USub()):
            yield "negation", re.sub(r"^(not\s*|[~-])", "", snippet.of(node))
        case ast.IfExp():
            yield "condition", snippet.of(node.body)
            yield "condition", snippet.of(node.orelse)


def _call_edits(snippet: Snippet, call: ast.Call) -> Iterator[Mutation]:
    function, name = call.func, called_name(call)
    end = snippet.span(function)[1]
    if other := (METHODS if isinstance(function, ast.Attribute) else FUNCTIONS).get(name):
        yield "function", ((end - len(name), end), other)
    if name in DISPENSABLE_FUNCTIONS and len(call.args) == 1:
        yield "extra_call", (snippet.span(function), "")
    if name in DISPENSABLE_METHODS and isinstance(function, ast.Attribute):
        owner = snippet.text[snippet.span(call)[0] : end - len(name)].rstrip()[:-1]
        yield "extra_call", (snippet.span(call), owner)
    for before, argument in pairwise([None, *call.args, *call.keywords]):
        if isinstance(argument, ast.keyword) and argument.arg in DISPENSABLE_KEYWORDS:
            start, stop = snippet.span(argument)
            start = snippet.text.rindex(",", 0, start) if before else start
            yield "axis" if argument.arg == "axis" else "option", ((start, stop), "")
    if len(call.args) > 1 and name not in SYMMETRIC:
        (start, gap_start), (gap_end, stop) = map(snippet.span, call.args[:2])
        text = snippet.text
        swapped = text[gap_end:stop] + text[gap_start:gap_end] + text[start:gap_start]
        yield "argument_order", ((start, stop), swapped)


def _is_worth_dropping(statement: ast.stmt, root: ast.stmt) -> bool:
    """Say whether the code might still run without `statement`; a plain NameError proves nothing."""
    if isinstance(statement, ast.Assign) and isinstance(target := statement.targets[0], ast.Name):
        return any(
            isinstance(node, ast.arg | ast.Name)
            and node.lineno < statement.lineno
            and (node.arg if isinstance(node, ast.arg) else node.id) == target.id
            for node in ast.walk(root)
        )
    if isinstance(statement, ast.Assign):
        return isinstance(statement.targets[0], ast.Subscript | ast.Attribute)
    if isinstance(statement, ast.If):
        return not statement.orelse
    return isinstance(statement, ast.Expr | ast.AugAssign | ast.Break | ast.Continue | ast.Delete)
