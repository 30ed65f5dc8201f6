"""The file that a student fills in: the source without its marked answers, or only its signatures."""

import ast
import io
import re
import textwrap
import tokenize
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import unquote

from grader.authoring.imports import import_block, providing
from grader.authoring.reference import Definition, Import, Reference
from grader.course.names import lines_of
from grader.course.redaction import Replacements
from grader.course.source import plain_python
from grader.files.magics import CELL_MAGIC
from grader.files.snippets import Snippet, docstring_node
from grader.model.declaration import SCRATCH_LIBRARIES
from grader.model.kinds import ANSWER_END, CHOICE, COMPUTED_RULE, LOOPS_RULE, WRITTEN, kind
from grader.model.topic import TaskSpec, TopicSpec

RULE_WIDTH = 88
SCRATCH_RULE = (
    "Write this yourself, with the standard library, NumPy and pandas: "
    "handing it to scikit-learn, SciPy or a similar library earns nothing."
)
_ID_LINES = """from grader import my_data

# Enter your student id between the quotes. It decides which data you get, here and at marking.
# A typing error does no harm, but do not change the id after you have started.
STUDENT_ID = ""
my_data("{topic}", STUDENT_ID)"""


class HandoutCell(NamedTuple):
    kind: str  # "code", "markdown" or "raw"
    text: str
    id: str = ""  # empty to derive one from the text
    in_module: str | None = None  # what the module has instead; by default, prose becomes comments
    attachments: dict[str, Any] = {}


