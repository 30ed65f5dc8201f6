"""Making a student's workspace, and bringing it up to date without losing work."""

import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from grader.course.edits import fingerprint, is_edited, set_aside
from grader.course.handout import (
    MANIFEST,
    Handout,
    Manifest,
    bundled_handout,
    decode_manifest,
    read_manifest,
)
from grader.course.layout import Course
from grader.files.disk import write_atomically
from grader.model.errors import InputError


@dataclass
class Changes:
    written: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def start(folder: Path, given: Handout) -> Changes:
    """Write the files that `folder` lacks, and touch none that it has."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; name a new folder.")
    if Course(folder).has_solutions:
        raise InputError(f"{folder} is a course with its solutions; name a new folder.")
    earlier = read_manifest(folder)
    if earlier and earlier.origin != given.manifest.origin:
        raise InputError(f"{folder} is a workspace of another course, {earlier.title}; name a new folder.")
    outer = next((parent for parent in folder.resolve().parents if (parent / MANIFEST).exists()), None)
    if outer and not earlier:
        raise InputError(
            f"{folder} is inside the workspace {outer}; work there, or name a folder outside it."
        )
    changes = Changes()
    for name, content in given.files.items():
        if (folder / name).exists():
            changes.kept.append(name)
        else:
            write_atomically(folder / name, content)
            changes.written.append(name)
    _record(folder, given.manifest, earlier, changes.written if earlier else list(given.files))
    return changes


def update(workspace: Course, source: Path | None) -> Changes:
    """Take a release's checks, keys and data, and those of its stubs and lessons that hold no work yet."""
    if workspace.has_solutions:
        raise InputError(
            f"{workspace.root} is a course, not a workspace; `grade build` brings it up to date."
        )
    earlier = read_manifest(workspace.root)
    if source is None and not (earlier and earlier.origin == "bundled"):
        raise InputError("Name the folder or zip that your instructor gave you: `grade update SOURCE`.")
    # A release is also looked for one folder down, where the parent folder has the student's own files.
    if source and source.resolve() in (workspace.root, workspace.root.parent):
        raise InputError(f"{source} holds this workspace; name the new release that you were given.")
    given = read_release(source) if source else bundled_handout()
    new = given.manifest
    if new.title != workspace.settings.title and not set(new.topics) & set(workspace.topics):
        raise InputError(
            f"That release is of {new.title}, but this workspace is of {workspace.settings.title}."
        )
    before = earlier.files if earlier else {}
    changes = Changes()
    for name, content in given.files.items():
        file = workspace.root / name
        if file.exists() and not is_edited(file, new.files[name]):
            continue
        if is_edited(file, before.get(name)):
            if new.holds_work(name):
                changes.kept.append(name)
                if "/" in name and before.get(name) != new.files[name]:
                    changes.notes.append(_offer(workspace, name, content))
                continue
            changes.notes.append(f"You had changed {name}; your copy is now {set_aside(workspace, file)}.")
        write_atomically(file, content)
        changes.written.append(name)
    _record(workspace.root, new, earlier, list(given.files))
    return changes


def read_release(source: Path) -> Handout:
    """Read a release from its folder or zip, at whatever depth it was packed."""
    if source.is_dir():
        found = [*source.glob(MANIFEST)] or [*source.glob(f"*/{MANIFEST}")]
        names = [file.relative_to(source).as_posix() for file in found]
        return _read(source, names, lambda name: (source / name).read_bytes())
    if not source.exists():
        raise InputError(f"There is no folder or zip {source}.")
    try:
        with zipfile.ZipFile(source) as archive:
            members = {name.replace("\\", "/"): name for name in archive.namelist()}
            names = [name for name in members if f"/{name}".endswith(f"/{MANIFEST}")]
            return _read(source, names, lambda name: archive.read(members[name]))
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise InputError(f"{source} cannot be read as a zip; download it again.") from None


def _read(source: Path, manifests: list[str], read: Callable[[str], bytes]) -> Handout:
    if len(manifests) != 1:
        problem = "holds several releases; name one" if manifests else "was not made by `grade release`"
        raise InputError(f"{source} {problem}.")
    root = manifests[0].removesuffix(MANIFEST)
    manifest = decode_manifest(read(manifests[0]), source)
    files = {}
    for name, recorded in manifest.files.items():
        try:
            content = read(root + name)
        except (KeyError, FileNotFoundError):
            content = None
        if content is not None and fingerprint(name, content) == recorded:
            files[name] = content
        elif "/" in name:  # uploads often drop .gitignore, and instructors rewrite the README
            problem = "is missing from" if content is None else "was changed in"
            raise InputError(f"{name} {problem} {source} since its release; get a fresh copy.")
    return Handout(manifest, files)


def _offer(workspace: Course, name: str, content: bytes) -> str:
    # Under another name, so that it is never graded in place of the student's own file.
    path = PurePosixPath(name)
    copies = (workspace.root / "updates" / f"new{number or ''}-{path.name}" for number in range(10_000))
    copy = next(file for file in copies if not is_edited(file, fingerprint(name, content)))
    write_atomically(copy, content)
    return (
        f"{name} holds your work and is kept. Its text has changed: see {workspace.relative(copy)}. "
        "That copy is only for reading; answers in it are not checked."
    )


def _record(folder: Path, new: Manifest, earlier: Manifest | None, taken: list[str]) -> None:
    topics = list(dict.fromkeys([*(earlier.topics if earlier else []), *new.topics]))
    files = (earlier.files if earlier else {}) | {name: new.files[name] for name in taken}
    write_atomically(folder / MANIFEST, Manifest(new.format, new.origin, new.title, topics, files).encoded())
