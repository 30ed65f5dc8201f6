"""The words and numbers that every view shares, so that the views agree."""

from grader.model.results import Result, Status, TaskResult, maximum_of, rounded, total

VERDICTS: dict[Status, str] = {
    "passed": "passed",
    "failed": "failed",
    "error": "error",
    "timeout": "too slow",
    "missing": "not started",
    "unmarked": "waits for a marker",
    "not_graded": "not graded",
}
SYMBOLS: dict[Status, str] = {
    "passed": "✓",
    "failed": "✗",
    "error": "!",
    "timeout": "!",
    "missing": "·",
    "unmarked": "…",
    "not_graded": "?",
}
NOT_GRADED = "This is a fault of the grader or of a check, not of your work; tell your instructor."
HIDDEN = (
    "A hidden check runs your code on inputs that you do not see, so that it has to work in general. "
    "You get its title and its result, but not its inputs."
)
UNMARKED = "A person will mark this answer, so it has no points yet."


def shown_status(task: TaskResult) -> Status:
    """Return the status whose symbol and colour the task gets. A tick must mean that it is right."""
    return "unmarked" if task.form_only else task.status


def verdict(task: TaskResult) -> str:
    if task.form_only:
        return "answered; only marking shows if it is right"
    return "marked by a person" if task.by_person else VERDICTS[task.status]


def points(value: float | None) -> str:
    return "?" if value is None else f"{rounded(value):.10g}"


def signed(value: float) -> str:
    return f"{'-' if value < 0 else '+'}{points(abs(value))}"


def ledger(result: Result) -> list[tuple[str, str]]:
    """Return the figures that lead from the tasks to the total, each with its reason."""
    if not result.adjustments:
        return []
    lines = [(points(result.subtotal), "Subtotal of all tasks")]
    for adjustment in result.adjustments:
        unknown = adjustment.late and result.subtotal is None
        lines.append(("?" if unknown else signed(adjustment.points), adjustment.comment or "Adjustment"))
    unlimited = total([result.subtotal, *(adjustment.points for adjustment in result.adjustments)]) or 0
    return lines + [(signed(-unlimited), "A total is never below 0.")] * (unlimited < 0)


def waiting(result: Result) -> str:
    """Say which tasks wait for a person, and what the others earned; empty if none waits."""
    tasks = [task.id for task in result.tasks if task.status == "unmarked"]
    if not tasks:
        return ""
    said = f"{listed(tasks)} will be marked by a person."
    if marked := [task for task in result.tasks if task.score is not None]:
        earned, maximum = total(task.score for task in marked), maximum_of(marked)
        said += f" The tasks marked so far earn {points(earned)} of {points(maximum)} points."
    return said


def bonus(scored: object) -> str:
    """Return the words to put after a score, which say why the maximum leaves it out."""
    return " bonus" if getattr(scored, "bonus", False) else ""


def percent(part: float, whole: float) -> int:
    """Round to a whole percentage, keeping 0 for none and 100 for all."""
    if whole <= 0 or part <= 0:
        return 0
    return 100 if part >= whole else min(99, max(1, int(100 * part / whole + 0.5)))


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def listed(tasks: list[str], most: int = 6) -> str:
    """Name tasks in a sentence: `a`, `b` and `c`."""
    names = [f"`{task.rpartition('.')[2]}`" for task in tasks]
    if len(names) > most:
        names[most - 1 :] = [f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def fix_first(tasks: list[str]) -> str:
    return f"Fix {listed(tasks)} first: this task calls {'it' if len(tasks) == 1 else 'them'}."


def follow_through(tasks: list[str]) -> str:
    return f"Marked with a correct {listed(tasks)} in place of yours, so that one mistake costs only once."


def practice(result: Result) -> str:
    """Warn that a practice score is not the mark; empty for a real one."""
    if not result.practice:
        return ""
    if number := result.hidden_checks_left_out:
        verb = "is" if number == 1 else "are"
        return f"Practice score: {count(number, 'hidden check')} {verb} run at marking and not counted here."
    return "Practice score: hidden checks are run at marking and not counted here."


def clip(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 3]}..."
