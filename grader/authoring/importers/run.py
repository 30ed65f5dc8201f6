"""`grade import`: reads a source notebook, tries it, writes the topic and builds it."""

import json
import re
import tempfile
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from grader.authoring.build import build
from grader.authoring.importers.assignment import Assignment, ManualQuestion, Question, read_notebook
from grader.authoring.importers.markers import mend
from grader.authoring.importers.nbgrader import is_nbgrader, read_nbgrader
from grader.authoring.importers.notebook import TopicNotebook, TrialResult
from grader.authoring.importers.otter import is_otter, read_otter
from grader.authoring.importers.support import requirements, support_files
from grader.authoring.importers.trial import try_out
from grader.authoring.scaffold import GITIGNORE, refuse_name
from grader.course.handout import handout
from grader.course.layout import Course
from grader.course.source import authored
from grader.files.disk import digest, write_atomically
from grader.model.errors import CourseError, InputError

_RECORD_FORMAT = 1


@dataclass
class ImportReport:
    lines: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # what keeps the topic from being handed out


def notebooks_in(path: Path, topic: str | None, commands: Collection[str]) -> dict[str, Path]:
    """Return the notebooks to import, under the names of their topics."""
    if not path.is_dir():
        if topic:
            refuse_name(topic, commands)
        return {topic or _topic_name(path.stem, commands): path}
    root = path / "source" if (path / "source").is_dir() else path
    files = [
        f for f in sorted(root.rglob("*.ipynb")) if not any(p[0] == "." for p in f.relative_to(root).parts)
    ]
    files = [file for file in files if re.search(rb'BEGIN QUESTION|"grade_id"', file.read_bytes())]
    if not files:
        raise InputError(f"{path} holds no otter-grader or nbgrader source notebook.")
    if topic and files[1:]:
        raise InputError(f"{path} holds {len(files)} notebooks, and --topic can name only one.")
    found: dict[str, Path] = {}
    for file in files:
        folders = [*file.relative_to(root).parts[:-1]]
        is_alone = folders and sum(other.parent == file.parent for other in files) == 1
        name = _topic_name("_".join(dict.fromkeys(folders + [file.stem] * (not is_alone))), commands)
        found[f"{name}_{len(found) + 1}" if name in found else name] = file
    return notebooks_in(files[0], topic, commands) if topic else found


def _topic_name(words: str, commands: Collection[str]) -> str:
    name = re.sub(r"[^a-z0-9]+", "_", words.lower()).strip("_")
    try:
        refuse_name(name, commands)
    except InputError:
        return f"hw_{name}".rstrip("_")
    return name


def import_notebook(file: Path, course: Course, topic: str, whole_folder: bool) -> ImportReport:
    source, record = course.solutions / f"{topic}.ipynb", course.solutions / "imported" / f"{topic}.json"
    earlier = json.loads(record.read_bytes()) if record.exists() else {}
    if course.reference(topic).exists() and earlier.get("source") != digest(
        authored(course.reference(topic))
    ):
        advice = "To import the notebook again, give it another name with --topic."
        raise InputError(
            f"{course.relative(course.reference(topic))} has your own changes, and is kept. {advice}"
        )
    if (
        course.reference(topic).exists()
        and earlier.get("from") != f"{file.resolve().parent.name}/{file.name}"
    ):
        raise InputError(f"The topic {topic} came from {earlier.get('from')}. Name this one with --topic.")
    assignment = _read(file)
    is_assignment_folder = assignment.tool == "nbgrader" and (
        whole_folder or file.resolve().parent.parent.name == "source"
    )
    with tempfile.TemporaryDirectory() as scratch:
        # A file of an earlier import is no rival: it is replaced, or kept if the author has edited it.
        files = support_files(
            assignment, file.parent, course, topic, is_assignment_folder, earlier.get("files", {})
        )
        notebook = TopicNotebook(assignment, file.parent)
        _write(Path(scratch), {**files, f"solutions/{topic}.ipynb": notebook.text(None).encode()})
        (Path(scratch) / "exercises").mkdir(exist_ok=True)
        try:
            trial = try_out(Course(Path(scratch)), topic, notebook)
        except CourseError as error:
            raise InputError(f"{file}{_at_original(str(error), notebook)}") from None
    for name in [name for name in files if (course.root / name).exists()]:
        if digest((course.root / name).read_bytes()) not in (
            digest(files[name]),
            earlier.get("files", {}).get(name),
        ):
            assignment.notes.append(f"{name}: has your own changes, and is kept.")
    kept = {name for name in files if f"{name}: has your own changes, and is kept." in assignment.notes}
    _write(course.root, {name: content for name, content in files.items() if name not in kept})
    course.exercises.mkdir(parents=True, exist_ok=True)
    if libraries := requirements(assignment, course):
        write_atomically(course.exercises / "requirements.txt", libraries)
    if not (course.root / ".gitignore").exists():
        write_atomically(course.root / ".gitignore", GITIGNORE)
    write_atomically(source, notebook.text(trial))
    made = {"format": _RECORD_FORMAT, "from": f"{file.resolve().parent.name}/{file.name}"}
    made |= {
        "source": digest(authored(source)),
        "files": {name: digest(data) for name, data in files.items()},
    }
    write_atomically(record, json.dumps(made, indent=1) + "\n")
    total = sum(task.points for task in assignment.tasks)
    heading = f"{file} ({assignment.tool}) is now {course.relative(source)}: {_counted(total, 'point')}"
    lines = [heading, *(f"  {line}" for line in _account(assignment, notebook, trial, len(files)))]
    return ImportReport(lines, list(_build_problems(Course(course.root), topic)))


