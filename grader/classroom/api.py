"""Grading a class from Python. docs/python-api.md has examples."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from grader.classroom.batch import BatchRun, republish, run
from grader.classroom.gradebook.grades import TEXT_COLUMNS, Grade, grades_table
from grader.classroom.inputs import Options, Remembered
from grader.classroom.output.folder import Output
from grader.classroom.store.migration import open_store
from grader.classroom.store.records import Publication, Published
from grader.classroom.workers.pool import OnProgress
from grader.model.errors import InputError, unknown
from grader.model.moves import Move
from grader.model.results import Result

if TYPE_CHECKING:
    import pandas as pd


@dataclass(repr=False)
class Batch:
    """A graded class. The last three fields describe the run, and are empty after `read_batch`."""

    out: Path
    topics: list[str]
    marks: list[Grade]
    unmatched: list[str]
    warnings: list[str]
    uploads: list[Path]
    layout: str = ""
    graded: int = 0
    moves: list[Move] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"<Batch of {len(self.marks)} students on {', '.join(self.topics)}, in {self.out}>"

    @property
    def report(self) -> Path:
        return Output(self.out).report

    @property
    def exit_status(self) -> int:
        return 3 if any(marks.faults for marks in self.marks) else 0

    @property
    def grades(self) -> "pd.DataFrame":
        """One row for each student, as in grades.csv. A mark that was not graded is NaN."""
        import pandas as pd

        headings, *rows = grades_table(self.marks)
        numbers = [name for name in headings if name not in TEXT_COLUMNS]
        return pd.DataFrame(rows, columns=headings).astype(dict.fromkeys(numbers, float))

    @property
    def tasks(self) -> "pd.DataFrame":
        """One row for each student and task."""
        import pandas as pd

        rows = [
            (marks.student, id.partition(".")[0], id, task.status, task.score, task.max_score, task.mistake)
            for marks in self.marks
            for id, task in marks.tasks.items()
        ]
        headings = ["student", "topic", "task", "status", "score", "max_score", "mistake"]
        return pd.DataFrame(rows, columns=headings).astype({"score": float})

    def result(self, student: str | int) -> Result:
        """Return all that one student is told."""
        folders = {marks.student: marks.folder for marks in self.marks}
        if (student := str(student)) not in folders:
            raise InputError(unknown("student", student, folders))
        return msgspec.json.decode(Output(self.out).results(folders[student]).read_bytes(), type=Result)


def grade_batch(
    submissions: Path | str,
    out: Path | str,
    *,
    course: Path | str = ".",
    topics: Iterable[str] | str | None = None,
    jobs: int | None = None,
    sandbox: bool = True,
    roster: Remembered = None,
    column: str | None = None,
    policy: Remembered = None,
    reveal: bool = False,
    regrade: bool = False,
    scheduler: str | None = None,
    progress: OnProgress | None = None,
) -> Batch:
    """Do what `grade batch` does, without printing. Unusable input raises `InputError`.

    `topics`, `roster`, `column` and `policy` default to those of the last run on `out`. False stops using
    a file, and an empty list of topics means those that most of the class started.
    `progress` is called with what is being done, how many are done, and of how many.
    """
    if jobs is not None and jobs < 1:
        raise InputError("jobs must be 1 or more.")
    if jobs and scheduler:
        raise InputError("--jobs does not apply with --scheduler: the cluster's threads decide.")
    names = [name.strip() for name in (topics.split(",") if isinstance(topics, str) else topics or ())]
    options = Options(
        submissions=Path(submissions),
        course=Path(course),
        topics=None if topics is None else [name for name in names if name],
        jobs=jobs,
        sandbox=sandbox,
        roster=roster,
        column=column,
        policy=policy,
        reveal=reveal,
        regrade=regrade,
        scheduler=scheduler,
    )
    return _after(run(options, Output(Path(out)), progress or (lambda doing, done, total: None)), out)


def publish(out: Path | str, *, reveal: bool = False) -> Batch:
    """Write an output folder's pages, tables and uploads again, with its roster and policy as they are now.

    No student code runs, and neither the course nor the download is needed.
    """
    return _after(republish(Output(Path(out)), reveal), out)


def read_batch(out: Path | str) -> Batch:
    """Open the output folder of a finished batch. Nothing is run."""
    output = Output(Path(out))
    with open_store(output) as store:
        last, grades = store.get(Publication), [own.grade for own in store.all(Published).values()]
    if not last or output.unfinished:
        raise InputError(f"{out} holds no finished batch; run `grade batch` with it as --out, to the end.")
    uploads = [output.upload / name for name in last.uploads]
    return Batch(output.root, last.topics, grades, last.unmatched, last.warnings, uploads)


def _after(finished: BatchRun, out: Path | str) -> Batch:
    batch = read_batch(out)
    warnings = finished.notes + batch.warnings
    return replace(
        batch, warnings=warnings, layout=finished.layout, graded=finished.graded, moves=finished.moves
    )
