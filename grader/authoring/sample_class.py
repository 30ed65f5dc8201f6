"""A made-up class for `grade demo`, composed from a course's references and known mistakes."""

import ast
import random
import re
from itertools import pairwise
from pathlib import Path

from grader.authoring.build import build
from grader.authoring.compose import compose
from grader.authoring.lessons import as_notebook
from grader.authoring.reference import Definition, Reference
from grader.authoring.scaffold import STARTER_TOPICS, new_course
from grader.authoring.stubs import HandoutCell
from grader.authoring.worked_copy import worked_copy, wrong_choices
from grader.course.layout import Course
from grader.files.disk import write_atomically
from grader.files.snippets import Snippet
from grader.model.errors import InputError, unknown

LABEL = "A made-up submission, composed by `grade demo` from the course's solutions and known mistakes."
SYNTAX_ERROR_STUDENT = 4
OTHER_FORMAT_EVERY = 3
WRITER_EVERY = 4  # a written answer waits for a marker, and the class report needs students with a total
_DEFAULT_TOPICS = 3
_QUICK_LIBRARIES = {"numpy", "pandas"}


def demo_course(out: Path, topics: list[str]) -> Course | None:
    """Return the course at hand, if any, once it is clear that a demo of `topics` can go into `out`."""
    try:
        course: Course | None = Course.find(Path.cwd(), with_solutions=True)
    except InputError:
        course = None
    for topic in topics:
        if topic not in (known := course.topics if course else list(STARTER_TOPICS)):
            raise InputError(unknown("topic", topic, known))
    if course and any(out.resolve().is_relative_to(part) for part in (course.exercises, course.datasets)):
        raise InputError(f"{out} would be handed to students; name another folder with --out.")
    if course and course.root.is_relative_to(out.resolve()):
        raise InputError(f"{out} holds the course; name another folder with --out.")
    return course


def starter_course(out: Path) -> Course:
    course = new_course(out / "starter-course")
    list(build(course))
    return course


def quick_topics(course: Course) -> list[str]:
    """Return the course's first topic and a few more. Those that load no large library are preferred."""

    def is_slow(name: str) -> bool:
        key = course.recorded_key(name)
        libraries = key.topic.libraries_of({task.name for task in key.topic.tasks}) if key else []
        return any(library.partition(".")[0] not in _QUICK_LIBRARIES for library in libraries)

    chosen = [*course.topics[:1], *sorted(course.topics[1:], key=is_slow)][:_DEFAULT_TOPICS]
    return [name for name in course.topics if name in chosen]


def write_class(course: Course, topics: list[str], students: int, folder: Path) -> None:
    """Write one folder for each student. The same course always gives the same class."""
    references = [Reference(course, topic) for topic in topics]
    for number in range(1, students + 1):
        student = f"sample-{number:0{max(2, len(str(students)))}}"
        # The first gets everything right; the others' slips range from rare to frequent.
        slips = 0.0 if number == 1 else 0.05 + 0.5 * (number * 0.618 % 1) ** 1.5
        for position, reference in enumerate(references):
            luck = random.Random(f"{number} {reference.topic}")
            if position and luck.random() < slips / 6:
                continue
            for name, content in reference.helper_files.items():
                write_atomically(folder / student / name, content)
            tasks, mistakes = _attempt(reference, slips, luck)
            if number % WRITER_EVERY != 1:
                tasks = [t for t in tasks if reference.outline.tasks[t].declared_by != "written"] or tasks
            file, source = folder / student / reference.topic, compose(reference, tasks, mistakes)
            if number == SYNTAX_ERROR_STUDENT and position == 0:
                write_atomically(file.with_suffix(".py"), f"# {LABEL}\n\n{_with_syntax_error(source)}")
            # Most students answer in the kind of file that their teacher wrote.
            elif (number % OTHER_FORMAT_EVERY == 0) == reference.source.is_notebook:
                write_atomically(file.with_suffix(".py"), f"# {LABEL}\n\n{source}")
            else:
                cells = _filled_in(reference, tasks, mistakes) if reference.runs_in_order else _cells(source)
                write_atomically(
                    file.with_suffix(".ipynb"), as_notebook([HandoutCell("markdown", LABEL), *cells])
                )


def _attempt(
    reference: Reference, slips: float, luck: random.Random
) -> tuple[list[str], dict[str, Definition]]:
    """Return the tasks that a student answers, and the wrong answers among them."""
    tasks = list(reference.tasks)
    if len(tasks) > 1 and luck.random() < slips * 0.7:
        tasks = tasks[: luck.randint((len(tasks) + 1) // 2, len(tasks) - 1)]
    mistakes: dict[str, Definition] = {}
    for task in tasks:
        forms = [form.definition for form in reference.wrong_forms if form.task == task]
        forms += wrong_choices(reference, task)
        if forms and luck.random() < slips:
            # As in a real class, a few mistakes are common and the rest are rare.
            mistakes[task] = luck.choices(forms, [1 / rank**1.5 for rank in range(1, len(forms) + 1)])[0]
    # A loop that waits on a wrong helper may never end, and would keep the demo waiting for its time limit.
    # Handed in as its own "mistake", such a task calls right code only.
    shielded = {task: reference.tasks[task] for task in tasks if mistakes and _may_not_end(reference, task)}
    return tasks, shielded | mistakes


def _may_not_end(reference: Reference, task: str) -> bool:
    if reference.outline.tasks[task].declared_by != "task" and task not in reference.values:
        return False
    nodes = (node for definition in reference.closure([task]) for node in ast.walk(definition.node))
    return any(isinstance(node, ast.While) for node in nodes)


def _with_syntax_error(source: str) -> str:
    """Forget the colon after the last one-line function header."""
    headers = list(re.finditer(r"^ *def .*(:)$", source, re.MULTILINE))
    return source[: headers[-1].start(1)] + source[headers[-1].end(1) :] if headers else source


def _filled_in(reference: Reference, tasks: list[str], mistakes: dict[str, Definition]) -> list[HandoutCell]:
    set_up = HandoutCell("code", f'from grader import check\n\nTOPIC = "{reference.topic}"', "setup")
    return [set_up, *worked_copy(reference, tasks, mistakes, {})]


def _cells(source: str) -> list[HandoutCell]:
    snippet = Snippet(source)
    ends = [node.end_lineno or 0 for node in snippet.tree.body if not snippet.lines[node.end_lineno or 0]]
    blocks = ["\n".join(snippet.lines[start:end]).strip() for start, end in pairwise([0, *ends])]
    return [HandoutCell("code", block, f"cell-{number}") for number, block in enumerate(blocks)]
