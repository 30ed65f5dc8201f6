"""Times the features that could grow badly, on made-up material of the usual size and of ten times that."""

import time
from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbformat import v4
from tools import GRADE, JOBS, run

from grader.files.disk import write_atomically

STUDENTS = 20
TABLE = "x\n" + "".join(f"{row * 7919 % 1000 / 10}\n" for row in range(1000))
READ = 'import pandas as pd\n\ntable = pd.read_csv("table.csv")'
FUNCTION = '''def above_{n}(values):
    """Return how many of the values are above {n}."""
    return sum(value {sign} {n} for value in values)'''
CHECKS = """
@visible
def test_few_{n}(above_{n}):
    above_{n}.matches_reference([{n}, {n} + 1, 0, 500])


def test_many_{n}(above_{n}, rng):
    above_{n}.matches_reference([{n}, *rng.integers(0, 2 * {n} + 9, 30).tolist()])
"""


def timings(work: Path, size: int) -> Iterator[tuple[str, float]]:
    """Yield each step with its seconds. `size` is the number of tasks of each kind, or of variants."""
    work.mkdir(parents=True)
    nbformat.write(_otter_source(size), work / "otter.ipynb")
    yield "grade import, N questions", _timed(work, "import", "otter.ipynb", "--course", "imported")

    course = _course(work / "tasks", _values(size, "") + _functions(size))
    yield "grade build, N values and N functions", _timed(course, "build")
    yield "grade audit, the same", _timed(course, "audit")
    yield "grade batch, all right", _batch(course, "right", size)
    yield "grade batch, the first value wrong (follow-through)", _batch(course, "chain", size, first="max")
    yield "grade batch, every function wrong (explanations)", _batch(course, "slips", size, sign=">=")

    drawn = f'other_data("table.csv", variants={size})\n'
    course = _course(work / "variants", drawn + _values(10, ", computed=True"))
    yield "grade build, N variants of 10 computed values", _timed(course, "build")
    yield "grade audit, the same", _timed(course, "audit")
    yield "grade batch, the same", _batch(course, "right", 10)


def _timed(folder: Path, *words: str) -> float:
    started = time.perf_counter()
    run([GRADE, *words], folder, (0, 1) if words[0] == "audit" else (0,))
    return time.perf_counter() - started


def _value(n: int, first: str = "mean") -> str:
    """Each value builds on the one before."""
    return (
        f"step_{n} = step_{n - 1} + table['x'].quantile({n} / 101)" if n else f"step_0 = table['x'].{first}()"
    )


def _values(size: int, options: str) -> str:
    tasks = (
        f'\n# Take step {n}.\n{_value(n)}  # SOLUTION\nvalue("step_{n}"{options})\n' for n in range(size)
    )
    return f"{READ}\n{''.join(tasks)}"


def _functions(size: int) -> str:
    return "".join(f"\n\n@task\n{FUNCTION}\n\n{CHECKS}".format(n=n, sign=">") for n in range(size))


def _course(root: Path, source: str) -> Path:
    head = '"""Growth"""\n\nfrom grader import other_data, task, value, visible\n\n'
    files = {"solutions/growth.py": head + source, "solutions/seed.txt": "1", "exercises/table.csv": TABLE}
    for name, text in files.items():
        write_atomically(root / name, text)
    return root


def _batch(course: Path, name: str, size: int, first: str = "mean", sign: str = ">") -> float:
    answers = [
        *(_value(n, first) for n in range(size)),
        *(FUNCTION.format(n=n, sign=sign) for n in range(size)),
    ]
    work = course.with_name(f"{course.name}-classes")
    for student in (f"s{number:02}" for number in range(STUDENTS)):
        text = "\n\n".join([f'STUDENT_ID = "{student}"', READ, *answers])
        write_atomically(work / name / student / "growth.py", text)
    return _timed(course, "batch", str(work / name), "--out", str(work / f"{name}-out"), "--jobs", str(JOBS))


def _otter_source(size: int) -> nbformat.NotebookNode:
    cells = [v4.new_code_cell("import numpy as np")]
    for n in range(size):
        cells += [
            v4.new_raw_cell(f"# BEGIN QUESTION\nname: q{n}"),
            v4.new_markdown_cell(f"Complete `times_{n}`."),
            v4.new_raw_cell("# BEGIN SOLUTION"),
            v4.new_code_cell(f"def times_{n}(x):\n    return np.multiply(x, {n + 2})  # SOLUTION"),
            v4.new_raw_cell("# END SOLUTION"),
            v4.new_raw_cell("# BEGIN TESTS"),
            v4.new_code_cell(f"assert np.isclose(times_{n}(1), {n + 2})"),
            v4.new_code_cell(f"# HIDDEN\nassert np.isclose(times_{n}(10), {10 * n + 20})"),
            v4.new_raw_cell("# END TESTS"),
            v4.new_raw_cell("# END QUESTION"),
        ]
    return v4.new_notebook(cells=cells)
