"""Finds the other code of a student that an answer relies on: helper functions, constants, earlier cells."""

import ast
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from grader.classroom.similarity.syntax import LONG_STRING, parsed
from grader.files.notebooks import Unreadable, code_suffix, read_cells
from grader.model.results import Code, Place

LONGEST_ANSWER = 20_000  # characters, with its helpers
_MOST_BLOCKS = 2000  # of one topic's files
_MOST_HELPERS = 30
_START = re.compile(
    rf"#[^\n]*+|{LONG_STRING}|(?P<start>^(?!(?:else|elif|except|finally)\b)(?=[^\W\d]))", re.M
)
_DEFINES = re.compile(r"(?:def|class) ++(\w++)")
_CHANGES = re.compile(
    r"^[ \t]*+(\w++(?:, *+\w++)*+)(?: *+[-+*/]?=|\[|: |\.(?:append|add|update|fit)\()", re.M
)


class TopStatement(NamedTuple):
    """One top-level statement."""

    position: int
    code: Code
    is_definition: bool


def blocks(text: str) -> Iterator[tuple[int, str]]:
    """Split code into top-level statements, each with its first line. It need not be valid Python."""
    starts, line, last = [found.start() for found in _START.finditer(text) if found.lastgroup], 1, 0
    for start, end in zip(starts[:_MOST_BLOCKS], [*starts[1:], None], strict=False):
        line, last = line + text.count("\n", last, start), start
        lines = text[start:end].split("\n")
        while lines[-1][:1] in ("#", "@", "%", "!") or not lines[-1].strip():
            lines.pop()
        yield line, "\n".join(lines)


class Helpers:
    def __init__(self, files: dict[str, bytes], tasks: Collection[str], given: Collection[str]) -> None:
        """`given` has the handout's statements, which are nobody's helpers."""
        self._writers: dict[str, list[TopStatement]] = defaultdict(list)
        self._taken: set[int] = set()
        for position, code in zip(range(_MOST_BLOCKS), _statements(files), strict=False):
            defined = _DEFINES.match(code.text)
            names = re.findall(r"\w+", defined[1] if defined else " ".join(_CHANGES.findall(code.text)))
            if code.text not in given and not any(name in tasks for name in names):
                for name in dict.fromkeys(names):
                    self._writers[name].append(TopStatement(position, code, bool(defined)))

    def of(self, answer: Code) -> list[Code]:
        """Return what `answer` uses, in the file's order. A cell that many values use goes to the first."""
        found: dict[int, Code] = {}
        pending, room = [answer.text], LONGEST_ANSWER - len(answer.text)
        for text in pending:
            if self._writers.keys().isdisjoint(re.findall(r"\w+", text)):
                continue
            for block in (block for name in _uses(text) for block in self._needed(name, answer)):
                size = len(block.code.text)
                if block.position not in found and size <= room and len(found) < _MOST_HELPERS:
                    found[block.position], room = block.code, room - size
                    pending.append(block.code.text)
                    self._taken |= set() if block.is_definition else {block.position}
        return [found[position] for position in sorted(found)]

    def _needed(self, name: str, answer: Code) -> list[TopStatement]:
        writers = self._writers.get(name.removeprefix("."), [])
        writers = [block for block in writers if block.is_definition or not name.startswith(".")]
        if not _DEFINES.match(answer.text):  # a value cannot depend on the lines below it
            writers = [b for b in writers if b.is_definition or _is_above(b.code.place, answer.place)]
        needed = [block for block in writers if block.is_definition][-1:] or writers[-_MOST_HELPERS:]
        return [b for b in needed if b.position not in self._taken and b.code.text not in answer.text]


def _is_above(one: Place, other: Place) -> bool:
    return one.file != other.file or (one.cell or 0, one.line or 0) < (other.cell or 0, other.line or 0)


def _statements(files: dict[str, bytes]) -> Iterator[Code]:
    for file in filter(code_suffix, files):
        with suppress(Unreadable):
            for cell in read_cells(file, files[file]):
                for line, text in blocks(cell.text) if cell.is_code and not cell.is_lesson else ():
                    yield Code(Place(file, line, cell.number), text)


@lru_cache(maxsize=256)
def _uses(text: str) -> list[str]:
    """Return the names that code takes from outside. An attribute, such as `.helper`, has its dot."""
    used = set()
    for statement in parsed(text):
        read, own = set(), set()
        for node in ast.walk(statement):
            match node:
                case ast.Name(name, ast.Load()):
                    read.add(name)
                case ast.Attribute(ast.Name(), name):
                    read.add(f".{name}")
                case ast.Name(name) | ast.arg(name) | ast.FunctionDef(name):
                    own.add(name)
        used |= read - own if isinstance(statement, ast.FunctionDef | ast.ClassDef) else read
    return sorted(used)
