"""The errors that users see as a sentence, each with its exit status."""

from collections.abc import Iterable


class FairmarkError(Exception):
    """A fault of the grader."""

    exit_status = 3


class InputError(FairmarkError):
    """Wrong usage or unusable input."""

    exit_status = 2


class CourseError(FairmarkError):
    """An author's error in a reference or a check. The message starts with its file and line."""


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Say that `name` does not exist, with the nearest known name or else all of them."""
    from difflib import get_close_matches

    names = list(known)
    near = get_close_matches(name.lower(), names, n=1) or [n for n in names if name and name.lower() in n]
    advice = f"did you mean {near[0]!r}?" if near else f"choose from: {', '.join(names) or '(none)'}."
    return f"There is no {kind} {name!r}; {advice}"
