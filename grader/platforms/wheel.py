"""A wheel of the running fairmark, from a checkout or an installed copy, with no network or build tool."""

import base64
import hashlib
from importlib.metadata import distribution
from pathlib import Path

import grader
from grader.course.handout import bundled_handout
from grader.files.disk import BUNDLED, files_in
from grader.files.zips import zipped
from grader.platforms.packing import Files

NAME = f"fairmark-{grader.__version__}-py3-none-any.whl"

_INFO = f"fairmark-{grader.__version__}.dist-info"
_TAGS = b"Wheel-Version: 1.0\nGenerator: fairmark\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
_BUNDLED = "grader/bundled"


def build_wheel(*, with_courses: bool = False) -> bytes:
    """Return the wheel.

    By default it holds only what grading needs. In a checkout the bundled course may have topics that are
    not released yet, and the starter course has solutions.
    """
    package = files_in(Path(grader.__file__).parent, "grader")
    files = {name: content for name, content in package.items() if not name.startswith(f"{_BUNDLED}/")}
    templates = "templates" if with_courses else "templates/reports"
    files |= files_in(BUNDLED / templates, f"{_BUNDLED}/{templates}")
    if with_courses:
        files |= {f"{_BUNDLED}/{name}": data for name, data in bundled_handout().files.items() if "/" in name}
    installed = distribution("fairmark")
    for name in ("METADATA", "entry_points.txt"):
        files[f"{_INFO}/{name}"] = (installed.read_text(name) or "").encode()
    files[f"{_INFO}/WHEEL"] = _TAGS
    files[f"{_INFO}/RECORD"] = _record(files)
    return zipped(files)


def _record(files: Files) -> bytes:
    lines = [f'"{name}",sha256={_hash(content)},{len(content)}\n' for name, content in files.items()]
    return "".join([*lines, f"{_INFO}/RECORD,,\n"]).encode()


def _hash(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
