"""What the batch asks of a worker, and what comes back. All of it is plain data."""

from typing import IO

from msgspec import Raw, Struct

from grader.classroom.gradebook.marks import Marks
from grader.classroom.gradebook.terms import StudentPolicy
from grader.model.submission import Submission
from grader.model.topic import TopicSpec


class WorkerSetup(Struct):
    """A worker's first message. Paths are bytes, as the system spells them."""

    course: bytes
    secrets: list[bytes]
    confined: bool
    files: dict[str, bytes] = {}  # the course itself, for a worker on another machine


class Describe(Struct, tag=True):
    topic: str


class Inspect(Struct, tag=True):
    submission: Submission
    specs: list[TopicSpec]


class TopicWork(Struct):
    spec: TopicSpec
    earlier: bytes | None  # the last good marks
    current: bool  # whether they still hold


class Mark(Struct, tag=True):
    """Grade the topics that need it, apply the policy, and render the student's pages."""

    submission: Submission
    topics: list[TopicWork]
    terms: StudentPolicy
    name: str
    handed_in: bool
    title: str
    detail_link: str
    reveal: bool
    lost: str = ""  # how every worker that took this job died; run nothing this time


class Summarise(Struct, tag=True):
    title: str
    rows: list[str]
    unmatched: list[str]
    warnings: list[str]


Job = Describe | Inspect | Mark | Summarise


class Described(Struct):
    spec: TopicSpec | None
    error: str = ""


class Marked(Struct):
    marks: Marks
    graded: dict[str, bytes]  # the topics that were graded now, without fault
    results: bytes
    feedback: bytes
    detail: bytes
    row: str


class JobReply(Struct):
    value: Raw = Raw(b"\xc0")
    refusal: str = ""  # an InputError, which stops the batch
    lost: str = ""  # the worker died, and its last words


def send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(8))
    pipe.write(message)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes:
    head = pipe.read(8)
    message = pipe.read(int.from_bytes(head))
    if len(head) < 8 or len(message) < int.from_bytes(head):
        raise EOFError
    return message
