"""The files that student code finds around it in a runner."""

import os
import re
import shutil
from contextlib import suppress
from pathlib import Path, PurePosixPath

from grader.execution.launch.session import Session
from grader.files.notebooks import Cell
from grader.model.submission import Submission

_NOT_COPIED = re.compile(r"\.(ipynb|pdf|html?|docx?|pyc)$|(^|/)exercises/(checks|keys)/|(^|/)conftest\.py$")
_COPY_NUMBER = re.compile(r"( ?\(\d+\)|-\d+)(?=\.py$)")
_NAMES_DATASETS = re.compile(rb"""datasets[/\\"']""")


def lay_out(session: Session, submission: Submission, file: str, cells: list[Cell], datasets: Path) -> None:
    """Lay out the files around the student's own, as they were on the student's machine."""
    here = PurePosixPath(file).parent
    top = session.folder.parent if here.parts else session.folder
    files = submission.files
    # At home, `metrics (1).py` was imported as `metrics`.
    originals = {_COPY_NUMBER.sub("", name): files[name] for name in sorted(files)}
    for name, content in (originals | files).items():
        path = PurePosixPath(name)
        if path.is_relative_to(here.parent) and not _NOT_COPIED.search(name) and ".." not in path.parts:
            if path.is_relative_to(here.parent / "datasets") and (datasets / path.name).exists():
                continue
            target = top / path.relative_to(here.parent)
            with suppress(OSError, ValueError):  # a name that this file system cannot hold
                if target.parent != session.folder:
                    target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(content)
    code = [*(cell.text.encode() for cell in cells), *(files[name] for name in files if name.endswith(".py"))]
    if datasets.is_dir() and any(map(_NAMES_DATASETS.search, code)):
        copy = shutil.copyfile if session.portable else os.symlink
        for folder in (session.folder, session.folder.parent):
            with suppress(shutil.Error, OSError):
                shutil.copytree(datasets, folder / "datasets", copy_function=copy, dirs_exist_ok=True)
