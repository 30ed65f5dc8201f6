"""Says how an answer differs from the expected one, coarse to fine: nothing, kind, shape, labels, cells."""

from collections import Counter, defaultdict
from typing import Any, NamedTuple

import numpy as np

from grader.checking import rows as table_rows
from grader.checking.closeness import Tolerance, close, is_close
from grader.checking.show import both, text
from grader.checking.values import (
    NUMBERS,
    as_float,
    canonical,
    example_of,
    is_missing,
    is_pandas,
    is_sequence,
    items_of,
    kind_of,
    numeric,
)
from grader.execution.plot_data import plotted
from grader.execution.wire import is_sparse
from grader.model.figure import Figure
from grader.model.matchers import Matcher

# In place of `where`: only the verdict is wanted. Most differences are never shown, and wording them is slow.
_QUIET = "(quiet)"
_PLAIN = (str, int, float, bool)


class _Rules(NamedTuple):
    """What the matchers around a value have asked for."""

    tolerance: Tolerance | None
    in_order: bool = False
    ignore_index: bool = False


def difference(got: Any, expected: Any, tolerance: Tolerance | None = None) -> str | None:
    """Return a sentence on the first difference, or None if `got` is right."""
    if got is None and expected is not None:
        return "Your function returned nothing (None). Is a `return` missing on this path?"
    try:
        found = _differ(got, expected, _Rules(tolerance), "")
    except Exception:  # an answer too odd even to inspect is not the expected one
        found = "the answer is not of the expected form."
    return found[0].upper() + found[1:] if found else None


def agrees(got: Any, expected: Any, tolerance: Tolerance | None = None) -> bool:
    try:
        return (got is not None or expected is None) and not _differ(got, expected, _Rules(tolerance), _QUIET)
    except Exception:
        return False


def _at(where: str, claim: str) -> str:
    return f"{where}: {claim}" if where else claim


def _inside(where: str, part: str) -> str:
    return where if where is _QUIET else f"{where}, {part}" if where else part


def _wrong_kind(got: Any, wanted: str, where: str) -> str:
    return _at(where, f"expected {wanted}, but got {kind_of(got)}.")


def _unequal(got: Any, expected: Any, where: str) -> str:
    return where if where is _QUIET else _at(where, "got {}, expected {}.".format(*both(got, expected, 60)))


def _differ(got: Any, expected: Any, rules: _Rules, where: str) -> str | None:
    if type(expected) in _PLAIN or isinstance(expected, np.generic):
        same = type(got) is type(expected) and got == expected
        return None if same else _scalar(got, expected, rules, where)
    if isinstance(expected, Matcher):
        return _match(got, expected, rules, where)
    if is_sparse(got) or is_sparse(expected):
        return _sparse(got, expected, rules, where)
    if isinstance(got, Figure) and isinstance(expected, dict):
        return _differ(plotted(got), expected, rules, where)
    if isinstance(expected, dict):
        return _mapping(got, expected, rules, where)
    if isinstance(expected, set | frozenset):
        return _unordered(got, list(expected), rules, where)
    if is_pandas(expected, "DataFrame", "Series"):
        return _labelled(got, expected, rules, where)
    if is_sequence(expected):
        return _sequence(got, expected, rules, where)
    return _scalar(got, expected[()] if isinstance(expected, np.ndarray) else expected, rules, where)


def _sparse(got: Any, expected: Any, rules: _Rules, where: str) -> str | None:
    """Only the places where either has an entry are compared, so a large matrix is never made dense."""
    ours, theirs = (each if is_sparse(each) else numeric(each) for each in (got, expected))
    if ours is None or theirs is None:
        return _wrong_kind(got, kind_of(expected), where)
    if ours.shape != theirs.shape:
        return _at(where, f"got shape {ours.shape}, expected {theirs.shape}.")
    places = np.unique(np.hstack([ours.nonzero(), theirs.nonzero()]), axis=1)
    if not places.size:
        return None
    mine, wanted = (np.ravel((m.tocsr() if is_sparse(m) else m)[tuple(places)]) for m in (ours, theirs))
    for at in np.flatnonzero(~close(mine, wanted, rules.tolerance))[:1]:
        place = ", column ".join(map(str, places[:, at]))
        return _unequal(mine[at], wanted[at], _inside(where, f"row {place}"))
    return None


