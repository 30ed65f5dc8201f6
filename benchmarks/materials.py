"""What every tool is given: the same cases and the same students, derived from one course."""

import pickle
import random
import shutil
from pathlib import Path
from typing import Any

import nbformat

from grader.authoring.build import build
from grader.authoring.compose import compose
from grader.authoring.reference import Reference
from grader.checking.case_run import CallRun
from grader.checking.values import example_of
from grader.course.layout import Course
from grader.execution import wire
from grader.grading.judge import Judge
from grader.model.settings import Settings

HERE = Path(__file__).resolve().parent
WRONG_SHARE = 0.25  # of the answers to tasks that have a known mistake

ENDLESS = "\ndef entropy(labels):\n    while True:\n        pass\n"
TRAINING = """
from sklearn.datasets import load_digits
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV
search = GridSearchCV(RandomForestClassifier(), {"max_depth": range(2, 20)})
search.fit(*load_digits(return_X_y=True))
print(search.best_params_, gini(list(search.predict(load_digits().data))))
"""


def assignment(folder: Path) -> Course:
    """Return a built copy of the eight-function assignment."""
    course = Course(Path(shutil.copytree(HERE / "assignment", folder)))
    shutil.copy(HERE.parent / "datasets" / "breast_cancer.csv", course.datasets)
    list(build(course))
    return course


def export_cases(course: Course, topics: list[str], folder: Path, *, hidden: bool = True) -> dict[str, int]:
    """Write the calls that the checks make, with their answers. Return each task's count of cases."""
    cases: dict[str, list[Any]] = {}
    with Judge(course, Settings(hidden=True)) as judge:
        for suite in (judge.topic(name).suite for name in topics):
            for task in suite.topic.tasks:
                checks = [
                    c for c in suite.functions(task.name) if not c.is_picture and (hidden or not c.hidden)
                ]
                scripts = [suite.scripts[case] for check in checks for case in check.cases]
                cases[f"{suite.topic.name}.{task.name}"] = [_calls(script.calls) for script in scripts]
    shutil.copytree(HERE / "peer_side", folder)
    (folder / "cases.pickle").write_bytes(pickle.dumps(cases))
    return {task: len(own) for task, own in cases.items()}


def _calls(steps: list[CallRun]) -> list[Any]:
    """Where a check asserts properties of an answer, the other tools only make the call."""
    asked = [step for step in steps if step.request.mode != "reference"]
    numbers = {step.request.slot: number for number, step in enumerate(asked)}
    return [
        (
            numbers[step.request.target[0]] if step.request.target else None,
            step.request.member,
            step.request.arguments and wire.decode(step.request.arguments, lambda _: None),
            example_of(step.answer.value) if step.request.mode == "compare" else None,
        )
        for step in asked
    ]


def write_class(
    course: Course,
    topics: list[str],
    size: int,
    folder: Path,
    *,
    notebooks: bool = False,
    unruly: bool = False,
) -> list[Path]:
    """Write `size` different students. If unruly, a tenth loop forever or train models at top level."""
    references = [Reference(course, topic) for topic in topics]
    students = [folder / f"s{number:04}" for number in range(size)]
    for number, student in enumerate(students):
        student.mkdir(parents=True)
        luck = random.Random(number)
        for reference in references:
            forms = luck.sample(reference.wrong_forms, len(reference.wrong_forms))
            wrong = {task for task in reference.tasks if luck.random() < WRONG_SHARE}
            mistakes = {form.task: form.definition for form in forms if form.task in wrong}
            source = f'STUDENT = "{student.name}"\n\n\n'
            # Other right answers differ from the reference's in their last bits, and in their speed.
            if other := luck.choice([None, *course.alternatives(reference.topic)]):
                source += f"{other.read_text('utf-8')}\n\n"
                source += compose(reference, mistakes, mistakes) if mistakes else ""
            else:
                source += compose(reference, reference.tasks, mistakes)
            if unruly and number % 10 == 0:
                source += ENDLESS if number % 20 else TRAINING
            if notebooks:
                cells = [nbformat.v4.new_code_cell(block.strip()) for block in source.split("\n\n\n")]
                nbformat.write(nbformat.v4.new_notebook(cells=cells), student / f"{reference.topic}.ipynb")
            else:
                (student / f"{reference.topic}.py").write_text(source, "utf-8")
    return students
