"""A topic's reference file, read as text: its definitions, and which are tasks and mistakes."""

import ast
import re
import symtable
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from grader.course.decorators import decorator_role
from grader.course.layout import Course
from grader.files.snippets import Snippet
from grader.model.errors import CourseError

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
        return sorted(set(_global_reads(symtable.symtable(self.text, "<definition>", "exec"))))


@dataclass(frozen=True)
class WrongForm:
    """One wrong solution that the author wrote for a known mistake."""

    task: str
    mistake: str
    definition: Definition


class Reference:
    def __init__(self, course: Course, topic: str) -> None:
        self.topic = topic
        self.file = course.relative(course.reference(topic))
        self.imports: list[Import] = []
        self.definitions: dict[str, list[Definition]] = {}
        self.tasks: dict[str, Definition] = {}
        self.values: set[str] = set()
        self.wrong_forms: list[WrongForm] = []
        try:
            self.snippet = Snippet(course.reference(topic).read_text("utf-8-sig"), self.file)
        except SyntaxError as error:
            raise self.error(error.lineno or 1, f"{error.msg}.") from None
        except UnicodeDecodeError:
            raise self.error(1, "save this file as UTF-8.") from None
        for statement in self.snippet.tree.body:
            self._read(statement)
        # Modules beside the reference that it may import, and that a submission composed from it then needs.
        shared = {file.name: file.read_bytes() for file in sorted(course.solutions.glob("_*.py"))}
        imports_one = any(re.search(rf"(import|from) {name[:-3]}\b", self.snippet.text) for name in shared)
        self.helper_files = shared if imports_one else {}

    def error(self, line: int, message: str) -> CourseError:
        return CourseError(f"{self.file}:{line}: {message}")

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
            self._add(
                Definition(tuple(name for name in names if name not in self.tasks), text, statement.lineno)
            )

    def _read_decorated(self, node: ast.FunctionDef | ast.ClassDef) -> None:
        roles = [
            (decorator, *decorator_role(decorator, self.snippet.tree)) for decorator in node.decorator_list
        ]
        kept = "".join(f"@{self.snippet.of(decorator)}\n" for decorator, role, _ in roles if not role)
        definition = Definition((node.name,), kept + self.snippet.of(node), node.lineno - kept.count("\n"))
        self._add(definition)
        for decorator, role, owner in roles:
            if role in ("task", "value"):
                self.tasks[node.name] = definition
                self.values.update([node.name] if role == "value" else [])
            elif role == "mistake":
                self.wrong_forms.append(WrongForm(owner, _mistake_id(decorator) or node.name, definition))
            elif role == "variant":
                known = [form for form in self.wrong_forms if form.definition.names == (owner,)]
                self.wrong_forms += [WrongForm(form.task, form.mistake, definition) for form in known[-1:]]

    def _add(self, definition: Definition) -> None:
        for name in definition.names:
            self.definitions.setdefault(name, []).append(definition)


def _mistake_id(decorator: ast.expr) -> str | None:
    for keyword in decorator.keywords if isinstance(decorator, ast.Call) else []:
        if keyword.arg == "id" and isinstance(keyword.value, ast.Constant):
            return str(keyword.value.value or "")
    return None


def bound_names(text: str) -> list[str]:
    symbols = symtable.symtable(text, "<definition>", "exec").get_symbols()
    return [symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported()]


def _global_reads(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced())
    for child in table.get_children():
        yield from _global_reads(child)
