"""The jobs themselves, the same on this machine and on a cluster."""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from grader.classroom.output.dependencies import named_in
from grader.classroom.store.records import Survey
from grader.classroom.workers.messages import Describe, Description, Evaluate, Inspect, Job, Pages, Render
from grader.course.layout import Course
from grader.files.notebooks import code_suffix
from grader.intake.matching import Sources, started_topics, unmatched_files
from grader.intake.student_id import entered_id
from grader.model.errors import CourseError, FairmarkError, InputError
from grader.model.graded import Graded
from grader.model.results import Result
from grader.model.settings import Settings
from grader.model.submission import Submission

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
        """Do the job. A fault of the course or the grader comes back as a sentence in place of the value."""
        if isinstance(job, Evaluate):
            return {spec.name: self._grade(work, spec.name) for work, specs in job.work for spec in specs}
        if isinstance(job, Describe):
            try:
                topic = self._started_judge().topic(job.topic)
                return Description(topic.spec, topic.guides)
            except CourseError as error:
                return str(error)
        return _survey(job) if isinstance(job, Inspect) else render(job)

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

    def _grade(self, submission: Submission, topic: str, first_try: bool = True) -> Graded | str:
        try:
            return self._proven_judge().grade(submission, [topic])
        except InputError:
            raise
        except CourseError as error:
            return str(error)
        except FairmarkError as error:  # the warm server may have been killed; a new one may do
            self.close()
            return self._grade(submission, topic, False) if first_try else str(error)


def _survey(job: Inspect) -> Survey:
    code = [content for name, content in job.submission.files.items() if code_suffix(name)]
    started = sorted(started_topics(job.submission, job.specs))
    unmatched = unmatched_files(job.submission, job.specs, job.data)
    survey = Survey(started, unmatched, named_in(b"\n".join(code), job.data))
    if varied := [spec for spec in job.specs if spec.variants and spec.name in started]:
        sources = Sources(job.submission, [spec.name for spec in job.specs])
        survey.entered_ids = sorted({entered_id(sources, spec) for spec in varied} - {""})
    return survey


def render(job: Render) -> Pages:
    from grader.reports.detail import detail_page
    from grader.reports.feedback import feedback_page, revealed_page

    def feedback(result: Result) -> str:
        return revealed_page(Graded(result, job.graded.hidden)) if job.reveal else feedback_page(result)

    shared = feedback(job.group_result) if job.group_result else ""
    pages = (feedback(job.graded.result), detail_page(job.graded, job.files), shared)
    return Pages(*(page.encode(errors="replace") for page in pages))
