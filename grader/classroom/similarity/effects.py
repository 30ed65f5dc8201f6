"""Keeps the steps of one answer, and says which of them matter."""

from collections.abc import Iterator
from contextlib import suppress

from grader.classroom.similarity.arithmetic import added, is_test
from grader.classroom.similarity.conditions import NEVER, Conditions, TooLong
from grader.classroom.similarity.forms import item_of, term
from grader.classroom.similarity.terms import (
    NONE,
    ONE,
    ZERO,
    Changing,
    Choice,
    Condition,
    Container,
    Number,
    Step,
    Term,
    assignment,
)

CHANGING_METHODS = {"append", "add", "extend", "insert", "pop", "remove", "discard", "update", "clear"}
Guarded = tuple[Term, list[tuple[Term, bool]]]  # an action, and the tests that lead to it


class Effects:
    """A change is a step, and leaves the container's term as it was, so the order of lines is lost."""

    def __init__(self) -> None:
        self.conditions = Conditions()
        self.steps: list[Step] = []
        self.line = 0  # that is being read
        self.is_trial = False  # nothing is kept while a loop is tried out

    def act(self, action: Term, path: Condition, owner: Term = NONE) -> None:
        while owner.label == "Subscript" and owner.parts:
            owner = owner.parts[0]
        if not self.is_trial:
            action.line = self.line
            (owner.changes if isinstance(owner, Container) else self.steps).append(Step(action, path))

    def assign(self, variable: Changing, value: Term, path: Condition) -> None:
        if not self.is_trial:
            variable.changes += [assignment(variable, *case) for case in self.conditions.cases(value, path)]

    def loop(self, count: Term, path: Condition) -> Changing:
        loop = Changing("loop", count)
        loop.line = self.line
        loop.changes.append(Step(loop, path))
        return loop

    def apply(self, path: Condition, label: str, *given: Term) -> Term:
        """Return the value of an operator or a function. `np.sum(x)`, `x.sum()` and `sum(x)` are one term."""
        parts = [part for part in given if part.label != "module"]
        match label, parts:
            case "Add", [Container(is_literal=True, parts=[item]), Container(parts=[]) as whole]:
                self.change("insert", whole, [ZERO, item], path)
                return whole
            case "Add", [Container() as whole, items] | [whole, Container(is_literal=True) as items]:
                self.change("extend", whole, [items], path)
                return whole
            case "Add", [other, test] if is_test(test) and test.parts:  # counting with `n += a < b`
                return self.conditions.either(test, term(label, other, ONE), other, path)
            case "Add", [Choice() as choice, other] | [other, Choice() as choice] if choice.is_constant:
                return self.conditions.choice(
                    [(term(label, other, case), when) for case, when in choice.cases]
                )
            case "max" | "min", [a, b] if not b.label.endswith("="):
                return self.conditions.either(term("Lt" if label == "max" else "Gt", a, b), b, a, path)
            case "get", [table, key, default]:
                return self.conditions.either(
                    Term("In", key, table), term("Subscript", table, key), default, path
                )
        return term(label, *parts)

    def change(self, method: str, whole: Term, given: list[Term], path: Condition) -> Term:
        """Return the result of a method that changes `whole`."""
        match method, given:
            case "append" | "add", [item]:
                self._append(whole, item, path)
            case "insert", [place, item] if place.identity == term("len", whole).identity:
                self._append(whole, item, path)
            case "extend", [Container(is_literal=True) as items]:
                for item in items.parts:
                    self._append(whole, item, path)
            case "extend", [items]:
                loop = self.loop(count := term("len", items), path)
                self._append(whole, item_of(items, Changing("position", count)), self.conditions.of(loop))
            case "pop", []:
                return self.change(method, whole, [Number(-1)], path)
            case "pop", [Term(label="index", parts=[_, item])]:
                self.change("remove", whole, [item], path)
                return item
            case "pop", [place]:
                self.act(Term(method, taken := term("Subscript", whole, place)), path, whole)
                return taken
            case _:
                self.act(Term(method, whole, *given), path, whole)
        return NONE

    def _append(self, whole: Term, value: Term, path: Condition) -> None:
        for item, when in self.conditions.cases(value, path):
            self.act(Term("append", whole, item), when, whole)
            if isinstance(whole, Container):
                self.assign(whole.total, added((whole.total, 1), (item, 1)), when)
        if isinstance(whole, Container):
            self.assign(whole.length, added((whole.length, 1), (ONE, 1)), path)

    def used(self) -> tuple[list[Guarded], list[Term]]:
        """Return the steps that the result depends on, and every term in them."""
        steps, terms, guarded = list(self.steps), dict[Term, None](), list[Guarded]()
        merged: dict[int, Step] = {}
        self.conditions.renew()
        with suppress(TooLong, RecursionError):
            for action, condition in steps:  # grows as variables turn out to be used
                tests = [test for test, _ in self.conditions.tests(condition)]
                for found in _new_terms([action, *tests], terms):
                    steps += found.changes if isinstance(found, Changing) else ()
                before = merged.get(action.identity, Step(action, NEVER)).condition
                merged[action.identity] = Step(action, self.conditions.any([before, condition]))
        self.conditions.renew()
        with suppress(TooLong, RecursionError):
            for action, condition in merged.values():
                guarded += [(action, self.conditions.tests(condition))] if action.label != "keep" else []
        return guarded, [each for each in terms if each.label != "keep" and not isinstance(each, Choice)]


def _new_terms(pending: list[Term], seen: dict[Term, None]) -> Iterator[Term]:
    while pending:
        if (found := pending.pop()) not in seen:
            seen[found] = None
            found.line = found.line or max((part.line for part in found.parts), default=0)
            for part in found.parts:
                part.line = part.line or (found.line if part.parts else 0)
            pending += found.parts
            yield found
