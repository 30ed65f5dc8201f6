"""Starting a course or a topic from the templates."""

import keyword
import re
import shutil
import sys
from collections.abc import Collection
from importlib.util import find_spec
from pathlib import Path

from grader.authoring.audit.equivalents import equivalents_file
from grader.course.layout import Course
from grader.files.disk import TEMPLATES, write_atomically
from grader.model.errors import InputError

STARTER_TOPICS = {"first_homework": "notebook", "first_steps": "starter"}  # topic -> its template
GITIGNORE = "__pycache__/\n.pytest_cache/\n.ipynb_checkpoints/\n.fairmark/\n.venv/\nfeedback.html\n"


def new_course(folder: Path, topics: Collection[str] = tuple(STARTER_TOPICS)) -> Course:
    """Write the starter course, not yet built, into a new or empty folder."""
    if folder.exists() and (folder.is_file() or any(not f.name.startswith(".") for f in folder.iterdir())):
        raise InputError(f"{folder} is not empty; name a new folder.")
    course, starter = Course(folder), TEMPLATES / "starter"
    for topic in topics:
        _write_topic(course, topic, TEMPLATES / STARTER_TOPICS[topic])
    course.datasets.mkdir()
    course.exercises.mkdir(exist_ok=True)
    shutil.copyfile(starter / "example_plants.csv", course.datasets / "example_plants.csv")
    shutil.copyfile(starter / "course.toml", course.settings_file)
    shutil.copyfile(starter / "README.md", course.root / "README.md")
    if not (course.root / ".gitignore").exists():
        write_atomically(course.root / ".gitignore", GITIGNORE)
    return course


def refuse_name(topic: str, commands: Collection[str]) -> None:
    """Raise InputError if a topic cannot have this name."""
    if not re.fullmatch(r"[a-z][a-z0-9_]*", topic) or keyword.iskeyword(topic):
        raise InputError(f"{topic!r} cannot name a topic; use a lower-case module name, such as word_counts.")
    if topic.startswith("test_"):
        raise InputError(
            f"A file named {topic}.py is taken for checks and never graded; choose another name."
        )
    if topic in (*commands, "conftest", "checks", "keys") or _is_library(topic):
        raise InputError(f"{topic} is already the name of a command or a module; try {topic}_basics.")


def add_topic(
    course: Course, topic: str, commands: Collection[str] = (), notebook: bool = False
) -> list[Path]:
    """Write a small working topic for the author to change, and return its files."""
    refuse_name(topic, commands)
    for file in (*_places(course, topic).values(), course.stub(topic), course.notebook(topic)):
        if file.exists():
            raise InputError(f"{course.relative(file)} exists already; choose another name.")
    return _write_topic(course, topic, TEMPLATES / ("notebook" if notebook else "topic"))


def _is_library(name: str) -> bool:
    """Say whether a stub of this name would hide a module from the student's code."""
    spec = None if name in sys.stdlib_module_names else find_spec(name)
    return name in sys.stdlib_module_names or bool(spec and spec.origin)


def _places(course: Course, topic: str) -> dict[str, Path]:
    """Return where each file of a template goes."""
    return {
        "reference.py": course.reference(topic),
        "reference.ipynb": course.solutions / f"{topic}.ipynb",
        "visible_checks.py": course.visible_checks(topic),
        "hidden_checks.py": course.hidden_checks(topic),
        "lesson.md": course.lesson(topic),
        "alternative.py": course.solutions / "alternatives" / topic / "another_way.py",
        "equivalent.toml": equivalents_file(course, topic),
    }


def _write_topic(course: Course, topic: str, template: Path) -> list[Path]:
    title = topic.replace("_", " ").capitalize()
    places = {name: file for name, file in _places(course, topic).items() if (template / name).exists()}
    for name, file in places.items():
        write_atomically(file, (template / name).read_text("utf-8").replace("$title", title))
    return list(places.values())
