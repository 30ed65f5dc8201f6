"""Generating the stubs, notebooks, answer keys and course page, or checking that they are current."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import msgspec

from grader.authoring.course_page import course_page
from grader.authoring.giveaways import refuse_answer_text, refuse_free_points
from grader.authoring.imports import differ_only_in_import_order
from grader.authoring.lessons import notebook
from grader.authoring.reference import Reference
from grader.authoring.strays import strays
from grader.authoring.stubs import Stub
from grader.authoring.visible_checks import VisibleChecks, is_generated
from grader.course.edits import fingerprint, is_edited, set_aside
from grader.course.key_sources import check_files, key_sources
from grader.course.layout import Course
from grader.files.disk import digest, write_atomically
from grader.model.errors import CourseError, FairmarkError, InputError
from grader.model.settings import Settings
from grader.model.topic import KEY_FORMAT, Key, TopicSpec

if TYPE_CHECKING:
    from grader.grading.judge import Judge

LEDGER_FORMAT = 1
LINT_VERSION = 1  # raise it with each new rule, so that topics that are already built meet that rule too
WHOLE_COURSE = "_course"  # no topic's name starts with an underscore
CONFTEST = '''"""Lets plain `pytest` run the visible checks."""

from grader.pytest_plugin import *  # noqa: F403
'''
# What fairmark 0.1 wrote. It still works, so only a build that writes anyway replaces it.
EARLIER_CONFTEST = CONFTEST.replace("grader.pytest_plugin", "grader.judge.direct")
BuildMode = Literal["write", "check", "force"]


class Ledger(msgspec.Struct):
    """The fingerprints of what was last generated for one topic, by which hand edits are noticed."""

    format: int = LEDGER_FORMAT
    files: dict[str, str] = {}
    linted: str = ""  # what the lint passed on, beside the sources of the key


@dataclass(frozen=True)
class BuildReport:
    topic: str
    state: Literal["current", "written", "removed", "stale", "edited", "error"]
    message: str

    @property
    def is_problem(self) -> bool:
        return self.state in ("stale", "edited", "error")


def build(
    course: Course, topics: list[str] | None = None, mode: BuildMode = "write"
) -> Iterator[BuildReport]:
    """Bring the generated files of `topics`, or of the whole course, up to date; or only check them."""
    if not course.topics:
        raise InputError(f"{course.root} has no topics yet; add one with `grade add NAME`.")
    if not course.seed_file.exists() and mode != "check":
        write_atomically(course.seed_file, secrets.token_hex(16) + "\n")
        yield BuildReport(WHOLE_COURSE, "written", f"Wrote {course.relative(course.seed_file)}")
    specs = []
    with ExitStack() as stack:

        @cache
        def judge() -> "Judge":
            """Started on first use: a current key describes its topic, whose libraries need not load."""
            from grader.grading.judge import Judge

            return stack.enter_context(Judge(course, Settings(hidden=True, confined=False)))

        for topic in topics or course.topics:
            checks = None
            try:
                reference = _reference(course, topic)
                checks = VisibleChecks(course, reference)
                if checks.text:  # first, because the judge reads it
                    linted = read_ledger(_ledger_file(course, topic)).linted
                    yield from _write(
                        course, topic, {course.visible_checks(topic): checks.text}, mode, linted
                    )
                spec, files, news = _topic_files(course, judge, reference, mode)
            except CourseError as error:
                yield BuildReport(topic, "error", checks.located(str(error)) if checks else str(error))
                continue
            specs.append(spec)
            yield from (BuildReport(topic, "written", message) for message in news)
            linted = _lint_stamp(course, topic) if files[course.key_file(topic)] else ""
            yield from _write(course, topic, files, mode, linted)
    conftest = course.exercises / "conftest.py"
    is_earlier = conftest.exists() and not is_edited(conftest, digest(EARLIER_CONFTEST))
    shared: dict[Path, str | None] = {
        conftest: EARLIER_CONFTEST if is_earlier and mode == "check" else CONFTEST
    }
    if not topics and len(specs) == len(course.topics) and (course.root / "docs").is_dir():
        shared[course.root / "docs" / "course.md"] = course_page(course.settings.title, specs)
    yield from _write(course, WHOLE_COURSE, shared, mode)
    if not topics:
        yield from _remove_orphans(course, mode)
    yield from (BuildReport(WHOLE_COURSE, "stale", message) for message in strays(course, topics))


def require_current(course: Course, topics: list[str]) -> None:
    """Refuse to go on from generated files that are stale or edited by hand."""
    problems = [outcome for outcome in build(course, topics, "check") if outcome.is_problem]
    if problems:
        kind = CourseError if any(problem.state == "error" for problem in problems) else InputError
        raise kind("\n".join(problem.message for problem in problems))


def _reference(course: Course, topic: str) -> Reference:
    if topic.startswith("test_") or not topic.isidentifier():
        advice = "Checks go in solutions/checks/; a leading _ sets a file aside."
        raise CourseError(
            f"{course.relative(course.reference(topic))}:1: {topic!r} cannot name a topic. {advice}"
        )
    return Reference(course, topic)


def _topic_files(
    course: Course, judge: Callable[[], "Judge"], reference: Reference, mode: BuildMode
) -> tuple[TopicSpec, dict[Path, str | None], list[str]]:
    """Return a topic, its generated files and any news. None stands for a key that is due to be recorded."""
    topic = reference.topic
    key = None if mode == "force" else _current_key(course, judge, topic)
    spec = key.topic if key else judge().topic(topic).spec
    stub = Stub(reference, spec)
    handouts = {course.stub(topic): stub.module(), course.notebook(topic): notebook(course, spec, stub)}
    handouts = {file: _unless_reordered(course, file, text) for file, text in handouts.items()}
    refuse_answer_text(reference, spec, handouts[course.notebook(topic)])
    files: dict[Path, str | None] = {
        **handouts,
        course.key_file(topic): course.key_file(topic).read_text("utf-8-sig") if key else None,
    }
    news = []
    records = key is None and mode != "check" and not _may_have_lost_checks(course, topic)
    if records or key and read_ledger(_ledger_file(course, topic)).linted != _lint_stamp(course, topic):
        from grader.authoring.lint.run import lint

        lint(judge(), reference)
    if records:
        from grader.authoring.other_data import store_versions
        from grader.authoring.recording import record_key

        news = store_versions(judge(), topic, reference.outline)
        files[course.key_file(topic)] = _formatted(record_key(judge(), topic))
        refuse_free_points(judge(), reference, handouts)
    return spec, files, news


def _unless_reordered(course: Course, file: Path, text: str) -> str:
    """Earlier versions sorted the imports. A handout that students already have stays as it is."""
    built = read_ledger(_ledger_file(course, file.stem)).files.get(course.relative(file))
    if file.exists() and (built is None or not is_edited(file, built)):
        with suppress(KeyError, TypeError, ValueError):
            if differ_only_in_import_order(old := file.read_text("utf-8-sig"), text, file.suffix == ".ipynb"):
                return old
    return text


def _lint_stamp(course: Course, topic: str) -> str:
    helpers = [file for file in check_files(course, topic) if not file.name.startswith("test_")]
    private = [digest(file.read_bytes()) for file in helpers if file.is_relative_to(course.solutions)]
    return " ".join([str(LINT_VERSION), *private])


def _may_have_lost_checks(course: Course, topic: str) -> bool:
    """Say whether a misnamed file may be the topic's. A key recorded now would forget that it had checks."""
    hidden, key = course.hidden_checks(topic), course.key_file(topic)
    had_some = key.exists() and course.relative(hidden).encode() in key.read_bytes()
    return had_some and not hidden.exists() and any(strays(course))


