"""Sharing an audit's proofs among processes, and gathering their findings topic by topic."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache, partial
from pathlib import Path

from grader.authoring.audit import own_work, random_answers, right_answers, survivors, wrong_answers
from grader.authoring.audit.findings import Finding, Report
from grader.authoring.audit.harness import Harness
from grader.authoring.build import build
from grader.authoring.reference import Definition, Reference
from grader.course.handout import public_files, topic_of
from grader.course.layout import Course
from grader.course.leaks import leaks
from grader.execution.launch.server import Server, can_confine
from grader.grading.judge import Judge
from grader.model.errors import CourseError, FairmarkError
from grader.model.settings import Settings

OTHER_SEEDS = ("audit-1", "audit-2")

# In a worker: the references as they were when the audit began, though their author may be editing on.
_references: dict[str, Reference] = {}


def audit_course(course: Course, topics: list[str], jobs: int | None = None) -> Iterator[Report]:
    """Yield a report for each topic, in order, as soon as it is complete."""
    reports = {topic: Report(topic) for topic in topics}
    states: dict[str, set[str]] = {topic: set() for topic in topics}
    for outcome in build(course, None if topics == course.topics else topics, "check"):
        states.get(outcome.topic, set()).add(outcome.state)
        if outcome.is_problem:
            reports.get(outcome.topic, reports[topics[0]]).findings.append(Finding(outcome.message))
    for name, leak in leaks(course, public_files(course, topics)):
        reports[topic_of(name, topics) or topics[0]].findings.append(Finding(f"{name} {leak}"))
    references = {topic: Reference(course, topic) for topic in topics if "error" not in states[topic]}
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(jobs, context, _begin_worker, (references,))
    try:
        pending = {
            topic: [
                pool.submit(_run, proof, course.root, topic)
                for proof in _proofs(course, reference, is_built=states[topic] == {"current"})
            ]
            for topic, reference in references.items()
        }
        for topic, report in reports.items():
            for future in pending.get(topic, []):
                report.add(future.result())
            yield report
    except BrokenProcessPool:
        raise FairmarkError(
            "A process of the audit died, perhaps for lack of memory; try --jobs 1."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _proofs(course: Course, reference: Reference, is_built: bool) -> Iterator[Callable[[Path, str], Report]]:
    yield partial(_whole_topic, is_built=is_built)
    yield from (partial(_under_seed, seed=seed) for seed in OTHER_SEEDS)
    yield from [_confined] if can_confine() else []
    yield from (partial(_on_other_data, version=version) for version in course.other_data(reference.topic))
    yield from (
        partial(_on_variant, version=version) for version in course.variants(reference.topic) if is_built
    )
    for part in survivors.mutated_parts(reference):
        yield partial(_mutants, part=part)
    yield from (partial(_task, name=name, is_built=is_built) for name in reference.tasks)


def _begin_worker(references: dict[str, Reference]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then ends the pool
    _references.update(references)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(proof: Callable[[Path, str], Report], root: Path, topic: str) -> Report:
    """Turn an author's error into a finding, so that it hides no other."""
    try:
        return proof(root, topic)
    except CourseError as error:
        return Report(topic, [Finding(str(error))])


def _whole_topic(root: Path, topic: str, is_built: bool) -> Report:
    harness = _harness(root, topic)
    report = right_answers.prove_right_answers(harness)
    report.findings += random_answers.compared_draws(harness)
    report.findings += wrong_answers.prove_uses(harness)
    report.findings += survivors.stale_equivalents(harness)
    if is_built:
        report.findings += right_answers.prove_key(harness, _harness(root, topic, hidden=False))
        report.findings += wrong_answers.prove_stubs(harness)
        report.findings += own_work.prove_typed_answers_lose(harness)
    return report


def _under_seed(root: Path, topic: str, seed: str) -> Report:
    try:
        return right_answers.prove_right_answers(_harness(root, topic, seed=seed), seed)
    except CourseError as error:
        # This raises if the fault shows under the course's own seed too.
        _harness(root, topic).judge.topic(topic).rehearse()
        return Report(topic, [Finding(str(error), f"Under the seed {seed!r}.", right_answers.FOR_EVERY_DRAW)])


def _on_other_data(root: Path, topic: str, version: Path) -> Report:
    harness = _harness(root, topic, version=version)
    return Report(topic, list(own_work.prove_other_data(harness)))


def _on_variant(root: Path, topic: str, version: Path) -> Report:
    harness, workspace = (_harness(root, topic, hidden, version=version) for hidden in (True, False))
    try:
        return Report(topic, own_work.prove_variant(harness, workspace))
    finally:
        harness.judge.release()


def _confined(root: Path, topic: str) -> Report:
    return Report(
        topic, list(right_answers.prove_confined(_harness(root, topic, confined=True), _harness(root, topic)))
    )


def _mutants(root: Path, topic: str, part: Definition) -> Report:
    return survivors.prove_mutants(_harness(root, topic), part)


def _task(root: Path, topic: str, name: str, is_built: bool) -> Report:
    harness = _harness(root, topic)
    task = harness.spec.task(name)
    report = wrong_answers.prove_mistakes(harness, task)
    report.tasks += 1
    if is_built:
        report.findings += wrong_answers.prove_impostors(harness, _harness(root, topic, hidden=False), task)
    return report


@cache
def _harness(
    root: Path,
    topic: str,
    hidden: bool = True,
    seed: str | None = None,
    confined: bool = False,
    version: Path | None = None,
) -> Harness:
    return Harness(
        Judge(
            Course(root, version),
            Settings(hidden=hidden, confined=confined, seed=seed),
            server=_server(root, confined),
        ),
        _references[topic],
    )


@cache
def _server(root: Path, confined: bool) -> Server:
    """Return the warm server that this process's judges share. It ends with the process."""
    return Server.of(Course(root), confined=confined)
