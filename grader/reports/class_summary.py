"""What the class report keeps of each student, and the sums over the class."""

import re
from collections import Counter
from collections.abc import Iterable
from statistics import mean, median
from sys import intern

from msgspec import Struct, field

from grader.model.graded import Graded, Obstacle
from grader.model.results import Adjustment, Status, TaskResult
from grader.reports.focus import WRONG, failing_check
from grader.reports.text import Fact, failure_facts, headline
from grader.reports.wording import clip

BINS = 10

# Students who made one slip belong together, whichever line it is on.
_LINES = re.compile(r"At line \d[^:]*: (.)|One small change at .*")


class TaskRow(Struct, array_like=True, gc=False):
    id: str
    status: Status
    score: float | None
    max_score: float
    checks: tuple[str, ...]  # titles, the visible ones first
    visible: int  # how many of them are visible
    verdicts: str  # for each check: 1 passed, 0 did not, ? not graded
    mistake: tuple[str, str] | None = None  # id, message
    behaviour: str = ""  # of an unrecognised wrong answer
    example: tuple[Fact, ...] = ()
    remarks: tuple[str, ...] = ()  # the rubric items and comments that people gave

    def __post_init__(self) -> None:
        # A class repeats a few hundred texts many thousand times, so rows share them, also when decoded.
        self.id, self.checks = intern(self.id), tuple(map(intern, self.checks))
        self.mistake = self.mistake and (intern(self.mistake[0]), intern(self.mistake[1]))


class StudentRow(Struct):
    student: str
    name: str
    score: float | None
    max_score: float
    detail: str  # percent-quoted relative link to the student's page
    handed_in: bool
    attention: list[str]
    tasks: list[TaskRow]
    roster_id: str = ""
    excused: bool = False
    late: str = ""  # how late, such as "1 d 2 h", with or without a penalty
    adjustments: list[Adjustment] = []
    obstacles: list[Obstacle] = []

    @property
    def needs_a_look(self) -> bool:
        return bool(self.attention or self.obstacles)

    @property
    def waiting(self) -> bool:
        """Whether only a person's marks are missing from the total."""
        return {task.status for task in self.tasks if task.score is None} == {"unmarked"}

    @property
    def passed(self) -> int:
        return sum(task.status == "passed" for task in self.tasks)


def student_row(
    graded: Graded,
    *,
    detail: str,
    handed_in: bool = True,
    roster_id: str = "",
    excused: bool = False,
    late: str = "",
) -> StudentRow:
    result = graded.result
    attention = list(graded.attention)
    if not attention and any(task.status == "not_graded" for task in result.tasks):
        attention.append("A task was not graded, so there is no total.")
    tasks = [_task_row(task, graded) for task in result.tasks]
    return StudentRow(
        result.student,
        result.name,
        result.score,
        result.max_score,
        detail,
        handed_in,
        attention,
        tasks,
        roster_id,
        excused,
        late,
        result.adjustments,
        graded.obstacles,
    )


def _without_line(found: re.Match[str]) -> str:
    return (found[1] or "").upper()


def _task_row(task: TaskResult, graded: Graded) -> TaskRow:
    checks = [(c.title, c.status) for c in task.checks] + [(c.title, c.status) for c in task.hidden_checks]
    titles = tuple(title for title, _ in checks)
    verdicts = "".join({"passed": "1", "not_graded": "?"}.get(status, "0") for _, status in checks)
    row = TaskRow(task.id, task.status, task.score, task.max_score, titles, len(task.checks), verdicts)
    row.remarks = tuple(map(str, task.remarks))
    if task.mistake:
        row.mistake = (task.mistake.id, _LINES.sub(_without_line, task.mistake.message).strip())
    elif task.status in WRONG and not task.by_person:
        check = failing_check([*task.checks, *graded.hidden.get(task.id, [])])
        failure = check.failure if check else None
        facts = [("Problem", task.reason or (failure.summary if failure else headline(task)))]
        facts += (
            [fact for fact in failure_facts(failure) if fact[0] not in ("Problem", "Printed")]
            if failure
            else []
        )
        row.example = tuple((label, clip(text, 200)) for label, text in facts)
        row.behaviour = graded.behaviours.get(task.id) or task.reason
    return row


class Group(Struct):
    """Students who went wrong in one way, on one task or on several."""

    example: tuple[Fact, ...] = ()  # the first student's, for a wrong answer that has no message
    cases: dict[tuple[str, str], list[StudentRow]] = {}  # (task, message) -> who

    @property
    def students(self) -> list[StudentRow]:
        return list({row.student: row for rows in self.cases.values() for row in rows}.values())

    @property
    def tasks(self) -> list[str]:
        return list(dict.fromkeys(task for task, _ in self.cases))

    @property
    def message(self) -> str:
        """The one that most students were shown."""
        return max(self.cases, key=lambda case: len(self.cases[case]))[1]