def _read(file: Path) -> Assignment:
    cells = read_notebook(file)
    try:
        if not (is_otter(cells) or is_nbgrader(cells)):
            raise InputError(
                "it has no otter-grader questions and no nbgrader cells. Import the instructor's source, "
                "not the students' version."
            )
        assignment = read_otter(cells, file.parent) if is_otter(cells) else read_nbgrader(cells)
        if not assignment.tasks:
            raise InputError("nothing in it is graded.")
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    seen: Counter[str] = Counter()
    for task in assignment.tasks:
        seen[task.name] += 1
        task.name += f"_{seen[task.name]}" * (seen[task.name] > 1)
    mend(assignment)
    return assignment


def _write(root: Path, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        write_atomically(root / name, content)


def _at_original(message: str, notebook: TopicNotebook) -> str:
    def place(found: re.Match[str]) -> str:
        numbers = [number for number in notebook.origins[: int(found[1] or 0)] if number]
        return f", near cell {numbers[-1]}" if numbers else ""

    return re.sub(r"^solutions/\w+\.ipynb(?:, cell (\d+), line \d+|:\d+)", place, message)


def _build_problems(course: Course, topic: str) -> Iterator[str]:
    problems = [outcome.message for outcome in build(course, [topic]) if outcome.is_problem]
    yield from problems
    try:
        if not problems:
            handout(course, [topic], "release")
    except InputError as error:
        yield str(error).removesuffix("\nNothing was handed out.")


def _account(
    assignment: Assignment, notebook: TopicNotebook, trial: TrialResult, files: int
) -> Iterator[str]:
    width = max(len(task.name) for task in assignment.tasks)
    for task in assignment.tasks:
        start = f"{task.name:{width}}  {_counted(task.points, 'point'):>10}  "
        if isinstance(task, ManualQuestion):
            yield f"{start}marked by hand"
            continue
        hidden = sum(test.hidden for test in task.tests)
        yield f"{start}tests: {len(task.tests) - hidden} visible, {hidden} hidden"
        yield from (f"    {line}" for line in _remarks(task, notebook, trial))
    yield from assignment.notes
    for cell, error in trial.errors.items():
        advice = " Install that library, and import again." * error.startswith("ModuleNotFoundError")
        yield f"cell {cell}: raises an error, and the rest of the notebook runs without it. {error}{advice}"
    yield from [f"Copied {_counted(files, 'file')} from beside the notebook."] * bool(files)


def _remarks(question: Question, notebook: TopicNotebook, trial: TrialResult) -> Iterator[str]:
    remarks = []
    for test in question.tests:
        if test in trial.failures:
            remarks.append(
                f"FAILS: your own answer fails the test in cell {test.cell}. {trial.failures[test]}"
            )
        elif why := notebook.translations[test][trial.chosen[test]].weakness:
            remarks.append(
                f"weaker: the test in cell {test.cell} runs in the student's interpreter, because {why}."
            )
    yield from dict.fromkeys(remarks)
    if trial.is_broken(question):
        yield f"Until you mend that, {question.name} is marked by hand."
    elif any(test in trial.failures for test in question.tests):
        yield f"Until you mend that, the other tests of {question.name} share its points."


def _counted(count: float, noun: str) -> str:
    return f"{count:g} {noun}{'s' * (count != 1)}"
