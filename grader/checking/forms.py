"""The form of an answer: its type and shape, in words, whichever container holds it."""

from typing import Any

import numpy as np

from grader.checking.values import NUMBERS, is_pandas, is_sequence, numeric
from grader.model.figure import Figure
from grader.model.kinds import kind
from grader.model.topic import TaskSpec

OBJECT = "an object, such as a model"
_DATA = ("datetime", "pandas", "numpy", "scipy", "builtins")


def named_parts(task: TaskSpec, answer: Any) -> dict[str, Any]:
    """Return the parts of an answer, each under the words that a message uses for it."""
    names = kind(task).variables(task)
    if len(names) > 1:
        return {f"`{name}`": answer[name] for name in names}
    whole = f"The content of {task.file}" if task.file else "Your plot" if task.plot else "Your output"
    return {f"`{names[0]}`" if names else whole: answer}


def form_of(task: TaskSpec, answer: Any) -> str:
    """Return one line for each part of the answer."""
    return "\n".join(forms(part)[0] for part in named_parts(task, answer).values())


def forms(value: Any) -> list[str]:
    """Return the form of a value, and then the other forms that a comparison could accept it for."""
    if value is None:
        return ["None", "a number"]  # for NaN
    if isinstance(value, Figure):
        return [f"a figure with {_count(len(value.panels), 'panel')}"]
    if type(value).__module__.partition(".")[0] not in (*_DATA, "decimal", "fractions", "collections"):
        return [OBJECT]
    if isinstance(value, np.ndarray) and not value.ndim:
        return forms(value.item())
    if isinstance(value, (bool, np.bool_, *NUMBERS)):
        return ["True or False", "a number"][:: 1 if isinstance(value, bool | np.bool_) else -1]
    if isinstance(value, str | bytes):
        return ["text" if isinstance(value, str) else "bytes"]
    if isinstance(value, dict | set | frozenset):
        return [_shaped((len(value),)), *(_table_of(value) if isinstance(value, dict) else ())]
    if not is_sequence(value) and not hasattr(value, "nnz"):
        return ["a single value, such as a date"]
    block = None if hasattr(value, "shape") or isinstance(value, tuple) else numeric(value)
    shape = tuple(getattr(value if block is None else block, "shape", None) or (len(value),))
    others = [_shaped(shape[:1])]  # rows may come as tuples, and a column as a table
    if is_pandas(value, "Series", "DataFrame"):  # labels may be in the index or in columns
        columns = shape[1] if len(shape) > 1 else 1
        widths = range(max(1, columns - 3), columns + value.index.nlevels + 1)
        others += [_shaped((shape[0], width)) for width in widths if _has_labels(value, columns - width)]
        others += [_shaped(shape[1:])] if len(shape) > 1 else []
    elif isinstance(value, list | tuple) and value and is_sequence(value[0]):
        others += [_shaped((len(value), len(value[0])))]
    single = forms(np.asarray(value).reshape(-1)[0]) if getattr(value, "size", 0) == 1 else []
    return [_shaped(shape), *others, *single]


def _has_labels(table: Any, surplus: int) -> bool:
    """Tell whether moving labels between the index and the first columns could explain the surplus."""
    if surplus < 0:
        return all(table.index.names) and -surplus == table.index.nlevels
    return not surplus or not any(table.index.names) and table.iloc[:, 0].dtype.kind != "f"


def _table_of(columns: dict[Any, Any]) -> list[str]:
    first: Any = next(iter(columns.values()), None)
    return [_shaped((len(first), len(columns)))] if is_sequence(first) else []


def _shaped(shape: tuple[int, ...]) -> str:
    if len(shape) == 2:
        return f"a table or array with {_count(shape[0], 'row')} and {_count(shape[1], 'column')}"
    return f"a collection of {_count(shape[0], 'item')}" if len(shape) == 1 else f"an array of shape {shape}"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
