"""Plain facts about a call's arguments, such as "`seq` is empty".

They serve twice. A new input stays within a task's contract if each of its risky traits also occurs in some
check. And a trait that all failing inputs have, and passing ones lack, is the condition of a failure.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations, pairwise, permutations
from typing import Any, NamedTuple

import numpy as np

from grader.checking.values import is_missing, is_pandas, kind_of
from grader.feedback.inputs import (
    Arguments,
    cells_of,
    columns_of,
    has_fields,
    is_collection,
    is_regrouping,
    rows_of,
)

_LARGE = 700  # e to this power is near the largest float


class Trait(NamedTuple):
    text: str
    id: str = ""  # of the mistake; a trait without one is never told
    is_risky: bool = True  # a contract may rule it out


Facts = Iterator[tuple[object, Trait]]  # each trait with whether it holds


def traits(arguments: Arguments) -> list[Trait]:
    """Return the traits that hold, the plainest first."""
    named = {f"`{name}`": value for name, value in arguments.items()}
    facts = [fact for name, value in named.items() for fact in _argument(name, value)]
    for (name, value), (other, collection) in permutations(named.items(), 2):
        if is_collection(collection):
            facts += _beside(name, value, other, collection)
    sizes = [size for name, value in named.items() for size in _dimensions(name, value)]
    for (one, ours), (other, theirs) in combinations(sizes, 2):
        facts += [(ours < theirs, Trait(f"{one} < {other}")), (ours > theirs, Trait(f"{one} > {other}"))]
    return list(dict.fromkeys(trait for holds, trait in facts if holds))


def allowed_by(inputs: Iterable[Iterable[Trait]]) -> set[str]:
    """Return the traits that the checks' inputs show to be in the contract. Where 0 is, so is 1."""
    texts = {trait.text for each in inputs for trait in each}
    steps = {"` is 0": "` is 1", "` is empty": "` has only one item"}
    return texts | {text.replace(zero, one) for text in texts for zero, one in steps.items()}


def _dimensions(name: str, value: Any) -> list[tuple[str, int]]:
    rows = [(f"rows of {name}", len(value))] if is_collection(value) else []
    return rows + [(f"columns of {name}", len(columns)) for columns in [columns_of(value)] if columns]


def _argument(name: str, value: Any) -> Facts:
    if not is_collection(value):
        yield from _scalar(name, value)
        return
    rows, columns = rows_of(value), columns_of(value)
    yield not rows, Trait(f"{name} is empty", "empty")
    yield len(rows) == 1, Trait(f"{name} has only one {'row' if columns else 'item'}", "one_item")
    yield True, Trait(f"{name} is {kind_of(value)}", "container")
    yield from ((len(rows) != n, Trait(f"the length of {name} is not {n}")) for n in (2, 3, 4))
    if is_pandas(value, "DataFrame", "Series"):
        labels = value.index.tolist()
        yield (
            labels != list(range(len(rows))),
            Trait(f"the row labels of {name} are not 0, 1, 2, ...", "index"),
        )
        yield from _unsaid(_order(f"the index of {name}", labels))
    if isinstance(value, np.ndarray):
        yield True, Trait(f"{name} has {value.ndim} dimension{'s' * (value.ndim != 1)}", "dimensions")
    yield from _cells(name, cells_of(value))
    if not any(map(is_collection, rows)):
        yield from _order(name, rows)
    elif not columns:
        for row in filter(is_collection, rows):
            yield not len(row), Trait(f"an item of {name} is empty", "empty")
            yield from _order(f"an item of {name}", cells_of(row))
    else:
        yield len(set(map(repr, rows))) < len(rows), Trait(f"{name} has a repeated row", "repeat")
        yield len(columns) == 1, Trait(f"{name} has only one column", "one_item")
        for label, column in columns.items():
            yield from _order(f"a column of {name}", column)
            if has_fields(value):
                yield from _order(f"column {label!r} of {name}", column)
                yield from _cells(f"column {label!r} of {name}", column)
        if not has_fields(value):
            yield rows != list(columns.values()), Trait(f"{name} is not symmetric")
            yield (
                any(not _adds_up_to_one(row) for row in rows),
                Trait(f"a row of {name} does not add up to 1"),
            )
    for count, word in enumerate(("one", "two", "three"), 1):
        noun = ("row" if columns else "item") + "s" * (count > 1)
        yield len(rows) > count, Trait(f"{name} has more than {word} {noun}", "length", False)
    parity = "odd" if len(rows) % 2 else "even"
    yield rows, Trait(f"{name} has an {parity} number of {'rows' if columns else 'items'}", "length", False)


