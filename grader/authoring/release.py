"""Making the workspace, or its zip, that an instructor hands out."""

import zipfile
from pathlib import Path

from grader.authoring.build import require_current
from grader.course.edits import is_edited
from grader.course.handout import MANIFEST, Handout, handout, is_junk, read_manifest
from grader.course.layout import Course
from grader.files.disk import write_atomically
from grader.files.zips import zipped
from grader.model.errors import InputError
from grader.student.workspace import read_release


def release(course: Course, target: Path, topics: list[str]) -> Handout:
    """Write `topics` to a folder or a .zip. An earlier release there is replaced; nothing else is."""
    refuse_own_folder(course, target)
    made = current_handout(course, topics)
    if target.suffix.lower() == ".zip":
        _write_zip(made, target)
    else:
        _write_folder(made, target)
    return made


def refuse_own_folder(course: Course, target: Path) -> None:
    place = target.resolve()
    own = (course.exercises, course.datasets, course.solutions)
    if course.root.is_relative_to(place) or any(place.is_relative_to(folder) for folder in own):
        raise InputError(
            f"{target} is part of the course, or holds it; name a new folder, such as `release`."
        )


def current_handout(course: Course, topics: list[str]) -> Handout:
    """Return the handout of a course or workspace, provided that its generated files are up to date."""
    if course.has_solutions:
        require_current(course, topics)
    return handout(course, topics, "release")


def _write_zip(made: Handout, target: Path) -> None:
    if target.exists():
        _refuse_to_lose(target)
    files = made.files | {MANIFEST: made.manifest.encoded()}
    write_atomically(target, zipped({f"{target.stem}/{name}": data for name, data in files.items()}))


def _refuse_to_lose(target: Path) -> None:
    """Refuse to replace a zip that holds anything but an earlier release."""
    problem = f"{target} exists and is not an untouched release"
    try:
        released = {MANIFEST, *read_release(target).files}
        with zipfile.ZipFile(target) as archive:
            names = [file.filename.replace("\\", "/") for file in archive.filelist if not file.is_dir()]
    except (InputError, IsADirectoryError):
        raise InputError(f"{problem}; choose another name.") from None
    root = next(name.removesuffix(MANIFEST) for name in names if f"/{name}".endswith(f"/{MANIFEST}"))
    ours = {root + name for name in released}
    if theirs := [name for name in names if name not in ours and not is_junk(name)]:
        raise InputError(
            f"{problem}: it would lose {', '.join(theirs[:5])}. Move it, or choose another name."
        )


def _write_folder(made: Handout, target: Path) -> None:
    earlier = read_manifest(target)
    before = earlier.files if earlier else {}
    if not earlier and target.exists() and any(not file.name.startswith(".") for file in target.iterdir()):
        raise InputError(f"{target} is not empty and is not an earlier release; name a new folder.")
    # The instructor's own README or .gitignore stays; any other edit may be a solution.
    theirs = set()
    for name in sorted({*before, *made.files}):
        if is_edited(target / name, before.get(name), made.manifest.files.get(name)):
            if "/" in name:
                raise InputError(
                    f"{target / name} was edited after its release; move it, or name a new folder."
                )
            theirs.add(name)
    for name in before.keys() - made.files.keys():
        (target / name).unlink(missing_ok=True)
    for name, content in made.files.items():
        if name in theirs:
            del made.manifest.files[name]
        else:
            write_atomically(target / name, content)
    write_atomically(target / MANIFEST, made.manifest.encoded())
