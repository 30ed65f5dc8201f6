"""Runs an imported notebook once, and tries its tests on the author's own answers."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from grader.authoring.importers.notebook import TopicNotebook, TrialResult
from grader.course.layout import Course
from grader.course.leaks import leaks
from grader.files.disk import write_atomically
from grader.grading.judge import Judge
from grader.model.errors import CourseError
from grader.model.settings import Settings


def try_out(name: str, notebook: TopicNotebook, files: dict[str, bytes]) -> TrialResult:
    with _scratch_course(name, notebook.text(None), files) as course:
        return _tried(course, name, notebook)


def secrets_in(
    files: dict[str, bytes], name: str, notebook: TopicNotebook, course: Course
) -> dict[bytes, str]:
    """Say, by its content, what a file for students gives away of this topic or of the course's others."""
    public = {file: content for file, content in files.items() if file.startswith("exercises/")}
    if not public:
        return {}
    private = {file: content for file, content in files.items() if file not in public}
    with _scratch_course(name, notebook.text(TrialResult()), private) as scratch:
        found = [*leaks(course, public), *leaks(scratch, public)]
    return {public[file]: leak.partition(";")[0] for file, leak in found}


@contextmanager
def _scratch_course(name: str, source: str, files: dict[str, bytes]) -> Iterator[Course]:
    """Nothing is written to the author's course for a notebook that cannot be imported."""
    with tempfile.TemporaryDirectory() as scratch:
        course = Course(Path(scratch))
        course.exercises.mkdir()
        for file, content in {**files, f"solutions/{name}.ipynb": source.encode()}.items():
            write_atomically(course.root / file, content)
        yield course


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