class TaskSummary(Struct):
    id: str
    max_score: float
    statuses: Counter[Status] = field(default_factory=Counter)
    points: float = 0.0
    checks: Counter[tuple[tuple[str, ...], int, str]] = field(default_factory=Counter)

    @property
    def graded(self) -> int:
        return self.statuses.total() - self.statuses["not_graded"] - self.statuses["unmarked"]

    @property
    def wrong(self) -> int:
        return sum(self.statuses[status] for status in WRONG)

    def check_rates(self) -> list[tuple[str, bool, int]]:
        """Return each check's title, whether it is hidden, and how many passed it."""
        passed: dict[tuple[int, str, bool], int] = {}
        for (titles, visible, verdicts), students in self.checks.items():
            for position, (title, verdict) in enumerate(zip(titles, verdicts, strict=True)):
                key = (titles[:position].count(title), title, position >= visible)
                passed[key] = passed.get(key, 0) + students * (verdict == "1")
        return [(title, hidden, number) for (_, title, hidden), number in passed.items()]


class ClassSummary:
    """Rates and averages are over those who handed in; what has no mark yet counts neither way."""

    def __init__(self, students: list[StudentRow]) -> None:
        self.handed_in = [student for student in students if student.handed_in]
        self.excused = [student for student in students if student.excused and not student.handed_in]
        self.max_score = max((student.max_score for student in students), default=0.0)
        scores = [student.score for student in self.handed_in if student.score is not None]
        self.mean = mean(scores) if scores else None
        self.median = median(scores) if scores else None
        self.bins = [0] * BINS
        self.tasks: dict[str, TaskSummary] = {}
        self._mistakes: dict[tuple[str, str, str], list[StudentRow]] = {}  # task, id, message -> who
        self._behaviours: dict[object, Group] = {}
        self._remarks: dict[tuple[str, str], list[StudentRow]] = {}  # task, text -> who
        for student in self.handed_in:
            if student.score is not None and student.max_score > 0:
                self.bins[min(BINS - 1, max(0, int(round(BINS * student.score / student.max_score, 6))))] += 1
            for task in student.tasks:
                self._add(student, task)
        self.mistakes = _commonest_first(_misconceptions(self._mistakes))
        self.behaviours = _commonest_first(self._behaviours.values())
        self.remarks = _commonest_first(Group(cases={said: who}) for said, who in self._remarks.items())

    def topics(self) -> dict[str, list[TaskSummary]]:
        topics: dict[str, list[TaskSummary]] = {}
        for task in self.tasks.values():
            topics.setdefault(task.id.partition(".")[0], []).append(task)
        return topics

    def _add(self, student: StudentRow, task: TaskRow) -> None:
        summary = self.tasks.get(task.id) or self.tasks.setdefault(
            task.id, TaskSummary(task.id, task.max_score)
        )
        summary.statuses[task.status] += 1
        if task.score is not None:
            summary.points += task.score
            summary.checks[task.checks, task.visible, task.verdicts] += 1
        for remark in task.remarks:
            self._remarks.setdefault((task.id, remark), []).append(student)
        if task.mistake:
            self._mistakes.setdefault((task.id, *task.mistake), []).append(student)
        elif task.example:
            group = self._behaviours.setdefault(
                (task.id, task.behaviour or task.example), Group(task.example)
            )
            group.cases.setdefault((task.id, ""), []).append(student)


def _misconceptions(mistakes: dict[tuple[str, str, str], list[StudentRow]]) -> list[Group]:
    """Join the mistakes that have one message, or one id in one topic.

    An id alone is not enough: `swapped` means something else in each topic.
    """
    groups: list[tuple[set[object], Group]] = []
    for (task, id, message), students in sorted(mistakes.items()):
        signs: set[object] = {message, (task.partition(".")[0], id)}
        joined = Group(cases={(task, message): students})
        for other_signs, other in [entry for entry in groups if entry[0] & signs]:
            signs |= other_signs
            for case, rows in other.cases.items():
                joined.cases[case] = joined.cases.get(case, []) + rows
        groups = [entry for entry in groups if not entry[0] & signs] + [(signs, joined)]
    return [Group(cases=dict(sorted(group.cases.items()))) for _, group in groups]


def _commonest_first(groups: Iterable[Group]) -> list[Group]:
    return sorted(groups, key=lambda group: -len(group.students))
