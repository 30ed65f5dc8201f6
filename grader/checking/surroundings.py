"""What a running case shares with the code that it calls: its folder, its output and its arguments."""

import io
import sys
from collections import deque
from pathlib import Path
from typing import Any, NamedTuple

import pytest

from grader.execution.in_place import Parts, put
from grader.execution.protocol import Reply, Request
from grader.execution.shared_folder import FolderContent, Saved, read_files, save_files
from grader.execution.wire import FOLDER
from grader.model.topic import TopicSpec

_MOST_BORROWED = 32


class PrintedText(NamedTuple):
    out: str
    err: str


class Printed:
    """The judge's `capsys`."""

    def __init__(self) -> None:
        self.out, self.err = io.StringIO(), io.StringIO()

    def readouterr(self) -> PrintedText:
        text = PrintedText(self.out.getvalue(), self.err.getvalue())
        for stream in (self.out, self.err):
            stream.seek(0)
            stream.truncate()
        return text


class Surroundings:
    def __init__(self, fixtures: pytest.FixtureRequest, topic: TopicSpec) -> None:
        self.topic = topic
        has = fixtures.fixturenames
        self.folder = str(fixtures.getfixturevalue("tmp_path")) if "tmp_path" in has else ""
        self.undo: list[tuple[Any, Any]] = []
        # Attributes that the check holds, and may change: how to reach each one's original, and its parts.
        self.borrowed: deque[tuple[Any, Parts]] = deque(maxlen=_MOST_BORROWED)
        self.is_over = False
        self._stdout = None if "capsys" in has else sys.stdout
        self._of_reference: Saved = {}

    @staticmethod
    def of(fixtures: pytest.FixtureRequest, topic: TopicSpec) -> "Surroundings":
        """Return those of the running case."""
        stash = fixtures.node.stash
        if _KEY not in stash or stash[_KEY].is_over:
            stash[_KEY] = Surroundings(fixtures, topic)
            fixtures.node.addfinalizer(stash[_KEY].close)
        found: Surroundings = stash[_KEY]
        return found

    @property
    def listens(self) -> bool:
        """Tell whether the check is reading what is printed."""
        return sys.stdout is not self._stdout

    def files(self, mode: str, arguments: bytes) -> FolderContent | None:
        """A file that the reference saved goes to the student's code only if an argument names it."""
        if not self.folder:
            return None
        return {
            name: content
            for name, content in read_files(Path(self.folder)).items()
            if mode == "reference" or self._of_reference.get(name) != content or name.encode() in arguments
        }

    def receive(self, request: Request, reply: Reply) -> None:
        """Print and save what the call did."""
        if request.listens:
            sys.stdout.write(reply.printed.replace(FOLDER, self.folder))
            sys.stderr.write(reply.printed_errors.replace(FOLDER, self.folder))
        if self.folder:
            save_files(Path(self.folder), reply.saved)
            if request.mode == "reference":
                self._of_reference |= reply.saved

    def close(self) -> None:
        """Put the arguments back: they may be parameters, which the next student's case uses too."""
        self.is_over = True
        self.borrowed.clear()
        while self.undo:
            put(*self.undo.pop())


_KEY = pytest.StashKey[Surroundings]()
