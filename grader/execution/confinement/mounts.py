"""Without Landlock: hides folders behind empty ones, which only this process and its children see."""

from contextlib import suppress
from pathlib import Path

from grader.execution.confinement import kernel

_NEW_MOUNTS = 0x20000
_READ_ONLY, _RECURSIVE, _PRIVATE = 1, 1 << 14, 1 << 18


def cover(folders: list[Path]) -> None:
    with suppress(OSError):  # most containers deny root this
        kernel.call("unshare", _NEW_MOUNTS)
        kernel.call("mount", None, b"/", None, _RECURSIVE | _PRIVATE, None)
        for folder in folders:
            kernel.call("mount", b"none", bytes(folder), b"tmpfs", _READ_ONLY, None)
