"""The result in a terminal: progress, then the one thing to fix next."""

import textwrap
from pathlib import Path

from rich.console import Console
from rich.text import Text

from grader.model.results import Note, Result, Status, TaskResult
from grader.reports import wording
from grader.reports.focus import WRONG, Progress, by_cause, by_topic, first_to_fix, place_to_look
from grader.reports.text import printable, task_facts, without_commands
from grader.reports.wording import bonus, count, points

MOST_TASKS_LISTED = 16
MOST_MINOR_NOTES = 2
WIDEST = 110
STYLES: dict[Status, str] = {
    "passed": "green",
    "failed": "red",
    "error": "red",
    "timeout": "red",
    "missing": "dim",
    "unmarked": "cyan",
    "not_graded": "yellow",
}
FACT_STYLES = {"Returned": "red", "Expected": "green", "Likely cause": "bold"}
VALUES = ("Call", "Returned", "Expected", "Printed")
_ASCII_SYMBOLS = str.maketrans("✓✗·…", "+x.~")


def print_result(result: Result, console: Console | None = None, *, report: Path | None = None) -> None:
    """Print progress, notes and the first thing to fix; `report` is where the full page was written."""
    screen = _Screen(console)
    topics = by_topic(result)
    if len(topics) == 1 or len(result.tasks) <= MOST_TASKS_LISTED:
        _task_list(screen, topics)
    else:
        _topic_list(screen, topics)
    if len(topics) != 1 or result.adjustments:
        _total(screen, result)
    _notes(screen, result.notes)
    _not_graded(screen, result)
    if waiting := wording.waiting(result):
        screen.line()
        screen.paragraph(waiting, style="cyan")
    screen.line()
    task = first_to_fix(result)
    if task and task.status in WRONG:
        _fix(screen, task, result)
    elif task:
        _begin(screen, task, result)
    elif Progress(result.tasks).passed and result.exit_status == 0:
        screen.line((f"All {'visible ' if result.practice else ''}checks pass.", "bold green"))
    if task:
        screen.line()
    if task and task.hints:
        screen.paragraph("Stuck? `grade hint` gives a hint.", style="cyan")
    if result.practice:
        screen.paragraph(wording.practice(result), style="dim")
    if report:
        screen.line(("Full report: ", "dim"), (str(report), ""))


def print_tasks(result: Result, console: Console | None = None, latest: Result | None = None) -> None:
    """List every task with its verdict. The topic at work in `latest` comes last, so it stays in sight."""
    topics = by_topic(result)
    if latest and latest.tasks:
        current = (first_to_fix(latest) or latest.tasks[0]).topic
        topics[current] = topics.pop(current)
    _task_list(_Screen(console), topics)


def print_hint(task: TaskResult, number: int, console: Console | None = None) -> None:
    """Print hint `number`, counted from 1. Past the last hint, print them all again."""
    screen, last = _Screen(console), len(task.hints)
    if not last:
        screen.paragraph(f"{task.name} has no hints; its docstring says all that it must do.")
    elif number > last:
        screen.line((f"You have seen every hint for {task.name}:", "bold cyan"))
        for position, hint in enumerate(task.hints, 1):
            screen.paragraph(hint, label=f"  {position}. ")
    else:
        screen.line((f"Hint {max(number, 1)} of {last} for {task.name}", "bold cyan"))
        screen.paragraph(task.hints[max(number, 1) - 1], label="  ")
        if number < last:
            screen.paragraph("Ask again for the next one.", label="  ", style="dim")


class _Screen:
    """Writes text as text. It wraps lines itself, since a wrap can bring a command to a line's start."""

    def __init__(self, console: Console | None) -> None:
        self.console = console or Console()
        self.width = min(self.console.width, WIDEST)

    def symbol(self, status: Status) -> tuple[str, str]:
        symbol = wording.SYMBOLS[status]
        plain = self.console.options.ascii_only or self.console.legacy_windows
        return symbol.translate(_ASCII_SYMBOLS) if plain else symbol, STYLES[status]

    def line(self, *parts: tuple[str, str]) -> None:
        line, encoding = Text(), self.console.encoding
        for text, style in parts:
            safe = without_commands(printable(text).replace("\n", " "))
            line.append(safe.encode(encoding, "backslashreplace").decode(encoding), style)
        line.rstrip()
        self.console.print(line, soft_wrap=True)

    def paragraph(self, text: str, *, label: str = "", style: str = "", most_lines: int = 8) -> None:
        width = max(self.width - len(label), 20)
        parts = printable(text[: 2 * width * most_lines]).split("\n")
        lines = [line for part in parts for line in textwrap.wrap(part, width, break_on_hyphens=False)]
        if len(lines) > most_lines:
            lines[most_lines - 1 :] = [f"{lines[most_lines - 1][: width - 4]} ..."]
        for number, line in enumerate(lines):
            self.line((" " * len(label) if number else label, "dim"), (line, style))


def _score(scored: Progress | Result | TaskResult) -> str:
    return f"{points(scored.score)}/{points(scored.max_score)}{bonus(scored)}"


