"""The stages of grading, in order, for one submission: extract, evaluate, second pass, score, explain."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass

from msgspec.structs import replace

from grader.grading.by_person import waiting
from grader.grading.computed import find_typed
from grader.grading.evaluate import Attempts, full_marks, run_hidden, run_visible
from grader.grading.explain.explainer import Explainer
from grader.grading.extract import Extraction
from grader.grading.file_notes import absence, file_notes
from grader.grading.score import faulty, score, unrun
from grader.grading.second_pass import follow_through, retry_own_code
from grader.grading.topic import Topic
from grader.intake.matching import Sources
from grader.model.graded import Graded
from grader.model.kinds import kind
from grader.model.results import Result, TaskResult
from grader.model.submission import Submission
from grader.model.topic import TaskSpec

Extract = Callable[[Topic, list[TaskSpec], Submission, Sources, bool], Extraction]


@dataclass(frozen=True)
class Pipeline:
    submission: Submission
    sources: Sources
    extract: Extract
    time_scale: float
    quick: bool = False
    explains: bool = False
    on_task: Callable[[TaskResult], None] | None = None

    def grade(
        self, topic: Topic, wanted: list[str], on_other_data: Iterator[Topic], explainer: Explainer
    ) -> tuple[list[Graded], Attempts]:
        """Return a record for each wanted task and those on the files, and the attempts behind them."""
        attempts, extraction = self._attempt(topic, wanted)
        if topic.settings.hidden and not self.quick:
            asked = {name: attempts[name] for name in wanted if name in attempts}
            find_typed(topic, on_other_data, asked, self.submission, self._attempt_again)
        tasks = [task for task in topic.spec.tasks if task.name in wanted]
        records = [self._score(topic, task, attempts, extraction) for task in tasks]
        results = [record.result.tasks[0] for record in records]
        if self.explains:
            explainer.explain(attempts, results)
        if self.on_task:
            for result in results:
                self.on_task(result)
        notes = file_notes(topic.name, extraction, attempts, self.sources)
        return [notes, *records], attempts

    def _attempt(self, topic: Topic, wanted: list[str]) -> tuple[Attempts, Extraction]:
        touched = {name for _, names in self.sources.with_work(topic.spec) for name in names}
        if touched and topic.settings.hidden:
            topic.server.preload(topic.spec.libraries_of(touched))
        tasks = self._needed(topic, wanted)
        # A load that leaves code out can only confirm full marks. For any other verdict the whole file runs.
        with closing(self.extract(topic, tasks, self.submission, self.sources, True)) as extraction:
            if extraction.is_partial:
                attempts = full_marks(topic, extraction, self.time_scale)
            else:
                attempts = self._evaluate(topic, extraction, wanted, {})
        if extraction.is_partial and (again := extraction.unsettled(tasks, attempts)):
            first, settled = extraction, [a.candidate for a in attempts.values() if a.run.task not in again]
            with closing(self.extract(topic, again, self.submission, self.sources, False)) as extraction:
                extraction.adopt(first, settled)
                attempts = self._evaluate(topic, extraction, wanted, attempts)
        retry_own_code(topic, attempts, self.time_scale)
        if topic.settings.hidden and not self.quick:
            follow_through(topic, attempts, wanted, self.time_scale)
        return attempts, extraction

    def _attempt_again(self, topic: Topic, wanted: list[str], submission: Submission) -> Attempts:
        sources = Sources(submission, topic.course.topics)
        return Pipeline(submission, sources, self.extract, self.time_scale)._attempt(topic, wanted)[0]

    def _needed(self, topic: Topic, wanted: list[str]) -> list[TaskSpec]:
        needed = set(wanted)
        if len(wanted) < len(topic.spec.tasks):  # how a prerequisite fares decides the follow-through
            needed.update(*map(topic.checked_with if self.quick else topic.prerequisites, wanted))
        return [task for task in topic.spec.tasks if task.name in needed and not kind(task).is_prose(task)]

    def _evaluate(self, topic: Topic, found: Extraction, wanted: list[str], confirmed: Attempts) -> Attempts:
        quick, scale = self.quick, self.time_scale
        attempts = run_visible(
            topic, found.candidates, confirmed, quick=quick, time_scale=scale, draws=not quick
        )
        for name in run_hidden(topic, attempts):
            if self.on_task and name in wanted:
                self.on_task(score(topic, attempts[name], attempts).result.tasks[0])
        return attempts

    def _score(self, topic: Topic, task: TaskSpec, attempts: Attempts, extraction: Extraction) -> Graded:
        if kind(task).is_prose(task) and (prose := self.sources.prose(topic.spec, task)):
            return waiting(unrun(topic.name, task, "unmarked", ""), prose)
        if task.name in attempts:
            return score(topic, attempts[task.name], attempts)
        if any(each.task is task for each in extraction.candidates) and topic.fault(task.name):
            return faulty(topic, task)
        lacking = absence(topic.spec, task.name, extraction, self.submission, self.sources)
        result = replace(unrun(topic.name, task, "missing", lacking.reason), code=lacking.code)
        return Graded(Result.of("", [result], []))
