"""Writes a value as tokens and buffers."""

import datetime
import sys
from array import array
from collections import deque
from collections.abc import Callable, Iterator, Mapping, MappingView, Set
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from pathlib import PurePath
from typing import Any

import msgspec
import numpy as np

from grader.execution.wire import sparse
from grader.execution.wire.common import FOLDER, PANDAS_DTYPE, RECORDS, TIME_ZONE, Extended, Live, WireError
from grader.execution.wire.foreign import Columns, data_of
from grader.model import limits

_BARE = frozenset({type(None), bool, int, float})
_FLAT = _BARE | {str}
_ORDINARY = frozenset({list, tuple, dict, set, np.ndarray, np.float64, np.int64})
_pack = msgspec.msgpack.Encoder().encode


def encode(
    value: Any,
    keep: Callable[[Any], Live] | None = None,
    kept: tuple[type, ...] = (),
    *,
    swap: Callable[[Any], Any] | None = None,
    folder: str = "",
) -> bytes:
    """Encode `value`. `keep` turns whatever is not plain data into a `Live`; without it, that is an error.

    Instances of the `kept` classes are not taken for arrays or tables, even if they convert to one.
    `swap` may give something else to write for any unusual value. Paths in `folder` are sent without it.
    """
    encoder = _Encoder(keep, kept, swap, folder)
    encoder.write(value, 0)
    if folder:
        encoder.tokens = [t.replace(folder, FOLDER) if type(t) is str else t for t in encoder.tokens]
    try:
        return _pack((encoder.tokens, encoder.buffers))
    except (OverflowError, UnicodeEncodeError):
        return _pack(([_spelled_out(token) for token in encoder.tokens], encoder.buffers, True))


def fingerprint(value: Any) -> bytes:
    """Return bytes that change when the data in `value` does. No iterator is used up."""
    unknown = Live(0, 0)
    return encode(value, lambda _: unknown, swap=lambda part: unknown if isinstance(part, Iterator) else part)


def _spelled_out(token: Any) -> Any:
    """MessagePack lacks huge integers and lone surrogates, so a value with either escapes its tokens."""
    if type(token) is str:
        return "s" + token.encode("unicode_escape").decode()
    return f"i{token:x}" if type(token) is int and abs(token) >= 2**63 else token


