"""Ways into folders that a runner must read but could not walk to, such as a Python under /root.

A path that starts at an open folder, /proc/self/fd/N, skips the closed folders above it.
"""

import os
import shutil
import stat
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from grader.course.datasets import FOLDER_VARIABLE
from grader.model import limits

_START = "/proc/self/fd/"
# Clear of the runner's pipes, and within its limit of open files.
_FIRST_DESCRIPTOR = limits.OPEN_FILES - 16

# Where each detour starts -> the folder it leads to. Like the descriptors, it belongs to the whole process.
in_use: dict[str, Path] = {}


class Detours:
    """`user` is the runner's; None stands for one who owns nothing."""

    def __init__(self, user: int | None, libraries: list[Path], small_folders: list[Path]) -> None:
        self._user = user
        self._starts: dict[str, str] = {}
        self._holder: TemporaryDirectory[str] | None = None
        self.copies: list[Path] = []
        for folder in libraries:
            if self._is_closed(folder):
                self._add(folder, folder)
        for folder in small_folders:
            installed = any(folder.is_relative_to(library) for library in libraries)
            if folder.is_dir() and not installed and self._is_closed(folder, *folder.rglob("*")):
                # `..` works on a detour too, and the solutions lie beside these folders.
                self._add(folder, self._copy(folder))
        if self._starts:
            self._redirect_python()

    def open(self) -> None:
        """Open the detours in a new runner, which has closed what it inherited."""
        for start, folder in in_use.items():
            descriptor = os.open(folder, os.O_PATH)
            os.dup2(descriptor, int(start.removeprefix(_START)))
            os.close(descriptor)
        if self._starts and FOLDER_VARIABLE in os.environ:
            folders = os.environ[FOLDER_VARIABLE].split(os.pathsep)
            os.environ[FOLDER_VARIABLE] = os.pathsep.join(map(self._redirected, folders))

    def _is_closed(self, folder: Path, *content: Path) -> bool:
        above = {*folder.absolute().parents, *folder.resolve().parents}
        passable = all(self._may(path, stat.S_IXOTH) for path in (folder, *above))
        return not (passable and all(self._may(path, stat.S_IROTH) for path in content if path.exists()))

    def _may(self, path: Path, right: int) -> bool:
        status = path.stat()
        return status.st_uid == self._user or bool(status.st_mode & right)

    def _copy(self, folder: Path) -> Path:
        # The server's working folder is removed with it, even when it is killed.
        self._holder = self._holder or TemporaryDirectory(prefix="copies-", dir=Path.cwd())
        copy = Path(self._holder.name, str(len(self.copies)))
        shutil.copytree(folder, copy, ignore_dangling_symlinks=True)
        for path in (copy, *copy.rglob("*")):
            path.chmod(0o755 if path.is_dir() else 0o644)
        self.copies.append(copy)
        return copy

    def _add(self, folder: Path, target: Path) -> None:
        import fcntl

        opened = os.open(target, os.O_PATH)
        start = f"{_START}{fcntl.fcntl(opened, fcntl.F_DUPFD_CLOEXEC, _FIRST_DESCRIPTOR)}"
        os.close(opened)
        self._starts[str(folder)] = start
        in_use[start] = target.resolve()

    def _redirected(self, path: str) -> str:
        for folder, start in self._starts.items():
            if f"{path}/".startswith(f"{folder}/"):
                return start + path.removeprefix(folder)
        return path

    def _redirect_python(self) -> None:
        sys.path[:] = map(self._redirected, sys.path)
        for module in list(sys.modules.values()):
            spec = getattr(module, "__spec__", None)
            if spec and spec.has_location:
                module.__file__ = spec.origin = self._redirected(spec.origin)
                if hasattr(spec.loader, "path"):
                    spec.loader.path = spec.origin
                if folders := spec.submodule_search_locations:
                    folders[:] = map(self._redirected, folders)
        real_path = os.path.realpath

        # matplotlib resolves the path of each font, which would lead back to the closed way.
        def staying_on_detours(path: Any, **options: Any) -> Any:
            return os.path.normpath(path) if str(path).startswith(_START) else real_path(path, **options)

        os.path.realpath = staying_on_detours  # type: ignore[assignment]
