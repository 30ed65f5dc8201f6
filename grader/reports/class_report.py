"""The class report: one offline page for the instructor."""

import re
from base64 import b64encode
from collections.abc import Iterable
from datetime import datetime
from hashlib import sha256
from unicodedata import normalize
from urllib.parse import quote

from markupsafe import Markup

from grader.model.moves import Move
from grader.reports.class_summary import ClassSummary, StudentRow, student_row
from grader.reports.obstacles import by_obstacle
from grader.reports.pages import asset, render

__all__ = ["StudentRow", "class_page", "student_row"]


def class_page(
    title: str,
    students: Iterable[StudentRow],
    unmatched: list[str],
    warnings: list[str],
    *,
    assignment: str = "",
    date: datetime | None = None,
    moves: Iterable[Move] = (),
) -> str:
    rows = sorted(students, key=_alphabetical)
    script = asset("class.js")
    return render(
        "class.html",
        title=title,
        students=rows,
        summary=ClassSummary(rows),
        links={row.student: _link(row) for row in rows},
        unmatched=unmatched,
        warnings=warnings,
        assignment=assignment,
        topics=list(dict.fromkeys(task.id.partition(".")[0] for row in rows[:1] for task in row.tasks)),
        hindrances=by_obstacle((row.student, row.obstacles) for row in rows),
        date=date or datetime.now().astimezone(),
        moves=list(moves),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _alphabetical(row: StudentRow) -> tuple[str, str]:
    """Sort É with E, and s2 before s10."""
    name = normalize("NFD", row.name or row.student).casefold()
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name), row.student


def _link(row: StudentRow) -> tuple[Markup, Markup]:
    """Return a link's two halves, between which a task's anchor fits; built once, as it is used often."""
    path = quote(row.detail, safe="/%")  # so that no colon can make it a scheme
    return Markup('<a href="{}').format(path), Markup('">{}</a>').format(row.name or row.student)
