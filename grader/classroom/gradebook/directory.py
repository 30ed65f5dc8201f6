"""Finds the student whom a policy names."""

from collections import defaultdict
from datetime import datetime

from grader.classroom.gradebook.policy import Policy
from grader.classroom.gradebook.students import Student
from grader.model.errors import InputError


class Directory:
    def __init__(self, students: list[Student], policy: Policy) -> None:
        self._path, self._ids = policy.path, {student.id for student in students}
        self._uploaders = {student.id: student.uploader or student.id for student in students}
        self._owners: dict[str, set[str]] = defaultdict(set)
        for student in students:
            for text in filter(None, [student.id, *student.known_as]):
                self._owners[self._key(text)].add(student.id)

    @staticmethod
    def _key(text: str) -> str:
        return str(int(text)) if text.isdecimal() else text.strip().casefold()

    def knows(self, who: str) -> bool:
        return self._key(who) in self._owners

    def times(self, written: dict[str, datetime]) -> dict[str, datetime]:
        """Return each student's time. A group hands in once, so one member's time is everyone's."""
        times: dict[str, datetime] = {}
        for who, time in written.items():
            if times.setdefault(student := self._uploaders[self.find(who)], time) != time:
                raise InputError(f"{self._path}: {student!r} is given two times, one as {who!r}; keep one.")
        return {id: times[uploader] for id, uploader in self._uploaders.items() if uploader in times}

    def find(self, who: str) -> str:
        owners = [who] if who in self._ids else sorted(self._owners.get(self._key(who), ()))
        if len(owners) > 1:
            raise InputError(f"{self._path}: {who!r} could be {' or '.join(map(repr, owners))}; use the id.")
        if not owners:
            from difflib import get_close_matches

            near = get_close_matches(self._key(who), self._owners, n=1)
            advice = f"did you mean {near[0]!r}?" if near else "use an id from grades.csv."
            raise InputError(f"{self._path}: There is no student {who!r}; {advice}")
        return owners[0]
