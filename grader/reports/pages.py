"""The Jinja2 environment behind every HTML page, built once in a process."""

import re
from contextlib import suppress
from functools import cache, lru_cache

import jinja2
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from jinja2.bccache import Bucket, FileSystemBytecodeCache
from markupsafe import Markup, escape

from grader import __version__
from grader.files.disk import TEMPLATES
from grader.reports import charts, focus, highlight, wording
from grader.reports.text import headline, problem

FOLDER = TEMPLATES / "reports"


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


def load_templates(*names: str) -> None:
    """Do ahead of time what the first `render` would."""
    for name in names:
        _environment().get_template(name)
    highlight.coloured("")


@cache
def asset(name: str) -> Markup:
    """Return one of our own style sheets or scripts, to be inlined."""
    return Markup(re.sub(r"\n\s+", "\n", (FOLDER / name).read_text("utf-8")))


@lru_cache(maxsize=2048)
def _prose(text: str) -> Markup:
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text))))


def _topic_title(name: str) -> str:
    return name.upper() if len(name) <= 3 else name.replace("_", " ").capitalize()  # KNN, Decision trees


class _CompiledTemplates(FileSystemBytecodeCache):
    """Compiling the templates would take a tenth of a student's run. Failing to keep them is harmless."""

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(FOLDER),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    with suppress(OSError, RuntimeError):  # Jinja2 refuses a temporary folder that is not the user's alone
        pattern = f"fairmark-{__version__}-{jinja2.__version__}-%s.cache"
        environment.bytecode_cache = _CompiledTemplates(pattern=pattern)
    environment.filters.update(
        prose=_prose,
        signed=wording.signed,
        points=wording.points,
        topic_title=_topic_title,
        headline=headline,
        problem=problem,
    )
    environment.globals.update(asset=asset, charts=charts, focus=focus, highlight=highlight, wording=wording)
    return environment
