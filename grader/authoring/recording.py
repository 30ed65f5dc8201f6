"""Records the answer key that lets a workspace judge and diagnose without the solutions."""

import msgspec

from grader.checking.case_run import Answer
from grader.checking.suite import Suite, wrong_solutions
from grader.course.key_sources import key_sources
from grader.execution.protocol import Reply
from grader.grading.judge import Judge
from grader.model.errors import CourseError
from grader.model.topic import KEY_FORMAT, Key, TaskSpec


def record_key(judge: Judge, name: str) -> Key:
    """Return a topic's key, or raise CourseError for an author's error."""
    suite, answers, hidden_checks = judge.suite(name), {}, {}

    def error(what: str, message: str) -> CourseError:
        return CourseError(f"solutions/{name}.py:{judge.lines[name][what]}: {message}")

    for task in suite.topic.tasks:
        functions = suite.functions(task.name)
        if all(function.hidden or function.is_picture for function in functions):
            file = judge.course.relative(judge.course.visible_checks(name))
            raise error(
                task.name, f"`{task.name}` has no visible checks; add a test that takes it to {file}."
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
            right = _encoded([step.answer for step in script.steps])
            answers[case.id] = {"": right}
            if any(request.mode == "compare" for request in script.requests):
                wrong = {
                    solution: _encoded(suite.wrong_answers(case, solution))
                    for solution in wrong_solutions(task)
                }
                answers[case.id] |= {
                    solution: replies for solution, replies in wrong.items() if replies != right
                }
    return Key(KEY_FORMAT, suite.topic, key_sources(judge.course, name), hidden_checks, answers)


def _equals_reference(suite: Suite, task: TaskSpec, solution: str) -> bool:
    for function in suite.functions(task.name):
        for case in function.cases if not function.is_picture else ():
            for step, wrong in zip(
                suite.scripts[case].steps, suite.wrong_answers(case, solution), strict=True
            ):
                reply = wrong.reply
                if reply.fault != step.answer.reply.fault or reply.changed:
                    return False
                if not reply.fault and wrong.differs_from(step.answer, step.request.tolerance):
                    return False
    return True


def _encoded(answers: list[Answer]) -> bytes:
    """Leave out messages, traces and prints, which would quote the solutions."""
    replies = [answer.reply for answer in answers]
    return msgspec.msgpack.encode(
        [Reply(r.value, r.accepted, r.fault, exception=r.exception, changed=r.changed) for r in replies]
    )
