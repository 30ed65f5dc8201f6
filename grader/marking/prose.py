"""Markdown with its maths as MathML, which browsers draw without a script or a download."""

import re
from difflib import SequenceMatcher
from functools import lru_cache
from html import unescape

import nh3
from latex2mathml.converter import convert
from markupsafe import Markup, escape

from grader.reports.markup import LONGEST_MARKDOWN, markdown

LONGEST_FORMULA = 3000
MOST_COMPARED_WORDS = 3000
_MATHML = nh3.Cleaner(
    tags=set(
        "math menclose mfrac mi mn mo mover mpadded mphantom mroot mrow mspace msqrt mstyle msub msubsup "
        "msup mtable mtd mtext mtr munder munderover".split()
    ),
    attributes={
        "*": set("accent display displaystyle fence form linethickness mathvariant stretchy".split())
    },
)
# Code and dollar formulas come first, so that what is inside them is left alone.
_OTHER_DELIMITERS = re.compile(
    r"```.*?```|`[^`\n]+`|\$\$[^$]+\$\$|\$[^$\n]+\$|\\\\?\((?P<inline>[^$]{1,500}?)\\\\?\)"
    r"|\\\\?\[(?P<block>[^$]{1,2000}?)\\\\?\]|(?P<whole>\\begin\{(?P<name>\w+\*?)\}[^$]{1,2000}?\\end\{(?P=name)\})",
    re.DOTALL,
)
# A tag with attributes is matched whole, so that nothing inside an attribute is taken for a formula.
_FORMULA_OR_TAG = re.compile(r'<code>(\$\$?)([^<$]+)\1</code>|<(\w+)(?: [\w-]+="[^"]*")+>')


def prose(source: str, attachments: dict[str, str] | None = None) -> Markup:
    if len(source) <= LONGEST_MARKDOWN:
        source = _OTHER_DELIMITERS.sub(_in_dollars, source)
    return with_maths(markdown(source, attachments or {}))


def _in_dollars(found: re.Match[str]) -> str:
    if block := found["block"] or found["whole"]:
        return f"$${' '.join(block.split())}$$"
    return f"${found['inline'].strip()}$" if found["inline"] else found[0]


def with_maths(cleaned: str) -> Markup:
    """Draw the formulas in HTML that is clean already, and leave its links nowhere to go."""

    def drawn(found: re.Match[str]) -> str:
        if found[3]:
            return "<a>" if found[3] == "a" else found[0]
        return _formula(unescape(found[2]), found[1] == "$$") or found[0]

    return Markup(_FORMULA_OR_TAG.sub(drawn, cleaned))


@lru_cache(maxsize=4096)
def _formula(latex: str, is_block: bool) -> str:
    """Return "" for a formula that cannot be drawn, which is then shown as it was typed."""
    if len(latex) > LONGEST_FORMULA or re.search(r"\\(def|(re)?newcommand|newenvironment|Declare)", latex):
        return ""  # a macro can grow without end
    latex = re.sub(r"\{(?:align|aligned|eqnarray)\*?\}", "{align*}", latex)
    latex = re.sub(r"\\(?:begin|end)\{equation\*?\}", "", latex)
    try:
        return _MATHML.clean(convert(latex, display="block" if is_block else "inline"))
    except Exception:  # latex2mathml has no common base for its errors
        return ""


def difference(before: str, after: str) -> Markup:
    """Show the words that went and those that came."""
    old, new = (re.findall(r"\s+|\S+", text) for text in (before, after))
    is_long = max(len(old), len(new)) > MOST_COMPARED_WORDS
    if is_long:
        old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    pieces = []
    for action, a, b, c, d in SequenceMatcher(str.isspace, old, new, autojunk=len(new) > 600).get_opcodes():
        gone, come = escape("".join(old[a:b])), escape("".join(new[c:d]))
        changed = f"<del>{gone}</del>" * bool(gone) + f"<ins>{come}</ins>" * bool(come)
        pieces.append(come if action == "equal" else changed)
    return Markup("".join(pieces))
