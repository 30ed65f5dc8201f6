"""Describes an exception in the student's terms, with their own lines only."""

import builtins
import traceback
from collections.abc import Iterator

from grader.execution.runner.output import printable
from grader.model.graded import Obstacle
from grader.model.results import CodeLine, Place

# The file name that code was compiled under -> where it is, and its lines.
Listings = dict[str, tuple[Place, list[str]]]


def describe(error: BaseException) -> str:
    try:
        text = str(error)
    except Exception:
        text = ""
    return printable(f"{type(error).__name__}: {text}" if text else type(error).__name__)[:600]


class Withheld(Exception):
    """Top-level code needs a library in a way that a runner for from-scratch tasks cannot offer."""


def is_excused(error: BaseException) -> bool:
    """Tell whether a top-level statement failed only because this runner lacks the forbidden libraries."""
    return any(isinstance(link, Withheld) for link in _chain(error))


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    """Yield an error, and then those that led to it."""
    for _ in range(20):  # a chain can be a circle
        if error is None:
            return
        yield error
        error = error.__cause__ or error.__context__


def obstacle(error: BaseException) -> Obstacle | None:
    """Tell whether this machine, and not the code, is the cause of an error."""
    if isinstance(error, ModuleNotFoundError) and error.name:
        return Obstacle("library", error.name.partition(".")[0][:100])
    return None


def builtin_class(error: BaseException) -> str:
    return next(
        str(kind.__name__) for kind in type(error).__mro__ if getattr(builtins, kind.__name__, None) is kind
    )


def own_lines(error: BaseException, sources: Listings) -> list[CodeLine]:
    steps = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    return lines_at(steps, sources)


def lines_at(steps: list[tuple[str, int]], sources: Listings) -> list[CodeLine]:
    """Return the innermost of the student's lines among (file, line) steps; a recursion shows once."""
    own = dict.fromkeys((file, line or 1) for file, line in reversed(steps) if file in sources)
    found = []
    for file, line in reversed(list(own)[:6]):
        place, lines = sources[file]
        text = lines[line - 1].strip()[:200] if 0 < line <= len(lines) else ""
        found.append(CodeLine(Place(place.file, line, place.cell), text))
    return found
