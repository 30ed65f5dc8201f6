"""Packs a student's saved work into the file to upload, and checks that file as marking will read it."""

import io
import re
import sys
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path, PurePosixPath

from grader.course.edits import fingerprint
from grader.course.handout import MANIFEST, is_junk, read_manifest
from grader.course.layout import Course
from grader.execution.launch.server import Server, can_confine
from grader.files.disk import write_atomically
from grader.files.notebooks import Unreadable, code_suffix, read_cells
from grader.files.zips import zipped
from grader.grading.judge import Judge
from grader.intake.archive import file_entry, folder_entries, submission_of
from grader.intake.matching import Sources, started_topics
from grader.model.errors import InputError
from grader.model.graded import Graded
from grader.model.results import Note, Result
from grader.model.settings import Settings
from grader.model.submission import Submission
from grader.model.topic import TopicSpec
from grader.student.reliance import imports, reliance_notes
from grader.student.targets import Target

_MADE_HERE = b"Made by grade hand-in, format 1"
_NOT_WORK = re.compile(r"(updates|solutions|exercises/checks|exercises/keys)/|(.*/)?hand-in\.zip$")
_LISTS_FILES = re.compile(r"\b(r?i?glob|listdir|iterdir|scandir|walk) *\(")
_QUOTED_FILE = re.compile(r"""(\w+\(\s*+)?r?["']([^"'\n{}*]{1,250}\.[A-Za-z]\w{0,7})["']""")
_READER = re.compile(r"read_|load|genfromtxt|imread")


@dataclass
class HandIn:
    files: dict[str, Path]  # path in the zip -> where it was read
    result: Result
    lacking: list[str]  # what the work needs and marking will not have
    unused: list[str]  # the student's other files
    other_topics: list[str]  # not in the zip


def hand_in(course: Course, targets: list[Target] | None, added: Sequence[Path], out: Path) -> HandIn:
    """Without `targets`, take every topic that has been started."""
    _refuse_to_lose(course, out)
    specs = {topic: course.key(topic).topic for topic in course.topics}
    named = {target.topic: _name(course, target.file) for target in targets or () if target.file}
    extra = [*added, *(target.file for target in targets or () if target.file)]
    paths = _own_files(course, out) | {_name(course, file): file for file in extra}
    own = submission_of("you", (file_entry(path.resolve(), name) for name, path in paths.items()))
    started = started_topics(own, list(specs.values()))
    topics = [t.topic for t in targets] if targets else [topic for topic in specs if topic in started]
    if started.isdisjoint(topics) and not added:
        raise InputError("There is nothing to hand in: the saved files hold no answer. Save your work first.")

    chosen = {_name(course, file) for file in extra}
    for topic in topics:
        chosen |= set() if topic in named else _work_on(specs[topic], own, course)
    chosen, code = _with_what_they_name(chosen, own)
    files = {name: content for name, content in own.files.items() if name in chosen}
    content = _marked_as_ours(zipped(files))

    packed = submission_of("you", [(out.name, len(content), lambda: content)])
    result = _grade(course, packed, topics, out.stem)
    refused = [f"{note.place}: {note.message}" for note in own.notes if _is_named(str(note.place), code)]
    lacking = [*refused, *_lacking(course, code, files, paths)]
    write_atomically(out, content)
    return HandIn(
        {name: paths.get(name, out) for name in files},
        result,
        list(dict.fromkeys(lacking)),
        sorted(name for name in own.files.keys() - chosen if PurePosixPath(name).stem not in specs),
        [topic for topic in specs if topic not in topics],
    )


def _refuse_to_lose(course: Course, out: Path) -> None:
    if out.suffix.lower() != ".zip" or out.resolve().is_relative_to(course.exercises):
        raise InputError("--out needs a name that ends in .zip, outside the folder exercises.")
    if out.exists() and not out.read_bytes().endswith(_MADE_HERE):
        raise InputError(
            f"{out} exists, and this command did not make it. Move it, or name another with --out."
        )


def _marked_as_ours(content: bytes) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(content), "a") as archive:
        archive.comment = _MADE_HERE
    return buffer.getvalue()


def _name(course: Course, file: Path) -> str:
    """A file from outside the workspace goes beside the answers, where marking looks for it."""
    place = file.parent.resolve() / file.name
    return course.relative(place) if place.is_relative_to(course.root) else f"exercises/{file.name}"


def _own_files(course: Course, out: Path) -> dict[str, Path]:
    """Return the files that the student has made or changed."""
    manifest = read_manifest(course.root)
    given = manifest.files if manifest else {}
    found = {name: course.root / name for name, _, _ in folder_entries(course.root)}
    return {
        name: path
        for name, path in found.items()
        if path.is_file() and path != out.resolve() and name != MANIFEST
        if not (is_junk(name) or _NOT_WORK.match(name))
        if name not in given or fingerprint(name, path.read_bytes()) != given[name]
    }


