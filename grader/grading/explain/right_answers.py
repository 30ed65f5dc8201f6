"""The reference and the alternative solutions, in runners that are never given a hidden case."""

from collections.abc import Iterator
from functools import cached_property

from grader.execution.launch.session import Allowance
from grader.execution.programs import ReferenceProgram
from grader.execution.protocol import Call, Reply, Request
from grader.grading.extract import Extraction, extract
from grader.grading.topic import Topic
from grader.intake.matching import Sources
from grader.model import limits
from grader.model.submission import Submission

_MOST_ALTERNATIVES = 3


class RightAnswers:
    def __init__(self, topic: Topic) -> None:
        self.topic, course = topic, topic.course
        self._reference = ReferenceProgram(topic.server, course, topic.name)
        self._opened: list[Extraction] = []

    def __call__(self, request: Request, most_lines: int) -> Iterator[Reply]:
        """Yield the reference's answer, if it takes no more than so many lines, and then each other one."""
        seconds = self.topic.spec.task(request.task).seconds
        call = Call(request, 0, seconds, most_lines=most_lines)
        yield self._reference.call(call, Allowance(seconds, limits.IDLE_SECONDS))
        call = Call(request, 0, seconds)
        for candidate in (each for extraction in self._alternatives for each in extraction.candidates):
            if candidate.task.name == request.task and candidate.extracted.state == "ready":
                yield candidate.program.call(call, Allowance(seconds, limits.IDLE_SECONDS))

    @cached_property
    def _alternatives(self) -> list[Extraction]:
        topic = self.topic
        tasks = [task for task in topic.spec.tasks if task.kind == "function" and not task.plot]
        for file in topic.course.alternatives(topic.name)[:_MOST_ALTERNATIVES]:
            submission = Submission("", {f"{topic.name}{file.suffix}": file.read_bytes()})
            self._opened.append(extract(topic, tasks, submission, Sources(submission, [topic.name]), False))
        return self._opened

    def close(self) -> None:
        self._reference.close()
        vars(self).pop("_alternatives", None)
        while self._opened:
            self._opened.pop().close()
