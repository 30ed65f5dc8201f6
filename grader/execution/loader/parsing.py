"""Splits cells into top-level statements, so that a syntax error costs only the statement it is in."""

import ast
import re
import textwrap
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field, replace
from itertools import pairwise

from grader.files import magics

_INVISIBLE = str.maketrans({"\xa0": " ", "\u200b": "", "\ufeff": ""})  # picked up by copying from a page
_CONTINUES = re.compile(r"(?:else|finally)[ \t]*+(?::|$)|(?:elif|except)\b|[)\]}]")
_MAIN_GUARD = re.compile(r"""if[ (]++__name__ *+== *+["']__main__["'][ )]*+:""")
_OPENS = re.compile(r"(?:async def|def|class|import|from) |@|\w+ = ")
_NAME = re.compile(r"^[ \t]*+(?:async )?(?:def|class)\s++(\w+)|\A(\w+)\s*+=", re.MULTILINE)
_IMPORTED = re.compile(r"\A(?:from \S++ )?import\b(.*)")
_MOST_MAGICS = 200  # in one cell or statement; each costs one more parse
_UNPARSABLE = (SyntaxError, ValueError, MemoryError, RecursionError)


@dataclass
class Piece:
    """One top-level statement. An import of several names is one piece for each."""

    first_line: int
    text: str
    node: ast.stmt = field(default_factory=ast.Pass)
    error: str = ""
    error_line: int = 0
    in_main_guard: bool = False
    command: str = ""  # the notebook or shell command that stood here, and is not run

    @property
    def names(self) -> set[str]:
        """What a piece that cannot be parsed seems to define."""
        if imported := _IMPORTED.match(self.text):
            return set(re.findall(r"\w+|\*", imported[1]))
        return {found[1] or found[2]} if (found := _NAME.search(self.text)) else set()


def parse(text: str, *, is_cell: bool = True) -> list[Piece]:
    text = magics.as_typed(text)
    if magic := magics.CELL_MAGIC.match(text):
        line = text.count("\n", 0, magic.start(1)) + 1
        python = magics.cell_as_python(magic, is_cell)
        if python is None:
            return [Piece(line, "pass", command=magic[1])]
        text = python
    try:
        return _pieces(text, 1)
    except _UNPARSABLE:
        text = text.translate(_INVISIBLE)
    if indent := re.match(r"\s*?^([ \t]++)\S", text, re.MULTILINE):  # Jupyter allows an indented cell
        text = re.sub(rf"(?m)^{indent[1]}", "", text)
    try:
        return _pieces(text, 1)
    except _UNPARSABLE:
        return list(_recovered(text))


def _pieces(text: str, first_line: int) -> list[Piece]:
    """Python itself points at the notebook commands, so text that only looks like one is left alone."""
    lines, left_out = text.split("\n"), []
    for attempt in range(_MOST_MAGICS + 1):
        try:
            tree = ast.parse("\n".join(lines))
            break
        except SyntaxError as error:
            row = (error.lineno or 1) - 1
            command = "".join(lines[row : row + 1]).strip()
            if attempt == _MOST_MAGICS or not command or not magics.rewrite(lines, row):
                raise
            if lines[row].strip() == "pass":
                left_out.append(Piece(first_line + row, "pass", command=command))
    if first_line > 1:
        ast.increment_lineno(tree, first_line - 1)
    return left_out + list(_split(tree.body, [""] * (first_line - 1) + lines))


