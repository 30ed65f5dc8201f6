"""Finding the mutants that keep full marks, and weighing them against the author's list of equivalents."""

import ast
from collections.abc import Iterator

from grader.authoring.audit.equivalents import Equivalent, entry_for, equivalents_file, read_equivalents
from grader.authoring.audit.findings import Finding, Report
from grader.authoring.audit.harness import Harness, Verdict
from grader.authoring.audit.mutants import Mutant, mutants
from grader.authoring.compose import compose
from grader.authoring.reference import Definition, Reference

# A mutant that loops is stopped after this many times the reference's CPU time, but never sooner than this.
MUTANT_PATIENCE = 6
MUTANT_SECONDS = 0.15


def mutated_parts(reference: Reference) -> dict[Definition, list[str]]:
    """Return each task and helper, with the tasks whose checks should catch its mutants."""
    outline = reference.outline
    checked = [name for name, task in outline.tasks.items() if task.declared_by != "written"]
    parts: dict[Definition, list[str]] = {}
    for task in checked:
        for definition in reference.answer_of(task):
            parts.setdefault(definition, []).append(task)
    # Provided code is not the student's to get wrong.
    helpers = {
        d for node, d in reference.statements.items() if d not in parts and _is_helper(reference, node)
    }
    for task in checked:
        named = [name for definition in reference.answer_of(task) for name in definition.needs]
        for definition in reference.closure([task, *named]):
            if definition in helpers:
                parts.setdefault(definition, []).append(task)
    return parts


def _is_helper(reference: Reference, node: ast.stmt) -> bool:
    outline = reference.outline
    if not outline.provides:
        return node not in outline.roles.declarations
    return isinstance(node, ast.FunctionDef | ast.ClassDef) and not outline.handout.of(
        range(node.lineno, node.lineno + 1)
    )


def _mutants(reference: Reference, part: Definition) -> list[Mutant]:
    """Of a skeleton, only the marked lines are changed."""
    marked = {line for line in reference.outline.answers if 0 <= line - part.line <= part.text.count("\n")}
    return [mutant for mutant in mutants(part) if not marked or mutant.line in marked]


def prove_mutants(harness: Harness, part: Definition) -> Report:
    report, made = Report(harness.topic), _mutants(harness.reference, part)
    scales = {}
    tasks = mutated_parts(harness.reference)[part] if made else []
    if not any(_has_own_checks(harness, task) for task in tasks):
        return report
    for task in tasks:
        control = harness.grade_one(compose(harness.reference, [task]), task, quick=True)
        if not control.passed:
            return report  # that is a finding of its own, and every mutant would seem caught
        seconds = max(MUTANT_SECONDS, MUTANT_PATIENCE * control.seconds)
        scales[task] = min(1.0, seconds / harness.spec.task(task).seconds)
    listed, file = read_equivalents(harness.course, harness.topic), _list_name(harness)
    upheld: set[Equivalent] = set()
    refuted: list[Equivalent] = []
    for mutant in made:
        report.mutants += 1
        catch = _catch(harness, mutant, scales)
        entry = next((entry for entry in listed if entry.covers(mutant)), None)
        if entry and catch and catch.result.status != "timeout":  # a right mutant may just be slower
            refuted.append(entry)
        elif entry:
            upheld.add(entry)
            report.equivalent += 1
        elif not catch:
            claim = (
                f"{harness.reference.place(mutant.line)}: this mutant of {mutant.function} keeps full marks."
            )
            mend = f"Add a case that catches it. If it is as right as the reference, say why in {file}:"
            report.findings.append(Finding(claim, mutant.diff(), f"{mend}\n{entry_for(mutant)}"))
    for entry in (entry for entry in refuted if entry not in upheld):
        claim = f"{file}: `{entry.after}` in {entry.function} is listed as equivalent, but loses marks."
        report.findings.append(Finding(claim, mend="Remove the entry; or, if it is right, loosen the check."))
    return report


def stale_equivalents(harness: Harness) -> Iterator[Finding]:
    made = [
        mutant for part in mutated_parts(harness.reference) for mutant in _mutants(harness.reference, part)
    ]
    for entry in read_equivalents(harness.course, harness.topic):
        if not any(map(entry.covers, made)):
            claim = f"{entry.function} has no mutant that turns `{entry.before}` into `{entry.after}`."
            yield Finding(f"{_list_name(harness)}: {claim}", mend="The code has changed; remove the entry.")


def _has_own_checks(harness: Harness, task: str) -> bool:
    """A default check compares the whole answer, so a mutant that passes it has the right answer."""
    checks = harness.judge.topic(harness.topic).suite.functions(task)
    is_default = (hasattr(check.cases[0].item.function, "default_of") for check in checks)
    return not all(is_default)


def _catch(harness: Harness, mutant: Mutant, scales: dict[str, float]) -> Verdict | None:
    for task, scale in scales.items():
        source = compose(harness.reference, [task], edited={mutant.definition: mutant.text})
        verdict = harness.grade_one(source, task, quick=True, time_scale=scale)
        if not verdict.passed:
            return verdict
    return None


def _list_name(harness: Harness) -> str:
    return harness.course.relative(equivalents_file(harness.course, harness.topic))
