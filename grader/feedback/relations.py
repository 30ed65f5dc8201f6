"""Plain relations between wrong answers and right ones, which need no author to foresee them.

The messages are fixed: a number taken from an answer to a hidden case could carry that case out.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from grader.checking.case_run import CallRun
from grader.checking.closeness import close
from grader.checking.compare import agrees
from grader.checking.values import canonical, is_sequence, items_of, kind_of, numeric
from grader.execution import wire
from grader.model.results import Mistake

GotAndExpected = tuple[Any, Any]  # arrays: (got, expected)
_CHANGES: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "sign": ("Your answers have the right size but the opposite sign.", np.negative),
    "percent": ("Your answers are percentages. Return fractions: 0.25, not 25.", lambda x: 100 * x),
    "one_minus": ("Your answers are 1 minus the right ones: you computed the complement.", lambda x: 1 - x),
    "one_more": ("Your answers are all too large by 1. Check where you start to count.", lambda x: x + 1),
    "one_less": ("Your answers are all too small by 1. Check where you start to count.", lambda x: x - 1),
    "transpose": ("Your table is transposed: its rows should be its columns.", np.transpose),
}
_OPPOSITE = "Your answers are the opposite of the right ones: yes for no, and no for yes."
_KINDS = ("a sequence of values", "a number", "text", "a set", "a dict", "True or False")
OF_VALUES = {
    *_CHANGES,
    "rounding",
    "factor",
    "order",
    "unchanged",
}  # the relations that further inputs can refute


def relation(calls: list[CallRun]) -> Mistake | None:
    """Name the relation that accounts for all the wrong answers among a task's calls."""
    answered = [call for call in calls if not call.answer.reply.fault and not call.request.target]
    compared = [call for call in calls if call.expected and not call.answer.reply.fault]
    wrong = [call for call in compared if call.differs]
    empty = [call for call in answered if call.answer.value is None]
    if empty and len(empty) >= len(answered) / 2 and all(call in empty for call in wrong):
        if sum(bool(call.answer.reply.printed) for call in empty) > 0.75 * len(empty):
            return Mistake(
                "printed", "Your function prints its result, but does not return it. Use `return`."
            )
        return None
    if not wrong:
        changes = any(call.answer.reply.changed for call in answered)
        message = "Your function changes its argument. Copy it first, and return the copy."
        return Mistake("changed_argument", message) if changes else None

    if calls and next((call for call in calls if call.is_wrong), calls[0]).answer.reply.fault:
        return None  # the student is shown that crash, which no relation explains
    if len(compared) > 1 and len({call.answer.reply.value for call in compared}) == 1:
        return None  # one answer to everything is related to the right ones only by chance
    pairs = [_arrays(call) for call in wrong]
    right = [pair for call in compared if not call.differs and (pair := _arrays(call))]
    # Where the numbers are right, the difference lies elsewhere, as in a table's labels.
    if all(pair and not _close(*pair) for pair in pairs):
        with np.errstate(all="ignore"):
            if found := _numeric_relation([pair for pair in pairs if pair], right):
                return found
    if len(wrong) >= min(2, len(compared)) and all(map(_is_reordered, wrong)):
        return Mistake("order", "Your answers hold the right values, but in another order.")
    if len(wrong) > 1 and all(map(_is_its_argument, compared)):
        return Mistake("unchanged", "Your function gives back its argument just as it was.")
    if len(wrong) == len(compared) and len(kinds := set(map(_kinds, wrong))) == 1:
        got, expected = kinds.pop()
        if got != expected and got in _KINDS and expected in _KINDS:
            return Mistake("answer_type", f"Your function returns {got}, but the task asks for {expected}.")
    return None


def _is_its_argument(call: CallRun) -> bool:
    args: list[Any] = wire.decode(call.request.arguments, lambda _: None)[0] if call.request.arguments else []
    return bool(args) and is_sequence(args[0]) and agrees(call.answer.value, args[0])


def _kinds(call: CallRun) -> tuple[str, ...]:
    assert call.expected
    values = call.answer.value, call.expected.value
    return tuple("a sequence of values" if is_sequence(value) else kind_of(value) for value in values)


def _numeric_relation(wrong: list[GotAndExpected], right: list[GotAndExpected]) -> Mistake | None:
    def holds(change: Callable[[Any], Any]) -> bool:
        if not all(_close(got, change(expected)) for got, expected in wrong):
            return False
        # An edge case may be right by a guard of its own; one wrong answer among right ones is chance.
        return sum(not _close(got, change(expected)) for got, expected in right) <= len(wrong) // 2

    values = np.unique(np.concatenate([expected.ravel() for _, expected in wrong])).tolist()
    is_chance = len(values) < 2 and all(value % 1 == 0 for value in values)  # 0 for 1 fits many relations
    for name, (message, change) in _CHANGES.items():
        if holds(change) and (name == "transpose" or not is_chance):
            is_yes_or_no = name == "one_minus" and set(values) == {0, 1}
            return Mistake(name, _OPPOSITE if is_yes_or_no else message)
    for places in range(6, -1, -1):
        if holds(lambda x, places=places: np.round(100 * x, places)) and not is_chance and len(wrong) > 1:  # type: ignore[misc]
            return Mistake("percent", f"{_CHANGES['percent'][0]} Do not round them either.")
    for places in range(6, -1, -1):
        if holds(lambda x, places=places: np.round(x, places)) and (places or len(wrong) > 2):  # type: ignore[misc]
            if any(got.any() for got, _ in wrong):
                return Mistake(
                    "rounding", "Your answers are rounded. Return them unrounded, and round only to print."
                )
            return None
    if all(got.shape == expected.shape for got, expected in wrong):
        ours, theirs = (
            np.nan_to_num(np.concatenate([pair[side].ravel() for pair in wrong])) for side in (0, 1)
        )
        factor = ours @ theirs / (theirs @ theirs)
        varied = len(np.unique(theirs[theirs != 0].round(10))) >= 2
        if varied and abs(factor) > 1e-3 and holds(lambda x: factor * x):
            size = "too large" if abs(factor) > 1 else "too small"
            return Mistake(
                "factor", f"Your answers are all {size} by one constant factor. Check what you divide by."
            )
    return None


def _close(got: Any, expected: Any) -> bool:
    return got.shape == np.shape(expected) and bool(close(got, expected).all())


def _arrays(call: CallRun) -> GotAndExpected | None:
    assert call.expected
    got, expected = call.answer.value, call.expected.value
    if isinstance(got, Mapping) and isinstance(expected, Mapping) and got.keys() == expected.keys():
        got, expected = [got[key] for key in expected], list(expected.values())
    ours, theirs = numeric(got), numeric(expected)
    return None if ours is None or theirs is None else (ours.astype(float), theirs.astype(float))


def _is_reordered(call: CallRun) -> bool:
    assert call.expected
    got, expected = call.answer.value, call.expected.value
    if not (is_sequence(got) and is_sequence(expected)) or len(got) != len(expected):
        return False
    ours, theirs = ([repr(canonical(item)) for item in items_of(value)] for value in (got, expected))
    return ours != theirs and sorted(ours) == sorted(theirs) and len(set(theirs)) > len(theirs) / 2