def _unsaid(facts: Facts) -> Facts:
    return ((holds, trait._replace(id="")) for holds, trait in facts)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | np.number) and not isinstance(value, bool) and value == value


def _adds_up_to_one(values: list[Any]) -> bool:
    return all(map(_is_number, values)) and abs(sum(values) - 1) < 1e-9


def _scalar(name: str, value: Any) -> Facts:
    yield True, Trait(f"{name} is {kind_of(value)}", "" if isinstance(value, bool) else "type")
    if _is_number(value):
        yield value == 0, Trait(f"{name} is 0", "zero")
        yield value == 1, Trait(f"{name} is 1", "edge_value")
        yield value < 0, Trait(f"{name} is negative", "negative")
        yield value > 1, Trait(f"{name} is above 1", "edge_value")
        yield value % 1, Trait(f"{name} is not a whole number", "floats")
        yield not value % 1, Trait(f"{name} is {'odd' if value % 2 else 'even'}", "edge_value")
        yield True, Trait(f"{name} is of the type {'float' if isinstance(value, float) else 'int'}")
    elif isinstance(value, str):
        yield not value, Trait(f"{name} is empty", "empty")
        yield from _texts(name, [value])
        yield True, Trait(f"{name} is {value[:40]!r}", "option", False)
    elif isinstance(value, bool):
        yield True, Trait(f"{name} is {value}", "option")


def _texts(name: str, texts: list[str]) -> Facts:
    joined = "".join(texts)
    yield joined != joined.lower(), Trait(f"{name} has a capital letter", "text")
    yield " " in joined, Trait(f"{name} has a space", "text")
    yield any(not c.isalnum() and c != " " for c in joined), Trait(f"{name} has punctuation", "text")
    yield any(c.isalpha() for c in joined), Trait(f"{name} has a letter")


def _cells(name: str, cells: list[Any]) -> Facts:
    numbers = list(filter(_is_number, cells))
    texts = [cell for cell in cells if isinstance(cell, str)]
    yield any(map(is_missing, cells)), Trait(f"{name} has a missing value", "missing_value")
    yield texts, Trait(f"{name} holds text", "text")
    yield texts and numbers, Trait(f"{name} mixes text and numbers")
    yield "" in texts, Trait(f"{name} has an empty string", "empty")
    yield from _texts(name, texts)
    yield any(isinstance(cell, bool) for cell in cells), Trait(f"{name} holds True and False", "type")
    if not numbers:
        return
    is_whole = all(isinstance(number, int | np.integer) for number in numbers)
    yield is_whole, Trait(f"{name} holds integers", "integers")
    yield not is_whole, Trait(f"{name} holds floats", "floats")
    yield min(numbers) < 0, Trait(f"{name} has a negative number", "negative")
    yield max(numbers) < 0, Trait(f"all numbers in {name} are negative", "negative")
    yield 0 in numbers, Trait(f"{name} has a 0", "edge_value")
    yield max(map(abs, numbers)) > _LARGE, Trait(f"{name} has a number that is far from 0", "large")
    yield max(numbers) > 1, Trait(f"{name} has a number above 1")
    yield any(number % 1 for number in numbers), Trait(f"{name} has a fraction")
    yield not _adds_up_to_one(numbers), Trait(f"{name} does not add up to 1")
    if is_whole:
        yield set(numbers) - {0, 1}, Trait(f"{name} has a value other than 0 and 1", "labels")
        yield set(numbers) != set(range(len(set(numbers)))), Trait(f"{name} skips a number")


