"""One student's attempt, as the names in a download describe it."""

import unicodedata
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

Layout = Literal["Canvas", "Moodle", "Blackboard", "Brightspace", "Gradescope", "plain"]


@dataclass
class Handin:
    student: str
    parts: dict[str, str]  # path in the download -> its name in the submission ("" for a folder's content)
    name: str = ""
    aliases: list[str] = field(default_factory=list)  # other ids that a roster or a policy may use
    time: datetime | None = None  # without a zone where the LMS gives none
    marked_late: bool | None = None  # None where the LMS does not say
    feedback_path: str = ""  # where the LMS expects this student's page in a feedback zip
    receipt: str = ""  # the path of what the LMS itself wrote about the attempt
    attention: list[str] = field(default_factory=list)
    loose: bool = False  # a lone file among folders: a student only if it holds work on a topic

    def __post_init__(self) -> None:
        self.student, self.name = plain_text(self.student), plain_text(self.name)


def plain_text(file_name: str) -> str:
    """Spell a name from a file system the same way on every system, in characters that can be stored."""
    return unicodedata.normalize("NFC", file_name.encode(errors="backslashreplace").decode())
