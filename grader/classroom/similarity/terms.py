"""Values as trees without names."""

from functools import lru_cache
from itertools import count
from typing import NamedTuple
from zlib import crc32

_ANY_ORDER = {"Sum", "Mult", "BitAnd", "BitOr", "Eq", "And", "either"}
_serial = count()
Condition = int  # a node of `Conditions`


@lru_cache(maxsize=65536)
def number(text: str) -> int:
    """Unlike `hash`, this is the same in every run."""
    return crc32(text.encode(errors="replace"))


class Term:
    """`shapes` has a hash of the top level, of the top two levels, of the top three, and of the whole.

    Two counters have one shape. `identity` tells them apart, and means nothing in another answer.
    """

    __slots__ = ("label", "parts", "line", "shapes", "identity")

    def __init__(self, label: str, *parts: "Term") -> None:
        self.label, self.parts, self.line = label, parts, 0
        self.identity = top = number(label)
        self.shapes: tuple[int, ...] = (top, top, top, top)
        if parts:
            one, two, _, whole, own = zip(*[(*part.shapes, part.identity) for part in parts], strict=True)
            if label in _ANY_ORDER:
                one, two, whole, own = [tuple(sorted(level)) for level in (one, two, whole, own)]
            self.shapes = (top, hash((top, one)), hash((top, two)), hash((top, whole)))
            self.identity = hash((top, own))


class Step(NamedTuple):
    action: Term
    condition: Condition


class Number(Term):
    __slots__ = ("amount",)

    def __init__(self, amount: float) -> None:
        super().__init__(str(amount) if isinstance(amount, bool) else f"{amount + 0:g}")
        self.amount = amount


class Changing(Term):
    """A variable, a loop or a container. The steps that change it count only if it is used."""

    __slots__ = ("changes",)

    def __init__(self, label: str, *parts: Term) -> None:
        super().__init__(label, *parts)
        self.identity = next(_serial)
        self.changes: list[Step] = []


class Variable(Changing):
    """A name that a loop assigns to. It looks the same in an inner loop."""

    __slots__ = ()

    def __init__(self, first: Term) -> None:
        super().__init__("variable", first)
        if isinstance(first, Variable):
            self.shapes = first.shapes


class Container(Changing):
    """It keeps its length and its sum as variables, so that collecting and then counting is like counting."""

    __slots__ = ("length", "total")

    def __init__(self, label: str, *parts: Term) -> None:
        super().__init__(label, *parts)
        self.length, self.total = Variable(Number(len(parts))), Variable(ZERO)

    @property
    def is_literal(self) -> bool:
        return self.label == "List" and not self.changes


class Choice(Changing):
    """A value that depends on the path taken. A variable that may have changed still looks like itself."""

    __slots__ = ("cases",)

    def __init__(self, cases: list[tuple[Term, Condition]]) -> None:
        super().__init__("either", *(value for value, _ in cases))
        self.cases = cases
        if variables := [part.shapes for part in self.parts if isinstance(part, Variable)]:
            self.shapes = min(variables)
        self.changes = [assignment(self, value, condition) for value, condition in cases]

    @property
    def is_constant(self) -> bool:
        return all(isinstance(part, Number) for part in self.parts)


def assignment(target: Term, value: Term, condition: Condition) -> Step:
    return Step(Term("keep" if value.shapes == target.shapes else "assign", value), condition)


NONE, ZERO, ONE, TRUE, FALSE = Term("None"), Number(0), Number(1), Number(True), Number(False)
