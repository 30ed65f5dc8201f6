"""Who has which answers open, so that "Next" never gives two markers the same one."""

import time
from collections.abc import Callable, Container
from itertools import groupby

from grader.marking.answers import AnswerGroup, Task

SECONDS = 150  # an open page renews its claim, at least once a minute even in a background tab


class Claims:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._held: dict[tuple[str, str], tuple[str, float]] = {}  # task and group -> marker, since when

    def holder(self, task: Task, group: AnswerGroup) -> str:
        marker, since = self._held.get((task.id, group.key), ("", 0.0))
        return marker if marker and self._clock() - since < SECONDS else ""

    def claim(self, task: Task, group: AnswerGroup, marker: str) -> str:
        """Take the group if it is free. Return the name of any other marker who has it."""
        if (holder := self.holder(task, group)) not in ("", marker):
            return holder
        self._held[task.id, group.key] = (marker, self._clock())
        return ""

    def next(
        self, task: Task, marker: str, after: AnswerGroup | None, flagged: Container[str]
    ) -> AnswerGroup | None:
        """Go on from `after`. Someone who meets a colleague moves to the longest free stretch.

        So each marker gets a run of similar answers, where taking turns would split every run.
        """
        if after and self.holder(task, after) == marker:
            del self._held[task.id, after.key]
        queue = task.queue()
        start = next((n + 1 for n, group in enumerate(queue) if after and group.key == after.key), 0)
        left = [
            (group, self.holder(task, group))
            for group in queue[start:] + queue[:start]
            if group.undone and not any(answer.alias in flagged for answer in group.answers)
        ]
        own = [group for group, holder in left if holder == marker]
        stretches = [
            [group for group, _ in stretch]
            for is_free, stretch in groupby(left, lambda entry: entry[1] in ("", marker))
            if is_free
        ]
        if not stretches:
            return None
        if own and not after:
            chosen = own[0]
        elif left[0][0] is stretches[0][0] or not task.by_person:
            chosen = stretches[0][0]
        else:
            longest = max(stretches, key=len)
            chosen = longest[len(longest) // 2]
        self.claim(task, chosen, marker)
        return chosen
