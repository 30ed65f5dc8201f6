"""A lossless, data-only format for the values that cross between judge and runner.

A value is a flat list of scalar tokens in prefix order, plus a list of byte buffers, both in MessagePack.
Being flat, it can be unpacked without recursion; the decoder then bounds nesting and size as it builds.
"""

from grader.execution.wire.common import FOLDER, NO_INDEX, Extended, Live, WireError, has_objects, path_within
from grader.execution.wire.decoder import decode
from grader.execution.wire.encoder import encode, fingerprint
from grader.execution.wire.foreign import class_names
from grader.execution.wire.sparse import is_sparse

__all__ = [
    "FOLDER",
    "NO_INDEX",
    "Extended",
    "Live",
    "WireError",
    "class_names",
    "decode",
    "encode",
    "fingerprint",
    "has_objects",
    "is_sparse",
    "path_within",
]
