"""Runs `grade` as a student does."""

import os
import subprocess
import sys

GRADE = [sys.executable, "-m", "grader"]


def run(folder, *arguments, program=GRADE, **variables):
    environment = {**os.environ, "GITHUB_ACTIONS": "", "COLUMNS": "200", **variables}
    done = subprocess.run(
        [*program, *arguments], cwd=folder, env=environment, capture_output=True, encoding="utf-8"
    )
    return done.returncode, done.stdout + done.stderr


def write(workspace, text):
    (workspace / "exercises/trees.py").write_text(text, "utf-8")
