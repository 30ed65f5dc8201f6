"""Runs each grader on a class by its fastest route, and reports the time and who passed what."""

import ctypes
import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import time
import zipfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from pathlib import Path

import nbformat
from nbformat import v4

from grader.course.layout import Course

GRADE = str(Path(sys.executable).with_name("grade"))
JOBS = 2
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
ENVIRONMENT |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MPLBACKEND": "Agg"}
Command = Sequence[str | Path]
_SET_CHILD_SUBREAPER = 36


@dataclass
class Run:
    seconds: float
    cpu_seconds: float
    students: int
    passed: dict[str, set[str]] = field(default_factory=dict)  # student -> names of the tasks with full marks

    @property
    def each(self) -> float:
        return self.seconds / self.students

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s (CPU {self.cpu_seconds:.1f} s)"


class Stopwatch:
    """Measures wall time, and the CPU time of all processes started meanwhile, which load distorts less."""

    def __init__(self) -> None:
        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # or an orphan's time would be lost
        self._cpu, self._wall = self._children(), time.perf_counter()

    def stop(self, students: list[Path]) -> Run:
        return Run(time.perf_counter() - self._wall, self._children() - self._cpu, len(students))

    def _children(self) -> float:
        time.sleep(0.2)  # for the last of them to end
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
        return os.times().children_user + os.times().children_system


def run(command: Command, cwd: Path | None = None, allowed: Sequence[int] = (0,), **variables: str) -> str:
    done = subprocess.run(
        command, cwd=cwd, env=ENVIRONMENT | variables, capture_output=True, text=True, check=False
    )
    if done.returncode not in allowed:
        sys.exit(
            f"{command[:3]} ended with status {done.returncode}:\n{done.stdout[-2000:]}{done.stderr[-2000:]}"
        )
    return done.stdout


def install_peers(folder: Path) -> Path:
    """Install the other tools with the library versions that fairmark has here. Return their bin folder."""
    same = [
        f"{name}=={version(name)}"
        for name in ("numpy", "pandas", "scikit-learn", "scipy", "matplotlib", "pytest")
    ]
    uv = [sys.executable, "-m", "uv"]
    # Plain pytest gets an environment of its own, where no other tool's plugin slows its start.
    for name, extra in (("pytest", []), ("notebooks", ["otter-grader", "nbgrader", "ipykernel"])):
        run([*uv, "venv", "--allow-existing", "--python", sys.executable, folder / name])
        run(
            [
                *uv,
                "pip",
                "install",
                "--compile-bytecode",
                "--python",
                folder / name / "bin/python",
                *same,
                *extra,
            ]
        )
    return folder


def fairmark(course: Course, topics: list[str], students: list[Path], out: Path, *options: str) -> Run:
    command: Command = [GRADE, "batch", students[0].parent, "--out", out, "--topics", ",".join(topics)]
    watch = Stopwatch()
    run([*command, *(options or ("--jobs", str(JOBS)))], course.root)
    result = watch.stop(students)
    for student in students:
        tasks = json.loads((out / "students" / student.name / "results.json").read_bytes())["tasks"]
        # The other tools have no follow-through.
        own = [task for task in tasks if task["status"] == "passed" and not task["followed_through"]]
        result.passed[student.name] = {task["id"].partition(".")[2] for task in own}
    return result


def pytest_command(peers: Path) -> Command:
    return [peers / "pytest/bin/pytest", "-q", "--tb=no", "-rf", "-p", "no:cacheprovider", "plain_checks.py"]


def plain_pytest(peers: Path, cases: Path, tasks: dict[str, int], students: list[Path]) -> Run:
    def grade(student: Path) -> set[str]:
        output = run(pytest_command(peers), cases, (0, 1), STUDENT=str(student))
        return {task.partition(".")[2] for task in tasks} - set(re.findall(r"test_case\[\w+\.(\w+)-", output))

    (cases / "pytest.ini").write_text("[pytest]\n")
    grade(students[0])  # compiles the checks
    watch = Stopwatch()
    with ThreadPoolExecutor(JOBS) as pool:  # as `xargs -P2` would
        passed = dict(zip((student.name for student in students), pool.map(grade, students), strict=True))
    return replace(watch.stop(students), passed=passed)