def _scalar(got: Any, expected: Any, rules: _Rules, where: str) -> str | None:
    if not isinstance(got, NUMBERS) and getattr(got, "size", 0) == 1 and hasattr(got, "ndim"):
        got = np.asarray(got).reshape(-1)[0]
    if is_missing(expected) or is_missing(got):
        return None if is_missing(expected) and is_missing(got) else _unequal(got, expected, where)
    if isinstance(expected, NUMBERS) and not isinstance(expected, np.timedelta64):
        if not isinstance(got, NUMBERS):
            return _wrong_kind(got, kind_of(expected), where)
        if (
            rules.tolerance is None
            and isinstance(got, int | np.integer)
            and isinstance(expected, int | np.integer)
        ):
            return None if int(got) == int(expected) else _unequal(got, expected, where)
        near = is_close(as_float(got), as_float(expected), rules.tolerance)
        return None if near else _unequal(got, expected, where)
    if is_pandas(expected, "Interval") and is_pandas(got, "Interval") and got.closed == expected.closed:
        ends = _differ([got.left, got.right], [expected.left, expected.right], rules, _QUIET)
        return _unequal(got, expected, where) if ends else None
    if is_sequence(got) or isinstance(expected, str) != isinstance(got, str):
        return _wrong_kind(got, kind_of(expected), where)
    return None if got == expected else _unequal(got, expected, where)


def _sequence(got: Any, expected: Any, rules: _Rules, where: str, rows: Any = None) -> str | None:
    if not is_sequence(got):
        return _wrong_kind(got, f"{kind_of(expected)} of {len(expected)}", where)
    # A tuple holds separate things, such as a threshold and its score.
    theirs = None if isinstance(expected, tuple) else numeric(expected)
    if is_pandas(got, "DataFrame") and got.shape[1] == 1 and not any(map(is_sequence, items_of(expected))):
        got = got.iloc[:, 0]
    ours = None if theirs is None else numeric(got)
    if ours is not None:
        return _block(ours, theirs, rules, where, rows)
    if len(got) != len(expected):
        return _at(where, f"got {len(got)} items, expected {len(expected)}.")
    for position, (mine, wanted) in enumerate(zip(items_of(got), items_of(expected), strict=True)):
        if type(mine) is type(wanted) and type(mine) in _PLAIN and mine == wanted:
            continue
        place = f"index {position}" if rows is None else f"row {text(rows[position], 40)}"
        if isinstance(expected, tuple):
            place = f"item {position + 1} of {len(expected)}"
        if found := _differ(mine, wanted, rules, _inside(where, place)):
            return found
    return None


def _block(got: Any, expected: Any, rules: _Rules, where: str, rows: Any) -> str | None:
    if got.shape != expected.shape:
        if not got.size and not expected.size and len(got) == len(expected):
            return None
        if got.ndim == expected.ndim == 1:
            return _at(where, f"got {len(got)} values, expected {len(expected)}.")
        return _at(where, f"got shape {got.shape}, expected {expected.shape}.")
    wrong = got != expected
    if wrong.any() and (rules.tolerance or "f" in got.dtype.kind + expected.dtype.kind):
        wrong &= ~close(got, expected, rules.tolerance)
    if not wrong.any():
        return None
    if where is _QUIET:
        return where
    places = np.argwhere(wrong)
    first = tuple(places[0].tolist())
    if len(first) == 2:
        place = f"row {first[0]}, column {first[1]}"
    else:
        place = f"index {', '.join(map(str, first))}" if rows is None else f"row {text(rows[first[0]], 40)}"
    sentence = _unequal(got[first], expected[first], _inside(where, place))
    if len(places) == 1:
        return sentence
    lines = [
        name for axis, name in enumerate(("row", "column")) if got.ndim == 2 and np.ptp(places[:, axis]) == 0
    ]
    return (
        f"{sentence} {len(places)} of {got.size} values differ{f', all in that {lines[0]}' if lines else ''}."
    )


