"""An author's files that nothing reads, because of a mistyped name or a wrong folder."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path

from grader.course.layout import Course
from grader.model.errors import unknown


def strays(course: Course, topics: list[str] | None = None) -> Iterator[str]:
    """Describe each stray; with `topics`, only those whose names are close to one of them."""
    for name, message in (*_misnamed(course), *_misplaced(course)):
        if not topics or set(get_close_matches(name, course.topics, n=1)) & set(topics):
            yield message


def _misnamed(course: Course) -> Iterator[tuple[str, str]]:
    patterns = (course.visible_checks("*"), course.hidden_checks("*"), course.lesson("*"))
    files = [file for pattern in patterns for file in pattern.parent.glob(pattern.name)]
    for file in sorted([*files, *course.solutions.glob("alternatives/[!._]*/")]):
        name = file.stem.removeprefix("test_") if file.suffix == ".py" else file.stem
        is_set_aside = course.reference(f"_{name}").exists()
        if name not in course.topics and not is_set_aside and file.name != "README.md":
            yield (
                name,
                _never_used(course, file, f"Rename or delete it. {unknown('topic', name, course.topics)}"),
            )


def _misplaced(course: Course) -> Iterator[tuple[str, str]]:
    for file in sorted(course.source_notebooks()):
        if course.reference(file.stem) != file:
            yield (
                file.stem,
                _never_used(course, file, f"The topic's source is {file.stem}.py; keep only one of them."),
            )
        elif course.lesson(file.stem).exists():
            yield (
                file.stem,
                _never_used(
                    course, course.lesson(file.stem), f"Write the lesson in {course.relative(file)}."
                ),
            )
    for pattern in (course.visible_checks("TOPIC"), course.hidden_checks("TOPIC")):
        for file in sorted(pattern.parent.glob("[!._]*.py")):
            # A helper may hold tests that both kinds of check import.
            is_read = file.name.startswith("test_") or file.stem.endswith("_helpers")
            if not is_read and re.search(rb"^def test_", file.read_bytes(), re.MULTILINE):
                yield file.stem, _never_used(course, file, f"Checks go in {course.relative(pattern)}.")
    for file in sorted(course.solutions.glob("alternatives/[!._]*.py")):
        yield file.stem, _never_used(course, file, "Other answers go in solutions/alternatives/TOPIC/.")


def _never_used(course: Course, file: Path, advice: str) -> str:
    return f"{course.relative(file)} is never used. {advice}"
