"""The class report: one offline page for the instructor."""

from base64 import b64encode
from collections.abc import Iterable
from hashlib import sha256
from urllib.parse import quote, unquote

from markupsafe import Markup

from grader.reports.class_summary import ClassSummary, StudentRow, student_row
from grader.reports.pages import asset, render

__all__ = ["StudentRow", "class_page", "student_row"]


def class_page(title: str, students: Iterable[StudentRow], unmatched: list[str], warnings: list[str]) -> str:
    rows = sorted(students, key=lambda row: ((row.name or row.student).casefold(), row.student))
    script = asset("class.js")
    return render(
        "class.html",
        title=title,
        students=rows,
        summary=ClassSummary(rows),
        links={row.student: _link(row) for row in rows},
        unmatched=unmatched,
        warnings=warnings,
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _link(row: StudentRow) -> tuple[Markup, Markup]:
    """Return a link's two halves, between which a task's anchor fits; built once, as it is used often."""
    # The path may come quoted or not. Quoting also keeps a colon from making it a scheme.
    path = quote(unquote(row.detail), errors="replace")
    return Markup('<a href="{}').format(path), Markup('">{}</a>').format(row.name or row.student)
