"""CI pipelines: advice in a student's repository, marks in the instructor's."""

from pathlib import Path

from grader.course.layout import Course
from grader.model.errors import InputError
from grader.platforms import requirements, wheel
from grader.platforms.packing import refuse_to_replace, render, write_files

FOLDER = ".fairmark-ci"
REPOSITORIES = f"{FOLDER}/repositories.txt"

_DEFINITIONS = {"github": ".github/workflows/fairmark.yml", "gitlab": ".gitlab-ci.yml"}


def write_pipeline(
    course: Course, service: str, topics: list[str], pass_mark: float | None, *, force: bool
) -> list[Path]:
    """Write the pipeline that fits the folder, so that one for students never lands beside solutions."""
    topics = course.select(topics)
    if course.has_solutions:
        if pass_mark is not None:
            raise InputError(
                "--pass-mark is for the students' pipeline; write that in a workspace from `grade release`."
            )
        kind, options = "instructor", ["--topics", ",".join(topics)] if topics else []
    else:
        kind, options = (
            "student",
            [*topics, *([] if pass_mark is None else ["--pass-mark", f"{pass_mark:g}"])],
        )
    wheel_file = f"{FOLDER}/{wheel.NAME}"
    further = [word for name in requirements.requirement_files(course) for word in ("-r", name)]
    definition = render(
        f"ci/{service}-{kind}.yml",
        python=requirements.PYTHON,
        packages=[wheel_file, *further],
        options=options,
        repositories=REPOSITORIES,
    )
    if not force:
        refuse_to_replace(course.root / _DEFINITIONS[service], definition)
    files = {_DEFINITIONS[service]: definition, wheel_file: wheel.build_wheel()}
    if course.has_solutions and not (course.root / REPOSITORIES).exists():
        files[REPOSITORIES] = render("ci/repositories.txt")
    return write_files(course.root, files)
