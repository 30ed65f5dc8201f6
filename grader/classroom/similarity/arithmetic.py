"""Sums and comparisons in one form: `n - 1 + 1` is `n`, and `i <= len(x) - 1` is `i < len(x)`."""

from grader.classroom.similarity.terms import FALSE, ONE, TRUE, Container, Number, Term, Variable

_COUNTS = {"len", "count", "index", "position"}
_TESTS = {"Not", "And", "Lt", "Eq", "In", "True", "False"}
_MOST_ADDENDS = 12
ENDLESS = Term("endless")
Addends = list[tuple[Term, float]]  # each with its factor; the constant is a multiple of `ONE`


def added(*addends: tuple[Term, float]) -> Term:
    parts = [
        Number(factor) if part is ONE else part if factor == 1 else Term("times", Number(factor), part)
        for part, factor in _collected(*addends)
    ]
    return Term("Sum", *parts) if parts[1:] else parts[0] if parts else Number(0)


def addends(value: Term) -> Addends:
    match value:
        case Number():
            return [(ONE, value.amount)]
        case Term(label="times", parts=[Number() as factor, part]):
            return [(part, factor.amount)]
        case Term(label="Sum") if len(value.parts) < _MOST_ADDENDS:
            return [addend for part in value.parts for addend in addends(part)]
    return [(value, 1)]


def _collected(*given: tuple[Term, float]) -> Addends:
    found: dict[int, tuple[Term, float]] = {}
    for value, times in given:
        for part, factor in addends(value):
            found[part.identity] = part, found.get(part.identity, (part, 0))[1] + factor * times
    return [addend for addend in found.values() if addend[1]]


def compared(relation: str, left: Term, right: Term) -> Term:
    """`relation` is Lt or Eq."""
    gap = _collected((right, 1), (left, -1))
    unknown = [addend for addend in gap if addend[0] is not ONE]
    constant = sum(factor for part, factor in gap if part is ONE)
    if not unknown:
        return TRUE if (constant > 0 if relation == "Lt" else constant == 0) else FALSE
    is_turned = max(unknown, key=lambda addend: addend[0].shapes[::-1])[1] < 0
    if is_turned and relation == "Eq":
        unknown, constant = [(part, -factor) for part, factor in unknown], -constant
    elif is_turned and any(_is_count(part) for part, _ in unknown):
        return negated(compared("Lt", right, added((left, 1), (ONE, 1))))
    match unknown:
        case [(part, 1)] if not constant and _is_count(part):
            return truth(part) if relation == "Lt" else negated(part)
        case [(Term(label="len"), 1)] if constant > 0:
            return TRUE if relation == "Lt" else FALSE
    smaller = added(*((part, -factor) for part, factor in unknown if factor < 0), (ONE, -constant))
    return Term(relation, smaller, added(*(addend for addend in unknown if addend[1] > 0)))


def _is_count(value: Term) -> bool:
    return value.label in _COUNTS or isinstance(value, Variable) and value.parts[0].label == "0"


def is_test(value: Term) -> bool:
    return value.label in _TESTS


def truth(value: Term) -> Term:
    return value if is_test(value) else negated(negated(value))


def negated(value: Term) -> Term:
    match value:
        case Number():
            return FALSE if value.amount else TRUE
        case Container():
            return Term("Not", value.length)
        case Term(label="Not", parts=[inner]) if is_test(inner):
            return inner
        case Term(label="len", parts=[sized]):
            return Term("Not", sized)
        case Term(label="count", parts=[whole, item]):
            return Term("Not", Term("In", item, whole))
    return Term("Not", value)


def conjuncts(test: Term) -> list[Term]:
    return [each for part in test.parts for each in conjuncts(part)] if test.label == "And" else [test]


def turns(test: Term, position: Term) -> Term:
    """Return how many turns a `while` takes, if its test sets a limit to the position."""
    for each in conjuncts(test):
        is_negated = each.label == "Not" and bool(each.parts)
        inner = each.parts[0] if is_negated else each
        match inner.label, inner.parts, is_negated:
            case "Lt", [low, high], False:
                room = added((high, 1), (low, -1))
            case "Lt", [high, low], True:
                room = added((high, 1), (low, -1), (ONE, 1))
            case "Eq", [one, other], True:
                room = added((one, 1), (other, -1))
                room = added((room, -1)) if (position, 1) in addends(room) else room
            case _:
                continue
        if (position, -1) in addends(room):
            return added((room, 1), (position, 1))
    return ENDLESS
