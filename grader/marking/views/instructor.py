"""The pages that only an instructor may open: they show names, links and results."""

from flask import Blueprint, Response, jsonify, render_template, request, send_from_directory
from msgspec.structs import replace
from werkzeug.exceptions import Forbidden, NotFound
from werkzeug.wrappers import Response as FileResponse

from grader.classroom.gradebook.grades import Cells, for_excel
from grader.marking.access import REPORT_POLICY
from grader.marking.known_mistakes import known_mistake
from grader.marking.team import FIRST_INSTRUCTOR, Marker
from grader.marking.views.tasks import ROWS
from grader.marking.views.visit import done, visit
from grader.marking.work import StudentWork
from grader.model.errors import InputError

pages = Blueprint("instructor", __name__)
_RESULTS = ("index.html", "grades.csv", "changes.csv", "students", "details", "upload")


@pages.before_request
def instructors_only() -> None:
    if not visit().marker.is_instructor:
        raise Forbidden("Only the instructor can open this page.")


@pages.get("/team")
def team_page() -> str:
    return render_template("team.html", first=FIRST_INSTRUCTOR)


@pages.post("/team")
def change_team() -> Response:
    book, form = visit().book, request.form
    team, action = book.team, form.get("action")
    marker = team.markers.get(form.get("name", ""))
    if action == "names":
        what = "Showed the students' names" if team.anonymous else "Hid the students' names"
        book.set_team(visit().marker, replace(team, anonymous=form.get("anonymous") == "1"), what)
        return done(f"{what}.")
    if action == "add":
        marker = team.newcomer(form.get("name", ""), "instructor" in form)
        what = f"Added {marker.name}{' as an instructor' * marker.is_instructor}"
    elif marker and action == "renew":
        marker, what = Marker(marker.name, marker.is_instructor), f"Replaced the link of {marker.name}"
    elif marker and action == "revoke" and marker.name != FIRST_INSTRUCTOR:
        marker, what = replace(marker, secret=""), f"Revoked the link of {marker.name}"
    else:
        raise InputError("That cannot be done to this marker.")
    book.set_team(visit().marker, replace(team, markers=team.markers | {marker.name: marker}), what)
    is_own = marker.name == visit().marker.name and marker.secret
    return done(f"{what}.", f"/enter/{marker.secret}" if is_own else "")


@pages.get("/students")
def students_page() -> str:
    words = request.args.get("q", "").casefold().split()
    found = [
        own
        for own in visit().book.answers.students.values()
        if all(
            word in f"{own.grade.name} {own.grade.student} {own.grade.roster_id}".casefold() for word in words
        )
    ]
    first = max(0, request.args.get("from", 0, type=int))
    return render_template(
        "students.html", rows=found[first : first + ROWS], paging=(first, ROWS, len(found))
    )


@pages.get("/student")
def student_page() -> str:
    book = visit().book
    if not (own := book.answers.students.get(request.args.get("id", ""))):
        raise NotFound("The class has no such student.")
    answers = [
        (t, book.answers.of(t.id, own.uploader or own.grade.student)) for t in book.answers.tasks.values()
    ]
    rows = [(task, answer, book.rubric(task)) for task, answer in answers if answer.alias in task.answers]
    return render_template("student.html", grade=own.grade, rows=rows)


@pages.get("/log")
def log_page() -> str:
    log, first = list(reversed(visit().book.log.values())), max(0, request.args.get("from", 0, type=int))
    return render_template("log.html", rows=log[first : first + ROWS], paging=(first, ROWS, len(log)))


@pages.get("/log.csv")
def log_table() -> Response:
    rows: list[Cells] = [["when", "who", "task", "students", "what"]]
    rows += [
        [c.when, c.who, c.task, ", ".join(c.marks) or c.student, c.what] for c in visit().book.log.values()
    ]
    return Response(for_excel(rows), mimetype="text/csv", headers={"Content-Disposition": "attachment"})


@pages.get("/mistakes/<id>")
def mistakes_page(id: str) -> str:
    book, task, offers = visit().book, visit().task(id), []
    others = {other.spec.name for other in book.answers.tasks.values()}
    for group in task.groups:
        if answer := min((a for a in group.answers if a.comment), key=lambda a: a.alias, default=None):
            work, comment = StudentWork(book, task, answer), answer.comment.comment if answer.comment else ""
            code = known_mistake(
                task.spec, work.response.text if work.response else "", comment, work.file(), others
            )
            offers.append((len(group.answers), comment, work.redactor.text(code)))
    return render_template("mistakes.html", task=task, offers=offers)


@pages.get("/publication")
def publication() -> Response:
    return jsonify(html=render_template("publication.html"))


@pages.post("/publication")
def publish() -> Response:
    visit().publisher.hurry()
    return done("Publishing has begun.")


@pages.get("/results/<path:name>")
def results(name: str) -> FileResponse:
    if name.partition("/")[0] not in _RESULTS or ".." in name.replace("\\", "/").split("/"):
        raise NotFound("The results have no such file.")
    response = send_from_directory(visit().output.root, name, as_attachment=not name.endswith(".html"))
    response.headers.update({"Content-Security-Policy": REPORT_POLICY, "Cache-Control": "no-store"})
    return response
