"""What to install beside the wheel, so that another machine grades as this one does."""

import sys
from importlib.metadata import distribution, packages_distributions, version

from grader.course.layout import Course

PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
FILE = "requirements.txt"

_NUMERIC_LIBRARIES = ("matplotlib", "numpy", "pandas", "scikit-learn", "scipy")


def requirement_files(course: Course) -> list[str]:
    """Return the files that name the course's further libraries. One in the course's root counts too."""
    return [name for name in (f"exercises/{FILE}", FILE) if (course.root / name).is_file()]


def course_requirements(course: Course) -> bytes:
    contents = [(course.root / name).read_bytes() for name in requirement_files(course)]
    return b"\n".join(content.removeprefix(b"\xef\xbb\xbf") for content in contents)


def reference_libraries(course: Course, names: list[str]) -> bytes:
    """Name the further libraries that the solutions import, in case requirements.txt does not."""
    topics = [key.topic for key in map(course.recorded_key, names) if key]
    modules = {
        name.partition(".")[0] for t in topics for name in t.libraries_of({task.name for task in t.tasks})
    }
    providers = packages_distributions()
    found = {name for module in modules for name in providers.get(module, ())} - {
        "fairmark",
        *_NUMERIC_LIBRARIES,
    }
    # One that was installed from a folder or a URL is on no index, where its name may be a stranger's.
    return "".join(
        f"\n{n}" for n in sorted(found) if not distribution(n).read_text("direct_url.json")
    ).encode()


def pinned_versions() -> bytes:
    # A suffix such as +mkl names a build that no package index has.
    return "".join(f"{name}=={version(name).partition('+')[0]}\n" for name in _NUMERIC_LIBRARIES).encode()
