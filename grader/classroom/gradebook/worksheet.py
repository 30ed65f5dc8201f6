"""Moodle's grading worksheet. Moodle translates every word in it, so it is read by its shape."""

import re
import unicodedata

_BRACKETED = re.compile(r"(?P<start>[^()]*?)\s*\((?P<word>\D+)\)\s*")
_BETWEEN_REMARKS = re.compile(" [-–—] |\n")
_STATUS = re.compile(
    "stat(us|ut|o|uss|usas)|estad?[ot]|état|sta[vn]|tila|durum|állapot|būsena|стат?(ус|н)|состояние|"
    "κατάσταση|ステータス|状态|狀態|상태|الحالة|מצב|สถานะ|trạng thái"
)


def _plain(heading: str) -> str:
    return unicodedata.normalize("NFKC", heading).casefold().strip()


def _last_modified(headings: list[str]) -> dict[int, re.Match[str]]:
    found = (_BRACKETED.fullmatch(_plain(heading)) for heading in headings)
    return {column: match for column, match in enumerate(found) if match}


def submitted_column(headings: list[str]) -> int | None:
    """Find "Last modified (submission)", which starts as the later "Last modified (grade)" does."""
    starts = {column: match["start"] for column, match in _last_modified(headings).items()}
    return next((column for column, start in starts.items() if [*starts.values()].count(start) > 1), None)


def grade_column(headings: list[str]) -> int | None:
    """Find "Grade", which "Last modified (grade)" repeats in brackets. Other sheets give None."""
    keys, bracketed = [_plain(heading) for heading in headings], _last_modified(headings)
    repeated = [keys.index(match["word"]) for match in bracketed.values() if match["word"] in keys]
    if repeated and (len(bracketed) > 1 or "identifier" in keys):
        return repeated[-1]
    # Some languages put another word in the brackets. "Maximum grade", which comes next, still repeats it.
    time, status = submitted_column(headings), status_column(headings)
    if time is None or status is None:
        return None
    return next((at for at in (time - 3, time - 4) if at > status and keys[at] in keys[at + 1]), None)


def status_column(headings: list[str]) -> int | None:
    return next((at for at, heading in enumerate(headings) if _STATUS.fullmatch(_plain(heading))), None)


def is_draft(status: str) -> bool:
    """Of Moodle's states, only "Draft (not submitted)" has brackets."""
    return bool(_BRACKETED.fullmatch(_BETWEEN_REMARKS.split(_plain(status))[0]))


def extension_in(status: str) -> str:
    """Return the date in "Submitted for grading - Extension granted until: DATE", as it is written."""
    _, *remarks = _BETWEEN_REMARKS.split(status.strip(" -–—\n"))
    if not (remarks and re.search(r"\d{4}", remarks[-1])):
        return ""
    return re.sub(r"^(\D*[:：]|\D*)", "", remarks[-1]).strip()
