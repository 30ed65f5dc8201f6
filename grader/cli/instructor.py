"""`grade batch`: a class, from its download to marks and feedback."""

import shlex
import sys
from contextlib import ExitStack
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from grader.classroom.api import Batch
    from grader.classroom.workers.pool import OnProgress

_LISTED = 15
_PATH = click.Path(path_type=Path)


@click.command()
@click.argument("submissions", type=_PATH)
@click.option("--out", required=True, type=_PATH, metavar="DIR", help="Where marks and feedback go.")
@click.option("--course", default=".", type=_PATH, metavar="DIR", help="The course [default: this folder].")
@click.option("--topics", metavar="A,B", multiple=True, help="What counts [default: what most started].")
@click.option(
    "--jobs", "-j", type=click.IntRange(min=1), metavar="N", help="Processes [default: one a core]."
)
@click.option("--roster", type=_PATH, metavar="FILE", help="The LMS's grade sheet, or a CSV or xlsx list.")
@click.option("--column", metavar="NAME", help="The sheet's column for the marks, if it has several.")
@click.option("--policy", type=_PATH, metavar="FILE", help="Deadline, penalty, weights and adjustments.")
@click.option("--no-topics", is_flag=True, help="Stop using the last run's --topics.")
@click.option("--no-roster", is_flag=True, help="Stop using the last run's roster.")
@click.option("--no-policy", is_flag=True, help="Stop using the last run's policy.")
@click.option("--reveal", is_flag=True, help="Show students the hidden cases, after the deadline.")
@click.option("--regrade", is_flag=True, help="Run everyone's code again, though nothing has changed.")
@click.option("--scheduler", metavar="ADDRESS", help="Grade on this Dask cluster.")
@click.option("--no-sandbox", is_flag=True, help="Run student code unconfined, with your own rights.")
@click.option(
    "--container", is_flag=True, help="Grade in Docker or Podman [default: where code cannot be confined]."
)
def batch(
    topics: tuple[str, ...],
    no_topics: bool,
    no_roster: bool,
    no_policy: bool,
    no_sandbox: bool,
    container: bool,
    **options: Any,
) -> None:
    """Grade a class against the visible and hidden checks.

    SUBMISSIONS is a folder or zip from Canvas, Moodle, Blackboard, Brightspace or Gradescope, or holds a
    folder, repository or file for each student. Running it again finishes a stopped run, grades only what
    has changed, and keeps the last --topics, --roster, --column and --policy.

    \b
    Example:
      grade batch submissions --out results
      grade batch submissions.zip --out week3 --roster gradebook.csv --policy week3.toml
    """
    for name, dropped in (("roster", no_roster), ("policy", no_policy)):
        if dropped and options[name]:
            raise click.UsageError(f"Give --{name} or --no-{name}, not both.")
        options[name] = False if dropped else options[name]
    if topics and no_topics:
        raise click.UsageError("Give --topics or --no-topics, not both.")
    chosen = ",".join(topics) if topics or no_topics else None
    if container and (no_sandbox or options["scheduler"]):
        raise click.UsageError("--container cannot go with --no-sandbox or --scheduler.")
    if not (no_sandbox or options["scheduler"]):
        from grader.execution.confinement import confinement_problem

        if (problem := confinement_problem()) or container:
            sys.exit(_run_contained(problem or "You gave --container.", chosen, **options))
    sys.exit(run_batch(topics=chosen, sandbox=not no_sandbox, **options).exit_status)


def _run_contained(problem: str, topics: str | None, out: Path, **options: Any) -> int:
    from grader.classroom.inputs import Options
    from grader.classroom.output.folder import Output
    from grader.platforms.contained_batch import run_contained

    names = None if topics is None else [name.strip() for name in topics.split(",") if name.strip()]
    return run_contained(Options(topics=names, sandbox=True, **options), Output(out), problem)


def run_batch(submissions: Path | str, out: Path | str, **options: Any) -> "Batch":
    """Call `grade_batch` with a progress bar, and print its summary."""
    from grader.classroom.api import grade_batch
    from grader.model.errors import InputError

    try:
        with ExitStack() as stack:
            graded = grade_batch(submissions, out, progress=_progress_bar(stack), **options)
    except KeyboardInterrupt:
        click.echo("Stopped. Nothing is lost: the same command finishes the job.", err=True)
        sys.exit(130)
    except OSError as error:
        raise InputError(
            f"{error.filename or out} cannot be used: {error.strerror or error}. "
            "Mend that, and the same command finishes the job."
        ) from None
    from grader.reports.text import printable, without_commands

    for line in _summary(graded, Path(out)):
        click.echo(without_commands(printable(line).replace("\n", "\\n")))
    return graded


