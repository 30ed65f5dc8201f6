"""Finds where each question is asked in a student's file, and what the student wrote for it."""

import ast
import re
from contextlib import suppress
from functools import lru_cache

from grader.execution.loader.dependencies import Dependencies
from grader.execution.loader.own_code import StatementRange
from grader.execution.loader.statements import Statement
from grader.model.kinds import kind
from grader.model.topic import TaskSpec

_OURS = re.compile(r"(from|import) (grader|pytest)\b")
# Each tool has its own way of leaving a gap.
_GAP = re.compile(r"(?m)^ *(\.\.\.|pass|raise NotImplementedError(\(.*\))?|return \.\.\.|.* = [(., )]+)$\n?")


def question_spans(
    tasks: list[TaskSpec], statements: list[Statement], headed: dict[str, StatementRange]
) -> dict[str, StatementRange]:
    """A question stands at its last `check`, or else below its heading, or else at the end of the file."""
    questions = [task for task in tasks if task.question]
    if not questions:
        return {}
    stops = {name: span.positions.stop for name, span in headed.items()}
    stops |= {s.checked: s.position for s in statements if s.checked}
    written = {s: text for s in statements if not (s.checked or s.cell.is_lesson) and (text := _text(s))}
    beside = {"TOPIC", *(task.name for task in tasks if kind(task).is_prose(task))}  # prose, in a module
    written = {s: text for s, text in written.items() if not (s.binds and s.binds <= beside)}
    handed_out = set().union(*(_given(task.given) for task in tasks))
    new = [s for s, text in written.items() if text not in handed_out and not _OURS.match(text)]
    spans, start, stop, given = {}, 0, 0, ""
    for task in questions:
        start = start if task.given == given else stop  # questions that follow one another share an answer
        stop, given = stops.get(task.name, len(statements)), task.given
        inside = statements[start:stop] if task.name in stops else []
        own = [s for s in inside if s in new or start and s in written and written[s] not in _given(given)]
        if not own:  # the answer may be in any cell above; or the question has no answer of its own
            behind = Dependencies(statements[:stop]).behind(task.reads)[0]
            own = [s for s in new if task.reused or s in behind and s.binds.intersection(task.reads)]
        spans[task.name] = StatementRange(range(min(start, stop), stop), own)
    return spans


def without_gaps(tasks: list[TaskSpec], spans: dict[str, StatementRange]) -> dict[str, StatementRange]:
    """Another tool's stub is no answer for a person to mark."""
    return {
        task.name: span._replace(own=[s for s in span.own if _text(s) not in ("", *_given(task.given))])
        for task in tasks
        if task.code and (span := spans.get(task.name))
    }


def _text(statement: Statement) -> str:
    return _plain(statement.node) if statement.code else statement.piece.text


def _plain(node: ast.stmt) -> str:
    return _GAP.sub("", ast.unparse(node)).strip()


@lru_cache(256)
def _given(code: str) -> set[str]:
    with suppress(SyntaxError):  # the prose around a written answer
        nodes = ast.parse(code).body
        # The loader takes these apart.
        parts: list[ast.stmt] = [ast.Import([a]) for n in nodes if isinstance(n, ast.Import) for a in n.names]
        froms = (node for node in nodes if isinstance(node, ast.ImportFrom))
        parts += [ast.ImportFrom(node.module, [a], node.level) for node in froms for a in node.names]
        parts += [inner for node in nodes if isinstance(node, ast.If) for inner in node.body]
        return set(map(_plain, [*nodes, *parts]))
    return set()
