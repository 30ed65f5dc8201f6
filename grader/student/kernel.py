"""Remembers what the latest cells of a notebook printed and drew, which Jupyter itself forgets."""

import sys
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from grader.model import limits
from grader.model.kinds import HEADING

_MOST_CELLS = 50


@dataclass
class RunCell:
    text: str
    printed: str = ""
    figures: list[Any] = field(default_factory=list)

    @property
    def answers(self) -> list[str]:
        return HEADING.findall(self.text)

    @property
    def is_check(self) -> bool:
        return self.text.lstrip().startswith("check(")


class CellHistory:
    def __init__(self) -> None:
        self.cells: deque[RunCell] = deque(maxlen=_MOST_CELLS)

    def follow(self, shell: Any) -> None:
        """Listen to an IPython shell from now on. Nothing that it shows is changed."""
        shell.events.register("pre_run_cell", self._begin)
        self.cells.append(RunCell(""))
        format = shell.display_formatter.format

        def seen(shown: Any, *args: Any, **kwargs: Any) -> Any:
            if type(shown).__module__ == "matplotlib.figure":
                self.cells[-1].figures.append(shown)
            return format(shown, *args, **kwargs)

        shell.display_formatter.format = seen

    def _begin(self, info: Any) -> None:
        self.cells.append(RunCell(info.raw_cell or ""))
        write = sys.stdout.write

        def heard(text: str) -> int:
            if len(self.cells[-1].printed) < limits.REPLY_BYTES // 8:
                self.cells[-1].printed += text
            return write(text)

        # IPython 9 puts its own `write` in place for each cell, and older versions keep ours.
        if getattr(write, "__code__", None) is not heard.__code__:
            with suppress(AttributeError):
                sys.stdout.write = heard  # type: ignore[method-assign]

    def of(self, task: str) -> list[RunCell]:
        """Return the cell that has the task's heading, with those run after it up to the next check."""
        cells = list(self.cells)
        marked = [n for n, cell in enumerate(cells) if task in cell.answers]
        if not marked:
            return [cell for cell in cells if not cell.is_check and not cell.answers][-1:]
        own = [cells[marked[-1]]]
        for cell in cells[marked[-1] + 1 :]:
            if cell.is_check or cell.answers:
                break
            own.append(cell)
        return own
