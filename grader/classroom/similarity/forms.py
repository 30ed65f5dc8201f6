"""Makes the usual ways to write one value come out the same: `a >= b` is `not a < b`."""

from grader.classroom.similarity.arithmetic import added, addends, compared, is_test, negated, truth
from grader.classroom.similarity.terms import NONE, ONE, TRUE, ZERO, Choice, Container, Number, Term

_COPIES = {"list", "tuple", "copy", "deepcopy", "array", "asarray", "float", "keys", "iter", "UAdd"}
_SYNONYMS = {
    "MatMult": "dot",
    "matmul": "dot",
    "power": "Pow",
    "pow": "Pow",
    "absolute": "abs",
    "isnull": "isna",
    "Invert": "Not",
    "Is": "Eq",
}
_EMPTY = {"list": "List", "tuple": "List", "dict": "Dict", "set": "Set"}


def term(label: str, *parts: Term) -> Term:
    """Return `label(*parts)` in its usual form."""
    label = _SYNONYMS.get(label, label)
    if label in _COPIES and len(parts) == 1:
        return parts[0]
    if label in _EMPTY and not parts:
        return Container(_EMPTY[label])
    return _sequence(label, parts) or _test(label, parts) or _calculation(label, parts) or Term(label, *parts)


def _calculation(label: str, parts: tuple[Term, ...]) -> Term | None:
    match label, parts:
        case "Add" | "Sub", [a, b]:
            return added((a, 1), (b, 1 if label == "Add" else -1))
        case "USub", [a]:
            return added((a, -1))
        case "Mult", [Number() as factor, other] | [other, Number() as factor]:
            return added((other, factor.amount))
        case "Mult", _:
            return Term(label, *(f for p in parts for f in (p.parts[:8] if p.label == label else [p])))
        case "Div", [a, Number() as divisor] if divisor.amount:
            return added((a, 1 / divisor.amount))
        case "FloorDiv" | "Pow", [a, Term(label="1")]:
            return a
        case "FloorDiv", [a, b]:
            return term("int", term("Div", a, b))
        case "int", [whole] if is_test(whole) or whole.label in ("len", "position", "variable"):
            return whole
        case "Pow", [base, Term(label="0.5")]:
            return Term("sqrt", base)
        case ("Pow", [base, Term(label="2")]) | ("square", [base]):
            return term("Mult", base, base)
        case "sum", [Container(parts=[]) as items]:
            return items.total
    return None


def _test(label: str, parts: tuple[Term, ...]) -> Term | None:
    match label, parts:
        case "Not", [a]:
            return negated(a)
        case "bool", [a]:
            return truth(a)
        case "Or", _:
            return negated(Term("And", *map(negated, parts)))
        case "Lt", [a, b]:
            return compared("Lt", a, b)
        case "Gt", [a, b]:
            return compared("Lt", b, a)
        case "GtE" | "LtE" | "NotEq" | "IsNot" | "NotIn", _:
            return negated(term({"GtE": "Lt", "LtE": "Gt", "NotIn": "In"}.get(label, "Eq"), *parts))
        case "In", [item, Container(is_literal=True, parts=[_, *_]) as options] if len(options.parts) < 5:
            return term("Or", *(term("Eq", item, option) for option in options.parts))
        case "Eq", [a, b]:
            return _equal(a, b)
    return None


def _equal(a: Term, b: Term) -> Term:
    # Of two lists that began empty, the newer is the one that still is.
    for one, other in sorted([(a, b), (b, a)], key=lambda sides: -sides[0].identity):
        if isinstance(other, Choice) and one.identity in [case.identity for case in other.parts]:
            # It is a marker, such as the -1 that a search leaves if it finds nothing.
            return truth(Choice([(Number(case.identity == one.identity), on) for case, on in other.cases]))
        if one.label == "True":
            return truth(other)
        if one.label == "False" or isinstance(one, Container) and not (one.parts or one.changes):
            return negated(other)
    return compared("Eq", a, b)


