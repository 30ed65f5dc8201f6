"""Proofs that a typed-in answer loses, and that the reference holds on every version of the data."""

import pickle
from collections.abc import Iterator
from dataclasses import replace

from grader.authoring.audit.findings import Finding
from grader.authoring.audit.harness import Harness
from grader.authoring.audit.right_answers import prove_key, prove_right_answers
from grader.authoring.audit.wrong_answers import prove_mistakes
from grader.authoring.compose import compose
from grader.authoring.reference import Definition
from grader.grading.computed import exposes
from grader.model.kinds import kind


def prove_typed_answers_lose(harness: Harness) -> Iterator[Finding]:
    judge, topic = harness.judge, harness.judge.topic(harness.topic)
    others = [judge.topic(topic.name, version) for version in judge.course.other_data(topic.name)]
    for task in (task for task in topic.spec.tasks if task.computed):
        earns = not any(exposes(other, topic, task.name) for other in others)
        if not earns and kind(task).variables(task) and (answer := topic.answer(task.name)).value is not None:
            code = f"def typed():\n    import pickle\n    return pickle.loads({pickle.dumps(answer.value)!r})"
            source = compose(harness.reference, [task.name], {task.name: Definition(("typed",), code, 0)})
            earns = bool(harness.grade_one(source, task.name).result.score)
        if earns:
            claim = f"{harness.place(task.name)}: a typed-in answer earns points for {task.name}."
            yield Finding(
                claim, mend="Give `other_data` a function that changes its answer, and build again."
            )


def prove_variant(harness: Harness, workspace: Harness) -> list[Finding]:
    """Both are on one variant. Repeat the proofs that depend on the data."""
    findings = [
        *prove_right_answers(harness).findings,
        *prove_key(harness, workspace),
        *prove_typed_answers_lose(harness),
        *(finding for task in harness.spec.tasks for finding in prove_mistakes(harness, task).findings),
    ]
    where = f"On the data in {harness.course.relative(harness.course.version or '')}."
    return [replace(finding, evidence=f"{where} {finding.evidence}".strip()) for finding in findings]


def prove_other_data(harness: Harness) -> Iterator[Finding]:
    """`harness` is on one version of the other data."""
    topic, where = harness.judge.topic(harness.topic), harness.course.relative(harness.course.version or "")
    tasks = [task.name for task in topic.spec.tasks if task.computed and not topic.fault(task.name)]
    for task, verdict in (harness.grade(compose(harness.reference, tasks), tasks) if tasks else {}).items():
        if not verdict.passed:
            claim = f"{harness.place(task)}: the reference of {task} loses marks on the data in {where}."
            yield Finding(claim, verdict.reason, "Give every random step a seed, and build again.")
