"""`grade import`: reads a source notebook, tries it, writes the topic and builds it."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from grader.authoring.build import build
from grader.authoring.importers.assignment import ManualQuestion, OriginalAssignment, Question, read_notebook
from grader.authoring.importers.markers import mend
from grader.authoring.importers.nbgrader import is_nbgrader, read_nbgrader
from grader.authoring.importers.notebook import TopicNotebook, TrialResult
from grader.authoring.importers.otter import is_otter, read_otter
from grader.authoring.importers.support import requirements, support_files
from grader.authoring.importers.trial import secrets_in, try_out
from grader.authoring.scaffold import GITIGNORE, refuse_name
from grader.course.layout import Course
from grader.course.source import authored
from grader.files.disk import digest, write_atomically
from grader.model.errors import CourseError, InputError

_RECORD_FORMAT = 1
_GENERATED = re.compile(r"(^|/)(\.|(dist|autograder|student)/)")


class ImportRecord(msgspec.Struct):
    """Digests of what an import wrote, by which the next one notices the author's edits."""

    format: int = _RECORD_FORMAT
    origin: str = ""
    source: str = ""
    files: dict[str, str] = {}
    handed_out: list[str] = []  # files that resemble an answer, and that students get all the same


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
        f for f in sorted(root.rglob("*.ipynb")) if not _GENERATED.search(f.relative_to(root).as_posix())
    ]
    files = [
        file
        for file in files
        if re.search(rb'BEGIN QUESTION|"(grade|solution|task)": *true', file.read_bytes())
    ]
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
    origin, source = f"{file.resolve().parent.name}/{file.name}", course.solutions / f"{topic}.ipynb"
    earlier = _earlier_import(course, topic, origin)
    has_own_folder = whole_folder or file.resolve().parent.parent.name == "source"

    def draft(secrets: dict[bytes, str]) -> tuple[TopicNotebook, dict[str, bytes]]:
        assignment = _read(file)
        everything = assignment.tool == "nbgrader" and has_own_folder  # it hands out the whole folder
        files = support_files(assignment, file.parent, course, topic, everything, earlier.files, secrets)
        return TopicNotebook(assignment, file.parent, bool(files)), files

    notebook, files = draft({})
    if secrets := secrets_in(files, topic, notebook, Course(course.root)):
        notebook, files = draft(secrets)
    assignment = notebook.assignment
    try:
        trial = try_out(topic, notebook, files)
    except CourseError as error:
        raise InputError(f"{file}{_at_original(str(error), notebook)}") from None

    _copy(files, course, earlier, assignment)
    problems = _write_and_build(Course(course.root), topic, notebook, trial)
    digests = {name: digest(content) for name, content in files.items()}
    public = {own for name, own in digests.items() if name.startswith("exercises/")}
    shared = sorted(public & {*earlier.handed_out, *map(digest, secrets)})
    record = ImportRecord(_RECORD_FORMAT, origin, digest(authored(source)), digests, shared)
    write_atomically(_record_file(course, topic), msgspec.json.format(msgspec.json.encode(record)) + b"\n")
    total = _counted(sum(task.points for task in assignment.tasks), "point")
    lines = [f"  {line}" for line in _account(assignment, notebook, trial, [*files])]
    return ImportReport(
        [f"{file} ({assignment.tool}) is now {course.relative(source)}: {total}", *lines], problems
    )


def _record_file(course: Course, topic: str) -> Path:
    return course.solutions / "imported" / f"{topic}.json"


def _earlier_import(course: Course, topic: str, origin: str) -> ImportRecord:
    """Raise InputError if importing would replace the author's work, or another notebook's topic."""
    source, record = course.reference(topic), ImportRecord()
    with suppress(OSError, ValueError):
        record = msgspec.json.decode(_record_file(course, topic).read_bytes(), type=ImportRecord)
    advice = "To import this notebook, give it another name with --topic."
    if source.exists() and record.source != digest(authored(source)):
        raise InputError(f"{course.relative(source)} has your own changes, and is kept. {advice}")
    if source.exists() and record.origin != origin:
        raise InputError(f"The topic {topic} came from {record.origin}. {advice}")
    return record


def _copy(
    files: dict[str, bytes], course: Course, earlier: ImportRecord, assignment: OriginalAssignment
) -> None:
    course.exercises.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        target = course.root / name
        if target.exists() and digest(target.read_bytes()) not in (digest(content), earlier.files.get(name)):
            assignment.notes.append(f"{name}: has your own changes, and is kept.")
        else:
            write_atomically(target, content)
    if libraries := requirements(assignment, course):
        write_atomically(course.exercises / "requirements.txt", libraries)
    if not (course.root / ".gitignore").exists():
        write_atomically(course.root / ".gitignore", GITIGNORE)


def _write_and_build(course: Course, topic: str, notebook: TopicNotebook, trial: TrialResult) -> list[str]:
    """Return the build's problems. A model answer may repeat its question, as one of several options does."""
    while True:
        write_atomically(course.solutions / f"{topic}.ipynb", notebook.text(trial))
        problems = [outcome.message for outcome in build(course, [topic]) if outcome.is_problem]
        tasks = (t for t in notebook.assignment.tasks if isinstance(t, ManualQuestion) and not t.is_quoted)
        quoted = next((t for t in tasks if f"would get the answer to {t.name} " in "".join(problems)), None)
        if not quoted:
            return problems
        quoted.is_quoted = True
        notebook.assignment.notes.append(
            f"LOOK: the text that students get holds the answer to {quoted.name}."
        )


def _read(file: Path) -> OriginalAssignment:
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


def _at_original(message: str, notebook: TopicNotebook) -> str:
    def place(found: re.Match[str]) -> str:
        numbers = [number for number in notebook.origins[: int(found[1] or 0)] if number]
        return f", near cell {numbers[-1]}" if numbers else ""

    return re.sub(r"^solutions/\w+\.ipynb(?:, cell (\d+), line \d+|:\d+)", place, message)


def _account(
    assignment: OriginalAssignment, notebook: TopicNotebook, trial: TrialResult, files: list[str]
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
        advice = " Install that library, and import again." * bool(re.search(r"No module named '\w+'", error))
        yield f"cell {cell}: raises an error, and the rest of the notebook runs without it. {error}{advice}"
    if tops := sorted({"/".join(file.split("/")[: 2 + file.startswith("solutions")]) for file in files}):
        yield f"Copied {_counted(len(files), 'file')}: {', '.join(tops)}"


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
