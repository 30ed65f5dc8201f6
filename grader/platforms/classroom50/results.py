"""A result as Classroom 50's result.json."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from grader.model.errors import InputError
from grader.model.results import Result, TaskResult, rounded
from grader.reports.text import headline, printable

# The format has only whole numbers, and rounding to whole points would change marks.
UNITS_PER_POINT = 100

_COPIED = {
    "classroom": "CLASSROOM",
    "assignment": "ASSIGNMENT",
    "submission": "SUBMISSION_TAG",
    "commit": "COMMIT_URL",
    "release": "RELEASE_URL",
}


def identity(environment: Mapping[str, str]) -> dict[str, str]:
    """Return the fields that say whose submission this is. The service overwrites the last three."""
    if missing := [name for name in _COPIED.values() if not environment.get(name)]:
        raise InputError(f"This script is run by Classroom 50, which sets {', '.join(missing)}.")
    return {
        "schema": "classroom50/result/v1",
        **{field: environment[name] for field, name in _COPIED.items()},
        "review": environment.get("REVIEW_URL") or environment["COMMIT_URL"],
        "owner": environment.get("OWNER") or environment.get("USERNAME") or "unknown",
        "assignment_type": environment.get("ASSIGNMENT_TYPE") or "individual",
        "datetime": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
    }


def scores(result: Result) -> dict[str, Any]:
    # The format has no blank score, so a task that a person marks is in neither sum.
    tests = [_test(task) for task in result.tasks if task.status != "unmarked" and task.kind != "written"]
    # Nor has it a score above a maximum, so bonus points can only make up for lost ones.
    spare = round(sum(task.score or 0 for task in result.tasks if task.bonus) * UNITS_PER_POINT)
    for test in tests:
        if extra := min(spare, test["max-score"] - test["score"]):
            spare -= extra
            test["score"] += extra
            test["message"] += f" Its score includes {extra / UNITS_PER_POINT:g} of your bonus points."
    return {field: sum(test[field] for test in tests) for field in ("score", "max-score")} | {"tests": tests}


def _test(task: TaskResult) -> dict[str, Any]:
    passed = task.status == "passed"
    return {
        "test-name": task.id,
        "passed": passed,
        "score": 0 if task.bonus else round(rounded(task.score or 0) * UNITS_PER_POINT),
        "max-score": round(rounded(task.required_points) * UNITS_PER_POINT),
        "message": "" if passed else printable(headline(task)),
    }
