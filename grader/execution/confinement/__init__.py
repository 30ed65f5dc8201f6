"""Shuts a runner in: Landlock or a user of its own for files, and seccomp for everything else.

docs/confinement.md says what is enforced on which system.
"""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

from grader.execution.confinement import grants, kernel, landlock, mounts, seccomp, users
from grader.execution.confinement.detours import Detours
from grader.execution.confinement.editable import EditableLibraries
from grader.model.errors import InputError

CONTAINER_ADVICE = (
    "Grade in a container instead: `grade batch --container` uses Docker or Podman. "
    "If you trust every submission, add --no-sandbox instead."
)


def confinement_problem() -> str:
    """Say why nothing on this system can confine student code, if that is so."""
    if sys.platform != "linux":
        cause = "it is not Linux"
    elif not seccomp.available():
        cause = "it has no seccomp filters for 64-bit x86 or Arm"
    elif not landlock.version() and not users.spare_ids():
        cause = "its kernel has no Landlock, and without that it takes root"
    elif "FAIRMARK_PORTABLE" in os.environ:
        cause = "FAIRMARK_PORTABLE is set"
    else:
        return ""
    return f"Student code cannot be confined on this system: {cause}."


def refuse_unconfinable() -> None:
    if problem := confinement_problem():
        raise InputError(f"{problem} {CONTAINER_ADVICE}")


class Confinement:
    """Built once in the warm server, before it imports the libraries that runners share."""

    def __init__(self, readable: list[Path], secrets: list[Path]) -> None:
        refuse_unconfinable()
        self._abi = landlock.version()
        self._users = None if self._abi else users.Users(users.spare_ids())
        self._filter = seccomp.assemble(os.uname().machine)
        editable = EditableLibraries(secrets)
        sys.meta_path.append(editable)
        self._grants = grants.outermost(
            [*grants.installation(), grants.PACKAGE, *editable.paths, *grants.with_link_targets(readable)]
        )
        grants.refuse_overlap(self._grants, secrets)
        self._detours = None
        # Only root loses a way in when it is confined: its capabilities, or its user as well.
        if os.geteuid() == 0:
            user = None if self._users else 0
            self._detours = Detours(user, grants.library_folders(), [grants.PACKAGE, *readable])
            self._grants += self._detours.copies

    def hide(self, packages: Iterable[str]) -> None:
        """Keep this process, and every runner that it forks from now on, from reading these packages."""
        folders = grants.folders_of(packages)
        if self._users:
            mounts.cover(folders)
        else:
            kernel.prctl(kernel.SET_NO_NEW_PRIVILEGES, 1)
            landlock.hide(self._abi, folders, [*self._grants, Path.cwd()])

    def enter(self, scratch: Path) -> None:
        """Confine this process for good. It must be freshly forked, with one thread and its limits set."""
        kernel.volunteer_for_oom_kill()
        kernel.prctl(kernel.SET_NO_NEW_PRIVILEGES, 1)
        if self._detours:
            self._detours.open()
        if self._users:
            self._users.become(scratch)
        else:
            landlock.restrict(self._abi, self._grants, scratch)
        kernel.drop_capabilities()
        seccomp.install(self._filter)

    def clean_up(self, pid: int) -> None:
        """Remove what the reaped runner `pid` left outside its scratch folder."""
        if self._users:
            self._users.clean_up(pid)
