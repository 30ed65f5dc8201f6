"""Writes values as a student would type them, and as tables with the differing cells marked."""

import builtins
from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from os.path import commonprefix
from pathlib import PurePath
from typing import Any

import numpy as np

from grader.checking.rows import is_sorted_by_values, positions_of
from grader.checking.values import NUMBERS, as_float, example_of, is_pandas, is_sequence, items_of
from grader.execution.protocol import SENT, Request
from grader.execution.wire import Live, decode, is_sparse
from grader.model.figure import Figure
from grader.model.matchers import Matcher
from grader.model.results import Shown, Table

Differs = Callable[[Any, Any], bool]

_ROWS, _COLUMNS = 10, 8
_SIGNS = dict(
    zip(
        "add sub mul matmul truediv eq ne lt le gt ge".split(),
        "+ - * @ / == != < <= > >=".split(),
        strict=True,
    )
)
_FORMS = {"getitem": "result[{}]", "setitem": "result[{}] = {}", "contains": "{} in result", "data": "result"}
_QUALIFIERS = {"unordered": "in any order", "partition": "in any numbering", "up_to_sign": "up to sign"}


def text(value: Any, room: int = 200, typed: bool = False) -> str:
    """Return `value` on a line of about `room` characters at most; if `typed`, as code to paste."""
    if isinstance(value, bool | np.bool_):
        return str(bool(value))
    if isinstance(value, np.timedelta64):
        return str(value)
    if isinstance(value, int | np.integer):
        return str(value) if abs(int(value)) < 10**30 else f"{as_float(value):.3g}"
    if isinstance(value, NUMBERS):
        number = float(f"{as_float(value):.{12 if typed else 6}g}")
        return repr(number).replace("nan", "np.nan").replace("inf", "np.inf") if typed else repr(number)
    if isinstance(value, str | bytes):
        room = max(room, 20)
        return repr(str(value[:room]) if isinstance(value, str) else value[:room]) + "..." * (
            len(value) > room
        )
    if isinstance(value, Matcher):
        if value.rule == "any_of":
            return _joined("", value.value, "", room, typed, " or ")
        qualifier = f" ({_QUALIFIERS[value.rule]})" if value.rule in _QUALIFIERS else ""
        return text(value.value, room, typed) + qualifier
    if isinstance(value, Live) and value.slot == SENT:
        return value.kind
    if is_sparse(value):
        if np.prod(value.shape) <= 60:
            return f"{type(value).__name__}({text(value.toarray().tolist(), room, typed)})"
        return f"<{type(value).__name__} of shape {value.shape}, with {value.nnz} entries>"
    if isinstance(value, PurePath):
        return f"Path({value.as_posix()!r})"
    if isinstance(value, Live | Figure):
        return f"<{getattr(value, 'kind', 'figure') or 'object'}>"
    if isinstance(value, Mapping):
        return _joined("{", value.items(), "}", room, typed, pairs=True)
    if isinstance(value, set | frozenset):
        members = _joined("{", sorted(islice(value, 200), key=str), "}", room, typed) if value else ""
        return f"frozenset({members})" if isinstance(value, frozenset) else members or "set()"
    if is_pandas(value, "DataFrame"):
        if typed and value.size <= 60:
            columns = {name: column.tolist() for name, column in value.items()}
            return f"pd.DataFrame({text(columns, 3 * room, typed)}{_index(value, room)})"
        return f"<DataFrame, {len(value)} rows, columns {_joined('[', value.columns, ']', room, typed)}>"
    if isinstance(value, tuple) and 1 < len(value) <= 4 and any(map(is_sequence, value)) and not typed:
        return f"({', '.join(text(part, room // len(value)) for part in value)})"  # each part matters
    if isinstance(value, tuple):
        return _joined("(", value, ",)" if len(value) == 1 else ")", room, typed)
    if isinstance(value, list):
        return _joined("[", value, "]", room, typed)
    if typed and is_pandas(value, "Timestamp", "Timedelta"):
        return f"pd.{type(value).__name__}({str(value).removesuffix(' 00:00:00')!r})"
    if typed and is_pandas(value, "Series") and len(value) <= 60:
        name = "" if value.name is None else f", name={text(value.name, room, typed)}"
        return f"pd.Series({text(value.tolist(), room, typed)}{_index(value, room)}{name})"
    if is_sequence(value):
        opening = "array([" if isinstance(value, np.ndarray) else f"{type(value).__name__}(["
        library = "np." if isinstance(value, np.ndarray) else "pd."
        return _joined(
            library + opening if typed else opening,
            items_of(value.iloc[:room] if hasattr(value, "iloc") else value[:room]),
            "])",
            room,
            typed,
        )
    return text(value.item(), room, typed) if isinstance(value, np.ndarray) else str(value)[:room]


