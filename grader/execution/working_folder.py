"""Lays out the files that student code finds around it in a runner, as they were at home.

The working folder stands for exercises/, and datasets/ lies beside it. Small files are copied, and the
others are links, so that a large data set is not copied once for each student.
"""

import re
import shutil
from contextlib import suppress
from pathlib import Path, PurePosixPath

from grader.model import limits
from grader.model.submission import Submission

_COURSE_CODE = re.compile(r"(^|/)exercises/(checks|keys)/|(^|/)conftest\.py$|\.pyc$")
_DOCUMENT = re.compile(r"\.(ipynb|pdf|html?|docx?)$")  # bulky, and seldom read by code
_COPY_NUMBER = re.compile(r"( ?\(\d+\)|-\d+)(?=\.py$)")
_MOST_COPIED_BYTES = 8 * limits.MB


def lay_out(folder: Path, submission: Submission, file: str, code: str, given: dict[str, Path]) -> None:
    """Fill `folder`, in which `file` is to run. `given` maps paths in a workspace to the course's files."""
    code += "".join(
        content.decode(errors="replace") for n, content in submission.files.items() if n.endswith(".py")
    )
    here = PurePosixPath(file).parent
    # At home, `metrics (1).py` was imported as `metrics`.
    originals = {_COPY_NUMBER.sub("", name): submission.files[name] for name in sorted(submission.files)}
    placed: dict[Path, bytes | Path] = {
        _place(folder, here, PurePosixPath(name)): content
        for name, content in (originals | submission.files).items()
        if not _COURSE_CODE.search(name) and ".." not in name.split("/")
        if not _DOCUMENT.search(name) or name.rpartition(".")[2] in code
    }
    for name, source in given.items():
        path = PurePosixPath(name)
        is_data = path.parts[0] == "datasets"
        target = _place(folder, PurePosixPath("exercises"), path)
        if is_data and "datasets" in code:
            placed[target] = placed[folder / path] = source  # the second as seen from the workspace's top
        elif is_data and "duckdb" in code and path.name in code:
            placed.setdefault(folder / path.name, source)  # a name inside SQL cannot be served later
        elif not is_data and (path.suffix != ".py" or target not in placed):
            placed[target] = source  # students may edit the code that they were given, but not the data
    # Links come last, so that nothing is ever written through one.
    for target, content in sorted(placed.items(), key=lambda item: isinstance(item[1], Path)):
        with suppress(OSError, ValueError):  # a name that this file system cannot hold
            if target.parent != folder:
                target.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, bytes):
                target.write_bytes(content)
            else:
                _give(content, target, is_named=content.name in code or content.suffix == ".py")


def _place(folder: Path, here: PurePosixPath, path: PurePosixPath) -> Path:
    if path.is_relative_to(here):
        return folder / path.relative_to(here)
    if path.is_relative_to(here.parent):
        return folder.parent / path.relative_to(here.parent)
    return folder.parent / ".elsewhere" / path


def _give(source: Path, target: Path, *, is_named: bool) -> None:
    """A file that the code names is copied, because the code may write to it."""
    if not (is_named and source.is_file() and source.stat().st_size <= _MOST_COPIED_BYTES):
        with suppress(OSError):  # Windows allows links only to some users
            target.symlink_to(source)
            if target.is_symlink():  # Wine only says that it has made one
                return
    if source.is_dir():
        shutil.copytree(source, target, dirs_exist_ok=True)
    else:
        shutil.copyfile(source, target)
