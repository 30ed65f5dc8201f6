"""Each student's grade in brief, how grades moved, and the tables of both."""

import csv
import io
from collections.abc import Iterable

from msgspec import Struct

from grader.model.graded import Graded, Obstacle
from grader.model.moves import Move
from grader.model.results import rounded

Cells = list[str | float | None]
TEXT_COLUMNS = ("student", "name", "roster_id", "status", "notes", "comments")


class TaskGrade(Struct, array_like=True):
    status: str
    score: float | None
    max_score: float
    mistake: str | None


class Grade(Struct):
    """A student's row of grades.csv: the marks with the policy applied."""

    student: str
    name: str
    score: float | None
    max_score: float
    tasks: dict[str, TaskGrade]
    adjustment: float  # the late penalty and the manual adjustments together
    handed_in: bool
    attention: list[str]
    faults: list[str]  # why a topic could not be graded in this run
    roster_id: str = ""
    folder: str = ""
    late_penalty: float = 0.0
    manual_adjustment: float = 0.0
    excused: bool = False
    obstacles: list[Obstacle] = []
    comments: str = ""  # the rubric items and comments that people gave

    @classmethod
    def of(
        cls, graded: Graded, handed_in: bool, faults: list[str], roster_id: str, folder: str, excused: bool
    ) -> "Grade":
        result = graded.result
        tasks = {
            t.id: TaskGrade(t.status, t.score, t.max_score, t.mistake.id if t.mistake else None)
            for t in result.tasks
        }
        late, manual = (
            rounded(sum(a.points for a in result.adjustments if a.late == kind)) for kind in (True, False)
        )
        own = (result.student, result.name, result.score, result.max_score, tasks, rounded(late + manual))
        return cls(
            *own,
            handed_in,
            graded.attention,
            faults,
            roster_id,
            folder,
            late,
            manual,
            excused,
            graded.obstacles,
            " | ".join(f"{t.id}: {'; '.join(map(str, t.remarks))}" for t in result.tasks if t.remarks),
        )

    @property
    def waiting(self) -> int:
        """How many tasks wait for a person to mark them."""
        return sum(task.status == "unmarked" for task in self.tasks.values())

    @property
    def status(self) -> str:
        if self.excused:
            return "excused"
        if self.score is None:
            return "unmarked" if self.waiting and not self.faults else "not graded"
        return "earlier marks kept" if self.faults else "graded" if self.handed_in else "nothing handed in"


def details(move: Move) -> str:
    figures = [(task, *map(shown, scores)) for task, scores in move.tasks.items() if scores != (None, None)]
    return "; ".join(f"{task} {before} -> {after}" for task, before, after in figures)


def shown(score: float | None) -> str:
    return "none" if score is None else f"{score:.10g}"


def grades_table(grades: list[Grade]) -> list[Cells]:
    """Return the headings, then a row for each student."""
    tasks = list(dict.fromkeys(task for grade in grades for task in grade.tasks))
    said = any(grade.comments for grade in grades)
    first = ["student", "score", "max_score", "name", "roster_id", "status", "notes", "adjustment"]
    rows: list[Cells] = [[*first, "late_penalty", "manual_adjustment", *tasks, *["comments"] * said]]
    for grade in grades:
        rows.append(
            [
                *(grade.student, grade.score, grade.max_score, grade.name, grade.roster_id, grade.status),
                *(" ".join(grade.attention), grade.adjustment, grade.late_penalty, grade.manual_adjustment),
                *(grade.tasks[task].score if task in grade.tasks else None for task in tasks),
                *[grade.comments] * said,
            ]
        )
    return rows


def moves_table(history: list[tuple[str, Move]]) -> list[Cells]:
    headings: Cells = ["when", "student", "before", "after", "why", "tasks", "name", "details"]
    return [
        headings,
        *(
            [when, m.student, m.before, m.after, m.why, " ".join(m.tasks), m.name, details(m)]
            for when, m in history
        ),
    ]


def for_excel(rows: list[Cells]) -> bytes:
    """Without a byte-order mark, Excel reads UTF-8 as the system's own encoding and garbles accents."""
    return as_csv(rows).encode("utf-8-sig", "replace")


def as_csv(rows: Iterable[Iterable[str | float | None]]) -> str:
    """Write rows so that no text in them is a formula to a spreadsheet. None is an empty cell."""

    def cell(value: str | float | None) -> str:
        if isinstance(value, str):
            return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
        return "" if value is None else f"{value:.10g}"

    text = io.StringIO()
    csv.writer(text).writerows(map(cell, row) for row in rows)
    return text.getvalue()
