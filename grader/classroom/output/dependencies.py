"""Which files of a course can change the marks on a topic. In doubt, a file counts."""

import re
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from grader.classroom.output import fingerprints
from grader.classroom.output.fingerprints import contents, fingerprint
from grader.course.layout import Course
from grader.course.source import authored
from grader.model import limits

_NEVER_READ = re.compile(
    r"solutions/(lessons/|alternatives/|built/|drawn/|seed\.txt$|equivalents\.toml$)"
    r"|exercises/(keys/|course\.toml$|release\.json$)"
)
_LISTS_FILES = re.compile(rb"\b(r?i?glob|listdir|iterdir|scandir|walk) *\(|[/'\"]\*\.\w|/\*['\"]")
_LONGEST_INDEX = 100_000  # bytes of a data file that may list other files


def named_in(text: bytes, files: Iterable[str]) -> list[str]:
    """Return the files that code may open: it has the first word of a name, or it lists a folder.

    Only the first word is asked for, since `f"sales_{year}.csv"` holds no more of sales_2020.csv.
    """
    if _LISTS_FILES.search(text):
        return list(files)
    words = {word.decode() for word in set(re.findall(rb"[a-z]+", text.lower()))}

    def first_words(file: str) -> list[str]:
        path = PurePosixPath(file.lower())
        names = [*(part for part in path.parts[1:-1] if part not in ("checks", "datasets")), path.stem]
        return [word for name in names for word in re.findall("[a-z]+", name)[:1]]

    return [file for file in files if not (first := first_words(file)) or words.intersection(first)]


class TopicDependencies:
    def __init__(self, course: Course, confined: bool) -> None:
        self._course = course
        own = {
            t: [course.reference(t), course.visible_checks(t), course.hidden_checks(t)] for t in course.topics
        }
        self._owned = [file for files in own.values() for file in files if file.exists()]
        stubs = [file for topic in own for file in (course.stub(topic), course.notebook(topic))]
        files = set(fingerprints.files_under(course.solutions, course.exercises, course.datasets))
        others = sorted(map(course.relative, files.difference(self._owned, stubs)))
        self._digests = {
            name: contents([course.root / name]) for name in others if not _NEVER_READ.match(name)
        }
        self.public_data = [name for name in self._digests if not name.startswith("solutions/")]
        self.engine = fingerprints.engine()
        self._common = {
            "seed": fingerprint(course.seed),
            "limits": fingerprint({name: value for name, value in vars(limits).items() if name.isupper()}),
            "confinement": str(confined),
            "fairmark": self.engine,
            "libraries": fingerprints.importable(),
        } | {f"libraries: {name}": version for name, version in fingerprints.libraries().items()}
        self._needs: dict[Path, list[Path]] = {}
        self._topics = {topic: self._of_topic(*files) for topic, files in own.items()}
        for topic, parts in self._topics.items():
            versions = map(course.on, [*course.other_data(topic), *course.variants(topic)])
            if drawn := [file for version in versions for file in version.tables.values()]:
                parts["other data"] = contents(drawn)

    def of(self, topic: str, data: Iterable[str] = ()) -> dict[str, str]:
        """Fingerprint each thing that the marks depend on, where a student's code reads `data`."""
        read = {f"data: {name}": self._digests.get(name, "") for name in data}
        return self._topics[topic] | read | self._common

    def _of_topic(self, reference: Path, *checks: Path) -> dict[str, str]:
        loaded_by_pytest = [name for name in self._digests if name.endswith(("/conftest.py", "/__init__.py"))]
        for_reference = self._reached([reference])
        for_checks = self._reached([*checks, *(self._course.root / name for name in loaded_by_pytest)])
        code = {file for file in for_reference | for_checks if file.suffix == ".py" or file == reference}
        data = sorted(map(self._course.relative, (for_reference | for_checks) - code))
        return {"checks": contents(code - for_reference), "reference": contents(code & for_reference)} | {
            f"data: {name}": self._digests[name] for name in data
        }

    def _reached(self, start: list[Path]) -> set[Path]:
        reached: set[Path] = set()
        while start:
            if (file := start.pop()) not in reached and file.exists():
                reached.add(file)
                if file not in self._needs:
                    self._needs[file] = self._needed_by(file)
                start += self._needs[file]
        return reached

    def _needed_by(self, file: Path) -> list[Path]:
        is_code = file.suffix == ".py" or file in self._owned
        is_index = file.suffix in (".csv", ".json", ".txt", ".toml") and file.stat().st_size < _LONGEST_INDEX
        text = authored(file) if is_code or is_index else b""
        named = named_in(text, self._digests) if text else []
        if not is_code:
            return [self._course.root / name for name in named if PurePosixPath(name).name.encode() in text]
        imported = fingerprints.imported_modules(text)
        return [self._course.root / name for name in named] + [f for f in self._owned if f.stem in imported]
