"""Says how each task stands once its file has loaded: ready, a stub, absent or broken, and why."""

import builtins
import re
from typing import Any

from grader.execution.loader.definitions import progress, unreachable_reason
from grader.execution.loader.module import Module
from grader.execution.loader.statements import Statement
from grader.execution.protocol import Extracted
from grader.model.results import Code, Note
from grader.model.topic import TaskSpec


class Standing:
    def __init__(
        self, main: Module, helpers: list[Module], namespace: dict[str, Any], all_tasks: list[str], text: str
    ) -> None:
        self.main, self.helpers, self.namespace = main, helpers, namespace
        self.all_tasks, self.text = all_tasks, text
        self.told: list[Note] = []  # notes that a task's reason already carries

    def of(self, task: TaskSpec) -> Extracted:
        name = task.name
        found = self.namespace.get(name, ...)
        answer = self.answer(name)
        state = progress(answer.node) if answer else "real"
        failed = [s for s in self.main.plan.binders.get(name, ()) if s in self.main.failures]
        if failed and (found is ... or state == "stub"):
            return self.broken(name, failed[-1])
        if state == "unreachable":
            return Extracted("broken", unreachable_reason(name), _code(answer))
        if found is ... and name in self.namespace:
            return Extracted("stub")
        if state == "stub" or found is ... or task.kind != "value" and not callable(found):
            return self.absent(name)
        return self.ready(name, answer)

    def answer(self, name: str) -> Statement | None:
        """Return the statement that made what `name` now holds."""
        found = self.namespace.get(name, ...)
        history = self.main.protection.history.get(name, ())
        makers = (s for s, value in history if value is found and s not in self.main.failures)
        return next(makers, None if history else self.main.protection.answers.get(name))

    def broken(self, name: str, statement: Statement) -> Extracted:
        failure = self.main.failures[statement]
        self.told.append(failure.note)
        first = self.causes(name)[:1] if statement.code else []
        cause = " ".join(dict.fromkeys([*first, failure.cause]))
        return Extracted("broken", f"`{name}` could not be loaded. {cause}", _code(statement))

    def ready(self, name: str, answer: Statement | None) -> Extracted:
        reads = {read for statement in self.main.plan.reach([name]) for read in statement.reads}
        causes = self.causes(name)
        reason = f"`{name}` relies on code that did not run. {causes[0]}" if causes else ""
        calls = [other for other in self.all_tasks if other in reads and other != name]
        return Extracted("ready", reason, _code(answer), calls)

    def causes(self, name: str) -> list[str]:
        """Return the failures that may have left `name` without something that it needs."""
        main, plan = self.main, self.main.plan
        if not main.failures and not any(helper.failures for helper in self.helpers):
            return []
        reached = plan.reach([name])
        reads = {name}.union(*(statement.reads for statement in reached))
        words = {word for statement in reached for word in statement.words}
        # A function that exists owes nothing to a failed attempt at another of that name.
        lacking = {read for read in reads if not self.is_settled(read)}
        undefined = lacking - self.namespace.keys() - plan.binders.keys()
        causes = [
            failure.cause
            for helper in self.helpers
            for s, failure in helper.failures.items()
            if not words.isdisjoint(s.binds) and not s.binds <= helper.protection.history.keys()
        ]
        causes += [failure.cause for s, failure in main.failures.items() if not lacking.isdisjoint(s.binds)]
        return causes + [
            failure.cause
            for s, failure in main.failures.items()
            if _may_import(s, undefined) or not lacking.isdisjoint(plan.changes.get(s, ()))
        ]

    def is_settled(self, name: str) -> bool:
        if name not in self.namespace:
            return name in vars(builtins)
        history = self.main.protection.history.get(name, ())
        return any(s.kind in ("definition", "import") and progress(s.node) == "real" for s, _ in history)

    def absent(self, name: str) -> Extracted:
        """Look for an answer in the places where Python finds none."""
        written = re.compile(rf"^[ \t]*+(#*+)[ \t]*+(?:def|class) {name}\b", re.MULTILINE)
        plain = [s for s in self.main.statements if getattr(s.node, "name", "") == name]
        for statement in self.main.statements:
            if statement in self.main.failures and "" in written.findall(statement.piece.text):
                return self.broken(name, statement)
            if statement not in plain and "" in written.findall(statement.piece.text):
                reason = (
                    f"Your `{name}` is inside other code or a string ({statement.place}), where Python "
                    "does not define it. Start its `def` line at the left margin."
                )
                return Extracted("absent", reason, _code(statement))
        if len(written.findall(self.text)) > len(plain):
            return Extracted("absent", f"Your `{name}` is commented out, or in a cell that is not Python.")
        return Extracted("stub" if plain else "absent")


def _may_import(statement: Statement, names: set[str]) -> bool:
    imported = re.findall(r"\w+|\*", " ".join(re.findall(r"\bimport\b(.*)", statement.piece.text)))
    return bool(names) and not (names | {"*"}).isdisjoint(imported)


def _code(statement: Statement | None) -> Code | None:
    return Code(statement.place, statement.piece.text[:20_000]) if statement else None
