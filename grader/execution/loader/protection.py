"""Keeps pasted lesson code from replacing the functions, modules and built-ins that answers rely on."""

import ast
import builtins
import inspect
from collections import defaultdict
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any

from grader.execution.loader import definitions
from grader.execution.loader.statements import Statement
from grader.model.results import Note


class Protection:
    def __init__(
        self,
        statements: list[Statement],
        tasks: Iterable[str],
        is_local: Callable[[str], bool],
        notes: list[Note],
    ) -> None:
        self.statements, self.is_local, self.notes = statements, is_local, notes
        self.tasks = list(tasks)
        self.answers: dict[str, Statement] = {}
        self.barred: dict[Statement, list[str]] = defaultdict(list)
        self.own: dict[str, Any] = {}  # protected name -> the student's function, once it is defined
        self.shared: dict[str, Any] = {}  # protected name -> the library's function of that name
        self.history: dict[str, list[tuple[Statement, Any]]] = defaultdict(list)
        for name in dict.fromkeys([*self.tasks, *self.overridden_helpers()]):
            answer, barred = definitions.settle(name, statements, is_local, notes)
            if answer:
                self.answers[name] = answer
            for statement in barred:
                self.barred[statement].append(name)

    def overridden_helpers(self) -> list[str]:
        """Return the functions that others already use when a library's import takes their name."""
        defined: set[str] = set()
        used: set[str] = set()
        found: set[str] = set()
        for statement in self.statements:
            if statement.kind == "definition":
                defined |= statement.binds
                used |= statement.reads
            elif statement.imports and not statement.imports_own(self.is_local):
                found |= defined & used & (defined if "*" in statement.words else statement.binds)
        return sorted(found)

    def offer_library(self, readers: Iterable[Statement], namespace: dict[str, Any]) -> None:
        """Let code that may use libraries fall back on a barred import, as it would have at home."""
        for reader in readers:
            for statement, names in self.barred.items():
                for name in reader.reads.intersection(names) if statement.imports else ():
                    either = f"{name} or its import"
                    reader.redirect_calls(name, either)
                    statement.binds.add(either)
                    namespace[either] = self.either(name, namespace)

    def either(self, name: str, namespace: dict[str, Any]) -> Callable[..., Any]:
        is_stub = definitions.progress(self.answers[name].node) == "stub"

        def call(*args: Any, **kwargs: Any) -> Any:
            own, library = namespace[name], self.shared.get(name, namespace[name])
            first, second = (library, own) if is_stub else (own, library)
            try:
                inspect.signature(first).bind(*args, **kwargs)
            except (TypeError, ValueError):
                first = second
            return first(*args, **kwargs)

        return call

    def after(self, statement: Statement, namespace: dict[str, Any]) -> None:
        """Undo what a statement did to the protected functions."""
        is_library_star = "*" in statement.words and not statement.imports_own(self.is_local)
        for name in self.barred.get(statement, ()) if statement.imports else ():
            if name in namespace and namespace[name] is not self.own.get(name):
                self.shared[name] = namespace[name]
        for name, function in self.own.items():
            now = namespace.get(name)
            if now is function:
                continue
            if name in self.barred.get(statement, ()):
                namespace[name] = function
            elif not callable(now) or is_library_star:
                namespace[name] = function
                self.notes.append(definitions.kept_note(name, statement))
            else:
                self.own[name] = now
        bound = statement.binds
        if "*" in statement.words:
            bound = bound | {n for s in self.statements for n in s.binds if _is_tool(namespace.get(n))}
        for name in bound & namespace.keys():
            self.history[name].append((statement, namespace[name]))
            if self.answers.get(name) is statement and callable(namespace[name]):
                self.own[name] = namespace[name]

    def contested(self) -> list[str]:
        """Return the names that held a function or a module, and then something else."""
        return [
            name
            for name, values in self.history.items()
            if name not in self.own
            and (name in vars(builtins) or any(_is_tool(value) for _, value in values[:-1]))
        ]

    def restore(self, names: list[str], chosen: set[Statement], namespace: dict[str, Any]) -> None:
        """After `sum = 0` or `for pd in ...`, give functions back what they call or look into."""
        for name in names:
            readers = [s for s in chosen if s.holds_function and name in s.reads]
            is_called, attributes = _uses(name, readers)
            is_called |= name in self.tasks
            values = [vars(builtins).get(name), *(value for _, value in self.history[name])]
            fitting = [
                value
                for value in values
                if (callable(value) or not is_called) and all(hasattr(value, each) for each in attributes)
            ]
            if fitting and fitting[-1] is not values[-1] and _is_tool(fitting[-1]):
                namespace[name] = fitting[-1]
                message = f"This would replace `{name}`, which your answers need. The earlier one is kept."
                self.notes.append(Note(message, self.history[name][-1][0].place))


def _is_tool(value: Any) -> bool:
    return callable(value) or isinstance(value, ModuleType)


def _uses(name: str, readers: list[Statement]) -> tuple[bool, set[str]]:
    is_called, attributes = False, set()
    for node in (node for reader in readers for node in reader.walk()):
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == name:
            is_called = True
        elif isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == name:
            attributes.add(node.attr)
    return is_called, attributes
