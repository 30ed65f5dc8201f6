"""Builds a value from untrusted bytes. Nothing is unpickled or evaluated, and time and memory are bounded."""

import datetime
import math
import warnings
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from typing import Any

import msgspec
import numpy as np

from grader.execution.wire import tables
from grader.execution.wire.common import (
    CONTAINERS,
    FOLDER,
    NUMPY_DTYPE,
    RECORDS,
    Live,
    WireError,
    path_within,
)
from grader.model import limits

_LONGEST_NUMBER = 100_000  # digits; arithmetic on longer ones takes more than linear time
_MOST_COLLISIONS = 500
_TEXT_GRID = 25_000_000  # characters in an array of the strings, each padded to the longest


class _Packed(msgspec.Struct, array_like=True):
    tokens: list[None | bool | int | float | str]
    buffers: list[bytes]
    escaped: bool = False


_unpack = msgspec.msgpack.Decoder(_Packed).decode


def decode(
    data: bytes,
    resolve: Callable[[Live], Any] | None = None,
    folder: str = "",
    extend: Callable[[Any, Any], Any] | None = None,
) -> Any:
    """Decode `data`, or raise WireError.

    `resolve` says what each `Live` stands for. `extend` joins that with the data of an `Extended`.
    """
    try:
        packed = _unpack(data)
        tokens = list(map(_unescaped, packed.tokens)) if packed.escaped else packed.tokens
        if len(data) > 10_000:
            longest = max((len(token) for token in tokens if type(token) is str), default=0)
            if longest * len(tokens) > _TEXT_GRID:
                raise WireError("its text is over the limit for one answer")
        if folder:
            tokens = [token.replace(FOLDER, folder) if type(token) is str else token for token in tokens]
        return _Decoder(tokens, packed.buffers, resolve, folder, extend).read(0)
    except WireError:
        raise
    except Exception as error:  # NumPy and pandas refuse malformed parts in many ways
        raise WireError("it is not well-formed data") from error


def _unescaped(token: Any) -> Any:
    if type(token) is not str:
        return token
    if token[0] == "s":
        with warnings.catch_warnings(action="ignore"):
            return token[1:].encode().decode("unicode_escape")
    if len(token) > _LONGEST_NUMBER:
        raise WireError(f"it holds a number of more than the limit of {_LONGEST_NUMBER:,} digits")
    return int(token[1:], 16)


class _Decoder:
    def __init__(
        self,
        tokens: list[Any],
        buffers: list[bytes],
        resolve: Callable[[Live], Any] | None,
        folder: str,
        extend: Callable[[Any, Any], Any] | None,
    ) -> None:
        self.folder, self.extend = folder, extend
        self.tokens, self.buffers, self.resolve = iter(tokens), iter(buffers), resolve
        self.items_left = 2 * limits.REPLY_ITEMS

    def spend(self, items: int) -> None:
        self.items_left -= items
        if items < 0 or self.items_left < 0:
            raise WireError(f"it has more than the limit of {limits.REPLY_ITEMS:,} items")

    def read(self, depth: int) -> Any:
        tag = next(self.tokens)
        if type(tag) is not str:
            return tag
        if tag == "str":
            return str(next(self.tokens))
        if depth > limits.REPLY_NESTING + 1:
            raise WireError(f"it is nested more than the limit of {limits.REPLY_NESTING} deep")
        self.spend(3)
        if tag in CONTAINERS:
            return self.container(CONTAINERS[tag], depth)
        if tag == "scalar":
            return np.frombuffer(next(self.buffers), self.dtype(), 1)[0]
        if tag == "array":
            dtype, shape = self.dtype(), self.shape(list(islice(self.tokens, next(self.tokens))))
            array = np.frombuffer(next(self.buffers), dtype).reshape(shape).copy()
            if dtype.kind == "U" and array.reshape(-1).view(f"{dtype.str[0]}u4").max(initial=0) > 0x10FFFF:
                raise WireError("it is not well-formed text")
            return array
        if tag == "np.str":
            return np.str_(next(self.tokens))
        if tag == "bytes":
            return next(self.buffers)
        if tag == "dict":
            keys, values = self.read(depth), self.read_list(depth)
            return dict(zip(_hashable(keys), values, strict=True))
        if tag in tables.BUILDERS:
            count, build = tables.BUILDERS[tag]
            parts = [self.read(depth + 1) for _ in range(count)]
            self.spend(tables.cost(tag, parts))
            return build(*parts)
        return self.standard_value(tag, depth + 1)

    def read_list(self, depth: int) -> list[Any]:
        if next(self.tokens) != "list":
            raise WireError("it is not well-formed data")
        items: list[Any] = self.container(list, depth)
        return items

    def container(self, kind: Any, depth: int) -> Any:
        count, flat = next(self.tokens), next(self.tokens)
        self.spend(count)
        items = list(islice(self.tokens, count)) if flat else [self.read(depth + 1) for _ in range(count)]
        if len(items) != count:
            raise WireError("it is cut short")
        return items if kind is list else kind(items if kind is tuple else _hashable(items))

    def dtype(self) -> Any:
        name = next(self.tokens)
        if not NUMPY_DTYPE.fullmatch(name):
            raise WireError("it is not well-formed data")
        return np.dtype(name)

    def shape(self, sizes: Any) -> tuple[int, ...]:
        if len(sizes) > 32 or not all(type(size) is int and size >= 0 for size in sizes):
            raise WireError("it is not well-formed data")
        # An array of a billion empty rows takes no bytes, until someone lists its rows.
        self.spend(math.prod(max(size, 1) for size in sizes) // 2)
        return tuple(sizes)

    def standard_value(self, tag: str, depth: int) -> Any:
        first = self.read(depth)
        match tag:
            case "objects":
                shape, items = self.shape(first), self.read_list(depth)
                return np.fromiter(items, object, len(items)).reshape(shape)
            case "live" | "instance":
                index, kind = int(self.read(depth)), str(self.read(depth))[:100]
                classes = tuple(map(str, self.read_list(depth)[:200])) if tag == "instance" else ()
                live = Live(int(first), index, kind, classes)
                return self.resolve(live) if self.resolve else live
            case "extended" if type(data := self.read(depth)) in (dict, list, tuple):
                self.spend(100)
                return self.extend(first, data) if self.extend else data
            case "path":
                return path_within(self.folder or FOLDER, first)
            case "record":
                return RECORDS[first](*self.read_list(depth))
            case "slice":
                return slice(first, self.read(depth), self.read(depth))
            case "complex":
                return complex(first, self.read(depth))
            case "decimal" if (
                type(first) is str and len(first) < 5000 and abs(Decimal(first).adjusted()) < 5000
            ):
                return Decimal(first)
            case "fraction" if type(first) is int and type(below := self.read(depth)) is int:
                self.spend(first.bit_length() + below.bit_length())
                return Fraction(first, below)
            case "datetime" | "date" | "time":
                return getattr(datetime, tag).fromisoformat(first)
            case "timedelta":
                return datetime.timedelta(first, self.read(depth), self.read(depth))
        raise WireError("it is not well-formed data")


def _hashable(keys: list[Any]) -> list[Any]:
    """Keys chosen to share a hash would take quadratic time to insert."""
    if len(keys) > _MOST_COLLISIONS and len(keys) - len(set(map(hash, keys))) > _MOST_COLLISIONS:
        raise WireError("too many of its keys share a hash")
    return keys
