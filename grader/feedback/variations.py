"""Makes small new inputs from given ones. Whether one suits the task is decided elsewhere, by its traits."""

import math
from collections.abc import Callable
from itertools import permutations
from random import Random
from typing import Any

import numpy as np

from grader.checking.values import is_pandas, is_sequence
from grader.feedback.inputs import (
    Arguments,
    cells_of,
    columns_of,
    has_fields,
    is_collection,
    is_regrouping,
    rows_of,
)

_ROWS = (0, 1, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 6, 8, 12)
Change = Callable[[list[Any]], list[Any]]
Picks = dict[int, list[int]]  # for each length, the positions to keep


def shrunk(arguments: Arguments, luck: Random) -> Arguments:
    """Keep a few rows and columns, with few digits. What had equal lengths still has."""
    picks: Picks = {}
    for value in arguments.values():
        if (width := len(columns_of(value))) and not has_fields(value):
            picks.setdefault(width, sorted(luck.sample(range(width), min(width, luck.choice((2, 2, 3))))))
    for value in filter(is_collection, arguments.values()):
        count = min(len(value), luck.choice(_ROWS))
        is_run = luck.random() < 0.2
        rows = list(range(count)) if is_run else sorted(luck.sample(range(len(value)), count))
        picks.setdefault(len(value), rows)
    digits = luck.choice((2, 2, 3))
    named = [cell for value in arguments.values() if not hasattr(value, "ndim") for cell in cells_of(value)]
    smaller = {name: _taken(value, picks, named, luck) for name, value in arguments.items()}
    if not picks:
        smaller = {name: _shortened(value, luck) for name, value in smaller.items()}
    return {
        name: _changed(value, lambda cells: [_rounded(cell, digits) for cell in cells], None)
        for name, value in smaller.items()
    }


def tweaked(arguments: Arguments, others: list[Arguments], luck: Random) -> Arguments:
    """Change one argument a little. `others` supply the values that it has in other calls."""
    name = luck.choice(list(arguments))
    value, known = arguments[name], [other[name] for other in others if name in other]
    if not is_collection(value):
        return arguments | {name: _other_scalar(value, known, arguments, luck)}
    if luck.random() < 0.1:
        return arguments | {name: _other_container(value, luck)}
    if luck.random() < 0.1:
        relabel = luck.choice((_as_text, _shifted))
        return {
            name: _changed(each, lambda cells: list(map(relabel, cells)), None)
            if is_collection(each)
            else relabel(each)
            if each in cells_of(value)
            else each
            for name, each in arguments.items()
        }
    seed = luck.random()
    return arguments | {
        name: _changed(
            value, lambda cells: _tweak(cells, Random(seed)), luck if luck.random() < 0.7 else None
        )
    }


def realigned(arguments: Arguments, original: Arguments) -> Arguments:
    """Where one argument held the items of another's groups, make it do so again."""
    for (name, groups), (other, whole) in permutations(original.items(), 2):
        if type(whole) in (list, np.ndarray) and is_regrouping(groups, whole):
            cells = cells_of(arguments[name])
            return arguments | {other: cells if type(whole) is list else np.array(cells)}
    return arguments


def _taken(value: Any, picks: Picks, named: list[Any], luck: Random) -> Any:
    if not is_collection(value):
        return value
    rows, width = picks[len(value)], len(columns_of(value))
    if is_pandas(value, "DataFrame", "Series"):
        table = value.iloc[rows]
        if width > 4:
            kept = luck.sample(list(table.columns), luck.choice((2, 3, min(width, 6))))
            table = table[[name for name in table.columns if name in kept or name in named]]
        return table.reset_index(drop=True) if value.index.tolist() == list(range(len(value))) else table
    if isinstance(value, np.ndarray):
        return value[rows][:, picks[width]] if width else value[rows]
    if isinstance(value, dict):
        is_record = len(value) <= 4 or len(set(map(type, value.values()))) > 1
        return value if is_record else dict(map(list(value.items()).__getitem__, rows))
    if isinstance(value, tuple) and len(set(map(type, value))) > 1:
        return value  # separate things, not items
    items = list(map(rows_of(value).__getitem__, rows))
    if width and not has_fields(value):
        items = [[row[column] for column in picks[width]] for row in items]
    elif not width and len({len(row) for row in rows_of(value) if is_sequence(row)}) > 1:
        items = [row[:4] for row in items]
    return type(value)(items)


