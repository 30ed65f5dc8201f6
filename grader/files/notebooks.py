"""Turns a saved module or notebook into cells of text. Saved outputs and metadata play no part."""

import json
import re
from typing import Any

from msgspec import Struct

from grader.files.disk import digest
from grader.model import limits

_KINDS = re.compile(r"\.(py|ipynb)(?:\.(?:txt|json|py|ipynb))?$", re.IGNORECASE)


class Cell(Struct):
    text: str
    number: int | None = None  # None for a module, which is one cell
    is_code: bool = True
    is_lesson: bool = False  # an example of the lesson's own, as it was handed out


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
    # Renaming does not convert, so a notebook is known by its content.
    is_notebook = start.startswith(b"{") or name.lower().endswith(".ipynb") and b"def " not in content
    cells = _notebook_cells(content) if is_notebook else [Cell(_text(content.decode("utf-8-sig", "replace")))]
    if sum(len(cell.text) for cell in cells if cell.is_code) > limits.CODE_BYTES:
        raise Unreadable(f"The code is over the limit of {limits.CODE_BYTES // limits.MB} MB for one file.")
    if cells and cells[0].text.count("\0") > len(cells[0].text) // 4:
        raise Unreadable("The file is saved as UTF-16, or is not text. Save it as UTF-8.")
    return cells


def _notebook_cells(content: bytes) -> list[Cell]:
    if sum(map(content.count, (b",", b"[", b"{"))) > limits.NOTEBOOK_ITEMS:
        raise Unreadable(
            f"The notebook is over the limit of {limits.NOTEBOOK_ITEMS:,} items. Clear its outputs."
        )
    try:
        notebook = json.loads(content, strict=False)
        sheets = notebook.get("worksheets") or [notebook]  # nbformat 3 keeps cells in worksheets
        saved = [cell for sheet in sheets for cell in sheet["cells"]]
        return [_cell(cell, number) for number, cell in enumerate(saved, 1) if isinstance(cell, dict)]
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise Unreadable(
            "The notebook is cut short or damaged (its JSON cannot be read). Save it again and hand that in."
        ) from None


def _cell(saved: dict[str, Any], number: int) -> Cell:
    source = "".join(saved.get("source") or saved.get("input") or "")
    text = _text(source.encode(errors="replace").decode())
    # A lesson's example is named after its text.
    return Cell(text, number, saved.get("cell_type", "code") == "code", saved.get("id") == digest(text)[:8])


def _text(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
