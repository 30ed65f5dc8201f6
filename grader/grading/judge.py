"""Takes submissions through the stages, one after another, on a warm server and open pytest sessions."""

from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from grader.course.layout import Course
from grader.execution.launch.server import Server
from grader.grading.by_person import waiting
from grader.grading.computed import find_typed
from grader.grading.evaluate import Attempts, full_marks, run_hidden, run_visible
from grader.grading.explain.explainer import Explainer
from grader.grading.extract import Extraction, extract
from grader.grading.file_notes import absence, file_notes, unread_files
from grader.grading.score import faulty, form_note, score, unrun
from grader.grading.second_pass import follow_through, retry_own_code
from grader.grading.topic import Topic
from grader.intake.matching import Sources
from grader.model.errors import FairmarkError
from grader.model.graded import Graded
from grader.model.kinds import kind
from grader.model.results import Result, TaskResult
from grader.model.settings import Settings
from grader.model.submission import Submission
from grader.model.topic import TaskSpec

Extract = Callable[[Topic, list[TaskSpec], Submission, Sources, bool], Extraction]
_TRIES = 3


class Judge:
    def __init__(self, course: Course, settings: Settings, server: Server | None = None) -> None:
        self.course, self.settings = course, settings
        self.server = server or Server.of(
            course, confined=settings.confined, memory_bytes=settings.memory_bytes
        )
        self._all_topics = course.topics
        self._topics: dict[object, Topic] = {}
        self._explainers: dict[str, Explainer] = {}

    def topic(self, name: str, version: Path | None = None, kept: dict[str, bytes] | None = None) -> Topic:
        """Return a topic on the course's own data, or on another version of it."""
        if (key := (name, version, *(kept or {}).items())) not in self._topics:
            course = self.course.on(version) if version else self.course
            self._topics[key] = Topic(course, name, self.settings, self.server, kept)
        return self._topics[key]

    def _on_other_data(self, topic: Topic) -> Iterator[Topic]:
        """A student may have built on a value that they fairly typed in, so the reference does that too."""
        versions = [] if self.course.is_on_other_data else self.course.other_data(topic.name)
        yield from (self.topic(topic.name, version) for version in versions)
        for version in versions:
            if self.topic(topic.name, version).typeable != topic.typeable:
                yield self.topic(topic.name, version, topic.typeable)

    def explainer(self, name: str) -> Explainer:
        if name not in self._explainers:
            self._explainers[name] = Explainer(self.topic(name))
        return self._explainers[name]

    def grade(
        self,
        submission: Submission,
        topics: list[str],
        only: set[str] | None = None,
        *,
        quick: bool = False,
        time_scale: float = 1.0,
        on_task: Callable[[TaskResult], None] | None = None,
        extract: Extract = extract,
    ) -> Graded:
        """Grade the topics, or `only` some task ids of them.

        `quick` stops a task at its first failing case and explains nothing. `on_task` hears each result
        as soon as it is known, and again when it is final. `extract` may give work that is in no file.
        """
        sources, earlier = Sources(submission, self._all_topics), None
        for _ in range(_TRIES):
            killed, parts = self.server.killed, []
            for topic in map(self.topic, topics):
                wanted = [
                    t.name for t in topic.spec.tasks if only is None or f"{topic.name}.{t.name}" in only
                ]
                explainer = self.explainer(topic.name)
                others = self._on_other_data(topic)
                parts += _grade_topic(
                    topic, others, explainer, wanted, submission, sources, quick, time_scale, on_task, extract
                )
            verdicts = [(task.status, task.score) for part in parts for task in part.result.tasks]
            # A kill is the student's doing only if it comes again, to the same effect.
            if self.server.killed == killed or verdicts == earlier:
                return self._joined(parts, submission, sources)
            earlier = verdicts
            for topic in self._topics.values():
                topic.forget_answers()  # the kill may have struck the reference
        raise FairmarkError(
            "Something keeps killing the grader's processes; the machine may be out of memory."
        )

    def _joined(self, parts: list[Graded], submission: Submission, sources: Sources) -> Graded:
        unread = unread_files(Graded.joined(parts).result, submission, sources)
        graded = Graded.joined([*parts, unread], submission.student, self.course.settings.title)
        if not self.settings.hidden:
            left_out = sum(self.topic(task.topic).hidden_checks(task.name) for task in graded.result.tasks)
            graded.result = replace(graded.result, practice=True, hidden_checks_left_out=left_out)
        return graded

    def close(self) -> None:
        with closing(self.server):
            for explainer in self._explainers.values():
                explainer.close()
            for topic in self._topics.values():
                topic.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _attempt_topic(
    topic: Topic,
    wanted: list[str],
    submission: Submission,
    sources: Sources,
    quick: bool,
    time_scale: float,
    on_task: Callable[[TaskResult], None] | None,
    extract: Extract,
) -> tuple[Attempts, Extraction]:
    touched = {name for _, names in sources.with_work(topic.spec) for name in names}
    if touched and topic.settings.hidden:
        topic.server.preload(topic.spec.libraries_of(touched))
    needed = set(wanted)
    if len(wanted) < len(topic.spec.tasks):  # how a prerequisite fares decides the follow-through
        needed.update(*map(topic.checked_with if quick else topic.prerequisites, wanted))

    tasks = [task for task in topic.spec.tasks if task.name in needed and not kind(task).is_prose(task)]

    def evaluate(extraction: Extraction) -> Attempts:
        attempts = run_visible(
            topic, extraction.candidates, quick=quick, time_scale=time_scale, draws=not quick
        )
        for name in run_hidden(topic, attempts):
            if on_task and name in wanted:
                on_task(score(topic, attempts[name], attempts).result.tasks[0])
        return attempts

    # A load that leaves code out can only confirm full marks. For any other verdict the whole file runs.
    with closing(extract(topic, tasks, submission, sources, True)) as extraction:
        attempts = (
            full_marks(topic, extraction, time_scale) if extraction.is_partial else evaluate(extraction)
        )
    if attempts is None:
        with closing(extract(topic, tasks, submission, sources, False)) as extraction:
            attempts = evaluate(extraction)
    retry_own_code(topic, attempts, time_scale)
    if topic.settings.hidden and not quick:
        follow_through(topic, attempts, wanted, time_scale)
    return attempts, extraction


