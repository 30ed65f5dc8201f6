"""When a step is taken, as a binary decision diagram.

Conditions that are logically equal are one node, however the `if`s, `and`s and early exits were arranged.
"""

from collections.abc import Iterable

from grader.classroom.similarity.arithmetic import is_test, negated
from grader.classroom.similarity.terms import FALSE, NONE, TRUE, Choice, Condition, Number, Term

NEVER, ALWAYS = 0, 1
_MOST_WORK = 15_000  # for one answer; helpers that call each other would multiply without this
_MOST_CASES = 12  # of one value
_NEAREST_TESTS = 4
Cases = list[tuple[Term, Condition]]


class TooLong(Exception):
    pass


class Conditions:
    """Those of one answer."""

    def __init__(self) -> None:
        self._tests: list[Term] = []
        self._ranks: dict[int, int] = {}  # by a test's identity; a later test is nearer the root
        self._nodes = [(-1, NEVER, NEVER), (-1, ALWAYS, ALWAYS)]  # a rank, where to if it holds, and if not
        self._numbers: dict[tuple[int, Condition, Condition], Condition] = {}
        self._chosen: dict[tuple[Condition, Condition, Condition], Condition] = {}
        self._work = 0

    def renew(self) -> None:
        """Allow the full amount of work again."""
        self._work = 0

    def spend(self, work: int = 1) -> None:
        self._work += work
        if self._work > _MOST_WORK:
            raise TooLong

    def both(self, one: Condition, other: Condition) -> Condition:
        return self._choose(one, other, NEVER)

    def without(self, one: Condition, other: Condition) -> Condition:
        return self._choose(other, NEVER, one)

    def any(self, conditions: Iterable[Condition]) -> Condition:
        result = NEVER
        for condition in conditions:
            result = self._choose(condition, ALWAYS, result)
        return result

    def given(self, condition: Condition, test: Condition, *, holds: bool) -> Condition:
        """Return what is left of `condition` once the outcome of one plain test is known."""
        self.spend()
        rank, yes, no = self._nodes[condition]
        if rank > self._nodes[test][0]:
            return self._node(rank, self.given(yes, test, holds=holds), self.given(no, test, holds=holds))
        return condition if rank < self._nodes[test][0] else yes if holds else no

    def of(self, value: Term) -> Condition:
        """Return when `value` is true."""
        self.spend()
        match value:
            case Number():
                return ALWAYS if value.amount else NEVER
            case Choice():
                return self.any([self.both(when, self.of(case)) for case, when in value.cases])
            case Term(label="Not", parts=[inner]):
                return self.without(ALWAYS, self.of(inner))
            case Term(label="And"):
                fails = [self.without(ALWAYS, self.of(part)) for part in value.parts]
                return self.without(ALWAYS, self.any(fails))
            case Term(label="None"):
                return NEVER
        test = value if is_test(value) else negated(value).parts[0]
        if test.identity not in self._ranks:
            self._ranks[test.identity] = len(self._tests)
            self._tests.append(test)
        return self._node(self._ranks[test.identity], ALWAYS, NEVER)

    def cases(self, value: Term, path: Condition) -> Cases:
        """Return what `value` can be on this path. A test is a choice of True and False."""
        if isinstance(value, Choice):
            found = [(case, self.both(path, when)) for case, when in value.cases]
        elif is_test(value):
            holds = self.of(value)
            found = [(TRUE, self.both(path, holds)), (FALSE, self.without(path, holds))]
        else:
            found = [(value, path)]
        return [case for case in found if case[1] != NEVER]

    def choice(self, options: Cases) -> Term:
        """Return the value that is each option under its condition."""
        if len({value.identity for value, _ in options}) > 1:
            flat = [case for value, when in options for case in self.cases(value, when)]
            options = flat if len(flat) <= _MOST_CASES else options
        merged: dict[int, tuple[Term, Condition]] = {}
        for value, when in options:
            merged[value.identity] = value, self.any([when, merged.get(value.identity, (value, NEVER))[1]])
        found = list(merged.values())
        return Choice(found) if found[1:] else found[0][0] if found else NONE

    def either(self, test: Term, yes: Term, no: Term, path: Condition) -> Term:
        holds = self.of(test)
        return self.choice([(yes, self.both(path, holds)), (no, self.without(path, holds))])

    def tests(self, condition: Condition) -> list[tuple[Term, bool]]:
        """Return the latest tests that the condition depends on, each with the outcome that favours it."""
        found, pending, seen = set[tuple[int, bool]](), {condition}, {NEVER, ALWAYS}
        while pending := pending - seen:
            seen.add(node := max(pending, key=self._nodes.__getitem__))
            rank, yes, no = self._nodes[node]
            if len({rank, *(rank for rank, _ in found)}) > _NEAREST_TESTS:
                break
            sides = {True: self.without(yes, no), False: self.without(no, yes)}
            found |= {(rank, holds) for holds, gain in sides.items() if gain != NEVER}
            pending |= {yes, no}
        return [(self._tests[rank], holds) for rank, holds in sorted(found)]

    def _choose(self, test: Condition, yes: Condition, no: Condition) -> Condition:
        if test in (NEVER, ALWAYS) or yes == no:
            return yes if test == ALWAYS else no
        if (yes, no) == (ALWAYS, NEVER):
            return test
        if (key := (test, yes, no)) not in self._chosen:
            self.spend()
            rank = max(self._nodes[node][0] for node in key)
            sides = [self._nodes[n][1:] if self._nodes[n][0] == rank else (n, n) for n in key]
            self._chosen[key] = self._node(rank, *[self._choose(*side) for side in zip(*sides, strict=True)])
        return self._chosen[key]

    def _node(self, rank: int, yes: Condition, no: Condition) -> Condition:
        if yes == no:
            return yes
        if (node := (rank, yes, no)) not in self._numbers:
            self._numbers[node] = len(self._nodes)
            self._nodes.append(node)
        return self._numbers[node]