def _order(name: str, values: list[Any]) -> Facts:
    """Facts about repeats and order, in one run of values."""
    present = [value for value in values if not is_missing(value)]
    yield values and not present, Trait(f"{name} has only missing values", "missing_value")
    keys = [value if isinstance(value, str | int | float) else repr(value) for value in present]
    counts = sorted(Counter(keys).values(), reverse=True) or [0]
    yield counts[0] > 1, Trait(f"{name} has a repeated value", "repeat")
    yield counts[0] > 1 and not counts[1:], Trait(f"{name} has the same value everywhere", "constant_input")
    yield counts[0] > 2, Trait(f"{name} has a value three times or more", "repeat", False)
    yield counts[1:2] > [1], Trait(f"{name} has two different values that are repeated", "repeat", False)
    yield (
        counts[0] > 1 and counts[1:2] == counts[:1],
        Trait(f"{name} has a tie for the most common value", "tie"),
    )
    yield any(a == b for a, b in pairwise(keys)), Trait(f"{name} has equal neighbours", "repeat", False)
    yield len(counts) > 2, Trait(f"{name} has more than two different values", "third_class")
    if all(map(_is_number, present)) or len(set(map(type, present))) == 1 and not is_collection(present[0]):
        yield (
            any(a > b for a, b in pairwise(present)),
            Trait(f"{name} is not in increasing order", "unsorted"),
        )
        yield (
            any(a < b for a, b in pairwise(present)),
            Trait(f"{name} is not in decreasing order", "unsorted"),
        )
        is_tied = present and present.count(max(present)) > 1
        yield is_tied, Trait(f"{name} has a tie for the largest value", "tie", False)


def _beside(name: str, value: Any, other: str, collection: Any) -> Facts:
    """Facts about an argument in relation to a collection."""
    cells = [cell for cell in cells_of(collection) if isinstance(cell, str) or _is_number(cell)]
    if is_collection(value):
        labels = {cell for cell in cells_of(value) if isinstance(cell, str | int)}
        is_alike = set(map(type, labels)) <= set(map(type, cells))
        yield labels.difference(cells), Trait(f"{name} has a value that {other} lacks", "unseen" * is_alike)
        yield (
            labels.intersection(cells),
            Trait(f"{name} shares a value with {other}", "", isinstance(value, set)),
        )
        yield len(cells_of(value)) != len(collection), Trait(f"{name} has another size than {other}")
        yield not is_regrouping(value, collection), Trait(f"{name} is no regrouping of {other}")
        yield not is_alike and cells, Trait(f"{name} holds another type than {other}")
        return
    if is_pandas(collection, "DataFrame") and isinstance(value, str):
        yield value not in collection.columns, Trait(f"{name} is no column of {other}")
    elif cells and (isinstance(value, str) or _is_number(value)):
        yield value in cells, Trait(f"{name} equals an item of {other}", "tie")
        yield value not in cells, Trait(f"{name} is not in {other}", "unseen")
        yield cells.count(value) > 1, Trait(f"{name} is in {other} more than once", "repeat", False)
        yield len({*cells, value}) > 2, Trait(f"{name} and {other} have more than two different values")
        yield (
            {isinstance(cell, str) for cell in cells} == {_is_number(value)},
            Trait(f"{name} is unlike {other}"),
        )
    if _is_number(value) and cells and all(map(_is_number, cells)):
        low, high = min(cells), max(cells)
        yield value > high, Trait(f"{name} is larger than every item of {other}", "outside")
        yield value < low, Trait(f"{name} is smaller than every item of {other}", "outside")
        yield value == high, Trait(f"{name} equals the largest item of {other}", "tie", False)
        yield value == low, Trait(f"{name} equals the smallest item of {other}", "tie", False)
        yield value > low, Trait(f"{name} is larger than some item of {other}", "inside", False)
        yield value <= high, Trait(f"{name} is not larger than every item of {other}", "inside", False)
    if isinstance(value, int | np.integer) and not isinstance(value, bool):
        yield value == len(collection), Trait(f"{name} equals the length of {other}", "length")
        yield value > len(collection), Trait(f"{name} is above the length of {other}", "length")
        yield value < len(collection), Trait(f"{name} is below the length of {other}", "length", False)
