"""The notebook assignment of homework.toml: its course, its students, and the other tools' tests."""

import pickle
import random
import shutil
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import nbformat
import numpy as np
import pandas as pd
from materials import HERE, WRONG_SHARE
from nbformat import v4

from grader.authoring.build import build
from grader.course.layout import Course
from grader.model.kinds import WRITE_HERE

TOPIC, DATA, ROWS = "bikes", "trips.csv", 20_000
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}


@dataclass
class Question:
    name: str
    text: str
    right: list[str]
    wrong: list[str]
    kind: str = "value"
    cases: list[list[Any]] = field(default_factory=list)


_TEXT = tomllib.loads((HERE / "homework.toml").read_text("utf-8"))
QUESTIONS = [Question(**question) for question in _TEXT["question"]]
NOT_FOR_PEERS = {question.name for question in QUESTIONS if question.kind in ("plot", "written")}


def assignment(folder: Path) -> Course:
    cells = [
        v4.new_markdown_cell("# Bike trips\n\nThe table is made up for this exercise."),
        v4.new_code_cell("import pytest\n\nfrom grader import task, value, visible, written"),
        v4.new_code_cell(_TEXT["setup"]),
    ]
    for question in QUESTIONS:
        cells += _source_cells(question)
    for part in ("solutions", "exercises"):
        (folder / part).mkdir(parents=True)
    shutil.copy(HERE / "assignment/solutions/seed.txt", folder / "solutions")
    _trips().to_csv(folder / "exercises" / DATA, index=False)
    nbformat.write(v4.new_notebook(cells=cells, metadata=KERNEL), folder / "solutions" / f"{TOPIC}.ipynb")
    list(build(Course(folder)))
    return Course(folder)


def _trips() -> pd.DataFrame:
    rng = np.random.default_rng(0)
    hours = rng.normal(rng.choice([8, 17], ROWS), 3) % 24 + 24 * rng.integers(365, size=ROWS)
    km = rng.gamma(2, 1.5, ROWS).round(2)
    minutes = (4 * km + rng.lognormal(1.5, 1.4, ROWS)).round(1)
    return pd.DataFrame(
        {
            "start": (pd.Timestamp("2024-01-01") + pd.to_timedelta(hours, "h")).round("s"),
            "station": rng.choice([f"Station {number:02}" for number in range(30)], ROWS),
            "rider": rng.choice(["member", "casual"], ROWS, p=[0.7, 0.3]),
            "km": km,
            "minutes": np.where(rng.random(ROWS) < 0.03, np.nan, minutes),
            "temperature": np.where(rng.random(ROWS) < 0.2, np.nan, rng.normal(14, 7, ROWS).round(1)),
        }
    )


def _source_cells(question: Question) -> list[Any]:
    name, answer = question.name, question.right[0]
    marked = f"### BEGIN SOLUTION\n{answer}\n### END SOLUTION"
    if question.kind == "written":
        return [v4.new_markdown_cell(f"{question.text}\n\n{marked}"), v4.new_code_cell(f'written("{name}")')]
    if question.kind == "function":
        header, body = answer.split("\n", 1)
        marked = f"@task\n{header}\n    ### BEGIN SOLUTION\n{body}\n    ### END SOLUTION"
        declaration = "\n\n\n".join(
            f'{mark}@pytest.mark.parametrize("case", {cases})\n'
            f"def test_{label}({name}, case):\n    {name}.matches_reference(*case)"
            for mark, label, cases in (
                ("@visible\n", "visible", question.cases[:2]),
                ("", "hidden", question.cases[2:]),
            )
        )
    else:
        declaration = f'value(plot=True, name="{name}")' if question.kind == "plot" else f'value("{name}")'
    return [v4.new_markdown_cell(question.text), v4.new_code_cell(marked), v4.new_code_cell(declaration)]


def write_class(course: Course, size: int, folder: Path) -> list[Path]:
    """Fill in the handout `size` times, each with its own answers and its own cells of exploration."""
    students = [folder / f"s{number:04}" for number in range(size)]
    questions = {f"task-{question.name}": question for question in QUESTIONS}
    for number, student in enumerate(students):
        luck, notebook = random.Random(number), nbformat.read(course.notebook(TOPIC), 4)
        handout, notebook.cells = notebook.cells, []
        for cell in handout:
            if question := questions.get(cell.id):
                if luck.random() < 0.3:
                    notebook.cells.append(v4.new_code_cell(_one_of(_TEXT["scratch"], luck)))
                answer = _one_of(question.wrong if luck.random() < WRONG_SHARE else question.right, luck)
                is_prose = question.kind == "written"
                cell.source = cell.source.replace(f"*{WRITE_HERE}*", answer) if is_prose else answer
            notebook.cells.append(cell)
        student.mkdir(parents=True)
        nbformat.write(notebook, student / f"{TOPIC}.ipynb")
    return students


def _one_of(texts: list[str], luck: random.Random) -> str:
    return luck.choice(texts).replace("{n}", str(luck.randint(5, 40)))


def for_peers(course: Course, students: list[Path], folder: Path) -> tuple[dict[str, int], list[Path]]:
    """Write the other tools' cases and notebooks. Return each task's count of cases, and the class."""
    shutil.copytree(HERE / "peer_side", folder)
    shutil.copy(course.exercises / DATA, folder)
    right: dict[str, Any] = {}
    exec(_TEXT["setup"].replace(DATA, str(folder / DATA)), right)
    cases: dict[str, list[Any]] = {}
    for question in (question for question in QUESTIONS if question.name not in NOT_FOR_PEERS):
        exec(question.right[0], right)
        answer = right[question.name]
        calls = [[(None, "", (case, {}), answer(*case))] for case in question.cases]
        cases[f"{TOPIC}.{question.name}"] = calls or [[(None, "", None, answer)]]
    (folder / "cases.pickle").write_bytes(pickle.dumps(cases))
    for student in students:
        notebook = nbformat.read(student / f"{TOPIC}.ipynb", 4)
        notebook.cells = [cell for cell in notebook.cells if not cell.id.startswith(("setup", "check"))]
        (folder / "class" / student.name).mkdir(parents=True)
        nbformat.write(notebook, folder / "class" / student.name / f"{TOPIC}.ipynb")
    return {task: len(own) for task, own in cases.items()}, [folder / "class" / s.name for s in students]
