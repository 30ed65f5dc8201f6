"""Writes the autograder zip."""

from pathlib import Path

import msgspec

from grader.authoring.release import current_handout
from grader.course.layout import Course
from grader.files.disk import files_in, write_atomically
from grader.files.zips import unpacked, zipped
from grader.model.errors import InputError
from grader.platforms import requirements, wheel
from grader.platforms.gradescope.settings import FILE, GradescopeOptions
from grader.platforms.packing import render


def write_autograder(course: Course, settings: GradescopeOptions, out: Path) -> None:
    if any(out.resolve().is_relative_to(public) for public in (course.exercises, course.datasets)):
        raise InputError(
            f"{out} would be handed to students, but the zip holds the solutions; put it elsewhere."
        )
    # Student code can read the data, and print it.
    public = {
        name: data for name, data in current_handout(course, settings.topics).files.items() if "/" in name
    }
    files = {
        "setup.sh": render("gradescope/setup.sh", python=requirements.PYTHON, wheel=wheel.NAME),
        "run_autograder": render("gradescope/run_autograder"),
        FILE: msgspec.json.encode(settings),
        "versions.txt": requirements.pinned_versions(),
        requirements.FILE: requirements.course_requirements(course),
        wheel.NAME: wheel.build_wheel(),
    }
    files |= {f"course/{name}": data for name, data in public.items()}
    files |= files_in(course.solutions, "course/solutions")
    earlier = [name[1:] for name, _ in unpacked("", out.read_bytes(), depth=1)][1:] if out.exists() else []
    if theirs := [
        name for name in earlier if name not in files and not name.startswith(("course/", "fairmark-"))
    ]:
        raise InputError(
            f"Replacing {out} would lose {', '.join(theirs[:5])}. Move it, or choose another name."
        )
    write_atomically(out, zipped(files))
    out.chmod(0o600)  # without Landlock, a later batch's student code can read what every user can
