"""A topic's source, read as text: its definitions, and which are tasks and mistakes."""

import ast
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from grader.course.decorators import decorator_role
from grader.course.layout import Course
from grader.course.names import binds, bound_names, read_names
from grader.course.outline import Outline
from grader.course.source import Source
from grader.files.snippets import Snippet

Import = ast.Import | ast.ImportFrom


@dataclass(frozen=True)
class Definition:
    """One top-level statement, without fairmark's decorators."""

    names: tuple[str, ...]
    text: str
    line: int

    @cached_property
    def snippet(self) -> Snippet:
        return Snippet(self.text)

    @property
    def node(self) -> ast.stmt:
        return self.snippet.tree.body[0]

    @cached_property
    def needs(self) -> list[str]:
        """The top-level names that it reads."""
        return sorted(read_names(self.text))


@dataclass(frozen=True)
class MistakeSolution:
    """One wrong solution that the author wrote for a known mistake."""

    task: str
    mistake: str
    definition: Definition


class Reference:
    def __init__(self, course: Course, topic: str) -> None:
        self.topic = topic
        self.source = Source(course.reference(topic))
        self.outline = Outline(self.source)
        self.snippet = Snippet(self.source.python, tree=self.source.tree)
        self.file, self.place, self.error = self.source.name, self.source.place, self.source.error
        self.statements: dict[ast.stmt, Definition] = {}
        self.imports: list[Import] = []
        self.definitions: dict[str, list[Definition]] = {}
        self.values: set[str] = set()  # those that are declared on a function
        self.wrong_forms: list[MistakeSolution] = []
        for statement in self.snippet.tree.body:
            self._read(statement)
        self.tasks = {name: self.statements[task.node] for name, task in self.outline.tasks.items()}
        # Modules beside the reference that it may import, and that a submission composed from it then needs.
        shared = {file.name: file.read_bytes() for file in sorted(course.solutions.glob("_*.py"))}
        imports_one = any(re.search(rf"(import|from) {name[:-3]}\b", self.snippet.text) for name in shared)
        self.helper_files = shared if imports_one else {}

    @property
    def runs_in_order(self) -> bool:
        """Whether top-level code is part of the work. Otherwise it has only definitions and choices."""
        declared = [
            task for task in self.outline.tasks.values() if task.node in self.outline.roles.declarations
        ]
        return self.outline.provides or any(task.declared_by != "choice" for task in declared)

    def answer_of(self, task: str) -> list[Definition]:
        """Return the statements that a student writes for a task."""
        found, roles = self.outline.tasks[task], self.outline.roles
        own = [node for node in roles.work if node.lineno in found.answer and roles.is_answer(node)]
        nodes = [found.node] if found.node in roles.definitions else own
        return [self.statements[node] for node in nodes if node in self.statements]

    def closure(self, names: Iterable[str]) -> list[Definition]:
        """Return the definitions of `names` and of all that they read, in the file's order."""
        found: set[Definition] = set()
        waiting = list(names)
        while waiting:
            for definition in self.definitions.get(waiting.pop(), []):
                if definition not in found:
                    found.add(definition)
                    waiting += definition.needs
        return sorted(found, key=lambda definition: definition.line)

    def _read(self, statement: ast.stmt) -> None:
        if isinstance(statement, Import):
            self.imports.append(statement)
        elif isinstance(statement, ast.If) and "TYPE_CHECKING" in ast.unparse(statement.test):
            self.imports += [inner for inner in statement.body if isinstance(inner, Import)]
        elif isinstance(statement, ast.FunctionDef | ast.ClassDef):
            self._read_decorated(statement)
        else:
            # `TABLE[0] = 1` or `plt.style.use(...)` binds nothing, and belongs to the name that it changes.
            text = self.snippet.of(statement)
            names = bound_names(text) or re.findall(r"^\w+", text)
            defined = [getattr(node, "name", "") for node in self.outline.roles.definitions]
            own = tuple(name for name in names if name not in defined)
            self._add(statement, Definition(own, text, statement.lineno))

    def _read_decorated(self, node: ast.FunctionDef | ast.ClassDef) -> None:
        roles = [
            (decorator, *decorator_role(decorator, self.snippet.tree)) for decorator in node.decorator_list
        ]
        others = [d for d, role, _ in roles if not role and not self.outline.roles.called(d)]
        kept = "".join(f"@{self.snippet.of(decorator)}\n" for decorator in others)
        definition = Definition((node.name,), kept + self.snippet.of(node), node.lineno - kept.count("\n"))
        self._add(node, definition)
        for decorator, role, owner in roles:
            if role == "value":
                self.values.add(node.name)
            elif role == "mistake":
                task = self._task_held_by(owner, node.lineno)
                self.wrong_forms.append(
                    MistakeSolution(task, _mistake_id(decorator) or node.name, definition)
                )
            elif role == "variant":
                known = [form for form in self.wrong_forms if form.definition.names == (owner,)]
                self.wrong_forms += [
                    MistakeSolution(form.task, form.mistake, definition) for form in known[-1:]
                ]

    def _task_held_by(self, name: str, line: int) -> str:
        """After `fit = value(..., name="line")`, the mistakes of the task `line` hang on `fit`."""
        above = [task for task in self.outline.tasks.values() if task.line < line]
        return next((task.name for task in reversed(above) if name in binds(task.node)), name)

    def _add(self, node: ast.stmt, definition: Definition) -> None:
        self.statements[node] = definition
        for name in definition.names:
            self.definitions.setdefault(name, []).append(definition)


def _mistake_id(decorator: ast.expr) -> str | None:
    for keyword in decorator.keywords if isinstance(decorator, ast.Call) else []:
        if keyword.arg == "id" and isinstance(keyword.value, ast.Constant):
            return str(keyword.value.value or "")
    return None
