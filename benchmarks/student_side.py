"""Times what a student waits for."""

import os
import pty
import re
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


def save_to_verdict(workspace: Path, topic: str, tasks: list[str]) -> tuple[float, float]:
    """Edit each function in turn under `grade watch` in a terminal.

    Return the median seconds from a save to that function's verdict, and to the final screen.
    """
    file = workspace / "exercises" / f"{topic}.py"
    ours, theirs = pty.openpty()
    watch = subprocess.Popen(
        [GRADE, "watch", topic], cwd=workspace, env=ENVIRONMENT, stdin=theirs, stdout=theirs
    )
    os.close(theirs)
    screen = bytearray()

    def wait_for(pattern: bytes) -> float:
        while not re.search(pattern, screen):
            screen.extend(os.read(ours, 65536))
        return time.perf_counter()

    wait_for(b"q quit")
    first, final = [], []
    for task in [task for task in tasks if f"def {task}(" in file.read_text()] * 2:
        time.sleep(0.6 if first else 2)
        screen.clear()
        edited = re.sub(rf"(?ms)^def {task}\(.*?:\n", "\\g<0>    unused = 0\n", file.read_text())
        started = time.perf_counter()
        file.write_text(edited)
        first.append(wait_for(b"other tasks|q quit") - started)
        final.append(wait_for(b"q quit") - started)
    os.write(ours, b"q")
    watch.wait()
    return statistics.median(first), statistics.median(final)


def notebook_check(workspace: Path, topic: str, task: str) -> tuple[float, float]:
    """Return the seconds that the first `check` in a kernel takes, and the second."""
    timed = f"started = time.perf_counter()\ncheck({task})\nprint(time.perf_counter() - started)"
    answers = (workspace / "exercises" / f"{topic}.py").read_text()
    sources = [f"import time\nfrom grader import check\n{answers}", timed, timed]
    notebook = v4.new_notebook(cells=list(map(v4.new_code_cell, sources)))
    nbclient.execute(notebook, cwd=str(workspace / "exercises"))
    first, second = (float(cell.outputs[-1].text) for cell in notebook.cells[1:])
    return first, second
