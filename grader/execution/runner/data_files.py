"""Serves a read that fails from the one handed-in or handed-out file of that name.

A student's path is often right only on their own machine: `C:\\Users\\ada\\x.csv`, `/content/drive/x.csv`.
A test for a file at such a path finds it too, and a file that is saved there goes to the scratch folder.
Nothing is served that the runner could not open itself, so private data stays private.
"""

import builtins
import filecmp
import glob
import io
import os
import re
import shutil
import sys
import unicodedata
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
# These use a path without opening it.
_LOOKS = {
    os: "stat access listdir scandir chdir makedirs mkdir",
    os.path: "exists isfile getsize getmtime",
    Path: "exists is_file stat glob iterdir mkdir",
    glob: "glob",
    shutil: "copy2",
}
_COPY_NUMBER = re.compile(r"( ?\(\d+\)|-\d)(?=\.\w+$)")


class DataFiles:
    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._workspace = Path.cwd().parent
        self._moved: dict[str, str] = {}  # a file or folder that is not here -> what stands for it
        self._notes: dict[str, Note] = {}
        self._is_looking = False

    def install(self, code: str) -> None:
        # `load_dataset` also finds the tables that the student keeps or saves among the course's.
        os.environ[FOLDER_VARIABLE] += f"{os.pathsep}{self._workspace / 'datasets'}"
        builtins.open = io.open = self._opener(io.open)
        numpy_files = import_module("numpy.lib._datasource")  # it holds on to the earlier `open`
        vars(numpy_files)["open"] = self._finding(numpy_files.open)
        for owner, names in _LOOKS.items():
            for name in names.split():
                setattr(owner, name, self._looking(getattr(owner, name)))
        code += "".join(helper.read_text(errors="replace") for helper in Path.cwd().glob("*.py"))
        if ".to_" in code or any(library.partition(".")[0] in code for library in READERS):
            for_each_module(self._adjust)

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
            except OSError as error:
                if not (found := self._substitute(file) if is_read else self._place_to_save(file, error)):
                    raise
            return plain_open(found, mode, *args, **kwargs)

        return open

    def _is_our_link(self, path: Path) -> bool:
        return path.is_symlink() and path.parent.resolve().is_relative_to(self._scratch)

    def _place_to_save(self, path: Any, error: OSError) -> str:
        """Return where a file goes whose folder is only on the student's machine, or is the closed /tmp."""
        if not isinstance(path, str | os.PathLike):
            return ""
        place = Path(asked := os.fsdecode(path))
        is_closed = isinstance(error, PermissionError) and place.parent == Path("/tmp")
        if not (is_closed or isinstance(error, FileNotFoundError)):
            return ""
        if is_closed or self._is_foreign(asked):
            unused = self._scratch / ".saved" / str(len(self._moved)) / _name(asked)
            place = Path(self._moved.setdefault(asked, str(unused)))
        place.parent.mkdir(parents=True, exist_ok=True)
        return str(place)

    def _is_foreign(self, asked: str) -> bool:
        """Tell whether a path leads outside the workspace, to a folder that this machine lacks."""
        if asked.rstrip("/") in self._moved or os.name != "nt" and re.search(r"^[A-Za-z]:|\\", asked):
            return True
        path = Path(os.path.normpath(Path.cwd() / asked))
        folder = path.parent if path.parent.name else path  # `/content` is such a folder itself
        return not (path.is_relative_to(self._workspace) or os.access(folder, os.F_OK))

    def _looking(self, look: Callable[..., Any]) -> Callable[..., Any]:
        """Wrap a look at a path. In the workspace it gets the truth: code may make a file that it misses."""

        @wraps(look)
        def look_at_found(*args: Any, **kwargs: Any) -> Any:
            is_students = sys._getframe(1).f_builtins is not vars(builtins)  # their files have their own
            path, *rest = args or [None]
            if not (is_students and isinstance(path, str | Path) and self._is_foreign(str(path))):
                return look(*args, **kwargs)
            found = self._seen(str(path)) or path
            try:
                return look(Path(found) if isinstance(path, Path) else found, *rest, **kwargs)
            except OSError:
                if look.__name__ not in ("chdir", "makedirs", "mkdir"):
                    raise
            return None  # the folder is not needed, as the files in it are served anyway

        return look_at_found

    def _seen(self, asked: str) -> str:
        """Code that has found a file goes on to use its folder, so that must be there too."""
        name = _name(asked)
        folder = asked.removesuffix(name).rstrip("/\\")
        if "*" in name and folder in self._moved:
            return str(Path(self._moved[folder], name))
        if (found := self._substitute(asked)) and folder:
            self._moved.setdefault(folder, str(Path(found).parent))
        return found

    def _finding(self, read: Callable[..., Any]) -> Callable[..., Any]:
        """Wrap a reader that does not fail with an OSError, or that would make the file."""

        @wraps(read)
        def read_found(*args: Any, **kwargs: Any) -> Any:
            is_lost = args and isinstance(args[0], str | Path) and not _opens(args[0])
            found = self._substitute(args[0]) if is_lost else ""
            return read(*([found, *args[1:]] if found else args), **kwargs)

        return read_found

    def _adjust(self, name: str, module: Any) -> None:
        if name == "pandas.io.common":  # it would give up before it tries `open`
            module.check_parent_directory = lambda _: None
        for member in list(vars(module)) if name in READERS else ():
            if re.fullmatch(READERS[name], member):
                setattr(module, member, self._finding(getattr(module, member)))

    def _substitute(self, path: Any) -> str:
        if self._is_looking or not isinstance(path, str | os.PathLike):
            return ""
        asked = os.fsdecode(path)
        if moved := self._moved.get(asked.rstrip("/\\")):
            return moved
        name = _name(asked)
        if "." not in name[1:] or name.endswith((".py", ".pyc")) or "site-packages" in asked:
            return ""
        original = plain_name(name) if "(" in name else ""  # Colab makes "x (1).csv" of a second upload
        self._is_looking = True
        try:
            first, *others = self._by_name.get(_folded(name)) or self._by_name.get(original) or [""]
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
                    exact[_folded(file.name)].append(str(file))
                    renamed[plain_name(file.name)].append(str(file))
        return renamed | exact  # a browser or an LMS may have renamed x.csv to "x (1).csv"


def plain_name(path: str) -> str:
    """Return a file's name without what a browser or an LMS may have done to it."""
    return _COPY_NUMBER.sub("", _folded(_name(path)))


def _name(path: str) -> str:
    return re.split(r"[/\\]", path)[-1]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()  # macOS stores an accent apart from its letter


def _opens(path: str | Path) -> bool:
    try:
        os.close(os.open(path, os.O_RDONLY))
    except (OSError, ValueError):
        return False
    return True
