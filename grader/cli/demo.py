"""`grade demo`: the whole job, shown on a made-up class."""

import sys
from pathlib import Path

import click


@click.command()
@click.option("--out", metavar="DIR", type=click.Path(path_type=Path), default="demo", show_default=True)
@click.option("--topics", metavar="A,B", default="", help="The topics to set.  [default: three]")
@click.option("--all", "everything", is_flag=True, help="Set every topic of the course.")
@click.option(
    "--students", type=click.IntRange(1, 5000), default=8, show_default=True, help="The class's size."
)
@click.option("--jobs", "-j", type=click.IntRange(min=1), help="Processes to use.  [default: one per core]")
def demo(out: Path, topics: str, everything: bool, students: int, jobs: int | None) -> None:
    """Grade a made-up class, to see the feedback and the class report.

    The submissions are composed from this course's solutions and known mistakes. Outside a course, the
    small starter course is used. By default, the demo sets the first topic and two quick ones.

    \b
    Example:
      grade demo
      grade demo --topics metrics --students 30 --out /tmp/demo
    """
    from grader.authoring.demo_folder import demo_folder
    from grader.authoring.sample_class import demo_course, quick_topics, starter_course, write_class
    from grader.cli.instructor import run_batch

    if topics and everything:
        raise click.UsageError("Give --topics or --all, not both.")
    names, submissions = topics.replace(",", " ").split(), out / "submissions"
    course = demo_course(out, names)
    with demo_folder(out) as kept:
        if kept:
            names_kept = ", ".join(path.name for path in kept)
            click.echo(f"These may hold your work, so they were moved to {kept[0].parent}: {names_kept}.")
        course = course or starter_course(out)
        chosen = course.select(names) or (course.topics if everything else quick_topics(course))
        write_class(course, chosen, students, submissions)
        click.echo(f"Made up a class of {students} for {course.settings.title}, in {submissions}.")
        if not names and (left := len(course.topics) - len(chosen)):
            click.echo(f"Topics left out: {left}. To see them, give --topics or --all.")
        batch = run_batch(submissions, out, course=course.root, topics=chosen, jobs=jobs, sandbox=False)
    sys.exit(batch.exit_status)
