"""Results as Gradescope's results.json."""

from typing import Any

from grader.model.results import Note, TaskResult, rounded
from grader.reports.text import printable, task_text
from grader.reports.wording import listed

Json = dict[str, Any]

_NOT_REACHED = "Time ran out before this task was graded."


def results(
    points: dict[str, float], graded: dict[str, TaskResult], notes: list[Note], seconds: float
) -> Json:
    """`points` has every assigned task, and `graded` those that have a mark so far."""
    tests = [
        test
        for task, maximum in points.items()
        for test in (
            _tests(graded[task]) if task in graded else [_test(task, False, 0, maximum, _NOT_REACHED)]
        )
    ]
    lines = [f"{note.place}: {note.message}" if note.place else note.message for note in notes]
    if unreached := [task for task in points if task not in graded]:
        lines.insert(
            0, f"Time ran out before {listed(unreached)}. Fix any code that is slow, and submit again."
        )
    if any(task.hidden_checks for task in graded.values()):
        lines.append("Hidden checks count too. They and your total appear when the grades are published.")
    return {
        # Gradescope's default for the top level would render a student's text as HTML.
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "output": printable("\n".join(lines)),
        "execution_time": round(seconds),
        "tests": tests,
        "extra_data": {"not_reached": unreached},
    }


def _tests(task: TaskResult) -> list[Json]:
    """Split a task into what its student sees at once and what they see after publication."""
    shown = task_text(task, hidden=False)
    if task.score is None or task.kind == "written":
        # A person marks it, and its points come from a question of Gradescope's own.
        said = "An answer was found." if task.status == "unmarked" else "No answer was found."
        return [{"name": task.id, "output": f"{said} A person marks this task.", "visibility": "visible"}]
    if not task.hidden_checks:
        return [_test(task.id, task.status == "passed", task.score, task.required_points, shown)]
    score, maximum = sum(c.score for c in task.checks), sum(c.max_score for c in task.checks)
    maximum = 0.0 if task.bonus else maximum  # Gradescope takes a score above the maximum as extra credit
    hidden = _test(
        f"{task.id} (hidden checks)",
        all(check.status == "passed" for check in task.hidden_checks),
        task.score - score,
        task.required_points - maximum,
        task_text(task, hidden=True),
    )
    visible = _test(task.id, all(check.status == "passed" for check in task.checks), score, maximum, shown)
    return [visible, hidden | {"visibility": "after_published"}]


def _test(name: str, passed: bool, score: float, maximum: float, output: str) -> Json:
    return {
        "name": name,
        "score": rounded(score),
        "max_score": rounded(maximum),
        "status": "passed" if passed else "failed",
        "output": output,
        "visibility": "visible",
    }
