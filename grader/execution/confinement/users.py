"""Without Landlock: each runner becomes a user of its own, whom the file permissions keep out."""

import ctypes
import os
import stat
import subprocess
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from grader.execution.confinement import kernel

_UNUSED_IDS = range(1_900_000_000, 1_900_000_000 + 2**22)  # one for every possible process id
_SHARED_FOLDERS = ("/tmp", "/var/tmp", "/var/crash", "/dev/shm", "/dev/mqueue", "/run/lock")
_THREADS = 256


def spare_ids() -> range:
    """Return ids that root can hand to runners; none if this process is not root."""
    if os.geteuid() != 0:
        return range(0)
    id_map = Path("/proc/self/uid_map")
    if not id_map.exists():
        return _UNUSED_IDS
    # A rootless container has some 65,000 ids. Accounts sit at their lower end, and `nobody` at the top.
    extents = [[int(field) for field in line.split()] for line in id_map.read_text("ascii").splitlines()]
    first, _, count = max(extents, key=lambda extent: extent[2])
    if first <= _UNUSED_IDS.start and first + count >= _UNUSED_IDS.stop:
        return _UNUSED_IDS
    return range(first + count // 2, first + count - 3)


class Users:
    def __init__(self, ids: range) -> None:
        self._ids = ids
        self._since = time.time() - 1
        self._shared = {*_SHARED_FOLDERS, os.environ.get("TMPDIR", "/tmp")}

    def become(self, scratch: Path) -> None:
        """Turn this process into its own user, who owns `scratch` and nothing else."""
        import resource

        user, parent = self._id(os.getpid()), os.getppid()
        scratch.chmod(0o700)
        for path in (scratch, *scratch.rglob("*")):
            os.lchown(path, user, user)
        os.umask(0o077)
        resource.setrlimit(resource.RLIMIT_NPROC, (_THREADS, _THREADS))
        # Every user may open /dev/tty, so leave the instructor's terminal.
        with suppress(PermissionError):
            os.setsid()
        death_signal = ctypes.c_int()
        kernel.prctl(kernel.GET_PARENT_DEATH_SIGNAL, ctypes.byref(death_signal))
        os.setgroups([])
        os.setresgid(user, user, user)
        os.setresuid(user, user, user)
        # A change of user clears the signal, and the parent may have died meanwhile.
        kernel.prctl(kernel.SET_PARENT_DEATH_SIGNAL, death_signal.value)
        if os.getppid() != parent:
            os._exit(1)

    def clean_up(self, pid: int) -> None:
        """Remove what a runner left where everyone may write: even a file's name can carry a message."""
        left = [path for folder in self._shared for path in self._owned(folder, self._id(pid))]
        # Unlike shutil.rmtree, rm copes with folders of any depth.
        for start in range(0, len(left), 200):
            subprocess.run(["/bin/rm", "-rf", "--", *left[start : start + 200]], check=False)

    def _id(self, pid: int) -> int:
        return self._ids[pid % len(self._ids)]

    def _owned(self, folder: str, user: int) -> Iterator[str]:
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                with suppress(OSError):
                    status = entry.stat(follow_symlinks=False)
                    if status.st_uid == user and status.st_ctime >= self._since:
                        yield entry.path
                    elif stat.S_ISDIR(status.st_mode) and status.st_mode & stat.S_IWOTH:
                        yield from self._owned(entry.path, user)
