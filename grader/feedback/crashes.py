"""Says in plain words what the common exceptions mean."""

import re

from grader.execution.protocol import Reply
from grader.model.results import Mistake

# A pattern for the exception and its message, and what it means. The first that fits is used.
_MEANINGS = [
    (
        r"NameError: name '(\w+)'",
        "Your code uses the name `{0}`, which is not defined. Check its spelling, and that it is set or "
        "imported.",
    ),
    (
        r"UnboundLocalError: .*variable '(\w+)'",
        "Your code reads `{0}` before it has a value: no line that sets it has run yet in this call.",
    ),
    (r"IndexError: pop from empty", "Your code takes an item out of a list that is empty."),
    (r"IndexError: too many indices", "Your code gives an array more indices than it has dimensions."),
    (
        r"IndexError: boolean index did not match",
        "Your mask has another length than the array that it selects from.",
    ),
    (
        r"IndexError: (only integers|arrays used as indices)",
        "Your code uses something other than whole numbers as positions in an array. For a label, use a "
        "DataFrame or a dict.",
    ),
    (
        r"IndexError: .*(out of range|out.of.bounds)",
        "Your code asks for a position that does not exist. A sequence of n items has the positions 0 to n "
        "- 1, and an empty one has none.",
    ),
    (r"AxisError", "Your code names an axis that the array does not have. A vector has only axis 0."),
    (
        r"KeyError: (.{1,60})$",
        "Your code looks up {0}, but the dict or table has no key or label of that name.",
    ),
    (
        r"AttributeError: 'NoneType'|TypeError: .*'NoneType'",
        "Your code works with a value that is None. A function without `return` gives None, and so do "
        "methods that work in place, such as `sort` and `append`.",
    ),
    (
        r"(Attribute|Type)Error: .*'(builtin_function_or_method|method|function)'",
        "Your code uses a function or method itself, where it needs the result. A call needs round brackets.",
    ),
    (
        r"TypeError: ('type' object is not|type '\w+' is not|argument of type 'type'"
        r"|object of type 'type')",
        "Your code uses the name of a type, such as `list`, where it needs one of your variables.",
    ),
    (
        r"AttributeError: module '([\w.]+)' has no attribute '(\w+)'",
        "The module `{0}` has nothing called `{1}`.",
    ),
    (
        r"AttributeError: '([\w.]+)' object has no attribute '(\w+)'",
        "Your code asks a value of the type `{0}` for `{1}`, which that type does not have. Check the "
        "spelling, and what the variable holds.",
    ),
    (
        r"TypeError: '([\w.]+)' object is not iterable",
        "Your code treats a single `{0}` as a collection. A `for` loop, `extend`, `list()` and `+=` on a "
        "list all need a collection of items.",
    ),
    (
        r"TypeError: argument of type '([\w.]+)' is not",
        "Your code uses `in` on a single `{0}`, not on a collection.",
    ),
    (
        r"TypeError: '([\w.]+)' object is not subscriptable",
        "Your code puts `[ ]` after a value of the type `{0}`, which has no items to pick by position.",
    ),
    (
        r"TypeError: '([\w.]+)' object is not callable",
        "Your code calls a value of the type `{0}` as if it were a function. Check the brackets, and that "
        "no variable has the name of a function.",
    ),
    (
        r"TypeError: '(\w+)' object does(?: not|n't) support item",
        "Your code changes an item of a `{0}`, but that type cannot be changed in this way.",
    ),
    (
        r"TypeError: object of type '([\w.]+)' has no len",
        "Your code asks for the length of a `{0}`, which has none.",
    ),
    (
        r'TypeError: can only concatenate (\w+) \(not "(\w+)"',
        "Your code joins a value of the type `{0}` with one of the type `{1}`. `+` joins only two of the "
        "same type.",
    ),
    (
        r"TypeError: unsupported operand type\(s\) for (\S+).*: '(\S+)' and '(\S+)'",
        "Your code uses `{0}` between values of the types `{1}` and `{2}`, which that operator cannot "
        "combine.",
    ),
    (
        r"TypeError: '(\S+)' not supported between instances of '(\S+)' and '(\S+)'",
        "Your code compares values of the types `{1}` and `{2}`, which have no order between them.",
    ),
    (
        r"TypeError: (\w+ indices must be|.*cannot be interpreted as an integer)",
        "Your code uses something other than a whole number as a position or a count. Note that `/` always "
        "gives a float.",
    ),
    (
        r"TypeError: unhashable type: '(\S+)'",
        "Your code uses a `{0}` as a key or as a member of a set. Only values that cannot change, such as "
        "tuples, can be used so.",
    ),
    (
        r"TypeError: only (length-1|size-1|0-dimensional) arrays|TypeError: cannot convert the series",
        "Your code gives a whole array to a function that takes one number, such as those of `math`.",
    ),
    (
        r"TypeError: ([\w.]+)\(\) (missing|takes|got an unexpected|got multiple)",
        "Your code calls `{0}` with other arguments than it takes.",
    ),
    (
        r"TypeError: .*([Cc]ould not convert|Cannot convert|dtype 'str|string dtype)"
        r"|ValueError: could not convert string",
        "Your code computes with text as if it were a number.",
    ),
    (
        r"UFunc\w+: Cannot cast ufunc",
        "Your code stores a result in an array of another type, such as floats in an array of integers. An "
        "operator like `/=` keeps the array's type.",
    ),
    (
        r"ValueError: The truth value of",
        "Your code uses a whole array or column as one True or False. `if`, `and`, `or` and `not` need a "
        "single value; `&`, `|` and `~` work item by item.",
    ),
    (
        r"ValueError: .*(broadcast|not aligned|mismatch in its core|must match exactly|Length of values"
        r"|inconsistent numbers)",
        "Your code combines arrays whose shapes do not fit together. Print their shapes.",
    ),
    (
        r"ValueError: Expected (a )?2.?(D|dimensional)",
        "Your code gives a vector where a table is needed, with one row for each sample.",
    ),
    (
        r"ValueError: (Input \w+ contains NaN|cannot convert float NaN)",
        "A missing value reaches a step that cannot handle one.",
    ),
    (
        r"ValueError: .*(empty sequence|argument is empty|zero-size array)",
        "Your code asks for the largest or the smallest item of a collection that is empty at that moment.",
    ),
    (
        r"ValueError: .*not in (list|tuple)",
        "Your code looks for an item, or removes one, that is not there at that moment.",
    ),
    (
        r"ValueError: (too many|not enough) values to unpack",
        "The number of names on the left differs from the number of values that they receive.",
    ),
    (
        r"ValueError: math domain",
        "Your code gives a function of `math` a number that it cannot take, as in the logarithm of 0 or the"
        " root of a negative number.",
    ),
    (
        r"ValueError: .*read-only",
        "Your code writes into an array that belongs to a table. Copy the array first.",
    ),
    (
        r"RuntimeError: .*changed size during iteration",
        "Your code changes a dict or a set while a loop walks over it.",
    ),
]
# What the class alone says. These sentences are fixed, so they may also be said of a hidden case.
_CLASSES = {
    "ZeroDivisionError": "Your code divides by zero.",
    "OverflowError": "Your code computes a number that is too large for a float.",
    "RecursionError": "Your function keeps calling itself, and does not reach a case that ends the calls.",
    "IndexError": "Your code asks for a position that does not exist.",
    "KeyError": "Your code looks up a key or a label that does not exist.",
    "NameError": "Your code uses a name that is not defined.",
    "UnboundLocalError": "Your code reads a variable before it has a value.",
    "AttributeError": "Your code asks a value for a method or an attribute that its type does not have.",
    "AssertionError": "An `assert` does not hold.",
}
_VAGUE = {
    "TypeError": "An operation gets a value of a type that it cannot work with.",
    "ValueError": "An operation gets a value that it cannot work with.",
}


def crash(reply: Reply) -> Mistake | None:
    """Explain an exception that was raised on a public input."""
    if reply.obstacle or not reply.trace:
        return None
    if reply.trace[-1].text.startswith("raise "):
        return Mistake("own_error", "Your code raises an error of its own on an input that the task allows.")
    for pattern, meaning in _MEANINGS:
        if found := re.match(pattern, reply.message[:600]):
            return Mistake(_id(reply), meaning.format(*found.groups()))
    return Mistake(_id(reply), _CLASSES[reply.exception]) if reply.exception in _CLASSES else None


def hidden_crash(reply: Reply) -> Mistake | None:
    if reply.obstacle or not (meaning := (_CLASSES | _VAGUE).get(reply.exception)):
        return None
    return Mistake(_id(reply), f"On a hidden input, your function stops with `{reply.exception}`. {meaning}")


def _id(reply: Reply) -> str:
    return re.sub(r"\B([A-Z])", r"_\1", reply.exception[:40]).lower()
