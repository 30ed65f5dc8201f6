"""Reads and checks everything that the instructor gave, before anything is written."""

import os
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from grader.classroom.gradebook.policy import Policy, read_policy
from grader.classroom.gradebook.roster import Roster, read_roster
from grader.classroom.gradebook.student_policy import due_for
from grader.classroom.gradebook.students import Student
from grader.classroom.gradebook.uploads import Column, choose_column
from grader.classroom.output.folder import Output
from grader.classroom.store.records import RememberedOptions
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
class Rules:
    """The instructor's own files: who is in the class, where the marks go, and the policy."""

    roster: Roster | None
    column: Column | None
    policy: Policy


@dataclass
class Inputs:
    course: Course
    download: Download
    rules: Rules
    remembered: RememberedOptions  # for the next run
    secrets: list[Path]


def read_rules(output: Output, options: RememberedOptions) -> Rules:
    roster_file = _file("roster", None, options.roster, output)
    policy_file = _file("policy", None, options.policy, output)
    return _rules(roster_file, None, options.column, policy_file)


def _rules(
    roster_file: Path | None, column: str | None, last_column: str | None, policy: Path | None
) -> Rules:
    roster = read_roster(roster_file) if roster_file else None
    if column and not roster:
        raise InputError("--column names a column of the LMS's sheet; give that sheet with --roster.")
    chosen = (
        choose_column(roster, column or (last_column if roster.kind != "plain" else None)) if roster else None
    )
    return Rules(roster, chosen, read_policy(policy) if policy else Policy())


def read_inputs(options: Options, output: Output, last: RememberedOptions) -> Inputs:
    course = Course.find(options.course, with_solutions=True)
    if not course.topics:
        raise InputError(f"{course.solutions} holds no topics; add one with `grade add TOPIC`.")
    topics = course.select(last.topics if options.topics is None else options.topics)
    roster_file = _file("roster", options.roster, last.roster, output)
    policy_file = _file("policy", options.policy, last.policy, output)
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

    rules = _rules(roster_file, options.column, last.column, policy_file)
    column = (options.column or last.column) if rules.column else None
    remembered = RememberedOptions(
        _relative(roster_file, output), _relative(policy_file, output), column, topics
    )
    if options.reveal:
        refuse_early_reveal(rules)

    history = [folder / ".git" for folder in (course.root, *course.root.parents)]
    secrets = [
        path for path in (*history, course.solutions, course.state, submissions, *own_files) if path.exists()
    ]
    download = open_download(options.submissions, course.topics, {output.root, course.root, *own_files})
    return Inputs(course, download, rules, remembered, [*secrets, output.root])


def refuse_early_reveal(rules: Rules) -> None:
    policy, members = rules.policy, rules.roster.members if rules.roster else []
    if policy.deadline:
        on_roster = [due_for(Student(member.name, "", None, [member]), policy) for member in members]
        end = max([policy.deadline, *policy.extensions.values(), *on_roster])
        if end > datetime.now(UTC):
            raise InputError(
                f"--reveal must wait for the last deadline or extension, {end:%Y-%m-%d %H:%M %Z}."
            )


def _file(option: str, given: Remembered, remembered: str | None, output: Output) -> Path | None:
    """A regrade uses the last run's roster and policy, so that forgetting an option cannot move a mark."""
    if given is not None or remembered is None:
        return Path(given) if given else None
    file = (output.root / remembered).resolve()
    if not file.exists():
        raise InputError(f"The last run used {file}, which has gone; give --{option} FILE, or --no-{option}.")
    return file


def _relative(file: Path | None, output: Output) -> str | None:
    if file is None:
        return None
    file = file.resolve()
    return Path(os.path.relpath(file, output.root) if file.anchor == output.root.anchor else file).as_posix()
