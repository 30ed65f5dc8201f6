"""All that markers can do. Each action is one transaction, with its entry in the log."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from grader.classroom.store.database import Store
from grader.classroom.store.records import LogEntry
from grader.marking import rubrics
from grader.marking.answers import ClassAnswers, StudentAnswer, Task
from grader.marking.claims import Claims
from grader.marking.team import Marker, Team
from grader.model.errors import InputError
from grader.model.marks import Mark, Rubric, Scope, standing
from grader.model.results import rounded

LONGEST_COMMENT = 5000


class Conflict(InputError):
    """Something changed after the marker saw it. Nothing was applied."""

    def __init__(self, message: str, *, can_replace: bool = False) -> None:
        super().__init__(message)
        self.can_replace = can_replace


class Entry(Struct):
    """What a marker entered for one answer, and what they had seen by then."""

    response: str
    last_mark: int
    items: tuple[int, ...] = ()
    total: float | None = None  # typed in place of the rubric's sum
    comment: str = ""
    scope: Scope = "identical"
    withdrawn: bool = False


class Flag(Struct):
    """A marker's question for the instructor about one answer."""

    task: str
    student: str
    marker: str
    note: str
    is_open: bool = True


class Markbook:
    def __init__(self, store: Store) -> None:
        self.store, self.team, self.claims = store, Team.of(store), Claims()
        self.answers = ClassAnswers(store, self.team)
        self.log: dict[int, LogEntry] = {}
        self._flags = store.all(Flag)
        self._last_move = 0  # the id of the last change that can move a mark
        self._lock = threading.Lock()

    @contextmanager
    def opened(self) -> Iterator["Markbook"]:
        """Give the book to one thread, up to date with the store."""
        with self._lock:
            self._refresh()
            yield self

    def _refresh(self) -> None:
        self.answers.refresh()
        for id, change in self.store.changes_since(next(reversed(self.log), 0)):
            self.log[id] = change
            self._last_move = id if change.marks or change.rubric else self._last_move

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with self.store.transaction():
            self._refresh()  # no batch can change an answer between this look and the write
            yield
        self._refresh()

    def _note(self, marker: Marker, what: str, task: str = "", student: str = "", **undo: Any) -> None:
        now = datetime.now(UTC).isoformat(timespec="seconds")
        self.store.add_change(LogEntry(now, marker.name, what, task, student, **undo))

    @property
    def is_published(self) -> bool:
        return self._last_move <= self.answers.publication.last_change

    # Marks

    def rubric(self, task: Task) -> Rubric:
        return rubrics.with_authored(self.store.get(Rubric, task.id), task.guide.rubric)

    def describe(self, task: Task, answer: StudentAnswer, mark: Mark | None) -> str:
        if not mark or mark.withdrawn:
            return "no comment" if mark and mark.scope == "alike" else "no mark"
        if mark.scope == "alike":
            return f"“{mark.comment}”"
        rubric = self.rubric(task)
        score = f"{rubric.score(mark, answer.by_checks, task.maximum):g} of {task.maximum:g}"
        said = [item.text for item in rubric.chosen(mark.items)] + [f"“{mark.comment}”"] * bool(mark.comment)
        return f"{score} ({'; '.join(said)})" if said else score

    def save(
        self, marker: Marker, task: Task, entries: list[tuple[StudentAnswer, Entry]]
    ) -> list[Conflict | None]:
        """Save each entry that is not stale, and log those that are. A bad entry saves nothing at all."""
        with self._writing():
            rubric, task = self.rubric(task), self.answers.tasks.get(task.id, task)
            self.store.put(rubric, task.id)
            marks = [as_mark(marker, task, rubric, answer, entry) for answer, entry in entries]
            written: dict[str, Mark] = {}
            return [
                self._give(marker, task, answer, mark, _stale(rubric, answer, entry), entry, written)
                for (answer, entry), mark in zip(entries, marks, strict=True)
            ]

    def _give(
        self,
        marker: Marker,
        task: Task,
        answer: StudentAnswer,
        mark: Mark,
        conflict: Conflict | None,
        entry: Entry,
        written: dict[str, Mark],
    ) -> Conflict | None:
        alike = mark.scope == "alike"
        group = [answer] if mark.scope == "own" else task.group_of(answer, alike).answers
        # Someone who was given a mark of their own keeps it.
        before = {
            each: each.comment if alike else each.mark
            for each in group
            if alike or each is answer or not (each.mark and each.mark.scope == "own")
        }
        after = {each: replace(mark, response=each.response) for each in before}
        changed = [each for each in before if not _same(before[each], after[each])]
        if not conflict and (newer := [each for each in changed if each.last_mark > entry.last_mark]):
            theirs = newer[0].marks[-1]
            said = (
                f"{theirs.source} gave this answer {self.describe(task, newer[0], theirs)} in the meantime."
            )
            conflict = Conflict(said, can_replace=True)
        if not conflict and any(written.get(each.student, after[each]) != after[each] for each in changed):
            conflict = Conflict("An earlier row gives the identical answer another mark.")
        what = self.describe(task, answer, mark)
        if conflict:
            self._note(
                marker, f"Not saved, because of a conflict: {what}. {conflict}", task.id, answer.student
            )
        elif changed := [each for each in changed if each.student not in written]:
            for each in changed:
                self.store.add_mark(each.student, after[each])
                written[each.student] = after[each]
            marks = {each.student: (before[each], after[each]) for each in changed}
            whom = f" to {len(changed)} students" * (len(changed) > 1)
            self._note(marker, f"Gave {what}{whom}", task.id, answer.student, marks=marks)
        return conflict

    def last_undoable(self, marker: Marker, task: Task) -> int:
        """Return the id of the marker's last change on this task that is not undone, or 0."""
        undone = set()
        for id, change in reversed(self.log.items()):
            if (change.who, change.task) == (marker.name, task.id):
                undone.add(change.undoes)
                if id not in undone and not change.undoes and (change.marks or change.rubric):
                    return id
        return 0

    def undo(self, marker: Marker, task: Task) -> LogEntry:
        with self._writing():
            if not (id := self.last_undoable(marker, task)):
                raise InputError("You have nothing to undo on this task.")
            change, marks, rubric = self.log[id], {}, None
            for student, (before, after) in change.marks.items():
                given = self.answers.of(task.id, student).marks
                if not _same(now := standing(given, after.response, alike=after.scope == "alike"), after):
                    raise Conflict(f"{given[-1].source} has changed that mark since, so it was not undone.")
                marks[student] = (now, before or replace(after, source=marker.name, withdrawn=True))
                self.store.add_mark(student, marks[student][1])
            if change.rubric:
                old, new = change.rubric
                if _in_use(present := self.rubric(task)) != _in_use(new):
                    raise Conflict("The rubric has changed again since, so your change was not undone.")
                added = tuple(replace(item, removed=True) for item in present.items[len(old.items) :])
                rubric = (present, replace(old, items=old.items + added))
                self.store.put(rubric[1], task.id)
            what = f"Undid: {change.what}"
            self._note(marker, what, task.id, change.student, marks=marks, rubric=rubric, undoes=id)
        return change

    def set_rubric(self, marker: Marker, task: Task, rubric: Rubric) -> None:
        with self._writing():
            if said := rubrics.differences(before := self.rubric(task), rubric):
                self.store.put(rubric, task.id)
                self._note(marker, f"Rubric: {'; '.join(said)}", task.id, rubric=(before, rubric))

    # Flags

    def flags(self, task: Task) -> dict[str, Flag]:
        """Return the open flags by alias."""
        own = (flag for flag in self._flags.values() if flag.is_open and flag.task == task.id)
        by_alias = {self.answers.of(task.id, flag.student).alias: flag for flag in own}
        return {alias: flag for alias, flag in by_alias.items() if alias in task.answers}

    def set_flag(self, marker: Marker, flag: Flag) -> None:
        name = f"{flag.task}/{flag.student}"
        with self._writing():
            self.store.put(flag, name)
            what = f"Flagged: “{flag.note}”" if flag.is_open else "Cleared the flag"
            self._note(marker, what, flag.task, flag.student)
        self._flags[name] = flag

    # The team

    def set_team(self, marker: Marker, team: Team, what: str) -> None:
        with self._writing():
            self.store.put(team)
            self._note(marker, what)
        self.team = team


