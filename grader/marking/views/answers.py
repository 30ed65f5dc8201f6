"""The marking screen: one answer, and the ways on from it."""

from flask import Blueprint, Response, jsonify, render_template, request
from werkzeug.exceptions import Forbidden

from grader.marking.access import FRAME_POLICY
from grader.marking.answers import AnswerGroup, StudentAnswer, Task
from grader.marking.markbook import LONGEST_COMMENT, Entry, Flag
from grader.marking.progress import Tally, comments
from grader.marking.rubrics import read_points
from grader.marking.views.visit import answer_url, done, task_url, visit
from grader.marking.work import StudentWork, document
from grader.model.errors import InputError
from grader.model.marks import Scope
from grader.reports.wording import clip

pages = Blueprint("answers", __name__, url_prefix="/task/<id>")


def _opened(id: str, alias: str) -> tuple[Task, StudentAnswer, AnswerGroup]:
    task, answer = visit().answer(id, alias)
    return task, answer, task.group_of(answer, "alike" in request.args)


def _next_url(task: Task, after: AnswerGroup | None) -> str:
    book = visit().book
    task = book.answers.tasks.get(task.id, task)
    group = book.claims.next(task, visit().marker.name, after, book.flags(task))
    return (
        answer_url(task, group.undone, group.alike) if group and group.undone else f"{task_url(task)}?end=1"
    )


@pages.post("/next")
def start(id: str) -> Response:
    return done("", _next_url(visit().task(id), None))


@pages.get("/<alias>")
def answer_page(id: str, alias: str) -> str:
    book, marker = visit().book, visit().marker
    task, answer, group = _opened(id, alias)
    rubric = book.rubric(task)
    # Going back follows the marker's own trail, which has gaps where colleagues marked.
    trail = [c.student for c in book.log.values() if c.marks and c.who == marker.name and c.task == id]
    trail = list(dict.fromkeys(trail))
    here = trail.index(answer.student) if answer.student in trail else len(trail)
    return render_template(
        "answer.html",
        task=task,
        answer=answer,
        group=group,
        work=StudentWork(book, task, answer),
        rubric=rubric,
        tally=Tally.of(task, rubric),
        comments=comments(task),
        flag=next((flag for a, flag in book.flags(task).items() if task.answers[a] in group.answers), None),
        colleague=book.claims.claim(task, group, marker.name) if group.undone else "",
        previous=book.answers.of(id, trail[here - 1]) if here else None,
        history=[
            change
            for change in book.log.values()
            if change.task == id and (answer.student == change.student or answer.student in change.marks)
        ],
    )


@pages.post("/<alias>")
def save(id: str, alias: str) -> Response:
    (task, answer, group), book, form = _opened(id, alias), visit().book, request.form
    scope: Scope = "alike" if "alike" in request.args else "identical" if "shared" in form else "own"
    entry = Entry(
        form.get("response", ""),
        form.get("last_mark", 0, type=int),
        tuple(form.getlist("item", type=int)),
        read_points(form.get("total", "")),
        form.get("comment", ""),
        scope,
        "withdraw" in form,
    )
    [conflict] = book.save(visit().marker, task, [(answer, entry)])
    if conflict:
        raise conflict
    if entry.withdrawn:
        return done("The mark is taken back.")
    said = f"Saved: {clip(book.describe(task, answer, answer.comment if group.alike else answer.mark), 90)}"
    # An override settles one student's case, so there is no next one to go to.
    is_single = "only" in request.args or not (task.by_person or group.alike or "reopened" in form)
    return done(said, "" if is_single else _next_url(task, group))


@pages.post("/<alias>/skip")
def skip(id: str, alias: str) -> Response:
    """From an answer that is dealt with, go to the one after it, so that marks can be read through."""
    task, _, group = _opened(id, alias)
    if group.undone or group not in task.groups[:-1]:
        return done("", _next_url(task, group))
    following = task.groups[task.groups.index(group) + 1]
    if following.undone:
        return done("", _next_url(task, group))
    return done("", answer_url(task, following.answers[0], following.alike))


@pages.post("/<alias>/hold")
def hold(id: str, alias: str) -> Response:
    task, _, group = _opened(id, alias)
    return jsonify(
        colleague=visit().book.claims.claim(task, group, visit().marker.name) if group.undone else ""
    )


@pages.post("/<alias>/flag")
def flag(id: str, alias: str) -> Response:
    (task, answer, group), book, marker = _opened(id, alias), visit().book, visit().marker
    earlier, note = book.flags(task).get(alias), request.form.get("note", "").strip()
    if "clear" in request.form:
        if earlier and not (marker.is_instructor or earlier.marker == marker.name):
            raise Forbidden("Only the instructor, or whoever set the flag, can clear it.")
        book.set_flag(marker, Flag(id, answer.student, marker.name, "", is_open=False))
        return done("The flag is cleared.")
    if not 0 < len(note) <= LONGEST_COMMENT:
        raise InputError("Say in a few words what the instructor should look at.")
    note = f"{earlier.note} {marker.name}: {note}" if earlier else note
    book.set_flag(marker, Flag(id, answer.student, earlier.marker if earlier else marker.name, note))
    return done("Flagged for the instructor.", _next_url(task, group))


@pages.get("/<alias>/file")
def whole_file(id: str, alias: str) -> Response:
    book = visit().book
    work = StudentWork(book, *visit().answer(id, alias))
    file, redactor = work.file(), work.redactor if book.team.anonymous else None
    visit().hold.close()  # a long notebook must not keep the other markers waiting
    page = document(*file, redactor).encode(errors="replace")
    return Response(page, mimetype="text/html", headers={"Content-Security-Policy": FRAME_POLICY})
