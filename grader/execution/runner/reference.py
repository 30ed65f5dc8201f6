"""Loads an author's solutions, describes the topic, and answers as the reference or as a known mistake."""

import ast
import inspect
import os
import sys
import time
from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from types import ModuleType
from typing import Any

import msgspec

from grader.course.datasets import FOLDER_VARIABLE
from grader.course.decorators import is_task
from grader.execution import wire
from grader.execution.protocol import Call, LoadedReference, Reply
from grader.execution.runner import errors
from grader.execution.runner.executor import Executor, parameters_of, seed_generators
from grader.model.declaration import Declaration
from grader.model.errors import unknown
from grader.model.matchers import in_order, speaks_of_order
from grader.model.results import Place
from grader.model.topic import MistakeSpec, TaskSpec, TopicSpec


class AuthorError(Exception):
    pass


class ReferenceExecutor(Executor):
    def __init__(self, file: Path) -> None:
        self.name = f"solutions/{file.name}"
        os.environ[FOLDER_VARIABLE] += f"{os.pathsep}{file.parent / 'datasets'}"
        text = file.read_text("utf-8-sig", "replace")
        sources = {str(file): (Place(self.name), text.split("\n"))}
        module = sys.modules[f"solutions.{file.stem}"] = ModuleType(f"solutions.{file.stem}")
        module.__file__ = str(file)
        sys.path.append(str(file.parent))
        started = time.process_time()
        try:
            tree = ast.parse(text, str(file))
            exec(compile(tree, str(file), "exec"), vars(module))
        except Exception as error:
            lines = [step.place.line for step in errors.own_lines(error, sources)]
            line = getattr(error, "lineno", None) or (lines[-1] if lines else 1)
            raise AuthorError(f"{self.name}:{line}: {errors.describe(error)}") from None

        self.lines = {node.name: node.lineno for node in tree.body if hasattr(node, "name")}
        self.declared = self.declarations(tree, module)
        tasks = [self.describe(name, declaration) for name, declaration in self.declared.items()]
        self.check_prerequisites(tasks)
        definitions = {getattr(node, "name", ""): node for node in tree.body}
        for task in tasks:
            task.libraries = (
                _libraries(_with_helpers(task.name, definitions)) + ["matplotlib.pyplot"] * task.plot
            )
        title = (module.__doc__ or "").strip().partition("\n")[0].rstrip(".")
        title = title or file.stem.replace("_", " ").capitalize()
        self.described = LoadedReference(
            TopicSpec(file.stem, title, tasks, _libraries(tree.body)),
            self.lines,
            time.process_time() - started,
        )
        self.values: dict[Any, Any] = {}  # each is computed once, as a student's is
        super().__init__(vars(module), tasks, sources, None)

    def fail(self, name: str, message: str) -> AuthorError:
        return AuthorError(f"{self.name}:{self.lines.get(name, 1)}: {message}")

    def declarations(self, tree: ast.Module, module: ModuleType) -> dict[str, Declaration]:
        declared = {}
        for node in tree.body:
            if not isinstance(node, ast.FunctionDef | ast.ClassDef):
                continue
            found = getattr(getattr(module, node.name, None), "__dict__", {}).get("__task__")
            if found and node.name not in declared:
                declared[node.name] = found
            elif found or is_task(node, tree):
                raise self.fail(
                    node.name, f"the task `{node.name}` is defined again; give this another name."
                )
        if not declared:
            advice = "mark a function with @task(points=...), or begin the name of a file of helpers with _"
            raise self.fail("", f"there is no task here; {advice}.")
        return declared

    def describe(self, name: str, declaration: Declaration) -> TaskSpec:
        reference: Any = declaration.reference
        if not (reference.__doc__ or "").strip():
            raise self.fail(name, f"`{name}` needs a docstring: it is all that the student is told.")
        ids = [mistake.id for mistake in declaration.mistakes]
        if len(set(ids)) < len(ids):
            raise self.fail(name, f"two mistakes of `{name}` share an id; rename one, or make it a variant.")
        for mistake in declaration.mistakes:
            self.lines[f"{name}/{mistake.id}"] = self.lines.get(mistake.forms[0].__name__, self.lines[name])
        fields = {
            "name": name,
            "summary": " ".join(inspect.cleandoc(reference.__doc__ or "").partition("\n\n")[0].split()),
            "kind": declaration.kind,
            "parameters": parameters_of(reference),
            **declaration.options,
        }
        try:
            task = msgspec.convert(fields, TaskSpec)
        except msgspec.ValidationError as error:
            raise self.fail(name, f"an option of `{name}` is wrong: {error}.") from None
        if task.points < 0 or task.seconds <= 0 or not 0 <= task.visible_share <= 1:
            raise self.fail(name, "points must be 0 or more, seconds above 0, and visible_share from 0 to 1.")
        if task.kind == "value" and task.parameters:
            raise self.fail(name, f"`{name}` is a value, so its function takes no parameters.")
        task.mistakes = [MistakeSpec(m.id, m.message, len(m.forms)) for m in declaration.mistakes]
        return task

    def check_prerequisites(self, tasks: list[TaskSpec]) -> None:
        for task in tasks:
            for used in task.uses:
                if used not in self.declared:
                    raise self.fail(task.name, unknown("task", used, self.declared))
        try:
            TopologicalSorter({task.name: task.uses for task in tasks}).prepare()
        except CycleError as error:
            circle = error.args[1]
            raise self.fail(circle[0], f"`uses` forms a circle: {' -> '.join(circle)}.") from None

    def solution(self, call: Call) -> Any:
        declaration = self.declared[call.request.task]
        mistake, _, form = call.solution.rpartition("/")
        known = next((known for known in declaration.mistakes if known.id == mistake), None)
        solution: Any = known.forms[int(form)] if known else declaration.reference
        if declaration.kind != "value":
            return solution
        if solution not in self.values:
            seed_generators(0)
            self.values[solution] = solution()
        return self.values[solution]

    def answer(self, call: Call, task: TaskSpec, reply: Reply) -> None:
        value = super().answer(call, task, reply)
        declaration, request = self.declared[task.name], call.request
        if request.mode != "compare":
            return
        accepted, is_task = value, not (request.target or request.member)
        if is_task and declaration.right_answers and not call.solution:
            seed_generators(call.seed)
            args, kwargs = self.arguments(request) if request.arguments else ((), {})
            accepted = declaration.right_answers(*args, **kwargs)
        elif is_task and declaration.compare:
            accepted = declaration.compare(value)
        described = getattr(declaration.reference, request.member, declaration.reference)
        if _holds_table(value) and speaks_of_order(described.__doc__ or ""):
            accepted = in_order(accepted)
        if accepted is not value:
            reply.accepted = wire.encode(accepted)


def _holds_table(value: Any) -> bool:
    if isinstance(value, list | tuple | dict):
        return any(map(_holds_table, value.values() if isinstance(value, dict) else value))
    return type(value).__name__ in ("DataFrame", "Series", "Styler")


def _with_helpers(name: str, definitions: dict[str, ast.stmt]) -> list[ast.AST]:
    """Return the nodes of a definition, and of the private helpers that it names."""
    nodes = list(ast.walk(definitions[name]))
    named = {node.id for node in nodes if isinstance(node, ast.Name) and node.id.startswith("_")}
    return nodes + [node for helper in named & definitions.keys() for node in ast.walk(definitions[helper])]


def _libraries(nodes: Iterable[ast.AST]) -> list[str]:
    """Return the third-party modules that these statements import."""
    names = []
    for node in nodes:
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and not node.level:
            names.append(node.module or "")
    own = {*sys.stdlib_module_names, "grader", "solutions"}
    return sorted({name for name in names if name.partition(".")[0] not in own and not name.startswith("_")})
