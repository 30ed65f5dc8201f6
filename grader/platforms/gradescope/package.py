"""Writes the autograder zip."""

from pathlib import Path

import msgspec

from grader.course.layout import Course
from grader.files.disk import write_atomically
from grader.files.zips import zipped
from grader.model.errors import InputError
from grader.platforms import requirements, wheel
from grader.platforms.gradescope.settings import FILE, GradescopeOptions
from grader.platforms.packing import files_in, render


def write_autograder(course: Course, settings: GradescopeOptions, out: Path) -> None:
    if any(out.resolve().is_relative_to(public) for public in (course.exercises, course.datasets)):
        raise InputError(
            f"{out} would be handed to students, but the zip holds the solutions; put it elsewhere."
        )
    for topic in settings.topics:
        course.key(topic)  # refuses a course that has changed since students' files were built from it
    files = {
        "setup.sh": render("gradescope/setup.sh", python=requirements.PYTHON, wheel=wheel.NAME),
        "run_autograder": render("gradescope/run_autograder"),
        FILE: msgspec.json.encode(settings),
        "versions.txt": requirements.pinned_versions(),
        requirements.FILE: requirements.course_requirements(course),
        wheel.NAME: wheel.build_wheel(),
    }
    for folder in (course.exercises, course.solutions, course.datasets):
        files |= files_in(folder, f"course/{folder.name}")
    write_atomically(out, zipped(files))
    out.chmod(0o600)  # without Landlock, a later batch's student code can read what every user can
