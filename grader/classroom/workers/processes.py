"""Long-lived worker processes. They are started by exec, so the caller needs no `__main__` guard."""

import os
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress

import msgspec

from grader.classroom.workers.messages import JobReply, receive, send

# The same marks whatever the machine: one order for sets, and one order of addition.
_ENVIRONMENT = (
    {"PYTHONHASHSEED": "0"}
    | {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMEXPR")}
    | {"VECLIB_MAXIMUM_THREADS": "1"}
)
_SECONDS_TO_STOP = 8


class _Process:
    def __init__(self, setup: bytes) -> None:
        self._setup = setup
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the process)
        self._process = subprocess.Popen(
            # -P: a student's random.py in the current folder must not be imported.
            [sys.executable, "-P", "-m", "grader.classroom.workers.main"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=os.environ | _ENVIRONMENT,
            # Ctrl-C is for the parent, which stops its workers itself.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    def ask(self, job: bytes, seconds: float) -> bytes:
        assert self._process.stdin and self._process.stdout
        stalled = threading.Timer(seconds, self._process.kill)
        stalled.daemon = True
        stalled.start()
        try:
            if self._setup:
                send(self._process.stdin, self._setup)
                self._setup = b""
            send(self._process.stdin, job)
            return receive(self._process.stdout)
        finally:
            stalled.cancel()

    def tell_to_stop(self) -> None:
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()

    def reap(self) -> str:
        """Wait for the end, and return what it said last."""
        assert self._process.stdout
        try:
            self._process.wait(_SECONDS_TO_STOP)
        except subprocess.TimeoutExpired:
            self._process.kill()
        status = self._process.wait()
        self._process.stdout.close()
        with self._log:
            self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - 1000))
            said = self._log.read().decode(errors="replace").strip().splitlines()
        return said[-1] if said and status > 0 else f"it ended with status {status}."


class Processes:
    """As many workers as there are threads asking at once. None starts before it is needed."""

    def __init__(self, setup: bytes) -> None:
        self._setup = setup
        self._lock = threading.Lock()
        self._idle: list[_Process] = []
        self._busy: set[_Process] = set()
        self._closed = False

    def ask(self, job: bytes, seconds: float) -> bytes:
        """Return the encoded reply to `job`. A worker that dies on it is replaced at the next job."""
        with self._lock:
            if self._closed:
                return msgspec.msgpack.encode(JobReply(lost="the batch was stopped."))
            process = self._idle.pop() if self._idle else _Process(self._setup)
            self._busy.add(process)
        reply = b""
        with suppress(EOFError, OSError, ValueError):  # ValueError: `close` has closed the pipe
            reply = process.ask(job, seconds)
        with self._lock:
            self._busy.remove(process)
            if reply and not self._closed:
                self._idle.append(process)
                return reply
        process.tell_to_stop()
        return msgspec.msgpack.encode(JobReply(lost=process.reap()))

    def close(self) -> None:
        with self._lock:
            self._closed = True
            idle, self._idle = self._idle, []
            everyone = [*idle, *self._busy]
        for process in everyone:
            process.tell_to_stop()
        for process in idle:
            process.reap()
