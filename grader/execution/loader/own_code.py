"""Finds the statements at a task's place, and tells the student's own from those that were handed out."""

import ast
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from grader.execution.loader.own_cells import last_statement
from grader.execution.loader.statements import Statement
from grader.files.notebooks import Cell
from grader.model.kinds import ANSWER_END, HEADING, kind
from grader.model.topic import TaskSpec

_Spot = tuple[int, int]  # cell, line
_ENDS = re.compile(rf"(?im)^[ \t]*+{ANSWER_END}")


class StatementRange(NamedTuple):
    positions: range  # of its statements; an empty one still lies somewhere
    own: list[Statement]  # those of them that the student wrote


def is_in_stub(node: ast.stmt, task: TaskSpec) -> bool:
    """Tell whether this stands in the task's stub too, apart from layout, comments and docstrings."""
    return ast.unparse(node) == "..." or _plain(node) in _given(task.given)


def is_given(statement: Statement, task: TaskSpec) -> bool:
    return bool(statement.code) and is_in_stub(statement.node, task)


def find_spans(
    tasks: list[TaskSpec], statements: list[Statement], cells: list[Cell]
) -> dict[str, StatementRange]:
    """Look by heading or cell id, then by the variables' names, then by the call of `check`."""
    starts, found = sorted(_starts(cells)), {}
    ends = [spot for cell in cells for spot, _ in _matches(_ENDS, cell)]
    for task in tasks:
        marked = [
            _span(task, _below(spot, task.name, starts, ends, statements), statements)
            for spot, name in starts
            if name == task.name
        ]
        others = {name for other in tasks if other is not task for name in kind(other).variables(other)}
        spans = [
            *reversed(marked),
            *_by_name(task, statements, others),
            *([] if marked else _above_check(task, statements)),
        ]
        if spans:
            found[task.name] = next((span for span in spans if span.own), spans[0])
    return found


def _starts(cells: list[Cell]) -> set[tuple[_Spot, str]]:
    starts = {((cell.number or 0, 0), cell.task) for cell in cells if cell.task and cell.is_code}
    for cell in (cell for cell in cells if cell.is_code):
        headings = list(_matches(HEADING, cell))
        starts -= {((cell.number or 0, 0), found[1]) for _, found in headings}
        # A student may type above the heading of a cell.
        starts |= {
            ((cell.number, 0) if cell.number and not count else spot, found[1])
            for count, (spot, found) in enumerate(headings)
        }
    return starts


def _matches(pattern: re.Pattern[str], cell: Cell) -> Iterator[tuple[_Spot, re.Match[str]]]:
    for _, found in zip(range(500), pattern.finditer(cell.text), strict=False):
        yield (cell.number or 0, cell.text.count("\n", 0, found.start()) + 1), found


def _spot(statement: Statement) -> _Spot:
    return statement.place.cell or 0, statement.piece.first_line


def _below(
    start: _Spot, task: str, starts: list[tuple[_Spot, str]], ends: list[_Spot], statements: list[Statement]
) -> range:
    """An answer runs down to its check. Without one, it is its own cell."""
    first = sum(_spot(s) < start for s in statements)
    # The headings of tasks that share an answer stand together, above its first statement.
    opening = min([(start[0] + 1, 0), *(_spot(s) for s in statements[first : first + 1])])
    limit = min([spot for spot, _ in starts if spot >= opening], default=(10**9, 0))
    closing = [*ends, *(_spot(s) for s in statements if s.checked == task)]
    end = min([spot for spot in closing if start < spot < limit], default=min(limit, (start[0] + 1, 0)))
    return range(first, sum(_spot(s) < end for s in statements))


def _span(task: TaskSpec, positions: range, statements: list[Statement]) -> StatementRange:
    return StatementRange(
        positions, [s for s in statements[positions.start : positions.stop] if _is_work(s, task)]
    )


def _is_work(statement: Statement, task: TaskSpec) -> bool:
    is_idle = bool(statement.code) and statement.kind == "constant" and not statement.binds
    return not (is_idle or statement.is_stub or statement.checked or is_given(statement, task))


def _by_name(task: TaskSpec, statements: list[Statement], others: set[str]) -> Iterator[StatementRange]:
    names = set() if task.reused else set(kind(task).variables(task))
    own = [s for s in statements if names & s.binds and _is_work(s, task)]
    ends = [last_statement(replace(task, name=name), statements, others) for name in names if own]
    if own:
        last = max(s.position for s in (own[0], *filter(None, ends)))
        yield StatementRange(range(own[0].position, last + 1), [s for s in own if s.position <= last])


def _above_check(task: TaskSpec, statements: list[Statement]) -> Iterator[StatementRange]:
    for check in [s for s in statements if s.checked == task.name][:1]:
        above = [s for s in statements[: check.position] if not s.checked]
        cell = [s for s in above if s.cell is above[-1].cell and not s.cell.is_lesson and not s.cell.task]
        is_taken = any(s.checked for s in statements[above[-1].position : check.position]) if above else True
        first = cell[0].position if cell and not is_taken else check.position
        yield _span(task, range(first, check.position), statements)


@lru_cache(64)
def _given(code: str) -> set[str]:
    try:
        nodes = ast.parse(code).body
    except SyntaxError:  # the prose around a written answer
        return set()
    # The loader takes an import of several names apart.
    imports = [ast.Import([a]) for node in nodes if isinstance(node, ast.Import) for a in node.names]
    froms = (node for node in nodes if isinstance(node, ast.ImportFrom))
    parts = [ast.ImportFrom(node.module, [a], node.level) for node in froms for a in node.names]
    inside = [inner for node in nodes if isinstance(node, ast.If | ast.ClassDef) for inner in node.body]
    return set(map(_plain, [*nodes, *imports, *parts, *inside]))


def _plain(node: ast.stmt) -> str:
    return re.sub(r"Expr\(value=Constant\(value=(['\"])(?:\\.|(?!\1).)*+\1\)\)(, )?", "", ast.dump(node))
