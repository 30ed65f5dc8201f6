"""The store. Each write is one short transaction, so a second process can write while a batch runs."""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

from msgspec import DecodeError
from msgspec.msgpack import decode, encode
from msgspec.structs import replace

from grader.classroom.store.records import Evaluation, FileList, LogEntry
from grader.files.disk import digest
from grader.files.formats import refuse_newer
from grader.model.errors import InputError
from grader.model.graded import Graded
from grader.model.marks import BY_CHECKS, Mark, Response
from grader.model.moves import Move
from grader.model.submission import Submission

STORE_FORMAT = 3  # format 1 was a folder of files; migration.py reads it
Record = TypeVar("Record")

_SCHEMA = (
    "CREATE TABLE records (kind TEXT, name TEXT, record BLOB, PRIMARY KEY (kind, name))",
    "CREATE TABLE files (digest TEXT PRIMARY KEY, content BLOB)",
    # A complete evaluation stays when a later one fails, so that a fault takes no mark away.
    """CREATE TABLE evaluations (id INTEGER PRIMARY KEY AUTOINCREMENT, student TEXT, topic TEXT,
        complete INTEGER, label BLOB, graded BLOB, UNIQUE (student, topic, complete))""",
    """CREATE TABLE responses (student TEXT, task TEXT, digest TEXT, record BLOB,
        PRIMARY KEY (student, task, digest))""",
    """CREATE TABLE marks (id INTEGER PRIMARY KEY, student TEXT, task TEXT, points REAL, source TEXT,
        response TEXT, given TEXT)""",
    "CREATE INDEX marks_of_student ON marks (student, task)",
    "CREATE TABLE moves (id INTEGER PRIMARY KEY, at TEXT, record BLOB)",
)
_FORMAT_3 = (
    "ALTER TABLE marks ADD COLUMN record BLOB",  # all of a person's mark; format 2 had only its points
    "CREATE INDEX marks_of_response ON marks (task, response)",
    "CREATE TABLE changes (id INTEGER PRIMARY KEY, record BLOB)",
)


