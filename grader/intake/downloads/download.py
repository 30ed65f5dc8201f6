"""Recognises a download's layout, and picks each student's latest attempt."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

from grader.intake.archive import submission_of
from grader.intake.downloads.containers import Archive, Container, Folder, base_name, join
from grader.intake.downloads.handin import Handin, Layout, plain_text
from grader.intake.downloads.lms import READERS
from grader.intake.downloads.plain import CODE, PACKED, plain
from grader.intake.downloads.wrappers import are_sections, is_wrapper, rivals_among
from grader.model.errors import InputError
from grader.model.submission import Submission

_LMS_INDEXES = {"Brightspace": "index.html", "Gradescope": "submission_metadata.yml"}


@dataclass(frozen=True)
class Download:
    source: Container
    layout: Layout
    handins: list[Handin]
    strays: list[str]  # the paths that match no student
    superseded: list[str]  # the paths of earlier attempts
    warnings: list[str] = field(default_factory=list)

    @property
    def unmatched(self) -> list[str]:
        """Each file that is not graded, and why."""
        earlier = [f"{plain_text(path)}: an earlier attempt, so not graded" for path in self.superseded]
        return [*map(no_student, self.strays), *earlier]

    @property
    def stray_code(self) -> list[str]:
        """The strays that are or hold code, and so may be the work of someone who seems absent."""
        return [
            plain_text(path)
            for path in self.strays
            if any(name.lower().endswith(CODE + PACKED) for name, _, _ in self.source.entries(path, path))
        ]

    def without(self, students: Collection[str]) -> "Download":
        """Return the download in which these hand-ins, which proved to be no one's work, are strays."""
        paths = [path for handin in self.handins if handin.student in students for path in handin.parts]
        handins = [handin for handin in self.handins if handin.student not in students]
        return replace(self, handins=handins, strays=self.strays + paths)

    def submission(self, handin: Handin) -> Submission:
        """Read a student's files. They are not kept, so that memory stays flat in a large class."""
        parts = (self.source.entries(path, name) for path, name in handin.parts.items())
        return submission_of(handin.student, chain.from_iterable(parts))


def open_download(path: Path, topics: list[str], leave_out: set[Path]) -> Download:
    """Open a folder or zip. `leave_out` holds the instructor's own files, should they lie inside it."""
    if not path.exists():
        raise InputError(f"There is no folder or zip file {path}.")
    source = Folder(path.resolve(), leave_out) if path.is_dir() else Archive(path)
    listing = source.children("")
    if listing.get("exercises") and listing.get("datasets"):
        raise InputError(f"{path} is one workspace or a course; give the folder that holds all the students.")
    zips = [name for name in listing if name.lower().endswith(".zip")]
    work = [name for name, is_folder in listing.items() if is_folder or name.lower().endswith(CODE)]
    download = _recognise(source, "", topics)
    if isinstance(source, Folder) and download.layout == "plain" and zips and work == zips:
        if len(zips) == 1:
            download = _zipped_class(path / zips[0], topics) or download
        elif all(_is_lms_zip(path / name, topics) for name in zips):
            raise _several_classes(zips)
    if not download.handins:
        raise InputError(
            f"{path} holds no submissions; give an LMS download, or one with a folder or file per student."
        )
    return download


def _zipped_class(file: Path, topics: list[str]) -> Download | None:
    """Open a zip that lies in the folder, unless it is one student's."""
    try:
        source = Archive(file)
        download = _recognise(source, "", topics)
    except InputError:
        return None
    paths = [path for handin in download.handins for path in list(handin.parts)[:1]]
    if download.layout != "plain" or (
        is_wrapper(source, "", topics) and rivals_among(source, "", paths, topics)
    ):
        return download
    source.close()
    return None


def _is_lms_zip(file: Path, topics: list[str]) -> bool:
    download = _zipped_class(file, topics)
    if download:
        download.source.close()
    return download is not None and download.layout != "plain" and len(download.handins) > 1


def _several_classes(names: list[str]) -> InputError:
    return InputError(
        f"{names[0]!r} and {names[1]!r} each seem to hold several students; "
        "put all the students side by side in one folder, or grade each of these on its own."
    )


def _recognise(source: Container, folder: str, topics: list[str]) -> Download:
    listing = source.children(folder)
    work = [name for name, is_folder in listing.items() if is_folder or name.lower().endswith(CODE)]
    for layout, reader in READERS.items():
        attempts = reader(source, folder, listing)
        claimed = {base_name(path) for path in _claimed(attempts)}
        # One student's oddly named file must not decide how the rest of the class is read.
        if attempts and len(claimed) >= len(set(work) - claimed):
            return _latest(source, layout, attempts, folder, listing)
    if len(work) == 1 and listing[work[0]] and folder.count("/") < 5:
        inner = join(folder, work[0])
        download = _recognise(source, inner, topics)
        if download.layout != "plain" or is_wrapper(source, inner, topics):
            beside = [join(folder, name) for name in listing if name != work[0]]
            doubt = (
                f"Each file in {plain_text(inner)!r} was read as another student's. If all are by one, "
                "keep only the file to grade."
            )
            warnings = download.warnings + [doubt] * _may_be_one_student(download, inner)
            return replace(download, strays=download.strays + beside, warnings=warnings)
    folders = [join(folder, name) for name, is_folder in listing.items() if is_folder]
    if len(folders) == len(work) and are_sections(source, folders, topics):
        raise _several_classes(folders)
    return _latest(source, "plain", plain(source, folder, listing, topics), folder, listing)


def _may_be_one_student(download: Download, folder: str) -> bool:
    """Nothing tells a few students' files in a folder from one student's few drafts."""
    files = download.source.children(folder)
    few = 1 < len(download.handins) <= 3
    return download.layout == "plain" and few and not any(files.values())


def _latest(
    source: Container, layout: Layout, attempts: list[Handin], folder: str, listing: dict[str, bool]
) -> Download:
    claimed = _claimed(attempts) | {join(folder, _LMS_INDEXES.get(layout, ""))}
    strays = [join(folder, name) for name in listing if join(folder, name) not in claimed]
    superseded: list[str] = []
    by_student: dict[str, list[Handin]] = defaultdict(list)
    for attempt in attempts:
        by_student[attempt.student].append(attempt)
    handins = []
    for student, own in sorted(by_student.items()):
        if len(own) > 1 and any(attempt.time is None for attempt in own):
            names = " and ".join(repr(path) for attempt in own[:2] for path in list(attempt.parts)[:1])
            raise InputError(f"{names} are both from {student!r}, and the names do not say which is later.")
        *earlier, latest = sorted(own, key=lambda attempt: attempt.time or 0)
        superseded += [path for attempt in earlier for path in attempt.parts]
        if earlier and len(_names(source, latest)) < len(set().union(*(_names(source, a) for a in own))):
            latest.attention.append("An earlier attempt has code files that the latest, graded one lacks.")
        handins.append(latest)
    return Download(source, layout, handins, strays, superseded)


def _claimed(attempts: list[Handin]) -> set[str]:
    return {path for attempt in attempts for path in (*attempt.parts, attempt.receipt) if path}


def _names(source: Container, attempt: Handin) -> set[str]:
    names = (n for path, name in attempt.parts.items() for n in ([name] if name else source.children(path)))
    return {name for name in names if name.lower().endswith(CODE)}


def no_student(path: str) -> str:
    return f"{plain_text(path)}: matches no student"
