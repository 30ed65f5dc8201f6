"""Finds the course, and the student's saved work, from inside a notebook."""

import os
from pathlib import Path

from grader.course.layout import Course
from grader.files.disk import BUNDLED
from grader.intake.archive import file_entry, submission_of
from grader.intake.workspace import workspace_submission
from grader.model.errors import InputError
from grader.model.submission import Submission
from grader.student.lone_notebook import NOTEBOOK_FOLDER_VARIABLE, WORKSPACE_VARIABLE


def course_around(topic: str | None) -> Course:
    try:
        return Course.find(Path(os.environ.get(WORKSPACE_VARIABLE, ".")))
    except InputError:
        bundled = Course(BUNDLED)  # one of its lessons may have been opened on its own
    if topic in bundled.topics or bundled.topics and not topic:
        return bundled
    raise InputError(
        f"The checks are not here: {Path.cwd()} is not in a workspace. If this notebook has a set-up cell at "
        "the top, run it. Otherwise open the notebook inside your workspace, or ask your instructor for a "
        "notebook that stands alone."
    )


def saved_work(course: Course) -> Submission:
    if WORKSPACE_VARIABLE not in os.environ:
        return workspace_submission(course)
    notebooks = Path(os.environ.get(NOTEBOOK_FOLDER_VARIABLE, ".")).glob("*.ipynb")
    return submission_of("you", (file_entry(file, file.name) for file in notebooks))
