"""Values as trees without names, in which the usual ways to write one thing come out the same."""

from functools import lru_cache
from zlib import crc32

_ANY_ORDER = {"Add", "Mult", "BitAnd", "BitOr", "Eq", "And", "max", "min"}
_COPIES = {"list", "tuple", "copy", "deepcopy", "array", "asarray", "float", "bool", "keys", "UAdd"}
_SYNONYMS = {
    "MatMult": "dot",
    "matmul": "dot",
    "power": "Pow",
    "pow": "Pow",
    "absolute": "abs",
    "isnull": "isna",
}
_NEUTRAL = {"Add": "0", "Sub": "0", "Mult": "1", "Div": "1", "And": "True"}


@lru_cache(maxsize=65536)
def number(text: str) -> int:
    """Unlike `hash`, this is the same in every run."""
    return crc32(text.encode(errors="replace"))


class Term:
    """`shapes` has a hash of the top level, of the top two levels, and so on."""

    __slots__ = ("label", "parts", "line", "shapes")

    def __init__(self, label: str, *parts: "Term", line: int = 0) -> None:
        self.label, self.parts, self.line = label, parts, line
        top = number(label)
        self.shapes: tuple[int, ...] = (top, top, top, top)
        if parts:
            one, two, three, _ = zip(*[part.shapes for part in parts], strict=True)
            if label in _ANY_ORDER:
                one, two, three = (tuple(sorted(level)) for level in (one, two, three))
            self.shapes = (top, hash((top, one)), hash((top, two)), hash((top, three)))

    def equals(self, other: "Term") -> bool:
        return self.shapes == other.shapes

    @property
    def is_empty(self) -> bool:
        return self.label == "List" and not self.parts


def term(label: str, *parts: Term, line: int = 0) -> Term:
    """Return `label(*parts)` in its usual form: `a >= b` is `not a < b`, and `len(x) == 0` is `not x`."""

    def make(label: str, *parts: Term) -> Term:
        return term(label, *parts, line=line)

    label = _SYNONYMS.get(label, label)
    match label, parts:
        case _, [only] if label in _COPIES:
            return only
        case "list" | "tuple" | "Tuple", _:
            return Term("List", *parts, line=line)
        case "dict", []:
            return Term("Dict", line=line)
        case "Not", [Term(label="Not", parts=[inner])]:
            return inner
        case "Gt", [a, b]:
            return make("Lt", b, a)
        case "GtE", [a, b]:
            return make("Not", make("Lt", a, b))
        case "LtE", [a, b]:
            return make("Not", make("Lt", b, a))
        case "NotEq" | "IsNot" | "NotIn", _:
            return make("Not", make("In" if label == "NotIn" else "Eq", *parts))
        case "Is", _:
            return make("Eq", *parts)
        case "Or", _:
            return make("Not", make("And", *(make("Not", part) for part in parts)))
        case "Lt", [Term(label="0"), Term(label="len", parts=[sized])]:
            return sized
        case "Lt", [Term(label="len", parts=[sized]), Term(label="1")]:
            return make("Not", sized)
        case "Eq", [a, b]:
            for one, other in ((a, b), (b, a)):
                if one.label == "0" and other.label == "len" and other.parts:
                    return make("Not", other.parts[0])
                if one.label == "True":
                    return other
                if one.label == "False" or one.is_empty:
                    return make("Not", other)
        case "insert", [whole, Term(label="len", parts=[source]), item] if source.equals(whole):
            return make("append", whole, item)
        case "IfExp", [Term(label="Not", parts=[test]), yes, no]:
            return make("IfExp", test, no, yes)
        case "Pow", [base, Term(label="0.5")]:
            return make("sqrt", base)
        case ("Pow", [base, Term(label="2")]) | ("square", [base]):
            return make("Mult", base, base)
        case "range", [Term(label="0"), stop]:
            return make("range", stop)
        case "range", [start, stop, Term(label="1")]:
            return make("range", start, stop)
        case "Slice", [Term(label="0"), *rest]:
            return make("Slice", Term("None"), *rest)
        case "Subscript", [whole, Term(label="Slice", parts=ends)] if all(e.label == "None" for e in ends):
            return whole
        case "Subscript", [whole, Term(label="position", parts=[source])] if source.equals(whole):
            return make("item", whole)
        case "Subscript", [Term(label="shape", parts=[whole]), Term(label="0")]:
            return make("len", whole)
        case "Subscript", [whole, Term(label=column)] if column.startswith("'"):
            return Term(column.strip("'"), whole, line=line)  # like df.age
        case "Subscript", [whole, Term(label="Sub", parts=[Term(label="len", parts=[source]), back])]:
            if source.equals(whole):
                return make("Subscript", whole, make("USub", back))
        case "item", [Term(label="range", parts=[Term(label="len", parts=[source])])]:
            return make("position", source)
        case "item", [Term(label="enumerate", parts=[source])]:
            return make("List", make("position", source), make("item", source))
        case "item", [Term(label="zip", parts=[first, *rest])]:
            place = make("position", first)
            return make("List", *(make("Subscript", source, place) for source in (first, *rest)))
        case "item", [Term(label="items", parts=[source])]:
            return make("List", key := make("item", source), make("Subscript", source, key))
        case _, [a, b] if label in _NEUTRAL:
            if b.label == _NEUTRAL[label]:
                return a
            if a.label == _NEUTRAL[label] and label in _ANY_ORDER:
                return b
    return Term(label, *parts, line=line)
