"""Writes the bundle. Classroom 50 publishes it, so it holds only what a workspace does."""

from pathlib import Path

from grader.authoring.release import current_handout
from grader.course.layout import Course
from grader.files.zips import zipped
from grader.platforms import requirements, wheel
from grader.platforms.packing import Files, refuse_to_replace, render, write_files

_SCRIPT = "autograder.py"


def write_bundle(course: Course, topics: list[str], folder: Path, *, force: bool) -> list[Path]:
    editable = {
        _SCRIPT: render("ci/autograder.py.in", wheel=wheel.NAME),
        requirements.FILE: requirements.course_requirements(course),
    }
    for name, content in editable.items():
        if not force:
            refuse_to_replace(folder / name, content)
    files = editable | {
        wheel.NAME: wheel.build_wheel(),
        "workspace.zip": zipped(_visible_files(course, topics)),
    }
    return write_files(folder, files)


def _visible_files(course: Course, topics: list[str]) -> Files:
    # No stubs: in a workspace they are where the work is done.
    files = current_handout(course, topics).files
    needed = {course.relative(course.settings_file)}
    for topic in topics:
        needed |= {course.relative(course.key_file(topic)), *course.key(topic).sources}
    return {
        name: content for name, content in files.items() if name in needed or name.startswith("datasets/")
    }
