"""The commands with which an instructor writes, proves and hands out a course."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from grader.authoring.build import BuildMode
    from grader.course.layout import Course


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
def new(folder: Path) -> None:
    """Start a course of your own, from a small one that works.

    \b
    Example:
      grade new my-course
      cd my-course
      grade audit
    """
    from grader.authoring.scaffold import new_course

    _build(new_course(folder), [], "write", quiet=True)
    click.echo(f"Made the course {folder}. Its README.md says what is where.")
    click.echo(
        "In it, `grade demo` shows the reports and `grade add NAME --notebook` starts a topic of your own."
    )


@click.command()
@click.argument("topic")
@click.option("--notebook", is_flag=True, help="Write the topic as one notebook, not as a module and checks.")
def add(topic: str, notebook: bool) -> None:
    """Add a topic to this course, with sample tasks to rewrite.

    \b
    Example:
      grade add homework1 --notebook
      grade add word_counts
    """
    from grader.authoring.scaffold import add_topic
    from grader.cli import COMMANDS

    course = _course()
    for file in add_topic(course, topic, COMMANDS, notebook):
        click.echo(f"Wrote {course.relative(file)}")
    click.echo(f"Put your tasks there, then run `grade build {topic}` and `grade audit {topic}`.")


@click.command()
@click.argument("topics", metavar="[TOPIC]...", nargs=-1)
@click.option("--check", is_flag=True, help="Write nothing; exit 1 unless the generated files are current.")
@click.option("--force", is_flag=True, help="Record keys anew, and replace edited files, keeping a copy.")
def build(topics: tuple[str, ...], check: bool, force: bool) -> None:
    """Generate stubs, notebooks and answer keys from the solutions.

    A generated file that was edited by hand is reported and left as it is.

    \b
    Example:
      grade build
      grade build word_counts
    """
    if check and force:
        raise click.UsageError("--check writes nothing, so it cannot go with --force.")
    course = _course()
    _build(course, course.select(topics), "check" if check else "force" if force else "write")


@click.command()
@click.argument("topics", metavar="[TOPIC]...", nargs=-1)
@click.option("--jobs", "-j", type=click.IntRange(min=1), help="Processes to use.  [default: one per core]")
def audit(topics: tuple[str, ...], jobs: int | None) -> None:
    """Prove that the checks pass right answers and catch wrong ones.

    Tries each reference under several seeds, your other right solutions, the stub, a constant, a look-up
    table, each known mistake, and many small wrong edits of the reference. Exits 1 on any finding.

    \b
    Example:
      grade audit
      grade audit word_counts
    """
    from grader.authoring.audit.run import audit_course

    course = _course()
    findings = 0
    for report in audit_course(course, course.select(topics) or course.topics, jobs):
        findings += len(report.findings)
        verdict = click.style("FAIL", fg="red") if report.findings else click.style("ok  ", fg="green")
        click.echo(f"{verdict} {report.summary()}")
        for finding in report.findings:
            click.echo(f"\n{finding}\n")
    click.echo(f"Findings: {findings}." if findings else "No findings.")
    sys.exit(1 if findings else 0)


@click.command()
@click.argument("target", metavar="DIR | ZIP | NOTEBOOK", type=click.Path(path_type=Path))
@click.option("--topics", metavar="A,B", default="", help="The topics to hand out.  [default: all]")
def release(target: Path, topics: str) -> None:
    """Make the workspace to hand out, as a folder or a zip.

    A name that ends in .ipynb makes one topic's notebook, which needs no workspace and works on Colab.
    To hand out a fix, release again: students run `grade update` on it and keep their work.

    \b
    Example:
      grade release week1.zip --topics first_steps
      grade release first_steps.ipynb
    """
    from grader.authoring.release import release as write_release

    course = _course()
    chosen = course.select(topics.replace(",", " ").split())
    if target.suffix.lower() == ".ipynb":
        from grader.platforms.standalone import write_standalone

        chosen = [write_standalone(course, target, chosen)]
    else:
        chosen = write_release(course, target, chosen or course.topics).manifest.topics
    click.echo(f"Released {', '.join(chosen)} to {target}.")


def _course() -> "Course":
    from grader.course.layout import Course

    return Course.find(Path.cwd(), with_solutions=True)


def _build(course: "Course", topics: list[str], mode: "BuildMode", quiet: bool = False) -> None:
    from grader.authoring.build import build as build_course

    states = set()
    for outcome in build_course(course, topics, mode):
        states.add(outcome.state)
        if outcome.is_problem or not (quiet or outcome.state == "current"):
            click.echo(outcome.message, err=outcome.is_problem)
    if states & {"error", "stale", "edited"}:
        sys.exit(3 if "error" in states else 1)
    if not quiet:
        click.echo("The generated files are current.")
