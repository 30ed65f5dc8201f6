"""The two ways to start runners: forked from a warm server on Linux, and as new interpreters elsewhere.

Both start full runners, and light ones, which have loaded no library that from-scratch tasks may not use.
"""

import json
import os
import site
import socket
import subprocess
import sys
from functools import partial
from pathlib import Path
from typing import Any

from grader.execution.launch.libraries import is_light
from grader.execution.launch.process import Forked, Process, Spawned
from grader.model.errors import FairmarkError, InputError

# What Python and its libraries need in order to start at all. Nothing else of the user's is passed on.
_PASSED_ON = ["PYTHONHOME", "PYTHONPATH", "LD_LIBRARY_PATH", "FAIRMARK_NO_LANDLOCK"]
_PASSED_ON += ["OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "FAIRMARK_PORTABLE"]
# Windows finds libraries through PATH, and has no other source for its folders or the user's name.
_FOR_SPAWNED = "PATH PATHEXT SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC USERNAME PROCESSOR_ARCHITECTURE".split()
_OWN_FOLDERS = "HOME USERPROFILE APPDATA LOCALAPPDATA TMPDIR TEMP TMP".split()  # libraries ask as they load
# Each thread counts against the memory limit, so their number must not follow the machine's cores.
_ONE_THREAD = (
    "OMP_NUM_THREADS OPENBLAS_NUM_THREADS MKL_NUM_THREADS VECLIB_MAXIMUM_THREADS NUMEXPR_NUM_THREADS "
    "NUMBA_NUM_THREADS POLARS_MAX_THREADS RAYON_NUM_THREADS TOKIO_WORKER_THREADS ARROW_IO_THREADS "
    "SLURM_CPUS_ON_NODE"  # the only one that DuckDB reads
).split()
_ENDED = "The process that starts runners has ended unexpectedly."


class Spawner:
    def __init__(self, folder: Path) -> None:
        self._folders = dict.fromkeys(_OWN_FOLDERS, str(folder))
        self._modules: list[str] = []

    def preload(self, modules: list[str], exercise: bool) -> None:
        self._modules += modules

    def start(self, light: bool, spare: bool) -> Process:
        modules = [name for name in self._modules if spare and (is_light(name) or not light)]
        return Spawned(_environment(*_FOR_SPAWNED) | self._folders, modules)

    def close(self) -> None:
        pass


class Forker:
    def __init__(self, folder: Path, memory_bytes: int, settings: dict[str, Any]) -> None:
        self._memory_bytes = memory_bytes
        self._is_split = False
        self._for_light: list[str] = []  # loaded only once a light runner is wanted
        (self._full, full), (self._light, light) = (
            socket.socketpair(type=socket.SOCK_SEQPACKET) for _ in "12"
        )
        with full, light:
            theirs = [full.fileno(), light.fileno()]
            arguments = [json.dumps(part, default=os.path.abspath) for part in (theirs, settings)]
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "grader.execution.launch.warm", *arguments],
                pass_fds=theirs,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                env=_environment(),
                cwd=folder,
                start_new_session=True,  # Ctrl-C is for the judge, which then ends the server
            )

    def preload(self, modules: list[str], exercise: bool) -> None:
        if light := list(filter(is_light, modules)):
            _tell(self._full, "preload", [light, exercise])
            self._for_light += light if self._is_split else []
        if others := [name for name in modules if name not in light]:
            self._split()
            _tell(self._full, "preload", [others, exercise])

    def _split(self) -> None:
        """Fork the light server as late as possible, so that the two share what is loaded by then."""
        if not self._is_split:
            self._is_split = True
            _tell(self._full, "split", None)

    def start(self, light: bool, spare: bool) -> Process:
        control = self._light if light else self._full
        if light:
            self._split()
            if self._for_light:
                _tell(control, "preload", [self._for_light, True])
                self._for_light = []
        (their_reading, writing), (reading, their_writing) = os.pipe(), os.pipe()
        try:
            pid = _ask(
                control, "spare" if spare else "fork", self._memory_bytes, their_reading, their_writing
            )
            if isinstance(pid, str):
                raise InputError(pid)
        except BaseException:
            os.close(reading)
            os.close(writing)
            raise
        finally:
            os.close(their_reading)
            os.close(their_writing)
        return Forked(pid, reading, writing, partial(self._end, control))

    def _end(self, control: socket.socket, pid: int) -> int:
        # Once the server is shut down, its runners have ended with it.
        return int(_ask(control, "end", pid)) if control.fileno() >= 0 else 0

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._full.close()
        self._light.close()


def _tell(control: socket.socket, verb: str, detail: Any, *descriptors: int) -> None:
    try:
        socket.send_fds(control, [json.dumps([verb, detail]).encode()], descriptors)
    except OSError:
        raise FairmarkError(_ENDED) from None


def _ask(control: socket.socket, verb: str, detail: Any, *descriptors: int) -> Any:
    _tell(control, verb, detail, *descriptors)
    try:
        return json.loads(control.recv(65536))
    except (OSError, ValueError):
        raise FairmarkError(_ENDED) from None


def _environment(*also: str) -> dict[str, str]:
    environment = {name: os.environ[name] for name in (*_PASSED_ON, *also) if name in os.environ}
    if site.ENABLE_USER_SITE and Path(site.getusersitepackages()).is_dir():
        environment["PYTHONUSERBASE"] = site.getuserbase()
    return {
        **environment,
        **dict.fromkeys(_ONE_THREAD, "1"),
        "MALLOC_ARENA_MAX": "1",  # or each thread reserves 64 MB
        "JOBLIB_MULTIPROCESSING": "0",
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "PYTHONWARNINGS": "ignore",
        "MPLBACKEND": "Agg",
        "MPLCONFIGDIR": os.path.expanduser("~/.cache/fairmark/matplotlib"),  # noqa: PTH111 (never raises)
    }