def _shortened(value: Any, luck: Random) -> Any:
    if not isinstance(value, str) or luck.random() < 0.3:
        return value
    glue = " " if " " in value else ""
    parts = value.split(" ") if glue else list(value)
    kept = luck.sample(range(len(parts)), min(len(parts), luck.choice(_ROWS)))
    return glue.join(parts[position] for position in sorted(kept))


def _rounded(cell: Any, digits: int) -> Any:
    return float(f"{cell:.{digits}g}") if isinstance(cell, float) and abs(cell) < 1000 else cell


def _shifted(cell: Any) -> Any:
    return cell + 2 if type(cell) is int else cell


def _as_text(cell: Any) -> Any:
    return chr(ord("a") + cell % 26) if type(cell) is int else cell


def _changed(value: Any, change: Change, luck: Random | None) -> Any:
    """Change the cells of one column or inner list, or of them all if there is no `luck` to choose one."""
    if not is_collection(value) or not len(value):
        return value
    if columns := columns_of(value):
        chosen = [luck.choice(list(columns))] if luck else list(columns)
        new = {name: change(columns[name]) for name in chosen}
        if is_pandas(value, "DataFrame"):
            table = value.copy()
            for name in (name for name in chosen if repr(new[name]) != repr(columns[name])):
                table[name] = new[name]
            return table
        rows = list(zip(*(columns | new).values(), strict=True))
        if isinstance(value, np.ndarray):
            return np.array(rows, object if value.dtype == object else None)
        kind = type(value[0])
        return type(value)(kind(zip(columns, row, strict=True) if kind is dict else row) for row in rows)
    items = rows_of(value)
    if any(map(is_collection, items)):
        at = luck.randrange(len(items)) if luck else None
        items = [_changed(item, change, luck) if at in (None, n) else item for n, item in enumerate(items)]
    elif repr(changed := change(items)) == repr(items):
        return value
    else:
        items = changed
    if is_pandas(value, "Series"):
        return type(value)(items, value.index, name=value.name)
    if isinstance(value, dict):
        return dict(zip(value, items, strict=True))
    return np.array(items) if isinstance(value, np.ndarray) else type(value)(items)


def _tweak(cells: list[Any], luck: Random) -> list[Any]:
    at, other = luck.randrange(len(cells)), luck.choice(cells)

    def put(cell: Any) -> list[Any]:
        return [*cells[:at], cell, *cells[at + 1 :]]

    options = [luck.sample(cells, len(cells)), cells[::-1], [other] * len(cells), put(math.nan)]
    options += [put(other), put(cells[at - 1]), luck.choices(cells, k=len(cells))]
    if all(type(cell) is str for cell in cells):
        options += [put("z"), put(other.upper()), put(""), put(None)]
    elif all(type(cell) in (int, float) and math.isfinite(cell) for cell in cells):
        kind = type(other)
        options += [put(-cells[at]), put(kind(0)), put(kind(1)), put(max(cells) + 1)]
        options += [put(kind(luck.choice((-1000, 1000)))), [-abs(cell) - 1 for cell in cells]]
        options += [[round(cell) if kind is float else cell + 0.5 for cell in cells]]
        options += [[kind(luck.randrange(top)) for _ in cells] for top in (4, 10, 10)]
        if cells == sorted(cells) and luck.random() < 0.6:
            return sorted(luck.choice(options))
    return luck.choice(options)


def _other_container(value: Any, luck: Random) -> Any:
    if is_pandas(value, "DataFrame", "Series"):
        return value.set_axis(luck.sample(range(10, 30), len(value)))
    if isinstance(value, np.ndarray):
        return value.tolist()
    return luck.choice((list, tuple, np.array))(value) if type(value) in (list, tuple) else value


def _other_scalar(value: Any, known: list[Any], arguments: Arguments, luck: Random) -> Any:
    collections = list(filter(is_collection, arguments.values()))
    alike = [cell for each in collections for cell in cells_of(each) if type(cell) is type(value)]
    groups = [known]
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        groups += [[0, 1, 2, 3, -1, value - 1, value + 1], [len(each) for each in collections]]
        groups += [alike, alike, [cell + step for cell in alike for step in (-1, 1)]]
    elif isinstance(value, float):
        groups += [[0.0, 1.0, 0.5, value / 2, value * 2, -value], alike]
    elif isinstance(value, str):
        groups += [alike] if collections else [[value.title(), value[::-1], value + value[-1:]]]
    return luck.choice(luck.choice([group for group in groups if group] or [[value]]))
