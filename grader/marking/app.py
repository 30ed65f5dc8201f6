"""The Flask app: what happens before and after every view, and how errors are told."""

from contextlib import ExitStack
from datetime import datetime

from flask import Flask, Response, g, jsonify, render_template, request
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException

from grader.classroom.output.fingerprints import fingerprint
from grader.classroom.output.folder import Output
from grader.files.disk import TEMPLATES
from grader.marking.access import Access, form_token, protect
from grader.marking.markbook import Conflict, Markbook
from grader.marking.prose import prose
from grader.marking.publisher import Publisher
from grader.marking.views import answers, instructor, tasks
from grader.marking.views.visit import Visit, answer_url
from grader.model.errors import InputError
from grader.reports import wording

_FOLDER = TEMPLATES / "marking"
_LARGEST_UPLOAD = 50_000_000


def create_app(book: Markbook, access: Access, publisher: Publisher, output: Output) -> Flask:
    app = Flask(__name__, template_folder=_FOLDER, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = _LARGEST_UPLOAD
    app.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    # Named by their content, so that a browser may keep them for good.
    styles = (TEMPLATES / "reports/theme.css").read_bytes() + (_FOLDER / "marking.css").read_bytes()
    assets = {"css": ("text/css", styles), "js": ("text/javascript", (_FOLDER / "marking.js").read_bytes())}
    app.jinja_env.globals.update(
        wording=wording, answer_url=answer_url, fingerprint=fingerprint, edition=fingerprint(assets)
    )
    app.jinja_env.filters.update(points=wording.points, signed=_signed, prose=prose, when=_when)
    for views in (tasks, answers, instructor):
        app.register_blueprint(views.pages)
    app.after_request(protect)

    @app.before_request
    def begin() -> None:
        access.check_host(request)
        if request.endpoint not in ("enter", "asset"):
            marker = access.marker(book.team, request)
            g.visit = Visit(marker, book, access, publisher, output, ExitStack())
            g.visit.hold.enter_context(book.opened())

    @app.teardown_request
    def end(_: BaseException | None) -> None:
        if "visit" in g:
            g.visit.hold.close()

    @app.context_processor
    def shared() -> dict[str, object]:
        if "visit" not in g:
            return {"me": None}
        return {**vars(g.visit), "me": g.visit.marker, "token": form_token(book.team, g.visit.marker)}

    @app.get("/enter/<secret>")
    def enter(secret: str) -> Response:
        response = Response(status=303, headers={"Location": "/"})
        access.admit(book.team, secret, request, response)
        return response

    @app.get("/assets/<edition>.<any(css, js):suffix>")
    def asset(edition: str, suffix: str) -> Response:
        media, content = assets[suffix]
        return Response(content, mimetype=media, headers={"Cache-Control": "max-age=31536000, immutable"})

    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> tuple[Response | str, int]:
        return _told(error.description or error.name, error.code or 500)

    @app.errorhandler(InputError)
    def unusable(error: InputError) -> tuple[Response | str, int]:
        if isinstance(error, Conflict):
            last_mark = book.answers.last_mark if error.can_replace else None
            return jsonify(error=str(error), conflict=True, last_mark=last_mark), 409
        return _told(str(error), 422)

    @app.errorhandler(OSError)
    def failed(error: OSError) -> tuple[Response | str, int]:
        return _told(
            f"The store cannot be used ({error.strerror or error}). Try again, or tell the instructor.", 503
        )

    for template in app.jinja_env.list_templates(["html"]):
        app.jinja_env.get_template(template)  # now, so that no marker waits for it
    return app


def _told(message: str, status: int) -> tuple[Response | str, int]:
    is_form = request.method == "POST"
    return jsonify(error=message) if is_form else render_template("error.html", message=message), status


def _signed(points: float) -> str:
    return wording.signed(points).replace("-", "−")


def _when(moment: str) -> str:
    return datetime.fromisoformat(moment).astimezone().strftime("%d %b %H:%M:%S %Z")
