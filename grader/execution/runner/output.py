"""Keeps the start of what student code prints, and stops a flood."""

import io
import sys
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from typing import Self, TextIO

from grader.model import limits


class OutputFlood(BaseException):
    pass


class Capture(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, most: int = limits.OUTPUT_KEPT) -> None:
        self.most = most
        self.kept: list[str] = []
        self.count = 0

    def write(self, text: str) -> int:
        if self.count < self.most:
            self.kept.append(str(text)[: self.most])
        self.count += len(text)
        if self.count > limits.OUTPUT_CHARACTERS:
            raise OutputFlood
        return len(text)

    def take(self) -> str:
        """Return what was kept, and start afresh."""
        text = "".join(self.kept)[: limits.OUTPUT_KEPT]
        self.kept, self.count = [], 0
        return printable(text)

    def writable(self) -> bool:
        return True

    def close(self) -> None:
        """Stay open, whatever the student's code does."""

    def reconfigure(self, **_: object) -> None:
        """Accept the usual fix for a Windows console."""

    @property
    def buffer(self) -> io.BytesIO:
        return io.BytesIO()


class Heard(ExitStack):
    """Keeps what is printed within it, for a check to read. With `echo`, it is also printed as usual."""

    def __init__(self, *, echo: bool) -> None:
        super().__init__()
        self.streams = [_Copy(stream if echo else None) for stream in (sys.stdout, sys.stderr)]

    def __enter__(self) -> Self:
        self.enter_context(redirect_stdout(self.streams[0]))
        self.enter_context(redirect_stderr(self.streams[1]))
        return self

    def texts(self) -> list[str]:
        return [printable("".join(stream.kept)[: limits.OUTPUT_CHECKED]) for stream in self.streams]


class _Copy(Capture):
    def __init__(self, echo: TextIO | None) -> None:
        super().__init__(limits.OUTPUT_CHECKED)
        self.echo = echo

    def write(self, text: str) -> int:
        if self.echo:
            self.echo.write(text)
            self.echo.flush()
        return super().write(text)


def printable(text: str) -> str:
    return text.encode(errors="replace").decode()
