"""Decides which statement is a student's answer to a task, and keeps later ones from replacing it."""

import ast
from collections.abc import Callable
from typing import Literal

from grader.execution.loader.statements import DefinitionNode, Statement
from grader.model.results import Note

Completion = Literal["stub", "unreachable", "real"]


def progress(node: ast.stmt) -> Completion:
    """Tell an untouched definition from an answer, and from an answer below the stub's `raise`."""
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


def settle(
    name: str, statements: list[Statement], is_local: Callable[[str], bool], notes: list[Note]
) -> tuple[Statement | None, list[Statement]]:
    """Return the definition that counts for the task `name`, and the statements that must not replace it.

    Those no longer list `name` among what they bind, so that they run only if needed for something else.
    """
    binders = [statement for statement in statements if name in statement.binds]
    written = [statement for statement in binders if statement.kind == "definition"]
    if len(binders) < 2 or not written:
        return next(iter(written), None), []
    real = [statement for statement in written if progress(statement.node) == "real"]
    begun = [statement for statement in written if progress(statement.node) != "stub"]
    own = {bound: s for s in statements if s.holds_function or s.imports_own(is_local) for bound in s.binds}
    others = [s for s in binders if s.kind == "other" and _may_redefine(s, name, own)]
    if not begun:
        others += [s for s in binders if s.imports_own(is_local) or _is_alias(s.node)]
    answer = (real or begun or written)[-1]
    if not begun and (above := [s for s in binders[: binders.index(answer)] if s in others]):
        answer = above[-1]  # a stub left below the answer
    if len(real) > 1:
        notes.append(
            Note(f"`{name}` is defined {len(real)} times. The last one, here, is graded.", answer.place)
        )

    position = statements.index(answer)
    if not any(name in s.reads for s in statements[:position] if s.kind == "other"):
        for statement in binders[: binders.index(answer)]:
            statement.binds.discard(name)
    barred = [s for s in binders[binders.index(answer) + 1 :] if s.kind != "broken" and s not in others]
    for statement in barred:
        statement.binds.discard(name)
        if statement.kind != "definition" and begun:
            notes.append(kept_note(name, statement))
    return answer, [s for s in binders[: binders.index(answer)] if s.kind == "import"] + barred


def kept_note(name: str, statement: Statement) -> Note:
    what = "an import" if statement.imports else "a plain value"
    return Note(
        f"This would replace your `{name}` with {what}. Your own definition is graded.", statement.place
    )


def _may_redefine(statement: Statement, name: str, own: dict[str, Statement]) -> bool:
    """`gini = cache(gini)` may be an answer. `gini = gini(y)`, an import and a loop's variable are not."""
    for node in statement.walk():
        if isinstance(node, DefinitionNode) and node.name == name and progress(node) != "stub":
            return True
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            is_bound = any(getattr(part, "id", "") == name for each in targets for part in ast.walk(each))
            if is_bound and _may_be_function(node.value, name, own):
                return True
    return False


def _is_alias(node: ast.stmt) -> bool:
    return isinstance(node, ast.Assign) and isinstance(node.value, ast.Name | ast.Attribute)


def _returns_data(callee: Statement | None, own: dict[str, Statement]) -> bool:
    """Tell whether this is a plain function that makes no function and names none without calling it."""
    if not callee or not isinstance(callee.node, ast.FunctionDef):
        return False
    inner = list(callee.walk())[1:]
    called = {node.func for node in inner if isinstance(node, ast.Call)}
    return not any(
        isinstance(node, ast.Lambda | DefinitionNode) or getattr(node, "id", "") in own and node not in called
        for node in inner
    )


def _may_be_function(value: ast.expr, name: str, own: dict[str, Statement]) -> bool:
    match value:
        case ast.Name(found):
            return found in own
        case ast.Attribute(inner) | ast.Subscript(inner):
            parts = [inner]
        case ast.Call(function, args, keywords) if getattr(function, "id", "") != name:
            parts = [*args, *(keyword.value for keyword in keywords)]
            if not _returns_data(own.get(getattr(function, "id", "")), own):
                parts.append(function)
        case ast.Tuple(parts):
            pass
        case ast.IfExp(_, first, second):
            parts = [first, second]
        case _:
            return isinstance(value, ast.Lambda)
    return any(_may_be_function(part, name, own) for part in parts)
