"""A topic's source, a module or a notebook, as one text with one numbering of its lines."""

import ast
import io
import json
import re
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from typing import Any

from grader.files import magics
from grader.model.errors import CourseError


@dataclass(frozen=True)
class SourceCell:
    kind: str  # "code", "markdown" or "raw"
    text: str
    number: int | None = None  # None for a module, which is one cell
    first_line: int = 1  # in the whole source
    attachments: dict[str, Any] = field(default_factory=dict)

    @property
    def lines(self) -> range:
        return range(self.first_line, self.first_line + self.text.count("\n") + 1)


class Source:
    """Saved outputs and metadata are never read, so they can neither leak nor make a build stale."""

    def __init__(self, file: Path, text: str = "") -> None:
        """`text` is read in place of the file."""
        self.name = f"solutions/{file.name}"
        self.is_notebook = file.suffix == ".ipynb"
        try:
            text = text or file.read_text("utf-8-sig")
            self.cells = _notebook_cells(text) if self.is_notebook else [SourceCell("code", text)]
        except UnicodeDecodeError:
            raise CourseError(f"{self.name}:1: save this file as UTF-8.") from None
        except (AttributeError, KeyError, TypeError, ValueError):
            raise CourseError(f"{self.name} is damaged; open it in JupyterLab and save it again.") from None
        self.lines = [line for cell in self.cells for line in cell.text.split("\n")]

    @cached_property
    def python(self) -> str:
        """The code, line for line. Prose is left blank, and IPython's commands become Python."""
        return "\n".join(map(self._python, self.cells))

    @cached_property
    def tree(self) -> ast.Module:
        try:
            return ast.parse(self.python, self.name)
        except SyntaxError as error:
            raise self.error(error.lineno or 1, f"{error.msg}.") from None

    @property
    def title(self) -> str:
        """A notebook's first heading, or the first line of a module's docstring; else empty."""
        prose = "\n".join(cell.text for cell in self.cells if cell.kind == "markdown")
        heading = re.search(r"^#+ +(?!BEGIN |END )(.+)", prose, re.MULTILINE)
        title = heading[1] if heading else ast.get_docstring(self.tree) or ""
        return title.strip().partition("\n")[0].rstrip(".")

    def cell_at(self, line: int) -> SourceCell:
        if not 0 < line <= len(self.lines):
            return SourceCell("code", "")
        return self.cells[bisect_right(self.cells, line, key=attrgetter("first_line")) - 1]

    def place(self, line: int) -> str:
        cell = self.cell_at(line)
        if cell.number is None:
            return f"{self.name}:{line}"
        return f"{self.name}, cell {cell.number}, line {line - cell.first_line + 1}"

    def error(self, line: int, message: str) -> CourseError:
        return CourseError(f"{self.place(line)}: {message}")

    def _python(self, cell: SourceCell) -> str:
        try:
            if not self.is_notebook:
                return cell.text
            return plain_python(cell.text) if cell.kind == "code" else "\n" * cell.text.count("\n")
        except SyntaxError as error:
            raise self.error(cell.first_line + (error.lineno or 1) - 1, f"{error.msg}.") from None


def plain_python(cell: str) -> str:
    """Return a cell's code as Python with as many lines, or raise SyntaxError."""
    magic = magics.CELL_MAGIC.match(cell)
    lines = ((magics.cell_as_python(magic, True) or "") if magic else cell).split("\n")
    lines += [""] * (cell.count("\n") + 1 - len(lines))
    while True:
        try:
            ast.parse(python := "\n".join(lines))
            return python
        except SyntaxError as error:
            row = min(error.lineno or 1, len(lines)) - 1
            if not magics.rewrite(lines, row) or "\n".join(lines) == python:
                raise


def authored(file: Path) -> bytes:
    """Return what a person wrote in a file. Running a notebook or saving it again does not change that."""
    try:
        cells = Source(file).cells if file.suffix == ".ipynb" else None
    except CourseError:
        cells = None
    if cells is None:
        with io.FileIO(file) as stream:  # `open` may give a student's variant of a table
            return stream.readall()
    text = "".join(f"# %% {cell.kind}\n{cell.text}\n" for cell in cells if cell.text.strip())
    return text.encode(errors="replace")


def _notebook_cells(text: str) -> list[SourceCell]:
    cells, line = [], 1
    for number, saved in enumerate(json.loads(text)["cells"], 1):
        source = re.sub(r"\r\n?", "\n", "".join(saved["source"]))
        cells.append(SourceCell(saved["cell_type"], source, number, line, saved.get("attachments") or {}))
        line = cells[-1].lines.stop
    return cells
