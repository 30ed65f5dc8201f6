"""Runs the checks on the work whose evaluation is out of date, and stores each student's as it arrives."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from grader.classroom.output.dependencies import TopicDependencies
from grader.classroom.output.fingerprints import fingerprint
from grader.classroom.stages.enrol import Enrolment
from grader.classroom.stages.score import unrun
from grader.classroom.store.database import Store
from grader.classroom.store.records import Basis, Evaluation
from grader.classroom.workers.messages import Evaluate
from grader.classroom.workers.pool import OnProgress, Pool, run_jobs
from grader.model.graded import Graded
from grader.model.topic import TopicSpec

Outdated = dict[str, dict[str, Evaluation]]  # student -> topic -> the evaluation to make


def find_outdated(
    enrolment: Enrolment, topics: list[str], dependencies: TopicDependencies, store: Store, regrade: bool
) -> Outdated:
    @cache
    def basis(topic: str, *data: str) -> str:
        parts = dependencies.of(topic, data)
        store.put(Basis(parts), key := fingerprint(parts))
        return key

    dropped = {task for task, points in enrolment.points.items() if points == 0}
    outdated: Outdated = defaultdict(dict)
    with store.transaction():
        for student, work in enrolment.works.items():
            last = store.evaluations(student, complete=True) | store.evaluations(student, complete=False)
            file_lists = {key: store.file_list(key) for key in (work.submission, *work.kept.values())}
            for topic in topics:
                file_list = file_lists[submission := work.submission_for(topic)]
                wanted, made = Evaluation(submission, basis(topic, *file_list.survey.data)), last.get(topic)
                holds = made and (made.submission, made.basis) == (submission, wanted.basis)
                if file_list.has_content and (
                    regrade or not (made and holds and dropped.issuperset(made.ungraded))
                ):
                    outdated[student][topic] = wanted
    return dict(outdated)


def evaluate(
    outdated: Outdated, specs: list[TopicSpec], store: Store, pool: Pool, progress: OnProgress
) -> Iterator[str]:
    """Yield each student whose evaluations are safely stored."""

    def job(student: str) -> Evaluate:
        topics = defaultdict(list)
        for topic, label in outdated[student].items():
            topics[label.submission].append(by_name[topic])
        return Evaluate([(store.submission(student, key), own) for key, own in topics.items()])

    by_name = {spec.name: spec for spec in specs}
    doing = f"Grading {', '.join(by_name)}"
    if outdated:
        progress(doing, 0, len(outdated))
    replies = run_jobs(pool, ((student, job(student)) for student in outdated), dict[str, Graded | str])
    for done, (student, reply) in enumerate(replies, 1):
        with store.transaction():
            for topic, label in outdated[student].items():
                graded = reply if isinstance(reply, str) else reply[topic]
                if isinstance(graded, str):  # the cause may quote a hidden check, so students never see it
                    graded = Graded(unrun(by_name[topic], "not_graded"), attention=[graded])
                ungraded = [task.id for task in graded.result.tasks if task.status == "not_graded"]
                store.add_evaluation(
                    student, topic, Evaluation(label.submission, label.basis, ungraded), graded
                )
        progress(doing, done, len(outdated))
        yield student
