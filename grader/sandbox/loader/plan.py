"""Chooses the top-level statements that the wanted names may depend on.

The rest (plots, model searches, tests of one's own, reads of a laptop's files) is never run. When in doubt,
a statement is chosen: running one too many costs time, and running one too few could cost marks.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable

from grader.sandbox.loader.statements import Statement

_CAN_READ_ANYTHING = {"globals", "eval", "exec", "vars", "locals", "__main__", "modules"}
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
        self.statements = statements
        self.binders: dict[str, list[Statement]] = defaultdict(list)
        self.mutable: set[str] = set()
        for statement in statements:
            for name in statement.binds:
                self.binders[name].append(statement)
            if statement.imports_own(is_local) or statement.kind != "import" and not statement.is_inert:
                self.mutable |= statement.binds
            self.mutable |= statement.rebinds
        acting = [s for s in statements if s.kind in ("definition", "other") and not s.is_inert]
        self.changes = {statement: self.may_change(statement) for statement in acting}

    def reach(self, names: Iterable[str]) -> set[Statement]:
        """Return the statements that bind these names, and those that bind what they read, and so on."""
        found: set[Statement] = set()
        waiting = list(names)
        while waiting:
            for statement in self.binders.get(waiting.pop(), ()):
                if statement not in found:
                    found.add(statement)
                    waiting += statement.reads
        return found

    def may_change(self, statement: Statement) -> set[str]:
        """Return the names whose values it may change, by itself or through the functions that it calls."""
        called = [other for other in self.reach(statement.reads) if other.kind != "import"]
        changed = set()
        for part in (statement, *called):
            if part is not statement and part.kind != "definition" and "lambda" not in part.piece.text:
                continue
            changed |= (part.reads & self.mutable) | part.rebinds | part.stored_on
            if not part.words.isdisjoint(_CAN_CHANGE_ANYTHING | _SETTINGS) or {"sys", "path"} <= part.words:
                changed.add("*")
            if not part.words.isdisjoint(_FILE_WRITES):
                changed.add("<files>")
        return changed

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
                if not statement.words.isdisjoint(_CAN_READ_ANYTHING):
                    return set(self.statements)
                # What it binds may be another name for something that is needed.
                names |= statement.reads | (statement.binds if statement.kind == "other" else set())
                if any(word in _FILE_READS or word.startswith("read_") for word in statement.words):
                    names.add("<files>")
        packages = {name.partition(".")[0] for statement in chosen for name in statement.imports}
        return chosen | {s for s in self.statements if s.kind == "import" and _has_effect(s, packages)}


def _has_effect(statement: Statement, packages: set[str]) -> bool:
    """Some imports matter though their names are never used."""
    enables = any("experimental" in name and name.partition(".")[0] in packages for name in statement.imports)
    return enables or "*" in statement.words
