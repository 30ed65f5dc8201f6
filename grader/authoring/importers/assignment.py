"""Another tool's source notebook, in terms that are the same for both tools."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from grader.model.errors import InputError


@dataclass
class OriginalCell:
    kind: str  # "code", "markdown" or "raw"
    text: str
    number: int
    saved: dict[str, Any] = field(default_factory=dict)  # all that the file holds of it

    def with_text(self, text: str, kind: str = "") -> "OriginalCell":
        return OriginalCell(kind or self.kind, text, self.number, self.saved)

    def output(self, kind: str) -> str:
        """Return the saved text of its "stream" or its "execute_result"."""
        own = (o for o in self.saved.get("outputs", []) if o.get("output_type") == kind)
        texts = (
            o.get("text") or o.get("data", {}).get("text/plain", "") for o in own if o.get("name") != "stderr"
        )
        return "".join(map("".join, texts))

    @property
    def draws(self) -> bool:
        outputs = self.saved.get("outputs", [])
        has_image = any("image/png" in output.get("data", {}) for output in outputs)
        return has_image or bool(re.search(r"\b(plt|sns)\.|\.(plot|hist|scatter|barh?)\b", self.text))


@dataclass(eq=False)
class OriginalTest:
    code: str
    cell: int
    hidden: bool = False
    points: float | None = None
    printed: str = ""  # what it must print
    result: str | None = None  # what its last line must show; None where output is not compared
    gives_credit: bool = False  # its last line may be the points that were earned
    messages: dict[str, str] = field(default_factory=dict)  # "passed" or "failed" -> what students are told


@dataclass(eq=False)
class Question:
    name: str
    points: float
    tests: list[OriginalTest]
    all_or_nothing: bool = False


@dataclass(eq=False)
class ManualQuestion:
    name: str
    points: float
    is_code: bool = False
    draws: bool = False
    is_quoted: bool = False  # the text that students get holds its model answer


@dataclass
class OriginalAssignment:
    tool: str
    parts: list[OriginalCell | Question | ManualQuestion] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # what was dropped or changed, and why
    files: list[str] = field(default_factory=list)  # for students, relative to the notebook
    private_files: list[str] = field(default_factory=list)
    requirements: list[str] = field(default_factory=list)
    seed: int | dict[str, int] | None = None
    tests_share_names: bool = False  # what a test defines stays in the notebook

    @property
    def cells(self) -> list[OriginalCell]:
        return [part for part in self.parts if isinstance(part, OriginalCell)]

    @property
    def questions(self) -> list[Question]:
        return [part for part in self.parts if isinstance(part, Question)]

    @property
    def tasks(self) -> list[Question | ManualQuestion]:
        return [part for part in self.parts if not isinstance(part, OriginalCell)]

    def note(self, cell: int, message: str) -> None:
        self.notes.append(f"cell {cell}: {message}")


def read_notebook(file: Path) -> list[OriginalCell]:
    try:
        notebook = json.loads(file.read_bytes(), strict=False)
        language = notebook.get("metadata", {}).get("kernelspec", {}).get("language") or "python"
        cells = [
            OriginalCell(cell["cell_type"], re.sub(r"\r\n?", "\n", "".join(cell["source"])), number, cell)
            for number, cell in enumerate(notebook["cells"], 1)
        ]
    except (AttributeError, KeyError, TypeError, ValueError):
        raise InputError(
            f"{file} is no notebook, or is damaged; open it in Jupyter and save it again."
        ) from None
    if not language.lower().startswith("python"):
        raise InputError(f"{file} is written in {language}, and fairmark grades only Python.")
    return cells


def between(section: str, text: str, is_code: bool = False) -> str:
    """Return text inside a pair of fairmark's markers."""
    form = "### {}" if is_code else "<!-- {} -->"
    return "\n".join([form.format(f"BEGIN {section}"), text.strip("\n"), form.format(f"END {section}")])
