"""A runner started on its own, where there is no fork: it talks over standard input and output."""

import os
import sys
import threading
import time
from importlib.machinery import SourceFileLoader
from types import ModuleType

from grader.execution import protocol
from grader.execution.runner import timer


def _excuse_imports(writing: int) -> None:
    """Stop the clocks while a library loads, since no warm server has loaded it ahead.

    The student's own files have another loader, so their time still counts.
    """
    plain, is_importing = SourceFileLoader.exec_module, False

    def exec_module(self: SourceFileLoader, module: ModuleType) -> None:
        nonlocal is_importing
        if is_importing or threading.current_thread() is not threading.main_thread():
            return plain(self, module)
        with timer.paused():
            is_importing, started = True, time.thread_time()
            os.write(writing, protocol.framed(protocol.Importing()))
            try:
                return plain(self, module)
            finally:
                is_importing = False
                os.write(writing, protocol.framed(protocol.Imported(time.thread_time() - started)))

    SourceFileLoader.exec_module = exec_module  # type: ignore[method-assign, assignment]


def main() -> None:
    reading, writing = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # a library may print as it loads
    try:
        from grader.execution.launch.warm_up import import_all
        from grader.execution.runner import one_process
        from grader.execution.serve import serve

        one_process.install()
    except Exception as error:
        os.write(writing, protocol.framed(protocol.Failed.of(error)))
        return
    import_all(sys.argv[1:])
    _excuse_imports(writing)
    os.write(writing, protocol.framed(protocol.Imported()))
    serve(reading, writing, confine=None)


if __name__ == "__main__":
    main()
