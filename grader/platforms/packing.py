"""Sets of files, as relative path -> content: rendered and written."""

import shlex
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from grader.files.disk import TEMPLATES, digest, write_atomically
from grader.model.errors import InputError

Files = dict[str, bytes]


def render(template: str, **values: object) -> bytes:
    # Square brackets leave GitHub's ${{ }} and the shell's ${#name} alone.
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        undefined=StrictUndefined,
        keep_trailing_newline=True,
        variable_start_string="[=",
        variable_end_string="=]",
        comment_start_string="[#",
    )
    environment.filters["shell"] = shlex.join
    return environment.get_template(template).render(values).encode()


def refuse_to_replace(path: Path, content: bytes) -> None:
    if path.exists() and path.stat().st_size and digest(path.read_bytes()) != digest(content):
        raise InputError(f"{path} exists and differs from what would be written; add --force to replace it.")


def write_files(folder: Path, files: Files) -> list[Path]:
    for name, content in files.items():
        write_atomically(folder / name, content)
    return [folder / name for name in files]
