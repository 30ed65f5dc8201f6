"""Landlock: the kernel lets a process reach only the paths that it names, whoever its user is."""

import os
import stat
import struct
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from grader.execution.confinement import kernel

DISABLING_VARIABLE = "FAIRMARK_NO_LANDLOCK"

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _PATH_BENEATH = 1

_WRITE_FILE, _READ_FILE, _READ_FOLDER = 1 << 1, 1 << 2, 1 << 3
_REMOVE_FOLDER, _REMOVE_FILE, _MAKE_FOLDER, _MAKE_FILE = 1 << 4, 1 << 5, 1 << 7, 1 << 8
_MOVE, _TRUNCATE, _DEVICE_IOCTL, _UNIX_SOCKET = 1 << 13, 1 << 14, 1 << 15, 1 << 16
_RIGHTS_SINCE = {1: (1 << 13) - 1, 2: _MOVE, 3: _TRUNCATE, 5: _DEVICE_IOCTL, 9: _UNIX_SOCKET}

_READ = _READ_FILE | _READ_FOLDER
_OF_A_FILE = _READ_FILE | _WRITE_FILE | _TRUNCATE
_WRITE = _READ | _OF_A_FILE | _REMOVE_FOLDER | _REMOVE_FILE | _MAKE_FOLDER | _MAKE_FILE | _MOVE


def version() -> int:
    """Return the kernel's Landlock ABI, or 0 if there is none to use."""
    if os.environ.get(DISABLING_VARIABLE) == "1":
        return 0
    try:
        return kernel.call("syscall", _CREATE_RULESET, None, 0, _ASK_VERSION)
    except OSError:
        return 0


def restrict(abi: int, readable: Iterable[Path], scratch: Path) -> None:
    """Bind the calling thread, and those it starts, to reading `readable` and writing in `scratch`."""
    known = sum(rights for since, rights in _RIGHTS_SINCE.items() if abi >= since)
    tcp, signals_and_abstract_sockets = 3 * (abi >= 4), 3 * (abi >= 6)
    handled = struct.pack("QQQ", known, tcp, signals_and_abstract_sockets)
    # A ruleset stays mutable, so one that runners shared would carry each one's scratch folder to the next.
    ruleset = kernel.call("syscall", _CREATE_RULESET, handled, len(handled), 0)
    for path in readable:
        with suppress(FileNotFoundError):
            os.close(_allow(ruleset, path, _READ))
    for path in (scratch, Path(os.devnull)):
        os.close(_allow(ruleset, path, _WRITE & known))
    # KMeans and DuckDB read these. They stay open, as /proc forgets an unused entry and its rule.
    for name in ("maps", "cgroup"):
        with suppress(FileNotFoundError):
            _allow(ruleset, Path("/proc/self", name), _READ)
    kernel.call("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def hide(abi: int, folders: list[Path], needed: list[Path]) -> None:
    """Take away the right to read files in `folders`, and no other. Later rulesets cannot give it back."""
    rights = _READ_FILE | _MOVE * (abi >= 2)  # any ruleset forbids moving files, unless it allows that
    ruleset = kernel.call("syscall", _CREATE_RULESET, struct.pack("Q", rights), 8, 0)
    # Rules only add, so allow all that lies beside the way to each folder.
    ways = {Path("/"), *(parent for folder in folders for parent in folder.parents)}
    beside = set(needed)  # a folder on the way may be closed to listing, as /home often is
    for way in ways:
        with suppress(OSError):
            beside.update(way.iterdir())
    for path in beside - ways - set(folders):
        with suppress(OSError):
            if not path.is_symlink():  # its target has a rule of its own, unless it is hidden
                os.close(_allow(ruleset, path, rights))
    kernel.call("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _allow(ruleset: int, path: Path, rights: int) -> int:
    descriptor = os.open(path, os.O_PATH)
    if not stat.S_ISDIR(os.fstat(descriptor).st_mode):
        rights &= _OF_A_FILE
    kernel.call("syscall", _ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", rights, descriptor), 0)
    return descriptor
