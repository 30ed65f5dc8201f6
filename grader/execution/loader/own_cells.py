"""Finds where a task's own cells end. In a module, a paragraph counts as a cell."""

import ast
import re

from grader.execution.loader.statements import Statement
from grader.model.kinds import kind
from grader.model.topic import TaskSpec

_EMPTY = re.compile(r"None|-?[01](\.0)?|\[\]|\{\}|''|\w+\(\)|-?(\w+\.inf|float\('-?inf'\))")


def last_statement(task: TaskSpec, statements: list[Statement], others: set[str]) -> Statement | None:
    """Return the statement that ends a task's own cells. `others` names the topic's other tasks."""
    answers = [s for s in statements if task.name in s.binds and s.code and s.progress == "real"]
    if not answers:
        return None
    definitions = [s for s in answers if s.kind == "definition"]
    in_stub_cell = [s for s in answers if s.cell.task == task.name]
    answer = (definitions or in_stub_cell or answers[:1])[-1]
    below = statements[answer.position + 1 :]
    checks = [s for s in below if s.checked == task.name]
    if checks:
        return checks[-1]
    later = [s for s in below if s.cell is not answer.cell]
    if not kind(task).is_called and not in_stub_cell and later:
        later = [_after_value(task.name, answer, later, others)]
    if not later:
        return statements[-1]
    return statements[next(s for s in below if s.cell is later[0].cell).position - 1]


def _after_value(name: str, first: Statement, later: list[Statement], others: set[str]) -> Statement:
    """A value may take several cells. They end where its name is reused, or where another task begins."""
    reuses = [s for s in later if s.starts_afresh(name)]
    if isinstance(first.node, ast.Assign) and _EMPTY.fullmatch(ast.unparse(first.node.value)):
        # After `best = None`, the next assignment is the answer itself.
        filled = next((s for s in later if name in s.binds | s.updates), None)
        reuses = [s for s in reuses if filled and s.cell is not filled.cell]
    ends = [s for s in later if s in reuses or s.binds & others]
    changes = [
        s
        for s in later
        if name in s.binds | s.updates and not (s.shows_value and isinstance(s.node, ast.Expr))
    ]
    return (ends or changes[-1:] or later)[0]
