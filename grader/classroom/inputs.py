"""Reads and checks everything that the instructor gave, before anything is written."""

import os
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from grader.classroom.gradebook.policy import Policy, read_policy
from grader.classroom.gradebook.roster import Roster, read_roster
from grader.classroom.gradebook.uploads import Column, choose_column
from grader.classroom.output.folder import Output
from grader.classroom.output.state import State
from grader.course.layout import Course
from grader.intake.downloads.download import Download, open_download
from grader.model.errors import InputError

# None stands for "as in the last run", and False for "none".
Remembered = Path | str | Literal[False] | None


@dataclass
class Options:
    submissions: Path
    course: Path
    topics: list[str] | None  # None: as in the last run
    jobs: int | None
    sandbox: bool
    roster: Remembered
    column: str | None
    policy: Remembered
    reveal: bool
    regrade: bool
    scheduler: str | None


@dataclass
class Inputs:
    course: Course
    topics: list[str]  # empty: those that anyone started
    download: Download
    roster: Roster | None
    column: Column | None
    policy: Policy
    secrets: list[Path]


def read_inputs(options: Options, output: Output, old: State, new: State) -> Inputs:
    course = Course.find(options.course, with_solutions=True)
    topics = new.topics = course.select(old.topics if options.topics is None else options.topics)
    roster_file = _file("roster", options.roster, old.roster, output)
    policy_file = _file("policy", options.policy, old.policy, output)
    own_files = {file.resolve() for file in (roster_file, policy_file) if file}
    submissions = options.submissions.resolve()
    for path in (submissions, course.root, *own_files):
        if output.holds(path):
            raise InputError(f"The output would be written over {path}; choose another folder for --out.")
    for folder in (course.exercises, course.datasets, course.solutions):
        if output.root.is_relative_to(folder):
            raise InputError(f"The output cannot go inside {folder}; choose another folder for --out.")
    if output.root.parent != submissions and output.root.is_relative_to(submissions):
        raise InputError(f"{output.root} would count as a student's work; put --out outside {submissions}.")

    roster = read_roster(roster_file) if roster_file else None
    if options.column and not roster:
        raise InputError("--column names a column of the LMS's sheet; give that sheet with --roster.")
    column = None
    if roster:
        new.roster = _as_remembered(roster.sheet.path, output)
        new.column = options.column or (old.column if roster.kind != "plain" else None)
        column = choose_column(roster, new.column)
    policy = read_policy(policy_file) if policy_file else Policy()
    new.policy = _as_remembered(policy_file, output) if policy_file else None
    if options.reveal and policy.deadline:
        last = max([policy.deadline, *policy.extensions.values()])
        if last > datetime.now(UTC):
            raise InputError(
                f"--reveal must wait for the last deadline or extension, {last:%Y-%m-%d %H:%M %Z}."
            )

    history = [folder / ".git" for folder in (course.root, *course.root.parents)]
    secrets = [
        path for path in (*history, course.solutions, course.state, submissions, *own_files) if path.exists()
    ]
    download = open_download(options.submissions, course.topics, {output.root, course.root, *own_files})
    return Inputs(course, topics, download, roster, column, policy, [*secrets, output.root])


def _file(option: str, given: Remembered, remembered: str | None, output: Output) -> Path | None:
    """A regrade uses the last run's roster and policy, so that forgetting an option cannot move a mark."""
    if given is not None or remembered is None:
        return Path(given) if given else None
    file = (output.root / remembered).resolve()
    if not file.exists():
        raise InputError(f"The last run used {file}, which has gone; give --{option} FILE, or --no-{option}.")
    return file


def _as_remembered(file: Path, output: Output) -> str:
    file = file.resolve()
    return os.path.relpath(file, output.root) if file.anchor == output.root.anchor else str(file)