class Stub:
    """The parts of a topic's stub, which its module and its notebook share."""

    def __init__(self, reference: Reference, spec: TopicSpec) -> None:
        self.reference, self.spec, self.outline = reference, spec, reference.outline
        for task in spec.tasks:
            if task.name not in reference.tasks:
                message = f"write the task {task.name} as a decorated top-level def or class."
                raise reference.error(1, message)
        self.imports = self._declared_imports()
        self.shared: list[str] = []  # the code above a module's first task
        self.tasks: dict[str, list[HandoutCell]] = {}  # each with the cells between it and the last one
        if self.outline.provides:
            self._cut()
            return
        self.tasks = {task.name: self._declared(task) + self._check(task) for task in spec.tasks}
        code = [cell.text for cell in self.cells if cell.id.startswith("task-") and cell.kind == "code"]
        needed = {name for text in code for name in _names_in_signatures(text)}
        self.shared = self._shared(needed)
        self.imports += providing(reference.imports, needed)

    @property
    def cells(self) -> list[HandoutCell]:
        return [cell for cells in self.tasks.values() for cell in cells]

    def id_lines(self) -> list[str]:
        """Return the code in which a student enters their id, if the topic has variants."""
        return [_ID_LINES.format(topic=self.spec.name)] if self.spec.variants else []

    def module(self) -> str:
        docstring = (
            docstring_node(self.reference.snippet.tree) if not self.reference.source.is_notebook else None
        )
        parts = [self.reference.snippet.of(docstring) if docstring else "", import_block(self.imports)]
        parts += self.id_lines()
        return as_module([*(HandoutCell("code", block) for block in (*parts, *self.shared)), *self.cells])

    def _cut(self) -> None:
        """Hand out the source, part by part, without its answers."""
        source, waiting = self.reference.source, []
        for part in self.outline.parts:
            placed = [(task, self.outline.tasks[task.name]) for task in self.spec.tasks]
            owners = [t for t, at in placed if at.answer == part or self._is_defined(t) and at.line in part]
            cells = self._part(part, owners)
            if (
                part.start == 1
                and not source.is_notebook
                and not any(at.line in part or at.answer == part for _, at in placed)
            ):
                self.shared, cells = [cell.text for cell in cells], []
            waiting += cells
            for task, at in placed:
                if at.line in part:
                    own = [] if at.answer or self._is_defined(task) else self._declared(task)
                    self.tasks[task.name], waiting = [*waiting, *own, *self._check(task)], []
        self.tasks[list(self.tasks)[-1]] += waiting

    def _part(self, part: range, owners: list[TaskSpec]) -> list[HandoutCell]:
        source, handout = self.reference.source, self.outline.handout
        cell, instead = source.cell_at(part.start), Replacements()
        if cell.kind != "code":
            if owners:
                return self._declared(owners[0])
            text = handout.of(part)
            shown = {
                name: file
                for name, file in cell.attachments.items()
                if re.search(rf"attachment:{re.escape(name)}(?![\w.-])", unquote(text))
            }
            return [HandoutCell(cell.kind, text, attachments=shown)] if text else []
        if not source.is_notebook and (docstring := docstring_node(source.tree)):
            instead |= dict.fromkeys(lines_of(docstring))
        for task in filter(self._is_defined, owners):
            at = self.outline.tasks[task.name]
            instead |= {} if at.given else {at.line: self._definition(task)}
        notes = [self._note(task) for task in owners if self.outline.tasks[task.name].given]
        text = "\n".join(filter(None, [*notes, handout.of(part, instead)]))
        if magic := CELL_MAGIC.match(handout.of(part, instead)):  # which must stay the first line
            text = "\n".join(filter(None, [magic[1], *notes, magic.string[magic.end() + 1 :]]))
        try:
            python = plain_python(text)
        except SyntaxError:
            advice = "Put the markers around whole statements."
            raise source.error(
                part.start, f"without the answer, this is not valid Python. {advice}"
            ) from None
        name = f"task-{owners[0].name}" if owners else ""
        return [HandoutCell("code", text, name, python.strip("\n"))] if text else []

    def _is_defined(self, task: TaskSpec) -> bool:
        return self.outline.tasks[task.name].node in self.outline.roles.definitions

    def _note(self, task: TaskSpec) -> str:
        return "\n".join(filter(None, [kind(task).heading(task), _comment(_rule(task))]))

    def _declared(self, task: TaskSpec) -> list[HandoutCell]:
        """Return the cells of a task of which the author provides no code."""
        name, its = f"task-{task.name}", kind(task)
        if self._is_defined(task):
            return [HandoutCell("code", self._definition(task), name)]
        node = self.outline.tasks[task.name].node
        question = "" if self.reference.source.is_notebook else self.outline.handout.question(node)
        cells = [HandoutCell("markdown", re.sub(r"(?m)^# ?", "", question), "", question)] if question else []
        code = f"{self._note(task)}\n{its.stub(task)}"
        if its.is_prose(task):
            return [
                *cells,
                HandoutCell("markdown", WRITTEN.markdown_stub(task), name, code),
            ]
        if not task.options:
            return [*cells, HandoutCell("code", code, name)]
        options = "\n".join(f"- **{letter}.** {text}" for letter, text in CHOICE.letters(task).items())
        short = f"{self._note(task)}\n# {CHOICE.instruction(task)}\n{task.name} = ..."
        return [
            *cells,
            HandoutCell("markdown", options, "", ""),
            HandoutCell("code", short, name, code),
        ]

    def _check(self, task: TaskSpec) -> list[HandoutCell]:
        end = "" if self._is_defined(task) else ANSWER_END
        return [HandoutCell("code", kind(task).check_line(task), f"check-{task.name}", end)]

    def _definition(self, task: TaskSpec) -> str:
        definition = self.reference.tasks[task.name]
        node = definition.node
        assert isinstance(node, ast.FunctionDef | ast.ClassDef)
        docstring = ast.get_docstring(node) or ""
        if not docstring and not self.reference.source.is_notebook:
            raise self.reference.error(definition.line, f"{task.name} needs a docstring: it is the contract.")
        if task.name in self.reference.values:
            comments = "".join(f"# {line}".rstrip() + "\n" for line in docstring.splitlines())
            comments += f"{_comment(COMPUTED_RULE)}\n" if task.computed else ""
            return f"{comments}{task.name} = ..."
        outline = _outline(definition.snippet, node, _rule(task))
        return outline if docstring else f"{_comment(_rule(task))}\n{outline}".lstrip()

    def _shared(self, needed: set[str]) -> list[str]:
        """Return the constants and type aliases that signatures name, adding what those name to `needed`."""
        found: set[Definition] = set()
        waiting = sorted(needed)
        while waiting:
            name = waiting.pop()
            for definition in (
                [] if name in self.reference.tasks else self.reference.definitions.get(name, [])
            ):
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


def as_module(cells: list[HandoutCell]) -> str:
    text = join_blocks([block for block in map(_in_module, cells) if block])
    return re.sub(rf"(?m)\n+({ANSWER_END}\s+)*{ANSWER_END}$", f"\n{ANSWER_END}", text) + "\n"


def _in_module(cell: HandoutCell) -> str:
    if cell.in_module is not None:
        return cell.in_module
    return (
        cell.text
        if cell.kind == "code"
        else "\n".join(_comment(line) or "#" for line in cell.text.split("\n"))
    )


def _comment(text: str) -> str:
    return textwrap.fill(
        text, RULE_WIDTH + 12, initial_indent="# ", subsequent_indent="# ", break_long_words=False
    )


def _rule(task: TaskSpec) -> str:
    scratch = set(SCRATCH_LIBRARIES) <= set(task.forbid)
    others = [name for name in task.forbid if not (scratch and name in SCRATCH_LIBRARIES)]
    sentences = [SCRATCH_RULE] if scratch else []
    sentences += [] if task.loops else [LOOPS_RULE]
    sentences += [COMPUTED_RULE] if task.computed else []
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
    return "\n\n".join(["\n".join(lines), *members]) + ("" if docstring or members else f"\n{indent}...")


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
