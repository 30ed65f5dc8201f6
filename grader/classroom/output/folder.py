"""The output folder. Every file in it is replaced whole, and only one batch uses it at a time."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from grader.classroom.output.names import tag
from grader.classroom.output.state import STATE_FORMAT, Cache, State
from grader.files.disk import write_atomically
from grader.model.errors import InputError

OWN_NAMES = ("index.html", "grades.csv", "changes.csv", "students", "details", "upload", "earlier", "state")


class _Versioned(msgspec.Struct):
    format: int


class Output:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.report = self.root / "index.html"
        self.grades = self.root / "grades.csv"
        self.changes = self.root / "changes.csv"
        self.upload = self.root / "upload"
        self._state = self.root / "state" / "batch.json"
        self._lock = self.root / "state" / "lock"
        self._unfinished = self.root / "state" / "unfinished"
        self._ours = self.root / "state" / "marks"

    def feedback(self, folder: str) -> Path:
        return self.root / "students" / folder / "feedback.html"

    def results(self, folder: str) -> Path:
        return self.root / "students" / folder / "results.json"

    def detail(self, folder: str) -> Path:
        return self.root / "details" / f"{folder}.html"

    def has_pages(self, folder: str) -> bool:
        return all(page(folder).exists() for page in (self.feedback, self.results, self.detail))

    def holds(self, path: Path) -> bool:
        """Say whether a batch may replace `path`."""
        return path == self.root or any(path.is_relative_to(self.root / name) for name in OWN_NAMES)

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Create the folder, closed to other users, and keep any other batch out of it."""
        from filelock import FileLock, Timeout

        if self.root.exists() and not self.root.is_dir():
            raise InputError(f"{self.root} is a file; --out needs a folder.")
        foreign = [name for name in OWN_NAMES[:-1] if (self.root / name).exists()]
        if foreign and not self._ours.exists():
            raise InputError(f"{self.root / foreign[0]} would be overwritten; choose a new folder for --out.")
        if not self.root.exists() or not any(self.root.iterdir()):
            self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
            with suppress(PermissionError):  # a mounted folder may be someone else's; the probe decides
                self.root.chmod(self.root.stat().st_mode & ~0o077)
        self._ours.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self._lock)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise InputError(
                f"Another batch is writing to {self.root}; wait for it, or choose another --out."
            ) from None
        try:
            self._sweep()
            yield
        finally:
            lock.release()

    def _sweep(self) -> None:
        if self.unfinished:
            for partial in [*self.root.glob(".*.partial"), *self.root.glob("*/**/.*.partial")]:
                if partial.parent == self.root or self.holds(partial):
                    partial.unlink()

    @property
    def unfinished(self) -> bool:
        """Whether a run has written pages that the saved state does not describe."""
        return self._unfinished.exists()

    def write(self, file: Path, content: bytes | str) -> None:
        data = content.encode(errors="replace") if isinstance(content, str) else content
        if not (file.is_file() and file.stat().st_size == len(data) and file.read_bytes() == data):
            self._unfinished.touch()
            write_atomically(file, data)

    @contextmanager
    def replacing(self, file: Path) -> Iterator[Path]:
        """Like `write`, for content too large to hold in memory."""
        self._unfinished.touch()
        file.parent.mkdir(exist_ok=True)
        partial = file.with_name(f".{file.name}.{os.getpid()}.partial")
        try:
            yield partial
            partial.replace(file)
        finally:
            partial.unlink(missing_ok=True)

    def state(self) -> State:
        if not self._state.exists():
            return State()
        content = self._state.read_bytes()
        try:
            if msgspec.json.decode(content, type=_Versioned).format > STATE_FORMAT:
                raise InputError(f"{self.root} was written by a newer fairmark; upgrade fairmark to use it.")
            return msgspec.json.decode(content, type=State)
        except (msgspec.DecodeError, UnicodeDecodeError):
            raise InputError(
                f"{self._state} is damaged; delete it and run again, with any --roster and --policy."
            ) from None

    def finish(self, state: State) -> None:
        self.write(self._state, msgspec.json.encode(state))
        self._unfinished.unlink(missing_ok=True)

    def cache(self, student: str) -> Cache:
        try:
            cache = msgspec.msgpack.decode((self._ours / tag(student)).read_bytes(), type=Cache)
        except (FileNotFoundError, msgspec.DecodeError, UnicodeDecodeError):
            return Cache()
        return cache if cache.format == STATE_FORMAT else Cache()

    def keep(self, student: str, cache: Cache) -> None:
        self.write(self._ours / tag(student), msgspec.msgpack.encode(cache))

    def set_aside(self, folder: str) -> None:
        """Move a student's pages to earlier/, out of the way of what is handed back."""
        self._unfinished.touch()
        pages, target = self.feedback(folder).parent, self.root / "earlier" / folder
        if pages.is_dir():
            shutil.copytree(pages, target, dirs_exist_ok=True)
            shutil.rmtree(pages)
        if self.detail(folder).exists():
            target.mkdir(parents=True, exist_ok=True)
            self.detail(folder).replace(target / "detail.html")

    def student_folders(self) -> list[str]:
        return [page.parent.name for page in self.root.glob("students/*/results.json")]

    def was_set_aside(self, folder: str) -> bool:
        return (self.root / "earlier" / folder).exists()
