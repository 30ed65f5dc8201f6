"""Grades submissions, one after another, on a warm server and open pytest sessions."""

from collections.abc import Callable
from typing import Self

from grader.checking.oracle import LiveOracle, Oracle, RecordedOracle
from grader.checking.suite import Suite
from grader.course.layout import Course
from grader.execution.launch.server import Server
from grader.execution.programs import ReferenceProgram
from grader.grading.evaluate import Marking
from grader.grading.extract import FileFinder, Finder
from grader.intake.matching import Sources
from grader.model.errors import CourseError, FairmarkError
from grader.model.graded import Graded
from grader.model.results import Note, Result, TaskResult
from grader.model.settings import Settings
from grader.model.submission import Submission
from grader.model.topic import Key, TopicSpec

_TRIES = 3


class Judge:
    def __init__(self, course: Course, settings: Settings, server: Server | None = None) -> None:
        self.course, self.settings, self.hidden = course, settings, settings.hidden
        self.seed = (settings.seed or course.seed) if settings.hidden else None
        self.server = server or Server.of(
            course, confined=settings.confined, memory_bytes=settings.memory_bytes
        )
        self.lines: dict[str, dict[str, int]] = {}  # topic -> where its tasks and mistakes are defined
        self.sources: Sources | None = None  # of the last submission, which often comes again
        self._all_topics = course.topics
        self._topics: dict[str, tuple[TopicSpec, Oracle]] = {}
        self._keys: dict[str, Key] = {}
        self._suites: dict[str, Suite | CourseError] = {}
        self._references: list[ReferenceProgram] = []
        self._stand_ins: dict[str, ReferenceProgram] = {}

    def topic(self, name: str) -> TopicSpec:
        if name not in self._topics:
            if self.hidden:
                program = ReferenceProgram(self.server, self.course.datasets, self.course.reference(name))
                described = program.load()
                self._references.append(program)
                self.lines[name] = described.lines
                self._topics[name] = described.topic, LiveOracle(program, described.topic)
                program.close()  # the next one is forked with the topic's libraries loaded
            else:
                key = self._keys[name] = self.course.key(name)
                self._topics[name] = key.topic, RecordedOracle(key)
        return self._topics[name][0]

    def suite(self, name: str) -> Suite:
        topic = self.topic(name)
        if name not in self._suites:
            try:
                self._suites[name] = Suite(self.course, topic, self._topics[name][1], self.seed)
            except CourseError as error:
                self._suites[name] = error
        suite = self._suites[name]
        if isinstance(suite, CourseError):
            raise CourseError(str(suite))
        return suite

    def stand_in(self, name: str) -> ReferenceProgram:
        """Return the reference that answers students' calls: confined, as they choose its arguments."""
        if name not in self._stand_ins:
            file = self.course.reference(name)
            self._stand_ins[name] = ReferenceProgram(self.server, self.course.datasets, file, confine=True)
        return self._stand_ins[name]

    def rehearse(self, name: str) -> dict[str, float]:
        """Run every check on the reference, and return the CPU seconds that each task took."""
        suite = self.suite(name)
        return {
            task.name: suite.reference_seconds(
                case for own in suite.functions(task.name) for case in own.cases
            )
            for task in suite.topic.tasks
        }

    def grade(
        self,
        submission: Submission,
        topics: list[str],
        only: set[str] | None = None,
        quick: bool = False,
        on_task: Callable[[TaskResult], None] | None = None,
        finder: Finder | None = None,
        time_scale: float = 1.0,
    ) -> Graded:
        """Grade the topics, or `only` some task ids of them.

        `quick` stops a task at its first failing case and explains nothing. `on_task` hears each result
        as soon as it is known, and again when it is final. A `finder` gives work that is in no file.
        """
        earlier = None
        for _ in range(_TRIES):
            killed = self.server.killed
            graded = self._grade(submission, topics, only, quick, on_task, finder, time_scale)
            verdicts = [(task.status, task.score) for task in graded.result.tasks]
            # A kill is the student's doing only if it comes again, to the same effect.
            if self.server.killed == killed or verdicts == earlier:
                return graded
            earlier = verdicts
            self._suites.clear()  # it may have struck the reference, whose answers these hold
        raise FairmarkError(
            "Something keeps killing the grader's processes; the machine may be out of memory."
        )

    def _grade(
        self,
        submission: Submission,
        topics: list[str],
        only: set[str] | None,
        quick: bool,
        on_task: Callable[[TaskResult], None] | None,
        finder: Finder | None,
        time_scale: float,
    ) -> Graded:
        sources = self.sources = Sources(submission, self._all_topics, self.sources)
        graded = Graded(Result.of(submission.student, [], list(submission.notes)))
        finder = finder or FileFinder(self.server, self.course.datasets, submission, sources, graded)
        tasks: list[TaskResult] = []
        for topic in map(self.topic, topics):
            wanted = [
                task.name for task in topic.tasks if only is None or f"{topic.name}.{task.name}" in only
            ]
            for _, touched in sources.with_work(topic)[:1] if self.hidden else ():
                self.server.preload(topic.libraries_of(touched))
            tasks += Marking(self, topic, finder, graded, quick, time_scale).run(wanted, on_task)
        notes = graded.result.notes + self._unreadable(sources, topics, tasks)
        if not submission.files and not notes:
            notes.append(Note("No file was handed in.", serious=True))
        graded.result = Result.of(submission.student, tasks, notes, self.course.settings.title)
        graded.files = list(dict.fromkeys(graded.files))
        if any(task.status != "passed" for task in tasks):
            lost = [*submission.notes, *self._unreadable(sources, topics, tasks)]
            graded.attention += [f"{note.place}: {note.message}" for note in lost[:5]]
        graded.attention = list(dict.fromkeys(graded.attention))
        if not self.hidden:
            graded.result.practice = True
            graded.result.hidden_checks_left_out = sum(
                self._keys[t.topic].hidden_checks.get(t.name, 0) for t in tasks
            )
        return graded

    @staticmethod
    def _unreadable(sources: Sources, topics: list[str], tasks: list[TaskResult]) -> list[Note]:
        """Return the notes on unreadable files that may have held the work on a missing task."""
        lacking = [
            topic for topic in topics if any(t.topic == topic and t.status == "missing" for t in tasks)
        ]
        return [
            note
            for note in sources.unreadable[:20]
            if note.place and any(sources.concerns(note.place.file, topic) for topic in lacking)
        ]

    def close(self) -> None:
        try:
            for program in (*self._references, *self._stand_ins.values()):
                program.close()
        finally:
            self.server.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
