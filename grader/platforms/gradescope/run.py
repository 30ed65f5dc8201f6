"""Runs inside Gradescope's container: `python -m grader.platforms.gradescope.run grade|rehearse ROOT`."""

import os
import sys
import threading
import time
from pathlib import Path

import msgspec

from grader.course.layout import Course
from grader.execution.probe import verify_confinement
from grader.files.disk import write_atomically
from grader.grading.judge import Judge
from grader.intake.archive import read_submission
from grader.model import limits
from grader.model.errors import FairmarkError
from grader.model.kinds import kind
from grader.model.results import Note, TaskResult
from grader.model.settings import Settings
from grader.platforms.gradescope.results import results
from grader.platforms.gradescope.settings import FILE, GradescopeOptions

# Gradescope's clock starts before this program does, and its timeout scores 0.
_SHARE_OF_THE_TIME = 0.9
# What the judge, the warm server and Gradescope's own harness need beside student code.
_RESERVED_MB = 448
# The limit counts address space, and these alone would map all of it if a runner had to load them.
_LARGE_LIBRARIES = ("numpy", "pandas", "scipy.stats", "sklearn.ensemble", "matplotlib.pyplot")


class ResultsFile:
    """Keeps results.json up to date with the marks earned so far."""

    def __init__(self, path: Path, points: dict[str, float]) -> None:
        self.path = path
        self._points = points
        self._graded: dict[str, TaskResult] = {}
        self._notes: list[Note] = []
        self._started = time.monotonic()
        self._lock = threading.RLock()

    @property
    def not_graded(self) -> list[str]:
        return [task.id for task in self._graded.values() if task.status == "not_graded"]

    def fault(self) -> str:
        """Tell the instructor what has no mark, and what the other tasks earned."""
        marks = [
            f"{t.id}: {t.score:g} of {t.max_score:g}" for t in self._graded.values() if t.score is not None
        ]
        said = f"No results were written, as a fault left {', '.join(self.not_graded)} without a mark."
        return "\n".join([said, *marks])

    def add(self, *tasks: TaskResult, notes: list[Note] | None = None) -> None:
        with self._lock:
            self._graded |= {task.id: task for task in tasks}
            self._notes = notes or self._notes
            if self.not_graded:
                # Gradescope has no blank mark: it would add up the other tasks, and call that the total.
                self.path.unlink(missing_ok=True)
                return
            content = results(self._points, self._graded, self._notes, time.monotonic() - self._started)
            write_atomically(self.path, msgspec.json.encode(content))

    def stop(self) -> None:
        """End the program with the marks as they stand. The server and its runners end with it."""
        with self._lock:
            self.add()
            if self.not_graded:
                print(self.fault(), file=sys.stderr, flush=True)
            os._exit(FairmarkError.exit_status if self.not_graded else 0)


def grade(root: Path, course: Course, settings: GradescopeOptions) -> None:
    specs = [course.key(topic).topic for topic in settings.topics]
    points = {
        f"{s.name}.{t.name}": 0 if kind(t).by_person else t.required_points for s in specs for t in s.tasks
    }
    file = ResultsFile(root / "results" / "results.json", points)
    deadline = threading.Timer(settings.minutes * 60 * _SHARE_OF_THE_TIME, file.stop)
    deadline.start()
    memory = min(limits.MEMORY_BYTES, (settings.memory_mb - _RESERVED_MB) * limits.MB)
    try:
        submission = read_submission("submission", root / "submission")
        once = Settings(hidden=True, confined=True, memory_bytes=memory, keeps_runners=False)
        with Judge(course, once) as judge:
            verify_confinement(judge.server, [course.solutions, root / "results", root / "submission"])
            judge.server.preload(_LARGE_LIBRARIES)
            graded = judge.grade(submission, settings.topics, on_task=file.add)
            file.add(*graded.result.tasks, notes=graded.result.notes)
            if file.not_graded:
                raise FairmarkError("\n".join([file.fault(), *graded.attention]))
            print(*graded.attention, sep="\n")  # only instructors see this output
    except Exception:
        # Without the file, Gradescope reports an autograder error instead of a mark.
        file.path.unlink(missing_ok=True)
        raise
    finally:
        deadline.cancel()


def rehearse(course: Course, settings: GradescopeOptions) -> None:
    with Judge(course, Settings(hidden=True, confined=False)) as judge:
        for topic in settings.topics:
            judge.topic(topic).rehearse()
            print(f"{topic}: the reference passes every check.")


def main(action: str, root: Path) -> None:
    settings = msgspec.json.decode((root / "source" / FILE).read_bytes(), type=GradescopeOptions)
    course = Course(root / "source" / "course")
    if action == "rehearse":
        rehearse(course, settings)
    else:
        grade(root, course, settings)


if __name__ == "__main__":
    try:
        main(sys.argv[1], Path(sys.argv[2]))
    except FairmarkError as error:
        print(error, file=sys.stderr)
        sys.exit(error.exit_status)
