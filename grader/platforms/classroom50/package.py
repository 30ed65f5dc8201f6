"""Writes the bundle. Classroom 50 publishes it, so it holds only what a workspace does."""

from pathlib import Path

from grader.course.layout import Course
from grader.files.zips import zipped
from grader.platforms import requirements, wheel
from grader.platforms.packing import Files, files_in, refuse_to_replace, render, write_files

_SCRIPT = "autograder.py"


def write_bundle(course: Course, topics: list[str], folder: Path, *, force: bool) -> list[Path]:
    script = render("ci/autograder.py.in", wheel=wheel.NAME)
    if not force:
        refuse_to_replace(folder / _SCRIPT, script)
    files = {
        _SCRIPT: script,
        wheel.NAME: wheel.build_wheel(),
        requirements.FILE: requirements.course_requirements(course),
        "workspace.zip": zipped(_visible_files(course, topics)),
    }
    return write_files(folder, files)


def _visible_files(course: Course, topics: list[str]) -> Files:
    # No stubs: in a workspace they are where the work is done.
    paths = [course.settings_file]
    for topic in topics:
        recorded_from = [course.root / name for name in course.key(topic).sources]
        paths += [course.key_file(topic), course.visible_checks(topic), *recorded_from]
    public = [path for path in paths if path.is_relative_to(course.exercises) and path.is_file()]
    return {course.relative(path): path.read_bytes() for path in public} | files_in(
        course.datasets, "datasets"
    )
