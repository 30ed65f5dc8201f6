"""Interrupts code that has used up its CPU time, so that the runner lives on.

This is a courtesy. The judge watches from outside and ends a runner that ignores it, or that has no timer.
"""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

GAVE_UP = 97  # exit status after the interruption was swallowed
_GRACE_SECONDS = 0.25
_installed = False
_rung = False
_may_exit = True


class OutOfTime(BaseException):
    pass


def install() -> None:
    global _installed
    if hasattr(signal, "setitimer") and "FAIRMARK_PORTABLE" not in os.environ:
        signal.signal(signal.SIGPROF, _ring)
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
    if _rung and _may_exit:
        os._exit(GAVE_UP)
    _rung = True
    raise OutOfTime
