"""The files that students receive, and the manifest by which a workspace knows what it was given."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import msgspec

from grader.course.edits import fingerprint
from grader.course.layout import Course
from grader.files.disk import BUNDLED, digest, files_in
from grader.files.formats import refuse_newer
from grader.model.errors import InputError

MANIFEST = "exercises/release.json"
MANIFEST_FORMAT = 1
Origin = Literal["bundled", "release"]
JUNK = ("__pycache__", "__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", "feedback.html")
GITIGNORE = (
    "__pycache__/\n.pytest_cache/\n.ipynb_checkpoints/\n.fairmark/\n.venv/\nfeedback.html\n/updates/\n"
)
README = """# {title}

Topics, in the suggested order: {topics}.
{requirements}
1. Open `exercises/{first}.ipynb` for the lesson. Write your answers there, or in `exercises/{first}.py`.
2. Run `grade {first}` to learn what is right, and what to fix first. `grade` alone checks every topic.
3. Run `grade hint` when you are stuck.

These checks are for practice: your mark may also count hidden ones, on the same task descriptions.
`grade update` takes fixed checks and data, and keeps your work.
"""
REQUIREMENTS = "\nFirst install this course's libraries: `pip install -r exercises/requirements.txt`.\n"


class Manifest(msgspec.Struct):
    format: int
    origin: Origin
    title: str
    topics: list[str]
    files: dict[str, str]  # path -> fingerprint as handed out

    def encoded(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self), indent=1) + b"\n"

    def holds_work(self, name: str) -> bool:
        """Say whether this is a file that students are meant to write in."""
        answers = (f"exercises/{topic}{suffix}" for topic in self.topics for suffix in (".py", ".ipynb"))
        return name in ("README.md", ".gitignore", *answers)


@dataclass
class Handout:
    manifest: Manifest
    files: dict[str, bytes]  # without the manifest


def handout(course: Course, topics: list[str], origin: Origin) -> Handout:
    """Return what students may have of `topics`. Every route to them takes its files from here."""
    files = public_files(course, topics)
    if course.has_solutions:
        from grader.course.leaks import leaks

        if found := [f"{name} {leak}" for name, leak in leaks(course, files)]:
            raise InputError("\n".join([*found, "Nothing was handed out."]))
    title = course.settings.title
    requirements = REQUIREMENTS if "exercises/requirements.txt" in files else ""
    listed = ", ".join(f"`{topic}`" for topic in topics)
    readme = README.format(title=title, topics=listed, first=topics[0], requirements=requirements)
    files |= {"README.md": readme.encode(), ".gitignore": GITIGNORE.encode()}
    fingerprints = {name: fingerprint(name, content) for name, content in files.items()}
    return Handout(Manifest(MANIFEST_FORMAT, origin, title, topics, fingerprints), files)


def bundled_handout() -> Handout:
    course = Course(BUNDLED)
    topics = [topic for topic in course.topics if course.key_file(topic).exists()]
    if not topics:
        raise InputError(f"The course in {BUNDLED} has not been built; run `grade build` there.")
    return handout(course, topics, "bundled")


def public_files(course: Course, topics: list[str]) -> dict[str, bytes]:
    """Read exercises/ and datasets/, without other topics' files or the data's generators. Unchecked."""
    # A topic that was deleted or set aside may have left files behind.
    traces = (*course.exercises.glob("keys/*.json"), *course.exercises.glob("checks/test_*.py"))
    known = [*course.topics, *(file.stem.removeprefix("test_") for file in traces)]
    files = files_in(course.datasets, "datasets") | files_in(course.exercises, "exercises")
    not_yet = {own for own, needing in course.shared_secrets().items() if needing.isdisjoint(topics)}
    return {
        name: content
        for name, content in files.items()
        if not is_junk(name)
        and not (not_yet and digest(content) in not_yet)
        and not f"{name}/".casefold().startswith((f"{MANIFEST}/", "datasets/generators/"))
        and topic_of(name, known) in (None, *topics)
    }


def decode_manifest(content: bytes, where: Path) -> Manifest:
    try:
        manifest = msgspec.json.decode(content.decode("utf-8-sig"), type=Manifest)
    except ValueError:
        raise InputError(f"{MANIFEST} in {where} is damaged; delete it, or get a fresh copy.") from None
    refuse_newer(manifest.format, MANIFEST_FORMAT, where)
    for name in manifest.files:
        parts = name.split("/")
        inside = parts[0] in ("exercises", "datasets") and not {"", ".", ".."} & set(parts) and len(parts) > 1
        if name not in ("README.md", ".gitignore") and (not inside or {"\\", ":"} & set(name)):
            raise InputError(f"{where} lists {name!r}, which is no part of a workspace; get a fresh copy.")
    return manifest


def read_manifest(folder: Path) -> Manifest | None:
    file = folder / MANIFEST
    return decode_manifest(file.read_bytes(), folder) if file.exists() else None


def is_junk(name: str) -> bool:
    """Say whether a file was left by an editor, by Python or by the operating system."""
    return any(
        part.startswith("~$") or part.endswith(("~", ".pyc")) or part in JUNK for part in name.split("/")
    )


def topic_of(name: str, topics: list[str]) -> str | None:
    """Return the one topic that a file is for, or None if any may need it."""
    for topic in topics:
        own = (f"{topic}.py", f"{topic}.ipynb", f"keys/{topic}.json", f"checks/test_{topic}.py")
        if name.startswith(f"exercises/keys/{topic}/"):
            return topic
        if name in (f"exercises/{file}" for file in (*own, f"checks/{topic}_helpers.py")):
            return topic
    return None