def _sequence(label: str, parts: tuple[Term, ...]) -> Term | None:
    match label, parts:
        case "range", [stop]:
            return Term(label, ZERO, stop, ONE)
        case "range", [start, stop]:
            return Term(label, start, stop, ONE)
        case "reversed", [Term(label="sorted", parts=[*given])] if all(p.label != "reverse=" for p in given):
            return Term("sorted", *given, Term("reverse=", TRUE))
        case "len", [whole]:
            return _length(whole)
        case "Subscript", [whole, Term(label="Slice", parts=[start, stop, stride])]:
            return _slice(whole, start, stop, stride)
        case "Subscript", [Term(label="shape", parts=[whole]), Term(label="0")]:
            return _length(whole)
        case "Subscript", [whole, Term(label=column)] if column.startswith("'"):
            return Term(column[1:-1], whole)  # like df.age
        case "Subscript", [Container(is_literal=True) as row, Number(label="0" | "1" | "2") as place]:
            return row.parts[int(place.amount)] if len(row.parts) > max(place.amount, 1) else None
        case "Subscript", [
            Term(label="enumerate" | "zip" | "range" | "reversed" | "slice") as whole,
            place,
        ] if any(part.label == "position" for part, _ in addends(place)):
            return item_of(whole, place)
        case "Subscript", [whole, place]:
            return Term(label, whole, _from_end(whole, place))
    return None


def _from_end(whole: Term, place: Term) -> Term:
    """`x[len(x) - 1]` is `x[-1]`."""
    size = _length(whole)
    is_from_end = any(part.identity == size.identity and times == 1 for part, times in addends(place))
    return added((place, 1), (size, -1)) if is_from_end else place


def _slice(whole: Term, start: Term, stop: Term, stride: Term) -> Term:
    start = ZERO if start.label == "None" else _from_end(whole, start)
    stop = NONE if stop.identity == _length(whole).identity else _from_end(whole, stop)
    if stride.label in ("None", "1"):
        return whole if (start.label, stop.label) == ("0", "None") else Term("slice", whole, start, stop)
    if (start.label, stop.label, stride.label) == ("0", "None", "-1"):
        return term("reversed", whole)
    return Term("stride", whole, start, stop, stride)


def _length(whole: Term) -> Term:
    match whole.label, whole.parts:
        case _ if isinstance(whole, Container):
            return whole.length
        case "range", [start, stop, Number(label="1" | "-1") as stride]:
            return added((stop, stride.amount), (start, -stride.amount))
        case "enumerate" | "zip" | "reversed" | "items" | "values", [source, *_]:
            return _length(source)
        case "slice", [source, start, stop] if not start.label.startswith("-"):
            if stop.label == "None" or stop.label.startswith("-"):
                return added((_length(source), 1), (ZERO if stop.label == "None" else stop, 1), (start, -1))
            return added((stop, 1), (start, -1))
    return Term("len", whole)


def item_of(source: Term, position: Term) -> Term:
    """Return what a loop over `source` holds at `position`, which counts from 0."""
    match source.label, source.parts:
        case "range", [start, _, Number() as stride]:
            return added((start, 1), (position, stride.amount))
        case "enumerate", [inner, *start]:
            first = [(each.parts[0] if each.label == "start=" else each, 1) for each in start]
            return Container("List", added((position, 1), *first), item_of(inner, position))
        case "zip", sources:
            return Container("List", *(item_of(each, position) for each in sources))
        case "items", [inner]:
            return Container("List", key := item_of(inner, position), term("Subscript", inner, key))
        case "values", [inner]:
            return term("Subscript", inner, item_of(inner, position))
        case "reversed", [inner]:
            return item_of(inner, added((_length(inner), 1), (ONE, -1), (position, -1)))
        case "slice", [inner, start, _]:
            return item_of(inner, added((start, 1), (position, 1)))
    return Term("Subscript", source, _from_end(source, position))
