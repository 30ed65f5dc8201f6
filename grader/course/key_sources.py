"""Which of a course's files an answer key depends on."""

import re
from pathlib import Path

from grader.course.layout import Course
from grader.course.source import authored
from grader.files.disk import digest


def key_sources(course: Course, name: str) -> dict[str, str]:
    """Return digests of the files that a topic's key depends on, with the helpers and data they name."""
    files = [course.reference(name), course.visible_checks(name), course.hidden_checks(name)]
    files = [file for file in files if file.exists()]
    candidates = [
        *course.exercises.glob("checks/*.py"),
        *course.solutions.glob("_*.py"),
        *course.datasets.glob("*.*"),
        *course.solutions.glob("datasets/*.*"),
    ]
    for file in files:  # grows as it goes, since a helper may name more
        text = authored(file).decode(errors="replace") if file.suffix in (".py", ".ipynb") else ""
        words = set(re.findall(r"[\w-]+", text))
        files += [
            other
            for other in sorted(candidates)
            if re.sub(r"\.[ct]sv$", "", other.stem) in words and other not in files and other.suffix != ".md"
        ]
    versions = [*course.other_data(name), *course.variants(name)]
    if not course.version:
        files += filter(Path.exists, [course.draws_file(name), *(folder / "key.json" for folder in versions)])
    for version in [course] if course.version else map(course.on, versions):
        files += [*version.tables.values(), *filter(Path.exists, map(course.root.joinpath, version.tables))]
    return {course.relative(file): digest(authored(file)) for file in sorted(files)}


def check_files(course: Course, topic: str, hidden: bool = True) -> list[Path]:
    """Return a topic's files of checks, and the helpers that they import."""
    own = [course.visible_checks(topic), *([course.hidden_checks(topic)] if hidden else [])]
    helpers = [helper for file in own for helper in sorted(file.parent.glob("*.py"))]
    files = [file for file in own if file.exists()]
    for file in files:  # grows as it goes
        imports = re.findall(
            r"(?m)^\s*(?:from (\w+)\S* import|import (.+))", file.read_text("utf-8", "replace")
        )
        names = re.findall(r"\w+", " ".join(map(" ".join, imports)))
        files += [helper for helper in helpers if helper.stem in names and helper not in files]
    return files
