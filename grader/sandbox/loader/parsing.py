"""Splits cells into top-level statements, so that a syntax error costs only the statement it is in."""

import ast
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

_CELL_MAGIC = re.compile(r"\A(?:[ \t]*+(?:#[^\n]*+)?\n)*+[ \t]*+(%%(\w+)([^\n]*+))")
_RUNS_ITS_BODY = {"time", "timeit", "capture", "prun"}
_TIMED_LINE = re.compile(r"^([ \t]*+)%time[ \t]++", re.MULTILINE)
_SHELL_LINE = re.compile(
    r"^(?:%{1,2}[A-Za-z]|![ \t]*+[\w./]|(?:pip3?|conda|mamba) (?:install|list|show|uninstall)\b)[^\n]*+", re.M
)
_NOTEBOOK_SYNTAX = re.compile(r"(?:^|=)[ \t]*+[%!?]|\?[ \t]*+$|^(?:>>>|In \[\d++\]:) ", re.MULTILINE)
_COLAB_TIMED_CELL = re.compile(
    r"^# Commented out IPython magic.*\n# %%(?:time|capture).*\n((?:#.*\n?)*+)", re.M
)
_CONTINUES = re.compile(r"(?:else|elif|except|finally)\b|[)\]}]")
_OPENS = re.compile(r"(?:async def|def|class|import|from) |@|\w+ = ")
_NAME = re.compile(r"^[ \t]*+(?:async )?(?:def|class)\s++(\w+)|\A(\w+)\s*+=", re.MULTILINE)
_UNPARSABLE = (SyntaxError, ValueError, MemoryError, RecursionError)


@dataclass
class Piece:
    """Whole lines of a cell that hold one statement, or several joined by semicolons."""

    first_line: int
    text: str
    nodes: list[ast.stmt] = field(default_factory=list)
    error: str = ""
    error_line: int = 0

    @property
    def name(self) -> str:
        """What a piece that cannot be parsed seems to define."""
        found = _NAME.search(self.text)
        return (found[1] or found[2]) if found else ""


@dataclass
class Parsed:
    pieces: list[Piece]
    shell_lines: list[int]  # notebook commands that were left out


def parse(text: str) -> Parsed:
    text = _COLAB_TIMED_CELL.sub(lambda found: "\n\n" + re.sub(r"(?m)^# ?", "", found[1]), text)
    try:
        return Parsed(_pieces(text, 1), [])
    except _UNPARSABLE:
        pass
    if magic := _CELL_MAGIC.match(text):
        line = text.count("\n", 0, magic.start(1)) + 1
        if magic[2] == "writefile" and magic[3].split():
            *options, file = magic[3].split()
            mode, body = "a" if options else "w", text[magic.end() + 1 :]
            write = f"with open({file!r}, {mode!r}) as __writefile__: __writefile__.write({body!r})"
            return Parsed(_pieces(write, line), [])
        if magic[2] not in _RUNS_ITS_BODY:
            return Parsed([], [line])
        text = text[: magic.start(1)] + text[magic.end() :]
    text = _TIMED_LINE.sub(r"\1", textwrap.dedent(text.replace("\xa0", " ")))
    shell_lines = [number for number, line in enumerate(text.split("\n"), 1) if _SHELL_LINE.match(line)]
    text = _SHELL_LINE.sub("", text)
    try:
        return Parsed(_pieces(text, 1), shell_lines)
    except _UNPARSABLE:
        return Parsed(list(_recovered(text)), shell_lines)


def _pieces(text: str, first_line: int) -> list[Piece]:
    lines = text.split("\n")
    tree = ast.parse(text)
    groups: list[tuple[int, int, list[ast.stmt]]] = []
    for node in tree.body:
        start = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
        nodes = [node]
        if groups and start <= groups[-1][1]:
            start, _, before = groups.pop()
            nodes = [*before, node]
        groups.append((start, node.end_lineno or start, nodes))
    if first_line > 1:
        ast.increment_lineno(tree, first_line - 1)
    return [
        Piece(start + first_line - 1, "\n".join(lines[start - 1 : end]), nodes)
        for start, end, nodes in groups
    ]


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


def _attempt(lines: list[str], start: int, end: int) -> list[Piece]:
    text = "\n".join(lines[start:end]).rstrip()
    try:
        return _pieces(text, start + 1)
    except _UNPARSABLE as error:
        problem = error
    if _NOTEBOOK_SYNTAX.search(text):
        from IPython.core.inputtransformer2 import TransformerManager

        try:
            blank_lines = len(text) - len(text.lstrip("\n"))
            return _pieces(TransformerManager().transform_cell(text), start + 1 + blank_lines)
        except Exception:
            pass
    line = min(start + (getattr(problem, "lineno", None) or 1), end)
    return [Piece(start + 1, text, error=syntax_message(problem), error_line=line)]


def syntax_message(error: BaseException) -> str:
    message = getattr(error, "msg", None) or str(error) or "the code is nested too deeply"
    # Python's own line numbers count from the start of the piece.
    message = re.sub(r" \(detected at line .*| on line \d+", "", message)
    return f"{type(error).__name__}: {message}"
