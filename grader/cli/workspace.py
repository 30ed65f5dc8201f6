"""The commands that give a student a workspace and keep it up to date."""

import re
from pathlib import Path

import click


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
def start(folder: Path) -> None:
    """Make a workspace from the bundled course.

    No file is ever overwritten. In an existing workspace, this brings back the files that are missing.

    \b
    Example:
      grade start my-course
    """
    from grader.course.handout import bundled_handout
    from grader.student import workspace

    given = bundled_handout()
    changes = workspace.start(folder, given)
    first = given.manifest.topics[0]
    if changes.kept:
        click.echo(f"Files added to {folder}: {len(changes.written)}. Left as they are: {len(changes.kept)}.")
    else:
        click.echo(f"Made the workspace {folder}: {given.manifest.title}.")
    click.echo("\nNext:")
    if folder.resolve() != Path.cwd().resolve():
        # Double quotes, unlike shlex's single ones, also work on Windows.
        click.echo(f"  cd {folder}" if re.fullmatch(r"[\w./-]+", str(folder)) else f'  cd "{folder}"')
    click.echo(f"  open exercises/{first}.ipynb or exercises/{first}.py, and write an answer")
    click.echo(f"  grade {first}")


@click.command()
@click.argument("source", required=False, type=click.Path(path_type=Path))
def update(source: Path | None) -> None:
    """Take fixed checks, data and new topics, and keep your work.

    SOURCE is the folder or zip that your instructor released. A workspace made by `grade start` needs
    none: it takes the course of the installed fairmark.

    \b
    Example:
      grade update ~/Downloads/week2.zip
    """
    from grader.course.layout import Course
    from grader.student import workspace

    changes = workspace.update(Course.find(Path.cwd()), source)
    for line in (*(f"Updated {name}" for name in changes.written), *changes.notes):
        click.echo(line)
    click.echo("Your workspace is up to date, and your work is as you left it.")
