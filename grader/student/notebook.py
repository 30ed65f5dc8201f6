"""Checks a function from inside a notebook."""

import sys
from functools import partial
from pathlib import Path
from typing import Any

from grader.course.layout import Course
from grader.execution.launch.server import Server
from grader.grading.judge import Judge
from grader.model.errors import FairmarkError, InputError, unknown
from grader.model.kinds import kind
from grader.model.results import Result
from grader.model.settings import Settings
from grader.model.submission import Submission
from grader.student.kernel import CellHistory
from grader.student.live import extract_live
from grader.student.notebook_files import course_around, saved_work
from grader.student.own_data import chosen

_judges: dict[tuple[Path, str], tuple[float, Judge]] = {}
_history = CellHistory()
if _shell := getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)():
    _history.follow(_shell)  # the first cell imports `check`, so this sees every answer


def check(answer: Any, topic: str | None = None) -> None:
    """Run a task's visible checks on your function or class, and show the feedback.

    For any other task, pass its name: `check("best_k")`. The topic is the notebook's
    `TOPIC`, or else the one that has a task of this name.
    """
    namespace = sys._getframe(1).f_globals
    try:
        if result := _result(answer, topic or namespace.get("TOPIC"), namespace):
            _display(result)
    except FairmarkError as error:
        print(error, file=sys.stderr)


def _result(answer: Any, topic: str | None, namespace: dict[str, Any]) -> Result | None:
    course = course_around(topic)
    topics = course.select([topic]) if topic else course.topics
    homes = {task.name: name for name in reversed(topics) for task in course.key(name).topic.tasks}
    aliases = [name for name in homes if namespace.get(name) is answer]
    name = answer if isinstance(answer, str) else next(iter(aliases), getattr(answer, "__name__", None))
    if name is None:
        raise InputError('Pass a function, or a task\'s name in quotes, as in check("best_k").')
    if name not in homes:
        raise InputError(unknown("task", name, homes))
    answers = {task: namespace[task] for task in homes if task in namespace}
    if not isinstance(answer, str):
        answers[name] = answer
        own = getattr(answer, "__globals__", namespace)
        namespace = own if not own.get("__package__") else namespace
    task = course.key(homes[name]).topic.task(name)
    # A kernel knows nothing of Markdown cells, so those are read from the saved notebook.
    is_saved = kind(task).is_prose(task)
    submission = saved_work(course) if is_saved else Submission("you", {})
    extract = partial(extract_live, namespace, answers, _history)
    only = {f"{homes[name]}.{name}"}
    result = (
        _judge(course.on(chosen.get(homes[name])), homes[name])
        .grade(submission, [homes[name]], only, extract=extract)
        .result
    )
    if is_saved and result.tasks[0].status == "missing":
        if not submission.files:  # as on Colab, which keeps the notebook on another machine
            print("A person marks this answer. It cannot be read from here: see that you have written one.")
            return None
        result.tasks[0].reason = "The saved notebook has no answer yet. If you have written one, save it."
    result.notes = [
        note for note in result.notes if not (note.place or note.serious)
    ]  # the others concern files
    return result


def _judge(course: Course, topic: str) -> Judge:
    """Keep a topic's judge from one check to the next, until `grade update` brings a new key."""
    recorded = course.key_file(topic).stat().st_mtime
    if _judges.get((course.version or course.root, topic), (None,))[0] != recorded:
        # A portable server starts no process until asked, and it never is.
        _judges[course.version or course.root, topic] = (
            recorded,
            Judge(course, Settings(hidden=False), server=Server(portable=True)),
        )
    return _judges[course.version or course.root, topic][1]


def _display(result: Result) -> None:
    ipython = sys.modules.get("IPython")
    if ipython and hasattr(ipython.get_ipython(), "kernel"):
        from IPython.display import display

        from grader.reports.feedback import inline_feedback
        from grader.reports.text import task_text

        text = "\n".join(task_text(task, hidden=False) for task in result.tasks)
        display({"text/html": inline_feedback(result), "text/plain": text}, raw=True)
    else:
        from grader.reports.terminal import print_result

        print_result(result)
