"""Writes what concerns the whole class: the report, the table of marks and the uploads."""

from datetime import datetime

from grader.classroom.gradebook.groups import unlisted_groups
from grader.classroom.gradebook.marks import Move, as_csv, grades_table
from grader.classroom.gradebook.students import Student
from grader.classroom.gradebook.terms import StudentPolicy
from grader.classroom.gradebook.uploads import fill_sheet, some, write_feedback_zip
from grader.classroom.inputs import Inputs
from grader.classroom.output.fingerprints import fingerprint
from grader.classroom.output.folder import Output
from grader.classroom.output.state import State
from grader.classroom.workers.messages import Summarise
from grader.classroom.workers.pool import Pool, run_jobs


def publish(
    inputs: Inputs,
    students: list[Student],
    terms: dict[str, StudentPolicy],
    output: Output,
    pool: Pool,
    old: State,
    new: State,
) -> None:
    everyone = [(student, new.entries[student.id].marks) for student in students]
    headings, rows = grades_table([marks for _, marks in everyone])
    output.write(output.grades, as_csv([headings, *rows]))

    roster, sheet = inputs.roster, None
    from_canvas = roster and inputs.download.layout == roster.kind == "Canvas"
    if groups := unlisted_groups(students) if from_canvas else []:
        new.warnings.append(
            f"The files of {some(groups)} bear another name, as a group's do. The other members get no mark, "
            "and no one a 0 for handing in nothing, until the policy lists them under [groups]."
        )
    if roster and inputs.column:
        zeros = inputs.policy.zero_for_nothing and _absences_are_sure(inputs, students, new.warnings)
        awaited = {id for id, own in terms.items() if own.awaited}
        sheet = fill_sheet(roster, inputs.column, everyone, zeros and not groups, new.warnings, awaited)
    elif roster and roster.kind != "plain":
        new.warnings.append(
            f"The {roster.kind} sheet has no assignment column to fill; create one, and export again."
        )
    pages = [
        (student.handin.feedback_path, marks.folder)
        for student, marks in everyone
        if student.handin and student.handin.feedback_path and marks.score is not None
    ]
    handins = [student.handin for student in students if student.handin and not student.uploader]
    if pages and (fileless := [handin.student for handin in handins if not handin.feedback_path]):
        new.warnings.append(
            f"The feedback zip has no page for those who sent no file to attach it to: {some(fileless)}."
        )
    sheet_source = (roster.sheet.content, inputs.column, inputs.policy.zero_for_nothing) if roster else None
    keys = [(entry.key, entry.marks.faults) for entry in new.entries.values()]
    new.key = fingerprint(keys, new.unmatched, new.warnings, pages, sheet_source)
    present = all(file.exists() for file in (output.report, *(output.upload / name for name in old.uploads)))
    if new.key == old.key and present and not output.unfinished:
        new.uploads = old.uploads
        return

    if roster and sheet:
        new.uploads.append(f"{roster.kind.lower()}-grades{roster.sheet.path.suffix.lower()}")
        output.write(output.upload / new.uploads[-1], sheet)
    if pages:
        new.uploads.append(f"{inputs.download.layout.lower()}-feedback.zip")
        with output.replacing(output.upload / new.uploads[-1]) as file:
            write_feedback_zip(file, ((name, output.feedback(folder)) for name, folder in pages))
    for outdated in set(old.uploads) - set(new.uploads):
        (output.upload / outdated).unlink(missing_ok=True)
    report = Summarise(
        inputs.course.settings.title, [e.row for e in new.entries.values()], new.unmatched, new.warnings
    )
    for _, page in run_jobs(pool, [(None, report)], bytes):
        output.write(output.report, page)


def _absences_are_sure(inputs: Inputs, students: list[Student], warnings: list[str]) -> bool:
    """Work that matched no row may be by someone who seems absent, unless both carry the LMS's own ids."""
    assert inputs.roster
    strangers = [student.id for student in students if not student.rows]
    same_ids = inputs.download.layout == inputs.roster.kind in ("Canvas", "Blackboard")
    if same_ids or not strangers or all(student.handin for student in students):
        return True
    warnings.append(
        f"No 0 was written for handing in nothing, as the work of {some(strangers)} may be theirs; "
        "pair it with [same_student], or take it out of the download."
    )
    return False


def log_moves(output: Output, moves: list[Move]) -> None:
    if not moves:
        return
    headings = as_csv([["when", "student", "before", "after", "why", "tasks"]]).encode()
    when = datetime.now().astimezone().isoformat(" ", "seconds")
    rows = as_csv(
        [when, move.student, move.before, move.after, move.why, " ".join(move.tasks)] for move in moves
    )
    output.write(
        output.changes, (output.changes.read_bytes() if output.changes.exists() else headings) + rows.encode()
    )
