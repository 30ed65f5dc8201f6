"""Compares what a call did besides returning: what it changed in its arguments, printed and saved."""

from collections.abc import Iterator
from typing import Any

from grader.checking.closeness import Tolerance
from grader.checking.compare import difference
from grader.execution import wire
from grader.execution.protocol import Reply, Request


def wrong_effect(request: Request, ours: Reply, theirs: Reply) -> tuple[str, tuple[Any, Any]] | None:
    """Return a sentence on the first effect that differs from the reference's, with both values."""
    if not (theirs.in_place or theirs.saved or request.listens):
        return None
    for subject, got, expected, tolerance in _effects(request, ours, theirs):
        if got is None and expected is not None:
            return f"{subject} is missing.", (got, expected)
        if found := difference(got, expected, tolerance):
            return f"{subject} is not right. {found}", (got, expected)
    return None


def _effects(
    request: Request, ours: Reply, theirs: Reply
) -> Iterator[tuple[str, Any, Any, Tolerance | None]]:
    if theirs.in_place and ours.after != theirs.after and (theirs.after or not request.target):
        args, kwargs = wire.decode(request.arguments or b"")
        got, expected = _changed(ours), _changed(theirs)
        for at, (name, sent) in enumerate([*enumerate(args, 1), *kwargs.items()]):
            if at in got or at in expected:
                subject = f"After the call, argument {name if isinstance(name, int) else f'`{name}`'}"
                yield subject, got.get(at, sent), expected.get(at, sent), request.tolerance
    if request.listens or theirs.in_place and theirs.printed and not request.target:
        yield "What it printed", _lines(ours.printed), _lines(theirs.printed), None
    for name, content in theirs.saved.items():
        own = ours.saved.get(name, (request.files or {}).get(name))
        if own != content:
            yield f"The file {name}", *(_content(each) for each in (own, content)), None  # type: ignore[misc]


def _changed(reply: Reply) -> dict[int, Any]:
    try:
        return dict(wire.decode(reply.after)) if reply.after else {}
    except (wire.WireError, TypeError, ValueError):
        return {}


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.rstrip().splitlines()]


def _content(content: bytes | None) -> Any:
    return None if content is None else _lines(content.decode("utf-8-sig", "backslashreplace"))
