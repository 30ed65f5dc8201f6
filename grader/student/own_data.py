"""Gives a notebook the student's own variant of a topic's data."""

import sys
from pathlib import Path

from grader.execution.redirect import redirect, redirected
from grader.intake.matching import Sources
from grader.intake.student_id import entered_id, plain_id, variant_of
from grader.model.errors import InputError
from grader.student.notebook_files import course_around, saved_work

chosen: dict[str, Path | None] = {}  # topic -> the variant that this process reads


def my_data(topic: str, student_id: object = "") -> None:
    """From here on, reading a table of this topic gives the variant that follows from your id."""
    course = course_around(topic)
    spec = course.key(course.select([topic])[0]).topic
    if not plain_id(student_id):
        student_id = entered_id(Sources(saved_work(course), course.topics), spec)
    if not plain_id(student_id):
        raise InputError('Enter your student id above, as in STUDENT_ID = "s123". Then run this again.')
    own = course.on(course.variant(topic, number := variant_of(student_id, spec)))
    own.key(topic)  # refuses data that is missing or was edited
    chosen[topic] = own.version
    redirect(own.replacements)
    if callable((namespace := sys._getframe(1).f_globals).get("open")):  # IPython has an `open` of its own
        namespace["open"] = redirected(namespace["open"])
    for name, file in own.tables.items():
        print(f"Id {student_id} reads variant {number} of {Path(name).name}: {course.relative(file)}")
