"""What an output folder remembers."""

from msgspec import Struct

from grader.classroom.gradebook.marks import Basis, Marks
from grader.model.topic import TopicSpec

STATE_FORMAT = 1


class Survey(Struct, array_like=True):
    """What a submission holds, found without running it."""

    started: list[str]
    unmatched: list[str]


class Entry(Struct):
    """One student in a finished run."""

    marks: Marks
    row: str  # of the class report, as JSON
    key: str  # fingerprint of all that the student's pages were made from


class State(Struct):
    """The last run that finished."""

    format: int = STATE_FORMAT
    roster: str | None = None  # paths relative to the output folder
    policy: str | None = None
    column: str | None = None
    topics: list[str] = []  # as the instructor chose them
    bases: dict[str, Basis] = {}  # of the topics that were graded
    specs: dict[str, TopicSpec] = {}  # by fingerprint of the topic's reference
    surveys: dict[str, Survey] = {}  # by fingerprint of the submission and the specs
    entries: dict[str, Entry] = {}
    unmatched: list[str] = []
    warnings: list[str] = []
    uploads: list[str] = []
    key: str = ""  # fingerprint of all that the class report and the uploads were made from


class CachedTopic(Struct, array_like=True):
    key: str
    graded: bytes


class Cache(Struct):
    """One student's marks before any policy. A topic that was not graded never enters it."""

    format: int = STATE_FORMAT
    topics: dict[str, CachedTopic] = {}
