"""Serves a read that fails from the one handed-in or handed-out file of that name.

A student's path is often right only on their own machine: `C:\\Users\\ada\\x.csv`, `/content/drive/x.csv`.
Nothing is served that the runner could not open itself, so private data stays private.
"""

import builtins
import filecmp
import io
import os
import re
import shutil
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property, wraps
from importlib import import_module
from pathlib import Path
from typing import Any

from grader.course.datasets import FOLDER_VARIABLE
from grader.execution.runner.import_hook import for_each_module
from grader.model.results import Note

# These open files in compiled code, where `open` does not see it.
READERS = {
    "polars": r"(read|scan)_(csv|parquet|ipc|json|ndjson|excel)",
    "duckdb": r"read_(csv|parquet|json)",
    "pyarrow.csv": "read_csv",
    "pyarrow.parquet": "read_table",
    "sqlite3": "connect",
    "cv2": "imread",
}
_COPY_NUMBER = re.compile(r"( ?\(\d+\)|-\d)(?=\.\w+$)")


class DataFiles:
    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._notes: dict[str, Note] = {}
        self._is_looking = False

    def install(self, code: str) -> None:
        # `load_dataset` also finds the tables that the student keeps or saves among the course's.
        os.environ[FOLDER_VARIABLE] += f"{os.pathsep}{Path.cwd().parent / 'datasets'}"
        builtins.open = io.open = self._opener(io.open)
        numpy_files = import_module("numpy.lib._datasource")  # it holds on to the earlier `open`
        vars(numpy_files)["open"] = self._finding(numpy_files.open)
        if any(library.partition(".")[0] in code for library in READERS):
            for_each_module(self._wrap_readers)

    def take_notes(self) -> list[Note]:
        notes, self._notes = list(self._notes.values()), {}
        return notes[:10]

    def _opener(self, plain_open: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(plain_open)
        def open(file: Any, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
            is_read = set(mode) <= set("rbt")
            if not is_read and isinstance(file, str | os.PathLike) and self._is_our_link(link := Path(file)):
                original = link.resolve()  # the course's own file, which must not change
                link.unlink()
                shutil.copyfile(original, link)
            try:
                return plain_open(file, mode, *args, **kwargs)
            except OSError:
                if not (found := is_read and self._substitute(file)):
                    raise
            return plain_open(found, mode, *args, **kwargs)

        return open

    def _is_our_link(self, path: Path) -> bool:
        return path.is_symlink() and path.parent.resolve().is_relative_to(self._scratch)

    def _finding(self, read: Callable[..., Any]) -> Callable[..., Any]:
        """Wrap a reader that does not fail with an OSError, or that would make the file."""

        @wraps(read)
        def read_found(*args: Any, **kwargs: Any) -> Any:
            is_lost = args and isinstance(args[0], str | Path) and not _opens(args[0])
            found = self._substitute(args[0]) if is_lost else ""
            return read(*([found, *args[1:]] if found else args), **kwargs)

        return read_found

    def _wrap_readers(self, name: str, module: Any) -> None:
        for member in list(vars(module)) if name in READERS else ():
            if re.fullmatch(READERS[name], member):
                setattr(module, member, self._finding(getattr(module, member)))

    def _substitute(self, path: Any) -> str:
        if self._is_looking or not isinstance(path, str | os.PathLike):
            return ""
        asked = os.fsdecode(path)
        name = re.split(r"[/\\]", asked)[-1]
        if "." not in name[1:] or name.endswith((".py", ".pyc")) or "site-packages" in asked:
            return ""
        self._is_looking = True
        try:
            first, *others = self._by_name.get(name.casefold()) or [""]
            if not first or not all(filecmp.cmp(first, other, shallow=False) for other in others):
                return ""
        except OSError:  # the code has removed one
            return ""
        finally:
            self._is_looking = False
        self._notes[name] = Note(
            f"Your code reads `{asked[-200:]}`, which is not there at marking. The file `{Path(first).name}` "
            "that was handed in or handed out is read in its place.",
            serious=True,
        )
        return first

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        exact, renamed = defaultdict(list), defaultdict(list)
        for top in (self._scratch, os.environ[FOLDER_VARIABLE].split(os.pathsep)[0]):
            for folder, inner, names in os.walk(top, followlinks=True):
                inner[:] = [name for name in inner if name != "generators"]
                for file in filter(_opens, (Path(folder, name) for name in names)):
                    exact[file.name.casefold()].append(str(file))
                    renamed[plain_name(file.name)].append(str(file))
        return renamed | exact  # a browser or an LMS may have renamed x.csv to "x (1).csv"


def plain_name(path: str) -> str:
    """Return a file's name without what a browser or an LMS may have done to it."""
    return _COPY_NUMBER.sub("", re.split(r"[/\\]", path)[-1].casefold())


def _opens(path: str | Path) -> bool:
    try:
        os.close(os.open(path, os.O_RDONLY))
    except (OSError, ValueError):
        return False
    return True
