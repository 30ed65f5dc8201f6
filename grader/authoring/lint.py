"""Slips in a topic that the reference passes, but that would give students wrong marks."""

import ast
from collections.abc import Iterator

from grader.authoring.reference import Reference
from grader.checking.suite import Suite
from grader.course.layout import Course
from grader.model.topic import TaskSpec


def lint(course: Course, reference: Reference, suite: Suite) -> Iterator[str]:
    yield from _shadowed_checks(course, reference.topic)
    for task in suite.topic.tasks:
        if task.plot:
            yield from _whole_figures(suite, task)
        elif task.kind != "class" and _returns_nothing(suite, task):
            place = f"{reference.file}:{reference.tasks[task.name].line}"
            yield f"{place}: {task.name} gives None in every case; return its answer, or set plot=True."


def _shadowed_checks(course: Course, topic: str) -> Iterator[str]:
    for file in (course.visible_checks(topic), course.hidden_checks(topic)):
        body = ast.parse(file.read_bytes()).body if file.exists() else []
        for scope in (body, *(node.body for node in body if isinstance(node, ast.ClassDef))):
            first: dict[str, int] = {}
            for node in scope:
                if not (isinstance(node, ast.FunctionDef) and node.name.startswith("test")):
                    continue
                if first.setdefault(node.name, node.lineno) != node.lineno:
                    yield (
                        f"{course.relative(file)}:{node.lineno}: {node.name} replaces the check of that name "
                        f"on line {first[node.name]}; rename one."
                    )


def _whole_figures(suite: Suite, task: TaskSpec) -> Iterator[str]:
    for check in suite.functions(task.name):
        requests = (request for case in check.cases for request in suite.scripts[case].requests)
        if any(request.task == task.name and request.mode == "compare" for request in requests):
            yield (
                f"{suite.checks.place(check.cases[0])}: matches_reference would fail a right figure for its "
                f"colours or ticks; call {task.name}(...) and check what its .panels show."
            )


def _returns_nothing(suite: Suite, task: TaskSpec) -> bool:
    answers = [
        step.answer
        for check in suite.functions(task.name)
        for case in check.cases
        for step in suite.scripts[case].steps
        if step.request.task == task.name
    ]
    # A task that only validates returns None too, but raises in some case.
    return bool(answers) and all(answer.value is None and not answer.reply.fault for answer in answers)