def _task_list(screen: _Screen, topics: dict[str, Progress]) -> None:
    tasks = [task for topic in topics.values() for task in topic.tasks]
    name_width = max((len(task.name) for task in tasks), default=0)
    score_width = max((len(_score(task)) for task in tasks), default=0)
    for name, topic in topics.items():
        passed = f"{topic.passed} of {count(len(topic.tasks), 'task')} passed"
        screen.line((name, "bold"), (f"  {passed}, {_score(topic)} points", ""))
        for task in topic.tasks:
            row = f" {task.name:<{name_width}}  {_score(task):>{score_width}}  "
            screen.line(
                ("  ", ""),
                screen.symbol(wording.shown_status(task)),
                (row, "dim" if task.status == "missing" else ""),
                (_verdict(task), STYLES[wording.shown_status(task)]),
            )


def _verdict(task: TaskResult) -> str:
    verdict = wording.verdict(task)
    if task.fix_first:
        return f"{verdict}; fix {wording.listed(task.fix_first, 2)} first"
    return f"{verdict}, with follow-through" if task.followed_through else verdict


def _topic_list(screen: _Screen, topics: dict[str, Progress]) -> None:
    name_width = max(map(len, topics))
    strip_width = max(len(topic.tasks) for topic in topics.values())
    score_width = max(len(_score(topic)) for topic in topics.values())
    for name, topic in topics.items():
        if topic.started:
            state = f"{topic.passed} of {len(topic.tasks)} passed"
            state += f", {topic.wrong} to fix" if topic.wrong else ""
            state += f", {topic.unmarked} waiting" if topic.unmarked else ""
        else:
            state = f"{count(len(topic.tasks), 'task')}, not started"
        screen.line(
            (f"{name:<{name_width}}  ", "bold" if topic.started else ""),
            *(screen.symbol(wording.shown_status(task)) for task in topic.tasks),
            (" " * (strip_width - len(topic.tasks) + 2), ""),
            (f"{_score(topic):>{score_width}}  {state}", "" if topic.started else "dim"),
        )


def _total(screen: _Screen, result: Result) -> None:
    for figure, reason in wording.ledger(result):
        screen.paragraph(reason, label=f"{figure:>7}  ")
    passed = f"{Progress(result.tasks).passed} of {count(len(result.tasks), 'task')} passed"
    screen.line(("Total", "bold"), (f"  {passed}, {_score(result)} points", ""))


def _notes(screen: _Screen, notes: list[Note]) -> None:
    minor = [note for note in notes if not note.serious]
    if notes:
        screen.line()
    for note in [*(note for note in notes if note.serious), *minor[:MOST_MINOR_NOTES]]:
        text = f"{note.place}: {note.message}" if note.place else note.message
        if note.serious:
            screen.paragraph(text, label="Warning: ", style="yellow")
        else:
            screen.paragraph(text, label="Note: ", style="dim", most_lines=2)
    if len(minor) > MOST_MINOR_NOTES:
        screen.line((f"The full report has {count(len(minor) - MOST_MINOR_NOTES, 'more note')}.", "dim"))


def _not_graded(screen: _Screen, result: Result) -> None:
    if tasks := [task for task in result.tasks if task.status == "not_graded"]:
        screen.line()
        names = wording.listed([task.name for task in tasks])
        screen.paragraph(f"{names} could not be graded. {wording.NOT_GRADED}", style="yellow")
        for reason in dict.fromkeys(task.reason for task in tasks):
            screen.paragraph(reason, label="  ")


def _heading(screen: _Screen, title: str, task: TaskResult, style: str) -> None:
    place = place_to_look(task)
    screen.line(
        (f"{title} {task.name}", style),
        (f"  {wording.clip(str(place), 300)}" if place else f"  in {task.topic}", "dim"),
    )


def _fix(screen: _Screen, task: TaskResult, result: Result) -> None:
    _heading(screen, "Fix first:", task, "bold red")
    facts = task_facts(task)
    if not any(check.failure for check in task.checks) and not task.reason:
        facts[:0] = [("Hidden check", c.title) for c in task.hidden_checks if c.status != "passed"][:3]
    if others := by_cause(result)[0][1:]:
        facts.append(("Also stops", wording.listed([other.name for other in others])))
    width = max((len(label) for label, _ in facts), default=0)
    for label, text in facts:
        style, most_lines = FACT_STYLES.get(label, ""), 3 if label in VALUES and label != "Call" else 10
        screen.paragraph(text, label=f"  {label:<{width}}  ", style=style, most_lines=most_lines)


def _begin(screen: _Screen, task: TaskResult, result: Result) -> None:
    _heading(screen, "Next:" if Progress(result.tasks).started else "Begin with", task, "bold cyan")
    screen.paragraph(task.summary, label="  ")
    if task.reason and not task.code:
        screen.paragraph(task.reason, label="  ")
    if result.practice:
        file = task.code.place.file if task.code else f"exercises/{task.topic}.py"
        lesson = "" if file.endswith(".ipynb") else " (or the lesson notebook beside it)"
        screen.paragraph(f"Write it in {file}{lesson}, then run `grade {task.topic}`.", label="  ")
