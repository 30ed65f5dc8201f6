"""A notebook's Markdown and HTML, reduced to balanced tags that have no style, class or script."""

import re
from functools import lru_cache
from html import escape

import mistune
import nh3
from markupsafe import Markup

LONGEST_MARKDOWN = 20_000  # characters, pictures apart; parsers are slow on long or odd text
MOST_TAGS = 20_000
# The page wraps cells in other tags than these, so no closing tag in a cell can match one of the page's.
_TAGS = set(
    "a b blockquote br caption center code dd del div dl dt em font h1 h2 h3 h4 h5 h6 hr i img ins kbd li "
    "mark ol p pre s small span strike strong sub sup table tbody td tfoot th thead tr tt u ul".split()
)
_CLEANER = nh3.Cleaner(
    tags=_TAGS,
    attributes={
        "*": set(),
        "a": {"href"},
        "img": {"src", "alt", "width"},
        "ol": {"start"},
        "td": {"colspan", "rowspan"},
        "th": {"colspan", "rowspan"},
    },
    url_schemes={"data", "http", "https"},
    # The frame's sandbox then ignores a click, which would otherwise replace the notebook.
    set_tag_attribute_values={"a": {"target": "_blank"}},
)
_DATA_IMAGE = re.compile(r"data:image/[\w+.-]+;base64,[\w+/=]+")
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_OTHER_TAG = re.compile(rf"<(?!/?(?:{'|'.join(_TAGS)})(?:[\s/][^<>]*)?>)", re.IGNORECASE)


def cleaned(html: str) -> Markup:
    """Return what is safe of some HTML; nothing, if it is too large to parse quickly."""
    if html.count("<") > MOST_TAGS:
        return Markup()
    return Markup(_CLEANER.clean(html.encode(errors="replace").decode()))


def markdown(source: str, attachments: dict[str, str]) -> Markup:
    """Render a cell. `attachments` has a data URL for the name of each picture that was pasted into it."""
    if len(_DATA_IMAGE.sub("", source)) > LONGEST_MARKDOWN:
        return Markup("<pre>{}</pre>").format(source)
    if attachments or len(source) > LONGEST_MARKDOWN:
        return _rendered(source, attachments)
    return _remembered(source)


@lru_cache(maxsize=1024)  # most cells of a class's notebooks are the lesson's
def _remembered(source: str) -> Markup:
    return _rendered(source, {})


def _rendered(source: str, attachments: dict[str, str]) -> Markup:
    html = str(_MARKDOWN(source))
    for name, url in attachments.items():
        for written in (name, mistune.escape_url(name)):
            html = html.replace(f'"attachment:{written}"', f'"{escape(url)}"')
    return cleaned(html)


class _Renderer(mistune.HTMLRenderer):
    def inline_html(self, html: str) -> str:
        """Show as text the tags that cleaning would remove, so that a sentence about <title> stays whole."""
        return _OTHER_TAG.sub("&lt;", _COMMENT.sub("", html))

    block_html = inline_html


def _keep_formula(_: mistune.InlineParser, found: re.Match[str], state: mistune.InlineState) -> int:
    state.append_token({"type": "codespan", "raw": found[0]})
    return found.end()


_MARKDOWN = mistune.create_markdown(
    renderer=_Renderer(escape=False, allow_harmful_protocols=True), plugins=["table", "strikethrough"]
)
_MARKDOWN.inline.register("formula", r"\$\$[^$]+\$\$|\$[^$\s](?:[^$\n]*[^$\s])?\$", _keep_formula)
