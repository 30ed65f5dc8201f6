"""Keeps a check's `tmp_path` and the runner's copy of it alike."""

import shutil
from contextlib import suppress
from pathlib import Path

from grader.execution import wire
from grader.model import limits

FolderContent = dict[str, bytes]  # by path within the folder; that of a folder ends with "/"
Saved = dict[str, bytes | None]  # None for what was deleted


def read_files(folder: Path) -> FolderContent:
    paths = sorted(folder.rglob("*"))
    if sum(path.stat().st_size for path in paths if path.is_file()) > limits.REPLY_BYTES:
        raise wire.WireError(f"the files are over the limit of {limits.REPLY_BYTES // limits.MB} MB")
    return {
        path.relative_to(folder).as_posix() + "/" * path.is_dir(): path.read_bytes()
        if path.is_file()
        else b""
        for path in paths
    }


def saved_since(old: FolderContent, new: FolderContent) -> Saved:
    return {name: new.get(name) for name in sorted(old | new) if old.get(name) != new.get(name)}


def save_files(folder: Path, saved: Saved) -> None:
    """The names may come from a student's runner, so one that leads out of the folder is skipped."""
    for name, content in list(saved.items())[: limits.SCRATCH_FILES]:
        with suppress(wire.WireError, OSError, ValueError):
            path = wire.path_within(folder, name)
            if path == folder or name.count("/") > limits.REPLY_NESTING:
                continue
            if content is None:
                shutil.rmtree(path) if path.is_dir() else path.unlink()
            elif name.endswith("/"):
                path.mkdir(parents=True, exist_ok=True)
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
