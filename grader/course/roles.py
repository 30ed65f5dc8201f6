"""Says what each top-level statement of a source is for, without running it."""

import ast
from collections.abc import Collection
from functools import cached_property

from grader.course.decorators import decorator_role, is_task
from grader.course.names import binds, lines_of, needed_by, parameters, reads, writes
from grader.course.source import Source

DECLARING = ("task", "value", "choice", "written", "file", "question", "visible", "other_data")
_IMPORTS = (ast.Import, ast.ImportFrom)


class Roles:
    def __init__(self, source: Source, answers: Collection[int], provides: bool) -> None:
        """`answers` holds the marked lines. A source that `provides` hands out its unmarked code."""
        self.source, self.body = source, source.tree.body
        self._answers, self._provides = answers, provides
        self._ours: dict[str, str] = {}  # how the source spells each of fairmark's functions
        for node in self.body:
            for alias in node.names if isinstance(node, _IMPORTS) else ():
                local = alias.asname or alias.name
                if isinstance(node, ast.Import) and alias.name == "grader":
                    self._ours |= {f"{local}.{name}": name for name in DECLARING}
                elif getattr(node, "module", "") == "grader":
                    names = DECLARING if local == "*" else [alias.name]
                    self._ours |= {alias.asname or name: name for name in names if name in DECLARING}
        self.definitions = [node for node in self.body if is_task(node, source.tree)]
        self.declarations: dict[ast.stmt, ast.Call] = {
            node: call
            for node in self.body
            if isinstance(node, ast.Expr | ast.Assign)
            and isinstance(call := node.value, ast.Call)
            and self.called(call) not in ("", "other_data")
        }
        self.other_data = [
            node
            for node in self.body
            if isinstance(node, ast.Expr) and self.called(node.value) == "other_data"
        ]
        self.questions = {
            str(call.args[0].value)
            for call in self.declarations.values()
            if self.called(call) == "question" and call.args and isinstance(call.args[0], ast.Constant)
        }
        self.mistakes = [node for node in self.body if self._is_mistake(node)]
        if provides:
            self._refuse_misplaced_declarations()

    def called(self, node: ast.expr) -> str:
        """Return which of fairmark's functions this names or calls, or ""."""
        return self._ours.get(ast.unparse(node.func if isinstance(node, ast.Call) else node), "")

    def is_visible(self, node: ast.stmt) -> bool:
        return any(self.called(decorator) == "visible" for decorator in getattr(node, "decorator_list", ()))

    def is_answer(self, node: ast.stmt) -> bool:
        return node in self.definitions or any(line in self._answers for line in lines_of(node))

    def is_skeleton(self, node: ast.stmt) -> bool:
        """Say whether a definition has markers inside, so that the rest of it is provided."""
        return node.lineno not in self._answers and any(line in self._answers for line in lines_of(node))

    @cached_property
    def checks(self) -> list[ast.stmt]:
        """The tests that nothing calls. One that the source calls is provided code."""
        found: list[ast.stmt] = []
        tasks = {getattr(node, "name", "") for node in self.definitions}
        for node in self.body:
            if self.is_visible(node):
                found.append(node)
            elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                is_test = node.name.startswith("Test" if isinstance(node, ast.ClassDef) else "test")
                if not is_test or self.is_answer(node) or node in self.mistakes:
                    continue
                takes = parameters(node)
                is_meant = self._provides or self.declarations or takes & tasks
                if self.questions:  # the notebook may hand out tests of its own, which its checks call
                    is_meant = takes & (tasks | self._declared_names)
                if is_meant and not any(
                    node.name in reads(other) for other in self.body if other is not node
                ):
                    found.append(node)
        return found

    @cached_property
    def _declared_names(self) -> set[str]:
        parts = (part for call in self.declarations.values() for part in ast.walk(call))
        return {str(part.value) for part in parts if isinstance(part, ast.Constant)}

    @cached_property
    def fixtures(self) -> list[ast.stmt]:
        return [
            node
            for node in self.body
            if any("fixture" in ast.unparse(d).partition("(")[0] for d in getattr(node, "decorator_list", ()))
        ]

    @cached_property
    def grading(self) -> list[ast.stmt]:
        """The declarations, mistakes and checks, and the code that only they need. No student has these."""
        own = [*self.declarations, *self.other_data, *self.mistakes, *self.checks, *self.fixtures]
        own += [node for node in self.body if binds(node) & {"IMPORTS", "pytestmark"}]
        rest = [node for node in self.body if node not in own and not isinstance(node, _IMPORTS)]
        cells = {self.source.cell_at(node.lineno).number for node in own if node not in self.declarations}

        def may_be_theirs(node: ast.stmt) -> bool:
            is_beside = self.source.cell_at(node.lineno).number in cells
            return not self.is_answer(node) and bool(
                writes(node) if is_beside or _fills(node) else binds(node)
            )

        theirs = [node for node in needed_by(own, rest) if node in rest and may_be_theirs(node)]
        shared = needed_by([node for node in rest if node not in theirs], rest)
        return own + [node for node in theirs if node not in shared]

    @cached_property
    def work(self) -> list[ast.stmt]:
        """What a student with full marks has: provided code and answers."""
        grading = set(self.grading)
        return [node for node in self.body if node not in grading]

    def _refuse_misplaced_declarations(self) -> None:
        error = self.source.error
        for node in self.work:
            calls = (part for part in ast.walk(node) if isinstance(part, ast.Call))
            for call in calls:
                if self.called(call) and call not in getattr(node, "decorator_list", ()):
                    raise error(
                        call.lineno, "write this declaration at the left margin, not inside other code."
                    )
            if any(node.lineno in lines_of(o) or o.lineno in lines_of(node) for o in self.declarations):
                raise error(node.lineno, "write the declaration on a line of its own.")
        for call in self.declarations.values():
            secret = [
                *call.args[1:],
                *(k.value for k in call.keywords if k.arg in ("options", "answer", "rubric")),
            ]
            for name in (part.id for part in secret if isinstance(part, ast.Name)):
                if any(name in binds(node) and not self.is_answer(node) for node in self.work):
                    advice = "Use it only in the declaration."
                    raise error(
                        call.lineno, f"students would get `{name}`, because other code uses it. {advice}"
                    )

    def _is_mistake(self, node: ast.stmt) -> bool:
        if isinstance(node, ast.Expr | ast.Assign):  # as in fit.mistake("...")(lambda: 0)
            owners = [name for other in self.declarations for name in binds(other)]
            owners += [getattr(other, "name", "") for other in self.definitions]
            calls = [part for part in ast.walk(node) if isinstance(part, ast.Attribute)]
            return any(
                c.attr in ("mistake", "expects") and getattr(c.value, "id", "") in owners for c in calls
            )
        roles = [decorator_role(d, self.source.tree)[0] for d in getattr(node, "decorator_list", ())]
        return bool({"mistake", "variant", "expects"}.intersection(roles))


def _fills(node: ast.stmt) -> bool:
    """Say whether a statement puts something into a collection. `table.head()` only shows one."""
    return any(
        isinstance(part, ast.Subscript)
        and isinstance(part.ctx, ast.Store)
        or isinstance(part, ast.Attribute)
        and part.attr in ("append", "extend", "insert", "add", "update")
        for part in ast.walk(node)
    )
