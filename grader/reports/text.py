"""Feedback as plain text, which the terminal, JUnit, GitHub and hosted platforms lay out."""

import re

from msgspec.structs import replace

from grader.model.results import Check, Failure, Table, TaskResult
from grader.reports import wording
from grader.reports.focus import failing_check, failure_cause, further_example

Fact = tuple[str, str]  # label, text
TRACE_LINES = 3

# Controls, line separators, direction overrides, and what UTF-8 or XML cannot hold.
_UNPRINTABLE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# CI runners obey `::name::` after any indentation, and `##[name]` anywhere in a line.
_LOG_COMMAND = re.compile(r"^[^\S\n]*(?=::)|##(?:vso)?(?=\[)", re.MULTILINE)


def printable(text: str) -> str:
    """Spell out the characters that would steer a terminal or break XML. Newlines stay."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n").expandtabs(4))


def without_commands(text: str) -> str:
    """Put a backslash into whatever a CI runner would take for a command."""
    return _LOG_COMMAND.sub(r"\g<0>\\", text)


def problem(failure: Failure) -> str:
    """Return a failure's summary, unless it only repeats the two values that stand beside it."""
    got, expected = failure.got, failure.expected
    repeats = got and expected and failure.summary == f"Got {got.text}, expected {expected.text}."
    return "" if repeats else failure.summary


def _values(failure: Failure) -> list[str]:
    """Return what came back and what was expected; where the two read alike, the first row that differs."""
    values = (failure.got, failure.expected)
    texts = [value.text if value else "" for value in values]
    tables = [value.table for value in values if value and value.table and value.table.marked]
    return list(map(_differing_row, tables)) if texts[0] == texts[1] and len(tables) == 2 else texts


def _differing_row(table: Table) -> str:
    row = table.marked[0][0]
    cells = (f"{column}={cell}" for column, cell in zip(table.columns, table.rows[row], strict=False))
    return f"row {table.index[row]}: {', '.join(cells)}"


def failure_facts(failure: Failure) -> list[Fact]:
    facts = [
        ("Call", failure.call),
        *zip(("Returned", "Expected"), _values(failure), strict=True),
        ("Problem", problem(failure)),
        *(("At", f"{line.place}: {line.text.strip()}") for line in failure.trace[-TRACE_LINES:]),
        ("Printed", "\n".join(failure.printed.strip().splitlines()[-3:])),
    ]
    return [fact for fact in facts if fact[1]]


def task_facts(task: TaskResult) -> list[Fact]:
    """Explain a task by its first visible failure and its likely cause."""
    facts = []
    check = failing_check(task.checks)
    failure = further_example(task) or (check.failure if check else None)
    if task.reason and not (failure and failure.summary == task.reason):
        facts.append(("Problem", task.reason))
    if failure:
        if check:
            facts.append(
                ("Check", check.title + " (shown on a smaller input)" * (failure is not check.failure))
            )
        facts += failure_facts(failure)
    if task.mistake and all(task.mistake.message != text for _, text in facts):
        facts.append(("Likely cause", task.mistake.message))
    if task.suspect and not (failure and task.suspect in failure.trace[-TRACE_LINES:]):
        facts.append(("Look at", f"{task.suspect.place}: {task.suspect.text}"))
    if task.fix_first:
        facts.append(("First", wording.fix_first(task.fix_first)))
    if task.followed_through:
        facts.append(("Follow-through", wording.follow_through(task.followed_through)))
    facts += [("Marker", str(remark)) for remark in task.remarks]
    if task.status == "not_graded":
        facts.append(("Not graded", wording.NOT_GRADED))
    if task.status == "unmarked":
        facts.append(("Not marked yet", wording.UNMARKED))
    return facts


def headline(task: TaskResult) -> str:
    """Say in a sentence or two why a task did not pass."""
    if task.by_person:
        return task.remarks[-1].text if task.remarks else "A person gave this mark."
    check = failing_check(task.checks)
    symptom = check.failure.summary if check and check.failure else ""
    hidden = next(
        (f"Fails a hidden check: {c.title}" for c in task.hidden_checks if c.status != "passed"), ""
    )
    cause = task.mistake.message if task.mistake else ""
    # The reason of a task that only failed says why it earns nothing, and the cause says what to mend.
    reason = "" if cause and task.status == "failed" else task.reason
    return reason or cause or symptom or hidden or f"{wording.VERDICTS[task.status].capitalize()}."


def task_text(task: TaskResult, hidden: bool) -> str:
    """Describe a task's visible checks and, with `hidden`, the verdicts of its hidden ones and its mark.

    Without `hidden` the text tells nothing of how the hidden checks went.
    """
    visible_failed = not task.checks or any(check.status != "passed" for check in task.checks)
    lines = []
    if hidden or not task.hidden_checks:
        score = (
            f"{wording.points(task.score)} of {wording.points(task.max_score)}{wording.bonus(task)} points"
        )
        lines.append(f"{task.name}: {wording.verdict(task)}, {score}")
    if hidden or visible_failed or not task.hidden_checks:
        lines += [f"{label}: {text}" for label, text in _task_wide(task)]
    lines += _check_lines(task.checks)
    if hidden:
        lines += [f"[{wording.VERDICTS[c.status]}] {c.title} (hidden)" for c in task.hidden_checks]
    return without_commands(printable("\n".join(lines)))


def _task_wide(task: TaskResult) -> list[Fact]:
    return task_facts(replace(task, checks=[], example=further_example(task)))


def _check_lines(checks: list[Check]) -> list[str]:
    lines, seen = [], set()
    for check in checks:
        lines.append(f"[{wording.VERDICTS[check.status]}] {check.title}")
        if check.failure and (cause := failure_cause(check.failure)) not in seen:
            seen.add(cause)
            lines += [
                f"    {label}: {text}".replace("\n", "\n      ")
                for label, text in failure_facts(check.failure)
            ]
    return lines
