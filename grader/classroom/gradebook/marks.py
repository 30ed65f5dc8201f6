"""Each student's marks in brief: the table of them, and how they moved since the last run."""

import csv
import io
from collections.abc import Iterable

from msgspec import Struct

Basis = dict[str, str]  # what a topic's marks depend on -> its fingerprint


class TaskMark(Struct, array_like=True):
    status: str
    score: float | None
    max_score: float
    mistake: str | None


class Marks(Struct):
    student: str
    name: str
    score: float | None
    max_score: float
    tasks: dict[str, TaskMark]
    adjustment: float  # the late penalty and the manual adjustments together
    handed_in: bool
    attention: list[str]
    faults: list[str]  # why a topic could not be graded in this run
    submission: str = ""  # fingerprints, to say why marks move
    terms: str = ""
    roster_id: str = ""
    folder: str = ""


class Move(Struct):
    student: str
    before: float | None
    after: float | None
    tasks: list[str]
    why: str


def grades_table(everyone: list[Marks]) -> tuple[list[str], list[list[str | float | None]]]:
    tasks = list(dict.fromkeys(task for marks in everyone for task in marks.tasks))
    headings = ["student", "score", "max_score", "name", "roster_id", "status", "notes", "adjustment", *tasks]
    rows: list[list[str | float | None]] = []
    for marks in everyone:
        status = "not graded" if marks.score is None else "graded" if marks.handed_in else "nothing handed in"
        status = "earlier marks kept" if marks.faults and marks.score is not None else status
        own = [marks.student, marks.score, marks.max_score, marks.name, marks.roster_id, status]
        rows.append(
            [
                *own,
                " ".join(marks.attention),
                marks.adjustment,
                *(marks.tasks[t].score if t in marks.tasks else None for t in tasks),
            ]
        )
    return headings, rows


def as_csv(rows: Iterable[Iterable[str | float | None]]) -> str:
    """Write rows so that no text in them is a formula to a spreadsheet. None is an empty cell."""

    def cell(value: str | float | None) -> str:
        if isinstance(value, str):
            return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
        return "" if value is None else f"{value:.10g}"

    text = io.StringIO()
    csv.writer(text).writerows(map(cell, row) for row in rows)
    return text.getvalue()


def find_moves(
    before: list[Marks], after: list[Marks], old_bases: dict[str, Basis], bases: dict[str, Basis]
) -> list[Move]:
    earlier = {marks.student: marks for marks in before}
    moves = []
    for new in after:
        old = earlier.pop(new.student, None)
        if old is None:
            if before and new.handed_in:
                moves.append(Move(new.student, None, new.score, [], "new in the download"))
            continue
        tasks = [id for id in old.tasks | new.tasks if _points(old, id) != _points(new, id)]
        if tasks or old.score != new.score:
            why = _why(old, new, {id.partition(".")[0] for id in tasks}, old_bases, bases)
            moves.append(Move(new.student, old.score, new.score, tasks, why))
    gone = [marks for marks in earlier.values() if marks.handed_in]
    return moves + [Move(marks.student, marks.score, None, [], "no longer in the download") for marks in gone]


def _points(marks: Marks, task: str) -> tuple[float | None, float] | None:
    mark = marks.tasks.get(task)
    return (mark.score, mark.max_score) if mark else None


def _why(
    old: Marks, new: Marks, topics: set[str], old_bases: dict[str, Basis], bases: dict[str, Basis]
) -> str:
    if old.handed_in != new.handed_in:
        return "new in the download" if new.handed_in else "no longer in the download"
    changed = ["submission"] * bool(topics and old.submission != new.submission)
    for topic in sorted(topics):
        if topic in bases and topic in old_bases:
            changed += [part for part, now in bases[topic].items() if old_bases[topic].get(part) != now]
        else:
            changed.append("topics")
    changed += ["policy"] * (old.terms != new.terms)
    causes = [f"{', '.join(dict.fromkeys(changed))} changed"] * bool(changed)
    causes += [f"now out of {new.max_score:g}"] * (old.max_score != new.max_score)
    causes += ["the last run could not grade it"] * bool(old.faults and not new.faults)
    causes += ["this run could not grade it"] * bool(new.faults)
    return "; ".join(causes) or "graded again, and the code gave other answers"
