"""The result for GitHub Actions: annotations on the student's lines, and a step summary."""

import re

from grader.model.results import Place, Result, TaskResult
from grader.reports import wording
from grader.reports.focus import Progress, by_cause, by_topic, place_to_look
from grader.reports.text import headline, printable, task_facts, without_commands
from grader.reports.wording import bonus, clip, points

MOST_ANNOTATIONS = 10  # GitHub shows no more of one level in a step
MOST_EXPLAINED = 30  # with clipped texts, this keeps the summary under GitHub's 1 MiB
_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\n": "%0A"})
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})


def annotations(result: Result) -> list[str]:
    """Return workflow commands, each to be printed on a line of its own; the first to fix leads."""
    errors = [
        _command("error", f"{tasks[0].id}: {wording.VERDICTS[tasks[0].status]}", _explanation(tasks), place)
        for tasks in by_cause(result)
        for place in [place_to_look(tasks[0])]
    ]
    warnings = [
        _command("warning", "Your file", note.message, note.place) for note in result.notes if note.serious
    ]
    if faulty := [task.id for task in result.tasks if task.status == "not_graded"]:
        warnings.insert(
            0, _command("warning", "Not graded", f"{wording.listed(faulty)}. {wording.NOT_GRADED}")
        )
    missing = [task.id for task in result.tasks if task.status == "missing"]
    notices = [_command("notice", "Not started", wording.listed(missing, 12))] if missing else []
    if waiting := wording.waiting(result):
        notices.append(_command("notice", "Not marked yet", waiting))
    return errors[:MOST_ANNOTATIONS] + warnings[:MOST_ANNOTATIONS] + notices


def step_summary(result: Result) -> str:
    """Return Markdown for $GITHUB_STEP_SUMMARY."""
    score = f"{points(result.score)} of {points(result.max_score)} points"
    score = "no total yet" if result.score is None else score
    lines = [f"## {_literal(result.course or 'Result')}: {score}", "", wording.practice(result), ""]
    lines += ["| Task | Verdict | Points |", "|---|---|---:|"]
    topics = by_topic(result)
    for name, topic in topics.items():
        for task in topic.tasks:
            verdict = f"{wording.SYMBOLS[task.status]} {wording.VERDICTS[task.status]}"
            lines.append(f"| {_literal(task.id)} | {verdict} | {_score(task)} |")
        if len(topics) > 1:
            lines.append(f"| **All of {_literal(name)}** | | **{_score(topic)}** |")
    lines += [f"| {_literal(clip(reason, 400))} | | {figure} |" for figure, reason in wording.ledger(result)]
    lines.append(f"| **Total** | | **{_score(result)}** |")
    if remarks := _remarks(result):
        lines += ["", "### Notes", "", _fenced("\n".join(remarks))]
    for tasks in by_cause(result)[:MOST_EXPLAINED]:
        place = place_to_look(tasks[0])
        where = f"Where: {clip(str(place), 300)}\n" if place else ""
        lines += ["", f"### {_literal(tasks[0].id)}", "", _fenced(where + _explanation(tasks))]
    return "\n".join(lines) + "\n"


def _score(scored: Progress | Result | TaskResult) -> str:
    return f"{points(scored.score)} / {points(scored.max_score)}{bonus(scored)}"


def _remarks(result: Result) -> list[str]:
    notes = sorted(result.notes, key=lambda note: not note.serious)[:MOST_EXPLAINED]
    remarks = [f"{note.place}: {note.message}" if note.place else note.message for note in notes]
    if waiting := wording.waiting(result):
        remarks.insert(0, waiting)
    if Progress(result.tasks).not_graded:
        remarks.insert(0, f"A task was not graded. {wording.NOT_GRADED}")
    return [clip(remark, 400) for remark in remarks]


def _explanation(tasks: list[TaskResult]) -> str:
    first, *others = tasks
    lines = [f"{label}: {clip(text, 400)}" for label, text in task_facts(first)] or [headline(first)]
    if others:
        lines.append(f"Also stops: {wording.listed([task.id for task in others])}")
    return "\n".join(lines)


def _command(level: str, title: str, message: str, place: Place | None = None) -> str:
    properties = {"file": place.file} if place else {}
    if place and place.cell:
        # A line within a cell is not a line of the notebook's file.
        message = f"{place}\n{message}"
    elif place and place.line:
        properties["line"] = str(place.line)
    properties["title"] = title
    listed = ",".join(f"{name}={_escaped(value, _PROPERTY_ESCAPES)}" for name, value in properties.items())
    return f"::{level} {listed}::{_escaped(clip(message, 4000), _MESSAGE_ESCAPES)}"


def _escaped(text: str, escapes: dict[int, str]) -> str:
    return without_commands(printable(text)).translate(escapes)


def _literal(text: str) -> str:
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", printable(text).replace("\n", " "))


def _fenced(text: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", f"`` {text}"))))
    return f"{fence}text\n{printable(text)}\n{fence}"