def as_mark(marker: Marker, task: Task, rubric: Rubric, answer: StudentAnswer, entry: Entry) -> Mark:
    """Raise InputError if the entry is incomplete or out of range."""
    comment = entry.comment.replace("\r\n", "\n").strip()
    if len(comment) > LONGEST_COMMENT:
        raise InputError(f"The comment is longer than {LONGEST_COMMENT:,} characters.")
    scope = "own" if entry.scope == "identical" and answer.by_checks is not None else entry.scope
    mark = Mark(task.id, None, marker.name, entry.response, (), comment, scope)
    if entry.withdrawn or scope == "alike":
        return replace(mark, withdrawn=entry.withdrawn or not comment)
    if not all(0 <= position < len(rubric.items) for position in entry.items):
        raise InputError("The rubric has no such item.")
    mark = replace(mark, items=tuple(sorted(set(entry.items))))
    if entry.total is None:
        if answer.by_checks is None and not (mark.items or rubric.from_full):
            raise InputError("Choose a rubric item or give the points. For no points, give 0.")
    elif not 0 <= entry.total <= task.maximum:
        raise InputError(f"Give from 0 to {task.maximum:g} points.")
    elif entry.total != rubric.score(mark, answer.by_checks, task.maximum) or not (
        mark.items or answer.by_checks is not None
    ):
        mark = replace(mark, points=rounded(entry.total - sum(i.points for i in rubric.chosen(mark.items))))
    if answer.by_checks is not None and mark.points is not None and not comment:
        raise InputError("Give a reason for changing the checks' mark. The student will read it.")
    is_empty = answer.by_checks is not None and not (mark.items or comment or answer.earlier)
    return replace(mark, withdrawn=is_empty)


def _stale(rubric: Rubric, answer: StudentAnswer, entry: Entry) -> Conflict | None:
    if entry.response != answer.response or entry.scope == "alike" and not answer.behaviour:
        return Conflict("The answer or its result has changed in the meantime. Look at it again.")
    if gone := [
        rubric.items[n].text for n in entry.items if n < len(rubric.items) and rubric.items[n].removed
    ]:
        return Conflict(f"“{gone[0]}” has been removed from the rubric. Look at the answer again.")
    return None


def _same(one: Mark | None, other: Mark | None) -> bool:
    """Who gave a mark does not matter, and one that is withdrawn is none."""
    first, second = (None if not m or m.withdrawn else replace(m, source="") for m in (one, other))
    return first == second


def _in_use(rubric: Rubric) -> object:
    return [item for item in rubric.items if not item.removed], rubric.from_full
