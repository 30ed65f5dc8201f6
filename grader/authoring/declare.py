"""What an author calls to declare tasks. docs/api.md describes the options.

These functions only return a record. The reference's runner reads each answer where its task is declared.
"""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from pathlib import PurePosixPath
from string import ascii_uppercase
from typing import Any, ParamSpec, TypeVar

from grader.model import limits
from grader.model.declaration import SCRATCH_LIBRARIES, Declaration, OtherData, Solution
from grader.model.errors import CourseError, unknown
from grader.model.topic import Kind

Arguments = ParamSpec("Arguments")
Declared = TypeVar("Declared")
Compare = Callable[[Any], Any] | None


def _as_in(example: str) -> Callable[[Callable[Arguments, Declared]], Callable[Arguments, Declared]]:
    """Answer a call that does not fit the signature with an example, and not with a TypeError."""

    def explain(declare: Callable[Arguments, Declared]) -> Callable[Arguments, Declared]:
        signature = inspect.signature(declare)
        named = [p.name for p in signature.parameters.values() if p.kind >= p.POSITIONAL_OR_KEYWORD]
        named = [name for name in named if name != "variables"]

        @wraps(declare)
        def checked(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Declared:
            for option in kwargs.keys() - set(named):
                raise CourseError(unknown(f"option of {declare.__name__}() called", option, named))
            try:
                signature.bind(*args, **kwargs)
            except TypeError:
                raise CourseError(f"name each option, as in {example}.") from None
            return declare(*args, **kwargs)

        return checked

    return explain


@_as_in("@task(points=2)")
def task(
    reference: Callable[..., Any] | None = None,
    /,
    *,
    points: float = 1,
    bonus: bool = False,
    hints: Sequence[str] = (),
    uses: Sequence[Any] = (),
    scratch: bool = False,
    forbid: Sequence[str] = (),
    loops: bool = True,
    unchanged: bool = False,
    compare: Compare = None,
    plot: bool = False,
    seconds: float = limits.TASK_SECONDS,
    visible_share: float = 0.25,
) -> Any:
    """Mark a function or class as the reference of a task."""
    _require(reference is None or callable(reference), "name each option, as in @task(points=2).")
    options = _common(points, bonus, hints, uses) | {
        "forbid": [*(SCRATCH_LIBRARIES if scratch else ()), *_listed(forbid)],
        "loops": loops,
        "unchanged": unchanged,
        "plot": plot,
        "seconds": seconds,
        "visible_share": visible_share,
    }
    return _decorator(reference, "function", options, compare)


@_as_in('value("mean_age", points=2)')
def value(
    *variables: Any,
    name: str = "",
    plot: bool = False,
    printed: bool = False,
    computed: bool = False,
    points: float = 1,
    bonus: bool = False,
    hints: Sequence[str] = (),
    uses: Sequence[Any] = (),
    loops: bool = True,
    compare: Compare = None,
    seconds: float = limits.TASK_SECONDS,
    visible_share: float | None = None,
) -> Any:
    """Ask for these variables as they stand here, or for what the answer above draws or prints.

    As a decorator, it marks a function without parameters, whose result the student leaves in a variable.
    """
    options = _common(points, bonus, hints, uses) | {"loops": loops, "seconds": seconds, "computed": computed}
    if not (name or plot or printed) and len(variables) <= 1 and all(map(inspect.isfunction, variables)):
        options["visible_share"] = (0 if computed else 0.25) if visible_share is None else visible_share
        return _decorator(next(iter(variables), None), "value", options, compare)
    _require(
        all(isinstance(each, str) and each.isidentifier() for each in variables),
        'give each variable\'s name in quotes, and name each option, as in value("mean_age", points=2).',
    )
    _require(
        bool(variables) + bool(plot) + bool(printed) == 1,
        "a value is one of these: the variables that you name, plot=True or printed=True.",
    )
    _require(name or variables, 'give the task a name, as in value(plot=True, name="histogram").')
    options |= {"variables": list(dict.fromkeys(variables)), "plot": plot, "printed": printed}
    options["visible_share"] = visible_share or 0
    return Declaration(name or variables[0], "value", options, _compare(compare))


@_as_in('question("q1", points=2)')
def question(
    name: str,
    *,
    points: float = 1,
    all_or_nothing: bool = False,
    seed: int | Mapping[str, int] | None = None,
    bonus: bool = False,
    hints: Sequence[str] = (),
    seconds: float = limits.TASK_SECONDS,
) -> Declaration:
    """Ask for whatever the checks read. `q1.total` in a check is the student's `total`, as it stands here."""
    options = {"question": True, "all_or_nothing": all_or_nothing, "seed": seed, "seconds": seconds}
    return Declaration(name, "value", _common(points, bonus, hints, ()) | options)


@_as_in('choice("best", {"Recall": True, "Accuracy": "Why this is wrong."}, points=2)')
def choice(
    name: str,
    options: Mapping[str, bool | str],
    *,
    multiple: bool = False,
    practice: bool = False,
    points: float = 1,
    bonus: bool = False,
    hints: Sequence[str] = (),
) -> Declaration:
    """Ask for a choice. A right option has True; a wrong one has False, or a reply to whoever picks it."""
    _require(
        isinstance(options, Mapping) and all(isinstance(each, bool | str) for each in options.values()),
        'give the options as a dict, as in {"Recall": True, "Accuracy": "Why this is wrong.", "F1": False}.',
    )
    _require(2 <= len(options) <= len(ascii_uppercase), "a choice needs from 2 to 26 different options.")
    verdicts = dict(zip(ascii_uppercase, options.values(), strict=False))
    right = [letter for letter, verdict in verdicts.items() if verdict is True]
    replies = {letter: reply for letter, reply in verdicts.items() if reply and isinstance(reply, str)}
    _require(right, 'no option is right; give the right one True, as in {"Recall": True}.')
    fields = _common(points, bonus, hints, ()) | {
        "options": [str(option) for option in options],
        "multiple": multiple or len(right) > 1,
        "practice": practice,
        "visible_share": 0,
    }
    return Declaration(name, "choice", fields, guide={"right": right, "replies": replies})


@_as_in('written("discussion", points=3, rubric={"Names the cost of a miss": 2})')
def written(
    name: str,
    *,
    plot: bool = False,
    code: bool = False,
    answer: str = "",
    rubric: Mapping[str, float] | None = None,
    visible_share: float = 0.25,
    points: float = 1,
    bonus: bool = False,
    hints: Sequence[str] = (),
) -> Declaration:
    """Ask for prose, code or a plot that a person marks."""
    _require(
        isinstance(rubric, Mapping | None)
        and all(isinstance(k, str) and isinstance(v, int | float) for k, v in (rubric or {}).items()),
        'give the rubric as a dict of items and their points, as in {"Names the cost of a miss": 2}.',
    )
    guide = {"model_answer": answer, "rubric": dict(rubric or {})}
    return Declaration(
        name,
        "written",
        _common(points, bonus, hints, ()) | {"plot": plot, "code": code, "visible_share": visible_share},
        guide=guide,
    )


@_as_in('file("clean.csv", points=2)')
def file(
    path: str,
    *,
    name: str = "",
    computed: bool = False,
    points: float = 1,
    bonus: bool = False,
    hints: Sequence[str] = (),
    uses: Sequence[Any] = (),
    compare: Compare = None,
    visible_share: float = 0,
) -> Declaration:
    """Ask for a file, which the student's code writes or the student hands in."""
    inside = PurePosixPath(path if isinstance(path, str) else "")
    _require(
        inside.name and not inside.is_absolute() and ".." not in inside.parts,
        "give the file's path in quotes, starting from the notebook's folder, as in file(\"clean.csv\").",
    )
    options = _common(points, bonus, hints, uses) | {"file": str(inside), "visible_share": visible_share}
    return Declaration(name or inside.stem, "file", options | {"computed": computed}, _compare(compare))


@_as_in('other_data("people.csv", draw)')
def other_data(
    table: str, /, draw: Callable[[Any, Any], Any] | None = None, *, variants: int = 0
) -> OtherData:
    """Say that a table has other versions: some of its rows, or what `draw(table, rng)` returns.

    With `variants`, each student works on one of that many.
    """
    _require(
        draw is None or callable(draw), "pass a function that takes the table and `rng`, and returns a table."
    )
    return OtherData(table, draw)


def visible(check: Solution) -> Solution:
    """Give students a check that is written beside its task. Without this, such a check is hidden."""
    _require(callable(check), "write @visible, without brackets, above a test function.")
    return check


def _common(points: float, bonus: bool, hints: Sequence[str], uses: Sequence[Any]) -> dict[str, Any]:
    names = [u.name if isinstance(u, Declaration) else getattr(u, "__name__", u) for u in _listed(uses)]
    _require(all(isinstance(name, str) for name in names), 'name the tasks in quotes: uses=["slope"].')
    return {"points": points, "bonus": bonus, "hints": _listed(hints), "uses": names}


def _listed(given: Any) -> list[Any]:
    """Take a lone item, such as ("one hint") without its comma, as a list of one."""
    return list(given) if isinstance(given, list | tuple | set) else [given]


def _compare(compare: Compare) -> Compare:
    advice = "for a tolerance, write compare=lambda right: within(right, abs=0.01)"
    _require(
        compare is None or callable(compare), f"compare takes a function, such as `unordered`; {advice}."
    )
    return compare


def _require(holds: object, remedy: str) -> None:
    if not holds:
        raise CourseError(remedy)


def _decorator(bare: Any, kind: Kind, options: dict[str, Any], compare: Compare) -> Any:
    """Return the decorator; or, where it was written without brackets, apply it to `bare`."""
    _compare(compare)

    def mark(reference: Any) -> Any:
        _require(hasattr(reference, "__name__"), "put this decorator right above a `def` or a `class`.")
        own: Kind = "class" if kind == "function" and inspect.isclass(reference) else kind
        declaration = Declaration(reference.__name__, own, options, compare, reference)
        reference.__task__ = declaration
        reference.mistake = declaration.mistake
        reference.expects = declaration.expects
        return reference

    return mark if bare is None else mark(bare)
