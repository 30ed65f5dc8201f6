"""Finds which files hold work on which tasks, from their text alone.

Only a definition that is plainly the untouched stub counts as no work; the loader has the last word.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from pathlib import PurePosixPath

from grader.files.notebooks import Cell, Unreadable, code_suffix, read_cells
from grader.files.stubs import is_stub
from grader.intake.answers import bare_lines, handed_in, is_as_handed_out, written_answer
from grader.intake.other_handouts import is_handout_of, labelled
from grader.model.kinds import kind
from grader.model.results import Code, Note, Place
from grader.model.submission import Submission
from grader.model.topic import TaskSpec, TopicSpec

_DEFINITION = re.compile(r"(?:def|class(?<![\w-]class)(?<!\w class))[ \t\xa0]++(\w++)")  # not "per-class F1"
_ASSIGNMENT = re.compile(
    r"(?:^|[;:>=]|%time)[ \t]*+[(\[]?([\w, *]++)[)\]]? ?(?::[^=\n]{0,200}+)?(?==(?!=)[ \t]*+([^\n#]{0,20}+))",
    re.MULTILINE,
)
_TARGET = re.compile(r"^[ \t]*+(?:async )?(?:for|with [^\n]{0,200} as) ([\w, ]+?)(?: in |:)", re.MULTILINE)
_IMPORT = re.compile(r"^[ \t]*+from [\w.]++ import (\([^()]*+\)|[^\n]*+)", re.MULTILINE)
_SETS_UNSEEN = re.compile(
    r"^from (?!grader|pylab|numpy|math)[\w.]++ import \*|^[ \t]++global \w", re.MULTILINE
)
_COURSE_FILES = re.compile(r"(^|/)(exercises/(checks|keys)/|conftest\.py$)")
_TESTS = re.compile(rb"^[ \t]*+def test", re.MULTILINE)
_WORKSPACE = re.compile(r"(.*/|)exercises/(?:keys/|release\.json$)")
_FURNITURE = re.compile(r"datasets/|README|updates/|(exercises/)?(course\.toml|release\.json|requirements)")
_OLD = re.compile(r"(?<![a-z])(backups?|bak|old|drafts?|archive)(?![a-z])", re.IGNORECASE)
_MOST_STUBS = 500
_EXPORTS = (".pdf", ".html", ".htm", ".docx", ".doc", ".rtf", ".txt", ".rar", ".7z", ".gz", ".tar")


@dataclass(eq=False)
class CodeFile:
    """One module or notebook of a submission."""

    file: str
    cells: list[Cell]

    @cached_property
    def code(self) -> str:
        return "\n".join(cell.text for cell in self.cells if cell.is_code)

    @property
    def own_code(self) -> str:
        """The code without the lesson's examples."""
        return "\n".join(cell.text for cell in self.cells if cell.is_code and not cell.is_lesson)

    @property
    def is_notebook(self) -> bool:
        return any(cell.number for cell in self.cells)

    @cached_property
    def defined(self) -> set[str]:
        """Names of functions and classes that are more than a stub."""
        texts = (cell.text for cell in self.cells if cell.is_code)
        found = enumerate(each for text in texts for each in _DEFINITION.finditer(text))
        return {each[1] for count, each in found if count > _MOST_STUBS or not _is_stub(each)}

    @cached_property
    def top_level(self) -> set[str]:
        """Names of the functions and classes at the left margin, stubs too."""
        return set(re.findall(r"(?m)^(?:def|class) (\w++)", self.code))

    @cached_property
    def bound(self) -> set[str]:
        """Names that an assignment or an import may give a value."""
        targets = [names for names, value in _ASSIGNMENT.findall(self.code) if value.strip() != "..."]
        return set(
            re.findall(r"\w+", " ".join(targets + _IMPORT.findall(self.code) + _TARGET.findall(self.code)))
        )

    @cached_property
    def bare(self) -> str:
        return bare_lines(self.code)

    def answers_among(self, topic: TopicSpec) -> set[str]:
        """Return the tasks for which it has a `def` or a `class` that is more than a stub or a skeleton."""
        tasks = (task for task in topic.tasks if task.name in self.defined and not kind(task).has_place(task))
        return {task.name for task in tasks if not (task.given and is_as_handed_out(task, self.bare))}

    def may_answer(self, task: TaskSpec) -> bool:
        """Tell whether the text shows work on a task whose answer is read at its place."""
        if kind(task).is_prose(task):
            return bool(written_answer(task, self.file, self.cells))
        if task.question:  # only running the file can tell
            is_named = re.search(rf"""(?m)^# {task.name}$|^[\w.]+\(["']{task.name}["']""", self.bare)
            return bool(is_named or (self.bound | self.defined).intersection(task.reads))
        stub = CodeFile("", [Cell(kind(task).stub(task))])
        variables = set(kind(task).variables(task))
        if is_as_handed_out(task, self.bare):
            is_written = task.file and self.bare.count(task.file) > stub.bare.count(task.file)
            return bool(is_written or not task.reused and variables & self.bound - stub.bound)
        has_place = re.search(rf"""(?m)^# {task.name}$|^check\(\s*["']{task.name}["']""", self.bare)
        has_cell = any(cell.task == task.name for cell in self.cells)
        return bool(has_place or has_cell or variables & self.bound or task.file and task.file in self.code)

    def labelled(self, topic: TopicSpec) -> "CodeFile":
        cells = labelled(topic, self.cells)
        return self if cells == self.cells else CodeFile(self.file, cells)

    def stem(self) -> str:
        return PurePosixPath(self.file).name.removesuffix(code_suffix(self.file))


