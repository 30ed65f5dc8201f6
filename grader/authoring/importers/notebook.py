"""Writes an assignment as a topic's source notebook."""

import ast
import textwrap
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from grader.authoring.importers.assignment import (
    ManualQuestion,
    OriginalAssignment,
    OriginalCell,
    OriginalTest,
    Question,
    between,
)
from grader.authoring.importers.names import NotebookNames, free_names
from grader.authoring.importers.translate import Translation, statements, translations
from grader.authoring.lessons import as_notebook
from grader.authoring.stubs import HandoutCell
from grader.course.markers import MAY_FAIL
from grader.course.names import lines_of, reads
from grader.model import limits

_TRIAL_SECONDS = 60
_TO_THE_FILES = """### BEGIN HIDDEN TESTS
import os

if os.path.isdir("../exercises"):  # in Jupyter, go to this notebook's files
    os.chdir("../exercises")
### END HIDDEN TESTS"""


@dataclass
class TrialResult:
    """What running the notebook and its tests on the author's own answers has shown."""

    chosen: dict[OriginalTest, int] = field(default_factory=dict)  # the first translation that passes
    failures: dict[OriginalTest, str] = field(default_factory=dict)  # why none does
    errors: dict[int, str] = field(default_factory=dict)  # original cell -> what it raises
    seconds: dict[str, float] = field(default_factory=dict)  # by task

    def is_broken(self, question: Question) -> bool:
        """Tell whether no test is left that could give its points."""
        paying = [test for test in question.tests if test.points] or question.tests
        return all(test in self.failures for test in paying)


class TopicNotebook:
    def __init__(self, assignment: OriginalAssignment, folder: Path, has_files: bool) -> None:
        """`folder` holds the modules that the notebook imports."""
        self.assignment, self.has_files = assignment, has_files
        self.translations: dict[OriginalTest, list[Translation]] = {}
        self._provided: dict[Question, list[ast.stmt]] = {}  # what its tests define for the cells below
        self.origins: list[
            int
        ] = []  # the original number of each cell that was last written; 0 for a new one
        code = {id(cell): statements(cell.text) for cell in assignment.cells if cell.kind == "code"}
        answers = {n for cell in assignment.cells for n in code.get(id(cell), []) if _is_marked(n, cell.text)}
        whole = [node for nodes in code.values() for node in nodes]
        names = NotebookNames(whole, answers, folder, assignment.tests_share_names)
        owners: dict[ast.stmt, Question] = {}
        for part in assignment.parts:
            if isinstance(part, OriginalCell):
                nodes = code.get(id(part), [])
                self._provide(free_names(nodes), names, owners)
                names.add(nodes)
            elif isinstance(part, Question):
                self._translate(part, names, owners)

    def _provide(self, wanted: set[str], names: NotebookNames, owners: dict[ast.stmt, Question]) -> None:
        for node in names.borrowed(wanted, False, in_place=True) if names.tests_share_names else ():
            own = self._provided.setdefault(owners[node], [])
            own += [node] * (node not in own)

    def _translate(self, question: Question, names: NotebookNames, owners: dict[ast.stmt, Question]) -> None:
        shares = self.assignment.tests_share_names
        for test in question.tests:
            used = {
                name for node in statements(test.code) for name in reads(node) if not names.imported(name)
            }
            above = [t for t in self.translations if t.cell != test.cell and (test.hidden or not t.hidden)]
            earlier = [
                other.code
                for other in above
                if other in question.tests
                or shares
                and any(reads(node) & used & names.makers.keys() for node in statements(other.code))
            ]
            nodes = statements(test.code)
            free = free_names([*names.borrowed(free_names(nodes), False), *nodes])
            self._provide({name for name in free if names.makers.get(name) in names.dated}, names, owners)
            names.shown |= set() if test.hidden else set(map(ast.unparse, nodes))
            self.translations[test] = list(translations(test, question.name, names, earlier))
            if not shares or test is question.tests[-1]:
                names.add(nodes, from_test=True)
                owners |= dict.fromkeys(nodes, question)

    def text(self, trial: TrialResult | None) -> str:
        """Without a `trial`, return the notebook to try: any cell may fail, and it has every translation."""
        cells: list[tuple[int, HandoutCell]] = []
        for part in self.assignment.parts:
            if isinstance(part, OriginalCell) and part.text.strip():
                may_fail = part.kind == "code" and (not trial or part.number in trial.errors)
                text = f"{part.text.rstrip()}\n{MAY_FAIL}" if may_fail else part.text
                attachments = part.saved.get("attachments", {}) if part.kind == "markdown" else {}
                cells.append((part.number, HandoutCell(part.kind, text, attachments=attachments)))
            elif isinstance(part, ManualQuestion):
                cells.append((0, HandoutCell("code", _written(part))))
            elif isinstance(part, Question):
                cells.append((0, HandoutCell("code", self._question(part, trial))))
                cells += self._set_up(part, trial)
        has_marks = any("\n@pytest.mark" in cell.text for _, cell in cells)
        first = "import pytest\n\n" * has_marks + "import grader" + f"\n\n{_TO_THE_FILES}" * self.has_files
        cells.insert(0, (0, HandoutCell("code", first)))
        self.origins = [number for number, _ in cells]
        return as_notebook([cell._replace(id=f"cell-{n}") for n, (_, cell) in enumerate(cells, 1)])

    def _set_up(self, question: Question, trial: TrialResult | None) -> list[tuple[int, HandoutCell]]:
        number, is_open = question.tests[0].cell, not question.tests[0].hidden
        shown = set(map(ast.unparse, statements(question.tests[0].code))) if is_open else set()
        texts = map(ast.unparse, sorted(self._provided.get(question, []), key=lambda node: node.lineno))
        lines = [text if text in shown else between("HIDDEN TESTS", text, True) for text in texts]
        lines += [MAY_FAIL] * (bool(lines) and (not trial or number in trial.errors))
        return [(number, HandoutCell("code", "\n".join(lines)))] if lines else []

    def _question(self, question: Question, trial: TrialResult | None) -> str:
        checks = []
        for number, test in enumerate(question.tests, 1):
            ways = self.translations[test]
            name = f"test_{question.name}_{number}"
            if trial:
                own = ways[trial.chosen.get(test, 0)]
                checks.append(_check(name, question, test, own, trial.failures.get(test, "")))
            else:
                checks += [_check(f"{name}_{n}", question, test, way, None) for n, way in enumerate(ways)]
        if trial and trial.is_broken(question):
            by_hand = _written(ManualQuestion(question.name, question.points, is_code=True))
            note = (
                "# The answer above fails its tests. When it passes, use this in place of the last line.\n#\n"
            )
            working = "\n\n\n".join([self._declaration(question, 0), *checks])
            working = "\n".join(line for line in working.split("\n") if "pytest.mark.skip" not in line)
            return (
                note
                + "".join(f"# {line}".rstrip() + "\n" for line in working.split("\n")).replace(
                    "SOLUTION", "solution"
                )
                + by_hand
            )
        seconds = 10 * trial.seconds.get(question.name, 0) if trial else _TRIAL_SECONDS
        return "\n\n\n".join([self._declaration(question, seconds), *checks])

    def _declaration(self, question: Question, seconds: float) -> str:
        return _call(
            "question",
            question.name,
            question.points,
            all_or_nothing=question.all_or_nothing or None,
            seed=self.assignment.seed,
            seconds=round(seconds) if seconds > limits.TASK_SECONDS else None,
        )


