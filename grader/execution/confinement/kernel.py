"""Calls into Linux that the standard library lacks."""

import ctypes
import os
import struct
from contextlib import suppress
from functools import cache

SET_PARENT_DEATH_SIGNAL = 1
GET_PARENT_DEATH_SIGNAL = 2
SET_SECCOMP = 22
SET_NO_NEW_PRIVILEGES = 38
_CAPABILITY_VERSION = 0x20080522


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def call(function: str, *arguments: object) -> int:
    """Call a function of the C library, and raise OSError if it fails."""
    words = [ctypes.c_long(value) if isinstance(value, int) else value for value in arguments]
    result: int = getattr(_libc(), function)(*words)
    if result == -1:
        number = ctypes.get_errno()
        raise OSError(number, os.strerror(number))
    return result


def prctl(option: int, first: object = 0, second: object = 0) -> None:
    call("prctl", option, first, second, 0, 0)


def drop_capabilities() -> None:
    header = ctypes.create_string_buffer(struct.pack("Ii", _CAPABILITY_VERSION, 0))
    call("capset", header, bytes(24))


def volunteer_for_oom_kill() -> None:
    """When a container runs out of memory, the kernel should end this process and never the judge."""
    with suppress(OSError):
        descriptor = os.open("/proc/self/oom_score_adj", os.O_WRONLY)
        os.write(descriptor, b"1000")
        os.close(descriptor)
