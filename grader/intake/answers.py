"""What the text of a submission shows of a task's answer, with no code run or parsed."""

import re
import textwrap
from collections.abc import Mapping
from itertools import takewhile
from pathlib import PurePosixPath

from grader.files.notebooks import Cell
from grader.model.kinds import ANSWER_END, HEADING, WRITE_HERE, kind
from grader.model.results import Code, Place
from grader.model.topic import TaskSpec

_MOST_CHARACTERS = 50_000  # of a written answer
_PLACEHOLDER = re.compile(rf"[*_]?{re.escape(WRITE_HERE)}[*_]?")
_COPY_NUMBER = re.compile(r"( ?\(\d+\)|-\d+)(?=\.\w+$)")


def bare_lines(code: str) -> str:
    """Return the code without empty lines and comments, except for those that frame an answer."""
    lines = (line.rstrip() for line in code.split("\n"))
    kept = (
        f"# {found[1]}" if (found := HEADING.match(line)) else line
        for line in lines
        if line and (not line.lstrip().startswith("#") or line == ANSWER_END or HEADING.match(line))
    )
    return "".join(f"{line}\n" for line in kept)


def is_as_handed_out(task: TaskSpec, bare: str) -> bool:
    """Tell whether every copy of the task's answer in these `bare_lines` is plainly its untouched stub."""
    stub = re.escape(bare_lines(kind(task).stub(task)))
    if kind(task).is_called:
        copies, pattern = rf"(?m)^\s*(?:def|class) {task.name}\b", rf"(?m)^{stub}(?![ \t])"
    else:
        copies = rf"(?m)^# {task.name}\n"
        pattern = rf"{copies}(?:# \w+\n)*+{stub}(?=check\(|{ANSWER_END}|\Z)"
    return 0 < len(re.findall(copies, bare)) == len(re.findall(pattern, bare))


def handed_in(task: TaskSpec, files: Mapping[str, bytes], beside: str = "") -> str:
    """Return the name of the file that was handed in for a task, or "". A browser may have renamed it."""
    wanted = PurePosixPath(task.file).name.casefold()

    def rank(file: str) -> tuple[bool, bool, int]:
        path = PurePosixPath(file)
        return path != PurePosixPath(beside).parent / task.file, path.name.casefold() != wanted, len(file)

    names = {file: PurePosixPath(file).name.casefold() for file in files}
    found = [file for file, name in names.items() if wanted in (name, _COPY_NUMBER.sub("", name))]
    return min(found, key=rank, default="") if wanted else ""


def written_answer(task: TaskSpec, file: str, cells: list[Cell]) -> Code | None:
    """Return the prose that answers a task. Of several copies, the last one that is not empty counts."""
    starts = [n for n, cell in enumerate(cells) if cell.task == task.name or task.name in _headings(cell)]
    is_check = re.compile(rf"""(?m)^check\(\s*["']{task.name}["']""").search
    checks = [n for n, cell in enumerate(cells) if cell.is_code and is_check(cell.text)]
    found = []
    for start in starts[-20:]:
        # A student may go on in cells of their own, down to the check.
        below = cells[start + 1 : next((n for n in checks if n >= start), start)]
        below = list(takewhile(lambda cell: not (cell.task or _headings(cell)), below))
        found.append((cells[start], "\n\n".join([_own_text(task, cells[start]), _added(task, below)])))
    for check in checks[:1] if not starts else ():
        above = list(takewhile(lambda cell: not cell.is_code and not _headings(cell), cells[:check][::-1]))
        found += [(above[0], _added(task, above[::-1]))] if above else []
    for cell in (cell for cell in cells if cell.is_code):
        found += [(cell, text) for text in _strings(task, cell.text)]
    for cell, text in reversed(found):
        if re.search(r"[^\W_]", text := _PLACEHOLDER.sub("", text).strip()):
            return Code(Place(file, cell=cell.number), text[:_MOST_CHARACTERS])
    return None


def _headings(cell: Cell) -> list[str]:
    return [found[1] for found in HEADING.finditer(cell.text)]


def _own_text(task: TaskSpec, cell: Cell) -> str:
    before, *parts = HEADING.split(cell.text)
    below = dict(zip(parts[::2], parts[1::2], strict=True)).get(task.name)
    text = before if below is None else below
    if not cell.is_code or cell.number and f"{task.name} =" not in text and "check(" not in text:
        # Text above the heading is the student's too, unless the cell has been merged with others.
        return text if below is None or len(parts) > 2 else f"{_new_lines(task, before)}\n{text}"
    # Exporting a notebook as a module turns its Markdown into comments.
    comments = takewhile(lambda line: line[:1] in "#" and line != ANSWER_END, text.split("\n"))
    return "\n".join(re.sub(r"^# ?(In ?\[.*\]:|%%.*)?", "", line) for line in comments)


def _added(task: TaskSpec, cells: list[Cell]) -> str:
    own = (_new_lines(task, cell.text) for cell in cells if not cell.is_code and not cell.is_lesson)
    return "\n\n".join(text for text in own if text.strip())


def _new_lines(task: TaskSpec, text: str) -> str:
    given = set(filter(None, map(str.strip, task.given.split("\n"))))
    return "\n".join(line for line in text.split("\n") if line.strip() not in given)


def _strings(task: TaskSpec, code: str) -> list[str]:
    string = r"""[rRfF]?(?:"{3}(.*?)"{3}|'{3}(.*?)'{3}|"([^\n]*)"|'([^\n]*)')"""
    found = re.findall(rf"(?ms)^{task.name} *= *\(?\s*{string}", code)
    return [textwrap.dedent("".join(groups)) for groups in found]
