"""Proofs that wrong answers lose marks: the stub, impostors and known mistakes."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from grader.authoring.audit import impostors
from grader.authoring.audit.findings import Finding, Report
from grader.authoring.audit.harness import Harness
from grader.authoring.compose import compose
from grader.authoring.worked_copy import wrong_choices
from grader.checking.suite import wrong_solutions
from grader.model.kinds import FILE, VALUE, kind
from grader.model.topic import TaskSpec


def prove_stubs(harness: Harness) -> Iterator[Finding]:
    for file in (harness.course.stub(harness.topic), harness.course.notebook(harness.topic)):
        for task, verdict in harness.grade(
            file.read_bytes(), harness.reference.tasks, suffix=file.suffix
        ).items():
            if verdict.result.status != "missing":
                claim = (
                    f"{harness.course.relative(file)}: untouched, {task} counts as {verdict.result.status}."
                )
                yield Finding(claim, verdict.reason, "No lesson cell or import may bind a task's name.")


def prove_uses(harness: Harness) -> Iterator[Finding]:
    """A student who builds on an earlier task, as the reference does, must not pay for one mistake twice."""
    reference = harness.reference
    for task in harness.spec.tasks:
        named = reference.tasks[task.name].needs if kind(task).is_called else []
        allowed = (task.name, *harness.spec.prerequisites(task.name))
        for name in named:
            if name in reference.tasks and kind(harness.spec.task(name)).is_called and name not in allowed:
                yield Finding(
                    f"{harness.place(task.name)}: {task.name} calls {name}, so one mistake would cost twice.",
                    mend=f'Add "{name}" to the uses=[...] of {task.name}.',
                )


def prove_impostors(harness: Harness, workspace: Harness, task: TaskSpec) -> Iterator[Finding]:
    if kind(task) in (VALUE, FILE):
        yield from _shown_value(harness, task)
    elif task.parameters or task.kind == "class":  # with nothing passed in, a constant is the right answer
        with tempfile.TemporaryDirectory(prefix="fairmark-audit-") as folder:
            seen = Path(folder)
            workspace.grade_one(impostors.spy(harness.reference, task.name, seen), task.name, quick=True)
            yield from _constants(harness, task, seen)
            yield from _look_up_table(harness, task, seen)


def prove_mistakes(harness: Harness, task: TaskSpec) -> Report:
    report, reference = Report(harness.topic), harness.reference
    forms = [form for form in reference.wrong_forms if form.task == task.name]
    for wrong in wrong_choices(reference, task.name):
        report.mistakes += 1
        if harness.grade_one(compose(reference, [task.name], {task.name: wrong}), task.name).passed:
            claim = f"{harness.place(task.name)}: the wrong option `{wrong.text}` gets full marks."
            report.findings.append(Finding(claim, mend="Give True to the right options only."))
    for known in task.mistakes:
        if sum(form.mistake == known.id for form in forms) != known.forms:
            claim = f"{harness.place(task.name)}: the mistake {known.id} of {task.name} cannot be tried."
            report.findings.append(
                Finding(claim, mend="Write each form as a decorated top-level def or class.")
            )
    for form in forms:
        report.mistakes += 1
        verdict = harness.grade_one(compose(reference, [task.name], {task.name: form.definition}), task.name)
        named = verdict.result.mistake
        if verdict.passed:
            problem, mend = "gets full marks", "Add a case on which it differs from the reference."
        elif not named and _always_raises(harness, task, form.mistake):
            problem, mend = "raises an error in every case", "Mend it, so that it returns its wrong answer."
        elif not named:
            problem = "is caught but not named"
            mend = f'Catch it with matches_reference, or with {task.name}.fails_as("{form.mistake}").'
        elif named.id != form.mistake:
            problem = f"is diagnosed as {named.id}"
            mend = "Add a case on which the two differ, or make them one mistake that names the symptom."
        else:
            continue
        claim = f"{reference.place(form.definition.line)}: the mistake {form.definition.names[0]} {problem}."
        report.findings.append(Finding(claim, verdict.reason, mend))
    return report


def _always_raises(harness: Harness, task: TaskSpec, mistake: str) -> bool:
    suite = harness.judge.topic(harness.topic).suite
    cases = [case for check in suite.functions(task.name) for case in check.cases]
    return any(
        all(
            any(c.answer.reply.fault == "raised" for c in suite.wrong_calls(case, solution)) for case in cases
        )
        for solution, known in wrong_solutions(task).items()
        if known == mistake
    )


def _constants(harness: Harness, task: TaskSpec, seen: Path) -> Iterator[Finding]:
    for answer, source in impostors.constants(harness.reference, task.name, seen).items():
        result = harness.grade_one(source, task.name).result
        if result.score:
            passed = [c.title for c in result.checks if c.score] + [
                c.title for c in result.hidden_checks if c.score
            ]
            yield Finding(
                f"{harness.place(task.name)}: always returning {answer} {_earns(result.score, task)}.",
                f"It passes: {'; '.join(passed)}",
                "Add cases with other answers to these checks.",
            )


def _look_up_table(harness: Harness, task: TaskSpec, seen: Path) -> Iterator[Finding]:
    result = harness.grade_one(impostors.look_up_table(harness.reference, task.name, seen), task.name).result
    if result.score and result.score > task.points * task.visible_share + 0.011:
        claim = f"{harness.place(task.name)}: a table of the visible answers {_earns(result.score, task)}."
        if passed := [check.title for check in result.hidden_checks if check.score]:
            yield Finding(claim, f"It passes: {'; '.join(passed)}", "Give these checks inputs of their own.")
        else:
            yield Finding(
                claim, mend="Add a hidden check, or set visible_share=1 if the task is for practice."
            )


def _shown_value(harness: Harness, task: TaskSpec) -> Iterator[Finding]:
    """A value has no inputs to hide, so a visible comparison shows students the answer to the hidden one."""
    suite = harness.judge.topic(harness.topic).suite
    for check in suite.functions(task.name) if task.visible_share < 1 else []:
        requests = (request for case in check.cases for request in suite.scripts[case].requests)
        if not check.hidden and any(request.mode != "answer" for request in requests):
            at = suite.checks.place(check.cases[0])
            yield Finding(
                f"{at}: this visible check gives away the value of {task.name}.",
                mend="Compare it in a hidden check only, or set visible_share=1 if the task is for practice.",
            )


def _earns(score: float, task: TaskSpec) -> str:
    return f"earns {score:g} of {task.points:g} for {task.name}"
