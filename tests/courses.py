"""Makes a course of one topic from text."""

from textwrap import dedent

from grader.authoring.build import build
from grader.course.layout import Course
from grader.files.disk import write_atomically
from grader.model.submission import Submission


def make_course(root, files):
    """Write and build a course. `files` maps paths to text or bytes."""
    for name, content in {"solutions/seed.txt": "1", **files}.items():
        write_atomically(root / name, dedent(content) if isinstance(content, str) else content)
    (root / "datasets").mkdir(exist_ok=True)
    course = Course(root)
    problems = [report.message for report in build(course) if report.is_problem]
    assert not problems, problems
    return course


def submission(files):
    return Submission("ada", {n: dedent(c).encode() if isinstance(c, str) else c for n, c in files.items()})
