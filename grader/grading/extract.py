"""Extract: loads the files that hold work on a topic, and finds their answers to its tasks."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Protocol

from grader.execution.launch.session import Allowance
from grader.execution.programs import StudentProgram
from grader.execution.protocol import Call, Extracted, Loaded, LoadStudent, Reply
from grader.grading.topic import Topic
from grader.intake.answers import handed_in
from grader.intake.matching import CodeFile, Sources
from grader.model.kinds import kind
from grader.model.submission import Submission
from grader.model.topic import TaskSpec, TopicSpec

_MOST_FILES = 8  # tried for one topic


class Answering(Protocol):
    def call(self, call: Call, allowance: Allowance) -> Reply: ...

    def close(self) -> None: ...


@dataclass(eq=False)
class Candidate:
    """One file's answer to one task."""

    task: TaskSpec
    program: Answering
    extracted: Extracted
    file: str = ""
    is_stray: bool = False  # in a file named after another topic, where it may be only a helper


@dataclass
class Extraction:
    candidates: list[Candidate] = field(default_factory=list)  # those of the preferred file first
    absences: dict[str, Extracted] = field(default_factory=dict)  # task -> why a file has no answer to it
    loads: list[tuple[CodeFile, Loaded]] = field(default_factory=list)
    programs: list[Answering] = field(default_factory=list)

    @property
    def is_partial(self) -> bool:
        return any(loaded.partial for _, loaded in self.loads)

    def unsettled(self, tasks: list[TaskSpec], confirmed: Collection[str]) -> list[TaskSpec]:
        """Return the tasks that share a runner with one that shows work, and is not `confirmed`."""
        begun = {*self.absences, *(candidate.task.name for candidate in self.candidates)}
        rules = [task.forbid for task in tasks if task.name in begun and task.name not in confirmed]
        return [task for task in tasks if task.forbid in rules or not confirmed]

    def adopt(self, earlier: "Extraction", candidates: list[Candidate]) -> None:
        """Add answers from an earlier extraction, with the loads that they came from."""
        names = {candidate.task.name for candidate in candidates}
        self.candidates += candidates
        self.loads += [load for load in earlier.loads if not names.isdisjoint(load[1].tasks)]

    def close(self) -> None:
        while self.programs:
            self.programs.pop().close()


def extract(
    topic: Topic, tasks: list[TaskSpec], submission: Submission, sources: Sources, quick: bool
) -> Extraction:
    """A `quick` load may leave out top-level code that no task seems to need."""
    extraction, seen = Extraction(), set()
    own = sources.with_work(topic.spec)
    try:
        for position, (source, touched) in enumerate([*own, *sources.strays(topic.spec)][:_MOST_FILES]):
            imported = any(source.file in loaded.helpers for _, loaded in extraction.loads)
            found = {c.task.name for c in extraction.candidates if imported and c.extracted.state == "ready"}
            is_stray = position >= len(own)
            open_tasks = [t for t in tasks if t.name not in found and (t.name in touched or not is_stray)]
            if (source.code or source.file) not in seen and not touched.isdisjoint(
                task.name for task in open_tasks
            ):
                for group in _by_rule(open_tasks, _untouched(source, touched, open_tasks)):
                    order = load_order(topic.spec, source, group, submission)
                    order.quick, order.reference_seconds = quick, topic.top_level_seconds
                    program = StudentProgram(topic.server, topic.course, submission, order)
                    _load(extraction, program, source, group, is_stray)
            seen.add(source.code or source.file)
    except BaseException:
        extraction.close()
        raise
    return extraction


def _untouched(source: CodeFile, touched: set[str], tasks: list[TaskSpec]) -> set[str]:
    names = {task.name for task in tasks} - touched
    return {name for name in names if name in source.top_level or name not in source.code}


def _by_rule(tasks: list[TaskSpec], stubs: set[str]) -> list[list[TaskSpec]]:
    """Tasks share a runner only if they may use the same libraries. Stubs alone need none."""
    groups: dict[tuple[str, ...], list[TaskSpec]] = {}
    for task in tasks:
        groups.setdefault(tuple(task.forbid), []).append(task)
    return [group for group in groups.values() if any(task.name not in stubs for task in group)]


def load_order(
    topic: TopicSpec, source: CodeFile, tasks: list[TaskSpec], submission: Submission
) -> LoadStudent:
    others = [task.name for task in topic.tasks if task not in tasks]
    cells = [cell for cell in source.cells if cell.is_code]
    bare = [task.bare() for task in tasks]
    return LoadStudent(
        topic.name,
        source.file,
        cells,
        bare,
        others,
        values=[task.name for task in topic.tasks if not kind(task).is_called],
        placed=[task.bare() for task in topic.tasks if kind(task).has_place(task)],
        handed_in={
            task.name: submission.files[file]
            for task in tasks
            if task.file and (file := handed_in(task, submission.files, source.file))
        },
    )


def _load(
    extraction: Extraction, program: StudentProgram, source: CodeFile, tasks: list[TaskSpec], is_stray: bool
) -> None:
    extraction.programs.append(program)
    loaded = program.load()
    extraction.loads.append((source, loaded))
    for task in tasks:
        extracted = loaded.tasks.get(task.name, Extracted("absent"))
        extracted.reason = extracted.reason[:900]
        if extracted.state in ("ready", "broken"):
            extraction.candidates.append(Candidate(task, program, extracted, source.file, is_stray))
        elif extracted.reason:
            extraction.absences.setdefault(task.name, extracted)
