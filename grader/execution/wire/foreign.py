"""Takes the data out of other libraries' arrays and tables, by the methods they have. None is imported."""

import sys
from dataclasses import dataclass
from types import GeneratorType
from typing import Any

import numpy as np


@dataclass
class Columns:
    """A table without an index."""

    names: list[Any]
    cells: list[Any]


def data_of(value: Any) -> Any:
    """Return `value` as NumPy, pandas or `Columns` data, or as it is if it holds none."""

    def has(*names: str) -> bool:
        return all(hasattr(type(value), name) for name in names)

    if has("set_table_styles"):  # a pandas Styler
        return value.data
    if has("collect", "collect_schema"):  # a lazy frame
        return data_of(value.collect())
    if has("dims", "to_pandas") and value.ndim in (1, 2):  # xarray
        return value.to_pandas()
    if has("__dask_graph__", "compute") and value.__dask_graph__() is not None:
        return data_of(value.compute())
    if has("fetchnumpy", "df"):  # a DuckDB query
        frame = value.df()
        return Columns(list(frame.columns), [column.to_numpy() for _, column in frame.items()])
    if has("columns") and (has("__arrow_c_stream__") or has("__dataframe__")):
        names = list(value.column_names if has("column_names") else value.columns)
        return Columns(names, [_array(value[name]) for name in names])
    if has("as_py"):  # an Arrow scalar
        return value.as_py()
    if has("detach", "to_dense"):  # a PyTorch tensor; NumPy has no bfloat16
        dense = value.detach().to_dense()
        return (dense.float() if "bfloat" in str(dense.dtype) else dense).numpy(force=True)[()]
    return _array(value)[()] if has("__array__") else value


def _array(column: Any) -> Any:
    dtype = getattr(column, "dtype", getattr(column, "type", None))
    if getattr(dtype, "time_zone", None) or getattr(dtype, "tz", None):  # which NumPy would drop
        return np.array(column.to_pylist() if hasattr(column, "to_pylist") else list(column), object)
    return np.asarray(column)


def class_names(value: Any) -> list[str]:
    """Return each dotted name under which an imported module holds a class of `value`.

    A class may call itself anything, so a name counts only if it leads back to that very class.
    """
    names = ["types.GeneratorType"] * (type(value) is GeneratorType)
    for kind in type(value).__mro__[:-1]:
        path = str(kind.__module__)
        while path:
            members = getattr(sys.modules.get(path), "__dict__", {})
            if members.get("__spec__") and members.get(kind.__name__) is kind:
                names.append(f"{path}.{kind.__name__}")
            path = path.rpartition(".")[0]
    return names
