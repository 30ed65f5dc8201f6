"""The overview, a task's list of answers, its rubric, and its sheet."""

from flask import Blueprint, Response, render_template, request

from grader.classroom.output.fingerprints import fingerprint
from grader.marking import rubrics, sheets
from grader.marking.markbook import Conflict
from grader.marking.progress import Tally
from grader.marking.views.visit import answer_url, done, visit
from grader.marking.work import StudentWork
from grader.model.errors import InputError
from grader.reports.wording import count

pages = Blueprint("tasks", __name__)
ROWS = 50


@pages.get("/")
def overview() -> str:
    book = visit().book
    tasks = book.answers.tasks.values()
    tallies = [Tally.of(task, book.rubric(task)) for task in tasks]
    flags = [(task, task.answers[alias], flag) for task in tasks for alias, flag in book.flags(task).items()]
    return render_template("overview.html", tallies=tallies, flags=flags)


@pages.get("/task/<id>")
def task_page(id: str) -> str:
    book, task = visit().book, visit().task(id)
    rubric, by, item = book.rubric(task), request.args.get("by"), request.args.get("item", type=int)
    # A row is an answer, how many it stands for, and whether it opens as a comment for all of them.
    if task.by_person:
        rows = [(answer, students, False) for answer, students in sheets.distinct(task)]
        # These have 0 unless someone finds the answer elsewhere in the file.
        rows += [(answer, 1, False) for answer in task.answers.values() if answer.by_checks is not None]
    else:
        rows = [(answer, 1, False) for answer in task.answers.values() if answer.mark or answer.earlier]
        rows += [(group.undone or group.answers[0], len(group.answers), True) for group in task.groups]
    if by or item is not None:
        rows = [
            row for row in rows if (m := row[0].mark) and not row[2] and (m.source == by or item in m.items)
        ]
    first = max(0, request.args.get("from", 0, type=int))
    return render_template(
        "task.html",
        task=task,
        rubric=rubric,
        tally=Tally.of(task, rubric),
        flags=book.flags(task),
        rows=[(*row, StudentWork(book, task, row[0])) for row in rows[first : first + ROWS]],
        paging=(first, ROWS, len(rows)),
    )


@pages.post("/task/<id>/rubric")
def edit_rubric(id: str) -> Response:
    book, task, form = visit().book, visit().task(id), request.form
    rubric = book.rubric(task)
    if form.get("version") != fingerprint(rubric):
        raise Conflict("Someone has changed the rubric in the meantime. Reload the page to see it.")
    rows = list(zip(form.getlist("text"), form.getlist("points"), strict=False))
    book.set_rubric(
        visit().marker, task, rubrics.edited(rubric, rows, form.get("start") == "full", task.maximum)
    )
    return done("The rubric is saved. Every answer that is marked follows it.")


@pages.post("/task/<id>/undo")
def undo(id: str) -> Response:
    book, task = visit().book, visit().task(id)
    change = book.undo(visit().marker, task)
    alike = any(after.scope == "alike" for _, after in change.marks.values())
    go = answer_url(task, book.answers.of(id, change.student), alike) if change.student else ""
    return done(f"Undone: {change.what}", go)


@pages.get("/sheet/<id>.csv")
def download(id: str) -> Response:
    response = Response(sheets.export(visit().book, visit().task(id)), mimetype="text/csv")
    response.headers["Content-Disposition"] = "attachment"
    return response


@pages.post("/sheet/<id>.csv")
def upload(id: str) -> Response:
    book, marker, task, file = visit().book, visit().marker, visit().task(id), request.files.get("sheet")
    if not (file and file.filename):
        raise InputError("Choose the sheet that you have filled in.")
    entries = sheets.read(book, marker, task, file.filename, file.read())
    outcomes = zip(entries, book.save(marker, task, list(entries.values())), strict=True)
    conflicts = [f"Row {row} ({entries[row][0].alias}): {conflict}" for row, conflict in outcomes if conflict]
    said = f"Saved {count(len(entries) - len(conflicts), 'changed row')} from {file.filename}."
    if conflicts:
        raise Conflict("\n".join([f"{said} These rows were not saved, and are kept in the log:", *conflicts]))
    return done(said)
