"""A handout as a student fills it in, for a source that runs from top to bottom."""

import ast
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from string import ascii_uppercase
from typing import Any

from grader.authoring.imports import import_block, providing
from grader.authoring.reference import Definition, Reference
from grader.authoring.renaming import renamed
from grader.authoring.stubs import HandoutCell
from grader.course.names import needed_by
from grader.course.outline import TaskOutline
from grader.model.kinds import ANSWER_END, WRITE_HERE, WRITTEN, kind
from grader.model.topic import TaskSpec


def worked_copy(
    reference: Reference,
    tasks: Iterable[str],
    mistakes: Mapping[str, Definition],
    edited: Mapping[Definition, str],
) -> list[HandoutCell]:
    """Return the source's work up to the last of `tasks`. The arguments are those of `compose`."""
    outline, copy = reference.outline, _Copy(reference, mistakes, edited)
    last = max(outline.tasks[task].line for task in tasks)
    work = [node for node in outline.roles.work if node in reference.statements]
    work = needed_by([node for node in work if node.lineno <= last], work)
    cells, lines = [], [node.lineno for node in work]
    end = max([last, *lines])
    for part in (part for part in outline.parts if part.start <= end):
        own = work[bisect_left(lines, part.start) : bisect_left(lines, part.stop)]
        if code := list(map(copy.text_of, own)):
            owners = [task for task in outline.tasks.values() if task.answer == part and task.line <= last]
            text = "\n".join([*filter(None, map(_heading, owners)), "\n\n".join(filter(None, code))])
            defined = [task for task in outline.tasks.values() if task.line in part and task.node in own]
            name = next((f"task-{task.name}" for task in owners + defined), f"cell-{part.start}")
            cells.append(HandoutCell("code", text, name))
        for task in outline.tasks.values():
            if task.line in part and task.line <= last and task.node in outline.roles.declarations:
                cells += copy.end_of(task)
    return [HandoutCell("code", import_block(providing(reference.imports, copy.needed)), "imports"), *cells]


def answer_to_choice(reference: Reference, task: str, wrong: Definition | None) -> Definition:
    """Return the code that picks the wrong option, or else the right one."""
    found = reference.outline.tasks[task]
    return wrong or Definition((task,), _Copy(reference, {}, {}).right_choice(found), found.line)


def wrong_choices(reference: Reference, task: str) -> list[Definition]:
    """Return an answer for each wrong option, if the task is a choice."""
    found = reference.outline.tasks[task]
    options = _options(reference, task) if found.declared_by == "choice" else {}
    wrong = [letter for letter, is_right in options.items() if not is_right]
    is_multiple = len(options) - len(wrong) > 1
    return [Definition((task,), f"{task} = {([x] if is_multiple else x)!r}", found.line) for x in wrong]


def _options(reference: Reference, task: str) -> dict[str, bool]:
    """Return the letters of a choice, and whether each is right. Empty if its options are computed."""
    options = _argument(reference, reference.outline.tasks[task], "options")
    values = options.values if isinstance(options, ast.Dict) else []
    values = values if all(isinstance(value, ast.Constant | ast.JoinedStr) for value in values) else []
    return {
        letter: ast.unparse(value) == "True" for letter, value in zip(ascii_uppercase, values, strict=False)
    }


