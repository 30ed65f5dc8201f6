"""Starts runners. On Linux they are forked from a warm server; elsewhere each is a new interpreter."""

import json
import os
import shutil
import site
import socket
import subprocess
import sys
import tempfile
import weakref
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

from grader.course.layout import Course
from grader.execution.launch.process import Forked, Process, Spawned
from grader.model import limits
from grader.model.errors import FairmarkError, InputError

# What Python and its libraries need in order to start at all. Nothing else of the user's is passed on.
_PASSED_ON = ["PYTHONHOME", "PYTHONPATH", "LD_LIBRARY_PATH", "SYSTEMROOT", "FAIRMARK_NO_LANDLOCK"]
_PASSED_ON += ["OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "FAIRMARK_PORTABLE"]
_ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


class Server:
    def __init__(
        self,
        readable: Iterable[Path] = (),
        secrets: Iterable[Path] = (),
        confined: bool = False,
        *,
        portable: bool = False,
        memory_bytes: int = limits.MEMORY_BYTES,
    ) -> None:
        self.confined, self.memory_bytes = confined, memory_bytes
        self.portable = portable or sys.platform != "linux" or "FAIRMARK_PORTABLE" in os.environ
        if confined:
            _refuse_unconfinable(self.portable)
        self.folder = Path(tempfile.mkdtemp(prefix="fairmark-")).resolve()
        self.folder.chmod(0o711)  # a runner with a user of its own must reach its scratch folder
        self.preloaded: list[str] = []
        self.killed = 0  # runners that were killed unasked, as by a system that is out of memory
        self._spare: Process | None = None
        self._process: subprocess.Popen[bytes] | None = None
        if not self.portable:
            settings = {"confined": confined, "readable": list(readable), "secrets": list(secrets)}
            self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
            with theirs:
                module = ["-P", "-m", "grader.execution.launch.warm", str(theirs.fileno())]
                self._process = subprocess.Popen(
                    [sys.executable, *module, json.dumps(settings, default=os.path.abspath)],
                    pass_fds=[theirs.fileno()],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    env=_environment(self.portable),
                    cwd=self.folder,
                    start_new_session=True,  # Ctrl-C is for the judge, which then ends the server
                )
        self._finish = weakref.finalize(self, _shut_down, self._process, self.folder)

    @classmethod
    def of(cls, course: Course, *, confined: bool = False, memory_bytes: int = limits.MEMORY_BYTES) -> Self:
        return cls(
            [course.datasets], [course.solutions, course.root / ".git"], confined, memory_bytes=memory_bytes
        )

    def preload(self, modules: Iterable[str], *, exercise: bool = True) -> None:
        """Have the server, or else the next spare runner, import modules. This does not wait."""
        new = [name for name in dict.fromkeys(modules) if name not in self.preloaded]
        self.preloaded += new
        if new and not self.portable:
            self._control.send(json.dumps(["preload", [new, exercise]]).encode())

    def start(self) -> Process:
        spare, self._spare = self._spare, None
        return spare or self._new("fork")

    def keep_spare(self) -> None:
        """Start the next runner now, so that it warms up while nobody is waiting for it."""
        self._spare = self._spare or self._new("spare")

    def _new(self, verb: str) -> Process:
        if self.portable:
            return Spawned(_environment(self.portable), self.preloaded if verb == "spare" else [])
        (their_reading, writing), (reading, their_writing) = os.pipe(), os.pipe()
        try:
            pid = self._ask(verb, self.memory_bytes, [their_reading, their_writing])
            if isinstance(pid, str):
                raise InputError(pid)
        except BaseException:
            os.close(reading)
            os.close(writing)
            raise
        finally:
            os.close(their_reading)
            os.close(their_writing)
        return Forked(pid, reading, writing, self._end)

    def _end(self, pid: int) -> int:
        # Once the server is shut down, its runners have ended with it.
        return int(self._ask("end", pid, [])) if self._finish.alive else 0

    def run_trusted(self, module: str, function: str, *arguments: Any) -> Any:
        """Call one of the grader's own functions inside a real runner, and return its plain result."""
        from grader.execution import wire
        from grader.execution.launch.session import Ended, Session
        from grader.execution.protocol import Reply, RunTrusted

        with Session(self, self.folder) as session:
            session.send(RunTrusted(module, function, wire.encode(arguments)))
            try:
                reply = session.receive(session.allowance(limits.IMPORT_SECONDS))
            except Ended as ended:
                raise FairmarkError(f"A runner could not be started: {ended.reply.message}") from None
        assert isinstance(reply, Reply)
        if reply.fault:
            raise FairmarkError(f"A runner could not be started: {reply.message}")
        return wire.decode(reply.value)

    def _ask(self, verb: str, detail: int, descriptors: list[int]) -> Any:
        try:
            socket.send_fds(self._control, [json.dumps([verb, detail]).encode()], descriptors)
            return json.loads(self._control.recv(65536))
        except (OSError, ValueError):
            raise FairmarkError("The process that starts runners has ended unexpectedly.") from None

    def close(self) -> None:
        self._finish()
        if self._spare:
            self.start().end()
        if not self.portable:
            self._control.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _refuse_unconfinable(portable: bool) -> None:
    from grader.execution.confinement import CONTAINER_ADVICE, refuse_unconfinable

    refuse_unconfinable()
    if portable:
        raise InputError(
            f"Student code cannot be confined while FAIRMARK_PORTABLE is set. {CONTAINER_ADVICE}"
        )


def _shut_down(process: "subprocess.Popen[bytes] | None", folder: Path) -> None:
    if process:
        process.kill()
        process.wait()
    shutil.rmtree(folder, ignore_errors=True)


def _environment(portable: bool) -> dict[str, str]:
    passed_on = (*_PASSED_ON, "PATH") if portable else _PASSED_ON  # Windows finds libraries through PATH
    environment = {name: os.environ[name] for name in passed_on if name in os.environ}
    if site.ENABLE_USER_SITE and Path(site.getusersitepackages()).is_dir():
        environment["PYTHONUSERBASE"] = site.getuserbase()
    return {
        **environment,
        **dict.fromkeys(_ONE_THREAD, "1"),
        "JOBLIB_MULTIPROCESSING": "0",
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "PYTHONWARNINGS": "ignore",
        "MPLBACKEND": "Agg",
        "MPLCONFIGDIR": os.path.expanduser("~/.cache/fairmark/matplotlib"),  # noqa: PTH111 (never raises)
    }