def _grade_topic(
    topic: Topic,
    others: Iterator[Topic],
    explainer: Explainer,
    wanted: list[str],
    submission: Submission,
    sources: Sources,
    quick: bool,
    time_scale: float,
    on_task: Callable[[TaskResult], None] | None,
    extract: Extract,
) -> list[Graded]:
    """Return a record for each wanted task, and one on the files."""

    def again(other: Topic, tasks: list[str], work: Submission) -> Attempts:
        files = Sources(work, topic.course.topics)
        return _attempt_topic(other, tasks, work, files, False, time_scale, None, extract)[0]

    attempts, extraction = _attempt_topic(
        topic, wanted, submission, sources, quick, time_scale, on_task, extract
    )
    if topic.settings.hidden and not quick:
        find_typed(topic, others, {n: attempts[n] for n in wanted if n in attempts}, submission, again)

    def record(task: TaskSpec) -> Graded:
        if kind(task).is_prose(task) and (prose := sources.prose(topic.spec, task)):
            return waiting(unrun(topic.name, task, "unmarked", ""), prose)
        if task.name in attempts:
            return score(topic, attempts[task.name], attempts)
        if any(each.task is task for each in extraction.candidates) and topic.fault(task.name):
            return faulty(topic, task)
        lacking = absence(topic.spec, task.name, extraction, submission, sources)
        result = replace(unrun(topic.name, task, "missing", lacking.reason), code=lacking.code)
        return Graded(Result.of("", [result], []))

    records = [record(task) for task in topic.spec.tasks if task.name in wanted]
    if topic.settings.explains and not quick:
        explainer.explain(attempts, [each.result.tasks[0] for each in records])
    if on_task:
        for each in records:
            on_task(each.result.tasks[0])
    return [file_notes(topic.name, extraction, attempts, sources), form_note(topic, records), *records]