class _Copy:
    def __init__(
        self, reference: Reference, mistakes: Mapping[str, Definition], edited: Mapping[Definition, str]
    ) -> None:
        self.reference, self.mistakes, self.edited = reference, mistakes, edited
        self.roles, self.tasks = reference.outline.roles, reference.outline.tasks
        self.needed: set[str] = set()
        self._computed = {name: f"_compute_{name}" for name in reference.values}
        self._right = {
            name: f"_base_{name}" for name in mistakes if self.tasks[name].node in self.roles.definitions
        }

    def text_of(self, node: ast.stmt) -> str:
        definition = self.reference.statements[node]
        if node not in self.roles.definitions:
            return "" if self._is_replaced(node) else self._text(definition, self._computed)
        name = definition.names[0]
        if wrong := self.mistakes.get(name):
            own = {wrong.names[0]: self._computed.get(name, name)}
            passed = {
                other: right for other, right in self._right.items() if self.tasks[other].line <= node.lineno
            }
            blocks = [self._text(definition, self._computed | passed), *self._wrong(wrong, passed | own)]
        else:
            blocks = [self._text(definition, self._computed)]
        return "\n\n\n".join(blocks + [f"{name} = _compute_{name}()"] * (name in self._computed))

    def end_of(self, task: TaskOutline) -> list[HandoutCell]:
        """Return what stands in the place of a declaration."""
        wrong, name = self.mistakes.get(task.name), f"task-{task.name}"
        cells = []
        if task.declared_by == "choice":
            code = wrong.text if wrong else self.right_choice(task)
            cells.append(HandoutCell("code", f"{_heading(task)}\n{code}", name))
        elif task.declared_by == "written" and not task.given:
            given = _argument(self.reference, task, "answer")
            text = task.model_answer or str(getattr(given, "value", "An answer in my own words."))
            prose = WRITTEN.markdown_stub(_spec(task)).replace(f"*{WRITE_HERE}*", text)
            cells.append(HandoutCell("markdown", prose, name, f"{_heading(task)}\n{task.name} = {text!r}"))
        elif wrong:
            cells.append(
                HandoutCell(
                    "code", "\n\n\n".join([*self._wrong(wrong, {}), _use(task, wrong)]), f"more-{task.name}"
                )
            )
        return [*cells, HandoutCell("code", f'check("{task.name}")', f"check-{task.name}", ANSWER_END)]

    def right_choice(self, task: TaskOutline) -> str:
        if right := [letter for letter, is_right in _options(self.reference, task.name).items() if is_right]:
            return f"{task.name} = {(right[0] if len(right) == 1 else right)!r}"
        # The options are computed, so the copy computes them too.
        options = ast.unparse(_argument(self.reference, task, "options") or ast.Dict([], []))
        code = f"{task.name} = [chr(65 + n) for n, v in enumerate(({options}).values()) if v is True]"
        own = Definition((task.name,), code, task.line)
        return "\n".join(self._text(part, self._computed) for part in (*self._helpers([task.node]), own))

    def _helpers(self, nodes: list[ast.stmt]) -> list[Definition]:
        """Return the code that `nodes` need, and that students do not have."""
        hidden = [node for node in self.roles.grading if node not in self.roles.declarations]
        return [self.reference.statements[node] for node in needed_by(nodes, hidden) if node not in nodes]

    def _is_replaced(self, node: ast.stmt) -> bool:
        """A wrong plot or printout takes the place of the right one. A wrong value just overwrites it."""
        drawn = [self.tasks[name] for name in self.mistakes if not self.tasks[name].names]
        if not any(node.lineno in task.answer for task in drawn) or not self.roles.is_answer(node):
            return False
        later = [
            n
            for n in self.roles.body
            if n.lineno > max(t.answer.stop - 1 for t in drawn if node.lineno in t.answer)
        ]
        later += self.roles.mistakes
        return isinstance(node, ast.Expr) or node not in needed_by(later, self.roles.body)

    def _wrong(self, wrong: Definition, renames: Mapping[str, str]) -> list[str]:
        """Return a wrong solution, after the helpers that only mistakes use."""
        own = [node for node, definition in self.reference.statements.items() if definition == wrong]
        right = {old: new for old, new in renames.items() if new.startswith("_base_")}
        return [
            *(self._text(helper, self._computed | right) for helper in self._helpers(own)),
            self._text(wrong, {**self._computed, **renames}),
        ]

    def _text(self, definition: Definition, renames: Mapping[str, str]) -> str:
        if definition in self.edited:
            definition = Definition(definition.names, self.edited[definition], definition.line)
        self.needed.update(definition.needs)
        return renamed(definition, renames)


def _use(task: TaskOutline, wrong: Definition) -> str:
    call = f"{wrong.names[0]}()"
    if len(task.names) > 1:
        return f"{', '.join(task.names)} = map({call}.get, {task.names})"
    return f"{task.names[0]} = {call}" if task.names else call


def _argument(reference: Reference, task: TaskOutline, name: str) -> ast.expr | None:
    """Return a declaration's second argument, or the one of that name, looking through a variable."""
    call = reference.outline.roles.declarations[task.node]
    given = next(
        (keyword.value for keyword in call.keywords if keyword.arg == name), [*call.args, None, None][1]
    )
    above = [d for d in reference.definitions.get(getattr(given, "id", ""), []) if d.line < task.line]
    return getattr(above[-1].node, "value", None) if above else given


def _spec(task: TaskOutline) -> TaskSpec:
    stored: Any = {"task": "function", "question": "value"}.get(task.declared_by, task.declared_by)
    return TaskSpec(task.name, "", 0, stored, question=task.declared_by == "question")


def _heading(task: TaskOutline) -> str:
    return kind(_spec(task)).heading(_spec(task))
