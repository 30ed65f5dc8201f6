"""Copies the download into the store, and finds what each submission holds, without running it."""

from msgspec.structs import replace

from grader.classroom.output.dependencies import TopicDependencies
from grader.classroom.output.fingerprints import fingerprint
from grader.classroom.store.database import Store
from grader.classroom.store.records import FileList, Survey, Work
from grader.classroom.workers.messages import Inspect
from grader.classroom.workers.pool import OnProgress, Pool, run_jobs
from grader.files.notebooks import code_suffix
from grader.intake.downloads.download import Download
from grader.model.submission import Submission
from grader.model.topic import TopicSpec

_BYTES_AT_ONCE = 20_000_000  # a transaction for each student would spend most of its time on the disk


def receive(
    download: Download,
    specs: list[TopicSpec],
    dependencies: TopicDependencies,
    store: Store,
    pool: Pool,
    progress: OnProgress,
) -> tuple[Download, dict[str, Work]]:
    """Return the download without its lone files that hold no work, and the work of this and earlier ones."""
    latest = _store_files(download, store, progress)
    earlier = store.all(Work)
    in_use = [*latest.values(), *(key for w in earlier.values() for key in (w.submission, *w.kept.values()))]
    _survey(list(dict.fromkeys(in_use)), specs, dependencies, store, pool)
    idle = {
        h.student
        for h in download.handins
        if h.loose and not store.file_list(latest[h.student]).survey.started
    }
    download, works = download.without(idle), {}
    for handin in download.handins:
        work = Work(handin, download.layout, latest[handin.student])
        works[handin.student] = _after(earlier.get(handin.student, work), work, store)
    gone = {id: replace(work, in_download=False) for id, work in earlier.items() if id not in works}
    return download, works | gone


def _store_files(download: Download, store: Store, progress: OnProgress) -> dict[str, str]:
    """Return the fingerprint of each student's submission."""
    keys: dict[str, str] = {}
    new: dict[str, Submission] = {}
    size = 0
    for done, handin in enumerate(download.handins, 1):
        submission = download.submission(handin)
        key = keys[handin.student] = fingerprint(submission.files, submission.notes)
        if not ((file_list := store.get(FileList, key)) and file_list.has_content):
            progress("Reading", done, len(download.handins))
            new[key] = submission
            size += sum(map(len, submission.files.values()))
        if new and (size > _BYTES_AT_ONCE or done == len(download.handins)):
            store.add_submissions(new)
            new, size = {}, 0
    return keys


def _survey(
    keys: list[str], specs: list[TopicSpec], dependencies: TopicDependencies, store: Store, pool: Pool
) -> None:
    context = fingerprint(specs, dependencies.engine, dependencies.public_data)
    jobs = (
        ((key, file_list), Inspect(store.submission("", key), specs, dependencies.public_data))
        for key in keys
        if (file_list := store.file_list(key)).has_content and file_list.survey.key != context
    )
    surveyed = list(run_jobs(pool, jobs, Survey))
    with store.transaction():
        for (key, file_list), found in surveyed:
            survey = Survey(data=dependencies.public_data) if isinstance(found, str) else found
            store.put(replace(file_list, survey=replace(survey, key=context)), key)


def _after(before: Work, work: Work, store: Store) -> Work:
    """Someone who hands in one file again has not withdrawn the others, so their topics are kept."""
    if before.submission == work.submission:
        return replace(work, kept=before.kept, lost_files=before.lost_files)
    old, new = store.file_list(before.submission), store.file_list(work.submission)
    had, has = ({name for name in file_list.files if code_suffix(name)} for file_list in (old, new))
    kept = before.kept | dict.fromkeys(old.survey.started if had - has else (), before.submission)
    kept = {topic: key for topic, key in kept.items() if topic not in new.survey.started}
    return replace(work, kept=kept, lost_files=sorted(had - has) if len(has) < len(had) else [])
