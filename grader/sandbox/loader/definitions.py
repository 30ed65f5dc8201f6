"""Decides which statement is a student's answer to a task, and keeps later ones from replacing it."""

import ast
from collections.abc import Callable
from typing import Literal

from grader.records.results import Note
from grader.sandbox.loader.statements import Definition, Statement

Progress = Literal["stub", "unreachable", "real"]


def progress(node: ast.stmt) -> Progress:
    """Tell an untouched definition from an answer, and from an answer below the stub's `raise`."""
    if not isinstance(node, Definition):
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
    real = [statement for statement in written if progress(statement.node) == "real"]
    begun = [statement for statement in written if progress(statement.node) != "stub"]
    answer = next(reversed(real or begun or written), None)
    if answer is None:
        return None, []
    if len(real) > 1:
        notes.append(
            Note(f"`{name}` is defined {len(real)} times. The last one, here, is graded.", answer.place)
        )

    functions = {bound for s in statements if s.kind == "definition" for bound in s.binds}
    own = functions | {bound for s in statements if s.imports_own(is_local) for bound in s.binds}
    position = statements.index(answer)
    read_earlier = any(name in s.reads for s in statements[:position] if s.kind == "other")
    barred = []
    for statement in binders:
        if statement is answer or statement.kind == "broken":
            continue
        if statements.index(statement) < position:
            if not read_earlier:
                statement.binds.discard(name)
        elif not _may_redefine(statement, own) and (begun or not statement.imports_own(is_local)):
            statement.binds.discard(name)
            barred.append(statement)
            if statement.kind != "definition":
                notes.append(kept_note(name, statement))
    return answer, barred


def kept_note(name: str, statement: Statement) -> Note:
    what = "an import" if statement.kind == "import" else "a plain value"
    return Note(
        f"This would replace your `{name}` with {what}. Your own definition is graded.", statement.place
    )


def _may_redefine(statement: Statement, own_functions: set[str]) -> bool:
    """`gini = cache(gini)` is an answer and `gini = gini(y)` is not; only running them tells which."""
    if statement.kind != "other":
        return False
    return not statement.reads.isdisjoint(own_functions) or any(
        isinstance(node, ast.Lambda | Definition) for node in statement.walk()
    )
