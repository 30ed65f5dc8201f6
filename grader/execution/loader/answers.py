"""Says what became of each task once its file has loaded: ready, a stub, absent or broken, and why."""

import re
from collections.abc import Container
from functools import cached_property

from grader.execution.loader.definitions import unreachable_reason
from grader.execution.loader.dependencies import Dependencies
from grader.execution.loader.module import Module, is_tool
from grader.execution.loader.places import Places
from grader.execution.loader.statements import Statement
from grader.execution.protocol import Extracted, Readiness
from grader.execution.runner.loops import broken_rule
from grader.model.kinds import kind
from grader.model.results import Code, Note, Place
from grader.model.topic import TaskSpec


class Answers:
    def __init__(self, main: Module, helpers: list[Module], text: str, places: Places) -> None:
        self.places = places
        self.main, self.modules, self.text = main, [*helpers, main], text
        self.failures = {s: failure for module in self.modules for s, failure in module.failures.items()}
        self.told: set[Statement] = set()  # failures that a task's reason already carries
        self.notes: list[Note] = []

    def of(self, task: TaskSpec) -> Extracted:
        extracted = self.at_place(task) if kind(task).has_place(task) else self.by_name(task)
        if not task.loops and extracted.state in ("ready", "broken"):
            extracted.broken_rule = broken_rule(task, (s.node for s in self.with_helpers(task)))
        return extracted

    def at_place(self, task: TaskSpec) -> Extracted:
        span, reading = self.places.spans.get(task.name), self.places.readings.get(task.name)
        if not reading and not (span and span.own):
            is_lost = not span and (task.plot or task.printed)
            advice = f"Put the line `{kind(task).heading(task)}` above your code, so that it can be found."
            return Extracted("absent", advice) if is_lost else Extracted("stub")
        inside = self.main.statements[span.positions.start : span.positions.stop] if span else []
        names = {*kind(task).variables(task), *task.reads, *(name for s in inside for name in s.reads)}
        above = self.main.statements[: span.positions.stop if span else None]
        everything = [s for helper in self.modules[:-1] for s in helper.statements] + above
        needed, names = Dependencies(everything).behind(names)
        failed = [s for s in inside if s in self.failures]
        causes = [s for s in everything if s in needed and s in self.failures and s not in inside]
        self.told.update(failed)
        is_read = reading and not reading.problem
        opening = "Some code of this answer did not run." if is_read else f"`{task.name}` has no result."
        reason = self.reason(opening, causes[:1] + failed[:2])
        obstacles = [obstacle for s in causes + failed if (obstacle := self.failures[s].obstacle)]
        words = {word for s in (*needed, *inside) for word in s.words}
        calls = self.tasks_among(names, words, needed) | self.tasks_among(words, words, ()) & set(task.uses)
        state: Readiness = "ready" if is_read or reading and not reason else "broken"
        code = _code(
            *(span.own if span and task.question else [s for s in inside if not s.checked])
        ) or _code(*map(self.answer, kind(task).variables(task)))
        late = "" if reading else f"Looking at `{task.name}` did not finish."
        return Extracted(
            state, reason or late, code, calls=sorted(calls - {task.name}), obstacles=obstacles[:10]
        )

    def with_helpers(self, task: TaskSpec) -> list[Statement]:
        """Return the statements of an answer, and the functions of the student's own that they use."""
        if kind(task).is_called:
            own = [self.answer(task.name)]
        elif span := self.places.spans.get(task.name):
            own = [*span.own]
        else:
            own = [*self.main.dependencies.writers.get(task.name, ())]
        found = [s for s in own if s]
        for statement in found:  # grows as it goes
            # A helper may be an attribute of another of the student's files.
            named = [(self.main, name) for name in statement.reads]
            named += [(helper, name) for helper in self.modules[:-1] for name in statement.words]
            tools = [tool.statement for module, name in named for tool in module.tools.get(name, [])[-1:]]
            found += [s for s in dict.fromkeys(tools) if s.holds_function and s not in found]
        return found

    def by_name(self, task: TaskSpec) -> Extracted:
        name, main = task.name, self.main
        found = main.namespace.get(name, ...)
        answer = self.answer(name)
        state = answer.progress if answer else "real"
        written = [s for s in main.statements if name in s.binds]
        failed = [s for s in written if s in self.failures]
        if failed and (found is ... or state == "stub"):
            return self.broken(name, failed[-1])
        if state == "unreachable":
            return Extracted("broken", unreachable_reason(name), _code(answer))
        if found is ... and name in main.namespace:
            return Extracted("stub")
        if found is ... and answer and state == "real":
            return Extracted("broken", f"`{name}` is deleted further down in your file.", _code(answer))
        if state == "stub" or found is ... or kind(task).is_called and not callable(found):
            return self.absent(name)
        stubs = [s for s in written if s.is_stub]
        imported = answer if answer and main.imports_library(answer) else None
        if (
            imported
            and stubs
            and (task.forbid or imported.cell.is_lesson or imported.position < stubs[-1].position)
        ):
            return Extracted("stub")  # the import is there for other code
        count = sum(s.kind == "definition" and s in main.ran and not s.is_stub for s in written)
        if count > 1 and answer:
            self.notes.append(
                Note(f"`{name}` is defined {count} times. The last one, here, is graded.", answer.place)
            )
        extracted = self.explained("ready", name, f"`{name}` relies on code that did not run.", [])
        # A value may be built by several statements.
        parts = [s for s in main.dependencies.writers.get(name, ()) if answer and s.cell is answer.cell]
        extracted.code = _code(*parts) if parts and not kind(task).is_called else _code(answer)
        return extracted

    def answer(self, name: str) -> Statement | None:
        """Return the statement that made what a task's name now holds, in whichever file it is."""
        latest = self.main.latest.get(name)
        if not latest:
            return None
        if is_tool(latest.value):
            bindings = [tool for module in self.modules for tools in module.tools.values() for tool in tools]
        else:
            bindings = [module.latest[name] for module in self.modules if name in module.latest]
        makers = (s for s, value in bindings if value is latest.value and s.kind != "import")
        return next(makers, latest.statement)

    def broken(self, name: str, statement: Statement) -> Extracted:
        self.told.add(statement)
        extracted = self.explained("broken", name, f"`{name}` could not be loaded.", [statement])
        extracted.code = _code(statement)
        return extracted

    def explained(self, state: Readiness, name: str, opening: str, own: list[Statement]) -> Extracted:
        """Name the first failure that `name` relies on, then its `own`."""
        causes = self.causes(name) if self.failures and all(s.code for s in own) else []
        obstacles = [obstacle for s in causes + own if (obstacle := self.failures[s].obstacle)]
        statements, words = self.possible_needs.behind([name])
        calls = sorted(self.tasks_among(words, words, statements) - {name})
        return Extracted(state, self.reason(opening, causes[:1] + own), calls=calls, obstacles=obstacles[:10])

    def reason(self, opening: str, failed: list[Statement]) -> str:
        sentences = [
            f"{s.place}: `{s.first_line}` failed ({self.failures[s].cause})"
            if s.code
            else f"{s.place}: {self.failures[s].cause}"
            for s in dict.fromkeys(failed)
        ]
        return " ".join([opening, *sentences]) if sentences else ""

    def tasks_among(self, names: set[str], words: set[str], statements: Container[Statement]) -> set[str]:
        """Return the tasks that code with these names, words and statements behind it uses."""
        # A function may be called under another name than its task's.
        found = {task for task, answer in self.answers.items() if task in names or answer in statements}
        for task in self.places.order.placed:
            is_read = task.file and words.issuperset(re.findall(r"\w+", task.file.rpartition("/")[2]))
            found |= {task.name} if is_read or names.intersection(task.variables) else set()
        return found

    @cached_property
    def answers(self) -> dict[str, Statement | None]:
        return {task: self.answer(task) for task in self.main.context.functions | self.main.context.values}

    @cached_property
    def possible_needs(self) -> Dependencies:
        return Dependencies.at_worst(
            [s for module in self.modules for s in module.statements], lambda s: s.words
        )

    @cached_property
    def plain_needs(self) -> Dependencies:
        """A function that exists owes nothing to a failed attempt at another of that name."""
        offered = {name for helper in self.modules[:-1] for s in helper.statements for name in s.binds}
        statements = [
            s
            for module in self.modules
            for s in module.statements
            if not s.binds
            or not all(
                is_tool(module.namespace.get(name))
                and name in module.latest
                and module.latest[name].statement is not s
                for name in s.binds
            )
        ]
        return Dependencies(statements, lambda s: s.reads | s.words & offered)

    def causes(self, name: str) -> list[Statement]:
        statements, names = self.plain_needs.behind([name])
        known = self.main.context.imports.builtins.keys() | self.plain_needs.writers.keys()
        if names.difference(known, *(module.namespace for module in self.modules)):
            statements.update(self.plain_needs.writers.get("*", ()))
        return [s for s in self.plain_needs.statements if s in statements and s in self.failures]

    def absent(self, name: str) -> Extracted:
        """Look for an answer in the places where Python finds none."""
        written = re.compile(rf"^[ \t]*+(#*+)[ \t]*+(?:def|class) {name}\b", re.MULTILINE)
        plain = [s for s in self.main.statements if getattr(s.node, "name", "") == name]
        for statement in self.main.statements:
            if statement in self.failures and "" in written.findall(statement.piece.text):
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

    def failure_notes(self) -> list[Note]:
        return [
            Note(
                f"`{s.first_line}` was skipped: {failure.cause}" if s.code else f"Skipped: {failure.cause}",
                s.place,
                serious=True,
            )
            for s, failure in self.failures.items()
            if s not in self.told and not failure.is_excused
        ]


def _code(*statements: Statement | None) -> Code | None:
    found = [s for s in statements if s]
    if not found:
        return None
    place = Place(found[0].place.file, found[0].piece.first_line, found[0].place.cell)
    return Code(place, "\n".join(s.piece.text for s in found)[:20_000])
