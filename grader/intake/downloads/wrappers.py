"""Tells a folder around a whole class from the folder of one student."""

import re
from collections.abc import Iterable
from itertools import islice
from pathlib import PurePosixPath

from grader.intake.archive import submission_of
from grader.intake.downloads.containers import Archive, Container, base_name, join
from grader.intake.downloads.lms import READERS
from grader.intake.downloads.plain import CODE, without_topic

_PROJECT_FOLDERS = {"src", "code", "data", "datasets", "notebooks", "tests", "figures", "images"}
_WORK_WORDS = set(
    "answer answers assignment attempt backup code copy draft exercise exercises final fixed homework hw lab "
    "main my new notebook of old solution solutions submission task try untitled v version week work".split()
)
_DRAFTS = 4  # the most files that are taken for one student's by such words
_SAMPLE = 12  # of a folder's entries are read


def is_wrapper(source: Container, folder: str, topics: list[str]) -> bool:
    """Say whether the only folder of a download holds the class, and is not a class of one."""
    listing = source.children(folder)
    if source.is_repository(folder) or "exercises" in listing:
        return False
    folders = [name for name, is_folder in listing.items() if is_folder]
    code = [name for name in listing if name not in folders and name.lower().endswith(CODE)]
    named = {name: without_topic(PurePosixPath(name).stem, topics) for name in code}
    rivals = rivals_among(source, folder, folders, topics)
    authors = {name: student for name, (student, _) in named.items() if not _names_no_one(student, len(code))}
    others = sorted({authors[name] for name in rivals_among(source, folder, authors, topics)})
    if all(re.match(rf"{re.escape(others[0])}([\W_]|$)", other) for other in others):
        others = []  # ada_backup.py is by the author of ada.py
    if any(not student for student, _ in named.values()):
        return len(rivals) + len(others) > 2  # the instructor's copy of the stub may lie among the students
    if rivals or others or len({authors[name] for name in authors if named[name][1]}) > 1:
        return True
    if any(name.lower() in {*topics, *_PROJECT_FOLDERS} for name in folders):
        return False
    if not all(name.lower().endswith(".zip") for name in code):
        # Code that defines nothing cannot be compared. In a zip, a folder around the class is the likelier.
        compared = any(_work(source, join(folder, name), topics)[1] for name in code[:_SAMPLE])
        return isinstance(source, Archive) and len(folders) + len(code) > 1 and not compared
    return len(folders) + len(code) > 1 or (bool(folders) and isinstance(source, Archive))


def _names_no_one(name: str, files: int) -> bool:
    """Say whether a file is called after the work or its version, as hw3 or attempt 2 are."""
    if files > _DRAFTS:  # submission_1 to submission_30 are a class
        return bool(re.fullmatch(r"\d?\d?", name))
    return set(re.findall(r"[^\W\d_]+|\d{3,}", name.lower())) <= _WORK_WORDS


def are_sections(source: Container, folders: list[str], topics: list[str]) -> bool:
    """Say whether each folder holds students of its own. Names that recur are drafts, not students."""
    if len(folders) > 1 and all(base_name(folder).lower() in topics for folder in folders):
        return any(is_wrapper(source, folder, topics) for folder in folders)
    seen: set[str] = set()
    for folder in folders:
        listing = source.children(folder)
        if any(len({a.student for a in read(source, folder, listing)}) > 1 for read in READERS.values()):
            continue
        if any(name.lower().endswith(CODE) for name in listing):
            return False
        students = rivals_among(source, folder, [name for name in listing if listing[name]], topics)
        if not students or seen & students or source.is_repository(folder):
            return False
        seen |= students
    return len(folders) > 1


def rivals_among(source: Container, folder: str, names: Iterable[str], topics: list[str]) -> set[str]:
    """Return the entries that do the same work as another entry, as the parts of one submission do not."""
    work = {name: _work(source, join(folder, name), topics) for name in islice(names, _SAMPLE)}
    return {
        name
        for name, (own_topics, own) in work.items()
        for other, (their_topics, theirs) in work.items()
        if name != other and (own_topics & their_topics or 2 * len(own & theirs) > min(len(own), len(theirs)))
    }


def _work(source: Container, path: str, topics: list[str]) -> tuple[set[str], set[bytes]]:
    """Return the topics that the code's files are named after, and the functions that it defines."""
    files = submission_of("", source.entries(path, base_name(path))).files
    code = {name: content for name, content in files.items() if name.lower().endswith(CODE)}
    defined = {name for content in code.values() for name in re.findall(rb"def ([a-zA-Z]\w*)\(", content)}
    return {PurePosixPath(name).stem.lower() for name in code} & set(topics), defined - {b"main"}
