"""The warm server's own process: it imports libraries once and forks runners. Linux only.

It is started with a clean environment and only ever reads paths, module names and process ids, so a runner's
memory holds no solution, no check and no other student's code. Before it loads a library that from-scratch
tasks may not use, it splits off the light server, which forks the runners for those tasks.
"""

import gc
import json
import os
import resource
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from grader.execution.confinement import Confinement, kernel
from grader.execution.runner import one_process
from grader.model import limits
from grader.model.declaration import SCRATCH_LIBRARIES
from grader.model.errors import InputError


def main(descriptors: list[int], settings: dict[str, Any]) -> NoReturn:
    control, light_control = (socket.socket(fileno=descriptor) for descriptor in descriptors)
    confinement, refusal, to_hide = None, "", False
    if settings["confined"]:
        try:
            confinement = Confinement(
                *([Path(p) for p in settings[part]] for part in ("readable", "secrets"))
            )
        except InputError as error:
            refusal = str(error)
    gc.disable()
    from grader.execution.launch.warm_up import import_all, warm_up
    from grader.execution.serve import serve

    one_process.install()

    while True:
        message, descriptors, _, _ = socket.recv_fds(control, 65536, 2)
        if not message:
            os._exit(0)
        verb, detail = json.loads(message)
        if verb == "preload":
            modules, exercise = detail
            import_all(modules)
            if exercise:
                warm_up()
        elif verb == "split":
            if _fork() == 0:
                control, light_control, to_hide = light_control, control, True
            light_control.close()
        elif verb == "end":
            os.kill(detail, signal.SIGKILL)  # not reaped until now, so the id is still the runner's
            status = os.waitpid(detail, 0)[1]
            if confinement:
                confinement.clean_up(detail)
            control.send(json.dumps(os.waitstatus_to_exitcode(status)).encode())
        else:
            if confinement and to_hide:
                confinement.hide(SCRATCH_LIBRARIES)
                to_hide = False
            gc.freeze()  # or a runner's first collection would copy every page
            pid = -1 if refusal else _fork()
            if pid == 0:
                control.close()
                light_control.close()
                _limit(detail)
                gc.enable()
                if verb == "spare":
                    warm_up(again=True)  # copies now the shared pages that the student's code will write to
                serve(descriptors[0], descriptors[1], confinement.enter if confinement else None)
            for passed in descriptors:
                os.close(passed)
            control.send(json.dumps(refusal or pid).encode())


def _fork() -> int:
    if (pid := os.fork()) == 0:
        kernel.prctl(kernel.SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
    return pid


def _limit(memory: int) -> None:
    size = int(Path("/proc/self/statm").read_text().partition(" ")[0]) * resource.getpagesize()
    for kind, most in (
        (resource.RLIMIT_AS, size + memory),
        (resource.RLIMIT_FSIZE, limits.SCRATCH_FILE_BYTES),
        (resource.RLIMIT_NOFILE, limits.OPEN_FILES),
        (resource.RLIMIT_CORE, 0),
    ):
        with suppress(ValueError):  # the system's own limit is lower already
            resource.setrlimit(kind, (most, most))


if __name__ == "__main__":
    main(*map(json.loads, sys.argv[1:]))