def _work_on(topic: TopicSpec, own: Submission, course: Course) -> set[str]:
    """Return the files that answer a topic. Like `grade`, this looks in exercises/ before anywhere else."""
    sources = Sources(own, course.topics)
    files = {source.file for source, _ in sources.with_work(topic)}
    places = (note.place.file for note in sources.unreadable if note.place)
    files |= {file for file in places if code_suffix(file) and topic.name in sources.topics_named(file)}
    wanted = {PurePosixPath(task.file).name for task in topic.tasks if task.file}
    asked_for = {name for name in own.files if PurePosixPath(name).name in wanted}
    return ({file for file in files if file.startswith("exercises/")} or files) | asked_for


def _with_what_they_name(chosen: set[str], own: Submission) -> tuple[set[str], str]:
    """Add the helpers and data that these files name, and what the helpers name. Also return the code."""
    while True:
        code = "\n".join(_code(name, own.files[name]) for name in sorted(chosen & own.files.keys()))
        if not (more := {name for name in own.files.keys() - chosen if _is_named(name, code)}):
            return chosen, code
        chosen = chosen | more


def _code(name: str, content: bytes) -> str:
    with suppress(Unreadable):
        cells = read_cells(name, content) if code_suffix(name) else []
        return re.sub(r"(?m)^[ \t]*#.*", "", "\n".join(cell.text for cell in cells if cell.is_code))
    return ""


def _is_named(name: str, code: str) -> bool:
    path = PurePosixPath(name)
    folders = [part for part in path.parts[:-1] if part not in ("exercises", "datasets")]
    if path.name in code:
        return True
    if path.suffix == ".py":
        words = "|".join(map(re.escape, [path.stem, *folders]))
        return bool(re.search(rf"(?m)(^\s*(from|import|%run) |import_module\()[^\n]*\b({words})\b", code))
    if path.suffix == ".ipynb":
        return False
    # As in load_dataset("sales"), f"sales_{year}.csv" and Path("photos").iterdir().
    beginning = re.split(r"[\d.]", path.name)[0]
    starts = [
        rf"{re.escape(path.name.partition('.')[0])}[\"']",
        *(rf"{re.escape(f)}[\"'/\\]" for f in folders),
    ]
    starts += [rf"{re.escape(beginning)}[\"'{{%]"] if beginning else []
    is_listed = _LISTS_FILES.search(code) and path.suffix and f"{path.suffix}" in code
    return bool(is_listed or re.search(rf"[\"'/\\]({'|'.join(starts)})", code))


def _grade(course: Course, packed: Submission, topics: list[str], folder: str) -> Result:
    files = {name.removeprefix(f"{folder}/"): content for name, content in packed.files.items()}
    submission, confined, parts = Submission("you", files, packed.notes), can_confine(), []
    with Judge(
        course, Settings(hidden=False, confined=confined), Server.of(course, confined=confined)
    ) as judge:
        for topic in topics:
            parts.append(graded := judge.grade(submission, [topic]))
            spec = judge.topic(topic).spec
            notes: Iterator[Note] = reliance_notes(course, spec, submission, graded, was_confined=confined)
            graded.result.notes += [note for note in notes if note.serious]  # the others ask for these files
    return Graded.joined(parts, "you", course.settings.title).result


def _lacking(course: Course, code: str, files: dict[str, bytes], own: dict[str, Path]) -> Iterator[str]:
    """Name what the code asks for, also in lines that no visible check reaches."""
    manifest = read_manifest(course.root)
    given = list(manifest.files) if manifest else list(course.given_files)
    known = {part for name in (*files, *given) for part in PurePosixPath(name).parts}
    for module in imports(code):
        is_here = {module, f"{module}.py"} & known or f"%%writefile {module}.py" in code
        if not (is_here or module in sys.stdlib_module_names or module == "google" or _is_installed(module)):
            yield f"Your work imports `{module}`. If that is a file of yours, add it: --add PATH/{module}.py"
    quoted = _QUOTED_FILE.findall(code)
    for call, path in quoted:
        name = re.split(r"[/\\]", path)[-1]
        is_written = any(other == path and re.match("to_|save|dump|open", c) for c, other in quoted)
        if name in known or "://" in path:
            continue
        with suppress(OSError, RuntimeError):
            if (found := course.exercises / Path(path).expanduser()).is_file():
                yield f'Your work names a file outside the workspace. Add it: --add "{found.resolve()}"'
                continue
        if _READER.match(call) and not is_written:
            yield f"Your work reads {path}, and there is no such file. Add it: --add PATH/{name}"
    for name in own.keys() & given:
        if not code_suffix(name) and "/" in name and _is_named(name, code):
            yield f"You have changed {name}, but marking uses the course's own. `grade update` restores it."


def _is_installed(module: str) -> bool:
    return module in sys.modules or bool(find_spec(module))
