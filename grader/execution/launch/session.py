"""The judge's hold on one runner: its scratch folder, its messages, and the limits enforced from outside."""

import os
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import msgspec

from grader.execution import protocol
from grader.execution.launch.server import Server
from grader.execution.protocol import Failed, Fault, Imported, Importing, Reply, Running, UseLibrary
from grader.execution.runner.timer import GAVE_UP
from grader.model import limits
from grader.model.declaration import is_from_scratch
from grader.model.errors import FairmarkError

_LOOK_EVERY = 0.05  # seconds
_GRACE_SECONDS = 0.5  # lets the runner's own timer ring first
_LONGEST_MESSAGE = limits.REPLY_BYTES + 2 * limits.MB
_MOST_THREADS = 256
_ALL_IMPORTS_SECONDS = 180.0  # a virus scanner may read each file of a library first
_BUSIEST = 20  # a process that gets this part of a core, or more, is taken to be at work
_KILLED = -9  # the exit status after SIGKILL
# All that a from-scratch runner may borrow once it has seen a task's input: what pandas itself asks of SciPy.
_FOR_PANDAS = re.compile(
    r"\w+\.__version__|[\w.]+\.__all__|scipy\.constants\.\w+|scipy\.signal\.windows\.[a-z][a-z_]+"
    r"|scipy\.stats\.(spearmanr|kendalltau|gaussian_kde)|scipy\.interpolate\.(interp1d|UnivariateSpline"
    r"|CubicSpline|Akima1DInterpolator|BPoly\.from_derivatives|(barycentric|krogh|pchip)_interpolate)"
)
_OF_THEIR_RESULTS = ("", "evaluate", "__getitem__", "__iter__", "__next__")


class Ended(Exception):
    """The runner is gone; `reply` says why."""

    def __init__(self, fault: Fault, message: str = "", *, is_graders: bool = False) -> None:
        self.reply = Reply(fault=fault, message=message)
        self.is_graders = is_graders  # so the runner says, though student code has run in it


@dataclass
class Allowance:
    """What a runner may still use. CPU time decides, so that load on the machine does not."""

    seconds: float
    idle: float
    used: float = 0.0  # as seen from outside


