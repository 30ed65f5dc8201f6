"""What the encoder and the decoder agree on."""

import re
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any

from grader.model.figure import Figure, Panel, Series
from grader.model.matchers import Matcher


class WireError(Exception):
    """A value cannot be sent, or bytes are not a value."""


@dataclass(frozen=True)
class Live:
    """An object that stays in the runner: the `index`-th one in the reply to the call numbered `slot`."""

    slot: int
    index: int
    kind: str = ""  # what its class calls itself; for display only
    classes: tuple[str, ...] = ()  # the dotted names of the library classes that it is an instance of


@dataclass(frozen=True)
class Extended:
    """A dict, list or tuple of a class with more to it. It compares as its data."""

    live: Live
    data: Any


def has_objects(data: bytes) -> bool:
    """Tell, without decoding, whether there may be a `Live` in these bytes."""
    return b"\xa4live" in data or b"\xa8instance" in data


def path_within(folder: Path | str, name: str) -> Path:
    if PurePath(name).anchor or ".." in PurePath(name).parts:
        raise WireError("it names a path outside the check's folder")
    return Path(folder, name)


FOLDER = "<tmp_path>"  # in text, stands for the check's folder, which is another one in each process
NO_INDEX = "no index"  # in the `attrs` of a frame that came from a library without row labels
CONTAINERS: dict[str, Any] = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset}
RECORDS: dict[str, Any] = {kind.__name__: kind for kind in (Matcher, Figure, Panel, Series)}

NUMPY_DTYPE = re.compile(r"[<>|]([biufcUS][1-9]\d{0,5}|[mM]8(\[\d{0,4}[A-Za-z]{1,2}\])?)")
# A name that reached pandas unchecked could make it open any file as a time zone.
TIME_ZONE = re.compile(r"(?!dateutil)[A-Z][\w+-]*(/[\w+-]+){0,2}|UTC[+-]\d\d:\d\d")
PANDAS_DTYPE = re.compile(
    r"str|string|boolean|U?Int(8|16|32|64)|Float(32|64)|period\[[\w-]{1,8}\]"
    r"|interval\[(u?int64|float64), (left|right|both|neither)\]"
    rf"|datetime64\[[mun]?s, ({TIME_ZONE.pattern})\]"
)
