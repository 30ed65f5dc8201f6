"""Before any student code runs: what the topics are, and which of them each student started."""

from collections.abc import Callable, Iterator
from contextlib import suppress

import msgspec

from grader.classroom.gradebook.marks import Basis
from grader.classroom.output.fingerprints import fingerprint
from grader.classroom.output.state import State, Survey
from grader.classroom.workers.messages import Describe, Described, Inspect
from grader.classroom.workers.pool import Pool, run_jobs
from grader.course.layout import Course
from grader.intake.downloads.download import Download, no_student
from grader.model.errors import CourseError, FairmarkError
from grader.model.submission import Submission
from grader.model.topic import TopicSpec

OnProgress = Callable[[str, int, int], None]  # what is being done, how many are done, of how many


class _RecordedTopic(msgspec.Struct):
    topic: TopicSpec


def submission_fingerprint(submission: Submission) -> str:
    return fingerprint(submission.files, submission.notes)


def topic_specs(
    course: Course, wanted: list[str], bases: dict[str, Basis], pool: Pool, old: State, new: State
) -> list[TopicSpec]:
    """Describe the course's topics. Only a topic whose answer key is out of date needs a worker for it."""
    keys = {
        topic: fingerprint(topic, basis["reference"], basis["fairmark"]) for topic, basis in bases.items()
    }
    specs = {topic: old.specs[key] for topic, key in keys.items() if key in old.specs}
    for topic in keys.keys() - specs.keys():
        with suppress(FairmarkError):
            specs[topic] = course.key(topic).topic
    jobs = [(topic, Describe(topic)) for topic in keys if topic not in specs]
    outdated = {}
    for topic, described in run_jobs(pool, jobs, Described):
        if described.spec:
            specs[topic] = described.spec
            continue
        try:  # its last build still says which tasks go ungraded
            outdated[topic] = msgspec.json.decode(
                course.key_file(topic).read_bytes(), type=_RecordedTopic
            ).topic
        except (OSError, msgspec.DecodeError):
            if not wanted or topic in wanted:
                raise CourseError(described.error) from None
    new.specs = {key: specs[topic] for topic, key in keys.items() if topic in specs}
    specs |= outdated
    return [specs[topic] for topic in keys if topic in specs]


def survey_class(
    download: Download,
    specs: list[TopicSpec],
    engine: str,
    pool: Pool,
    old: State,
    new: State,
    progress: OnProgress,
) -> tuple[dict[str, str], dict[str, Survey]]:
    """Return each submission's fingerprint and survey. A lone file that holds no work is not a student."""
    context = fingerprint(specs, engine)
    contents: dict[str, str] = {}
    known = dict(old.surveys)

    def jobs() -> Iterator[tuple[str, Inspect]]:
        for handin in download.handins:
            submission = download.submission(handin)
            contents[handin.student] = submission_fingerprint(submission)
            if (key := fingerprint(contents[handin.student], context)) not in known:
                progress("Reading", len(contents), len(download.handins))
                yield key, Inspect(submission, specs)

    known.update(run_jobs(pool, jobs(), Survey, otherwise=Survey([], [])))
    keys = {student: fingerprint(content, context) for student, content in contents.items()}
    new.surveys = {key: known[key] for key in keys.values()}
    surveys = {student: known[key] for student, key in keys.items()}
    for handin in list(download.handins):
        survey = surveys[handin.student]
        if handin.loose and not survey.started:
            download.handins.remove(handin)
            download.unmatched += map(no_student, handin.parts)
        else:
            download.unmatched += [f"{handin.student}: {file}: matches no topic" for file in survey.unmatched]
    return contents, surveys
