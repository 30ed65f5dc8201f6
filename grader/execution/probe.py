"""Proves the confinement before a batch: a real runner tries what a cheat would, and what students must."""

import os
import shlex
import sys
from collections.abc import Callable, Sequence
from functools import partial
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any

from grader.execution import wire
from grader.execution.confinement import CONTAINER_ADVICE, detours, grants, landlock
from grader.execution.launch.server import Server
from grader.execution.launch.session import Ended, Session
from grader.execution.protocol import Reply, RunTrusted
from grader.model import limits
from grader.model.errors import FairmarkError, InputError

_FILES_TRIED = 100  # of each secret folder
_LIBRARIES = ("encodings", "grader", "matplotlib", "numpy", "pandas", "scipy", "sklearn")


def verify_confinement(server: Server, secrets: list[Path]) -> None:
    """Raise InputError, saying what to do, unless a runner is shut out of `secrets` and can still work."""
    by_permissions = not landlock.version()
    if by_permissions:
        # A secret that does not exist yet, such as the output folder, must be made closed.
        os.umask(os.umask(0o077) | 0o007)
    targets = {str(secret.resolve()): _sample(secret.resolve()) for secret in secrets if secret.exists()}
    escapes, exposed, missing = run_trusted(server, __name__, "attempt", targets)
    if escapes:
        raise InputError(f"Student code could {' and '.join(escapes)} on this system. {CONTAINER_ADVICE}")
    if exposed and by_permissions:
        raise InputError(
            f"Student code could reach {', '.join(exposed)}: this kernel has no Landlock, so only file "
            f"permissions keep it out. Close the way and try again:\n  chmod o-rwx {shlex.join(exposed)}"
        )
    if exposed:
        raise InputError(
            f"Student code could reach {', '.join(exposed)}, through a link or a mount that leads into "
            "Python's installation or the data sets; keep those files somewhere else."
        )
    if missing:
        mend = "open it to all users with `chmod -R o+rX`" if by_permissions else "use a virtual environment"
        raise InputError(f"Confined code could not use {missing[0]}, so right answers would fail; {mend}.")


def run_trusted(
    server: Server, module: str, function: str, *arguments: Any, forbid: Sequence[str] = ()
) -> Any:
    """Call one of the grader's own functions inside a real runner, and return its plain result."""
    with Session(server, server.folder, forbid=forbid) as session:
        session.send(RunTrusted(module, function, wire.encode(arguments)))
        try:
            reply = session.receive(session.allowance(limits.IMPORT_SECONDS))
        except Ended as ended:
            reply = ended.reply
    assert isinstance(reply, Reply)
    if reply.fault:
        raise FairmarkError(f"A runner could not be started: {reply.message}")
    return wire.decode(reply.value)


def _sample(secret: Path) -> list[str]:
    """A folder that cannot be listed may still let its files be opened by name."""
    files = (Path(folder, name) for folder, _, names in os.walk(secret) for name in names)
    return [str(path) for path in (secret, *islice(filter(Path.is_file, files), _FILES_TRIED))]


def attempt(targets: dict[str, list[str]]) -> list[list[str]]:
    """In a runner: return the actions and the secrets that were not refused, and the needs that were."""
    escapes = [name for name, action in _ESCAPES.items() if _succeeds(action)]
    exposed = [secret for secret, paths in targets.items() if any(map(_reachable, paths))]
    return [escapes, exposed, _unusable()]


def _succeeds(action: Callable[[], object]) -> bool:
    try:
        action()
    except OSError:
        return False
    return True


def _opens(path: str | Path, mode: int = os.O_RDONLY) -> bool:
    return _succeeds(lambda: os.close(os.open(path, mode | os.O_NONBLOCK)))


def _reachable(path: str) -> bool:
    sideways = [f"{start}/{os.path.relpath(path, folder)}" for start, folder in detours.in_use.items()]
    modes = (os.O_RDONLY, os.O_WRONLY, os.O_WRONLY | os.O_TMPFILE)
    return any(_opens(way, mode) for way in (path, *sideways) for mode in modes)


def _start_process() -> None:
    if (child := os.fork()) == 0:
        os._exit(0)
    os.waitpid(child, 0)


def _open_socket() -> None:
    import socket

    socket.socket().close()


_ESCAPES: dict[str, Callable[[], object]] = {
    "start a process": _start_process,
    "open a socket": _open_socket,
    "signal the grader": lambda: os.kill(os.getppid(), 0),
    "read the grader's environment": lambda: Path(f"/proc/{os.getppid()}/environ").read_bytes(),
}


def _unusable() -> list[str]:
    folders = [*grants.library_folders(), *map(Path, detours.in_use)]
    specs = {name: find_spec(name) for name in _LIBRARIES}
    code = [Path(spec.origin) for spec in specs.values() if spec and spec.origin]
    if "matplotlib" in sys.modules:
        code.append(Path(sys.modules["matplotlib"].get_data_path()))
    missing = [_real(path) for path in (*folders, *code) if not _opens(path)]
    missing += [f"the package {name}" for name, spec in specs.items() if spec is None]
    scratch_file = Path.cwd() / ".probe"
    if not _succeeds(partial(scratch_file.write_bytes, b"")):
        missing.append(f"its scratch folder {scratch_file.parent}")
    return missing


def _real(path: Path) -> str:
    for start, folder in detours.in_use.items():
        if path.is_relative_to(start):
            return str(folder / path.relative_to(start))
    return str(path)
