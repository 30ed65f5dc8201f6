"""One task as a CSV file and back, for a marker who works offline."""

import re
from pathlib import Path

from grader.classroom.gradebook.grades import Cells, for_excel
from grader.classroom.gradebook.sheet import Rows, parse_sheet
from grader.files.disk import digest
from grader.marking.answers import StudentAnswer, Task
from grader.marking.markbook import Entry, Markbook, as_mark
from grader.marking.rubrics import read_points
from grader.marking.team import Marker
from grader.marking.work import StudentWork
from grader.model.errors import InputError
from grader.reports.wording import clip

_YES, _NO = {"x", "1", "y", "yes", "true", "✓", "✔"}, {"", "0", "n", "no", "false", "-"}
_ITEM = re.compile(r"item (\d{1,4})\b")
_LONGEST_CELL = 30_000  # Excel cuts a longer one


def export(book: Markbook, task: Task) -> bytes:
    """Identical answers share a row. Its version tells later whether the row, or the store, has changed."""
    rubric = book.rubric(task)
    items = {n: item for n, item in enumerate(rubric.items) if not item.removed}
    headings = [f"item {n + 1}: {item.text} ({item.points:+g})" for n, item in items.items()]
    named = not book.team.anonymous
    rows: list[Cells] = [
        ["id", *["name"] * named, "students", "answer", *headings, "points", "comment", "version"]
    ]
    for answer, students in distinct(task):
        mark, work = answer.mark, StudentWork(book, task, answer)
        entry = Entry(answer.response, book.answers.last_mark)
        if mark:
            entry.items, entry.comment = tuple(n for n in mark.items if n in items), mark.comment
            entry.total = None if mark.points is None else rubric.score(mark, answer.by_checks, task.maximum)
        rows.append(
            [
                answer.alias,
                *[work.names] * named,
                students,
                clip(work.text, _LONGEST_CELL),
                *("x" * (n in entry.items) for n in items),
                entry.total,
                entry.comment,
                f"v{entry.last_mark}_{_content(entry)}_{entry.response}",
            ]
        )
    return for_excel(rows)


def distinct(task: Task) -> list[tuple[StudentAnswer, int]]:
    """Return one answer for each mark that has to be given, and how many students get that mark."""
    if not task.by_person:
        return [(answer, 1) for _, answer in sorted(task.answers.items())]
    rows = []
    for group in task.groups:
        apart = [answer for answer in group.answers if answer.mark and answer.mark.scope == "own"]
        shared = [answer for answer in group.answers if answer not in apart]
        rows += [(answer, len(shared)) for answer in shared[:1]] + [(answer, 1) for answer in apart]
    return rows


def _content(entry: Entry) -> str:
    return digest(repr((entry.items, entry.total, entry.comment.split())))[:8]


def read(
    book: Markbook, marker: Marker, task: Task, name: str, content: bytes
) -> dict[int, tuple[StudentAnswer, Entry]]:
    """Return the rows that the marker changed, by their number. One bad row stops the whole file."""
    rows = parse_sheet(Path(name), content, lambda rows: _heading_row(rows) is not None).rows
    if (top := _heading_row(rows)) is None:
        raise InputError(
            f"{name} needs the columns id, points, comment and version, as in the downloaded sheet."
        )
    headings, entries, problems = [_plain(cell) for cell in rows[top]], {}, []
    rubric = book.rubric(task)
    in_use = [n for n, item in enumerate(rubric.items) if not item.removed]
    for number, row in enumerate(rows[top + 1 :], top + 2):
        cells = dict(zip(headings, [cell.strip() for cell in row] + [""] * len(headings), strict=False))
        if not (cells["id"] or cells["version"] or cells["comment"]) or _plain(cells["id"]) == "id":
            continue
        try:
            if found := _entry(task, in_use, cells):
                as_mark(marker, task, rubric, *found)
                entries[number] = found
        except InputError as error:
            problems.append(f"Row {number}: {error}")
    if problems:
        rest = [f"And {len(problems) - 10} more rows."] * (len(problems) > 10)
        raise InputError("\n".join([f"Nothing was taken from {name}.", *problems[:10], *rest]))
    return entries


def _plain(heading: str) -> str:
    return " ".join(heading.replace("_", " ").casefold().split())


def _heading_row(rows: Rows) -> int | None:
    needed = {"id", "points", "comment", "version"}
    return next((n for n, row in enumerate(rows[:20]) if needed <= set(map(_plain, row))), None)


def _entry(task: Task, in_use: list[int], cells: dict[str, str]) -> tuple[StudentAnswer, Entry] | None:
    answer = task.answers.get(cells["id"].lower())
    version = re.fullmatch(r"v(\d{1,15})_(\w+)_([\w-]+)", cells["version"].lower())
    if not answer:
        raise InputError(
            f"{task.id} has no answer with the id “{clip(cells['id'], 30)}”. Is this another task's sheet?"
        )
    if not version:
        raise InputError("Its version has been changed. Copy that cell from the downloaded sheet.")
    items = []
    for heading, cell in cells.items():
        if (item := _ITEM.match(heading)) and cell.lower() not in _NO:
            if cell.lower() not in _YES:
                raise InputError(f"Put an x under item {item[1]}, or nothing. It has “{clip(cell, 30)}”.")
            items.append(int(item[1]) - 1)
    comment = re.sub(r"^'(?=\s*[=+\-@])", "", cells["comment"])  # the quote that kept it from being a formula
    entry = Entry(version[3], int(version[1]), tuple(sorted(items)), read_points(cells["points"]), comment)
    if _content(entry) == version[2]:
        return None
    columns = {int(found[1]) - 1 for heading in cells if (found := _ITEM.match(heading))}
    if answer.mark and answer.last_mark <= entry.last_mark and set(in_use) & set(answer.mark.items) - columns:
        raise InputError("A column of the rubric has been deleted. Put it back.")
    entry.scope = "own" if answer.mark and answer.mark.scope == "own" else "identical"
    entry.withdrawn = not (items or comment) and entry.total is None
    return answer, entry
