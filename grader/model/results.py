"""The result record that every report renders.

`Result` is safe to hand to its student: it has no field for the detail of a hidden check.
`Graded`, in graded.py, adds that detail for the instructor.
"""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from grader.model.pictures import Picture
from grader.model.topic import Kind

RESULT_FORMAT = 1
Status = Literal["passed", "failed", "error", "timeout", "missing", "unmarked", "not_graded"]


class Place(Struct, frozen=True):
    """A line of a student's file. In a notebook, `cell` counts all cells from 1 and `line` is within it."""

    file: str
    line: int | None = None
    cell: int | None = None

    def __str__(self) -> str:
        cell = f", cell {self.cell}" if self.cell else ""
        return f"{self.file}{cell}{f', line {self.line}' if self.line else ''}"


class CodeLine(Struct):
    place: Place
    text: str


class Code(Struct):
    """The student's definition of a task; `place` is its first line."""

    place: Place
    text: str


class Note(Struct):
    """Something that was skipped or chosen while reading a submission, and why."""

    message: str
    place: Place | None = None
    serious: bool = False  # it may have cost marks


class Table(Struct):
    """A window on an array or DataFrame, as text."""

    columns: list[str]
    index: list[str]
    rows: list[list[str]]
    marked: list[tuple[int, int]]  # (row, column) in this window of the cells that differ
    caption: str = ""  # says what was left out, if anything


class Shown(Struct):
    """A value as the student sees it: one line of text, and a table where it has rows and columns."""

    text: str
    table: Table | None = None


class Failure(Struct):
    """The first failing case of a check."""

    case: str
    summary: str
    call: str = ""
    got: Shown | None = None
    expected: Shown | None = None
    trace: list[CodeLine] = []  # the student's own lines, innermost last
    printed: str = ""


class Check(Struct):
    title: str
    status: Status
    score: float
    max_score: float
    cases: int
    failure: Failure | None = None


class HiddenCheck(Struct):
    title: str
    status: Status
    score: float
    max_score: float


class Mistake(Struct):
    id: str
    message: str


class TaskResult(Struct):
    id: str  # topic.task
    summary: str  # the first sentence of its docstring
    status: Status
    score: float | None  # None when not graded, or while it waits for a person
    max_score: float
    mistake: Mistake | None = None
    reason: str = ""  # a cause that holds for the whole task: not started, syntax error, scratch rule
    checks: list[Check] = []
    hidden_checks: list[HiddenCheck] = []
    followed_through: list[str] = []  # tasks for which the reference stood in, to the student's gain
    fix_first: list[str] = []  # failing tasks that this failing task calls
    hints: list[str] = []
    code: Code | None = None
    pictures: list[Picture] = []
    kind: Kind = "function"
    example: Failure | None = None  # a failing call that is no hidden case

    @property
    def topic(self) -> str:
        return self.id.partition(".")[0]

    @property
    def name(self) -> str:
        return self.id.partition(".")[2]


class Adjustment(Struct):
    """Points added or taken by the instructor's policy."""

    points: float
    comment: str


class Result(Struct):
    format: int
    student: str
    score: float | None  # None when any task was not graded
    max_score: float
    tasks: list[TaskResult]
    notes: list[Note] = []
    course: str = ""
    name: str = ""  # the student's full name, where known
    practice: bool = False  # only visible checks ran, and they share all of a task's points
    hidden_checks_left_out: int = 0
    adjustments: list[Adjustment] = []

    @classmethod
    def of(cls, student: str, tasks: list[TaskResult], notes: list[Note], course: str = "") -> "Result":
        """Add up the tasks. A note that several topics make is kept once."""
        notes = list({(note.message, note.place): note for note in notes}.values())
        maximum = total(task.max_score for task in tasks) or 0.0
        return cls(RESULT_FORMAT, student, total(task.score for task in tasks), maximum, tasks, notes, course)

    @property
    def exit_status(self) -> int:
        statuses = {task.status for task in self.tasks}
        return 3 if "not_graded" in statuses else int(bool(statuses - {"passed"}))


def total(scores: Iterable[float | None]) -> float | None:
    """Add scores; the total is unknown if any of them is."""
    values = list(scores)
    return None if None in values else round(float(sum(v for v in values if v is not None)), 4)
