"""A student's response to a task, the marks that it was given, and the rubric that prices them."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from grader.model.results import Place, Remark, rounded
from grader.model.topic import Kind

BY_CHECKS = "checks"
# Whom a person gave a mark to: one student, all who gave the identical answer, or all whose code fails alike.
Scope = Literal["own", "identical", "alike"]


class Response(Struct, frozen=True):
    """One student's answer to one task: its code or its text."""

    task: str  # topic.task
    kind: Kind
    text: str
    place: Place | None
    digest: str  # of the text; a mark belongs to the response with this digest


class Mark(Struct, frozen=True):
    """The checks' points are None while the answer waits for a person.

    A person's points are what the rubric's items add to. None leaves that to the rubric, or to the checks.
    """

    task: str
    points: float | None
    source: str  # BY_CHECKS, or the name of the person who gave it
    response: str  # the digest of the response that it was given for
    items: tuple[int, ...] = ()  # positions in the rubric
    comment: str = ""
    scope: Scope = "own"  # "alike" is only a comment, and stands beside the student's own mark
    withdrawn: bool = False  # it takes back the mark before it


def standing(marks: Iterable[Mark], response: str, *, alike: bool = False) -> Mark | None:
    """Of one student's marks on one task, the oldest first, return the person's that holds for `response`."""
    given = [
        mark
        for mark in marks
        if mark.source != BY_CHECKS and mark.response == response and (mark.scope == "alike") == alike
    ]
    return given[-1] if given and not given[-1].withdrawn else None


def outdated(marks: list[Mark], response: str) -> Mark | None:
    """Return the mark for an earlier response, if nobody has looked at the present one since."""
    given = [mark for mark in marks if mark.source != BY_CHECKS and mark.scope != "alike"]
    if standing(given, response):
        return None
    return next((mark for mark in reversed(given) if standing(given, mark.response)), None)


class RubricItem(Struct, frozen=True):
    text: str
    points: float  # below 0 for a deduction
    removed: bool = False  # it keeps its position, since marks refer to items by that
    authored: tuple[str, float] | None = None  # its text and points when it was last read from the course


class Rubric(Struct, frozen=True):
    items: tuple[RubricItem, ...] = ()
    from_full: bool = False  # a written answer starts with all the task's points, and not with none

    def chosen(self, items: Iterable[int]) -> list[RubricItem]:
        return [self.items[position] for position in sorted(items) if not self.items[position].removed]

    def start(self, by_checks: float | None, maximum: float) -> float:
        return maximum * self.from_full if by_checks is None else by_checks

    def score(self, mark: Mark, by_checks: float | None, maximum: float) -> float:
        start = self.start(by_checks, maximum) if mark.points is None else mark.points
        return min(max(0.0, rounded(start + sum(item.points for item in self.chosen(mark.items)))), maximum)

    def remarks(self, mark: Mark, by_checks: float | None, maximum: float) -> list[Remark]:
        """Explain the score to the student."""
        remarks = [Remark(item.text, item.points) for item in self.chosen(mark.items)]
        if mark.points is not None and (remarks or by_checks is not None):
            change = rounded(mark.points - self.start(by_checks, maximum))
            remarks += [Remark("Adjusted by the marker", change)] * bool(change)
        # Where the items are the parts of a full answer, and not levels, those not met say what it lacks.
        parts = {n: item for n, item in enumerate(self.items) if item.points > 0 and not item.removed}
        are_levels = len(parts) > 1 and any(item.points >= maximum for item in parts.values())
        is_sum = by_checks is None and not (self.from_full or mark.points or are_levels)
        if is_sum and self.score(mark, by_checks, maximum) < maximum:
            remarks += [Remark(f"Not met: {i.text}", 0.0) for n, i in parts.items() if n not in mark.items]
        return remarks + [Remark(mark.comment)] * bool(mark.comment)
