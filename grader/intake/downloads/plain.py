"""Downloads that no LMS named: a folder, a repository or a file for each student."""

import re
from collections import Counter
from pathlib import PurePosixPath

from grader.intake.downloads.containers import Container, join
from grader.intake.downloads.handin import Handin

CODE = (".py", ".ipynb", ".zip")
PACKED = (".rar", ".7z", ".gz", ".tar")
_EXPORTS = (".pdf", ".html", ".htm", ".doc", ".docx", *PACKED)
_VERSION = re.compile(r"( ?\(\d+\)|[-_ ]+(v\d\d?|final|copy))+$", re.I)


def plain(source: Container, folder: str, listing: dict[str, bool], topics: list[str]) -> list[Handin]:
    folders = [name for name, is_folder in listing.items() if is_folder and name != ".."]
    found = {name: Handin(name, {join(folder, name): ""}) for name in folders}
    # A repository is called <assignment>-<login>, and either part may hold hyphens.
    prefixes = {name: [name[: dash.end()] for dash in re.finditer("-", name)] for name in folders}
    shared = Counter(prefix for own in prefixes.values() for prefix in own)
    for name, handin in found.items():
        handin.aliases = [name.removeprefix(p) for p in prefixes[name] if shared[p] > len(folders) / 2]
    for name in sorted(listing, key=_version, reverse=True):  # the latest gets the topic's own name
        file = PurePosixPath(name)
        suffix = file.suffix.lower()
        if listing[name] or suffix not in (CODE if folders else CODE + _EXPORTS):
            continue
        student, topic = without_topic(file.stem, topics)
        if student and name != "index.html":
            loose = bool(folders) and suffix != ".zip"
            handin = found.setdefault(student, Handin(student, {}, loose=loose))
            named = f"{topic}{suffix}" if topic else name
            handin.parts[join(folder, name)] = name if named in handin.parts.values() else named
    for student in found.keys() - set(folders):  # beside ada, ada_report is a student only if it holds work
        found[student].loose |= any(student[: gap.start()] in found for gap in re.finditer("[-_ ]", student))
    return list(found.values())


def _version(name: str) -> tuple[bool, list[int]]:
    found = _VERSION.search(PurePosixPath(name).stem)
    mark = found[0].lower() if found else ""
    return "final" in mark, [int(number) for number in re.findall(r"\d+", mark)]


def without_topic(stem: str, topics: list[str]) -> tuple[str, str]:
    """Split a file's name, such as ada_metrics_v2 or metrics-ada (1), into its student and its topic."""
    stem = _VERSION.sub("", stem)
    for topic in sorted(topics, key=len, reverse=True):
        words = "[-_ ]?".join(map(re.escape, topic.split("_")))
        if found := re.search(rf"(^|[-_ .]+){words}($|[-_ .]+)", stem, re.I):
            return "_".join(filter(None, [stem[: found.start()], stem[found.end() :]])), topic
    return stem, ""
