"""Where things are in a course or a workspace."""

import json
import re
import tomllib
from collections.abc import Iterable
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Self

import msgspec

from grader.course.source import authored
from grader.files.disk import digest
from grader.files.formats import refuse_newer
from grader.model.errors import CourseError, InputError, unknown
from grader.model.topic import DRAWS_FORMAT, KEY_FORMAT, Draws, Key

COURSE_FORMAT = 1
# In a notebook's JSON. One that declares no task is the author's own scratch work.
_DECLARES = re.compile(
    rb'(?:"|\\n|= )(?:@(?:grader\.)?(?:task|value)\b|(?:grader\.)?(?:value|choice|written|file|question)\()'
)
_MOST_LISTED = 200


class CourseFile(msgspec.Struct, forbid_unknown_fields=True):
    """The optional file exercises/course.toml."""

    format: int = COURSE_FORMAT
    title: str = "Exercises"
    order: list[str] = []


def _numbered(folder: Path) -> list[Path]:
    return sorted(folder.glob("[0-9]*/"), key=lambda inner: inner.name.zfill(9))


class Course:
    """A folder with exercises/ and datasets/. Without solutions/ it is a workspace."""

    def __init__(self, root: Path, version: Path | None = None) -> None:
        """`version` is a folder with tables that take the place of the course's own."""
        self.root, self.version = root.resolve(), version
        self.exercises = self.root / "exercises"
        self.solutions = self.root / "solutions"
        self.datasets = self.root / "datasets"
        self.settings_file = self.exercises / "course.toml"
        self.seed_file = self.solutions / "seed.txt"
        self.state = self.root / ".fairmark"

    def on(self, version: Path | None) -> "Course":
        """Return this course with another version of its data."""
        return Course(self.root, version)

    @property
    def is_on_other_data(self) -> bool:
        return bool(self.version and self.version.is_relative_to(self.solutions))

    @cached_property
    def tables(self) -> dict[str, Path]:
        """The files of this version, by the path in the course of the file that each one replaces."""
        files = filter(Path.is_file, self.version.glob("*/**/[!.]*")) if self.version else ()
        return {file.relative_to(self.version or "").as_posix(): file for file in files}

    @property
    def replacements(self) -> dict[Path, Path]:
        return {self.root / name: file for name, file in self.tables.items()}

    @classmethod
    def find(cls, start: Path, *, with_solutions: bool = False) -> Self:
        """Return the course or workspace that holds the folder `start`."""
        folder = start.resolve()
        if not folder.is_dir():
            raise InputError(f"There is no folder {start}.")
        for root in (folder, *folder.parents):
            course = cls(root)
            if course.exercises.is_dir() and (course.has_solutions or (course.exercises / "keys").is_dir()):
                if with_solutions and not course.has_solutions:
                    raise InputError(f"{root} is a workspace, but this needs the course with its solutions/.")
                return course
        if with_solutions:
            advice = "go to one, name one with --course where the command has it, or run `grade new DIR`"
            raise InputError(f"{folder} is not in a course; {advice}.")
        raise InputError(f"{folder} is not in a workspace; go to yours, or make one with `grade start DIR`.")

    @property
    def has_solutions(self) -> bool:
        if self.seed_file.exists() or (self.solutions / "checks").is_dir():
            return True
        return not (self.exercises / "keys").is_dir() and bool(self.source_notebooks())

    def source_notebooks(self) -> list[Path]:
        saved = {file: file.read_bytes() for file in self.solutions.glob("[!._]*.ipynb")}
        return [
            f for f, text in saved.items() if _DECLARES.search(text) and re.search(b"grader|SOLUTION", text)
        ]

    def shared_secrets(self) -> dict[str, set[str]]:
        """Return the digests of imported files that hold an answer, each with the topics that need the file.

        The author has been told about these, and their earlier tool handed them out too.
        """
        records = {f.stem: json.loads(f.read_bytes()) for f in self.solutions.glob("imported/*.json")}
        return {
            own: {topic for topic, other in records.items() if own in other.get("files", {}).values()}
            for record in records.values()
            for own in record.get("handed_out", ())
        }

    @cached_property
    def settings(self) -> CourseFile:
        if not self.settings_file.exists():
            return CourseFile()
        try:
            settings = msgspec.convert(tomllib.loads(self.settings_file.read_text("utf-8-sig")), CourseFile)
        except ValueError as error:
            raise InputError(f"{self.settings_file} cannot be read: {error}.") from None
        refuse_newer(settings.format, COURSE_FORMAT, self.settings_file)
        return settings

    @property
    def topics(self) -> list[str]:
        """The topics' names, in the suggested order."""
        if self.has_solutions:
            files = [*self.solutions.glob("*.py"), *self.source_notebooks()]
        else:
            files = list(self.exercises.glob("keys/*.json"))
        found = {file.stem for file in files if not file.name.startswith(("_", "."))}
        ordered = [name for name in self.settings.order if name in found]
        return ordered + sorted(found.difference(ordered))

    def select(self, names: Iterable[str]) -> list[str]:
        """Return the named topics in the course's order, or suggest what was meant."""
        topics, wanted = self.topics, list(names)
        for name in wanted:
            if name not in topics:
                raise InputError(unknown("topic", name, topics))
        return [name for name in topics if name in wanted]

    @property
    def seed(self) -> str:
        if not self.seed_file.exists():
            raise InputError(f"{self.seed_file} is missing; run `grade build` to make it.")
        return self.seed_file.read_text("utf-8-sig").strip()

    @cached_property
    def given_files(self) -> dict[str, Path]:
        """The data and helpers that students' code may read, by path. A large folder counts as one entry."""
        own = {
            "checks",
            "keys",
            "conftest.py",
            "course.toml",
            "release.json",
            "requirements.txt",
            "generators",
        }
        own |= {f"{topic}{suffix}" for topic in self.topics for suffix in (".py", ".ipynb")}
        given: list[Path] = []
        for entry in sorted([*self.exercises.glob("[!.]*"), *self.datasets.glob("[!.]*")]):
            if entry.name not in own and entry.name != "__pycache__" and not (entry / "pyvenv.cfg").exists():
                inside = list(islice(entry.rglob("[!.]*"), _MOST_LISTED))
                given += filter(Path.is_file, inside) if 0 < len(inside) < _MOST_LISTED else [entry]
        return {self.relative(path): path for path in given} | self.tables

    def files_for(self, topic: str) -> dict[str, Path]:
        """Return `given_files`. Those in exercises/TOPIC_files/ are also found beside its notebook."""
        own = f"exercises/{topic}_files/"
        moved = {
            f"exercises/{n.removeprefix(own)}": p for n, p in self.given_files.items() if n.startswith(own)
        }
        return self.given_files | moved

    def stub(self, topic: str) -> Path:
        return self.exercises / f"{topic}.py"

    def notebook(self, topic: str) -> Path:
        return self.exercises / f"{topic}.ipynb"

    def visible_checks(self, topic: str) -> Path:
        return self.exercises / "checks" / f"test_{topic}.py"

    def key_file(self, topic: str) -> Path:
        if self.version and not self.is_on_other_data:
            return self.version / "key.json"
        return self.exercises / "keys" / f"{topic}.json"

    def variant(self, topic: str, number: int) -> Path | None:
        """Return the folder with a variant's tables and key. Number 0 is the course's own data."""
        return self.exercises / "keys" / topic / str(number) if number else None

    def variants(self, topic: str) -> list[Path]:
        return _numbered(self.exercises / "keys" / topic)

    def reference(self, topic: str) -> Path:
        """Return a topic's source: its module, or else its notebook."""
        module, notebook = self.solutions / f"{topic}.py", self.solutions / f"{topic}.ipynb"
        return notebook if notebook.exists() and not module.exists() else module

    def hidden_checks(self, topic: str) -> Path:
        return self.solutions / "checks" / f"test_{topic}.py"

    def drawn(self, topic: str) -> Path:
        return self.solutions / "drawn" / topic

    def draws_file(self, topic: str) -> Path:
        return self.drawn(topic) / "draws.json"

    def draws(self, topic: str) -> Draws:
        try:
            draws = msgspec.json.decode(self.draws_file(topic).read_text("utf-8-sig"), type=Draws)
        except (OSError, ValueError):
            return Draws(DRAWS_FORMAT)
        refuse_newer(draws.format, DRAWS_FORMAT, self.draws_file(topic))
        return draws

    def other_data(self, topic: str) -> list[Path]:
        """Return the secret versions of a topic's data, on which its computed values are marked."""
        return _numbered(self.drawn(topic))

    def lesson(self, topic: str) -> Path:
        return self.solutions / "lessons" / f"{topic}.md"

    def alternatives(self, topic: str) -> list[Path]:
        """Return the further right solutions of a topic."""
        return sorted((self.solutions / "alternatives" / topic).glob("*.py"))

    def relative(self, path: Path | str) -> str:
        file = Path(path)
        return (file.relative_to(self.root) if file.is_relative_to(self.root) else file).as_posix()

    def recorded_key(self, topic: str) -> Key | None:
        """Return a topic's answer key from its last build, current or not."""
        file = self.key_file(topic)
        try:
            key = msgspec.json.decode(file.read_text("utf-8-sig"), type=Key)
        except (OSError, ValueError):
            return None
        refuse_newer(key.format, KEY_FORMAT, self.relative(file))
        return key

    def key(self, topic: str) -> Key:
        """Return a topic's answer key, provided that it still fits the files it was recorded from."""
        mend = "run `grade build`" if self.has_solutions else "get a fresh copy with `grade update`"
        if (key := self.recorded_key(topic)) is None:
            raise InputError(f"{self.relative(self.key_file(topic))} is missing or damaged; {mend}.")
        for name, recorded in key.sources.items():
            source = self.root / name
            # A student needs only their own variant, which has a key of its own.
            is_unused = (
                name.startswith("solutions/") or name.startswith("exercises/keys/") and not self.version
            )
            if is_unused and not self.has_solutions:
                continue
            if not source.exists() or digest(authored(source)) != recorded:
                raise CourseError(f"{name} has changed since the answer key was recorded; {mend}.")
        return key