def _current_key(course: Course, judge: Callable[[], "Judge"], topic: str) -> Key | None:
    # Replies differ in their last digits from one machine to the next, so a key is judged by its sources.
    try:
        key = course.key(topic)
    except FairmarkError:
        return None
    # The keys of fairmark 0.1 list no compressed table.
    unlisted = [name for name in key_sources(course, topic) if name not in key.sources]
    if key.format != KEY_FORMAT or any(not name.endswith("sv.gz") for name in unlisted):
        return None
    file = course.key_file(topic)
    if recorded := read_ledger(_ledger_file(course, topic)).files.get(course.relative(file)):
        return None if is_edited(file, recorded) else key
    return key if key.topic == judge().topic(topic).spec else None


def _write(
    course: Course, owner: str, files: dict[Path, str | None], mode: BuildMode, linted: str = ""
) -> Iterator[BuildReport]:
    before = read_ledger(_ledger_file(course, owner))
    ledger = Ledger(files=dict(before.files), linted=linted)
    for file, content in files.items():
        name = course.relative(file)
        new = None if content is None else fingerprint(name, content)
        # A key that build has no record of holds nobody's work: it is only out of date.
        unrecorded_key = file.suffix == ".json" and name not in before.files
        edited = not unrecorded_key and is_edited(file, new, before.files.get(name))
        if content is not None and file.exists() and digest(file.read_bytes()) == digest(content):
            yield BuildReport(owner, "current", f"{name} is current")
        elif edited and mode != "force":
            advice = "Make the change under solutions/, then run `grade build --force`, which keeps a copy."
            yield BuildReport(owner, "edited", f"{name} was edited by hand, and is left as it is. {advice}")
            continue
        elif content is None or mode == "check":
            yield BuildReport(
                owner,
                "stale",
                f"{name} is {'out of date' if file.exists() else 'missing'}; run `grade build`.",
            )
        else:
            copy = f" (the edited file is now {set_aside(course, file)})" if edited else ""
            write_atomically(file, content)
            yield BuildReport(owner, "written", f"Wrote {name}{copy}")
        ledger.files[name] = new or ""
    if mode != "check" and ledger != before:
        write_atomically(_ledger_file(course, owner), _formatted(ledger))


