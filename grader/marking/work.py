"""One student's work, as one marker may see it."""

import json
import re
from contextlib import suppress
from functools import cached_property

from markupsafe import Markup

from grader.classroom.store.records import Published
from grader.files.notebooks import code_suffix
from grader.grading.by_person import WAITS
from grader.marking.anonymity import Redactor
from grader.marking.answers import StudentAnswer, Task
from grader.marking.markbook import Markbook
from grader.marking.prose import difference, prose, with_maths
from grader.model.errors import InputError
from grader.model.graded import Graded
from grader.model.kinds import kind
from grader.model.marks import Response
from grader.model.pictures import Image
from grader.model.results import Check, Result, TaskResult
from grader.reports.charts import data_uri
from grader.reports.focus import failing_check
from grader.reports.highlight import coloured
from grader.reports.notebook import notebook_document
from grader.reports.text import Fact, failure_facts, task_facts

LONGEST_ANSWER = 100_000  # characters


class StudentWork:
    def __init__(self, book: Markbook, task: Task, answer: StudentAnswer) -> None:
        self._book, self._task, self._answer = book, task, answer
        self._topic = task.id.partition(".")[0]

    @cached_property
    def _members(self) -> list[Published]:
        return self._book.answers.members[self._answer.student]

    @property
    def names(self) -> str:
        return ", ".join(own.grade.name or own.grade.student for own in self._members)

    @cached_property
    def redactor(self) -> Redactor:
        return Redactor(own.grade for own in self._members)

    def shown(self, text: str) -> str:
        text = (
            text
            if len(text) <= LONGEST_ANSWER
            else f"{text[:LONGEST_ANSWER]}\n(The rest is too long to show.)"
        )
        if not self._book.team.anonymous:
            return text
        for file in self._file_names if re.search(r"(?i)\.(py|ipynb)", text) else ():
            text = text.replace(file, f"the {code_suffix(file)} file")
        return self.redactor.text(text)

    @cached_property
    def _submission(self) -> str:
        labels = self._book.store.evaluations(self._answer.student, complete=self._answer.evaluated_whole)
        return labels[self._topic].submission if self._topic in labels else ""

    @cached_property
    def _file_names(self) -> list[str]:
        """Students name files after themselves, in ways that no roster knows."""
        files = [name for name in self._book.store.file_list(self._submission).files if code_suffix(name)]
        return sorted(files, key=len, reverse=True)

    @cached_property
    def _graded(self) -> Graded:
        graded = self._book.store.graded(
            self._answer.student, self._topic, complete=self._answer.evaluated_whole
        )
        return graded or Graded(Result.of("", [], []))

    @cached_property
    def result(self) -> TaskResult:
        if result := next((task for task in self._graded.result.tasks if task.id == self._task.id), None):
            return result
        raise InputError("A batch is grading this answer again. Try once more in a moment.")

    @cached_property
    def response(self) -> Response | None:
        return self._book.store.response(self._answer.student, self._task.id, self._answer.response)

    @property
    def text(self) -> str:
        return self.shown(self.response.text if self.response else "")

    @property
    def is_prose(self) -> bool:
        return kind(self._task.spec).is_prose(self._task.spec)

    def html(self) -> Markup:
        if self.is_prose:
            return prose(self.text, self._attachments() if "attachment:" in self.text else {})
        return Markup("\n".join(coloured(self.text)))

    def _attachments(self) -> dict[str, str]:
        """Return the pictures that were pasted into the notebook, by name."""
        pictures = {}
        with suppress(AttributeError, LookupError, TypeError, ValueError):
            for cell in json.loads(self.file()[1])["cells"]:
                for name, bundle in (cell.get("attachments") or {}).items():
                    for media, data in bundle.items():
                        pictures[self.shown(name)] = f"data:{media};base64,{''.join(data)}"
        return pictures

    @property
    def figures(self) -> list[str]:
        return [data_uri(picture) for picture in self.result.pictures if isinstance(picture, Image)]

    @property
    def model_figure(self) -> str:
        return data_uri(Image("", self._task.guide.figure)) if self._task.guide.figure else ""

    @property
    def checks(self) -> list[tuple[Check, bool]]:
        """Return each check, and whether it is hidden from students."""
        hidden = self._graded.hidden.get(self._task.id, [])
        return [(check, False) for check in self.result.checks] + [(check, True) for check in hidden]

    @property
    def facts(self) -> list[Fact]:
        facts = task_facts(self.result) if self._answer.by_checks is not None else []
        if self._answer.by_checks is None and (trouble := self.result.reason.removeprefix(WAITS).strip()):
            facts.append(("Problem", trouble))
        check = failing_check(check for check, _ in self.checks)
        if check and check.failure and not failing_check(self.result.checks):
            facts += [("Hidden check", check.title), *failure_facts(check.failure)]
        return [(label, self.shown(text)) for label, text in facts]

    def change(self) -> Markup | None:
        """Compare the answer with the one that was marked. None: the texts are the same, or unknown."""
        earlier = self._answer.earlier
        before = earlier and self._book.store.response(self._answer.student, self._task.id, earlier.response)
        old = self.shown(before.text) if before else ""
        return None if old == self.text else difference(old, self.text)

    def file(self) -> tuple[str, bytes]:
        """Return the name and content of the file that holds the answer."""
        files = self._book.store.submission(self._answer.student, self._submission).files
        place = self.response and self.response.place
        names = [*([place.file] if place else []), *self._graded.files, *self._file_names]
        return next(((name, files[name]) for name in names if name in files), ("", b""))


def document(name: str, content: bytes, redactor: Redactor | None) -> str:
    """Render a whole file for the frame beside the answer. Anything but a notebook is one cell of code."""
    try:
        notebook = json.loads(content)
        notebook = redactor.json(notebook) if redactor else notebook
        page = notebook_document(json.dumps(notebook).encode())
    except (ValueError, RecursionError):
        page = None
    if not page:
        text = (
            content[: 2 * LONGEST_ANSWER].decode("utf-8-sig", "replace") if name else "# No file was found."
        )
        cell = {"cell_type": "code", "source": redactor.text(text) if redactor else text}
        page = notebook_document(json.dumps({"cells": [cell]}).encode())
    return with_maths(page or "")