def _labelled(got: Any, expected: Any, rules: _Rules, where: str) -> str | None:
    if isinstance(got, dict):
        return _mapping(got, {label: expected[label] for label in expected.keys()}, rules, where)  # noqa: SIM118
    got, expected = _alike(got, expected)
    is_table = expected.ndim == 2
    if not is_pandas(got, type(expected).__name__):
        if not is_sequence(got):
            return _wrong_kind(got, kind_of(expected), where)
        return _sequence(got, expected.to_numpy(), rules, where)
    if is_table and (found := _labels(list(got.columns), list(expected.columns), "column", where)):
        return found
    if len(got) != len(expected):
        return _at(where, f"got {len(got)} rows, expected {len(expected)}.")
    ours, theirs = list(got.index), list(expected.index)
    if _has_labels(got, expected, rules) and _sequence(ours, theirs, rules, _QUIET):
        order = table_rows.positions_of(ours, theirs)
        is_free = order is not None and not rules.in_order and not table_rows.is_sorted_by_values(expected)
        if not is_table and table_rows.is_renumbered(got, expected):
            if is_free and not _cells(got.iloc[order], expected, rules, _QUIET):
                return None
        elif order is None:
            return _labels(ours, theirs, "row label", where) or _at(where, "the row labels differ.")
        elif is_free:
            got = got.iloc[order]
        else:
            return _at(where, "the rows have the right labels, but in another order.")
    return _cells(got, expected, rules, where)


def _alike(got: Any, expected: Any) -> tuple[Any, Any]:
    """Give both tables the same form, where they differ only in how they hold their data."""
    if is_pandas(got, "DataFrame", "Series"):
        got, expected = table_rows.with_index_of(expected, got), table_rows.with_index_of(got, expected)
        if got.ndim > expected.ndim and got.shape[1] == 1:
            got = got.iloc[:, 0]
    return got, expected


def _has_labels(got: Any, expected: Any, rules: _Rules) -> bool:
    return not rules.ignore_index and table_rows.has_index(got) and table_rows.has_index(expected)


def _cells(got: Any, expected: Any, rules: _Rules, where: str) -> str | None:
    theirs = list(expected.index)
    if expected.ndim == 1:
        return _sequence(got.to_numpy(), expected.to_numpy(), rules, where, theirs)
    if list(got.columns) != list(expected.columns):
        got = got[expected.columns]
    for (name, wanted), (_, mine) in zip(expected.items(), got.items(), strict=True):
        place = _inside(where, f"column {text(name, 40)}")
        if found := _sequence(mine.to_numpy(), wanted.to_numpy(), rules, place, theirs):
            return found
    return None


def _labels(ours: list[Any], theirs: list[Any], noun: str, where: str) -> str | None:
    mine, wanted = Counter(ours), Counter(theirs)
    if ours == theirs or where is _QUIET:
        return None if ours == theirs or mine == wanted else where
    claims = [
        f"{noun} {text(next(iter(labels)), 60)} {verb}" + f" (and {len(labels) - 1} more)" * (len(labels) > 1)
        for labels, verb in ((wanted - mine, "is missing"), (mine - wanted, "should not be there"))
        if labels
    ]
    return _at(where, "; ".join(claims) + ".") if claims else None


def _mapping(got: Any, expected: dict[Any, Any], rules: _Rules, where: str) -> str | None:
    if not isinstance(got, dict) and not is_pandas(got, "Series", "DataFrame"):
        return _wrong_kind(got, "a dict", where)
    of_sets = any(isinstance(key, frozenset) for key in expected)
    pairs = [
        (frozenset(key) if of_sets and isinstance(key, tuple) else key, item) for key, item in got.items()
    ]
    if found := _labels([key for key, _ in pairs], list(expected), "key", where):
        return found
    for key, item in pairs:
        if _differ(item, expected[key], rules, _QUIET):
            return _differ(item, expected[key], rules, _inside(where, f"key {text(key, 60)}"))
    return None