def _remove_orphans(course: Course, mode: BuildMode) -> Iterator[BuildReport]:
    """Remove what was generated for topics that have since been deleted or renamed."""
    for ledger_file in sorted(_ledger_file(course, WHOLE_COURSE).parent.glob("*.json")):
        topic = ledger_file.stem
        if topic in (WHOLE_COURSE, *course.topics):
            continue
        recorded = read_ledger(_ledger_file(course, topic)).files
        files = [
            f for f in (course.stub(topic), course.notebook(topic), course.key_file(topic)) if f.exists()
        ]
        files += [course.visible_checks(topic)] * is_generated(course, topic)
        for file in files:
            name = course.relative(file)
            if mode == "check":
                yield BuildReport(
                    topic, "stale", f"{name} belongs to a topic that is gone; run `grade build`."
                )
            elif is_edited(file, recorded.get(name)):
                yield BuildReport(
                    topic, "edited", f"{name} belongs to a topic that is gone, but was edited; move it away."
                )
            else:
                file.unlink()
                yield BuildReport(topic, "removed", f"Removed {name}, whose topic is gone")
        if mode != "check" and not any(file.exists() for file in files):
            from grader.authoring.other_data import remove_versions

            remove_versions(course, topic)
            ledger_file.unlink()


def _ledger_file(course: Course, owner: str) -> Path:
    return course.solutions / "built" / f"{owner}.json"


def read_ledger(file: Path) -> Ledger:
    # Without a readable ledger every differing file counts as edited, which loses nothing.
    try:
        return msgspec.json.decode(file.read_text("utf-8-sig"), type=Ledger)
    except (OSError, ValueError):
        return Ledger()


def _formatted(record: msgspec.Struct) -> str:
    return msgspec.json.format(msgspec.json.encode(record), indent=1).decode() + "\n"
