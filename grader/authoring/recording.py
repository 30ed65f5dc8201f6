"""Records the answer key that lets a workspace judge and diagnose without the solutions."""

import ast
import re

import msgspec

from grader.checking.case_run import CallRun
from grader.checking.oracle import recordable
from grader.checking.suite import Suite, wrong_solutions
from grader.course.key_sources import key_sources
from grader.course.layout import Course
from grader.course.outline import Outline
from grader.course.source import Source
from grader.grading.judge import Judge
from grader.model.errors import CourseError
from grader.model.kinds import kind
from grader.model.topic import KEY_FORMAT, Key, MarkingGuide, TaskSpec

_FILE_USE = re.compile(r"(\w+)\('(?:\./)?([\w .-]+\.\w+)'(, (?:mode=)?'[wax])?")


def record_key(judge: Judge, name: str) -> Key:
    """Return a topic's key, or raise CourseError for an author's error."""
    suite, answers, hidden_checks = judge.topic(name).suite, {}, {}

    def error(what: str, message: str) -> CourseError:
        return Source(judge.course.reference(name)).error(judge.topic(name).lines[what], message)

    _refuse_private_files(judge.course, name)
    for task in suite.topic.tasks:
        functions = suite.functions(task.name)
        if kind(task).is_called and all(function.hidden or function.is_picture for function in functions):
            file = judge.course.relative(judge.course.visible_checks(name))
            raise error(
                task.name,
                f"`{task.name}` has no visible checks; add a test that takes it to {file}, "
                "or write one below the task and put @visible above it.",
            )
        hidden_checks[task.name] = sum(function.hidden and not function.is_picture for function in functions)
        for solution, mistake in wrong_solutions(task).items():
            if _equals_reference(suite, task, solution):
                message = f"the mistake `{mistake}` equals the reference on all cases; add one that differs."
                raise error(f"{task.name}/{mistake}", message)
        for case in (case for function in functions if not function.hidden for case in function.cases):
            script = suite.scripts[case]
            if all(request.mode == "answer" for request in script.requests):
                continue  # the check needs no answer from the reference, so none is given away
            right = _encoded(script.calls)
            answers[case.id] = {"": right}
            if any(request.mode == "compare" for request in script.requests):
                wrong = {
                    solution: _encoded(suite.wrong_calls(case, solution))
                    for solution in wrong_solutions(task)
                }
                answers[case.id] |= {
                    solution: replies for solution, replies in wrong.items() if replies != right
                }
    seconds = int(judge.topic(name).measured_seconds())
    plain = [case.id for case, script in suite.scripts.items() if script.plain and not case.hidden]
    sources, probes = key_sources(judge.course, name), judge.explainer(name).recorded()
    key = Key(KEY_FORMAT, suite.topic, sources, hidden_checks, answers, seconds, plain=plain, probes=probes)
    key.forms, key.guides = _forms(suite), _practice_guides(suite)
    return key


def _refuse_private_files(course: Course, topic: str) -> None:
    """The reference can read a file beside its source, but students do not get that file."""
    outline, mentioned = Outline(Source(course.reference(topic))), set()
    for node in outline.roles.work if outline.provides else ():
        for function, name, mode in _FILE_USE.findall(ast.unparse(node)):
            is_read = name not in mentioned and re.match("read|load|genfromtxt|open", function) and not mode
            if is_read and (course.solutions / name).is_file() and not (course.exercises / name).exists():
                message = f"students would not have solutions/{name}; copy it to exercises/{name}."
                raise outline.source.error(node.lineno, message)
            mentioned.add(name)


def _forms(suite: Suite) -> dict[str, str]:
    tasks = map(suite.topic.task, suite.checks.with_default)
    return {t.name: suite.oracle.form(t) for t in tasks if kind(t).takes_checks and not t.question}


def _practice_guides(suite: Suite) -> dict[str, MarkingGuide]:
    return {task.name: suite.oracle.guide(task) for task in suite.topic.tasks if task.practice}


def _equals_reference(suite: Suite, task: TaskSpec, solution: str) -> bool:
    return not any(
        wrong.differs
        or wrong.wrong_effect
        or wrong.answer.reply.changed
        or wrong.answer.reply.fault != right.answer.reply.fault
        for check in suite.checks_of(task.name)
        for case in check.cases
        for right, wrong in zip(suite.scripts[case].calls, suite.wrong_calls(case, solution), strict=True)
    )


def _encoded(calls: list[CallRun]) -> bytes:
    return msgspec.msgpack.encode([recordable(call.request, call.answer.reply) for call in calls])