def _index(table: Any, room: int) -> str:
    labels = list(table.index)
    if is_pandas(table.index, "DatetimeIndex"):
        days = [str(label).removesuffix(" 00:00:00") for label in labels]
        return f", index=pd.to_datetime({text(days, room)}, format='ISO8601')"
    return "" if labels == list(range(len(table))) else f", index={text(labels, room, typed=True)}"


def _joined(
    opening: str,
    items: Iterable[Any],
    closing: str,
    room: int,
    typed: bool,
    glue: str = ", ",
    *,
    pairs: bool = False,
) -> str:
    parts: list[str] = []
    for item in items:
        if room <= 0:
            parts.append("...")
            break
        shown = [
            text(part, max(room - 2, 12) if _is_flat(part) else room - 2, typed)
            for part in (item if pairs else [item])
        ]
        parts.append(": ".join(shown))
        room -= len(parts[-1]) + len(glue)
    return opening + glue.join(parts) + closing


def _is_flat(value: Any) -> bool:
    """A row of plain values is begun even when room is short; an empty bracket would say nothing."""
    return isinstance(value, list | tuple) and not any(map(is_sequence, value[:3]))


def call_text(name: str, args: Iterable[Any], kwargs: Mapping[str, Any]) -> str:
    values = list(args)
    tables = sum(map(is_sequence, (*values, *kwargs.values())))
    room = max(90, 400 // max(tables, 1))
    parts = [text(value, room, typed=True) for value in values] + [
        f"{k}={text(v, room, typed=True)}" for k, v in kwargs.items()
    ]
    return f"{name}({', '.join(parts)})"


def action_text(request: Request) -> str:
    """Write what a check did with an object, other than calling it."""
    if request.action == "change":
        return "# The check changes values inside an attribute of result."
    args = [text(value, 90, typed=True) for value in decode(request.arguments or b"")[0]]
    if request.action == "set":
        return f"result.{request.member} = {args[0]}"
    name = request.member.strip("_")
    if name in _SIGNS:
        return f"result {_SIGNS[name]} {args[0]}"
    if name in _FORMS:
        return _FORMS[name].format(*args)
    listed = ", ".join(args)
    is_built_in = hasattr(builtins, name)
    return f"{name}(result{listed and ', '}{listed})" if is_built_in else f"result.{request.member}({listed})"


def both(got: Any, expected: Any, room: int = 200) -> tuple[str, str]:
    """Write two values so that their difference shows: long texts are cut to the place of it."""
    if isinstance(got, str) and isinstance(expected, str):
        same = len(commonprefix([got, expected]))
        if same > room // 2 and max(len(got), len(expected)) > room:
            return f"...{text(got[same - 20 :], room)}", f"...{text(expected[same - 20 :], room)}"
    wanted = expected.value if isinstance(expected, Matcher) and expected.rule == "unordered" else None
    if isinstance(got, list) and isinstance(wanted, list) and len(got) + len(wanted) < 2000:
        ours, theirs = set(map(text, got)), set(map(text, wanted))
        # What the other side lacks comes first, and the rest in one order.
        got = sorted(got, key=lambda item: (text(item) in theirs, text(item)))
        expected = Matcher("unordered", sorted(wanted, key=lambda item: (text(item) in ours, text(item))))
    return text(got, room), text(expected, room)


def side_by_side(got: Any, expected: Any, differs: Differs) -> tuple[Shown, Shown]:
    """Show both values; as tables, they show the same window, around the first difference."""
    if isinstance(got, dict) and isinstance(expected, dict) and len(got) + len(expected) < 20_000:
        return _dicts(got, expected, differs)
    tables = _tables(got, expected, differs)
    if isinstance(got, tuple | list) and isinstance(expected, tuple) and len(got) == len(expected):
        wrong = next((n for n, pair in enumerate(zip(got, expected, strict=True)) if differs(*pair)), 0)
        tables = _tables(got[wrong], expected[wrong], differs) if got else (None, None)
        for table in filter(None, tables):
            table.caption = f"This is item {wrong + 1} of {len(got)}. {table.caption}".strip()
    ours, theirs = both(got, expected)
    return Shown(ours, tables[0]), Shown(theirs, tables[1])


def _dicts(got: dict[Any, Any], expected: dict[Any, Any], differs: Differs) -> tuple[Shown, Shown]:
    """Show the keys in one order, those that differ first."""
    if any(isinstance(key, frozenset) for key in expected):
        got = {frozenset(key) if isinstance(key, tuple) else key: item for key, item in got.items()}
    wrong = [
        key
        for key in expected | got
        if key not in got or key not in expected or differs(got[key], expected[key])
    ]
    keys = list(dict.fromkeys([*wrong, *expected]))

    def shown(value: dict[Any, Any]) -> Shown:
        rows = [[text(value[key], 60) if key in value else "(no such key)"] for key in keys[:_ROWS]]
        marked = [(row, 0) for row in range(min(len(wrong), _ROWS))]
        caption = f"{_ROWS} of {len(keys)} keys" if keys[_ROWS:] else ""
        table = Table(["value"], [text(key, 60) for key in keys[:_ROWS]], rows, marked, caption)
        return Shown(text({key: value[key] for key in keys if key in value}), table if keys[1:] else None)

    return shown(got), shown(expected)


def _tables(got: Any, expected: Any, differs: Differs) -> tuple[Table | None, Table | None]:
    ours, theirs = _grids(got, example_of(expected))
    inner, in_order = expected, False
    while isinstance(inner, Matcher) and inner.rule in ("within", "in_order", "ignore_index"):
        inner, in_order = inner.value, in_order or inner.rule != "within"
    positional = not isinstance(inner, Matcher)
    marked: list[tuple[int, int]] = []
    if ours and theirs and positional:
        if is_pandas(got, "DataFrame") and sorted(ours[2]) == sorted(theirs[2]):
            order = [ours[2].index(name) for name in theirs[2]]
            ours = (ours[0][:, order], ours[1], theirs[2])
        by_label = not in_order and all(is_pandas(table, "DataFrame", "Series") for table in (got, inner))
        if (
            by_label
            and len(ours[1]) == len(theirs[1])
            and not is_sorted_by_values(inner)
            and (rows := positions_of(list(ours[1]), list(theirs[1])))
        ):
            ours = (ours[0][rows], ours[1][rows], ours[2])
        if ours[0].shape == theirs[0].shape and len(ours[1]) == len(theirs[1]):
            # In the order of the comparison, so that the sentence and the window speak of one cell.
            step = -1 if is_pandas(got, "DataFrame") and is_pandas(inner, "DataFrame") else 1
            places = (at[::step] for at in islice(np.ndindex(ours[0].shape[::step]), 20_000))
            cells = (at for at in places if differs(ours[0][at], theirs[0][at]))
            marked = [(row, column) for row, column in islice(cells, 200)]
    return _table(ours, marked), _table(theirs, marked)


Grid = tuple[Any, Any, list[str]]  # cells, row labels, column labels


def _grids(got: Any, expected: Any) -> tuple[Grid | None, Grid | None]:
    """Of tables with different lengths only the top is shown, so only that gets cells."""
    are_tables = is_pandas(got, "DataFrame") and is_pandas(expected, "DataFrame")
    most = _ROWS if are_tables and len(got) != len(expected) else None
    return _grid(got, most), _grid(expected, most)


def _grid(value: Any, most_rows: int | None) -> Grid | None:
    if is_pandas(value, "DataFrame"):
        names = [str(name)[:40] for name in value.columns]
        return value.iloc[:most_rows].to_numpy(object), value.index, names
    if not is_sequence(value) or isinstance(value, tuple) or not len(value):
        return None
    try:
        cells = np.array(value, dtype=object)
    except ValueError:
        return None
    if cells.ndim > 2 or not cells.size or any(is_sequence(cell) for cell in cells.flat[:50]):
        return None
    rows = value.index if is_pandas(value, "Series") else range(len(cells))
    if cells.ndim == 1:
        return (cells[:, None], rows, ["value"]) if len(cells) > 1 else None
    return cells, rows, [str(column) for column in range(min(cells.shape[1], 20_000))]


def _table(grid: Grid | None, marked: list[tuple[int, int]]) -> Table | None:
    if grid is None:
        return None
    cells, index, columns = grid
    first = marked[0] if marked else (0, 0)
    rows, across = _window(first[0], len(index), _ROWS), _window(first[1], len(columns), _COLUMNS)
    cut = [
        f"{len(shown)} of {size} {what}"
        for shown, size, what in ((rows, len(index), "rows"), (across, cells.shape[1], "columns"))
        if len(shown) < size
    ]
    return Table(
        columns=[columns[column] for column in across],
        index=[str(index[row])[:40] for row in rows],
        rows=[[text(cells[row, column], 40) for column in across] for row in rows],
        marked=[(r - rows.start, c - across.start) for r, c in marked if r in rows and c in across],
        caption=" and ".join(cut),
    )


def _window(around: int, size: int, most: int) -> range:
    start = max(min(around - 2, size - most), 0) if around >= most else 0
    return range(start, min(start + most, size))
