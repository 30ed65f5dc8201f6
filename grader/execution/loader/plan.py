"""Chooses the top-level statements that the wanted names may depend on.

The rest (plots, model searches, tests of one's own, reads of a laptop's files) is never run. When in doubt,
a statement is chosen: running one too many costs time, and running one too few could cost marks.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, cached_property

from grader.execution.loader.looking import handled
from grader.execution.loader.statements import Statement

_CAN_READ_ANYTHING = {"globals", "eval", "exec", "vars", "locals", "__main__"}
_CAN_CHANGE_ANYTHING = {"globals", "exec", "setattr", "builtins", "__builtins__", "__writefile__", "*"}
_SETTINGS = {"seterr", "set_option", "set_config", "setrecursionlimit", "getcontext", "setcontext", "chdir"}
_SETTINGS |= {"filterwarnings", "simplefilter", "setlocale", "set_int_max_str_digits", "putenv"}
_FILE_READS = {"open", "load", "loadtxt", "genfromtxt", "fromfile", "connect"}
_FILE_WRITES = {
    "open",
    "save",
    "savez",
    "savetxt",
    "dump",
    "tofile",
    "mkdir",
    "makedirs",
    "copyfile",
    "connect",
}
_FILE_WRITES |= {"write_text", "write_bytes", "to_csv", "to_json", "to_pickle", "to_excel", "extractall"}


class Plan:
    def __init__(self, statements: list[Statement], is_local: Callable[[str], bool]) -> None:
        self.statements, self.is_local = statements, is_local
        self.binders: dict[str, list[Statement]] = defaultdict(list)
        self.mutable: set[str] = set()
        self.effects = cache(self.effects_of)
        for statement in statements:
            for name in statement.binds:
                self.binders[name].append(statement)
            if statement.imports_own(is_local) or statement.kind != "import" and not statement.is_inert:
                self.mutable |= statement.binds
            self.mutable |= statement.rebinds
            if statement.kind == "other":  # `gini.cache = {}` gives a function something to change
                self.mutable |= statement.stored_on & {n for n in statement.reads if self.is_defined(n)}
        acting = [s for s in statements if s.kind in ("definition", "other") and not s.is_inert]
        self.changes = self.changes_of(acting)

    def is_defined(self, name: str) -> bool:
        return any(statement.kind == "definition" for statement in self.binders.get(name, ()))

    @cached_property
    def own_functions(self) -> set[str]:
        written = re.findall(r"\bdef (\w+)", "\n".join(s.piece.text for s in self.statements))
        imported = (name for s in self.statements if s.imports_own(self.is_local) for name in s.binds)
        return {*written, *imported}

    def exposed(self, statement: Statement) -> set[str]:
        """Return the changeable globals that it does more than look at."""
        names = statement.reads & self.mutable
        return names and names & handled(statement.node, self.own_functions)

    def reach(self, names: Iterable[str]) -> set[Statement]:
        """Return the statements that bind these names, and those that bind what they read, and so on."""
        return _linked(names, self.binders, lambda statement: statement.reads)

    def effects_of(self, statement: Statement) -> set[str]:
        """Return the names whose values its own code may change."""
        changed, words = self.exposed(statement) | statement.rebinds | statement.stored_on, statement.words
        if not words.isdisjoint(_CAN_CHANGE_ANYTHING | _SETTINGS) or {"sys", "path"} <= words:
            changed.add("*")
        if not words.isdisjoint(_FILE_WRITES):
            changed.add("<files>")
        return changed

    def changes_of(self, acting: list[Statement]) -> dict[Statement, set[str]]:
        """Return what each may change, by itself or through the functions that it calls."""
        changes = {statement: set(self.effects(statement)) for statement in acting}
        reached = self.reach({name for statement in acting for name in statement.reads})
        readers: dict[str, list[Statement]] = defaultdict(list)
        for statement in reached.union(acting):
            for name in statement.reads:
                readers[name].append(statement)
        for function in reached:
            if function.holds_function and (changed := self.effects(function)):
                for caller in _linked(function.binds, readers, lambda s: s.binds) & changes.keys():
                    changes[caller] |= changed
        for statement in acting:
            if statement.piece.in_main_guard:
                changes[statement] = set(filter(self.is_left_to_guard, changes[statement] - {"*", "<files>"}))
        return changes

    def is_left_to_guard(self, name: str) -> bool:
        return all(statement.piece.in_main_guard for statement in self.binders.get(name, ()))

    def within_reach(self, name: str, chosen: set[Statement]) -> set[Statement]:
        """Return the statements whose values could get into the hands of the function `name`."""
        acting = {s for s in chosen if s.kind == "other" or "*" in s.words or self.leaves_a_trace(s)}
        acting |= {s for s in chosen if self.changes.get(s)}
        return acting | self.reach({name}.union(*(statement.reads for statement in acting)))

    def leaves_a_trace(self, statement: Statement) -> bool:
        return statement.kind == "definition" and bool(self.effects(statement))

    def needed(self, wanted: Iterable[str]) -> set[Statement]:
        chosen: set[Statement] = set()
        names = {"*", *wanted}
        while True:
            new = self.reach(names) | {
                s for s, changed in self.changes.items() if not changed.isdisjoint(names)
            }
            new -= chosen
            if not new:
                break
            chosen |= new
            for statement in new:
                if not statement.reads.isdisjoint(_CAN_READ_ANYTHING) or "modules" in statement.words:
                    names |= {*self.binders, *self.mutable, "<files>"}
                # What it binds may be another name for something that is needed.
                names |= statement.reads | (statement.binds if statement.kind == "other" else set())
                if any(word in _FILE_READS or word.startswith("read_") for word in statement.words):
                    names.add("<files>")
        packages = {name.partition(".")[0] for statement in chosen for name in statement.imports}
        words = {word for statement in chosen for word in statement.words}
        return chosen | {
            s for s in self.statements if s.kind != "definition" and _has_effect(s, packages, words)
        }


def _linked(
    names: Iterable[str], by_name: dict[str, list[Statement]], onwards: Callable[[Statement], set[str]]
) -> set[Statement]:
    found: set[Statement] = set()
    seen = set(names)
    waiting = list(seen)
    while waiting:
        for statement in by_name.get(waiting.pop(), ()):
            found.add(statement)
            new = onwards(statement) - seen
            seen |= new
            waiting += new
    return found


def _has_effect(statement: Statement, packages: set[str], words: set[str]) -> bool:
    """Some imports matter though their names are never used."""
    for name in statement.imports:
        parts = name.split(".")
        is_spelled_out = isinstance(statement.node, ast.Import) and words.issuperset(parts)
        if parts[0] in packages and ("experimental" in parts or is_spelled_out):
            return True
    return "*" in statement.words and not statement.piece.in_main_guard
