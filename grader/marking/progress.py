"""How far each task and each marker has come."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import fmean

from grader.marking.answers import Task
from grader.model.marks import Rubric


@dataclass
class Tally:
    """Of one task. Scores are those that people gave."""

    task: Task
    waiting: int
    reopened: int
    scores: dict[str, list[float]]  # by marker
    uses: Counter[int]  # position in the rubric -> how many answers have that item

    @classmethod
    def of(cls, task: Task, rubric: Rubric) -> "Tally":
        tally = cls(task, 0, 0, defaultdict(list), Counter())
        for answer in task.answers.values():
            if mark := answer.mark:
                tally.scores[mark.source].append(rubric.score(mark, answer.by_checks, task.maximum))
                tally.uses.update(mark.items)
            elif answer.waits:
                tally.waiting += 1
                tally.reopened += answer.earlier is not None
        return tally

    @property
    def marked(self) -> int:
        return sum(map(len, self.scores.values()))

    @property
    def wrong(self) -> int:
        return sum(len(group.answers) for group in self.task.groups)

    @property
    def commented(self) -> int:
        return sum(bool(answer.comment) for group in self.task.groups for answer in group.answers)

    def mean(self, marker: str = "") -> float | None:
        scores = [score for name, own in self.scores.items() if marker in ("", name) for score in own]
        return fmean(scores) if scores else None


def comments(task: Task) -> list[str]:
    """Return the comments to offer again, in the order of their first use, so that each keeps its key.

    The reason for an override concerns one student, and is not offered.
    """
    first_use: dict[str, int] = {}
    for answer in task.answers.values():
        mark = answer.mark if task.by_person else answer.comment
        if mark and mark.comment:
            first_use[mark.comment] = min(answer.last_mark, first_use.get(mark.comment, answer.last_mark))
    return sorted(first_use, key=first_use.__getitem__)