class Store:
    def __init__(self, file: Path | None, seconds_to_wait: float = 60) -> None:
        """Open `file`, or a store in memory. It keeps SQLite's plain journal: WAL is unsafe on a network."""
        self._file = file
        self._db = sqlite3.connect(
            file or ":memory:", seconds_to_wait, isolation_level=None, check_same_thread=False
        )
        try:
            refuse_newer(self._format(), STORE_FORMAT, file)
        except InputError:
            self.close()
            raise

    def close(self) -> None:
        self._db.close()

    def _format(self) -> int:
        return int(self._sql("PRAGMA user_version")[0][0])

    @property
    def is_new(self) -> bool:
        return not self._format()

    def upgrade(self) -> None:
        """Create the tables, or add to them what this format has. Nothing is rewritten or dropped."""
        if self._format() < STORE_FORMAT:
            with self.transaction():
                found = self._format()  # another process may have been first
                steps = _SCHEMA * (found < 2) + _FORMAT_3 * (found < 3)
                for statement in (*steps, f"PRAGMA user_version = {STORE_FORMAT}"):
                    self._sql(statement)

    @property
    def version(self) -> int:
        """A number that changes whenever another process writes."""
        return int(self._sql("PRAGMA data_version")[0][0])

    def _sql(self, statement: str, *values: object) -> list[Any]:
        try:
            return self._db.execute(statement, values).fetchall()
        except sqlite3.OperationalError as error:  # a full disk, a read-only one, a lock that is never freed
            raise OSError(None, str(error), str(self._file)) from None
        except sqlite3.DatabaseError as error:
            raise InputError(
                f"{self._file} is damaged ({error}); restore it from a backup, or choose a new --out."
            ) from None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Store all the writes inside, or none. One inside another joins it."""
        if self._db.in_transaction:
            yield
            return
        self._sql("BEGIN IMMEDIATE")
        try:
            yield
            self._sql("COMMIT")
        finally:
            self._db.rollback()

    # Records are filed under their class's name, so renaming a class in records.py is a new format.
    # A kind of which there is only one needs no name of its own.

    def get(self, kind: type[Record], name: str = "") -> Record | None:
        rows = self._sql("SELECT record FROM records WHERE kind = ? AND name = ?", kind.__name__, name)
        return decode(rows[0][0], type=kind) if rows else None

    def all(self, kind: type[Record]) -> dict[str, Record]:
        rows = self._sql("SELECT name, record FROM records WHERE kind = ? ORDER BY rowid", kind.__name__)
        return {name: decode(record, type=kind) for name, record in rows}

    def put(self, record: object, name: str = "") -> None:
        self._sql(
            "INSERT INTO records VALUES (?, ?, ?) ON CONFLICT (kind, name) "
            "DO UPDATE SET record = excluded.record WHERE record != excluded.record",
            *(type(record).__name__, name, encode(record)),
        )

    def replace_all(self, kind: type[Record], records: dict[str, Record]) -> None:
        """Make these the only records of their kind, in this order."""
        with self.transaction():
            names = self._sql("SELECT name FROM records WHERE kind = ? ORDER BY rowid", kind.__name__)
            if [name for (name,) in names] != list(records):
                self._sql("DELETE FROM records WHERE kind = ?", kind.__name__)
            for name, record in records.items():
                self.put(record, name)

    # Handed-in files

    def add_submissions(self, submissions: dict[str, Submission]) -> None:
        """Keep each under its fingerprint. A file that many students hand in is kept once."""
        with self.transaction():
            for fingerprint, submission in submissions.items():
                digests = {name: hashlib.sha256(data).hexdigest() for name, data in submission.files.items()}
                for name, key in digests.items():
                    self._sql("INSERT OR IGNORE INTO files VALUES (?, ?)", key, submission.files[name])
                self.put(FileList(digests, submission.notes), fingerprint)

    def file_list(self, fingerprint: str) -> FileList:
        return self.get(FileList, fingerprint) or FileList({})

    def submission(self, student: str, fingerprint: str) -> Submission:
        file_list = self.file_list(fingerprint)
        files = {
            name: content
            for name, digest in file_list.files.items()
            for (content,) in self._sql("SELECT content FROM files WHERE digest = ?", digest)
        }
        return Submission(student, files, file_list.notes)

    # Evaluations, responses and marks

    def add_evaluation(self, student: str, topic: str, label: Evaluation, graded: Graded) -> None:
        """Keep what the checks found, with the responses that they saw and the marks that they gave."""
        with self.transaction():
            responses = self._with_figures(student, topic, label, graded)
            digests = {response.task: response.digest for response in responses}
            self._sql("DELETE FROM evaluations WHERE (student, topic, complete) = (?, ?, 0)", student, topic)
            row = (student, topic, not label.ungraded, encode(label), encode(graded))
            self._sql("REPLACE INTO evaluations VALUES (NULL, ?, ?, ?, ?, ?)", *row)
            for found in responses:
                self._sql(
                    "REPLACE INTO responses VALUES (?, ?, ?, ?)",
                    student,
                    found.task,
                    found.digest,
                    encode(found),
                )
            for task in (task for task in graded.result.tasks if task.id not in label.ungraded):
                self._sql(
                    "DELETE FROM marks WHERE (student, task, source) = (?, ?, ?)", student, task.id, BY_CHECKS
                )
                # Where no response could be picked out, the mark is for the submission as a whole.
                seen = digests.get(task.id, label.submission)
                self.add_mark(student, Mark(task.id, task.score, BY_CHECKS, seen))
                if task.status == "unmarked":
                    self._share_mark(student, task.id, seen)

    def _with_figures(self, student: str, topic: str, label: Evaluation, graded: Graded) -> list[Response]:
        """A figure is part of the answer that a person judges, but drawing it again changes nothing."""
        figures = {t.id: t.pictures for t in graded.result.tasks if t.status == "unmarked" and t.pictures}
        last = self.evaluations(student, complete=True).get(topic) if figures else None
        same_work = last and last.submission == label.submission
        seen = {m.task: m.response for m in self.marks(student) if m.source == BY_CHECKS} if same_work else {}

        def whole(found: Response) -> Response:
            if seen.get(found.task, "").startswith(f"{found.digest}-"):
                return replace(found, digest=seen[found.task])
            return replace(found, digest=f"{found.digest}-{digest(encode(figures[found.task]))}")

        return [whole(found) if found.task in figures else found for found in graded.responses]

    def _share_mark(self, student: str, task: str, response: str) -> None:
        """An answer that arrives late gets the mark that the identical ones were given."""
        given = self._marks("task = ? AND response = ? AND source != ?", task, response, BY_CHECKS)
        shared = [mark for _, _, mark in given if mark.scope == "identical"]
        if shared and not shared[-1].withdrawn and all(whose != student for _, whose, _ in given):
            self.add_mark(student, shared[-1])

    def evaluations(self, student: str, *, complete: bool) -> dict[str, Evaluation]:
        """Return by topic the last evaluations without a fault, or else those with one that came since."""
        query = "SELECT topic, label FROM evaluations WHERE student = ? AND complete = ?"
        return {topic: decode(label, type=Evaluation) for topic, label in self._sql(query, student, complete)}

    def evaluation_ids(self, student: str) -> list[int]:
        """Return numbers that change whenever the student is evaluated."""
        return [
            id for (id,) in self._sql("SELECT id FROM evaluations WHERE student = ? ORDER BY id", student)
        ]

    def evaluated_since(self, id: int) -> list[tuple[int, str, str, bool]]:
        """Return the id, student, topic and completeness of each later evaluation, the oldest first."""
        return self._sql("SELECT id, student, topic, complete FROM evaluations WHERE id > ? ORDER BY id", id)

    def graded(self, student: str, topic: str, *, complete: bool = True) -> Graded | None:
        query = "SELECT graded FROM evaluations WHERE (student, topic, complete) = (?, ?, ?)"
        rows = self._sql(query, student, topic, complete)
        try:
            return decode(rows[0][0], type=Graded) if rows else None
        except DecodeError:  # another version of fairmark wrote it, so it is about to be replaced
            return None

    def response(self, student: str, task: str, digest: str) -> Response | None:
        """Return the response that a mark was given for, also after the student has changed it."""
        query = "SELECT record FROM responses WHERE (student, task, digest) = (?, ?, ?)"
        rows = self._sql(query, student, task, digest)
        return decode(rows[0][0], type=Response) if rows else None

    def add_mark(self, student: str, mark: Mark) -> None:
        """Add a mark. One that a person gave is never changed or removed; a later one outranks it."""
        self._sql(
            "INSERT INTO marks VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            *(student, mark.task, mark.points, mark.source, mark.response, datetime.now(UTC).isoformat()),
            None if mark.source == BY_CHECKS else encode(mark),
        )

    def marks(self, student: str) -> list[Mark]:
        """Return the checks' latest marks and all that people gave, the oldest first."""
        return [mark for _, _, mark in self._marks("student = ?", student)]

    def marks_since(self, id: int) -> list[tuple[int, str, Mark]]:
        """Return the id, student and mark of all that people gave later, the oldest first."""
        return self._marks("id > ? AND source != ?", id, BY_CHECKS)

    def _marks(self, condition: str, *values: object) -> list[tuple[int, str, Mark]]:
        columns = "id, student, record, task, points, source, response"
        rows = self._sql(f"SELECT {columns} FROM marks WHERE {condition} ORDER BY id", *values)
        return [
            (id, student, decode(record, type=Mark) if record else Mark(*plain))
            for id, student, record, *plain in rows
        ]

    # The log of what markers did

    def add_change(self, change: LogEntry) -> None:
        self._sql("INSERT INTO changes VALUES (NULL, ?)", encode(change))

    def changes_since(self, id: int) -> list[tuple[int, LogEntry]]:
        rows = self._sql("SELECT id, record FROM changes WHERE id > ? ORDER BY id", id)
        return [(id, decode(record, type=LogEntry)) for id, record in rows]

    @property
    def last_change(self) -> int:
        return int(self._sql("SELECT max(id) FROM changes")[0][0] or 0)

    # The history of marks

    def add_moves(self, when: str, moves: Iterable[Move]) -> None:
        with self.transaction():
            for move in moves:
                self._sql("INSERT INTO moves VALUES (NULL, ?, ?)", when, encode(move))

    def moves(self) -> list[tuple[str, Move]]:
        rows = self._sql("SELECT at, record FROM moves ORDER BY id")
        return [(when, decode(record, type=Move)) for when, record in rows]
