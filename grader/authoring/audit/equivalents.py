"""The mutants that an author has declared to be as right as the reference, each with a reason."""

import json
import tomllib
from pathlib import Path

import msgspec

from grader.authoring.audit.mutants import Mutant
from grader.course.layout import Course
from grader.files.formats import refuse_newer
from grader.model.errors import CourseError

EQUIVALENTS_FORMAT = 1


class Equivalent(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Names a mutant by its text, so that edits elsewhere in the file leave the entry valid."""

    function: str
    before: str
    after: str
    reason: str

    def covers(self, mutant: Mutant) -> bool:
        mine = (self.function, self.before.split(), self.after.split())
        return mine == (mutant.function, mutant.before.split(), mutant.after.split())


class _File(msgspec.Struct, forbid_unknown_fields=True):
    format: int = EQUIVALENTS_FORMAT
    mutant: list[Equivalent] = []


def equivalents_file(course: Course, topic: str) -> Path:
    return course.solutions / "equivalent" / f"{topic}.toml"


def read_equivalents(course: Course, topic: str) -> list[Equivalent]:
    file = equivalents_file(course, topic)
    if not file.exists():
        return []
    name = course.relative(file)
    try:
        listed = msgspec.convert(tomllib.loads(file.read_text("utf-8-sig")), _File)
    except ValueError as error:
        raise CourseError(f"{name} cannot be read: {error}.") from None
    refuse_newer(listed.format, EQUIVALENTS_FORMAT, name)
    for entry in listed.mutant:
        if not entry.reason.strip():
            raise CourseError(f"{name}: give a reason why `{entry.after}` is right in {entry.function}.")
    return listed.mutant


def entry_for(mutant: Mutant) -> str:
    """Return the lines that would declare `mutant` equivalent, but for the reason."""
    fields = {"function": mutant.function, "before": mutant.before, "after": mutant.after, "reason": ""}
    lines = (f"{name} = {json.dumps(text, ensure_ascii=False)}" for name, text in fields.items())
    return "\n".join(["[[mutant]]", *lines])
