"""Takes a student's name out of their own work, where they have typed it or a path shows it."""

import re
from collections.abc import Iterable
from typing import Any

from grader.classroom.gradebook.grades import Grade

HIDDEN = "▒▒▒"
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]+\.(?:[\w-]+\.)*(?:com|edu|org|net|[a-z]{2})\b(?![(\[])")
_HOME = re.compile(r"(/home/|/Users/|\\Users\\)[^/\\\n]{1,60}")
_SIGNED = re.compile(
    r"(?im)^([#*_> \t]*+(?:(?:student|full|your|first|last) )?(?:names?|authors?|student(?: id| number)?|"
    r"collaborators?|partners?)[*_ ]*+:[*_ ]*+)(?!str\b)[^\n=]+$"
)


class Redactor:
    def __init__(self, students: Iterable[Grade]) -> None:
        """A single name is hidden only with its capital: Max must not lose every `max` in his code."""
        whole, capitalised = [], []
        self._words: list[str] = []
        for student in students:
            parts = [part for part in re.findall(r"[^\W\d_]+", student.name) if len(part) > 1]
            self._words += [word.lower() for word in (*parts, student.student, student.roster_id) if word]
            for order in (parts, parts[-1:] + parts[:-1], parts[1:] + parts[:1]) if parts[1:] else ():
                whole.append(r"[\s,._-]{0,3}".join(order))
            capitalised += [form for part in parts for form in (part.capitalize(), part.upper()) if form[2:]]
            for id in filter(None, (student.student, student.roster_id)):
                if len(id) >= 5 or not (id.isalpha() or id.isdigit()) and len(id) >= 3:
                    whole.append(re.escape(id))
                elif id.isalpha() and len(id) >= 3:
                    capitalised.append(id.capitalize())
        names = [*(f"(?i:{pattern})" for pattern in sorted(whole, key=len, reverse=True)), *capitalised]
        self._names = rf"(?<![^\W_])(?<!\d\.)(?:{'|'.join(names)})(?![^\W_])" if names else ""

    def text(self, text: str) -> str:
        """Pictures that are pasted into Markdown are left whole."""
        pieces = re.split(r"(base64,[\w+/=]+)", _SIGNED.sub(rf"\1{HIDDEN}", text) if ":" in text else text)
        pieces[::2] = map(self._redacted, pieces[::2])
        return "".join(pieces)

    def _redacted(self, text: str) -> str:
        """Most answers name nobody, and compiling a pattern for each of a class would be slow."""
        text = _HOME.sub(rf"\1{HIDDEN}", _EMAIL.sub(HIDDEN, text) if "@" in text else text)
        lower = text.lower()
        is_named = self._names and any(word in lower for word in self._words)
        return re.sub(self._names, HIDDEN, text) if is_named else text

    def json(self, value: Any, key: str = "") -> Any:
        """Redact the texts of a notebook."""
        if key in ("cell_type", "output_type") or key.startswith("image/") and "svg" not in key:
            return value
        if isinstance(value, dict):
            return {name: self.json(inner, name) for name, inner in value.items()}
        if isinstance(value, list):
            return [self.json(inner) for inner in value]
        return self.text(value) if isinstance(value, str) else value
