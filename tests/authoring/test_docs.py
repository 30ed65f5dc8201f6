"""The guide and the API reference are followed step by step: files are saved, and commands are run."""

import re
import shlex
from pathlib import Path

import grader

DOCS = Path(__file__).parents[2] / "docs"
STEP = re.compile(
    r"^(?:(?P<add>Add to )?`(?P<file>\S+)`:\n\n)?"
    r"(?P<fence>`{3,})(?P<language>\w+)\n(?P<text>.*?)^(?P=fence)$",
    re.MULTILINE | re.DOTALL,
)


def follow(page, folder, grade_in):
    commands = 0
    for step in STEP.finditer((DOCS / page).read_text("utf-8")):
        if step["file"]:
            file = folder / step["file"]
            file.parent.mkdir(exist_ok=True)
            before = file.read_text("utf-8") + "\n\n" if step["add"] else ""
            file.write_text(before + step["text"], encoding="utf-8")
        for entry in step["text"].split("$ ")[1:] if step["language"] == "console" else []:
            command, *shown = entry.splitlines()
            program, *arguments = shlex.split(command)
            if program == "cd":
                folder /= arguments[0]
                continue
            done = grade_in(folder, *arguments)
            commands += 1
            assert done.returncode == int("FAIL" in entry), done.stdout
            for line in shown:
                assert line in done.stdout.replace("\\", "/"), done.stdout
    return commands


def test_the_guide(tmp_path, grade_in):
    assert follow("authors.md", tmp_path, grade_in) == 13
    assert (tmp_path / "my-course/demo/index.html").exists()


def test_the_api_reference(starter, grade_in):
    assert [follow(page, starter.root, grade_in) for page in ("api.md", "checks.md")] == [0, 4]


def test_every_public_name_is_documented():
    text = "".join(
        (DOCS / page).read_text("utf-8") for page in ("api.md", "checks.md", "comparing.md", "python-api.md")
    )
    assert [name for name in grader.__all__ if not re.search(rf"\b{name}\b", text)] == []
