"""Where a source's tasks and answers are. Nothing is run."""

import ast
import re
import textwrap
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import PurePath

from grader.course.decorators import decorator_role
from grader.course.markers import ON_PROSE, Block, has_markers, is_marker, marked_blocks
from grader.course.names import lines_of, needed_by, reads, writes
from grader.course.redaction import Redaction
from grader.course.roles import Roles
from grader.course.source import Source, plain_python

_MARK_IT = "End its line with `# SOLUTION`, or put it between `### BEGIN SOLUTION` and `### END SOLUTION`."


@dataclass
class TaskOutline:
    name: str
    declared_by: str  # "task", "value", "choice", "written", "file" or "question"
    node: ast.stmt  # the declaration, or the decorated definition
    names: list[str]  # the variables that it reads
    answer: range = range(0)  # the lines of its answer cell, or of its model answer in Markdown
    given: str = ""  # that cell's code as students get it; empty where a stub is made from nothing
    model_answer: str = ""

    @property
    def line(self) -> int:
        return self.node.lineno


class Outline:
    def __init__(self, source: Source) -> None:
        """Raise CourseError where cutting the answers out could leave one in."""
        self.source = source
        # A module without markers provides nothing: its stub is made from signatures and docstrings.
        self.provides = source.is_notebook or has_markers(source)
        self.blocks = marked_blocks(source) if self.provides else []
        self.answers = {line for block in self.blocks if block.is_answer for line in block.lines}
        self.roles = Roles(source, self.answers, self.provides)
        declared = sorted([*self.roles.definitions, *self.roles.declarations], key=lambda node: node.lineno)
        self.tasks: dict[str, TaskOutline] = {}
        for task in map(self._declared, declared):
            if self.tasks.setdefault(task.name, task) is not task:
                advice = 'give this another name, as in value("sales", name="with_profit").'
                advice = advice if task.node in self.roles.declarations else "give this another name."
                raise source.error(task.line, f"the task `{task.name}` is defined again; {advice}")
        self.handout = Redaction(self.roles, self.blocks, {n for t in self.tasks.values() for n in t.names})
        for task in self.tasks.values():
            self._find_answer(task)

    @cached_property
    def parts(self) -> list[range]:
        """The cells of the handout. One ends after each task, and a written answer has its own."""
        cuts = {cell.first_line for cell in self.source.cells} | {len(self.source.lines) + 1}
        cuts |= {lines_of(task.node).stop for task in self.tasks.values()}
        cuts |= set() if self.source.is_notebook else {self._end_of_set_up()}
        for block in self.blocks:
            if block.is_answer and not self._is_code(block):
                cuts |= {block.lines.start, block.lines.stop}
        return [range(*pair) for pair in pairwise(sorted(cuts))]

    def text_of(self, block: Block) -> str:
        lines = (self.source.lines[line - 1] for line in block.lines)
        text = "\n".join(line for line in lines if not is_marker(line))
        return textwrap.dedent(re.sub(r"\s*#+ ?SOLUTION.*", "", ON_PROSE.sub("", text))).strip()

    def _end_of_set_up(self) -> int:
        """Return where the paragraph with a module's first answer begins."""
        first = min([*self.answers, *(task.line for task in self.tasks.values())], default=1)
        ends = [lines_of(node).stop for node in self.roles.body if lines_of(node).stop <= first]
        return max((end for end in ends if not self.source.lines[end - 1].strip()), default=1)

    def _declared(self, node: ast.stmt) -> TaskOutline:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            roles = [decorator_role(decorator, self.source.tree)[0] for decorator in node.decorator_list]
            return TaskOutline(node.name, "value" if "value" in roles else "task", node, [node.name])
        call = self.roles.declarations[node]
        function = self.roles.called(call)
        given = [
            *(k.value for k in call.keywords if k.arg == "name"),
            *call.args[: None if function == "value" else 1],
        ]
        words = [a.value for a in given if isinstance(a, ast.Constant) and isinstance(a.value, str)]
        if not words or len(words) < len(given):
            example = 'value("mean_age") or value(plot=True, name="histogram")'
            raise self.source.error(node.lineno, f"write each name as plain text in quotes, as in {example}.")
        name = PurePath(words[0]).stem if function == "file" else words[0]
        return TaskOutline(name, function, node, words[len(words) - len(call.args) :] * (function == "value"))

    def _find_answer(self, task: TaskOutline) -> None:
        call = self.roles.declarations.get(task.node)
        if not call:
            if task.declared_by == "task" and self.roles.is_skeleton(task.node):
                self._set_answer(task, task.line)
            return
        options = {keyword.arg for keyword in call.keywords if ast.unparse(keyword.value) != "False"}
        above = self._blocks_above(task)
        code = [block.lines[-1] for block in above if self._is_code(block)]
        if task.declared_by == "written" and not options & {"plot", "code"}:
            claimed = [other.answer for other in self.tasks.values()]
            prose = [b for b in above if not self._is_code(b) and b.lines not in claimed]
            if prose:
                task.answer, task.model_answer = prose[0].lines, self.text_of(prose[0])
            elif "answer" not in options:
                raise self.source.error(
                    task.line,
                    f"{task.name} has no model answer. Put it between `### BEGIN SOLUTION` and "
                    '`### END SOLUTION` in a Markdown cell above, or pass answer="...".',
                )
        elif task.names:
            self._set_answer(task, max(self._answer_line(task, name, code) for name in task.names))
        elif code and task.declared_by != "choice":
            self._set_answer(task, code[-1])
        elif task.declared_by in ("value", "written") and "code" not in options:
            raise self.source.error(task.line, f"the answer to {task.name} has no marker. {_MARK_IT}")

    def _set_answer(self, task: TaskOutline, line: int) -> None:
        task.answer = next(part for part in self.parts if line in part)
        try:
            task.given = plain_python(self.handout.of(task.answer))
        except SyntaxError:
            advice = "Put the markers around whole statements."
            raise self.source.error(line, f"without the answer, this is not valid Python. {advice}") from None

    def _blocks_above(self, task: TaskOutline) -> list[Block]:
        """Return the answers since the last task. Declarations that follow one another share theirs."""
        work = [node.lineno for node in self.roles.work if node.lineno < task.line]
        prose = [c.first_line for c in self.source.cells if c.kind != "code" and c.first_line < task.line]
        last = max([0, *work, *prose])
        start = max([0, *(lines_of(t.node)[-1] for t in self.tasks.values() if t.line <= last)])
        return [b for b in self.blocks if b.is_answer and start < b.lines[-1] and b.lines.start < task.line]

    def _answer_line(self, task: TaskOutline, name: str, recent: list[int]) -> int:
        """Return a marked line that makes the variable `name`. Without one, students would get its code."""
        since = max([0, *(t.line for t in self.tasks.values() if name in t.names and t.line < task.line)])
        above = [
            node
            for node in self.roles.body
            if node.lineno < task.line and node not in self.roles.declarations
        ]
        writers = [node for node in above if name in writes(node)]
        fresh = [node for node in writers if node.lineno > since]
        if marked := [line for node in fresh for line in lines_of(node) if line in self.answers]:
            return marked[-1]
        # Provided code may finish the job, as `score = evaluate(model)` does for a marked `model`.
        others = {other for t in self.tasks.values() for other in t.names} - {name}
        feeding = [node for node in needed_by(fresh, above) if not writes(node) & others]
        helping = feeding if fresh else [node for node in above if name in reads(node)]
        start = min([task.line, *(b.lines.start for b in self.blocks if b.lines[-1] in recent)])
        if marked := [n for node in helping for n in lines_of(node) if n in self.answers and n >= start]:
            return marked[-1]
        if not writers:
            raise self.source.error(
                task.line, f"no code above sets `{name}`. Declare a value below its answer."
            )
        line = (fresh[-1] if fresh else task.node).lineno
        raise self.source.error(line, f"the answer to {task.name} has no marker for `{name}`. {_MARK_IT}")

    def _is_code(self, block: Block) -> bool:
        return self.source.cell_at(block.lines.start).kind == "code"
