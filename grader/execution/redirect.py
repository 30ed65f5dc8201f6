"""Makes code that reads a table get another version of it, whichever path or library the code uses."""

import builtins
import io
import os
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache, wraps
from importlib import import_module
from pathlib import Path
from typing import Any

from grader.execution.runner.data_files import READERS, plain_name
from grader.execution.runner.import_hook import for_each_module

_plain_open = io.open
_versions: dict[Path, Path] = {}  # the course's table -> what is read in its place


def redirect(versions: Mapping[Path, Path]) -> dict[Path, Path]:
    """From now on, this process reads these versions. Return the ones that it read before."""
    before = dict(_versions)
    _versions.clear()
    _versions.update(versions)
    if versions:
        _install()
    return before


def is_copy(content: bytes, table: bytes) -> bool:
    """Tell whether a file holds the same table, though a spreadsheet may have saved it again."""
    if content.strip().count(b"\n") != table.strip().count(b"\n"):
        return False
    return content == table or _words(content) == _words(table)


def _words(content: bytes) -> list[bytes]:
    """Leave out what saving changes: quotes, delimiters, a final ".0", and signs of a missing value."""
    return re.findall(rb"\w+", re.sub(rb"\.0\b|\b(?:N/?A|NaN|nan|NULL|null|None)\b", b"", content))


def redirected(read: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap a function that takes a path first, and perhaps a mode."""

    @wraps(read)
    def read_version(*args: Any, **kwargs: Any) -> Any:
        mode = kwargs.get("mode", args[1] if args[1:] else "r")
        is_write = isinstance(mode, str) and re.fullmatch(r"[rbt]*[wax+][bt+]*", mode)
        if _versions and args and isinstance(args[0], str | os.PathLike) and not is_write:
            args = (_version_of(os.fsdecode(args[0])) or args[0], *args[1:])
        return read(*args, **kwargs)

    return read_version


def _version_of(path: str) -> str:
    """A file that the code has made from the table is left alone, even if it has the table's name."""
    for table, version in _versions.items():
        if not path.casefold().endswith(table.suffix.casefold()):
            continue
        with suppress(OSError, ValueError):
            if not Path(path).is_file():
                if plain_name(path) == plain_name(table.name):
                    return str(version)
            elif Path(path).stat().st_size < 3 * table.stat().st_size and is_copy(_read(path), _read(table)):
                return str(version)
    return ""


def _read(path: str | Path) -> bytes:
    with _plain_open(path, "rb") as file:
        return file.read()


@cache
def _install() -> None:
    def wrap_readers(name: str, module: Any) -> None:
        for member in list(vars(module)) if name in READERS else ():
            if re.fullmatch(READERS[name], member):
                setattr(module, member, redirected(getattr(module, member)))

    builtins.open = io.open = redirected(io.open)
    numpy_files = import_module("numpy.lib._datasource")  # it holds on to the earlier `open`
    vars(numpy_files)["open"] = redirected(numpy_files.open)
    for_each_module(wrap_readers)
