"""Fingerprints of everything that a mark or a page depends on."""

import hashlib
import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path

import msgspec

import grader
from grader.classroom.gradebook.marks import Basis
from grader.course.layout import Course
from grader.files.disk import TEMPLATES
from grader.model import limits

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


def _contents(files: Iterable[Path]) -> str:
    digests = []
    for file in sorted(files):
        with file.open("rb") as stream:
            digests.append((os.fsencode(file.name), hashlib.file_digest(stream, "sha256").digest()))
    return fingerprint(digests)


def engine() -> str:
    """The code that decides marks. The version number alone would miss an install from git."""
    return fingerprint(
        grader.__version__,
        _code("model", "files", "course", "execution", "checking", "feedback", "intake", "grading"),
    )


def pages() -> str:
    templates = [file for file in files_under(TEMPLATES) if "starter" not in file.parts]
    return fingerprint(_code("reports", "classroom"), _contents(templates))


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


def library_name(written: str) -> str:
    return re.sub(r"[-_.]+", "-", written).lower()


def topic_bases(course: Course, confined: bool) -> dict[str, Basis]:
    """Return, for each topic, a fingerprint for each thing that its marks depend on."""
    topics = course.topics
    checks = {t: [course.visible_checks(t), course.hidden_checks(t)] for t in topics}
    owned = {file for topic in topics for file in (course.reference(topic), *checks[topic])}
    for_authors = ("lessons", "alternatives", "seed.txt", "equivalents.toml")
    shared = [
        file
        for file in files_under(course.solutions, course.exercises / "checks")
        if file not in owned and file.relative_to(course.root).parts[1] not in for_authors
    ]
    helpers = [file for file in shared if file.suffix == ".py"]
    check_helpers = [file for file in helpers if "checks" in file.relative_to(course.root).parts]
    data = [file for file in files_under(course.datasets) + shared if file.suffix not in (".py", ".md")]
    imports = _imports([file for file in (*owned, *helpers) if file.exists()])
    common = {
        "seed": fingerprint(course.seed),
        "data": _contents(data),
        "limits": fingerprint({name: value for name, value in vars(limits).items() if name.isupper()}),
        "confinement": str(confined),
        "fairmark": engine(),
        "libraries": fingerprint(libraries()),
    }
    bases = {}
    for topic in topics:
        reference = _reached([course.reference(topic), *set(helpers) - set(check_helpers)], imports)
        checking = _reached([*checks[topic], *check_helpers], imports) - reference
        bases[topic] = {"checks": _contents(checking), "reference": _contents(reference)} | common
    return bases


def imported_modules(code: bytes) -> set[str]:
    """Return the top-level modules that `code` may import, and anything that it takes from the course."""
    names: list[bytes] = []
    for module, imported in _IMPORT.findall(code):
        package = module.partition(b".")[0]
        names += (
            [package] if package not in _COURSE_PACKAGES else re.findall(rb"\w+", module + b" " + imported)
        )
    return {name.decode() for name in names}


def _imports(files: list[Path]) -> dict[Path, list[Path]]:
    """Map each file to those of `files` that it may import."""
    names = {file: imported_modules(file.read_bytes()) for file in files}
    stems = [(file, file.stem) for file in files]
    return {file: [other for other, stem in stems if stem in names[file]] for file in files}


def _reached(start: list[Path], imports: dict[Path, list[Path]]) -> set[Path]:
    reached: set[Path] = set()
    while start:
        if (file := start.pop()) in imports and file not in reached:
            reached.add(file)
            start += imports[file]
    return reached
