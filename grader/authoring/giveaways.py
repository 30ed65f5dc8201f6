"""Refuses a handout that was cut from a source and still gives an answer away."""

import ast
import base64
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from grader.authoring.reference import Reference
from grader.course.names import lines_of
from grader.course.outline import TaskOutline
from grader.model.errors import CourseError
from grader.model.kinds import kind
from grader.model.submission import Submission
from grader.model.topic import TaskSpec, TopicSpec

if TYPE_CHECKING:
    from grader.grading.judge import Judge

# Shorter code, and rounder numbers, are in any text by chance.
_FEWEST_CHARACTERS = 16
_FEWEST_DIGITS = 3
_COPIED_SHARE = 0.8
_NUMBER = re.compile(r"(?<![\w.#])(\d{1,3}(?:,\d{3})+|\d+)(?:\.(\d+))?(?![\w]|\.\d)( ?%)?")
_FOR_PRACTICE = "If students are meant to see it, give the task visible_share=1."


def refuse_answer_text(reference: Reference, spec: TopicSpec, notebook: str) -> None:
    if not reference.outline.provides:
        return
    handout = _squeezed(_readable(notebook))
    for task in (task for task in spec.tasks if _is_secret(task)):
        at = reference.outline.tasks[task.name]
        pieces = [piece for piece in map(_squeezed, _answer_pieces(reference, at)) if piece]
        shown = [piece for piece in pieces if piece in handout]
        size = sum(map(len, shown))
        if size >= _FEWEST_CHARACTERS and size >= _COPIED_SHARE * sum(map(len, pieces)):
            longest = max(shown, key=len)
            line = next((n for n, text in _provided(reference) if longest in _squeezed(text)), at.line)
            raise reference.error(
                line,
                f"students would get the answer to {task.name} here, or in an attachment. "
                f"Remove it, or put it between markers. {_FOR_PRACTICE}",
            )


def refuse_free_points(judge: "Judge", reference: Reference, handouts: dict[Path, str]) -> None:
    """Grade the untouched handouts, and look in them for the values that hidden checks ask for."""
    if not reference.outline.provides:
        return
    for task in judge.topic(reference.topic).spec.tasks:
        if not kind(task).is_called and _is_secret(task):
            _refuse_shown_value(judge, reference, task)
    for file, text in handouts.items():
        graded = judge.grade(
            Submission("handout", {file.name: text.encode()}), [reference.topic], explains=False
        )
        for result in (result for result in graded.result.tasks if result.score):
            raise reference.error(
                reference.tasks[result.name].line,
                f"the untouched {file.name} earns {result.score:g} points for {result.name}. "
                "Mark all of its answer with `# SOLUTION`, or add a check that the provided code fails.",
            )


def _is_secret(task: TaskSpec) -> bool:
    """A lesson often works an example with the very code that its question asks for."""
    return task.visible_share < 1 and not (task.question or task.code)


def _answer_pieces(reference: Reference, task: TaskOutline) -> list[str]:
    """Return the sentences of a model answer, or the lines of code that a student is to write."""
    outline = reference.outline
    if task.model_answer:
        return re.split(r"[.!?]\s", task.model_answer)
    if task.node in outline.roles.definitions and not task.given:
        functions = [node for node in ast.walk(task.node) if isinstance(node, ast.FunctionDef)]
        body = [part for node in functions for part in node.body[bool(ast.get_docstring(node)) :]]
        numbers = sorted({line for node in body for line in lines_of(node)})
    else:
        numbers = [line for line in task.answer if line in outline.answers]
    lines = [reference.source.lines[number - 1].partition("#")[0].strip() for number in numbers]
    lines = [line for line in lines if line and not line.startswith(("import ", "from "))]
    # Of a single line, the expression is the whole answer.
    return [re.sub(r"^(return |[\w, ]+=(?!=))", "", lines[0])] if len(lines) == 1 else lines


def _refuse_shown_value(judge: "Judge", reference: Reference, task: TaskSpec) -> None:
    suite = judge.topic(reference.topic).suite
    cases = [case for check in suite.functions(task.name) if check.hidden for case in check.cases]
    values = {n for case in cases for call in suite.scripts[case].calls for n in _numbers(call.answer.value)}
    for line, text in _provided(reference) if values else ():
        for found in _NUMBER.finditer(re.sub(r"https?://\S+", "", text)):
            whole, decimals = found[1].replace(",", ""), found[2] or ""
            written, scales = float(f"{whole}.{decimals}"), (1, 100) if found[3] else (1,)
            is_telling = len(f"{whole}{decimals}".strip("0")) >= _FEWEST_DIGITS
            # A whole number is no rounded fraction: "891 rows" does not tell a mean of 890.7.
            slack = 0.501 * 10 ** -len(decimals) if decimals else 0
            if is_telling and any(abs(abs(v) * scale - written) <= slack for v in values for scale in scales):
                message = f"{found[0]} is the hidden value of {task.name}. Remove it. {_FOR_PRACTICE}"
                raise CourseError(f"{reference.place(line)}: {message}")


def _numbers(value: Any) -> Iterator[float]:
    """Yield the value if it is a number, the numbers of a few named variables, or a text's only number."""
    if isinstance(value, str) and len(found := re.findall(r"\d+(?:\.\d+)?", value)) == 1:
        yield float(found[0])
    for part in value.values() if isinstance(value, dict) and len(value) <= 5 else [value]:
        part = part.item() if getattr(part, "shape", None) == () else part
        yield from [part] if isinstance(part, int | float) and abs(part) < 1e300 else []


def _provided(reference: Reference) -> list[tuple[int, str]]:
    handout, lines = reference.outline.handout, range(1, len(reference.source.lines) + 1)
    return [(line, handout.of(range(line, line + 1))) for line in lines]


def _readable(notebook: str) -> str:
    parts = []
    for cell in json.loads(notebook)["cells"]:
        parts.append("".join(cell["source"]))
        for content in (
            "".join(data) for file in cell.get("attachments", {}).values() for data in file.values()
        ):
            is_encoded = re.fullmatch(r"[A-Za-z0-9+/\n]+=*\n?", content)
            parts.append(
                base64.b64decode(content.rstrip() + "==").decode(errors="ignore") if is_encoded else content
            )
    return "\n".join(parts)


def _squeezed(text: str) -> str:
    """Leave out what formatting, quoting or commenting out would change."""
    return re.sub(r"""[\s"'`#;]+""", "", text).rstrip(".")
