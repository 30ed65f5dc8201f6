"""Noticing that someone has worked in a generated file, and keeping that work."""

import json
from itertools import count
from pathlib import Path

from grader.course.layout import Course
from grader.files.disk import digest, write_atomically


def fingerprint(name: str, content: bytes | str) -> str:
    """Fingerprint what a person wrote: opening or running a notebook changes nothing."""
    if name.endswith(".ipynb"):
        try:
            sources = ["".join(cell["source"]) for cell in json.loads(content)["cells"]]
            return digest(json.dumps([source for source in sources if source.strip()]))
        except (KeyError, TypeError, ValueError):
            pass
    return digest(content)


def is_edited(file: Path, *known: str | None) -> bool:
    """Say whether `file` exists and matches none of the `known` fingerprints."""
    return file.exists() and fingerprint(file.name, file.read_bytes()) not in known


def set_aside(course: Course, file: Path) -> str:
    """Copy a file that is about to be replaced, and return where to."""
    folders = (course.state / "replaced" / str(number) for number in count(1))
    copy = next(path for folder in folders if not (path := folder / course.relative(file)).exists())
    write_atomically(copy, file.read_bytes())
    return course.relative(copy)
