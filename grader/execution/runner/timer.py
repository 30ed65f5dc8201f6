"""Interrupts code that has used up its CPU time, so that the runner lives on.

This is a courtesy. The judge watches from outside and ends a runner that ignores it.
"""

import _thread
import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

GAVE_UP = 97  # exit status after the interruption was swallowed
_GRACE_SECONDS = 0.25
_SIGNAL = getattr(signal, "SIGPROF", signal.SIGTERM)  # on Windows, nothing else sends SIGTERM
_installed = False
_watch: "_Watch | None" = None
_rung = False
_may_exit = True


class OutOfTime(BaseException):
    pass


class _Watch:
    """Stands in for the system's timer, which Windows lacks."""

    def __init__(self) -> None:
        self.deadline = 0.0  # in CPU time, or 0 for none
        threading.Thread(target=self._look, daemon=True).start()

    def set(self, seconds: float) -> float:
        now = time.process_time()
        left, self.deadline = self.deadline and max(self.deadline - now, 1e-6), seconds and now + seconds
        return left

    def is_due(self) -> bool:
        return 0 < self.deadline <= time.process_time()

    def _look(self) -> None:
        while True:
            time.sleep(0.1)
            if self.is_due():
                _thread.interrupt_main(_SIGNAL)


def install() -> None:
    global _installed, _watch
    if not hasattr(signal, "setitimer") or "FAIRMARK_PORTABLE" in os.environ:
        _watch = _watch or _Watch()
    signal.signal(_SIGNAL, _ring)
    _installed = True


@contextmanager
def borrowed() -> Iterator[None]:
    """Time calls in a process that must live on, such as a notebook's kernel."""
    global _installed, _may_exit
    _may_exit = False
    if threading.current_thread() is threading.main_thread():
        install()
    try:
        yield
    finally:
        start(0)
        _installed = False


def start(seconds: float) -> float:
    """Allow `seconds` of CPU time from now, or stop timing with 0. Return what was left before."""
    global _rung
    if not _installed:
        return 0.0
    _rung = False
    if _watch:
        return _watch.set(seconds)
    return signal.setitimer(signal.ITIMER_PROF, seconds, _GRACE_SECONDS if seconds else 0)[0]


@contextmanager
def paused() -> Iterator[None]:
    left = start(0)
    try:
        yield
    finally:
        start(left)


def _ring(*_: object) -> None:
    global _rung
    if _watch:
        if not _watch.is_due():  # the call has ended in the meantime
            return
        _watch.set(_GRACE_SECONDS)
    if _rung and _may_exit:
        os._exit(GAVE_UP)
    _rung = True
    raise OutOfTime
