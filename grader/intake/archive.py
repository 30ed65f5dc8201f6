"""Reads a submission from a folder, a zip or any list of entries, within the stated limits."""

import io
import os
import re
import stat
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath

from grader.model import limits
from grader.model.results import Note, Place
from grader.model.submission import Submission

# (relative path, size in bytes, a function that reads it or raises with the cause)
FileEntry = tuple[str, int, Callable[[], bytes]]

_CODE = (".py", ".ipynb")
_CLUTTER = {
    "__MACOSX",
    "__pycache__",
    "site-packages",
    "node_modules",
    "conda-meta",
    "Thumbs.db",
    "desktop.ini",
}
# What venv, uv and pip put beside pyvenv.cfg.
_ENVIRONMENT = re.compile(
    r"pyvenv\.cfg|CACHEDIR\.TAG|lib64(/.*)?|(bin|Scripts|[Ii]nclude|share|etc|man|[Ll]ib/(python|pypy)[\d.t]+)/.*"
)


def read_submission(student: str, path: Path) -> Submission:
    """Read a folder, a zip or a single file."""
    entries = folder_entries(path) if path.is_dir() else [file_entry(path, path.name)]
    return submission_of(student, entries)


def submission_of(student: str, entries: Iterable[FileEntry]) -> Submission:
    """Gather entries, unpacking zips. What is refused gets a note; nothing is written to disk."""
    gatherer = _Gatherer(Submission(student, {}, []))
    gatherer.add(entries, "", 0)
    return gatherer.submission


def folder_entries(folder: Path) -> Iterator[FileEntry]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not _is_clutter(name))
        links = [name for name in folders if Path(parent, name).is_symlink()]
        for name in sorted(files) + links:
            path = Path(parent, name)
            yield file_entry(path, path.relative_to(folder).as_posix())


def zip_entries(archive: zipfile.ZipFile) -> Iterator[FileEntry]:
    for member in archive.infolist():
        if not member.is_dir():
            yield member_name(member), member.file_size, partial(_read_member, archive, member)


def member_name(member: zipfile.ZipInfo) -> str:
    """Brightspace and macOS write names in UTF-8 without the flag for it, so zipfile reads them as cp437."""
    if not member.flag_bits & 0x800:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename


def file_entry(path: Path, name: str) -> FileEntry:
    facts = path.lstat()

    def read() -> bytes:
        if not stat.S_ISREG(facts.st_mode):
            raise ValueError("it is a link or a device, not a file")
        return path.read_bytes()

    return name, facts.st_size, read


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if stat.S_ISLNK(member.external_attr >> 16):
        raise ValueError("it is a link, not a file")
    if member.flag_bits & 1:
        raise ValueError("it is locked with a password")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # The other methods expand without bound before their size can be checked.
        raise ValueError("it is packed with an unusual method; make an ordinary zip")
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)


def _is_clutter(name: str) -> bool:
    return name in _CLUTTER or name.startswith(".") and name not in (".", "..")


def _environment_files(paths: list[PurePosixPath]) -> set[PurePosixPath]:
    """Return the files of virtual environments. After `python -m venv .`, the answers lie among them."""
    found = set()
    for root in [path.parent for path in paths if path.name == "pyvenv.cfg"]:
        inside = {path: str(path.relative_to(root)) for path in paths if path.is_relative_to(root)}
        others = {path for path, name in inside.items() if not _ENVIRONMENT.fullmatch(name)}
        # A folder that holds an environment and nothing else has no lib/ of the student's own.
        alone = root.name and all(inside[path].lower().startswith("lib/") for path in others)
        found |= set(inside) if alone else inside.keys() - others
    return found


class _Gatherer:
    def __init__(self, submission: Submission) -> None:
        self.submission = submission
        self.bytes_left = limits.SUBMISSION_BYTES
        self.files_left = limits.SUBMISSION_FILES

    def add(self, entries: Iterable[FileEntry], prefix: str, depth: int) -> None:
        listed = [(PurePosixPath(_printable(name)), size, read) for name, size, read in entries]
        listed = [entry for entry in listed if not any(map(_is_clutter, entry[0].parts))]
        installed = _environment_files([path for path, _, _ in listed])
        wanted = [entry for entry in listed if entry[0] not in installed]
        # Code first, so that a heap of data cannot crowd it out.
        wanted.sort(key=lambda entry: entry[0].suffix.lower() not in _CODE)
        for path, size, read in wanted:
            name = f"{prefix}{path}"
            if self.files_left <= 0:
                self.refuse(
                    name, f"it and the files after it are past the limit of {limits.SUBMISSION_FILES}"
                )
                return
            self.files_left -= 1
            try:
                self.take(path, name, size, read, depth)
            except Exception as error:  # zipfile and zlib raise many kinds on a damaged archive
                self.refuse(name, getattr(error, "strerror", None) or str(error) or "it is damaged")

    def take(self, path: PurePosixPath, name: str, size: int, read: Callable[[], bytes], depth: int) -> None:
        if path.is_absolute() or ".." in path.parts or re.match(r"[A-Za-z]:", str(path)):
            raise ValueError("its path points outside the submission")
        if size > limits.FILE_BYTES:
            raise ValueError(f"it is over the limit of {limits.FILE_BYTES // limits.MB} MB for one file")
        if size > self.bytes_left:
            raise ValueError(f"the submission is over the limit of {limits.SUBMISSION_BYTES // limits.MB} MB")
        self.bytes_left -= size
        content = read()
        is_zip = path.suffix.lower() == ".zip"
        if not is_zip or self.is_named_in_code(path):
            self.submission.files[name] = content
        if not is_zip:
            return
        if depth >= limits.ARCHIVE_NESTING:
            raise ValueError(f"zips are nested more than the limit of {limits.ARCHIVE_NESTING} deep")
        if content.count(b"PK\x01\x02") > 50 * limits.SUBMISSION_FILES:
            raise ValueError(f"it lists far more than the limit of {limits.SUBMISSION_FILES} files")
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            self.add(zip_entries(archive), f"{name[:-4]}/", depth + 1)

    def is_named_in_code(self, path: PurePosixPath) -> bool:
        """Code may read a zip as it is, as `read_csv` does."""
        files = self.submission.files
        return any(path.name.encode() in files[name] for name in files if name.lower().endswith(_CODE))

    def refuse(self, name: str, cause: str) -> None:
        self.submission.notes.append(
            Note(f"This was not read: {cause.rstrip('.')}.", Place(name[:300]), True)
        )


def _printable(name: str) -> str:
    return name.replace("\\", "/").encode(errors="replace").decode()
