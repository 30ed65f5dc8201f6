"""The jobs themselves, the same on this machine and on a cluster. Only a worker imports this."""

from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from grader.classroom.gradebook.marks import Marks, TaskMark
from grader.classroom.gradebook.terms import apply_terms
from grader.classroom.output.state import Survey
from grader.classroom.workers.messages import Describe, Described, Inspect, Job, Mark, Marked, TopicWork
from grader.course.layout import Course
from grader.intake.matching import started_topics, unmatched_files
from grader.model.errors import CourseError, FairmarkError, InputError
from grader.model.graded import Graded
from grader.model.results import Result, Status, TaskResult
from grader.model.settings import Settings
from grader.model.topic import TopicSpec
from grader.reports.class_report import StudentRow, class_page, student_row
from grader.reports.detail import detail_page
from grader.reports.feedback import feedback_page, revealed_page

if TYPE_CHECKING:
    from grader.grading.judge import Judge


class Worker:
    def __init__(self, course: Course, secrets: list[Path], confined: bool) -> None:
        self._course, self._secrets, self._confined = course, secrets, confined
        self._judge: Judge | None = None
        self._probed = False
        self._open = ExitStack()

    def close(self) -> None:
        self._judge, self._probed = None, False
        self._open.close()

    def run(self, job: Job) -> object:
        if isinstance(job, Mark):
            return self._mark(job)
        if isinstance(job, Inspect):
            started = sorted(started_topics(job.submission, job.specs))
            return Survey(started, unmatched_files(job.submission, job.specs))
        if isinstance(job, Describe):
            try:
                return Described(self._started_judge().topic(job.topic))
            except CourseError as error:
                return Described(None, str(error))
        rows = [msgspec.json.decode(row, type=StudentRow) for row in job.rows]
        return class_page(job.title, rows, job.unmatched, job.warnings).encode(errors="replace")

    def _started_judge(self) -> "Judge":
        """Start the judge only when it is needed: a changed policy needs none."""
        from grader.grading.judge import Judge

        if self._judge is None:
            self._judge = self._open.enter_context(
                Judge(self._course, Settings(hidden=True, confined=self._confined))
            )
        return self._judge

    def _proven_judge(self) -> "Judge":
        judge = self._started_judge()
        if self._confined and not self._probed:
            from grader.execution.probe import verify_confinement

            verify_confinement(judge.server, self._secrets)
            self._probed = True
        return judge

    def _mark(self, job: Mark) -> Marked:
        parts, fresh, faults = [], {}, []
        for work in job.topics:
            earlier = _decoded(work.earlier)
            if not job.handed_in:
                parts.append(_unrun(work.spec, "missing", "Nothing was handed in."))
            elif work.current and earlier:
                parts.append(earlier)
            elif (graded := self._grade(job, work)).result.score is not None:
                fresh[work.spec.name] = msgspec.msgpack.encode(graded)
                parts.append(graded)
            elif all(t.score is not None or job.terms.points.get(t.id) == 0 for t in graded.result.tasks):
                parts.append(graded)  # the policy drops what could not be graded
            else:
                faults.append(f"{work.spec.name}: {' '.join(graded.attention) or 'a check is at fault.'}")
                if earlier:
                    earlier.attention.append(
                        f"These marks are from an earlier run. This run failed on {faults[-1]}"
                    )
                parts.append(earlier or graded)
        graded = _merged(job, parts)
        if job.handed_in and not graded.attention and {t.status for t in graded.result.tasks} == {"missing"}:
            graded.attention.append(
                "No work on the graded topics was found."
                if job.submission.files
                else "The submission is empty."
            )
        graded = apply_terms(graded, job.terms)
        feedback = revealed_page(graded) if job.reveal else feedback_page(graded.result)
        return Marked(
            _marks(graded, job.handed_in, faults),
            fresh,
            msgspec.json.format(msgspec.json.encode(graded.result)) + b"\n",
            feedback.encode(errors="replace"),
            detail_page(graded, job.submission.files).encode(errors="replace"),
            msgspec.json.encode(
                student_row(graded, detail=job.detail_link, handed_in=job.handed_in)
            ).decode(),
        )

    def _grade(self, job: Mark, work: TopicWork, first_try: bool = True) -> Graded:
        if job.lost:
            return _not_graded(work.spec, f"The worker stopped on every try: {job.lost}")
        try:
            return self._proven_judge().grade(job.submission, [work.spec.name])
        except InputError:
            raise
        except CourseError as error:
            return _not_graded(work.spec, str(error))
        except FairmarkError as error:  # the warm server may have been killed; a new one may do
            self.close()
            return self._grade(job, work, False) if first_try else _not_graded(work.spec, str(error))


def _decoded(graded: bytes | None) -> Graded | None:
    with suppress(msgspec.DecodeError, UnicodeDecodeError):
        return msgspec.msgpack.decode(graded or b"", type=Graded)
    return None


def _unrun(spec: TopicSpec, status: Status, reason: str) -> Graded:
    score = None if status == "not_graded" else 0.0
    tasks = [
        TaskResult(f"{spec.name}.{task.name}", task.summary, status, score, task.points, reason=reason)
        for task in spec.tasks
    ]
    return Graded(Result.of("", tasks, []))


def _not_graded(spec: TopicSpec, cause: str) -> Graded:
    """The cause is for the instructor alone: it may quote a hidden check."""
    graded = _unrun(spec, "not_graded", "")
    graded.attention.append(cause)
    return graded


def _merged(job: Mark, parts: list[Graded]) -> Graded:
    notes = [note for part in parts for note in part.result.notes]
    tasks = [task for part in parts for task in part.result.tasks]
    result = Result.of(job.submission.student, tasks, notes, job.title)
    result.name = job.name
    return Graded(
        result,
        {task: checks for part in parts for task, checks in part.hidden.items()},
        {task: digest for part in parts for task, digest in part.behaviours.items()},
        list(dict.fromkeys(reason for part in parts for reason in part.attention)),
        list(dict.fromkeys(file for part in parts for file in part.files)),
    )


def _marks(graded: Graded, handed_in: bool, faults: list[str]) -> Marks:
    result = graded.result
    tasks = {
        t.id: TaskMark(t.status, t.score, t.max_score, t.mistake.id if t.mistake else None)
        for t in result.tasks
    }
    adjustment = round(float(sum(adjustment.points for adjustment in result.adjustments)), 4)
    return Marks(
        result.student,
        result.name,
        result.score,
        result.max_score,
        tasks,
        adjustment,
        handed_in,
        graded.attention,
        faults,
    )
