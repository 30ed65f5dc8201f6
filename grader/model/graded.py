"""All that grading found out about one submission. Only its `result` may reach the student."""

from collections.abc import Sequence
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

    @classmethod
    def joined(cls, parts: Sequence["Graded"], student: str = "", course: str = "") -> "Graded":
        """Put together the records of several tasks or topics. What several of them say is kept once."""
        tasks = [task for part in parts for task in part.result.tasks]
        notes = [note for part in parts for note in part.result.notes]
        result = Result.of(student, tasks, notes, course)
        result.practice = any(part.result.practice for part in parts)
        result.hidden_checks_left_out = sum(part.result.hidden_checks_left_out for part in parts)
        return cls(
            result,
            {task: checks for part in parts for task, checks in part.hidden.items()},
            {task: digest for part in parts for task, digest in part.behaviours.items()},
            list(dict.fromkeys(reason for part in parts for reason in part.attention)),
            list(dict.fromkeys(file for part in parts for file in part.files)),
            [response for part in parts for response in part.responses],
            list(dict.fromkeys(obstacle for part in parts for obstacle in part.obstacles)),
            {task: seconds for part in parts for task, seconds in part.seconds.items()},
        )
