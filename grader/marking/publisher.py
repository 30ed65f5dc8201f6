"""Keeps the feedback, the report, grades.csv and the uploads up to date with the marks.

It publishes in a process of its own, so that no marker's page waits for it.
"""

import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from grader.classroom.output.folder import Output
from grader.model.errors import FairmarkError

if TYPE_CHECKING:
    from grader.marking.markbook import Markbook

_SECONDS_BETWEEN = 10


class Publisher:
    def __init__(self, book: "Markbook", output: Output) -> None:
        self._book, self._output = book, output
        self._wake, self._stopping = threading.Event(), False
        self._thread = threading.Thread(target=self._keep_up, daemon=True)
        self.is_busy = False
        self.problem = ""  # why the last try failed
        self.notes: list[str] = []  # on files that had been edited by hand

    def start(self) -> None:
        self._thread.start()

    def hurry(self) -> None:
        self.is_busy = True
        self._wake.set()

    def stop(self) -> None:
        """Publish what is left, then end."""
        self._stopping = True
        self._wake.set()
        self._thread.join()
        if self._is_behind():
            self._publish()

    def _is_behind(self) -> bool:
        with suppress(OSError, FairmarkError), self._book.opened() as book:
            return not book.is_published
        return True

    def _keep_up(self) -> None:
        rest = 0.0
        while True:
            asked = self._wake.wait(rest)
            self._wake.clear()
            if self._stopping:
                return
            began = time.monotonic()
            if asked or self._is_behind():
                self._publish()
            else:
                self.problem = ""  # a batch has published the marks in the meantime
            rest = max(_SECONDS_BETWEEN, 5 * (time.monotonic() - began))

    def _publish(self) -> None:
        self.is_busy = True
        command = [sys.executable, "-P", "-X", "utf8", "-m", __name__, str(self._output.root)]
        try:
            # In its own session, Ctrl-C lets it finish.
            done = subprocess.run(
                command,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
            self.notes += done.stdout.splitlines()
            self.problem = (done.stderr.strip().rpartition("\n")[2] or "It was stopped.") * bool(
                done.returncode
            )
        except OSError as error:
            self.problem = str(error)
        self.is_busy = self._wake.is_set() and not self._stopping


if __name__ == "__main__":
    from grader.classroom.batch import republish

    try:
        for note in republish(Output(Path(sys.argv[1])), reveal=None).notes:
            print(note)
    except FairmarkError as error:
        sys.exit(" ".join(str(error).split()))
    except OSError as error:
        sys.exit(
            f"{error.filename or 'A file'} cannot be written: {error.strerror or error}. "
            "Is it open in a program?"
        )
