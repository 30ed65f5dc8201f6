"""Times what a student waits for."""

import os
import pty
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import nbclient
from nbformat import v4
from tools import ENVIRONMENT, GRADE


def median(action: Callable[[], object], repeats: int = 7) -> float:
    seconds = []
    for _ in range(repeats + 1):
        started = time.perf_counter()
        action()
        seconds.append(time.perf_counter() - started)
    return statistics.median(seconds[1:])  # the first run compiles bytecode


def save_to_verdict(workspace: Path, topic: str) -> float:
    """Save a changed file under `grade watch` in a terminal, until the screen is redrawn."""
    file = workspace / "exercises" / f"{topic}.py"
    ours, theirs = pty.openpty()
    watch = subprocess.Popen(
        [GRADE, "watch", topic], cwd=workspace, env=ENVIRONMENT, stdin=theirs, stdout=theirs
    )
    os.close(theirs)

    def verdict() -> None:
        screen = b""
        while b"q quit" not in screen:
            screen += os.read(ours, 65536)

    verdict()
    seconds = []
    for number in range(11):
        time.sleep(1 if number == 0 else 0.4)
        started = time.perf_counter()
        file.write_text(f"{file.read_text()}\n# saved {number}\n")
        verdict()
        seconds.append(time.perf_counter() - started)
    os.write(ours, b"q")
    watch.wait()
    return statistics.median(seconds)


def notebook_check(workspace: Path, topic: str, task: str) -> tuple[float, float]:
    """Return the seconds that the first `check` in a kernel takes, and the second."""
    timed = f"started = time.perf_counter()\ncheck({task})\nprint(time.perf_counter() - started)"
    answers = (workspace / "exercises" / f"{topic}.py").read_text()
    sources = [f"import time\nfrom grader import check\n{answers}", timed, timed]
    notebook = v4.new_notebook(cells=list(map(v4.new_code_cell, sources)))
    nbclient.execute(notebook, cwd=str(workspace / "exercises"))
    first, second = (float(cell.outputs[-1].text) for cell in notebook.cells[1:])
    return first, second
