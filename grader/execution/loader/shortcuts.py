"""Saves time on a file whose tasks are all functions or classes."""

import re
import sys

from grader.execution.loader.dependencies import Dependencies
from grader.execution.loader.statements import Statement
from grader.execution.runner.withheld import is_withheld

_HIDES_ITS_NEEDS = re.compile(
    r"eval|exec|globals|vars|__main__|duckdb|open|load(txt)?|read_\w+|genfromtxt|connect"
)


def idle_examples(plain: Dependencies, tasks: set[str]) -> set[Statement]:
    """Return the statements of a lesson's own examples that neither the student nor a library can notice."""
    examples = {s for s in plain.statements if s.cell.is_lesson}
    if not examples:
        return examples
    needed = Dependencies.at_worst(plain.statements, lambda s: s.evaluates).behind([*tasks, "*"])[0]
    words = set().union(*(s.words for s in needed))
    if any(s.kind == "other" for s in needed) or any(map(_HIDES_ITS_NEEDS.fullmatch, words)):
        return set()
    libraries, parts = plain.imported - {"plt"}, words | {"experimental"}
    kept = needed.union(
        s
        for s in plain.statements
        if s not in examples
        or s.updates & libraries
        or "rcParams" in s.words
        or any(parts.intersection(name.split(".")[1:]) for name in s.imports)  # it adds to its package
    )
    return examples - kept - plain.behind(name for s in kept for name in s.reads)[0]


def for_quick_load(plain: Dependencies, tasks: set[str], statements: list[Statement]) -> list[Statement]:
    """Return those that the tasks seem to need, or that take no time. Only full marks can rest on this."""
    needed = plain.behind([*tasks, "*"])[0]
    return [s for s in statements if s in needed or _takes_no_time(s)]


def _takes_no_time(statement: Statement) -> bool:
    if statement.kind == "import":
        return all(
            is_withheld(name) or (name.rpartition(".")[0] or name) in sys.modules
            for name in statement.imports
        )
    return statement.is_inert or statement.kind == "broken" or statement.checked in statement.reads
