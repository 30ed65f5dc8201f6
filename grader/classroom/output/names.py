"""Folder names for student ids that are safe and distinct on every file system."""

import hashlib
import re
import unicodedata
from collections import Counter

_FORBIDDEN = re.compile(r'[<>:"/\\|?*~]|^[. ]|[. ]$')
_DEVICE = re.compile(r"(con|prn|aux|nul|com.|lpt.|conin\$|conout\$) *(\.|$)", re.I)
_TAGGED = re.compile(r"-[0-9a-f]{12}$", re.I)
_MAX_BYTES = 100


def tag(student: str) -> str:
    return hashlib.sha256(student.encode()).hexdigest()[:12]


def folder_names(students: list[str]) -> dict[str, str]:
    """Keep each id that can be a folder's name as it is. The others are cleaned, and end in a tag."""
    alike = Counter(map(_folded, students))
    names = {}
    for student in students:
        clean = _FORBIDDEN.sub("_", "".join(c if c.isprintable() else "_" for c in student))
        clean = ("_" * bool(_DEVICE.match(clean)) + clean).encode()[:_MAX_BYTES].decode(errors="ignore")
        distinct = alike[_folded(student)] == 1 or student == _folded(student)
        is_safe = student and clean == student and distinct and not _TAGGED.search(student)
        names[student] = student if is_safe else f"{clean}-{tag(student)}"
    return names


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name.upper().casefold())
