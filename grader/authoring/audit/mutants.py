"""Small wrong edits of a reference, each of which the checks should catch."""

import ast
import difflib
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from grader.authoring.reference import Definition
from grader.authoring.snippets import Edit, Snippet, docstring_node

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


@dataclass(frozen=True)
class Mutant:
    definition: Definition
    text: str
    line: int  # in the reference file
    before: str  # the changed lines, with spaces collapsed
    after: str

    @property
    def function(self) -> str:
        return self.definition.names[0]

    def diff(self) -> str:
        lines = difflib.unified_diff(
            self.definition.text.split("\n"), self.text.split("\n"), n=1, lineterm=""
        )
        return "\n".join(list(lines)[3:])


def mutants(definition: Definition) -> list[Mutant]:
    snippet = definition.snippet
    found: dict[str, Mutant | None] = {ast.dump(snippet.tree): None}
    for edit in _edits(snippet, definition.node, definition.node):
        (start, end), replacement = edit
        text = snippet.edited([edit])
        try:
            with warnings.catch_warnings(action="ignore"):
                shape = ast.dump(ast.parse(text))
        except SyntaxError:
            continue
        head = snippet.text[:start].rpartition("\n")[2]
        tail = snippet.text[end:].partition("\n")[0].partition("  #")[0]
        before, after = (
            " ".join(f"{head}{part}{tail}".split()) for part in (snippet.text[start:end], replacement)
        )
        line = definition.line + snippet.text.count("\n", 0, start)
        found.setdefault(shape, Mutant(definition, text, line, before, after))
    return sorted(filter(None, found.values()), key=lambda mutant: mutant.line)


def _edits(snippet: Snippet, node: ast.AST, root: ast.stmt) -> Iterator[Edit]:
    if isinstance(node, ast.Raise | ast.Assert | ast.JoinedStr | ast.arg):
        return
    if isinstance(node, ast.keyword) and node.arg in INCIDENTAL:
        return
    yield from _operator_edits(snippet, node)
    if isinstance(node, ast.expr):
        yield from ((snippet.span(node), text) for text in _replacements(snippet, node))
    if isinstance(node, ast.Call):
        yield from _call_edits(snippet, node)
    if isinstance(node, ast.stmt) and node is not root and _is_worth_dropping(node, root):
        yield snippet.span(node), "pass"
    skipped = [docstring_node(node), getattr(node, "returns", None), getattr(node, "annotation", None)]
    for child in ast.iter_child_nodes(node):
        if child not in skipped and child not in getattr(node, "decorator_list", []):
            yield from _edits(snippet, child, root)


def _operator_edits(snippet: Snippet, node: ast.AST) -> Iterator[Edit]:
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
            pattern, replacement = OPERATORS[type(operator)]
            between = re.compile(rf"(?:[\s()\\]|#[^\n]*+)*({pattern})")
            if found := between.match(snippet.text, snippet.span(left)[1], snippet.span(right)[0]):
                yield found.span(1), replacement


def _replacements(snippet: Snippet, node: ast.expr) -> Iterator[str]:
    match node:
        case ast.Constant(value=bool(truth)):
            yield str(not truth)
        case ast.Constant(value=int(number) | float(number)):
            # Turning 1 into 0, and 0 into 1, also swaps an axis or an index.
            yield repr(number - 1 if number == 1 else number + 1)
        case ast.UnaryOp(op=ast.Not() | ast.Invert() | ast.USub()):
            yield re.sub(r"^(not\s*|[~-])", "", snippet.of(node))
        case ast.IfExp():
            yield snippet.of(node.body)
            yield snippet.of(node.orelse)


def _call_edits(snippet: Snippet, call: ast.Call) -> Iterator[Edit]:
    function = call.func
    name = function.attr if isinstance(function, ast.Attribute) else getattr(function, "id", "")
    end = snippet.span(function)[1]
    if other := (METHODS if isinstance(function, ast.Attribute) else FUNCTIONS).get(name):
        yield (end - len(name), end), other
    if name in DISPENSABLE_FUNCTIONS and len(call.args) == 1:
        yield snippet.span(function), ""
    if name in DISPENSABLE_METHODS and isinstance(function, ast.Attribute):
        yield snippet.span(call), snippet.text[snippet.span(call)[0] : end - len(name)].rstrip()[:-1]
    for before, argument in pairwise([None, *call.args, *call.keywords]):
        if isinstance(argument, ast.keyword) and argument.arg in DISPENSABLE_KEYWORDS:
            start, stop = snippet.span(argument)
            yield (snippet.text.rindex(",", 0, start) if before else start, stop), ""
    if len(call.args) > 1 and name not in SYMMETRIC:
        (start, gap_start), (gap_end, stop) = map(snippet.span, call.args[:2])
        text = snippet.text
        yield (start, stop), text[gap_end:stop] + text[gap_start:gap_end] + text[start:gap_start]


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