def _is_marked(node: ast.stmt, cell: str) -> bool:
    lines, own = cell.split("\n"), lines_of(node)
    above = "\n".join(lines[: own.start])
    is_inside = above.count("BEGIN SOLUTION") > above.count("END SOLUTION")
    return is_inside or any("SOLUTION" in line for line in lines[own.start - 1 : own.stop - 1])


def _call(function: str, name: str, points: float, **options: Any) -> str:
    given = "".join(f", {option}={value!r}" for option, value in options.items() if value is not None)
    return f'grader.{function}("{name}", points={points:g}{given})'


def _written(task: ManualQuestion) -> str:
    options = {"code": task.is_code, "plot": task.draws, "visible_share": int(task.is_quoted)}
    return _call("written", task.name, task.points, **{name: each or None for name, each in options.items()})


def _check(name: str, question: Question, test: OriginalTest, way: Translation, failure: str | None) -> str:
    """`failure` is None in a trial, where every check is hidden so that no build is needed."""
    lines = [f"# Weaker: this runs in the student's interpreter, because {way.weakness}."] * bool(
        way.weakness
    )
    lines += ["@grader.visible"] * (not test.hidden and failure is not None)
    lines += [f"@pytest.mark.skip(reason={f'The answer above fails it. {failure}'!r})"] * bool(failure)
    if len({other.points for other in question.tests}) > 1:
        lines.append(f"@pytest.mark.weight({test.points:.10g})")
    if test.messages:
        lines.append(
            f"@pytest.mark.says({', '.join(f'{when}={text!r}' for when, text in test.messages.items())})"
        )
    alike = [other for other in question.tests if other.hidden == test.hidden]
    title = "Hidden test" if test.hidden else "Test"
    title += f" {alike.index(test) + 1}" if alike[1:] else "s"
    return "\n".join(
        [*lines, f"def {name}({question.name}):", textwrap.indent(f'"""{title}"""\n{way.body}', "    ")]
    )
