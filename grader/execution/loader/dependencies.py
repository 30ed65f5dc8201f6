"""Follows names from statement to statement, to see what an answer seems to rely on.

Names can mislead, so this never decides a mark. It explains failures and saves time.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Self

from grader.execution.loader.statements import Statement


class Dependencies:
    def __init__(
        self, statements: list[Statement], needs: Callable[[Statement], set[str]] = lambda s: s.reads
    ) -> None:
        self.statements, self.needs = statements, needs
        self.writers: dict[str, list[Statement]] = defaultdict(list)  # those that bind or change a name
        self.functions: dict[str, list[Statement]] = defaultdict(list)
        self.imported = {name for s in statements if s.kind == "import" for name in s.binds}
        for statement in statements:
            for name in statement.binds | statement.rebinds | statement.updates - self.imported:
                self.writers[name].append(statement)
            for name in statement.binds if statement.holds_function else ():
                self.functions[name].append(statement)

    @classmethod
    def at_worst(cls, statements: list[Statement], needs: Callable[[Statement], set[str]]) -> Self:
        """Take it that top-level code changes all the data that it can get at."""
        made = cls(statements, needs)
        data = {name for s in statements for name in s.rebinds | (s.binds if s.kind == "other" else set())}
        for statement in statements:
            if not statement.is_inert and statement.kind != "import":
                for name in made.used_by(statement) & data:
                    made.writers[name].append(statement)
        return made

    def behind(self, names: Iterable[str]) -> tuple[set[Statement], set[str]]:
        """Return the statements that make these names, and those that they need; and every name met."""
        return self.follow(names, lambda name: self.writers.get(name, ()))

    def used_by(self, statement: Statement) -> set[str]:
        """Return the names that it needs, with those that the functions among them need."""
        return self.follow(self.needs(statement), lambda name: self.functions.get(name, ()))[1]

    def follow(
        self, names: Iterable[str], makers: Callable[[str], Iterable[Statement]]
    ) -> tuple[set[Statement], set[str]]:
        found: set[Statement] = set()
        seen = set(names)
        waiting = list(seen)
        while waiting:
            for statement in set(makers(waiting.pop())) - found:
                found.add(statement)
                waiting += self.needs(statement) - seen
                seen |= self.needs(statement)
        return found, seen
