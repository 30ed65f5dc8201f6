"""Grades submissions one after another, on a warm server and open pytest sessions."""

from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from grader.course.layout import Course
from grader.execution.launch.server import Server
from grader.grading.evaluate import Attempts
from grader.grading.explain.explainer import Explainer
from grader.grading.extract import extract
from grader.grading.file_notes import unread_files
from grader.grading.pipeline import Extract, Pipeline
from grader.grading.topic import Topic
from grader.grading.variants import on_own_variant
from grader.intake.matching import Sources
from grader.intake.student_id import entered_id
from grader.model.errors import FairmarkError
from grader.model.graded import Graded
from grader.model.results import TaskResult
from grader.model.settings import Settings
from grader.model.submission import Submission

_TRIES = 3


class Judge:
    def __init__(self, course: Course, settings: Settings, server: Server | None = None) -> None:
        self.course, self.settings = course, settings
        self.server = server or Server.of(
            course, confined=settings.confined, memory_bytes=settings.memory_bytes
        )
        self._all_topics = course.topics
        self._topics: dict[object, Topic] = {}
        self._explainers: dict[Topic, Explainer] = {}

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

    def explainer(self, name: str, version: Path | None = None) -> Explainer:
        if (topic := self.topic(name, version)) not in self._explainers:
            self._explainers[topic] = Explainer(topic)
        return self._explainers[topic]

    def grade(
        self,
        submission: Submission,
        topics: list[str],
        only: set[str] | None = None,
        *,
        quick: bool = False,
        explains: bool = True,
        time_scale: float = 1.0,
        on_task: Callable[[TaskResult], None] | None = None,
        extract: Extract = extract,
    ) -> Graded:
        """Grade the topics, or `only` some task ids of them.

        `quick` stops a task at its first failing case. `explains` runs further calls to find the cause of a
        lost mark. `on_task` hears each result as soon as it is known, and again when it is final. `extract`
        may give work that is in no file.
        """
        sources, earlier = Sources(submission, self._all_topics), None
        pipeline = Pipeline(submission, sources, extract, time_scale, quick, explains and not quick, on_task)

        def mark(name: str, variant: int) -> tuple[list[Graded], Attempts]:
            explainer = self.explainer(name, self.course.variant(name, variant))
            topic = explainer.topic
            wanted = [t.name for t in topic.spec.tasks if only is None or f"{name}.{t.name}" in only]
            try:
                return pipeline.grade(topic, wanted, self._on_other_data(topic), explainer)
            finally:
                if variant:  # or a large pool would keep hundreds of runners waiting
                    explainer.close()
                    topic.close()

        for _ in range(_TRIES):
            killed, parts = self.server.killed, []
            for topic in map(self.topic, topics):
                if topic.spec.variants and not self.course.version:
                    entered, on = entered_id(sources, topic.spec), partial(mark, topic.name)
                    parts += on_own_variant(topic, submission.student, entered, on, only is None)
                else:
                    parts += mark(topic.name, 0)[0]
                if not self.settings.keeps_runners:
                    self.release()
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

    def release(self) -> None:
        """End this judge's runners, but not the server, which others may share."""
        for explainer in self._explainers.values():
            explainer.close()
        for topic in self._topics.values():
            topic.close()

    def close(self) -> None:
        with closing(self.server):
            self.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
