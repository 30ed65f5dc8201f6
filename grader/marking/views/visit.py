"""What every view has to hand, and how it answers a form."""

from contextlib import ExitStack
from dataclasses import dataclass

from flask import Response, g, jsonify, url_for
from werkzeug.exceptions import NotFound

from grader.classroom.output.folder import Output
from grader.marking.access import Access
from grader.marking.answers import StudentAnswer, Task
from grader.marking.markbook import Markbook
from grader.marking.publisher import Publisher
from grader.marking.team import Marker


@dataclass
class Visit:
    marker: Marker
    book: Markbook
    access: Access
    publisher: Publisher
    output: Output
    hold: ExitStack  # on the book; closing it lets other requests in

    def task(self, id: str) -> Task:
        if id not in self.book.answers.tasks:
            raise NotFound("This assignment has no such task.")
        return self.book.answers.tasks[id]

    def answer(self, id: str, alias: str) -> tuple[Task, StudentAnswer]:
        task = self.task(id)
        if alias not in task.answers:
            raise NotFound("This task has no such answer.")
        return task, task.answers[alias]


def visit() -> Visit:
    current: Visit = g.visit
    return current


def answer_url(task: Task, answer: StudentAnswer, alike: bool = False) -> str:
    """Built by hand, since a list has a thousand of them."""
    return f"/task/{task.id}/{answer.alias}{'?alike=1' * alike}"


def task_url(task: Task) -> str:
    return url_for("tasks.task_page", id=task.id)


def done(said: str, go: str = "") -> Response:
    """Tell the page that its form is stored, and where to go. By default it loads itself again."""
    return jsonify(said=said, go=go)
