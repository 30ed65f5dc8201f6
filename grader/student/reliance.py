"""Warns a student whose work runs at home only because of something that marking may lack."""

import re
import sys
from collections.abc import Iterator
from functools import cache

from grader.course.handout import read_manifest
from grader.course.layout import Course
from grader.intake.matching import Sources
from grader.model.graded import Graded
from grader.model.results import Note, Place
from grader.model.submission import Submission
from grader.model.topic import TopicSpec

_EVERYWHERE = {
    "grader",
    "numpy",
    "pandas",
    "scipy",
    "sklearn",
    "matplotlib",
    "mpl_toolkits",
    "IPython",
    "pytest",
}
_IMPORT = re.compile(r"^[ \t]*+(?:from (\w++)[\w.]*+ )?import ([^\n#]*+)", re.MULTILINE)
_OUTSIDE = re.compile(
    r"""\b(?:read_\w+|open|load\w*|genfromtxt)\(\s*+r?["'](?:[A-Za-z]:[/\\]|[/~]|https?:)"""
    r"|\b(?:subprocess\.\w+|os\.system|urlopen|urlretrieve|requests\.get|fetch_openml)\("
)


def reliance_notes(
    course: Course, topic: TopicSpec, submission: Submission, graded: Graded, *, was_confined: bool
) -> Iterator[Note]:
    sources = [s for s in Sources(submission, course.topics).readable if s.file in graded.files]
    if not sources:
        return
    own = "\n".join(source.own_code for source in sources)
    # Without a value to compute, only what stands inside a function can matter.
    has_values = any(response.kind in ("value", "file") for response in graded.responses)
    used = own if has_values else "\n".join(re.findall(r"(?m)^[ \t]++[^#\n]*+", own))

    manifest = read_manifest(course.root)
    files = [*submission.files, *map(course.relative, course.datasets.glob("*.*"))]
    answering = {response.place.file for response in graded.responses if response.place}
    for file in files if manifest else ():
        name = file.rpartition("/")[2]
        is_new = manifest and file not in manifest.files and not name.startswith(topic.name + ".")
        if is_new and (
            file in graded.files and answering != {file} or name in own and file not in graded.files
        ):
            yield Note("Your work uses this file of your own. Hand it in too.", Place(file))

    local = {file.rpartition("/")[2].removesuffix(".py") for file in submission.files}
    local |= {part for file in submission.files for part in file.split("/")}
    declared = {name.partition(".")[0] for name in topic.libraries_of({task.name for task in topic.tasks})}
    used_words = set(re.findall(r"\w+", used))
    for library, names in imports(own).items():
        if library in sys.stdlib_module_names or library in _EVERYWHERE | local | declared:
            continue
        if (has_values or names & used_words) and _is_extra(course, library):
            yield Note(
                f"Your work uses `{library}`, which is not one of this course's libraries. "
                "Marking may not have it: do without it, or ask your instructor.",
                serious=True,
            )
    if not was_confined and (found := _OUTSIDE.search(used)):
        yield Note(
            f"Your work has `{found[0]}...`. At marking it has no network, can start no program, and can "
            "read only the course's data and the files that you hand in.",
            serious=True,
        )


def imports(code: str) -> dict[str, set[str]]:
    """Return each library that the code imports, with the names under which it is known there."""
    found: dict[str, set[str]] = {}
    for source, listed in _IMPORT.findall(code):
        for words in filter(None, (re.findall(r"\w+", part) for part in listed.split(","))):
            found.setdefault(source or words[0], set()).update([source or words[0], words[-1]])
    return found


@cache
def _is_extra(course: Course, library: str) -> bool:
    """Tell whether a library is installed here, though neither fairmark nor the course asks for it."""
    from importlib.metadata import PackageNotFoundError, packages_distributions, requires

    def plain(requirement: str) -> str:
        return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement.strip())[0]).lower()

    file = course.exercises / "requirements.txt"
    listed = file.read_text("utf-8-sig", "replace").splitlines() if file.exists() else []
    wanted = ["fairmark", *map(plain, listed)]
    for name in wanted:  # grows, as each brings its own requirements
        try:
            needs = [plain(need) for need in requires(name) or () if "extra" not in need.partition(";")[2]]
        except (PackageNotFoundError, ValueError):
            continue
        wanted += set(needs).difference(wanted)
    providers = packages_distributions().get(library, [])
    return bool(providers) and set(map(plain, providers)).isdisjoint(wanted)
