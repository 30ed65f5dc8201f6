"""The two ways to hold a runner: forked from the warm server, or started on its own."""

import os
import queue
import select
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol


class Process(Protocol):
    pid: int

    def exchange(self, outgoing: bytearray, seconds: float) -> bytes | None:
        """Send some of `outgoing`, and return what arrives in time: b"" at the end, None for nothing."""

    def end(self) -> int:
        """Kill it, and return its exit status."""


class Forked:
    def __init__(self, pid: int, reading: int, writing: int, reap: Callable[[int], int]) -> None:
        self.pid, self.reading, self.writing, self.reap = pid, reading, writing, reap
        os.set_blocking(writing, False)  # a runner that stops reading must not hold up the judge
        self.poller = select.poll()
        self.poller.register(reading, select.POLLIN)

    def exchange(self, outgoing: bytearray, seconds: float) -> bytes | None:
        if outgoing:
            try:
                del outgoing[: os.write(self.writing, outgoing)]
            except BlockingIOError:
                pass
            except BrokenPipeError:
                outgoing.clear()
        if outgoing:
            self.poller.register(self.writing, select.POLLOUT)
        ready = self.poller.poll(seconds * 1000)
        if outgoing:
            self.poller.unregister(self.writing)
        return os.read(self.reading, 65536) if any(found == self.reading for found, _ in ready) else None

    def end(self) -> int:
        os.close(self.reading)
        os.close(self.writing)
        return self.reap(self.pid)


class Spawned:
    """Needs no fork, signal or resource limit, so it works on macOS and Windows."""

    def __init__(self, environment: dict[str, str], modules: list[str]) -> None:
        self.child = subprocess.Popen(
            [sys.executable, "-P", "-m", "grader.execution.launch.spawned", *modules],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            bufsize=0,
        )
        self.pid = self.child.pid
        self.incoming: queue.Queue[bytes] = queue.Queue(maxsize=16)
        self.waiting: queue.Queue[bytes] = queue.Queue()
        self.ended = False
        # Pipes cannot be polled on Windows, so threads do the waiting.
        for work in (self._read, self._write):
            threading.Thread(target=work, daemon=True).start()

    def _read(self) -> None:
        assert self.child.stdout
        with self.child.stdout as stream:
            while not self.ended:
                data = stream.read(65536)
                self.incoming.put(data)
                if not data:
                    return

    def _write(self) -> None:
        assert self.child.stdin
        with suppress(OSError), self.child.stdin as stream:
            while data := memoryview(self.waiting.get()):
                while data:
                    data = data[stream.write(data) :]

    def exchange(self, outgoing: bytearray, seconds: float) -> bytes | None:
        if outgoing:
            self.waiting.put(bytes(outgoing))
            outgoing.clear()
        try:
            return self.incoming.get(timeout=seconds)
        except queue.Empty:
            return None

    def end(self) -> int:
        import psutil

        self.ended = True
        with suppress(psutil.Error):
            # On Windows, a virtual environment's python.exe only launches the real one.
            for child in psutil.Process(self.pid).children(recursive=True):
                child.kill()
        self.child.kill()
        self.waiting.put(b"")
        with suppress(queue.Empty):
            while True:
                self.incoming.get_nowait()
        return self.child.wait()