def _match(got: Any, matcher: Matcher, rules: _Rules, where: str) -> str | None:
    if matcher.rule == "within":
        return _differ(
            got, matcher.value, rules._replace(tolerance=(matcher.options[0], matcher.options[1])), where
        )
    if matcher.rule == "in_order":
        return _differ(got, matcher.value, rules._replace(in_order=True), where)
    if matcher.rule == "ignore_index":
        return _differ(got, matcher.value, rules._replace(ignore_index=True), where)
    if matcher.rule == "unordered":
        compare = _unordered_rows if is_pandas(matcher.value, "DataFrame") else _unordered
        return compare(got, matcher.value, rules, where)
    if matcher.rule == "partition":
        return _partition(got, matcher.value, where)
    if matcher.rule == "up_to_sign":
        ours, theirs = numeric(got), numeric(matcher.value)
        if ours is not None and ours.shape == theirs.shape:
            with np.errstate(all="ignore"):
                agreement = (ours * theirs).sum(
                    int(matcher.options[0]) if ours.ndim > 1 else None, keepdims=True
                )
            theirs = theirs * np.where(agreement < 0, -1, 1)
        return _differ(got, theirs, rules, where)
    if not all(_differ(got, option, rules, _QUIET) for option in matcher.value):
        return None
    return (
        _differ(got, matcher.value[0], rules, where)
        if len(matcher.value) == 1
        else _unequal(got, matcher, where)
    )


def _unordered_rows(got: Any, expected: Any, rules: _Rules, where: str) -> str | None:
    got, expected = _alike(got, expected)
    if is_pandas(got, "DataFrame"):
        if found := _labels(list(got.columns), list(expected.columns), "column", where):
            return found
        got = got if got.columns.equals(expected.columns) else got[expected.columns]
        is_labelled = _has_labels(got, expected, rules) and not table_rows.has_row_numbers(expected)
        got = list(got.itertuples(is_labelled, None))
        return _unordered(got, list(expected.itertuples(is_labelled, None)), rules, where)
    return _unordered(got, items_of(expected), rules, where)


def _unordered(got: Any, expected: list[Any], rules: _Rules, where: str) -> str | None:
    if not isinstance(got, set | frozenset) and not is_sequence(got):
        return _wrong_kind(got, f"a collection of {len(expected)}", where)
    items = items_of(got)
    if where is _QUIET and len(items) != len(expected):
        return where
    if all(type(item) is str for item in (*items, *expected)) and sorted(items) == sorted(expected):
        return None
    counts = f"got {len(items)} items, expected {len(expected)}; " if len(items) != len(expected) else ""
    if len(items) > 2 * len(expected) + 100:
        return _at(where, counts.removesuffix("; ") + ".")
    spare: dict[Any, list[Any]] = defaultdict(list)
    for item in items:
        spare[canonical(item)].append(item)

    def take(wanted: Any, keys: list[Any]) -> bool:
        for key in keys:
            for position, item in enumerate(spare.get(key, ())):
                if not _differ(item, wanted, rules, _QUIET):
                    del spare[key][position]
                    return True
        return False

    # Exact twins pair off at once; only the rest are tried against each other.
    unpaired = [wanted for wanted in expected if not take(wanted, [canonical(example_of(wanted))])]
    for wanted in unpaired:
        if not take(wanted, [key for key, left in spare.items() if left]):
            return _at(where, f"{counts}{text(wanted, 100)} is missing.")
    extra = [item for left in spare.values() for item in left]
    return _at(where, f"{counts}{text(extra[0], 100)} should not be there.") if extra else None


def _partition(got: Any, expected: list[Any], where: str) -> str | None:
    if not is_sequence(got):
        return _wrong_kind(got, "one label for each row", where)
    if len(got) != len(expected):
        return _at(where, f"got {len(got)} labels, expected {len(expected)}.")
    first_ours: dict[Any, int] = {}
    first_theirs: dict[Any, int] = {}
    for row, (mine, wanted) in enumerate(zip(items_of(got), expected, strict=True)):
        ours, theirs = first_ours.setdefault(canonical(mine), row), first_theirs.setdefault(wanted, row)
        if ours != theirs:
            verdict = (
                "belong together, but you separate them"
                if theirs < ours
                else "belong apart, but you join them"
            )
            return _at(where, f"rows {min(ours, theirs)} and {row} {verdict}.")
    return None
