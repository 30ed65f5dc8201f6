"""What goes into the zip of feedback that Canvas or Moodle hands to the students, and under which names."""

import json
import re
from pathlib import PurePosixPath

from grader.classroom.gradebook.roster import Roster
from grader.classroom.gradebook.students import Student
from grader.classroom.gradebook.uploads import some
from grader.files.zips import zipped
from grader.intake.downloads.handin import Layout
from grader.intake.downloads.lms import moodle_feedback_path
from grader.model.results import Result
from grader.reports import wording
from grader.reports.text import printable, task_text

_TEAM = re.compile(r"\b(team|group|groupe|gruppe|grupp?o|groep|équipe|equipo)(\b|\d)", re.I)


def feedback_paths(
    students: list[Student], layout: Layout, roster: Roster | None, warnings: list[str]
) -> dict[str, list[str]]:
    """Return each student's names in the zip. A name that could reach someone else is left out."""
    handins = {student.id: student.handin for student in students if student.handin and not student.uploader}
    paths = {id: [handin.feedback_path] for id, handin in handins.items() if handin.feedback_path}
    if layout == "Canvas" and (fileless := [id for id in handins if id not in paths]):
        warnings.append(
            f"The feedback zip has no page for those who sent no file to attach it to: {some(fileless)}."
        )
    if layout != "Moodle":
        return paths
    if roster and roster.kind == "Moodle" and any(student.is_team for student in students):
        paths = {id: names for id, names in _team_paths(students, roster).items() if names}
    elif len(paths) < len(handins) or all(_TEAM.search(handin.name) for handin in handins.values()):
        warnings.append(
            "There is no feedback zip, because some versions of Moodle would send a team's page to another "
            "student. Give the grading worksheet with --roster."
        )
        return {}
    if withheld := [handins[id].name for id in handins if id not in paths]:
        warnings.append(
            f"The feedback zip has no page for {some(withheld)}, because some versions of Moodle would send "
            "it to another student. Attach their pages from students/ by hand."
        )
    return paths


def _team_paths(students: list[Student], roster: Roster) -> dict[str, list[str]]:
    """Moodle reads the number in a name as a team's or, in older versions, as a participant's.

    So a page goes under both kinds of number, wherever the other reading reaches no outsider.
    """
    participants = {member.ids[0] for member in roster.members}
    teams = {student.id for student in students if student.handin}
    all_teams_known = all(student.handin for student in students)
    paths = {}
    for student in students:
        if student.handin:
            members = {member.ids[0] for member in student.rows}
            numbers = members - teams if all_teams_known else set()
            if student.id.isdigit() and student.id not in participants - members:
                numbers.add(student.id)
            paths[student.id] = [moodle_feedback_path(student.handin.name, n) for n in sorted(numbers)]
    return paths


def feedback_file(name: str, page: bytes, result: Result) -> bytes:
    """Return the feedback as the kind of file that `name` is, since Canvas names it after the student's."""
    match PurePosixPath(name).suffix:
        case ".html":
            return page
        case ".zip":
            return zipped({"feedback.html": page})
        case ".ipynb":
            return _notebook(_sections(result))
        case ".py":
            lines = "\n\n".join(_sections(result)).split("\n")
            return "".join(f"# {line}".rstrip() + "\n" for line in lines).encode()
        case _:
            return "\n\n".join(_sections(result)).encode() + b"\n"


def _sections(result: Result) -> list[str]:
    summary = [
        "Feedback on your work",
        "This file holds feedback only. Do not save it over your own file of the same name.",
        "",
        f"Total: {wording.points(result.score)} of {wording.points(result.max_score)} points",
    ]
    if result.adjustments:
        summary.append(f"Tasks: {wording.points(result.subtotal)} points")
    summary += [f"{adjustment.points:+g}: {adjustment.comment}" for adjustment in result.adjustments]
    summary += [f"{note.place}: {note.message}" if note.place else note.message for note in result.notes]
    return [printable("\n".join(summary)), *(task_text(task, hidden=True) for task in result.tasks)]


def _notebook(sections: list[str]) -> bytes:
    """Make a Markdown cell of each section. Fences keep what a student or an instructor wrote as text."""
    cells = []
    for number, section in enumerate(sections):
        heading, _, body = section.partition("\n")
        fence = "```" + max(re.findall("`+", body), key=len, default="")
        source = "### " + re.sub(r"([^\w\s,.:]|_)", r"\\\1", heading)
        source += f"\n\n{fence}text\n{body}\n{fence}" * bool(body)
        cells.append({"cell_type": "markdown", "id": f"feedback-{number}", "metadata": {}, "source": source})
    notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1).encode()
