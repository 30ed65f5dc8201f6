"""`grade hand-in`: the last step before the upload."""

import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from grader.student.hand_in import HandIn

_LISTED = 20


@click.command("hand-in")
@click.argument("targets", nargs=-1, metavar="[TOPIC | FILE]...")
@click.option(
    "--add",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Also hand in this file. You may repeat this option.",
)
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="[default: hand-in.zip]")
def hand_in(targets: tuple[str, ...], add: tuple[Path, ...], out: Path | None) -> None:
    """Check your saved work as marking will see it, and write the file to upload.

    The zip holds your answers, and the modules and data files of yours that they use. Without a topic, it
    holds every topic that you have started.

    \b
    Example:
      grade hand-in
      grade hand-in metrics --add ~/Downloads/survey.csv
    """
    from grader.cli import COMMANDS
    from grader.reports.terminal import print_result
    from grader.reports.text import printable
    from grader.student.hand_in import hand_in as pack
    from grader.student.targets import find_course, read_targets

    course = find_course(targets)
    out = out or course.root / "hand-in.zip"
    made = pack(course, read_targets(course, targets, COMMANDS) if targets else None, add, out)
    print_result(made.result)
    for line in _summary(made):
        click.echo(printable(line))
    is_whole = not made.lacking and made.result.exit_status == 0
    click.echo(f"\nUpload this file{'' if is_whole else ', or mend the above and run this again'}: {out}")
    sys.exit(made.result.exit_status or int(bool(made.lacking)))


def _summary(made: "HandIn") -> list[str]:
    def saved(file: Path) -> str:
        return time.strftime("saved %d %b at %H:%M", time.localtime(file.stat().st_mtime))

    tasks = made.result.tasks
    sections = {
        "In the zip": [f"{name}  ({saved(file)})" for name, file in made.files.items()],
        "Left out, as your work does not seem to use them (--add FILE takes one)": made.unused,
        "Topics that are not in the zip": [", ".join(made.other_topics)] if made.other_topics else [],
        "Not answered": [task.id for task in tasks if task.status == "missing"],
        "Not passing": [task.id for task in tasks if task.status in ("failed", "error", "timeout")],
        "Missing at marking": made.lacking,
    }
    lines = []
    for title, items in sections.items():
        rest = [f"and {len(items) - _LISTED} more"] if len(items) > _LISTED else []
        lines += ["", f"{title}:", *(f"  {item}" for item in items[:_LISTED] + rest)] if items else []
    return lines
