"""Marks functions that are alive in this process, as in a notebook's kernel."""

import ast
import builtins
import inspect
import linecache
import os
import random
import re
import sys
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from types import FunctionType
from typing import Any

import numpy as np

from grader.execution.launch.session import Allowance
from grader.execution.loader.definitions import progress, unreachable_reason
from grader.execution.loader.imports import refuse_input
from grader.execution.loader.own_code import is_in_stub
from grader.execution.loader.parsing import parse
from grader.execution.protocol import Call, Extracted, Reply
from grader.execution.runner import readings, timer
from grader.execution.runner.errors import Listings
from grader.execution.runner.executor import Executor
from grader.execution.runner.forbidden import Guard
from grader.execution.runner.loops import broken_rule
from grader.execution.runner.output import Capture
from grader.execution.runner.saved_names import SavedNames
from grader.grading.extract import Candidate, Extraction
from grader.grading.topic import Topic
from grader.model.kinds import kind
from grader.model.results import Code, Place
from grader.model.topic import TaskSpec
from grader.student.kernel import CellHistory

_PLACE = Place("your code")
_INSTALLED = re.compile(r"(?i)[/\\](lib|lib64|grader)[/\\]")


class LiveProgram:
    def __init__(
        self, namespace: dict[str, Any], answers: dict[str, Any], tasks: list[TaskSpec], history: CellHistory
    ) -> None:
        self.history = history
        self.namespace, self.answers, self.tasks = namespace, answers, tasks
        self.around = f"{Path.cwd()}{os.sep}"
        self.sources: Listings = {}
        self.executor = Executor(answers, tasks, self.sources, None)
        self.executor.in_own_process = True
        self.executor.captures = [Capture(), Capture()]
        for function in _own_functions([*namespace.values(), *answers.values()], namespace.get("__name__")):
            file = function.__code__.co_filename
            self.sources[file] = (_PLACE, linecache.getlines(file))

    def call(self, call: Call, allowance: Allowance) -> Reply:
        out, err = self.executor.captures
        guard = self.executor.guard = Guard(self.executor.tasks[call.request.task].forbid, self.is_own)
        guard.namespaces.append(self.namespace)
        with guard, self.undisturbed(), timer.borrowed(), redirect_stdout(out), redirect_stderr(err):
            reply = self.executor.run(call)
        allowance.seconds -= reply.seconds
        return reply

    def is_own(self, file: str) -> bool:
        """Tell the student's cells, and their helper files, which lie around the working folder."""
        return file in self.sources or file.startswith(self.around) and not _INSTALLED.search(file)

    @contextmanager
    def undisturbed(self) -> Iterator[None]:
        """Leave the random generators as they were, and wait for no keyboard."""
        states = random.getstate(), np.random.get_state()
        keyboard, builtins.input = builtins.input, refuse_input
        try:
            with warnings.catch_warnings(action="ignore"):
                yield
        finally:
            builtins.input = keyboard
            random.setstate(states[0])
            np.random.set_state(states[1])

    def close(self) -> None:
        pass

    def definition(self, task: TaskSpec) -> Extracted:
        if kind(task).has_place(task):
            return self.at_place(task)
        found = self.answers.get(task.name, ...)
        if found is ... or not kind(task).is_called:
            return Extracted("stub" if found is ... else "ready")
        functions = list(_own_functions([found], getattr(found, "__module__", None)))
        sources = [source for function in functions if (source := _source(function))]
        states = {progress(node) for node, _ in sources}
        code = sources[0][1] if len(sources) == 1 else None
        if states == {"stub"} or task.given and sources and all(is_in_stub(n, task) for n, _ in sources):
            return Extracted("stub")
        if "unreachable" in states:
            return Extracted("broken", unreachable_reason(task.name), code)
        reached = self.reached(functions)
        rule = broken_rule(task, [*(node for node, _ in sources), *self.helpers(task, reached)])
        return Extracted("ready", "", code, sorted(reached - {task.name}), broken_rule=rule)

    def at_place(self, task: TaskSpec) -> Extracted:
        """Variables and files are read as they are now; a plot or a text as the task's cell last gave it."""
        cells = self.history.of(task.name)
        text = "\n".join(cell.text for cell in cells)
        is_marked = any(task.name in cell.answers for cell in cells)
        nodes = [piece.node for cell in cells if is_marked for piece in parse(cell.text)]
        is_untouched = is_marked and all(is_in_stub(node, task) or progress(node) == "stub" for node in nodes)
        if task.question:
            reading = readings.Reading(SavedNames(self.namespace, task.reads))
        elif task.printed:
            reading = readings.of_printed("".join(cell.printed for cell in cells))
        elif task.plot:
            pyplot = sys.modules.get("matplotlib.pyplot")
            still_open = [pyplot.gcf()] if pyplot and pyplot.get_fignums() else []
            shown = [figure for cell in cells for figure in cell.figures]
            named = map(self.namespace.get, re.findall(r"\w+", text))
            reading = readings.of_figures([*reversed(shown), *still_open, *named])
        elif task.file:
            reading = readings.of_file(task.file, readings.content_of(Path(task.file)))
        else:
            reading = readings.of_variables(task, self.namespace)
        self.executor.readings[task.name] = reading
        if is_untouched and any(self.namespace.get(name) is ... for name in task.reads):
            return Extracted("stub")
        if (
            is_untouched
            and not task.question
            and (task.reused or task.code or reading.problem or task.plot or task.printed)
        ):
            return Extracted("stub")
        if reading.problem and not is_marked:
            return Extracted("stub")
        names = set(re.findall(r"\w+", text))
        functions = list(_own_functions([*map(self.namespace.get, names)], self.namespace.get("__name__")))
        rule = broken_rule(task, [*nodes, *self.helpers(task, names | self.reached(functions))] * is_marked)
        return Extracted("ready", broken_rule=rule)

    def helpers(self, task: TaskSpec, names: set[str]) -> list[ast.stmt]:
        named = [] if task.loops else [self.namespace.get(name) for name in sorted(names)]
        functions = _own_functions(named, self.namespace.get("__name__"))
        return [source[0] for function in functions if (source := _source(function))]

    def reached(self, functions: list[FunctionType]) -> set[str]:
        names: set[str] = set()
        waiting = [function.__code__ for function in functions]
        while waiting:
            code = waiting.pop()
            new = set(code.co_names) - names
            names |= new
            own = _own_functions([self.namespace.get(name) for name in new], self.namespace.get("__name__"))
            waiting += [*filter(inspect.iscode, code.co_consts), *(function.__code__ for function in own)]
        return names


def _own_functions(values: list[Any], module: str | None) -> Iterator[FunctionType]:
    for value in values:
        for part in vars(value).values() if isinstance(value, type) else [value]:
            if isinstance(part, FunctionType) and part.__module__ == module:
                yield inspect.unwrap(part)


def _source(function: FunctionType) -> tuple[ast.stmt, Code] | None:
    try:
        lines, first = inspect.getsourcelines(function)
        text = textwrap.dedent("".join(lines)).rstrip()
        return ast.parse(text).body[0], Code(Place(_PLACE.file, first), text)
    except (OSError, SyntaxError):
        return None


def extract_live(
    namespace: dict[str, Any],
    answers: dict[str, Any],
    history: CellHistory,
    topic: Topic,
    tasks: list[TaskSpec],
    *_: object,
) -> Extraction:
    program = LiveProgram(namespace, answers, topic.spec.tasks, history)
    found = (Candidate(task, program, program.definition(task)) for task in tasks)
    return Extraction([candidate for candidate in found if candidate.extracted.state != "stub"])
