"""A two-topic course, answers to it, and ways to lay them out as a download."""

import csv
import subprocess
import sys
import zipfile

SUMS = '''"""Sums"""

from grader import task


@task(points=4)
def double(x: int) -> int:
    """Return twice x."""
    return 2 * x


@double.mistake("That squares the number.")
def squared(x):
    return x * x


@task(points=2)
def negate(x: int) -> int:
    """Return minus x."""
    return -x
'''
WORDS = '''"""Words"""

from grader import task


@task(points=4)
def shout(text: str) -> str:
    """Return the text in capitals."""
    return text.upper()
'''
CHECK = '''

@pytest.mark.parametrize("value", {values})
def test_{task}_{kind}({task}, value):
    """Handles {kind} values"""
    {task}.matches_reference(value)
'''

RIGHT = "def double(x):\n    return x + x\n\n\ndef negate(x):\n    return 0 - x\n"  # 6 of 6
SQUARES = RIGHT.replace("x + x", "x**2")  # 2 of 6
SHOUT = "def shout(text):\n    return text.upper()\n"  # 4 of 4
HIDDEN_VALUE = "90417"


def checks(kind, values, *tasks):
    return "import pytest\n" + "".join(CHECK.format(task=task, kind=kind, values=values) for task in tasks)


def write_course(root):
    return write(
        root,
        {
            "exercises/course.toml": 'title = "Small course"\n',
            "exercises/checks/test_sums.py": checks("small", [3, 5], "double", "negate"),
            "exercises/checks/test_words.py": checks("small", ["a", "b"], "shout"),
            "datasets/table.csv": "a\n1\n",
            "solutions/seed.txt": "1234\n",
            "solutions/sums.py": SUMS,
            "solutions/words.py": WORDS,
            "solutions/checks/test_sums.py": checks("large", [int(HIDDEN_VALUE), -7], "double", "negate"),
            "solutions/checks/test_words.py": checks("large", ["quiet", "hush"], "shout"),
        },
    )


def write(root, files):
    root.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return root


def zipped(file, files):
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file


def edit(file, old, new):
    text = file.read_text("utf-8")
    assert old in text
    file.write_text(text.replace(old, new), "utf-8")


def table(file):
    with file.open(encoding="utf-8-sig", newline="") as stream:
        return {row["student"]: row for row in csv.DictReader(stream)}


def scores(batch):
    return {marks.student: marks.score for marks in batch.marks}


def command(*arguments):
    return [sys.executable, "-m", "grader", "batch", *map(str, arguments)]


def run(*arguments, **options):
    return subprocess.run(command(*arguments), capture_output=True, encoding="utf-8", timeout=300, **options)
