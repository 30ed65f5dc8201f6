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

from grader.classroom.store.records import Evaluation, FileList
from grader.files.formats import refuse_newer
from grader.model.errors import InputError
from grader.model.graded import Graded
from grader.model.marks import BY_CHECKS, Mark, Response
from grader.model.moves import Move
from grader.model.submission import Submission

STORE_FORMAT = 2  # format 1 was a folder of files; migration.py reads it
Record = TypeVar("Record")

_SECONDS_TO_WAIT = 60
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


class Store:
    def __init__(self, file: Path | None) -> None:
        """Open `file`, or a store in memory. It keeps SQLite's plain journal: WAL is unsafe on a network."""
        self._file = file
        self._db = sqlite3.connect(file or ":memory:", _SECONDS_TO_WAIT, isolation_level=None)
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

    def create(self) -> None:
        with self.transaction():
            for statement in (*_SCHEMA, f"PRAGMA user_version = {STORE_FORMAT}"):
                self._sql(statement)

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
                for name, digest in digests.items():
                    self._sql("INSERT OR IGNORE INTO files VALUES (?, ?)", digest, submission.files[name])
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
        digests = {response.task: response.digest for response in graded.responses}
        with self.transaction():
            self._sql("DELETE FROM evaluations WHERE (student, topic, complete) = (?, ?, 0)", student, topic)
            row = (student, topic, not label.ungraded, encode(label), encode(graded))
            self._sql("REPLACE INTO evaluations VALUES (NULL, ?, ?, ?, ?, ?)", *row)
            for found in graded.responses:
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

    def evaluations(self, student: str, *, complete: bool) -> dict[str, Evaluation]:
        """Return by topic the last evaluations without a fault, or else those with one that came since."""
        query = "SELECT topic, label FROM evaluations WHERE student = ? AND complete = ?"
        return {topic: decode(label, type=Evaluation) for topic, label in self._sql(query, student, complete)}

    def evaluation_ids(self, student: str) -> list[int]:
        """Return numbers that change whenever the student is evaluated."""
        return [
            id for (id,) in self._sql("SELECT id FROM evaluations WHERE student = ? ORDER BY id", student)
        ]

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
            "INSERT INTO marks VALUES (NULL, ?, ?, ?, ?, ?, ?)",
            *(student, mark.task, mark.points, mark.source, mark.response, datetime.now(UTC).isoformat()),
        )

    def marks(self, student: str) -> list[Mark]:
        """Return the checks' latest marks and all that people gave, the oldest first."""
        query = "SELECT task, points, source, response FROM marks WHERE student = ? ORDER BY id"
        return [Mark(*row) for row in self._sql(query, student)]

    # The history of marks

    def add_moves(self, when: str, moves: Iterable[Move]) -> None:
        with self.transaction():
            for move in moves:
                self._sql("INSERT INTO moves VALUES (NULL, ?, ?)", when, encode(move))

    def moves(self) -> list[tuple[str, Move]]:
        rows = self._sql("SELECT at, record FROM moves ORDER BY id")
        return [(when, decode(record, type=Move)) for when, record in rows]
