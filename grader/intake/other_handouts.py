"""Finds the answers in a notebook that otter-grader or nbgrader handed out, by the text of its questions."""

import re
from functools import lru_cache
from itertools import chain

from msgspec.structs import replace

from grader.files.notebooks import Cell
from grader.files.other_graders import PLACEHOLDERS
from grader.model.kinds import HEADING, kind
from grader.model.topic import TaskSpec, TopicSpec

_BEGIN, _END = "<!-- BEGIN QUESTION -->", "<!-- END QUESTION -->"  # otter's, around what a person marks
_SHARED_WORDS = 0.75
_TESTS = re.compile(r"# BEGIN TESTS|#+ *(HIDDEN TEST|TEST|Hidden Test ##|Test ##)\s*(\n|$)")


def is_handout_of(topic: TopicSpec, cells: list[Cell]) -> bool | None:
    """Every homework has a `q1`, so only its text tells them apart. Return None if there is no text."""
    asked = [task.asked[-1] for task in topic.tasks if task.asked]
    if not asked or all(cell.is_code for cell in cells):
        return None
    return 2 * sum(_find(line, cells, 0) is not None for line in asked) > len(asked)


def labelled(topic: TopicSpec, cells: list[Cell]) -> list[Cell]:
    """Return the cells with each answer that a person marks under its task's name, as in our own handout."""
    cells, start = list(cells), 0
    code = "\n".join(cell.text for cell in cells if cell.is_code)
    headed = {name for cell in cells for name in HEADING.findall(cell.text)}
    for task in topic.tasks:
        asked = _place(task, cells, start)
        start = start if asked is None else asked
        if task.question and asked is not None and f'check("{task.name}")' not in code:
            # An instructor may try the master notebook itself, which has tests in place of checks.
            for n in [n for n in range(asked, len(cells)) if _TESTS.match(cells[n].text)][:1]:
                cells[n], start = Cell(f'check("{task.name}")', cells[n].number), n
        if not kind(task).by_person or task.name in headed:
            continue
        own = [n for n, cell in enumerate(cells) if cell.task == task.name]
        own = own or ([] if asked is None else _below(asked, cells, not kind(task).is_prose(task)))
        if own and kind(task).is_prose(task):
            cells[own[0]] = Cell(_written(task, [cells[n] for n in own]), cells[own[0]].number, False)
        for n in own[:1]:
            cells[n] = replace(cells[n], task=task.name)
        if len(own) > 1 and not kind(task).is_prose(task):
            cells[own[-1]] = replace(cells[own[-1]], text=f'{cells[own[-1]].text}\ncheck("{task.name}")')
    return cells


def _place(task: TaskSpec, cells: list[Cell], start: int) -> int | None:
    """Return the cell that asks a task. One in the same words, whose answer is taken, is another task's."""
    places = (_find(line, cells, start) for line in task.asked[::-1])
    asked = next((place for place in places if place is not None), None)
    if asked is None or not kind(task).by_person:
        return asked
    below = _below(asked, cells, not kind(task).is_prose(task))
    is_taken = any(cells[n].task not in ("", task.name) for n in below[:1])
    return is_taken and _place(task, cells, asked + 1) or asked


def _find(line: str, cells: list[Cell], start: int) -> int | None:
    """Return the cell with this line. The author may have mended a word since it was handed out."""
    prose = [(n, cell.text) for n, cell in enumerate(cells) if n >= start and not cell.is_code]
    exact = (n for n, text in prose if line in text)
    words = _words(line)
    alike = (n for n, text in prose for own in text.split("\n") if _is_alike(words, _words(own)))
    return next(chain(exact, alike), None)


@lru_cache(4096)
def _words(line: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", line[:2000]))


def _is_alike(one: frozenset[str], other: frozenset[str]) -> bool:
    return len(one & other) > _SHARED_WORDS * len(one | other)


def _below(asked: int, cells: list[Cell], is_code: bool) -> list[int]:
    """Return the cells of one type down to the end of the question, or else the next one."""
    marks = (n for n in range(asked + 1, len(cells)) if _BEGIN in cells[n].text or _END in cells[n].text)
    end = next(marks, None)
    is_closed = end is not None and _END in cells[end].text
    found = [
        n for n in range(asked + 1, end if end and is_closed else len(cells)) if cells[n].is_code == is_code
    ]
    return found if is_closed else found[:1]


def _written(task: TaskSpec, cells: list[Cell]) -> str:
    given = set(map(str.strip, task.given.split("\n"))) - {""}
    lines = re.sub(PLACEHOLDERS, "", "\n\n".join(cell.text for cell in cells)).split("\n")
    return "\n".join(line for line in lines if line.strip() not in given)
