"""Lets a failed `assert np.isclose(f(x), 3)` say what was called, what came back and what was expected."""

import ast
import inspect
import re
from dataclasses import dataclass, field
from types import CodeType, FunctionType
from typing import Any

_COMPARES = re.compile(r"(?!.*not_?)(is|all)close|array_equal|eq_|assert\w*?(_equals?|Equal|_allclose)")
_NOTE = "_fairmark_note"


@dataclass
class Claim:
    """The assertion that a check is making, or made last."""

    text: str = ""
    subject: str = ""  # the side that comes from the student
    values: dict[int, Any] = field(default_factory=dict)  # 0 for that side, 1 for the other

    def note(self, side: int | None, value: Any) -> Any:
        if side is None:
            (self.text, self.subject), self.values = value, {}
        else:
            self.values[side] = value
        return value


def watch(check: FunctionType, task: str, claim: Claim) -> None:
    """Compile a check again, so that it tells `claim` about each of its assertions."""
    check.__globals__[_NOTE] = claim.note
    if check.__closure__ or _NOTE in check.__code__.co_names or "." in check.__qualname__:
        return
    lines, first = inspect.getsourcelines(check.__code__)
    tree = ast.increment_lineno(ast.parse("".join(lines)), first - 1)
    theirs = {task}
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign) and _names(node.value) & theirs:
            theirs.update(*map(_names, node.targets))
    tree = ast.fix_missing_locations(_Noting(task, theirs).visit(tree))
    codes = compile(tree, check.__code__.co_filename, "exec").co_consts
    check.__code__ = next(c for c in codes if isinstance(c, CodeType) and c.co_name == check.__code__.co_name)


class _Noting(ast.NodeTransformer):
    def __init__(self, task: str, theirs: set[str]) -> None:
        self.task, self.theirs, self.sides = task, theirs, list[ast.expr]()

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.col_offset:
            return node  # it may be sent to the student's process
        if node in self.sides:
            return _note(self.sides.index(node), node)
        is_call = isinstance(node, ast.Expr) and re.match("assert|eq_|ok_", _called(node.value))
        if not (isinstance(node, ast.Assert | ast.Expr) and (is_call or isinstance(node, ast.Assert))):
            return self.generic_visit(node)
        claim = node.test if isinstance(node, ast.Assert) else node.value
        self.sides = sorted(self._sides(claim), key=lambda side: not _names(side) & self.theirs)
        texts = [re.sub(rf"(?<![\w.]){self.task}\.", "", ast.unparse(n)) for n in (claim, *self.sides, claim)]
        start = ast.Expr(_note(None, ast.Constant((texts[0], texts[1]))))  # type: ignore[arg-type]
        end = ast.Expr(_note(None, ast.Constant(("", ""))))  # type: ignore[arg-type]
        return [ast.copy_location(start, node), self.generic_visit(node), ast.copy_location(end, node)]

    def _sides(self, claim: ast.expr) -> list[ast.expr]:
        match claim:
            case ast.Compare(left, [ast.Eq()], [right]):
                return [left, right]
            case ast.Compare(ast.Call(args=[ast.BinOp(left, ast.Sub(), right)]), [ast.Lt() | ast.LtE()]):
                return [left, right]
            case ast.Compare(left, _, others):
                return [side for side in (left, *others) if _names(side) & self.theirs][:1]
            case ast.Call(args=[left, right, *_]) if _COMPARES.fullmatch(_called(claim)):
                return [] if ast.Starred in (type(left), type(right)) else [left, right]
            case ast.Call(args=[inner]) | ast.Call(ast.Attribute(inner), []) if _called(claim) == "all":
                return self._sides(inner)
        return []


def _note(side: int | None, value: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(_NOTE, ast.Load()), [ast.Constant(side), value], [])


def _called(node: ast.expr) -> str:
    return getattr(node.func, "id", getattr(node.func, "attr", "")) if isinstance(node, ast.Call) else ""


def _names(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
