"""What one student handed in."""

from msgspec import Struct

from grader.model.results import Note


class Submission(Struct):
    student: str
    files: dict[str, bytes]  # relative POSIX path -> content, with archives unpacked
    notes: list[Note] = []  # entries that were refused, and why
    graded_file: str = ""  # where the student names one, the other files are only its helpers
