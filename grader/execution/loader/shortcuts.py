"""Saves time on a file whose tasks are all functions or classes."""

import re
import sys
from collections.abc import Callable

from grader.execution.loader.dependencies import Dependencies
from grader.execution.loader.statements import Statement
from grader.execution.runner.withheld import is_withheld

_HIDES_ITS_NEEDS = re.compile(
    r"eval|exec|globals|vars|__main__|duckdb|open|load(txt)?|read_\w+|genfromtxt|connect"
)
_REACHES_ANYTHING = {"exec", "globals", "setattr"}


def idle_examples(plain: Dependencies, tasks: set[str]) -> set[Statement]:
    """Return the statements of a lesson's own examples that neither the student nor a library can notice."""
    examples = {s for s in plain.statements if s.cell.is_lesson}
    needed = _behind(plain, tasks) if examples else set()
    if not needed or any(s.kind == "other" for s in needed):
        return set()
    own = {s for s in plain.statements if s not in examples}
    return examples - _noticed(plain, needed, plain.imported, own)


def for_quick_load(
    plain: Dependencies, tasks: set[str], statements: list[Statement], is_local: Callable[[str], bool]
) -> list[Statement]:
    """Return those that the tasks can notice, or that take no time. Only full marks can rest on this."""
    needed = _behind(plain, tasks)
    has_helpers = any(is_local(name) for s in needed for name in s.imports)
    if not needed or has_helpers or any(s.reads & _REACHES_ANYTHING for s in statements):
        return statements
    kept = _noticed(plain, needed, {name for s in needed for name in s.binds}, set())
    return [s for s in statements if s in kept or _takes_no_time(s)]


def _behind(plain: Dependencies, tasks: set[str]) -> set[Statement]:
    """Return all that can get at what the tasks need; or nothing, if their needs cannot be seen."""
    at_worst, names = Dependencies.at_worst(plain.statements, lambda s: s.evaluates), set[str]()
    more = {*tasks, "*"}
    while not more <= names:
        needed = at_worst.behind(names := names | more)[0]
        more = {name for s in needed for name in s.binds}  # each may be another name for the same data
    is_hidden = any(_HIDES_ITS_NEEDS.fullmatch(word) for s in needed for word in s.words)
    return set() if is_hidden else needed


def _noticed(
    plain: Dependencies, needed: set[Statement], libraries: set[str], also: set[Statement]
) -> set[Statement]:
    """Return these statements, those that change one of the `libraries`, and all that they need."""
    parts = {"experimental"}.union(*(s.words for s in needed))
    kept = needed.union(
        also,
        (
            s
            for s in plain.statements
            if s.updates & libraries - {"plt"}
            or "rcParams" in s.words
            or any(parts.intersection(name.split(".")[1:]) for name in s.imports)  # it adds to its package
        ),
    )
    return kept | plain.behind(name for s in kept for name in s.reads)[0]


def _takes_no_time(statement: Statement) -> bool:
    if statement.kind == "import":
        return all(
            is_withheld(name) or (name.rpartition(".")[0] or name) in sys.modules
            for name in statement.imports
        )
    return statement.is_inert or statement.kind == "broken" or statement.checked in statement.reads
