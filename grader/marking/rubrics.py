"""A task's rubric: the author's items, and what markers have made of them since."""

import math

from msgspec.structs import replace

from grader.model.errors import InputError
from grader.model.marks import Rubric, RubricItem
from grader.model.results import rounded


def with_authored(stored: Rubric | None, authored: dict[str, float]) -> Rubric:
    """Take over each item that the author has added or repriced since the rubric was stored."""
    items = list(stored.items if stored else ())
    for text, points in authored.items():
        position = next(
            (n for n, item in enumerate(items) if item.authored and item.authored[0] == text), None
        )
        if position is None:
            items.append(RubricItem(text, rounded(points), authored=(text, points)))
        elif items[position].authored != (text, points):
            items[position] = replace(items[position], points=rounded(points), authored=(text, points))
    return Rubric(tuple(items), stored.from_full if stored and stored.items else only_deducts(items))


def only_deducts(items: list[RubricItem]) -> bool:
    return any(item.points < 0 for item in items) and not any(item.points > 0 for item in items)


def edited(rubric: Rubric, rows: list[tuple[str, str]], from_full: bool, maximum: float) -> Rubric:
    """`rows` has the text and points of each item in use, then of new ones. An empty text removes an item."""
    items = list(rubric.items)
    in_use = [position for position, item in enumerate(items) if not item.removed]
    for row, (written_text, written_points) in enumerate(rows):
        text, points = " ".join(written_text.split()), read_points(written_points)
        if text and (points is None or abs(points) > maximum):
            raise InputError(f"Give “{text}” its points, from -{maximum:g} to {maximum:g}.")
        if row < len(in_use):
            item = items[in_use[row]]
            items[in_use[row]] = (
                replace(item, text=text, points=points) if text else replace(item, removed=True)
            )
        elif text and points is not None:
            items.append(RubricItem(text, points))
        elif points is not None:
            raise InputError("Give the new item a text.")
    return Rubric(tuple(items), from_full if rubric.items else only_deducts(items))


def differences(before: Rubric, after: Rubric) -> list[str]:
    said = []
    for position, item in enumerate(after.items):
        old = before.items[position] if position < len(before.items) else None
        if old is None:
            said.append(f"added “{item.text}” ({item.points:+g})")
        elif item.removed != old.removed:
            said.append(f"{'removed' if item.removed else 'restored'} “{item.text}”")
        elif item != old:
            said.append(f"changed “{old.text}” ({old.points:+g}) to “{item.text}” ({item.points:+g})")
    start = f"answers start from {'full marks' if after.from_full else '0'}"
    return said + [start] * (before.from_full != after.from_full)


def read_points(text: str) -> float | None:
    """Read a number as people type it, with a decimal point or comma. An empty text gives None."""
    try:
        points = float(text.replace(",", ".").replace("−", "-")) if text.strip() else None
    except ValueError:
        points = math.nan
    if points is not None and not abs(points) < 1e6:
        raise InputError(f"“{text.strip()[:30]}” is not a number of points. Write it like 2 or 1.5.")
    return points and rounded(points)
