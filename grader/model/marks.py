"""A student's response to a task, and the mark that it was given."""

from msgspec import Struct

from grader.model.results import Place
from grader.model.topic import Kind

BY_CHECKS = "checks"


class Response(Struct, frozen=True):
    """One student's answer to one task: its code or its text."""

    task: str  # topic.task
    kind: Kind
    text: str
    place: Place | None
    digest: str  # of the text; a mark belongs to the response with this digest


class Mark(Struct, frozen=True):
    task: str
    points: float | None  # None while it waits for a person
    source: str  # BY_CHECKS, or the name of the person who gave it
    response: str  # the digest of the response that it was given for
