"""Every student's answer to every task, held in memory and kept in step with the store."""

from collections import defaultdict
from dataclasses import dataclass, field

from grader.classroom.store.database import Store
from grader.classroom.store.records import Assignment, Publication, Published
from grader.marking.order import similar_together
from grader.marking.team import Team
from grader.model.kinds import kind
from grader.model.marks import BY_CHECKS, Mark, outdated, standing
from grader.model.results import TaskResult, rounded
from grader.model.topic import MarkingGuide, TaskSpec
from grader.reports.focus import WRONG
from grader.reports.text import headline


@dataclass(slots=True, eq=False)
class StudentAnswer:
    student: str
    alias: str  # stands for the student in addresses and sheets; it differs from task to task
    response: str = ""  # digest; empty until the task has been graded
    evaluated_whole: bool = True  # which of the student's stored evaluations holds it
    by_checks: float | None = None  # None where a person has to mark it
    text: str = ""  # only of an answer that a person has to mark
    behaviour: str = ""  # only of a wrong answer; equal means alike
    cause: str = ""
    is_known_mistake: bool = False
    marks: list[Mark] = field(default_factory=list)  # all that people gave, the oldest first
    last_mark: int = 0  # the id of the latest
    mark: Mark | None = None  # the one that holds
    comment: Mark | None = None  # for all whose code fails alike
    earlier: Mark | None = None  # for an answer that has changed since

    def settle(self) -> None:
        self.mark = standing(self.marks, self.response)
        self.comment = standing(self.marks, self.response, alike=True)
        self.earlier = outdated(self.marks, self.response)

    @property
    def waits(self) -> bool:
        return not self.mark and (self.by_checks is None or self.earlier is not None)


@dataclass
class AnswerGroup:
    """Answers that a marker deals with at once: identical ones, or wrong ones that behave alike."""

    key: str
    answers: list[StudentAnswer]
    alike: bool = False

    @property
    def undone(self) -> StudentAnswer | None:
        return next((a for a in self.answers if (not (a.comment or a.mark) if self.alike else a.waits)), None)


@dataclass
class Task:
    id: str
    spec: TaskSpec
    guide: MarkingGuide
    answers: dict[str, StudentAnswer]  # by alias
    order: list[str]  # digests of the responses that a person marks
    groups: list[AnswerGroup] = field(default_factory=list)

    @property
    def by_person(self) -> bool:
        return kind(self.spec).by_person

    @property
    def maximum(self) -> float:
        return rounded(self.spec.points)

    @property
    def has_waiting(self) -> bool:
        return any(answer.waits for answer in self.answers.values())

    def arrange(self) -> None:
        """Aliases are random, so the order by alias is this task's own shuffle."""
        same: dict[str, list[StudentAnswer]] = defaultdict(list)
        for _, answer in sorted(self.answers.items()):
            if answer.by_checks is None if self.by_person else answer.behaviour:
                same[answer.response if self.by_person else answer.behaviour].append(answer)
        if self.by_person:
            # Late work goes to the end, so that the order does not change under the markers.
            placed = set(self.order)
            self.order += similar_together({key: same[key][0].text for key in same if key not in placed})
            self.groups = [AnswerGroup(key, same[key]) for key in self.order if key in same]
        else:
            groups = [AnswerGroup(key, answers, alike=True) for key, answers in same.items()]
            self.groups = sorted(groups, key=lambda g: (g.answers[0].is_known_mistake, -len(g.answers)))

    def queue(self) -> list[AnswerGroup]:
        """Return the groups, after any changed answer that the checks marked and a person had overridden."""
        reopened = [a for a in self.answers.values() if a.earlier and a.by_checks is not None]
        return [AnswerGroup(answer.alias, [answer]) for answer in reopened] + self.groups

    def group_of(self, answer: StudentAnswer, alike: bool) -> AnswerGroup:
        key = answer.behaviour if alike else answer.response if answer.by_checks is None else None
        return next((g for g in self.groups if g.key == key), AnswerGroup(answer.alias, [answer]))


class ClassAnswers:
    """Reading a class takes a second, so only what is new in the store is read."""

    def __init__(self, store: Store, team: Team) -> None:
        self._store, self._team = store, team
        self._all: dict[tuple[str, str], StudentAnswer] = {}  # by task and student
        self._version, self._last_evaluation, self._assignment = -1, 0, Assignment()
        self.last_mark = 0
        self.publication = Publication()
        self.students: dict[str, Published] = {}
        self.members: dict[str, list[Published]] = {}  # whose work it is -> all who are graded on it
        self.tasks: dict[str, Task] = {}

    @property
    def title(self) -> str:
        return self._assignment.title

    def of(self, task: str, student: str) -> StudentAnswer:
        if (task, student) not in self._all:
            self._all[task, student] = StudentAnswer(student, self._team.alias(task, student))
        return self._all[task, student]

    def refresh(self) -> None:
        if (version := self._store.version) != self._version:
            self._read_batch()
            self._version = version
        for id, student, mark in self._store.marks_since(self.last_mark):
            answer = self.of(mark.task, student)
            answer.marks.append(mark)
            answer.last_mark = self.last_mark = id
            answer.settle()

    def _read_batch(self) -> None:
        store, before = self._store, (self._assignment, self._last_evaluation, self._scope())
        self._assignment = store.get(Assignment) or Assignment()
        for id, student, topic, whole in store.evaluated_since(self._last_evaluation):
            graded = store.graded(student, topic, complete=whole)
            digests = {mark.task: mark.response for mark in store.marks(student) if mark.source == BY_CHECKS}
            for result in graded.result.tasks if graded else ():
                if graded and result.status != "not_graded":
                    answer = self.of(result.id, student)
                    answer.response, answer.evaluated_whole = digests.get(result.id, ""), whole
                    answer.text = next(
                        (r.text for r in graded.responses if r.task == result.id and result.score is None), ""
                    )
                    _note(answer, result, graded.behaviours.get(result.id, ""))
            self._last_evaluation = id
        publication = store.get(Publication) or Publication()
        if publication.key != self.publication.key:
            self.students, self.members = store.all(Published), defaultdict(list)
            for student, own in self.students.items():
                self.members[own.uploader or student].append(own)
        self.publication = publication
        if before != (self._assignment, self._last_evaluation, self._scope()):
            self.tasks = self._tasks()

    def _scope(self) -> tuple[list[str], set[str]]:
        """Return whose work counts (a group's, once), and the tasks that the policy has not dropped."""
        owners = [id for id, own in self.students.items() if own.grade.handed_in and not own.uploader]
        return owners, {task for id in owners[:1] for task in self.students[id].grade.tasks}

    def _tasks(self) -> dict[str, Task]:
        (owners, counted), tasks = self._scope(), {}
        for topic in self._assignment.counted:
            for spec in topic.tasks:
                if (id := f"{topic.name}.{spec.name}") in counted:
                    answers = (self.of(id, student) for student in owners)
                    guide = self._store.get(MarkingGuide, id) or MarkingGuide()
                    order = self.tasks[id].order if id in self.tasks else []
                    tasks[id] = Task(id, spec, guide, {a.alias: a for a in answers if a.response}, order)
                    tasks[id].arrange()
        return tasks


def _note(answer: StudentAnswer, result: TaskResult, behaviour: str) -> None:
    is_wrong = result.status in WRONG
    answer.by_checks, answer.is_known_mistake = result.score, result.mistake is not None
    answer.cause = headline(result) if is_wrong else ""
    answer.behaviour = (behaviour or result.reason or answer.response) if is_wrong else ""
    answer.settle()
