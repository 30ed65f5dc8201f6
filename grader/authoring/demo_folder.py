"""The folder of `grade demo`. A new demo deletes what the last one wrote, and keeps all else."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import msgspec

from grader.authoring.build import Ledger, read_ledger
from grader.files.disk import digest, write_atomically
from grader.model.errors import InputError

ABOUT = """This folder was written by `grade demo`. The next run replaces it, and moves your changes to kept/.

Its students are made up. Their submissions are composed from the course's solutions and known
mistakes, so keep this folder from real students. Open index.html for the class report.
"""


@contextmanager
def demo_folder(out: Path) -> Iterator[list[Path]]:
    """Clear an earlier demo from `out`, and yield where its changed files and folders have been moved."""
    about, ledger, kept = out / "ABOUT.txt", out / ".written.json", out / "kept"
    is_demo = ledger.is_file() or about.is_file() and b"`grade demo`" in about.read_bytes()
    if not is_demo and out.exists() and (out.is_file() or any(out.iterdir())):
        raise InputError(f"{out} holds files that are not from `grade demo`; name a new folder with --out.")
    written = read_ledger(ledger).files
    ledger.unlink(missing_ok=True)
    aside = next(folder for number in count(1) if not (folder := kept / str(number)).exists())
    for path in sorted(set(out.glob("*")) - {kept}):
        if written.get(path.name) == _fingerprint(path):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        else:
            aside.mkdir(parents=True, exist_ok=True)
            path.rename(aside / path.name)
    write_atomically(about, ABOUT)
    write_atomically(out / ".gitignore", "*\n")
    try:
        yield sorted(aside.glob("*"))
    finally:
        written = {path.name: _fingerprint(path) for path in out.glob("*") if path != kept}
        write_atomically(ledger, msgspec.json.encode(Ledger(files=written)))


def _fingerprint(path: Path) -> str:
    files = [file for file in (path, *sorted(path.rglob("*"))) if "__pycache__" not in file.parts]
    contents = [
        (file.relative_to(path).parts, file.is_symlink(), file.is_file() and digest(file.read_bytes()))
        for file in files
    ]
    return digest(repr(contents))