class _Encoder:
    def __init__(
        self,
        keep: Callable[[Any], Live] | None,
        kept: tuple[type, ...],
        swap: Callable[[Any], Any] | None,
        folder: str,
    ) -> None:
        self.keep, self.kept, self.swap, self.folder = keep, kept, swap, folder
        self.tokens: list[Any] = []
        self.buffers: list[bytes] = []

    def write(self, value: Any, depth: int) -> None:
        kind = type(value)
        if kind in _BARE:
            self.tokens.append(value)
        elif kind is str:
            self.tokens += ("str", value)
        elif depth > limits.REPLY_NESTING:
            raise WireError(f"it is nested more than the limit of {limits.REPLY_NESTING} deep")
        elif kind not in _ORDINARY and self.swap and (other := self.swap(value)) is not value:
            self.write(other, depth + 1)
        elif isinstance(value, list | tuple):
            self.items("list" if isinstance(value, list) else "tuple", value, depth)
        elif isinstance(value, np.ndarray):
            self.array(value, depth)
        elif isinstance(value, np.generic):
            self.numpy_scalar(value, depth)
        elif isinstance(value, set | frozenset):
            # Sorted, so that equal sets give equal bytes under any hash seed.
            self.items("set" if isinstance(value, set) else "frozenset", sorted(value, key=_order), depth)
        elif isinstance(value, Mapping):
            self.tagged("dict", depth - 1, list(value), list(value.values()))
        elif not (self.pandas_value(value, depth) or self.standard_value(value, depth)):
            self.other_value(value, depth)

    def other_value(self, value: Any, depth: int) -> None:
        data = value if isinstance(value, self.kept) else data_of(value)
        if type(value) is Extended:
            self.tagged("extended", depth, value.live, value.data)
        elif sparse.is_sparse(value):
            self.tagged("sparse", depth, *sparse.parts_of(value))
        elif self.folder and isinstance(value, PurePath) and value.is_relative_to(self.folder):
            self.tagged("path", depth, value.relative_to(self.folder).as_posix())
        elif type(data) is Columns:
            self.tagged("columns", depth, data.names, data.cells)
        elif data is not value:
            self.write(data, depth + 1)
        elif type(value) is Live:
            self.live(value, depth)
        elif self.keep is None:
            raise WireError(f"a {type(value).__name__} is not plain data")
        else:
            self.live(self.keep(value), depth)

    def live(self, live: Live, depth: int) -> None:
        if live.classes:
            self.tagged("instance", depth, live.slot, live.index, live.kind, list(live.classes))
        else:
            self.tagged("live", depth, live.slot, live.index, live.kind)

    def tagged(self, tag: str, depth: int, *parts: Any) -> None:
        self.tokens.append(tag)
        for part in parts:
            self.write(part, depth + 1)

    def items(self, tag: str, items: Any, depth: int) -> None:
        if len(self.tokens) + len(items) > limits.REPLY_ITEMS:
            raise WireError(f"it has more than the limit of {limits.REPLY_ITEMS:,} items")
        flat = _FLAT.issuperset(map(type, items))
        self.tokens += (tag, len(items), flat)
        if flat:
            self.tokens += items
        else:
            for item in items:
                self.write(item, depth + 1)

    def array(self, array: Any, depth: int) -> None:
        if type(array).__name__ == "MaskedArray":
            array = array.astype(float).filled(np.nan) if array.mask.any() else array.data
        array = np.asarray(array)
        if array.dtype.kind in "OTV" or not array.itemsize:
            self.tagged("objects", depth, array.shape, array.ravel().tolist())
            return
        if array.nbytes > limits.REPLY_BYTES:
            raise WireError(f"it is over the limit of {limits.REPLY_BYTES // limits.MB} MB")
        self.tokens += ("array", array.dtype.str, array.ndim, *array.shape)
        self.buffers.append(array.tobytes())

    def numpy_scalar(self, value: Any, depth: int) -> None:
        if isinstance(value, np.str_):
            self.tokens += ("np.str", str.__str__(value))
        elif isinstance(value, np.bytes_ | np.void):
            self.write(value.item(), depth + 1)
        else:
            self.tokens += ("scalar", value.dtype.str)
            self.buffers.append(value.tobytes())

    def standard_value(self, value: Any, depth: int) -> bool:
        # A subclass travels as its base, which leaves behind an __eq__ that always agrees.
        if isinstance(value, int):
            self.tokens.append(int.__int__(value))
        elif isinstance(value, float):
            self.tokens.append(float.__float__(value))
        elif isinstance(value, str):
            self.tokens += ("str", str.__str__(value))
        elif isinstance(value, complex):
            self.tagged("complex", depth, value.real, value.imag)
        elif isinstance(value, bytes | bytearray):
            self.tokens.append("bytes")
            self.buffers.append(bytes(value))
        elif isinstance(value, slice):
            self.tagged("slice", depth, value.start, value.stop, value.step)
        elif isinstance(value, Decimal):
            self.tagged("decimal", depth, str(value))
        elif isinstance(value, Fraction):
            self.tagged("fraction", depth, value.numerator, value.denominator)
        elif isinstance(value, datetime.date | datetime.time):
            tag = next(
                name for name in ("datetime", "date", "time") if isinstance(value, getattr(datetime, name))
            )
            self.tagged(tag, depth, value.isoformat())
        elif isinstance(value, datetime.timedelta):
            self.tagged("timedelta", depth, value.days, value.seconds, value.microseconds)
        elif RECORDS.get(type(value).__name__) is type(value):
            self.tagged("record", depth, type(value).__name__, list(vars(value).values()))
        elif isinstance(value, range | array | deque | MappingView | Iterator | Set):
            self.items("list", list(islice(value, limits.REPLY_ITEMS + 1)), depth)  # type: ignore[arg-type]
        else:
            return False
        return True

    def pandas_value(self, value: Any, depth: int) -> bool:
        pd = sys.modules.get("pandas")
        if pd is None:
            return False
        if isinstance(value, pd.DataFrame):
            dtypes = set(value.dtypes)
            one_block = (
                len(dtypes) == 1 and isinstance(dtype := dtypes.pop(), np.dtype) and dtype.kind in "biuf"
            )
            cells = value.to_numpy() if one_block else [_column(column) for _, column in value.items()]
            self.tagged("frame", depth, value.index, value.columns, cells)
        elif isinstance(value, pd.Series):
            self.tagged("series", depth, value.name, value.index, _column(value))
        elif isinstance(value, pd.RangeIndex):
            self.tagged("range index", depth, value.name, value.start, value.stop, value.step)
        elif isinstance(value, pd.MultiIndex):
            self.tagged("multi index", depth, [value.get_level_values(n) for n in range(value.nlevels)])
        elif isinstance(value, pd.Index):
            self.tagged("index", depth, value.name, _column(value))
        elif isinstance(value, pd.Categorical):
            self.tagged("categorical", depth, value.codes, value.categories, bool(value.ordered))
        elif isinstance(value, pd.api.extensions.ExtensionArray):
            name = str(value.dtype)
            self.tagged("extension", depth, name if PANDAS_DTYPE.fullmatch(name) else None, value.tolist())
        elif isinstance(value, pd.Interval):
            self.tagged("interval", depth, value.left, value.right, value.closed)
        elif value is pd.NA or value is pd.NaT:
            self.tokens.append("NA" if value is pd.NA else "NaT")
        elif isinstance(value, pd.Timestamp):
            zone = str(value.tz) if TIME_ZONE.fullmatch(str(value.tz)) else "UTC"
            self.tagged("timestamp", depth, value.to_datetime64(), zone if value.tz else None)
        elif isinstance(value, pd.Timedelta):
            self.tagged("duration", depth, value.to_timedelta64())
        elif isinstance(value, pd.Period):
            self.tagged("period", depth, value.ordinal, value.freqstr)
        else:
            return False
        return True


def _column(values: Any) -> Any:
    return values.to_numpy() if isinstance(values.dtype, np.dtype) else values.array


def _order(item: Any) -> str:
    return repr(sorted(map(_order, item))) if isinstance(item, frozenset) else repr(item)
