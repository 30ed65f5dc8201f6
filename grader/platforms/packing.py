"""Sets of files, as relative path -> content: collected, rendered, zipped and written."""

import shlex
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from grader.files.disk import TEMPLATES, write_atomically
from grader.model.errors import InputError

Files = dict[str, bytes]


def files_in(folder: Path, prefix: str) -> Files:
    """Read a folder, following links and leaving out hidden files and caches."""
    files: Files = {}
    for path in sorted(folder.glob("*")):
        if path.name.startswith(".") or path.name == "__pycache__":
            continue
        name = f"{prefix}/{path.name}"
        files |= files_in(path, name) if path.is_dir() else {name: path.read_bytes()}
    return files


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
    if path.exists() and path.read_bytes().replace(b"\r\n", b"\n") != content:
        raise InputError(f"{path} exists and differs from what would be written; add --force to replace it.")


def write_files(folder: Path, files: Files) -> list[Path]:
    for name, content in files.items():
        write_atomically(folder / name, content)
    return [folder / name for name in files]
