"""The instructor's pipeline fetches the students' work: `python -m grader.platforms.clone LIST FOLDER`."""

import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from grader.files.text import decoded
from grader.model.errors import InputError
from grader.reports.text import printable, without_commands

TOKEN_VARIABLE = "STUDENT_REPOS_TOKEN"

_SECONDS = 300
_AT_ONCE = 8
_STUDENT = re.compile(r"\w[\w.@+-]*")
# git asks this for the password, so the token is in no command line, address or file.
_CREDENTIALS = f'!f() {{ echo username=oauth2; echo "password=${TOKEN_VARIABLE}"; }}; f'


def read_repositories(file: Path) -> dict[str, str]:
    """Return student -> address from lines of `ADDRESS` or `STUDENT ADDRESS`."""
    repositories: dict[str, str] = {}
    for number, line in enumerate(decoded(file.read_bytes()).splitlines(), 1):
        words = line.replace(",", " ").partition("#")[0].split()
        if not words:
            continue
        *named, address = words
        student = named[0] if named else address.rstrip("/").rpartition("/")[2].removesuffix(".git")
        if len(named) > 1 or "/" not in address or not _STUDENT.fullmatch(student):
            raise InputError(
                f"{file}, line {number}: expected a student's id without spaces, then an address."
            )
        if student.casefold() in map(str.casefold, repositories):
            raise InputError(f"{file}, line {number}: {student} is listed twice; give each line its own id.")
        repositories[student] = address
    if not repositories:
        raise InputError(f"{file} lists no repository; add a line for each student.")
    return repositories


def git_options() -> list[str]:
    # A link in a student's repository could lead to the solutions.
    settings = ["core.symlinks=false"]
    server = os.environ.get("GITHUB_SERVER_URL") or os.environ.get("CI_SERVER_URL")
    if server and os.environ.get(TOKEN_VARIABLE):
        settings += ["credential.helper=", f"credential.{server}.helper={_CREDENTIALS}"]
    return [word for setting in settings for word in ("-c", setting)]


def _clone(address: str, folder: Path) -> str:
    """Return why the repository could not be fetched, or nothing."""
    command = ["git", *git_options(), "clone", "--quiet", "--depth=1", "--", address, str(folder)]
    environment = os.environ | {"GIT_TERMINAL_PROMPT": "0"}
    try:
        done = subprocess.run(
            command,
            env=environment,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_SECONDS,
        )
    except subprocess.TimeoutExpired:
        shutil.rmtree(folder, ignore_errors=True)
        return f"it took more than {_SECONDS} seconds"
    return " ".join(done.stderr.split()) or "git failed" if done.returncode else ""


def main(listing: Path, folder: Path) -> int:
    try:
        repositories = read_repositories(listing)
    except (InputError, OSError) as error:
        print(error, file=sys.stderr)
        return 2
    folder.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        outcomes = pool.map(_clone, repositories.values(), [folder / student for student in repositories])
    failures = {student: why for student, why in zip(repositories, outcomes, strict=True) if why}
    for student, why in failures.items():
        print(
            without_commands(printable(f"{student} gets no mark, as the clone failed: {why}")),
            file=sys.stderr,
        )
    print(f"Fetched {len(repositories) - len(failures)} of {len(repositories)} repositories.")
    return int(bool(failures))


if __name__ == "__main__":
    sys.exit(main(*map(Path, sys.argv[1:])))
