"""Loads an author's solutions, and answers as the reference or as a known mistake."""

import os
import sys
import time
from pathlib import Path
from typing import Any

from grader.course.datasets import FOLDER_VARIABLE
from grader.course.outline import Outline
from grader.course.source import Source
from grader.execution import wire
from grader.execution.plot_data import plotted
from grader.execution.protocol import Call, LoadedReference, Reply
from grader.execution.runner.descriptions import marking_guide, prompt, topic_spec
from grader.execution.runner.executor import Executor, seed_generators
from grader.execution.runner.source_run import SourceRun
from grader.model.kinds import kind
from grader.model.matchers import in_order, speaks_of_order
from grader.model.topic import TaskSpec


class ReferenceExecutor(Executor):
    def __init__(self, file: Path, kept: dict[str, bytes]) -> None:
        """Raise CourseError for an author's error."""
        os.environ[FOLDER_VARIABLE] += f"{os.pathsep}{file.parent / 'datasets'}"
        sys.path += [str(file.parent), str(Path.cwd())]  # the second has the modules that students get
        self.outline = outline = Outline(Source(file))
        self.loaded = run = SourceRun(outline, file, {name: wire.decode(kept[name]) for name in kept})
        started = time.process_time()
        run.run()
        seconds = time.process_time() - started
        topic = topic_spec(outline, file.stem, run.specs, run.declared)
        definitions = {getattr(node, "name", ""): node.lineno for node in outline.roles.body}
        lines = {name: task.line for name, task in outline.tasks.items()}
        for name, declaration in run.declared.items():
            for mistake in declaration.mistakes:
                lines[f"{name}/{mistake.id}"] = definitions.get(mistake.forms[0].__name__, lines[name])
        guides = {
            name: marking_guide(outline, outline.tasks[name], declaration)
            for name, declaration in run.declared.items()
            if declaration.guide
        }
        for name in guides.keys() & run.answers.keys():
            guides[name].figure = run.answers[name].png
        self.described = LoadedReference(topic, lines, seconds, guides, run.tolerated)
        self.values: dict[Any, Any] = {}  # each is computed once, as a student's is
        super().__init__(run.namespace, topic.tasks, run.listings, None)

    def solution(self, call: Call) -> Any:
        name = call.request.task
        declaration = self.loaded.declared[name]
        mistake, _, form = call.solution.rpartition("/")
        known = next((known for known in declaration.mistakes if known.id == mistake), None)
        solution = known.forms[int(form)] if known else declaration.reference
        if name in self.loaded.answers:
            return self.loaded.results[solution] if solution else self.loaded.answers[name]
        if kind(self.tasks[name]).is_called or not solution:
            return solution
        if solution not in self.values:
            seed_generators(0)
            self.values[solution] = solution()
        return self.values[solution]

    def answer(self, call: Call, task: TaskSpec, reply: Reply) -> None:
        value = super().answer(call, task, reply)
        declaration, request = self.loaded.declared[task.name], call.request
        if request.mode != "compare":
            return
        accepted, is_task, expects = value, not (request.target or request.member), declaration.right_answers
        if is_task and expects and not call.solution:
            seed_generators(call.seed)
            args, kwargs = self.arguments(request) if request.arguments else ((), {})
            computed = self.loaded.results.get(expects)
            accepted = computed.value if computed else expects(*args, **kwargs)
        elif is_task:
            accepted = plotted(value) if task.plot and kind(task).has_place(task) else value
            accepted = declaration.compare(accepted) if declaration.compare else accepted
        if _holds_table(value) and speaks_of_order(self.contract(task.name, request.member)):
            accepted = in_order(accepted)
        if accepted is not value:
            reply.accepted = wire.encode(accepted)

    def contract(self, task: str, member: str) -> str:
        reference = self.loaded.declared[task].reference
        docstring = getattr(reference, member, reference).__doc__ if reference else ""
        return docstring or prompt(self.outline, self.outline.tasks[task])


def _holds_table(value: Any) -> bool:
    if isinstance(value, list | tuple | dict):
        return any(map(_holds_table, value.values() if isinstance(value, dict) else value))
    return type(value).__name__ in ("DataFrame", "Series", "Styler")
