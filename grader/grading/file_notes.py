"""Tells the student and the instructor which files were graded, and why others were not."""

import re

from grader.execution.protocol import Extracted
from grader.grading.evaluate import Attempts
from grader.grading.extract import Candidate, Extraction
from grader.intake.matching import Sources
from grader.model.graded import Graded
from grader.model.results import Note, Place, Result
from grader.model.submission import Submission
from grader.model.topic import TopicSpec

_TAMPERING = re.compile(
    r"\b(grader\.execution|settrace|_getframe|currentframe|f_back|get_objects|get_referrers)\b"
)


def file_notes(topic: str, extraction: Extraction, attempts: Attempts, sources: Sources) -> Graded:
    notes, attention, files = [], [], []
    used = {attempt.candidate.file for attempt in attempts.values()}
    named = [source for source in sources.readable if topic in sources.topics_named(source.file)]
    for source, loaded in (load for load in extraction.loads if load[0].file in used):
        files += [source.file, *(file for file in loaded.helpers[:100] if file in sources.files)]
        notes += [Note(note.message[:600], note.place, note.serious) for note in loaded.notes[:50]]
        if found := _TAMPERING.search(source.code):
            attention.append(f"{source.file} uses `{found[0]}`, which can reach into the grader.")
        if source.stem() != topic or source.is_notebook and len(named) > 1:
            notes.append(Note(f"This is the file graded for {topic}.", Place(source.file)))

    passed_over: dict[tuple[str, str], list[str]] = {}
    for other in extraction.candidates:
        chosen = attempts[other.task.name].candidate if other.task.name in attempts else other
        if not other.is_stray and _text(other) != _text(chosen):
            passed_over.setdefault((other.file, chosen.file), []).append(f"`{other.task.name}`")
    for (other_file, chosen_file), tasks in passed_over.items():
        names, why = ", ".join(tasks), "as it does at least as well on the visible checks"
        message = f"This also holds work on {names}. The work in {chosen_file} is graded, {why}."
        notes.append(Note(message, Place(other_file), serious=True))
        attention.append(f"{other_file} also answers {names}. {chosen_file} was graded, {why}.")
    return Graded(Result.of("", [], notes), attention=attention, files=files)


def _text(candidate: Candidate) -> str:
    return candidate.extracted.code.text if candidate.extracted.code else candidate.file


def absence(
    topic: TopicSpec, task: str, extraction: Extraction, submission: Submission, sources: Sources
) -> Extracted:
    """Say what is known of why a task has no answer."""
    known = extraction.absences.get(task, Extracted("absent"))
    strays = [
        f"{other.file} has a `{task}`, but it is named after another topic, and passes no visible check."
        for other in extraction.candidates
        if other.task.name == task
    ]
    damaged = [
        f"{note.place}: {note.message}"
        for note in (*sources.unreadable, *submission.notes)
        if note.place and sources.concerns(note.place.file, topic.name) and not extraction.candidates
    ]
    reason = sources.misplaced(topic, task) or known.reason or "".join([*strays, *damaged][:1])
    return Extracted("absent", reason, known.code)


def unread_files(result: Result, submission: Submission, sources: Sources) -> Graded:
    """Name the files that could not be read, and that may have held the work on a missing task."""
    lacking = {task.topic for task in result.tasks if task.status == "missing"}
    notes = submission.notes + [
        note
        for note in sources.unreadable[:20]
        if note.place and any(sources.concerns(note.place.file, topic) for topic in lacking)
    ]
    is_perfect = all(task.status == "passed" for task in result.tasks)
    attention = [] if is_perfect else [f"{note.place}: {note.message}" for note in notes[:5]]
    if not submission.files and not notes:
        notes = [Note("No file was handed in.", serious=True)]
    return Graded(Result.of("", [], notes), attention=attention)
