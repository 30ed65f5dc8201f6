"""Writes the output folder from the store, the roster and the policy. It needs no course and no download."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime

import msgspec

from grader.classroom.gradebook.feedback_zip import feedback_file, feedback_paths
from grader.classroom.gradebook.grades import Grade, for_excel, grades_table, moves_table
from grader.classroom.gradebook.uploads import fill_sheet, some
from grader.classroom.output.fingerprints import fingerprint
from grader.classroom.output.folder import Output
from grader.classroom.stages.moves import find_moves
from grader.classroom.stages.pages import PageWriter
from grader.classroom.store.records import Compared, Publication, Published, work_key
from grader.classroom.workers.pool import Pool
from grader.files.disk import digest
from grader.model.moves import Move
from grader.model.results import Result


def publish_class(writer: PageWriter, ready: Iterable[str], pool: Pool) -> tuple[list[Move], list[str]]:
    """Publish each student as `ready` names them, then the class.

    Return the marks that moved, and notes on the files that were moved to earlier/.
    """
    store, output, assignment, notes = writer.store, writer.output, writer.assignment, list[str]()
    roster, column, students = writer.rules.roster, writer.rules.column, writer.enrolment.students
    before, last_change = store.all(Published), store.last_change
    published = writer.write(ready, before, pool, notes)
    if list(published.items()) != list(before.items()):
        output.begin()
        with store.transaction():
            store.add_moves(
                datetime.now().astimezone().isoformat(" ", "seconds"), find_moves(before, published, store)
            )
            store.replace_all(Published, published)
    compared = store.get(Compared)
    if compared and compared.work != work_key(published) and (kept := output.retire_similarity()):
        notes.append(
            f"The work has changed since `grade similar` ran, so its results were moved to {kept}. "
            "Run it again."
        )
    grades, history = {id: own.grade for id, own in published.items()}, store.moves()

    warnings = [*assignment.warnings, *writer.enrolment.warnings, *_warnings(writer, list(grades.values()))]
    files = {output.grades: for_excel(grades_table(list(grades.values())))}
    if history:
        files[output.changes] = for_excel(moves_table(history))
    zeros = writer.rules.policy.zero_for_nothing and _absences_are_sure(writer, warnings)
    if roster and column:
        awaited = {id for id, own in writer.enrolment.policies.items() if own.awaited}
        everyone = [(student, grades[student.id]) for student in students]
        sheet = output.upload / f"{roster.kind.lower()}-grades{roster.sheet.path.suffix.lower()}"
        files[sheet] = fill_sheet(roster, column, everyone, zeros, warnings, awaited)
    lms = writer.enrolment.lms
    from_lms = [s for s in students if not (work := writer.enrolment.work_of(s)) or work.layout == lms]
    paths = feedback_paths(from_lms, lms, roster, warnings)
    pages = {name: grades[id].folder for id in paths for name in paths[id] if grades[id].score is not None}
    archive = output.upload / f"{lms.lower()}-feedback.zip"
    uploads = [file.name for file in (*files, *[archive] * bool(pages)) if file.parent == output.upload]

    last = store.get(Publication) or Publication()
    made_from = (roster and roster.sheet.content, column, zeros, pages, warnings, assignment.unmatched)
    key = fingerprint([own.key for own in published.values()], made_from)
    present = all(file.exists() for file in (output.report, *(output.upload / name for name in uploads)))
    up_to_date = key == last.key and present and not output.unfinished
    digests = dict(last.digests) if up_to_date else {}
    for file, content in files.items():
        name = output.name(file)
        # A workbook holds the time of its saving, so it would differ on every run.
        if not (up_to_date and file.exists() and digest(file.read_bytes()) == digests.get(name)):
            notes += output.rescue(file, last.digests.get(name), content)
            output.write(file, content)
            digests[name] = digest(content)
    if not up_to_date:
        for outdated in (output.upload / name for name in set(last.uploads) - set(uploads)):
            notes += output.rescue(outdated, last.digests.get(output.name(outdated)))
            outdated.unlink(missing_ok=True)
        if pages:
            output.write_zip(archive, _feedback_files(pages, output))
        latest = [move for when, move in history if when == history[-1][0]]
        _write_report(writer, published, warnings, [move for _, move in history[last.moves_told :]] or latest)
    told = (assignment.topics, assignment.unmatched, warnings, uploads, len(history))
    store.put(Publication(*told, key, digests, writer.reveal, last_change))
    output.finish()
    return [move for _, move in history[last.moves_told :]], notes


def _warnings(writer: PageWriter, grades: list[Grade]) -> Iterator[str]:
    if writer.reveal:
        yield "The students' feedback shows the hidden cases."
    for fault, count in Counter(fault for grade in grades for fault in grade.faults).most_common(5):
        yield f"Not graded for {count} of the students, whose earlier marks, if any, stay. {fault}"
    if waiting := [grade.waiting for grade in grades if grade.waiting]:
        yield (
            f"Answers that wait for a person to mark them: {sum(waiting)}, from {len(waiting)} of the "
            "students. Those students have no total yet, so the upload and the class's mean leave them out. "
            "To mark them, run `grade mark` with the output folder."
        )
    if frozen := [student.id for student in writer.enrolment.students if not writer.has_files(student)]:
        yield (
            f"An earlier fairmark graded {some(frozen)} and did not keep their files. Their marks "
            "stay as they are, whatever the checks and the policy say, until a download has their work."
        )
    if writer.unlisted_groups:
        yield (
            f"The files of {some(writer.unlisted_groups)} bear another name, as a group's do. The other "
            "members get no mark, and no one a 0 for handing in nothing, until the policy lists them under "
            "[groups]."
        )
    if (roster := writer.rules.roster) and roster.kind != "plain" and not writer.rules.column:
        yield f"The {roster.kind} sheet has no assignment column to fill; create one, and export again."


def _absences_are_sure(writer: PageWriter, warnings: list[str]) -> bool:
    """Work that matched no one may be by a student who seems absent."""
    roster, students = writer.rules.roster, writer.enrolment.students
    if not (roster and writer.rules.column) or all(student.handin for student in students):
        return True
    same_ids = writer.assignment.layout == roster.kind in ("Canvas", "Blackboard")
    strangers = [student.id for student in students if not (student.rows or same_ids)]
    if strangers:
        warnings.append(
            f"No 0 was written for handing in nothing, as the work of {some(strangers)} may be theirs; "
            "pair it with [same_student], or take it out of the download."
        )
    if stray := writer.assignment.stray_code:
        warnings.append(
            f"No 0 was written for handing in nothing, as {some(stray)} may be their work; "
            "name it like the other submissions, or take it out of the download."
        )
    return not (strangers or stray or writer.unlisted_groups)


def _feedback_files(pages: dict[str, str], output: Output) -> Iterator[tuple[str, bytes]]:
    """Canvas sends a page to the whole group, so a group's is the one without anyone's own adjustment."""
    for name, folder in pages.items():
        folder = (
            output.group_folder(folder) if output.feedback(output.group_folder(folder)).exists() else folder
        )
        result = msgspec.json.decode(output.results(folder).read_bytes(), type=Result)
        yield name, feedback_file(name, output.feedback(folder).read_bytes(), result)


def _write_report(
    writer: PageWriter, published: dict[str, Published], warnings: list[str], moves: list[Move]
) -> None:
    from grader.reports.class_report import class_page
    from grader.reports.class_summary import StudentRow

    roster, column = writer.rules.roster, writer.rules.column
    page = class_page(
        writer.assignment.title,
        (msgspec.msgpack.decode(own.row, type=StudentRow) for own in published.values()),
        writer.assignment.unmatched,
        warnings,
        assignment=column.title if roster and column and roster.kind != "Moodle" else "",
        moves=moves,
    )
    writer.output.write(writer.output.report, page.encode(errors="replace"))
