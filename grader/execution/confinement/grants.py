"""What a runner may read."""

import mimetypes
import os
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import grader
from grader.model.errors import InputError

PACKAGE = Path(grader.__file__).parent

_PREFIXES = {sys.prefix, sys.exec_prefix, sys.base_prefix, sys.base_exec_prefix, "/usr", "/usr/local"}
_IN_A_PREFIX = ("lib", "lib64", "share/fonts", "share/matplotlib", "share/zoneinfo")
# Libraries fail on a file that exists but cannot be opened, so this has each one they look for.
_OF_THE_SYSTEM = (
    "/lib",
    "/lib64",
    "/nix/store",
    "/dev/urandom",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/matplotlibrc",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/sys/devices/system/cpu",
    *mimetypes.knownfiles,
)
_CGROUP_LIMITS = ("memory.max", "memory.limit_in_bytes", "cpu.max", "cpu.cfs_period_us", "cpu.cfs_quota_us")


def library_folders() -> list[Path]:
    """Return the folders from which Python imports installed code."""
    # Not all of sys.path: an editable install puts a whole checkout on it, solutions included.
    stdlib = Path(sysconfig.get_path("stdlib")).name
    names = {stdlib, "lib-dynload", "site-packages", "dist-packages"}
    return [folder for folder in map(Path, sys.path) if folder.name in names and folder.is_dir()]


def installation() -> list[Path]:
    """Return Python's libraries and what they need of the system."""
    inside = [Path(prefix, part) for prefix in _PREFIXES for part in _IN_A_PREFIX]
    return outermost([*inside, *library_folders(), *map(Path, _OF_THE_SYSTEM), *_cgroup_limits()])


def _cgroup_limits() -> Iterator[Path]:
    """Yield the files that state this process's share of memory and cores, as DuckDB reads them."""
    with suppress(OSError):
        for line in Path("/proc/self/cgroup").read_text().splitlines():
            _, controllers, group = line.split(":", 2)
            for top in {Path("/sys/fs/cgroup", name) for name in controllers.split(",")}:
                yield from (folder / name for folder in (top, top / group[1:]) for name in _CGROUP_LIMITS)


def folders_of(packages: Iterable[str]) -> list[Path]:
    """Return every copy of these packages that a runner could read, those of other Pythons included."""
    patterns = ("python3*/site-packages", "python3*/dist-packages")
    libs = [Path(prefix, lib) for prefix in _PREFIXES for lib in ("lib", "lib64")]
    others = [folder for lib in libs for pattern in patterns for folder in lib.glob(pattern)]
    return outermost(folder / name for name in packages for folder in (*library_folders(), *others))


def with_link_targets(folders: Iterable[Path]) -> list[Path]:
    """Add what the links in `folders` lead to: a large data set is often kept elsewhere."""
    return outermost(path for top in folders for path in (top, *filter(Path.is_symlink, top.rglob("*"))))


def outermost(paths: Iterable[Path]) -> list[Path]:
    """Resolve the paths that exist, and drop those that lie in another."""
    found = {path.resolve() for path in paths if os.path.exists(path)}  # noqa: PTH110 - never raises
    return sorted(path for path in found if found.isdisjoint(path.parents))


def refuse_overlap(grants: Iterable[Path], secrets: Iterable[Path]) -> None:
    """Raise InputError if granting would open a secret. Rules only ever add, so no exception can be made."""
    resolved = [secret.resolve() for secret in secrets]
    for grant in grants:
        for secret in resolved:
            if secret.is_relative_to(grant):
                raise InputError(
                    f"Student code must be able to read {grant}, which would let it read {secret}; "
                    "keep that somewhere else."
                )
            if grant.is_relative_to(secret):
                raise InputError(
                    f"Student code must be able to read {grant}, but nothing in {secret}; "
                    "move the one out of the other."
                )
