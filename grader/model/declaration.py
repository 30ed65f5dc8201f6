"""What an author declares about a task."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from grader.model.errors import CourseError
from grader.model.topic import Kind

SCRATCH_LIBRARIES = ("sklearn", "scipy", "mlxtend", "statsmodels", "torch", "tensorflow", "xgboost")
Solution = TypeVar("Solution", bound=Callable[..., Any])


def is_from_scratch(forbid: Iterable[str]) -> bool:
    return set(SCRATCH_LIBRARIES) <= set(forbid)


@dataclass
class KnownMistake:
    id: str
    message: str
    forms: list[Callable[..., Any]]

    def variant(self, wrong: Solution) -> Solution:
        """Add another way of making the same mistake."""
        self.forms.append(wrong)
        return wrong


@dataclass
class OtherData:
    """How to draw another version of a table."""

    table: str
    draw: Callable[[Any, Any], Any] | None

    def _ipython_display_(self) -> None:
        """Show nothing at the end of a notebook's cell."""


@dataclass
class Declaration:
    """All that an author says about one task. A decorated reference carries it as `__task__`."""

    name: str
    kind: Kind
    options: dict[str, Any]  # fields of TaskSpec
    compare: Callable[[Any], Any] | None = None
    reference: Callable[..., Any] | None = None  # None where the answer is read at the declaration
    guide: dict[str, Any] = field(default_factory=dict)  # fields of MarkingGuide
    mistakes: list[KnownMistake] = field(default_factory=list)
    right_answers: Callable[..., Any] | None = None

    def mistake(self, message: str, *, id: str | None = None) -> Callable[[Solution], Solution]:
        """Mark a wrong solution; a student whose answers match it is shown `message`."""
        # Without brackets, the wrong solution would be taken for the message and silently dropped.
        if not isinstance(message, str) or not message.strip():
            example = f'@{self.name}.mistake("What the student should read.")'
            raise CourseError(f"a mistake needs its message: {example}")
        if self.kind in ("choice", "written"):
            raise CourseError("this kind of task takes no mistakes; give replies to options, or a rubric.")

        def mark(wrong: Any) -> Any:
            known = KnownMistake(id or wrong.__name__, message, [wrong])
            self.mistakes.append(known)
            wrong.variant = known.variant
            return wrong

        return mark

    def expects(self, right_answers: Solution) -> Solution:
        """Mark the function that describes every right answer, where the reference's is one of several."""
        self.right_answers = right_answers
        return right_answers

    def _ipython_display_(self) -> None:
        """Show nothing at the end of a notebook's cell."""
