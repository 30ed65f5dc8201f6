"""A submitted notebook as an HTML document, for the instructor's sandboxed frame."""

import json
import re
from functools import cache, lru_cache
from typing import Any

import nbformat
from jinja2 import Template
from markupsafe import Markup
from nbconvert.exporters.templateexporter import TemplateExporter
from nbconvert.filters.markdown_mistune import InvalidNotebook, IPythonRenderer, MarkdownWithMath

from grader.reports.highlight import coloured
from grader.reports.pages import FOLDER, asset

LONGEST_MARKDOWN = 20_000  # characters; longer cells are shown as text
_DATA_IMAGE = re.compile(r"data:image/[\w+.-]+;base64,[\w+/=]+")
# The frame's sandbox and content policy stop scripts and downloads, but a browser may still open
# a connection for a <link>, and the other tags could nest one or swallow the cells after them.
_UNWANTED = re.compile(
    r"<(?=(?:link|meta|base|i?frame|object|embed|form|plaintext|xmp|textarea|noembed|noframes|template)\b)",
    re.I,
)


def notebook_document(content: bytes) -> str | None:
    """Render a notebook of any version, valid by the schema or not; None if it is no notebook."""
    try:
        notebook = json.loads(content)
        if "worksheets" in notebook:
            notebook = nbformat.convert(nbformat.reader.reads(content), 4)
        # The exporter's own entry points copy and validate the notebook, which costs more than rendering.
        return _template().render(cells=notebook["cells"], asset=asset)
    except Exception:  # whatever a damaged file makes nbformat or the template raise
        return None


@cache
def _template() -> Template:
    exporter = TemplateExporter(raw_template=(FOLDER / "notebook.html").read_text("utf-8"))
    for name, function in {"joined": _joined, "code": _code, "markdown": _markdown, "inert": _inert}.items():
        exporter.register_filter(name, function)
    template: Template = exporter.template
    return template


def _joined(text: str | list[str] | None) -> str:
    return "".join(text or "")


def _inert(html: str) -> Markup:
    return Markup(_UNWANTED.sub("&lt;", html))


def _code(source: str) -> Markup:
    return _short_code(source) if len(source) < 5000 else _short_code.__wrapped__(source)


@lru_cache(maxsize=1024)  # most cells of a class's notebooks are the lesson's
def _short_code(source: str) -> Markup:
    return Markup("\n".join(coloured(source)))


def _markdown(source: str, attachments: Any = None) -> Markup:
    if len(_DATA_IMAGE.sub("", source)) <= LONGEST_MARKDOWN:
        try:
            plain = not attachments and len(source) <= LONGEST_MARKDOWN
            return _plain_markdown(source) if plain else _rendered(source, attachments)
        except (InvalidNotebook, RecursionError):
            pass  # such as a picture whose attachment is gone
    return Markup("<pre>{}</pre>").format(source)


@lru_cache(maxsize=1024)
def _plain_markdown(source: str) -> Markup:
    return _rendered(source, None)


def _rendered(source: str, attachments: Any) -> Markup:
    pictures = {
        name: {kind: _joined(data) for kind, data in bundle.items()}
        for name, bundle in (attachments or {}).items()
    }
    renderer = IPythonRenderer(escape=False, exclude_anchor_links=True, attachments=pictures)
    return _inert(MarkdownWithMath(renderer).render(source))