class Session:
    def __init__(
        self, server: Server, datasets: Path, subfolder: str = "", forbid: Sequence[str] = ()
    ) -> None:
        """`forbid` names what none of the tasks in this runner may use."""
        self.scratch = Path(tempfile.mkdtemp(dir=server.folder))
        self.folder = self.scratch / "work" / subfolder
        self.folder.mkdir(parents=True)
        self.server, self.portable = server, server.portable
        self.datasets, self.is_light = datasets, is_from_scratch(forbid)
        self.process = server.start(self.is_light)
        self.is_answering = False  # it has been sent a task's input
        self.is_untouched = True  # no code of a student's has run, so the runner can be believed
        self.for_imports = Allowance(_ALL_IMPORTS_SECONDS, _ALL_IMPORTS_SECONDS)
        self.is_importing = self.portable  # Python itself, at first
        self.import_seconds = 0.0  # since the last reply
        self.given = (0, 0)  # bytes and files in its folder that the runner did not write
        self.queued = 0.0  # how long it may still be waiting for a core
        self.lender: tuple[Session, Allowance] | None = None
        self.alive = True
        self.outgoing, self.incoming = bytearray(), bytearray()
        self.watched: Any = None
        self.looked = time.monotonic()
        self.cpu: float | None = None
        self.send(protocol.Setup(bytes(self.scratch), bytes(self.folder), bytes(datasets)))

    def allowance(self, seconds: float) -> Allowance:
        self.cpu = None
        return Allowance(seconds, max(limits.IDLE_SECONDS, seconds if self.portable else 0))

    def send(self, message: protocol.Message) -> None:
        if isinstance(message, protocol.Call) and not self.is_answering:
            self.is_answering, self.is_untouched = True, False
            self._dismiss_lender()  # top-level code could have it do anything
        elif self.portable and isinstance(message, protocol.LoadStudent | protocol.LoadReference):
            self.given = _contents(self.scratch, sys.maxsize)  # without links, all the course's data is here
        self.outgoing += protocol.framed(message)

    def receive(self, allowance: Allowance) -> protocol.FromRunner:
        """Wait for the next message. Past a limit, end the runner and raise Ended."""
        try:
            while self._handle(
                message := self._receive(self.for_imports if self.is_importing else allowance)
            ):
                pass
            return message
        except (Ended, FairmarkError):
            self.close()
            raise

    def _handle(self, message: protocol.FromRunner) -> bool:
        """Take note of a message. Return True if it concerns nobody else."""
        if isinstance(message, UseLibrary) and self.is_light:
            self.send(self._borrow(message))
        elif isinstance(message, Importing) and self.portable:  # a confined runner cannot stop its clock
            self.is_importing = True
        elif isinstance(message, Imported) and self.portable:
            self.is_importing, self.cpu = False, None
            self.import_seconds += message.seconds if self.is_answering else 0.0
        elif isinstance(message, Failed):
            cause = f"fairmark's own code failed with {message.cause[:600]}"
            if self.is_untouched:
                raise graders_fault(cause)
            raise Ended("crashed", cause, is_graders=True)
        else:
            if isinstance(message, Running):
                self.is_untouched = False
            elif isinstance(message, Reply):
                message.seconds, self.import_seconds = message.seconds - self.import_seconds, 0.0
            return False
        return True

    def _borrow(self, use: UseLibrary) -> Reply:
        """Have a runner that has the libraries answer, in its own time."""
        allowed = _FOR_PANDAS.fullmatch(use.name) if use.target is None else use.name in _OF_THEIR_RESULTS
        if self.is_answering and not allowed:
            raise Ended("forbidden", use.name.partition(".")[0])
        # Or each lender would spend a second on importing them.
        self.server.preload(re.findall(r"^scipy\.(?:stats|interpolate)\b", use.name))
        if not self.lender:
            session = Session(self.server, self.datasets)
            self.lender = session, session.allowance(limits.IMPORT_SECONDS)
        session, allowance = self.lender
        if session.alive:
            session.send(use)
            with suppress(Ended):
                if isinstance(reply := session.receive(allowance), Reply):
                    return reply
        if self.is_answering:
            self._dismiss_lender()  # the next call gets a new one
        return Reply(fault="raised", message="the library call went past a limit")

    def _dismiss_lender(self) -> None:
        if self.lender:
            self.lender[0].close()
            self.lender = None

    def _receive(self, allowance: Allowance) -> protocol.FromRunner:
        waiting_since = time.monotonic()
        while True:
            if len(self.incoming) >= protocol.HEADER.size:
                end = protocol.HEADER.size + protocol.HEADER.unpack_from(self.incoming)[0]
                if end > _LONGEST_MESSAGE:
                    raise Ended(
                        "crashed", f"it sent more than the limit of {limits.REPLY_BYTES // limits.MB} MB"
                    )
                if len(self.incoming) >= end:
                    return self._take(end)
            data = self.process.exchange(self.outgoing, _LOOK_EVERY)
            if data == b"":
                raise self._death()
            self.incoming += data or b""
            if (now := time.monotonic()) - self.looked >= _LOOK_EVERY:
                self._look(allowance, now - max(self.looked, waiting_since))
                self.looked = time.monotonic()

    def _take(self, end: int) -> protocol.FromRunner:
        body = self.incoming[protocol.HEADER.size : end]
        del self.incoming[:end]
        try:
            message: protocol.FromRunner = protocol.read_report(body)
        except (msgspec.MsgspecError, ValueError, RecursionError):
            raise Ended("crashed", "it wrote on the grader's channel") from None
        return message

    def _death(self) -> Ended:
        self.alive = False
        status = self.process.end()
        if status == GAVE_UP:
            return Ended("timeout")
        self.server.killed += status == _KILLED
        has_crashed = status < 0 or status >= 0xC0000000  # the second is how Windows says it
        return Ended("crashed", f"the interpreter {'crashed' if has_crashed else 'was ended'}")

    def _look(self, allowance: Allowance, waited: float) -> None:
        import psutil

        try:
            self.watched = self.watched or psutil.Process(self.process.pid)
            family = [self.watched, *(self.watched.children(recursive=True) if self.portable else ())]
            cpu = sum(sum(member.cpu_times()[:2]) for member in family)
            memory = sum(member.memory_info().rss for member in family) if self.portable else 0
            asleep = sys.platform != "linux" or self.watched.status() not in ("running", "disk-sleep")
            threads = self.watched.num_threads()
        except psutil.Error:
            return  # it has just ended, which the next read will show
        spent, self.cpu = (0.0 if self.cpu is None else max(cpu - self.cpu, 0.0)), cpu
        allowance.used += spent
        # Only Linux tells a process that waits for a core from one that sleeps. Elsewhere, its progress must.
        excused = spent if sys.platform == "linux" else self.queued + _BUSIEST * spent
        self.queued = min(max(excused - waited, 0.0), 1.0)
        allowance.idle -= max(waited - excused, 0.0) if asleep else 0.0
        if allowance.used > allowance.seconds + _GRACE_SECONDS:
            raise Ended("timeout")
        if allowance.idle < 0:
            raise Ended("timeout", "idle")
        if memory > self.server.memory_bytes + 300 * limits.MB or threads > _MOST_THREADS:
            raise Ended("memory")
        size, count = _contents(self.scratch, limits.SCRATCH_FILES + self.given[1])
        size += _deleted_but_open(self.process.pid)
        if size > limits.SCRATCH_BYTES + self.given[0] or count > limits.SCRATCH_FILES + self.given[1]:
            raise Ended("scratch")

    def close(self) -> None:
        try:
            if self.alive:
                self.alive = False
                self.process.end()
            self._dismiss_lender()
        finally:
            _remove(self.scratch)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def graders_fault(cause: str) -> FairmarkError:
    return FairmarkError(f"The work could not be checked, and it is not at fault: {cause}.")


def _contents(scratch: Path, most: int) -> tuple[int, int]:
    """Return the bytes and the number of files. The number is above `most` if they cannot all be counted."""
    size = count = 0
    waiting = [(str(scratch), 0)]
    while waiting:
        folder, depth = waiting.pop()
        try:
            for entry in os.scandir(folder):
                count += 1
                size += entry.stat(follow_symlinks=False).st_size
                if entry.is_dir(follow_symlinks=False):
                    waiting.append((entry.path, depth + 1))
                if count > most:
                    return size, count
        except FileNotFoundError:
            continue
        except OSError:
            return size, most + 1  # a folder that cannot be measured could hide anything
        if depth > limits.REPLY_NESTING:
            return size, most + 1
    return size, count


def _deleted_but_open(pid: int) -> int:
    try:
        opened = [entry.stat() for entry in os.scandir(f"/proc/{pid}/fd")]
    except OSError:
        return 0
    return sum(facts.st_size for facts in opened if not facts.st_nlink)


def _remove(scratch: Path) -> None:
    try:
        shutil.rmtree(scratch)
    except FileNotFoundError:
        pass
    except (OSError, RecursionError):
        if sys.platform != "win32":  # folders that are closed, or nested beyond Python's reach
            import subprocess

            for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
                subprocess.run([*command, scratch], capture_output=True, check=False)
