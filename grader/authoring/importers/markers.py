"""Mends the cells that the other tools accept and that fairmark's build would refuse."""

import ast
import json
import re
from pathlib import Path

from grader.authoring.importers.assignment import OriginalAssignment, OriginalCell, between
from grader.course.markers import is_marker, marked_blocks
from grader.course.source import Source, plain_python
from grader.files.other_graders import without_tools
from grader.model.errors import CourseError

_PROMPT = re.compile(r"(?ms)^[^\n]*# ?BEGIN PROMPT[^\n]*\n(.*?)^[^\n]*# ?END PROMPT[^\n]*$")
_ON_LINE = re.compile(r"[ \t]*#+ ?SOLUTION\b( NO PROMPT)?.*")
_NO_MARKER = "this line does not mark an answer"


def mend(assignment: OriginalAssignment) -> None:
    for cell in assignment.cells:
        if cell.kind == "code":
            cell.text = _spelled_as_ours(without_tools(cell.text))
            _mend_code(cell, assignment)
        _mend_markers(cell, assignment)


def _spelled_as_ours(code: str) -> str:
    """otter reads a marker at the end of any line, and lets words follow it."""
    code = _PROMPT.sub(_prompt, code)
    code = re.sub(r"(?m)^([ \t]*)# (BEGIN SOLUTION( NO PROMPT)?).*", r"\1# \2", code)
    code = re.sub(r"(?m)^([ \t]*)([^#\s].*?)[ \t]*# END SOLUTION[ \t]*$", r"\1\2\n\1# END SOLUTION", code)
    lines = re.sub(r"(?im)^## solution ##\n", "", code).split("\n")
    for number, line in enumerate(lines):
        if found := _ON_LINE.search(line):
            is_comment = line.lstrip().startswith("#")
            own = line[: found.start()]
            lines[number] = f"{own}  # SOLUTION{found[1] or ''}"
            if is_comment:
                lines[number] = between("SOLUTION NO PROMPT", line.replace("SOLUTION", "Answer"), True)
                lines[number] = lines[number].removesuffix(" NO PROMPT")
    inside = False
    for number, line in enumerate(lines):  # a marked comment inside an answer needs no markers of its own
        if "\n" in line and inside:
            lines[number] = line.split("\n")[1]
        inside = "BEGIN SOLUTION" in line if is_marker(line) and "SOLUTION" in line else inside
    return "\n".join(lines)


def _prompt(found: re.Match[str]) -> str:
    quotes = "'''" if '"""' in found[1] else '"""'
    return f"{quotes} # BEGIN PROMPT\n{found[1]}{quotes} # END PROMPT"


def _mend_code(cell: OriginalCell, assignment: OriginalAssignment) -> None:
    cell.text = _indented_prompts(cell.text)
    if _is_python(cell.text):
        return
    is_answer = "SOLUTION" in cell.text
    text = "\n".join(_ON_LINE.sub("", line) for line in cell.text.split("\n") if not is_marker(line))
    cell.kind, cell.text = "markdown", f"```python\n{text}\n```"
    cell.text = between("MARK SCHEME", cell.text) if is_answer else cell.text
    assignment.note(cell.number, "is now text, because it is not valid Python.")


def _indented_prompts(code: str) -> str:
    """Give each prompt, which is a string, the margin of the code above it if Python needs that."""
    for margin in ("", "    ", "        ", "            ", "\t", "  "):
        moved = re.sub(r"(?m)^(?=... # BEGIN PROMPT)", margin, code)
        if moved == code and margin or _is_python(moved):
            return moved
    return _PROMPT.sub("", code)


def _mend_markers(cell: OriginalCell, assignment: OriginalAssignment) -> None:
    for _ in range(cell.text.count("\n") + 2):
        try:
            handout = _handed_out(cell)
            break
        except CourseError as error:
            if "mistyped" not in str(error):
                handout = None
                break
            lines, at = cell.text.split("\n"), int(re.findall(r"line (\d+):", str(error))[0]) - 1
            assignment.note(
                cell.number, f"`{lines[at].strip()[:40]}` is no marker, so students get what follows."
            )
            lines[at] = lines[at].replace("SOLUTION", "solution").rstrip("# ")
            lines[at] += f"  # {_NO_MARKER}" if cell.kind == "code" else f" <!-- {_NO_MARKER} -->"
            cell.text = "\n".join(lines)
    if handout is not None and (cell.kind != "code" or _is_python(handout)):
        return
    # Students get the skeleton as comments, because their notebook must be valid Python.
    code = "\n".join(
        _ON_LINE.sub("", line) for line in _PROMPT.sub("", cell.text).split("\n") if not is_marker(line)
    )
    skeleton = "".join(f"# {line}\n" for line in (handout or "").split("\n") if line.strip())
    cell.text = skeleton + between("SOLUTION", code, cell.kind == "code")
    assignment.note(
        cell.number, "the whole cell is now the answer, because its markers do not enclose whole statements."
    )


def _handed_out(cell: OriginalCell) -> str:
    source = Source(
        Path("cell.ipynb"), json.dumps({"cells": [{"cell_type": cell.kind, "source": cell.text}]})
    )
    lines = dict(enumerate(source.lines, 1))
    for block in marked_blocks(source):
        lines |= dict.fromkeys(block.lines, "") | {block.lines.start: block.prompt}
    return "\n".join(lines.values())


def _is_python(code: str) -> bool:
    try:
        compile(plain_python(code), "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except (SyntaxError, ValueError):
        return False
    return True
