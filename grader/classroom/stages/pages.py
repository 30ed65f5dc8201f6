"""Brings each student's pages up to date, from the store and the policy. No student code runs."""

import shutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import msgspec
from msgspec.structs import replace

from grader.classroom.gradebook.grades import Grade
from grader.classroom.gradebook.groups import unlisted_groups
from grader.classroom.gradebook.students import Student
from grader.classroom.gradebook.uploads import is_excused
from grader.classroom.inputs import Rules
from grader.classroom.output import fingerprints
from grader.classroom.output.fingerprints import fingerprint
from grader.classroom.output.folder import Output
from grader.classroom.output.names import folder_names
from grader.classroom.stages.enrol import Enrolment
from grader.classroom.stages.score import apply_policy, marked_work
from grader.classroom.store.database import Store
from grader.classroom.store.records import Assignment, Published
from grader.classroom.workers.jobs import render
from grader.classroom.workers.messages import Pages, Render
from grader.classroom.workers.pool import Pool, run_jobs
from grader.files.disk import digest
from grader.model.marks import BY_CHECKS, Rubric
from grader.model.results import Result


@dataclass
class PageWriter:
    assignment: Assignment
    enrolment: Enrolment
    rules: Rules
    store: Store
    output: Output
    reveal: bool

    def write(
        self, ready: Iterable[str], before: dict[str, Published], pool: Pool, notes: list[str]
    ) -> dict[str, Published]:
        """Write the pages of each student in `ready`, and of their group. Add to `notes` any edit found."""
        trusted = {} if self.output.unfinished else before
        for folder in set(self.output.student_folders()) - set(self._folders.values()):
            self.output.set_aside(folder)
        sharing: dict[str, list[Student]] = {}
        for student in self.enrolment.students:
            sharing.setdefault(student.uploader or student.id, []).append(student)
        after = {}

        def jobs() -> Iterator[tuple[tuple[Published, Render], Render]]:
            for student in (student for id in ready for student in sharing[id]):
                old, key = before.get(student.id), self._key(student)
                holds = (
                    old
                    and student.id in trusted
                    and old.key == key
                    and self.output.has_pages(old.grade.folder)
                )
                if old and (holds or not self.has_files(student)):
                    after[student.id] = old
                else:
                    after[student.id], job = self._score(student, key)
                    yield (after[student.id], job), job

        for (new, job), pages in run_jobs(pool, jobs(), Pages):
            if isinstance(pages, str):  # showing a file has killed every worker, so leave the files out
                pages = render(replace(job, files={}))
            notes += self._save(before.get(new.grade.student), new, job, pages)
        return {student.id: after[student.id] for student in self.enrolment.students}

    @cached_property
    def _folders(self) -> dict[str, str]:
        return folder_names([student.id for student in self.enrolment.students])

    @cached_property
    def _common(self) -> str:
        return fingerprint(self.assignment.counted, self.assignment.title, self.reveal, fingerprints.pages())

    @cached_property
    def unlisted_groups(self) -> list[str]:
        roster = self.rules.roster
        from_canvas = roster and self.enrolment.lms == roster.kind == "Canvas"
        return unlisted_groups(self.enrolment.students) if from_canvas else []

    def has_files(self, student: Student) -> bool:
        """A folder of format 1 kept no files and no times, so its pages stand until a download has them."""
        work = self.enrolment.work_of(student)
        return not work or self.store.file_list(work.submission).has_content

    def _group(self, student: Student) -> str:
        """Name the group that the LMS will send this student's page to, if any."""
        if student.uploader or not student.handin or self.enrolment.lms != "Canvas":
            return ""
        return student.group or (student.handin.name if student.id in self.unlisted_groups else "")

    def _excused(self, student: Student) -> bool:
        roster, column = self.rules.roster, self.rules.column
        return bool(roster and column and is_excused(roster, column, student))

    def _key(self, student: Student) -> str:
        work, owner = self.enrolment.work_of(student), student.uploader or student.id
        return fingerprint(
            self._common,
            (student.name, student.roster_id, self._folders[student.id], self._group(student)),
            (self.enrolment.policies[student.id], self._excused(student)),
            work and (work.submission, work.kept, work.lost_files),
            work and (self.store.evaluation_ids(owner), self._by_people(owner)),
        )

    def _by_people(self, owner: str) -> list[object]:
        """Return the marks that people gave, and the rubrics that price them."""
        marks = [mark for mark in self.store.marks(owner) if mark.source != BY_CHECKS]
        return [*marks, *(self.store.get(Rubric, task) for task in sorted({mark.task for mark in marks}))]

    def _score(self, student: Student, key: str) -> tuple[Published, Render]:
        from grader.reports.class_summary import student_row

        store, specs, owner = self.store, self.assignment.counted, student.uploader or student.id
        work, policy = self.enrolment.work_of(student), self.enrolment.policies[student.id]
        marked, faults = marked_work(work, specs, policy.points, store)
        marked.result = replace(
            marked.result, student=student.id, name=student.name, course=self.assignment.title
        )
        graded, folder, excused = (
            apply_policy(marked, policy),
            self._folders[student.id],
            self._excused(student),
        )
        if excused and not work:
            graded.result.score = None
        row = student_row(
            graded,
            detail=self.output.detail_link(folder),
            handed_in=bool(work),
            roster_id=student.roster_id,
            excused=excused,
            late=policy.lateness,
        )
        inputs = {
            "points": fingerprint(policy.points),
            "late penalty": fingerprint(float(policy.late_percent)),
            "adjustment": fingerprint([adjustment.points for adjustment in policy.adjustments]),
            "people": fingerprint(self._by_people(owner)),
        }
        published = Published(
            Grade.of(graded, bool(work), faults, student.roster_id, folder, excused),
            msgspec.msgpack.encode(row),
            store.evaluations(owner, complete=True),
            work.submission if work else "",
            {task.id: (task.score, task.max_score) for task in marked.result.tasks},
            inputs,
            key,
            uploader=student.uploader,
        )
        files = store.submission(owner, work.submission).files if work else {}
        for earlier in work.kept.values() if work else ():
            files = store.submission(owner, earlier).files | files
        shared = None
        if group := self._group(student):
            result = apply_policy(marked, replace(policy, adjustments=[])).result
            shared = replace(result, student=group, name="")
        return published, Render(graded, files, self.reveal, shared)

    def _save(self, old: Published | None, new: Published, job: Render, pages: Pages) -> list[str]:
        output, folder, notes = self.output, new.grade.folder, []
        if old and old.submission not in ("", new.submission):
            output.set_aside(folder)
        group = output.group_folder(folder)
        contents = {
            output.results(folder): _as_json(job.graded.result),
            output.feedback(folder): pages.feedback,
        }
        if job.group_result:
            contents[output.results(group)] = _as_json(job.group_result)
            contents[output.feedback(group)] = pages.group_feedback
        elif output.feedback(group).exists():
            shutil.rmtree(output.feedback(group).parent)
        for file, content in (contents | {output.detail(folder): pages.detail}).items():
            notes += output.rescue(file, old.digests.get(output.name(file)) if old else None, content)
            output.write(file, content)
            new.digests[output.name(file)] = digest(content)
        return notes


def _as_json(result: Result) -> bytes:
    return msgspec.json.format(msgspec.json.encode(result)) + b"\n"