def _in_shares(command: Command, students: list[Path], cases: Path, **variables: str) -> tuple[Run, str]:
    watch, jobs = Stopwatch(), range(min(JOBS, len(students)))
    with ThreadPoolExecutor(JOBS) as pool:
        shares = pool.map(lambda job: run([*command, *students[job::JOBS]], cases, **variables), jobs)
        output = "".join(shares)
    return watch.stop(students), output


def floor(peers: Path, cases: Path, students: list[Path]) -> Run:
    return _in_shares([peers / "pytest/bin/python", "floor.py"], students, cases)[0]


def _notebook_variables(peers: Path, cases: Path) -> dict[str, str]:
    return {"PYTHONPATH": str(cases), "PATH": f"{peers / 'notebooks/bin'}{os.pathsep}{os.environ['PATH']}"}


def otter(peers: Path, cases: Path, tasks: dict[str, int], students: list[Path]) -> Run:
    with zipfile.ZipFile(cases / "autograder.zip", "w") as archive:
        archive.writestr("otter_config.json", json.dumps({"print_summary": False, "print_score": False}))
        for table in cases.glob("*.csv"):
            archive.write(table, f"files/{table.name}")
        for task, count in tasks.items():
            name = task.partition(".")[2]
            text = (
                f"import cases\nfrom otter.test_files import test_case\nOK_FORMAT = False\nname = {name!r}\n"
            )
            for n in range(count):
                text += f"@test_case()\ndef test_{n}({name}):\n"
                text += f"    cases.run({name}, cases.CASES[{task!r}][{n}])\n"
            archive.writestr(f"tests/{name}.py", text)
    command = [peers / "notebooks/bin/python", "otter_worker.py", cases / "autograder.zip"]
    timed, output = _in_shares(command, students, cases, **_notebook_variables(peers, cases))
    rows = [json.loads(line) for line in output.splitlines() if line.startswith('["')]
    return replace(timed, passed={student: set(names) for student, names in rows})


def nbgrader(peers: Path, cases: Path, tasks: dict[str, int], students: list[Path]) -> Run:
    def cell(source: str, name: str, is_test: bool) -> nbformat.NotebookNode:
        flags = {"grade": is_test, "solution": not is_test, "locked": is_test, "task": False}
        details = {"schema_version": 3, "grade_id": name, **flags, **({"points": 1} if is_test else {})}
        return v4.new_code_cell(source, metadata={"nbgrader": details})

    def command(*words: str) -> None:
        run([peers / "notebooks/bin/nbgrader", *words, "hw"], root, **_notebook_variables(peers, cases))

    root = cases / "nbgrader"
    (root / "source/hw").mkdir(parents=True)
    test = "import cases\nfor case in cases.CASES[{0!r}]:\n    cases.run({1}, case)"
    names = {task: task.partition(".")[2] for task in tasks}
    cells = [cell("", "answers", False), *(cell(test.format(*pair), pair[1], True) for pair in names.items())]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    nbformat.write(v4.new_notebook(cells=cells, metadata=kernel), root / "source/hw/hw.ipynb")
    for table in cases.glob("*.csv"):
        shutil.copy(table, root / "source/hw")
    command("generate_assignment")
    for student in students:
        folder = Path(shutil.copytree(root / "release/hw", root / "submitted" / student.name / "hw"))
        notebook = nbformat.read(folder / "hw.ipynb", 4)
        file = next(student.glob("*.*"))
        if file.suffix == ".py":
            notebook.cells[0].source = file.read_text("utf-8")
        else:
            notebook.cells[1:1] = nbformat.read(file, 4).cells
        nbformat.write(notebook, folder / "hw.ipynb")
    watch = Stopwatch()
    command("autograde")
    command("generate_feedback")
    result = replace(watch.stop(students), passed={student.name: set() for student in students})
    query = """select a.student_id, c.name from grade g join base_cell c on c.id = g.cell_id
        join submitted_notebook n on n.id = g.notebook_id
        join submitted_assignment a on a.id = n.assignment_id
        where g.auto_score = 1"""
    for student_id, name in sqlite3.connect(root / "gradebook.db").execute(query):
        result.passed[student_id].add(name)
    return result
