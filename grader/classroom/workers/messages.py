"""What the batch asks of a worker, and what comes back. All of it is plain data."""

from typing import IO

from msgspec import Raw, Struct

from grader.model.graded import Graded
from grader.model.results import Result
from grader.model.submission import Submission
from grader.model.topic import MarkingGuide, TopicSpec


class WorkerSetup(Struct):
    """A worker's first message. Paths are bytes, as the system spells them."""

    course: bytes
    secrets: list[bytes]
    confined: bool
    files: dict[str, bytes] = {}  # the course itself, for a worker on another machine


class Describe(Struct, tag=True):
    topic: str


class Description(Struct):
    spec: TopicSpec
    guides: dict[str, MarkingGuide]  # by task


class Inspect(Struct, tag=True):
    submission: Submission
    specs: list[TopicSpec]
    data: list[str]  # the course's data files


class Evaluate(Struct, tag=True):
    """Run the checks. The reply has a `Graded` for each topic."""

    work: list[tuple[Submission, list[TopicSpec]]]


class Render(Struct, tag=True):
    """Make a student's pages. The reply is `Pages`."""

    graded: Graded  # with the policy applied
    files: dict[str, bytes]
    reveal: bool
    group_result: Result | None  # what every member of the student's group may see


Job = Describe | Inspect | Evaluate | Render


class Pages(Struct):
    feedback: bytes
    detail: bytes
    group_feedback: bytes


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
