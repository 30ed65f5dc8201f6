"""Tells a student that their work needs something which the grader does not give it."""

from grader.model.graded import Obstacle
from grader.model.results import Note

_MESSAGES = {
    "library": "Your code needs the library `{}`, which is not installed here.",
    "process": "Your code starts another program. That is not allowed at marking.",
    "network": "Your code uses the network. Marking has none, so keep the data in a file beside your work.",
    "file": "Your code uses `{}`. Marking has only the course's data and the files that you hand in.",
    "system call": "Your code asks the system for something that is not allowed at marking.",
}


def obstacle_note(obstacle: Obstacle) -> Note:
    return Note(_MESSAGES[obstacle.cause].format(obstacle.name[:200]), serious=True)
