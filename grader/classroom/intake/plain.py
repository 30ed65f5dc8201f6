"""Downloads that no LMS named: a folder, a repository or a file for each student."""

import re
from collections import Counter
from pathlib import PurePosixPath

from grader.classroom.intake.handin import Handin
from grader.classroom.intake.sources import Archive, Source, join

CODE = (".py", ".ipynb", ".zip")
_EXPORTS = (".pdf", ".html", ".htm", ".doc", ".docx", ".rar", ".7z", ".gz", ".tar")


def plain(source: Source, folder: str, listing: dict[str, bool], topics: list[str]) -> list[Handin]:
    folders = [name for name, is_folder in listing.items() if is_folder and name != ".."]
    found = {name: Handin(name, {join(folder, name): ""}) for name in folders}
    # A repository is called <assignment>-<login>, and either part may hold hyphens.
    prefixes = {name: [name[: dash.end()] for dash in re.finditer("-", name)] for name in folders}
    shared = Counter(prefix for own in prefixes.values() for prefix in own)
    for name, handin in found.items():
        handin.aliases = [name.removeprefix(p) for p in prefixes[name] if shared[p] > len(folders) / 2]
    for name, is_folder in listing.items():
        file = PurePosixPath(name)
        suffix = file.suffix.lower()
        if is_folder or suffix not in (CODE if folders else CODE + _EXPORTS):
            continue
        student, topic = _without_topic(file.stem, topics)
        if student and name != "index.html":
            loose = bool(folders) and suffix != ".zip"
            handin = found.setdefault(student, Handin(student, {}, loose=loose))
            named = f"{topic}{suffix}" if topic else name
            handin.parts[join(folder, name)] = name if named in handin.parts.values() else named
    return list(found.values())


def is_wrapper(source: Source, folder: str, topics: list[str]) -> bool:
    """Tell the one folder around a whole class from the folder of a class of one."""
    listing = source.children(folder)
    code = [name for name, is_folder in listing.items() if not is_folder and name.lower().endswith(CODE)]
    if source.is_repository(folder) or "exercises" in listing:
        return False
    named = [_without_topic(PurePosixPath(name).stem, topics) for name in code]
    if any(not student for student, _ in named):
        return False
    if len({student for student, topic in named if topic and not student.isdigit()}) > 1:
        return True
    folders = [name for name, is_folder in listing.items() if is_folder]
    if any(name.lower() in topics for name in folders):
        return False
    if isinstance(source, Archive) or all(name.lower().endswith(".zip") for name in code):
        return len(folders) + len(code) > 1 or (bool(folders) and isinstance(source, Archive))
    return False


def _without_topic(stem: str, topics: list[str]) -> tuple[str, str]:
    """Split a file's name, such as ada_metrics or metrics-ada (1), into its student and its topic."""
    stem = re.sub(r" \(\d+\)$", "", stem)
    for topic in sorted(topics, key=len, reverse=True):
        words = "[-_ ]?".join(map(re.escape, topic.split("_")))
        if found := re.search(rf"(^|[-_ .]+){words}($|[-_ .]+)", stem, re.I):
            return "_".join(filter(None, [stem[: found.start()], stem[found.end() :]])), topic
    return stem, ""