def _split(body: list[ast.stmt], lines: list[str]) -> Iterator[Piece]:
    for node in body:
        start = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
        own = lines[start - 1 : node.end_lineno]
        if isinstance(node, ast.If) and not node.orelse and _MAIN_GUARD.match(own[0]):
            yield from (replace(piece, in_main_guard=True) for piece in _split(node.body, lines))
        elif isinstance(node, ast.Import | ast.ImportFrom) and len(node.names) > 1:
            for alias in node.names:  # one that is not installed must not take the others with it
                single = copy(node)
                single.names = [alias]
                yield Piece(start, ast.unparse(single), single)
        elif "get_ipython()" in own[0] and (cell := magics.from_export(node)):
            for piece in parse(cell):
                for part in ast.walk(piece.node):
                    vars(part).update(lineno=start, end_lineno=start, col_offset=0, end_col_offset=0)
                yield replace(piece, first_line=start, error_line=start)
        elif own[0][: node.col_offset].strip() or own[-1].encode()[node.end_col_offset :].strip()[:1] == b";":
            yield Piece(start, ast.unparse(node), node)
        else:
            text = "\n".join(own)
            yield Piece(start, textwrap.dedent(text) if node.col_offset else text, node)


def _recovered(text: str) -> Iterator[Piece]:
    import parso

    lines = text.split("\n")
    try:
        children = parso.parse(text).children
    except Exception:  # parso gives up on nesting that is too deep
        children = []
    starts = [child.start_pos[0] - 1 for child in children if child.start_pos[1] == 0]
    for start, end in _spans(lines, starts, 0, len(lines)):
        pieces = _attempt(lines, start, end)
        if any(piece.error for piece in pieces):
            # An unclosed string or bracket hides the statements after it from any parser.
            openings = [number for number in range(start, end) if _OPENS.match(lines[number])]
            pieces = [
                piece for span in _spans(lines, openings, start, end) for piece in _attempt(lines, *span)
            ]
        yield from pieces


def _spans(lines: list[str], starts: list[int], first: int, last: int) -> Iterator[tuple[int, int]]:
    cuts = [first]
    decorated = lines[first].startswith("@")
    for start in starts:
        if first < start < last and start > cuts[-1] and lines[start][:1].strip():
            if not decorated and not _CONTINUES.match(lines[start]):
                cuts.append(start)
            decorated = lines[start].startswith("@")
    return pairwise([*cuts, last])


def _attempt(lines: list[str], start: int, end: int, cuts: int = 20) -> list[Piece]:
    text = "\n".join(lines[start:end]).rstrip()
    try:
        return _pieces(text, start + 1)
    except _UNPARSABLE as error:
        problem = error
    line = min(start + (getattr(problem, "lineno", None) or 1), end)
    if cuts and (before := _complete_before(lines, start, line - 1)):
        return before + _attempt(lines, line - 1, end, cuts - 1)
    if cuts and line == start + 1 < end and text.startswith("@"):  # prose, not a decorator
        return _attempt(lines, start, line) + _attempt(lines, line, end, cuts - 1)
    return [Piece(start + 1, text, error=syntax_message(problem), error_line=line)]


def _complete_before(lines: list[str], start: int, stray: int) -> list[Piece]:
    """Return the statements above a faulty line, if that line is plainly no part of them."""
    try:
        pieces = _pieces("\n".join(lines[start:stray]), start + 1)
    except _UNPARSABLE:
        return []
    body = getattr(pieces[-1].node, "body", None) if pieces else None
    if not body or lines[stray][:1].strip() and not re.match(r"el(se|if)\b", lines[stray]):
        return pieces
    set_apart = not lines[stray - 1].strip() or lines[stray][: body[-1].col_offset].strip()
    return pieces if set_apart and _always_leaves(body) else []


def _always_leaves(body: list[ast.stmt]) -> bool:
    last = body[-1] if body else None
    if isinstance(last, ast.If):
        return _always_leaves(last.body) and _always_leaves(last.orelse)
    return isinstance(last, ast.Return)


def syntax_message(error: BaseException) -> str:
    message = getattr(error, "msg", None) or str(error) or "the code is nested too deeply"
    # Python's own line numbers count from the start of the piece.
    message = re.sub(r" \(detected at line .*| on line \d+", "", message)
    return f"{type(error).__name__}: {message}"
