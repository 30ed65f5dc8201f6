"""Turns a saved module or notebook into cells of text. Saved outputs play no part."""

import json
import re
import tokenize
from typing import Any

from msgspec import Struct

from grader.files.disk import digest
from grader.files.other_graders import nbgrader_role, otter_checks, set_up_of, without_tools
from grader.files.set_up_cell import without_set_up
from grader.model import limits

_KINDS = re.compile(r"\.(py|ipynb)(?:\.(?:txt|json|py|ipynb))?$", re.IGNORECASE)
_CONTROL = re.compile(rb"[\0-\x08\x0e-\x1a]")


class Cell(Struct):
    text: str
    number: int | None = None  # None for a module, which is one cell
    is_code: bool = True
    is_lesson: bool = False  # an example of the lesson's own, as it was handed out
    task: str = ""  # the task whose stub this cell held
    count: int = 0  # its number in `Out[...]`


class Unreadable(Exception):
    """The file holds no code that can be read. The message names the cause."""


def code_suffix(name: str) -> str:
    """Return the ending that marks `name` as code, such as ".py" or ".ipynb.txt", or else ""."""
    found = _KINDS.search(name)
    return found[0] if found else ""


def read_cells(name: str, content: bytes) -> list[Cell]:
    start = content[:200].removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    if not start and not content.strip():
        raise Unreadable("The file is empty.")
    if start.startswith((b"%pdf", b"<!doctype", b"<html", b"{\\rtf", b"pk\x03\x04")):
        raise Unreadable("This is a PDF, HTML or word-processor export, not code. Hand in the .py or .ipynb.")
    if start.startswith(b"version https://git-lfs"):
        raise Unreadable("This is a Git LFS pointer, not the file itself. Hand in the real file.")
    if len(_CONTROL.findall(content, 0, 4000)) > len(content[:4000]) / 20 + 1 and not start.startswith(b"{"):
        raise Unreadable("The file is saved as UTF-16, or is not text. Save it as UTF-8.")
    # Renaming does not convert, so a notebook is known by its content.
    is_notebook = start.startswith(b"{") or name.lower().endswith(".ipynb") and b"def " not in content
    cells = _notebook_cells(content) if is_notebook else [Cell(_text(_source(content)))]
    if sum(len(cell.text) for cell in cells if cell.is_code) > limits.CODE_BYTES:
        raise Unreadable(f"The code is over the limit of {limits.CODE_BYTES // limits.MB} MB for one file.")
    return cells


def _source(content: bytes) -> str:
    """Decode a module in the encoding that it declares. A stray byte costs only its own character."""
    lines = (line.decode(errors="replace").encode() for line in content.splitlines(keepends=True))
    try:
        return content.decode(tokenize.detect_encoding(lines.__next__)[0], "replace")
    except (SyntaxError, LookupError, UnicodeError):
        raise Unreadable(
            "Python does not accept the encoding that a comment in line 1 or 2 declares. Delete that comment."
        ) from None


def _notebook_cells(content: bytes) -> list[Cell]:
    if sum(map(content.count, (b",", b"[", b"{"))) > limits.NOTEBOOK_ITEMS:
        raise Unreadable(
            f"The notebook is over the limit of {limits.NOTEBOOK_ITEMS:,} items. Clear its outputs."
        )
    try:
        notebook = json.loads(content, strict=False)
        sheets = notebook.get("worksheets") or [notebook]  # nbformat 3 keeps cells in worksheets
        saved = [cell for sheet in sheets for cell in sheet["cells"]]
        cells = [_cell(cell, number) for number, cell in enumerate(saved, 1) if isinstance(cell, dict)]
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise Unreadable(
            "The notebook is cut short or damaged (its JSON cannot be read). Save it again and hand that in."
        ) from None
    if not any(cell.count for cell in cells):  # the outputs were cleared
        for count, cell in enumerate((cell for cell in cells if cell.is_code and cell.text.strip()), 1):
            cell.count = count
    return cells


def _cell(saved: dict[str, Any], number: int) -> Cell:
    source = "".join(saved.get("source") or saved.get("input") or "")
    text = _text(source.encode(errors="replace").decode())
    name, count = str(saved.get("id")), saved.get("execution_count")
    metadata = saved.get("metadata")
    role, theirs = nbgrader_role(metadata)
    is_code = saved.get("cell_type", "code") == "code"
    if role == "test" and is_code:  # the tests run in the judge
        return Cell(f'check("{theirs}")\n{set_up_of(without_tools(text))}', number, is_lesson=True)
    if role == "task":
        text = f"{text}\n\nThe work for this task is in the notebook, near cell {number}."
    name = f"task-{theirs}" if role in ("manual", "task") else name
    if is_code:
        text = without_tools(text, check=True) + "".join(
            f'\ncheck("{each}")' for each in otter_checks(metadata)
        )
    return Cell(
        text,
        number,
        is_code=is_code,
        is_lesson=name == digest(text)[:8],  # a lesson's example is named after its text
        task=name.removeprefix("task-") if name.startswith("task-") and name.isascii() else "",
        count=count if isinstance(count, int) and 0 < count < 10**9 else 0,
    )


def _text(text: str) -> str:
    return without_set_up(text.replace("\r\n", "\n").replace("\r", "\n"))
