"""Hands out runners. How they are launched and whether they are confined are chosen here."""

import os
import shutil
import sys
import tempfile
import weakref
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from grader.course.layout import Course
from grader.execution.launch.launchers import Forker, Spawner
from grader.execution.launch.process import Process
from grader.model import limits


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
        self.portable = portable or _must_spawn()
        if confined:
            from grader.execution.confinement import refuse_unconfinable

            refuse_unconfinable()
            assert not self.portable, "only forked runners are confined"
        self.folder = Path(tempfile.mkdtemp(prefix="fairmark-")).resolve()
        self.folder.chmod(0o711)  # a runner with a user of its own must reach its scratch folder
        self.preloaded: list[str] = []
        self.killed = 0  # runners that were killed unasked, as by a system that is out of memory
        self._spares: dict[bool, Process] = {}  # by whether they are light
        self._wanted: set[bool] = set()  # the kinds that were asked for so far
        settings = {"confined": confined, "readable": list(readable), "secrets": list(secrets)}
        self._launcher = (
            Spawner(self.folder) if self.portable else Forker(self.folder, memory_bytes, settings)
        )
        self._finish = weakref.finalize(self, _shut_down, self._launcher, self.folder)

    @classmethod
    def of(cls, course: Course, *, confined: bool = False, memory_bytes: int = limits.MEMORY_BYTES) -> Self:
        beside = [path for path in course.given_files.values() if not path.is_relative_to(course.datasets)]
        secrets = [course.solutions, course.root / ".git"]
        return cls([course.datasets, *beside], secrets, confined, memory_bytes=memory_bytes)

    def preload(self, modules: Iterable[str], *, exercise: bool = True) -> None:
        """Have the warm server, or else the next spare runner, import modules. This does not wait."""
        new = [name for name in dict.fromkeys(modules) if name not in self.preloaded]
        self.preloaded += new
        self._launcher.preload(new, exercise)

    def start(self, light: bool = False) -> Process:
        """Start a runner. A `light` one has loaded none of the libraries that from-scratch tasks forbid."""
        self._wanted.add(light)
        return self._spares.pop(light, None) or self._launcher.start(light, spare=False)

    def keep_spare(self, light: bool | None = None) -> None:
        """Start the next runners now, so that they warm up while nobody is waiting for them."""
        for kind in (self._wanted or {False} if light is None else {light}) - self._spares.keys():
            self._spares[kind] = self._launcher.start(kind, spare=True)

    def close(self) -> None:
        self._finish()
        while self._spares:
            self._spares.popitem()[1].end()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def can_confine() -> bool:
    """Tell whether this system can confine a workspace's runners as it is, with nothing to set up."""
    if _must_spawn():
        return False
    from grader.execution.confinement import landlock, seccomp

    return bool(landlock.version()) and seccomp.available()


def _must_spawn() -> bool:
    return sys.platform != "linux" or "FAIRMARK_PORTABLE" in os.environ


def _shut_down(launcher: Forker | Spawner, folder: Path) -> None:
    launcher.close()
    shutil.rmtree(folder, ignore_errors=True)
