"""All that grading found out about one submission. Only its `result` may reach the student."""

from typing import Literal

from msgspec import Struct

from grader.model.marks import Response
from grader.model.results import Check, Result


class Obstacle(Struct, frozen=True):
    """Something that the work needs and this machine did not give, which is not the student's mistake."""

    cause: Literal["library", "process", "network", "file", "system call"]
    name: str = ""  # of the library or file


class Graded(Struct):
    result: Result
    hidden: dict[str, list[Check]] = {}  # task id -> its hidden checks in full
    behaviours: dict[str, str] = {}  # id of a failed task -> digest of its answers; equal means alike
    attention: list[str] = []  # reasons for a human to look
    files: list[str] = []  # the files that were graded or imported
    responses: list[Response] = []
    obstacles: list[Obstacle] = []  # those that may have cost points
    seconds: dict[str, float] = {}  # task id -> the CPU time that its cases took
