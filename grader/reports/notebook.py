"""A submitted notebook as an HTML document, for the instructor's sandboxed frame.

Saved notebooks often break the schema, so no key is taken for granted. No cell can affect another.
"""

import json
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any
from urllib.parse import quote

from markupsafe import Markup, escape

from grader.files.set_up_cell import without_set_up
from grader.reports.highlight import coloured
from grader.reports.markup import cleaned, markdown
from grader.reports.pages import render
from grader.reports.wording import clip

LONGEST_OUTPUT = 10_000  # characters
LONGEST_COLOURED_CELL = 10_000
_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


def notebook_document(content: bytes) -> str | None:
    """Render a notebook of any version, valid by the schema or not; None if it is no notebook."""
    try:
        notebook = json.loads(content)
        if "worksheets" in notebook:
            import nbformat  # slow to import, and only needed for notebooks from before 2015

            notebook = nbformat.convert(nbformat.reader.reads(content), 4)
        cells = list(notebook["cells"])
    except Exception:  # whatever a damaged file makes json or nbformat raise
        return None
    if cells and not any(isinstance(cell, dict) for cell in cells):
        return None
    return render("notebook.html", cells=[_contained(_cell, cell) for cell in cells])


def _contained(show: Callable[[Any], Markup], part: Any) -> Markup:
    """Show a damaged cell or output as it was saved."""
    try:
        return show(part)
    except (AttributeError, LookupError, TypeError, ValueError, RecursionError):
        return _text(str(part))


def _cell(cell: dict[str, Any]) -> Markup:
    source = without_set_up(_joined(cell.get("source"))).rstrip("\n")
    if cell.get("cell_type") == "markdown":
        pictures = {name: _picture(data) for name, data in (cell.get("attachments") or {}).items()}
        return Markup('<article class="markdown">{}</article>').format(markdown(source, pictures))
    if cell.get("cell_type") != "code":
        return Markup("<article><pre>{}</pre></article>").format(source)
    code = _code(source) if len(source) < LONGEST_COLOURED_CELL else escape(source)
    outputs = cell.get("outputs")
    return Markup('<pre class="input">{}</pre>').format(code) + Markup().join(
        Markup('<article class="output">{}</article>').format(_contained(_output, output))
        for output in (outputs if isinstance(outputs, list) else [])
    )


def _output(output: dict[str, Any]) -> Markup:
    data = output.get("data") or {}
    if picture := _picture(data):
        return Markup('<img alt="Output" src="{}">').format(picture)
    text = _joined(output.get("text") or data.get("text/plain") or "\n".join(output.get("traceback") or []))
    html = _joined(data.get("text/html"))
    # What `check` or a fitted model shows makes little sense without its styles, and has a text of its own.
    needs_styles = "<style" in html and "dataframe" not in html and text and not text.startswith("<")
    if html and not needs_styles:
        safe = cleaned(html)
        if "<img" in safe or re.search(r"(^|>)\s*[^<\s]", safe):
            return safe
    if "text/markdown" in data:
        return markdown(_joined(data["text/markdown"]), {})
    return _text(text)


def _picture(data: dict[str, Any]) -> str:
    """Return the data URL of a bundle's picture, or ""."""
    for kind in ("image/png", "image/jpeg", "image/gif", "image/webp"):
        if kind in data:
            return f"data:{kind};base64,{_joined(data[kind])}"
    return f"data:image/svg+xml,{quote(_joined(data['image/svg+xml']))}" if "image/svg+xml" in data else ""


def _text(text: str) -> Markup:
    return Markup("<pre>{}</pre>").format(clip(_TERMINAL_COLOUR.sub("", text), LONGEST_OUTPUT))


def _joined(text: str | list[str] | None) -> str:
    return text if isinstance(text, str) else "".join(text or "")


@lru_cache(maxsize=1024)  # most cells of a class's notebooks are the lesson's
def _code(source: str) -> Markup:
    return Markup("\n".join(coloured(source)))
