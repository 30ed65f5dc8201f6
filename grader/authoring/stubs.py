"""The file that a student fills in: built up from signatures and docstrings, never cut from a solution."""

import ast
import io
import re
import textwrap
import tokenize
from collections.abc import Iterator

from grader.authoring.imports import import_block, providing
from grader.authoring.reference import Definition, Import, Reference
from grader.files.snippets import Snippet, docstring_node
from grader.model.declaration import SCRATCH_LIBRARIES
from grader.model.topic import TaskSpec, TopicSpec

RULE_WIDTH = 88
SCRATCH_RULE = (
    "Write this yourself, with the standard library, NumPy and pandas: "
    "handing it to scikit-learn, SciPy or a similar library earns nothing."
)


class Stub:
    """The parts of a topic's stub, which its module and its notebook share."""

    def __init__(self, reference: Reference, spec: TopicSpec) -> None:
        self.reference = reference
        self.tasks = {task.name: self._task(task) for task in spec.tasks}
        needed = {name for text in self.tasks.values() for name in _names_in_signatures(text)}
        self.shared = self._shared(needed)
        self.imports = self._declared_imports() + providing(reference.imports, needed)

    def module(self) -> str:
        docstring = docstring_node(self.reference.snippet.tree)
        parts = [self.reference.snippet.of(docstring) if docstring else "", import_block(self.imports)]
        blocks = [*filter(None, parts), *self.shared, *self.tasks.values()]
        return join_blocks(blocks) + "\n"

    def _task(self, task: TaskSpec) -> str:
        if task.name not in self.reference.tasks:
            raise self.reference.error(
                1, f"write the task {task.name} as a decorated top-level def or class."
            )
        definition = self.reference.tasks[task.name]
        node = definition.node
        assert isinstance(node, ast.FunctionDef | ast.ClassDef)
        docstring = ast.get_docstring(node)
        if not docstring:
            raise self.reference.error(definition.line, f"{task.name} needs a docstring: it is the contract.")
        if task.kind == "value":
            comments = "".join(f"# {line}".rstrip() + "\n" for line in docstring.split("\n"))
            return f"{comments}{task.name} = ..."
        return _outline(definition.snippet, node, _rule(task))

    def _shared(self, needed: set[str]) -> list[str]:
        """Return the constants and type aliases that signatures name, adding what those name to `needed`."""
        found: set[Definition] = set()
        waiting = sorted(needed)
        while waiting:
            name = waiting.pop()
            for definition in [] if name in self.tasks else self.reference.definitions.get(name, []):
                if definition in found or isinstance(definition.node, ast.Expr):
                    continue
                if not _holds_no_logic(definition.node):
                    raise self.reference.error(
                        definition.line,
                        f"a task's signature names {name}, whose code the stub would give away.",
                    )
                found.add(definition)
                needed.update(definition.needs)
                waiting += definition.needs
        return [definition.text for definition in sorted(found, key=lambda definition: definition.line)]

    def _declared_imports(self) -> list[Import]:
        imports: list[Import] = []
        for definition in self.reference.definitions.get("IMPORTS", []):
            try:
                lines = ast.literal_eval(definition.node.value)  # type: ignore[attr-defined]
                statements = ast.parse(lines if isinstance(lines, str) else "\n".join(lines)).body
            except (AttributeError, SyntaxError, TypeError, ValueError):
                statements = [definition.node]
            for statement in statements:
                if not isinstance(statement, Import):
                    message = 'IMPORTS must list import lines, such as ["import numpy as np"].'
                    raise self.reference.error(definition.line, message)
                imports.append(statement)
        return imports


def join_blocks(blocks: list[str]) -> str:
    """Join top-level blocks of code with the blank lines that PEP 8 asks for."""
    text, after_definition = "", False
    for block in blocks:
        is_definition = block.startswith(("def ", "class ", "@"))
        gap = "\n\n\n" if is_definition or after_definition else "\n\n"
        text += (gap if text else "") + block
        after_definition = is_definition
    return text


def _rule(task: TaskSpec) -> str:
    scratch = set(SCRATCH_LIBRARIES) <= set(task.forbid)
    others = [name for name in task.forbid if not (scratch and name in SCRATCH_LIBRARIES)]
    sentences = [SCRATCH_RULE] if scratch else []
    return " ".join(sentences + ([f"Using {' or '.join(others)} earns nothing."] if others else []))


def _outline(snippet: Snippet, node: ast.FunctionDef | ast.ClassDef, rule: str = "") -> str:
    """Return a definition's header and docstring, over an empty body or its public members' outlines."""
    margin = " " * node.col_offset
    indent = margin + "    "
    # A decorator such as @cache is part of the solution; one such as @property is part of the interface.
    interface = r"(\w+\.)?(dataclass|property|staticmethod|classmethod|setter)\b"
    decorators = [text for text in map(snippet.of, node.decorator_list) if re.match(interface, text)]
    lines = [*(f"{margin}@{text}" for text in decorators), margin + _header(snippet.of(node))]
    if docstring := docstring_node(node):
        lines.append(indent + _with_rule(snippet.of(docstring), rule, indent))
    if isinstance(node, ast.FunctionDef):
        return "\n".join([*lines, f"{indent}raise NotImplementedError"])
    members = list(_members(snippet, node, with_fields=bool(decorators)))
    return "\n\n".join(["\n".join(lines), *members])


def _members(snippet: Snippet, node: ast.ClassDef, with_fields: bool) -> Iterator[str]:
    fields = [snippet.of(member) for member in node.body if isinstance(member, ast.AnnAssign)]
    public_fields = [f"    {field}" for field in fields if not field.startswith("_")]
    if with_fields and public_fields:
        yield "\n".join(public_fields)
    for member in node.body:
        if isinstance(member, ast.FunctionDef) and re.match(r"[^_]|__\w+__$", member.name):
            yield _outline(snippet, member)


def _header(definition: str) -> str:
    """Return the text up to the colon that opens the body."""
    depth = 0
    for token in tokenize.generate_tokens(io.StringIO(definition).readline):
        if token.type == tokenize.OP:
            depth += (token.string in "([{") - (token.string in ")]}")
            if token.string == ":" and depth == 0:
                break
    line, column = token.end
    lines = definition.split("\n")[:line]
    return "\n".join([*lines[:-1], lines[-1][:column]])


def _with_rule(docstring: str, rule: str, indent: str) -> str:
    if not rule:
        return docstring
    paragraph = textwrap.fill(rule, RULE_WIDTH, initial_indent=indent, subsequent_indent=indent)
    quotes = docstring[-3:]
    if quotes not in ('"""', "'''"):
        docstring, quotes = f'"""{ast.literal_eval(docstring)}"""', '"""'
    return f"{docstring[:-3].rstrip()}\n\n{paragraph}\n{indent}{quotes}"


def _names_in_signatures(stub: str) -> Iterator[str]:
    """Yield the names that a stub reads, those in quoted annotations too."""
    for node in ast.walk(ast.parse(stub)):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            yield node.id
        annotation = getattr(node, "annotation", None) or getattr(node, "returns", None)
        for part in ast.walk(annotation) if annotation else []:
            if isinstance(part, ast.Constant) and isinstance(part.value, str):
                yield from re.findall(r"(?<![\w.])[^\W\d]\w*", part.value)


def _holds_no_logic(node: ast.stmt) -> bool:
    logic = ast.FunctionDef | ast.Lambda | ast.comprehension | ast.For | ast.While
    return not any(isinstance(part, logic) for part in ast.walk(node))
