"""The folder from which Docker builds an image of the running fairmark."""

from pathlib import Path

from grader.course.layout import Course
from grader.platforms import requirements, wheel
from grader.platforms.packing import render, write_files


def write_container(course: Course) -> Path:
    folder = course.state / "container"
    for older in folder.glob("fairmark-*.whl"):
        older.unlink()
    files = {
        "Dockerfile": render("ci/Dockerfile"),
        wheel.NAME: wheel.build_wheel(with_courses=True),
        requirements.FILE: requirements.course_requirements(course),
    }
    write_files(folder, files)
    return folder
