"""What to install beside the wheel, so that another machine grades as this one does."""

import sys
from importlib.metadata import version

from grader.course.layout import Course

PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
FILE = "requirements.txt"

_NUMERIC_LIBRARIES = ("matplotlib", "numpy", "pandas", "scikit-learn", "scipy")


def course_requirements(course: Course) -> bytes:
    """Return the course's own requirements.txt, which names any further libraries."""
    file = course.root / FILE
    return file.read_bytes() if file.is_file() else b""


def pinned_versions() -> bytes:
    # A suffix such as +mkl names a build that no package index has.
    return "".join(f"{name}=={version(name).partition('+')[0]}\n" for name in _NUMERIC_LIBRARIES).encode()
