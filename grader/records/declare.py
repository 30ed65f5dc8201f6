"""The decorators with which an author marks tasks and their known mistakes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from grader.records import limits

SCRATCH_LIBRARIES = ("sklearn", "scipy", "mlxtend", "statsmodels", "torch", "tensorflow", "xgboost")
Solution = TypeVar("Solution", bound=Callable[..., Any])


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
class Declaration:
    """All that the decorators say about one task. The reference carries it as `__task__`."""

    reference: Callable[..., Any]
    is_value: bool
    compare: Callable[[Any], Any] | None
    options: dict[str, Any]  # fields of TaskSpec
    mistakes: list[KnownMistake] = field(default_factory=list)
    right_answers: Callable[..., Any] | None = None

    def mistake(self, message: str, *, id: str | None = None) -> Callable[[Solution], Solution]:
        """Mark a wrong solution; a student whose answers match it is shown `message`."""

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


def task(
    *,
    points: float = 1,
    hints: Sequence[str] = (),
    uses: Sequence[str] = (),
    scratch: bool = False,
    forbid: Sequence[str] = (),
    unchanged: bool = False,
    compare: Callable[[Any], Any] | None = None,
    plot: bool = False,
    seconds: float = limits.TASK_SECONDS,
    visible_share: float = 0.25,
) -> Callable[[Callable[..., Any]], Any]:
    """Mark a function or class as the reference of a task. docs/api.md describes the options."""
    return _marker(
        False,
        compare,
        points=points,
        hints=hints,
        uses=uses,
        forbid=[*(SCRATCH_LIBRARIES if scratch else ()), *([forbid] if isinstance(forbid, str) else forbid)],
        unchanged=unchanged,
        plot=plot,
        seconds=seconds,
        visible_share=visible_share,
    )


def value(
    *,
    points: float = 1,
    hints: Sequence[str] = (),
    compare: Callable[[Any], Any] | None = None,
    seconds: float = limits.TASK_SECONDS,
    visible_share: float = 0.25,
) -> Callable[[Callable[[], Any]], Any]:
    """Mark a function without parameters whose result the student must leave in a variable of its name."""
    return _marker(True, compare, points=points, hints=hints, seconds=seconds, visible_share=visible_share)


def _marker(is_value: bool, compare: Callable[[Any], Any] | None, **options: Any) -> Callable[[Any], Any]:
    def mark(reference: Any) -> Any:
        declaration = Declaration(reference, is_value, compare, options)
        reference.__task__ = declaration
        reference.mistake = declaration.mistake
        reference.expects = declaration.expects
        return reference

    return mark
