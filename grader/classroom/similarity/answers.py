"""Reads from a batch's store who answered what, and what the handout already held."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from grader.classroom.gradebook.uploads import some
from grader.classroom.output.folder import Output
from grader.classroom.similarity.helpers import LONGEST_ANSWER, Helpers, blocks
from grader.classroom.store.database import Store
from grader.classroom.store.migration import open_store
from grader.classroom.store.records import Assignment, Publication, Published, Starter, Work
from grader.files.notebooks import Cell, Unreadable, read_cells
from grader.model.errors import InputError
from grader.model.marks import Response
from grader.model.results import Code, Place
from grader.model.topic import TopicSpec


@dataclass
class Excerpt:
    parts: list[Code]  # the helpers, then the response; none for a choice or a file
    is_prose: bool = False
    behaviour: str = ""  # of a wrong answer; equal digests mean equal results

    @property
    def text(self) -> str:
        return "\n".join(part.text for part in self.parts)


@dataclass(eq=False)
class Author:
    """A student, or a declared group under the id of one member."""

    id: str
    name: str
    answers: dict[str, Excerpt]  # by task id
    detail: str = ""  # the link to the instructor's page on them
    batch: str = ""  # the earlier output folder that they come from


@dataclass
class Cohort:
    title: str
    topics: list[TopicSpec]
    handout: list[Cell]
    authors: list[Author] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def require_files(out: Path) -> Output:
    """Return the output folder, if it holds a finished batch with the students' files."""
    output = Output(out)
    with open_store(output) as store:
        if not store.get(Publication) or output.unfinished:
            raise InputError(
                f"{out} holds no finished batch; run `grade batch` with it as --out, to the end."
            )
        if not store.get(Assignment):
            raise InputError(
                f"An earlier fairmark made {out} and did not keep the students' files. "
                f"Run `grade batch` on their download again, with --out {out}, and then compare."
            )
    return output


def read_cohort(output: Output, store: Store) -> Cohort:
    assignment, works = store.get(Assignment) or Assignment(), store.all(Work)
    cohort = Cohort(assignment.title, assignment.counted, [])
    for name, content in (store.get(Starter) or Starter()).files.items():
        with suppress(Unreadable):
            cohort.handout += read_cells(name, content)
    given = {text for cell in cohort.handout if cell.is_code for _, text in blocks(cell.text)}
    unread = []
    for members in _groups(store.all(Published), works):
        first = members[0].grade
        answers = _answers(members[0], cohort.topics, given, store)
        name = ", ".join(m.grade.name or m.grade.student for m in members) if members[1:] else first.name
        if answers is None:
            unread.append(first.student)
        elif answers:
            cohort.authors.append(Author(first.student, name, answers, output.detail_link(first.folder)))
    if unread:
        cohort.notes.append(
            f"Not compared: {some(unread)} in {output.root.name}. Their work is not stored there, or could "
            "not be graded. Run `grade batch` on a download that has it."
        )
    return cohort


def _groups(published: dict[str, Published], works: dict[str, Work]) -> list[list[Published]]:
    """A policy's group has one uploader, a Gradescope group one folder, and a Moodle team is one entry."""
    groups: dict[object, list[Published]] = {}
    for id, own in sorted(published.items(), key=lambda entry: bool(entry[1].uploader)):
        if own.grade.handed_in and (work := works.get(own.uploader or id)):
            key = (work.submission, *work.handin.parts) if work.layout == "Gradescope" else own.uploader or id
            groups.setdefault(key, []).append(own)
    return list(groups.values())


def _answers(
    own: Published, topics: list[TopicSpec], given: set[str], store: Store
) -> dict[str, Excerpt] | None:
    """Return None if the store has nothing to read."""
    student, answers, is_read = own.grade.student, {}, False
    for topic in topics:
        label, graded = own.evaluations.get(topic.name), store.graded(student, topic.name)
        if not (label and graded and store.file_list(label.submission).has_content):
            continue
        files, is_read = store.submission(student, label.submission).files, True
        tasks = {task.name: task for task in topic.tasks}
        # What one answer holds is not counted again as another's helper.
        counted = given | {
            text for each in graded.responses for _, text in blocks(each.text[:LONGEST_ANSWER])
        }
        helpers = Helpers({name: files[name] for name in graded.files if name in files}, tasks, counted)
        for response in _distinct(graded.responses):
            code = Code(response.place or Place(""), response.text[:LONGEST_ANSWER])
            answer = answers[response.task] = Excerpt([], behaviour=graded.behaviours.get(response.task, ""))
            task = tasks.get(response.task.partition(".")[2])
            if response.kind == "written" and not (task and task.plot):
                answer.parts, answer.is_prose = [code], True
            elif response.kind not in ("choice", "file"):
                answer.parts = [*helpers.of(code), code]
    return answers if is_read else None


def _distinct(responses: list[Response]) -> list[Response]:
    """One cell may answer several tasks, and is one piece of evidence."""
    first: dict[object, Response] = {}
    for response in responses:
        first.setdefault((response.place, response.text) if response.place else response.task, response)
    return list(first.values())
