"""SciPy's sparse matrices, which travel as the places and values of their entries."""

from importlib import import_module
from typing import Any

import numpy as np

from grader.execution.wire.common import WireError

_FORMATS = ("csr", "csc", "coo", "lil", "dok")
_LONGEST_SIDE = 2**24  # each row, or column, of an empty matrix still takes memory


def is_sparse(value: Any) -> bool:
    return type(value).__module__.startswith("scipy.sparse") and hasattr(type(value), "tocoo")


def parts_of(matrix: Any) -> tuple[Any, ...]:
    entries = matrix.tocoo()
    form = matrix.format if matrix.format in _FORMATS else "csr"
    return form, type(matrix).__name__.endswith("array"), entries.shape, entries.coords, entries.data


def build(form: Any, is_array: Any, shape: Any, places: Any, values: Any) -> Any:
    """The constructor checks that each place lies within the shape."""
    if form not in _FORMATS or not all(type(part) is np.ndarray for part in (*places, values)):
        raise WireError("it is not well-formed data")
    if max(shape) > _LONGEST_SIDE:
        raise WireError(f"it has more than the limit of {_LONGEST_SIDE:,} rows or columns")
    sparse = import_module("scipy.sparse")
    return (sparse.coo_array if is_array else sparse.coo_matrix)((values, places), shape).asformat(form)


def cost(form: Any, shape: Any) -> int:
    return 400 + int({"lil": shape[0], "csr": shape[0] // 16, "csc": shape[-1] // 16}.get(form, 0))
