"""`grade mark`: the web app in which people mark a batch's answers."""

import signal
import threading
from pathlib import Path

import click


@click.command()
@click.argument("out", type=click.Path(path_type=Path))
@click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help="Listen here [default: 8470, if free]."
)
@click.option("--no-browser", is_flag=True, help="Only print the link.")
@click.option("--url", metavar="ADDRESS", help="The address of your TLS proxy, if markers come through one.")
def mark(out: Path, port: int | None, no_browser: bool, url: str | None) -> None:
    """Mark written answers and plots in the browser, alone or as a team.

    OUT is the output folder of `grade batch`. You can also override the checks' marks, and comment on wrong
    code. The feedback, the class report, grades.csv and the uploads follow by themselves.

    \b
    Example:
      grade mark results
    """
    import webbrowser

    from grader.marking.server import serving
    from grader.marking.team import FIRST_INSTRUCTOR

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with serving(out, port, url) as server:
        waiting = sum(a.waits for task in server.book.answers.tasks.values() for a in task.answers.values())
        secret = server.book.team.markers[FIRST_INSTRUCTOR].secret
        click.echo(f"Your own link (keep it secret): {server.local}/enter/{secret}")
        click.echo(f"Answers that wait for a marker: {waiting}")
        click.echo("Make a link for each other marker on the Team page. Press Ctrl-C to stop.")
        if not no_browser:  # in a thread, since a browser in the terminal would not return
            link = f"{server.local}/enter/{server.access.ticket}"
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        server.waitress.run()
        click.echo("Stopping. Every mark is saved.")
    for note in server.publisher.notes:
        click.echo(f"Note: {note}")
    if problem := server.publisher.problem:
        raise click.ClickException(
            f"The last marks are not published yet. {problem} "
            "The next `grade mark` or `grade batch` publishes them."
        )
    click.echo(f"The results in {out} are up to date.")
