"""Mends what would make an answer fail, once its file has run as plain Python."""

import ast
import builtins
from typing import Any

from grader.execution.loader.module import Binding, Module
from grader.execution.loader.statements import Statement
from grader.model.results import Note

_MOST_ROUNDS = 5


def repair(module: Module, wanted: set[str], protected: set[str]) -> set[str]:
    """Mend what the `wanted` names need. Return the names that got an earlier value back.

    No import replaces the student's own answer to a `protected` task.
    """
    if unused := set(module.statements) - module.ran:
        _supply(module, wanted, unused)
    needed = module.dependencies.behind(wanted)[0] & module.ran
    restored = _restore(module, needed, protected)
    if _run_again(module, needed, restored):
        restored |= _restore(module, needed, protected)
    module.context.stand_in(module.namespace)
    return restored


def _supply(module: Module, wanted: set[str], unused: set[Statement]) -> None:
    """Make each missing name from statements that have not run, such as those under a `__main__` test."""
    writers = module.dependencies.writers

    def makers(name: str) -> list[Statement]:
        if module.is_answered(name) or name in vars(builtins):
            return [s for s in writers.get(name, ()) if s not in unused]
        found = writers.get(name) or writers.get("*", [])
        fresh = [s for s in found if s in unused and s.starts_afresh(name) and not s.is_stub]
        return found[: found.index(fresh[1])] if len(fresh) > 1 else found

    needed = module.dependencies.follow(wanted, makers)[0] & unused
    list(module.run([s for s in module.statements if s in needed]))


def _run_again(module: Module, needed: set[Statement], restored: set[str]) -> bool:
    """Run the statements that failed only because their cells are out of order. Tell whether any ran."""
    mended, has_run = set(restored), False
    for _ in range(_MOST_ROUNDS):
        before = len(module.failures)
        for statement in [s for s in module.statements if s in needed and s in module.failures]:
            failure = module.failures[statement]
            latest = [module.latest[name].statement for name in statement.binds & module.latest.keys()]
            if not failure.kind or any(s.position > statement.position and not s.is_stub for s in latest):
                continue
            if failure.name in module.namespace or mended & module.dependencies.used_by(statement):
                module.execute(statement)
                mended |= statement.binds | statement.updates
                has_run = True
        if len(module.failures) == before:
            break
    return has_run


def _restore(module: Module, needed: set[Statement], protected: set[str]) -> set[str]:
    restored = set()
    for name in module.latest.keys() - module.context.values:
        if name in module.tools or name in vars(builtins):
            earlier = _own_answer(module, name) if name in protected else None
            if earlier := earlier or _fitting_tool(module, name, needed):
                culprit = module.latest[name].statement
                what = "an import" if module.imports_library(culprit) else "a plain value"
                message = f"This would replace your `{name}` with {what}. The earlier `{name}` is kept."
                module.context.notes.append(Note(message, culprit.place))
                module.latest[name], module.namespace[name] = earlier, earlier.value
                restored.add(name)
    return restored


def _own_answer(module: Module, name: str) -> Binding | None:
    """Return the student's answer, if an import or a plain value has replaced it."""
    own = [
        tool
        for tool in module.tools.get(name, ())
        if not tool.statement.is_stub and not module.imports_library(tool.statement)
    ]
    is_in_place = callable(module.namespace.get(name)) and not module.imports_library(
        module.latest[name].statement
    )
    return own[-1] if own and not is_in_place else None


def _fitting_tool(module: Module, name: str, needed: set[Statement]) -> Binding | None:
    """After `sum = 0` or `for pd in ...`, return what functions call or look into under that name."""
    now = module.latest[name]
    earlier = [
        *([Binding(now.statement, vars(builtins)[name])] if name in vars(builtins) else []),
        *module.tools.get(name, ()),
    ]
    if all(tool.value is now.value for tool in earlier):
        return None
    nodes = [node for s in needed if s.holds_function and name in s.reads for node in ast.walk(s.node)]
    attributes = {
        n.attr for n in nodes if isinstance(n, ast.Attribute) and getattr(n.value, "id", "") == name
    }
    is_called = any(isinstance(n, ast.Call) and getattr(n.func, "id", "") == name for n in nodes)

    def fits(value: Any) -> bool:
        return (callable(value) or not is_called) and attributes <= set(dir(value))

    return None if fits(now.value) else next((tool for tool in reversed(earlier) if fits(tool.value)), None)
