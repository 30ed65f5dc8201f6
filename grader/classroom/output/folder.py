"""The output folder. Every file in it is replaced whole, and only one batch uses it at a time."""

import os
import shutil
import stat
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, count
from pathlib import Path
from urllib.parse import quote

from grader.files.disk import digest, write_atomically
from grader.model.errors import InputError

OWN_NAMES = (
    "index.html grades.csv changes.csv similarity.html similarity.csv students details upload earlier state"
).split()


class Output:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.report = self.root / "index.html"
        self.grades = self.root / "grades.csv"
        self.changes = self.root / "changes.csv"
        self.similarity_page = self.root / "similarity.html"
        self.similarity_table = self.root / "similarity.csv"
        self.upload = self.root / "upload"
        self.store = self.root / "state" / "store.sqlite"
        self._lock = self.root / "state" / "lock"
        self._unfinished = self.root / "state" / "unfinished"

    def feedback(self, folder: str) -> Path:
        return self.root / "students" / folder / "feedback.html"

    @staticmethod
    def group_folder(folder: str) -> str:
        """Where the pages go that the student's whole group may see."""
        return f"{folder}/group"

    def results(self, folder: str) -> Path:
        return self.root / "students" / folder / "results.json"

    def detail(self, folder: str) -> Path:
        return self.root / "details" / f"{folder}.html"

    def detail_link(self, folder: str) -> str:
        return quote(self.name(self.detail(folder)))

    def name(self, file: Path) -> str:
        return file.relative_to(self.root).as_posix()

    def has_pages(self, folder: str) -> bool:
        return all(page(folder).exists() for page in (self.feedback, self.results, self.detail))

    def holds(self, path: Path) -> bool:
        """Say whether a batch may replace `path`."""
        return path == self.root or any(path.is_relative_to(self.root / name) for name in OWN_NAMES)

    @contextmanager
    def claimed(self, *, briefly: bool = False) -> Iterator[None]:
        """Create the folder, close it to other users, and keep any other batch out of it.

        Others wait for a brief claim to end, such as that of `grade mark` when it publishes.
        """
        from filelock import FileLock, Timeout

        if self.root.exists() and not self.root.is_dir():
            raise InputError(f"{self.root} is a file; --out needs a folder.")
        if self.root.is_dir() and self.root.stat().st_mode & stat.S_ISVTX:  # such as /tmp
            raise InputError(f"{self.root} is shared by all users; give --out a folder inside it.")
        foreign = [name for name in OWN_NAMES[:-1] if (self.root / name).exists()]
        if foreign and not (self.store.exists() or self.store.with_name("marks").is_dir()):
            raise InputError(f"{self.root / foreign[0]} would be overwritten; choose a new folder for --out.")
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        with suppress(PermissionError):  # a mounted folder may be someone else's; the probe decides
            self.root.chmod(self.root.stat().st_mode & ~0o077)
        self.store.parent.mkdir(mode=0o700, exist_ok=True)
        lock = FileLock(self._lock)
        with FileLock(self._lock.with_name("queue")) as queue:
            try:
                lock.acquire(blocking=False)
            except Timeout:
                advice = (
                    "publishing has to wait for it" if briefly else "wait for it, or choose another --out"
                )
                raise InputError(f"Another batch is writing to {self.root}; {advice}.") from None
            if not briefly:
                queue.release()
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
        """Whether a run has written pages that the store does not describe."""
        return self._unfinished.exists()

    def begin(self) -> None:
        self._unfinished.touch()

    def finish(self) -> None:
        self._unfinished.unlink(missing_ok=True)

    def write(self, file: Path, content: bytes) -> None:
        if not (file.is_file() and file.stat().st_size == len(content) and file.read_bytes() == content):
            self.begin()
            write_atomically(file, content)

    def rescue(self, file: Path, last_written: str | None, content: bytes = b"") -> list[str]:
        """Before `content` replaces `file`, copy it if someone has edited it. Return a note that says so."""
        if not (last_written and file.is_file()) or digest(file.read_bytes()) in (
            last_written,
            digest(content),
        ):
            return []
        copy = self._unused("edited", self.name(file)) / self.name(file)
        write_atomically(copy, file.read_bytes())
        return [
            f"{self.name(file)} seems to have been edited by hand, and has been written again. "
            f"Your version is kept as {self.name(copy)}. "
            "To change a mark for good, add an adjustment to the policy."
        ]

    def _unused(self, folder: str, file: str) -> Path:
        """Return the first of earlier/FOLDER, earlier/FOLDER/2 and so on that does not hold `file`."""
        first = self.root / "earlier" / folder
        places = chain([first], (first / str(number) for number in count(2)))
        return next(place for place in places if not (place / file).exists())

    def write_zip(self, file: Path, entries: Iterable[tuple[str, bytes]]) -> None:
        """Like `write`, but only one entry is in memory at a time."""
        self.begin()
        file.parent.mkdir(exist_ok=True)
        partial = file.with_name(f".{file.name}.{os.getpid()}.partial")
        with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in entries:
                archive.writestr(name, content)
        partial.replace(file)

    def set_aside(self, folder: str) -> None:
        """Move a student's pages to earlier/, out of the way of what is handed back."""
        self.begin()
        pages, target = self.feedback(folder).parent, self._unused(folder, "results.json")
        if pages.is_dir():
            shutil.copytree(pages, target, dirs_exist_ok=True)
            shutil.rmtree(pages)
        if self.detail(folder).exists():
            target.mkdir(parents=True, exist_ok=True)
            self.detail(folder).replace(target / "detail.html")

    def retire_similarity(self) -> str:
        """Move what `grade similar` wrote to earlier/. Return the folder, or "" if there was nothing."""
        files = [file for file in (self.similarity_page, self.similarity_table) if file.exists()]
        target = self._unused("similarity", "")
        for file in files:
            target.mkdir(parents=True, exist_ok=True)
            file.replace(target / file.name)
        return self.name(target) if files else ""

    def student_folders(self) -> list[str]:
        return [page.parent.name for page in self.root.glob("students/*/results.json")]
