"""`grade demo`: the whole job, shown on a made-up class."""

import sys
from pathlib import Path

import click


@click.command()
@click.option("--out", metavar="DIR", type=click.Path(path_type=Path), default="demo", show_default=True)
@click.option("--topics", metavar="A,B", default="", help="The topics to set.  [default: all]")
@click.option(
    "--students", type=click.IntRange(1, 5000), default=8, show_default=True, help="The class's size."
)
@click.option("--jobs", "-j", type=click.IntRange(min=1), help="Processes to use.  [default: one per core]")
def demo(out: Path, topics: str, students: int, jobs: int | None) -> None:
    """Grade a made-up class, to see the feedback and the class report.

    The submissions are composed from this course's solutions and known mistakes. Outside a course, the
    small starter course is used.

    \b
    Example:
      grade demo
      grade demo --topics metrics --students 30 --out /tmp/demo
    """
    from grader.authoring.sample_class import make_demo
    from grader.classroom.output.folder import OWN_NAMES
    from grader.cli.instructor import run_batch

    course, chosen = make_demo(out, topics.replace(",", " ").split(), students, OWN_NAMES)
    click.echo(f"Made up a class of {students} for {course.settings.title}, in {out / 'submissions'}.")
    batch = run_batch(out / "submissions", out, course=course.root, topics=chosen, jobs=jobs, sandbox=False)
    sys.exit(batch.exit_status)
