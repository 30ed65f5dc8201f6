"""Python source as coloured HTML lines. Pygments finds the tokens; the style sheet colours them."""

from functools import cache, lru_cache
from html import escape
from typing import Any

from markupsafe import Markup
from msgspec import Struct

from grader.model.results import Check, Code, CodeLine

LONGEST_COLOURED = 20_000  # characters; the lexer is slow on long or odd text
LONGEST_LINE = 500
MOST_LINES = 200
_CLASSES = {
    "Token.Literal.String.Doc": "doc",
    "Token.Literal.String": "str",
    "Token.Literal.Number": "num",
    "Token.Comment": "com",
    "Token.Keyword": "key",
    "Token.Operator.Word": "key",
    "Token.Name.Builtin": "lib",
    "Token.Name.Function": "def",
    "Token.Name.Class": "def",
}


class Line(Struct):
    number: int | None  # None for a stand-in for lines left out
    html: Markup
    failing: bool = False


def coloured(source: str) -> list[str]:
    """Return the HTML of each line."""
    source = source.replace("\r\n", "\n").replace("\r", "\n").rstrip("\n")
    if len(source) > LONGEST_COLOURED:
        return [escape(line[:LONGEST_LINE]) for line in source.split("\n")]
    pieces = []
    for _, token, text in _lexer().get_tokens_unprocessed(source + "\n"):
        html = escape(text, quote=False)
        if name := _class_of(token):
            html = "\n".join(f'<span class="{name}">{part}</span>' for part in html.split("\n"))
        pieces.append(html)
    return "".join(pieces).split("\n")[: source.count("\n") + 1]


_coloured_answer = lru_cache(maxsize=32)(coloured)  # the instructor's page repeats the student's code


def listing(code: Code, checks: list[Check], suspect: CodeLine | None = None) -> list[Line]:
    """Number a task's code, mark the suspect line or those that raised, and fold the given docstring."""
    places = [line.place for check in checks if check.failure for line in check.failure.trace]
    places = [suspect.place] if suspect else places
    failing = {
        place.line for place in places if (place.file, place.cell) == (code.place.file, code.place.cell)
    }
    lines: list[Line] = []
    for position, html in enumerate(_coloured_answer(code.text)):
        number = (code.place.line or 1) + position
        docstring = _only_docstring(html)
        if number in failing or not (docstring or position >= MOST_LINES):
            lines.append(Line(number, Markup(html), number in failing))
        elif not lines or lines[-1].number is not None:
            lines.append(Line(None, Markup("    docstring" if docstring else "more lines")))
    return lines


def _only_docstring(html: str) -> bool:
    return (
        html.lstrip().startswith('<span class="doc">') and html.endswith("</span>") and html.count("<") == 2
    )


@cache
def _lexer() -> Any:
    # Imported late: most commands colour nothing.
    from pygments.lexers.python import PythonLexer

    return PythonLexer()


@cache
def _class_of(token: object) -> str:
    return next((name for kind, name in _CLASSES.items() if str(token).startswith(kind)), "")
