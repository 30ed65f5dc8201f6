"""A folder or a zip, read the same way. Paths are relative POSIX paths, and "" is the top."""

import os
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from grader.intake.archive import FileEntry, file_entry, folder_entries, member_name, zip_entries
from grader.model.errors import InputError

_LITTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}
_DEEPEST = 50  # below this, a zip's folders are not listed one by one


def _is_litter(name: str) -> bool:
    if "_assignsubmission_" in name and not name.startswith("._"):
        return False  # Moodle needs two names, so a student who has one is often given "." for the other
    return name in _LITTER or (name.startswith((".", "~$")) and name != "..")


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder and name else folder or name


def base_name(path: str) -> str:
    return path.rpartition("/")[2]


class Folder:
    def __init__(self, root: Path, leave_out: set[Path]) -> None:
        self.root, self._leave_out = root, leave_out

    def children(self, folder: str) -> dict[str, bool]:
        """Return the names in a folder, each with whether it is a folder itself."""
        here = self.root / folder
        left_out = {path.name for path in self._leave_out if path.parent == here}
        with os.scandir(here) as listing:
            found = {entry.name: entry.is_dir() for entry in listing}
        return {name: found[name] for name in sorted(found) if not _is_litter(name) and name not in left_out}

    def is_repository(self, folder: str) -> bool:
        return (self.root / folder / ".git").exists()

    def read(self, path: str) -> bytes:
        return (self.root / path).read_bytes()

    def entries(self, path: str, name: str) -> Iterator[FileEntry]:
        """Yield the file at `path` as `name`, or the files below it under `name`."""
        top = self.root / path
        _require_access(top)
        for relative, size, read in folder_entries(top) if top.is_dir() else [file_entry(top, "")]:
            _require_access(top / relative)
            yield join(name, relative), size, read

    def close(self) -> None:
        pass


def _require_access(path: Path) -> None:
    """A file that the instructor may not read is no fault of its student's, and must not become a 0."""
    if not os.access(path, os.R_OK) and not path.is_symlink():
        raise InputError(f"You have no permission to read {path}; change that, and run the batch again.")


class Archive:
    def __init__(self, file: Path) -> None:
        self._damaged = InputError(
            f"{file} is not a folder or a whole zip file; if it is a download, download it again."
        )
        try:
            self._zip = zipfile.ZipFile(file)
        except (zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError):
            raise self._damaged from None
        if any(member.flag_bits & 1 for member in self._zip.infolist()):
            raise InputError(f"{file} is locked with a password; unpack it, and give the folder.")
        self._members: dict[str, FileEntry] = {}
        self._folders: dict[str, dict[str, bool]] = defaultdict(dict)
        for member in self._zip.infolist():
            steps = _steps(member_name(member))
            for depth, step in enumerate(steps):
                self._folders["/".join(steps[:depth])][step] = member.is_dir() or depth < len(steps) - 1
        for entry in zip_entries(self._zip):
            self._members["/".join(_steps(entry[0]))] = entry

    def children(self, folder: str) -> dict[str, bool]:
        found = self._folders.get(folder, {})
        return {name: found[name] for name in sorted(found) if not _is_litter(name)}

    def is_repository(self, folder: str) -> bool:
        return ".git" in self._folders.get(folder, {})

    def read(self, path: str) -> bytes:
        try:
            return self._members[path][2]()
        except (KeyError, ValueError, zipfile.BadZipFile, zlib.error):
            raise self._damaged from None

    def entries(self, path: str, name: str) -> Iterator[FileEntry]:
        for child in sorted(self._folders.get(path, {})):
            yield from self.entries(join(path, child), join(name, child))
        if path in self._members:
            yield name, *self._members[path][1:]

    def close(self) -> None:
        self._zip.close()


def _steps(name: str) -> list[str]:
    steps = [step for step in name.replace("\\", "/").split("/") if step not in ("", ".")]
    return steps if len(steps) <= _DEEPEST else [*steps[:_DEEPEST], "/".join(steps[_DEEPEST:])]


Container = Folder | Archive
