"""Which of a course's files an answer key depends on."""

import re

from grader.course.layout import Course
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
        words = (
            set(re.findall(r"[\w-]+", file.read_text("utf-8", "replace"))) if file.suffix == ".py" else set()
        )
        files += [
            other
            for other in sorted(candidates)
            if other.stem in words and other not in files and other.suffix != ".md"
        ]
    return {course.relative(file): digest(file.read_bytes()) for file in sorted(files)}
