"""Reads a topic's checks, then watches them run on the reference."""

from collections.abc import Iterator

from grader.authoring.lint.forbid import unenforceable
from grader.authoring.lint.source import CheckSource
from grader.authoring.lint.verdicts import lost_verdicts
from grader.authoring.lint.watcher import StateWatcher
from grader.authoring.lint.writes import Writes
from grader.authoring.reference import Reference
from grader.checking.case_run import CallRun
from grader.checking.suite import Suite
from grader.grading.judge import Judge
from grader.model.errors import CourseError
from grader.model.kinds import kind
from grader.model.topic import TaskSpec


def lint(judge: Judge, reference: Reference) -> None:
    """Raise CourseError with every slip, each at its line. `judge` must not have rehearsed the topic yet."""
    source = CheckSource(judge.course, reference.topic)
    writes = Writes(source, list(reference.tasks))
    spec = judge.topic(reference.topic).spec
    found = [*unenforceable(reference, spec), *lost_verdicts(source), *writes.problems]
    if not found:
        suite, watcher = judge.topic(reference.topic).suite, StateWatcher(judge.course, source, writes.caches)
        for case in (case for function in suite.checks.functions for case in function.cases):
            watcher.check_marks(case.item)
        if not watcher.problems:
            suite.checks.config.pluginmanager.register(watcher)
            judge.topic(reference.topic).rehearse()
            suite.checks.config.pluginmanager.unregister(watcher)
        found = watcher.problems or list(_unusable_tasks(reference, suite))
    if found:
        raise CourseError("\n".join(dict.fromkeys(found)))


def _unusable_tasks(reference: Reference, suite: Suite) -> Iterator[str]:
    for task in suite.topic.tasks:
        if task.name not in reference.values and not kind(task).is_called:
            continue
        if task.plot:
            yield from _whole_figures(suite, task)
        elif task.kind != "class" and _returns_nothing(suite, task):
            place = reference.place(reference.tasks[task.name].line)
            yield f"{place}: {task.name} gives None in every case; return its answer, or set plot=True."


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
        step
        for check in suite.functions(task.name)
        for case in check.cases
        for step in suite.scripts[case].calls
        if step.request.task == task.name
    ]
    # A task that only validates returns None too, but raises in some case.
    return bool(answers) and not any(map(_has_outcome, answers))


def _has_outcome(call: CallRun) -> bool:
    reply = call.answer.reply
    is_printed = call.request.listens or reply.in_place and reply.printed
    is_effect = is_printed or reply.changes or reply.in_place and reply.after or reply.saved
    return bool(call.answer.value is not None or reply.fault or is_effect or call.request.plain)
