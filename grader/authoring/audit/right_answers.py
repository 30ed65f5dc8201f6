"""Proofs that right answers get full marks: under any seed, in good time, and in a workspace."""

import math
from collections.abc import Iterator

from grader.authoring.audit.findings import Finding, Report
from grader.authoring.audit.harness import Harness, Verdict
from grader.authoring.compose import compose
from grader.course.names import bound_names

# How many times over a right answer must fit into its task's time limit.
REFERENCE_ROOM = 10
ALTERNATIVE_ROOM = 5
FOR_EVERY_DRAW = "Make the check hold for every draw: no ties, near misses or lucky thresholds."
SAME_EVERY_TIME = "A reference must give the same answer each time, from what students have too."
IF_IT_IS_RIGHT = "If it is right, loosen the check or settle the point in the docstring; if not, mend it."


def prove_right_answers(harness: Harness, other_seed: str = "") -> Report:
    """Grade the reference and each further solution; under the course's own seed, mind the time as well."""
    report, reference = Report(harness.topic), harness.reference
    under = f"Under the seed {other_seed!r}: " if other_seed else ""
    source = compose(reference, reference.tasks)
    for _ in range(1 if other_seed else 2):
        verdicts = harness.grade(source, reference.tasks)
        for task, verdict in verdicts.items():
            if not verdict.passed:
                claim = f"{harness.place(task)}: the reference of {task} loses marks."
                report.findings.append(
                    Finding(claim, under + verdict.reason, FOR_EVERY_DRAW if under else SAME_EVERY_TIME)
                )
    if not other_seed:
        report.findings += _too_slow(harness, reference.file, source, verdicts, REFERENCE_ROOM)
    for file in harness.course.alternatives(harness.topic):
        name, content = harness.course.relative(file), file.read_bytes()
        tasks = [task for task in reference.tasks if task in _names_in(content)]
        if not tasks:
            claim = f"{name} answers no task of {harness.topic}."
            report.findings.append(Finding(claim, mend="Correct its syntax and its names, or remove it."))
            continue
        verdicts = harness.grade(content, tasks)
        for task, verdict in verdicts.items():
            if not verdict.passed:
                report.findings.append(
                    Finding(f"{name}: {task} loses marks.", under + verdict.reason, IF_IT_IS_RIGHT)
                )
        if not other_seed:
            report.alternatives += len(tasks)
            report.findings += _too_slow(harness, name, content, verdicts, ALTERNATIVE_ROOM)
    return report


def prove_confined(confined: Harness, free: Harness) -> Iterator[Finding]:
    """Grade the reference as `grade batch` grades a student who wrote the same."""
    reference = confined.reference
    source = compose(reference, reference.tasks)
    for task, verdict in confined.grade(source, reference.tasks).items():
        if not verdict.passed and free.grade_one(source, task).passed:
            claim = f"{confined.place(task)}: the reference of {task} loses marks under confinement."
            mend = (
                "Students' code has no network, starts no programs, and reads only the files that they get."
            )
            yield Finding(claim, verdict.reason, mend)


def prove_key(harness: Harness, workspace: Harness) -> Iterator[Finding]:
    """Grade the reference as a student's own run would: against the recorded key."""
    reference = workspace.reference
    if workspace.spec != harness.spec:  # build sees only changed files, not a changed fairmark
        key = harness.course.relative(harness.course.key_file(harness.topic))
        yield Finding(
            f"{key} describes other tasks than {reference.file}.", mend="Run `grade build --force`."
        )
        return
    for task, verdict in workspace.grade(compose(reference, reference.tasks), reference.tasks).items():
        if not verdict.passed:
            claim = f"{workspace.place(task)}: the reference of {task} does not fit the recorded answer key."
            mend = "Keep visible inputs literal or loaded, never drawn; then run `grade build --force`."
            yield Finding(claim, verdict.reason, mend)


def _too_slow(
    harness: Harness, name: str, source: str | bytes, verdicts: dict[str, Verdict], room: int
) -> Iterator[Finding]:
    for task, verdict in verdicts.items():
        limit = harness.spec.task(task).seconds
        if verdict.passed and verdict.seconds * room > limit:
            # Measured again, so that one hiccup of the machine is no finding.
            seconds = min(verdict.seconds, harness.grade_one(source, task).seconds)
            if seconds * room > limit:
                yield Finding(
                    f"{name}: {task} uses {seconds:.2g} s of its {limit:g} s, which leaves too little room.",
                    mend=f"Use smaller cases, or give the task seconds={math.ceil(2 * seconds * room)}.",
                )


def _names_in(source: bytes) -> list[str]:
    try:
        return bound_names(source.decode("utf-8-sig"))
    except (SyntaxError, ValueError):
        return []
