"""Writes a topic's notebook so that it stands alone, for Colab or any Jupyter with no workspace."""

import io
import json
import lzma
import re
import zipfile
from contextlib import suppress
from importlib.metadata import requires
from pathlib import Path

from grader.authoring.release import current_handout, refuse_own_folder
from grader.classroom.output.dependencies import named_in
from grader.course.edits import fingerprint
from grader.course.handout import MANIFEST, Handout
from grader.course.layout import Course
from grader.files.disk import write_atomically
from grader.files.set_up_cell import set_up_cell
from grader.model import limits
from grader.model.errors import InputError
from grader.platforms import requirements, wheel
from grader.platforms.packing import Files

_FORMAT = 1
_FEW_BYTES = 1 * limits.MB  # so little data is all taken, whether or not the topic names it
_MOST_BYTES = 12 * limits.MB  # packed; Colab saves no notebook above about 20 MB
_NOT_FOR_CHECK = tuple(
    "dateparser filelock flask ipython latex2mathml nbformat "
    "openpyxl pyyaml tzdata waitress watchfiles".split()
)
_READS_ABOVE = re.compile(rb"(\.\.|\.parent)\W{1,8}datasets")


def write_standalone(course: Course, target: Path, topics: list[str]) -> str:
    """Write the notebook of the one topic in `topics`, or else of the one that `target` is named after."""
    named = topics or [topic for topic in course.topics if topic == target.stem] or course.topics
    if len(named) != 1:
        raise InputError(f"A notebook holds one topic. Choose it with --topics: {', '.join(named)}.")
    topic = named[0]
    refuse_own_folder(course, target)
    _refuse_to_lose(target)
    made = current_handout(course, [topic])
    packed = _packed(_contents(course, made, topic))
    if len(packed) > _MOST_BYTES:
        largest = max(made.files, key=lambda name: len(made.files[name]))
        raise InputError(
            f"The data of {topic} packs to {len(packed) / limits.MB:.0f} MB, and a notebook can carry "
            f"{_MOST_BYTES // limits.MB} MB. Make {largest} smaller, or release a zip."
        )
    notebook = json.loads(made.files[course.relative(course.notebook(topic))])
    cell = {
        "cell_type": "code",
        "execution_count": None,
        "id": "fairmark-set-up",
        "metadata": {"cellView": "form", "jupyter": {"source_hidden": True}},
        "outputs": [],
        "source": set_up_cell(packed).splitlines(keepends=True),
    }
    note = "Run the set-up cell below first. When you have finished, download this notebook and hand it in."
    notebook["cells"][:0] = [
        {"cell_type": "markdown", "id": "fairmark-note", "metadata": {}, "source": [note]},
        cell,
    ]
    notebook["metadata"]["fairmark"] = {
        "format": _FORMAT,
        "cells": fingerprint(".ipynb", json.dumps(notebook)),
    }
    write_atomically(target, json.dumps(notebook, indent=1, ensure_ascii=False) + "\n")
    return topic


def _refuse_to_lose(target: Path) -> None:
    if not target.exists():
        return
    content = target.read_bytes()
    with suppress(ValueError, KeyError, TypeError):
        if json.loads(content)["metadata"]["fairmark"]["cells"] == fingerprint(".ipynb", content):
            return
    raise InputError(f"{target} exists and is not an untouched release; choose another name.")


def _contents(course: Course, made: Handout, topic: str) -> Files:
    """Return what grader/student/lone_notebook.py expects. The course's files all come from the handout."""
    tops = tuple(f"{name}/" for name in course.given_files)
    given = [name for name in made.files if f"{name}/".startswith(tops)]
    code = b"\n".join(data for name, data in made.files.items() if name.endswith((".py", ".ipynb")))
    data = [name for name in given if not name.endswith(".py")]
    unused = set[str]()
    if sum(len(made.files[name]) for name in data) > _FEW_BYTES:
        unused = set(data).difference(named_in(code, data))
    with zipfile.ZipFile(io.BytesIO(wheel.build_wheel())) as library:
        files = {f"library/{name}": library.read(name) for name in library.namelist()}
    workspace = made.files | {MANIFEST: made.manifest.encoded()}
    files |= {f"workspace/{name}": content for name, content in workspace.items() if name not in unused}
    needed = [
        line for line in requires("fairmark") or () if ";" not in line and not line.startswith(_NOT_FOR_CHECK)
    ]
    files["requirements.txt"] = (
        "".join(f"{line}\n" for line in needed).encode()
        + made.files.get("exercises/requirements.txt", b"").removeprefix(b"\xef\xbb\xbf")
        + requirements.reference_libraries(course, [topic])
    )
    files["given.txt"] = "\n".join(name for name in given if name not in unused).encode()
    return files | ({"reads_above": b""} if _READS_ABOVE.search(code) else {})


def _packed(files: Files) -> bytes:
    """One stream for all files is half the size of an ordinary zip."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return lzma.compress(buffer.getvalue())
