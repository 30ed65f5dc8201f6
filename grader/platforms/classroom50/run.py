"""Grades a student's checkout: `python -m grader.platforms.classroom50.run WORKSPACE CHECKOUT`."""

import os
import sys
from pathlib import Path

import msgspec

from grader.course.layout import Course
from grader.files.disk import write_atomically
from grader.grading.judge import Judge
from grader.intake.archive import read_submission
from grader.model.errors import FairmarkError
from grader.model.settings import Settings
from grader.platforms.classroom50.results import identity, scores
from grader.reports.github import annotations, step_summary


def grade_checkout(workspace: Course, checkout: Path) -> None:
    """Use the bundle's checks and keys, whatever the student has done to the copies in `checkout`."""
    fields = identity(os.environ)
    submission = read_submission(fields["owner"], checkout)
    with Judge(workspace, Settings(hidden=False, confined=True)) as judge:
        result = judge.grade(submission, workspace.topics).result
    print(*annotations(result), sep="\n")
    if result.exit_status == 3:
        # The format has no blank score, and an error is truer than a zero.
        raise FairmarkError("A check is at fault, so this submission has no score; tell your instructor.")
    write_atomically(checkout / "release-body.md", step_summary(result))
    write_atomically(checkout / "result.json", msgspec.json.encode(fields | scores(result)))


if __name__ == "__main__":
    try:
        grade_checkout(Course(Path(sys.argv[1])), Path(sys.argv[2]))
    except FairmarkError as error:
        print(error, file=sys.stderr)
        sys.exit(error.exit_status)
