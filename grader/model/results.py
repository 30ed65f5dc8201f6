"""The result record that every report renders.

`Result` is safe to hand to its student: it has no field for the detail of a hidden check.
`Graded`, in graded.py, adds that detail for the instructor.

Every figure in it has two decimals at most. A task's mark and an adjustment are each rounded once;
the figures above them are sums, and those below them are shares. So every view adds up.
"""

import math
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from operator import mul
from typing import Literal, TypeVar

from msgspec import Struct
from msgspec.structs import replace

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
    by_instructor: bool = False  # it tells of a decision, not of a file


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
    weight: float = 0.0  # max_score before rounding, from which new points are shared out
    part: float = 0.0  # of its cases passed, where it failed but gives credit by the case


class HiddenCheck(Struct):
    title: str
    status: Status
    score: float
    max_score: float
    weight: float = 0.0


AnyCheck = TypeVar("AnyCheck", Check, HiddenCheck)


class Mistake(Struct):
    id: str
    message: str


class Remark(Struct, frozen=True):
    """What a person said of an answer: an item of the rubric with its points, or a comment."""

    text: str
    points: float | None = None

    def __str__(self) -> str:
        return self.text if self.points is None else f"{self.text} ({self.points:+g})"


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
    suspect: CodeLine | None = None  # the line that `mistake` points at
    remarks: list[Remark] = []
    by_person: bool = False  # a person gave the score
    form_only: bool = False  # it passed at home, where a wrong answer of the right form passes too
    bonus: bool = False  # its score counts, but its max_score does not

    @property
    def topic(self) -> str:
        return self.id.partition(".")[0]

    @property
    def name(self) -> str:
        return self.id.partition(".")[2]

    @property
    def required_points(self) -> float:
        """Return what it adds to a maximum."""
        return 0.0 if self.bonus else self.max_score

    def out_of(self, points: float, details: list[Check] | None = None) -> "TaskResult":
        """Return this task as worth `points`, with a rounded mark that its checks add up to.

        `details` are the instructor's records of the hidden checks, which say how many cases passed.
        """
        maximum = rounded(points)
        if self.score is None or not (self.checks or self.hidden_checks):
            score = self.score and rounded(points * self.score / (self.max_score or 1))
            scale = points / (self.max_score or 1)
            remarks = [
                Remark(each.text, each.points and rounded(each.points * scale)) for each in self.remarks
            ]
            return replace(self, score=score, max_score=maximum, remarks=remarks)
        # The visible figures are settled first, so that they tell nothing about the hidden checks.
        visible, hidden = shares(maximum, [sum(_weights(self.checks)), sum(_weights(self.hidden_checks))])
        parts, hidden_parts = [*map(_part, self.checks)], [_part(c) for c in details or self.hidden_checks]
        earned = visible * _part_passed(self.checks, parts)
        score = rounded(earned + hidden * _part_passed(self.hidden_checks, hidden_parts))
        return replace(
            self,
            score=score,
            max_score=maximum,
            checks=_sharing(self.checks, parts, rounded(earned), visible),
            hidden_checks=_sharing(self.hidden_checks, hidden_parts, score - rounded(earned), hidden),
        )


class Adjustment(Struct):
    """Points added or taken by the instructor's policy."""

    points: float
    comment: str
    late: bool = False  # it is the late penalty


class Result(Struct):
    format: int
    student: str
    score: float | None  # None when any task was not graded, or waits for a person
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
        score = total(task.score for task in tasks)
        return cls(RESULT_FORMAT, student, score, maximum_of(tasks), tasks, notes, course)

    @property
    def subtotal(self) -> float | None:
        return total(task.score for task in self.tasks)

    def adjusted(self, late_percent: float, late_comment: str, others: list[Adjustment]) -> "Result":
        """Add up the tasks, take the late penalty, then add the other adjustments. A total stops at 0."""
        penalty = Adjustment(-(self.subtotal or 0) * late_percent / 100, late_comment, late=True)
        adjustments = [replace(a, points=rounded(a.points)) for a in [penalty] * bool(late_percent) + others]
        score = total([self.subtotal, *(adjustment.points for adjustment in adjustments)])
        maximum = maximum_of(self.tasks)
        return replace(self, adjustments=adjustments, score=score and max(0.0, score), max_score=maximum)

    @property
    def exit_status(self) -> int:
        """A task that waits for a person is no failure, nor is a bonus task that is left out."""
        statuses = {task.status for task in self.tasks if not (task.bonus and task.status == "missing")}
        return 3 if "not_graded" in statuses else int(bool(statuses - {"passed", "unmarked"}))


def rounded(points: float) -> float:
    """Round to two decimals, a half away from zero as a spreadsheet does. Float noise is ignored."""
    return math.copysign(math.floor(abs(points) * 100 + 0.5 + 1e-7) / 100, points) + 0.0


def total(scores: Iterable[float | None]) -> float | None:
    """Add scores; the total is unknown if any of them is."""
    values = list(scores)
    return None if None in values else rounded(sum(v for v in values if v is not None))


def maximum_of(tasks: Iterable[TaskResult]) -> float:
    return rounded(sum(task.required_points for task in tasks))


def shares(points: float, weights: Sequence[float]) -> list[float]:
    """Share points in proportion, as rounded figures that add up: 1 in three is 0.33, 0.34 and 0.33."""
    whole = sum(weights) or 1
    ends = [rounded(points * part / whole) for part in accumulate(weights, initial=0.0)]
    return [rounded(end - start) for start, end in pairwise(ends)]


def _weights(checks: list[AnyCheck]) -> list[float]:
    return [check.weight or check.max_score for check in checks]


def _part(check: Check | HiddenCheck) -> float:
    if check.status == "passed":
        return 1.0
    return check.part if isinstance(check, Check) else check.score / (check.max_score or 1)


def _part_passed(checks: list[AnyCheck], parts: list[float]) -> float:
    return sum(map(mul, _weights(checks), parts)) / (sum(_weights(checks)) or 1)


def _sharing(checks: list[AnyCheck], parts: list[float], score: float, maximum: float) -> list[AnyCheck]:
    """Share the score among what passed, and the points lost among the rest."""
    weights: list[float] = _weights(checks)
    won = shares(score, [*map(mul, weights, parts)])
    lost = shares(maximum - score, [*map(mul, weights, (1 - part for part in parts))])
    return [
        replace(check, score=gain, max_score=rounded(gain + loss), weight=weight)
        for check, weight, gain, loss in zip(checks, weights, won, lost, strict=True)
    ]
