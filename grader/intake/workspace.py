"""A student's own files in a workspace, as the submission that they would be."""

from pathlib import Path

from grader.course.layout import Course
from grader.intake.archive import folder_entries, submission_of
from grader.model.submission import Submission


def workspace_submission(course: Course, student: str = "you") -> Submission:
    entries = [
        (f"exercises/{name}", size, read)
        for name, size, read in folder_entries(course.exercises)
        if not name.startswith(("checks/", "keys/"))
    ]
    return submission_of(student, entries)


def file_submission(course: Course, file: Path, student: str = "you") -> Submission:
    """Return one named file, with the modules and tables beside it as possible helpers."""
    folder = file.resolve().parent
    prefix = (
        f"{course.relative(folder)}/" if folder.is_relative_to(course.root) and folder != course.root else ""
    )
    beside = [
        other for other in sorted(folder.iterdir()) if other.suffix in (".py", ".csv") and other.is_file()
    ]
    entries = [
        (f"{prefix}{path.name}", path.stat().st_size, path.read_bytes)
        for path in dict.fromkeys([file.resolve(), *beside])
    ]
    submission = submission_of(student, entries)
    submission.graded_file = f"{prefix}{file.resolve().name}"
    return submission
