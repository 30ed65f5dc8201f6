"""Runs the visible checks for a student, and keeps the report and the last result."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

import msgspec
from msgspec.structs import replace

from grader.course.layout import Course
from grader.execution.launch.libraries import common_imports
from grader.execution.launch.server import Server, can_confine
from grader.files.disk import write_atomically
from grader.intake.matching import Sources
from grader.model.declaration import is_from_scratch
from grader.model.graded import Graded
from grader.model.results import Result, TaskResult
from grader.model.settings import Settings
from grader.model.submission import Submission
from grader.student.answer_texts import answer_texts
from grader.student.reliance import reliance_notes
from grader.student.targets import Target, submissions

if TYPE_CHECKING:
    from grader.grading.judge import Judge


class _Started(NamedTuple):
    topic: str
    tasks: set[str]
    libraries: list[str]


class Practice:
    def __init__(self, course: Course, targets: list[Target]) -> None:
        self.course, self.targets = course, targets
        self.results: dict[str, Graded] = {}
        self._texts: dict[str, str] = {}  # task id -> its code at the last check
        self.server = Server.of(course, confined=can_confine())  # as at marking, where the system allows
        started = self._started()
        # The server imports the student's libraries on one core while the judge gets ready on another.
        self.server.preload((name for work in started for name in work.libraries), exercise=False)
        for work in started if self.server.portable else ():
            for spec in map(course.key(work.topic).topic.task, work.tasks):
                self.server.keep_spare(light=is_from_scratch(spec.forbid))
        self.judge = self.new_judge()
        for work in started:
            for task in work.tasks:
                self.judge.topic(work.topic).fault(task)  # rehearses its checks while the server loads

    def new_judge(self) -> "Judge":
        from grader.grading.judge import Judge

        return Judge(self.course, Settings(hidden=False, confined=self.server.confined), self.server)

    def _started(self) -> list[_Started]:
        started = []
        for target, submission in self._work(None):
            topic = self.course.key(target.topic).topic
            for source, touched in Sources(submission, self.course.topics).with_work(topic)[:1]:
                asked = {name for name in touched if not target.only or f"{topic.name}.{name}" in target.only}
                # Whatever the reference needs, the student's answer may do without; but no plot can.
                known = f"matplotlib {source.code}"
                libraries = [name for name in topic.libraries_of(asked) if name.partition(".")[0] in known]
                started.append(_Started(topic.name, asked, libraries + common_imports(source.own_code)))
        return started

    def check(self, topics: set[str] | None = None) -> Result:
        """Check the targets again, or only those in `topics`, and return the result of these."""
        work = self._work(topics)
        for target, submission in work:
            self._texts |= self._answer_texts(target, submission)
            graded = self.judge.grade(submission, [target.topic], target.only)
            spec, confined = self.judge.topic(target.topic).spec, self.server.confined
            graded.result.notes += reliance_notes(
                self.course, spec, submission, graded, was_confined=confined
            )
            self.results[target.topic] = graded
        return self.merged([target.topic for target, _ in work])

    def preview(self, topics: set[str] | None) -> Result | None:
        """Check only the tasks that were edited since `check`. The others keep their results for now.

        Return None if that would be no quicker.
        """
        work, fresh = self._work(topics), dict[str, TaskResult]()
        for target, submission in work:
            last = self.results[target.topic].result.tasks
            texts = self._answer_texts(target, submission)
            edited = {
                task.id for task in last if task.id in texts and texts[task.id] != self._texts.get(task.id)
            }
            if 0 < 2 * len(edited) < sum(task.status != "missing" for task in last):
                result = self.judge.grade(submission, [target.topic], edited, explains=False).result
                fresh |= {task.id: task for task in result.tasks}
        return self.merged([target.topic for target, _ in work], fresh) if fresh else None

    def merged(self, topics: list[str], fresh: dict[str, TaskResult] | None = None) -> Result:
        results = (self.results[topic].result for topic in topics)
        parts = [Graded(replace(r, tasks=[(fresh or {}).get(t.id, t) for t in r.tasks])) for r in results]
        return Graded.joined(parts, "you", self.course.settings.title).result

    def _work(self, topics: set[str] | None) -> list[tuple[Target, Submission]]:
        targets = [target for target in self.targets if topics is None or target.topic in topics]
        return list(zip(targets, submissions(self.course, targets), strict=True))

    def _answer_texts(self, target: Target, submission: Submission) -> dict[str, str]:
        return answer_texts(Sources(submission, self.course.topics), self.judge.topic(target.topic).spec)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.server.close()


def write_report(course: Course, result: Result, path: Path | None = None) -> Path:
    from grader.reports.feedback import feedback_page

    path = path or course.root / "feedback.html"
    write_atomically(path, feedback_page(result))
    with suppress(OSError):  # only `grade hint` needs it
        write_atomically(course.state / "last.json", msgspec.json.encode(result))
    return path


def last_result(course: Course) -> Result | None:
    try:
        return msgspec.json.decode((course.state / "last.json").read_bytes(), type=Result)
    except (OSError, ValueError):
        return None
