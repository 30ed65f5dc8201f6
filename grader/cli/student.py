"""The commands that a student uses in a workspace."""

import gc
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from grader.model.results import Result
    from grader.student.run import Practice

_OUTPUT = click.Path(dir_okay=False, path_type=Path)
_targets = click.argument("targets", nargs=-1, metavar="[TOPIC | TOPIC.TASK | FILE]...")


def _practice(names: tuple[str, ...]) -> "Practice":
    from grader.cli import COMMANDS
    from grader.student.run import Practice
    from grader.student.targets import find_course, read_targets

    os.environ.setdefault(
        "OPENBLAS_NUM_THREADS", "1"
    )  # the judge's arrays are small, and threads slow its start
    course = find_course(names)
    return Practice(course, read_targets(course, names, COMMANDS))


@click.command()
@_targets
@click.option("--html", type=_OUTPUT, help="Write the report here.  [default: feedback.html]")
@click.option("--json", "json_file", type=_OUTPUT, help="Also write the result as JSON.")
@click.option("--junit", type=_OUTPUT, help="Also write the result as JUnit XML.")
@click.option(
    "--pass-mark", type=click.FloatRange(0, 100), metavar="PERCENT", help="Exit 0 from this score up."
)
def check(
    targets: tuple[str, ...],
    html: Path | None,
    json_file: Path | None,
    junit: Path | None,
    pass_mark: float | None,
) -> None:
    """Run the visible checks on your work, and say what to fix first.

    \b
    Example:
      grade decision_trees
      grade metrics.f1 --json result.json
    """
    gc.disable()  # a short run that mostly imports: collecting would free next to nothing
    with _practice(targets) as practice:
        # Imported while the server is still loading the student's libraries.
        import msgspec

        from grader.files.disk import write_atomically
        from grader.reports.pages import load_templates
        from grader.reports.terminal import print_result
        from grader.student.run import write_report

        load_templates("feedback.html", "base.html", "tasks.html")
        result = practice.check()
    gc.freeze()  # spares the exit a last collection

    print_result(result, report=write_report(practice.course, result, html))
    if json_file:
        write_atomically(json_file, msgspec.json.format(msgspec.json.encode(result)))
    if junit:
        from grader.reports.junit import junit_xml

        write_atomically(junit, junit_xml(result))
    if os.environ.get("GITHUB_ACTIONS") == "true":
        _tell_github(result)
    sys.exit(result.exit_status if pass_mark is None else _status_from(pass_mark, result))


def _status_from(pass_mark: float, result: "Result") -> int:
    """An answer that waits for a person counts neither in the score nor in the maximum."""
    marked = result.of("", [task for task in result.tasks if task.status != "unmarked"], [])
    if marked.score is None:
        return result.exit_status
    return 0 if round(100 * marked.score - pass_mark * marked.max_score, 6) >= 0 else 1


def _tell_github(result: "Result") -> None:
    from grader.reports import github

    for line in github.annotations(result):
        click.echo(line)
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(summary).open("a", encoding="utf-8") as stream:
            stream.write(github.step_summary(result))


@click.command()
@click.argument("target", required=False, metavar="[TOPIC | TOPIC.TASK]")
def hint(target: str | None) -> None:
    """Show the next hint for a task; by default, for the one to fix first.

    \b
    Example:
      grade hint
      grade hint decision_trees.gini
    """
    from grader.reports.focus import first_to_fix
    from grader.reports.terminal import print_hint
    from grader.student.hints import next_hint
    from grader.student.run import last_result
    from grader.student.targets import find_course

    course = find_course(())
    result = None if target else last_result(course)
    if result is None:
        with _practice((target,) if target else ()) as practice:
            result = practice.check()
    task = result.tasks[0] if target and len(result.tasks) == 1 else first_to_fix(result)
    if task:
        print_hint(task, next_hint(course, task))
    else:
        click.echo("Everything you checked passes. For a hint anyway, name a task: grade hint TOPIC.TASK")


@click.command()
@_targets
def watch(targets: tuple[str, ...]) -> None:
    """Check each file as you save it. Keys: h hint, l list, c check all, q quit.

    \b
    Example:
      grade watch decision_trees
    """
    with _practice(targets) as practice:
        from grader.student.watch import Watcher

        Watcher(practice).run()
