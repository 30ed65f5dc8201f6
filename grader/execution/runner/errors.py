"""Describes an exception in the student's terms, with their own lines only."""

import builtins
import errno
import os
import re
import sys
import traceback
from collections.abc import Iterator

from grader.execution.runner.output import printable
from grader.model.graded import Obstacle
from grader.model.results import CodeLine, Place

# The file name that code was compiled under -> where it is, and its lines.
Listings = dict[str, tuple[Place, list[str]]]

_INSTALL_ADVICE = re.compile(r"(?:pip|conda) install (?:-[\w-]+ )*[\"'`]?([A-Za-z][\w-]*)")
# Names that students give their own files. Colab's own module exists nowhere else.
_NO_LIBRARY = re.compile(
    r"(?i)(\w*_)?(help(er)?s?|util(s|ities|ity)?|func(tion)?s|solutions?|answers?|exercises|common)(_\w*|\d*)"
    r"|my(?!sql|py)\w*|mine|(hw|homework|lab|ex|part|task|assignment|week)_?\d\w*"
    r"|main|src|lib|tools|config|constants|data|models?|google"
)
_PROCESSES = ("subprocess", "multiprocessing", "loky", "fork", "posix_spawn", "execv", "execve")
_PATH = re.compile(r"(?<![\w/])/[^\s\"']+")


def describe(error: BaseException) -> str:
    try:
        text = str(error)
    except Exception:
        text = ""
    return printable(f"{type(error).__name__}: {text}" if text else type(error).__name__)[:600]


class Withheld(Exception):
    """Top-level code needs a library in a way that a runner for from-scratch tasks cannot offer."""

    has_mattered = False  # top-level code has used such a library, so later statements may lack its results


def is_excused(error: BaseException) -> bool:
    """Tell whether a top-level statement failed only because this runner lacks the forbidden libraries."""
    return Withheld.has_mattered and not isinstance(error, SyntaxError | ModuleNotFoundError)


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    """Yield an error, and then those that led to it."""
    for _ in range(20):  # a chain can be a circle
        if error is None:
            return
        yield error
        error = error.__cause__ or error.__context__


def obstacle(error: BaseException) -> Obstacle | None:
    """Tell whether this machine, and not the code, is the cause of an error or of one that led to it."""
    found = (_missing_library(link) or _refusal(link) for link in reversed(list(_chain(error))))
    return next(filter(None, found), None)


def _missing_library(error: BaseException) -> Obstacle | None:
    if not isinstance(error, ImportError):
        return None
    if isinstance(error, ModuleNotFoundError) and error.name:
        name = error.name.partition(".")[0]
    elif advice := _INSTALL_ADVICE.search(describe(error)):
        name = advice[1]
    else:
        return None
    # A part that an installed library lacks, such as `sklearn.cross_validation`, cannot be installed.
    if name in sys.modules or name in sys.stdlib_module_names or _NO_LIBRARY.fullmatch(name):
        return None
    return Obstacle("library", name[:100])


def _refusal(error: BaseException) -> Obstacle | None:
    number, text = getattr(error, "errno", None) if isinstance(error, OSError) else None, describe(error)
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    # The modules that it passed through, and the names in the function that made the call.
    words = {str(frame.f_globals.get("__name__")).partition(".")[0] for frame in frames}
    words.update(frames[-1].f_code.co_names if frames else ())
    if number in (errno.EPERM, errno.ENOSYS, errno.EACCES) and not words.isdisjoint(_PROCESSES):
        return Obstacle("process")
    if type(error).__name__ == "gaierror" or number == errno.EPERM and "socket" in words:
        return Obstacle("network")
    # Compiled libraries often keep only the system's words.
    if number == errno.EACCES or os.strerror(errno.EACCES) in text:
        path = getattr(error, "filename", None) or "".join(_PATH.findall(text)[:1])
        return Obstacle("file", printable(str(path))[:100])
    if any(number == code or os.strerror(code) in text for code in (errno.EPERM, errno.ENOSYS)):
        return Obstacle("system call")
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
