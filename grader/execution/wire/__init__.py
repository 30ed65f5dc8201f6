"""A lossless, data-only format for the values that cross between judge and runner.

A value is a flat list of scalar tokens in prefix order, plus a list of byte buffers, both in MessagePack.
Being flat, it can be unpacked without recursion; the decoder then bounds nesting and size as it builds.
"""

from grader.execution.wire.common import NO_INDEX, Live, WireError
from grader.execution.wire.decoder import decode
from grader.execution.wire.encoder import encode

__all__ = ["NO_INDEX", "Live", "WireError", "decode", "encode"]
