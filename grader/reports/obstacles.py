"""What the marking machine did not give to a class's work, grouped by cause, with the remedy."""

import re
from collections.abc import Iterable

from msgspec import Struct

from grader.model.graded import Obstacle
from grader.reports.wording import clip

# A name comes from a student's code, so no remedy repeats it in a command.
_ADVICE = {
    "library": (
        "The work imports {name}, which is not installed on the marking machine.",
        "If your course allows this library, install it as its own documentation says, and grade again. "
        "Do not install a package only because it has this name: the name comes from a student's code. "
        "It may be a typing mistake, or a file that the student did not hand in.",
    ),
    "file": (
        "The work opens {name}, which it may not use at marking.",
        "If every student may read this file, put it in the course's `datasets` folder and grade again. "
        "Otherwise ask the student to hand it in with their work.",
    ),
    "network": (
        "The work uses the network, which is closed at marking.",
        "If it downloads data, put a copy in the course's `datasets` folder, and have students read that.",
    ),
    "process": (
        "The work starts another program, which is not allowed at marking.",
        "Ask the student to do that step in Python, or to remove it if the answer does not need it.",
    ),
    "system call": (
        "The work asks the operating system for something that is not allowed at marking.",
        "The student's page shows the error. If a library of your course causes it, report it to fairmark.",
    ),
}
_BY_HAND = "You can also read the work and add an adjustment to the policy."


class Hindrance(Struct):
    """One obstacle and all who met it. The texts are plain, and quote students' code."""

    problem: str
    remedy: str
    students: list[str]


def by_obstacle(students: Iterable[tuple[str, Iterable[Obstacle]]]) -> list[Hindrance]:
    """Group each student's obstacles over the class, the most common first."""
    groups: dict[str, Hindrance] = {}
    for student, obstacles in students:
        for problem, remedy in dict(map(_advice, obstacles)).items():
            groups.setdefault(problem, Hindrance(problem, remedy, [])).students.append(student)
    return sorted(groups.values(), key=lambda group: (-len(group.students), group.problem))


def _advice(obstacle: Obstacle) -> tuple[str, str]:
    problem, remedy = _ADVICE[obstacle.cause]
    # One file lies in a different folder on each student's laptop.
    name = re.split(r"[/\\]", obstacle.name.rstrip("/\\"))[-1]
    name = clip(" ".join(name.replace("`", "'").split()), 80)
    problem = problem.format(name=f"`{name}`" if name else f"a {obstacle.cause}")
    return problem, remedy if obstacle.cause == "library" else f"{remedy} {_BY_HAND}"
