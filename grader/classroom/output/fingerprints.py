"""Fingerprints of everything that a mark or a page depends on."""

import hashlib
import io
import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path

import msgspec

import grader
from grader.course.source import authored
from grader.files.disk import TEMPLATES

_PACKAGE = Path(grader.__file__).parent
_IMPORT = re.compile(rb"^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([^)]*\)|.*)", re.M)
_COURSE_PACKAGES = (b"", b"solutions", b"exercises", b"checks")
_INSTALLED = re.compile(r"([^-]+)-([^-]+?)(-py.*)?\.(dist|egg)-info")


def fingerprint(*values: object) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(values, order="deterministic")).hexdigest()[:20]


def files_under(*folders: Path) -> list[Path]:
    found = []
    for top in folders:
        for folder, inner, names in os.walk(top, followlinks=True):
            inner[:] = [name for name in inner if name != "__pycache__" and not name.startswith(".")]
            found += [Path(folder, name) for name in names if not name.startswith(".")]
    return sorted(file for file in found if file.is_file())


def contents(files: Iterable[Path]) -> str:
    digests = []
    for file in sorted(files):
        with io.BytesIO(authored(file)) if file.suffix == ".ipynb" else file.open("rb") as stream:
            digests.append((os.fsencode(file.name), hashlib.file_digest(stream, "sha256").digest()))
    return fingerprint(digests)


def engine() -> str:
    """The code that decides marks. The version number alone would miss an install from git."""
    return fingerprint(
        grader.__version__,
        _code("model", "files", "course", "execution", "checking", "feedback", "intake", "grading"),
    )


def pages() -> str:
    templates = [file for file in files_under(TEMPLATES) if file.parent.name not in ("starter", "marking")]
    return fingerprint(_code("reports", "classroom"), contents(templates))


def _code(*layers: str) -> str:
    files = [file for file in files_under(*(_PACKAGE / layer for layer in layers)) if file.suffix == ".py"]
    return fingerprint(sorted(file.read_bytes().replace(b"\r\n", b"\n") for file in files))


def libraries() -> dict[str, str]:
    """Every installed library, since a student may import any. importlib.metadata is 100 times slower."""
    found = {"python": f"{sys.version_info.major}.{sys.version_info.minor}"}
    for folder in map(Path, sys.path):
        for name in sorted(os.listdir(folder)) if folder.is_dir() else ():  # noqa: PTH208
            if match := _INSTALLED.fullmatch(name):
                found.setdefault(library_name(match[1]), match[2])
    return found


def importable() -> str:
    """What lies in the folders of libraries, since one may be copied there without a version."""
    folders = [path for path in map(Path, sys.path) if path.name.endswith("-packages") and path.is_dir()]
    return fingerprint(sorted({os.fsencode(e.name) for f in folders for e in f.iterdir()} - {b"__pycache__"}))


def library_name(written: str) -> str:
    return re.sub(r"[-_.]+", "-", written).lower()


def imported_modules(code: bytes) -> set[str]:
    """Return the top-level modules that `code` may import, and anything that it takes from the course."""
    names: list[bytes] = []
    for module, imported in _IMPORT.findall(code):
        package = module.partition(b".")[0]
        names += (
            [package] if package not in _COURSE_PACKAGES else re.findall(rb"\w+", module + b" " + imported)
        )
    return {name.decode() for name in names}