@lru_cache(maxsize=32)  # a submission is asked about once for each topic
def _source(file: str, content: bytes) -> CodeFile:
    return CodeFile(file, read_cells(file, content))


def _is_stub(definition: re.Match[str]) -> bool:
    text, start = definition.string, definition.start()
    is_commented_out = text.endswith(("#", "# "), 0, start)  # and so is its body
    return not is_commented_out and is_stub(text, start)


@lru_cache(maxsize=1024)
def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.lower())


class Sources:
    """The readable code of a submission, and notes on the files that are not."""

    def __init__(self, submission: Submission, all_topics: list[str]) -> None:
        self.all_topics, self.files = all_topics, submission.files
        self.readable: list[CodeFile] = []
        self.unreadable: list[Note] = []
        self._work: dict[str, tuple[TopicSpec, list[tuple[CodeFile, set[str]]]]] = {}  # by topic
        exports, furniture = [], _furniture(submission)
        for file, content in sorted(submission.files.items()):
            if submission.graded_file not in ("", file) or _belongs_to_course(file, submission):
                continue
            if code_suffix(file):
                try:
                    self.readable.append(_source(file, content))
                except Unreadable as cause:
                    if not file.endswith("__init__.py"):
                        self.unreadable.append(Note(str(cause), Place(file), serious=True))
            elif file.lower().endswith(_EXPORTS) and file not in furniture:
                exports.append(file)
        # Beside real work, a write-up or a table is no reason for a missing task.
        for file in exports:
            if self.topics_named(file) or not any(source.defined for source in self.readable):
                message = "This kind of file is not graded. Hand in the .py or .ipynb file, or a zip of them."
                self.unreadable.append(Note(message, Place(file), serious=True))

    def topics_named(self, file: str) -> list[str]:
        name = _plain(PurePosixPath(file).name.partition(".")[0])
        found = [topic for topic in self.all_topics if _plain(topic).removesuffix("s") in name]
        return [topic for topic in found if _plain(topic) == name] or found

    def concerns(self, file: str, topic: str) -> bool:
        """A file that is named after another topic may borrow a task's name for a helper."""
        named = self.topics_named(file)
        return topic in named or not named

    def with_work(self, topic: TopicSpec) -> list[tuple[CodeFile, set[str]]]:
        """Return the sources that seem to hold work on `topic`, with its tasks, the preferred one first."""
        if topic.name not in self._work or self._work[topic.name][0] is not topic:
            self._work[topic.name] = topic, self._find_work(topic)
        return self._work[topic.name][1]

    def _find_work(self, topic: TopicSpec) -> list[tuple[CodeFile, set[str]]]:
        found = []
        placed = [task for task in topic.tasks if kind(task).has_place(task)]
        names = {task.name for task in topic.tasks if task not in placed}
        values = {task.name for task in topic.tasks if not kind(task).is_called}
        for source in self.readable:
            named = topic.name in self.topics_named(source.file)
            is_its_own = None
            if any(task.asked or task.code for task in placed):
                is_its_own, source = is_handout_of(topic, source.cells), source.labelled(topic)
            tasks = source.answers_among(topic)
            if is_its_own is False and not named and any(task.question for task in placed):
                continue
            if not (is_its_own or self.concerns(source.file, topic.name) or _is_mostly(source, names)):
                continue
            tasks |= names & (names if named or tasks else values) & source.bound if names - tasks else set()
            tasks |= {task.name for task in placed if source.may_answer(task)}
            tasks |= values if values and named and _SETS_UNSEEN.search(source.code) else set()
            if tasks:
                exact = _plain(source.stem()) == _plain(topic.name)
                copy = int(re.sub(r"\D", "", source.stem())[-6:] or 0)
                age = bool(_OLD.search(source.file)) - ("final" in source.file.lower())
                rank = (
                    not named,
                    age,
                    source.is_notebook,
                    not exact,
                    -len(tasks),
                    -copy,
                    source.file.count("/"),
                )
                found.append((rank, source, tasks))
        work = [(source, tasks) for _, source, tasks in sorted(found, key=lambda entry: entry[0])]
        for task in placed:
            if file := handed_in(task, self.files):
                work = work or [(CodeFile(file, []), set())]  # a file may be all that is handed in
                work[0][1].add(task.name)
        return work

    def prose(self, topic: TopicSpec, task: TaskSpec) -> Code | None:
        answers = (written_answer(task, source.file, source.cells) for source, _ in self.with_work(topic))
        return next(filter(None, answers), None)

    def strays(self, topic: TopicSpec) -> list[tuple[CodeFile, set[str]]]:
        """Return the other sources that define a task of `topic`: they are named after another topic."""
        known = [source.file for source, _ in self.with_work(topic)]
        found = [(s, s.answers_among(topic) & s.top_level) for s in self.readable if s.file not in known]
        return [(source, tasks) for source, tasks in found if tasks]

    def misplaced(self, topic: TopicSpec, name: str) -> str:
        """Say where an answer to the task `name` seems to be, though Python would not find it."""
        return next(self._misplaced(topic, name), "")

    def _misplaced(self, topic: TopicSpec, name: str) -> Iterator[str]:
        tasks = {task.name for task in topic.tasks}
        for source in self.readable:
            if not self.concerns(source.file, topic.name):
                continue
            for cell in source.cells:
                if not cell.is_code and f"def {name}(" in cell.text:
                    place = Place(source.file, cell=cell.number)
                    yield (
                        f"Your `{name}` is in a Markdown cell ({place}), which "
                        "Python does not run. Change that cell's type to Code."
                    )
            for other in sorted(source.defined - tasks)[:500]:
                if (
                    _likeness(name, other) > 0.8
                    and max(sorted(tasks), key=lambda task: _likeness(task, other)) == name
                ):
                    yield f"{source.file} defines `{other}`, but the task is called `{name}`. Rename it."