def _progress_bar(stack: ExitStack) -> "OnProgress":
    """The bar appears with the first work to do. A log gets a line for each tenth instead."""
    bars: list[Any] = []

    def show(doing: str, done: int, total: int) -> None:
        if not sys.stderr.isatty():
            if doing != "Reading" and total >= 50 and done * 10 // total != (done - 1) * 10 // total:
                click.echo(f"{doing}: {done} of {total}", err=True)
            return
        if not bars:
            from rich import console, progress

            columns = (progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn())
            bar = progress.Progress(
                "{task.description}", *columns, console=console.Console(stderr=True), transient=True
            )
            bars.append(stack.enter_context(bar))
            bar.add_task("")
        bar = bars[0]
        if bar.tasks[0].description != doing[:40]:
            bar.reset(bar.task_ids[0], description=doing[:40])
        bar.update(bar.task_ids[0], completed=done, total=total)

    return show


def _summary(graded: "Batch", out: Path) -> list[str]:
    from grader.classroom.gradebook.grades import details, shown
    from grader.model.results import rounded

    present = [marks for marks in graded.marks if marks.handed_in]
    scores = sorted(marks.score for marks in present if marks.score is not None)
    source = "" if graded.layout == "plain" else f" from {graded.layout}"
    who = {marks.student: f"{marks.student} {marks.name}".strip() for marks in graded.marks}
    lines = [
        *_obstacles(graded, who),
        f"Topics: {', '.join(graded.topics)}",
        f"Submissions{source}: {len(present)} ({graded.graded} graded in this run)",
    ]
    if scores:
        lines.append(
            f"Marks out of {present[0].max_score:g}: mean {rounded(sum(scores) / len(scores)):.2f}, "
            f"lowest {shown(scores[0])}, highest {shown(scores[-1])}"
        )
    absent = [who[marks.student] for marks in graded.marks if not (marks.handed_in or marks.excused)]
    excused = [who[marks.student] for marks in graded.marks if marks.excused]
    attention = [f"{who[marks.student]}: {marks.attention[0]}" for marks in graded.marks if marks.attention]
    moves = [
        f"{m.student} {m.name}".strip()
        + f": {shown(m.before)} -> {shown(m.after)} ({m.why})"
        + (f": {shorten(details(m), 120, placeholder=' ...')}" if m.tasks else "")
        for m in graded.moves
    ]
    lines += _section("Marks that moved", moves, "changes.csv")
    lines += _section("Handed in nothing", absent, "grades.csv")
    lines += _section("Excused", excused, "grades.csv")
    lines += _section("Files not graded", graded.unmatched, "the class report")
    lines += _section("Worth a look", attention, "the class report")
    lines += ["", *(f"Note: {warning}" for warning in graded.warnings)] if graded.warnings else []
    return [
        *lines,
        "",
        *[f"To mark       grade mark {shlex.quote(out.as_posix())}"]
        * any(marks.waiting for marks in graded.marks),
        f"Class report  {out / 'index.html'}",
        f"Marks         {out / 'grades.csv'}",
        f"Feedback      {out / 'students'}",
        *(f"To upload     {out / file.relative_to(graded.out)}" for file in graded.uploads),
    ]


def _obstacles(graded: "Batch", who: dict[str, str]) -> list[str]:
    """What this machine did not give comes first, since those marks may be too low."""
    from grader.classroom.gradebook.uploads import some
    from grader.reports.obstacles import by_obstacle

    groups = by_obstacle((who[marks.student], marks.obstacles) for marks in graded.marks)
    return [
        line
        for group in groups
        for line in (
            group.problem,
            f"  Students ({len(group.students)}): {some(group.students)}",
            f"  {group.remedy}",
            "",
        )
    ]


def _section(title: str, items: list[str], rest_in: str) -> list[str]:
    rest = [f"  and {len(items) - _LISTED} more, in {rest_in}"] if len(items) > _LISTED else []
    return (
        ["", f"{title} ({len(items)}):", *(f"  - {item}" for item in items[:_LISTED]), *rest] if items else []
    )
