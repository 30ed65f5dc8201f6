"""Runs an imported notebook once, and tries its tests on the author's own answers."""

import re
import tempfile
from pathlib import Path

from grader.authoring.importers.notebook import TopicNotebook, TrialResult
from grader.course.layout import Course
from grader.files.disk import write_atomically
from grader.grading.judge import Judge
from grader.model.errors import CourseError
from grader.model.settings import Settings


def try_out(name: str, notebook: TopicNotebook, files: dict[str, bytes]) -> TrialResult:
    """Use a scratch course, so that nothing is written for a notebook that cannot be imported."""
    with tempfile.TemporaryDirectory() as scratch:
        course = Course(Path(scratch))
        course.exercises.mkdir()
        for file, content in {**files, f"solutions/{name}.ipynb": notebook.text(None).encode()}.items():
            write_atomically(course.root / file, content)
        return _tried(course, name, notebook)


def _tried(course: Course, name: str, notebook: TopicNotebook) -> TrialResult:
    trial = TrialResult()
    with Judge(course, Settings(hidden=True, confined=False, seed="trial")) as judge:
        topic = judge.topic(name)
        trial.errors = {notebook.origins[cell - 1]: error for cell, error in topic.tolerated.items()}
        suite = topic.suite
        cases = {case.item.name: case for function in suite.checks.functions for case in function.cases}
        for question in notebook.assignment.questions:
            for number, test in enumerate(question.tests, 1):
                problems = []
                for way in range(len(notebook.translations[test])):
                    case = cases[f"test_{question.name}_{number}_{way}"]
                    try:
                        suite.rehearse(case)
                    except CourseError as error:
                        problems.append(
                            re.sub(r"^.*?line \d+: (\w+ fails on the reference.*?\. )?", "", str(error))
                        )
                        continue
                    calls = suite.scripts[case].calls if case in suite.scripts else []
                    spent = sum(call.answer.reply.seconds + 0.0002 for call in calls)
                    trial.seconds[question.name] = trial.seconds.get(question.name, 0) + spent
                    trial.chosen[test] = way
                    break
                else:
                    trial.failures[test] = " ".join(problems[0].split())[:200]
    return trial
