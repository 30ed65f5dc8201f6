"""Keeps the start of what student code prints, and stops a flood."""

import io

from grader.model import limits


class OutputFlood(BaseException):
    pass


class Capture(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self) -> None:
        self.kept: list[str] = []
        self.count = 0

    def write(self, text: str) -> int:
        if self.count < limits.OUTPUT_KEPT:
            self.kept.append(str(text)[: limits.OUTPUT_KEPT])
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


def printable(text: str) -> str:
    return text.encode(errors="replace").decode()
