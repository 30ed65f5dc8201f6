"""seccomp: the kernel refuses every system call that is not on a list."""

import ctypes
import errno
import os
import platform
import struct
import sys
from typing import NamedTuple

from grader.execution.confinement import kernel, syscalls

# Machine -> its column in the tables of system calls, and the kernel's name for its calling convention.
MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}

_FILTER_MODE = 2
_LOAD, _AND, _JUMP_IF_EQUAL, _RETURN = 0x20, 0x54, 0x15, 0x06
_NUMBER_OFFSET, _CONVENTION_OFFSET, _ARGUMENTS_OFFSET = 0, 4, 16
_ALLOW, _KILL, _FAIL = 0x7FFF0000, 0x80000000, 0x00050000
_FEIGN, _FORBID = _FAIL | 0, _FAIL | errno.EPERM
_OWN_PID = 0x7EEDFACE  # stands in until the runner exists

_ACCESS_MODE, _WRITE_ONLY, _READ_WRITE, _TRUNCATE = 3, 1, 2, 0o1000
_THREAD, _NEW_NAMESPACES = 0x00010000, 0x7E020000
_UNIX, _STREAM, _SOCKET_TYPE = 1, 1, 0xF
_FLAG_COMMANDS = (0, 1, 2, 3, 4, 1030)  # fcntl: duplicate a descriptor, get and set its flags
_LOCK_COMMANDS = (5, 6, 7)
_FLAG_REQUESTS = (0x5421, 0x5450, 0x5451)  # ioctl: non-blocking, close-on-exec off and on

Instruction = tuple[int, int, int, int]


class Has(NamedTuple):
    """The condition `argument & mask == value`, on the argument's lower or upper 32 bits."""

    argument: int
    value: int
    mask: int = 0xFFFFFFFF
    upper: bool = False


# The verdict of the first case whose conditions all hold. The last case has none.
Cases = list[tuple[list[Has], int]]


def _allowed_if(*alternatives: list[Has]) -> Cases:
    return [*((conditions, _ALLOW) for conditions in alternatives), ([], _FORBID)]


def _opening(flags: int) -> Cases:
    # Before its third version, Landlock lets a file be truncated by opening it for reading.
    return _allowed_if(
        [Has(flags, 0, _ACCESS_MODE | _TRUNCATE)],
        [Has(flags, _WRITE_ONLY, _ACCESS_MODE)],
        [Has(flags, _READ_WRITE, _ACCESS_MODE)],
    )


_CONDITIONS: dict[str, Cases] = {
    "open": _opening(1),
    "openat": _opening(2),
    # A folder closed to its owner could be neither measured nor removed.
    "mkdir": _allowed_if([Has(1, 0o700, 0o700)]),
    "mkdirat": _allowed_if([Has(2, 0o700, 0o700)]),
    "fcntl": [
        *(([Has(1, command)], _FEIGN) for command in _LOCK_COMMANDS),
        *_allowed_if(*([Has(1, command)] for command in _FLAG_COMMANDS)),
    ],
    "ioctl": [*(([Has(1, request)], _ALLOW) for request in _FLAG_REQUESTS), ([], _FAIL | errno.ENOTTY)],
    "clone": _allowed_if([Has(0, _THREAD, _THREAD | _NEW_NAMESPACES)]),
    # A pair of streams stays connected to itself, but a pair of datagram sockets could send anywhere.
    "socketpair": _allowed_if([Has(0, _UNIX), Has(1, _STREAM, _SOCKET_TYPE)]),
    "kill": _allowed_if([Has(0, _OWN_PID)]),
    "tgkill": _allowed_if([Has(0, _OWN_PID)]),
    # Its own limits, and only to read them.
    "prlimit64": _allowed_if([Has(0, 0), Has(2, 0), Has(2, 0, upper=True)]),
}


def available() -> bool:
    if platform.machine() not in MACHINES or sys.maxsize < 2**32:
        return False
    try:
        kernel.prctl(kernel.SET_SECCOMP, _FILTER_MODE, None)
    except OSError as error:
        # Only a kernel that has filters goes on to look for the one that is missing here.
        return error.errno == errno.EFAULT
    return False


def assemble(machine: str) -> bytes:
    """Return the filter as a classic BPF program."""
    column, convention = MACHINES[machine]
    program = [
        (_LOAD, 0, 0, _CONVENTION_OFFSET),
        (_JUMP_IF_EQUAL, 1, 0, convention),
        (_RETURN, 0, 0, _KILL),
        (_LOAD, 0, 0, _NUMBER_OFFSET),
    ]
    for calls, verdict in (
        (syscalls.ALLOWED, _ALLOW),
        (syscalls.FEIGNED, _FEIGN),
        (syscalls.FORBIDDEN, _FORBID),
    ):
        numbers = [number for pair in calls.values() if (number := pair[column]) is not None]
        for later, number in zip(reversed(range(len(numbers))), numbers, strict=True):
            program.append((_JUMP_IF_EQUAL, later, 0 if later else 1, number))
        program.append((_RETURN, 0, 0, verdict))
    for name, pair in syscalls.CONDITIONAL.items():
        if (number := pair[column]) is not None:
            body = [step for case in _CONDITIONS[name] for step in _case(*case)]
            program += [(_JUMP_IF_EQUAL, 0, len(body), number), *body]
    # "Not implemented" makes libraries fall back on older calls, such as clone for clone3.
    program.append((_RETURN, 0, 0, _FAIL | errno.ENOSYS))
    return b"".join(struct.pack("HBBI", *instruction) for instruction in program)


def _case(conditions: list[Has], verdict: int) -> list[Instruction]:
    steps = [(_RETURN, 0, 0, verdict)]
    for has in conditions:
        steps[:0] = [
            (_LOAD, 0, 0, _ARGUMENTS_OFFSET + 8 * has.argument + 4 * has.upper),
            (_AND, 0, 0, has.mask),
            (_JUMP_IF_EQUAL, 0, len(steps), has.value),
        ]
    return steps


def install(program: bytes) -> None:
    """Bind the calling thread, and those it starts, to the filter."""
    code = ctypes.create_string_buffer(
        program.replace(struct.pack("I", _OWN_PID), struct.pack("I", os.getpid()))
    )
    kernel.prctl(
        kernel.SET_SECCOMP, _FILTER_MODE, struct.pack("HP", len(program) // 8, ctypes.addressof(code))
    )
