"""Handing a piece of source to the judge as if a student had written it."""

from collections.abc import Iterable
from dataclasses import dataclass

from grader.authoring.reference import Reference
from grader.grading.judge import Judge
from grader.model.errors import CourseError
from grader.model.graded import Graded
from grader.model.results import TaskResult
from grader.model.submission import Submission


@dataclass
class Verdict:
    """One task's result, with the reason for its first failure."""

    result: TaskResult
    reason: str
    seconds: float

    @property
    def passed(self) -> bool:
        return self.result.status in ("passed", "unmarked")


class Harness:
    """One topic, and a judge to try solutions of it on."""

    def __init__(self, judge: Judge, reference: Reference) -> None:
        self.judge, self.reference, self.course = judge, reference, judge.course
        self.topic = reference.topic
        self.spec = judge.topic(self.topic).spec
        judge.server.preload(self.spec.libraries_of([task.name for task in self.spec.tasks]))

    def place(self, task: str) -> str:
        return self.reference.place(self.reference.tasks[task].line)

    def grade(
        self,
        source: str | bytes,
        tasks: Iterable[str],
        *,
        suffix: str = ".py",
        quick: bool = False,
        time_scale: float = 1.0,
    ) -> dict[str, Verdict]:
        content = source.encode() if isinstance(source, str) else source
        submission = Submission("audit", {f"{self.topic}{suffix}": content} | self.reference.helper_files)
        graded = self.judge.grade(
            submission,
            [self.topic],
            {f"{self.topic}.{task}" for task in tasks},
            quick=quick,
            explains=False,
            time_scale=time_scale,
        )
        if any(task.status == "not_graded" for task in graded.result.tasks):
            raise CourseError("\n".join(graded.attention))
        return {
            task.name: Verdict(task, _reason(graded, task), graded.seconds.get(task.id, 0.0))
            for task in graded.result.tasks
        }

    def grade_one(
        self, source: str | bytes, task: str, quick: bool = False, time_scale: float = 1.0
    ) -> Verdict:
        return self.grade(source, [task], quick=quick, time_scale=time_scale)[task]


def _reason(graded: Graded, task: TaskResult) -> str:
    for check in (*task.checks, *graded.hidden.get(task.id, [])):
        if failure := check.failure:
            title = f"{check.title} ({failure.case})" if failure.case else check.title
            return "\n".join(filter(None, [task.reason, title, failure.call, failure.summary]))
    return task.reason
