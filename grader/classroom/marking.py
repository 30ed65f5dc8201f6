"""Brings each student's pages up to date, grading only the topics whose marks may have changed."""

from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import quote

from grader.classroom.gradebook.marks import Basis
from grader.classroom.gradebook.students import Student
from grader.classroom.gradebook.terms import StudentPolicy
from grader.classroom.output import fingerprints
from grader.classroom.output.fingerprints import fingerprint
from grader.classroom.output.folder import Output
from grader.classroom.output.names import folder_names
from grader.classroom.output.state import CachedTopic, Entry
from grader.classroom.survey import OnProgress, submission_fingerprint
from grader.classroom.workers.messages import Mark, Marked, TopicWork
from grader.classroom.workers.pool import Pool, run_jobs
from grader.intake.downloads.download import Download
from grader.model.submission import Submission
from grader.model.topic import TopicSpec


@dataclass
class Marking:
    download: Download
    output: Output
    pool: Pool
    specs: list[TopicSpec]  # of the topics to grade
    bases: dict[str, Basis]
    contents: dict[str, str]  # student -> fingerprint of the submission
    terms: dict[str, StudentPolicy]
    title: str
    reveal: bool
    regrade: bool
    graded: int = 0  # students whose code was run

    def run(
        self, students: list[Student], earlier: dict[str, Entry], progress: OnProgress
    ) -> dict[str, Entry]:
        self._folders = folder_names([student.id for student in students])
        self._common = fingerprint(self.specs, self.bases, self.title, self.reveal, fingerprints.pages())
        trusted = {} if self.regrade or self.output.unfinished else earlier
        self._set_aside_leavers(students, earlier)
        entries = {s.id: trusted[s.id] for s in students if s.id in trusted and self._holds(s, trusted[s.id])}
        stale = [student for student in students if student.id not in entries]
        doing = f"Grading {', '.join(spec.name for spec in self.specs)}"
        if stale:
            progress(doing, 0, len(stale))
        for done, (student, marked) in enumerate(run_jobs(self.pool, self._jobs(stale), Marked), 1):
            entries[student.id] = self._save(student, marked)
            progress(doing, done, len(stale))
        return {student.id: entries[student.id] for student in students}

    def _set_aside_leavers(self, students: list[Student], earlier: dict[str, Entry]) -> None:
        leavers = set(self.output.student_folders()) - set(self._folders.values())
        for student in students:
            folder, before = self._folders[student.id], earlier.get(student.id)
            # After an interrupted run, the pages here may already be those that say "nothing".
            moved = self.output.unfinished and self.output.was_set_aside(folder)
            if not student.handin and before and before.marks.handed_in and not moved:
                leavers.add(folder)
        for folder in leavers:
            self.output.set_aside(folder)

    def _key(self, student: Student) -> str:
        own = (student.name, student.roster_id, self._folders[student.id], self.terms[student.id])
        return fingerprint(self._common, self.contents.get(student.id), *own)

    def _topic_key(self, student: Student, topic: str) -> str:
        return fingerprint(self.contents.get(student.id), self.bases[topic])

    def _holds(self, student: Student, entry: Entry) -> bool:
        return (
            entry.key == self._key(student)
            and not entry.marks.faults
            and self.output.has_pages(entry.marks.folder)
        )

    def _jobs(self, students: list[Student]) -> Iterator[tuple[Student, Mark]]:
        for student in students:
            submission = Submission(student.id, {})
            if student.handin:
                submission = self.download.submission(student.handin)
                self.contents[student.id] = submission_fingerprint(submission)  # it may have changed since
            cache = self.output.cache(student.id).topics
            topics = []
            for spec in self.specs:
                kept = cache.get(spec.name)
                current = bool(kept and kept.key == self._topic_key(student, spec.name)) and not self.regrade
                topics.append(TopicWork(spec, kept.graded if kept else None, current))
            page = self.output.detail(self._folders[student.id]).relative_to(self.output.root)
            terms, link = self.terms[student.id], quote(page.as_posix())
            yield (
                student,
                Mark(
                    submission,
                    topics,
                    terms,
                    student.name,
                    bool(student.handin),
                    self.title,
                    link,
                    self.reveal,
                ),
            )

    def _save(self, student: Student, marked: Marked) -> Entry:
        output, folder, marks = self.output, self._folders[student.id], marked.marks
        if marked.graded:
            self.graded += 1
            cache = output.cache(student.id)
            for topic, graded in marked.graded.items():
                cache.topics[topic] = CachedTopic(self._topic_key(student, topic), graded)
            output.keep(student.id, cache)
        output.write(output.results(folder), marked.results)
        output.write(output.feedback(folder), marked.feedback)
        output.write(output.detail(folder), marked.detail)
        terms = self.terms[student.id]
        marks.submission = self.contents.get(student.id, "")
        marks.terms = fingerprint(terms.points, terms.late_percent, terms.adjustments)
        marks.roster_id, marks.folder = student.roster_id, folder
        return Entry(marks, marked.row, self._key(student))