def _is_mostly(source: CodeFile, tasks: set[str]) -> bool:
    """A file named after another topic still counts if it does most of this one, or little else."""
    done, present = tasks & source.defined, tasks & source.top_level
    return len(done) >= max(2, len(tasks) / 2) or bool(done) and len(present) > len(source.top_level) / 2


def _likeness(task: str, name: str) -> float:
    wanted, given = _plain(task), _plain(name[:100])
    words = f"_{task.lower()}_" in f"_{name.lower()}_" and not name.startswith(("_", "test", "plot", "show"))
    return max(SequenceMatcher(None, wanted, given).ratio(), 0.81 + len(wanted) / 1000 if words else 0)


def _belongs_to_course(file: str, submission: Submission) -> bool:
    """A whole workspace or course may be handed in; its checks and solutions are nobody's answer."""
    root, found, _ = f"/{file}".partition("/solutions/")
    in_clone = found and any(f"/{other}".startswith(f"{root}/exercises/keys/") for other in submission.files)
    is_test = PurePosixPath(file).match("test_*.py") and _TESTS.search(submission.files[file])
    return bool(in_clone or is_test or _COURSE_FILES.search(file))


def _furniture(submission: Submission) -> set[str]:
    """Return the files that came with a workspace, or that a grader wrote."""
    roots = {found[1] for file in submission.files if (found := _WORKSPACE.match(file))}
    return {
        file
        for file in submission.files
        if PurePosixPath(file).name in ("feedback.html", "timestamp.txt")  # the second is nbgrader's
        or any(file.startswith(root) and _FURNITURE.match(file, len(root)) for root in roots)
    }


def started_topics(submission: Submission, specs: list[TopicSpec]) -> set[str]:
    """Return the topics on which the submission holds work, readable or not."""
    sources = Sources(submission, [spec.name for spec in specs])
    damaged = {
        topic for note in sources.unreadable if note.place for topic in sources.topics_named(note.place.file)
    }
    return damaged | {spec.name for spec in specs if _started(sources, spec)}


def _started(sources: Sources, spec: TopicSpec) -> bool:
    values = {task.name for task in spec.tasks if not kind(task).is_called}
    # A lesson may assign to a task's name, so in a notebook only a definition or a value task counts.
    return any(
        not source.is_notebook or tasks & (source.defined | values)
        for source, tasks in sources.with_work(spec)
    )


def unmatched_files(
    submission: Submission, specs: list[TopicSpec], handed_out: Iterable[str] = ()
) -> list[str]:
    """Return the files that belong to no topic, that no graded code mentions, and that nobody was given."""
    known = {PurePosixPath(file).name for file in handed_out}
    sources = Sources(submission, [spec.name for spec in specs])
    graded = {source.file: source for spec in specs for source, _ in sources.with_work(spec)}
    graded |= {s.file: s for spec in specs for s in sources.readable if is_handout_of(spec, s.cells)}
    words = {word for source in graded.values() for word in re.findall(r"\w+", source.code)}
    furniture = _furniture(submission) | {
        handed_in(t, submission.files) for spec in specs for t in spec.tasks
    }
    return [
        file
        for file in sorted(submission.files)
        if file not in graded
        and not (code_suffix(file) and sources.topics_named(file))
        and not _belongs_to_course(file, submission)
        and file not in furniture
        and not any(f"{folder}.zip" in submission.files for folder in PurePosixPath(file).parents)
        and PurePosixPath(file).name not in known
        and not words.issuperset(re.findall(r"\w+", PurePosixPath(file).name.removesuffix(".py")))
    ]
