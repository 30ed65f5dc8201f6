"""The decorators with which an author marks tasks and their known mistakes."""

from collections.abc import Callable, Sequence
from typing import Any

from grader.model import limits
from grader.model.declaration import SCRATCH_LIBRARIES, Declaration


def task(
    reference: Callable[..., Any] | None = None,
    /,
    *,
    points: float = 1,
    hints: Sequence[str] = (),
    uses: Sequence[str | Callable[..., Any]] = (),
    scratch: bool = False,
    forbid: Sequence[str] = (),
    unchanged: bool = False,
    compare: Callable[[Any], Any] | None = None,
    plot: bool = False,
    seconds: float = limits.TASK_SECONDS,
    visible_share: float = 0.25,
) -> Any:
    """Mark a function or class as the reference of a task. docs/api.md describes the options."""
    return _marker(
        reference,
        False,
        compare,
        points=points,
        hints=_listed(hints),
        uses=[getattr(used, "__name__", used) for used in _listed(uses)],
        forbid=[*(SCRATCH_LIBRARIES if scratch else ()), *_listed(forbid)],
        unchanged=unchanged,
        plot=plot,
        seconds=seconds,
        visible_share=visible_share,
    )


def value(
    reference: Callable[[], Any] | None = None,
    /,
    *,
    points: float = 1,
    hints: Sequence[str] = (),
    compare: Callable[[Any], Any] | None = None,
    seconds: float = limits.TASK_SECONDS,
    visible_share: float = 0.25,
) -> Any:
    """Mark a function without parameters whose result the student must leave in a variable of its name."""
    return _marker(
        reference,
        True,
        compare,
        points=points,
        hints=_listed(hints),
        seconds=seconds,
        visible_share=visible_share,
    )


def _listed(given: Any) -> list[Any]:
    """Take a lone item, such as ("one hint") without its comma, as a list of one."""
    return [given] if isinstance(given, str) or callable(given) else list(given)


def _marker(bare: Any, is_value: bool, compare: Callable[[Any], Any] | None, **options: Any) -> Any:
    """Return the decorator; or, where it was written without brackets, apply it to `bare`."""
    if bare is not None and not callable(bare):
        raise TypeError(f"name each option, as in @{'value' if is_value else 'task'}(points=2)")
    if compare is not None and not callable(compare):
        raise TypeError(
            "compare takes a function, such as `unordered`; for a tolerance, use within() in a check"
        )

    def mark(reference: Any) -> Any:
        declaration = Declaration(reference, is_value, compare, options)
        reference.__task__ = declaration
        reference.mistake = declaration.mistake
        reference.expects = declaration.expects
        return reference

    return mark if bare is None else mark(bare)
