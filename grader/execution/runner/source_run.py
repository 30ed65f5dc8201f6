"""Runs an author's source from top to bottom, and reads each answer where its task is declared."""

import __future__

import ast
import copy
import linecache
import random
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from grader.course.markers import MAY_FAIL
from grader.course.names import lines_of, reads
from grader.course.outline import Outline, TaskOutline
from grader.execution.runner import errors, readings
from grader.execution.runner.descriptions import task_spec
from grader.execution.runner.executor import seed_generators
from grader.execution.runner.readings import Position, Reading, Recorder
from grader.execution.runner.saved_names import seed_cell
from grader.model.declaration import Declaration
from grader.model.errors import CourseError
from grader.model.kinds import CHOICE, kind
from grader.model.results import Place
from grader.model.topic import TaskSpec


class SourceRun:
    def __init__(self, outline: Outline, file: Path, kept: dict[str, Any]) -> None:
        """`kept` holds answers that take the place of those which the code computes."""
        self._kept = kept
        self.outline, self.source, self.file = outline, outline.source, file
        # A notebook's code expects to be the main program, as the students' does.
        name = "__main__" if self.source.is_notebook else f"solutions.{file.stem}"
        module = sys.modules[name] = ModuleType(name)
        self.namespace = vars(module)
        self.namespace.update({"display": lambda *_, **__: None} if self.source.is_notebook else {})
        module.__file__ = str(file)
        self.listings: errors.Listings = {
            self._filename(cell.number): (Place(self.source.name, cell=cell.number), cell.text.split("\n"))
            for cell in self.source.cells
        }
        for name, (_, lines) in self.listings.items() if self.source.is_notebook else ():
            linecache.cache[name] = (0, None, [f"{line}\n" for line in lines], name)  # for `inspect`
        self.declared: dict[str, Declaration] = {}
        self.specs: dict[str, TaskSpec] = {}
        self.answers: dict[str, Reading] = {}  # by task
        self.results: dict[Callable[..., Any], Reading] = {}  # of the mistakes and `expects` of those tasks
        self.tolerated: dict[int, str] = {}  # cell that may fail -> its first error
        self._recorder = Recorder(lambda task: kind(task).by_person)  # as the model answer
        self._folder, self._flags = Path.cwd(), 0
        self._starts: dict[str, Position] = {}

    def run(self) -> None:
        tasks, roles = self.outline.tasks.values(), self.outline.roles
        # The tasks are not declared yet, so their options are looked for in the text.
        calls = roles.declarations.values()
        asked = {keyword.arg for call in calls for keyword in call.keywords}
        outputs = TaskSpec("", "", 0, "value", plot="plot" in asked, printed="printed" in asked)
        seeds = [k.value for call in calls for k in call.keywords if k.arg == "seed"]
        seed_generators(0)
        cell = None
        with self._recorder.recording([outputs]):
            for node in roles.body:
                if cell is not (cell := self.source.cell_at(node.lineno)):
                    readings.close_figures()  # as Jupyter does between cells
                    seed_cell(self._evaluate(seeds[0]) if seeds else None, self.namespace)
                for task in tasks:
                    if node.lineno in task.answer and task.name not in self._starts:
                        self._starts[task.name] = self._recorder.start(outputs)
                try:
                    self._run(node, next((task for task in tasks if task.node is node), None))
                except (Exception, SystemExit) as error:
                    if MAY_FAIL not in self.source.cell_at(node.lineno).text or node in roles.declarations:
                        raise self._located(error, node) from None
                    self.tolerated.setdefault(
                        self.source.cell_at(node.lineno).number or 1, errors.describe(error)[:200]
                    )

    def _run(self, node: ast.stmt, task: TaskOutline | None) -> None:
        roles = self.outline.roles
        if not task and (node in roles.declarations or node in roles.definitions):
            advice = 'give it another name, as in value("sales", name="second_step")'
            raise CourseError(f"this task is defined again below; {advice}.")
        if task and (call := roles.declarations.get(node)):
            self._declare(task, call)
            return
        self._evaluate(node)
        if task:
            declaration = getattr(self.namespace.get(task.name), "__dict__", {}).get("__task__")
            if not declaration:
                raise CourseError(f"put fairmark's decorator above the other decorators of `{task.name}`.")
            self._add(task, declaration)
        elif (name := getattr(node, "name", "")) in self.declared and self.declared[name].reference:
            raise CourseError(f"the task `{name}` is defined again; give this another name.")
        elif node in roles.mistakes:
            self._try_mistakes()

    def _declare(self, task: TaskOutline, call: ast.Call) -> None:
        spelled = ast.unparse(call.func)
        if getattr(self._evaluate(call.func), "__module__", "") != "grader.authoring.declare":
            raise CourseError(
                f"your code above uses `{spelled}` as a variable. Rename that variable; or "
                f"`import grader`, and write grader.{task.declared_by}(...) here."
            )
        declaration = self._evaluate(call)
        for target in getattr(task.node, "targets", ()):
            if ast.unparse(target) in task.names:
                raise CourseError(f"this replaces the answer `{ast.unparse(target)}`; use another name.")
            self.namespace[ast.unparse(target)] = declaration
        spec = self._add(task, declaration)
        if spec.name in self._kept:
            self.namespace.update(readings.as_variables(spec, self._kept[spec.name]))
        if kind(spec) is CHOICE:
            right = declaration.guide["right"]
            reading = Reading(right if spec.multiple else right[0])
        elif spec.file:
            reading = readings.of_file(spec.file, readings.content_of(self._folder / spec.file))
        elif kind(spec).is_prose(spec):
            return
        else:
            named = {name for s in self.outline.roles.work if s.lineno in task.answer for name in reads(s)}
            reading = self._recorder.read(
                spec, self._starts.get(spec.name, Position()), self.namespace, named
            )
        if reading.problem:
            advice = f"or put it in {Path(self.source.name).parent}/" if spec.file else "and declare it below"
            raise CourseError(f"{task.name} has no answer here. {reading.problem} Make it above, {advice}.")
        self.answers[spec.name] = readings.frozen(reading)

    def _add(self, task: TaskOutline, declaration: Declaration) -> TaskSpec:
        self.declared[task.name] = declaration
        self.specs[task.name] = task_spec(self.outline, task, declaration)
        return self.specs[task.name]

    def _try_mistakes(self) -> None:
        """Compute a value's mistakes now: the code below may change what they read."""
        states = random.getstate(), np.random.get_state()
        for name in self.answers:
            declaration = self.declared[name]
            forms = [form for mistake in declaration.mistakes for form in mistake.forms]
            for form in forms:
                if form not in self.results:
                    self.results[form] = readings.frozen(self._result(self.specs[name], form))
            if (expects := declaration.right_answers) and expects not in self.results:
                self.results[expects] = readings.frozen(Reading(expects()))
        random.setstate(states[0])
        np.random.set_state(states[1])

    def _result(self, task: TaskSpec, wrong: Callable[..., Any]) -> Reading:
        if getattr(wrong, "__code__", None) and wrong.__code__.co_argcount:
            raise CourseError(f"a mistake of `{task.name}` takes no parameters; it returns the wrong answer.")
        since, value = self._recorder.start(task), wrong()
        return self._recorder.read(task, since, {}, set()) if task.plot or task.printed else Reading(value)

    def _evaluate(self, node: ast.stmt | ast.expr) -> Any:
        cell = self.source.cell_at(node.lineno)
        own = ast.increment_lineno(copy.deepcopy(node), 1 - cell.first_line) if cell.first_line > 1 else node
        tree = ast.Module([own], []) if isinstance(own, ast.stmt) else ast.Expression(own)
        mode = "exec" if isinstance(tree, ast.Module) else "eval"
        code = compile(tree, self._filename(cell.number), mode, self._flags, dont_inherit=True)
        self._flags |= code.co_flags & __future__.annotations.compiler_flag
        return eval(code, self.namespace)

    def _filename(self, cell: int | None) -> str:
        return f"{self.file}, cell {cell}" if cell else str(self.file)

    def _located(self, error: BaseException, node: ast.stmt) -> CourseError:
        line = node.lineno if isinstance(error, CourseError) else lines_of(node).start
        for step in errors.own_lines(error, self.listings)[-1:]:
            cell = next(cell for cell in self.source.cells if cell.number == step.place.cell)
            line = cell.first_line + (step.place.line or 1) - 1
        message = str(error) if isinstance(error, CourseError) else errors.describe(error)
        if isinstance(error, AttributeError) and error.name in ("mistake", "expects"):
            message += '. Keep the declaration, as in fit = value("slope"), and write @fit.mistake("...").'
        return self.source.error(line, message)
