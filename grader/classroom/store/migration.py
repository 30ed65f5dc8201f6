"""Opens an output folder's store, and fills a new one from the files of format 1 where they exist."""

import csv
import io
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

import msgspec

from grader.classroom.gradebook.grades import Grade, as_csv
from grader.classroom.output.folder import Output
from grader.classroom.output.names import tag
from grader.classroom.store import records
from grader.classroom.store.database import Store
from grader.files.disk import digest
from grader.intake.downloads.handin import Handin
from grader.model.errors import InputError
from grader.model.graded import Graded
from grader.model.moves import Move
from grader.model.results import Result, rounded


@contextmanager
def open_store(output: Output, *, to_write: bool = False) -> Iterator[Store]:
    """Reading changes no file. To write, claim the output folder first."""
    store = Store(output.store if to_write or output.store.exists() else None)
    if store.is_new and not to_write:
        store.close()
        store = Store(None)
    with closing(store):
        old = output.store.with_name("batch.json")
        if store.is_new:
            with store.transaction():
                store.upgrade()
                try:
                    if old.exists():
                        _migrate(msgspec.json.decode(old.read_bytes()), output, store)
                except (ValueError, KeyError, TypeError):
                    raise InputError(
                        f"{old} is damaged; delete it and run again, with any --roster and --policy."
                    ) from None
        if to_write:
            store.upgrade()
            old.unlink(missing_ok=True)
            shutil.rmtree(old.with_name("marks"), ignore_errors=True)
        yield store


def _migrate(state: dict[str, Any], output: Output, store: Store) -> None:
    store.put(msgspec.convert(state, records.RememberedOptions))
    for topic, parts in state["bases"].items():
        store.put(records.Basis({"fairmark": parts["fairmark"]}), topic)
    grades = [_student(entry["marks"], output, store) for entry in state["entries"].values()]

    # What format 1 would have written, so that an edit by hand is noticed.
    tasks = list(dict.fromkeys(task for grade in grades for task in grade.tasks))
    table = as_csv(
        [["student", "score", "max_score", "name", "roster_id", "status", "notes", "adjustment", *tasks]]
        + [
            [
                g.student,
                g.score,
                g.max_score,
                g.name,
                g.roster_id,
                g.status,
                " ".join(g.attention),
                g.adjustment,
            ]
            + [g.tasks[task].score for task in tasks]
            for g in grades
        ]
    )
    moves = _moves(output, {grade.student: grade.name for grade in grades})
    history = [["when", "student", "before", "after", "why", "tasks"]]
    changes = as_csv(
        [*history, *([when, m.student, m.before, m.after, m.why, " ".join(m.tasks)] for when, m in moves)]
    )
    digests = {"grades.csv": digest(table), "changes.csv": digest(changes)}
    digests |= {f"upload/{name}": "unknown" for name in state["uploads"] if not name.endswith(".zip")}
    for when, move in moves:
        store.add_moves(when, [move])
    told = (state["unmatched"], state["warnings"], state["uploads"], len(moves))
    store.put(records.Publication(list(state["bases"]), *told, digests=digests))


def _student(marks: dict[str, Any], output: Output, store: Store) -> Grade:
    from grader.reports.class_summary import student_row

    grade, submission = msgspec.convert(marks, Grade), marks["submission"]
    result = Result.of(grade.student, [], [])
    with suppress(OSError, ValueError):
        result = msgspec.json.decode(output.results(grade.folder).read_bytes(), type=Result)
    result.name, result.score, result.max_score = grade.name, grade.score, grade.max_score
    for first in result.adjustments[:1]:
        first.late = first.comment.startswith("Handed in ") and first.comment.endswith("% off.")
        grade.late_penalty = first.points if first.late else 0.0
    grade.manual_adjustment = rounded(grade.adjustment - grade.late_penalty)

    labels, started = {}, []
    files: dict[str, str] = {}
    scores: dict[str, tuple[float | None, float]] = {}
    with suppress(OSError, ValueError):
        cache = msgspec.msgpack.decode((output.store.with_name("marks") / tag(grade.student)).read_bytes())
        for topic, (_, encoded) in cache["topics"].items():
            graded = msgspec.msgpack.decode(encoded, type=Graded)
            graded.result.tasks = [task.out_of(task.max_score) for task in graded.result.tasks]  # rounds them
            labels[topic] = records.Evaluation(submission, topic)
            store.add_evaluation(grade.student, topic, labels[topic], graded)
            files |= dict.fromkeys(graded.files, "")
            scores |= {task.id: (task.score, task.max_score) for task in graded.result.tasks}
            started += [topic] * any(task.status != "missing" for task in graded.result.tasks)
    if grade.handed_in:
        handin = Handin(grade.student, {}, grade.name, [grade.roster_id])
        store.put(records.Work(handin, "plain", submission), grade.student)
        store.put(records.FileList(files, [], records.Survey(started), has_content=False), submission)
    whole = Graded(result, attention=grade.attention)
    row = student_row(whole, detail=output.detail_link(grade.folder), handed_in=grade.handed_in)
    store.put(
        records.Published(grade, msgspec.msgpack.encode(row), labels, submission, scores), grade.student
    )
    return grade


def _moves(output: Output, names: dict[str, str]) -> list[tuple[str, Move]]:
    """A row that cannot be read was edited by hand, so publishing keeps a copy of the file."""
    text = output.changes.read_text("utf-8-sig", "replace") if output.changes.exists() else ""
    moves = []
    for row in csv.reader(io.StringIO(text)):
        with suppress(ValueError):
            when, student, *scores, why, tasks = row[:6]
            before, after = (float(score) if score else None for score in scores)
            student = student if student in names else student.removeprefix("'")
            unknown = dict.fromkeys(tasks.split(), (None, None))  # format 1 kept no figures for tasks
            moves.append((when, Move(student, before, after, {**unknown}, why, names.get(student, ""))))
    return moves
