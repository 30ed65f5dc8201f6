"""Finds a student's answer to each task among the files that they handed in."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from grader.checking.task_run import Attempt
from grader.execution.launch.server import Server
from grader.execution.launch.session import Allowance
from grader.execution.programs import StudentProgram
from grader.execution.protocol import Call, Extracted, Loaded, Reply
from grader.grading.stand_in import StandIn
from grader.intake.matching import Source, Sources
from grader.model.graded import Graded
from grader.model.results import Note, Place
from grader.model.submission import Submission
from grader.model.topic import TaskSpec, TopicSpec

# The scratch rule is guarded from inside the runner, so code that reaches for the runner needs a human's eye.
_TAMPERING = re.compile(
    r"\b(grader\.execution|settrace|_getframe|currentframe|f_back|get_objects|get_referrers)\b"
)
_MOST_FILES = 8  # tried for one topic


class Answering(Protocol):
    def call(self, call: Call, allowance: Allowance, stand_in: StandIn | None = None) -> Reply: ...

    def close(self) -> None: ...


@dataclass
class Work:
    """A student's answer to one task."""

    task: TaskSpec
    program: Answering
    definition: Extracted
    source: Source | None = None
    attempt: Attempt | None = None
    retried: Attempt | None = None  # with stand-ins, if the visible cases already called for them
    followed: list[str] = field(default_factory=list)


class Finder(Protocol):
    def find(self, topic: TopicSpec, tasks: list[TaskSpec]) -> dict[str, Work]:
        """Return the work on those of `tasks` that are started."""

    def absence(self, topic: TopicSpec, task: TaskSpec) -> Extracted:
        """Say what is known of why a task has no work."""

    def close(self) -> None:
        """End the runners of the topic at hand."""


class FileFinder:
    """Takes each task from the first file that holds work on it, and notes its choices in `graded`."""

    def __init__(
        self, server: Server, datasets: Path, submission: Submission, sources: Sources, graded: Graded
    ) -> None:
        self.server, self.datasets, self.submission = server, datasets, submission
        self.sources, self.graded, self.notes = sources, graded, graded.result.notes
        self.programs: list[StudentProgram] = []
        self.work: dict[str, Work] = {}
        self.absences: dict[str, Extracted] = {}

    def find(self, topic: TopicSpec, tasks: list[TaskSpec]) -> dict[str, Work]:
        self.work, self.absences = {}, {}
        for source, touched in self.sources.with_work(topic)[:_MOST_FILES]:
            self.note_rivals(source, touched)
            open_tasks = [task for task in tasks if task.name not in self.work]
            if touched.isdisjoint(task.name for task in open_tasks):
                continue
            program = StudentProgram(
                self.server, self.datasets, self.submission, source.file, source.cells, topic, open_tasks
            )
            self.programs.append(program)
            loaded = program.load()
            for task in open_tasks:
                definition = loaded.tasks.get(task.name, Extracted("absent"))
                definition.reason = definition.reason[:900]
                if definition.state in ("ready", "broken"):
                    self.work[task.name] = Work(task, program, definition, source)
                elif definition.reason:
                    self.absences.setdefault(task.name, definition)
            if any(work.source is source for work in self.work.values()):
                self.note_choice(topic, source, loaded)
        return self.work

    def note_rivals(self, source: Source, touched: set[str]) -> None:
        rivals = [name for name in self.work if name in touched & source.defined]
        if rivals and (used := self.work[rivals[0]].source):
            names = ", ".join(f"`{name}`" for name in rivals)
            message = f"This also holds work on {names}. The work in {used.file} is graded."
            self.notes.append(Note(message, Place(source.file), serious=True))
            if used.is_notebook == source.is_notebook:
                self.graded.attention.append(
                    f"{used.file} was graded, but {source.file} answers the same tasks."
                )

    def note_choice(self, topic: TopicSpec, source: Source, loaded: Loaded) -> None:
        self.graded.files += [
            source.file,
            *(file for file in loaded.helpers[:100] if file in self.submission.files),
        ]
        self.notes += [Note(note.message[:600], note.place, note.serious) for note in loaded.notes[:50]]
        if found := _TAMPERING.search(source.code):
            self.graded.attention.append(f"{source.file} uses `{found[0]}`, which can reach into the grader.")
        named = [
            other for other in self.sources.readable if topic.name in self.sources.topics_named(other.file)
        ]
        if source.stem() != topic.name or source.is_notebook and len(named) > 1:
            self.notes.append(Note(f"This is the file graded for {topic.name}.", Place(source.file)))

    def absence(self, topic: TopicSpec, task: TaskSpec) -> Extracted:
        known = self.absences.get(task.name, Extracted("absent"))
        damaged = [
            f"{note.place}: {note.message}"
            for note in (*self.sources.unreadable, *self.submission.notes)
            if note.place and self.sources.concerns(note.place.file, topic.name) and not self.work
        ]
        reason = self.sources.misplaced(topic, task.name) or known.reason or "".join(damaged[:1])
        return Extracted("absent", reason, known.code)

    def close(self) -> None:
        while self.programs:
            self.programs.pop().close()
