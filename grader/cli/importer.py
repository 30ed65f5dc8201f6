"""The command that brings a course over from otter-grader or nbgrader."""

import sys
from pathlib import Path

import click


@click.command("import")
@click.argument("notebook", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--course",
    "folder",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="The course to add to. It is made if there is none yet.  [default: this one, or ./course]",
)
@click.option("--topic", metavar="NAME", help="The name of the topic.  [default: that of the notebook]")
def import_(notebook: Path, folder: Path | None, topic: str | None) -> None:
    """Turn an otter-grader or nbgrader source notebook into a topic.

    NOTEBOOK can also be a folder, such as nbgrader's source/. Each notebook is run, to try its tests.
    A topic that you have edited is never overwritten.

    \b
    Example:
      grade import hw01.ipynb --course my-course
      grade import source --course my-course
    """
    from grader.authoring.importers.run import import_notebook, notebooks_in
    from grader.cli import COMMANDS
    from grader.course.layout import Course
    from grader.model.errors import InputError

    try:
        course = Course(folder) if folder else Course.find(Path.cwd(), with_solutions=True)
    except InputError:
        course = Course(Path("course"))
    if (course.exercises / "keys").is_dir() and not course.has_solutions:
        raise InputError(f"{course.root} is a student's workspace; name a course with --course.")
    status, imported = 0, list[str]()
    for name, file in notebooks_in(notebook, topic, COMMANDS).items():
        try:
            report = import_notebook(file, course, name, notebook.is_dir())
        except InputError as error:
            click.echo(str(error), err=True)
            status = max(status, error.exit_status)
            continue
        click.echo("\n".join(report.lines))
        for problem in report.problems:
            click.echo(f"Mend this before you hand out {name}: {problem}", err=True)
        status, imported = max(status, bool(report.problems)), imported + [name] * (not report.problems)
    if imported:
        click.echo(f"Built in {course.root}. There, hand it out with `grade release handout.zip`.")
    sys.exit(int(status))
